//! Abstract interpretation of a condition on one part, over intervals (Cousot and Cousot, 1977).
//!
//! The part is known only by ranges for its size, height and width. If the condition comes out
//! false, no part within those ranges meets it, however the condition was worded. Every abstract
//! value but `Unknown` is sure to be defined.

use puz_language::board::Value;
use puz_language::eval::Evaluator;
use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Iteration, Literal, Type,
};
use rustc_hash::FxHashMap;

use super::reader::Reader;
use super::term;

const MOST_STEPS: usize = 4000;
const MOST_ITEMS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
    /// How many times the part's first row and first column, which are not known, are added.
    origin: [i64; 2],
}

impl Interval {
    pub fn new(low: usize, high: usize) -> Interval {
        Interval { low: low as i64, high: high as i64, origin: [0; 2] }
    }

    /// Up to more than any total that can be grounded.
    pub fn at_least(low: usize) -> Interval {
        Interval { high: 1 << 48, ..Interval::new(low, low) }
    }

    fn point(value: i64) -> Interval {
        Interval { low: value, high: value, origin: [0; 2] }
    }

    fn plus(self, other: Interval) -> Option<Interval> {
        let origin = [0, 1].map(|axis| self.origin[axis].saturating_add(other.origin[axis]));
        Some(Interval {
            low: self.low.checked_add(other.low)?,
            high: self.high.checked_add(other.high)?,
            origin,
        })
    }

    fn minus(self, other: Interval) -> Option<Interval> {
        let (low, high) = (other.high.checked_neg()?, other.low.checked_neg()?);
        self.plus(Interval { low, high, origin: other.origin.map(i64::saturating_neg) })
    }

    fn ends(self) -> Option<[i64; 2]> {
        (self.origin == [0; 2]).then_some([self.low, self.high])
    }

    fn times(self, other: Interval) -> Option<Interval> {
        let ([a, b], [c, d]) = (self.ends()?, other.ends()?);
        let corners = [a.checked_mul(c)?, a.checked_mul(d)?, b.checked_mul(c)?, b.checked_mul(d)?];
        Some(Interval { low: *corners.iter().min()?, high: *corners.iter().max()?, ..self })
    }
}

/// What is supposed of the part.
#[derive(Clone, Copy)]
pub struct Supposed {
    pub size: Interval,
    /// Its height and width, where the grid has such things.
    pub sides: Option<[Interval; 2]>,
    /// The index of one of the weights, and the part's total of it.
    pub tally: Option<(usize, Interval)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Abstract {
    Unknown,
    Truth(bool),
    Number(Interval),
    Part,
    /// A cell of the part.
    Member,
    /// Some of the part's cells, perhaps those of one of the weights.
    Subset(Option<usize>),
    /// The row or the column of each of the part's cells, perhaps without repeats.
    Lines {
        axis: usize,
        is_unique: bool,
    },
    /// A list of cells, or its shape, of which only the size is known.
    Sized(Interval),
    /// A list in which each item is like one of these, and each of these stands.
    Set(Vec<Abstract>),
}

pub struct Interpreter<'r> {
    reader: &'r Reader<'r>,
    evaluator: &'r Evaluator<'r>,
    /// The list of all the parts, once it is known which the condition is about.
    pub parts: Option<Expression>,
    /// Known conditions and numbers whose one local is a cell, which the condition totals.
    pub weights: Vec<Expression>,
    /// Whether the condition has asked about the part's size or sides.
    pub has_measured: bool,
    supposed: Supposed,
    steps: usize,
    /// By the address of the expression: its value if the board alone decides it.
    constants: FxHashMap<*const Expression, Option<Abstract>>,
}

impl<'r> Interpreter<'r> {
    pub fn new(reader: &'r Reader, evaluator: &'r Evaluator, parts: Option<Expression>) -> Self {
        let supposed = Supposed { size: Interval::point(1), sides: None, tally: None };
        let (weights, has_measured, steps, constants) = Default::default();
        Interpreter { reader, evaluator, parts, weights, has_measured, supposed, steps, constants }
    }

    /// The truth of `condition`, whose one local is `subject`, if that much decides it.
    pub fn judge(
        &mut self,
        condition: &'r Expression,
        subject: &Abstract,
        supposed: Supposed,
    ) -> Option<bool> {
        (self.supposed, self.steps) = (supposed, 0);
        self.truth(condition, &mut vec![subject.clone()])
    }

