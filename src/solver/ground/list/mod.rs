//! Lists whose items may or may not be in them.

pub mod aggregate;
pub mod line;
pub mod sequence;
pub mod wild_cards;

use puz_language::board::Value;

use super::choice;
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::graph::group;
use crate::ground::rewrites::anchors;
use crate::ground::symbolic::{GuardedList, Item, Items, Symbolic};
use crate::model::Bit;

/// A comparison reads every item, however deep.
pub fn need_all_present(circuit: &mut Circuit, value: &Symbolic) -> Grounded<()> {
    let inner = match value {
        Symbolic::Known(Value::Absent) => return Err(Halt::Never),
        Symbolic::Known(Value::List(list)) if list.has_absent() => return Err(Halt::Never),
        Symbolic::List(list) => &list.items,
        Symbolic::Choice(cases) => cases,
        _ => return Ok(()),
    };
    inner.iter().try_for_each(|item| {
        circuit.under(item.guard, |circuit| need_all_present(circuit, &item.value)).map(drop)
    })
}

/// A list's items, for an operation that reads their values.
pub fn present_items(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Vec<Item>> {
    let items = self::items(circuit, list)?;
    let mut present = Vec::with_capacity(items.len());
    for Item { guard, value } in items.iter() {
        let value = circuit.suppose(guard != Bit::TRUE, |circuit| {
            circuit.under(guard, |circuit| choice::present(circuit, value))
        })?;
        present.extend(value.map(|value| Item { guard, value }));
    }
    Ok(present)
}

/// Lays out any list.
pub fn items(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Items> {
    let items = match list {
        Symbolic::Known(value) => {
            return Ok(Items::Known(value.as_list().cloned().unwrap_or_default()));
        }
        Symbolic::List(list) => return Ok(Items::Guarded(list.clone())),
        Symbolic::Run(run) => return run.items(circuit).map(Items::Guarded),
        Symbolic::Trail(trail) => return trail.items(circuit).map(Items::Guarded),
        Symbolic::Group(group) => group::group_items(circuit, group)?,
        Symbolic::Groups(groups) => group::leading_items(circuit, groups)?,
        Symbolic::Blocks(bits) => line::block_items(circuit, bits)?,
        Symbolic::Choice(cases) => concatenate(circuit, cases)?,
        _ => Vec::new(),
    };
    Ok(laid_out(items))
}

/// Lays out a list for a use in which it doesn't matter how often an item stands, or where.
pub fn items_with_repeats(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Items> {
    match list {
        Symbolic::Groups(groups) => Ok(laid_out(anchors::each_group(circuit, groups))),
        _ => items(circuit, list),
    }
}

pub fn concatenate(circuit: &mut Circuit, lists: &[Item]) -> Grounded<Vec<Item>> {
    let mut all = Vec::new();
    for list in lists {
        let items = self::items(circuit, &list.value)?;
        circuit.allow_items(all.len() + items.len(), items.len())?;
        all.extend(
            items
                .iter()
                .map(|item| Item { guard: circuit.model.and(list.guard, item.guard), ..item }),
        );
    }
    Ok(all)
}

fn laid_out(mut items: Vec<Item>) -> Items {
    items.retain(|item| item.guard != Bit::FALSE);
    Items::Guarded(GuardedList::new(items, false))
}
