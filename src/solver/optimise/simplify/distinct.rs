//! Integers that all differ, said pair by pair or value by value, become one `Distinct`.
//!
//! Integers differ exactly when each two do, and exactly when no value is taken twice. And if *n*
//! integers must take *n* given values between them, then by the pigeonhole principle they differ
//! and take no others. The engines reason further with the whole: a value with one place left goes
//! there, and a sum of the integers has few combinations.

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::facts::{Cardinality, clauses, units};
use super::{Simplifier, cliques};
use crate::model::{Bit, Demand, IntegerId, Model, Node};
use crate::optimise::{Preserves, Rewrite};

pub static FROM_PAIRS: Rewrite = Rewrite {
    name: "distinct-from-pairs",
    summary: "numbers of which each two differ are distinct",
    preserves: Preserves::ANY_CLUES,
};

pub static FROM_COUNTS: Rewrite = Rewrite {
    name: "distinct-from-counts",
    summary: "numbers among which each value stands once at most are distinct",
    preserves: Preserves::ANY_CLUES,
};

pub fn from_pairs(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let mut pairs: Vec<_> = units(model)
        .filter_map(|(index, bit)| {
            differing(model, bit).map(|[one, other]| (one.0, other.0, index))
        })
        .collect();
    for (index, constraint) in model.constraints.iter().enumerate() {
        if let Demand::Distinct(ids) = &constraint.demand
            && let [one, other] = ids[..]
            && one != other
        {
            pairs.push((one.0, other.0, index));
        }
    }
    for clique in cliques::cover(&pairs, simplifier.budget)? {
        let origin = simplifier.record(clique.labels[0]);
        simplifier
            .add(Demand::Distinct(clique.members.into_iter().map(IntegerId).collect()), origin);
        clique.labels.into_iter().for_each(|index| simplifier.remove(index));
    }
    Ok(())
}

/// The two integers, if the bit says that they differ and no more.
fn differing(model: &Model, bit: Bit) -> Option<[IntegerId; 2]> {
    match &model.nodes[bit.node()] {
        Node::Relation(first, second, allowed) => {
            let [rows, columns] = [first, second].map(|id| &model.integers[id.index()].values);
            let differ = rows.iter().flat_map(|one| columns.iter().map(move |other| one != other));
            differ
                .eq(allowed.iter().map(|&pair| pair != bit.is_negated()))
                .then_some([*first, *second])
        }
        Node::Sum(sum) if bit.is_negated() => sum.as_shift().filter(|it| it.1 == 0).map(|it| it.0),
        _ => None,
    }
}

/// A constraint on how many of some integers take one value.
struct Tally {
    constraint: usize,
    value: i64,
    low: usize,
    high: usize,
}

pub fn from_counts(simplifier: &mut Simplifier) -> Result<(), Stop> {
    for (ids, tallies) in tallies(simplifier.model) {
        simplifier.budget.check()?;
        let values_where = |test: fn(&Tally) -> bool| {
            sorted(tallies.iter().filter(|tally| test(tally)).map(|tally| tally.value))
        };
        let (needed, capped) = (values_where(|it| it.low >= 1), values_where(|it| it.high <= 1));
        let domains = || ids.iter().map(|id| &simplifier.model.integers[id.index()].values);
        let is_capped = |value: &i64| capped.binary_search(value).is_ok();
        if needed.len() != ids.len() && !domains().all(|domain| domain.iter().all(is_capped)) {
            continue;
        }
        let taken = match needed.len() == ids.len() {
            true => needed,
            false => sorted(domains().flat_map(|domain| domain.iter().copied())),
        };
        let origin = simplifier.record(tallies[0].constraint);
        for &id in &ids {
            let values = simplifier.model.integers[id.index()].values.iter();
            let marks: Box<[bool]> =
                values.map(|value| taken.binary_search(value).is_ok()).collect();
            if marks.contains(&false) {
                let within = simplifier.model.node(Node::Within(id, marks));
                simplifier.add_clause([within], origin);
            }
        }
        for tally in tallies {
            let is_taken = taken.len() == ids.len() && taken.binary_search(&tally.value).is_ok();
            if tally.high >= 1 && tally.low <= is_taken as usize {
                simplifier.remove(tally.constraint);
            }
        }
        simplifier.add(Demand::Distinct(ids), origin);
    }
    Ok(())
}

