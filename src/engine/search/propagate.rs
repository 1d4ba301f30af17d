//! Unit propagation and backtracking.
//!
//! After each assignment, binary clauses and at-most-one groups fire first, then longer clauses by
//! their two watched literals (as in Chaff, with MiniSat's blocking literals), and then the
//! propagators in order of priority, until nothing more follows.

use puz_base::budget::{Budget, Stop};

use super::clauses::{HEADER, SEARCH_POSITION, Watch};
use super::solver::Trigger;
use super::trail::Reason;
use super::{Conflict, Lit, Priority, Solver};

/// The work between two readings of the clock.
const CLOCK_INTERVAL: u64 = 50_000;

impl Solver {
    /// Propagates until nothing more follows, and says whether it got there without a conflict.
    pub(super) fn propagate(&mut self, budget: &Budget) -> Result<bool, Stop> {
        loop {
            if self.trail.work >= self.next_clock {
                budget.check()?;
                self.ledger.report(budget);
                self.next_clock = self.trail.work + CLOCK_INTERVAL;
            }
            if self.propagate_clauses().is_err() {
                return Ok(false);
            }
            let is_full = self.trail.len() == self.trail.assigned.len();
            let queues = &mut self.queues[..Priority::Final as usize + is_full as usize];
            let Some(id) = queues.iter_mut().find_map(|queue| queue.pop_front()) else {
                return Ok(true);
            };
            if self.run(id).is_err() {
                return Ok(false);
            }
        }
    }

    fn run(&mut self, id: u32) -> Result<(), Conflict> {
        self.touch(id);
        let (slot, trail) = (&mut self.slots[id as usize], &mut self.trail);
        slot.is_due = false;
        trail.running = id;
        let before = trail.work;
        trail.work += 20;
        let result = slot.propagator.propagate(trail);
        self.ledger.charge(slot.account, trail.work - before);
        if let Some((lit, hint)) = trail.unexplained.take() {
            let mut conflict = std::mem::take(&mut trail.conflict);
            slot.explanations += 1;
            slot.propagator.explain(lit, hint, trail, &mut conflict);
            trail.conflict = conflict;
        }
        result
    }

    /// Binary clauses and at-most-one go first, as they are cheapest and give the shortest reasons.
    pub(super) fn propagate_clauses(&mut self) -> Result<(), Conflict> {
        loop {
            while let Some(&lit) = self.trail.lits.get(self.triggered) {
                self.triggered += 1;
                self.fire_triggers(lit)?;
            }
            let Some(&lit) = self.trail.lits.get(self.visited) else { return Ok(()) };
            self.visited += 1;
            self.visit_clauses(lit)?;
        }
    }

