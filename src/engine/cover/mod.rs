//! Exact cover with secondary items, colours and multiplicities.
//!
//! With items `a b c` and options `a b`, `c`, `b c`, the one solution is the first two options.

mod count;
mod dense;
mod estimate;
mod frontier;
mod orbits;
mod problem;
mod rows;
mod scan;
mod sparse;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::ControlFlow;

pub use count::{Census, Tally};
pub use frontier::Sweep;
use orbits::Orbits;
pub use orbits::{Permutation, count_fixed};
pub use problem::{Entry, Item, Problem};
use puz_base::budget::{Budget, Stop};
pub use rows::Rows;
use walk::{Step, Walk};

use super::Shard;

/// The work between two looks at the clock.
const PAUSE: u64 = 200_000;

/// Is shown the chosen options of a solution, and may end the search.
pub type Visit<'a> = &'a mut dyn FnMut(&[u32]) -> ControlFlow<()>;

/// Enough tasks that the shards, and the threads within each, get about the same work.
fn tasks_for(shard: Shard) -> u64 {
    shard.total.saturating_mul(1024).min(1 << 24)
}

/// Counts the solutions of one shard, without visiting each where it can.
pub fn count(problem: &Problem, shard: Shard, budget: &Budget) -> Tally {
    Census { shard, ..Census::default() }.count(problem, budget)
}

/// Shows `visit` each solution of one shard, always in the same order.
pub fn enumerate(
    problem: &Problem,
    shard: Shard,
    budget: &Budget,
    visit: Visit,
) -> Result<(), Stop> {
    Census { shard, ..Census::default() }.enumerate(problem, budget, visit)
}

impl Census<'_> {
    /// Shows `visit` the solutions that `count` counts, whatever the limit.
    pub fn enumerate(&self, problem: &Problem, budget: &Budget, visit: Visit) -> Result<(), Stop> {
        let orbits = Orbits::new(problem, self.symmetries);
        let mut walk = Walk::exhaustive(problem, &orbits.kept, tasks_for(self.shard));
        let (mut task, mut image) = (0, Vec::new());
        loop {
            budget.check()?;
            let step = walk.advance(walk.work() + PAUSE);
            let is_mine = self.shard.owns(task);
            task += matches!(step, Step::Task | Step::LoneSolution) as usize;
            match step {
                Step::Done => return Ok(()),
                Step::Task if !is_mine => walk.skip(),
                Step::Task | Step::Paused => {}
                Step::LoneSolution if !is_mine => {}
                Step::Solution | Step::LoneSolution => {
                    if visit(walk.path()).is_break() {
                        return Ok(());
                    }
                    for symmetry in orbits.moves(walk.path()) {
                        image.clear();
                        image.extend(walk.path().iter().map(|&option| symmetry[option as usize]));
                        if visit(&image).is_break() {
                            return Ok(());
                        }
                    }
                }
            }
        }
    }
}

/// Finds solutions one at a time, and can be put aside between turns.
pub struct Finder<'a>(Walk<'a>);

pub enum Found<'a> {
    Solution(&'a [u32]),
    NoMore,
    OutOfWork,
}

impl<'a> Finder<'a> {
    pub fn new(problem: &'a Problem) -> Finder<'a> {
        Finder(Walk::new(problem, &problem.usable(), 1))
    }

    /// Goes on until the work done in all, at about a nanosecond a step, reaches `work`.
    pub fn next(&mut self, work: u64, budget: &Budget) -> Result<Found<'_>, Stop> {
        while self.0.work() < work {
            match self.0.advance(work.min(self.0.work() + PAUSE)) {
                Step::Solution | Step::LoneSolution => return Ok(Found::Solution(self.0.path())),
                Step::Done => return Ok(Found::NoMore),
                Step::Task | Step::Paused => budget.check()?,
            }
        }
        Ok(Found::OutOfWork)
    }
}
