//! `==`, `<` and `<=` on unknown values.

use puz_language::board::Value;
use rustc_hash::FxHashMap;

use super::{Axes, Linear, relation, sum};
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded, logic};
use crate::ground::graph::{group, oracle, weight};
use crate::ground::list::{self, aggregate, sequence};
use crate::ground::number;
use crate::ground::rewrites::{deferred, products, runs, set_equality};
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, IntegerId};

pub fn equal(circuit: &mut Circuit, first: &Symbolic, second: &Symbolic) -> Grounded<Bit> {
    use Symbolic::*;
    circuit.spend(1)?;
    match (first, second) {
        // Only a list can hold a `?` this far, and there it is a wild card.
        (Known(Value::Absent), _) | (_, Known(Value::Absent)) => Ok(Bit::TRUE),
        (Known(one), Known(other)) if !first.has_absent() && !second.has_absent() => {
            Ok(Bit::constant(one == other))
        }
        (Choice(firsts), Choice(seconds)) if all_known(firsts) && all_known(seconds) => {
            circuit.spend(firsts.len() + seconds.len())?;
            let guards: FxHashMap<_, _> =
                seconds.iter().map(|case| (case.value.known(), case.guard)).collect();
            let shared: Vec<_> = (firsts.iter())
                .filter_map(|case| {
                    Some(circuit.model.and(case.guard, *guards.get(&case.value.known())?))
                })
                .collect();
            Ok(circuit.model.any(shared))
        }
        (Choice(cases), other) | (other, Choice(cases)) => Ok(circuit
            .for_each_case(cases, |circuit, case| equal(circuit, case, other).map(Symbolic::truth))?
            .bit()),
        _ if first.is_truth() => Ok(logic::iff(&mut circuit.model, first.bit(), second.bit())),
        _ if first.is_number() || first.is_symbol() => equal_numbers(circuit, first, second),
        (Shape(_) | Form(_), _) | (_, Shape(_) | Form(_)) => {
            oracle::equal_shapes(circuit, first, second)
        }
        _ => match group::equal_groups(circuit, first, second) {
            Some(equal) => Ok(equal),
            None => equal_lists(circuit, first, second),
        },
    }
}

fn equal_lists(circuit: &mut Circuit, first: &Symbolic, second: &Symbolic) -> Grounded<Bit> {
    for (list, clue) in [(first, second), (second, first)] {
        if let Some(equal) = runs::equal_to_clue(circuit, list, clue)? {
            return Ok(equal);
        }
    }
    let (first, second) = (list::items(circuit, first)?, list::items(circuit, second)?);
    if let Some(equal) = set_equality::equal(circuit, &first, &second) {
        return Ok(equal);
    }
    let most = first.len().min(second.len()) + 1;
    let (first, second) = (
        sequence::close_gaps(circuit, &first, most)?,
        sequence::close_gaps(circuit, &second, most)?,
    );
    let mut agreements = Vec::new();
    for position in 0..first.len().max(second.len()).min(most) {
        let pair = (first.get(position), second.get(position));
        let [this, that] = [pair.0, pair.1].map(|item| item.map_or(Bit::FALSE, |item| item.guard));
        agreements.push(!circuit.model.xor(this, that));
        if let (Some(first), Some(second)) = pair {
            let equal = self::equal(circuit, &first.value, &second.value)?;
            agreements.push(circuit.model.or(!this, equal));
        }
    }
    Ok(circuit.model.all(agreements))
}

fn equal_numbers(circuit: &mut Circuit, first: &Symbolic, second: &Symbolic) -> Grounded<Bit> {
    let of_case = |circuit: &mut Circuit, [a, b]: [&Symbolic; 2]| equal(circuit, a, b);
    if let Some(equal) = products::compare(circuit, [first, second], &of_case)? {
        return Ok(equal);
    }
    for (number, other) in [(first, second), (second, first)] {
        match (number, other.constant()) {
            (Symbolic::Integer(integer) | Symbolic::Symbol(integer), Some(value)) => {
                return Ok(has_value(circuit, *integer, value));
            }
            (Symbolic::Product(factors), Some(product)) => {
                return aggregate::product_is(circuit, factors, product);
            }
            (Symbolic::Weight(group), _) => {
                if let Some(equal) = weight::weight_equals(circuit, group, other)? {
                    return Ok(equal);
                }
            }
            _ => {}
        }
        if let Some(equal) = deferred::compare(circuit, number, other, |value| (value, value))? {
            return Ok(equal);
        }
    }
    // Two long lists of values are matched one to one, where a table would square them.
    let is_long =
        |axes: &Axes| axes.len() == 2 && axes.iter().all(|&axis| number::size(circuit, axis) > 16);
    let is_table = |number: &Symbolic| matches!(number, Symbolic::Table(_));
    let fits = |axes: &Axes| !is_long(axes) || is_table(first) || is_table(second);
    let is_total =
        |number: &Symbolic| matches!(number, Symbolic::Linear(linear) if linear.is_total);
    if let Some(axes) = relation::axes(circuit, [first, second])
        .filter(|axes| fits(axes) && !is_total(first) && !is_total(second))
    {
        return relation::tabulated(circuit, axes, first, second, |first, second| first == second);
    }
    let difference = self::difference(circuit, first, second)?;
    sum::sum_within(circuit, difference, 0, 0)
}

pub fn has_value(circuit: &Circuit, integer: IntegerId, value: i64) -> Bit {
    let integer = &circuit.model.integers[integer.index()];
    integer.values.binary_search(&value).map_or(Bit::FALSE, |at| integer.equals[at])
}

/// `first + gap <= second`, for a gap of 0 or 1.
pub fn at_most(
    circuit: &mut Circuit,
    first: &Symbolic,
    second: &Symbolic,
    gap: i64,
) -> Grounded<Bit> {
    if let (Some(first), Some(second)) = (first.constant(), second.constant()) {
        return Ok(Bit::constant(first < second || (first == second && gap == 0)));
    }
    let of_case = |circuit: &mut Circuit, [a, b]: [&Symbolic; 2]| at_most(circuit, a, b, gap);
    if let Some(holds) = products::compare(circuit, [first, second], &of_case)? {
        return Ok(holds);
    }
    let from = |least: i64| least.checked_add(gap).map_or((1, 0), |least| (least, i64::MAX));
    let up_to = |most: i64| most.checked_sub(gap).map_or((1, 0), |most| (i64::MIN, most));
    if let Some(holds) = deferred::compare(circuit, second, first, from)? {
        return Ok(holds);
    }
    if let Some(holds) = deferred::compare(circuit, first, second, up_to)? {
        return Ok(holds);
    }
    match relation::axes(circuit, [first, second]) {
        Some(axes) if gap == 0 => relation::tabulated(circuit, axes, first, second, |a, b| a <= b),
        Some(axes) => relation::tabulated(circuit, axes, first, second, |a, b| a < b),
        None => {
            let difference = difference(circuit, first, second)?;
            sum::sum_within(circuit, difference, i64::MIN, -gap)
        }
    }
}

fn difference(circuit: &mut Circuit, first: &Symbolic, second: &Symbolic) -> Grounded<Linear> {
    let (mut difference, second) =
        (number::linear(circuit, first)?, number::linear(circuit, second)?);
    number::add_to(circuit, &mut difference, &second, -1)?;
    number::tidy(circuit, &mut difference)?;
    Ok(difference)
}

fn all_known(cases: &[Item]) -> bool {
    cases.iter().all(|case| case.value.known().is_some() && !case.value.has_absent())
}
