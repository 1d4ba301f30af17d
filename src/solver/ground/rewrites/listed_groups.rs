//! Where the rules leave a graph's groups only a few shapes, each placement of those gets a bit.
//!
//! A set of nodes is a group when all are on and joined and nothing else is joined to them. Every
//! rule about a group is then asked of known cells. Sound because the bounds leave out only sets that
//! a rule forbids, and each node that is on is demanded to be in one of the rest.

use puz_language::board::{Board, Value};
use rustc_hash::FxHashSet;

use crate::ground::choice;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, Graph, GraphId, Model};
use crate::optimise::rewrite::Bounds;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "groups-by-placements",
    summary: "lists the groups that the rules allow",
    preserves: Preserves::SOLUTIONS,
};

/// The most nodes that the placements may have in all, for each node of the graph.
const MOST_COVER: usize = 160;

pub struct Listed {
    /// The list of the groups.
    pub all: Symbolic,
    /// For each node, the placements that hold it.
    covering: Vec<Vec<Item>>,
}

/// Lists the groups of a graph and says so, unless there would be too many.
pub fn list(circuit: &mut Circuit, id: GraphId, bounds: &[&Bounds]) -> Grounded<bool> {
    let Some(first) = bounds.iter().find(|it| it.sizes.is_some() || it.rectangles.is_some()) else {
        return Ok(false);
    };
    let graph = circuit.model.graphs[id.index()].clone();
    let steps = steps(&graph);
    let fits =
        |size: usize| bounds.iter().flat_map(|it| &it.sizes).all(|sizes| sizes.contains(&size));
    let largest =
        bounds.iter().flat_map(|it| &it.sizes).map(|sizes| sizes.last().copied().unwrap_or(0));
    let sets = match bounds.iter().flat_map(|it| &it.rectangles).min_by_key(|sides| sides.len()) {
        Some(sides) => {
            rectangles(circuit.board, &graph, sides.iter().filter(|[high, wide]| fits(high * wide)))
        }
        None => connected_sets(&steps, largest.min().unwrap_or(0), fits),
    };
    circuit.provenance.begin(first.cause, first.parts.span);
    let Some(mut sets) = sets.filter(|_| circuit.rewrites(&REWRITE)) else { return Ok(false) };
    sets.sort_unstable();
    let (mut all, mut covering) = (Vec::new(), vec![Vec::new(); graph.nodes.len()]);
    for set in sets {
        circuit.spend(4 * set.len())?;
        let cells = set.iter().map(|&node| graph.places[node as usize]).collect();
        let guard = is_group(circuit, id, &steps, &set);
        let item = Item { guard, value: Symbolic::Known(Value::List(cells)) };
        set.iter().for_each(|&node| covering[node as usize].push(item.clone()));
        all.push(item);
    }
    for ((&place, &on), items) in graph.places.iter().zip(&graph.nodes).zip(&covering) {
        let covered = circuit.model.any(items.iter().map(|item| item.guard));
        circuit.assert_at(place, covered, &[!on]);
    }
    let all = Symbolic::list(all, false);
    circuit.graphs.details[id.index()].listed = Some(Listed { all, covering });
    Ok(true)
}

/// The group of a node, if the graph's groups are listed.
pub fn group_of(circuit: &mut Circuit, id: GraphId, node: u32) -> Option<Grounded<Symbolic>> {
    let mut cases =
        circuit.graphs.details[id.index()].listed.as_ref()?.covering[node as usize].clone();
    let is_off = !circuit.model.any(cases.iter().map(|case| case.guard));
    cases.push(Item { guard: is_off, value: Symbolic::list_of([]) });
    Some(choice::merge(circuit, cases))
}

fn rectangles<'s>(
    board: &Board,
    graph: &Graph,
    sides: impl Iterator<Item = &'s [usize; 2]>,
) -> Option<Vec<Vec<u32>>> {
    let (mut sets, mut allowance) = (Vec::new(), MOST_COVER * graph.nodes.len());
    for &[height, width] in sides {
        for &corner in &graph.places {
            let Some(cells) = board.rectangle(corner, height, width) else { continue };
            let nodes =
                cells.iter().map(|cell| graph.places.binary_search(cell).ok().map(|at| at as u32));
            if let Some(set) = nodes.collect::<Option<Vec<_>>>() {
                allowance = allowance.checked_sub(set.len())?;
                sets.push(set);
            }
        }
    }
    Some(sets)
}

/// For each node, its neighbours and the bits of the edges to them.
pub fn steps(graph: &Graph) -> Vec<Vec<(u32, Bit)>> {
    let mut steps = vec![Vec::new(); graph.nodes.len()];
    for &(first, second, bit) in &graph.edges {
        steps[first as usize].push((second, bit));
        steps[second as usize].push((first, bit));
    }
    steps
}

/// Each set is sorted. `None` if there are too many.
pub fn connected_sets(
    steps: &[Vec<(u32, Bit)>],
    largest: usize,
    fits: impl Fn(usize) -> bool,
) -> Option<Vec<Vec<u32>>> {
    let mut of_size: Vec<_> = (0..steps.len() as u32).map(|node| vec![node]).collect();
    let mut sets = Vec::new();
    for size in 1..=largest {
        if size > 1 {
            let mut grown = FxHashSet::default();
            for set in &of_size {
                for &(next, _) in set.iter().flat_map(|&node| &steps[node as usize]) {
                    if let Err(at) = set.binary_search(&next) {
                        grown.insert([&set[..at], &[next], &set[at..]].concat());
                    }
                }
                if grown.len() * size > MOST_COVER * steps.len() {
                    return None;
                }
            }
            of_size = grown.into_iter().collect();
        }
        if fits(size) {
            sets.extend_from_slice(&of_size);
        }
    }
    Some(sets)
}

fn is_group(circuit: &mut Circuit, id: GraphId, steps: &[Vec<(u32, Bit)>], set: &[u32]) -> Bit {
    let is_partition = circuit.graphs.details[id.index()].is_partition;
    let model = &mut circuit.model;
    let on = |model: &Model, node: u32| model.graphs[id.index()].nodes[node as usize];
    let (mut conditions, mut inner) = (Vec::new(), Vec::new());
    for (at, &node) in set.iter().enumerate() {
        conditions.push(on(model, node));
        for &(next, bit) in &steps[node as usize] {
            match set.binary_search(&next) {
                Ok(other) => inner.push((at, other, bit)),
                Err(_) => conditions.push(!model.and(bit, on(model, next))),
            }
        }
    }
    if is_partition || inner.iter().all(|edge| edge.2 == Bit::TRUE) {
        conditions.extend(inner.iter().map(|edge| edge.2));
    } else {
        // Only small sets have edges that may be off. They are connected if an edge crosses each cut.
        for cut in 1..1usize << (set.len() - 1) {
            let crossing = inner.iter().filter(|edge| cut >> edge.0 & 1 > cut >> edge.1 & 1);
            conditions.push(model.any(crossing.map(|edge| edge.2)));
        }
    }
    circuit.meter.long_literals += conditions.len();
    model.all(conditions)
}
