//! Moves between one unknown value and the cases that it could be.

use std::rc::Rc;

use puz_language::board::Value;
use puz_language::eval::{Reason, Undefined};
use puz_language::program::SymbolId;
use rustc_hash::FxHashMap;

use super::{list, number};
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::number::Linear;
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::Bit;

/// The value itself, which is undefined where it is absent.
#[inline]
pub fn present(circuit: &mut Circuit, value: Symbolic) -> Grounded<Symbolic> {
    match &value {
        Symbolic::Known(Value::Absent) => Err(Halt::Undefined(Undefined {
            span: circuit.provenance.operation,
            reason: Reason::Absent,
        })),
        Symbolic::Choice(cases) if cases.iter().any(|case| case.value.is_absent()) => {
            circuit.for_each_case(cases, |circuit, value| present(circuit, value.clone()))
        }
        _ => Ok(value),
    }
}

/// As `merge`, where the value is undefined unless one of the cases holds.
pub fn merge_needing_one(circuit: &mut Circuit, cases: Vec<Item>) -> Grounded<Symbolic> {
    let some = circuit.model.any(cases.iter().map(|case| case.guard));
    circuit.need(some)?;
    merge_partial(circuit, cases)
}

/// As `merge`, where the value doesn't matter unless one of the cases holds.
pub fn merge_partial(circuit: &mut Circuit, mut cases: Vec<Item>) -> Grounded<Symbolic> {
    cases.retain(|case| case.guard != Bit::FALSE);
    if let Some((first, others)) = cases.split_first_mut() {
        let some = circuit.model.any(others.iter().map(|case| case.guard).chain([first.guard]));
        first.guard =
            if others.is_empty() { Bit::TRUE } else { circuit.model.or(first.guard, !some) };
    }
    merge(circuit, cases)
}

/// One value for cases of which exactly one holds.
pub fn merge(circuit: &mut Circuit, cases: Vec<Item>) -> Grounded<Symbolic> {
    let mut cases = gather(circuit, cases)?;
    match &cases[..] {
        [] => Err(Halt::Never),
        [_] => Ok(cases.swap_remove(0).value),
        _ if cases.iter().all(|case| case.value.is_truth()) => {
            let holding: Vec<_> =
                cases.iter().map(|case| circuit.model.and(case.guard, case.value.bit())).collect();
            Ok(Symbolic::truth(circuit.model.any(holding)))
        }
        _ if cases.iter().all(|case| case.value.is_number()) => merge_numbers(circuit, &cases),
        _ if cases.iter().all(|case| case.value.is_symbol()) => {
            let merged = merge_numbers(circuit, &cases)?;
            Ok(number::integer(circuit, &merged)?.map_or(merged, Symbolic::Symbol))
        }
        _ => Ok(Symbolic::Choice(Rc::new(cases))),
    }
}

/// That the chosen list holds an item, if each of the lists is known.
pub fn holds_item(circuit: &mut Circuit, lists: &[Item], item: &Value) -> Grounded<Option<Bit>> {
    circuit.spend(lists.len())?;
    let mut holders = Vec::new();
    for case in lists {
        let Some(list) = case.value.known().and_then(Value::as_list) else { return Ok(None) };
        holders.extend(list.position(item).map(|_| case.guard));
    }
    circuit.meter.long_literals += holders.len();
    Ok(Some(if holders.len() == lists.len() { Bit::TRUE } else { circuit.model.any(holders) }))
}

/// Spells out inner choices, and joins the cases that have the same known value.
fn gather(circuit: &mut Circuit, cases: Vec<Item>) -> Grounded<Vec<Item>> {
    circuit.spend(cases.len())?;
    let mut gathered: Vec<(Vec<Bit>, Symbolic)> = Vec::new();
    let mut seen = FxHashMap::default();
    let mut add = |guard: Bit, value: Symbolic| {
        if guard == Bit::FALSE {
            return;
        }
        let at = match value.known() {
            Some(known) => *seen.entry(known.clone()).or_insert(gathered.len()),
            None => gathered.len(),
        };
        match gathered.get_mut(at) {
            Some((guards, _)) => guards.push(guard),
            None => gathered.push((vec![guard], value)),
        }
    };
    for Item { guard, value } in cases {
        let Symbolic::Choice(inner) = value else {
            add(guard, value);
            continue;
        };
        circuit.spend(inner.len())?;
        inner.iter().for_each(|case| add(circuit.model.and(guard, case.guard), case.value.clone()));
    }
    circuit.meter.long_literals += gathered.iter().map(|(guards, _)| guards.len()).sum::<usize>();
    Ok(gathered
        .into_iter()
        .map(|(guards, value)| Item { guard: circuit.model.any(guards), value })
        .collect())
}

