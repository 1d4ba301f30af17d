//! How each layer is written in the model's inputs, and how a solution is read back.

use std::collections::VecDeque;

use puz_language::board::{Filling, Part, Place, Solution, Value};
use puz_language::program::{LayerId, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Bit, GraphId, IntegerId, Model};

#[derive(Clone, Debug)]
pub enum LayerEncoding {
    /// In the order of the layer's places.
    Values(Vec<ValueEncoding>),
    /// An input for each part that might be placed, in the reading order of their first cells.
    Placements(Vec<(Bit, Part)>),
    /// The parts are the groups of a graph, with an input for each edge.
    Groups(GraphId),
}

#[derive(Clone, Debug)]
pub enum ValueEncoding {
    Truth(Bit),
    Number(IntegerId),
    Symbol(IntegerId),
    /// A wide range: `low` plus a number in binary, least digit first.
    Binary {
        low: i64,
        digits: Vec<Bit>,
    },
}

/// A number for each node of a graph of lines, which follows from the lines.
#[derive(Clone, Debug)]
pub struct LineLabels {
    pub graph: GraphId,
    /// By node: its integer, the position of a value, and whether it is an end. A line has the value
    /// of its ends, and a node on no line has its own.
    pub nodes: Vec<(IntegerId, usize, bool)>,
}

/// A layer of which the search knows only where it is lowest. Beyond the sources, each node of a
/// graph has one more than a neighbour. The bits may be gates.
#[derive(Clone, Debug)]
pub struct Ranks {
    pub layer: LayerId,
    pub graph: GraphId,
    /// By node, its position among the layer's places.
    pub positions: Vec<usize>,
    pub sources: Vec<(u32, Bit)>,
}

impl Model {
    /// From now on the labels are read from the lines, and so tell no solutions apart.
    pub fn label_lines(&mut self, labels: LineLabels) {
        let bits = labels.nodes.iter().flat_map(|node| &self.integers[node.0.index()].equals);
        let bits: FxHashSet<Bit> = bits.copied().collect();
        self.answer.retain(|bit| !bits.contains(bit));
        self.line_labels = Some(labels);
    }

    /// The truth of each input of the labels.
    fn labels(&self, labels: &LineLabels, input: &dyn Fn(Bit) -> bool) -> FxHashMap<Bit, bool> {
        let holds = |bit: Bit| bit.as_constant().unwrap_or_else(|| input(bit));
        let leaders = self.graphs[labels.graph.index()].leaders(&holds);
        let nodes = || labels.nodes.iter().zip(&leaders);
        let lines: FxHashMap<_, _> = nodes().filter(|it| it.0.2).map(|it| (it.1, it.0.1)).collect();
        let truths = nodes().flat_map(|((id, own, _), leader)| {
            let value = *lines.get(leader).unwrap_or(own);
            let bits = self.integers[id.index()].equals.iter().enumerate();
            bits.map(move |(position, &bit)| (bit, position == value))
        });
        truths.collect()
    }

    /// Reads a solution from the values of the inputs.
    pub fn decode(&self, input: &dyn Fn(Bit) -> bool) -> Solution {
        let labels = self.line_labels.as_ref().map(|labels| self.labels(labels, input));
        let label = |bit: Bit| labels.as_ref()?.get(&bit).copied();
        let input = &|bit: Bit| label(bit).unwrap_or_else(|| input(bit));
        let reads_gates = !self.size_layers.is_empty() || !self.ranks.is_empty();
        let gates = reads_gates.then(|| self.evaluate(input));
        let holds = |bit: Bit| match &gates {
            Some(gates) => gates.holds(bit),
            None => bit.as_constant().unwrap_or_else(|| input(bit)),
        };
        let layers = self.layers.iter().zip(0..).map(|(layer, id)| match layer {
            LayerEncoding::Groups(graph) if self.size_layers.contains(&LayerId(id)) => {
                Filling::Values(self.sizes(*graph, &holds))
            }
            LayerEncoding::Values(values) => {
                let mut values = Vec::from_iter(values.iter().map(|it| self.value(it, &holds)));
                let ranks = self.ranks.iter().filter(|ranks| ranks.layer == LayerId(id));
                ranks.for_each(|ranks| self.count_out(ranks, &mut values, &holds));
                Filling::Values(values)
            }
            LayerEncoding::Placements(parts) => Filling::Parts(
                parts.iter().filter(|(bit, _)| holds(*bit)).map(|(_, part)| part.clone()).collect(),
            ),
            LayerEncoding::Groups(graph) => Filling::Parts(self.parts(*graph, &holds)),
        });
        Solution { layers: layers.collect() }
    }

