//! Places that all reach one place are connected.
//!
//! If each node that is on must be in the group of one node, or of each other, there is at most one
//! group. And where there is, two nodes are together just when both are on. `Connected` propagates
//! without a variable for each pair, and in a planar graph without a search.

use std::collections::BTreeMap;

use puz_base::budget::Stop;
use puz_base::ordering::Order;

use super::Simplifier;
use super::facts::{Facts, connected_graphs};
use crate::model::{Bit, GraphId, Model, Node};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "one-group",
    summary: "places that all reach one place are connected",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let has_one_source = |measure: &crate::model::Measure| measure.weights.len() == 1;
    let has_pairs = || model.nodes.iter().any(|node| matches!(node, Node::Together(..)));
    if model.graphs.is_empty() || !model.measures.iter().any(has_one_source) && !has_pairs() {
        return Ok(());
    }
    let (facts, nodes) = (Facts::new(model), model.nodes.len());
    let mut found = joined_in_pairs(model, &facts);
    let rooted = facts.rooted(model).into_iter().filter(|rooted| rooted.sources.len() == 1);
    found.extend(rooted.map(|it| (it.constraint, model.measures[it.measure.index()].graph)));
    let mut is_connected = vec![false; model.graphs.len()];
    connected_graphs(model).iter().for_each(|(_, graph)| is_connected[graph.index()] = true);
    for (constraint, graph) in found {
        if !std::mem::replace(&mut is_connected[graph.index()], true) {
            let (connected, origin) =
                (simplifier.model.node(Node::Connected(graph)), simplifier.record(constraint));
            simplifier.add_clause([connected], origin);
        }
    }
    let model = &mut *simplifier.model;
    let meaning =
        |node: usize| as_conjunction(model, &is_connected, node).map(|parts| model.all(parts));
    let meanings: Vec<Option<Bit>> = (0..nodes).map(meaning).collect();
    simplifier.substitute(&meanings);
    Ok(())
}

/// The bits whose `and` the node is, if it speaks of a connected graph.
fn as_conjunction(model: &Model, is_connected: &[bool], node: usize) -> Option<[Bit; 3]> {
    let node = &model.nodes[node];
    let graph = model.graph_of(node).filter(|graph| is_connected[graph.index()])?;
    let on = |node: u32| model.graphs[graph.index()].nodes[node as usize];
    match node {
        &Node::Together(_, first, second) => Some([on(first), on(second), Bit::TRUE]),
        Node::Weighs { measure, starts, weight } => {
            match (&starts[..], &model.measures[measure.index()].weights[..]) {
                (&[start], &[(source, condition, own)]) if own >= *weight => {
                    Some([on(start), on(source), condition])
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// Two nodes that are together whenever both are on, or (`true`) even whenever the second is.
type Pair = (u32, u32, bool);

/// The graphs in which the pairs that must be together leave one group, each with a constraint.
fn joined_in_pairs(model: &Model, facts: &Facts) -> Vec<(usize, GraphId)> {
    // By graph, one of the constraints and all the pairs.
    let mut by_graph: BTreeMap<usize, (usize, Vec<Pair>)> = BTreeMap::new();
    for (index, node) in model.nodes.iter().enumerate() {
        let &Node::Together(graph, first, second) = node else { continue };
        let [first_on, second_on] =
            [first, second].map(|end| model.graphs[graph.index()].nodes[end as usize]);
        let implying = |conditions: &[Bit]| facts.implying(model, conditions, Bit::of_node(index));
        if let Some(constraint) = implying(&[first_on, second_on]) {
            let pairs = &mut by_graph.entry(graph.index()).or_insert((constraint, Vec::new())).1;
            pairs.push((first, second, implying(&[second_on]).is_some()));
            pairs.push((second, first, implying(&[first_on]).is_some()));
        }
    }
    let connected = by_graph.into_iter().filter_map(|(id, (constraint, mut pairs))| {
        let graph = &model.graphs[id];
        let is_on = |node: u32| facts.holds(graph.nodes[node as usize]);
        for &(first, second, _) in graph.edges.iter().filter(|edge| facts.holds(edge.2)) {
            pairs.extend([(first, second, false), (second, first, false)]);
        }
        pairs.order_by_key(|&(first, second, is_pulled)| (first, second, !is_pulled));
        pairs.dedup_by_key(|pair| (pair.0, pair.1));
        let others = graph.nodes.len() - 1;
        let mut stars =
            pairs.chunk_by(|one, other| one.0 == other.0).filter(|star| star.len() == others);
        let is_centre = |star: &[Pair]| is_on(star[0].0) || star.iter().all(|pair| pair.2);
        (pairs.len() == others * (others + 1) || stars.any(is_centre))
            .then_some((constraint, GraphId(id as u32)))
    });
    connected.collect()
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let graph = if case.random.bool() { case.node_graph(3, 3) } else { case.edge_graph(2, 3) };
        let nodes = case.model.graphs[0].nodes.clone();
        let root = case.random.usize(..nodes.len());
        let (kind, condition) =
            (case.random.u8(..4), case.pick(&[Bit::TRUE, case.model.answer[0]]));
        let measure = case.measure(graph, vec![(root as u32, condition, 1)]);
        for node in (0..nodes.len()).filter(|&node| node != root) {
            let together = case.model.node(Node::Together(graph, root as u32, node as u32));
            let reaches = case.weighs(measure, node as u32, 1);
            match kind {
                0 => case.mostly([!nodes[node], together]),
                1 => case.mostly([!nodes[node], reaches]),
                _ => case.mostly([!nodes[root], !nodes[node], together]),
            }
            for other in (0..node).filter(|&other| kind == 3 && other != root) {
                let together = case.model.node(Node::Together(graph, node as u32, other as u32));
                case.clause([!nodes[node], !nodes[other], together]);
            }
        }
    });
}
