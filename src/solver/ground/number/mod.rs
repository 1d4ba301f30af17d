//! The forms of an unknown number, and the ways between them.
//!
//! A number with few values has the direct encoding, a bit for each value. A sum or a wide range is
//! a linear form. A function of one or two small numbers stays a table.

pub mod arithmetic;
pub mod comparison;
pub mod relation;
pub mod sum;

use std::rc::Rc;
use std::sync::Arc;

use relation::Table;
use smallvec::{SmallVec, smallvec};

use super::list;
use crate::ground::circuit::{Circuit, Grounded, Halt, logic};
use crate::ground::graph::weight;
use crate::ground::rewrites::deferred::{self, Deferred};
use crate::ground::symbolic::Symbolic;
use crate::model::{Bit, Integer, IntegerId, Term};

/// A number with more values than this is kept as a sum of bits.
pub const MOST_VALUES: i64 = 4096;

#[derive(Clone, Debug, Default)]
pub struct Linear {
    pub constant: i64,
    pub terms: SmallVec<[(Term, i64); 2]>,
    /// It came from `sum`. Engines reason across totals, so even a short one stays a sum.
    pub is_total: bool,
}

/// One or two integers, in rising order.
pub type Axes = SmallVec<[IntegerId; 2]>;

pub fn linear(circuit: &mut Circuit, number: &Symbolic) -> Grounded<Linear> {
    let term = match number {
        Symbolic::Linear(linear) => return Ok(Linear::clone(linear)),
        Symbolic::Integer(integer) | Symbolic::Symbol(integer) => Term::Integer(*integer),
        Symbolic::Table(_) | Symbolic::Product(_) | Symbolic::Weight(_) | Symbolic::Deferred(_) => {
            let plain = plain_number(circuit, number)?;
            return self::linear(circuit, &plain);
        }
        known => {
            return Ok(Linear { constant: known.constant().unwrap_or(0), ..Linear::default() });
        }
    };
    Ok(Linear { terms: smallvec![(term, 1)], ..Linear::default() })
}

/// The number as a constant, an integer or a sum.
pub fn plain_number(circuit: &mut Circuit, number: &Symbolic) -> Grounded<Symbolic> {
    match number {
        Symbolic::Table(table) => relation::untabulate(circuit, table),
        Symbolic::Product(factors) => {
            let product = arithmetic::multiply_out(circuit, factors)?;
            plain_number(circuit, &product)
        }
        Symbolic::Weight(group) => weight::plain_weight(circuit, group),
        Symbolic::Deferred(deferred) => deferred::plain(circuit, deferred),
        plain => Ok(plain.clone()),
    }
}

pub fn add_to(circuit: &Circuit, total: &mut Linear, part: &Linear, factor: i64) -> Grounded<()> {
    let scale = |value: i64| value.checked_mul(factor).ok_or_else(|| circuit.overflow());
    total.constant =
        total.constant.checked_add(scale(part.constant)?).ok_or_else(|| circuit.overflow())?;
    total.is_total |= part.is_total;
    for &(term, coefficient) in &part.terms {
        total.terms.push((term, scale(coefficient)?));
    }
    Ok(())
}

/// Leaves each term once, in order, with no bit negated or constant.
pub fn tidy(circuit: &mut Circuit, linear: &mut Linear) -> Grounded<()> {
    circuit.spend(linear.terms.len())?;
    bounds(circuit, linear)?;
    for (term, coefficient) in &mut linear.terms {
        match *term {
            Term::Bit(bit) if bit.is_negated() => {
                linear.constant += *coefficient;
                (*term, *coefficient) = (Term::Bit(!bit), -*coefficient);
            }
            Term::Integer(integer) => {
                if let [only] = circuit.model.integers[integer.index()].values[..] {
                    (*term, *coefficient) = (Term::Bit(Bit::TRUE), only * *coefficient);
                }
            }
            Term::Bit(_) => {}
        }
        if *term == Term::Bit(Bit::TRUE) {
            linear.constant += std::mem::take(coefficient);
        }
    }
    linear.terms.sort_unstable();
    linear.terms.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 += if same { next.1 } else { 0 };
        same
    });
    linear.terms.retain(|(_, coefficient)| *coefficient != 0);
    Ok(())
}

