//! The model in the formats of general solvers, with names that lead back to the board.

mod cnf;
mod lp;
mod names;
#[cfg(test)]
mod tests;

use super::Refusal;
use super::cone::origins_using;
use crate::budget::Budget;
use crate::model::{Demand, Model, Node};
use crate::puzzle::Puzzle;
use crate::source::{Diagnostic, Failure};

/// DIMACS clauses. A comment gives the literal of each name.
pub fn cnf(puzzle: &Puzzle, model: &Model, budget: &Budget) -> Result<String, Failure> {
    refuse(puzzle, model, "cnf", |_| false)?;
    Ok(cnf::write(model, &names::of_inputs(puzzle, model), budget)?)
}

/// A program over binary variables, in the LP format of CPLEX.
pub fn lp(puzzle: &Puzzle, model: &Model, budget: &Budget) -> Result<String, Failure> {
    refuse(puzzle, model, "lp", |node| matches!(node, Node::Sum(sum) if lp::is_wide(model, sum)))?;
    Ok(lp::write(model, &names::of_inputs(puzzle, model), budget)?)
}

/// Fails at the first rule that needs a propagator, or a node that the format has no room for.
fn refuse(
    puzzle: &Puzzle,
    model: &Model,
    format: &str,
    is_too_wide: impl Fn(&Node) -> bool,
) -> Result<(), Diagnostic> {
    let needs_propagator = |node: &Node| {
        use Node::*;
        !matches!(node, True | Input | And(_) | Xor(..) | Within(..) | Relation(..) | Sum(_))
    };
    let partitions =
        model.constraints.iter().filter(|it| matches!(it.demand, Demand::Partition(_)));
    let unwritten = partitions.map(|it| it.origin).chain(origins_using(model, needs_propagator));
    let (origin, hint) = match (unwritten.min(), origins_using(model, is_too_wide).first()) {
        (Some(origin), _) => {
            (origin, "groups, loops and rules that are only checked have no such form")
        }
        (_, Some(&origin)) => {
            (origin, "its numbers are too large to stay exact; `cnf` can hold them")
        }
        _ => return Ok(()),
    };
    let refusal = Refusal(model.origins[origin.index()].cause);
    let message = format!("`{format}` can't hold {}", refusal.subject(puzzle));
    Err(Diagnostic { message, ..refusal.diagnostic(puzzle) }.hint(hint))
}