    #[inline]
    fn fire_triggers(&mut self, lit: Lit) -> Result<(), Conflict> {
        for index in self.triggers.spans[lit.index()].range() {
            let trigger = self.triggers.pool[index];
            match trigger.kind {
                Trigger::IMPLIES => {
                    let other = Lit(trigger.data);
                    match self.trail.value(other) {
                        Some(true) => {}
                        Some(false) => return Err(self.trail.fail(&[lit, !other])),
                        None => self.trail.assign(other, Reason::Single(lit)),
                    }
                }
                Trigger::AT_MOST_ONE => {
                    let start = trigger.data as usize + 1;
                    for &other in &self.groups[start..start + self.groups[start - 1].index()] {
                        match self.trail.value(other) {
                            None => self.trail.assign(!other, Reason::Single(lit)),
                            Some(true) if other != lit => {
                                return Err(self.trail.fail(&[lit, other]));
                            }
                            Some(_) => {}
                        }
                    }
                }
                _ => self.notify(trigger, lit),
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn notify(&mut self, Trigger { kind: id, data: tag }: Trigger, lit: Lit) {
        if tag != Trigger::NO_TAG {
            self.touch(id);
        }
        let slot = &mut self.slots[id as usize];
        let wakes = tag == Trigger::NO_TAG || slot.propagator.notify(lit, tag, &self.trail);
        if wakes && !slot.is_due {
            slot.is_due = true;
            self.queues[slot.priority as usize].push_back(id);
        }
    }

    #[inline]
    fn touch(&mut self, id: u32) {
        let (slot, level) = (&mut self.slots[id as usize], self.trail.level() as u32);
        if slot.level != level {
            self.touched.push((id, slot.level));
            slot.level = level;
        }
    }

    #[inline]
    fn visit_clauses(&mut self, lit: Lit) -> Result<(), Conflict> {
        let (trail, arena) = (&mut self.trail, &mut self.clauses.arena[..]);
        let watches = &mut self.clauses.watches;
        let std::ops::Range { start, end } = watches.spans[lit.index()].range();
        trail.work += 1 + (end - start) as u64;
        let (mut read, mut kept) = (start, start);
        let mut result = Ok(());
        while read < end {
            let watch = watches.pool[read];
            read += 1;
            if trail.is_true(watch.blocker) {
                watches.pool[kept] = watch;
                kept += 1;
                continue;
            }
            let (header, rest) = arena[watch.clause as usize..].split_at_mut(HEADER);
            let lits = &mut rest[..header[0].index()];
            let other = Lit(lits[0].0 ^ lits[1].0 ^ (!lit).0);
            let mut watch = Watch { blocker: other, ..watch };
            if !trail.is_true(other) {
                let resume = header[SEARCH_POSITION].index();
                let is_open = |&lit: &Lit| !trail.is_false(lit);
                let found = (lits[resume..].iter().position(is_open).map(|at| at + resume))
                    .or_else(|| lits[2..resume].iter().position(is_open).map(|at| at + 2));
                match found {
                    Some(at) => {
                        let next = lits[at];
                        header[SEARCH_POSITION] = Lit(at as u32);
                        if !trail.is_true(next) {
                            (lits[0], lits[1], lits[at]) = (other, next, !lit);
                            watches.push((!next).index(), watch);
                            continue;
                        }
                        watch.blocker = next;
                    }
                    None if trail.is_false(other) => {
                        result = Err(trail.fail(&[]));
                        trail.conflict.extend(lits.iter().map(|&lit| !lit));
                        self.analysis.conflicting_clause = Some(watch.clause);
                        watches.pool.copy_within(read - 1..end, kept);
                        kept += end - read + 1;
                        break;
                    }
                    None => trail.assign(other, Reason::Clause(watch.clause)),
                }
            }
            watches.pool[kept] = watch;
            kept += 1;
        }
        watches.spans[lit.index()].len = (kept - start) as u32;
        result
    }

    pub(super) fn decide(&mut self, lit: Lit) {
        self.trail.open_level();
        self.trail.assign(lit, Reason::None);
    }

    #[inline]
    pub(super) fn backtrack(&mut self, level: usize) {
        if self.trail.level() > level {
            self.undo(level);
        }
    }

    fn undo(&mut self, level: usize) {
        let trail = &mut self.trail;
        let start = trail.levels[level];
        for lit in trail.lits.drain(start.lits as usize..) {
            trail.values[lit.index()] = 0;
            trail.values[(!lit).index()] = 0;
            self.vsids.release(lit);
        }
        trail.levels.truncate(level);
        trail.reasons.truncate(start.reasons as usize);
        (self.triggered, self.visited) = (trail.len(), trail.len());
        self.analysis.conflicting_clause = None;
        // A final check may have been due since before this level, so it stays due.
        for queue in &mut self.queues[..Priority::Final as usize] {
            while let Some(id) = queue.pop_front() {
                self.slots[id as usize].is_due = false;
            }
        }
        while let Some(&(id, earlier)) = self.touched.last() {
            let slot = &mut self.slots[id as usize];
            if slot.level as usize <= level {
                break;
            }
            self.touched.pop();
            slot.level = earlier;
            if earlier as usize <= level {
                slot.propagator.backtrack(trail);
                if slot.priority == Priority::Final && !std::mem::replace(&mut slot.is_due, true) {
                    self.queues[Priority::Final as usize].push_back(id);
                }
            }
        }
    }
}
