//! When two types fit, and what they are called.

use puz_base::source::{Diagnostic, Span};

use super::advice::{READ_A_LAYER, SUBTRACT_CELLS};
use crate::check::Checked;
use crate::check::build::{builtin, expression, literal};
use crate::program::{Builtin, Expression, ExpressionKind, Field, Literal, PlaceKind, Type};

pub const CELL: Type = Type::Place(PlaceKind::Cell);

pub fn list_of(item: Type) -> Type {
    Type::List(item.into())
}

pub fn places(kind: PlaceKind) -> Type {
    list_of(Type::Place(kind))
}

pub fn cells() -> Type {
    list_of(CELL)
}

pub fn item_of(list: &Type) -> Option<&Type> {
    match list {
        Type::List(item) => Some(item),
        Type::Nothing => Some(list),
        _ => None,
    }
}

/// The same, but `Nothing` for what is no list.
pub fn item_type(list: &Type) -> Type {
    item_of(list).cloned().unwrap_or(Type::Nothing)
}

/// What is left when every list is opened, and how many there were.
pub fn innermost(mut value_type: &Type) -> (&Type, usize) {
    let mut depth = 0;
    while let Type::List(item) = value_type {
        (value_type, depth) = (item, depth + 1);
    }
    (value_type, depth)
}

/// The type that fits both, if there is one.
pub fn common(one: &Type, other: &Type) -> Option<Type> {
    match (one, other) {
        (Type::Nothing, known) | (known, Type::Nothing) => Some(known.clone()),
        _ if one == other => Some(one.clone()),
        (Type::List(one), Type::List(other)) => common(one, other).map(list_of),
        _ => None,
    }
}

fn nouns(value_type: &Type) -> (&'static str, &'static str) {
    match value_type {
        Type::Nothing => ("a value", "values"),
        Type::Truth => ("a condition", "conditions"),
        Type::Number => ("a number", "numbers"),
        Type::Symbol => ("a symbol", "symbols"),
        Type::Text => ("a text", "texts"),
        Type::Direction => ("a direction", "directions"),
        Type::Shape => ("a shape", "shapes"),
        Type::Form => ("a form", "forms"),
        Type::Place(PlaceKind::Cell) => ("a cell", "cells"),
        Type::Place(PlaceKind::Edge) => ("an edge", "edges"),
        Type::Place(PlaceKind::Link) => ("a link", "links"),
        Type::Place(PlaceKind::Vertex) => ("a vertex", "vertices"),
        Type::Place(PlaceKind::Side) => ("a side", "sides"),
        Type::Mark(_) => ("a mark", "marks"),
        Type::List(_) => ("a list", "lists"),
    }
}

/// "a list of cells"
pub fn describe(value_type: &Type) -> String {
    match value_type {
        Type::List(item) if **item != Type::Nothing => format!("a list of {}", plural(item)),
        _ => nouns(value_type).0.into(),
    }
}

/// "lists of cells"
pub fn plural(value_type: &Type) -> String {
    match value_type {
        Type::List(item) if **item != Type::Nothing => format!("lists of {}", plural(item)),
        _ => nouns(value_type).1.into(),
    }
}

/// The items as a list, if they are of one type.
pub fn list(items: Vec<Expression>, span: Span) -> Checked<Expression> {
    let mut item_type = Type::Nothing;
    for item in &items {
        item_type = common(&item_type, &item.value_type).ok_or_else(|| {
            mismatch(item, &describe(&item_type)).hint("the items of a list are all of one type")
        })?;
    }
    Ok(expression(ExpressionKind::List(items), list_of(item_type), span))
}

/// `found`, if it can stand where `wanted` is needed.
pub fn fit(found: Expression, wanted: &Type) -> Checked<Expression> {
    if (&found.value_type, wanted) == (&Type::Nothing, &Type::Truth) {
        // A condition must have its own type, even when there is no value to ask.
        let span = found.span;
        let arguments = [found, literal(Literal::Truth(true), span)];
        return Ok(builtin(Builtin::Equal, arguments, Type::Truth, span));
    } else if common(&found.value_type, wanted).is_some() {
        return Ok(found);
    }
    let error = mismatch(&found, &describe(wanted));
    Err(match conversion_hint(&found, wanted) {
        Some(hint) => error.hint(hint),
        None => error,
    })
}

#[cold]
pub fn mismatch(found: &Expression, wanted: &str) -> Diagnostic {
    let message = format!("expected {wanted}, but this is {}", describe(&found.value_type));
    Diagnostic::at(found.span, message)
}

#[cold]
pub fn conversion_hint(found: &Expression, wanted: &Type) -> Option<&'static str> {
    let is_clue = matches!(found.kind, ExpressionKind::Field(Field::Clue(_), _));
    let subtracts_cells = matches!(&found.kind,
        ExpressionKind::Builtin(Builtin::Displacement, ends) if ends[0].value_type == CELL);
    let (inner, depth) = innermost(&found.value_type);
    let (wanted_inner, wanted_depth) = innermost(wanted);
    Some(match (inner, depth, wanted) {
        (_, _, Type::Truth) if is_clue => "to ask if a clue is there, write `with` or `has`",
        (_, _, Type::Number) if subtracts_cells => SUBTRACT_CELLS,
        (Type::Truth, 1.., Type::Truth) => "say `every`, `some` or `no`: `every c in area: …`",
        (_, 1.., Type::Truth) => "to ask if it has any items, write `count(…) > 0`",
        (Type::Number | Type::Symbol, 0, Type::Truth) => "compare it with something, using `==`",
        (Type::Truth, 0, Type::Number) => "for a number, write `if … then 1 else 0`",
        (Type::Number, 1, Type::Number) => "`sum`, `min` and `max` make one number of a list",
        (_, 1.., Type::Number) => "`count(…)` is the length of a list",
        (Type::Place(_), ..)
            if depth == wanted_depth
                && matches!(wanted_inner, Type::Number | Type::Symbol | Type::Truth) =>
        {
            READ_A_LAYER
        }
        (Type::Truth, 1, _) if matches!(wanted_inner, Type::Number) => {
            "to count where a condition holds, write `count(list where …)`"
        }
        (Type::Text, ..) if *wanted_inner == Type::Symbol => "a symbol is written with no quotes",
        _ if common(inner, wanted_inner).is_none() => return None,
        _ if depth + 1 == wanted_depth => "for a list of just this, put it in square brackets",
        _ if depth == wanted_depth + 1 && depth > 1 => "`flatten` joins a list of lists into one",
        _ => return None,
    })
}
