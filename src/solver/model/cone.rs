//! What each node reads, and so which nodes the constraints depend on (their cone of influence).

use super::{
    Bit, Demand, Graph, GraphId, LayerEncoding, Model, Node, Outline, Term, ValueEncoding,
};

impl Model {
    /// Visits the bits that a gate reads. A node that speaks of a graph, or an oracle, has none.
    pub fn operands(&self, node: &Node, mut visit: impl FnMut(Bit)) {
        let equals = |id: super::IntegerId| self.integers[id.index()].equals.iter().copied();
        match node {
            Node::And(bits) => bits.iter().copied().for_each(visit),
            Node::Xor(first, second) => [*first, *second].into_iter().for_each(visit),
            Node::Within(id, _) => equals(*id).for_each(visit),
            Node::Relation(first, second, _) => {
                equals(*first).chain(equals(*second)).for_each(visit)
            }
            Node::Sum(sum) => sum.terms.iter().for_each(|&(term, _)| match term {
                Term::Bit(bit) => visit(bit),
                Term::Integer(id) => equals(id).for_each(&mut visit),
            }),
            _ => {}
        }
    }

    /// Visits the bits that a demand reads. A partition reads a graph instead.
    pub fn demanded_bits(&self, demand: &Demand, visit: impl FnMut(Bit)) {
        match demand {
            Demand::Clause(bits) => bits.iter().copied().for_each(visit),
            Demand::Blocks { bits, .. } => bits.iter().copied().for_each(visit),
            Demand::Distinct(ids) => {
                ids.iter().flat_map(|id| &self.integers[id.index()].equals).copied().for_each(visit)
            }
            Demand::Partition(_) => {}
        }
    }

    /// The graph that a node speaks of.
    pub fn graph_of(&self, node: &Node) -> Option<GraphId> {
        match *node {
            Node::Connected(graph) | Node::Loop(graph) | Node::Acyclic(graph) => Some(graph),
            Node::Together(graph, ..) => Some(graph),
            Node::Weighs { measure, .. } | Node::SameWeight(measure, ..) => {
                Some(self.measures[measure.index()].graph)
            }
            _ => None,
        }
    }

    /// Makes constant each node that no constraint or layer depends on, and empties such graphs and
    /// measures, so that they cost an engine nothing. Inputs stay, and so does every number.
    pub fn clear_unused(&mut self) {
        let mut cone = Cone {
            model: self,
            nodes: vec![false; self.nodes.len()],
            graphs: vec![false; self.graphs.len()],
            measures: vec![false; self.measures.len()],
            integers: self.integers.iter().map(|integer| integer.is_input).collect(),
        };
        cone.mark_roots();
        (0..self.nodes.len()).rev().for_each(|node| cone.mark_operands(node));
        let Cone { nodes, graphs, measures, integers, .. } = cone;
        for (node, _) in self.nodes.iter_mut().zip(&nodes).filter(|(_, is_used)| !**is_used) {
            if *node != Node::Input {
                *node = Node::True;
            }
        }
        self.shared.retain(|(bit, _)| nodes[bit.node()]);
        for (graph, _) in self.graphs.iter_mut().zip(graphs).filter(|(_, is_used)| !is_used) {
            *graph = Graph { places: Vec::new(), nodes: Vec::new(), edges: Vec::new() };
        }
        for (measure, _) in self.measures.iter_mut().zip(measures).filter(|(_, is_used)| !is_used) {
            measure.weights.clear();
        }
        self.integers
            .truncate(integers.iter().rposition(|&is_used| is_used).map_or(0, |at| at + 1));
    }
}

/// Whether each part of the model is used.
struct Cone<'m> {
    model: &'m Model,
    nodes: Vec<bool>,
    graphs: Vec<bool>,
    measures: Vec<bool>,
    integers: Vec<bool>,
}

impl Cone<'_> {
    fn mark(&mut self, bit: Bit) {
        self.nodes[bit.node()] = true;
    }

    fn mark_integer(&mut self, id: super::IntegerId) {
        if !std::mem::replace(&mut self.integers[id.index()], true) {
            self.model.integers[id.index()].equals.iter().for_each(|&bit| self.mark(bit));
        }
    }

    fn mark_graph(&mut self, id: GraphId) {
        if !std::mem::replace(&mut self.graphs[id.index()], true) {
            let Graph { nodes, edges, .. } = &self.model.graphs[id.index()];
            nodes.iter().chain(edges.iter().map(|edge| &edge.2)).for_each(|&bit| self.mark(bit));
        }
    }

    fn mark_roots(&mut self) {
        let model = self.model;
        for constraint in &model.constraints {
            match &constraint.demand {
                Demand::Partition(graph) => self.mark_graph(*graph),
                Demand::Distinct(ids) => ids.iter().for_each(|&id| self.mark_integer(id)),
                demand => model.demanded_bits(demand, |bit| self.mark(bit)),
            }
        }
        model.answer.iter().chain(&model.branch_first).for_each(|&bit| self.mark(bit));
        for layer in &model.layers {
            match layer {
                LayerEncoding::Groups(graph) => self.mark_graph(*graph),
                LayerEncoding::Placements(parts) => parts.iter().for_each(|part| self.mark(part.0)),
                LayerEncoding::Values(values) => values.iter().for_each(|value| match value {
                    ValueEncoding::Truth(bit) => self.mark(*bit),
                    ValueEncoding::Number(id) | ValueEncoding::Symbol(id) => self.mark_integer(*id),
                    ValueEncoding::Binary { digits, .. } => {
                        digits.iter().for_each(|&bit| self.mark(bit))
                    }
                }),
            }
        }
    }

    fn mark_operands(&mut self, index: usize) {
        let (model, node) = (self.model, &self.model.nodes[index]);
        if !self.nodes[index] {
            return;
        }
        model.graph_of(node).into_iter().for_each(|graph| self.mark_graph(graph));
        match node {
            Node::Within(id, _) => self.mark_integer(*id),
            Node::Relation(first, second, _) => {
                [first, second].into_iter().for_each(|id| self.mark_integer(*id))
            }
            Node::Sum(sum) => sum.terms.iter().for_each(|&(term, _)| match term {
                Term::Bit(bit) => self.mark(bit),
                Term::Integer(id) => self.mark_integer(id),
            }),
            Node::Weighs { measure, .. } | Node::SameWeight(measure, ..) => {
                if !std::mem::replace(&mut self.measures[measure.index()], true) {
                    model.measures[measure.index()]
                        .weights
                        .iter()
                        .for_each(|term| self.mark(term.1));
                }
            }
            Node::Oracle(id) => {
                let oracle = &model.oracles[id.index()];
                oracle.support().into_iter().for_each(|bit| self.mark(bit));
                for outline in oracle.outlines().into_iter().flatten() {
                    if let Outline::Group { graph, .. } = outline {
                        self.mark_graph(graph);
                    }
                }
            }
            gate => model.operands(gate, |bit| self.mark(bit)),
        }
    }
}
