//! Integers that are defined alike are spoken of as one (equivalent literal substitution, for
//! numbers).
//!
//! A layer that gives each cell of a region the region's count has many integers for one number. If
//! two equations differ only in having the one integer or the other, the two are equal. Each
//! relation is then put in terms of the first of its kind, so that copies of it become one, and the
//! other integers only follow that first.

use puz_base::budget::Stop;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Simplifier;
use super::facts::units;
use crate::model::{Bit, IntegerId, Model, Node, Sum, Term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "same-numbers",
    summary: "numbers that are defined alike are one number",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let copies = copies(simplifier.model);
    if copies.is_empty() {
        return Ok(());
    }
    let originals: FxHashMap<IntegerId, IntegerId> =
        copies.iter().map(|&(_, copy, original)| (copy, original)).collect();
    let original = |id: &IntegerId| *originals.get(id).unwrap_or(id);
    let mut meanings = vec![None; simplifier.model.nodes.len()];
    for (index, meaning) in meanings.iter_mut().enumerate() {
        if let Node::Relation(first, second, marks) = &simplifier.model.nodes[index]
            && let ids = [first, second].map(original)
            && ids != [*first, *second]
            && ids[0] != ids[1]
        {
            let relation = Node::Relation(ids[0], ids[1], marks.clone());
            *meaning = Some(simplifier.model.node(relation));
        }
    }
    simplifier.substitute_everywhere(&mut meanings);
    let mut seen = FxHashSet::default();
    simplifier.added.retain(|it| !matches!(&it.demand, crate::model::Demand::Clause(bits) if !seen.insert(bits.clone())));
    for (constraint, copy, original) in copies {
        let mut terms = vec![(Term::Integer(original), -1), (Term::Integer(copy), 1)];
        terms.sort_unstable();
        let equal = simplifier.model.node(Node::Sum(Box::new(Sum { terms, low: 0, high: 0 })));
        let origin = simplifier.record(constraint);
        simplifier.add_clause([equal], origin);
        simplifier.remove(constraint);
    }
    Ok(())
}

/// Each equation that defines an integer as an earlier one defines another with the same values:
/// its constraint, its integer and that other.
fn copies(model: &Model) -> Vec<(usize, IntegerId, IntegerId)> {
    let (mut definitions, mut is_defined, mut copies) =
        (FxHashMap::default(), FxHashSet::default(), Vec::new());
    for (constraint, bit) in units(model) {
        let Some((id, definition)) = definition(model, bit) else { continue };
        if is_defined.insert(id) {
            let original =
                *definitions.entry((definition, &model.integers[id.index()].values)).or_insert(id);
            copies.extend((original != id).then_some((constraint, id, original)));
        }
    }
    copies
}

/// The other terms of an equation, the integer's coefficient, and the total.
type Definition<'m> = (&'m [(Term, i64)], i64, i64);

/// The integer that an equation sets equal to a count of bits.
fn definition(model: &Model, bit: Bit) -> Option<(IntegerId, Definition<'_>)> {
    let Node::Sum(sum) = &model.nodes[bit.node()] else { return None };
    let (&(Term::Integer(id), coefficient), rest) = sum.terms.split_last()? else { return None };
    let is_count = matches!(rest.last(), Some((Term::Bit(_), _)));
    (is_count && !bit.is_negated() && sum.low == sum.high)
        .then_some((id, (rest, coefficient, sum.low)))
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let bits: Vec<Bit> = (0..4).map(|_| case.input()).collect();
        let ids: Vec<_> = (0..4)
            .map(|_| {
                let least = case.pick(&[0, 0, 0, 1]);
                case.integer(least..least + 3)
            })
            .collect();
        for &id in &ids {
            let (from, total) = (case.pick(&[0, 2]), case.pick(&[0, 0, 0, -1]));
            let terms = vec![
                (Term::Bit(bits[from]), 1),
                (Term::Bit(bits[from + 1]), 1),
                (Term::Integer(id), -1),
            ];
            let equation =
                case.model.node(Node::Sum(Box::new(Sum { terms, low: total, high: total })));
            case.mostly([equation]);
        }
        let [one, other] =
            [0, 2].map(|at| case.relation(ids[at], ids[at + 1], |one, other| one < other));
        case.clause([one, !other]);
    });
}
