//! Edges or links that are joined where they meet are connected just when their ends are.
//!
//! The ends make a graph that can be planar, which that of the edges, a line graph, seldom is.

use puz_language::board::Place;
use rustc_hash::FxHashMap;

use crate::ground::circuit::Circuit;
use crate::ground::graph;
use crate::model::{Bit, Graph, GraphId};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "ends-of-lines",
    summary: "reads connected edges or links as connected ends",
    preserves: Preserves::EVERYTHING,
};

/// The graph of the ends, if the nodes are lines and just those that share an end are joined.
pub fn of_ends(circuit: &mut Circuit, id: GraphId) -> Option<GraphId> {
    let lines = &circuit.model.graphs[id.index()];
    let ends = lines.places.iter().map(|&line| circuit.board.ends(line));
    let ends: Vec<[Place; 2]> = ends.collect::<Option<_>>()?;
    let mut meeting = FxHashMap::<Place, Vec<u32>>::default();
    for (line, &end) in
        (0..).zip(&ends).flat_map(|(line, ends)| ends.iter().map(move |it| (line, it)))
    {
        meeting.entry(end).or_default().push(line);
    }
    let mut joins = Vec::new();
    for at_one_end in meeting.values() {
        for (index, &second) in at_one_end.iter().enumerate() {
            joins.extend(at_one_end[..index].iter().map(|&first| (first, second, Bit::TRUE)));
        }
    }
    joins.sort_unstable();
    joins.dedup();
    let (is_line_graph, bits) = (joins == lines.edges, lines.nodes.clone());
    if !is_line_graph || !circuit.rewrites(&REWRITE) {
        return None;
    }
    let mut places: Vec<Place> = meeting.keys().copied().collect();
    places.sort_unstable();
    let used = |end| circuit.model.any(meeting[end].iter().map(|&line| bits[line as usize]));
    let nodes = places.iter().map(used).collect();
    let edges = graph::edges_among(circuit, &places, ends.into_iter().zip(bits).collect());
    Some(graph::add_graph(circuit, Graph { places, nodes, edges }))
}
