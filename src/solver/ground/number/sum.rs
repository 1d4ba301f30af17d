//! Pseudo-Boolean and linear constraints, each brought to the simplest node that says it.

use super::{Linear, comparison, relation};
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::number;
use crate::model::{Bit, Node, Sum, Term};

pub fn count_within(
    circuit: &mut Circuit,
    bits: impl IntoIterator<Item = Bit>,
    low: i64,
    high: i64,
) -> Grounded<Bit> {
    let terms = bits.into_iter().map(|bit| (Term::Bit(bit), 1)).collect();
    sum_within(circuit, Linear { terms, ..Linear::default() }, low, high)
}

/// `low <= linear <= high`, as the simplest node that says so.
pub fn sum_within(circuit: &mut Circuit, mut linear: Linear, low: i64, high: i64) -> Grounded<Bit> {
    number::bounds(circuit, &linear)?;
    for (term, coefficient) in &mut linear.terms {
        if let Term::Integer(integer) = *term
            && let &[least, greatest] = &circuit.model.integers[integer.index()].values[..]
            && let Some(step) =
                greatest.checked_sub(least).and_then(|step| step.checked_mul(*coefficient))
        {
            linear.constant += least * *coefficient;
            (*term, *coefficient) =
                (Term::Bit(comparison::has_value(circuit, integer, greatest)), step);
        }
    }
    number::tidy(circuit, &mut linear)?;
    let (least, greatest) = number::bounds(circuit, &linear)?;
    let (low, high) = (low.max(least), high.min(greatest));
    if low > high || (low, high) == (least, greatest) {
        return Ok(Bit::constant(low <= high));
    }
    if let [(Term::Integer(integer), coefficient)] = linear.terms[..] {
        let fits = |(value, _)| (low..=high).contains(&(linear.constant + coefficient * value));
        let allowed = number::cases_of(circuit, integer).map(fits).collect();
        return Ok(relation::relation(circuit, &[integer], allowed));
    }
    for (term, coefficient) in &mut linear.terms {
        if let (Term::Bit(bit), ..0) = (*term, *coefficient) {
            linear.constant += *coefficient;
            (*term, *coefficient) = (Term::Bit(!bit), -*coefficient);
        }
    }
    let terms = linear.terms.into_vec();
    let sum = Sum { terms, low: low - linear.constant, high: high - linear.constant };
    circuit.meter.long_literals += 2 * sum.terms.len();
    Ok(sum_as_gate(circuit, &sum).unwrap_or_else(|| circuit.model.node(Node::Sum(Box::new(sum)))))
}

/// A sum of bits that only says "all", "none", "some" or "not all".
fn sum_as_gate(circuit: &mut Circuit, sum: &Sum) -> Option<Bit> {
    let as_bit =
        |&(term, _): &(Term, i64)| if let Term::Bit(bit) = term { Some(bit) } else { None };
    let lightest = sum.terms.iter().map(|&(_, weight)| weight).min()?;
    if sum.terms.iter().any(|term| as_bit(term).is_none()) {
        return None;
    }
    let total: i64 = sum.terms.iter().map(|&(_, weight)| weight).sum();
    let bits = sum.terms.iter().filter_map(as_bit);
    Some(match (sum.low, total - sum.high) {
        (0, _) if sum.high < lightest => !circuit.model.any(bits),
        (_, 0) if sum.low > total - lightest => circuit.model.all(bits),
        (_, 0) if sum.low <= lightest => circuit.model.any(bits),
        (0, spare) if spare <= lightest => !circuit.model.all(bits),
        _ if sum.high < lightest || sum.low > total - lightest => Bit::FALSE,
        _ => return None,
    })
}
