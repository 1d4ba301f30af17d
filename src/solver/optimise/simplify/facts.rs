//! What the constraints say outright, in the forms that several rewrites ask for.

use puz_base::ordering::Order;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::model::{Bit, Demand, GraphId, IntegerId, MeasureId, Model, Node, Partial, Term};

/// Each clause, with its index among the constraints.
pub fn clauses(model: &Model) -> impl Iterator<Item = (usize, &[Bit])> {
    model.constraints.iter().enumerate().filter_map(|(index, constraint)| {
        match &constraint.demand {
            Demand::Clause(bits) => Some((index, &bits[..])),
            _ => None,
        }
    })
}

/// Each bit that is a clause by itself.
pub fn units(model: &Model) -> impl Iterator<Item = (usize, Bit)> {
    clauses(model).filter(|(_, bits)| bits.len() == 1).map(|(index, bits)| (index, bits[0]))
}

/// Each graph that must be connected, with the constraint that says so.
pub fn connected_graphs(model: &Model) -> Vec<(usize, GraphId)> {
    let graphs = units(model).filter_map(|(index, bit)| match model.nodes[bit.node()] {
        Node::Connected(graph) if !bit.is_negated() => Some((index, graph)),
        _ => None,
    });
    if model.graphs.is_empty() { Vec::new() } else { graphs.collect() }
}

/// By node, the integer and the value that an input stands for.
pub fn value_bits(model: &Model) -> Vec<Option<(IntegerId, i64)>> {
    let mut meanings = vec![None; if model.integers.is_empty() { 0 } else { model.nodes.len() }];
    for (integer, id) in model.integers.iter().zip(0..).filter(|(integer, _)| integer.is_input) {
        for (bit, &value) in integer.equals.iter().zip(&*integer.values) {
            meanings[bit.node()] = Some((IntegerId(id), value));
        }
    }
    meanings
}

/// From `low` to `high` of the bits hold.
pub struct Cardinality {
    pub bits: SmallVec<[Bit; 12]>,
    pub low: usize,
    pub high: usize,
}

impl Cardinality {
    /// What a clause says, if it bounds a count. Bits that are all negated are counted unnegated.
    pub fn of(model: &Model, clause: &[Bit]) -> Option<Cardinality> {
        let mut count = match *clause {
            [bit] => Cardinality::of_sum(model, bit)?,
            _ => Cardinality { bits: clause.into(), low: 1, high: clause.len() },
        };
        if count.bits.iter().all(|bit| bit.is_negated()) {
            let all = count.bits.len();
            count.bits.iter_mut().for_each(|bit| *bit = !*bit);
            (count.low, count.high) = (all.checked_sub(count.high)?, all.checked_sub(count.low)?);
        }
        Some(count)
    }

    fn of_sum(model: &Model, bit: Bit) -> Option<Cardinality> {
        let Node::Sum(sum) = &model.nodes[bit.node()] else { return None };
        let bits = sum.terms.iter().map(|&term| match term {
            (Term::Bit(bit), 1) => Some(bit),
            _ => None,
        });
        let bits: SmallVec<_> = bits.collect::<Option<_>>()?;
        let (low, high) = match (bit.is_negated(), sum.low as usize, sum.high as usize) {
            (false, low, high) => (low, high),
            (true, 0, high) => (high + 1, bits.len()),
            (true, low, high) if high == bits.len() => (0, low - 1),
            _ => return None,
        };
        Some(Cardinality { bits, low, high })
    }
}

/// The bits that are asserted, and the clauses that speak of graphs.
pub struct Facts {
    known: Partial,
    /// By a bit that speaks of a graph, the clauses in which it stands.
    occurrences: FxHashMap<Bit, SmallVec<[usize; 1]>>,
}

/// Every group of a graph holds one of the `sources`.
pub struct Rooted {
    pub measure: MeasureId,
    pub sources: Vec<u32>,
    /// One of those that say so.
    pub constraint: usize,
}

impl Facts {
    pub fn new(model: &Model) -> Facts {
        let mut facts = Facts { known: Partial::new(model), occurrences: FxHashMap::default() };
        for (index, bits) in clauses(model) {
            if let [bit] = *bits {
                facts.known.set(bit, true);
            }
            for &bit in bits.iter().filter(|bit| model.graph_of(&model.nodes[bit.node()]).is_some())
            {
                facts.occurrences.entry(bit).or_default().push(index);
            }
        }
        for integer in model.integers.iter().filter(|integer| integer.is_input) {
            if let Some(&taken) = integer.equals.iter().find(|&&bit| facts.holds(bit)) {
                let others = integer.equals.iter().filter(|&&bit| bit != taken);
                others.for_each(|&bit| facts.known.set(bit, false));
            }
        }
        facts
    }

    pub fn holds(&self, bit: Bit) -> bool {
        bit.node() < self.known.truths.len() && self.known.truth(bit) == Some(true)
    }

    /// A clause that makes `atom`, which speaks of a graph, hold whenever the conditions do.
    pub fn implying(&self, model: &Model, conditions: &[Bit], atom: Bit) -> Option<usize> {
        let is_part = |bit: Bit, whole: &Bit| matches!(&model.nodes[whole.node()], Node::And(parts) if !whole.is_negated() && parts.contains(&bit));
        let is_given = |bit: Bit| {
            self.holds(bit) || conditions.iter().any(|given| *given == bit || is_part(bit, given))
        };
        self.occurrences.get(&atom)?.iter().copied().find(|&index| {
            matches!(&model.constraints[index].demand, Demand::Clause(bits)
                if bits.iter().all(|&bit| bit == atom || is_given(!bit)))
        })
    }

    /// The measures in which every group must weigh something.
    pub fn rooted(&self, model: &Model) -> Vec<Rooted> {
        // By measure and node, a clause that gives the node's group a weight.
        let mut reasons: FxHashMap<(MeasureId, u32), usize> = FxHashMap::default();
        for &atom in self.occurrences.keys().filter(|atom| !atom.is_negated()) {
            if let Node::Weighs { measure, starts, .. } = &model.nodes[atom.node()]
                && let [start] = starts[..]
                && let graph = &model.graphs[model.measures[measure.index()].graph.index()]
                && let Some(index) = self.implying(model, &[graph.nodes[start as usize]], atom)
            {
                let least = reasons.entry((*measure, start)).or_insert(index);
                *least = index.min(*least);
            }
        }
        let mut measures: Vec<MeasureId> = reasons.keys().map(|key| key.0).collect();
        measures.order_by_key(|id| id.index());
        measures.dedup();
        let rooted = measures.into_iter().filter_map(|id| {
            let measure = &model.measures[id.index()];
            let mut sources: Vec<u32> = measure.weights.iter().map(|term| term.0).collect();
            sources.dedup();
            let mut constraint = None;
            for (node, &on) in (0..).zip(&model.graphs[measure.graph.index()].nodes) {
                if sources.binary_search(&node).is_err() && !self.holds(!on) {
                    constraint = Some(*reasons.get(&(id, node))?);
                }
            }
            Some(Rooted { measure: id, sources, constraint: constraint? })
        });
        rooted.collect()
    }
}
