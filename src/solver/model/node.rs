use std::fmt::Debug;
use std::ops::Not;

use puz_language::board::{Place, Shape};
use smallvec::SmallVec;

use super::{GraphId, IntegerId, MeasureId, OracleId};

/// A node of the model, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

impl Bit {
    pub const TRUE: Bit = Bit(0);
    pub const FALSE: Bit = Bit(1);

    #[inline]
    pub fn of_node(node: usize) -> Bit {
        Bit(2 * node as u32)
    }

    #[inline]
    pub fn constant(truth: bool) -> Bit {
        if truth { Bit::TRUE } else { Bit::FALSE }
    }

    #[inline]
    pub fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn as_constant(self) -> Option<bool> {
        (self.node() == 0).then(|| !self.is_negated())
    }

    #[inline]
    pub fn negated_if(self, negate: bool) -> Bit {
        Bit(self.0 ^ negate as u32)
    }
}

impl Not for Bit {
    type Output = Bit;

    #[inline]
    fn not(self) -> Bit {
        Bit(self.0 ^ 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// Node 0, and no other.
    True,
    Input,
    /// At least two, sorted, none constant. An `or` is a negated `and` of negations.
    And(SmallVec<[Bit; 4]>),
    Xor(Bit, Bit),
    /// The integer has one of the values that are marked true, by position.
    Within(IntegerId, Box<[bool]>),
    /// Two different integers have an allowed pair of values: that of the first's i-th and the
    /// second's j-th stands at `i * (the second's number of values) + j`.
    Relation(IntegerId, IntegerId, std::sync::Arc<[bool]>),
    Sum(Box<Sum>),
    /// The nodes that are on form at most one group.
    Connected(GraphId),
    /// The edges that are on form one cycle and nothing else. All the graph's nodes are on.
    Loop(GraphId),
    /// The edges that are on form no cycle. All the graph's nodes are on.
    Acyclic(GraphId),
    /// Two different nodes are on, and in one group. The first is the one that the rule started
    /// from, so many of these share it.
    Together(GraphId, u32, u32),
    /// The groups of those `starts` that are on weigh, each counted once, at least `weight` (≥ 1).
    Weighs {
        measure: MeasureId,
        starts: SmallVec<[u32; 2]>,
        weight: i64,
    },
    /// The groups of two nodes weigh the same. A node that is off weighs nothing.
    SameWeight(MeasureId, u32, u32),
    Oracle(OracleId),
}

/// A number with few values, one bit for each.
///
/// If the bits are inputs, the model demands that exactly one holds. Otherwise that follows from
/// what they are, and some of them may be constant.
#[derive(Clone, Debug)]
pub struct Integer {
    /// Rising. A symbol stands as its index in the program.
    pub values: std::sync::Arc<[i64]>,
    pub equals: Vec<Bit>,
    pub is_input: bool,
}

/// `low <= the sum of coefficient * term <= high`.
///
/// Terms are sorted and stand once. A bit's coefficient is positive, though the bit may be negated.
/// Both bounds lie within what the terms can reach, and no partial sum overflows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    pub terms: Vec<(Term, i64)>,
    pub low: i64,
    pub high: i64,
}

impl Sum {
    /// The sum as `first + shift == second`, if that is what it says.
    pub fn as_shift(&self) -> Option<([IntegerId; 2], i64)> {
        match self.terms[..] {
            _ if self.low != self.high => None,
            [(Term::Integer(one), -1), (Term::Integer(other), 1)] => Some(([one, other], self.low)),
            [(Term::Integer(one), 1), (Term::Integer(other), -1)] => Some(([other, one], self.low)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    /// 1 if it holds, else 0.
    Bit(Bit),
    Integer(IntegerId),
}

/// An undirected graph whose nodes and edges are each on or off.
///
/// An edge is on when its own bit and both its nodes are. No two edges join the same nodes, and
/// none joins a node to itself. Bits may be constant true, and are never constant false.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    /// In reading order.
    pub places: Vec<Place>,
    pub nodes: Vec<Bit>,
    /// The lesser node first; sorted.
    pub edges: Vec<(u32, u32, Bit)>,
}

impl Graph {
    /// Where the nodes are drawn, doubled so that the middle of an edge is whole. It only suggests
    /// an embedding: whether that is planar is always checked.
    pub fn points(&self, grid: &puz_language::grid::Grid) -> Vec<(i64, i64)> {
        self.places
            .iter()
            .map(|&place| grid.point(place))
            .map(|it| (2 * it.y as i64, 2 * it.x as i64))
            .collect()
    }

    /// For each node, its neighbours and the bits of the edges to them.
    pub fn adjacency(&self) -> Vec<SmallVec<[(u32, Bit); 4]>> {
        let mut adjacency = vec![SmallVec::new(); self.nodes.len()];
        for &(first, second, bit) in &self.edges {
            adjacency[first as usize].push((second, bit));
            adjacency[second as usize].push((first, bit));
        }
        adjacency
    }
}

/// What the nodes of a graph weigh.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Measure {
    pub graph: GraphId,
    /// A node, a condition, and the positive weight that the node has while it holds. Sorted; a
    /// node may stand several times or not at all.
    pub weights: Vec<(u32, Bit, i64)>,
}

/// A condition with no encoding, which can only be asked whether it holds.
pub trait Oracle: Debug + Send + Sync {
    /// Every bit that `decide` might read.
    fn support(&self) -> Vec<Bit>;

    /// Gives up with `None` as soon as `read` does. The bits that it read are its whole reason.
    fn decide(&self, read: &mut dyn FnMut(Bit) -> Option<bool>) -> Option<bool>;

    /// The two sets of cells, if the condition is that they have one shape.
    fn outlines(&self) -> Option<[Outline; 2]> {
        None
    }

    /// How the first of them may be moved.
    fn likeness(&self) -> puz_language::grid::Likeness {
        puz_language::grid::Likeness::Congruent
    }
}

/// A set of cells whose shape is asked about.
#[derive(Clone, Debug)]
pub enum Outline {
    Known(std::sync::Arc<Shape>),
    /// The cells whose conditions hold.
    Listed(Vec<(Place, Bit)>),
    /// Those `cells`, each a node, a place and a condition, whose condition holds and whose node is
    /// in the group of a start.
    Group {
        graph: GraphId,
        starts: Vec<u32>,
        cells: Vec<(u32, Place, Bit)>,
    },
}
