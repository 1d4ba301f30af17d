//! Numbers that wait to see what they are compared with.
//!
//! Some numbers are costly to spell out and cheap to bound. There are at most one group just when
//! the graph is connected. A list without gaps has at least k items just when its k-th is there. A
//! sum of sizes is compared with k just as well if each size is cut off above k. Each of these is an
//! identity, and any other use of the number spells it out.

use std::rc::Rc;

use puz_language::board::Value;

use super::{anchors, group_count};
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::graph::group::Groups;
use crate::ground::graph::{distance, weight};
use crate::ground::list::{self, aggregate};
use crate::ground::number::{self, Linear, MOST_VALUES, arithmetic, relation, sum};
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::trail::Trail;
use crate::model::{Bit, Term};
use crate::optimise::{Preserves, Rewrite};

pub static LENGTH: Rewrite = Rewrite {
    name: "length-of-a-run",
    summary: "compares the length of a run by one of its cells",
    preserves: Preserves::EVERYTHING,
};

pub static TOTAL: Rewrite = Rewrite {
    name: "sum-of-weights",
    summary: "adds the sizes of groups only as far as they are compared",
    preserves: Preserves::EVERYTHING,
};

pub static DISTANCE: Rewrite = Rewrite {
    name: "distance",
    summary: "compares `abs` of a difference by bounds on the difference",
    preserves: Preserves::EVERYTHING,
};

#[derive(Debug)]
pub enum Deferred {
    GroupCount(Rc<Groups>),
    /// Of a list without gaps.
    Length(Symbolic),
    /// A number with few values, and a sum.
    Product([Symbolic; 2]),
    /// The absolute value.
    Distance(Linear),
    /// A constant, and weights or counts of groups that are each added while their guard holds.
    Total(i64, Vec<Item>),
    /// The sum of a trail's items, which are small and not negative.
    Tally(Trail),
    /// The length of a shortest way.
    Steps(distance::Way),
}

impl From<Deferred> for Symbolic {
    fn from(deferred: Deferred) -> Symbolic {
        Symbolic::Deferred(Rc::new(deferred))
    }
}

pub fn count(circuit: &Circuit, list: &Symbolic) -> Option<Symbolic> {
    let (rewrite, deferred) = match list {
        Symbolic::Groups(groups) => (&group_count::REWRITE, Deferred::GroupCount(groups.clone())),
        Symbolic::List(laid) if laid.gapless && laid.items.last()?.guard != Bit::TRUE => {
            (&LENGTH, Deferred::Length(list.clone()))
        }
        Symbolic::Run(_) => (&LENGTH, Deferred::Length(list.clone())),
        _ => return None,
    };
    circuit.optimiser.allows(rewrite).then(|| deferred.into())
}

/// `constant` plus the `items`, if they are weights and known numbers.
pub fn total(circuit: &Circuit, mut constant: i64, items: &[Item]) -> Option<Symbolic> {
    let mut parts = Vec::new();
    for item in items {
        match (&item.value, item.guard) {
            (Symbolic::Known(Value::Number(number)), Bit::TRUE) => {
                constant = constant.checked_add(*number)?;
            }
            (Symbolic::Weight(_), _) => parts.push(item.clone()),
            (Symbolic::Deferred(deferred), guard) => match &**deferred {
                Deferred::Tally(_) => parts.push(item.clone()),
                Deferred::GroupCount(_) if items.len() <= 2 => parts.push(item.clone()),
                Deferred::Total(more, inner) if guard == Bit::TRUE => {
                    constant = constant.checked_add(*more)?;
                    parts.extend_from_slice(inner);
                }
                _ => return None,
            },
            _ => return None,
        }
    }
    (!parts.is_empty() && constant.unsigned_abs() < 1 << 48 && circuit.optimiser.allows(&TOTAL))
        .then(|| Deferred::Total(constant, parts).into())
}

/// That a weight or a deferred number lies from `low` to `high`.
pub fn within(circuit: &mut Circuit, number: &Symbolic, low: i64, high: i64) -> Grounded<Bit> {
    if low > high {
        return Ok(Bit::FALSE);
    }
    let by_thresholds = |circuit: &mut Circuit| {
        let enough = at_least(circuit, number, low)?;
        let more = at_least(circuit, number, high.saturating_add(1))?;
        Ok(circuit.model.and(enough, !more))
    };
    let Symbolic::Deferred(deferred) = number else { return by_thresholds(circuit) };
    match &**deferred {
        Deferred::Length(_) => {
            circuit.rewrites(&LENGTH);
            by_thresholds(circuit)
        }
        Deferred::GroupCount(groups) => {
            let most = group_count::reach(circuit, groups);
            if low <= most && (high < most || high == i64::MAX) {
                circuit.rewrites(&group_count::REWRITE);
                return by_thresholds(circuit);
            }
            let linear = number::linear(circuit, number)?;
            sum::sum_within(circuit, linear, low, high)
        }
        Deferred::Tally(_) => by_thresholds(circuit),
        Deferred::Steps(way) => way.within(circuit, low, high),
        Deferred::Product(_) => {
            let linear = number::linear(circuit, number)?;
            sum::sum_within(circuit, linear, low, high)
        }
        Deferred::Distance(_) if high < 0 => Ok(Bit::FALSE),
        Deferred::Distance(linear) => {
            circuit.rewrites(&DISTANCE);
            if low <= 0 {
                return sum::sum_within(circuit, linear.clone(), -high, high);
            }
            let above = sum::sum_within(circuit, linear.clone(), low, high)?;
            let below = sum::sum_within(circuit, linear.clone(), -high, -low)?;
            Ok(circuit.model.or(above, below))
        }
        Deferred::Total(constant, parts) => {
            circuit.rewrites(&TOTAL);
            let low = low.saturating_sub(*constant);
            let high = if high == i64::MAX { high } else { high.saturating_sub(*constant) };
            total_within(circuit, parts, low, high)
        }
    }
}

