//! What a rule says of some marked places among the groups becomes a bound on each group's tally.
//!
//! "No two marks share a group" is "each group holds at most one", and two marks that are in no group
//! both have the empty list. "All is reached from the marks" is "each group holds one". Both are sound
//! because the groups partition their places.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration};

use super::reader::Reader;
use super::{covered, one_group, term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "marks-in-each-group",
    summary: "reads marks that are apart, or that reach everything, as a count in each group",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    if !expression.reads_unknowns || !expression.is_condition() {
        return None;
    }
    let is_fixed = |marks: &Expression| {
        !marks.reads_unknowns && term::is_closed(marks, depth) && reader.is_total(marks)
    };
    let among = |marks: &Expression, how, parts: &Expression| {
        let is_mark = [term::relocated(marks, depth, depth + 2), term::item(marks, depth + 1)];
        term::iterate(how, term::item(parts, depth), term::test(Builtin::Contains, is_mark))
    };
    if let Some((marks, graph)) = one_group::holds_all(reader, expression, depth) {
        let groups = term::apply(Builtin::Groups, graph, term::list_of(marks.value_type.clone()));
        let are_many = !matches!(&marks.kind, Kind::List(starts) if starts.len() < 2);
        return (are_many && is_fixed(&marks) && reader.is_total(&groups)).then(|| {
            let has_mark = among(&marks, Iteration::Some, &groups);
            term::iterate(Iteration::Every, groups, has_mark)
        });
    }
    let (marks, parts, compares_lists) = apart(reader, expression, depth)?;
    if !reader.is_total(&parts) || !reader.is_known_set(&marks, depth) {
        return None;
    }
    let at_most_one =
        |list| term::test(Builtin::AtMost, [term::count(list), term::number(1, marks.span)]);
    let each = term::iterate(
        Iteration::Every,
        parts.clone(),
        at_most_one(among(&marks, Iteration::Where, &parts)),
    );
    if !compares_lists {
        return Some(each);
    }
    let inner = term::relocated(&parts, depth, depth + 1);
    let is_outside = term::not(covered::covered(reader, &inner, term::item(&marks, depth))?);
    let outside = at_most_one(term::iterate(Iteration::Where, marks.clone(), is_outside));
    Some(term::all(vec![each, outside], expression.span))
}

/// The marks and the parts, if no two of the one share one of the other; and whether that is said by
/// comparing their parts.
fn apart(
    reader: &Reader,
    expression: &Expression,
    depth: u32,
) -> Option<(Expression, Expression, bool)> {
    let parts_of = |part: &Expression, inner: u32| {
        let (start, parts) = reader.part_of(part, inner)?;
        term::is_closed(&parts, inner).then(|| (start, term::relocated(&parts, inner, depth)))
    };
    let marks = |items: &Expression, mark: Expression| match term::is_local(&mark, depth) {
        true => items.clone(),
        false => term::iterate(Iteration::Map, items.clone(), mark),
    };
    if let Some([own]) = term::arguments(expression, Builtin::Distinct) {
        let own = reader.view(own, depth);
        let (items, part) = term::iteration(&own, Iteration::Map)?;
        let (mark, parts) = parts_of(part, depth + 1)?;
        return Some((marks(items, mark), parts, true));
    }
    let (items, body, are_different) = reader.each_two(expression, depth)?;
    let mut breach = reader.literals(&body, false, depth + 2);
    let (test, truth) = breach.pop()?;
    let is_other = |(test, truth): &(Expression, bool)| {
        let sides = term::arguments(test, if *truth { Builtin::NotEqual } else { Builtin::Equal });
        let item = sides.and_then(|sides| reader.of_both(&sides[0], &sides[1], depth));
        item.is_some_and(|item| term::is_local(&item, depth))
    };
    (breach.iter().all(is_other) && (are_different || !breach.is_empty())).then_some(())?;
    let Kind::Builtin(builtin, sides) = &test.kind else { return None };
    let (one, parts) = parts_of(sides.first()?, depth + 2)?;
    let other = match (builtin, truth) {
        (Builtin::Contains, true) => sides[1].clone(),
        (Builtin::Equal, true) | (Builtin::NotEqual, false) => {
            parts_of(&sides[1], depth + 2).filter(|it| reader.same(&parts, &it.1, depth))?.0
        }
        _ => return None,
    };
    Some((
        marks(&items, reader.of_both(&one, &other, depth)?),
        parts,
        *builtin != Builtin::Contains,
    ))
}
