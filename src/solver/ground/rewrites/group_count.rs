//! A small count of groups is put in terms of `connected`.
//!
//! There are two or more just when the graph is not connected. There are k or more just when k - 1
//! are left without the group of some node. Groups that pass a filter are all the groups of the nodes
//! that are in them. And where joins are just between equal colours, each group is of one colour.

use puz_language::board::Value;

use super::anchors;
use crate::ground::circuit::{Circuit, Grounded, logic};
use crate::ground::graph;
use crate::ground::graph::group::{self, Groups};
use crate::ground::list::aggregate;
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, Graph, GraphId, MeasureId, Model, Node};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "count-of-groups",
    summary: "reads a small count of groups as `connected`",
    preserves: Preserves::EVERYTHING,
};

/// Each group that is taken away costs a graph.
const MOST_GROUPS: i64 = 6;

/// The highest count that `at_least` should be asked about.
pub fn reach(circuit: &Circuit, groups: &Groups) -> i64 {
    let is_counted =
        anchors::are_single(circuit, groups.graph) || graph::is_small(circuit, groups.graph);
    match (is_counted, is_whole(circuit, groups)) {
        (false, _) => MOST_GROUPS,
        (true, is_whole) => 1 + i64::from(is_whole),
    }
}

fn is_whole(circuit: &Circuit, groups: &Groups) -> bool {
    let nodes = &circuit.model.graphs[groups.graph.index()].nodes;
    groups.items.iter().map(|item| item.guard).eq(nodes.iter().copied())
}

pub fn at_least(circuit: &mut Circuit, groups: &Groups, least: i64) -> Grounded<Bit> {
    if is_whole(circuit, groups) {
        return of_graph(circuit, groups.graph, least);
    }
    let mut filter = Filter::new(&circuit.model, groups.graph);
    let nodes = groups.items.iter().map(|item| filter.local(&mut circuit.model, item.guard, 3));
    let nodes = nodes.collect();
    let kept = restricted(circuit, groups.graph, nodes)?;
    of_graph(circuit, kept, least)
}

fn of_graph(circuit: &mut Circuit, id: GraphId, least: i64) -> Grounded<Bit> {
    let Graph { places, nodes, .. } = circuit.model.graphs[id.index()].clone();
    circuit.spend(nodes.len())?;
    let certain = nodes.iter().position(|&on| circuit.is_fact(on));
    if least <= 1 {
        return Ok(if least < 1 || certain.is_some() {
            Bit::TRUE
        } else {
            circuit.model.any(nodes)
        });
    }
    if let Some(colours) = colours(circuit, id) {
        let [black, white] = [false, true].map(|is_white| {
            let nodes = nodes.iter().zip(&colours);
            nodes.map(|(&on, colour)| circuit.model.and(on, colour.negated_if(is_white))).collect()
        });
        let graphs = [restricted(circuit, id, black)?, restricted(circuit, id, white)?];
        return of_both(circuit, graphs, least);
    }
    if least == 2 {
        return Ok(!graph::graph_connected(circuit, id));
    }
    // Any node that is on will do: one that is sure to be, or else the first.
    let (mut starts, mut none_yet) = (Vec::new(), Bit::TRUE);
    for node in certain.map_or(0..nodes.len(), |node| node..node + 1) {
        let guard =
            if certain.is_some() { Bit::TRUE } else { circuit.model.and(none_yet, nodes[node]) };
        starts.push(Item { guard, value: Symbolic::place(places[node]) });
        none_yet = circuit.model.and(none_yet, !nodes[node]);
    }
    let taken = group::group_of_any(circuit, id, &Symbolic::list(starts, false))?;
    let mut rest = Vec::new();
    for (place, on) in places.into_iter().zip(nodes) {
        let is_taken = aggregate::contains(circuit, &taken, &Symbolic::Known(Value::Place(place)))?;
        rest.push(circuit.model.and(on, !is_taken));
    }
    let rest = restricted(circuit, id, rest)?;
    of_graph(circuit, rest, least - 1)
}

/// That two graphs have at least so many groups between them.
fn of_both(circuit: &mut Circuit, [first, second]: [GraphId; 2], least: i64) -> Grounded<Bit> {
    let fewest = i64::from(of_graph(circuit, first, 1)? == Bit::TRUE);
    let most = least - i64::from(of_graph(circuit, second, 1)? == Bit::TRUE);
    let mut ways = Vec::new();
    for share in fewest..=most {
        let both = [of_graph(circuit, first, share)?, of_graph(circuit, second, least - share)?];
        ways.push(circuit.model.all(both));
    }
    Ok(circuit.model.any(ways))
}

