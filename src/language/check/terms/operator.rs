//! What the signs mean on each type.

use puz_base::source::{Diagnostic, Span};

use super::advice::READ_A_LAYER;
use super::scope::Scope;
use super::types::{common, describe, fit, item_of, item_type, list_of};
use super::{Typer, types};
use crate::check::Checked;
use crate::check::build::{builtin, expression, not, number};
use crate::program::{Builtin, Expression, ExpressionKind, Literal, Type};
use crate::syntax::tree::{Comparison, Operator, Term, TermKind};

impl<'a> Typer<'a> {
    #[inline(never)]
    pub(super) fn unary(
        &mut self,
        whole: &Term,
        inner: &'a Term,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        apply_unary(whole, self.term(inner, scope)?)
    }

    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        [left, right]: &'a [Term; 2],
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        if let Some(board) = self.board_named(left, scope).filter(|_| operator == Operator::Index) {
            return self.same_place(board, right, span, scope);
        }
        apply_binary(operator, self.term(left, scope)?, self.term(right, scope)?, span)
    }

    #[inline(never)]
    pub(super) fn comparisons(
        &mut self,
        terms: &'a [Term],
        signs: &[Comparison],
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let mut links = Vec::with_capacity(signs.len());
        // A term in the middle of a chain is checked twice, so that its copy counts as work.
        for (sign, pair) in signs.iter().zip(terms.windows(2)) {
            links.push(compare(*sign, self.term(&pair[0], scope)?, self.term(&pair[1], scope)?)?);
        }
        Ok(match links.len() {
            1 => links.remove(0),
            _ => expression(ExpressionKind::And(links), Type::Truth, span),
        })
    }
}

#[inline(never)]
fn apply_unary(whole: &Term, inner: Expression) -> Checked<Expression> {
    let span = whole.span;
    Ok(match (&whole.kind, &inner.kind, &inner.value_type) {
        (TermKind::Not(_), ..) => not(fit(inner, &Type::Truth)?, span),
        (TermKind::IsGiven(_), ..) => {
            expression(ExpressionKind::IsGiven(inner.into()), Type::Truth, span)
        }
        (_, &ExpressionKind::Literal(Literal::Number(value)), _) => number(-value, span),
        (_, _, Type::Direction) => reversed(inner, span),
        (_, _, Type::Nothing) => inner,
        _ => builtin(
            Builtin::Subtract,
            [number(0, span), fit(inner, &Type::Number)?],
            Type::Number,
            span,
        ),
    })
}

fn reversed(way: Expression, span: Span) -> Expression {
    builtin(Builtin::ScaleDirection, [way, number(-1, span)], Type::Direction, span)
}

#[inline(never)]
fn compare(sign: Comparison, left: Expression, right: Expression) -> Checked<Expression> {
    let span = left.span.to(right.span);
    let (operation, swapped) = match sign {
        Comparison::Equal => (Builtin::Equal, false),
        Comparison::NotEqual => (Builtin::NotEqual, false),
        Comparison::Less => (Builtin::Less, false),
        Comparison::AtMost => (Builtin::AtMost, false),
        Comparison::Greater => (Builtin::Less, true),
        Comparison::AtLeast => (Builtin::AtMost, true),
    };
    let mut sides = match operation {
        Builtin::Less | Builtin::AtMost => [fit(left, &Type::Number)?, fit(right, &Type::Number)?],
        _ if common(&left.value_type, &right.value_type).is_some() => [left, right],
        _ if let Some(named) = named_outline(&left, &right.value_type) => [named, right],
        _ if let Some(named) = named_outline(&right, &left.value_type) => [left, named],
        _ => return Err(unfit("can't be compared with", &left, &right, span)),
    };
    if swapped {
        sides.reverse();
    }
    Ok(builtin(operation, sides, Type::Truth, span))
}

