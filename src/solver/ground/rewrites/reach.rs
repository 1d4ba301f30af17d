//! Flooding from many starts: a place is reached just when its own group holds a start.
//!
//! That is one weight for each place, in place of a node for each place and each start.

use std::rc::Rc;

use smallvec::smallvec;

use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::graph::group::{self, Group, Members};
use crate::ground::graph::{self, weight};
use crate::ground::number::{self, Linear};
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, GraphId, Term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "flood",
    summary: "reads \"reached from these places\" as \"its group holds one of them\"",
    preserves: Preserves::EVERYTHING,
};

/// Up to so many starts are each followed by themselves.
pub const FEW_STARTS: usize = 4;

/// The starts as members that each weigh 1 while their bit holds, if there are many.
pub fn sources(
    circuit: &mut Circuit,
    graph: GraphId,
    starts: &[(u32, Bit)],
) -> Option<Rc<Members>> {
    if starts.len() <= FEW_STARTS || graph::is_small(circuit, graph) || !circuit.rewrites(&REWRITE)
    {
        return None;
    }
    let nodes = &circuit.model.graphs[graph.index()].nodes;
    let known = circuit.graphs.details[graph.index()].sources.entry(starts.to_vec());
    let sources = known.or_insert_with(|| {
        let mut guards = vec![Bit::FALSE; nodes.len()];
        starts.iter().for_each(|&(start, bit)| guards[start as usize] = bit);
        Members::counting(graph, guards)
    });
    Some(sources.clone())
}

pub fn reaches(circuit: &mut Circuit, sources: &Rc<Members>, node: u32) -> Grounded<Bit> {
    if sources.items[node as usize].guard == Bit::TRUE {
        return Ok(circuit.model.graphs[sources.graph.index()].nodes[node as usize]);
    }
    weight::weighs(circuit, &Group::new(sources.clone(), smallvec![node]), 1)
}

/// That a group has every node that is on, if that is what it is for its size to equal `other`.
pub fn holds_all(circuit: &mut Circuit, group: &Group, other: &Symbolic) -> Grounded<Option<Bit>> {
    let id = group.members.graph;
    let is_size = |item: &Item| item.guard == Bit::TRUE && item.value.constant() == Some(1);
    let Symbolic::Linear(other) = other else { return Ok(None) };
    if !circuit.optimiser.allows(&REWRITE) || !group.members.items.iter().all(is_size) {
        return Ok(None);
    }
    let nodes = circuit.model.graphs[id.index()].nodes.clone();
    let terms = nodes.iter().map(|&on| (Term::Bit(on), 1)).collect();
    let mut all = Linear { terms, ..Linear::default() };
    number::tidy(circuit, &mut all)?;
    if (all.constant, &all.terms) != (other.constant, &other.terms) {
        return Ok(None);
    }
    circuit.rewrites(&REWRITE);
    let mut conditions = Vec::new();
    for (node, on) in (0..).zip(nodes) {
        let reached = group::reaches(circuit, group, node)?;
        conditions.push(circuit.model.or(!on, reached));
    }
    Ok(Some(circuit.model.all(conditions)))
}
