//! Finds a solution, and whether it is the only one.

mod area;
#[cfg(test)]
pub(super) mod tests;

pub(super) use area::shortfall;
use puz_base::budget::{Budget, Stop};
use puz_base::source::{Diagnostic, Failure};
use puz_language::board::Solution;
use puz_language::eval::{Breach, Evaluator};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{self, ground_with};
use puz_solver::lower::{Engine, Findings, Route, Stats, two_solutions};
use puz_solver::model::Model;
use puz_solver::optimise::{Applied, Optimiser, Preserves};

use super::lemmas::{self, Lemmas};
use super::optimum::{self, Optimised};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub engine: Engine,
    pub lemmas: Lemmas,
    /// Whether the rules may be rewritten into others that mean the same.
    pub optimise: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { engine: Engine::Auto, lemmas: Lemmas::Proved, optimise: true }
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
    let mut solved = Solved {
        status: Status::None,
        solutions: Vec::new(),
        reason: None,
        stats: Stats::default(),
    };
    match fill(&mut solved, puzzle, options, budget) {
        Err(Failure::Stopped(stop)) => Ok(Solved { status: Status::Stopped(stop), ..solved }),
        ending => ending.map(|()| solved),
    }
}

fn fill(
    solved: &mut Solved,
    puzzle: &Puzzle,
    options: &Options,
    budget: &Budget,
) -> Result<(), Failure> {
    if puzzle.program.has_open_objective() {
        let Optimised { puzzle, stop, .. } = optimum::optimise(puzzle, options, budget)?;
        return stop.map_or_else(|| fill(solved, &puzzle, options, budget), |it| Err(it.into()));
    }
    let (model, rewrites) = model(puzzle, options, Preserves::VERDICT, budget)?;
    let route = Route::new(puzzle, &model, options.engine, budget)?;
    solved.reason = shortfall(puzzle);
    if solved.reason.is_some() {
        solved.stats = unsearched(&route);
        return Ok(());
    }
    let Findings { solutions, stop, stats } = two_solutions(puzzle, &model, &route, budget);
    solved.stats = Stats { rewrites, ..stats };
    // A solution that was found in time is shown, even if the clock has run out since.
    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, &Budget::default());
    solutions.iter().try_for_each(|solution| verify(puzzle, &evaluator, solution))?;
    solved.status = match (stop, solutions.len()) {
        (Some(stop), _) => Status::Stopped(stop),
        (None, 0) => Status::None,
        (None, 1) => Status::Unique,
        (None, _) => Status::Multiple,
    };
    solved.solutions = solutions;
    Ok(())
}

/// The model that a tool searches: with the lemmas that may be used, and with the rewrites that
/// preserve what the tool `needs`, which are listed.
pub(super) fn model(
    puzzle: &Puzzle,
    options: &Options,
    needs: Preserves,
    budget: &Budget,
) -> Result<(Model, Vec<Applied>), Failure> {
    let puzzle = lemmas::for_this_board(puzzle, options.lemmas, budget)?;
    let mut optimiser = Optimiser::preserving(needs).only_if(options.optimise);
    let mut model =
        ground_with(&puzzle, &ground::Options { lemmas: true }, &mut optimiser, budget)?;
    if options.optimise && options.engine != Engine::Cover {
        optimum::tighten_sums(&mut model, &puzzle.program);
    }
    Ok((model, optimiser.applied().to_vec()))
}

/// What to report when the pieces' area settles the matter.
pub(super) fn unsearched(route: &Route) -> Stats {
    let engine = if route.cover().is_some() { Engine::Cover } else { Engine::Search };
    let reason = "the pieces' area leaves nothing to search".into();
    Stats { engine, reason, ..route.cover_stats() }
}

/// Holds an engine's solution against the rules as they were written.
pub fn verify(puzzle: &Puzzle, evaluator: &Evaluator, solution: &Solution) -> Result<(), Failure> {
    let broken = evaluator.with_solution(solution).broken_rules()?;
    let Some(first) = broken.first() else { return Ok(()) };
    let (span, what) = match first.breach {
        Breach::Rule { rule, .. } => {
            let rule = &puzzle.program.rules[rule.index()];
            (rule.span, format!("the rule \"{}\"", rule.sentence))
        }
        Breach::Layer { layer, problem } => {
            let layer = &puzzle.program.layers[layer.index()];
            (layer.span, format!("the layer `{}` ({problem})", layer.name))
        }
    };
    Err(Diagnostic::at(span, format!("internal error: the solution found breaks {what}"))
        .hint("this is a fault in puz and not in the puzzle: please report it, with this file")
        .into())
}