#[inline(never)]
fn apply_binary(
    operator: Operator,
    left: Expression,
    right: Expression,
    span: Span,
) -> Checked<Expression> {
    use Operator::*;
    use Type::{Direction, List, Nothing, Number, Place};
    let numbers = |left, right| Ok::<_, Diagnostic>([fit(left, &Number)?, fit(right, &Number)?]);
    let any_list = || list_of(Nothing);
    let (left_type, right_type) = (left.value_type.clone(), right.value_type.clone());
    let (operation, arguments, value_type) = match (operator, &left_type, &right_type) {
        (Range, ..) => (Builtin::Range, numbers(left, right)?, list_of(Number)),
        (Divide, ..) => (Builtin::Divide, numbers(left, right)?, Number),
        (Remainder, ..) => (Builtin::Remainder, numbers(left, right)?, Number),
        (Index, ..) => {
            let item = item_type(&left_type);
            (Builtin::Index, [fit(left, &any_list())?, fit(right, &Number)?], item)
        }
        (In, ..) => {
            let list = fit(right, &any_list())?;
            let item = fit(left, item_of(&right_type).unwrap_or(&Nothing))?;
            (Builtin::Contains, [list, item], Type::Truth)
        }
        // What has no value gives none, whatever it is added to.
        (_, Nothing, _) => return Ok(left),
        (_, _, Nothing) => return Ok(right),
        (Add, Number, Number) => (Builtin::Add, [left, right], Number),
        (Subtract, Number, Number) => (Builtin::Subtract, [left, right], Number),
        (Multiply, Number, Number) => (Builtin::Multiply, [left, right], Number),
        (Add, Direction, Direction) => (Builtin::AddDirections, [left, right], Direction),
        (Subtract, Direction, Direction) => {
            (Builtin::AddDirections, [left, reversed(right, span)], Direction)
        }
        (Multiply, Direction, Number) => (Builtin::ScaleDirection, [left, right], Direction),
        (Multiply, Number, Direction) => (Builtin::ScaleDirection, [right, left], Direction),
        (Add, Place(_), Direction) => (Builtin::Shift, [left, right], left_type),
        (Subtract, Place(_), Direction) => {
            (Builtin::Shift, [left, reversed(right, span)], left_type)
        }
        (Subtract, Place(one), Place(other)) if one == other => {
            (Builtin::Displacement, [left, right], Direction)
        }
        (Add | Subtract, List(_), List(_)) if let Some(both) = common(&left_type, &right_type) => {
            (if operator == Add { Builtin::Join } else { Builtin::Except }, [left, right], both)
        }
        (Add, ..) => return Err(unfit("can't be added to", &right, &left, span)),
        (Subtract, ..) => return Err(unfit("can't be taken from", &right, &left, span)),
        (Multiply, ..) => return Err(unfit("can't be multiplied by", &left, &right, span)),
    };
    Ok(builtin(operation, arguments, value_type, span))
}

#[cold]
fn unfit(verb: &str, one: &Expression, other: &Expression, span: Span) -> Diagnostic {
    let message = format!("{} {verb} {}", describe(&one.value_type), describe(&other.value_type));
    let hint = match (&one.value_type, &other.value_type) {
        (Type::Place(_), Type::Place(_)) => Some(READ_A_LAYER),
        (Type::Truth, _) | (Type::Number, Type::List(_) | Type::Place(_) | Type::Truth)
            if other.value_type != Type::Number =>
        {
            types::conversion_hint(other, &one.value_type)
        }
        _ => types::conversion_hint(one, &other.value_type)
            .or(types::conversion_hint(other, &one.value_type)),
    };
    Diagnostic { hint: hint.map(String::from), ..Diagnostic::at(span, message) }
}

/// The name of a shape as that shape, where it is compared with a shape or a form.
fn named_outline(name: &Expression, wanted: &Type) -> Option<Expression> {
    let operation = match (&name.value_type, wanted) {
        (Type::Symbol, Type::Shape) => Builtin::ShapeOf,
        (Type::Symbol, Type::Form) => Builtin::FormOf,
        _ => return None,
    };
    let cells = builtin(Builtin::NamedCells, [name.clone()], super::types::cells(), name.span);
    Some(builtin(operation, [cells], wanted.clone(), name.span))
}
