//! "The others in my part" are counted as the whole part, less one.
//!
//! What is left then asks the same of every member, so it can bound the part's size. Sound because
//! such a list holds each place once, and both forms are undefined with the list or the place.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration, Type};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "others-in-a-part",
    summary: "counts the other members of a part by the size of the whole",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    let [list] = term::arguments(expression, Builtin::Count)? else { return None };
    if !list.reads_unknowns || !super::speaks_of_parts(reader.program, list) {
        return None;
    }
    let (whole, place) = without_one(reader, &reader.view(list, depth), depth)?;
    let is_set = reader.is_in_reading_order(&whole, depth)
        || reader.part_of(&reader.unfiltered(&whole, depth), depth).is_some();
    let is_place = matches!(place.kind, Kind::Local(_)) && reader.is_total(&place);
    (is_set && is_place && place.value_type == term::item_type(&whole)).then(|| {
        let [one, none] = [1, 0].map(|number| term::number(number, list.span));
        let is_member = term::test(Builtin::Contains, [whole.clone(), place]);
        let own = term::make(Kind::If([is_member, one, none].into()), Type::Number, list.span);
        term::apply(Builtin::Subtract, [term::count(whole), own], Type::Number)
    })
}

/// A list, and the one item that is taken from it.
fn without_one(reader: &Reader, list: &Expression, depth: u32) -> Option<(Expression, Expression)> {
    if let Some([whole, taken]) = term::arguments(list, Builtin::Except) {
        let Kind::List(taken) = &taken.kind else { return None };
        return (taken.len() == 1).then(|| (whole.clone(), taken[0].clone()));
    }
    let (all, filter) = term::iteration(list, Iteration::Where)?;
    let mut tests = reader.literals(filter, true, depth + 1);
    let (index, place) = tests.iter().enumerate().find_map(|(index, (test, truth))| {
        let sides = term::arguments(test, if *truth { Builtin::NotEqual } else { Builtin::Equal })?;
        let item = sides.iter().position(|side| term::is_local(side, depth))?;
        Some((index, sides[1 - item].clone())).filter(|it| !term::reads_local(&it.1, depth))
    })?;
    tests.remove(index);
    let whole = match tests.is_empty() {
        true => all.clone(),
        false => term::iterate(
            Iteration::Where,
            all.clone(),
            term::from_literals(tests, true, list.span),
        ),
    };
    Some((whole, place))
}
