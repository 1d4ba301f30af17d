//! `+ - * / %`, `abs` and `power` on unknown numbers.

use std::mem::replace;
use std::rc::Rc;

use super::relation::{self, Table};
use super::{Axes, Linear, comparison};
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::rewrites::deferred::{self, Deferred};
use crate::ground::rewrites::products;
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::{choice, number};
use crate::model::{Bit, Cause, Term};

/// An operation on known numbers; `None` if it overflows.
type Operation = fn(i64, i64) -> Option<i64>;

/// `first + sign * second`.
pub fn add(
    circuit: &mut Circuit,
    first: &Symbolic,
    second: &Symbolic,
    sign: i64,
) -> Grounded<Symbolic> {
    let is_table = |number: &Symbolic| matches!(number, Symbolic::Table(_));
    if let Some(axes) =
        relation::axes(circuit, [first, second]).filter(|_| is_table(first) || is_table(second))
    {
        let operation = if sign > 0 { i64::checked_add } else { i64::checked_sub };
        return combine(circuit, axes, first, second, operation);
    }
    let is_waiting =
        |number: &Symbolic| matches!(number, Symbolic::Weight(_) | Symbolic::Deferred(_));
    let deferred = match second.constant().and_then(|number| number.checked_mul(sign)) {
        Some(constant) => deferred::total(circuit, constant, &[Item::certain(first.clone())]),
        None if sign > 0 && is_waiting(second) => {
            deferred::total(circuit, 0, &[first, second].map(|it| Item::certain(it.clone())))
        }
        None => None,
    };
    if let Some(deferred) = deferred {
        return Ok(deferred);
    }
    let mut total = number::linear(circuit, first)?;
    let part = number::linear(circuit, second)?;
    number::add_to(circuit, &mut total, &part, sign)?;
    number::finish(circuit, total)
}

pub fn combine(
    circuit: &mut Circuit,
    axes: Axes,
    first: &Symbolic,
    second: &Symbolic,
    operation: Operation,
) -> Grounded<Symbolic> {
    let (firsts, seconds) =
        (relation::tabulate(circuit, first, &axes), relation::tabulate(circuit, second, &axes));
    circuit.spend(firsts.len() / 8)?;
    let values: Option<_> = firsts.into_iter().zip(seconds).map(|(a, b)| operation(a, b)).collect();
    Ok(Symbolic::Table(Rc::new(Table { axes, values: values.ok_or_else(|| circuit.overflow())? })))
}

pub fn multiply(circuit: &mut Circuit, first: &Symbolic, second: &Symbolic) -> Grounded<Symbolic> {
    for (known, other) in [(first, second), (second, first)] {
        if let Some(factor) = known.constant().filter(|_| !matches!(other, Symbolic::Table(_))) {
            let (mut product, other) = (Linear::default(), number::linear(circuit, other)?);
            number::add_to(circuit, &mut product, &other, factor)?;
            return number::finish(circuit, product);
        }
    }
    if let Some(axes) = relation::axes(circuit, [first, second]) {
        return combine(circuit, axes, first, second, i64::checked_mul);
    }
    products::deferred(circuit, first, second)
        .map_or_else(|| multiply_bits(circuit, first, second), Ok)
}

/// The product spelt out.
pub fn multiply_bits(
    circuit: &mut Circuit,
    first: &Symbolic,
    second: &Symbolic,
) -> Grounded<Symbolic> {
    let (first, second) =
        (number::plain_number(circuit, first)?, number::plain_number(circuit, second)?);
    if let Some(axes) = relation::axes(circuit, [&first, &second]) {
        return combine(circuit, axes, &first, &second, i64::checked_mul);
    }
    let (firsts, seconds) =
        (number::weighted_bits(circuit, &first)?, number::weighted_bits(circuit, &second)?);
    let mut product = Linear::default();
    for &(first_bit, first_weight) in &firsts {
        circuit.spend(seconds.len())?;
        for &(second_bit, second_weight) in &seconds {
            let weight =
                first_weight.checked_mul(second_weight).ok_or_else(|| circuit.overflow())?;
            product.terms.push((Term::Bit(circuit.model.and(first_bit, second_bit)), weight));
        }
    }
    number::finish(circuit, product)
}

pub fn multiply_out(circuit: &mut Circuit, factors: &[Symbolic]) -> Grounded<Symbolic> {
    factors
        .iter()
        .try_fold(Symbolic::number(1), |product, factor| multiply(circuit, &product, factor))
}

pub fn absolute(circuit: &mut Circuit, number: &Symbolic) -> Grounded<Symbolic> {
    let zero = Symbolic::number(0);
    if let Some(axes) = relation::axes(circuit, [number]) {
        return combine(circuit, axes, number, &zero, |number, _| number.checked_abs());
    }
    if circuit.optimiser.allows(&deferred::DISTANCE) {
        return Ok(Deferred::Distance(number::linear(circuit, number)?).into());
    }
    absolute_by_sign(circuit, number)
}

pub fn absolute_by_sign(circuit: &mut Circuit, number: &Symbolic) -> Grounded<Symbolic> {
    let zero = Symbolic::number(0);
    let positive = comparison::at_most(circuit, &zero, number, 0)?;
    let negated = add(circuit, &zero, number, -1)?;
    either(circuit, positive, number, &negated)
}

