//! A sum whose terms one integer selects becomes a plain sum for each value of that integer.
//!
//! "The first so many digits" or "the rectangle up to my partner" is a sum of terms that are each
//! there or not, and its bounds say little. With the selecting integer fixed, it is a sum of known
//! places, which may be a cage or most of a house. The integer has just one value, so the cases
//! together mean the same (Shannon expansion).

use std::collections::BTreeMap;

use puz_base::budget::Stop;
use puz_base::ordering::Order;

use super::Simplifier;
use super::facts::{clauses, value_bits};
use super::local::cone;
use crate::model::{Bit, IntegerId, Model, Node, Partial, Sum, Term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "sum-by-cases",
    summary: "a sum whose places depend on one number is a plain sum for each value of that number",
    preserves: Preserves::ANY_CLUES,
};

/// A shorter sum propagates well enough as it is.
const FEWEST_TERMS: usize = 10;
/// The most values of the selecting integer, and the most gates under the sum.
const MOST_CASES: usize = 100;
const MOST_GATES: usize = 20_000;

/// Input integers with their coefficients, and a constant.
type Plain = (Vec<(Term, i64)>, i128);
type Meanings = [Option<(IntegerId, i64)>];

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let is_derived = |term: &(Term, i64)| matches!(term.0, Term::Integer(id) if !model.integers[id.index()].is_input);
    let is_wanted = |bit: &Bit| matches!(&model.nodes[bit.node()], Node::Sum(sum) if sum.terms.len() >= FEWEST_TERMS && sum.terms.iter().any(is_derived));
    let wanted = clauses(model).filter(|(_, bits)| bits.len() <= 4);
    let wanted: Vec<(usize, Vec<Bit>, usize)> = wanted
        .filter_map(|(index, bits)| Some((index, bits.iter().position(is_wanted)?, bits)))
        .map(|(index, at, bits)| (index, bits.to_vec(), at))
        .collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let (meanings, mut scratch) = (value_bits(model), Partial::new(model));
    for (index, mut others, at) in wanted {
        simplifier.budget.check()?;
        let bit = others.remove(at);
        let Node::Sum(sum) = simplifier.model.nodes[bit.node()].clone() else { continue };
        let Some(cases) = cases(simplifier.model, &meanings, &mut scratch, bit, &sum) else {
            continue;
        };
        for (case, (terms, constant)) in cases {
            let Some(plain) = simplifier
                .model
                .sum_between(terms, [sum.low, sum.high].map(|end| end as i128 - constant))
            else {
                // Its numbers are too large, so this case keeps the sum as it was.
                simplifier.add_clause(
                    others.iter().copied().chain([!case, bit]),
                    simplifier.origin(index),
                );
                continue;
            };
            let bits = others.iter().copied().chain([!case, plain.negated_if(bit.is_negated())]);
            simplifier.add_clause(bits, simplifier.origin(index));
        }
        simplifier.record(index);
        simplifier.remove(index);
    }
    Ok(())
}

/// Each value of the integer that the sum's gates read most, with what the sum then is.
fn cases(
    model: &Model,
    meanings: &Meanings,
    scratch: &mut Partial,
    bit: Bit,
    sum: &Sum,
) -> Option<Vec<(Bit, Plain)>> {
    let gates = cone(model, [bit].iter(), |node| model.nodes[node] == Node::Input, MOST_GATES)?;
    let mut readings: BTreeMap<IntegerId, usize> = BTreeMap::new();
    for &gate in &gates {
        model.operands(&model.nodes[gate], |operand| {
            meanings[operand.node()]
                .into_iter()
                .for_each(|(id, _)| *readings.entry(id).or_default() += 1);
        });
    }
    let mut selectors: Vec<(IntegerId, usize)> = readings.into_iter().collect();
    selectors.order_by_key(|&(_, readings)| std::cmp::Reverse(readings));
    selectors.into_iter().take(2).find_map(|(id, _)| {
        let values =
            Some(&model.integers[id.index()].equals).filter(|values| values.len() <= MOST_CASES)?;
        let case = |&value: &Bit| {
            values.iter().for_each(|&other| scratch.set(other, other == value));
            gates.iter().for_each(|&gate| scratch.truths[gate] = scratch.derive(model, gate));
            Some((value, cofactor(model, meanings, scratch, sum)?))
        };
        let cases = values.iter().map(case).collect();
        values.iter().for_each(|bit| scratch.truths[bit.node()] = None);
        cases
    })
}

