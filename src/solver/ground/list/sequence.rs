//! Operations on lists whose order matters, though their items may or may not be in them.

use puz_language::program::Builtin;
use rustc_hash::FxHashSet;

use super::aggregate;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::number::{arithmetic, comparison};
use crate::ground::rewrites::permutation;
use crate::ground::symbolic::{Item, Items, Symbolic};
use crate::ground::{choice, list};
use crate::model::Bit;

/// For each of the first `most` positions, the items that could stand there, and when.
fn contenders(circuit: &mut Circuit, items: &Items, most: usize) -> Grounded<Vec<Vec<Item>>> {
    if items.is_gapless() {
        return Ok(items.iter().take(most).map(|item| vec![item]).collect());
    }
    let mut contenders = vec![Vec::new(); most.min(items.len())];
    // Holds at k when exactly k of the items so far are in the list.
    let mut so_far = vec![Bit::FALSE; contenders.len()];
    so_far.iter_mut().take(1).for_each(|none| *none = Bit::TRUE);
    for (index, item) in items.iter().enumerate() {
        let mut advanced = Bit::FALSE;
        circuit.spend(contenders.len().min(index + 1))?;
        for (count, cases) in so_far.iter_mut().zip(&mut contenders).take(index + 2) {
            let (here, stays) =
                (circuit.model.and(*count, item.guard), circuit.model.and(*count, !item.guard));
            cases.extend(
                (here != Bit::FALSE).then(|| Item { guard: here, value: item.value.clone() }),
            );
            *count = circuit.model.or(stays, advanced);
            advanced = here;
        }
    }
    contenders.retain(|cases| !cases.is_empty());
    Ok(contenders)
}

/// The first `most` items of the list, each at its true position.
pub fn close_gaps(circuit: &mut Circuit, items: &Items, most: usize) -> Grounded<Vec<Item>> {
    if items.is_gapless() {
        return Ok(items.iter().take(most).collect());
    }
    let mut closed = Vec::new();
    for cases in contenders(circuit, items, most)? {
        let guard = circuit.model.any(cases.iter().map(|case| case.guard));
        closed.push(Item { guard, value: choice::merge_partial(circuit, cases)? });
    }
    Ok(closed)
}

