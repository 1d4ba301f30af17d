//! Builds typed expressions, for the checker and for the rewrites that wait for the board.

use puz_base::source::Span;

pub use super::terms::types::{CELL, cells, item_of, list_of};
use crate::program::{Builtin, Expression, ExpressionKind, Field, Iteration, Literal, Type};

pub fn expression(kind: ExpressionKind, value_type: Type, span: Span) -> Expression {
    let mut made = Expression { kind, value_type, reads_unknowns: false, span };
    let mut reads_unknowns = is_unknown(&made.kind);
    made.for_each_child(|child| reads_unknowns |= child.reads_unknowns);
    made.reads_unknowns = reads_unknowns;
    made
}

/// Whether it reads a layer or a game's position itself, whatever its parts do.
pub fn is_unknown(kind: &ExpressionKind) -> bool {
    match kind {
        ExpressionKind::Field(field, _) | ExpressionKind::Has(field, _) => {
            matches!(field, Field::Layer(_) | Field::Carried(_) | Field::Owner)
        }
        ExpressionKind::Builtin(builtin, _) => {
            matches!(builtin, Builtin::Mover | Builtin::Opponent)
        }
        ExpressionKind::Layer(_) => true,
        _ => false,
    }
}

pub fn builtin(
    operation: Builtin,
    arguments: impl Into<Vec<Expression>>,
    value_type: Type,
    span: Span,
) -> Expression {
    expression(ExpressionKind::Builtin(operation, arguments.into()), value_type, span)
}

pub fn literal(literal: Literal, span: Span) -> Expression {
    let value_type = match literal {
        Literal::Truth(_) => Type::Truth,
        Literal::Number(_) => Type::Number,
        Literal::Symbol(_) => Type::Symbol,
        Literal::Text(_) => Type::Text,
        Literal::Direction(..) => Type::Direction,
    };
    expression(ExpressionKind::Literal(literal), value_type, span)
}

pub fn number(value: i64, span: Span) -> Expression {
    literal(Literal::Number(value), span)
}

pub fn not(condition: Expression, span: Span) -> Expression {
    expression(ExpressionKind::Not(condition.into()), Type::Truth, span)
}

pub fn iterate(how: Iteration, list: Expression, body: Expression, span: Span) -> Expression {
    let value_type = match how {
        Iteration::Every | Iteration::Some => Type::Truth,
        Iteration::Map => list_of(body.value_type.clone()),
        Iteration::Where | Iteration::While => list.value_type.clone(),
    };
    expression(
        ExpressionKind::Iterate { how, list: list.into(), body: body.into() },
        value_type,
        span,
    )
}

/// `body`, with `value` as one more local.
pub fn with_local(value: Expression, body: Expression, span: Span) -> Expression {
    let value_type = body.value_type.clone();
    expression(ExpressionKind::Let { value: value.into(), body: body.into() }, value_type, span)
}
