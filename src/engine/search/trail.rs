//! The assignment: which literals are true, in what order, and why.

use super::{Conflict, Lit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// A decision, or a fact that needs no reason.
    None,
    /// This one true literal.
    Single(Lit),
    Clause(u32),
    /// A range of `Trail::reasons`.
    Stored(u32, u32),
    Lazy {
        propagator: u32,
        hint: u32,
    },
    /// A lazy reason of this propagator that has been asked for, and is kept in `Analysis`.
    Explained(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Assigned {
    pub level: u32,
    pub position: u32,
    pub reason: Reason,
}

/// Where a decision level begins.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub lits: u32,
    pub reasons: u32,
}

/// A reason that several implications share. It lasts until the next backtrack.
#[derive(Clone, Copy)]
pub struct SharedReason(u32, u32);

#[derive(Default)]
pub struct Trail {
    /// By literal: 1 if true, -1 if false, else 0.
    pub(super) values: Vec<i8>,
    /// By variable; stale while it has no value.
    pub(super) assigned: Vec<Assigned>,
    pub(super) lits: Vec<Lit>,
    pub(super) levels: Vec<Level>,
    pub(super) reasons: Vec<Lit>,
    /// True literals that can't all hold.
    pub(super) conflict: Vec<Lit>,
    /// A false literal that the running propagator implied, and has yet to explain.
    pub(super) unexplained: Option<(Lit, u32)>,
    pub(super) running: u32,
    pub(super) work: u64,
}

impl Trail {
    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.values[lit.index()] > 0
    }

    #[inline]
    pub fn is_false(&self, lit: Lit) -> bool {
        self.values[lit.index()] < 0
    }

    #[inline]
    pub fn value(&self, lit: Lit) -> Option<bool> {
        let value = self.values[lit.index()];
        (value != 0).then_some(value > 0)
    }

    /// How many literals are true.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.lits.len()
    }

    /// How many decisions are in force; 0 at the root.
    #[inline]
    pub fn level(&self) -> usize {
        self.levels.len()
    }

    /// The level at which the variable of `lit` got the value that it has.
    #[inline]
    pub fn level_of(&self, lit: Lit) -> usize {
        self.assigned[lit.var()].level as usize
    }

    /// How many literals were true before `lit`: all of them, if it is not true.
    #[inline]
    pub fn position(&self, lit: Lit) -> usize {
        if self.is_true(lit) { self.assigned[lit.var()].position as usize } else { self.len() }
    }

    /// Whether `lit` was true when the trail had this `length`.
    #[inline]
    pub fn was_true(&self, lit: Lit, length: usize) -> bool {
        self.is_true(lit) && (self.assigned[lit.var()].position as usize) < length
    }

    /// Sets `lit`, which follows from the true literals of `reason`. Fails if it is false.
    pub fn imply(&mut self, lit: Lit, reason: &[Lit]) -> Result<(), Conflict> {
        if self.is_true(lit) {
            return Ok(());
        }
        let because = self.because(reason);
        self.imply_because(lit, because)
    }

    pub fn because(&mut self, reason: &[Lit]) -> SharedReason {
        debug_assert!(reason.iter().all(|&lit| self.is_true(lit)));
        let start = self.reasons.len();
        self.reasons.extend(reason.iter().filter(|lit| self.assigned[lit.var()].level > 0));
        SharedReason(start as u32, self.reasons.len() as u32)
    }

    pub fn imply_because(&mut self, lit: Lit, because: SharedReason) -> Result<(), Conflict> {
        let SharedReason(start, end) = because;
        match self.value(lit) {
            Some(true) => {}
            None => self.assign(lit, Reason::Stored(start, end)),
            Some(false) => {
                let conflict = self.fail(&[!lit]);
                self.conflict.extend_from_slice(&self.reasons[start as usize..end as usize]);
                return Err(conflict);
            }
        }
        Ok(())
    }

    /// Sets `lit`, for a reason that `Propagator::explain` will give if it is ever needed.
    #[inline]
    pub fn imply_lazily(&mut self, lit: Lit, hint: u32) -> Result<(), Conflict> {
        match self.value(lit) {
            Some(true) => {}
            None => self.assign(lit, Reason::Lazy { propagator: self.running, hint }),
            Some(false) => {
                self.unexplained = Some((lit, hint));
                return Err(self.fail(&[!lit]));
            }
        }
        Ok(())
    }

    /// Reports that these true literals can't all hold.
    pub fn fail(&mut self, reason: &[Lit]) -> Conflict {
        debug_assert!(reason.iter().all(|&lit| self.is_true(lit)));
        self.conflict.clear();
        self.conflict.extend_from_slice(reason);
        Conflict(())
    }

    /// Counts work, in about the literals looked at, so that the clock is read often enough.
    #[inline]
    pub fn spend(&mut self, work: usize) {
        self.work += work as u64;
    }

    /// All the work counted so far.
    pub fn work(&self) -> u64 {
        self.work
    }

    #[inline]
    pub(super) fn assign(&mut self, lit: Lit, reason: Reason) {
        self.values[lit.index()] = 1;
        self.values[(!lit).index()] = -1;
        self.assigned[lit.var()] =
            Assigned { level: self.levels.len() as u32, position: self.lits.len() as u32, reason };
        self.lits.push(lit);
    }

    pub(super) fn open_level(&mut self) {
        let (lits, reasons) = (self.lits.len() as u32, self.reasons.len() as u32);
        self.levels.push(Level { lits, reasons });
    }
}
