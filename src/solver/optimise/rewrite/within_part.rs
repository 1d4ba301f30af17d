//! A loop over the board that only concerns the members of one part goes through that part.
//!
//! "The cells that are in my room" is "my room", whose size and weights the search keeps whole. Sound
//! because both loops meet the same places, and a part holds each once and in reading order.

use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Field, Iteration, LayerContent,
};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "within-a-part",
    summary: "goes through a part in place of asking of every place whether it is in that part",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    let (how, list, body, matters) = term::selection(expression)?;
    if !body.reads_unknowns
        || !term::is_closed(list, depth)
        || !super::speaks_of_parts(reader.program, body)
    {
        return None;
    }
    let mut tests = reader.literals(body, matters, depth + 1);
    let (index, part) = (tests.iter().enumerate())
        .find_map(|(index, test)| Some((index, holder(reader, list, test, depth)?)))?;
    tests.remove(index);
    let spares_one = |(test, truth): &(Expression, bool)| {
        let sides = term::arguments(test, if *truth { Builtin::NotEqual } else { Builtin::Equal });
        sides.is_some_and(|sides| sides.iter().all(|side| matches!(side.kind, Kind::Local(_))))
    };
    let is_plain = tests.iter().all(|it| term::is_closed(&it.0, depth) || spares_one(it))
        && (how != Iteration::Where || reader.is_in_reading_order(list, depth))
        && !is_part(reader, &reader.view(list, depth));
    if !is_plain || !reader.is_total(list) || !reader.is_total(&part) {
        return None;
    }
    let part = term::relocated(&part, depth + 1, depth);
    let is_on_board = term::arguments(&part, Builtin::Group)
        .is_none_or(|graph| reader.is_in_reading_order(&graph[1], depth));
    if !(is_on_board && reader.is_all_cells(list, depth)) {
        let sides = [term::relocated(list, depth, depth + 1), term::item(list, depth)];
        tests.insert(0, (term::test(Builtin::Contains, sides), true));
    }
    Some(match how {
        Iteration::Where if tests.is_empty() => part,
        _ => term::iterate(how, part, term::from_literals(tests, matters, body.span)),
    })
}

fn is_part(reader: &Reader, list: &Expression) -> bool {
    match list.kind {
        Kind::Field(Field::Layer(layer), _) => reader.is_tiling(layer),
        _ => term::arguments(list, Builtin::Group).is_some(),
    }
}

/// The part, which doesn't depend on the item of `list`, if the test says that the item is in it.
fn holder(
    reader: &Reader,
    list: &Expression,
    (test, truth): &(Expression, bool),
    item: u32,
) -> Option<Expression> {
    let Kind::Builtin(builtin, sides) = &test.kind else { return None };
    let parts_around_item = |side: &Expression| {
        let (start, parts) = reader.part_of(side, item + 1)?;
        term::is_local(&start, item).then_some(parts)
    };
    let part = match (builtin, truth) {
        (Builtin::Contains, true) if term::is_local(&sides[1], item) => {
            reader.view(&sides[0], item + 1).into_owned()
        }
        (Builtin::Contains, true) => {
            term::part_at(&parts_around_item(&sides[0])?, sides[1].clone())
        }
        // Two places that are in no part have the same empty list.
        (Builtin::Equal, true) | (Builtin::NotEqual, false) => (0..2).find_map(|side| {
            let own = parts_around_item(&sides[side])?;
            let (other, parts) = reader.part_of(&sides[1 - side], item + 1)?;
            let is_covered = match &own.kind {
                Kind::Layer(layer) => {
                    let layer = &reader.program.layers[layer.index()];
                    matches!(layer.content, LayerContent::Tiling { exact: true, .. })
                        && reader.is_all_cells(layer.places.as_ref()?, 0)
                        && reader.is_in_reading_order(list, item)
                }
                _ => {
                    let list = term::relocated(list, item, item + 1);
                    reader.same(term::children(&own)[0], &list, item + 1)
                }
            };
            (is_covered && reader.same(&own, &parts, item + 1))
                .then(|| term::part_at(&parts, other))
        })?,
        _ => return None,
    };
    (is_part(reader, &part) && !term::reads_local(&part, item)).then_some(part)
}
