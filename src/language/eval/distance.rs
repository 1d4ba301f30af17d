//! The length of a shortest way, by a breadth-first search.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtin::Call;
use super::{Fault, graph};
use crate::board::{Place, Value};

pub(super) fn apply(call: &Call) -> Result<Value, Fault> {
    let (from, to) = (call.place(0)?, call.place(1)?);
    let mut unseen = FxHashSet::from_iter(call.list(2)?.places());
    let joins = call.arguments.get(3).and_then(Value::as_list);
    let mut joined: FxHashMap<Place, Vec<Place>> = FxHashMap::default();
    for [one, other] in joins.map_or(Ok(Vec::new()), |joins| graph::joins(call, joins))? {
        joined.entry(one).or_default().push(other);
        joined.entry(other).or_default().push(one);
    }
    let mut pending = VecDeque::from_iter(unseen.take(&from).map(|from| (from, 0)));
    while let Some((place, steps)) = pending.pop_front() {
        if place == to {
            return Ok(Value::Number(steps));
        }
        let next = match joins {
            Some(_) => joined.remove(&place).unwrap_or_default(),
            None => call.board.neighbours(place).collect(),
        };
        pending.extend(next.into_iter().filter(|it| unseen.remove(it)).map(|it| (it, steps + 1)));
    }
    Err(call.undefined())
}
