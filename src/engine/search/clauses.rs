//! The clause database, and clause deletion.
//!
//! Clauses of three literals or more lie in one arena, each with two watched literals. A learnt
//! clause is rated by its literal block distance (LBD, or glue: Audemard and Simon), the number of
//! decision levels among its literals. Every few thousand conflicts, or sooner if memory is short,
//! a reduction deletes three quarters of those that have not been used of late, the highest LBD
//! first.

use puz_base::ordering::Order;

use super::lists::Lists;
use super::trail::Reason;
use super::{Lit, Trail};

/// A clause is its length, its `Quality`, and where the last search for a watch ended; then its
/// literals, of which the first two are watched.
pub const HEADER: usize = 3;
const QUALITY: usize = 1;
pub const SEARCH_POSITION: usize = 2;

/// A learnt clause with at most this LBD, a glue clause, is never deleted.
const GLUE: u32 = 2;
/// One with at most this LBD outlives a reduction in which it was not used.
const TIER_TWO: u32 = 6;
const FIRST_REDUCTION: u64 = 1500;

#[derive(Clone, Copy, Default)]
pub struct Watch {
    /// A literal of the clause. While it is true, the clause needn't be looked at.
    pub blocker: Lit,
    pub clause: u32,
}

#[derive(Clone, Copy)]
struct Quality {
    /// The literal block distance; 0 for a clause of the problem.
    lbd: u32,
    /// How many more reductions it is safe from.
    lives: u32,
    /// Its account in the `Ledger`.
    account: u32,
    is_vivified: bool,
}

impl Quality {
    const DROPPED: Lit = Lit(u32::MAX);

    fn pack(self) -> Lit {
        Lit(self.account << 12
            | self.lbd.min(511) << 3
            | (self.is_vivified as u32) << 2
            | self.lives)
    }

    fn unpack(word: Lit) -> Quality {
        Quality {
            account: word.0 >> 12,
            lbd: word.0 >> 3 & 511,
            is_vivified: word.0 & 4 != 0,
            lives: word.0 & 3,
        }
    }
}

#[derive(Default)]
pub struct Clauses {
    pub arena: Vec<Lit>,
    /// By the literal whose truth makes a watched one false.
    pub watches: Lists<Watch>,
    learnt_words: usize,
    learnt_since_reduction: u64,
    reductions: u64,
}

impl Clauses {
    /// `lbd` is given for a learnt clause.
    pub fn attach(&mut self, lits: &[Lit], lbd: Option<u32>, account: u32) -> u32 {
        let clause = self.arena.len();
        let quality =
            Quality { lbd: lbd.map_or(0, |lbd| lbd.max(1)), lives: 1, account, is_vivified: false };
        self.arena.extend([Lit(lits.len() as u32), quality.pack(), Lit(2)]);
        self.arena.extend_from_slice(lits);
        self.watch(clause);
        if lbd.is_some() {
            self.learnt_words += HEADER + lits.len();
            self.learnt_since_reduction += 1;
        }
        clause as u32
    }

    fn watch(&mut self, start: usize) {
        let (first, second) = (self.arena[start + HEADER], self.arena[start + HEADER + 1]);
        let clause = start as u32;
        self.watches.push((!first).index(), Watch { blocker: second, clause });
        self.watches.push((!second).index(), Watch { blocker: first, clause });
    }

    #[inline]
    pub fn lits(&self, clause: u32) -> &[Lit] {
        let start = clause as usize + HEADER;
        &self.arena[start..start + self.arena[clause as usize].index()]
    }

    /// Notes that the clause took part in a conflict. `lbd` gives its present LBD.
    /// Returns its account.
    pub fn bump(&mut self, clause: u32, lbd: impl FnOnce(&[Lit]) -> u32) -> u32 {
        let quality = Quality::unpack(self.arena[clause as usize + QUALITY]);
        if quality.lbd > GLUE {
            let lbd = lbd(self.lits(clause)).clamp(1, quality.lbd);
            let lives = if lbd <= TIER_TWO { 2 } else { 1 };
            self.arena[clause as usize + QUALITY] = Quality { lbd, lives, ..quality }.pack();
        }
        quality.account
    }

    /// Whether the learnt clauses fill `memory`. The arena and the watches each grow by doubling.
    fn is_full(&self, memory: usize) -> bool {
        self.learnt_words * 16 > memory && self.learnt_since_reduction >= 100
    }

