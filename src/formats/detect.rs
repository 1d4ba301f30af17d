//! Tells a format from its content.

use super::{dlx, sudoku};
use crate::source::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Puz,
    /// Any of the plain-text forms, with one puzzle or many.
    Sudoku,
    Non,
    Dlx,
    Puzzlink,
    /// JSON or a link.
    Fpuzzles,
    Sudokupad,
}

impl Format {
    pub const NAMES: [(&str, Format); 7] = [
        ("puz", Format::Puz),
        ("sudoku", Format::Sudoku),
        ("non", Format::Non),
        ("dlx", Format::Dlx),
        ("puzzlink", Format::Puzzlink),
        ("fpuzzles", Format::Fpuzzles),
        ("sudokupad", Format::Sudokupad),
    ];
}

/// Whether an argument is a link rather than a file's name.
pub fn is_link(argument: &str) -> bool {
    const STARTS: [&str; 10] = [
        "http://",
        "https://",
        "puzz.link/",
        "pzv.jp/",
        "f-puzzles.com/",
        "sudokupad.app/",
        "N4Ig",
        "fpuzzlesN4I",
        "fpuzN4I",
        "sclN4I",
    ];
    let argument = argument.trim_start().trim_start_matches('<').trim_start_matches("www.");
    STARTS.iter().any(|start| argument.starts_with(start))
}

/// Says what a file is, if it is not text at all.
pub fn refuse_binary(head: &str) -> Result<(), Diagnostic> {
    if !head.contains('\0') {
        return Ok(());
    }
    Err(if head.contains("ACROSS&DOWN") {
        Diagnostic::new("this is an Across Lite crossword, which only shares the extension .puz")
            .hint("open it in a crossword program; puz reads grid puzzles written as text")
    } else if head.starts_with("PK\u{3}\u{4}") {
        Diagnostic::new("this is a zip archive or an office document, not text")
            .hint("unpack it, or save it as CSV or plain text")
    } else {
        Diagnostic::new("this file is not text").hint("save the puzzle as plain text")
    })
}

/// The format of the text that starts with `head`. The file's `name` only settles doubts.
pub fn detect(name: &str, head: &str) -> Format {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    let by_name = match extension.as_deref() {
        Some("dlx") => Some(Format::Dlx),
        Some("non") => Some(Format::Non),
        Some("sdk" | "sdm" | "ss" | "csv" | "tsv") => Some(Format::Sudoku),
        _ => None,
    };
    // A statement that tells shows early, and a long list should not be scanned several times over.
    let lines = || head.lines().take(200);
    if lines().any(is_statement) {
        Format::Puz
    } else if let Some(format) = link_format(head) {
        format
    } else if head
        .trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with('"'))
    {
        Format::Fpuzzles
    } else if lines().filter(|line| is_nonogram_key(line)).count() >= 2 {
        Format::Non
    } else if by_name != Some(Format::Dlx) && holds_sudoku(head) {
        Format::Sudoku
    } else if let Some(format) = by_name {
        format
    } else if dlx::resembles(head) {
        Format::Dlx
    } else if lines().any(is_mostly_cells) && !head.contains('{') {
        Format::Sudoku
    } else {
        Format::Puz
    }
}

fn link_format(head: &str) -> Option<Format> {
    let link = Some(head.trim()).filter(|link| is_link(link))?;
    let (address, _) = link.split_once("N4I").unwrap_or((link, ""));
    let mentions = |words: &[&str]| words.iter().any(|word| address.contains(word));
    if mentions(&["f-puzzles", "load="]) || address.is_empty() {
        Some(Format::Fpuzzles)
    } else if mentions(&["sudokupad", "crackingthecryptic", "fpuz"]) || address == "scl" {
        Some(Format::Sudokupad)
    } else {
        // An address above a grid is its title.
        (!link.contains('\n') || !holds_sudoku(head)).then_some(Format::Puzzlink)
    }
}

/// Whether a line starts a statement that no title or other format would.
fn is_statement(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default().trim();
    let (keyword, rest) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
    let rest = rest.trim_start();
    match keyword {
        "use" => rest.starts_with(['"', '\u{201c}']) || !rest.is_empty() && !rest.contains(' '),
        "grid" => {
            rest.starts_with('{')
                || rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains(['x', '×'])
        }
        "clues" | "regions" | "piece" | "solution" => rest.contains('{'),
        "rule" | "win" => rest.starts_with('"'),
        "find" | "clue" => rest.split(' ').any(|word| word == "on" || word == "tiling"),
        "let" | "param" => rest.contains('='),
        _ => false,
    }
}

fn is_nonogram_key(line: &str) -> bool {
    let mut words = line.split_whitespace();
    match (words.next(), words.next(), words.next()) {
        (Some("width" | "height"), Some(number), None) => number.parse::<u64>().is_ok(),
        (Some("rows" | "columns"), None, _) => true,
        _ => false,
    }
}

fn holds_sudoku(head: &str) -> bool {
    let mut reader = sudoku::Reader::new(head.as_bytes());
    (0..4).any(|_| matches!(reader.read(), Ok(Some(Ok(_))))) && !head.contains("clues {")
}

fn is_mostly_cells(line: &str) -> bool {
    let cells = line.chars().filter(|c| matches!(c, '0'..='9' | '.' | '-' | '_' | '*')).count();
    cells >= 4 && (cells >= 40 || cells >= line.chars().filter(|c| c.is_alphabetic()).count())
}
