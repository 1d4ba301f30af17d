//! The solver's state, and how a problem is put into it.

use std::collections::VecDeque;

use super::analyze::Analysis;
use super::clauses::Clauses;
use super::ledger::Ledger;
use super::lists::Lists;
use super::restart::Restarts;
use super::trail::{Assigned, Reason};
use super::vsids::Vsids;
use super::{Conflict, Lit, Priority, Propagator, PropagatorId, Trail};

/// What to do when a literal becomes true, packed into eight bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Trigger {
    /// One of the constants, or else a propagator.
    pub kind: u32,
    pub data: u32,
}

impl Trigger {
    /// `data` is the other literal of a binary clause.
    pub const IMPLIES: u32 = u32::MAX;
    /// `data` is where the group stands in `Solver::groups`.
    pub const AT_MOST_ONE: u32 = u32::MAX - 1;
    /// The `data` of a propagator that wants to run without being notified.
    pub const NO_TAG: u32 = u32::MAX;
}

pub(super) struct Slot {
    pub propagator: Box<dyn Propagator>,
    pub priority: Priority,
    pub account: u32,
    pub is_due: bool,
    /// The deepest level at which it was notified or ran.
    pub level: u32,
    /// How many reasons it has been asked for.
    pub explanations: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub variables: usize,
    pub clauses: usize,
    pub literals: usize,
    pub propagators: usize,
    pub conflicts: u64,
    pub decisions: u64,
}

pub struct Solver {
    pub(super) trail: Trail,
    /// How much of the trail has fired its triggers, and how much has visited its clauses.
    pub(super) triggered: usize,
    pub(super) visited: usize,
    pub(super) triggers: Lists<Trigger>,
    /// At-most-one groups, each its length and then its literals.
    pub(super) groups: Vec<Lit>,
    pub(super) clauses: Clauses,
    pub(super) slots: Vec<Slot>,
    /// The propagators that are due, by priority.
    pub(super) queues: [VecDeque<u32>; 4],
    /// Propagators to tell of a backtrack, each with the `Slot::level` to restore.
    pub(super) touched: Vec<(u32, u32)>,
    pub(super) vsids: Vsids,
    pub(super) analysis: Analysis,
    pub(super) restarts: Restarts,
    /// Unit clauses that were learnt where the search could not return to the root.
    pub(super) pending_units: Vec<Lit>,
    pub(super) is_refuted: bool,
    pub(super) solution: Vec<i8>,
    pub(super) core: Vec<Lit>,
    pub(super) next_clock: u64,
    /// The work done by the end of the last vivification.
    pub(super) last_vivified: u64,
    pub(super) counts: Counts,
    pub ledger: Ledger,
    scratch: Vec<Lit>,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

impl Solver {
    pub fn new() -> Solver {
        let mut solver = Solver {
            trail: Trail::default(),
            triggered: 1,
            visited: 1,
            triggers: Lists::default(),
            groups: Vec::new(),
            clauses: Clauses::default(),
            slots: Vec::new(),
            queues: Default::default(),
            touched: Vec::new(),
            vsids: Vsids::default(),
            analysis: Analysis::default(),
            restarts: Restarts::default(),
            pending_units: Vec::new(),
            is_refuted: false,
            solution: Vec::new(),
            core: Vec::new(),
            next_clock: 0,
            last_vivified: 0,
            counts: Counts::default(),
            ledger: Ledger::default(),
            scratch: Vec::new(),
        };
        let truth = solver.fresh();
        solver.trail.assign(truth, Reason::None);
        solver
    }

    pub fn fresh(&mut self) -> Lit {
        let var = self.trail.assigned.len();
        self.trail.values.extend([0, 0]);
        self.trail.assigned.push(Assigned { level: 0, position: 0, reason: Reason::None });
        self.triggers.add_pair();
        self.clauses.watches.add_pair();
        self.vsids.add_variable();
        Lit::of_var(var)
    }

    /// Makes `lit` the value that its variable is tried with next.
    pub fn prefer(&mut self, lit: Lit) {
        self.backtrack(0);
        self.vsids.prefer(lit);
    }

    /// Makes `lit` one of the first decisions, until conflicts point elsewhere.
    pub fn prioritize(&mut self, lit: Lit) {
        self.prefer(lit);
        self.vsids.prioritize(lit);
    }

    /// Flips each saved phase and swaps the two restart modes, for a portfolio.
    pub fn vary(&mut self) {
        self.backtrack(0);
        self.vsids.flip_all();
        self.restarts.is_swapped ^= true;
    }

    /// Tunes the search for a long proof that there is no solution. After the next conflict, the
    /// literals of `focus` are tried as true. Each has a weight for its bumps, of at most 100,000.
    pub fn expect_proof(&mut self, focus: &[(Lit, f32)]) {
        self.restarts = Restarts::for_proof();
        self.vsids.focus(focus);
    }

    /// The value that `lit` is known to have in every solution.
    #[inline]
    pub fn fixed(&self, lit: Lit) -> Option<bool> {
        self.trail.value(lit).filter(|_| self.trail.level() == 0 || self.trail.level_of(lit) == 0)
    }

    /// The value of `lit` in the last solution found.
    pub fn value(&self, lit: Lit) -> bool {
        self.solution[lit.index()] > 0
    }

    /// After `Unsatisfiable`, assumptions that can't hold together. There may be none.
    pub fn core(&self) -> &[Lit] {
        &self.core
    }

