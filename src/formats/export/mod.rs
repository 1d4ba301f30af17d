//! Writes a puzzle for another program, or names what that program can't hold.
//!
//! Other programs know only the library's rules, so whatever the user has added to them is refused
//! first (`additions`). The rest becomes a draft (`extract`). A writer takes from the draft what it
//! has written (`take`), and whatever is left is refused, so nothing can be dropped by oversight.

mod additions;
mod extract;
mod take;

pub(super) use extract::rules_in_words;
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Files, Span};
use puz_language::puzzle::Puzzle;

use super::draft::Draft;
use super::link::payload;
use super::{fpuzzles, puzzlink, sudoku};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Line,
    Puzzlink,
    Pzprv3,
    Fpuzzles,
    Sudokupad,
    /// Holds only drawings, so that [`playable`](super::playable()) alone can write it.
    Penpa,
}

/// The puzzle's text, without a last line end. `files` reaches the layout of a user's own genre.
pub fn export(
    target: Target,
    puzzle: &Puzzle,
    files: &dyn Files,
    budget: &Budget,
) -> Result<String, Failure> {
    export_with(target, puzzle, files, budget, &|_| {})
}

/// The same, after a last change to the draft.
pub(super) fn export_with(
    target: Target,
    puzzle: &Puzzle,
    files: &dyn Files,
    budget: &Budget,
    change: &dyn Fn(&mut Draft),
) -> Result<String, Failure> {
    let has_layouts = matches!(target, Target::Puzzlink | Target::Pzprv3);
    let genre = has_layouts.then(|| puzzlink::Genre::of(puzzle, files)).flatten();
    let known = genre.as_ref().map_or(Ok(Vec::new()), |genre| genre.spans(puzzle))?;
    let is_added = |span: Span| {
        let holds = |it: &Span| it.file == span.file && (it.start..it.end).contains(&span.start);
        puzzle.program.declarations.is_users(span) && !known.iter().any(holds)
    };
    additions::refuse(target, puzzle, &is_added)?;
    let mut draft = extract::draft_of(target, puzzle, &is_added, budget)?;
    change(&mut draft);
    let packed = |draft| fpuzzles::write(draft, target).map(|json| payload::compress(&json));
    Ok(match target {
        Target::Line => sudoku::write(draft)?,
        Target::Penpa => return Err(target.refusal("rules, but in words", None).into()),
        Target::Puzzlink | Target::Pzprv3 => puzzlink::write(target, genre, draft, puzzle, budget)?,
        Target::Fpuzzles => format!("https://www.f-puzzles.com/?load={}", packed(draft)?),
        Target::Sudokupad => format!("https://sudokupad.app/fpuzzles{}", packed(draft)?),
    })
}

impl Target {
    pub(super) fn refusal(self, what: &str, span: Option<Span>) -> Diagnostic {
        let name = match self {
            Target::Line => "a line of sudoku",
            Target::Puzzlink => "a puzz.link link",
            Target::Pzprv3 => "a pzprv3 file",
            Target::Fpuzzles => "an f-puzzles link",
            Target::Sudokupad => "a SudokuPad link",
            Target::Penpa => "a Penpa+ link",
        };
        let hint = match self {
            Target::Penpa => "share the .puz file itself, or a page from `--to html`",
            _ => "share the .puz file itself, or a link from `--to penpa`, which takes any rules",
        };
        Diagnostic { span, ..Diagnostic::new(format!("{name} can't hold {what}")) }.hint(hint)
    }
}
