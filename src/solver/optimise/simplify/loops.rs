//! Connected lines that neither branch nor end are a loop, and those that do end are a path.
//!
//! A connected graph in which each node has two edges or none is one cycle, if it has an edge at
//! all. If no node has more than two and some node has just one, it has no cycle. This holds on any
//! graph. `Loop` and `Acyclic` see a cycle before it closes, and on a planar graph a loop has an
//! inside.

use puz_base::budget::Stop;

use super::Simplifier;
use super::facts::{clauses, connected_graphs, units};
use super::local::Local;
use crate::model::{Bit, Graph, Model, Node, Partial};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "loop-from-degrees",
    summary: "connected lines that never branch are one loop or one path",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let mut candidates = connected_graphs(model);
    candidates.retain(|(_, id)| is_candidate(model, &model.graphs[id.index()]));
    if candidates.is_empty() {
        return Ok(());
    }
    let mut local = Local::new(model);
    let mut found = Vec::new();
    for (constraint, id) in candidates {
        simplifier.budget.check()?;
        let graph = &model.graphs[id.index()];
        if let Some(degrees) = local.degrees(model, graph, |degrees| degrees.on < 0b1000) {
            let lines = Graph { nodes: vec![Bit::TRUE; graph.nodes.len()], ..graph.clone() };
            found.push((constraint, degrees, needs_an_edge(model, graph), lines));
        }
    }
    for (constraint, degrees, needs_an_edge, lines) in found {
        if degrees.iter().all(|node| node.on & 0b10 == 0) {
            let edges: Vec<Bit> = lines.edges.iter().map(|edge| edge.2).collect();
            let is_empty = if needs_an_edge { Bit::FALSE } else { !simplifier.model.any(edges) };
            let (id, origin) = (simplifier.model.add_graph(lines), simplifier.record(constraint));
            let is_loop = simplifier.model.node(Node::Loop(id));
            simplifier.add_clause([is_loop, is_empty], origin);
            // A node that is on with no edge would be a group of its own.
            if degrees.iter().all(|node| node.on & 1 == 0) {
                simplifier.remove(constraint);
            }
        } else if degrees.iter().any(|node| node.on == 0b10 && !node.may_be_off) {
            let (id, origin) = (simplifier.model.add_graph(lines), simplifier.record(constraint));
            let acyclic = simplifier.model.node(Node::Acyclic(id));
            simplifier.add_clause([acyclic], origin);
        }
    }
    Ok(())
}

/// Whether its edges are unknown, and nothing says yet what shape they have.
fn is_candidate(model: &Model, graph: &Graph) -> bool {
    let is_stated = |bit: Bit| {
        matches!(model.nodes[bit.node()], Node::Loop(id) | Node::Acyclic(id)
            if model.graphs[id.index()].edges == graph.edges)
    };
    graph.edges.iter().filter(|edge| edge.2 == Bit::TRUE).count() * 2 < graph.edges.len()
        && !units(model).any(|(_, bit)| is_stated(bit))
}

/// Whether some clause is plainly false while every edge is off.
fn needs_an_edge(model: &Model, graph: &Graph) -> bool {
    let mut known = Partial::new(model);
    for &(.., bit) in &graph.edges {
        if known.truth(bit) == Some(true) {
            return true;
        }
        known.set(bit, false);
    }
    for node in 1..model.nodes.len() {
        known.truths[node] = known.truths[node].or_else(|| known.derive(model, node));
    }
    clauses(model).any(|(_, bits)| known.any(bits) == Some(false))
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let columns = case.random.usize(3..=4);
        let id = case.edge_graph(2, columns);
        let mut graph = case.model.graphs[id.index()].clone();
        let has_ends = case.random.u8(..3) == 0;
        for (node, steps) in graph.adjacency().into_iter().enumerate() {
            let edges: Vec<Bit> = steps.iter().map(|step| step.1).collect();
            let [none, one, two] =
                [0, 1, 2].map(|count| case.model.count_between(&edges, count, count));
            match case.random.u8(..12) {
                _ if has_ends && node < 2 => case.clause([one]),
                0 => case.clause([two]),
                1 => case.clause([none, one, two]),
                _ => case.mostly([none, two]),
            }
            if none != Bit::TRUE && case.random.u8(..12) > 0 {
                graph.nodes[node] = case.pick(&[!none, !none, !none, !none, !none, edges[0]]);
            }
        }
        let id = case.model.add_graph(graph);
        let connected = case.model.node(Node::Connected(id));
        case.clause([connected]);
    });
}