    pub fn counts(&self) -> Counts {
        let variables = self.trail.assigned.len() - 1;
        Counts { variables, propagators: self.slots.len(), ..self.counts }
    }

    pub fn add_clause(&mut self, lits: &[Lit]) {
        self.add_clause_from(lits.iter().copied());
    }

    pub fn add_clause_from(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.backtrack(0);
        self.scratch.clear();
        for lit in lits {
            match self.trail.value(lit) {
                Some(true) => return,
                Some(false) => {}
                None => self.scratch.push(lit),
            }
        }
        if !self.scratch.is_sorted_by(|first, second| first.var() < second.var()) {
            self.scratch.sort_unstable();
            self.scratch.dedup();
            if self.scratch.windows(2).any(|pair| pair[0] == !pair[1]) {
                return;
            }
        }
        match self.scratch[..] {
            [] => return self.is_refuted = true,
            [only] => {
                self.trail.assign(only, Reason::None);
                return self.is_refuted |= self.propagate_clauses().is_err();
            }
            [first, second] => self.attach_binary(first, second),
            _ => _ = self.clauses.attach(&self.scratch, None, self.ledger.open),
        }
        self.count_clause();
    }

    /// Counts the literals in `scratch` as one clause.
    fn count_clause(&mut self) {
        self.counts.clauses += 1;
        self.counts.literals += self.scratch.len();
        self.ledger.charge(self.ledger.open, 8 * self.scratch.len() as u64);
    }

    pub(super) fn attach_binary(&mut self, first: Lit, second: Lit) {
        self.triggers.push((!first).index(), Trigger { kind: Trigger::IMPLIES, data: second.0 });
        self.triggers.push((!second).index(), Trigger { kind: Trigger::IMPLIES, data: first.0 });
    }

    /// A literal that stands twice counts twice.
    pub fn add_at_most_one(&mut self, lits: &[Lit]) {
        self.backtrack(0);
        if let Some(chosen) = lits.iter().position(|&lit| self.trail.is_true(lit)) {
            let others = lits[..chosen].iter().chain(&lits[chosen + 1..]);
            return others.for_each(|&other| self.add_clause(&[!other]));
        }
        self.scratch.clear();
        self.scratch.extend(lits.iter().filter(|&&lit| !self.trail.is_false(lit)));
        self.scratch.sort_unstable();
        if self.scratch.windows(2).any(|pair| pair[0] == pair[1]) {
            let twice = self.scratch.windows(2).filter(|pair| pair[0] == pair[1]);
            for lit in twice.map(|pair| pair[0]).collect::<Vec<_>>() {
                self.add_clause(&[!lit]);
            }
            if !self.is_refuted {
                self.add_at_most_one(lits);
            }
            return;
        }
        match self.scratch[..] {
            [] | [_] => return,
            [first, second] => return self.add_clause(&[!first, !second]),
            _ => {}
        }
        let trigger = Trigger { kind: Trigger::AT_MOST_ONE, data: self.groups.len() as u32 };
        self.groups.push(Lit(self.scratch.len() as u32));
        self.groups.extend_from_slice(&self.scratch);
        for lit in &self.scratch {
            self.triggers.push(lit.index(), trigger);
        }
        self.count_clause();
    }

    pub fn add_exactly_one(&mut self, lits: &[Lit]) {
        self.add_at_most_one(lits);
        self.add_clause(lits);
    }

    pub fn add_propagator(&mut self, propagator: Box<dyn Propagator>) -> PropagatorId {
        self.backtrack(0);
        let (id, priority) = (self.slots.len() as u32, propagator.priority());
        self.slots.push(Slot {
            propagator,
            priority,
            account: self.ledger.open,
            is_due: true,
            level: 0,
            explanations: 0,
        });
        self.queues[priority as usize].push_back(id);
        PropagatorId(id)
    }

    /// How many lazy reasons the propagator has been asked for, which tells how much it matters.
    pub fn explanations(&self, PropagatorId(id): PropagatorId) -> u64 {
        self.slots[id as usize].explanations
    }

    /// Opens the account of a propagator, for clauses that take over its work.
    pub fn charge_as(&mut self, PropagatorId(id): PropagatorId) {
        self.ledger.open_account(self.slots[id as usize].account);
    }

    /// Stops running a propagator whose work has been taken over.
    pub fn retire(&mut self, PropagatorId(id): PropagatorId) {
        struct Retired;
        impl Propagator for Retired {
            fn notify(&mut self, _: Lit, _: u32, _: &Trail) -> bool {
                false
            }

            fn propagate(&mut self, _: &mut Trail) -> Result<(), Conflict> {
                Ok(())
            }
        }
        self.backtrack(0);
        self.slots[id as usize].propagator = Box::new(Retired);
    }

    /// Has the propagator notified with `tag` whenever `lit` becomes true.
    pub fn watch(&mut self, PropagatorId(id): PropagatorId, lit: Lit, tag: u32) {
        self.backtrack(0);
        let trigger = Trigger { kind: id, data: tag };
        match self.trail.value(lit) {
            Some(true) => self.notify(trigger, lit),
            Some(false) => {}
            None => {
                self.triggers.push(lit.index(), trigger);
                self.counts.literals += 1;
            }
        }
    }

    /// Has the propagator run, without being notified, whenever `lit` becomes true.
    pub fn wake_on(&mut self, id: PropagatorId, lit: Lit) {
        self.watch(id, lit, Trigger::NO_TAG);
    }
}
