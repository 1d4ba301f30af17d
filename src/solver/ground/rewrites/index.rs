//! Runs the hash joins that the pass on the rules has planned.

use puz_language::board::{List, Value};
use puz_language::program::{Builtin, Expression};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::ground::circuit::Grounded;
use crate::ground::circuit::definedness::Partial;
use crate::ground::list::{self, sequence};
use crate::ground::operation;
use crate::ground::rules::Grounder;
use crate::ground::symbolic::{GuardedList, Items, Symbolic};
use crate::model::Bit;
use crate::optimise::rewrite::join::{self, Join};
use crate::optimise::rewrite::term;

/// A list no longer than this is as quick to go through as to index.
const SHORT_LIST: usize = 12;

/// Where each key stands in one list.
pub struct Index {
    list: Items,
    positions: FxHashMap<Value, Vec<u32>>,
    /// The items whose keys are not known, which any probe might match.
    unkeyed: Vec<u32>,
}

/// The value of a loop's `list`, less the items that can't matter to its `body`.
pub fn relevant<'a>(
    grounder: &mut Grounder<'a>,
    list: &'a Expression,
    body: &'a Expression,
) -> Grounded<Symbolic> {
    let Some(join) = grounder.plan.joins.get(&(body as *const _)) else {
        return grounder.value(list);
    };
    let paired = term::arguments(list, Builtin::Pairs).map(|arguments| &arguments[0]);
    let value = grounder.value(paired.unwrap_or(list))?;
    let items = match &value {
        Symbolic::Known(_) | Symbolic::List(_) => Some(list::items(&mut grounder.circuit, &value)?),
        _ => None,
    };
    let Some(items) = items.filter(|items| items.len() > SHORT_LIST) else {
        return match paired {
            Some(_) => operation::apply(&mut grounder.circuit, Builtin::Pairs, &[value], list.span),
            None => Ok(value),
        };
    };
    grounder.circuit.rewrites(&join::REWRITE);
    let mut kept = Vec::new();
    if paired.is_none() {
        let Some(found) = search(grounder, join, &items)? else { return Ok(value) };
        kept.extend(found.into_iter().map(|at| items.get(at as usize)));
    } else {
        for (at, first) in (0..).zip(items.iter()) {
            let found = grounder.with_local(first.value.clone(), |it| search(it, join, &items))?;
            let found = found.unwrap_or_else(|| (at..items.len() as u32).collect());
            grounder.circuit.allow_items(kept.len(), found.len())?;
            for second in found.into_iter().filter(|&second| second > at) {
                let pair = [&first, &items.get(second as usize)];
                kept.push(sequence::bundle(&mut grounder.circuit, pair.into_iter()));
            }
        }
    }
    Ok(Symbolic::List(GuardedList::new(kept, false)))
}

/// The positions that the join finds, rising. `None` stands for all of them.
fn search<'a>(
    grounder: &mut Grounder<'a>,
    join: &'a Join,
    items: &Items,
) -> Grounded<Option<Vec<u32>>> {
    let mut found = Vec::new();
    match join {
        Join::Lookup { keys, probes } => {
            let Some(probes) = possible_items(grounder, probes)? else { return Ok(None) };
            let index = index(grounder, keys, items)?;
            found.extend(&index.unkeyed);
            found.extend(probes.iter().filter_map(|probe| index.positions.get(probe)).flatten());
        }
        Join::Union(joins) => {
            for join in joins {
                let Some(more) = search(grounder, join, items)? else { return Ok(None) };
                found.extend(more);
            }
        }
        Join::Intersection(joins) => {
            let all = joins.iter().map(|join| search(grounder, join, items));
            let all: Vec<_> = all.collect::<Grounded<_>>()?;
            return Ok(all.into_iter().flatten().reduce(|mut common, others| {
                common.retain(|at| others.binary_search(at).is_ok());
                common
            }));
        }
    }
    grounder.circuit.spend(found.len() / 4)?;
    found.sort_unstable();
    found.dedup();
    Ok(Some(found))
}

fn index<'a, 'g>(
    grounder: &'g mut Grounder<'a>,
    keys: &'a Expression,
    items: &Items,
) -> Grounded<&'g Index> {
    let address = keys as *const _;
    if !grounder.memo.indices.get(&address).is_some_and(|index| index.list.is(items)) {
        let mut index =
            Index { list: items.clone(), positions: FxHashMap::default(), unkeyed: Vec::new() };
        for (at, item) in (0..).zip(items.iter()) {
            match grounder.with_frame(smallvec![item.value], |it| possible_items(it, keys))? {
                Some(keys) => keys
                    .iter()
                    .for_each(|key| index.positions.entry(key.clone()).or_default().push(at)),
                None => index.unkeyed.push(at),
            }
        }
        grounder.memo.indices.insert(address, index);
    }
    Ok(&grounder.memo.indices[&address])
}

/// All that a list could hold, if that is known and defined and has no wild card.
fn possible_items<'a>(grounder: &mut Grounder<'a>, list: &'a Expression) -> Grounded<Option<List>> {
    let value = grounder.suppose(true, |it| it.apart(|it| it.value(list)))?;
    let items = match value {
        Some((Symbolic::Known(Value::List(list)), Bit::TRUE)) => Some(list),
        Some((Symbolic::Run(run), Bit::TRUE)) => {
            run.possible_values().map(|it| it.known().cloned()).collect()
        }
        Some((Symbolic::List(list), Bit::TRUE)) => {
            let cases = list.items.iter().flat_map(|item| match &item.value {
                Symbolic::Choice(cases) => &cases[..],
                _ => std::slice::from_ref(item),
            });
            cases.map(|case| case.value.known().cloned()).collect()
        }
        _ => None,
    };
    Ok(items.filter(|items| !items.has_absent()))
}
