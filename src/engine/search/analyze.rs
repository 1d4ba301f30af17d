//! Conflict analysis: from a conflict to a learnt clause, and from a literal to the assumptions
//! behind it.
//!
//! It runs at every conflict. The conflict is resolved with the reasons of its literals until one
//! literal of the current level is left, the first unique implication point (first UIP, as in GRASP
//! and Chaff). The clause is then minimized recursively (Sörensson and Biere) and shrunk level by
//! level (Fleury and Biere), and the search backjumps to the level at which it becomes unit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::trail::Reason;
use super::{Lit, Solver, Trail};

/// About the work of propagation behind each clause that a conflict is resolved with.
const CLAUSE_USE_COST: u64 = 100;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    None,
    /// In the clause, resolved away, or known to follow from the clause's literals.
    Seen,
    /// Known not to follow from them.
    Needed,
}

/// Scratch space, kept between conflicts.
#[derive(Default)]
pub struct Analysis {
    pub conflicting_clause: Option<u32>,
    marks: Vec<Mark>,
    marked: Vec<Lit>,
    /// True literals that can't all hold; the first is the only one of the conflict's level.
    nogood: Vec<Lit>,
    pending: Vec<Lit>,
    /// The literals being shown redundant, each with where its reason starts in `pending`.
    frames: Vec<(Lit, usize)>,
    /// The trail positions whose common cause is sought.
    open: BinaryHeap<usize>,
    levels: LevelSet,
    /// By variable, its last lazy reason. One of an early level serves many conflicts.
    explained: Vec<Vec<Lit>>,
}

#[derive(Default)]
struct LevelSet {
    stamps: Vec<u64>,
    stamp: u64,
}

impl LevelSet {
    /// Becomes the set of the levels of `lits`, and returns its size.
    fn fill(&mut self, lits: &[Lit], trail: &Trail) -> u32 {
        self.stamp += 1;
        let mut count = 0;
        for &lit in lits {
            let stamp = &mut self.stamps[trail.level_of(lit)];
            count += (*stamp != self.stamp) as u32;
            *stamp = self.stamp;
        }
        count
    }

    #[inline]
    fn contains(&self, level: usize) -> bool {
        self.stamps[level] == self.stamp
    }
}

impl Analysis {
    fn prepare(&mut self, trail: &Trail) {
        self.marks.resize(trail.assigned.len(), Mark::None);
        let stamps = &mut self.levels.stamps;
        stamps.resize(stamps.len().max(trail.level() + 1), 0);
    }

    #[inline]
    fn mark(&mut self, lit: Lit, mark: Mark) {
        self.marks[lit.var()] = mark;
        self.marked.push(lit);
    }

    fn unmark_all(&mut self) {
        for lit in self.marked.drain(..) {
            self.marks[lit.var()] = Mark::None;
        }
    }
}

impl Solver {
    /// Adds the true literals that implied `lit`.
    #[inline]
    pub(super) fn push_reason(&mut self, lit: Lit, out: &mut Vec<Lit>) {
        match self.trail.assigned[lit.var()].reason {
            Reason::None => {}
            Reason::Single(cause) => out.push(cause),
            Reason::Clause(clause) => {
                let lits = self.clauses.lits(clause);
                out.push(!Lit(lits[0].0 ^ lits[1].0 ^ lit.0));
                out.extend(lits[2..].iter().map(|&other| !other));
            }
            Reason::Stored(start, end) => {
                out.extend_from_slice(&self.trail.reasons[start as usize..end as usize]);
            }
            Reason::Lazy { propagator, hint } => {
                let (trail, start) = (&self.trail, out.len());
                let slot = &mut self.slots[propagator as usize];
                slot.explanations += 1;
                slot.propagator.explain(lit, hint, trail, out);
                self.ledger.charge(slot.account, 4 * (out.len() - start) as u64);
                let position = trail.position(lit);
                debug_assert!(out[start..].iter().all(|&cause| trail.was_true(cause, position)));
                let explained = &mut self.analysis.explained;
                explained.resize(explained.len().max(lit.var() + 1), Vec::new());
                out[start..].clone_into(&mut explained[lit.var()]);
                self.trail.assigned[lit.var()].reason = Reason::Explained(propagator);
            }
            Reason::Explained(propagator) => {
                self.slots[propagator as usize].explanations += 1;
                out.extend_from_slice(&self.analysis.explained[lit.var()]);
            }
        }
    }