    fn value(&self, encoding: &ValueEncoding, holds: &dyn Fn(Bit) -> bool) -> Value {
        let number = |id: &IntegerId| {
            let integer = &self.integers[id.index()];
            integer.values[integer.equals.iter().position(|&bit| holds(bit)).unwrap_or(0)]
        };
        match encoding {
            ValueEncoding::Truth(bit) => Value::Truth(holds(*bit)),
            ValueEncoding::Number(id) => Value::Number(number(id)),
            ValueEncoding::Symbol(id) => Value::Symbol(SymbolId(number(id) as u32)),
            ValueEncoding::Binary { low, digits } => Value::Number(
                low + digits.iter().rev().fold(0, |sum, &digit| 2 * sum + holds(digit) as i64),
            ),
        }
    }

    fn count_out(&self, ranks: &Ranks, values: &mut [Value], holds: &dyn Fn(Bit) -> bool) {
        let graph = &self.graphs[ranks.graph.index()];
        let (adjacency, mut is_left) =
            (graph.adjacency(), Vec::from_iter(graph.nodes.iter().map(|&it| holds(it))));
        let mut take =
            |node: u32, bit: Bit| holds(bit) && std::mem::take(&mut is_left[node as usize]);
        let mut queue =
            VecDeque::from_iter(ranks.sources.iter().filter(|it| take(it.0, it.1)).map(|it| it.0));
        while let Some(node) = queue.pop_front() {
            let rank = values[ranks.positions[node as usize]].as_number().unwrap_or(0);
            for &(next, _) in adjacency[node as usize].iter().filter(|it| take(it.0, it.1)) {
                values[ranks.positions[next as usize]] = Value::Number(rank + 1);
                queue.push_back(next);
            }
        }
    }

    fn sizes(&self, graph: GraphId, holds: &dyn Fn(Bit) -> bool) -> Vec<Value> {
        let leaders = self.graphs[graph.index()].leaders(holds);
        let mut sizes = vec![0; leaders.len()];
        leaders.iter().flatten().for_each(|&leader| sizes[leader as usize] += 1);
        leaders
            .iter()
            .map(|leader| Value::Number(leader.map_or(0, |it| sizes[it as usize])))
            .collect()
    }

    fn parts(&self, graph: GraphId, holds: &dyn Fn(Bit) -> bool) -> Vec<Part> {
        let graph = &self.graphs[graph.index()];
        let mut members: Vec<Vec<Place>> = vec![Vec::new(); graph.nodes.len()];
        for (leader, &place) in graph.leaders(holds).into_iter().zip(&graph.places) {
            if let Some(leader) = leader {
                members[leader as usize].push(place);
            }
        }
        (members.into_iter().filter(|cells| !cells.is_empty()))
            .map(|cells| Part { cells: cells.into_iter().collect(), piece: None, carried: vec![] })
            .collect()
    }
}

impl super::Graph {
    /// For each node that is on, the first node of its group.
    pub fn leaders(&self, holds: &dyn Fn(Bit) -> bool) -> Vec<Option<u32>> {
        let on: Vec<bool> = self.nodes.iter().map(|&bit| holds(bit)).collect();
        let mut parents: Vec<u32> = (0..on.len() as u32).collect();
        fn root(parents: &mut [u32], mut node: u32) -> u32 {
            while parents[node as usize] != node {
                parents[node as usize] = parents[parents[node as usize] as usize];
                node = parents[node as usize];
            }
            node
        }
        for &(first, second, bit) in &self.edges {
            if on[first as usize] && on[second as usize] && holds(bit) {
                let (first, second) = (root(&mut parents, first), root(&mut parents, second));
                parents[first.max(second) as usize] = first.min(second);
            }
        }
        (0..on.len()).map(|node| on[node].then(|| root(&mut parents, node as u32))).collect()
    }
}