/// A bit for each node, if each edge is on just when the bits of its ends agree.
fn colours(circuit: &Circuit, id: GraphId) -> Option<Vec<Bit>> {
    let graph = &circuit.model.graphs[id.index()];
    let sides = |edge: Bit| match circuit.model.nodes[edge.node()] {
        Node::Xor(first, second) if edge.is_negated() => Some([first, second]),
        _ => None,
    };
    sides(graph.edges.first()?.2)?;
    // The bits of a layer rise in reading order, as the nodes do.
    let mut colours = vec![None; graph.nodes.len()];
    for &(first, second, edge) in &graph.edges {
        for (node, bit) in [first, second].into_iter().zip(sides(edge)?) {
            (*colours[node as usize].get_or_insert(bit) == bit).then_some(())?;
        }
    }
    Some(colours.into_iter().map(|colour| colour.unwrap_or(Bit::TRUE)).collect())
}

/// The graph with other bits for its nodes, each of which implies the one that it replaces.
fn restricted(circuit: &mut Circuit, id: GraphId, bits: Vec<Bit>) -> Grounded<GraphId> {
    circuit.spend(4 * bits.len())?;
    let (model, old) = (&circuit.model, &circuit.model.graphs[id.index()]);
    let mut graph = Graph { places: Vec::new(), nodes: Vec::new(), edges: Vec::new() };
    let mut numbers = vec![None; bits.len()];
    for (node, &bit) in bits.iter().enumerate().filter(|(_, bit)| **bit != Bit::FALSE) {
        numbers[node] = Some(graph.nodes.len() as u32);
        graph.places.push(old.places[node]);
        graph.nodes.push(bit);
    }
    let edge = |&(first, second, bit): &(u32, u32, Bit)| {
        let ends = [first, second].map(|end| bits[end as usize]);
        let bit = if logic::entails(model, &ends, bit) { Bit::TRUE } else { bit };
        Some((numbers[first as usize]?, numbers[second as usize]?, bit))
    };
    graph.edges = old.edges.iter().filter_map(edge).collect();
    Ok(graph::add_graph(circuit, graph))
}

/// Reads what a filter asks of a node's group from the node itself, where it can.
struct Filter {
    id: GraphId,
    graph: Graph,
    adjacency: Vec<smallvec::SmallVec<[(u32, Bit); 4]>>,
    /// For each measure that has been met, whether each node has a weight, if joins never change that.
    marks: Vec<(MeasureId, Option<Vec<Bit>>)>,
}

impl Filter {
    fn new(model: &Model, id: GraphId) -> Filter {
        let graph = model.graphs[id.index()].clone();
        Filter { id, adjacency: graph.adjacency(), graph, marks: Vec::new() }
    }

    /// An equal bit, looking through so many levels of gates.
    fn local(&mut self, model: &mut Model, bit: Bit, levels: usize) -> Bit {
        let local = match model.nodes[bit.node()].clone() {
            Node::And(parts) if levels > 0 => {
                let parts = parts.iter().map(|&part| self.local(model, part, levels - 1));
                let parts: Vec<Bit> = parts.collect();
                Some(model.all(parts))
            }
            Node::Weighs { measure, starts, weight }
                if starts.len() == 1 && model.measures[measure.index()].graph == self.id =>
            {
                self.weighs(model, measure, starts[0] as usize, weight)
            }
            _ => None,
        };
        local.map_or(bit, |local| local.negated_if(bit.is_negated()))
    }

    fn weighs(&mut self, model: &mut Model, id: MeasureId, node: usize, least: i64) -> Option<Bit> {
        let Graph { nodes, .. } = &self.graph;
        let is_size = |model: &Model| {
            let weights = model.measures[id.index()].weights.iter().copied();
            weights.eq((0..nodes.len() as u32).map(|node| (node, Bit::TRUE, 1)))
        };
        let holds = match least {
            1 => {
                if self.marks.last().is_none_or(|known| known.0 != id) {
                    self.marks.push((id, steady_marks(model, &self.graph, id)));
                }
                self.marks.last()?.1.as_ref()?[node]
            }
            2 if is_size(model) => {
                let steps = self.adjacency[node].iter();
                let joins: Vec<Bit> =
                    steps.map(|&(to, bit)| model.and(bit, nodes[to as usize])).collect();
                model.any(joins)
            }
            _ => return None,
        };
        Some(model.and(nodes[node], holds))
    }
}

/// Whether each node has a weight, if that is the same of any two that are joined.
fn steady_marks(model: &mut Model, graph: &Graph, id: MeasureId) -> Option<Vec<Bit>> {
    let mut marks = vec![Bit::FALSE; graph.nodes.len()];
    for (node, bit, _) in model.measures[id.index()].weights.clone() {
        marks[node as usize] = model.or(marks[node as usize], bit);
    }
    let spreads = |from: u32, edge: Bit, to: u32| {
        let ([from, to], nodes) = ([from, to].map(|end| end as usize), &graph.nodes);
        logic::entails(model, &[edge], marks[to])
            || logic::entails(model, &[edge, nodes[from], nodes[to], marks[from]], marks[to])
    };
    let mut edges = graph.edges.iter();
    edges
        .all(|&(one, other, bit)| spreads(one, bit, other) && spreads(other, bit, one))
        .then_some(marks)
}
