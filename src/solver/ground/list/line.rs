//! Runs and patterns along a line: `split`, `blocks` and `matches`.
//!
//! A pattern is its automaton unrolled along the list, with a bit for each state at each position,
//! as in the decomposition of the `regular` constraint (Pesant, 2004).

use std::rc::Rc;

use puz_base::source::Diagnostic;
use puz_language::eval::Pattern;

use super::sequence;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::number::{self, comparison, relation};
use crate::ground::rewrites::runs;
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::{choice, list};
use crate::model::Bit;

pub fn split(circuit: &mut Circuit, list: &Symbolic, keys: &Symbolic) -> Grounded<Symbolic> {
    let (items, keys) = (sequence::in_order(circuit, list)?, sequence::in_order(circuit, keys)?);
    if let Some(runs) = runs::split(circuit, &items, &keys) {
        return Ok(runs);
    }
    let guard = |list: &[Item], at: usize| list.get(at).map_or(Bit::FALSE, |item| item.guard);
    let mut follows = Vec::new();
    for at in 0..items.len().max(keys.len()) {
        let uneven = circuit.model.xor(guard(&items, at), guard(&keys, at));
        circuit.need(!uneven)?;
        follows.push(match (at.checked_sub(1).and_then(|before| keys.get(before)), keys.get(at)) {
            (Some(before), Some(key)) => comparison::equal(circuit, &before.value, &key.value)?,
            _ => Bit::FALSE,
        });
    }
    let is_gapless = follows.iter().all(|bit| bit.as_constant().is_some());
    Ok(Symbolic::list(segments(circuit, &items, &follows)?, is_gapless))
}

/// The longest stretches of items in which each but the first `follows` the one before it.
pub fn segments(circuit: &mut Circuit, items: &[Item], follows: &[Bit]) -> Grounded<Vec<Item>> {
    let mut segments = Vec::new();
    for (start, first) in items.iter().enumerate() {
        let guard = circuit.model.and(first.guard, !follows[start]);
        if guard == Bit::FALSE {
            continue;
        }
        let (mut members, mut going) = (vec![Item::certain(first.value.clone())], Bit::TRUE);
        for (item, &follows) in items.iter().zip(follows).skip(start + 1) {
            let next = circuit.model.and(follows, item.guard);
            going = circuit.model.and(going, next);
            if going == Bit::FALSE {
                break;
            }
            members.push(Item { guard: going, value: item.value.clone() });
        }
        circuit.spend(members.len())?;
        segments.push(Item { guard, value: Symbolic::list(members, true) });
    }
    Ok(segments)
}

pub fn blocks(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Symbolic> {
    let bits = sequence::in_order(circuit, list)?
        .into_iter()
        .map(|item| circuit.model.and(item.guard, item.value.bit()));
    Ok(Symbolic::Blocks(Rc::new(bits.collect())))
}

pub fn block_items(circuit: &mut Circuit, bits: &[Bit]) -> Grounded<Vec<Item>> {
    let mut blocks = Vec::new();
    for start in 0..bits.len() {
        let before = start.checked_sub(1).map_or(Bit::FALSE, |before| bits[before]);
        let (mut going, mut lengths) = (Bit::TRUE, Vec::new());
        for (&next, length) in bits[start + 1..].iter().chain(&[Bit::FALSE]).zip(1..) {
            lengths.push((length, circuit.model.and(going, !next)));
            going = circuit.model.and(going, next);
        }
        blocks.push(Item {
            guard: circuit.model.and(bits[start], !before),
            value: number::derive(circuit, lengths)?,
        });
    }
    Ok(blocks)
}

/// Runs the pattern's automaton over the list, with a bit for each state that it can be in.
pub fn matches(circuit: &mut Circuit, list: &Symbolic, pattern: &str) -> Grounded<Bit> {
    let pattern = Pattern::parse(pattern, &circuit.board.symbols)
        .map_err(|problem| Diagnostic::at(circuit.provenance.operation, problem))?;
    let mut states = vec![Bit::FALSE; pattern.states];
    states[0] = Bit::TRUE;
    for item in list::present_items(circuit, list)? {
        let cases = choice::known_cases(circuit, &item.value)?;
        circuit.spend(pattern.moves.len() * cases.len())?;
        let mut ways: Vec<_> =
            states.iter().map(|&state| vec![circuit.model.and(state, !item.guard)]).collect();
        for (from, set, to) in pattern.moves.iter().filter(|(from, ..)| states[*from] != Bit::FALSE)
        {
            let fitting = |case: &Item| case.value.known().is_some_and(|value| set.contains(value));
            let fits = match relation::axes(circuit, [&item.value])
                .filter(|axes| number::size(circuit, axes[0]) == cases.len())
            {
                Some(axes) if matches!(item.value, Symbolic::Integer(_) | Symbolic::Symbol(_)) => {
                    relation::relation(circuit, &axes, cases.iter().map(fitting).collect())
                }
                _ => circuit
                    .model
                    .any(cases.iter().filter(|case| fitting(case)).map(|case| case.guard)),
            };
            ways[*to].push(circuit.model.all([states[*from], item.guard, fits]));
        }
        states = ways.into_iter().map(|ways| circuit.model.any(ways)).collect();
    }
    Ok(circuit.model.any(
        states
            .into_iter()
            .zip(&pattern.accepting)
            .filter_map(|(state, &accepts)| accepts.then_some(state)),
    ))
}
