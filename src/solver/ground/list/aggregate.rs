//! One value from a whole list: `count`, `sum`, `product`, `min`, `max`, `distinct` and `in`.

use std::collections::BTreeMap;
use std::rc::Rc;

use puz_language::board::Value;
use rustc_hash::FxHashMap;

use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::graph::{group, weight};
use crate::ground::list;
use crate::ground::number::relation::{self, Table};
use crate::ground::number::{self, Linear, arithmetic, comparison, sum};
use crate::ground::rewrites::{anchors, deferred, prefixes};
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, Term};

pub fn count(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Symbolic> {
    if let Symbolic::Group(group) = list {
        return Ok(Symbolic::Weight(group.counted()));
    }
    if let Some(deferred) = deferred::count(circuit, list) {
        return Ok(deferred);
    }
    let items = list::items(circuit, list)?;
    count_guards(circuit, items.iter())
}

pub fn count_guards(
    circuit: &mut Circuit,
    items: impl Iterator<Item = Item>,
) -> Grounded<Symbolic> {
    let mut guards: Vec<_> = items.map(|item| item.guard).collect();
    prefixes::share(circuit, &mut guards)?;
    let terms = guards.into_iter().map(|guard| (Term::Bit(guard), 1)).collect();
    number::finish(circuit, Linear { terms, ..Linear::default() })
}

pub fn sum(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Symbolic> {
    if let Symbolic::Group(group) = list
        && weight::measure(circuit, &group.members)?.is_some()
    {
        return Ok(Symbolic::Weight(group.clone()));
    }
    let items = match list {
        Symbolic::Groups(groups) => {
            let items = anchors::each_group_once(circuit, groups)?;
            list::present_items(circuit, &Symbolic::list(items, false))?
        }
        _ => list::present_items(circuit, list)?,
    };
    deferred::total(circuit, 0, &items).map_or_else(|| total(circuit, &items), Ok)
}

pub fn total(circuit: &mut Circuit, items: &[Item]) -> Grounded<Symbolic> {
    let mut total = Linear { is_total: true, ..Linear::default() };
    for item in items {
        let part = number::guarded_linear(circuit, item.guard, &item.value)?;
        number::add_to(circuit, &mut total, &part, 1)?;
    }
    number::finish(circuit, total)
}

pub fn product(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Symbolic> {
    let mut factors = Vec::new();
    for item in list::present_items(circuit, list)? {
        factors.push(arithmetic::either(circuit, item.guard, &item.value, &Symbolic::number(1))?);
    }
    let small = |integer: usize| {
        let values = &circuit.model.integers[integer].values;
        values[0] > 0 && values[values.len() - 1] <= 1 << 20
    };
    let factorable =
        |factor: &Symbolic| matches!(factor, Symbolic::Integer(integer) if small(integer.index()));
    if factors.len() > 2 && factors.iter().all(factorable) {
        return Ok(Symbolic::Product(Rc::new(factors)));
    }
    arithmetic::multiply_out(circuit, &factors)
}

/// A product of positive integers is right when it has each prime the right number of times.
pub fn product_is(circuit: &mut Circuit, factors: &[Symbolic], product: i64) -> Grounded<Bit> {
    let integers: Vec<_> =
        factors.iter().filter_map(|factor| relation::axes(circuit, [factor])).collect();
    let mut primes: Vec<i64> = (integers.iter())
        .flat_map(|axes| number::cases_of(circuit, axes[0]))
        .flat_map(|(value, _)| prime_factors(value))
        .collect();
    primes.sort_unstable();
    primes.dedup();
    if product < 1 || primes.iter().fold(product, |rest, &prime| divide_out(rest, prime).0) != 1 {
        return Ok(Bit::FALSE);
    }
    let mut conditions = Vec::new();
    for axes in &integers {
        let divides =
            number::cases_of(circuit, axes[0]).map(|(value, _)| product % value == 0).collect();
        conditions.push(relation::relation(circuit, axes, divides));
    }
    for prime in primes.into_iter().filter(|prime| product % prime == 0) {
        let powers = integers.iter().map(|axes| {
            let values = number::cases_of(circuit, axes[0])
                .map(|(value, _)| divide_out(value, prime).1)
                .collect();
            Item::certain(Symbolic::Table(Rc::new(Table { axes: axes.clone(), values })))
        });
        let total = self::total(circuit, &powers.collect::<Vec<_>>())?;
        conditions.push(comparison::equal(
            circuit,
            &total,
            &Symbolic::number(divide_out(product, prime).1),
        )?);
    }
    Ok(circuit.model.all(conditions))
}

/// The greatest item, or else the least.
pub fn extreme(circuit: &mut Circuit, list: &Symbolic, greatest: bool) -> Grounded<Symbolic> {
    let items = list::present_items(circuit, list)?;
    let some = circuit.model.any(items.iter().map(|item| item.guard));
    circuit.need(some)?;
    if let [Item { guard: Bit::TRUE, value: first }, Item { guard: Bit::TRUE, value: second }] =
        &items[..]
        && let Some(axes) = relation::axes(circuit, [first, second])
    {
        return arithmetic::combine(
            circuit,
            axes,
            first,
            second,
            if greatest { |a, b| Some(a.max(b)) } else { |a, b| Some(a.min(b)) },
        );
    }
    let Some(holders) = self::holders(circuit, &items)? else {
        return wide_extreme(circuit, &items, greatest);
    };
    let mut holders: Vec<_> = holders.into_iter().collect();
    if greatest {
        holders.reverse();
    }
    let (mut outcomes, mut none_beyond) = (Vec::new(), Bit::TRUE);
    let last = holders.pop().ok_or(Halt::Never)?.0;
    for (value, bits) in holders {
        let occurs = circuit.model.any(bits);
        outcomes.push((value, circuit.model.and(none_beyond, occurs)));
        none_beyond = circuit.model.and(none_beyond, !occurs);
    }
    outcomes.push((last, none_beyond));
    number::derive(circuit, outcomes)
}

fn wide_extreme(circuit: &mut Circuit, items: &[Item], greatest: bool) -> Grounded<Symbolic> {
    let (first, others) = items.split_first().ok_or(Halt::Never)?;
    let (mut best, mut some) = (first.value.clone(), first.guard);
    for item in others {
        let better = comparison::at_most(circuit, &best, &item.value, 0)?.negated_if(!greatest);
        let welcome = circuit.model.or(!some, better);
        let taken = circuit.model.and(item.guard, welcome);
        best = arithmetic::either(circuit, taken, &item.value, &best)?;
        some = circuit.model.or(some, item.guard);
    }
    Ok(best)
}

/// For each number or symbol, the conditions under which an item is it; unless there are many.
pub fn holders(circuit: &mut Circuit, items: &[Item]) -> Grounded<Option<BTreeMap<i64, Vec<Bit>>>> {
    let mut holders = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        let countable = item.value.is_number() || item.value.is_symbol();
        let Some(cases) =
            (if countable { number::number_cases(circuit, &item.value)? } else { None })
        else {
            return Ok(None);
        };
        for (value, bit) in cases {
            holders.entry(value).or_default().push(circuit.model.and(item.guard, bit));
        }
    }
    Ok(Some(holders))
}

pub fn distinct(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Bit> {
    if let Symbolic::Group(group) = list
        && let Some(repeats) = weight::by_value(circuit, group, 2)?
    {
        return Ok(!circuit.model.any(repeats));
    }
    let items = list::present_items(circuit, list)?;
    let mut conditions = Vec::new();
    let clashes = match &items[..] {
        [_, _] => None,
        _ if items.iter().all(|item| item.value.known().is_some()) => Some(guards_by_value(&items)),
        _ => holders(circuit, &items)?.map(|holders| holders.into_values().collect()),
    };
    if let Some(clashes) = clashes {
        // With as many items as values, each value occurs, and saying so propagates further.
        let full = clashes.len() == items.len() && items.iter().all(|item| item.guard == Bit::TRUE);
        for bits in clashes {
            conditions.push(sum::count_within(circuit, bits, full.into(), 1)?);
        }
        return Ok(circuit.model.all(conditions));
    }
    for (index, first) in items.iter().enumerate() {
        for second in &items[..index] {
            let equal = comparison::equal(circuit, &first.value, &second.value)?;
            conditions.push(!circuit.model.all([first.guard, second.guard, equal]));
        }
    }
    Ok(circuit.model.all(conditions))
}

pub fn contains(circuit: &mut Circuit, list: &Symbolic, wanted: &Symbolic) -> Grounded<Bit> {
    match (list, wanted) {
        (_, Symbolic::Choice(cases)) => {
            let found = circuit.for_each_case(cases, |circuit, case| {
                contains(circuit, list, case).map(Symbolic::truth)
            });
            return Ok(found?.bit());
        }
        (Symbolic::Group(group), Symbolic::Known(Value::Place(place)))
            if group.members.are_places =>
        {
            return group::group_holds(circuit, group, *place);
        }
        (Symbolic::Known(Value::List(list)), Symbolic::Known(wanted)) => {
            return Ok(Bit::constant(list.position(wanted).is_some()));
        }
        (Symbolic::Known(Value::List(list)), _) => {
            if let Some(axes) = relation::axes(circuit, [wanted]) {
                circuit.spend(list.len())?;
                let mut listed: Vec<_> = list
                    .iter()
                    .filter_map(|item| Symbolic::Known(item.clone()).constant())
                    .collect();
                listed.sort_unstable();
                let allowed = relation::tabulate(circuit, wanted, &axes)
                    .iter()
                    .map(|value| listed.binary_search(value).is_ok())
                    .collect();
                return Ok(relation::relation(circuit, &axes, allowed));
            }
        }
        (Symbolic::List(list), Symbolic::Known(wanted)) => {
            if let Some(guards) = list.guards_of(wanted) {
                return Ok(circuit.model.any(guards.iter().copied()));
            }
        }
        _ => {}
    }
    let items: Vec<_> = list::items_with_repeats(circuit, list)?.iter().collect();
    let by_value = wanted.known().is_none() && relation::axes(circuit, [wanted]).is_some();
    if by_value
        && let (Some(cases), Some(mut holders)) =
            (number::number_cases(circuit, wanted)?, holders(circuit, &items)?)
    {
        // Each value that is sought names its supports, which propagates best.
        let supported: Vec<_> = (cases.into_iter())
            .map(|(value, bit)| {
                circuit
                    .model
                    .any(holders.remove(&value).unwrap_or_default().into_iter().chain([!bit]))
            })
            .collect();
        return Ok(circuit.model.all(supported));
    }
    let found = occurrences(circuit, &items, wanted)?;
    Ok(circuit.model.any(found))
}

/// For each item, that it is in the list and equals `wanted`.
pub fn occurrences(circuit: &mut Circuit, items: &[Item], wanted: &Symbolic) -> Grounded<Vec<Bit>> {
    let mut found = Vec::with_capacity(items.len());
    for item in items {
        let equal = comparison::equal(circuit, &item.value, wanted)?;
        found.push(circuit.model.and(item.guard, equal));
    }
    Ok(found)
}

/// The guards of the known items, gathered by value, in order of first appearance.
fn guards_by_value(items: &[Item]) -> Vec<Vec<Bit>> {
    let (mut guards, mut positions) = (Vec::<Vec<Bit>>::new(), FxHashMap::default());
    for item in items {
        let at = *positions.entry(item.value.known()).or_insert(guards.len());
        guards.resize_with(guards.len().max(at + 1), Vec::new);
        guards[at].push(item.guard);
    }
    guards
}

fn prime_factors(mut number: i64) -> Vec<i64> {
    let mut primes = Vec::new();
    for candidate in 2..=number.isqrt() {
        if number % candidate == 0 {
            primes.push(candidate);
            number = divide_out(number, candidate).0;
        }
    }
    primes.extend((number > 1).then_some(number));
    primes
}

/// What is left of a positive number without `prime`, and how often that divided it.
fn divide_out(mut number: i64, prime: i64) -> (i64, i64) {
    let mut times = 0;
    while number % prime == 0 {
        (number, times) = (number / prime, times + 1);
    }
    (number, times)
}
