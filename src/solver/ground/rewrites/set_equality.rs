//! Two lists of places in reading order are equal just when they have the same members.
//!
//! So are two lists of directions in that order. That needs no count of the position at which each item stands.

use std::collections::BTreeMap;

use puz_language::board::Value;

use crate::ground::circuit::{Circuit, logic};
use crate::ground::symbolic::{Item, Items};
use crate::model::Bit;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "equal-sets",
    summary: "compares two lists of places member by member",
    preserves: Preserves::EVERYTHING,
};

pub fn equal(circuit: &mut Circuit, first: &Items, second: &Items) -> Option<Bit> {
    let members = |items: &Items| {
        let member = |item: Item| match *item.value.known()? {
            Value::Place(place) => Some(((place.y, place.x), item.guard)),
            Value::Direction(way) => Some(((way.down, way.right), item.guard)),
            _ => None,
        };
        let members: Vec<_> = items.iter().map(member).collect::<Option<_>>()?;
        members.is_sorted_by(|earlier, later| earlier.0 < later.0).then_some(members)
    };
    let mut guards = BTreeMap::new();
    for (side, members) in [members(first)?, members(second)?].into_iter().enumerate() {
        for (place, guard) in members {
            guards.entry(place).or_insert([Bit::FALSE; 2])[side] = guard;
        }
    }
    circuit.rewrites(&REWRITE).then(|| {
        let model = &mut circuit.model;
        let agreements: Vec<_> =
            guards.into_values().map(|[a, b]| logic::iff(model, a, b)).collect();
        model.all(agreements)
    })
}
