//! All-different, as an at-most-one for each value. Where there are just as many values as
//! integers, each value must also be taken.

use puz_base::budget::Stop;
use puz_engine::search::Lit;
use smallvec::SmallVec;

use super::Lowering;
use crate::model::{Demand, IntegerId, Model, Node};

impl Lowering<'_> {
    pub(super) fn distinct(&mut self, guard: Lit, ids: &[IntegerId]) -> Result<(), Stop> {
        let mut takers: Vec<(i64, Lit)> = Vec::with_capacity(4 * ids.len());
        for &id in ids {
            takers.extend(self.choices(id).iter().map(|choice| (choice.value, choice.lit)));
        }
        takers.sort_unstable();
        let by_value = || takers.chunk_by(|first, second| first.0 == second.0);
        let values = by_value().count();
        if values < ids.len() {
            self.solver.add_clause(&[!guard]);
            return Ok(());
        }
        let mut lits = Vec::new();
        for takers in by_value() {
            lits.clear();
            lits.extend(takers.iter().map(|taker| taker.1));
            if self.solver.fixed(guard) == Some(true) {
                self.solver.add_at_most_one(&lits);
            } else {
                self.linear(guard, &lits.iter().map(|&lit| (lit, 1)).collect::<Vec<_>>(), 0, 1);
            }
            if values == ids.len() {
                self.solver.add_clause_from(lits.iter().copied().chain([!guard]));
            }
            self.check_size()?;
        }
        Ok(())
    }
}

/// The sets of integers that the model demands to be distinct.
#[derive(Default)]
pub struct Houses {
    /// By integer, the constraints that it stands in; empty if no sum could ask.
    of_integer: Vec<SmallVec<[u32; 4]>>,
}

impl Houses {
    pub fn new(model: &Model) -> Houses {
        if !model.nodes.iter().any(|node| matches!(node, Node::Sum(_))) {
            return Houses::default();
        }
        let mut of_integer = vec![SmallVec::new(); model.integers.len()];
        for (house, constraint) in model.constraints.iter().enumerate() {
            if let Demand::Distinct(ids) = &constraint.demand {
                ids.iter().for_each(|id| of_integer[id.index()].push(house as u32));
            }
        }
        Houses { of_integer }
    }

    /// Whether each two of the integers share a house.
    pub fn are_distinct(&self, ids: &[IntegerId]) -> bool {
        let share = |first: IntegerId, second: &IntegerId| {
            let theirs = &self.of_integer[second.index()];
            self.of_integer[first.index()].iter().any(|house| theirs.contains(house))
        };
        !self.of_integer.is_empty()
            && (1..ids.len()).all(|at| ids[..at].iter().all(|other| share(ids[at], other)))
    }
}
