//! A rule about every two parts that touch becomes one about every two cells that touch.
//!
//! That is linear in the board, where pairs of groups are far worse than quadratic. Sound because two
//! parts touch just when two of their cells do. `pairs` gives two parts in one order only, so there
//! the rest of the rule must read the same both ways round.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration};

use super::reader::Reader;
use super::{covered, term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "touching-parts",
    summary: "asks about parts that touch at the cells where they do",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    term::iteration(expression, Iteration::Every).filter(|it| it.0.reads_unknowns)?;
    let (parts, body, is_paired) = reader.each_two(expression, depth)?;
    let inner = depth + 2;
    if !reader.is_parts(&parts) || !reader.is_total(&parts) {
        return None;
    }
    let mut breach = reader.literals(&body, false, inner);
    let (index, near) = (breach.iter().enumerate())
        .find_map(|(index, (test, truth))| Some((index, touch(reader, test, *truth, depth)?)))?;
    breach.remove(index);
    let swapped = [depth + 1, depth].map(|level| term::item(&parts, level));
    let is_symmetric = |(test, _): &(Expression, bool)| match &test.kind {
        Kind::Builtin(Builtin::Equal | Builtin::NotEqual, sides) => {
            reader.same(&term::instantiated(&sides[0], depth, &swapped, inner), &sides[1], inner)
        }
        _ => false,
    };
    if is_paired && !breach.iter().all(is_symmetric) {
        return None;
    }
    let places = reader.covered_places(&parts, depth)?;
    let parts = term::relocated(&parts, depth, inner);
    let cells = [depth, depth + 1].map(|level| term::item(&places, level));
    let own = cells.clone().map(|cell| term::part_at(&parts, cell));
    let mut ways = vec![term::not(covered::covered(reader, &parts, cells[1].clone())?)];
    ways.extend(
        is_paired.then(|| term::test(Builtin::Contains, [own[0].clone(), cells[1].clone()])),
    );
    for (test, truth) in breach {
        let test = term::instantiated(&test, depth, &own, inner);
        ways.push(if truth { term::not(test) } else { test });
    }
    let near = term::apply(near, [cells[0].clone()], places.value_type.clone());
    let each_near = term::iterate(Iteration::Every, near, term::any(ways, expression.span));
    Some(term::iterate(Iteration::Every, places, each_near))
}

/// `Neighbours` or `Touching`, if `test` having this `truth` says that the parts in the locals `first`
/// and the next have two cells that are so.
fn touch(reader: &Reader, test: &Expression, truth: bool, first: u32) -> Option<Builtin> {
    let witness = |test: &Expression, truth: bool, depth| {
        let (list, body) =
            term::iteration(test, if truth { Iteration::Some } else { Iteration::Every })?;
        Some((list.clone(), reader.literal(body, truth, depth + 1)))
    };
    let (cell, other) = (first + 2, first + 3);
    let (part, (inner, truth)) = witness(test, truth, cell)?;
    let (list, (last, truth)) = witness(&inner, truth, other)?;
    let second =
        [first, first + 1].into_iter().find(|&it| term::is_local(&part, 2 * first + 1 - it))?;
    let [within, item] = term::arguments(&last, Builtin::Contains).filter(|_| truth)? else {
        return None;
    };
    let around = |list: &Expression, centre| match &list.kind {
        Kind::Builtin(near @ (Builtin::Neighbours | Builtin::Touching), of) => {
            term::is_local(&of[0], centre).then_some(*near)
        }
        _ => None,
    };
    match (term::is_local(&list, second), term::is_local(item, other)) {
        (true, true) => around(within, cell),
        (true, false) => around(within, other).filter(|_| term::is_local(item, cell)),
        (false, true) => around(&list, cell).filter(|_| term::is_local(within, second)),
        (false, false) => None,
    }
}
