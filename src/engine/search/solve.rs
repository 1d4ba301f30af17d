//! The main loop of CDCL: propagate; on a conflict, learn a clause and backjump; otherwise restart
//! or delete clauses if that is due, and decide.
//!
//! Assumptions are the first decisions, as in MiniSat, so a failure under them yields an
//! unsatisfiable core.

use puz_base::budget::{Budget, Stop};

use super::{Lit, Solver, Trail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Satisfied,
    Unsatisfiable,
    /// The allowance of conflicts ran out.
    Undecided,
}

impl Solver {
    /// Looks for a solution in which the assumptions hold, for at most so many `conflicts`.
    pub fn solve(
        &mut self,
        assumptions: &[Lit],
        budget: &Budget,
        conflicts: Option<u64>,
    ) -> Result<Outcome, Stop> {
        self.start();
        let limit = conflicts.map_or(u64::MAX, |more| self.counts.conflicts.saturating_add(more));
        let outcome = self.search(assumptions, 0, budget, limit)?;
        if outcome == Outcome::Satisfied {
            self.solution.clone_from(&self.trail.values);
        }
        Ok(outcome)
    }

    /// What follows from the assumptions by propagation alone. If they clash, `core` says which.
    pub fn assume(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<Option<&Trail>, Stop> {
        self.start();
        while !self.is_refuted {
            if !self.propagate(budget)? {
                self.is_refuted = self.trail.level() == 0;
                self.core = self.assumptions_behind(&self.trail.conflict.clone());
                break;
            }
            match assumptions.get(self.trail.level()) {
                None => return Ok(Some(&self.trail)),
                Some(&lit) if self.place_assumption(lit) => {}
                Some(_) => break,
            }
        }
        Ok(None)
    }

    pub(super) fn start(&mut self) {
        self.backtrack(0);
        self.core.clear();
        self.vsids.forget_target();
        while let Some(unit) = self.pending_units.pop() {
            self.add_clause(&[unit]);
        }
    }

    /// Gives the assumption a level of its own, or else finds the core.
    fn place_assumption(&mut self, lit: Lit) -> bool {
        match self.trail.value(lit) {
            None => self.decide(lit),
            Some(true) => self.trail.open_level(),
            Some(false) => {
                self.core = self.assumptions_behind(&[!lit]);
                self.core.push(lit);
                return false;
            }
        }
        true
    }

    /// Searches without undoing the first `floor` decisions.
    ///
    /// `Satisfied` leaves the solution on the trail. `Unsatisfiable` leaves decisions that, with the
    /// assumptions, have no solution.
    pub(super) fn search(
        &mut self,
        assumptions: &[Lit],
        floor: usize,
        budget: &Budget,
        conflict_limit: u64,
    ) -> Result<Outcome, Stop> {
        while !self.is_refuted {
            if !self.propagate(budget)? {
                if !self.handle_conflict(floor) {
                    break;
                }
                if self.counts.conflicts > conflict_limit {
                    return Ok(Outcome::Undecided);
                }
            } else if let Some(&lit) = assumptions.get(self.trail.level()) {
                if !self.place_assumption(lit) {
                    break;
                }
            } else if self.trail.len() == self.trail.assigned.len() {
                return Ok(Outcome::Satisfied);
            } else {
                if self.restarts.is_due() {
                    let level =
                        self.vsids.reusable_level(&self.trail, floor.max(assumptions.len()));
                    self.backtrack(level);
                    self.vsids.forget_target();
                }
                if self.clauses.is_reduction_due(budget.memory) {
                    // Vivification needs the root, which enumeration must not return to.
                    let ending = if floor == 0 { self.vivify(budget) } else { Ok(()) };
                    if !self.is_refuted {
                        self.clauses.reduce(&mut self.trail, budget.memory);
                    }
                    ending?;
                    continue;
                }
                let lit = self.vsids.next(&self.trail, self.restarts.follows_target());
                self.counts.decisions += 1;
                self.decide(lit);
            }
        }
        Ok(Outcome::Unsatisfiable)
    }

    /// Learns from the conflict, unless it is due to the first `floor` decisions alone.
    fn handle_conflict(&mut self, floor: usize) -> bool {
        self.counts.conflicts += 1;
        // A propagator may be late in seeing a conflict.
        let levels = self.trail.conflict.iter().map(|&lit| self.trail.level_of(lit));
        let level = levels.max().unwrap_or(0);
        self.backtrack(level);
        if level <= floor {
            self.is_refuted = level == 0;
            return false;
        }
        if self.restarts.is_stable() {
            self.vsids.offer_target(&self.trail.lits[..self.trail.levels[level - 1].lits as usize]);
        }
        self.analyze(floor);
        self.vsids.decay(self.restarts.decay());
        true
    }
}
