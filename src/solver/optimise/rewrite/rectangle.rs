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
    let (list, body) =
        term::iteration(expression, Iteration::Every).filter(|it| it.0.reads_unknowns)?;
    let (parts, body) = (reader.view(list, depth), reader.view(body, depth + 1));
    if !reader.is_parts(&parts) || !reader.is_on_squares(&parts, depth) {
        return None;
    }
    let part = term::item(list, depth);
    let sides = [Builtin::HeightOf, Builtin::WidthOf]
        .map(|side| term::apply(side, [part.clone()], Type::Number));
    let windows = term::apply(Builtin::Windows, sides.clone(), list.value_type.clone());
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
        || holds_corners(reader, &body, depth).is_some()
        || has_no_bend(reader, &body, depth).is_some();
    is_rectangle.then(|| {
        let area = term::apply(Builtin::Multiply, sides, Type::Number);
        term::iterate(
            Iteration::Every,
            list.clone(),
            term::test(Builtin::Equal, [term::count(part), area]),
        )
    })
}

fn holds_corners(reader: &Reader, body: &Expression, part: u32) -> Option<()> {
    let (first, inner) = term::iteration(body, Iteration::Every)?;
    let (second, test) = term::iteration(inner, Iteration::Every)?;
    let test = reader.view(test, part + 3);
    let [within, corner] = term::arguments(&test, Builtin::Contains)? else { return None };
    let [row, column] = term::arguments(corner, Builtin::Cell)? else { return None };
    let [row, column] =
        [term::arguments(row, Builtin::RowOf)?, term::arguments(column, Builtin::ColumnOf)?];
    let are = |one, other| term::is_local(&row[0], one) && term::is_local(&column[0], other);
    let is_part = [first, second, within].iter().all(|list| term::is_local(list, part));
    (is_part && (are(part + 1, part + 2) || are(part + 2, part + 1))).then_some(())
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
