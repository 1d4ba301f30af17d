//! The built-in operations on trails and segments.

use rustc_hash::FxHashMap;

use super::Fault;
use super::builtin::Call;
use crate::board::{List, Place, Value};
use crate::grid::Point;
use crate::program::Builtin::*;

pub(super) fn apply(call: &Call) -> Result<Value, Fault> {
    let board = call.board;
    let ends = |position| {
        let ends = board.ends(call.place(position)?).ok_or_else(|| call.undefined())?;
        Ok::<_, Fault>(ends.map(|end| board.point(end)))
    };
    Ok(match call.builtin {
        Trail => Value::List(trail(call)?),
        Segments => {
            let mut places = call.places(0)?;
            places.retain(|&place| board.contains(place));
            places.sort_unstable();
            places.dedup();
            call.allow((places.len() as u128).pow(2) / 2, 0)?;
            let from = |index: usize| {
                let (one, later) = (places[index], &places[index + 1..]);
                later.iter().filter_map(move |&other| board.segment(one, other))
            };
            Value::List((0..places.len()).flat_map(from).collect())
        }
        Intersect => {
            let parts = |line, [one, other]: [Point; 2]| side(line, one) * side(line, other) < 0;
            let (one, other) = (ends(0)?, ends(1)?);
            Value::Truth(parts(one, other) && parts(other, one))
        }
        _ => {
            let ([from, to], point) = (ends(0)?, board.point(call.place(1)?));
            let is_between = from.min(to) < point && point < from.max(to);
            Value::Truth(is_between && side([from, to], point) == 0)
        }
    })
}

/// 1 or -1 for the side of a line on which a point lies, and 0 if it lies on it.
fn side([from, to]: [Point; 2], point: Point) -> i64 {
    let (along, toward) = (to - from, point - from);
    (i64::from(along.x) * i64::from(toward.y) - i64::from(along.y) * i64::from(toward.x)).signum()
}

fn trail(call: &Call) -> Result<List, Fault> {
    let mut next = FxHashMap::<Place, Place>::default();
    for step in call.list(1)?.iter().rev() {
        match step.as_list().map(|pair| &pair[..]) {
            Some(&[Value::Place(from), Value::Place(to)]) => {
                next.extend((from != to).then_some((from, to)))
            }
            _ => return Err(call.undefined()),
        }
    }
    let places = std::iter::successors(Some(call.place(0)?), |place| next.get(place).copied());
    // A trail that ends takes each step at most once.
    let trail = List::from_iter(places.take(next.len() + 2));
    if trail.len() > next.len() + 1 { Err(call.undefined()) } else { Ok(trail) }
}
