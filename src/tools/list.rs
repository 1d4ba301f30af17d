//! Solves many puzzles that differ only in their given numbers, grounding the rules once.

use super::solve::{Options, Status};
use crate::budget::{Budget, Stop};
use crate::engine::houses::{Houses, Solver, Verdict};
use crate::ground::{self, ground};
use crate::lower::houses::{cell_integers, clue_values, clues_are_givens, houses};
use crate::lower::search::Outcome;
use crate::lower::{Engine, plain_search};
use crate::model::{IntegerId, Model};
use crate::puzzle::Puzzle;
use crate::source::Failure;

/// The rules and the empty board that the lines of a list share. Threads may share it.
pub struct Template {
    houses: Houses,
    model: Model,
    cells: Vec<IntegerId>,
}

impl Template {
    /// `puzzle` has no clues. Gives nothing if its lines need the general path: `solve` on each.
    pub fn new(
        puzzle: &Puzzle,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Template>, Failure> {
        if options.engine != Engine::Auto
            || !puzzle.board.clues.is_empty()
            || clue_values(&puzzle.program).is_none()
            || !clues_are_givens(puzzle)
        {
            return Ok(None);
        }
        let model = ground(puzzle, &ground::Options { lemmas: false }, budget)?;
        let Some(cells) = cell_integers(puzzle, &model) else { return Ok(None) };
        Ok(houses(puzzle, &model, &cells).map(|houses| Template { houses, model, cells }))
    }

    /// One for each thread.
    pub fn solver(&self) -> LineSolver<'_> {
        let solution = vec![0; self.cells.len()];
        LineSolver { template: self, kernel: self.houses.solver(), solution }
    }
}

pub struct LineSolver<'a> {
    template: &'a Template,
    kernel: Solver<'a>,
    solution: Vec<u8>,
}

impl LineSolver<'_> {
    /// `givens` has a number for each cell in reading order, and 0 for a blank.
    ///
    /// Gives the status, and the first solution found, if any, in the same form. The kernel gives up
    /// within milliseconds, so only the search that then takes over looks at the budget.
    pub fn solve(&mut self, givens: &[u8], budget: &Budget) -> (Status, Option<&[u8]>) {
        assert_eq!(givens.len(), self.solution.len(), "a line has a number for each cell");
        let mut is_found = false;
        let status = match self.kernel.solve(givens, &mut self.solution) {
            Verdict::None => Status::None,
            Verdict::Unique => Status::Unique,
            Verdict::Multiple => Status::Multiple,
            Verdict::Undecided => {
                self.search(givens, &mut is_found, budget).unwrap_or_else(Status::Stopped)
            }
        };
        is_found |= matches!(status, Status::Unique | Status::Multiple);
        assert!(
            !is_found || self.template.houses.accepts(givens, &self.solution),
            "internal error: the solution found for a line breaks the rules"
        );
        (status, is_found.then_some(&self.solution))
    }

    fn search(
        &mut self,
        givens: &[u8],
        is_found: &mut bool,
        budget: &Budget,
    ) -> Result<Status, Stop> {
        let Template { model, cells, .. } = self.template;
        let values = |cell: usize| {
            let integer = &model.integers[cells[cell].index()];
            integer.values.iter().map(|&value| value as u8).zip(integer.equals.iter().copied())
        };
        let mut search = plain_search(model, budget)?;
        for (cell, &given) in givens.iter().enumerate().filter(|(_, given)| **given != 0) {
            let bit = values(cell).find(|&(value, _)| value == given).map(|(_, bit)| bit);
            search.add_clause(bit.as_slice())?;
        }
        if search.solve(&[], budget, None)? != Outcome::Satisfied {
            return Ok(Status::None);
        }
        for (cell, number) in self.solution.iter_mut().enumerate() {
            *number =
                values(cell).find(|&(_, bit)| search.value(bit)).map_or(0, |(value, _)| value);
        }
        *is_found = true;
        Ok(match search.second_solution(budget, None)? {
            Outcome::Satisfied => Status::Multiple,
            _ => Status::Unique,
        })
    }
}
