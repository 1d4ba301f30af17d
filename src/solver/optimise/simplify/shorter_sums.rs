//! A long sum that holds most of a full house is written by what it leaves out.
//!
//! Distinct integers that use up their values have a known total, so it can be taken from both
//! sides of any sum. The shorter sum means the same, and its bounds say far more. Setters of killer
//! sudoku know this as innies and outies.

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::Simplifier;
use crate::model::{IntegerId, Node, Sum, Term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "shorter-sums",
    summary: "a long sum that holds most of a row or a box is written by what it leaves out",
    preserves: Preserves::ANY_CLUES,
};

type House = (Vec<IntegerId>, i128);

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    if !model
        .nodes
        .iter()
        .any(|node| matches!(node, Node::Sum(sum) if sum.terms.len() > 2 && is_plain(sum)))
    {
        return Ok(());
    }
    let houses = model.constraints.iter().enumerate();
    let houses = houses.filter_map(|(index, it)| {
        model.full_house(&it.demand).map(|(ids, total)| (index, (ids.to_vec(), total)))
    });
    let (constraints, houses): (Vec<usize>, Vec<House>) = houses.unzip();
    let mut houses_of: FxHashMap<IntegerId, Vec<usize>> = FxHashMap::default();
    for (index, house) in houses.iter().enumerate() {
        house.0.iter().for_each(|&id| houses_of.entry(id).or_default().push(index));
    }
    // A sum that fits into a house may be a cage, whose combinations say more still.
    let Some(largest) = houses.iter().map(|house| house.0.len()).max() else { return Ok(()) };
    let mut meanings = vec![None; model.nodes.len()];
    for (index, meaning) in meanings.iter_mut().enumerate() {
        if let Node::Sum(sum) = &simplifier.model.nodes[index]
            && sum.terms.len() > largest
            && is_plain(sum)
        {
            simplifier.budget.check()?;
            *meaning = shorten(sum, &houses, &houses_of)
                .map(|(terms, taken)| (terms, [sum.low, sum.high].map(|end| end as i128 - taken)))
                .and_then(|(terms, ends)| simplifier.model.sum_between(terms, ends));
        }
    }
    if simplifier.substitute_everywhere(&mut meanings) {
        simplifier.record(constraints[0]);
    }
    Ok(())
}

/// Whether its terms are integers that are added or taken away.
fn is_plain(sum: &Sum) -> bool {
    sum.terms.iter().all(|term| matches!(term, (Term::Integer(_), 1 | -1)))
}

/// The terms that are left, if any house makes them fewer, and the total that was taken out.
fn shorten(
    sum: &Sum,
    houses: &[House],
    houses_of: &FxHashMap<IntegerId, Vec<usize>>,
) -> Option<(Vec<(Term, i64)>, i128)> {
    let mut terms: FxHashMap<Term, i64> = sum.terms.iter().copied().collect();
    let near = sum
        .terms
        .iter()
        .filter_map(|term| if let Term::Integer(id) = term.0 { houses_of.get(&id) } else { None });
    let mut near: Vec<usize> = near.flatten().copied().collect();
    near.sort_unstable();
    near.dedup();
    let (mut taken, mut is_shorter) = (0, false);
    loop {
        let gain = |house: usize, sign: i64| -> i64 {
            let coefficients = houses[house]
                .0
                .iter()
                .map(|&id| terms.get(&Term::Integer(id)).copied().unwrap_or(0));
            coefficients.map(|old| old.abs() - (old - sign).abs()).sum()
        };
        let moves =
            near.iter().flat_map(|&house| [1, -1].map(|sign| (gain(house, sign), house, sign)));
        let Some((_, house, sign)) = moves.max().filter(|best| best.0 > 0) else { break };
        houses[house].0.iter().for_each(|&id| *terms.entry(Term::Integer(id)).or_default() -= sign);
        (taken, is_shorter) = (taken + sign as i128 * houses[house].1, true);
    }
    let mut terms: Vec<(Term, i64)> = terms.into_iter().filter(|term| term.1 != 0).collect();
    terms.sort_unstable();
    is_shorter.then_some((terms, taken))
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let ids: Vec<_> = (0..6).map(|_| case.integer(1..4)).collect();
        case.demand(crate::model::Demand::Distinct(ids[..3].to_vec()));
        case.demand(crate::model::Demand::Distinct(ids[2..5].to_vec()));
        let left_out = case.pick(&ids);
        let terms = ids
            .iter()
            .filter(|&&id| id != left_out)
            .map(|&id| (Term::Integer(id), case.pick(&[1, 1, 1, 1, -1])));
        let terms: Vec<_> = terms.collect();
        let low = terms.iter().map(|term| 2 * term.1).sum::<i64>() + case.random.i64(-2..2);
        let sum = case.model.node(Node::Sum(Box::new(Sum {
            terms,
            low,
            high: low + case.random.i64(0..2),
        })));
        let other = case.input();
        let gate = if case.random.bool() {
            case.model.and(sum, other)
        } else {
            case.model.xor(sum, other)
        };
        let bit = case.pick(&[sum, gate]).negated_if(case.random.bool());
        case.clause([bit]);
    });
}