pub fn finish(circuit: &mut Circuit, mut linear: Linear) -> Grounded<Symbolic> {
    tidy(circuit, &mut linear)?;
    Ok(match linear.terms[..] {
        [] => Symbolic::number(linear.constant),
        [(Term::Integer(integer), 1)] if linear.constant == 0 => Symbolic::Integer(integer),
        _ => Symbolic::Linear(Rc::new(linear)),
    })
}

/// The least and the greatest value. Fails unless the terms can be added in any order, twice
/// over, without overflow.
pub fn bounds(circuit: &Circuit, linear: &Linear) -> Grounded<(i64, i64)> {
    let constant = i128::from(linear.constant);
    let (mut low, mut high, mut size) = (constant, constant, constant.abs());
    for &(term, coefficient) in &linear.terms {
        let (least, greatest) = match term {
            Term::Bit(_) => (0, 1),
            Term::Integer(integer) => {
                let values = &circuit.model.integers[integer.index()].values;
                (values[0], values[values.len() - 1])
            }
        };
        let [first, last] = [least, greatest].map(|end| i128::from(end) * i128::from(coefficient));
        (low, high) = (low + first.min(last), high + first.max(last));
        size += first.abs().max(last.abs()).max(i128::from(coefficient).abs());
        if size > i128::from(i64::MAX / 2) {
            return Err(circuit.overflow());
        }
    }
    Ok((low as i64, high as i64))
}

/// The number as weighted bits alone, its constant as a weight on `Bit::TRUE`.
pub fn weighted_bits(circuit: &mut Circuit, number: &Symbolic) -> Grounded<Vec<(Bit, i64)>> {
    let linear = self::linear(circuit, number)?;
    bounds(circuit, &linear)?;
    let mut bits = vec![(Bit::TRUE, linear.constant)];
    for (term, coefficient) in linear.terms {
        match term {
            Term::Bit(bit) => bits.push((bit, coefficient)),
            Term::Integer(integer) => {
                bits.extend(
                    cases_of(circuit, integer).map(|(value, bit)| (bit, value * coefficient)),
                );
            }
        }
    }
    bits.retain(|&(_, weight)| weight != 0);
    circuit.spend(bits.len())?;
    Ok(bits)
}

/// The number while `guard` holds, and otherwise zero.
pub fn guarded_linear(circuit: &mut Circuit, guard: Bit, number: &Symbolic) -> Grounded<Linear> {
    if guard == Bit::TRUE {
        return linear(circuit, number);
    }
    if let Symbolic::Integer(integer) = number {
        let cases: Vec<_> = cases_of(circuit, *integer).collect();
        let guarded = cases.into_iter().map(|(value, bit)| (value, circuit.model.and(guard, bit)));
        let outcomes = guarded.chain([(0, !guard)]).collect();
        let derived = derive(circuit, outcomes)?;
        return linear(circuit, &derived);
    }
    let bits = weighted_bits(circuit, number)?;
    // Bits along a run stay as they are, so that the search still sees that each implies the last.
    let model = &mut circuit.model;
    let mut guarded =
        |bit| if logic::is_conjunct(model, bit, guard) { bit } else { model.and(guard, bit) };
    let terms = bits.into_iter().map(|(bit, weight)| (Term::Bit(guarded(bit)), weight));
    Ok(Linear { terms: terms.collect(), ..Linear::default() })
}

pub fn cases_of<'c>(
    circuit: &'c Circuit,
    integer: IntegerId,
) -> impl Iterator<Item = (i64, Bit)> + 'c {
    let integer = &circuit.model.integers[integer.index()];
    integer.values.iter().copied().zip(integer.equals.iter().copied())
}

