//! Counts a problem's solutions: by a walk on each thread, unless a sweep ends sooner.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use num_bigint::BigUint;
use puz_base::budget::{Budget, Stop};

use super::frontier::Sweep;
use super::orbits::{Orbits, Permutation};
use super::walk::{Step, Walk};
use super::{PAUSE, Problem, tasks_for};
use crate::{Shard, on_threads};

/// A walk with less work than this is over before a thread or a sweep would have paid off.
const SHORT_WALK: u64 = 400_000;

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
        let root = Walk::exhaustive(problem, &orbits.kept, tasks_for(self.shard));
        let (tickets, total) = (AtomicU64::new(0), AtomicU64::new(0));
        let team = Team { census: self, orbits: &orbits, budget, tickets, total };
        let mut first = Walker::new(root.clone());
        let ending = match team.walk(&mut first, SHORT_WALK + 20 * problem.entry_count() as u64) {
            Ok(false) => team.race(problem, &root, first),
            ending => ending.map(|_| None),
        };
        match ending {
            Ok(Some(count)) => Tally { count, stop: None, swept: true },
            _ => Tally { count: team.total.into_inner().into(), stop: ending.err(), swept: false },
        }
    }
}

/// What the threads of one count share.
///
/// Each walks past all the tasks in the same order, and enters those whose tickets it draws.
struct Team<'a> {
    census: &'a Census<'a>,
    orbits: &'a Orbits<'a>,
    budget: &'a Budget,
    tickets: AtomicU64,
    total: AtomicU64,
}

struct Walker<'a> {
    walk: Walk<'a>,
    tasks_passed: u64,
    /// The next task to enter, unless a ticket has yet to be drawn.
    awaited: Option<u64>,
}

impl<'a> Walker<'a> {
    fn new(walk: Walk<'a>) -> Walker<'a> {
        Walker { walk, tasks_passed: 0, awaited: None }
    }
}

impl Team<'_> {
    /// Finishes the walk on all the threads, while one of them also sweeps. Gives the sweep's count
    /// if that ends first.
    fn race(&self, problem: &Problem, root: &Walk, first: Walker) -> Result<Option<BigUint>, Stop> {
        let leader = Mutex::new(Some((first, self.sweep(problem, root)?)));
        let swept = OnceLock::new();
        let ending = on_threads(self.budget.threads, &|| {
            let taken = leader.lock().ok().and_then(|mut leader| leader.take());
            let (mut walker, mut sweep) =
                taken.unwrap_or_else(|| (Walker::new(root.clone()), None));
            loop {
                let work = walker.walk.work();
                if let Some(sweep) = &mut sweep
                    && let Some(count) = sweep.turn(work, self.budget)?
                {
                    swept.get_or_init(|| count);
                }
                if swept.get().is_some() || self.walk(&mut walker, work + PAUSE)? {
                    return Ok(());
                }
            }
        });
        match swept.into_inner() {
            None => ending.map(|()| None),
            count => Ok(count),
        }
    }

    fn sweep<'p>(&self, problem: &'p Problem, root: &Walk) -> Result<Option<Sweep<'p>>, Stop> {
        let shard = self.census.shard;
        if shard == Shard::WHOLE {
            return Ok(Some(Sweep::new(problem)));
        }
        // Otherwise a task would also depend on the options that its path gave up.
        if !problem.is_anchored() {
            return Ok(None);
        }
        let (mut walk, mut starts, mut task) = (root.clone(), Vec::new(), 0);
        loop {
            self.budget.check()?;
            let step = walk.advance(walk.work() + PAUSE);
            if matches!(step, Step::Task | Step::LoneSolution) {
                starts.extend(shard.owns(task).then(|| walk.path().to_vec()));
                task += 1;
            }
            match step {
                Step::Task => walk.skip(),
                Step::Done => return Ok(Some(Sweep::extending(problem, self.orbits, &starts))),
                _ => {}
            }
        }
    }

    /// Walks until the work done in all reaches `pause`. Gives whether nothing is left to do.
    fn walk(&self, walker: &mut Walker, pause: u64) -> Result<bool, Stop> {
        self.budget.check()?;
        let limit = self.census.limit.unwrap_or(u64::MAX);
        let (mut found, mut is_done) = (0, false);
        while !is_done && walker.walk.work() < pause && found < limit {
            match walker.walk.advance(pause) {
                Step::Task if !self.is_turn_of(walker) => walker.walk.skip(),
                Step::LoneSolution if !self.is_turn_of(walker) => {}
                Step::Solution | Step::LoneSolution => {
                    found += self.orbits.weight(walker.walk.path())
                }
                step => is_done = step == Step::Done,
            }
        }
        self.budget.advance(found);
        Ok(self.total.fetch_add(found, Ordering::Relaxed) + found >= limit || is_done)
    }

    /// Whether the task just reached is the walker's.
    fn is_turn_of(&self, walker: &mut Walker) -> bool {
        let Shard { index, total } = self.census.shard;
        let draw = || self.tickets.fetch_add(1, Ordering::Relaxed).saturating_mul(total);
        walker.awaited.get_or_insert_with(|| draw().saturating_add(index));
        walker.tasks_passed += 1;
        walker.awaited.take_if(|task| *task == walker.tasks_passed - 1).is_some()
    }
}
