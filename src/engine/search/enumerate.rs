//! Projected enumeration without blocking clauses (Gebser, Kaufmann and Schaub), for counting and
//! listing solutions.
//!
//! After a solution the last open decision is flipped, and the search may not jump back past a
//! flipped decision until everything under it has been visited.

use puz_base::budget::{Budget, Stop};

use super::trail::Reason;
use super::{Lit, Outcome, Solver, Trail};

impl Solver {
    /// Visits one solution for each way to set `shown`, for as long as `visit` says to go on.
    /// Returns whether it visited them all.
    pub fn enumerate(
        &mut self,
        shown: &[Lit],
        assumptions: &[Lit],
        budget: &Budget,
        visit: &mut dyn FnMut(&Trail) -> bool,
    ) -> Result<bool, Stop> {
        self.start();
        let mut is_shown = vec![false; self.trail.assigned.len()];
        shown.iter().for_each(|lit| is_shown[lit.var()] = true);
        let mut flipped_levels = Vec::new();
        loop {
            let floor = flipped_levels.last().copied().unwrap_or(0);
            if self.search(assumptions, floor, budget, u64::MAX)? == Outcome::Satisfied {
                if !visit(&self.trail) {
                    return Ok(false);
                }
                self.decide_only(&is_shown, floor.max(assumptions.len()), budget)?;
            }
            let mut level = self.trail.level();
            while let Some(flipped) = flipped_levels.pop_if(|flipped| *flipped >= level) {
                level -= (flipped == level) as usize;
            }
            if self.is_refuted || level <= assumptions.len() {
                return Ok(true);
            }
            self.flip(level);
            flipped_levels.push(level);
        }
    }

    fn decision(&self, level: usize) -> Lit {
        self.trail.lits[self.trail.levels[level - 1].lits as usize]
    }

    /// Reaches the shown part of the solution on the trail by deciding shown variables alone.
    fn decide_only(
        &mut self,
        is_shown: &[bool],
        floor: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut levels = floor + 1..=self.trail.level();
        let Some(hidden) = levels.find(|&level| !is_shown[self.decision(level).var()]) else {
            return Ok(());
        };
        let later = &self.trail.lits[self.trail.levels[hidden - 1].lits as usize..];
        let later: Vec<Lit> = later.iter().copied().filter(|lit| is_shown[lit.var()]).collect();
        self.backtrack(hidden - 1);
        for lit in later {
            if !self.trail.is_true(lit) {
                self.decide(lit);
                let is_consistent = self.propagate(budget)?;
                debug_assert!(is_consistent, "part of a solution meets no conflict");
            }
        }
        Ok(())
    }

    fn flip(&mut self, level: usize) {
        let decision = self.decision(level);
        self.backtrack(level - 1);
        self.decide(!decision);
        for &unit in &self.pending_units {
            if self.trail.value(unit).is_none() {
                self.trail.assign(unit, Reason::None);
            }
        }
    }
}
