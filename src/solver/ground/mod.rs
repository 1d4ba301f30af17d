//! Rules and a board in, a model out.
//!
//! Grounding runs the rules on values that may be unknown. Whatever is known folds away, through
//! the evaluator's own operations; whatever isn't becomes nodes of the model.
//!
//! `rules` walks the expressions, and `layers` gives them their inputs. `operation` sends each
//! built-in word to `number`, `list` or `graph`, whose functions take `Symbolic` values and add to
//! the `Circuit`. Those know nothing of expressions.

mod choice;
mod circuit;
mod graph;
pub mod implied_rules;
mod layers;
mod list;
mod number;
mod operation;
mod rewrites;
mod rules;
mod symbolic;
mod trail;

pub use layers::open::{Choices, OpenClue, OpenModel, Opening};
pub use layers::open::{ground_open, ground_with_open_clues, largest_number};
use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::program::Program;
use puz_language::puzzle::Puzzle;
use rewrites::walls;
use rules::Grounder;

use crate::model::Model;
use crate::optimise::rewrite::{self, Plan, Rewritten};
use crate::optimise::{Optimiser, Preserves, simplify};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub lemmas: bool,
}

/// The model of the rules as they were written.
pub fn ground(puzzle: &Puzzle, options: &Options, budget: &Budget) -> Result<Model, Failure> {
    ground_with(puzzle, options, &mut Optimiser::off(), budget)
}

/// The model of the rules after the rewrites that `optimiser` allows, which it then lists.
pub fn ground_with(
    puzzle: &Puzzle,
    options: &Options,
    optimiser: &mut Optimiser,
    budget: &Budget,
) -> Result<Model, Failure> {
    let board = &puzzle.board;
    let run = |program: &Program, plan: &Plan, optimiser: &mut Optimiser| {
        Grounder::new(program, plan, board, *options, optimiser, budget).run(|_| Ok(()))
    };
    if !optimiser.is_off() {
        let mut attempt = optimiser.clone();
        let with_parts = walls::as_parts(puzzle, &mut attempt, budget);
        let written = with_parts.as_ref().unwrap_or(&puzzle.program);
        let Rewritten { program, mut plan } =
            rewrite::rewrite(written, board, &mut attempt, budget);
        loop {
            let mut attempt = attempt.clone();
            match run(&program, &plan, &mut attempt) {
                // Whether a layer is no more than sizes shows only once it has been grounded as such.
                Err(Failure::Invalid(_)) if !plan.size_layers.is_empty() => {
                    plan.size_layers.clear()
                }
                // An error speaks of the rules as they were written, and only they decide that there is one.
                Err(Failure::Invalid(_)) => break,
                result => {
                    let mut model = result?;
                    *optimiser = attempt;
                    simplify(&mut model, &program, optimiser, budget)?;
                    return Ok(model);
                }
            }
        }
    }
    let plan = if optimiser.needs().instances {
        Plan::default()
    } else {
        Plan::for_rectangles(&puzzle.program, board, budget)
    };
    run(&puzzle.program, &plan, &mut optimiser.clone().only_if(false))
}

/// A model in which leaving out one rule's constraints leaves out that rule and nothing else.
pub fn ground_rules_apart(puzzle: &Puzzle, budget: &Budget) -> Result<Model, Failure> {
    let mut optimiser = Optimiser::preserving(Preserves::INSTANCES).only_if(false);
    ground_with(puzzle, &Options { lemmas: false }, &mut optimiser, budget)
}
