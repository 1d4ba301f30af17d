//! Why a puzzle has no solution, why it has several, or how its one solution is found.

mod difficulty;
mod hint;
mod model;
mod overview;
mod path;
mod patterns;
mod reasoner;
mod teller;
#[cfg(test)]
pub(super) mod tests;
mod vocabulary;

pub use difficulty::{Care, Grade, Rated, rate};
pub use hint::{Advice, Hint, Stage};
use model::{Grounding, has_rectangles_past};
pub use overview::Overview;
pub use path::{Difficulty, Path, Step, Technique};
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure};
use puz_language::board::{Clue, Place, Solution, Value};
use puz_language::eval::Evaluator;
use puz_language::program::LayerId;
use puz_language::puzzle::{Note, Puzzle};
use puz_solver::lower::{Engine, Route, Stats};
use puz_solver::model::Origin;
use reasoner::Reasoner;

use super::generate::telling_clue;
use super::solve::{self, Status};
use super::unknown::Question;

/// While the clues are unknown, any rectangle may be a part, and past this many cells they take
/// hundreds of megabytes.
const MOST_CELLS_FOR_A_NEW_CLUE: usize = 225;

/// That a question has, or doesn't have, one answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub layer: LayerId,
    pub question: Question,
    pub value: Value,
    pub holds: bool,
}

#[derive(Clone, Debug)]
pub enum Explanation {
    /// Instances of rules that can't all hold, though they can without any one of them.
    /// If there are none, the layers' own declarations can't be met.
    Clash(Vec<Origin>),
    /// Two solutions, and a clue that the first obeys and the second doesn't.
    Several {
        solutions: Vec<Solution>,
        telling: Option<(Place, Clue)>,
    },
    Path(Path),
    Hint(Hint),
    /// A solution in which the supposed fact holds.
    Possible {
        fact: Fact,
        solution: Solution,
    },
    /// Instances of rules that rule the fact out, none of which can be spared.
    Impossible {
        fact: Fact,
        rules: Vec<Origin>,
    },
}

/// A path has at most `most_steps`. The options and the figures are those of the solve that gives
/// the verdict; reasons always come from the search, and from the rules alone.
pub fn explain(
    puzzle: &Puzzle,
    most_steps: usize,
    options: &solve::Options,
    budget: &Budget,
) -> Result<(Explanation, Stats), Failure> {
    let steps =
        |solution: &_| path::path(puzzle, solution, most_steps, budget).map(Explanation::Path);
    by_verdict(puzzle, steps, options, budget)
}

/// A hint for a solver who has done some `work`, if the puzzle has one solution.
pub fn hint(
    puzzle: &Puzzle,
    work: Vec<Note>,
    options: &solve::Options,
    budget: &Budget,
) -> Result<(Explanation, Stats), Failure> {
    let hint = |solution: &_| hint::hint(puzzle, solution, work, budget).map(Explanation::Hint);
    by_verdict(puzzle, hint, options, budget)
}

fn by_verdict(
    puzzle: &Puzzle,
    if_unique: impl FnOnce(&Solution) -> Result<Explanation, Failure>,
    options: &solve::Options,
    budget: &Budget,
) -> Result<(Explanation, Stats), Failure> {
    refuse_game(puzzle)?;
    let solved = solve::solve(puzzle, options, budget)?;
    let explanation = match solved.status {
        Status::Stopped(stop) => return Err(stop.into()),
        Status::Unique => if_unique(&solved.solutions[0])?,
        Status::Multiple => {
            let telling = match has_rectangles_past(puzzle, MOST_CELLS_FOR_A_NEW_CLUE) {
                true => None,
                false => telling_clue(puzzle, &solved.solutions[0], &solved.solutions[1], budget)?,
            };
            Explanation::Several { solutions: solved.solutions, telling }
        }
        Status::None => {
            let grounding = Grounding::new(puzzle, budget)?;
            let clash = Reasoner::new(puzzle, &grounding, budget)?.clash(&[])?;
            Explanation::Clash(clash.ok_or_else(|| {
                Diagnostic::new("there is a solution without the lemmas, and none with them")
                    .hint("one of the lemmas doesn't follow from the rules")
            })?)
        }
    };
    Ok((explanation, solved.stats))
}

/// Answers a question such as `r3c4=5`, `r1c1-r1c2=yes` or `shaded:r2c2=no`.
pub fn why_not(
    puzzle: &Puzzle,
    supposed: &str,
    options: &solve::Options,
    budget: &Budget,
) -> Result<(Explanation, Stats), Failure> {
    refuse_game(puzzle)?;
    if options.engine == Engine::Cover {
        let refusal = Diagnostic::new("exact cover can't say which rules rule a value out");
        return Err(refusal.hint("leave out `--engine cover`").into());
    }
    let grounding = Grounding::new(puzzle, budget)?;
    let mut reasoner = Reasoner::new(puzzle, &grounding, budget)?;
    let (fact, bits) = reasoner.supposition(supposed)?;
    let clash = reasoner.clash(&bits)?;
    let route = Route::Search("only the search gives reasons".into());
    let stats = route.search_stats(puzzle, &grounding.model, &reasoner.search);
    if let Some(rules) = clash {
        return Ok((Explanation::Impossible { fact, rules }, stats));
    }
    let solution = reasoner.solution();
    solve::verify(puzzle, &Evaluator::new(&puzzle.program, &puzzle.board, budget), &solution)?;
    Ok((Explanation::Possible { fact, solution }, stats))
}

fn refuse_game(puzzle: &Puzzle) -> Result<(), Diagnostic> {
    match puzzle.program.game {
        Some(_) => Err(Diagnostic::new("a game has no steps to explain")
            .hint("`puz candidates` gives the value of each move")),
        None => Ok(()),
    }
}