/// Each value that a number could have, rising, with its condition; unless there are many.
pub fn number_cases(circuit: &mut Circuit, number: &Symbolic) -> Grounded<Option<Vec<(i64, Bit)>>> {
    if let Symbolic::Deferred(deferred) = number
        && let Deferred::Length(list) = &**deferred
    {
        let longest = list::items(circuit, list)?.len() as i64;
        let exactly = |length| Ok((length, deferred::within(circuit, number, length, length)?));
        let cases: Vec<_> = (0..=longest).map(exactly).collect::<Grounded<_>>()?;
        circuit.spend(cases.len())?;
        return Ok(Some(cases.into_iter().filter(|case| case.1 != Bit::FALSE).collect()));
    }
    let number = &plain_number(circuit, number)?;
    let cases = match number.clone() {
        Symbolic::Integer(integer) | Symbolic::Symbol(integer) => {
            cases_of(circuit, integer).collect()
        }
        Symbolic::Linear(linear) => {
            let (low, high) = bounds(circuit, &linear)?;
            match relation::axes(circuit, [number]) {
                Some(axes) => {
                    let table = Table { values: relation::tabulate(circuit, number, &axes), axes };
                    return number_cases(circuit, &Symbolic::Table(Rc::new(table)));
                }
                None if high - low >= MOST_VALUES => return Ok(None),
                None => sum_cases(circuit, &linear, low, high)?,
            }
        }
        known => vec![(known.constant().unwrap_or(0), Bit::TRUE)],
    };
    circuit.spend(cases.len())?;
    Ok(Some(cases))
}

pub fn all_number_cases(circuit: &mut Circuit, number: &Symbolic) -> Grounded<Vec<(i64, Bit)>> {
    if let Some(cases) = number_cases(circuit, number)? {
        return Ok(cases);
    }
    let linear = self::linear(circuit, number)?;
    let (low, high) = bounds(circuit, &linear)?;
    circuit.allow_items(usize::try_from(high - low).unwrap_or(usize::MAX), 0)?;
    sum_cases(circuit, &linear, low, high)
}

fn sum_cases(
    circuit: &mut Circuit,
    linear: &Linear,
    low: i64,
    high: i64,
) -> Grounded<Vec<(i64, Bit)>> {
    let mut cases = Vec::new();
    for value in low..=high {
        cases.push((value, sum::sum_within(circuit, linear.clone(), value, value)?));
    }
    cases.retain(|&(_, bit)| bit != Bit::FALSE);
    Ok(cases)
}

/// The number or symbol as an integer of the model, unless it has many values.
pub fn integer(circuit: &mut Circuit, number: &Symbolic) -> Grounded<Option<IntegerId>> {
    if let Symbolic::Integer(integer) | Symbolic::Symbol(integer) = number {
        return Ok(Some(*integer));
    }
    Ok(number_cases(circuit, number)?
        .filter(|cases| !cases.is_empty())
        .map(|cases| intern(circuit, cases)))
}

/// The number that has each value under its condition. Exactly one of the conditions holds.
pub fn derive(circuit: &mut Circuit, mut outcomes: Vec<(i64, Bit)>) -> Grounded<Symbolic> {
    circuit.spend(outcomes.len())?;
    circuit.meter.long_literals += outcomes.len();
    outcomes.retain(|&(_, bit)| bit != Bit::FALSE);
    outcomes.sort_unstable();
    let cases: Vec<_> = (outcomes.chunk_by(|first, second| first.0 == second.0))
        .map(|same| (same[0].0, circuit.model.any(same.iter().map(|&(_, bit)| bit))))
        .collect();
    Ok(match cases[..] {
        [] => return Err(Halt::Never),
        [(only, _)] => Symbolic::number(only),
        _ => Symbolic::Integer(intern(circuit, cases)),
    })
}

fn intern(circuit: &mut Circuit, cases: Vec<(i64, Bit)>) -> IntegerId {
    let (values, equals): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let key = (Arc::from(values), equals);
    *circuit.derived_integers.entry(key).or_insert_with_key(|(values, equals)| {
        circuit.model.integers.push(Integer {
            values: values.clone(),
            equals: equals.clone(),
            is_input: false,
        });
        IntegerId(circuit.model.integers.len() as u32 - 1)
    })
}

pub fn size(circuit: &Circuit, integer: IntegerId) -> usize {
    circuit.model.integers[integer.index()].values.len()
}
