//! Adds nodes to a model, folding constants and sharing what is equal.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::{
    Bit, Constraint, Demand, Graph, GraphId, Integer, IntegerId, Measure, MeasureId, Model, Node,
    OriginId, Sum, Term,
};

impl Default for Model {
    fn default() -> Model {
        Model {
            grid: Default::default(),
            nodes: vec![Node::True],
            integers: Vec::new(),
            graphs: Vec::new(),
            measures: Vec::new(),
            oracles: Vec::new(),
            constraints: Vec::new(),
            origins: Vec::new(),
            layers: Vec::new(),
            size_layers: Vec::new(),
            line_labels: None,
            ranks: Vec::new(),
            answer: Vec::new(),
            branch_first: Vec::new(),
            grounding_steps: Vec::new(),
            shared: Default::default(),
        }
    }
}

impl Model {
    pub fn on(grid: std::sync::Arc<puz_language::grid::Grid>) -> Model {
        Model { grid, ..Model::default() }
    }

    pub fn input(&mut self) -> Bit {
        self.nodes.push(Node::Input);
        Bit::of_node(self.nodes.len() - 1)
    }

    pub fn input_integer(&mut self, values: Arc<[i64]>) -> IntegerId {
        let equals = values.iter().map(|_| self.input()).collect();
        self.integers.push(Integer { values, equals, is_input: true });
        IntegerId(self.integers.len() as u32 - 1)
    }

    /// The bit of `node`, which is taken as it is.
    pub fn node(&mut self, node: Node) -> Bit {
        let hash = FxBuildHasher.hash_one(&node) as u32;
        // The table reads both ends of a hash.
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |it: &(Bit, u32)| it.1 == hash && self.nodes[it.0.node()] == node;
        let entry = self.shared.entry(widened(hash), is_same, |it| widened(it.1));
        let entry = entry.or_insert_with(|| {
            self.nodes.push(node);
            (Bit::of_node(self.nodes.len() - 1), hash)
        });
        entry.get().0
    }

    pub fn demand(&mut self, demand: Demand, origin: OriginId) {
        self.constraints.push(Constraint { demand, origin });
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut bits: SmallVec<[Bit; 4]> = bits.into_iter().filter(|&b| b != Bit::TRUE).collect();
        bits.sort_unstable();
        bits.dedup();
        match bits[..] {
            [] => Bit::TRUE,
            [only] => only,
            [Bit::FALSE, ..] => Bit::FALSE,
            _ if bits.windows(2).any(|pair| pair[0] == !pair[1]) => Bit::FALSE,
            _ => self.node(Node::And(bits)),
        }
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(|bit| !bit))
    }

    pub fn and(&mut self, first: Bit, second: Bit) -> Bit {
        match (first, second) {
            (Bit::TRUE, other) | (other, Bit::TRUE) => other,
            (Bit::FALSE, _) | (_, Bit::FALSE) => Bit::FALSE,
            _ if first.node() == second.node() => {
                if first == second {
                    first
                } else {
                    Bit::FALSE
                }
            }
            _ => self.node(Node::And(smallvec![first.min(second), first.max(second)])),
        }
    }

    pub fn or(&mut self, first: Bit, second: Bit) -> Bit {
        !self.and(!first, !second)
    }

    /// That from `low` to `high` of the bits hold. No node stands twice among them, or is constant.
    pub fn count_between(&mut self, bits: &[Bit], low: usize, high: usize) -> Bit {
        let (all, high) = (bits.len(), high.min(bits.len()));
        match (low, high) {
            _ if low > high => Bit::FALSE,
            (0, _) if high == all => Bit::TRUE,
            (0, 0) => !self.any(bits.iter().copied()),
            (1, _) if high == all => self.any(bits.iter().copied()),
            _ if low == all => self.all(bits.iter().copied()),
            _ => {
                let mut terms: Vec<_> = bits.iter().map(|&bit| (Term::Bit(bit), 1)).collect();
                terms.sort_unstable();
                self.node(Node::Sum(Box::new(Sum { terms, low: low as i64, high: high as i64 })))
            }
        }
    }

    /// That multiples of some integers, sorted and each once, add up to something between the `ends`.
    /// `None` if adding them could overflow.
    pub fn sum_between(&mut self, terms: Vec<(Term, i64)>, ends: [i128; 2]) -> Option<Bit> {
        let (mut least, mut most, mut size) = (0, 0, 0);
        for &(term, coefficient) in &terms {
            let Term::Integer(id) = term else { return None };
            let values = &self.integers[id.index()].values;
            let [one, other] =
                [values.first()?, values.last()?].map(|&end| end as i128 * coefficient as i128);
            size =
                Some(size + one.abs() + other.abs()).filter(|&size| size < i64::MAX as i128 / 2)?;
            (least, most) = (least + one.min(other), most + one.max(other));
        }
        let (low, high) = (ends[0].max(least), ends[1].min(most));
        if low > high || (low, high) == (least, most) {
            return Some(Bit::constant(low <= high));
        }
        Some(self.node(Node::Sum(Box::new(Sum { terms, low: low as i64, high: high as i64 }))))
    }

    pub fn add_graph(&mut self, graph: Graph) -> GraphId {
        self.graphs.push(graph);
        GraphId(self.graphs.len() as u32 - 1)
    }

    pub fn add_measure(&mut self, measure: Measure) -> MeasureId {
        self.measures.push(measure);
        MeasureId(self.measures.len() as u32 - 1)
    }

    pub fn xor(&mut self, first: Bit, second: Bit) -> Bit {
        let negate = first.is_negated() != second.is_negated();
        let (low, high) = (first.node().min(second.node()), first.node().max(second.node()));
        let plain = match low {
            _ if low == high => Bit::FALSE,
            0 => !Bit::of_node(high),
            _ => self.node(Node::Xor(Bit::of_node(low), Bit::of_node(high))),
        };
        plain.negated_if(negate)
    }
}
