//! Splits a search into cubes for shards and threads to share: cube and conquer (Heule, Kullmann,
//! Wieringa and Biere, 2011).
//!
//! A cube is a few bits of the answer, and each solution lies in exactly one. The cube that leaves
//! most of the answer open is halved until there are enough, and they are then dealt out like
//! cards. Every shard repeats that work, so for many shards of a large puzzle it goes in rounds:
//! cubes are dealt to teams of shards, and a shard goes on with those of its own team alone.

use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use puz_base::budget::{Budget, Stop};
use puz_engine::{Shard, on_threads};
use puz_solver::lower::plain_search;
use puz_solver::lower::search::Search;
use puz_solver::model::{Bit, Model};

use super::Job;

pub type Cube = Vec<Bit>;

/// Enough for the shards, and the threads within each, to get about the same work.
const CUBES_PER_SHARD: u64 = 256;
const FEWEST_CUBES_PER_TEAM: u64 = 16;
/// The cubes of one round times the size of the model, which is about what each costs.
const WORK_PER_ROUND: u64 = 6_000_000;

/// The cubes of one shard.
pub fn split(model: &Model, shard: Shard, budget: &Budget) -> Result<Vec<Cube>, Stop> {
    let size = (model.nodes.len() + model.constraints.len()) as u64;
    split_in_rounds(model, shard, (WORK_PER_ROUND / size).max(4 * FEWEST_CUBES_PER_TEAM), budget)
}

/// Each round makes at `most` so many cubes.
fn split_in_rounds(
    model: &Model,
    mut shard: Shard,
    most: u64,
    budget: &Budget,
) -> Result<Vec<Cube>, Stop> {
    // A search of its own, so that nothing learnt elsewhere can change the cubes.
    let mut search = plain_search(model, budget)?;
    let most_teams = most / FEWEST_CUBES_PER_TEAM;
    let mut cubes = vec![Cube::new()];
    loop {
        let is_last = shard.total <= most_teams;
        let teams = if is_last { shard.total } else { shard.total.isqrt().min(most_teams) };
        let team = Shard { index: shard.index % teams, total: teams };
        let wanted = (teams * CUBES_PER_SHARD).min(most) as usize;
        let all = halve(model, &mut search, cubes, wanted, budget)?.into_iter().enumerate();
        cubes = all.filter(|(at, _)| team.owns(*at)).map(|(_, cube)| cube).collect();
        if is_last {
            return Ok(cubes);
        }
        let members = (shard.total - team.index).div_ceil(teams);
        shard = Shard { index: shard.index / teams, total: members };
    }
}

/// Makes about `wanted` cubes of fewer, and gives the largest first.
fn halve(
    model: &Model,
    search: &mut Search,
    start: Vec<Cube>,
    wanted: usize,
    budget: &Budget,
) -> Result<Vec<Cube>, Stop> {
    let mut is_set = vec![false; model.nodes.len()];
    let mut examine = |cube: Cube| -> Result<_, Stop> {
        budget.check()?;
        let Some(implied) = search.implied(&cube)? else { return Ok(None) };
        is_set.fill(false);
        is_set[Bit::TRUE.node()] = true;
        implied.iter().chain(&cube).for_each(|bit| is_set[bit.node()] = true);
        let open = || model.answer.iter().copied().filter(|bit| !is_set[bit.node()]);
        Ok(Some((open().count(), open().next(), cube)))
    };
    let mut cubes = BinaryHeap::new();
    for cube in start {
        cubes.extend(examine(cube)?);
    }
    // Where most halves die at once this would be the whole search, so it has a bound of its own.
    for _ in 0..4 * wanted {
        let Some(&(_, Some(bit), _)) = cubes.peek().filter(|_| cubes.len() < wanted) else { break };
        let cube = cubes.pop().map(|(_, _, cube)| cube).unwrap_or_default();
        for half in [bit, !bit] {
            cubes.extend(examine([&cube[..], &[half]].concat())?);
        }
    }
    Ok(cubes.into_sorted_vec().into_iter().rev().map(|(_, _, cube)| cube).collect())
}

/// Counts the solutions in some cubes on all the budget's threads.
pub(super) fn count(job: &Job, cubes: &[Cube]) -> (u64, Option<Stop>) {
    let mut budget = job.budget.clone();
    budget.memory /= budget.threads;
    let limit = job.options.limit.unwrap_or(u64::MAX);
    let (next, total) = (AtomicUsize::new(0), AtomicU64::new(0));
    let report = |found: u64| {
        budget.advance(found);
        total.fetch_add(found, Ordering::Relaxed) + found < limit
    };
    let ending = on_threads(budget.threads, &|| {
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
    (total.into_inner(), ending.err())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_solution_lies_in_one_cube_however_many_rounds_there_are() {
        let mut model = Model::default();
        model.answer = (0..9).map(|_| model.input()).collect();
        for total in [1, 4, 5, 23, 70] {
            let mut owners = vec![0; 1 << 9];
            for index in 0..total {
                let shard = Shard { index, total };
                let cubes = split_in_rounds(&model, shard, 64, &Budget::default()).unwrap();
                assert!(!cubes.is_empty(), "{shard:?}");
                for (solution, owners) in owners.iter_mut().enumerate() {
                    let holds =
                        |bit: &Bit| (solution >> (bit.node() - 1) & 1 == 0) == bit.is_negated();
                    *owners += cubes.iter().filter(|cube| cube.iter().all(holds)).count();
                }
            }
            assert_eq!(owners, [1; 1 << 9], "{total}");
        }
    }
}