    pub fn is_reduction_due(&self, memory: usize) -> bool {
        let interval = FIRST_REDUCTION + 300 * self.reductions.isqrt();
        self.is_full(memory)
            || self.learnt_since_reduction >= interval.max(self.arena.len() as u64 / 2000)
    }

    /// Clause deletion: drops the less useful learnt clauses.
    pub fn reduce(&mut self, trail: &mut Trail, memory: usize) {
        self.mark_for_deletion(trail, self.is_full(memory));
        self.collect_garbage(trail);
        self.learnt_since_reduction = 0;
        self.reductions += 1;
    }

    fn quality(&self, clause: u32) -> Quality {
        Quality::unpack(self.arena[clause as usize + QUALITY])
    }

    /// The learnt clauses that are likely to be kept and have not been vivified, the best first.
    pub fn unvivified(&self) -> Vec<u32> {
        let next = |&clause: &u32| {
            Some(clause + (HEADER + self.lits(clause).len()) as u32)
                .filter(|&next| (next as usize) < self.arena.len())
        };
        let all = std::iter::successors((!self.arena.is_empty()).then_some(0), next);
        let is_wanted =
            |quality: Quality| (1..=TIER_TWO).contains(&quality.lbd) && !quality.is_vivified;
        let mut clauses: Vec<u32> = all.filter(|&clause| is_wanted(self.quality(clause))).collect();
        clauses.order_by_key(|&clause| (self.quality(clause).lbd, !clause));
        clauses
    }

    pub fn mark_vivified(&mut self, clause: u32) {
        self.arena[clause as usize + QUALITY] =
            Quality { is_vivified: true, ..self.quality(clause) }.pack();
    }

    /// Has the next reduction delete a clause that a shorter one subsumes. Gives its LBD.
    pub fn replace(&mut self, clause: u32) -> u32 {
        let lbd = self.quality(clause).lbd;
        self.arena[clause as usize + QUALITY] = Quality::DROPPED;
        lbd
    }

    /// The literal that the clause is the reason for.
    fn implied(&self, clause: u32, trail: &Trail) -> Option<Lit> {
        self.lits(clause)[..2].iter().copied().find(|&lit| {
            trail.is_true(lit) && trail.assigned[lit.var()].reason == Reason::Clause(clause)
        })
    }

    fn mark_for_deletion(&mut self, trail: &Trail, is_full: bool) {
        let mut candidates = Vec::new();
        let mut start = 0;
        while start < self.arena.len() {
            let length = self.arena[start].index();
            if self.arena[start + QUALITY] == Quality::DROPPED {
                start += HEADER + length;
                continue;
            }
            let quality = Quality::unpack(self.arena[start + QUALITY]);
            self.arena[start + QUALITY] =
                Quality { lives: quality.lives.saturating_sub(1), ..quality }.pack();
            let is_safe = !is_full && (quality.lbd <= GLUE || quality.lives > 0);
            if quality.lbd > 0 && !is_safe && self.implied(start as u32, trail).is_none() {
                candidates.push((quality.lbd, length, !start));
            }
            start += HEADER + length;
        }
        candidates.sort_unstable();
        for &(_, _, start) in &candidates[candidates.len() / 4..] {
            self.arena[!start + QUALITY] = Quality::DROPPED;
        }
    }

    /// Closes the gaps, leaving out what the root has decided, and watches every clause afresh.
    fn collect_garbage(&mut self, trail: &mut Trail) {
        self.watches.clear();
        self.learnt_words = 0;
        let (mut from, mut to) = (0, 0);
        while from < self.arena.len() {
            let (clause, quality) = (from as u32, self.arena[from + QUALITY]);
            let body = from + HEADER..from + HEADER + self.arena[from].index();
            from = body.end;
            let at_root = |lit: Lit| trail.is_true(lit) && trail.level_of(lit) == 0;
            if quality == Quality::DROPPED || self.lits(clause).iter().any(|&lit| at_root(lit)) {
                continue;
            }
            let implied = self.implied(clause, trail);
            let mut length = 0;
            for index in body {
                let lit = self.arena[index];
                if length < 2 || !at_root(!lit) {
                    self.arena[to + HEADER + length] = lit;
                    length += 1;
                }
            }
            self.arena[to..to + HEADER].copy_from_slice(&[Lit(length as u32), quality, Lit(2)]);
            if let Some(lit) = implied {
                trail.assigned[lit.var()].reason = Reason::Clause(to as u32);
            }
            if Quality::unpack(quality).lbd > 0 {
                self.learnt_words += HEADER + length;
            }
            self.watch(to);
            to += HEADER + length;
        }
        self.arena.truncate(to);
    }
}
