//! A count of the known things that lie in a group is turned round into a weight of that group.
//!
//! `count(m in marks where place(m) in g)` asks about each mark for each group. As "the sum over the
//! cells of `g` of the marks at that cell" it is one measure for all groups. Sound because a group
//! holds each place once.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration, Type};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "members-as-weights",
    summary: "counts what lies in a part from the part's side",
    preserves: Preserves::EVERYTHING,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    let Kind::Iterate { how, list, body } = &expression.kind else { return None };
    // A filter on the groups may be a union of them, which is better.
    if *how == Iteration::Where
        || !list.reads_unknowns
        || !reader.is_parts(&reader.view(list, depth))
    {
        return None;
    }
    let (mut body, mut is_changed) = (Expression::clone(body), false);
    turn_all(reader, &mut body, depth, depth + 1, &mut is_changed);
    is_changed.then(|| term::iterate(*how, Expression::clone(list), body))
}

fn turn_all(reader: &Reader, inside: &mut Expression, part: u32, depth: u32, changed: &mut bool) {
    if !term::reads_local(inside, part) {
        return;
    }
    match turned(reader, inside, part, depth) {
        Some(turned) => (*inside, *changed) = (turned, true),
        None => term::change_children(inside, |child, added| {
            turn_all(reader, child, part, depth + added, changed)
        }),
    }
}

fn turned(reader: &Reader, expression: &Expression, part: u32, depth: u32) -> Option<Expression> {
    let counted = reader.argument(expression, Builtin::Count, depth);
    let (things, test) = match &counted {
        Some(counted) => term::iteration(counted, Iteration::Where)?,
        None => term::iteration(expression, Iteration::Some)?,
    };
    if things.reads_unknowns || !term::is_closed(things, depth) || !reader.is_total(things) {
        return None;
    }
    let mut tests = reader.conjuncts(test, depth + 1);
    let outer = tests.iter().position(|test| !term::is_closed(test, depth))?;
    let membership = tests.remove(outer);
    let [group, place] = term::arguments(&membership, Builtin::Contains)? else { return None };
    if !term::is_local(group, part)
        || !tests.iter().chain([place]).all(|it| term::is_closed(it, depth))
    {
        return None;
    }
    let inside = |part: &Expression| term::relocated(part, depth, depth + 1);
    let mut tests: Vec<_> = tests.iter().map(inside).collect();
    tests.insert(outer, term::test(Builtin::Equal, [inside(place), term::item(group, depth)]));
    let test = term::all(tests, expression.span);
    Some(if counted.is_some() {
        let here = term::count(term::iterate(Iteration::Where, inside(things), test));
        term::apply(
            Builtin::Sum,
            [term::iterate(Iteration::Map, group.clone(), here)],
            Type::Number,
        )
    } else {
        term::iterate(
            Iteration::Some,
            group.clone(),
            term::iterate(Iteration::Some, inside(things), test),
        )
    })
}
