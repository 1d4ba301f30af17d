//! What the constraints say of a group's weight whenever one of its nodes is on.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::Lowering;
use crate::model::{Bit, Constraint, Demand, Model, Node};

pub struct Facts<'m> {
    model: &'m Model,
    /// None while explaining, where any constraint may be switched off.
    constraints: &'m [Constraint],
    /// The short clauses that speak of a weight, sorted and filled up with `Bit::FALSE`.
    clauses: OnceCell<FxHashSet<[Bit; 3]>>,
}

impl<'m> Facts<'m> {
    pub fn new(lowering: &Lowering<'m>) -> Self {
        let model = lowering.model;
        let constraints = if lowering.explaining { &[] } else { &model.constraints[..] };
        Facts { model, constraints, clauses: OnceCell::new() }
    }

    /// Whether a clause says so outright. The `consequence` is a `Weighs` or its negation.
    pub fn implies(&self, condition: Bit, consequence: Bit) -> bool {
        let clauses = self.clauses.get_or_init(|| self.gather());
        let has = |bits: &[Bit]| key(bits).is_some_and(|key| clauses.contains(&key));
        has(&[!condition, consequence])
            || matches!(&self.model.nodes[condition.node()], Node::And(parts)
                if !condition.is_negated() && has(&[!parts[0], !parts[1], consequence]))
    }

    fn gather(&self) -> FxHashSet<[Bit; 3]> {
        let is_weight = |bit: &Bit| matches!(self.model.nodes[bit.node()], Node::Weighs { .. });
        let clauses = self.constraints.iter().filter_map(|constraint| match &constraint.demand {
            Demand::Clause(bits) if bits.iter().any(is_weight) => key(bits),
            _ => None,
        });
        clauses.collect()
    }
}

fn key(bits: &[Bit]) -> Option<[Bit; 3]> {
    let mut key = [Bit::FALSE; 3];
    key.get_mut(..bits.len())?.copy_from_slice(bits);
    key.sort_unstable();
    Some(key)
}
