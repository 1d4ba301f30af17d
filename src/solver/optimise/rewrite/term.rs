//! Builds, inspects and moves expressions.
//!
//! Locals are de Bruijn levels. An expression's *depth* is the number of locals in scope where it
//! stands, so a binder there introduces the local of that number.

use std::sync::Arc;

use puz_base::source::Span;
use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Field, Iteration, Literal, PlaceKind, Type,
};

pub const CELL: Type = Type::Place(PlaceKind::Cell);

pub fn list_of(item: Type) -> Type {
    Type::List(Arc::new(item))
}

pub fn item_type(list: &Expression) -> Type {
    if let Type::List(item) = &list.value_type { Type::clone(item) } else { Type::Nothing }
}

pub fn make(kind: Kind, value_type: Type, span: Span) -> Expression {
    let mut reads_unknowns = matches!(
        kind,
        Kind::Layer(_) | Kind::Field(Field::Layer(_), _) | Kind::Has(Field::Layer(_), _)
    );
    let made = Expression { kind, value_type, reads_unknowns: false, span };
    made.for_each_child(|child| reads_unknowns |= child.reads_unknowns);
    Expression { reads_unknowns, ..made }
}

pub fn local(level: u32, value_type: Type, span: Span) -> Expression {
    make(Kind::Local(level), value_type, span)
}

/// The local that a binder at `depth` gives to each item of `list`.
pub fn item(list: &Expression, depth: u32) -> Expression {
    local(depth, item_type(list), list.span)
}

pub fn number(value: i64, span: Span) -> Expression {
    make(Kind::Literal(Literal::Number(value)), Type::Number, span)
}

/// There must be at least one argument.
pub fn apply(builtin: Builtin, arguments: impl Into<Vec<Expression>>, gives: Type) -> Expression {
    let arguments = arguments.into();
    let span = arguments[0].span;
    make(Kind::Builtin(builtin, arguments), gives, span)
}

pub fn test(builtin: Builtin, arguments: impl Into<Vec<Expression>>) -> Expression {
    apply(builtin, arguments, Type::Truth)
}

pub fn count(list: Expression) -> Expression {
    apply(Builtin::Count, [list], Type::Number)
}

pub fn singleton(only: Expression) -> Expression {
    let (value_type, span) = (list_of(only.value_type.clone()), only.span);
    make(Kind::List(vec![only]), value_type, span)
}

pub fn not(inner: Expression) -> Expression {
    let span = inner.span;
    make(Kind::Not(inner.into()), Type::Truth, span)
}

pub fn all(parts: Vec<Expression>, span: Span) -> Expression {
    make(Kind::And(parts), Type::Truth, span)
}

pub fn any(parts: Vec<Expression>, span: Span) -> Expression {
    make(Kind::Or(parts), Type::Truth, span)
}

pub fn iterate(how: Iteration, list: Expression, body: Expression) -> Expression {
    let value_type = match how {
        Iteration::Every | Iteration::Some => Type::Truth,
        Iteration::Map => list_of(body.value_type.clone()),
        Iteration::Where | Iteration::While => list.value_type.clone(),
    };
    let span = body.span;
    make(Kind::Iterate { how, list: list.into(), body: body.into() }, value_type, span)
}

/// The one of `parts`, a tiling or some `groups`, that holds `place`.
pub fn part_at(parts: &Expression, place: Expression) -> Expression {
    let kind = match &parts.kind {
        Kind::Layer(layer) => Kind::Field(Field::Layer(*layer), place.into()),
        _ => {
            let graph = children(parts).into_iter().cloned();
            Kind::Builtin(Builtin::Group, [singleton(place)].into_iter().chain(graph).collect())
        }
    };
    make(kind, item_type(parts), parts.span)
}

/// The arguments, if this is a use of `wanted`.
pub fn arguments(expression: &Expression, wanted: Builtin) -> Option<&[Expression]> {
    match &expression.kind {
        Kind::Builtin(builtin, arguments) if *builtin == wanted => Some(arguments),
        _ => None,
    }
}

/// The two sides of an `==`, both ways round.
pub fn equated(expression: &Expression) -> Option<[(&Expression, &Expression); 2]> {
    let [first, second] = arguments(expression, Builtin::Equal)? else { return None };
    Some([(first, second), (second, first)])
}

/// The list and the body, if this is an iteration of the `wanted` kind.
pub fn iteration(expression: &Expression, wanted: Iteration) -> Option<(&Expression, &Expression)> {
    match &expression.kind {
        Kind::Iterate { how, list, body } if *how == wanted => Some((list, body)),
        _ => None,
    }
}

/// The kind, the list and the body of a loop that picks items, and the truth of those that matter.
pub fn selection(expression: &Expression) -> Option<(Iteration, &Expression, &Expression, bool)> {
    match &expression.kind {
        Kind::Iterate { how: Iteration::Map | Iteration::While, .. } => None,
        Kind::Iterate { how, list, body } => Some((*how, list, body, *how != Iteration::Every)),
        _ => None,
    }
}

/// The condition that has this `truth` just when each test has its own.
pub fn from_literals(literals: Vec<(Expression, bool)>, truth: bool, span: Span) -> Expression {
    let parts = literals.into_iter().map(|(test, own)| if own == truth { test } else { not(test) });
    let mut parts: Vec<_> = parts.collect();
    match (parts.len(), truth) {
        (1, _) => parts.remove(0),
        (_, true) => all(parts, span),
        (_, false) => any(parts, span),
    }
}

