//! Counts a problem's solutions: by a sweep if that is far quicker, else by a walk on each thread.

use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

use super::frontier::{self, Start};
use super::orbits::{Orbits, Permutation};
use super::walk::{Step, Walk};
use super::{PAUSE, Problem, tasks_for};
use crate::budget::{Budget, Stop};
use crate::engine::{Shard, on_threads};

/// A walk with less work than this is over before a thread or a sweep would have paid off.
const SHORT_WALK: f64 = 1e6;

/// A sweep may spend this part of what the walk is expected to.
const SWEEP_SHARE: f64 = 0.1;

/// What to count.
#[derive(Clone, Copy, Default)]
pub struct Census<'a> {
    pub shard: Shard,
    /// The count may end once it has reached this.
    pub limit: Option<u64>,
    /// A group of permutations of the options, without the identity. Those that keep the problem
    /// make the count quicker. The shards depend on them.
    pub symmetries: &'a [Permutation],
}

/// What a count came to. It is a lower bound if it was stopped, or if it reached its limit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub count: BigUint,
    pub stop: Option<Stop>,
    /// Whether it came from a sweep, which visits no solution.
    pub swept: bool,
}

impl Census<'_> {
    pub fn count(&self, problem: &Problem, budget: &Budget) -> Tally {
        let orbits = Orbits::new(problem, self.symmetries);
        let walk = Walk::new(problem, &orbits.kept, tasks_for(self.shard));
        let expected = walk.estimate() / self.shard.total as f64;
        if expected < SHORT_WALK {
            // An estimate can be far too low, so it is trusted only for a while.
            if let Some(tally) = self.walk(&walk, &orbits, 1, 20.0 * SHORT_WALK, budget) {
                return tally;
            }
        }
        // Solutions may be so plentiful that the limit is near.
        if let Some(limit) = self.limit.filter(|&limit| limit < 1 << 24) {
            let work = SHORT_WALK + 200.0 * limit as f64;
            if let Some(tally) = self.walk(&walk, &orbits, 1, work, budget) {
                return tally;
            }
        }
        let work = (SWEEP_SHARE * expected.max(SHORT_WALK)) as u64;
        match self.sweep(problem, &walk, &orbits, work, budget) {
            Ok(Some(count)) => Tally { count, stop: None, swept: true },
            Ok(None) => {
                (self.walk(&walk, &orbits, budget.threads, f64::MAX, budget)).unwrap_or_default()
            }
            Err(stop) => Tally { stop: Some(stop), ..Tally::default() },
        }
    }

    fn sweep(
        &self,
        problem: &Problem,
        walk: &Walk,
        orbits: &Orbits,
        work: u64,
        budget: &Budget,
    ) -> Result<Option<BigUint>, Stop> {
        if self.shard == Shard::WHOLE {
            return super::sweep(problem, work, budget);
        }
        // Otherwise a task would also depend on the options that its path gave up.
        if !problem.is_anchored() {
            return Ok(None);
        }
        let (mut walk, mut starts, mut task) = (walk.clone(), Vec::<Start>::new(), 0);
        loop {
            budget.check()?;
            let step = walk.advance(walk.work() + PAUSE);
            if matches!(step, Step::Task | Step::LoneSolution) {
                if self.shard.owns(task) {
                    starts.push(walk.path().to_vec());
                }
                task += 1;
            }
            match step {
                Step::Task => walk.skip(),
                Step::Done => break,
                _ => {}
            }
        }
        frontier::count(problem, orbits, &starts, work, budget)
    }

    /// Gives nothing if one of the threads has done more than `work`.
    fn walk(
        &self,
        walk: &Walk,
        orbits: &Orbits,
        threads: usize,
        work: f64,
        budget: &Budget,
    ) -> Option<Tally> {
        let (tickets, total) = (AtomicU64::new(0), AtomicU64::new(0));
        let share = || self.share(walk.clone(), orbits, &tickets, &total, work as u64, budget);
        let endings = on_threads(threads, share);
        let stop = endings.iter().find_map(|ending| ending.err());
        let tally = Tally { count: total.into_inner().into(), stop, swept: false };
        (!endings.contains(&Ok(false))).then_some(tally)
    }

    /// One thread's walk. All pass the same tasks in the same order, and each enters those whose
    /// tickets it draws. Gives false if it ran out of work.
    fn share(
        &self,
        mut walk: Walk,
        orbits: &Orbits,
        tickets: &AtomicU64,
        total: &AtomicU64,
        work: u64,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let draw = || {
            let ticket = tickets.fetch_add(1, Ordering::Relaxed);
            ticket.saturating_mul(self.shard.total).saturating_add(self.shard.index)
        };
        let limit = self.limit.unwrap_or(u64::MAX);
        let (mut task, mut mine, mut found, mut pause) = (0, draw(), 0, PAUSE);
        let mut is_spent = false;
        loop {
            let step = walk.advance(pause);
            if matches!(step, Step::Task | Step::LoneSolution) {
                if std::mem::take(&mut is_spent) {
                    mine = draw();
                }
                is_spent = task == mine;
                task += 1;
            }
            match step {
                Step::Solution => found += orbits.weight(walk.path()),
                Step::LoneSolution if is_spent => found += orbits.weight(walk.path()),
                Step::Task if !is_spent => walk.skip(),
                _ => {}
            }
            if step == Step::Done || walk.work() >= pause || found >= limit {
                if work == u64::MAX {
                    budget.advance(found);
                }
                let reached = total.fetch_add(found, Ordering::Relaxed) + found;
                if step == Step::Done || reached >= limit {
                    return Ok(true);
                }
                budget.check()?;
                if walk.work() > work {
                    return Ok(false);
                }
                (found, pause) = (0, walk.work() + PAUSE);
            }
        }
    }
}
