//! One form for the runs along a line, whether they came from `split`, `groups` or `blocks`.
//!
//! A line that is split by a condition has a run of true and a run of false that might start at each
//! place, so that a filter on either kind folds away. A list of the lengths of all the runs of one
//! kind is then seen to be `blocks`, which is compared with a clue as a whole. Sound because that is
//! recognised by the very bits that `blocks` would make.

use std::cell::OnceCell;
use std::rc::Rc;

use puz_language::board::Value;

use super::deferred::Deferred;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::list::line;
use crate::ground::symbolic::{GuardedList, Item, Symbolic};
use crate::model::{Bit, Model};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "runs-as-blocks",
    summary: "reads the lengths of a line's runs as `blocks`",
    preserves: Preserves::EVERYTHING,
};

/// Patterns are unrolled for clues of up to so many cells.
const LONGEST_CLUE: i64 = 400;

/// Items, each with the bit under which it is in a run, and that which links it to the one before.
#[derive(Debug)]
struct Line {
    items: Vec<Item>,
    links: Vec<Bit>,
}

/// The items of a line from `start` on, for as long as they are in and linked.
///
/// Laying out every run of a line is quadratic, so each waits until its items are asked for.
#[derive(Debug)]
pub struct Run {
    line: Rc<Line>,
    start: usize,
    items: OnceCell<Rc<GuardedList>>,
}

impl Run {
    pub fn first(&self) -> &Symbolic {
        &self.line.items[self.start].value
    }

    /// All that it could hold.
    pub fn possible_values(&self) -> impl Iterator<Item = &Symbolic> {
        let items = self.line.items[self.start..].iter();
        items.take_while(|item| item.guard != Bit::FALSE).map(|item| &item.value)
    }

    pub fn items(&self, circuit: &mut Circuit) -> Grounded<Rc<GuardedList>> {
        if let Some(items) = self.items.get() {
            return Ok(items.clone());
        }
        let (mut items, mut going) = (vec![Item::certain(self.first().clone())], Bit::TRUE);
        for (item, &link) in self.line.items.iter().zip(&self.line.links).skip(self.start + 1) {
            going = circuit.model.all([going, link, item.guard]);
            if going == Bit::FALSE {
                break;
            }
            items.push(Item { guard: going, value: item.value.clone() });
        }
        circuit.spend(items.len())?;
        Ok(self.items.get_or_init(|| GuardedList::new(items, true)).clone())
    }
}

impl Line {
    fn starts_at(&self, model: &mut Model, start: usize) -> Bit {
        let before = start.checked_sub(1).map_or(Bit::FALSE, |before| self.items[before].guard);
        let continues = model.and(before, self.links[start]);
        model.and(self.items[start].guard, !continues)
    }
}

/// For each item, the run that starts there.
pub fn starting_at_each(circuit: &mut Circuit, items: Vec<Item>, links: Vec<Bit>) -> Vec<Item> {
    let line = Rc::new(Line { items, links });
    let run = |start| Item {
        guard: line.starts_at(&mut circuit.model, start),
        value: Symbolic::Run(Rc::new(Run { line: line.clone(), start, items: OnceCell::new() })),
    };
    (0..line.items.len()).map(run).collect()
}

/// `split`, if all the items are there and their keys are conditions.
pub fn split(circuit: &mut Circuit, items: &[Item], keys: &[Item]) -> Option<Symbolic> {
    let is_readable = |item: &Item| {
        item.value.is_truth() || matches!(item.value, Symbolic::Known(Value::Place(_)))
    };
    let is_plain = items.len() == keys.len()
        && items.iter().chain(keys).all(|item| item.guard == Bit::TRUE)
        && keys.iter().all(|key| key.value.is_truth())
        && keys.iter().any(|key| key.value.known().is_none());
    if !is_plain
        || circuit.lists_have_absent_items && !items.iter().all(is_readable)
        || !circuit.optimiser.allows(&REWRITE)
    {
        return None;
    }
    let [trues, falses] = [false, true].map(|negated| {
        let guarded = |(item, key): (&Item, &Item)| Item {
            guard: key.value.bit().negated_if(negated),
            value: item.value.clone(),
        };
        let items: Vec<_> = items.iter().zip(keys).map(guarded).collect();
        let links = vec![Bit::TRUE; items.len()];
        starting_at_each(circuit, items, links)
    });
    let runs = trues.into_iter().zip(falses).flat_map(|(first, second)| [first, second]);
    Some(Symbolic::list(runs.collect(), false))
}

/// The bits of which `list` is the `blocks`, if it is.
pub fn block_bits(circuit: &mut Circuit, list: &Symbolic) -> Option<Rc<Vec<Bit>>> {
    fn run_of(length: &Item) -> Option<&Run> {
        let Symbolic::Deferred(deferred) = &length.value else { return None };
        if let Deferred::Length(Symbolic::Run(run)) = &**deferred { Some(run) } else { None }
    }
    let list = match list {
        Symbolic::Blocks(bits) => return Some(bits.clone()),
        Symbolic::List(list) => list,
        _ => return None,
    };
    let line = &run_of(list.items.first()?)?.line;
    let mut lengths = list.items.iter();
    for start in 0..line.items.len() {
        let guard = line.starts_at(&mut circuit.model, start);
        if guard != Bit::FALSE {
            let run = run_of(lengths.next().filter(|length| length.guard == guard)?)?;
            (run.start == start && Rc::ptr_eq(&run.line, line)).then_some(())?;
        }
    }
    let is_plain = line.links.iter().all(|&link| link == Bit::TRUE);
    (is_plain && lengths.next().is_none() && circuit.rewrites(&REWRITE))
        .then(|| Rc::new(line.items.iter().map(|item| item.guard).collect()))
}

/// That the `blocks` of a line are a known clue, as one automaton along the line. A `?` is any run.
pub fn equal_to_clue(
    circuit: &mut Circuit,
    list: &Symbolic,
    clue: &Symbolic,
) -> Grounded<Option<Bit>> {
    let clue = clue.known().and_then(Value::as_list).filter(|_| circuit.optimiser.allows(&REWRITE));
    let Some((clue, bits)) = clue.and_then(|clue| Some((clue, block_bits(circuit, list)?))) else {
        return Ok(None);
    };
    let (mut runs, mut cells) = (Vec::new(), 0i64);
    for length in clue.iter().map(Value::as_number) {
        if length.is_some_and(|length| length < 1) {
            return Ok(Some(Bit::FALSE));
        }
        cells = cells.saturating_add(length.unwrap_or(1)).saturating_add(1);
        runs.push(length.map_or("1+".into(), |length| format!("1{{{length}}}")));
    }
    if cells > LONGEST_CLUE {
        return Ok(None);
    }
    circuit.rewrites(&REWRITE);
    let line = Symbolic::list_of(bits.iter().map(|&bit| Symbolic::truth(bit)));
    line::matches(circuit, &line, &format!("0* {} 0*", runs.join(" 0+ "))).map(Some)
}
