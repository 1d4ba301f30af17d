//! A rule about groups or parts becomes one `every` over all of them for each thing that it says.
//!
//! Bounds are then inferred from each by itself. Sound because `every` distributes over `and`, a
//! filter on its list is a guard on its body, and a map is a `let`: where the mapped value is
//! undefined for some part, both forms are false.

use puz_language::program::{Expression, ExpressionKind as Kind, Iteration, Type};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "one-rule-for-each-part",
    summary: "takes a rule about all parts apart",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    let (list, body) = term::iteration(expression, Iteration::Every)?;
    if !list.reads_unknowns {
        return None;
    }
    let every = |list: &Expression, body| term::iterate(Iteration::Every, list.clone(), body);
    let viewed = reader.view(list, depth);
    match &viewed.kind {
        Kind::Iterate { how, list: parts, body: step }
            if reader.is_parts(&reader.view(parts, depth)) =>
        {
            let step = Expression::clone(step);
            let body = match how {
                Iteration::Where => term::any(vec![term::not(step), body.clone()], body.span),
                Iteration::Map => {
                    let inner = term::relocated(body, depth, depth + 1).into();
                    term::make(
                        Kind::Let { value: step.into(), body: inner },
                        Type::Truth,
                        body.span,
                    )
                }
                _ => return None,
            };
            Some(every(parts, body))
        }
        _ if reader.is_parts(&viewed) => {
            let conjuncts = reader.conjuncts(body, depth + 1);
            let each = conjuncts.into_iter().map(|conjunct| every(list, conjunct));
            (each.len() > 1).then(|| term::all(each.collect(), expression.span))
        }
        _ => None,
    }
}
