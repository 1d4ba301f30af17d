//! A line that may be closed, written in plain lists.
//!
//! It is a list of two halves: its items, and then its items again if it is closed, or no items if
//! it is open. Mapping or filtering both halves gives another such line.
//!
//! A `height` is the number of locals at the place where an expression stands, and so the position
//! of the next local.

use crate::check::build::{builtin, expression, iterate, number, with_local};
use crate::check::terms::types::{item_type, list_of};
use crate::program::{Builtin, Expression, ExpressionKind as Kind, Iteration, Type};

/// Inside how many lists a value holds encoded lines, if it holds any.
pub type Depth = Option<usize>;

pub struct Traced {
    pub value: Expression,
    pub depth: Depth,
}

impl Traced {
    /// What stands for `original`, with the type that the encoding gives it.
    pub fn like(original: &Expression, kind: Kind, depth: Depth) -> Traced {
        // Wherever the lines lie, they add one level of lists.
        let value_type = original.value_type.clone();
        let value_type = if depth.is_some() { list_of(value_type) } else { value_type };
        Traced { value: expression(kind, value_type, original.span), depth }
    }

    /// Encodes cells as a mark has them: a closed line names its first cell again.
    pub fn written(cells: Expression, depth: usize, height: u32) -> Traced {
        let value = inside(cells, depth, height, &|line, height| {
            bind(line, height, |line| {
                let is_long = less(constant(2, &line), count(&line));
                let is_closed = all(vec![is_long, equal(first(&line), last(&line))]);
                let items = like(&line, Builtin::Take, [line.clone(), one_less(count(&line))]);
                choose(is_closed, list([items.clone(), items]), open(line))
            })
        });
        Traced { value, depth: Some(depth) }
    }

    /// The value with each line as the plain list of its items.
    pub fn plain(self, height: u32) -> Expression {
        match self.depth {
            Some(depth) => inside(self.value, depth, height, &|line, _| first(&line)),
            None => self.value,
        }
    }

    /// The value with its lists at `depth` encoded. Those that were no lines are open.
    pub fn encoded_at(self, depth: Depth, height: u32) -> Expression {
        match depth {
            _ if depth == self.depth => self.value,
            Some(depth) => inside(self.plain(height), depth, height, &|items, _| open(items)),
            None => self.plain(height),
        }
    }

    /// What `change` gives has one more local around it.
    pub fn on_both_halves(
        self,
        height: u32,
        change: impl FnOnce(Expression) -> Expression,
    ) -> Traced {
        Traced { value: map(self.value, height, change), depth: Some(0) }
    }

    /// `Stretches`, `Split` or `Blocks` of a line. The second `argument` has one more local
    /// around it.
    pub fn going_round(
        self,
        operation: Builtin,
        argument: Option<Expression>,
        result: Type,
        height: u32,
    ) -> Expression {
        let span = self.value.span;
        bind(self.value, height, |line| {
            let (items, again) = (first(&line), item(&line, constant(2, &line)));
            let has_argument = argument.is_some();
            bind(argument.unwrap_or_else(|| items.clone()), height + 1, |argument| {
                if operation == Builtin::Stretches {
                    let items = with_overlap(items, again, &argument);
                    return builtin(operation, [items, argument], result, span);
                }
                let mut conditions = vec![less(constant(0, &again), count(&again))];
                let (arguments, merge) = if has_argument {
                    conditions.push(equal(first(&argument), last(&argument)));
                    (vec![items, argument], Builtin::Join)
                } else {
                    conditions.extend([first(&argument), last(&argument)]);
                    (vec![argument], Builtin::Add)
                };
                bind(builtin(operation, arguments, result, span), height + 2, |parts| {
                    conditions.push(less(constant(1, &parts), count(&parts)));
                    choose(all(conditions), with_ends_merged(&parts, merge, height + 3), parts)
                })
            })
        })
    }
}

/// The items, and then as many again as a stretch needs that starts on the last.
fn with_overlap(items: Expression, again: Expression, length: &Expression) -> Expression {
    let is_too_long = less(count(&items), length.clone());
    let overlap = choose(is_too_long, constant(0, length), one_less(length.clone()));
    like(&items, Builtin::Join, [items.clone(), like(&items, Builtin::Take, [again, overlap])])
}

/// The last and the first part as one, and then the others.
fn with_ends_merged(parts: &Expression, merge: Builtin, height: u32) -> Expression {
    let merged = like(&first(parts), merge, [last(parts), first(parts)]);
    let ends = [constant(2, parts), one_less(count(parts))];
    let positions = builtin(Builtin::Range, ends, list_of(Type::Number), parts.span);
    like(parts, Builtin::Join, [list([merged]), map(positions, height, |at| item(parts, at))])
}

/// Changes each value that lies inside `depth` lists.
fn inside(
    value: Expression,
    depth: usize,
    height: u32,
    change: &dyn Fn(Expression, u32) -> Expression,
) -> Expression {
    match depth {
        0 => change(value, height),
        _ => map(value, height, |item| inside(item, depth - 1, height + 1, change)),
    }
}

fn open(items: Expression) -> Expression {
    let none = expression(Kind::List(Vec::new()), items.value_type.clone(), items.span);
    list([items, none])
}

fn bind(value: Expression, height: u32, body: impl FnOnce(Expression) -> Expression) -> Expression {
    let body = body(expression(Kind::Local(height), value.value_type.clone(), value.span));
    let span = value.span;
    with_local(value, body, span)
}

fn map(list: Expression, height: u32, body: impl FnOnce(Expression) -> Expression) -> Expression {
    let span = list.span;
    let body = body(expression(Kind::Local(height), item_type(&list.value_type), span));
    iterate(Iteration::Map, list, body, span)
}

/// An operation whose result has the type and the span of `model`.
fn like(model: &Expression, operation: Builtin, arguments: [Expression; 2]) -> Expression {
    builtin(operation, arguments, model.value_type.clone(), model.span)
}

fn list<const N: usize>(items: [Expression; N]) -> Expression {
    let (value_type, span) = (list_of(items[0].value_type.clone()), items[0].span);
    expression(Kind::List(items.into()), value_type, span)
}

fn item(list: &Expression, position: Expression) -> Expression {
    builtin(Builtin::Index, [list.clone(), position], item_type(&list.value_type), list.span)
}

fn first(list: &Expression) -> Expression {
    item(list, constant(1, list))
}

fn last(list: &Expression) -> Expression {
    item(list, count(list))
}

fn count(list: &Expression) -> Expression {
    builtin(Builtin::Count, [list.clone()], Type::Number, list.span)
}

fn constant(value: i64, near: &Expression) -> Expression {
    number(value, near.span)
}

fn one_less(value: Expression) -> Expression {
    like(&value, Builtin::Subtract, [value.clone(), constant(1, &value)])
}

fn less(one: Expression, other: Expression) -> Expression {
    let span = one.span;
    builtin(Builtin::Less, [one, other], Type::Truth, span)
}

fn equal(one: Expression, other: Expression) -> Expression {
    let span = one.span;
    builtin(Builtin::Equal, [one, other], Type::Truth, span)
}

fn all(conditions: Vec<Expression>) -> Expression {
    let span = conditions[0].span;
    expression(Kind::And(conditions), Type::Truth, span)
}

fn choose(condition: Expression, yes: Expression, no: Expression) -> Expression {
    let (value_type, span) = (yes.value_type.clone(), yes.span);
    expression(Kind::If([condition, yes, no].into()), value_type, span)
}
