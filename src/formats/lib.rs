//! Other programs' files and links, to and from `.puz` text.
//!
//! Every reader fills a `Draft`, which prints as `.puz`, and every writer empties one. A span in a
//! reader's diagnostic lies in `FileId(0)`, which stands for the text being read.

mod carried;
mod decode;
mod detect;
pub mod dlx;
mod draft;
mod export;
mod foreign;
mod fpuzzles;
mod grouping;
mod link;
mod non;
mod origin;
mod paint;
mod penpa;
mod playable;
mod puzzlink;
mod rules;
mod sketch;
pub mod sudoku;
mod sudokumaker;
mod sudokupad;
mod tatham;
#[cfg(test)]
mod tests;
mod values;

pub use decode::{Decoder, decode};
pub use detect::{Format, Part, is_link, parts, recognise, recognise_text};
use draft::Draft;
pub use export::{Target, export};
pub use foreign::refuse_binary;
#[cfg(fuzzing)]
pub use penpa::pack as pack_penpa;
pub use playable::{Order, playable};
use puz_base::budget::Budget;
use puz_base::limits::PUZZLE_CELLS;
use puz_base::source::{Diagnostic, Failure, FileId, Span};
pub use rules::Rules;

/// A puzzle from another program, as ordinary `.puz` text.
#[derive(Clone, Debug, Default)]
pub struct Imported {
    pub text: String,
    /// Remarks on the input. What may bear on the verdict is never here, but `unread` in the text.
    pub warnings: Vec<Diagnostic>,
}

/// Reads the one puzzle of `text`. DLX has no board, and is refused.
pub fn import(format: Format, text: &str, budget: &Budget) -> Result<Imported, Failure> {
    budget.check()?;
    let mut warnings = Vec::new();
    let mut draft = match format_of_part(format, text) {
        Format::Puz => return Ok(Imported { text: text.into(), warnings }),
        Format::Tatham => {
            return Ok(Imported { text: tatham::read(text, None, budget)?, warnings });
        }
        Format::Sudoku => return Ok(Imported { text: sudoku::read_one(text)?.to_puz(), warnings }),
        Format::Pzprv3 => puzzlink::read_file(text, None, &mut warnings, budget)?,
        Format::Non => non::read(text)?,
        Format::Penpa => penpa::read(text, None, budget)?,
        format
        @ (Format::Puzzlink | Format::Fpuzzles | Format::Sudokupad | Format::Sudokumaker) => {
            link::read(format, text, &mut warnings, budget)?
        }
        Format::Dlx => {
            let refusal = Diagnostic::new("an exact-cover problem has no board");
            return Err(refusal.hint("`puz solve` and `puz count` take it as it is").into());
        }
    };
    carried::adopt(&mut draft, None)?;
    imported(draft, warnings)
}

/// Reads a link or a pzprv3 file as a puzzle of the `rules` that the user names. `None` if the text
/// names its own, or if no layout lies beside the rules.
pub fn import_under(
    rules: &Rules,
    format: Format,
    text: &str,
    budget: &Budget,
) -> Option<Result<Imported, Failure>> {
    let mut warnings = Vec::new();
    let own = || puzzlink::Genre::beside(rules.name, rules.from, rules.files);
    let draft = match format_of_part(format, text) {
        Format::Puzzlink => {
            puzzlink::read(link::bare(text), text, Some(own()?), &mut warnings, budget)
        }
        Format::Pzprv3 => puzzlink::read_file(text, Some(own()?), &mut warnings, budget),
        Format::Penpa => penpa::read(text, Some(rules), budget),
        Format::Sudokupad => {
            let draft = link::read(format, text, &mut warnings, budget);
            Some(draft).filter(|it| it.as_ref().map_or(true, |draft| draft.carried.is_some()))?
        }
        Format::Tatham => {
            return Some(
                tatham::read(text, Some(rules), budget).map(|text| Imported { text, warnings }),
            );
        }
        _ => return None,
    };
    Some(draft.and_then(|mut draft| {
        carried::adopt(&mut draft, Some(rules))?;
        imported(draft, warnings)
    }))
}

/// A list of links has the format of its first, and each of the others may lead to another site.
fn format_of_part(format: Format, text: &str) -> Format {
    match format {
        Format::Puz | Format::Sudoku | Format::Non | Format::Dlx | Format::Pzprv3 => format,
        _ => match detect::link_format(text) {
            Some(own @ (Format::Tatham | Format::Penpa | Format::Sudokumaker)) => own,
            Some(own) if matches!(format, Format::Tatham | Format::Penpa) => own,
            Some(own) if format == Format::Sudokumaker && text.contains("://") => own,
            _ => format,
        },
    }
}

fn imported(draft: Draft, mut warnings: Vec<Diagnostic>) -> Result<Imported, Failure> {
    let remark =
        |guess| Diagnostic::new(format!("guessed, and true of the stored solution: {guess}"));
    warnings.extend(draft.confirmed.iter().map(remark));
    Ok(Imported { text: draft.to_puz()?, warnings })
}

/// `None` for a failure that is a fault of the text.
fn unless_faulty<T>(outcome: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match outcome {
        Err(Failure::Invalid(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn too_many_cells() -> String {
    format!("this grid is past the limit of {PUZZLE_CELLS} cells")
}

/// Where `part`, a slice of `text`, lies in it.
fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    Span::new(FileId(0), start, start + part.len())
}

/// The user's own text, short and safe enough to stand in a message.
fn quoted(text: &str) -> String {
    let shown: String =
        text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(40).is_some() { "..." } else { "" })
}
