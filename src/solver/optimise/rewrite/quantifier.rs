//! A count that only asks for none, some or all becomes a quantifier.
//!
//! Sound because a filter is undefined just when its list is, and then both forms are false.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "count-to-quantifier",
    summary: "reads a count of none, some or all as `no`, `some` or `every`",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    use Builtin::{AtMost, Count, Equal, Less, NotEqual};
    let Kind::Builtin(comparison @ (Equal | NotEqual | Less | AtMost), sides) = &expression.kind
    else {
        return None;
    };
    (0..2).find_map(|side| {
        let filtered = reader.view(term::arguments(&sides[side], Count)?.first()?, depth);
        let (list, body) = term::iteration(&filtered, Iteration::Where)?;
        let other = &sides[1 - side];
        let is_whole = || {
            term::arguments(other, Count).is_some_and(|whole| reader.same(&whole[0], list, depth))
        };
        let (how, body) = match (comparison, side, term::as_number(other)) {
            (Equal, _, Some(0)) | (AtMost, 0, Some(0)) | (Less, 0, Some(1)) => {
                (Iteration::Every, term::not(body.clone()))
            }
            (NotEqual, _, Some(0)) | (Less, 1, Some(0)) | (AtMost, 1, Some(1)) => {
                (Iteration::Some, body.clone())
            }
            (Equal, _, None) if is_whole() => (Iteration::Every, body.clone()),
            _ => return None,
        };
        Some(term::iterate(how, list.clone(), body))
    })
}
