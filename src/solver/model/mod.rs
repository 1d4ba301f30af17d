//! A puzzle as yes/no unknowns and constraints on them, each of which knows where it came from.
//!
//! The model is a circuit. Only `Node::Input` is free; every other node is a function of earlier
//! ones, so it means the same under `not` and `or`. A solution sets the inputs so that each
//! integer has one value and each constraint holds.

mod build;
mod cone;
mod encoding;
mod meaning;
mod node;
mod partial;
mod pivot;
mod support;

pub use encoding::{LayerEncoding, LineLabels, Ranks, ValueEncoding};
pub use node::{Bit, Graph, Integer, Measure, Node, Oracle, Outline, Sum, Term};
pub use partial::Partial;
pub use pivot::PivotClause;
use puz_language::board::Place;
use puz_language::index_types;
use puz_language::program::{LayerId, RuleId};
use smallvec::SmallVec;
pub use support::Support;

index_types! {
    IntegerId,
    GraphId,
    MeasureId,
    OracleId,
    OriginId,
}

#[derive(Clone, Debug)]
pub struct Model {
    /// Where the places of its graphs and shapes lie.
    pub grid: std::sync::Arc<puz_language::grid::Grid>,
    /// A node refers only to earlier ones. Many may be unused by any constraint.
    pub nodes: Vec<Node>,
    pub integers: Vec<Integer>,
    pub graphs: Vec<Graph>,
    pub measures: Vec<Measure>,
    pub oracles: Vec<std::sync::Arc<dyn Oracle>>,
    pub constraints: Vec<Constraint>,
    pub origins: Vec<Origin>,
    /// One for each of the program's layers.
    pub layers: Vec<LayerEncoding>,
    /// Layers of numbers that are encoded as `Groups`: each place has the size of its group, or 0.
    /// The bits of such a graph may be gates.
    pub size_layers: Vec<LayerId>,
    /// Integers that the search leaves free, and that are filled in when a solution is read.
    pub line_labels: Option<LineLabels>,
    pub ranks: Vec<Ranks>,
    /// The inputs that tell solutions apart: those of the `find` layers.
    pub answer: Vec<Bit>,
    /// Bits whose truth settles much else, which a search does well to try first.
    pub branch_first: Vec<Bit>,
    /// By rule, how much work it was to ground.
    pub grounding_steps: Vec<u64>,
    /// The nodes that are no inputs, each with its hash, so that growing the table reads none.
    shared: hashbrown::HashTable<(Bit, u32)>,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub demand: Demand,
    pub origin: OriginId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Demand {
    /// At least one holds. One bit alone asserts its node; none at all means no solution.
    Clause(SmallVec<[Bit; 4]>),
    /// No two have the same value.
    Distinct(Vec<IntegerId>),
    /// The runs of true bits have these lengths, each at least 1, in order.
    Blocks { bits: Vec<Bit>, lengths: Vec<usize> },
    /// An edge is on whenever its two ends are in one group: no wall ends in mid-air.
    Partition(GraphId),
}

/// One instance of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub cause: Cause,
    /// What the rule's outer `every` had reached: a cell, the cells of a row, and so on.
    pub places: SmallVec<[puz_language::board::Value; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// `mark` is an index into the board's marks.
    Rule { rule: RuleId, mark: Option<u32> },
    /// What the declaration of a layer demands, such as that parts don't overlap.
    Layer(LayerId),
    /// It only defines inputs that stand for a quotient or the like, and excludes no solution.
    Definition,
}

impl Model {
    /// Distinct integers that have just as many values between them, so that each occurs, and
    /// their total.
    pub fn full_house<'d>(&self, demand: &'d Demand) -> Option<(&'d [IntegerId], i128)> {
        let Demand::Distinct(ids) = demand else { return None };
        let mut domains = ids.iter().map(|id| &self.integers[id.index()].values);
        let mut values = domains.next()?.to_vec();
        for domain in domains {
            if **domain != *values {
                values.extend_from_slice(domain);
                values.sort_unstable();
                values.dedup();
            }
            if values.len() > ids.len() {
                return None;
            }
        }
        let total = values.iter().map(|&value| value as i128).sum();
        (values.len() == ids.len()).then_some((ids, total))
    }
}

impl Origin {
    /// Every place named, in order.
    pub fn flat_places(&self) -> Vec<Place> {
        let mut pending: Vec<_> = self.places.iter().rev().collect();
        let mut places = Vec::new();
        while let Some(value) = pending.pop() {
            places.extend(value.as_place());
            pending.extend(value.as_list().into_iter().flat_map(|list| list.iter().rev()));
        }
        places
    }
}