/// The sum under what is `known`, if that leaves a multiple of each of some input integers.
fn cofactor(model: &Model, meanings: &Meanings, known: &Partial, sum: &Sum) -> Option<Plain> {
    let (mut weights, mut constant): (BTreeMap<IntegerId, BTreeMap<i64, i128>>, i128) =
        Default::default();
    for &(term, coefficient) in &sum.terms {
        let (bits, values) = match &term {
            Term::Bit(bit) => (std::slice::from_ref(bit), &[1][..]),
            Term::Integer(id) => {
                (&model.integers[id.index()].equals[..], &model.integers[id.index()].values[..])
            }
        };
        for (&bit, &value) in bits.iter().zip(values).filter(|(_, value)| **value != 0) {
            let weight = coefficient as i128 * value as i128;
            match residue(model, known, bit)? {
                Bit::TRUE => constant += weight,
                Bit::FALSE => {}
                bit => {
                    let (id, value) = meanings[bit.node()].filter(|_| !bit.is_negated())?;
                    *weights.entry(id).or_default().entry(value).or_default() += weight;
                }
            }
        }
    }
    let mut terms = Vec::new();
    for (id, weights) in weights {
        let (&value, &weight) = weights.iter().find(|entry| *entry.0 != 0)?;
        let factor = weight / value as i128;
        let is_multiple = |value: &i64| {
            factor.checked_mul(*value as i128) == Some(weights.get(value).copied().unwrap_or(0))
        };
        model.integers[id.index()].values.iter().all(is_multiple).then_some(())?;
        terms.extend((factor != 0).then_some((Term::Integer(id), i64::try_from(factor).ok()?)));
    }
    Some((terms, constant))
}

/// The constant or the input that a bit comes to.
fn residue(model: &Model, known: &Partial, mut bit: Bit) -> Option<Bit> {
    loop {
        match (known.truth(bit), &model.nodes[bit.node()]) {
            (Some(truth), _) => return Some(Bit::constant(truth)),
            (None, Node::Input) => return Some(bit),
            (None, Node::And(parts)) => {
                let mut open = parts.iter().filter(|&&part| known.truth(part).is_none());
                bit = open.next().filter(|_| open.next().is_none())?.negated_if(bit.is_negated());
            }
            _ => return None,
        }
    }
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let ids = [case.integer(0..4), case.integer(1..4), case.integer(0..3), case.integer(1..4)];
        let mut terms = Vec::new();
        for _ in 0..FEWEST_TERMS {
            let selector = if case.random.u8(..40) == 0 { ids[1] } else { ids[0] };
            let marks = (0..case.model.integers[selector.index()].values.len())
                .map(|_| case.random.bool())
                .collect();
            let (is_there, id) =
                (case.model.node(Node::Within(selector, marks)), case.pick(&ids[1..]));
            let mut term = case.model.integers[id.index()].clone();
            term.equals.iter_mut().for_each(|bit| *bit = case.model.and(is_there, *bit));
            term.values = [-1].into_iter().chain(term.values.iter().copied()).collect();
            term.equals.insert(0, !is_there);
            case.model.integers.push(crate::model::Integer { is_input: false, ..term });
            terms.push((
                Term::Integer(IntegerId(case.model.integers.len() as u32 - 1)),
                case.pick(&[1, 1, 2, -1]),
            ));
        }
        let low = case.random.i64(0..8);
        let sum = case.model.node(Node::Sum(Box::new(Sum {
            terms,
            low,
            high: low + case.random.i64(0..3),
        })));
        let bit = sum.negated_if(case.random.u8(..4) == 0);
        case.clause([bit]);
    });
}
