//! Writes a puzzle as the problem of another solver.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{self, ground};
use puz_solver::lower::{cover, export};

use super::solve::{self, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Cnf,
    /// The same clauses, and one that forbids the solution that `solve` finds, if there is one.
    SecondCnf,
    Lp,
    Dlx,
}

/// The rules are written as they stand, with no lemma and no rewrite, so that the other solver's
/// verdict rests on neither. `options` are for finding the solution to forbid.
pub fn export(
    puzzle: &Puzzle,
    format: Format,
    options: &solve::Options,
    budget: &Budget,
) -> Result<String, Failure> {
    if let Some(game) = &puzzle.program.game {
        let refusal = Diagnostic::at(game.moves[0].span, "a game is not a set of constraints");
        return Err(refusal.hint("`puz solve` says who wins it").into());
    }
    let mut forbidden = None;
    if format == Format::SecondCnf {
        let solved = solve::solve(puzzle, options, budget)?;
        if let Status::Stopped(stop) = solved.status {
            return Err(stop.into());
        }
        forbidden = solved.solutions.into_iter().next();
    }
    let model = ground(puzzle, &ground::Options { lemmas: false }, budget)?;
    match (format, forbidden) {
        (_, Some(solution)) => export::cnf_without(puzzle, &model, &solution, budget),
        (Format::Cnf | Format::SecondCnf, None) => export::cnf(puzzle, &model, budget),
        (Format::Lp, None) => export::lp(puzzle, &model, budget),
        (Format::Dlx, None) => cover::dlx_text(puzzle, &model, budget),
    }
}
