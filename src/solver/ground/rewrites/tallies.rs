//! Puts together what several rules say of how many marked places a part holds.
//!
//! Two rules that mark the same places bound the same tally, however each words it. If there are as
//! many parts as marks, the pigeonhole principle turns "at least one" or "at most one" into both.

use puz_language::board::{Place, Value};
use puz_language::program::Expression;

use crate::ground::circuit::Grounded;
use crate::ground::circuit::definedness::Partial;
use crate::ground::rules::Grounder;
use crate::ground::symbolic::Symbolic;
use crate::optimise::rewrite::Bounds;

pub struct Weighed<'a> {
    /// For each place. None is negative.
    pub weights: Vec<i64>,
    pub least: i64,
    pub most: i64,
    pub source: &'a Bounds,
}

/// `is_covered` says which of the `places` are sure to be in a part.
pub fn weigh<'a>(
    grounder: &mut Grounder<'a>,
    bounds: &[&'a Bounds],
    places: &[Place],
    is_covered: &[bool],
) -> Grounded<Vec<Weighed<'a>>> {
    let mut all = Vec::<Weighed>::new();
    for (source, tally) in
        bounds.iter().flat_map(|&it| it.tallies.iter().map(move |tally| (it, tally)))
    {
        let Some(weights) = weights(grounder, places, &tally.weight)? else { continue };
        let (least, most) = (tally.least as i64, tally.most.map_or(i64::MAX, |most| most as i64));
        match all.iter_mut().find(|known| known.weights == weights) {
            Some(known) => {
                (known.least, known.most) = (known.least.max(least), known.most.min(most))
            }
            None => all.push(Weighed { weights, least, most, source }),
        }
    }
    for tally in &mut all {
        if bounds.iter().any(|it| it.count == Some(tally.weights.iter().sum())) {
            let all_are_in =
                tally.weights.iter().zip(is_covered).all(|(&weight, &it)| it || weight == 0);
            if tally.least == 1 || tally.most == 1 && all_are_in {
                (tally.least, tally.most) = (tally.least.max(1), tally.most.min(1));
            }
        }
    }
    Ok(all)
}

/// What each place weighs, if all are known and none is negative.
fn weights<'a>(
    grounder: &mut Grounder<'a>,
    places: &[Place],
    weight: &'a Expression,
) -> Grounded<Option<Vec<i64>>> {
    let mut weights = Vec::new();
    for &place in places {
        let value = grounder.suppose(true, |grounder| {
            grounder.with_local(Symbolic::place(place), |it| it.apart(|it| it.value(weight)))
        })?;
        match value.and_then(|(value, _)| value.into_known()) {
            Some(Value::Truth(holds)) => weights.push(holds.into()),
            Some(Value::Number(number @ 0..=0xffff)) => weights.push(number),
            _ => return Ok(None),
        }
    }
    Ok(Some(weights))
}
