//! A loop over all the parts that only concerns those with some place goes straight to them.
//!
//! Sound because a place is in one part or group at most. On squares it is in two runs at most: its
//! group within its row, and then that within its column.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration, Type};

use super::reader::Reader;
use super::{covered, term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "part-of-a-place",
    summary: "goes straight to the part or the runs that hold a place",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    let (how, list, body, matters) = term::selection(expression)?;
    if !list.reads_unknowns {
        return None;
    }
    let list = reader.view(list, depth);
    let runs = term::arguments(&list, Builtin::Runs);
    if runs.is_none() && !reader.is_parts(&list) || !reader.is_total(&list) {
        return None;
    }
    let mut tests = reader.literals(body, matters, depth + 1);
    let (index, place) = tests.iter().enumerate().find_map(|(index, (test, truth))| {
        let [part, place] = term::arguments(test, Builtin::Contains)? else { return None };
        let is_known = !term::reads_local(place, depth) && reader.is_total(place);
        (*truth && term::is_local(part, depth) && is_known)
            .then(|| (index, term::relocated(place, depth + 1, depth)))
    })?;
    if let Some([cells]) = runs {
        let are_lines = reader.board.is_plain() && reader.is_in_reading_order(cells, depth);
        return are_lines
            .then(|| term::iterate(how, runs_through(&place, cells, depth), body.clone()));
    }
    let inner = |outer: &Expression| term::relocated(outer, depth, depth + 1);
    tests[index] = (covered::covered(reader, &inner(&list), inner(&place))?, true);
    let (part, body) =
        (term::part_at(&list, place), term::from_literals(tests, matters, body.span));
    Some(match how {
        Iteration::Where => term::iterate(how, term::singleton(part), body),
        _ => term::instantiated(&body, depth, &[part], depth),
    })
}

/// Both are empty unless `place` is among the `cells`.
fn runs_through(place: &Expression, cells: &Expression, depth: u32) -> Expression {
    let runs = [Builtin::RowOf, Builtin::ColumnOf].map(|line| {
        let lines = [term::item(cells, depth), term::relocated(place, depth, depth + 1)]
            .map(|cell| term::apply(line, [cell], Type::Number));
        let along =
            term::iterate(Iteration::Where, cells.clone(), term::test(Builtin::Equal, lines));
        term::apply(
            Builtin::Group,
            [term::singleton(place.clone()), along],
            cells.value_type.clone(),
        )
    });
    term::make(Kind::List(runs.into()), term::list_of(cells.value_type.clone()), cells.span)
}
