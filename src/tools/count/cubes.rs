//! Splits a search into cubes, each a few bits of the answer, for shards and threads to share.

use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::Job;
use crate::budget::{Budget, Stop};
use crate::engine::{Shard, on_threads};
use crate::lower::plain_search;
use crate::model::{Bit, Model};

/// Enough for the shards, and the threads within each, to get about the same work.
const CUBES_PER_SHARD: u64 = 256;
const MOST_CUBES: u64 = 1 << 18;

/// The cubes of one shard. Each solution lies in exactly one cube of one shard.
///
/// The cube that leaves most of the answer open is halved until there are enough. A search of its
/// own does that, so that nothing learnt elsewhere can change them.
pub fn split(model: &Model, shard: Shard, budget: &Budget) -> Result<Vec<Vec<Bit>>, Stop> {
    let mut search = plain_search(model, budget)?;
    let mut is_set = vec![false; model.nodes.len()];
    let mut examine = |cube: Vec<Bit>| -> Result<_, Stop> {
        budget.check()?;
        let Some(implied) = search.implied(&cube)? else { return Ok(None) };
        is_set.fill(false);
        implied.iter().chain(&cube).for_each(|bit| is_set[bit.node()] = true);
        let open = || model.answer.iter().copied().filter(|bit| !is_set[bit.node()]);
        Ok(Some((open().count(), open().next(), cube)))
    };
    let wanted = shard.total.saturating_mul(CUBES_PER_SHARD).min(MOST_CUBES) as usize;
    let mut cubes = BinaryHeap::from_iter(examine(Vec::new())?);
    // Where most halves die at once this would be the whole search, so it has a bound of its own.
    for _ in 0..8 * wanted {
        let Some(&(_, Some(bit), _)) = cubes.peek().filter(|_| cubes.len() < wanted) else { break };
        let cube = cubes.pop().map(|(_, _, cube)| cube).unwrap_or_default();
        for half in [bit, !bit] {
            cubes.extend(examine([&cube[..], &[half]].concat())?);
        }
    }
    let by_size = cubes.into_sorted_vec().into_iter().rev().enumerate();
    Ok(by_size.filter(|(at, _)| shard.owns(*at)).map(|(_, (_, _, cube))| cube).collect())
}

/// Counts a job's solutions on all the budget's threads.
pub(super) fn count(job: &Job) -> (u64, Option<Stop>) {
    let cubes = match split(job.model, job.options.shard, job.budget) {
        Ok(cubes) => cubes,
        Err(stop) => return (0, Some(stop)),
    };
    let mut budget = job.budget.clone();
    budget.memory /= budget.threads;
    let limit = job.options.limit.unwrap_or(u64::MAX);
    let (next, total) = (AtomicUsize::new(0), AtomicU64::new(0));
    let report = |found: u64| {
        budget.advance(found);
        total.fetch_add(found, Ordering::Relaxed) + found < limit
    };
    let endings = on_threads(budget.threads, || {
        let mut search = plain_search(job.model, &budget)?;
        while let Some(cube) = cubes.get(next.fetch_add(1, Ordering::Relaxed)) {
            let mut found = 0;
            let ending = search.enumerate(cube, &budget, &mut |holds| {
                found += job.counts(holds) as u64;
                found < 256 || report(std::mem::take(&mut found))
            });
            if !(report(found) & ending?) {
                break;
            }
        }
        Ok(())
    });
    (total.into_inner(), endings.into_iter().find_map(Result::err))
}
