//! Makes a puzzle with exactly one solution, from any rules.
//!
//! An attempt draws a random solution and gives it every clue that it allows. While other
//! solutions remain, it redraws the part of the board where they differ. Then it takes away what
//! isn't needed. Attempts are counted in work and not in time, so a seed always gives one puzzle.

mod attempt;
mod blank;
mod dice;
mod judge;
mod marks;
mod proposer;
mod regions;
mod symmetry;
mod telling;
mod thinning;
mod writer;

pub use symmetry::Symmetry;
pub use telling::telling_clue;

use super::explain::Grade;
use super::solve::{self, Status};
use crate::budget::{Budget, Stop};
use crate::puzzle::Puzzle;
use crate::source::{Diagnostic, Failure, Files, Sources};
use attempt::{Attempt, Setback};
use blank::Blank;
use dice::Dice;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Rows and columns. Otherwise the rules' own size, or else 6 x 6.
    pub size: Option<(u64, u64)>,
    pub symmetry: Symmetry,
    pub difficulty: Option<Grade>,
    /// The kinds of mark to use, beyond those that the rules make plain.
    pub marks: Vec<String>,
    pub sets: Vec<(String, String)>,
}

pub struct Generator<'a> {
    blank: Blank,
    request: &'a Request,
    files: &'a dyn Files,
}

impl<'a> Generator<'a> {
    /// `text` holds the rules. Any clues and marks in it only show which kinds to use.
    pub fn new(
        name: &str,
        text: &str,
        files: &'a dyn Files,
        request: &'a Request,
        budget: &Budget,
    ) -> Result<Generator<'a>, (Sources, Failure)> {
        Ok(Generator { blank: Blank::load(name, text, files, request, budget)?, request, files })
    }

    /// The sources that the errors of `generate` point into.
    pub fn sources(&self) -> &Sources {
        &self.blank.puzzle.sources
    }

    /// The puzzle's first source is its text. When the budget ends first, the outer result is
    /// fine, and the inner one says what stood in the way.
    pub fn generate(
        &self,
        seed: u64,
        budget: &Budget,
    ) -> Result<Result<Puzzle, (Stop, Diagnostic)>, Failure> {
        let mut dice = Dice::new(seed);
        let mut furthest = Setback::Time;
        for number in 0.. {
            let attempt = Attempt {
                blank: &self.blank,
                request: self.request,
                dice: &mut dice,
                budget,
                number,
            };
            let outcome = budget.check().map_err(Failure::from).and_then(|()| attempt.run());
            match outcome.and_then(|draft| {
                draft.map_or_else(|setback| Ok(Err(setback)), |draft| self.publish(&draft, budget))
            }) {
                Ok(Ok(puzzle)) => return Ok(Ok(puzzle)),
                Ok(Err(setback)) => furthest = furthest.max(setback),
                Err(Failure::Stopped(stop)) => return Ok(Err((stop, furthest.diagnostic()))),
                Err(invalid) => return Err(invalid),
            }
        }
        Ok(Err((Stop::Time, furthest.diagnostic())))
    }

    /// Writes the draft out, and solves the text afresh, as its reader will.
    fn publish(&self, draft: &Puzzle, budget: &Budget) -> Result<Result<Puzzle, Setback>, Failure> {
        let text = writer::write(&self.blank, draft);
        let puzzle =
            match Puzzle::load(&self.sources().files[0].name, text, self.files, &[], budget) {
                Ok(puzzle) => puzzle,
                Err((_, Failure::Stopped(stop))) => return Err(stop.into()),
                Err(_) => return Ok(Err(Setback::NoBoard)),
            };
        match solve::solve(&puzzle, &Default::default(), budget)?.status {
            Status::Unique => Ok(Ok(puzzle)),
            Status::Stopped(stop) => Err(stop.into()),
            _ => Ok(Err(Setback::Ambiguous)),
        }
    }
}
