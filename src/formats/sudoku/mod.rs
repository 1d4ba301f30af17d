//! Sudoku as plain text: lines, rows, framed grids, CSV and pencil marks.
//!
//! `-` and `*` are both blanks and frame, `0` is a blank or a value, and headers hold digits. So
//! whole lines are classified first (`line`), then gathered into puzzles (`reader`, or `sheet` for
//! a spreadsheet), and only a whole puzzle settles what its characters mean (`symbols`).

mod characters;
mod fields;
mod line;
mod lines;
mod reader;
mod several;
mod sheet;
mod symbols;
#[cfg(test)]
mod tests;
mod write;

use line::{Kind, Line};
use puz_base::limits::LIST_LINE_BYTES;
use puz_base::source::{Diagnostic, Span};
use puz_language::program::ClueSite;
pub use reader::Reader;
pub(super) use write::write;

use super::detect::SECOND_PUZZLE_HINT;
use super::draft::{Draft, Mark, Picture, usual_box_height};
use super::span_of;

const LARGEST_SIZE: usize = 36;

/// One puzzle, and how it was typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub size: usize,
    /// In reading order: 0 for a blank, and k for the k-th symbol.
    pub cells: Vec<u8>,
    /// Pencil marks, if the text has them: for each cell, bit k - 1 allows the k-th symbol.
    pub candidates: Vec<u64>,
    /// The k-th character stands for k. Empty if the cells were typed as numbers.
    pub alphabet: &'static str,
    /// Whether something stood between the cells.
    pub spaced: bool,
    /// Where it starts, from 1.
    pub line: usize,
}

/// A line that spoils its puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadLine {
    /// From 1.
    pub line: usize,
    /// The line itself, since a list is never held whole.
    pub text: String,
    /// Its span lies in `text`.
    pub diagnostic: Diagnostic,
}

impl Grid {
    pub fn to_puz(&self) -> String {
        let mut draft = Draft::new("sudoku", self.size, self.size);
        if !self.alphabet.is_empty() {
            draft.alphabet = Some(self.alphabet.into());
        }
        let token = |&cell: &u8| match usize::from(cell) {
            0 => ".".to_string(),
            value => self.alphabet.get(value - 1..value).map_or(value.to_string(), String::from),
        };
        let tokens = self.cells.iter().map(token).collect();
        draft.add_clues(ClueSite::Cells, Picture::new(self.size, tokens));
        for (index, &allowed) in self.candidates.iter().enumerate() {
            let digits = (1..=self.size as i64).filter(|digit| allowed >> (digit - 1) & 1 == 1);
            if self.cells[index] == 0 && allowed.count_ones() < self.size as u32 {
                let cell = (index / self.size + 1, index % self.size + 1);
                draft.marks.push(Mark::new("candidates", digits, vec![vec![cell]]));
            }
        }
        draft.to_puz().expect("digits and letters are tokens")
    }
}

/// The puzzle of a text that should hold only one.
pub(super) fn read_one(text: &str) -> Result<Grid, Diagnostic> {
    let line_span = |line: usize| span_of(text.lines().nth(line - 1).unwrap_or(text), text);
    let mut reader = Reader::new(text.as_bytes());
    let mut next = || match reader.read().expect("a slice can be read") {
        Some(Err(BadLine { line, text: part, mut diagnostic })) => {
            let start = line_span(line).start;
            // A row that was joined from several lines is marked by the first of them.
            let Some(offset) = text[start as usize..].find(&part) else {
                return Err(Diagnostic { span: Some(line_span(line)), ..diagnostic });
            };
            let start = start + offset as u32;
            diagnostic.span = diagnostic.span.map(|at| Span {
                start: start + at.start,
                end: start + at.end,
                ..at
            });
            Err(diagnostic)
        }
        found => Ok(found.and_then(Result::ok).cloned()),
    };
    let first = next()?.expect("a reader yields at least once");
    match next()? {
        None => Ok(first),
        Some(second) => Err(Diagnostic::at(line_span(second.line), "a second puzzle starts here")
            .hint(SECOND_PUZZLE_HINT)),
    }
}

/// Whether a line is plainly meant as whole sudokus, whatever lines come after it.
pub(super) fn stands_alone(text: &str) -> bool {
    let cells = text.chars().filter(|&c| characters::is_plain_cell(c)).count();
    if cells < 16 || text.len() > LIST_LINE_BYTES {
        return false;
    }
    let unread = Line::unread(1, text.into(), Kind::Row);
    unread.classified(None, &mut Default::default()).first().is_some_and(|line| {
        let span = line.cells.first().zip(line.cells.last()).map(|(a, b)| a.start..b.end);
        let is_one_run = span.is_some_and(|span| span.len() == line.cells.len());
        let is_whole = line.kind == Kind::Whole && (is_one_run || line.spaced && line.fits(9));
        // Zeros and ones alone may be the first row of a matrix.
        let is_bits = line.tokens().all(|token| token == "0" || token == "1")
            && line.tokens().any(|token| token == "1");
        (is_whole || line.is_small_grid()) && !is_bits
    })
}

/// The rows of a box, if a grid of this size has boxes.
fn box_height(size: usize) -> Option<usize> {
    Some(size).filter(|&size| size <= LARGEST_SIZE).map(usual_box_height).filter(|&rows| rows > 1)
}

/// The size of the grid that has this many cells, if it has boxes.
fn size_of(cells: usize) -> Option<usize> {
    let size = cells.isqrt();
    box_height(size).filter(|_| size * size == cells).map(|_| size)
}
