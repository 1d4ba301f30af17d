//! Builds graphs from places and joins, and grounds conditions on a whole graph.

pub mod distance;
pub mod group;
pub mod oracle;
pub mod outline;
pub mod shape;
pub mod spread;
pub mod weight;

use std::rc::Rc;

use group::{Groups, Members};
use puz_language::board::{Place, Value};
use puz_language::program::Builtin;
use rustc_hash::FxHashMap;
use spread::Neighbours;

use super::{choice, list};
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::number::sum;
use crate::ground::rewrites::anchors::Anchors;
use crate::ground::rewrites::line_graph;
use crate::ground::rewrites::listed_groups::Listed;
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, Graph, GraphId, Measure, MeasureId, Node};

/// On a graph with no more nodes than this, plain gates are cheaper than a propagator.
const SMALL: usize = 8;

#[derive(Default)]
pub struct Graphs {
    /// By the addresses of the places and the joins, which the entry keeps alive.
    by_address: FxHashMap<[usize; 2], (GraphId, [Option<Symbolic>; 2])>,
    by_content: FxHashMap<Graph, GraphId>,
    last_neighbours: (Vec<Place>, Vec<(u32, u32, Bit)>),
    pub details: Vec<Details>,
    pub measures: FxHashMap<Measure, MeasureId>,
    /// For some nodes that compare two weights, an edge that has been made to mean the same.
    pub equal_weights: FxHashMap<Bit, Bit>,
    /// The graphs whose edges stand in the answer for the sizes of their groups.
    pub answer_walls: Vec<GraphId>,
    /// The graphs that have anchors.
    pub anchored: Vec<GraphId>,
    /// For a graph and a test of outlines, the nodes at which a group fails it.
    pub flaws: FxHashMap<(GraphId, Builtin), Rc<Members>>,
    /// For a graph and a node, and each number of steps so far, the nodes within that many of it.
    pub waves: FxHashMap<(GraphId, u32), Vec<Vec<Bit>>>,
    /// The shape of each set of possible cells that has been asked about, if its cases are listed.
    pub shapes: FxHashMap<Vec<(Place, Bit)>, Option<Symbolic>>,
}

pub struct Details {
    /// Each node's own place.
    pub whole: Rc<Members>,
    /// Whether an edge is on whenever its ends are in one group.
    pub is_partition: bool,
    /// For a small graph, whether each two nodes are in one group.
    closure: Option<Vec<Bit>>,
    pub neighbours: Option<Neighbours>,
    /// The list of its groups, once that has been asked for.
    pub groups: Option<Rc<Groups>>,
    /// The members that stand for each set of starts that has been flooded from.
    pub sources: FxHashMap<Vec<(u32, Bit)>, Rc<Members>>,
    pub anchors: Option<Anchors>,
    pub listed: Option<Listed>,
}

