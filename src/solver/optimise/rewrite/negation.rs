//! Negation normal form: `not` is pushed down to the comparisons.
//!
//! Sound by De Morgan's laws, as a condition is never undefined. A quantifier is false when its list
//! is undefined, so it is turned round only over a total list. A comparison is left under its `not`
//! for the same reason: `not (a < b)` holds where `a` is undefined, and `b <= a` doesn't.

use puz_language::program::{Expression, ExpressionKind as Kind, Iteration, Literal};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "negation-normal-form",
    summary: "moves `not` inwards",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, _: u32) -> Option<Expression> {
    if let Some(sides) = term::equated(expression) {
        return sides.into_iter().find_map(|(condition, other)| match other.kind {
            Kind::Literal(Literal::Truth(true)) => Some(condition.clone()),
            Kind::Literal(Literal::Truth(false)) => Some(term::not(condition.clone())),
            _ => None,
        });
    }
    let Kind::Not(inner) = &expression.kind else { return None };
    let negated = |parts: &[Expression]| parts.iter().cloned().map(term::not).collect();
    Some(match &inner.kind {
        Kind::Not(condition) => Expression::clone(condition),
        Kind::And(parts) => term::any(negated(parts), expression.span),
        Kind::Or(parts) => term::all(negated(parts), expression.span),
        Kind::Iterate { how, list, body } if reader.is_total(list) => {
            let dual = if *how == Iteration::Every { Iteration::Some } else { Iteration::Every };
            term::iterate(dual, Expression::clone(list), term::not(Expression::clone(body)))
        }
        _ => return None,
    })
}
