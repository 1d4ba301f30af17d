//! The model in the formats of general solvers, with names that lead back to the board.

mod answer;
mod cnf;
mod lp;
mod names;
#[cfg(test)]
mod tests;

pub use answer::bits as answer_bits;
use puz_base::budget::{Budget, Stop};
use puz_base::limits;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure};
use puz_language::board::Solution;
use puz_language::puzzle::Puzzle;

use super::Refusal;
use super::cone::origins_using;
use crate::model::{Bit, Demand, IntegerId, Model, Node};

/// DIMACS clauses. A comment gives the literal of each name.
pub fn cnf(puzzle: &Puzzle, model: &Model, budget: &Budget) -> Result<String, Failure> {
    within_limit(cnf::write(model, &names::of_inputs(puzzle, model), None, budget), budget)
}

/// The same, with a clause that forbids one solution's answer, whatever the helpers are.
pub fn cnf_without(
    puzzle: &Puzzle,
    model: &Model,
    solution: &Solution,
    budget: &Budget,
) -> Result<String, Failure> {
    let answer = answer::bits(puzzle, model, solution).ok_or_else(|| {
        Diagnostic::new("internal error: the formula has no variables for the solution found")
            .hint("this is a fault in puz and not in the puzzle: please report it, with this file")
    })?;
    within_limit(cnf::write(model, &names::of_inputs(puzzle, model), Some(&answer), budget), budget)
}

/// A program over binary variables, in the LP format of CPLEX.
pub fn lp(puzzle: &Puzzle, model: &Model, budget: &Budget) -> Result<String, Failure> {
    refuse_nonlinear(puzzle, model)?;
    within_limit(lp::write(model, &names::of_inputs(puzzle, model), budget), budget)
}

/// For each value of some integers, rising, the bits by which they take it.
fn takers(model: &Model, integers: &[IntegerId]) -> Vec<Vec<Bit>> {
    let mut cases: Vec<(i64, Bit)> = Vec::new();
    for integer in integers.iter().map(|id| &model.integers[id.index()]) {
        cases.extend(integer.values.iter().copied().zip(integer.equals.iter().copied()));
    }
    cases.order_by_key(|case| case.0);
    let values = cases.chunk_by(|one, next| one.0 == next.0);
    values.map(|cases| cases.iter().map(|case| case.1).collect()).collect()
}

/// A writer also stops at the limit on literals, which no larger `--memory` would lift.
fn within_limit(written: Result<String, Stop>, budget: &Budget) -> Result<String, Failure> {
    if written != Err(Stop::Memory) || budget.check().is_err() {
        return Ok(written?);
    }
    let millions = limits::LITERALS / 1_000_000;
    let message =
        format!("written out, this puzzle is past the limit of {millions} million literals");
    Err(Diagnostic::new(message)
        .hint("`puz solve` needs far less, as it doesn't spell out groups")
        .into())
}

/// Fails at the first rule that speaks of a graph or a shape, or whose numbers are too large.
fn refuse_nonlinear(puzzle: &Puzzle, model: &Model) -> Result<(), Diagnostic> {
    let is_too_wide = |node: &Node| matches!(node, Node::Sum(sum) if lp::is_wide(model, sum));
    let needs_propagator = |node: &Node| {
        use Node::*;
        !matches!(node, True | Input | And(_) | Xor(..) | Within(..) | Relation(..) | Sum(_))
    };
    let partitions =
        model.constraints.iter().filter(|it| matches!(it.demand, Demand::Partition(_)));
    let unwritten = partitions.map(|it| it.origin).chain(origins_using(model, needs_propagator));
    let (origin, hint) = match (unwritten.min(), origins_using(model, is_too_wide).first()) {
        (Some(origin), _) => {
            (origin, "groups, loops and shapes have no such form; `cnf` can hold them")
        }
        (_, Some(&origin)) => {
            (origin, "its numbers are too large to stay exact; `cnf` can hold them")
        }
        _ => return Ok(()),
    };
    let refusal = Refusal(model.origins[origin.index()].cause);
    let message = format!("`lp` can't hold {}", refusal.subject(puzzle));
    Err(Diagnostic { message, ..refusal.diagnostic(puzzle) }.hint(hint))
}
