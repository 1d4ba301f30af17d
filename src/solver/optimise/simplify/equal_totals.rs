//! Sums that are only said to equal each other get their value, as the rows of a magic square do.
//!
//! Distinct integers that use up their values have a known total. If some of the equal sums share
//! out those integers, each is that total divided by their number, and so is every other sum that
//! equals them.

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::Simplifier;
use super::facts::units;
use crate::model::{Bit, IntegerId, Model, Node, Sum, Term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "equal-totals",
    summary: "equal sums that share out a set of distinct numbers have a known value",
    preserves: Preserves::ANY_CLUES,
};

/// The integers of a sum, rising.
type Side = Vec<IntegerId>;

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let equations: Vec<(usize, [Side; 2])> =
        units(model).filter_map(|(index, bit)| Some((index, sides(model, bit)?))).collect();
    if equations.is_empty() {
        return Ok(());
    }
    let houses: Vec<(Side, i128)> = (model.constraints.iter())
        .filter_map(|constraint| model.full_house(&constraint.demand))
        .map(|(ids, total)| (ids.to_vec(), total))
        .collect();
    let mut values: FxHashMap<Side, i64> = FxHashMap::default();
    for (class, constraint) in classes(&equations) {
        simplifier.budget.check()?;
        let Some(value) = houses.iter().find_map(|(ids, total)| share(&class, ids, *total)) else {
            continue;
        };
        let origin = simplifier.record(constraint);
        for side in class {
            let bit = total_is(simplifier.model, &side, value);
            simplifier.add_clause([bit], origin);
            values.insert(side, value);
        }
    }
    // Terms that two sums share have cancelled, so an equation may name only part of each.
    let wholes: Vec<(Side, i64)> =
        values.iter().map(|(side, &value)| (side.clone(), value)).collect();
    for (index, [left, right]) in &equations {
        if values.contains_key(left) {
            simplifier.remove(*index);
            continue;
        }
        simplifier.budget.check()?;
        let completed = [(left, right), (right, left)].into_iter().filter_map(|(part, other)| {
            let wholes = wholes.iter().filter(|whole| part.iter().all(|id| whole.0.contains(id)));
            let (whole, value) =
                wholes.filter(|whole| other.iter().all(|id| !whole.0.contains(id))).min()?;
            let mut side: Side =
                whole.iter().filter(|id| !part.contains(id)).chain(other).copied().collect();
            side.sort_unstable();
            Some((side, *value))
        });
        for (side, value) in completed.take(1).collect::<Vec<_>>() {
            let bit = total_is(simplifier.model, &side, value);
            simplifier.add_clause([bit], simplifier.origin(*index));
            simplifier.remove(*index);
        }
    }
    Ok(())
}

/// The two sums, if the bit says that they are equal.
fn sides(model: &Model, bit: Bit) -> Option<[Side; 2]> {
    let Node::Sum(sum) = &model.nodes[bit.node()] else { return None };
    (!bit.is_negated() && sum.low == 0 && sum.high == 0).then_some(())?;
    let mut sides = [Side::new(), Side::new()];
    for &term in &sum.terms {
        let (Term::Integer(id), coefficient @ (1 | -1)) = term else { return None };
        sides[usize::from(coefficient < 0)].push(id);
    }
    sides.iter().all(|side| !side.is_empty()).then_some(sides)
}

/// The sets of sums that the equations make equal, each with one of those equations.
fn classes(equations: &[(usize, [Side; 2])]) -> Vec<(Vec<Side>, usize)> {
    let mut partners: FxHashMap<&Side, Vec<&Side>> = FxHashMap::default();
    for (_, [left, right]) in equations {
        partners.entry(left).or_default().push(right);
        partners.entry(right).or_default().push(left);
    }
    let mut classes = Vec::new();
    for (index, [first, _]) in equations {
        let (mut class, mut pending) = (Vec::new(), vec![first]);
        while let Some(side) = pending.pop() {
            if let Some(others) = partners.remove(side) {
                class.push(side.clone());
                pending.extend(others);
            }
        }
        classes.extend((!class.is_empty()).then_some((class, *index)));
    }
    classes
}

/// The value of each sum, if some of them share out a house that has this total.
fn share(class: &[Side], house: &[IntegerId], total: i128) -> Option<i64> {
    // Taking sums greedily from each in turn finds the rows, or the columns, among other lines.
    (0..class.len().min(64)).find_map(|start| {
        let (mut left, mut parts) = (house.to_vec(), 0);
        for side in class[start..].iter().chain(&class[..start]) {
            if side.iter().all(|id| left.contains(id)) {
                left.retain(|id| !side.contains(id));
                parts += 1;
            }
        }
        (left.is_empty() && total % parts == 0).then(|| i64::try_from(total / parts).ok())?
    })
}

fn total_is(model: &mut Model, side: &[IntegerId], value: i64) -> Bit {
    let domains = || side.iter().map(|id| &model.integers[id.index()].values);
    let least: i128 = domains().map(|values| values[0] as i128).sum();
    let most: i128 = domains().map(|values| values[values.len() - 1] as i128).sum();
    if !(least..=most).contains(&value.into()) {
        return Bit::FALSE;
    }
    let terms = side.iter().map(|&id| (Term::Integer(id), 1)).collect();
    model.node(Node::Sum(Box::new(Sum { terms, low: value, high: value })))
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let values = case.pick(&[4, 4, 4, 5]);
        let ids: Vec<_> = (0..5).map(|_| case.integer(0..values)).collect();
        case.demand(crate::model::Demand::Distinct(ids[..4].to_vec()));
        let mut pairs = vec![[ids[..2].to_vec(), ids[2..4].to_vec()]];
        pairs.extend(
            (0..case.random.usize(..3))
                .map(|_| [ids[..2].to_vec(), case.some_of(&ids)])
                .collect::<Vec<_>>(),
        );
        for [left, right] in pairs {
            let terms = ids.iter().map(|&id| {
                (Term::Integer(id), left.contains(&id) as i64 - right.contains(&id) as i64)
            });
            let terms = terms.filter(|term| term.1 != 0).collect();
            let equal = case.model.node(Node::Sum(Box::new(Sum { terms, low: 0, high: 0 })));
            case.mostly([equal]);
        }
    });
}
