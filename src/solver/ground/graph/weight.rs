//! The weights of groups: what the members of a group count or add up to.
//!
//! A weight is only ever compared, so it takes one node for each threshold that is asked about, and
//! none for each member.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::group::{self, Group, Members};
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::list::aggregate;
use crate::ground::number::{self, MOST_VALUES, arithmetic};
use crate::ground::rewrites::reach;
use crate::ground::symbolic::Symbolic;
use crate::model::{Bit, Measure, MeasureId, Node};

/// For each value that a member can have, that the group has it at least so many `times`.
pub fn by_value(circuit: &mut Circuit, group: &Group, times: i64) -> Grounded<Option<Vec<Bit>>> {
    if group.members.by_value.get().is_none() {
        let by_value = members_by_value(circuit, &group.members)?;
        group.members.by_value.get_or_init(|| by_value);
    }
    let Some(Some(by_value)) = group.members.by_value.get() else { return Ok(None) };
    by_value.iter().map(|members| weighs(circuit, &group.with(members), times).map(Some)).collect()
}

fn members_by_value(
    circuit: &mut Circuit,
    members: &Members,
) -> Grounded<Option<Vec<Rc<Members>>>> {
    let mut guards = BTreeMap::new();
    for (node, item) in
        members.items.iter().enumerate().filter(|(_, item)| item.guard != Bit::FALSE)
    {
        let countable = item.value.is_number() || item.value.is_symbol();
        let Some(cases) =
            (if countable { number::number_cases(circuit, &item.value)? } else { None })
        else {
            return Ok(None);
        };
        for (value, bit) in cases {
            let guards =
                guards.entry(value).or_insert_with(|| vec![Bit::FALSE; members.items.len()]);
            guards[node] = circuit.model.and(item.guard, bit);
        }
    }
    circuit.spend(guards.len() * members.items.len())?;
    Ok(Some(guards.into_values().map(|guards| Members::counting(members.graph, guards)).collect()))
}

pub fn measure(circuit: &mut Circuit, members: &Members) -> Grounded<Option<(MeasureId, i64)>> {
    if let Some(&measure) = members.measure.get() {
        return Ok(measure);
    }
    let (mut weights, mut total) = (Vec::new(), 0i64);
    for (item, node) in members.items.iter().zip(0..).filter(|(item, _)| item.guard != Bit::FALSE) {
        let (least, greatest) = if item.value.is_number() {
            arithmetic::range_of(circuit, &item.value)?
        } else {
            (-1, 0)
        };
        let bits = number::weighted_bits(circuit, &item.value)?;
        if least < 0 || bits.iter().any(|&(_, weight)| weight < 0) {
            return Ok(*members.measure.get_or_init(|| None));
        }
        weights.extend(
            bits.into_iter()
                .map(|(bit, weight)| (node, circuit.model.and(item.guard, bit), weight)),
        );
        total = total
            .checked_add(greatest)
            .filter(|total| *total < 1 << 48)
            .ok_or_else(|| circuit.overflow())?;
    }
    weights.retain(|&(_, bit, _)| bit != Bit::FALSE);
    weights.sort_unstable();
    circuit.meter.long_literals += 4 * weights.len();
    let measure = Measure { graph: members.graph, weights };
    let id = *circuit.graphs.measures.entry(measure).or_insert_with_key(|measure| {
        circuit.model.measures.push(measure.clone());
        MeasureId(circuit.model.measures.len() as u32 - 1)
    });
    Ok(*members.measure.get_or_init(|| Some((id, total))))
}

/// That the group's items, which make a measure, add up to at least `weight`.
pub fn weighs(circuit: &mut Circuit, group: &Group, weight: i64) -> Grounded<Bit> {
    Ok(match measure(circuit, &group.members)? {
        Some((measure, total)) if (1..=total).contains(&weight) => {
            circuit.model.node(Node::Weighs { measure, starts: group.starts.clone(), weight })
        }
        _ => Bit::constant(weight <= 0),
    })
}

fn weighs_exactly(circuit: &mut Circuit, group: &Group, weight: i64) -> Grounded<Bit> {
    let (enough, more) =
        (weighs(circuit, group, weight)?, weighs(circuit, group, weight.saturating_add(1))?);
    Ok(circuit.model.and(enough, !more))
}

pub fn weight_equals(
    circuit: &mut Circuit,
    group: &Group,
    other: &Symbolic,
) -> Grounded<Option<Bit>> {
    Ok(match other {
        Symbolic::Known(_) => Some(weighs_exactly(circuit, group, other.constant().unwrap_or(-1))?),
        Symbolic::Weight(other) => {
            let measures = (measure(circuit, &group.members)?, measure(circuit, &other.members)?);
            match (&group.starts[..], &other.starts[..], measures) {
                (&[this], &[that], (Some(first), Some(second))) if first.0 == second.0 => {
                    Some(match this == that {
                        true => Bit::TRUE,
                        false => {
                            let same = circuit.model.node(Node::SameWeight(
                                first.0,
                                this.min(that),
                                this.max(that),
                            ));
                            circuit.graphs.equal_weights.get(&same).copied().unwrap_or(same)
                        }
                    })
                }
                _ => None,
            }
        }
        Symbolic::Integer(integer) => {
            let mut conditions = Vec::new();
            for (value, bit) in number::cases_of(circuit, *integer).collect::<Vec<_>>() {
                let exact = weighs_exactly(circuit, group, value)?;
                conditions.push(circuit.model.or(!bit, exact));
            }
            circuit.spend(conditions.len())?;
            Some(circuit.model.all(conditions))
        }
        _ => reach::holds_all(circuit, group, other)?,
    })
}

pub fn plain_weight(circuit: &mut Circuit, group: &Group) -> Grounded<Symbolic> {
    match measure(circuit, &group.members)? {
        Some((_, total)) if total < MOST_VALUES => {
            let outcomes =
                (0..=total).map(|weight| Ok((weight, weighs_exactly(circuit, group, weight)?)));
            let outcomes = outcomes.collect::<Grounded<_>>()?;
            number::derive(circuit, outcomes)
        }
        _ => {
            let items = group::group_items(circuit, group)?;
            aggregate::total(circuit, &items)
        }
    }
}
