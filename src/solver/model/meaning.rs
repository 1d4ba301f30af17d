//! What the nodes and constraints of a model mean, said as plainly as possible.
//!
//! The engines are tested against this, so it shares nothing with them.

use super::{Bit, Demand, Graph, GraphId, IntegerId, MeasureId, Model, Node, Term};

/// The value of every node, for one choice of the inputs.
#[derive(Clone, Debug)]
pub struct Valuation<'a> {
    model: &'a Model,
    values: Vec<bool>,
    /// For each graph that has been looked at, the first node of each node's group.
    leaders: Vec<std::cell::OnceCell<Vec<Option<u32>>>>,
}

impl Model {
    /// Works out every node. `input` is asked once for the plain bit of each input, in order.
    pub fn evaluate(&self, mut input: impl FnMut(Bit) -> bool) -> Valuation<'_> {
        let mut valuation = Valuation {
            model: self,
            values: Vec::with_capacity(self.nodes.len()),
            leaders: vec![Default::default(); self.graphs.len()],
        };
        for (index, node) in self.nodes.iter().enumerate() {
            let value = valuation.derive(node).unwrap_or_else(|| input(Bit::of_node(index)));
            valuation.values.push(value);
        }
        valuation
    }
}

impl Valuation<'_> {
    pub fn holds(&self, bit: Bit) -> bool {
        self.values[bit.node()] != bit.is_negated()
    }

    /// Whether each integer has one value and each constraint holds.
    #[cfg(test)]
    pub fn is_solution(&self) -> bool {
        self.has_whole_integers() && self.model.constraints.iter().all(|c| self.meets(&c.demand))
    }

    /// Whether each integer that is made of inputs has exactly one value.
    pub fn has_whole_integers(&self) -> bool {
        (self.model.integers.iter().filter(|integer| integer.is_input))
            .all(|integer| integer.equals.iter().filter(|&&bit| self.holds(bit)).count() == 1)
    }

    pub fn meets(&self, demand: &Demand) -> bool {
        match demand {
            Demand::Clause(bits) => bits.iter().any(|&bit| self.holds(bit)),
            Demand::Distinct(integers) => {
                let mut seen = std::collections::BTreeSet::new();
                integers.iter().all(|&integer| seen.insert(self.number(integer)))
            }
            Demand::Blocks { bits, lengths } => {
                let runs = bits.split(|&bit| !self.holds(bit)).map(<[Bit]>::len);
                runs.filter(|&length| length > 0).eq(lengths.iter().copied())
            }
            Demand::Partition(graph) => (self.graph(*graph).edges.iter())
                .all(|&(first, second, bit)| self.holds(bit) || !self.joins(*graph, first, second)),
        }
    }

    /// The value of an integer. One that has none counts as its least.
    pub fn number(&self, integer: IntegerId) -> i64 {
        let values = &self.model.integers[integer.index()].values;
        values.get(self.position(integer)).copied().unwrap_or(0)
    }

    fn position(&self, integer: IntegerId) -> usize {
        let equals = &self.model.integers[integer.index()].equals;
        equals.iter().position(|&bit| self.holds(bit)).unwrap_or(0)
    }

    /// `None` for an input.
    fn derive(&self, node: &Node) -> Option<bool> {
        Some(match node {
            Node::True => true,
            Node::Input => return None,
            Node::And(bits) => bits.iter().all(|&bit| self.holds(bit)),
            Node::Xor(first, second) => self.holds(*first) != self.holds(*second),
            Node::Within(integer, allowed) => allowed[self.position(*integer)],
            Node::Relation(first, second, allowed) => {
                let width = self.model.integers[second.index()].values.len();
                allowed[self.position(*first) * width + self.position(*second)]
            }
            Node::Sum(sum) => {
                let total: i128 = (sum.terms.iter())
                    .map(|&(term, coefficient)| self.term(term) as i128 * coefficient as i128)
                    .sum();
                (sum.low as i128..=sum.high as i128).contains(&total)
            }
            Node::Connected(graph) => self.group_count(*graph) <= 1,
            Node::Loop(graph) => self.is_loop(*graph),
            Node::Acyclic(graph) => {
                let nodes = self.leaders(*graph).iter().flatten().count();
                self.edges_on(*graph).count() + self.group_count(*graph) == nodes
            }
            Node::Together(graph, first, second) => self.joins(*graph, *first, *second),
            Node::Weighs { measure, starts, weight } => {
                self.weight(*measure, starts) >= *weight as i128
            }
            Node::SameWeight(measure, first, second) => {
                self.weight(*measure, &[*first]) == self.weight(*measure, &[*second])
            }
            Node::Oracle(oracle) => {
                let oracle = &self.model.oracles[oracle.index()];
                oracle.decide(&mut |bit| Some(self.holds(bit))) == Some(true)
            }
        })
    }

    fn term(&self, term: Term) -> i64 {
        match term {
            Term::Bit(bit) => self.holds(bit) as i64,
            Term::Integer(integer) => self.number(integer),
        }
    }

    fn graph(&self, graph: GraphId) -> &Graph {
        &self.model.graphs[graph.index()]
    }

    fn leaders(&self, graph: GraphId) -> &[Option<u32>] {
        self.leaders[graph.index()].get_or_init(|| self.graph(graph).leaders(&|b| self.holds(b)))
    }

    fn joins(&self, graph: GraphId, first: u32, second: u32) -> bool {
        let leaders = self.leaders(graph);
        leaders[first as usize].is_some() && leaders[first as usize] == leaders[second as usize]
    }

    fn group_count(&self, graph: GraphId) -> usize {
        (0..).zip(self.leaders(graph)).filter(|&(node, &leader)| leader == Some(node)).count()
    }

    fn edges_on(&self, graph: GraphId) -> impl Iterator<Item = [u32; 2]> {
        (self.graph(graph).edges.iter())
            .filter(move |&&(first, second, bit)| {
                self.holds(bit) && self.joins(graph, first, second)
            })
            .map(|&(first, second, _)| [first, second])
    }

    fn is_loop(&self, graph: GraphId) -> bool {
        let mut ends: Vec<u32> = self.edges_on(graph).flatten().collect();
        ends.sort_unstable();
        !ends.is_empty()
            && ends.chunk_by(|first, second| first == second).all(|same| same.len() == 2)
            && ends.iter().all(|&end| self.joins(graph, ends[0], end))
    }

    fn weight(&self, measure: MeasureId, starts: &[u32]) -> i128 {
        let measure = &self.model.measures[measure.index()];
        (measure.weights.iter())
            .filter(|&&(node, condition, _)| {
                self.holds(condition)
                    && starts.iter().any(|&start| self.joins(measure.graph, start, node))
            })
            .map(|&(_, _, weight)| weight as i128)
            .sum()
    }
}
