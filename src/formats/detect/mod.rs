//! Tells what an input holds: its format, the part of it that is a puzzle, and how many puzzles.

mod content;
mod fence;
mod parts;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::io::{self, Read};

pub(super) use content::link_format;
pub use content::{detect, is_link};
pub(super) use parts::SECOND_PUZZLE_HINT;
pub use parts::{Part, parts};
use puz_base::limits::SOURCE_BYTES;
use puz_base::source::Diagnostic;

use super::decode::Decoder;
use super::{foreign, sudoku};

/// So much of a stream is enough to tell that it is a list of sudokus in rows.
const LIST_HEAD_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Puz,
    /// Any of the plain-text forms, with one puzzle or many.
    Sudoku,
    Non,
    Dlx,
    Puzzlink,
    Pzprv3,
    /// JSON or a link.
    Fpuzzles,
    Sudokupad,
    Sudokumaker,
    Penpa,
    /// A game ID of Simon Tatham's puzzles, bare or in a link.
    Tatham,
}

impl Format {
    pub const NAMES: [(&str, Format); 11] = [
        ("puz", Format::Puz),
        ("sudoku", Format::Sudoku),
        ("non", Format::Non),
        ("dlx", Format::Dlx),
        ("puzzlink", Format::Puzzlink),
        ("pzprv3", Format::Pzprv3),
        ("fpuzzles", Format::Fpuzzles),
        ("sudokupad", Format::Sudokupad),
        ("sudokumaker", Format::Sudokumaker),
        ("penpa", Format::Penpa),
        ("tatham", Format::Tatham),
    ];
}

/// The format of a whole text, unless `from` names it, and the text to read in that format: what
/// stands in its Markdown fence, if it has one, on the same lines as before.
pub fn recognise_text<'a>(
    name: &str,
    from: Option<Format>,
    text: &'a str,
) -> Result<(Format, Cow<'a, str>), Diagnostic> {
    foreign::refuse_binary(text)?;
    // A string that never passed through `Decoder` may still end its lines in a lone CR.
    if text.contains('\r') && !text.contains('\n') {
        let text = text.replace('\r', "\n");
        return recognise_text(name, from, &text)
            .map(|(format, text)| (format, text.into_owned().into()));
    }
    let (text, fences) = fence::unfenced(text);
    if from.is_none() {
        foreign::refuse_text(&text)?;
    }
    let format = from.unwrap_or_else(|| detect(name, &text));
    if let (Some(line), Format::Puz | Format::Dlx) = (fences.get(1), format) {
        let message = format!("a second block of code starts on line {line}");
        return Err(Diagnostic::new(message).hint("keep only the block that holds the puzzle"));
    }
    Ok((format, text))
}

/// [`recognise_text`] for a stream, which then gives the text to read. Only a list of sudokus is
/// told from its start, as it may be endless, or its writer may be waiting for an answer.
pub fn recognise<R: Read>(
    name: &str,
    from: Option<Format>,
    text: &mut Decoder<R>,
) -> io::Result<Result<Format, Diagnostic>> {
    let mut looked_at = 0;
    while text.read_more()? && text.arrived().len() <= SOURCE_BYTES {
        let length = text.arrived().len();
        // Looking only when a long head has doubled keeps the work linear.
        if looked_at > 4 * LIST_HEAD_BYTES && length < 2 * looked_at {
            continue;
        }
        looked_at = length;
        let head = text.head();
        if head.contains('\0') && length >= LIST_HEAD_BYTES {
            break;
        }
        let lines = &head[..head.rfind('\n').unwrap_or(0)];
        if starts_a_list(name, from, lines) {
            return Ok(Ok(Format::Sudoku));
        }
    }
    let (format, unfenced) = match recognise_text(name, from, text.head()) {
        Ok((format, Cow::Owned(unfenced))) => (format, unfenced),
        outcome => return Ok(outcome.map(|(format, _)| format)),
    };
    text.replace_arrived(unfenced);
    Ok(Ok(format))
}

fn starts_a_list(name: &str, from: Option<Format>, head: &str) -> bool {
    let first_lines = || content::significant_lines(head).take(8);
    if from.is_none() && first_lines().any(content::is_statement) {
        return false;
    }
    // The comments of an exact-cover problem may well show a sudoku.
    if first_lines().any(|line| line.starts_with('|') && !line.ends_with('|')) {
        return false;
    }
    let is_telling = first_lines().any(sudoku::stands_alone)
        || head.len() >= LIST_HEAD_BYTES / 2 && content::holds_sudoku(head);
    is_telling && matches!(recognise_text(name, from, head), Ok((Format::Sudoku, Cow::Borrowed(_))))
}
