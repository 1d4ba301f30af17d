//! "Some part holds this place" becomes "the place is covered".
//!
//! Sound because the parts of a tiling hold just the cells that have one, and the groups of a graph
//! just its places.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Field, Iteration, Type};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "covered-place",
    summary: "asks whether a place is covered without going through the parts",
    preserves: Preserves::EVERYTHING,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    if !expression.reads_unknowns {
        return None;
    }
    if let Some([list, place]) = term::arguments(expression, Builtin::Contains) {
        return covered(reader, &reader.argument(list, Builtin::Flatten, depth)?, place.clone());
    }
    let Kind::Iterate { how, list, body } = &expression.kind else { return None };
    let test = match (how, &body.kind) {
        (Iteration::Some, _) => body,
        (Iteration::Every, Kind::Not(test)) => test,
        _ => return None,
    };
    let [part, place] = term::arguments(test, Builtin::Contains)? else { return None };
    if !term::is_local(part, depth) || term::reads_local(place, depth) {
        return None;
    }
    let parts = reader.view(list, depth);
    let covered = covered(reader, &parts, term::relocated(place, depth + 1, depth))?;
    Some(if *how == Iteration::Some { covered } else { term::not(covered) })
}

pub fn covered(reader: &Reader, parts: &Expression, place: Expression) -> Option<Expression> {
    match &parts.kind {
        _ if !reader.is_parts(parts) || !reader.is_total(parts) => None,
        Kind::Builtin(_, graph) => Some(term::test(Builtin::Contains, [graph[0].clone(), place])),
        Kind::Layer(layer) => {
            Some(term::make(Kind::Has(Field::Layer(*layer), place.into()), Type::Truth, parts.span))
        }
        _ => None,
    }
}
