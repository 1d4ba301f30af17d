//! "Some case holds, and this with it" becomes "in each case, this".
//!
//! If exactly one of some bits holds, then `(a and x) or (b and y)` means `(if a then x) and (if b
//! then y)`, which propagates as soon as the case is known, and rules out a case as soon as it
//! fails. The cases are the values of one integer, or the places of one value among distinct
//! integers that use up their values.

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Simplifier;
use super::facts::{clauses, value_bits};
use crate::model::{Bit, IntegerId, Model, Node};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "by-cases",
    summary: "a choice among the values of a number, or the places of a value, is made case by case",
    preserves: Preserves::ANY_CLUES,
};

/// The most bits of a clause that belong to no case. They are copied into each.
const MOST_OTHERS: usize = 2;

/// A clause taken apart.
struct Split {
    /// Each case, with the operands of its `and` if the clause has one.
    cases: Vec<(Bit, Option<SmallVec<[Bit; 4]>>)>,
    others: Vec<Bit>,
}

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let has_cases = |bits: &[Bit]| {
        let gates = bits.iter().filter(|&&bit| conjuncts(model, bit).is_some()).count();
        gates >= 3 && gates + MOST_OTHERS >= bits.len()
    };
    let candidates: Vec<_> =
        clauses(model).filter(|(_, bits)| !model.integers.is_empty() && has_cases(bits)).collect();
    if candidates.is_empty() {
        return Ok(());
    }
    let meanings = value_bits(model);
    let mut houses: FxHashMap<IntegerId, SmallVec<[&[IntegerId]; 3]>> = FxHashMap::default();
    for (ids, _) in
        model.constraints.iter().filter_map(|constraint| model.full_house(&constraint.demand))
    {
        ids.iter().for_each(|&id| houses.entry(id).or_default().push(ids));
    }
    let mut splits = Vec::new();
    for (index, bits) in candidates {
        simplifier.budget.check()?;
        let first = bits.iter().find_map(|&bit| conjuncts(model, bit)).unwrap_or_default();
        let values =
            first.iter().filter(|bit| !bit.is_negated()).filter_map(|bit| meanings[bit.node()]);
        let mut families = values.take(3).flat_map(|(id, value)| {
            let taker = move |id: &IntegerId| {
                let integer = &model.integers[id.index()];
                Some(integer.equals[integer.values.binary_search(&value).ok()?])
            };
            let places = houses
                .get(&id)
                .into_iter()
                .flatten()
                .map(move |ids| ids.iter().filter_map(taker).collect());
            [model.integers[id.index()].equals.clone()].into_iter().chain(places)
        });
        splits.extend(
            families.find_map(|cases: Vec<Bit>| Some((index, split(model, bits, &cases)?))),
        );
    }
    drop(houses);
    for (index, Split { cases, others }) in splits {
        let origin = simplifier.record(index);
        simplifier.remove(index);
        for (case, parts) in cases {
            for part in parts.unwrap_or_else(|| [Bit::FALSE][..].into()) {
                let alternatives = conjuncts(simplifier.model, !part).unwrap_or(&[!part]).to_vec();
                let alternatives = alternatives.into_iter().map(|bit| !bit);
                simplifier
                    .add_clause(others.iter().copied().chain([!case]).chain(alternatives), origin);
            }
        }
    }
    Ok(())
}

fn conjuncts(model: &Model, bit: Bit) -> Option<&[Bit]> {
    match &model.nodes[bit.node()] {
        Node::And(parts) if !bit.is_negated() => Some(parts),
        _ => None,
    }
}

/// The clause by these cases, of which exactly one holds, if it has at most one `and` for each.
fn split(model: &Model, clause: &[Bit], cases: &[Bit]) -> Option<Split> {
    let positions: FxHashMap<Bit, usize> = cases.iter().copied().zip(0..).collect();
    let mut split =
        Split { cases: cases.iter().map(|&case| (case, None)).collect(), others: Vec::new() };
    for &bit in clause {
        let parts = conjuncts(model, bit).unwrap_or(&[]);
        match parts.iter().find_map(|part| positions.get(part)) {
            Some(&at) => split.cases[at].1.replace(parts.into()).is_none().then_some(())?,
            None => (split.others.len() < MOST_OTHERS).then(|| split.others.push(bit))?,
        }
    }
    Some(split)
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let ids: Vec<_> = (0..4).map(|_| case.integer(0..4)).collect();
        let house = case.pick(&[4, 4, 4, 3]);
        case.demand(crate::model::Demand::Distinct(ids[..house].to_vec()));
        let values: Vec<Bit> =
            ids.iter().flat_map(|id| case.model.integers[id.index()].equals.clone()).collect();
        let (step, mut bits) = (case.pick(&[1, 4]), vec![case.input()]);
        for at in 0..case.random.usize(3..=4) {
            let others = [(); 2].map(|()| case.pick(&values));
            let rest = case.model.any(others).negated_if(case.random.u8(..4) == 0);
            let at = if case.random.u8(..12) == 0 { 0 } else { at };
            bits.push(case.model.and(values[at * step], rest));
        }
        case.clause(bits);
    });
}