    /// Learns a clause from a conflict that has a literal of the current level, jumps back, though not
    /// below `floor`, and asserts what it learnt.
    pub(super) fn analyze(&mut self, floor: usize) {
        self.analysis.prepare(&self.trail);
        self.resolve_to_first_uip();
        self.minimize();
        self.analysis.unmark_all();

        let mut clause = take(&mut self.analysis.nogood);
        let lbd = self.analysis.levels.fill(&clause[1..], &self.trail);
        clause.iter_mut().for_each(|lit| *lit = !*lit);
        self.backtrack(clause.get(1).map_or(0, |&lit| self.trail.level_of(lit)).max(floor));
        let reason = match clause[..] {
            [only] => {
                self.pending_units.extend((floor > 0).then_some(only));
                Reason::None
            }
            [first, second] => {
                self.attach_binary(first, second);
                Reason::Single(!second)
            }
            _ => Reason::Clause(self.clauses.attach(&clause, Some(lbd), 0)),
        };
        self.trail.assign(clause[0], reason);
        self.restarts.record(lbd);
        self.analysis.nogood = clause;
    }

    fn bump_clause(&mut self, clause: u32) {
        let account =
            self.clauses.bump(clause, |lits| self.analysis.levels.fill(lits, &self.trail));
        self.ledger.charge(account, CLAUSE_USE_COST);
    }

    /// Replaces literals of the current level by their reasons until one is left: the first UIP.
    fn resolve_to_first_uip(&mut self) {
        let mut causes = take(&mut self.trail.conflict);
        if let Some(clause) = self.analysis.conflicting_clause.take() {
            self.bump_clause(clause);
        }
        self.analysis.nogood.clear();
        self.analysis.nogood.push(Lit::TRUE);
        let (mut open, mut position) = (0, self.trail.len());
        loop {
            self.trail.work += causes.len() as u64;
            for cause in causes.drain(..) {
                if self.analysis.marks[cause.var()] != Mark::None {
                    continue;
                }
                match self.trail.level_of(cause) {
                    0 => continue,
                    level if level == self.trail.level() => open += 1,
                    _ => self.analysis.nogood.push(cause),
                }
                self.analysis.mark(cause, Mark::Seen);
                self.vsids.bump(cause.var());
            }
            position -= 1;
            while self.analysis.marks[self.trail.lits[position].var()] == Mark::None {
                position -= 1;
            }
            let lit = self.trail.lits[position];
            open -= 1;
            if open == 0 {
                self.analysis.nogood[0] = lit;
                self.trail.conflict = causes;
                return;
            }
            if let Reason::Clause(clause) = self.trail.assigned[lit.var()].reason {
                self.bump_clause(clause);
            }
            self.push_reason(lit, &mut causes);
        }
    }

    /// Drops the literals of the nogood that follow from the others, replaces those of each level
    /// by one where it can, and leaves the latest first.
    fn minimize(&mut self) {
        let mut nogood = take(&mut self.analysis.nogood);
        let mut pending = take(&mut self.analysis.pending);
        self.analysis.levels.fill(&nogood, &self.trail);
        let first = nogood[0];
        nogood.retain(|&lit| lit == first || !self.is_redundant(lit, &mut pending));
        nogood[1..].sort_unstable_by_key(|&lit| Reverse(self.trail.position(lit)));
        let (mut start, mut kept) = (1, 1);
        while start < nogood.len() {
            let level = self.trail.level_of(nogood[start]);
            let is_here = |lit: &&Lit| self.trail.level_of(**lit) == level;
            let end = start + nogood[start..].iter().take_while(is_here).count();
            if let Some(cause) = self.shrink(&nogood[start..end], &mut pending) {
                start = end - 1;
                nogood[start] = cause;
            }
            nogood.copy_within(start..end, kept);
            (kept, start) = (kept + end - start, end);
        }
        nogood.truncate(kept);
        (self.analysis.nogood, self.analysis.pending) = (nogood, pending);
    }

