//! Exact cover with secondary items, colours and multiplicities.

mod problem;

use std::ops::ControlFlow;

use num_bigint::BigUint;

pub use problem::{Entry, Item, Problem};

use super::Shard;
use crate::budget::{Budget, Stop};

/// What a count came to. It is a lower bound if it was stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub count: BigUint,
    pub stop: Option<Stop>,
}

/// Counts the solutions of one shard, without visiting each where it can.
pub fn count(problem: &Problem, shard: Shard, budget: &Budget) -> Tally {
    unimplemented!()
}

/// Shows `visit` the chosen options of each solution of one shard, always in the same order.
pub fn enumerate(
    problem: &Problem,
    shard: Shard,
    budget: &Budget,
    visit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    unimplemented!()
}
