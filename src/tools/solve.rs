//! Finds a solution, and whether it is the only one.

use crate::board::Solution;
use crate::budget::{Budget, Stop};
use crate::lower::{Engine, Stats};
use crate::puzzle::Puzzle;
use crate::source::Failure;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub engine: Engine,
    pub lemmas: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { engine: Engine::Auto, lemmas: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Unique,
    Multiple,
    None,
    Stopped(Stop),
}

#[derive(Clone, Debug)]
pub struct Solved {
    pub status: Status,
    /// One if unique, two if multiple, and at most one if stopped.
    pub solutions: Vec<Solution>,
    /// A sentence on why there is no solution, where that is plain without a search.
    pub reason: Option<String>,
    pub stats: Stats,
}

/// A budget that runs out is a status, so the failure is always bad input.
pub fn solve(puzzle: &Puzzle, options: &Options, budget: &Budget) -> Result<Solved, Failure> {
    unimplemented!()
}