fn total_within(circuit: &mut Circuit, parts: &[Item], low: i64, high: i64) -> Grounded<Bit> {
    if let [Item { guard: Bit::TRUE, value }] = parts {
        return within(circuit, value, low, high);
    }
    let cut = if high == i64::MAX { low } else { high + 1 };
    let mut total = Linear::default();
    // A group that is sure to be there leaves less for the other counts to make up.
    let mut floors = Vec::new();
    for Item { guard, value } in parts {
        let is_count = *guard == Bit::TRUE && matches!(value, Symbolic::Deferred(_));
        floors.push(i64::from(is_count && within(circuit, value, 1, i64::MAX)? == Bit::TRUE));
    }
    let certain: i64 = floors.iter().sum();
    for (Item { guard, value }, floor) in parts.iter().zip(floors) {
        if cut > MOST_VALUES {
            let part = number::guarded_linear(circuit, *guard, value)?;
            number::add_to(circuit, &mut total, &part, 1)?;
            continue;
        }
        for step in 1..=cut.saturating_sub(certain - floor).max(floor) {
            circuit.spend(1)?;
            match within(circuit, value, step, i64::MAX)? {
                Bit::FALSE => break,
                bit => total.terms.push((Term::Bit(circuit.model.and(*guard, bit)), 1)),
            }
        }
    }
    sum::sum_within(circuit, total, low, high)
}

/// For a count of groups, `least` is within its reach, or past any count.
fn at_least(circuit: &mut Circuit, number: &Symbolic, least: i64) -> Grounded<Bit> {
    Ok(match number {
        _ if least <= 0 || least == i64::MAX => Bit::constant(least <= 0),
        Symbolic::Weight(group) => weight::weighs(circuit, group, least)?,
        Symbolic::Deferred(deferred) => match &**deferred {
            Deferred::Length(list) => {
                let items = list::items(circuit, list)?;
                let at = usize::try_from(least - 1).ok().filter(|&at| at < items.len());
                at.map_or(Bit::FALSE, |at| items.get(at).guard)
            }
            Deferred::Tally(trail) => trail.at_least(circuit, least)?,
            Deferred::GroupCount(groups) => group_count::at_least(circuit, groups, least)?,
            _ => within(circuit, number, least, i64::MAX)?,
        },
        known => Bit::constant(known.constant() >= Some(least)),
    })
}

/// That `number` lies in the `range` of `other`'s value, if the one waits and the other is small.
pub fn compare(
    circuit: &mut Circuit,
    number: &Symbolic,
    other: &Symbolic,
    range: impl Fn(i64) -> (i64, i64),
) -> Grounded<Option<Bit>> {
    let takes_cases = match number {
        Symbolic::Weight(_) => circuit.optimiser.allows(&TOTAL),
        Symbolic::Deferred(deferred) => {
            matches!(
                **deferred,
                Deferred::Length(_) | Deferred::Total(..) | Deferred::Tally(_) | Deferred::Steps(_)
            )
        }
        _ => return Ok(None),
    };
    if let Some((low, high)) = other.constant().map(&range) {
        return within(circuit, number, low, high).map(Some);
    }
    // Spelling out a tally is so costly that the cases of nearly any other number are cheaper.
    let is_cheaper =
        is_tally(number) && !is_tally(other) && number::number_cases(circuit, other)?.is_some();
    if !is_cheaper && (!takes_cases || relation::axes(circuit, [other]).is_none()) {
        return Ok(None);
    }
    let mut conditions = Vec::new();
    for (value, bit) in number::all_number_cases(circuit, other)? {
        let (low, high) = range(value);
        let fits = within(circuit, number, low, high)?;
        conditions.push(circuit.model.or(!bit, fits));
    }
    Ok(Some(circuit.model.all(conditions)))
}

fn is_tally(number: &Symbolic) -> bool {
    let Symbolic::Deferred(deferred) = number else { return false };
    match &**deferred {
        Deferred::Total(_, parts) => parts.iter().any(|part| is_tally(&part.value)),
        other => matches!(other, Deferred::Tally(_)),
    }
}

/// The number spelt out.
pub fn plain(circuit: &mut Circuit, deferred: &Deferred) -> Grounded<Symbolic> {
    match deferred {
        Deferred::GroupCount(groups) => {
            let items = anchors::each_group_once(circuit, groups)?;
            aggregate::count_guards(circuit, items.into_iter())
        }
        Deferred::Length(list) => {
            let items = list::items(circuit, list)?;
            aggregate::count_guards(circuit, items.iter())
        }
        Deferred::Tally(trail) => trail.total(circuit),
        Deferred::Steps(way) => way.plain(circuit),
        Deferred::Product([small, sum]) => arithmetic::multiply_bits(circuit, small, sum),
        Deferred::Distance(linear) => {
            let number = number::finish(circuit, linear.clone())?;
            arithmetic::absolute_by_sign(circuit, &number)
        }
        Deferred::Total(constant, parts) => {
            let items = [&parts[..], &[Item::certain(Symbolic::number(*constant))]].concat();
            aggregate::total(circuit, &items)
        }
    }
}
