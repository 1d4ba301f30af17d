//! What is wrong with a file, short of solving it. An editor asks this at each keystroke.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Files, Sources};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{self, ground};
use puz_tools::check;

use super::commands::load_unless_genre;
use crate::play::Match;

/// Every error that `check` finds without a search, and the files that were read. If the budget
/// ends first, nothing is known to be wrong.
pub fn problems(
    name: &str,
    text: &str,
    files: &dyn Files,
    budget: &Budget,
) -> (Sources, Vec<Diagnostic>) {
    let (sources, failure) = match load_unless_genre(name, text.into(), files, &[], budget) {
        Ok(Ok(puzzle)) => {
            let failure = examine(&puzzle, budget).err();
            (puzzle.sources, failure)
        }
        Ok(Err((sources, failure))) => (sources, Some(failure)),
        Err(genre) => (genre, None),
    };
    match failure {
        Some(Failure::Invalid(errors)) => (sources, errors),
        _ => (sources, Vec::new()),
    }
}

fn examine(puzzle: &Puzzle, budget: &Budget) -> Result<(), Failure> {
    if puzzle.program.game.is_some() {
        return Match::new(puzzle, budget)?.is_reachable().map(drop);
    }
    let broken = check::broken_solution(puzzle, budget)?;
    // With unread parts, a stored solution may follow other rules than those that were read.
    if let Some((_, faults)) = broken.filter(|_| puzzle.program.settings.unread.is_empty()) {
        return Err(Failure::Invalid(faults.into_iter().map(|fault| fault.diagnostic).collect()));
    }
    ground(puzzle, &ground::Options { lemmas: true }, budget).map(drop)
}
