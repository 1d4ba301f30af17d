//! Conditions on two integers, and clauses of them that all turn on one.
//!
//! "Some neighbour holds the next number" is best told value by value: if this cell is 7, one of
//! its neighbours is 8. That needs no variable for the conditions, and propagates much further.

use puz_base::budget::Stop;
use puz_engine::search::Lit;
use smallvec::SmallVec;

use super::Lowering;
use crate::model::{IntegerId, PivotClause};

impl Lowering<'_> {
    pub(super) fn pivot_clause(&mut self, guard: Lit, clause: &PivotClause) -> Result<(), Stop> {
        for choice in self.choices(clause.pivot) {
            let mut lits = SmallVec::<[Lit; 16]>::from_slice(&[!guard, !choice.lit]);
            clause.supports(choice.position, |bit| lits.push(self.implying(bit)));
            self.solver.add_clause(&lits);
            self.check_size()?;
        }
        Ok(())
    }

    /// If the guard holds, `first + shift == second` is as true as `holds`.
    pub(super) fn shift(&mut self, guard: Lit, ids: [IntegerId; 2], shift: i64, holds: bool) {
        let [firsts, seconds] = ids.map(|id| self.choices(id));
        let ways = [(&firsts, &seconds, shift as i128), (&seconds, &firsts, -(shift as i128))];
        for (choices, others, shift) in ways.into_iter().take(1 + holds as usize) {
            for choice in choices {
                let value = choice.value as i128 + shift;
                let at = others.binary_search_by_key(&value, |other| other.value as i128);
                let partner = at.map_or(Lit::FALSE, |at| others[at].lit);
                self.solver.add_clause(&[!guard, !choice.lit, partner.negated_if(!holds)]);
            }
        }
    }
}
