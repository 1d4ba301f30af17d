//! Counts solutions.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::solve;
use crate::board::Solution;
use crate::budget::{Budget, Stop};
use crate::engine::Shard;
use crate::lower::Stats;
use crate::puzzle::Puzzle;
use crate::source::Failure;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub solve: solve::Options,
    /// Stop on reaching this many.
    pub limit: Option<u64>,
    pub shard: Shard,
    /// Count as one the solutions that a turn or reflection of the puzzle maps onto each other.
    pub up_to_symmetry: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Counted {
    pub count: BigUint,
    /// False if the limit, the listener or the budget ended the count.
    pub complete: bool,
    pub stop: Option<Stop>,
    pub stats: Stats,
}

/// Is shown each solution that counts, and may end the count.
pub type Listener<'a> = &'a mut dyn FnMut(&Solution) -> ControlFlow<()>;

/// A budget that runs out leaves the count incomplete, so the failure is always bad input.
pub fn count(
    puzzle: &Puzzle,
    options: &Options,
    budget: &Budget,
    listener: Option<Listener>,
) -> Result<Counted, Failure> {
    unimplemented!()
}
