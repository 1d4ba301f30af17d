//! A connected set of known size, one of whose places is known, is the group of that place.
//!
//! This is how islands are said with a label for each. A connected set of at most *n* nodes lies
//! within *n* - 1 steps of any of them, so the nodes further off are off, and the rest make a small
//! graph. On that, the set is the group of the known node, whose propagator keeps its size and its
//! reach together.

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::Simplifier;
use super::facts::{Cardinality, Facts, connected_graphs, units};
use crate::model::{Bit, Graph, Measure, Node};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "sized-group",
    summary: "a connected set of known size stays near its known place",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let connected = connected_graphs(model);
    if connected.is_empty() {
        return Ok(());
    }
    // By the sorted bits of a graph's nodes, the least and the most of them that hold.
    let mut sizes: FxHashMap<Vec<Bit>, (usize, usize)> = FxHashMap::default();
    let key = |graph: &Graph| {
        let mut bits: Vec<Bit> =
            graph.nodes.iter().copied().filter(|&bit| bit != Bit::TRUE).collect();
        bits.sort_unstable();
        bits
    };
    sizes.extend(connected.iter().map(|(_, id)| (key(&model.graphs[id.index()]), (0, usize::MAX))));
    let lengths: rustc_hash::FxHashSet<usize> = sizes.keys().map(Vec::len).collect();
    let is_long_enough = |bit: Bit| matches!(&model.nodes[bit.node()], Node::Sum(sum) if lengths.contains(&sum.terms.len()));
    for (_, bit) in units(model).filter(|&(_, bit)| is_long_enough(bit)) {
        let Some(Cardinality { mut bits, mut low, mut high }) = Cardinality::of(model, &[bit])
        else {
            continue;
        };
        for _ in 0..2 {
            if let Some(size) = sizes.get_mut(&bits[..]) {
                *size = (size.0.max(low), size.1.min(high));
            }
            bits.iter_mut().for_each(|bit| *bit = !*bit);
            (low, high) = (bits.len().saturating_sub(high), bits.len().saturating_sub(low));
        }
    }
    if sizes.values().all(|size| size.1 == usize::MAX) {
        return Ok(());
    }
    let facts = Facts::new(model);
    for (constraint, id) in connected {
        simplifier.budget.check()?;
        let graph = simplifier.model.graphs[id.index()].clone();
        let bits = key(&graph);
        let ((low, high), certain) = (sizes[&bits], graph.nodes.len() - bits.len());
        // A large set is better kept by `Connected`, which needs no search of the graph.
        if high < bits.len() / 3
            && let Some(start) = graph.nodes.iter().position(|&bit| facts.holds(bit))
        {
            let near = surroundings(&graph, &facts, start as u32, high + certain);
            rewrite(simplifier, constraint, &graph, &near, [low + certain, high + certain]);
        }
    }
    Ok(())
}

/// The nodes that a connected set of at most `size` can hold with `start`, which comes first.
fn surroundings(graph: &Graph, facts: &Facts, start: u32, size: usize) -> Vec<u32> {
    let (adjacency, mut is_seen) = (graph.adjacency(), vec![false; graph.nodes.len()]);
    is_seen[start as usize] = true;
    let (mut reached, mut done) = (vec![start], 0);
    for _ in 1..size {
        for position in std::mem::replace(&mut done, reached.len())..done {
            for &(to, _) in &adjacency[reached[position] as usize] {
                if !facts.holds(!graph.nodes[to as usize])
                    && !std::mem::replace(&mut is_seen[to as usize], true)
                {
                    reached.push(to);
                }
            }
        }
    }
    reached
}

fn rewrite(
    simplifier: &mut Simplifier,
    constraint: usize,
    graph: &Graph,
    near: &[u32],
    [low, high]: [usize; 2],
) {
    let origin = simplifier.record(constraint);
    simplifier.remove(constraint);
    let mut small = Graph { places: Vec::new(), nodes: Vec::new(), edges: Vec::new() };
    let mut numbers = vec![None; graph.nodes.len()];
    near.iter().for_each(|&node| numbers[node as usize] = Some(0));
    for (node, number) in numbers.iter_mut().enumerate() {
        match number {
            None => simplifier.add_clause([!graph.nodes[node]], origin),
            Some(number) => {
                *number = small.nodes.len() as u32;
                small.places.push(graph.places[node]);
                small.nodes.push(graph.nodes[node]);
            }
        }
    }
    let renumbered = |&(first, second, bit): &(u32, u32, Bit)| {
        Some((numbers[first as usize]?, numbers[second as usize]?, bit))
    };
    small.edges = graph.edges.iter().filter_map(renumbered).collect();
    let (start, nodes) = (numbers[near[0] as usize].unwrap_or(0), small.nodes.clone());
    let id = simplifier.model.add_graph(small);
    for (node, &on) in (0..).zip(&nodes).filter(|&(node, _)| node != start) {
        let together = simplifier.model.node(Node::Together(id, start, node));
        simplifier.add_clause([!on, together], origin);
        simplifier.add_clause([on, !together], origin);
    }
    let weights = (0..nodes.len() as u32).map(|node| (node, Bit::TRUE, 1)).collect();
    let measure = simplifier.model.add_measure(Measure { graph: id, weights });
    for (weight, holds) in [(low.max(1), true), (high + 1, false)] {
        let weighs = simplifier.model.node(Node::Weighs {
            measure,
            starts: [start][..].into(),
            weight: weight as i64,
        });
        simplifier.add_clause([weighs.negated_if(!holds)], origin);
    }
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let id = case.node_graph(3, 4);
        if case.random.bool() {
            case.model.graphs[0].nodes.iter_mut().for_each(|bit| *bit = !*bit);
        }
        let nodes = case.model.graphs[0].nodes.clone();
        let (connected, start, barred) =
            (case.model.node(Node::Connected(id)), case.pick(&nodes), case.pick(&nodes));
        let (low, high) = (case.random.usize(..3), case.random.usize(2..4));
        let size = case.model.count_between(&nodes, low, high);
        [connected, start, !barred, size].into_iter().for_each(|bit| case.mostly([bit]));
    });
}