    fn truth(&mut self, condition: &Expression, locals: &mut Vec<Abstract>) -> Option<bool> {
        if let Abstract::Truth(truth) = self.value(condition, locals) { Some(truth) } else { None }
    }

    fn value(&mut self, expression: &Expression, locals: &mut Vec<Abstract>) -> Abstract {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Abstract::Unknown;
        }
        (self.constant(expression, locals.len()))
            .or_else(|| self.compute(expression, locals))
            .unwrap_or(Abstract::Unknown)
    }

    fn constant(&mut self, expression: &Expression, depth: usize) -> Option<Abstract> {
        if let Kind::Literal(Literal::Number(number)) = expression.kind {
            return Some(Abstract::Number(Interval::point(number)));
        }
        let evaluate = || {
            let is_sized = |shape: &Expression| term::arguments(shape, Builtin::ShapeOf).is_some();
            let has_shapes =
                expression.value_type == term::list_of(Type::Shape) || is_sized(expression);
            if expression.reads_unknowns || has_shapes || !term::is_closed(expression, depth as u32)
            {
                return None;
            }
            let value = self.evaluator.evaluate(expression, &vec![Value::Absent; depth]);
            Some(value.map_or(Abstract::Unknown, |value| summary(&value)))
        };
        self.constants.entry(expression).or_insert_with(evaluate).clone()
    }

    fn compute(&mut self, expression: &Expression, locals: &mut Vec<Abstract>) -> Option<Abstract> {
        let depth = locals.len() as u32;
        Some(match &expression.kind {
            Kind::Local(level) => locals[*level as usize].clone(),
            Kind::Not(inner) => Abstract::Truth(!self.truth(inner, locals)?),
            Kind::And(parts) | Kind::Or(parts) => {
                let truths: Vec<_> = parts.iter().map(|part| self.truth(part, locals)).collect();
                junction(truths, matches!(expression.kind, Kind::Or(_)))?
            }
            Kind::If(parts) => match self.truth(&parts[0], locals) {
                Some(holds) => self.value(&parts[2 - usize::from(holds)], locals),
                None => Some(self.value(&parts[1], locals))
                    .filter(|then| matches!(then, Abstract::Truth(_)))
                    .filter(|then| *then == self.value(&parts[2], locals))?,
            },
            Kind::Call(called, arguments) => {
                let mut frame: Vec<_> = arguments.iter().map(|it| self.value(it, locals)).collect();
                let is_defined = !frame.contains(&Abstract::Unknown);
                let reader = self.reader;
                let value =
                    self.value(&reader.program.definitions[called.index()].body, &mut frame);
                (is_defined || value == Abstract::Truth(false)).then_some(value)?
            }
            Kind::Let { value, body } => {
                let bound = self.value(value, locals);
                let is_defined = bound != Abstract::Unknown;
                let value = self.with(bound, body, locals);
                (is_defined || value == Abstract::Truth(false)).then_some(value)?
            }
            Kind::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.value(item, locals)).collect();
                (!items.contains(&Abstract::Unknown)).then_some(Abstract::Set(items))?
            }
            Kind::Field(..) | Kind::Builtin(Builtin::Group, _) => {
                let (place, parts) = self.reader.part_of(expression, depth)?;
                let Kind::Local(level) = place.kind else { return None };
                if locals[level as usize] != Abstract::Member || !term::is_closed(&parts, depth) {
                    return None;
                }
                let parts = term::relocated(&parts, depth, 0);
                let subject = self.parts.get_or_insert_with(|| parts.clone());
                self.reader.same(subject, &parts, 0).then_some(Abstract::Part)?
            }
            Kind::Iterate { how, list, body } => self.iterate(*how, list, body, locals)?,
            Kind::Builtin(Builtin::Sum, arguments) => {
                let (list, weight) = term::iteration(&arguments[0], Iteration::Map)?;
                (self.value(list, locals) == Abstract::Part).then_some(())?;
                let index = self.weight(weight, depth)?;
                Abstract::Number(self.supposed.tally.filter(|tally| tally.0 == index)?.1)
            }
            // A map may be undefined, which makes a comparison false, so only that is told of one.
            Kind::Builtin(builtin @ (Builtin::Equal | Builtin::Less | Builtin::AtMost), sides)
                if sides.iter().any(|side| counted_map(side).is_some()) =>
            {
                let mut values = Vec::new();
                for side in sides {
                    let value = self.value(counted_map(side).unwrap_or(side), locals);
                    values.push(match counted_map(side) {
                        Some(_) => self.apply(Builtin::Count, &[value])?,
                        None => value,
                    });
                }
                self.apply(*builtin, &values).filter(|truth| *truth == Abstract::Truth(false))?
            }
            Kind::Builtin(builtin, arguments) => {
                let values: Vec<_> = arguments.iter().map(|it| self.value(it, locals)).collect();
                self.apply(*builtin, &values)?
            }
            _ => return None,
        })
    }

    fn with(&mut self, local: Abstract, body: &Expression, locals: &mut Vec<Abstract>) -> Abstract {
        locals.push(local);
        let value = self.value(body, locals);
        locals.pop();
        value
    }

    /// The index among the weights of the body of a loop at `depth` over the part's cells.
    fn weight(&mut self, body: &Expression, depth: u32) -> Option<usize> {
        if body.reads_unknowns || !term::is_closed(body, depth) {
            return None;
        }
        let weight = term::relocated(body, depth, 0);
        let known = self.weights.iter().position(|known| self.reader.same(known, &weight, 1));
        Some(known.unwrap_or_else(|| {
            self.weights.push(weight);
            self.weights.len() - 1
        }))
    }

    fn iterate(
        &mut self,
        how: Iteration,
        list: &Expression,
        body: &Expression,
        locals: &mut Vec<Abstract>,
    ) -> Option<Abstract> {
        let depth = locals.len() as u32;
        let is_some = how == Iteration::Some;
        Some(match (self.value(list, locals), how) {
            (Abstract::Part, Iteration::Where) => Abstract::Subset(self.weight(body, depth)),
            (Abstract::Subset(_), Iteration::Where) => Abstract::Subset(None),
            (Abstract::Part, Iteration::Map) => {
                let is_line = |builtin| {
                    term::arguments(body, builtin).is_some_and(|of| term::is_local(&of[0], depth))
                };
                let axis = [Builtin::RowOf, Builtin::ColumnOf].into_iter().position(is_line)?;
                Abstract::Lines { axis, is_unique: false }
            }
            (Abstract::Part, Iteration::Every | Iteration::Some) => {
                match (self.weight(body, depth).filter(|_| is_some), self.supposed.tally) {
                    (Some(index), Some((supposed, total)))
                        if index == supposed && total.high == 0 =>
                    {
                        Abstract::Truth(false)
                    }
                    // A part is never empty, so what is so of any member is so of some and of all.
                    _ => self.with(Abstract::Member, body, locals),
                }
            }
            (Abstract::Set(items), Iteration::Every | Iteration::Some | Iteration::Map) => {
                let values: Vec<_> =
                    items.into_iter().map(|item| self.with(item, body, locals)).collect();
                if how == Iteration::Map {
                    return (!values.contains(&Abstract::Unknown)).then_some(Abstract::Set(values));
                }
                let truth =
                    |value| if let Abstract::Truth(truth) = value { Some(truth) } else { None };
                junction(values.into_iter().map(truth), is_some)?
            }
            _ => return None,
        })
    }

    fn side(&mut self, axis: usize) -> Option<Interval> {
        self.has_measured = true;
        Some(self.supposed.sides?[axis])
    }

    fn size(&mut self) -> Interval {
        self.has_measured = true;
        self.supposed.size
    }

    fn apply(&mut self, builtin: Builtin, arguments: &[Abstract]) -> Option<Abstract> {
        use Abstract::{Lines, Number, Part, Set, Sized, Subset, Truth};
        use Builtin::*;
        Some(match (builtin, arguments) {
            (Count, [Part | Lines { is_unique: false, .. }]) => Number(self.size()),
            (Count, [Lines { axis, .. }]) => Number(self.side(*axis)?),
            (Count, [Subset(weight)]) => Number(match self.supposed.tally {
                Some((index, total)) if Some(index) == *weight => total,
                _ => Interval { low: 0, ..self.supposed.size },
            }),
            (HeightOf | WidthOf, [Part]) => Number(self.side(usize::from(builtin == WidthOf))?),
            (IsRectangle | IsSquareBlock, [Part]) => {
                let (height, width, size) = (self.side(0)?, self.side(1)?, self.size());
                let is_filled = self.equal(&Number(size), &Number(height.times(width)?));
                let is_square = self.equal(&Number(height), &Number(width));
                junction(
                    [is_filled, if builtin == IsRectangle { Some(true) } else { is_square }],
                    false,
                )?
            }
            (Unique, [Lines { axis, .. }]) => Lines { axis: *axis, is_unique: true },
            (Min | Max, [Lines { axis, .. }]) => {
                let last = self.side(*axis)?.minus(Interval::point(1))?;
                let offset = if builtin == Max { last } else { Interval::point(0) };
                Number(Interval { origin: [0, 1].map(|it| i64::from(it == *axis)), ..offset })
            }
            (Min | Max, [Set(items)]) => {
                let pick = if builtin == Max { i64::max } else { i64::min };
                let ends = |item: &Abstract| if let Number(it) = item { it.ends() } else { None };
                let ends = items.iter().map(ends).collect::<Option<Vec<_>>>()?.into_iter();
                let [low, high] = ends.reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])])?;
                Number(Interval { low, high, origin: [0; 2] })
            }
            (ShapeOf, [Part]) => Sized(self.size()),
            (ShapeOf, [Sized(size)]) => Sized(*size),
            (Add, [Number(first), Number(second)]) => Number(first.plus(*second)?),
            (Subtract, [Number(first), Number(second)]) => Number(first.minus(*second)?),
            (Multiply, [Number(first), Number(second)]) => Number(first.times(*second)?),
            (Less | AtMost, [Number(first), Number(second)]) => {
                let ([low, high], gap) =
                    (second.minus(*first)?.ends()?, i64::from(builtin == Less));
                Truth((low >= gap || high < gap).then_some(low >= gap)?)
            }
            (Equal | NotEqual, [first, second]) => {
                Truth(self.equal(first, second)? == (builtin == Equal))
            }
            (Contains, [Set(items), sought]) if *sought != Abstract::Unknown => {
                junction(items.iter().map(|item| self.equal(item, sought)), true)?
            }
            _ => return None,
        })
    }

    fn equal(&mut self, first: &Abstract, second: &Abstract) -> Option<bool> {
        use Abstract::{Number, Part, Sized, Truth};
        let (first, second, is_whole) = match (first, second) {
            (Truth(first), Truth(second)) => return Some(first == second),
            (Number(first), Number(second)) => (*first, *second, true),
            (Sized(first), Sized(second)) => (*first, *second, false),
            (Sized(size), Part) | (Part, Sized(size)) => (*size, self.size(), false),
            _ => return None,
        };
        match first.minus(second)?.ends()? {
            [0, 0] => is_whole.then_some(true),
            [low, high] => (low > 0 || high < 0).then_some(false),
        }
    }
}