fn merge_numbers(circuit: &mut Circuit, cases: &[Item]) -> Grounded<Symbolic> {
    let mut outcomes = Vec::new();
    for case in cases {
        let Some(inner) = number::number_cases(circuit, &case.value)? else {
            let mut total = Linear::default();
            for case in cases {
                let part = number::guarded_linear(circuit, case.guard, &case.value)?;
                number::add_to(circuit, &mut total, &part, 1)?;
            }
            return number::finish(circuit, total);
        };
        outcomes.extend(
            inner.into_iter().map(|(value, bit)| (value, circuit.model.and(case.guard, bit))),
        );
    }
    number::derive(circuit, outcomes)
}

/// Every known value that this could be. For a list there can be exponentially many, so this
/// is the last resort, which lets any operation run on any value.
pub fn known_cases(circuit: &mut Circuit, value: &Symbolic) -> Grounded<Vec<Item>> {
    let case = |guard, value| Item { guard, value: Symbolic::Known(value) };
    Ok(match value {
        Symbolic::Known(_) => vec![Item::certain(value.clone())],
        Symbolic::Truth(bit) => {
            vec![case(*bit, Value::Truth(true)), case(!*bit, Value::Truth(false))]
        }
        Symbolic::Symbol(_) => (number::all_number_cases(circuit, value)?.into_iter())
            .map(|(symbol, bit)| case(bit, Value::Symbol(SymbolId(symbol as u32))))
            .collect(),
        _ if value.is_number() => (number::all_number_cases(circuit, value)?.into_iter())
            .map(|(number, bit)| case(bit, Value::Number(number)))
            .collect(),
        Symbolic::Choice(cases) => {
            let mut known = Vec::new();
            for outer in cases.iter() {
                for inner in known_cases(circuit, &outer.value)? {
                    known
                        .push(Item { guard: circuit.model.and(outer.guard, inner.guard), ..inner });
                }
            }
            gather(circuit, known)?
        }
        Symbolic::Shape(cells) | Symbolic::Form(cells) => {
            let likeness = super::graph::oracle::likeness_of([value]);
            let lists = known_cases(circuit, cells)?;
            let shapes = lists.iter().filter_map(|Item { guard, value }| {
                let cells: Vec<_> = value.known()?.as_list()?.places().collect();
                Some(case(*guard, Value::Shape(circuit.board.moved_shape(&cells, likeness).into())))
            });
            let shapes = shapes.collect();
            gather(circuit, shapes)?
        }
        list => known_lists(circuit, list)?,
    })
}

fn known_lists(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Vec<Item>> {
    let mut lists = vec![(Bit::TRUE, Vec::new())];
    for item in list::items(circuit, list)?.iter() {
        let cases = known_cases(circuit, &item.value)?;
        let (mut longer, mut held) = (Vec::new(), 0);
        for (guard, values) in lists {
            held += (cases.len() + 1) * (values.len() + 4);
            circuit.allow_items(held, cases.len())?;
            for case in &cases {
                let values = values.iter().chain(case.value.known()).cloned().collect();
                longer.push((circuit.model.all([guard, item.guard, case.guard]), values));
            }
            longer.push((circuit.model.and(guard, !item.guard), values));
        }
        longer.retain(|(guard, _)| *guard != Bit::FALSE);
        lists = longer;
    }
    let known = |(guard, values): (Bit, Vec<Value>)| Item {
        guard,
        value: Symbolic::Known(Value::List(values.into())),
    };
    gather(circuit, lists.into_iter().map(known).collect())
}
