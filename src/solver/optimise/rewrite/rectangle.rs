//! Other ways to say that a part is a rectangle become "its size is its height times its width".
//!
//! A connected set of squares fills its box just when it holds the cell in the row of any one member
//! and the column of any other; just when it is one of the windows of that height and width; and, on
//! a board without holes, just when no 2x2 window has exactly three of its cells.
//! `bounding_box` reads the claims that speak of the box itself.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration, Type};

use super::reader::Reader;
use super::{bounding_box, term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "rectangle",
    summary: "reads a rule about a part's corners as \"it is a rectangle\"",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    if let Some(parts) = pairs_hold_corners(reader, expression, depth) {
        return Some(are_rectangles(&parts, depth));
    }
    let (list, body) =
        term::iteration(expression, Iteration::Every).filter(|it| it.0.reads_unknowns)?;
    let (parts, body) = (reader.view(list, depth), reader.view(body, depth + 1));
    if !reader.is_parts(&parts) || !reader.is_on_squares(&parts, depth) {
        return None;
    }
    let part = term::item(list, depth);
    let windows = term::apply(Builtin::Windows, sides(&part), list.value_type.clone());
    let is_window = term::test(Builtin::Contains, [windows.clone(), part.clone()]);
    let equals_window =
        |sides| term::iterate(Iteration::Some, windows.clone(), term::test(Builtin::Equal, sides));
    let window = term::item(list, depth + 1);
    let forms = [
        is_window,
        equals_window([window.clone(), part.clone()]),
        equals_window([part.clone(), window]),
    ];
    let is_rectangle = forms.iter().any(|form| reader.same(form, &body, depth + 1))
        || bounding_box::is_filled(reader, &parts, &body, depth)
        || members_hold_corners(reader, &parts, &body, depth).is_some()
        || has_no_bend(reader, &body, depth).is_some();
    is_rectangle.then(|| are_rectangles(list, depth))
}

fn sides(part: &Expression) -> [Expression; 2] {
    [Builtin::HeightOf, Builtin::WidthOf]
        .map(|side| term::apply(side, [part.clone()], Type::Number))
}

fn are_rectangles(parts: &Expression, depth: u32) -> Expression {
    let part = term::item(parts, depth);
    let area = term::apply(Builtin::Multiply, sides(&part), Type::Number);
    let is_filled = term::test(Builtin::Equal, [term::count(part), area]);
    term::iterate(Iteration::Every, parts.clone(), is_filled)
}

/// Whether the `body` of a rule about each part says that each two members' corners are in it.
fn members_hold_corners(
    reader: &Reader,
    parts: &Expression,
    body: &Expression,
    part: u32,
) -> Option<()> {
    let (members, claim, are_pairs) = reader.each_two(body, part + 1)?;
    term::is_local(&members, part).then_some(())?;
    let parts = term::relocated(parts, part, part + 3);
    holds_corners(reader, &parts, &claim, part + 1, are_pairs, Some(part))
}

/// The parts, if a rule about each two cells says that of those that share one.
fn pairs_hold_corners(reader: &Reader, rule: &Expression, depth: u32) -> Option<Expression> {
    let is_on_pairs = rule.reads_unknowns && term::iteration(rule, Iteration::Every).is_some();
    (is_on_pairs && super::speaks_of_parts(reader.program, rule)).then_some(())?;
    let (cells, body, are_pairs) = reader.each_two(rule, depth)?;
    let [(guard, true), (claim, truth)] = &reader.literals(&body, false, depth + 2)[..] else {
        return None;
    };
    let (one, other, inner) = together(reader, guard, depth + 2)?;
    let item = reader.of_both(&one, &other, depth)?;
    if !term::is_local(&item, depth) || !term::is_closed(&inner, depth + 2) {
        return None;
    }
    let parts = term::relocated(&inner, depth + 2, depth);
    let claim = if *truth { term::not(claim.clone()) } else { claim.clone() };
    holds_corners(reader, &inner, &claim, depth, are_pairs, None)?;
    let is_whole = reader.same(&cells, &reader.covered_places(&parts, depth)?, depth);
    (is_whole && reader.is_total(&parts) && reader.is_on_squares(&parts, depth)).then_some(parts)
}

/// Two places and some parts, if the test says that they share one.
fn together(
    reader: &Reader,
    test: &Expression,
    depth: u32,
) -> Option<(Expression, Expression, Expression)> {
    let Kind::Builtin(builtin, sides) = &test.kind else { return None };
    let (one, parts) = reader.part_of(sides.first()?, depth)?;
    let other = match builtin {
        Builtin::Contains => sides[1].clone(),
        Builtin::Equal => {
            reader.part_of(&sides[1], depth).filter(|it| reader.same(&parts, &it.1, depth))?.0
        }
        _ => return None,
    };
    Some((one, other, parts))
}

/// Whether a `claim` about two members, the local `first` and the next, is that their part holds the
/// cell in the row of one and the column of the other. `pairs` come in one order only, so they need
/// both such corners. The part may have a local of its `own`.
fn holds_corners(
    reader: &Reader,
    parts: &Expression,
    claim: &Expression,
    first: u32,
    are_pairs: bool,
    own: Option<u32>,
) -> Option<()> {
    let is_member = |place: &Expression| (first..first + 2).any(|it| term::is_local(place, it));
    let mut seen = [false; 2];
    for test in reader.conjuncts(claim, first + 2) {
        let corner = match term::arguments(&test, Builtin::Contains) {
            Some([part, corner]) if own.is_some_and(|own| term::is_local(part, own)) => {
                corner.clone()
            }
            _ => {
                let (one, other, of) = together(reader, &test, first + 2)?;
                reader.same(&of, parts, first + 2).then_some(())?;
                if is_member(&one) { other } else { is_member(&other).then_some(one)? }
            }
        };
        let [row, column] = term::arguments(&corner, Builtin::Cell)? else { return None };
        let [row, column] =
            [term::arguments(row, Builtin::RowOf)?, term::arguments(column, Builtin::ColumnOf)?];
        let are = |side| {
            term::is_local(&row[0], first + side) && term::is_local(&column[0], first + 1 - side)
        };
        seen[(0..2).find(|&side| are(side))? as usize] = true;
    }
    (seen.iter().filter(|&&it| it).count() > usize::from(are_pairs)).then_some(())
}

fn has_no_bend(reader: &Reader, body: &Expression, part: u32) -> Option<()> {
    let (windows, test) = term::iteration(body, Iteration::Every)?;
    let windows = reader.view(windows, part + 1);
    let is_two = |side: &Expression| term::as_number(side) == Some(2);
    term::arguments(&windows, Builtin::Windows).filter(|sides| sides.iter().all(is_two))?;
    let (test, truth) = reader.literal(test, true, part + 2);
    let wanted = if truth { Builtin::NotEqual } else { Builtin::Equal };
    let sides = term::arguments(&test, wanted)?;
    let three = sides.iter().position(|side| term::as_number(side) == Some(3))?;
    let shared = reader.argument(&sides[1 - three], Builtin::Count, part + 2)?;
    let (one, filter) = term::iteration(&shared, Iteration::Where)?;
    let [other, cell] = term::arguments(filter, Builtin::Contains)? else { return None };
    let (Kind::Local(one), Kind::Local(other)) = (&one.kind, &other.kind) else { return None };
    let are_both = [*one.min(other), *one.max(other)] == [part, part + 1];
    (are_both && term::is_local(cell, part + 2) && !reader.board.holes.contains(&true))
        .then_some(())
}
