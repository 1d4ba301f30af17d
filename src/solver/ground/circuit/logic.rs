//! What follows from a bit by the look of its node, without any search.

use smallvec::SmallVec;

use crate::model::{Bit, GraphId, Model, Node, Term};

/// How many levels of gates are looked through.
const DEPTH: usize = 3;
/// Gates with more inputs than this are not searched for two that clash.
const FEW_INPUTS: usize = 4;
/// The most nodes that one question looks at.
const MOST_GATES: usize = 200;

/// Whether `consequence` plainly holds whenever `premise` does.
pub fn implies(model: &Model, premise: Bit, consequence: Bit) -> bool {
    if premise == consequence || premise == Bit::FALSE || consequence == Bit::TRUE {
        return true;
    }
    let is_node =
        |graph: GraphId, node: u32| model.graphs[graph.index()].nodes[node as usize] == consequence;
    if let (Node::SameWeight(measure, first, second), false) =
        (&model.nodes[consequence.node()], consequence.is_negated())
    {
        let graph = &model.graphs[model.measures[measure.index()].graph.index()];
        let edge = graph.edges.binary_search(&(*first, *second, premise));
        return edge.is_ok()
            && [first, second].iter().all(|&&end| graph.nodes[end as usize] == Bit::TRUE);
    }
    !premise.is_negated()
        && match &model.nodes[premise.node()] {
            Node::And(parts) => parts.contains(&consequence),
            &Node::Together(graph, first, second) => {
                is_node(graph, first) || is_node(graph, second)
            }
            Node::Weighs { measure, starts, .. } => {
                matches!(starts[..], [start] if is_node(model.measures[measure.index()].graph, start))
            }
            _ => false,
        }
}

/// That two bits are equal. If one implies the other, only the converse is left to say.
pub fn iff(model: &mut Model, first: Bit, second: Bit) -> Bit {
    match (implies(model, first, second), implies(model, second, first)) {
        (true, _) => model.or(first, !second),
        (_, true) => model.or(second, !first),
        _ => !model.xor(first, second),
    }
}

/// `bit`, or the constant that it plainly is while `premise` holds.
pub fn given(model: &Model, premise: Bit, bit: Bit) -> Bit {
    decided(model, premise, bit, DEPTH).map_or(bit, Bit::constant)
}

fn decided(model: &Model, premise: Bit, bit: Bit, depth: usize) -> Option<bool> {
    if implies(model, premise, bit) || implies(model, premise, !bit) {
        return Some(implies(model, premise, bit));
    }
    let Node::And(parts) = &model.nodes[bit.node()] else { return None };
    let clashes = |&part: &Bit| parts.iter().any(|&other| implies(model, part, !other));
    if parts.len() <= FEW_INPUTS && parts.iter().any(clashes) {
        return Some(bit.is_negated());
    }
    let mut all_hold = true;
    for &part in parts {
        match decided(model, premise, part, depth.checked_sub(1)?) {
            Some(false) => return Some(bit.is_negated()),
            truth => all_hold &= truth.is_some(),
        }
    }
    all_hold.then_some(!bit.is_negated())
}

/// Whether `consequence` is `premise`, or stands in it under `and` alone.
pub fn is_conjunct(model: &Model, premise: Bit, consequence: Bit) -> bool {
    let mut pending: SmallVec<[Bit; 8]> = smallvec::smallvec![premise];
    for _ in 0..MOST_GATES {
        match pending.pop().map(|bit| (bit, &model.nodes[bit.node()])) {
            Some((bit, _)) if bit == consequence => return true,
            Some((bit, Node::And(parts))) if !bit.is_negated() => pending.extend_from_slice(parts),
            Some(_) => {}
            None => break,
        }
    }
    false
}

/// Whether the `premises` imply `consequence`, as far as a truth table of a few nodes shows.
pub fn entails(model: &Model, premises: &[Bit], consequence: Bit) -> bool {
    let mut table = TruthTable { model, leaves: SmallVec::new(), gates: 0 };
    let mut bits = premises.iter().copied().chain([!consequence]);
    consequence == Bit::TRUE || bits.try_fold(!0, |all, bit| Some(all & table.of(bit)?)) == Some(0)
}

/// Each of 128 rows sets up to seven nodes, the leaves, which are taken to be free.
struct TruthTable<'m> {
    model: &'m Model,
    leaves: SmallVec<[usize; 7]>,
    gates: usize,
}

impl TruthTable<'_> {
    fn of(&mut self, bit: Bit) -> Option<u128> {
        self.gates = Some(self.gates + 1).filter(|&gates| gates <= MOST_GATES)?;
        let rows = match &self.model.nodes[bit.node()] {
            Node::True => !0,
            Node::And(parts) => parts.iter().try_fold(!0, |all, &it| Some(all & self.of(it)?))?,
            Node::Xor(first, second) => self.of(*first)? ^ self.of(*second)?,
            Node::Sum(sum) if sum.terms.iter().all(|term| matches!(term.0, Term::Bit(_))) => {
                let mut totals = [0; 128];
                for &(term, weight) in &sum.terms {
                    let Term::Bit(bit) = term else { return None };
                    let rows = self.of(bit)?;
                    (0..128).for_each(|row| totals[row] += weight * (rows >> row & 1) as i64);
                }
                let holds = |total| u128::from((sum.low..=sum.high).contains(total));
                totals.iter().rev().fold(0, |rows, total| rows << 1 | holds(total))
            }
            _ => {
                if !self.leaves.contains(&bit.node()) {
                    (self.leaves.len() < 7).then(|| self.leaves.push(bit.node()))?;
                }
                // Runs of 1, 2, 4 … rows that are true and false in turn.
                let run = 1 << self.leaves.iter().position(|&leaf| leaf == bit.node())?;
                u128::MAX / ((1 << run) + 1)
            }
        };
        Some(if bit.is_negated() { !rows } else { rows })
    }
}
