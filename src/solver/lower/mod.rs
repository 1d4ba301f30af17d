//! Turns a model into the problem of an engine, and picks the engine.

mod cone;
pub mod cover;
mod domains;
pub mod export;
pub mod game;
pub mod houses;
mod portfolio;
mod race;
mod routes;
pub mod search;

use cover::{Cover, Reach, Refusal};
pub use domains::enumerate_small;
use puz_base::budget::{Budget, Stop};
use puz_base::source::{Diagnostic, Failure};
use puz_language::program::RuleId;
use puz_language::puzzle::Puzzle;
pub use race::{Findings, two_solutions};

use crate::model::{Cause, Model};
use crate::optimise::Applied;

/// Which engine to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Auto,
    Cover,
    Search,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Engine::Auto => "auto",
            Engine::Cover => "cover",
            Engine::Search => "search",
        }
    }
}

/// Grounding takes some hundredths of a second for so many steps.
const NOTICEABLE_STEPS: u64 = 300_000;

/// Which engine gave the answer, why, and on how large a problem.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// `Auto` only if the answer came, or the budget ended, before an engine was chosen.
    pub engine: Engine,
    /// A phrase that follows "because".
    pub reason: String,
    pub sizes: Vec<(&'static str, u64)>,
    /// The sentences of the rules that the search could only check, not propagate.
    pub unencoded: Vec<String>,
    /// The sentences of the rules that cost most, each with its percentage of the work that rules
    /// can be charged with. Empty if the search was quick.
    pub costliest: Vec<(String, u32)>,
    /// The same for the one rule that took longest to ground, if grounding took a while.
    pub costliest_to_ground: Option<(String, u64)>,
    /// What the optimiser did. The tool that ran it fills this in.
    pub rewrites: Vec<Applied>,
}

/// The engines that may run a model.
pub enum Route {
    Cover(Cover),
    /// Exact cover first, and the search if that takes long.
    Either(Cover),
    /// With the reason.
    Search(String),
}

impl Route {
    /// Fails if `engine` is exact cover, and that can't hold the rules.
    pub fn new(
        puzzle: &Puzzle,
        model: &Model,
        engine: Engine,
        budget: &Budget,
    ) -> Result<Route, Failure> {
        let reach = match engine {
            Engine::Search => return Ok(Route::Search(ASKED.into())),
            Engine::Auto => Reach::Natural,
            Engine::Cover => Reach::Widest,
        };
        match (Cover::new(puzzle, model, reach, budget)?, engine) {
            (Ok(cover), Engine::Cover) => Ok(Route::Cover(cover)),
            (Ok(cover), _) if cover.problem.is_anchored() => Ok(Route::Either(cover)),
            (Ok(_), _) => Ok(Route::Search("the rules leave choices that cover nothing".into())),
            (Err(refusal), Engine::Cover) => {
                let hint = "leave out `--engine cover`: the search holds every rule";
                Err(refusal.diagnostic(puzzle).hint(hint).into())
            }
            (Err(refusal), _) => {
                Ok(Route::Search(format!("{} is no exact cover", refusal.subject(puzzle))))
            }
        }
    }

    pub fn cover(&self) -> Option<&Cover> {
        match self {
            Route::Cover(cover) | Route::Either(cover) => Some(cover),
            Route::Search(_) => None,
        }
    }

    /// What to report if exact cover gives the answer.
    pub fn cover_stats(&self) -> Stats {
        let reason = match self {
            Route::Either(_) => "the rules form an exact cover",
            _ => ASKED,
        };
        let sizes = self.cover().into_iter().flat_map(|Cover { problem, .. }| {
            let primary = problem.items.iter().filter(|item| item.low() > 0).count();
            [
                ("primary items", primary),
                ("secondary items", problem.items.len() - primary),
                ("options", problem.options().len()),
                ("entries", problem.entry_count()),
            ]
        });
        let sizes = sizes.map(|(name, size)| (name, size as u64)).collect();
        Stats { engine: Engine::Cover, reason: reason.into(), sizes, ..Stats::default() }
    }

    /// What to report if `search` gives the answer.
    pub fn search_stats(&self, puzzle: &Puzzle, model: &Model, search: &search::Search) -> Stats {
        let reason = match self {
            Route::Search(reason) => reason,
            _ => "it was quicker than exact cover",
        };
        let figures = search.statistics();
        let sizes = vec![
            ("variables", figures.variables as u64),
            ("clauses", figures.clauses as u64),
            ("propagators", figures.propagators as u64),
            ("decisions", figures.decisions),
            ("conflicts", figures.conflicts),
        ];
        let mut unencoded = Vec::new();
        for origin in figures.oracles {
            if let Cause::Rule { rule, .. } = model.origins[origin.index()].cause {
                unencoded.push(puzzle.program.rules[rule.index()].sentence.clone());
            }
        }
        unencoded.sort_unstable();
        unencoded.dedup();
        let sentence = |rule: RuleId| puzzle.program.rules[rule.index()].sentence.clone();
        let costliest =
            figures.costliest.into_iter().map(|(rule, share)| (sentence(rule), share)).collect();
        let all: u64 = model.grounding_steps.iter().sum();
        let rules = puzzle.program.rules.iter().zip(&model.grounding_steps);
        let costliest_to_ground = (rules.max_by_key(|it| it.1).filter(|_| all > NOTICEABLE_STEPS))
            .map(|(rule, steps)| (rule.sentence.clone(), 100 * steps / all));
        Stats {
            costliest_to_ground,
            engine: Engine::Search,
            reason: reason.into(),
            sizes,
            unencoded,
            costliest,
            ..Stats::default()
        }
    }
}

const ASKED: &str = "it was asked for";

/// A search with no extras.
pub fn plain_search<'m>(model: &'m Model, budget: &Budget) -> Result<search::Search<'m>, Stop> {
    search::Search::new(model, &search::Options { explaining: false }, budget)
}

impl Refusal {
    fn subject(self, puzzle: &Puzzle) -> String {
        match self.0 {
            Cause::Rule { rule, .. } => {
                format!("the rule \"{}\"", puzzle.program.rules[rule.index()].sentence)
            }
            Cause::Layer(layer) => {
                let layer = &puzzle.program.layers[layer.index()];
                format!("the {} `{}`", if layer.in_answer { "layer" } else { "helper" }, layer.name)
            }
            Cause::Definition => "the rules' arithmetic".into(),
        }
    }

    fn diagnostic(self, puzzle: &Puzzle) -> Diagnostic {
        let span = match self.0 {
            Cause::Rule { mark: Some(mark), .. } => Some(puzzle.board.marks[mark as usize].span),
            Cause::Rule { rule, .. } => Some(puzzle.program.rules[rule.index()].span),
            Cause::Layer(layer) => Some(puzzle.program.layers[layer.index()].span),
            Cause::Definition => None,
        };
        let message = format!("exact cover can't hold {}", self.subject(puzzle));
        Diagnostic { span, ..Diagnostic::new(message) }
    }
}
