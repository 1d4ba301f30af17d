//! The support encoding of "this unknown place is in that unknown list" (Gent, 2002).
//!
//! Each case of the list names the cases of the place that are in it, so that fixing either narrows
//! the other. Sound because exactly one case of each holds.

use puz_language::board::Value;
use rustc_hash::FxHashMap;

use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::symbolic::Symbolic;
use crate::model::Bit;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "supports",
    summary: "ties two unknown places by the choices that each leaves the other",
    preserves: Preserves::EVERYTHING,
};

pub fn contains(circuit: &mut Circuit, list: &Symbolic, item: &Symbolic) -> Grounded<Option<Bit>> {
    let (Symbolic::Choice(lists), Symbolic::Choice(items)) = (list, item) else { return Ok(None) };
    let is_known = lists.iter().chain(items.iter()).all(|case| case.value.known().is_some());
    if !is_known || !circuit.rewrites(&REWRITE) {
        return Ok(None);
    }
    let positions: FxHashMap<_, _> = items.iter().map(|case| case.value.known()).zip(0..).collect();
    let mut holders = vec![Vec::new(); items.len()];
    let mut conditions = Vec::new();
    for case in lists.iter() {
        let members = case.value.known().and_then(Value::as_list).map_or(&[][..], |list| list);
        circuit.spend(members.len())?;
        let found: Vec<usize> =
            members.iter().filter_map(|it| positions.get(&Some(it)).copied()).collect();
        found.iter().for_each(|&at| holders[at].push(case.guard));
        conditions
            .push(circuit.model.any(found.iter().map(|&at| items[at].guard).chain([!case.guard])));
    }
    for (case, holders) in items.iter().zip(holders) {
        conditions.push(circuit.model.any(holders.into_iter().chain([!case.guard])));
    }
    Ok(Some(circuit.model.all(conditions)))
}