/// The list under the map, if `number` counts a field of each of its items.
fn counted_map(number: &Expression) -> Option<&Expression> {
    let (list, value) =
        term::iteration(&term::arguments(number, Builtin::Count)?[0], Iteration::Map)?;
    matches!(value.kind, Kind::Field(..)).then_some(list)
}

/// Kleene's `or` if the `decisive` truth is true, and `and` if it is false.
fn junction(truths: impl IntoIterator<Item = Option<bool>>, decisive: bool) -> Option<Abstract> {
    let mut result = Some(Abstract::Truth(!decisive));
    for truth in truths {
        match truth {
            Some(truth) if truth == decisive => return Some(Abstract::Truth(decisive)),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

fn summary(value: &Value) -> Abstract {
    match value {
        Value::Truth(truth) => Abstract::Truth(*truth),
        Value::Number(number) => Abstract::Number(Interval::point(*number)),
        Value::List(list) if list.places().next().is_some() => {
            // A repeated cell counts in the list, and not in its shape.
            let different = list.places().collect::<rustc_hash::FxHashSet<_>>().len();
            Abstract::Sized(Interval::new(different, list.len()))
        }
        Value::List(list) => {
            let mut items = Vec::new();
            for item in list.iter().map(summary) {
                if item == Abstract::Unknown || items.len() == MOST_ITEMS {
                    return Abstract::Unknown;
                }
                if !items.contains(&item) {
                    items.push(item);
                }
            }
            Abstract::Set(items)
        }
        _ => Abstract::Unknown,
    }
}
