//! Solves many puzzles that differ only in their given numbers, grounding the rules once.

use super::solve::{Options, Status};
use crate::budget::Budget;
use crate::puzzle::Puzzle;
use crate::source::Failure;

/// The rules and the empty board that the lines of a list share. Threads may share it.
pub struct Template {}

impl Template {
    /// `puzzle` has no clues. Gives nothing if its lines need the general path: `solve` on each.
    pub fn new(
        puzzle: &Puzzle,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Template>, Failure> {
        unimplemented!()
    }

    /// One for each thread.
    pub fn solver(&self) -> LineSolver<'_> {
        unimplemented!()
    }
}

pub struct LineSolver<'a> {
    template: &'a Template,
}

impl LineSolver<'_> {
    /// `givens` has a number for each cell in reading order, and 0 for a blank.
    ///
    /// Gives the status, and the first solution found, if any, in the same form.
    pub fn solve(&mut self, givens: &[u8], budget: &Budget) -> (Status, Option<&[u8]>) {
        unimplemented!()
    }
}