/// `expression`, which has two items as its locals from `depth`, with just one in their place. `None`
/// if it reads the other than that on this `side`, which is 0 or 1.
pub fn of_one(expression: &Expression, depth: u32, side: u32) -> Option<Expression> {
    fn merge(part: &mut Expression, depth: u32) {
        match &mut part.kind {
            Kind::Local(level) => *level -= u32::from(*level > depth),
            _ => change_children(part, |child, _| merge(child, depth)),
        }
    }
    let mut result = Some(expression).filter(|it| !reads_local(it, depth + 1 - side))?.clone();
    merge(&mut result, depth);
    Some(result)
}

pub fn is_local(expression: &Expression, level: u32) -> bool {
    matches!(expression.kind, Kind::Local(read) if read == level)
}

pub fn as_number(expression: &Expression) -> Option<i64> {
    if let Kind::Literal(Literal::Number(number)) = expression.kind { Some(number) } else { None }
}

pub fn children(expression: &Expression) -> Vec<&Expression> {
    let mut children = Vec::new();
    expression.for_each_child(|child| children.push(child));
    children
}

/// How many locals `expression` adds for its child at `index`.
pub fn binders(expression: &Expression, index: usize) -> u32 {
    (index == 1 && matches!(expression.kind, Kind::Let { .. } | Kind::Iterate { .. })).into()
}

/// Lets `change` alter each child, given how many locals are added for it.
pub fn change_children(expression: &mut Expression, mut change: impl FnMut(&mut Expression, u32)) {
    let mut reads_unknowns = expression.reads_unknowns;
    let mut visit = |child: &mut Expression, binders| {
        change(child, binders);
        reads_unknowns |= child.reads_unknowns;
    };
    match &mut expression.kind {
        Kind::Literal(_) | Kind::Local(_) | Kind::Unset | Kind::Layer(_) | Kind::Marks(_) => {}
        Kind::Call(_, items)
        | Kind::List(items)
        | Kind::Builtin(_, items)
        | Kind::And(items)
        | Kind::Or(items) => items.iter_mut().for_each(|item| visit(item, 0)),
        Kind::Field(_, inner) | Kind::Has(_, inner) | Kind::Not(inner) | Kind::IsGiven(inner) => {
            visit(inner, 0)
        }
        Kind::If(parts) => parts.iter_mut().for_each(|part| visit(part, 0)),
        Kind::Let { value: first, body } | Kind::Iterate { list: first, body, .. } => {
            visit(first, 0);
            visit(body, 1);
        }
    }
    expression.reads_unknowns = reads_unknowns;
}

pub fn size(expression: &Expression) -> usize {
    let mut total = 1;
    expression.for_each_child(|child| total += size(child));
    total
}

/// Whether `expression` reads a local whose level `is_sought`.
pub fn reads(expression: &Expression, is_sought: &mut impl FnMut(u32) -> bool) -> bool {
    let mut found = matches!(expression.kind, Kind::Local(level) if is_sought(level));
    expression.for_each_child(|child| found = found || reads(child, is_sought));
    found
}

pub fn reads_local(expression: &Expression, level: u32) -> bool {
    reads(expression, &mut |read| read == level)
}

/// Whether `expression` reads none of the first `depth` locals.
pub fn is_closed(expression: &Expression, depth: u32) -> bool {
    !reads(expression, &mut |read| read < depth)
}

/// `expression`, which stands at depth `from`, as it would be written at depth `to`. It must read
/// no outer local that is out of scope there.
pub fn relocated(expression: &Expression, from: u32, to: u32) -> Expression {
    instantiated(expression, from, &[], to)
}

/// `body` with `values` in place of its locals from `base` on. They and the result stand at `depth`.
pub fn instantiated(body: &Expression, base: u32, values: &[Expression], depth: u32) -> Expression {
    fn walk(part: &mut Expression, base: u32, values: &[Expression], depth: u32, inner: u32) {
        let Kind::Local(level) = &mut part.kind else {
            return change_children(part, |child, added| {
                walk(child, base, values, depth, inner + added)
            });
        };
        let Some(index) = level.checked_sub(base) else { return };
        match values.get(index as usize) {
            Some(value) => *part = relocated(value, depth, depth + inner),
            None => *level = depth + index - values.len() as u32,
        }
    }
    let mut result = body.clone();
    walk(&mut result, base, values, depth, 0);
    result
}

/// The body of an iteration at `depth` over pairs, with a local for each item in place of the pair.
pub fn unpaired(body: &Expression, depth: u32, item: &Type) -> Expression {
    fn unpack(part: &mut Expression) {
        change_children(part, |child, _| unpack(child));
        let (position, list) = match &part.kind {
            Kind::Builtin(Builtin::Unpack { position, length: 2 }, arguments) => {
                (Some(i64::from(*position)), &arguments[0])
            }
            Kind::Builtin(Builtin::Index, arguments) => (as_number(&arguments[1]), &arguments[0]),
            _ => return,
        };
        if let (Some(position @ 1..=2), Kind::List(items)) = (position, &list.kind)
            && items.len() == 2
            && items.iter().all(|item| matches!(item.kind, Kind::Local(_)))
        {
            *part = items[position as usize - 1].clone();
        }
    }
    let items = [depth, depth + 1].map(|level| local(level, item.clone(), body.span));
    let pair = make(Kind::List(items.into()), list_of(item.clone()), body.span);
    let mut result = instantiated(body, depth, &[pair], depth + 2);
    unpack(&mut result);
    result
}
