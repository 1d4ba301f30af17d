//! One value from a whole list: `count`, `sum`, `product`, `min`, `max`, `distinct` and `in`.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::number::{Linear, Table};
use super::symbolic::{Item, Symbolic};
use super::{Grounded, Grounder, Halt};
use crate::board::Value;
use crate::model::{Bit, Term};

impl Grounder<'_> {
    pub(super) fn count(&mut self, list: &Symbolic) -> Grounded<Symbolic> {
        if let Symbolic::Group(group) = list {
            return Ok(Symbolic::Weight(group.counted()));
        }
        let terms = self.items(list)?.iter().map(|item| (Term::Bit(item.guard), 1)).collect();
        self.finish(Linear { terms, ..Linear::default() })
    }

    pub(super) fn sum(&mut self, list: &Symbolic) -> Grounded<Symbolic> {
        if let Symbolic::Group(group) = list
            && self.measure(&group.members)?.is_some()
        {
            return Ok(Symbolic::Weight(group.clone()));
        }
        let items = self.present_items(list)?;
        self.total(&items)
    }

    pub(super) fn total(&mut self, items: &[Item]) -> Grounded<Symbolic> {
        let mut total = Linear { is_total: true, ..Linear::default() };
        for item in items {
            let part = self.guarded_linear(item.guard, &item.value)?;
            self.add_to(&mut total, &part, 1)?;
        }
        self.finish(total)
    }

    pub(super) fn product(&mut self, list: &Symbolic) -> Grounded<Symbolic> {
        let mut factors = Vec::new();
        for item in self.present_items(list)? {
            factors.push(self.either(item.guard, &item.value, &Symbolic::number(1))?);
        }
        let small = |integer: usize| {
            let values = &self.model.integers[integer].values;
            values[0] > 0 && values[values.len() - 1] <= 1 << 20
        };
        let factorable = |factor: &Symbolic| matches!(factor, Symbolic::Integer(integer) if small(integer.index()));
        if factors.len() > 2 && factors.iter().all(factorable) {
            return Ok(Symbolic::Product(Rc::new(factors)));
        }
        self.multiply_out(&factors)
    }

    /// A product of positive integers is right when it has each prime the right number of times.
    pub(super) fn product_is(&mut self, factors: &[Symbolic], product: i64) -> Grounded<Bit> {
        let integers: Vec<_> = factors.iter().filter_map(|factor| self.axes([factor])).collect();
        let mut primes: Vec<i64> = (integers.iter())
            .flat_map(|axes| self.cases_of(axes[0]))
            .flat_map(|(value, _)| prime_factors(value))
            .collect();
        primes.sort_unstable();
        primes.dedup();
        if product < 1 || primes.iter().fold(product, |rest, &prime| divide_out(rest, prime).0) != 1
        {
            return Ok(Bit::FALSE);
        }
        let mut conditions = Vec::new();
        for axes in &integers {
            let divides = self.cases_of(axes[0]).map(|(value, _)| product % value == 0).collect();
            conditions.push(self.relation(axes, divides));
        }
        for prime in primes.into_iter().filter(|prime| product % prime == 0) {
            let powers = integers.iter().map(|axes| {
                let values =
                    self.cases_of(axes[0]).map(|(value, _)| divide_out(value, prime).1).collect();
                Item::certain(Symbolic::Table(Rc::new(Table { axes: axes.clone(), values })))
            });
            let total = self.total(&powers.collect::<Vec<_>>())?;
            conditions.push(self.equal(&total, &Symbolic::number(divide_out(product, prime).1))?);
        }
        Ok(self.model.all(conditions))
    }

    /// The greatest item, or else the least.
    pub(super) fn extreme(&mut self, list: &Symbolic, greatest: bool) -> Grounded<Symbolic> {
        let items = self.present_items(list)?;
        let some = self.model.any(items.iter().map(|item| item.guard));
        self.need(some)?;
        if let [Item { guard: Bit::TRUE, value: first }, Item { guard: Bit::TRUE, value: second }] =
            &items[..]
            && let Some(axes) = self.axes([first, second])
        {
            return self.combine(
                axes,
                first,
                second,
                if greatest { |a, b| Some(a.max(b)) } else { |a, b| Some(a.min(b)) },
            );
        }
        let Some(holders) = self.holders(&items)? else {
            return self.wide_extreme(&items, greatest);
        };
        let mut holders: Vec<_> = holders.into_iter().collect();
        if greatest {
            holders.reverse();
        }
        let (mut outcomes, mut none_beyond) = (Vec::new(), Bit::TRUE);
        let last = holders.pop().ok_or(Halt::Never)?.0;
        for (value, bits) in holders {
            let occurs = self.model.any(bits);
            outcomes.push((value, self.model.and(none_beyond, occurs)));
            none_beyond = self.model.and(none_beyond, !occurs);
        }
        outcomes.push((last, none_beyond));
        self.derive(outcomes)
    }

    fn wide_extreme(&mut self, items: &[Item], greatest: bool) -> Grounded<Symbolic> {
        let (first, others) = items.split_first().ok_or(Halt::Never)?;
        let (mut best, mut some) = (first.value.clone(), first.guard);
        for item in others {
            let better = self.at_most(&best, &item.value, 0)?.negated_if(!greatest);
            let welcome = self.model.or(!some, better);
            let taken = self.model.and(item.guard, welcome);
            best = self.either(taken, &item.value, &best)?;
            some = self.model.or(some, item.guard);
        }
        Ok(best)
    }

    /// For each number or symbol, the conditions under which an item is it; unless there are many.
    fn holders(&mut self, items: &[Item]) -> Grounded<Option<BTreeMap<i64, Vec<Bit>>>> {
        let mut holders = BTreeMap::<_, Vec<_>>::new();
        for item in items {
            let countable = item.value.is_number() || item.value.is_symbol();
            let Some(cases) = (if countable { self.number_cases(&item.value)? } else { None })
            else {
                return Ok(None);
            };
            for (value, bit) in cases {
                holders.entry(value).or_default().push(self.model.and(item.guard, bit));
            }
        }
        Ok(Some(holders))
    }

    pub(super) fn distinct(&mut self, list: &Symbolic) -> Grounded<Bit> {
        if let Symbolic::Group(group) = list
            && let Some(distinct) = self.group_distinct(group)?
        {
            return Ok(distinct);
        }
        let items = self.present_items(list)?;
        let mut conditions = Vec::new();
        let clashes = match &items[..] {
            [_, _] => None,
            _ if items.iter().all(|item| item.value.known().is_some()) => {
                Some(guards_by_value(&items))
            }
            _ => self.holders(&items)?.map(|holders| holders.into_values().collect()),
        };
        if let Some(clashes) = clashes {
            // With as many items as values, each value occurs, and saying so propagates further.
            let full =
                clashes.len() == items.len() && items.iter().all(|item| item.guard == Bit::TRUE);
            for bits in clashes {
                conditions.push(self.count_within(bits, full.into(), 1)?);
            }
            return Ok(self.model.all(conditions));
        }
        for (index, first) in items.iter().enumerate() {
            for second in &items[..index] {
                let equal = self.equal(&first.value, &second.value)?;
                conditions.push(!self.model.all([first.guard, second.guard, equal]));
            }
        }
        Ok(self.model.all(conditions))
    }

    pub(super) fn contains(&mut self, list: &Symbolic, wanted: &Symbolic) -> Grounded<Bit> {
        match (list, wanted) {
            (_, Symbolic::Choice(cases)) => {
                let found = self.for_each_case(cases, |this, case| {
                    this.contains(list, case).map(Symbolic::truth)
                });
                return Ok(found?.bit());
            }
            (Symbolic::Group(group), Symbolic::Known(Value::Place(place)))
                if self.is_whole(group) =>
            {
                return Ok(self.group_holds(group, *place));
            }
            (Symbolic::Known(Value::List(list)), Symbolic::Known(wanted)) => {
                return Ok(Bit::constant(list.position(wanted).is_some()));
            }
            (Symbolic::Known(Value::List(list)), _) => {
                if let Some(axes) = self.axes([wanted]) {
                    self.spend(list.len())?;
                    let mut listed: Vec<_> = list
                        .iter()
                        .filter_map(|item| Symbolic::Known(item.clone()).constant())
                        .collect();
                    listed.sort_unstable();
                    let allowed = self
                        .tabulate(wanted, &axes)
                        .iter()
                        .map(|value| listed.binary_search(value).is_ok())
                        .collect();
                    return Ok(self.relation(&axes, allowed));
                }
            }
            (Symbolic::List(list), Symbolic::Known(wanted)) => {
                if let Some(guards) = list.guards_of(wanted) {
                    return Ok(self.model.any(guards.iter().copied()));
                }
            }
            _ => {}
        }
        let items: Vec<_> = self.items_with_repeats(list)?.iter().collect();
        let by_value = wanted.known().is_none() && self.axes([wanted]).is_some();
        if by_value
            && let (Some(cases), Some(mut holders)) =
                (self.number_cases(wanted)?, self.holders(&items)?)
        {
            // Each value that is sought names its supports, which propagates best.
            let supported: Vec<_> = (cases.into_iter())
                .map(|(value, bit)| {
                    self.model
                        .any(holders.remove(&value).unwrap_or_default().into_iter().chain([!bit]))
                })
                .collect();
            return Ok(self.model.all(supported));
        }
        let found = self.occurrences(&items, wanted)?;
        Ok(self.model.any(found))
    }

    /// For each item, that it is in the list and equals `wanted`.
    pub(super) fn occurrences(&mut self, items: &[Item], wanted: &Symbolic) -> Grounded<Vec<Bit>> {
        let mut found = Vec::with_capacity(items.len());
        for item in items {
            let equal = self.equal(&item.value, wanted)?;
            found.push(self.model.and(item.guard, equal));
        }
        Ok(found)
    }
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
