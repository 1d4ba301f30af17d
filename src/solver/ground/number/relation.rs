//! Tabulation: a condition on one or two small integers becomes one table of allowed values.
//!
//! However `abs(a - b) >= 5` is put together, it ends as a single node, which an engine can keep
//! arc consistent.

use smallvec::SmallVec;

use super::Axes;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::number;
use crate::ground::symbolic::Symbolic;
use crate::model::{Bit, IntegerId, Node, Term};

/// Any function of one or two integers, so that a whole condition on them becomes one node.
#[derive(Clone, Debug)]
pub struct Table {
    pub axes: Axes,
    pub values: Vec<i64>,
}

/// The most pairs of values that are worked out one by one.
const MOST_PAIRS: usize = 1296;

pub fn tabulated(
    circuit: &mut Circuit,
    axes: Axes,
    first: &Symbolic,
    second: &Symbolic,
    holds: impl Fn(i64, i64) -> bool,
) -> Grounded<Bit> {
    let (firsts, seconds) = (tabulate(circuit, first, &axes), tabulate(circuit, second, &axes));
    circuit.spend(firsts.len() / 8)?;
    Ok(relation(
        circuit,
        &axes,
        firsts.into_iter().zip(seconds).map(|(a, b)| holds(a, b)).collect(),
    ))
}

/// That the integers are at an allowed point of their table.
pub fn relation(circuit: &mut Circuit, axes: &[IntegerId], allowed: Vec<bool>) -> Bit {
    let count = allowed.iter().filter(|&&allowed| allowed).count();
    if count == 0 || count == allowed.len() {
        return Bit::constant(count > 0);
    }
    circuit.meter.long_literals += allowed.len() / 8;
    let &[first, second] = axes else {
        let equals = &circuit.model.integers[axes[0].index()].equals;
        let only =
            |wanted| allowed.iter().position(|&allowed| allowed == wanted).map(|at| equals[at]);
        return match (only(true), only(false)) {
            (Some(bit), _) if count == 1 => bit,
            (_, Some(bit)) if count + 1 == allowed.len() => !bit,
            _ => circuit.model.node(Node::Within(axes[0], allowed.into())),
        };
    };
    circuit.model.node(Node::Relation(first, second, allowed.into()))
}

/// That all of `bits` hold, as one relation, if they are relations on the same integers.
pub fn joint_relation(circuit: &mut Circuit, bits: &[Bit]) -> Option<Bit> {
    let (axes, forbidden) = union_of_relations(circuit, bits.iter().map(|&bit| !bit))?;
    Some(relation(circuit, &axes, forbidden.into_iter().map(|forbidden| !forbidden).collect()))
}

/// Likewise, that one of them holds.
pub fn either_relation(circuit: &mut Circuit, bits: &[Bit]) -> Option<Bit> {
    if matches!(bits, [only] if !only.is_negated()) {
        return None;
    }
    let (axes, allowed) = union_of_relations(circuit, bits.iter().copied())?;
    Some(relation(circuit, &axes, allowed))
}

fn union_of_relations(
    circuit: &Circuit,
    bits: impl Iterator<Item = Bit>,
) -> Option<([IntegerId; 2], Vec<bool>)> {
    let mut union = None;
    for bit in bits {
        let Node::Relation(first, second, allowed) = &circuit.model.nodes[bit.node()] else {
            return None;
        };
        let (axes, points) =
            union.get_or_insert_with(|| ([*first, *second], vec![false; allowed.len()]));
        if *axes != [*first, *second] {
            return None;
        }
        points
            .iter_mut()
            .zip(allowed.iter())
            .for_each(|(point, &allowed)| *point |= allowed != bit.is_negated());
    }
    union
}

/// The one or two integers that these numbers are functions of, if a table of them is small.
pub fn axes<const N: usize>(circuit: &Circuit, numbers: [&Symbolic; N]) -> Option<Axes> {
    let mut axes = SmallVec::<[IntegerId; 4]>::new();
    for number in numbers {
        match number {
            Symbolic::Known(_) => {}
            Symbolic::Integer(integer) | Symbolic::Symbol(integer) => axes.push(*integer),
            Symbolic::Table(table) => axes.extend_from_slice(&table.axes),
            Symbolic::Linear(linear) if linear.terms.len() <= 2 => {
                for (term, _) in &linear.terms {
                    let Term::Integer(integer) = term else { return None };
                    axes.push(*integer);
                }
            }
            _ => return None,
        }
    }
    axes.sort_unstable();
    axes.dedup();
    match axes[..] {
        [_] => Some(Axes::from_slice(&axes)),
        [first, second]
            if number::size(circuit, first) * number::size(circuit, second) <= MOST_PAIRS =>
        {
            Some(Axes::from_slice(&axes))
        }
        _ => None,
    }
}

/// The number's value at each point of `axes`, which are those that `axes` gave for it.
pub fn tabulate(circuit: &Circuit, number: &Symbolic, axes: &Axes) -> Vec<i64> {
    let columns = axes.get(1).map_or(1, |&second| number::size(circuit, second));
    let mut table = vec![number.constant().unwrap_or(0); number::size(circuit, axes[0]) * columns];
    let mut add = |integer: IntegerId, values: &[i64], factor: i64| {
        for (row, line) in table.chunks_mut(columns).enumerate() {
            if integer == axes[0] {
                let addend = factor * values[row];
                line.iter_mut().for_each(|entry| *entry += addend);
            } else {
                line.iter_mut().zip(values).for_each(|(entry, value)| *entry += factor * value);
            }
        }
    };
    let values = |integer: IntegerId| &circuit.model.integers[integer.index()].values;
    match number {
        Symbolic::Integer(integer) | Symbolic::Symbol(integer) => {
            add(*integer, values(*integer), 1)
        }
        Symbolic::Table(inner) if inner.axes.len() == 2 => return inner.values.clone(),
        Symbolic::Table(inner) => add(inner.axes[0], &inner.values, 1),
        Symbolic::Linear(linear) => {
            for &(term, coefficient) in &linear.terms {
                if let Term::Integer(integer) = term {
                    add(integer, values(integer), coefficient);
                }
            }
            table.iter_mut().for_each(|entry| *entry += linear.constant);
        }
        _ => {}
    }
    table
}

pub fn untabulate(circuit: &mut Circuit, table: &Table) -> Grounded<Symbolic> {
    let mut values = table.values.clone();
    values.sort_unstable();
    values.dedup();
    circuit.spend(table.values.len())?;
    let outcomes = match table.axes[..] {
        // A relation for each value propagates best, but only a few are worth their size.
        [first, second] if values.len() > 20 => {
            let seconds: Vec<_> = number::cases_of(circuit, second).collect();
            let pairs: Vec<_> = (number::cases_of(circuit, first))
                .flat_map(|(_, first)| seconds.iter().map(move |&(_, second)| [first, second]))
                .collect();
            table
                .values
                .iter()
                .zip(pairs)
                .map(|(&value, pair)| (value, circuit.model.all(pair)))
                .collect()
        }
        [only] if values.len() > 20 => table
            .values
            .iter()
            .zip(number::cases_of(circuit, only))
            .map(|(&value, (_, bit))| (value, bit))
            .collect(),
        _ => (values.iter())
            .map(|&value| {
                let allowed = table.values.iter().map(|&entry| entry == value).collect();
                (value, relation(circuit, &table.axes, allowed))
            })
            .collect(),
    };
    number::derive(circuit, outcomes)
}