/// Each place that could be in the list, once and in reading order, with its condition.
pub fn possible_places(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Vec<(Place, Bit)>> {
    let places = possible_values(circuit, list)?.into_iter();
    let places = places.filter_map(|(value, guard)| Some((value.as_place()?, guard)));
    Ok(join_repeats(circuit, places.collect()))
}

fn possible_values(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Vec<(Value, Bit)>> {
    let items = list::items_with_repeats(circuit, list)?;
    circuit.spend(items.len())?;
    let mut values = Vec::with_capacity(items.len());
    for item in items.iter() {
        if let Symbolic::Known(value) = item.value {
            values.push((value, item.guard));
            continue;
        }
        for Item { guard, value } in choice::known_cases(circuit, &item.value)? {
            values.extend(
                value.into_known().map(|value| (value, circuit.model.and(item.guard, guard))),
            );
        }
    }
    Ok(values)
}

fn join_repeats<T: Copy + Ord>(circuit: &mut Circuit, mut entries: Vec<(T, Bit)>) -> Vec<(T, Bit)> {
    entries.retain(|&(_, bit)| bit != Bit::FALSE);
    entries.sort_unstable();
    let repeats = entries.chunk_by(|first, second| first.0 == second.0);
    repeats.map(|same| (same[0].0, circuit.model.any(same.iter().map(|&(_, bit)| bit)))).collect()
}

fn possible_joins(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Vec<([Place; 2], Bit)>> {
    let mut joins = Vec::new();
    for (value, guard) in possible_values(circuit, list)? {
        let ends = match value.as_list().map(|pair| &pair[..]) {
            Some(&[Value::Place(first), Value::Place(second)]) => Some([first, second]),
            _ => value.as_place().and_then(|place| circuit.board.ends(place)),
        };
        match ends {
            Some(ends) => joins.push((ends, guard)),
            None => circuit.need(!guard)?,
        }
    }
    Ok(joins)
}

/// The edges between those of the places, which are sorted, that are neighbours.
pub fn neighbouring(circuit: &mut Circuit, places: &[Place]) -> Grounded<Vec<(u32, u32, Bit)>> {
    circuit.spend(places.len())?;
    // A rule for each label or each clue asks about the same places again and again.
    if circuit.graphs.last_neighbours.0 != places {
        let board = circuit.board;
        let joins_of = |&place| board.neighbours(place).map(move |it| ([place, it], Bit::TRUE));
        let edges = edges_among(circuit, places, places.iter().flat_map(joins_of).collect());
        circuit.graphs.last_neighbours = (places.to_vec(), edges);
    }
    Ok(circuit.graphs.last_neighbours.1.clone())
}

/// Without places, the nodes are the ends of the joins. Without joins, neighbours are joined.
pub fn of_places(
    circuit: &mut Circuit,
    places: Option<&Symbolic>,
    joins: Option<&Symbolic>,
) -> Grounded<GraphId> {
    let key = [places, joins].map(|list| list.map_or(0, address));
    if let Some(&(graph, _)) = circuit.graphs.by_address.get(&key) {
        return Ok(graph);
    }
    let (graph, defined) =
        circuit.apart(|circuit| build_graph(circuit, places, joins))?.ok_or(Halt::Never)?;
    if defined == Bit::TRUE {
        circuit.graphs.by_address.insert(key, (graph, [places.cloned(), joins.cloned()]));
    }
    circuit.need(defined).map(|()| graph)
}

fn build_graph(
    circuit: &mut Circuit,
    places: Option<&Symbolic>,
    joins: Option<&Symbolic>,
) -> Grounded<GraphId> {
    let joins = joins.map(|joins| possible_joins(circuit, joins)).transpose()?;
    let nodes = match places {
        Some(places) => possible_places(circuit, places)?,
        None => {
            let ends =
                joins.iter().flatten().flat_map(|(ends, _)| ends.map(|end| (end, Bit::TRUE)));
            join_repeats(circuit, ends.collect())
        }
    };
    let (places, nodes): (Vec<_>, _) = nodes.into_iter().unzip();
    let edges = match joins {
        Some(joins) => edges_among(circuit, &places, joins),
        None => neighbouring(circuit, &places)?,
    };
    Ok(add_graph(circuit, Graph { places, nodes, edges }))
}

pub fn edges_among(
    circuit: &mut Circuit,
    places: &[Place],
    joins: Vec<([Place; 2], Bit)>,
) -> Vec<(u32, u32, Bit)> {
    let edges = joins.into_iter().filter_map(|(ends, bit)| {
        let [first, second] = ends.map(|end| places.binary_search(&end).ok());
        (first != second).then_some(((first?.min(second?) as u32, first?.max(second?) as u32), bit))
    });
    join_repeats(circuit, edges.collect())
        .into_iter()
        .map(|((first, second), bit)| (first, second, bit))
        .collect()
}

pub fn add_graph(circuit: &mut Circuit, graph: Graph) -> GraphId {
    circuit.meter.long_literals += 8 * graph.nodes.len() + 2 * graph.edges.len();
    *circuit.graphs.by_content.entry(graph).or_insert_with_key(|graph| {
        let id = GraphId(circuit.model.graphs.len() as u32);
        let items = graph.places.iter().map(|&place| Item::certain(Symbolic::place(place)));
        let whole = Members::of_places(id, items.collect(), true);
        circuit.graphs.details.push(Details {
            whole,
            is_partition: false,
            closure: None,
            neighbours: None,
            groups: None,
            sources: FxHashMap::default(),
            anchors: None,
            listed: None,
        });
        circuit.model.graphs.push(graph.clone());
        id
    })
}

pub fn is_small(circuit: &Circuit, graph: GraphId) -> bool {
    circuit.model.graphs[graph.index()].nodes.len() <= SMALL
}

/// That two nodes are on and in one group.
pub fn together(circuit: &mut Circuit, id: GraphId, start: u32, other: u32) -> Bit {
    let graph = &circuit.model.graphs[id.index()];
    let ends = [graph.nodes[start as usize], graph.nodes[other as usize]];
    let key = (start.min(other), start.max(other));
    let edge = graph.edges.binary_search_by_key(&key, |&(first, second, _)| (first, second));
    let edge = if start == other { Some(Bit::TRUE) } else { edge.ok().map(|at| graph.edges[at].2) };
    let anchors = circuit.graphs.details[id.index()].anchors.as_ref();
    match edge {
        None if anchors.is_some_and(|anchors| anchors.keep_apart(start, other)) => Bit::FALSE,
        Some(edge) if edge == Bit::TRUE || circuit.graphs.details[id.index()].is_partition => {
            circuit.model.all([ends[0], ends[1], edge])
        }
        _ if is_small(circuit, id) => closure(circuit, id)[key.0 as usize * SMALL + key.1 as usize],
        _ => circuit.model.node(Node::Together(id, start, other)),
    }
}

fn closure<'c>(circuit: &'c mut Circuit, id: GraphId) -> &'c [Bit] {
    circuit.graphs.details[id.index()].closure.get_or_insert_with(|| {
        let Graph { nodes, edges, .. } = circuit.model.graphs[id.index()].clone();
        let at = |first: usize, second: usize| first.min(second) * SMALL + first.max(second);
        let mut joined = vec![Bit::FALSE; SMALL * SMALL];
        for (first, second, bit) in edges {
            let (first, second) = (first as usize, second as usize);
            joined[at(first, second)] = circuit.model.all([nodes[first], nodes[second], bit]);
        }
        for middle in 0..nodes.len() {
            for first in (0..nodes.len()).filter(|&node| node != middle) {
                for second in (first + 1..nodes.len()).filter(|&node| node != middle) {
                    let through =
                        circuit.model.and(joined[at(first, middle)], joined[at(middle, second)]);
                    joined[at(first, second)] =
                        circuit.model.or(joined[at(first, second)], through);
                }
            }
        }
        joined
    })
}

pub fn connected(
    circuit: &mut Circuit,
    places: &Symbolic,
    joins: Option<&Symbolic>,
) -> Grounded<Bit> {
    let graph = of_places(circuit, Some(places), joins)?;
    Ok(graph_connected(circuit, graph))
}

pub fn graph_connected(circuit: &mut Circuit, id: GraphId) -> Bit {
    if !is_small(circuit, id) {
        let id = line_graph::of_ends(circuit, id).unwrap_or(id);
        return circuit.model.node(Node::Connected(id));
    }
    let nodes = circuit.model.graphs[id.index()].nodes.clone();
    let mut splits = Vec::new();
    for second in 0..nodes.len() {
        for first in 0..second {
            let together = self::together(circuit, id, first as u32, second as u32);
            splits.push(circuit.model.all([nodes[first], nodes[second], !together]));
        }
    }
    !circuit.model.any(splits)
}

/// `loop`, `path` or `acyclic`.
pub fn line_shape(circuit: &mut Circuit, builtin: Builtin, joins: &Symbolic) -> Grounded<Bit> {
    let id = of_places(circuit, None, Some(joins))?;
    if builtin == Builtin::Loop {
        return Ok(circuit.model.node(Node::Loop(id)));
    }
    let acyclic = circuit.model.node(Node::Acyclic(id));
    if builtin == Builtin::Acyclic {
        return Ok(acyclic);
    }
    // Without cycles or branches there are only lines, and two ends make just one.
    let graph = &circuit.model.graphs[id.index()];
    let mut incident = vec![Vec::new(); graph.nodes.len()];
    for &(first, second, bit) in &graph.edges {
        [first, second].into_iter().for_each(|end| incident[end as usize].push(bit));
    }
    let (mut conditions, mut ends, mut visited) = (vec![acyclic], Vec::new(), graph.clone());
    for (bits, node) in incident.into_iter().zip(&mut visited.nodes) {
        conditions.push(sum::count_within(circuit, bits.iter().copied(), 0, 2)?);
        ends.push(sum::count_within(circuit, bits.iter().copied(), 1, 1)?);
        *node = circuit.model.any(bits);
    }
    conditions.push(sum::count_within(circuit, ends, 2, 2)?);
    if !visited.nodes.contains(&Bit::FALSE) {
        // It follows from the rest, but prunes long before they do.
        let visited = add_graph(circuit, visited);
        conditions.push(graph_connected(circuit, visited));
    }
    Ok(circuit.model.all(conditions))
}

/// Tells apart lists that are alive at the same time.
fn address(list: &Symbolic) -> usize {
    match list {
        Symbolic::Known(Value::List(list)) => list.as_ptr().addr(),
        Symbolic::List(list) => Rc::as_ptr(list).addr(),
        Symbolic::Choice(cases) => Rc::as_ptr(cases).addr(),
        Symbolic::Group(group) => Rc::as_ptr(group).addr(),
        Symbolic::Groups(groups) => Rc::as_ptr(groups).addr(),
        Symbolic::Run(run) => Rc::as_ptr(run).addr(),
        Symbolic::Trail(trail) => Rc::as_ptr(trail).addr(),
        _ => 1,
    }
}