fn sorted(values: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut values: Vec<i64> = values.collect();
    values.sort_unstable();
    values.dedup();
    values
}

/// Each set of two or more integers that has enough tallies to be distinct, in the order of its first.
fn tallies(model: &Model) -> Vec<(Vec<IntegerId>, Vec<Tally>)> {
    type Ids = smallvec::SmallVec<[IntegerId; 4]>;
    let meanings = super::facts::value_bits(model);
    // For each set, how many tallies it has, and how many of them need their value.
    let (mut sets, mut positions) = (Vec::<(Ids, usize, usize)>::new(), FxHashMap::default());
    let mut tallies = Vec::new();
    for (constraint, clause) in clauses(model).filter(|_| !model.integers.is_empty()) {
        let Some(Cardinality { bits, low, high }) = Cardinality::of(model, clause) else {
            continue;
        };
        let meaning = |bit: &Bit| meanings[bit.node()].filter(|_| !bit.is_negated());
        let Some((_, value)) = bits.get(1).and_then(meaning) else { continue };
        let ids = bits.iter().map(|bit| meaning(bit).filter(|it| it.1 == value).map(|it| it.0));
        let Some(mut ids) = ids.collect::<Option<Ids>>() else { continue };
        ids.sort_unstable();
        if ids.windows(2).all(|pair| pair[0] != pair[1]) {
            let at = *positions.entry(ids).or_insert_with_key(|ids| {
                sets.push((ids.clone(), 0, 0));
                sets.len() - 1
            });
            sets[at].1 += 1;
            sets[at].2 += usize::from(low >= 1);
            tallies.push((at, Tally { constraint, value, low, high }));
        }
    }
    let mut enough = std::collections::BTreeMap::<usize, Vec<Tally>>::new();
    for (at, tally) in tallies {
        let (ids, all, needing) = &sets[at];
        if *needing >= ids.len() || *all >= model.integers[ids[0].index()].values.len() {
            enough.entry(at).or_default().push(tally);
        }
    }
    enough.into_iter().map(|(at, tallies)| (sets[at].0.to_vec(), tallies)).collect()
}

#[test]
fn pairs_keep_the_solutions() {
    super::testing::check((&FROM_PAIRS, from_pairs), |case| {
        let ids: Vec<_> = (0..5).map(|at| case.integer(at % 2..4)).collect();
        for (at, &second) in ids.iter().enumerate() {
            for &first in &ids[..at] {
                let bit = match case.random.u8(..8) {
                    0 => case.relation(first, second, |one, other| one < other),
                    1 => !case.shift(first, second, 1),
                    2 | 3 => !case.shift(first, second, 0),
                    4 | 5 => !case.relation(first, second, |one, other| one == other),
                    _ => case.relation(first, second, |one, other| one != other),
                };
                case.mostly([bit]);
            }
        }
    });
}

#[test]
fn counts_keep_the_solutions() {
    super::testing::check((&FROM_COUNTS, from_counts), |case| {
        let values = case.random.i64(3..5);
        let ids: Vec<_> = (0..4).map(|_| case.integer(0..values)).collect();
        let (ids, usual) = (case.some_of(&ids), case.pick(&[(0, 1), (1, 1), (1, 4)]));
        for value in 0..values as usize {
            let bits: Vec<Bit> =
                ids.iter().map(|id| case.model.integers[id.index()].equals[value]).collect();
            let (low, high) = case.pick(&[usual, usual, usual, usual, (0, 0), (1, 2), (2, 2)]);
            let bound = case.model.count_between(&bits, low, high);
            case.mostly([bound]);
        }
    });
}