pub fn in_order(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Vec<Item>> {
    let items = list::items(circuit, list)?;
    circuit.spend(items.len())?;
    close_gaps(circuit, &items, usize::MAX)
}

fn spelt_out(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Vec<Item>> {
    let items = list::items(circuit, list)?;
    circuit.spend(items.len())?;
    Ok(items.iter().collect())
}

pub fn range(circuit: &mut Circuit, low: &Symbolic, high: &Symbolic) -> Grounded<Symbolic> {
    let (least, greatest) =
        (arithmetic::range_of(circuit, low)?.0, arithmetic::range_of(circuit, high)?.1);
    circuit.allow_items(
        usize::try_from(greatest.saturating_sub(least).max(0)).unwrap_or(usize::MAX),
        0,
    )?;
    let mut items = Vec::new();
    for value in (least..=greatest).map(Symbolic::number) {
        circuit.spend(1)?;
        let (above, below) = (
            comparison::at_most(circuit, low, &value, 0)?,
            comparison::at_most(circuit, &value, high, 0)?,
        );
        items.push(Item { guard: circuit.model.and(above, below), value });
    }
    Ok(Symbolic::list(items, low.known().is_some()))
}

pub fn index(circuit: &mut Circuit, list: &Symbolic, position: &Symbolic) -> Grounded<Symbolic> {
    if let (Symbolic::Run(run), Some(1)) = (list, position.constant()) {
        return Ok(run.first().clone());
    }
    if let (Symbolic::List(list), Some(at @ 1..)) = (list, position.constant())
        && let Some(leading @ [.., item]) = list.items.get(..at as usize)
        && leading.iter().all(|item| item.guard == Bit::TRUE)
        && !item.value.is_absent()
    {
        return choice::present(circuit, item.value.clone());
    }
    let items = list::items(circuit, list)?;
    let (least, greatest) = arithmetic::range_of(circuit, position)?;
    if least == greatest
        && !(1..=items.len() as i64).contains(&least)
        && items.iter().all(|item| item.guard == Bit::TRUE)
    {
        return Err(circuit.undefined(Builtin::Index));
    }
    let most = greatest.clamp(0, items.len() as i64) as usize;
    let mut cases = Vec::new();
    for (contenders, at) in
        self::contenders(circuit, &items, most)?.into_iter().zip(1..).filter(|&(_, at)| at >= least)
    {
        let chosen = comparison::equal(circuit, position, &Symbolic::number(at))?;
        cases.extend(
            contenders
                .into_iter()
                .map(|item| Item { guard: circuit.model.and(chosen, item.guard), ..item }),
        );
    }
    let value = choice::merge_needing_one(circuit, cases)?;
    if value.is_absent() { Err(Halt::Never) } else { choice::present(circuit, value) }
}

pub fn unpack(
    circuit: &mut Circuit,
    list: &Symbolic,
    position: u32,
    length: u32,
) -> Grounded<Symbolic> {
    let surely_fits = matches!(list, Symbolic::List(list)
        if list.items.len() == length as usize && list.items.iter().all(|it| it.guard == Bit::TRUE));
    if !surely_fits {
        let count = aggregate::count(circuit, list)?;
        if count.constant().is_some_and(|count| count != i64::from(length)) {
            return Err(circuit.undefined(Builtin::Unpack { position, length }));
        }
        let fits = comparison::equal(circuit, &count, &Symbolic::number(length.into()))?;
        circuit.need(fits)?;
    }
    index(circuit, list, &Symbolic::number(position.into()))
}

/// For each position from before the first item to after the last: whether `wanted` was met.
fn met(circuit: &mut Circuit, items: &[Item], wanted: &Symbolic) -> Grounded<Vec<Bit>> {
    let mut met = vec![Bit::FALSE];
    for here in aggregate::occurrences(circuit, items, wanted)? {
        met.push(circuit.model.or(met[met.len() - 1], here));
    }
    Ok(met)
}

pub fn position(circuit: &mut Circuit, list: &Symbolic, wanted: &Symbolic) -> Grounded<Symbolic> {
    let items = in_order(circuit, list)?;
    if permutation::are_distinct(circuit, &items) {
        let here = aggregate::occurrences(circuit, &items, wanted)?.into_iter().zip(1..);
        let cases = here.map(|(guard, at)| Item { guard, value: Symbolic::number(at) });
        return choice::merge_needing_one(circuit, cases.collect());
    }
    let met = self::met(circuit, &items, wanted)?;
    let first = |(met, at): (&[Bit], i64)| Item {
        guard: circuit.model.and(!met[0], met[1]),
        value: Symbolic::number(at),
    };
    let cases = met.windows(2).zip(1..).map(first).collect();
    choice::merge_needing_one(circuit, cases)
}

pub fn flatten(circuit: &mut Circuit, lists: &Symbolic) -> Grounded<Symbolic> {
    let lists = list::present_items(circuit, lists)?;
    Ok(Symbolic::list(list::concatenate(circuit, &lists)?, false))
}

/// The items for which `keep`, given their index, holds.
fn filter(
    circuit: &mut Circuit,
    items: &[Item],
    gapless: bool,
    mut keep: impl FnMut(&mut Circuit, usize) -> Grounded<Bit>,
) -> Grounded<Symbolic> {
    let mut kept = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        let keep = keep(circuit, index)?;
        kept.push(Item { guard: circuit.model.and(item.guard, keep), value: item.value.clone() });
    }
    Ok(Symbolic::list(kept, gapless))
}

pub fn except(circuit: &mut Circuit, list: &Symbolic, others: &Symbolic) -> Grounded<Symbolic> {
    let items = spelt_out(circuit, list)?;
    filter(circuit, &items, false, |circuit, at| {
        let value = &items[at].value;
        if value.has_absent() {
            Ok(Bit::TRUE)
        } else {
            Ok(!aggregate::contains(circuit, others, value)?)
        }
    })
}

pub fn unique(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Symbolic> {
    // Without gaps, an item's being there means that every earlier one is.
    if let Items::Guarded(list) = list::items(circuit, list)?
        && list.gapless
        && list.items.iter().all(|item| item.value.known().is_some())
    {
        circuit.spend(list.items.len())?;
        #[allow(clippy::mutable_key_type, reason = "a list's lazy index takes no part in its hash")]
        let mut seen = FxHashSet::default();
        let firsts = list.items.iter().filter(|item| seen.insert(item.value.known()));
        return Ok(Symbolic::list(firsts.cloned().collect(), true));
    }
    let items = spelt_out(circuit, list)?;
    filter(circuit, &items, false, |circuit, at| {
        let earlier = aggregate::occurrences(circuit, &items[..at], &items[at].value)?;
        Ok(!circuit.model.any(earlier))
    })
}

pub fn take(circuit: &mut Circuit, list: &Symbolic, count: &Symbolic) -> Grounded<Symbolic> {
    let items = list::items(circuit, list)?;
    let most = arithmetic::range_of(circuit, count)?.1.clamp(0, items.len() as i64) as usize;
    let items = close_gaps(circuit, &items, most)?;
    filter(circuit, &items, true, |circuit, at| {
        comparison::at_most(circuit, &Symbolic::number(at as i64), count, 1)
    })
}

pub fn after(circuit: &mut Circuit, list: &Symbolic, wanted: &Symbolic) -> Grounded<Symbolic> {
    let items = spelt_out(circuit, list)?;
    let met = self::met(circuit, &items, wanted)?;
    filter(circuit, &items, false, |_, at| Ok(met[at]))
}

pub fn between(
    circuit: &mut Circuit,
    list: &Symbolic,
    first: &Symbolic,
    second: &Symbolic,
) -> Grounded<Symbolic> {
    let items = spelt_out(circuit, list)?;
    let are_same = comparison::equal(circuit, first, second)?;
    let (first, here) =
        (met(circuit, &items, first)?, aggregate::occurrences(circuit, &items, second)?);
    // Of two equal ends, the second is the next occurrence after the first.
    let mut second = vec![Bit::FALSE];
    for (at, here) in here.into_iter().enumerate() {
        let counts = circuit.model.or(!are_same, first[at]);
        let here = circuit.model.and(here, counts);
        second.push(circuit.model.or(second[at], here));
    }
    let both = circuit.model.and(first[items.len()], second[items.len()]);
    filter(circuit, &items, false, |circuit, at| {
        let ways = [
            circuit.model.and(first[at], !second[at + 1]),
            circuit.model.and(second[at], !first[at + 1]),
        ];
        let inside = circuit.model.any(ways);
        Ok(circuit.model.and(inside, both))
    })
}

/// A list of all of `members`, which is in its own list only while they all are in theirs.
pub fn bundle<'i>(circuit: &mut Circuit, members: impl Iterator<Item = &'i Item> + Clone) -> Item {
    let guard = circuit.model.all(members.clone().map(|item| item.guard));
    Item { guard, value: Symbolic::list_of(members.map(|item| item.value.clone())) }
}

pub fn stretches(circuit: &mut Circuit, list: &Symbolic, length: i64) -> Grounded<Symbolic> {
    let Ok(length @ 1..) = usize::try_from(length) else { return Ok(Symbolic::list_of([])) };
    let items = in_order(circuit, list)?;
    let size = items.windows(length).len().saturating_mul(length);
    circuit.allow_items(size, size)?;
    Ok(Symbolic::list(
        items.windows(length).map(|stretch| bundle(circuit, stretch.iter())).collect(),
        true,
    ))
}

pub fn pairs(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Symbolic> {
    let items = spelt_out(circuit, list)?;
    circuit.allow_items(items.len().saturating_mul(items.len()) / 2, 0)?;
    let mut pairs = Vec::new();
    for (index, first) in items.iter().enumerate() {
        circuit.spend(items.len())?;
        pairs.extend(
            items[index + 1..].iter().map(|second| bundle(circuit, [first, second].into_iter())),
        );
    }
    Ok(Symbolic::list(pairs, false))
}

pub fn zip(circuit: &mut Circuit, first: &Symbolic, second: &Symbolic) -> Grounded<Symbolic> {
    let (first, second) = (in_order(circuit, first)?, in_order(circuit, second)?);
    let pairs = first
        .iter()
        .zip(&second)
        .map(|(first, second)| bundle(circuit, [first, second].into_iter()));
    Ok(Symbolic::list(pairs.collect(), true))
}

pub fn subsets(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Symbolic> {
    let items = spelt_out(circuit, list)?;
    let count = 1usize << items.len().min(30);
    circuit.allow_items(count.saturating_mul(items.len().max(2) / 2), 0)?;
    let mut subsets = Vec::new();
    for counter in 1..count {
        circuit.spend(items.len())?;
        let members = items.iter().enumerate().filter(|&(at, _)| counter >> at & 1 == 1);
        subsets.push(bundle(circuit, members.map(|(_, item)| item)));
    }
    Ok(Symbolic::list(subsets, false))
}
