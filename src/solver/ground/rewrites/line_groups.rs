//! The groups of a graph that is one line, such as a row, are its runs.
//!
//! Sound because the only way between two nodes of a line is through all that lie between them.

use super::runs;
use crate::ground::circuit::Circuit;
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, Graph, GraphId};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "groups-along-a-line",
    summary: "reads the groups within a line as its runs",
    preserves: Preserves::EVERYTHING,
};

/// For each node, that it is joined to the one before; if no other nodes are ever joined.
fn links(circuit: &mut Circuit, id: GraphId) -> Option<Vec<Bit>> {
    let graph = &circuit.model.graphs[id.index()];
    if !graph.edges.iter().all(|&(first, second, _)| first + 1 == second) {
        return None;
    }
    let mut links = vec![Bit::FALSE; graph.nodes.len()];
    graph.edges.iter().for_each(|&(_, second, bit)| links[second as usize] = bit);
    circuit.rewrites(&REWRITE).then_some(links)
}

pub fn all(circuit: &mut Circuit, id: GraphId) -> Option<Symbolic> {
    let links = links(circuit, id)?;
    let Graph { places, nodes, .. } = &circuit.model.graphs[id.index()];
    let mut line = Vec::new();
    for ((&place, &guard), link) in places.iter().zip(nodes).zip(links) {
        let item = Item { guard, value: Symbolic::place(place) };
        // A gap that is always there is a place that is never on.
        if link == Bit::FALSE {
            line.push((Item { guard: Bit::FALSE, ..item.clone() }, Bit::TRUE));
        }
        line.push((item, if link == Bit::FALSE { Bit::TRUE } else { link }));
    }
    let (items, links): (Vec<_>, Vec<_>) = line.into_iter().unzip();
    Some(Symbolic::list(runs::starting_at_each(circuit, items, links), false))
}

pub fn group_of(circuit: &mut Circuit, id: GraphId, start: u32) -> Option<Symbolic> {
    let (links, start) = (links(circuit, id)?, start as usize);
    let Graph { places, nodes: mut guards, .. } = circuit.model.graphs[id.index()].clone();
    for node in (0..start).rev() {
        guards[node] = circuit.model.all([guards[node], links[node + 1], guards[node + 1]]);
    }
    for node in start + 1..guards.len() {
        guards[node] = circuit.model.all([guards[node], links[node], guards[node - 1]]);
    }
    let item = |(place, guard)| Item { guard, value: Symbolic::place(place) };
    Some(Symbolic::list(places.into_iter().zip(guards).map(item).collect(), false))
}
