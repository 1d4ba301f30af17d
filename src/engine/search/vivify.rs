//! Vivification: shortens learnt clauses by propagation (Luo, Li, Xiao, Manyà and Lü).
//!
//! The literals of a clause are made false one at a time. If that leads to a conflict, or makes a
//! later one true, only those that took part are needed. It runs before each round of clause
//! deletion, on the clauses of low LBD that it has not yet seen, for a share of the work that the
//! search did since the last round. So a puzzle that takes few conflicts never meets it.

use puz_base::budget::{Budget, Stop};

use super::trail::Reason;
use super::{Lit, Solver};

/// Vivification may take one part of work for this many of the search.
const WORK_SHARE: u64 = 5;

impl Solver {
    /// Returns to the root. Clauses that it has replaced are left for the next garbage collection.
    pub(super) fn vivify(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.backtrack(0);
        let share = if self.restarts.stays_focused { 3 * WORK_SHARE } else { WORK_SHARE };
        let limit = self.trail.work + (self.trail.work - self.last_vivified) / share;
        let phases = self.vsids.phases();
        let mut ending = Ok(());
        for clause in self.clauses.unvivified() {
            if self.trail.work > limit || self.is_refuted || ending.is_err() {
                break;
            }
            ending = self.vivify_clause(clause, budget);
            self.backtrack(0);
        }
        self.vsids.restore_phases(phases);
        self.last_vivified = self.trail.work;
        ending
    }

    fn vivify_clause(&mut self, clause: u32, budget: &Budget) -> Result<(), Stop> {
        if !self.propagate(budget)? {
            self.is_refuted = true;
            return Ok(());
        }
        self.clauses.mark_vivified(clause);
        let mut lits = self.clauses.lits(clause).to_vec();
        if lits.iter().any(|&lit| self.trail.is_true(lit)) {
            return Ok(());
        }
        lits.sort_by(|&one, &other| {
            self.vsids.activity(other).total_cmp(&self.vsids.activity(one))
        });
        let Some(shorter) = self.needed_literals(clause, &lits, budget)? else { return Ok(()) };
        self.backtrack(0);
        if shorter.len() < lits.len() {
            let lbd = self.clauses.replace(clause);
            match shorter[..] {
                [] | [_] => self.add_clause(&shorter),
                [first, second] => self.attach_binary(first, second),
                _ => {
                    let new =
                        self.clauses.attach(&shorter, Some(lbd.min(shorter.len() as u32 - 1)), 0);
                    self.clauses.mark_vivified(new);
                }
            }
        }
        Ok(())
    }

    /// Some of the clause's literals, of which one must hold. None is true at the root.
    fn needed_literals(
        &mut self,
        clause: u32,
        lits: &[Lit],
        budget: &Budget,
    ) -> Result<Option<Vec<Lit>>, Stop> {
        for &lit in lits {
            let (blamed, implied) = match self.trail.value(lit) {
                Some(false) => continue,
                // The clause has implied its own last literal, so it can only lose those skipped.
                Some(true)
                    if self.trail.assigned[lit.var()].reason == Reason::Clause(clause)
                        && self.trail.level() + 1 == lits.len() =>
                {
                    break;
                }
                Some(true) => (vec![lit], Some(lit)),
                None => {
                    self.decide(!lit);
                    if self.propagate(budget)? {
                        continue;
                    }
                    (self.trail.conflict.clone(), None)
                }
            };
            return Ok(Some(
                self.assumptions_behind(&blamed).into_iter().map(|it| !it).chain(implied).collect(),
            ));
        }
        Ok(None)
    }
}
