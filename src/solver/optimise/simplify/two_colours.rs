//! Two colours that are each connected change at most twice around any face of a planar graph.
//!
//! Suppose that four nodes around a face were black, white, black and white. A black path joins the
//! two black ones, and with a line across the face it makes a closed curve that parts the white
//! ones (the Jordan curve theorem). So on a square grid no 2x2 block is chequered, and the rim has
//! one stretch of each colour.
//!
//! One of the colours may instead only have to reach some sources, such as the border. If those all
//! lie on one face, a new node in that face joins them, and the same holds of every other face.
//!
//! The faces are those of an embedding that has passed Euler's formula, so nothing is added on a
//! torus or where edges cross.

use std::collections::BTreeMap;

use puz_base::budget::Stop;
use puz_base::ordering::Order;
use puz_engine::search::Lit;
use puz_engine::search::graph::{Faces, Network};
use puz_language::board::Place;

use super::Simplifier;
use super::facts::{Facts, connected_graphs};
use crate::model::{Bit, Graph, GraphId, Integer, Measure, Model, OriginId};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "two-colours",
    summary: "two connected colours on a flat board never cross, so no block is chequered",
    preserves: Preserves::ANY_CLUES,
};

/// With more connected graphs than this, they are labels or regions, and not two colours.
const MOST_GRAPHS: usize = 8;

/// Whether a connected graph has another that is connected too, or that weighs only nodes on its rim.
pub fn may_apply(model: &Model) -> bool {
    let connected = connected_graphs(model).len();
    let is_on_rim = |measure: &Measure| {
        let around = model.graphs[measure.graph.index()].adjacency();
        let most = around.iter().map(|steps| steps.len()).max();
        measure.weights.iter().all(|weight| Some(around[weight.0 as usize].len()) < most)
    };
    connected == 2 || connected == 1 && model.measures.iter().any(is_on_rim)
}

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let mut connected = connected_graphs(model);
    connected.order_by_key(|(_, id)| std::cmp::Reverse(model.graphs[id.index()].nodes.len()));
    connected.truncate(MOST_GRAPHS);
    let mut found = Vec::new();
    let mut rooted = None;
    for &(constraint, first) in &connected {
        let black = &model.graphs[first.index()];
        let is_partner =
            |id: GraphId| id != first && are_opposite(model, black, &model.graphs[id.index()]);
        let both = |id: GraphId| union(black, &model.graphs[id.index()]);
        simplifier.budget.check()?;
        if let Some(&(_, second)) = connected.iter().find(|other| is_partner(other.1)) {
            found
                .extend((first.index() < second.index()).then(|| (constraint, both(second), None)));
        } else if model.measures.iter().any(|measure| is_partner(measure.graph)) {
            for rooted in rooted.get_or_insert_with(|| Facts::new(model).rooted(model)) {
                let second = model.measures[rooted.measure.index()].graph;
                let places = &model.graphs[second.index()].places;
                let sources =
                    || rooted.sources.iter().map(|&node| places[node as usize]).collect::<Vec<_>>();
                found.extend(
                    is_partner(second).then(|| (constraint, both(second), Some(sources()))),
                );
            }
        }
    }
    for (constraint, graph, sources) in found {
        let Some(rims) = rims(&graph, &simplifier.model.grid, sources.as_deref()) else { continue };
        let origin = simplifier.record(constraint);
        for rim in rims {
            let colours: Vec<Bit> = rim.iter().map(|&node| graph.nodes[node as usize]).collect();
            change_at_most_twice(simplifier, &colours, origin);
        }
    }
    Ok(())
}

/// Whether each place of either graph is on in just one of them.
fn are_opposite(model: &Model, first: &Graph, second: &Graph) -> bool {
    let bit = |graph: &Graph, place: &Place| {
        graph.places.binary_search(place).map_or(Bit::FALSE, |at| graph.nodes[at])
    };
    // The two values of an integer are separate inputs. Inputs are numbered in the integers' order.
    let are_values = |one: Bit, other: Bit| {
        let before =
            |integer: &Integer| integer.is_input && integer.equals.first() < Some(&one.min(other));
        let integer = model.integers.get(model.integers.partition_point(before));
        integer.is_some_and(|integer| integer.equals == [one.min(other), one.max(other)])
    };
    first.places.iter().chain(&second.places).all(|place| {
        let (one, other) = (bit(first, place), bit(second, place));
        one == !other || are_values(one, other)
    })
}

