//! "Each item equals the next" is "at most one value occurs", which needs no positions.
//!
//! Sound because equality is transitive where there are no wild cards. For the same reason, all of
//! every group agree just when the two ends of each join do.

use puz_language::program::{Builtin, Expression};

use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::graph::group::{self, Group};
use crate::ground::graph::weight;
use crate::ground::list::aggregate;
use crate::ground::number::{comparison, sum};
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::Bit;
use crate::optimise::rewrite::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "same-values",
    summary: "reads `same` of a group as one value among its members",
    preserves: Preserves::EVERYTHING,
};

/// The list, if `every` item of `list` meeting `body` says that its items are all equal.
pub fn subject<'a>(
    list: &'a Expression,
    body: &Expression,
    depth: usize,
) -> Option<&'a Expression> {
    let [items, length] = term::arguments(list, Builtin::Stretches)? else { return None };
    let is_item = |side: &Expression, position| {
        let pair = term::arguments(side, Builtin::Unpack { position, length: 2 });
        pair.is_some_and(|pair| term::is_local(&pair[0], depth as u32))
    };
    let compares = term::equated(body)?.into_iter().any(|(a, b)| is_item(a, 1) && is_item(b, 2));

    (compares && term::as_number(length) == Some(2)).then_some(items)
}

/// `None` where the items' positions are known, and comparing neighbours is best.
pub fn all_equal(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Option<Bit>> {
    if circuit.lists_have_absent_items || !circuit.optimiser.allows(&REWRITE) {
        return Ok(None);
    }
    let is_certain_group =
        |item: &Item| item.guard == Bit::TRUE && matches!(item.value, Symbolic::Group(_));
    let occurring = match list {
        Symbolic::Group(group) if let Some(equal) = like_the_start(circuit, group)? => {
            circuit.rewrites(&REWRITE);
            return Ok(Some(equal));
        }
        Symbolic::Group(group) => weight::by_value(circuit, group, 1)?,
        // The search follows a group from each start that is compared, so one start serves all.
        Symbolic::List(list)
            if let [first, others @ ..] = &list.items[..]
                && list.items.iter().all(is_certain_group) =>
        {
            circuit.rewrites(&REWRITE);
            let equal = |other: &Item| comparison::equal(circuit, &first.value, &other.value);
            let equal: Vec<_> = others.iter().map(equal).collect::<Grounded<_>>()?;
            return Ok(Some(circuit.model.all(equal)));
        }
        Symbolic::List(list) if !list.gapless => aggregate::holders(circuit, &list.items)?
            .map(|holders| holders.into_values().map(|bits| circuit.model.any(bits)).collect()),
        _ => None,
    };
    let Some(occurring) = occurring.filter(|_| circuit.rewrites(&REWRITE)) else { return Ok(None) };
    sum::count_within(circuit, occurring, 0, 1).map(Some)
}

/// That a group's start agrees with the nodes that it is joined to, if it stands for all its members.
pub fn along_joins(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Option<Bit>> {
    let Symbolic::Group(group) = list else { return Ok(None) };
    let (id, items) = (group.members.graph, &group.members.items);
    let is_whole = || items.iter().all(|item| item.guard == Bit::TRUE);
    let stands_for_all = group.ticket.as_ref().is_some_and(|ticket| ticket.get());
    if !stands_for_all
        || circuit.lists_have_absent_items
        || !is_whole()
        || !circuit.rewrites(&REWRITE)
    {
        return Ok(None);
    }
    let (start, edges) = (group.starts[0], &circuit.model.graphs[id.index()].edges);
    let later = edges[edges.partition_point(|edge| edge.0 < start)..]
        .iter()
        .take_while(|edge| edge.0 == start);
    let mut agreements = Vec::new();
    for (_, other, bit) in later.copied().collect::<Vec<_>>() {
        let equal =
            comparison::equal(circuit, &items[start as usize].value, &items[other as usize].value)?;
        let on = circuit.model.graphs[id.index()].nodes[other as usize];
        agreements.push(!circuit.model.all([bit, on, !equal]));
    }
    Ok(Some(circuit.model.all(agreements)))
}

/// If the start's own value is in the list and all values are known: that no other is reached.
fn like_the_start(circuit: &mut Circuit, group: &Group) -> Grounded<Option<Bit>> {
    let (&[start], items) = (&group.starts[..], &group.members.items) else { return Ok(None) };
    let own = &items[start as usize];
    let is_known = |item: &Item| item.guard == Bit::FALSE || item.value.known().is_some();
    if own.guard != Bit::TRUE || !items.iter().all(is_known) {
        return Ok(None);
    }
    let mut apart = Vec::new();
    for (node, item) in (0..).zip(items) {
        if item.guard != Bit::FALSE && item.value.known() != own.value.known() {
            let reached = group::reaches(circuit, group, node)?;
            apart.push(!circuit.model.and(item.guard, reached));
        }
    }
    circuit.spend(items.len())?;
    Ok(Some(circuit.model.all(apart)))
}
