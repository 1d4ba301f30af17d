//! Sudoku as plain text: lines, rows, framed grids, CSV and pencil marks.

use std::io::{self, BufRead};

use crate::source::Diagnostic;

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

impl Grid {
    pub fn to_puz(&self) -> String {
        unimplemented!()
    }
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

/// Yields puzzle after puzzle, in constant memory.
pub struct Reader<R> {
    input: R,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Reader<R> {
        Reader { input }
    }

    /// The next puzzle, or `None` after the last. Text without any puzzle gives one `BadLine`.
    pub fn read(&mut self) -> io::Result<Option<Result<&Grid, BadLine>>> {
        unimplemented!()
    }
}