    /// Shrinking: one literal (a block UIP) from which these, all of one level, follow together
    /// with the nogood's earlier levels.
    fn shrink(&mut self, lits: &[Lit], pending: &mut Vec<Lit>) -> Option<Lit> {
        let level = self.trail.level_of(*lits.get(1)?);
        let (mut open, mut causes) =
            (take(&mut self.analysis.open), take(&mut self.trail.conflict));
        open.clear();
        open.extend(lits.iter().map(|&lit| self.trail.position(lit)));
        let mut found = None;
        'walk: while let Some(position) = open.pop() {
            let lit = self.trail.lits[position];
            if open.peek() == Some(&position) {
                continue;
            }
            if open.is_empty() || self.trail.assigned[lit.var()].reason == Reason::None {
                found = open.is_empty().then_some(lit);
                break;
            }
            causes.clear();
            self.push_reason(lit, &mut causes);
            for &cause in &causes {
                match (self.trail.level_of(cause), self.analysis.marks[cause.var()]) {
                    (own, _) if own == level => open.push(self.trail.position(cause)),
                    (0, _) | (_, Mark::Seen) => {}
                    (_, Mark::None) if self.is_redundant(cause, pending) => {}
                    _ => break 'walk,
                }
            }
        }
        (self.analysis.open, self.trail.conflict) = (open, causes);
        found
    }

    fn is_redundant(&mut self, lit: Lit, pending: &mut Vec<Lit>) -> bool {
        if self.trail.assigned[lit.var()].reason == Reason::None {
            return false;
        }
        pending.clear();
        self.push_reason(lit, pending);
        loop {
            let analysis = &mut self.analysis;
            while let Some(&(shown, start)) = analysis.frames.last()
                && start == pending.len()
            {
                analysis.frames.pop();
                analysis.mark(shown, Mark::Seen);
            }
            let Some(cause) = pending.pop() else { return true };
            let (mark, assigned) = (analysis.marks[cause.var()], &self.trail.assigned[cause.var()]);
            if mark == Mark::Seen || assigned.level == 0 {
                continue;
            }
            if mark == Mark::Needed
                || assigned.reason == Reason::None
                || !analysis.levels.contains(assigned.level as usize)
            {
                while let Some((failed, _)) = analysis.frames.pop() {
                    analysis.mark(failed, Mark::Needed);
                }
                return false;
            }
            analysis.frames.push((cause, pending.len()));
            self.push_reason(cause, pending);
        }
    }

    /// The decisions, which must all be assumptions, from which these true literals followed.
    pub fn assumptions_behind(&mut self, lits: &[Lit]) -> Vec<Lit> {
        self.analysis.prepare(&self.trail);
        let (mut pending, mut assumptions) = (lits.to_vec(), Vec::new());
        while let Some(lit) = pending.pop() {
            if self.trail.level_of(lit) > 0 && self.analysis.marks[lit.var()] == Mark::None {
                self.analysis.mark(lit, Mark::Seen);
                match self.trail.assigned[lit.var()].reason {
                    Reason::None => assumptions.push(lit),
                    _ => self.push_reason(lit, &mut pending),
                }
            }
        }
        self.analysis.unmark_all();
        assumptions.sort_unstable_by_key(|&lit| self.trail.position(lit));
        assumptions
    }
}