/// The places and the edges of both graphs, with the nodes' bits of the first.
fn union(first: &Graph, second: &Graph) -> Graph {
    let mut colours: BTreeMap<Place, Bit> =
        second.places.iter().map(|&place| (place, Bit::FALSE)).collect();
    colours.extend(first.places.iter().copied().zip(first.nodes.iter().copied()));
    let (places, nodes): (Vec<Place>, _) = colours.into_iter().unzip();
    let mut edges = Vec::new();
    for graph in [first, second] {
        let numbers: Vec<u32> = graph
            .places
            .iter()
            .map(|place| places.partition_point(|it| it < place) as u32)
            .collect();
        edges.extend(
            graph
                .edges
                .iter()
                .map(|edge| (numbers[edge.0 as usize], numbers[edge.1 as usize], Bit::TRUE)),
        );
    }
    edges.sort_unstable();
    edges.dedup();
    Graph { places, nodes, edges }
}

/// The nodes around each face, but for one face on which all the `sources` lie.
fn rims(
    graph: &Graph,
    grid: &puz_language::grid::Grid,
    sources: Option<&[Place]>,
) -> Option<Vec<Vec<u32>>> {
    let edges = graph.edges.iter().map(|edge| (edge.0, edge.1, Lit::TRUE));
    let mut network = Network::new(graph.nodes.len(), edges.collect());
    network.sort_by_angle(&graph.points(grid));
    let faces = Faces::of(&network)?;
    let spared = match sources {
        Some(sources) => {
            let nodes = sources.iter().filter_map(|place| graph.places.binary_search(place).ok());
            Some(faces.shared_by(&network, &nodes.map(|node| node as u32).collect::<Vec<_>>())?)
        }
        None => None,
    };
    Some(
        (0..faces.count() as u32)
            .filter(|&face| Some(face) != spared)
            .map(|face| faces.rim(face).to_vec())
            .collect(),
    )
}

fn change_at_most_twice(simplifier: &mut Simplifier, colours: &[Bit], origin: OriginId) {
    match *colours {
        [a, b, c, d] => {
            simplifier.add_clause([a, !b, c, !d], origin);
            simplifier.add_clause([!a, b, !c, d], origin);
        }
        _ => {
            let next = colours.iter().cycle().skip(1);
            let mut changes: Vec<Bit> = colours
                .iter()
                .zip(next)
                .map(|(&one, &other)| simplifier.model.xor(one, other))
                .collect();
            let certain = changes.iter().filter(|&&bit| bit == Bit::TRUE).count();
            // Counting a change that stands twice only once makes the bound weaker, and keeps it true.
            changes.retain(|bit| bit.as_constant().is_none());
            changes.sort_unstable();
            changes.dedup_by_key(|bit| bit.node());
            let bound = 2usize
                .checked_sub(certain)
                .map_or(Bit::FALSE, |most| simplifier.model.count_between(&changes, 0, most));
            simplifier.add_clause([bound], origin);
        }
    }
}

#[test]
fn keeps_the_solutions() {
    use crate::model::Node;
    super::testing::check((&REWRITE, apply), |case| {
        let (rows, columns) = case.pick(&[(3, 3), (3, 3), (2, 4), (3, 4)]);
        let black = case.node_graph(rows, columns);
        let mut white = case.model.graphs[black.index()].clone();
        white.nodes.iter_mut().for_each(|bit| *bit = !*bit);
        white.edges.retain(|_| case.random.u8(..20) > 0);
        let (nodes, white) = (white.nodes.clone(), case.model.add_graph(white));
        let connected = [black, white].map(|graph| case.model.node(Node::Connected(graph)));
        case.clause([connected[0]]);
        if case.random.bool() {
            return case.mostly([connected[1]]);
        }
        let sources = case.some_of(&Vec::from_iter(0..nodes.len() as u32));
        let measure =
            case.measure(white, sources.iter().map(|&node| (node, Bit::TRUE, 1)).collect());
        for (node, &on) in (0..).zip(&nodes) {
            let reaches = case.weighs(measure, node, 1);
            case.mostly([!on, reaches]);
        }
    });
}
