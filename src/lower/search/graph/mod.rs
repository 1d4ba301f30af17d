//! Lowers what a model says about graphs to clauses and propagators.
//!
//! Each statement takes the strongest encoding that its surroundings allow. What none of them
//! covers goes to the `Referee`, which is always right and never quick.

mod classes;
mod facts;
mod groups;
mod measure;
mod members;
mod shapes;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeMap;

use super::{Lowering, Wanted};
use crate::budget::Stop;
use crate::engine::search::Lit;
use crate::model::{GraphId, Model, Node};
use facts::Facts;
use view::View;

/// Gives the `wanted` nodes their meaning, and makes partitions of graphs under their guards.
pub fn lower(
    lowering: &mut Lowering,
    wanted: &[Wanted],
    partitions: &[(GraphId, Lit)],
) -> Result<(), Stop> {
    let mut graphs: BTreeMap<usize, (Vec<&Wanted>, Vec<Lit>)> = BTreeMap::new();
    for atom in wanted {
        let value = lowering.solver.fixed(atom.lit);
        if atom.positive && value != Some(false) || atom.negative && value != Some(true) {
            graphs.entry(graph_of(lowering.model, atom.node).index()).or_default().0.push(atom);
        }
    }
    for &(graph, guard) in partitions {
        graphs.entry(graph.index()).or_default().1.push(guard);
    }
    let facts = Facts::new(lowering);
    for (graph, (atoms, guards)) in graphs {
        lowering.budget.check()?;
        let mut view = View::new(lowering, graph);
        for atom in &atoms {
            shapes::lower(&mut view, atom);
        }
        groups::lower(&mut view, &facts, &atoms, &guards)?;
        view.finish();
    }
    Ok(())
}

fn graph_of(model: &Model, node: &Node) -> GraphId {
    match *node {
        Node::Connected(graph) | Node::Loop(graph) | Node::Acyclic(graph) => graph,
        Node::Together(graph, ..) => graph,
        Node::Weighs { measure, .. } | Node::SameWeight(measure, ..) => {
            model.measures[measure.index()].graph
        }
        _ => unreachable!("only the nodes that speak of graphs come here"),
    }
}
