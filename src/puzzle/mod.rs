//! Reads the board of a checked program.

use crate::board::Board;
use crate::budget::Budget;
use crate::program::Program;
use crate::source::{Failure, Files, Sources};

/// Rules and the board that they speak of.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub sources: Sources,
    pub program: Program,
    pub board: Board,
}

impl Puzzle {
    pub fn load(
        name: &str,
        text: String,
        files: &dyn Files,
        sets: &[(String, String)],
        budget: &Budget,
    ) -> Result<Puzzle, (Sources, Failure)> {
        unimplemented!()
    }

    pub fn read(
        sources: Sources,
        program: Program,
        budget: &Budget,
    ) -> Result<Puzzle, (Sources, Failure)> {
        unimplemented!()
    }

    pub fn is_rules_only(program: &Program) -> bool {
        unimplemented!()
    }

    pub fn refresh(&mut self, budget: &Budget) -> Result<(), Failure> {
        unimplemented!()
    }

    pub fn disagreement(
        &self,
        solution: &crate::board::Solution,
        budget: &Budget,
    ) -> Result<Option<crate::source::Diagnostic>, Failure> {
        unimplemented!()
    }
}