pub fn either(
    circuit: &mut Circuit,
    condition: Bit,
    then: &Symbolic,
    otherwise: &Symbolic,
) -> Grounded<Symbolic> {
    choice::merge(
        circuit,
        vec![
            Item { guard: condition, value: then.clone() },
            Item { guard: !condition, value: otherwise.clone() },
        ],
    )
}

/// The quotient, rounded down, or else the remainder.
pub fn divide(
    circuit: &mut Circuit,
    dividend: &Symbolic,
    divisor: &Symbolic,
    remainder: bool,
) -> Grounded<Symbolic> {
    let by_zero = comparison::equal(circuit, divisor, &Symbolic::number(0))?;
    circuit.need(!by_zero)?;
    let operation: Operation = if remainder { floor_remainder } else { floor_quotient };
    if let Some(axes) = relation::axes(circuit, [dividend, divisor]) {
        return combine(circuit, axes, dividend, divisor, operation);
    }
    if remainder && divisor.constant() == Some(2) {
        return parity(circuit, dividend);
    }
    if let (Some(dividends), Some(divisors)) =
        (number::number_cases(circuit, dividend)?, number::number_cases(circuit, divisor)?)
    {
        let mut outcomes = Vec::new();
        for &(dividend, first) in &dividends {
            circuit.spend(divisors.len())?;
            for &(divisor, second) in &divisors {
                let result = operation(dividend, divisor).ok_or_else(|| circuit.overflow())?;
                outcomes.push((result, circuit.model.and(first, second)));
            }
        }
        return number::derive(circuit, outcomes);
    }
    let divisor = either(circuit, by_zero, &Symbolic::number(1), divisor)?;
    let (quotient, rest) = long_division(circuit, dividend, &divisor)?;
    Ok(if remainder { rest } else { quotient })
}

fn parity(circuit: &mut Circuit, number: &Symbolic) -> Grounded<Symbolic> {
    let odd_bits =
        number::weighted_bits(circuit, number)?.into_iter().filter(|(_, weight)| weight & 1 == 1);
    let odd = odd_bits.fold(Bit::FALSE, |odd, (bit, _)| circuit.model.xor(odd, bit));
    number::derive(circuit, vec![(0, !odd), (1, odd)])
}

/// New unknowns for the quotient and the remainder, and the constraints that fix them.
fn long_division(
    circuit: &mut Circuit,
    dividend: &Symbolic,
    divisor: &Symbolic,
) -> Grounded<(Symbolic, Symbolic)> {
    let [(low, high), (least, greatest)] =
        [range_of(circuit, dividend)?, range_of(circuit, divisor)?];
    let largest = low.abs().max(high.abs()) / least.max(-greatest).max(1) + 1;
    let lowest = if low >= 0 && least >= 0 { 0 } else { -largest };
    let quotient = binary_input(circuit, lowest, largest)?.0;
    let multiple = multiply(circuit, &quotient, divisor)?;
    let left = add(circuit, dividend, &multiple, -1)?;
    // As an unknown of its own it has a narrow range, which that of `left` doesn't show.
    let rest =
        binary_input(circuit, least.saturating_add(1).min(0), greatest.saturating_sub(1).max(0))?.0;

    let zero = Symbolic::number(0);
    let positive = comparison::at_most(circuit, &zero, divisor, 0)?;
    let demands = [
        (comparison::equal(circuit, &rest, &left)?, Bit::FALSE),
        (comparison::at_most(circuit, &zero, &rest, 0)?, !positive),
        (comparison::at_most(circuit, &rest, divisor, 1)?, !positive),
        (comparison::at_most(circuit, &rest, &zero, 0)?, positive),
        (comparison::at_most(circuit, divisor, &rest, 1)?, positive),
    ];
    let outer = (
        replace(&mut circuit.provenance.cause, Cause::Definition),
        circuit.provenance.origin.take(),
    );
    for (demand, excuse) in demands.into_iter().filter(|&(_, excuse)| excuse != Bit::TRUE) {
        circuit.assert(demand, &[excuse]);
    }
    (circuit.provenance.cause, circuit.provenance.origin) = outer;
    Ok((quotient, rest))
}

pub fn range_of(circuit: &mut Circuit, number: &Symbolic) -> Grounded<(i64, i64)> {
    let linear = number::linear(circuit, number)?;
    number::bounds(circuit, &linear)
}

/// A new number from `low` to at least `high`, with its binary digits.
pub fn binary_input(circuit: &mut Circuit, low: i64, high: i64) -> Grounded<(Symbolic, Vec<Bit>)> {
    let length = (high.abs_diff(low).max(1).ilog2() + 1).min(62);
    let digits: Vec<_> = (0..length).map(|_| circuit.model.input()).collect();
    let terms = digits.iter().zip(0..).map(|(&digit, power)| (Term::Bit(digit), 1 << power));
    Ok((
        number::finish(circuit, Linear { constant: low, terms: terms.collect(), is_total: false })?,
        digits,
    ))
}

// Division by zero is undefined already, so any result will do for it.
fn floor_quotient(dividend: i64, divisor: i64) -> Option<i64> {
    if divisor == 0 {
        return Some(0);
    }
    let rounded_up = dividend.checked_rem(divisor)? != 0 && (dividend < 0) != (divisor < 0);
    Some(dividend / divisor - i64::from(rounded_up))
}

fn floor_remainder(dividend: i64, divisor: i64) -> Option<i64> {
    dividend.checked_sub(divisor.checked_mul(floor_quotient(dividend, divisor)?)?)
}
