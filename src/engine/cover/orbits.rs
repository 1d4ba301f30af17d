//! Symmetry breaking by orbits, before a count: saves the work that a symmetry would repeat.
//!
//! Every solution has one option of the *pivot* item. Where symmetries map those options onto each
//! other, one of each orbit is kept, and its solutions stand for their images too.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use puz_base::budget::Budget;
use puz_base::ordering::Order;
use rustc_hash::FxHashMap;

use super::{Entry, Item, Problem, Rows, Tally};
use crate::Shard;

/// For each option, its image.
pub type Permutation = Vec<u32>;

pub struct Orbits<'a> {
    /// The options that the search may take.
    pub kept: Vec<u32>,
    /// For each option kept of the pivot, symmetries that take it to the rest of its orbit.
    moves: Rows<&'a Permutation>,
}

impl<'a> Orbits<'a> {
    /// `candidates` and the identity form a group. Those that change the problem are passed over.
    pub fn new(problem: &Problem, candidates: &'a [Permutation]) -> Orbits<'a> {
        let mut orbits = Orbits { kept: problem.usable(), moves: Rows::default() };
        if candidates.is_empty() {
            return orbits;
        }
        let columns = problem.columns(&orbits.kept);
        let symmetries = automorphisms(problem, &columns, candidates);
        let keeping = |item: usize| -> Vec<&Permutation> {
            let column = &columns[item];
            let keeps = |symmetry: &&Permutation| {
                column.iter().all(|&o| column.binary_search(&symmetry[o as usize]).is_ok())
            };
            symmetries.iter().copied().filter(keeps).collect()
        };
        let leads = |group: &[&Permutation], option: u32| {
            group.iter().all(|symmetry| symmetry[option as usize] >= option)
        };
        // Best is an item that shrinks to little, since the search then starts with it.
        let cost = |item: usize| {
            let (group, all) = (keeping(item), columns[item].len() as u128);
            let left = columns[item].iter().filter(|&&o| leads(&group, o)).count() as u128;
            (left < all).then(|| ((left.pow(3) << 16) / (all * all), item))
        };
        let singles = (0..columns.len()).filter(|&item| problem.items[item] == Item::ONCE);
        let Some((_, pivot)) = singles.filter_map(cost).min() else { return orbits };

        let group = keeping(pivot);
        let is_pivotal = |option: u32| columns[pivot].binary_search(&option).is_ok();
        orbits.kept.retain(|&option| !is_pivotal(option) || leads(&group, option));
        for option in 0..problem.options().len() {
            let mut moves = if is_pivotal(option as u32) { group.clone() } else { Vec::new() };
            moves.retain(|symmetry| symmetry[option] != option as u32);
            moves.order_by_key(|symmetry| symmetry[option]);
            moves.dedup_by_key(|symmetry| symmetry[option]);
            orbits.moves.push(moves);
        }
        orbits
    }

    /// The symmetries that give the other solutions that `solution` stands for.
    pub fn moves(&self, solution: &[u32]) -> &[&'a Permutation] {
        if self.moves.total() == 0 {
            return &[];
        }
        let mut rows = solution.iter().map(|&option| &self.moves[option as usize]);
        rows.find(|moves| !moves.is_empty()).unwrap_or(&[])
    }

    /// How many solutions `solution` stands for.
    pub fn weight(&self, solution: &[u32]) -> u64 {
        1 + self.moves(solution).len() as u64
    }
}

/// The candidates that map each item's options onto those of an item with the same bounds.
fn automorphisms<'a>(
    problem: &Problem,
    columns: &Rows<u32>,
    candidates: &'a [Permutation],
) -> Vec<&'a Permutation> {
    if problem.has_colours() {
        return Vec::new();
    }
    let mut known: FxHashMap<&[u32], Vec<Item>> = FxHashMap::default();
    for (column, &item) in columns.iter().zip(&problem.items) {
        known.entry(column).or_default().push(item);
    }
    let mut image = Vec::new();
    let keeps_problem = |symmetry: &&Permutation| {
        columns.iter().zip(&problem.items).all(|(column, item)| {
            image.clear();
            image.extend(column.iter().map(|&option| symmetry[option as usize]));
            image.sort_unstable();
            known.get(&image[..]).is_some_and(|items| items.contains(item))
        })
    };
    candidates.iter().filter(keeps_problem).collect()
}

/// Counts the solutions that `symmetry` maps onto themselves. `problem` has no colours.
///
/// They solve a problem in which each option is a whole orbit. An option can't cover an item twice,
/// so where an orbit does, the item's bounds are checked on each solution instead.
pub fn count_fixed(problem: &Problem, symmetry: &Permutation, budget: &Budget) -> Tally {
    let (mut merged, mut orbits) = (Problem::default(), Rows::default());
    merged.items = problem.items.clone();
    let mut has_repeats = false;
    for first in problem.usable() {
        let next = |&option: &u32| Some(symmetry[option as usize]).filter(|&next| next != first);
        let orbit = || std::iter::successors(Some(first), next);
        let mut entries: Vec<Entry> = orbit().flat_map(|o| problem.option(o)).copied().collect();
        entries.order_by(Ord::cmp);
        let runs = || entries.chunk_by(|one, other| one == other);
        if orbit().any(|option| option < first)
            || runs().any(|run| run.len() as u32 > problem.item(&run[0]).high())
        {
            continue;
        }
        for entry in runs().filter(|run| run.len() > 1).map(|run| run[0]) {
            let high = problem.item(&entry).high();
            merged.items[entry.item as usize] = Item::Primary { low: 0, high };
            has_repeats = true;
        }
        merged.add_option(runs().map(|run| run[0]));
        orbits.push(entries);
    }
    if !has_repeats {
        return super::count(&merged, Shard::WHOLE, budget);
    }
    let (mut count, mut covered) = (0u64, vec![0; problem.items.len()]);
    let ending = super::enumerate(&merged, Shard::WHOLE, budget, &mut |solution| {
        covered.fill(0);
        let entries = solution.iter().flat_map(|&orbit| &orbits[orbit as usize]);
        entries.for_each(|entry| covered[entry.item as usize] += 1);
        let fits = |(item, covered): (&Item, &u32)| (item.low()..=item.high()).contains(covered);
        count += problem.items.iter().zip(&covered).all(fits) as u64;
        ControlFlow::Continue(())
    });
    Tally { count: BigUint::from(count), stop: ending.err(), swept: false }
}
