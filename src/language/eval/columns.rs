//! Tries a simple test on many items of a list at once, as a column store does.
//!
//! A loop inside a loop asks the same of each item again and again: `d.row == c.row`, for every `c`.
//! What reads only the item is walked once for each item and kept as a column. What doesn't read it
//! is walked once for each loop. Comparing the two is then arithmetic on arrays.
//!
//! Nothing is inferred here: every item is tried, from left to right as the walk would. A loop passes
//! over an item only if that shows that it changes nothing, and walks all the others.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::walk::Walk;
use crate::board::{List, Value};
use crate::program::{Builtin, Expression, ExpressionKind as Kind, Iteration, Literal};

/// Larger numbers are left to the walk, so that adding two can't overflow.
const LARGEST: i32 = 1 << 29;
/// A list of up to so many items is searched by comparing with each.
const FEW_ITEMS: usize = 16;
/// About so many items are tried in the time of one step of the walk.
pub const ITEMS_IN_A_STEP: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    False,
    True,
    /// Only the walk can tell.
    Unsure,
}

impl Verdict {
    pub fn of(truth: bool) -> Verdict {
        if truth { Verdict::True } else { Verdict::False }
    }
}

/// What a local stands for while a column is worked out.
#[derive(Clone)]
pub enum Binding {
    /// The value that the walk has for it.
    Fixed,
    Each(List),
    /// A pair, whose first item the walk has, and whose second is each of these.
    Second(List),
}

/// An expression, and the lists that the locals around it go through.
type Key = (*const Expression, SmallVec<[usize; 3]>);

/// What has been worked out for one loop over one list.
#[derive(Default)]
pub struct Columns {
    columns: FxHashMap<Key, Option<Rc<Column>>>,
    /// A number for each value that is no number, so that equal values have equal codes.
    codes: FxHashMap<Value, i32>,
}

struct Column {
    /// Absent where it is undefined.
    values: List,
    coded: OnceCell<Option<Coded>>,
    /// If its values are lists: their items, and where those of each begin, with the end last.
    flattened: OnceCell<Option<(List, Vec<usize>)>>,
}

#[derive(Clone)]
struct Coded {
    codes: Vec<i32>,
    is_defined: Vec<bool>,
    /// No code is further from zero.
    size: i32,
}

impl Coded {
    fn with(mut self, other: &Coded, combine: impl Fn(i32, i32) -> i32) -> Coded {
        self.codes.iter_mut().zip(&other.codes).for_each(|(own, &it)| *own = combine(*own, it));
        self.is_defined.iter_mut().zip(&other.is_defined).for_each(|(own, it)| *own &= it);
        self
    }
}

/// One test of the items at some positions.
pub struct Trial<'t, 'a> {
    pub walk: &'t mut Walk<'a>,
    pub columns: &'t mut Columns,
    pub positions: Range<usize>,
}

impl Trial<'_, '_> {
    /// `frame` has a binding for each local in scope.
    pub fn verdicts(&mut self, condition: &Expression, frame: &[Binding]) -> Vec<Verdict> {
        let verdicts = self.test(condition, frame);
        verdicts.unwrap_or_else(|| vec![Verdict::Unsure; self.positions.len()])
    }

    fn test(&mut self, condition: &Expression, frame: &[Binding]) -> Option<Vec<Verdict>> {
        let reads = Reads::of(condition, frame);
        if !reads.item {
            let holds = self.walk.truth(condition).ok()?;
            return Some(vec![Verdict::of(holds); self.positions.len()]);
        }
        if !reads.others {
            let column = self.column(condition, frame)?;
            let verdict = |value: &Value| match value {
                Value::Truth(holds) => Verdict::of(*holds),
                _ => Verdict::Unsure,
            };
            return Some(column.values[self.positions.clone()].iter().map(verdict).collect());
        }
        match &condition.kind {
            Kind::Not(inner) => {
                let mut verdicts = self.test(inner, frame)?;
                for verdict in &mut verdicts {
                    let opposite = Verdict::of(*verdict == Verdict::False);
                    *verdict = if *verdict == Verdict::Unsure { *verdict } else { opposite };
                }
                Some(verdicts)
            }
            Kind::And(parts) => Some(self.while_they_are(Verdict::True, parts, frame)),
            Kind::Or(parts) => Some(self.while_they_are(Verdict::False, parts, frame)),
            Kind::Call(..) | Kind::Let { .. } => self.inside(condition, frame, Self::test),
            Kind::Iterate { how: how @ (Iteration::Every | Iteration::Some), list, body } => {
                let open = Verdict::of(*how == Iteration::Every);
                match Reads::of(list, frame).is_fixed() {
                    true => self.over_fixed_list(open, list, body, frame),
                    false => self.over_own_lists(open, list, body, frame),
                }
            }
            Kind::Builtin(Builtin::Contains, sides) => self.contains(&sides[0], &sides[1], frame),
            Kind::Builtin(Builtin::Equal, sides) => self.compare(sides, frame, |a, b| a == b),
            Kind::Builtin(Builtin::NotEqual, sides) => self.compare(sides, frame, |a, b| a != b),
            Kind::Builtin(Builtin::Less, sides) => self.compare(sides, frame, |a, b| a < b),
            Kind::Builtin(Builtin::AtMost, sides) => self.compare(sides, frame, |a, b| a <= b),
            _ => None,
        }
    }

    /// For each item, the first verdict of the parts that isn't `open`.
    fn while_they_are(
        &mut self,
        open: Verdict,
        parts: &[Expression],
        frame: &[Binding],
    ) -> Vec<Verdict> {
        let mut verdicts = vec![open; self.positions.len()];
        for part in parts {
            if !verdicts.contains(&open) {
                break;
            }
            settle(&mut verdicts, open, self.verdicts(part, frame));
        }
        verdicts
    }

    /// The same for a body, with each value of a list that all items share.
    fn over_fixed_list(
        &mut self,
        open: Verdict,
        list: &Expression,
        body: &Expression,
        frame: &[Binding],
    ) -> Option<Vec<Verdict>> {
        let list = self.walk.list(list).ok().filter(|list| list.len() <= FEW_ITEMS)?;
        let (frame, mut verdicts) =
            ([frame, &[Binding::Fixed]].concat(), vec![open; self.positions.len()]);
        for value in list.iter() {
            let next = self.with(value.clone(), self.positions.clone(), body, &frame)?;
            settle(&mut verdicts, open, next);
        }
        Some(verdicts)
    }

    /// The same where each item has a list of its own, and the body reads only that list's values.
    fn over_own_lists(
        &mut self,
        open: Verdict,
        list: &Expression,
        body: &Expression,
        frame: &[Binding],
    ) -> Option<Vec<Verdict>> {
        Reads::of(body, frame).is_fixed().then_some(())?;
        let column = self.column(list, frame)?;
        let (values, starts) = column.flattened.get_or_init(|| flatten(&column.values)).as_ref()?;
        let starts = &starts[self.positions.start..=self.positions.end];
        let mut frame = vec![Binding::Fixed; frame.len()];
        frame.push(Binding::Each(values.clone()));
        let verdicts = self.with(Value::Absent, starts[0]..*starts.last()?, body, &frame)?;
        let of_item = |ends: &[usize]| {
            let own = &verdicts[ends[0] - starts[0]..ends[1] - starts[0]];
            own.iter().copied().find(|&verdict| verdict != open).unwrap_or(open)
        };
        Some(starts.windows(2).map(of_item).collect())
    }

    /// A trial of a loop's body, with one more local.
    fn with(
        &mut self,
        local: Value,
        positions: Range<usize>,
        body: &Expression,
        frame: &[Binding],
    ) -> Option<Vec<Verdict>> {
        self.walk.spend((positions.len() / ITEMS_IN_A_STEP) as u64, body.span).ok()?;
        let columns = &mut *self.columns;
        self.walk.with(local, |walk| Trial { walk, columns, positions }.test(body, frame))
    }

    /// What a comparison of an undefined value comes to. Unless it is false, it is an error.
    fn undefined(&self) -> Verdict {
        if self.walk.is_lenient { Verdict::False } else { Verdict::Unsure }
    }

    fn judged(&self, truths: &Coded) -> Vec<Verdict> {
        let undefined = self.undefined();
        let verdict = |(&code, &is_defined): (&i32, &bool)| match is_defined {
            true => Verdict::of(code != 0),
            false => undefined,
        };
        truths.codes.iter().zip(&truths.is_defined).map(verdict).collect()
    }

    fn compare(
        &mut self,
        sides: &[Expression],
        frame: &[Binding],
        holds: impl Fn(i32, i32) -> bool,
    ) -> Option<Vec<Verdict>> {
        let (first, second) = (self.coded(&sides[0], frame)?, self.coded(&sides[1], frame)?);
        Some(self.judged(&first.with(&second, |a, b| holds(a, b).into())))
    }

    fn contains(
        &mut self,
        list: &Expression,
        item: &Expression,
        frame: &[Binding],
    ) -> Option<Vec<Verdict>> {
        let undefined = self.undefined();
        let verdict = |list: &Value, item: &Value| match (list, item) {
            (Value::Absent, _) | (_, Value::Absent) => undefined,
            (Value::List(list), _) if !list.has_absent() && !has_absent(item) => {
                Verdict::of(list.position(item).is_some())
            }
            _ => Verdict::Unsure,
        };
        if let Kind::Builtin(Builtin::Range, ends) = &list.kind {
            let (low, high) = (self.coded(&ends[0], frame)?, self.coded(&ends[1], frame)?);
            let item = self.coded(item, frame)?;
            let below = high.with(&item, |high, item| (item <= high).into());
            let above = low.with(&item, |low, item| (low <= item).into());
            return Some(self.judged(&above.with(&below, |a, b| a & b)));
        }
        if Reads::of(list, frame).item {
            Reads::of(item, frame).is_fixed().then_some(())?;
            let (lists, item) = (self.column(list, frame)?, self.walk.value(item).ok()?);
            let lists = lists.values[self.positions.clone()].iter();
            return Some(lists.map(|list| verdict(list, &item)).collect());
        }
        // The walk asks such a list without building it.
        (!self.walk.is_implicit(list)).then_some(())?;
        let list = self.walk.value(list).ok()?;
        if let Some(few) = list.as_list().filter(|few| few.len() <= FEW_ITEMS) {
            let mut items = self.coded(item, frame)?;
            let mut found = vec![0; items.codes.len()];
            for value in few.iter() {
                let code = self.columns.code(value)?;
                found
                    .iter_mut()
                    .zip(&items.codes)
                    .for_each(|(is, it)| *is |= i32::from(*it == code));
            }
            items.codes = found;
            return Some(self.judged(&items));
        }
        let items = self.column(item, frame)?;
        Some(items.values[self.positions.clone()].iter().map(|item| verdict(&list, item)).collect())
    }

    fn coded(&mut self, value: &Expression, frame: &[Binding]) -> Option<Coded> {
        let (reads, count) = (Reads::of(value, frame), self.positions.len());
        if !reads.item {
            let code = match self.walk.value(value) {
                Err(fault) if fault.is_undefined() => None,
                value => Some(self.columns.code(&value.ok()?)?),
            };
            let (is_defined, code) = (vec![code.is_some(); count], code.unwrap_or(0));
            return Some(Coded { codes: vec![code; count], is_defined, size: code.abs() });
        }
        if !reads.others {
            let column = self.column(value, frame)?;
            let all = column.coded.get_or_init(|| self.columns.coded(&column.values)).as_ref()?;
            let codes = all.codes[self.positions.clone()].to_vec();
            let is_defined = all.is_defined[self.positions.clone()].to_vec();
            return Some(Coded { codes, is_defined, size: all.size });
        }
        let (builtin, operands) = match &value.kind {
            Kind::Call(..) | Kind::Let { .. } if !value.is_condition() => {
                return self.inside(value, frame, Self::coded);
            }
            Kind::Builtin(builtin @ (Builtin::Min | Builtin::Max), list) => match &list[0].kind {
                Kind::List(items) => (builtin, items),
                _ => return None,
            },
            Kind::Builtin(builtin @ (Builtin::Add | Builtin::Subtract | Builtin::Abs), sides) => {
                (builtin, sides)
            }
            _ => return None,
        };
        let mut result = self.coded(operands.first()?, frame)?;
        for operand in &operands[1..] {
            let next = self.coded(operand, frame)?;
            result.size = Some(result.size + next.size).filter(|&size| size <= LARGEST)?;
            result = match builtin {
                Builtin::Add => result.with(&next, |a, b| a + b),
                Builtin::Subtract => result.with(&next, |a, b| a - b),
                Builtin::Min => result.with(&next, i32::min),
                _ => result.with(&next, i32::max),
            };
        }
        if *builtin == Builtin::Abs {
            result.codes.iter_mut().for_each(|code| *code = code.abs());
        }
        Some(result)
    }

    /// Runs `work` on the body of a call or a `let`, if all that is bound is defined.
    fn inside<T>(
        &mut self,
        whole: &Expression,
        frame: &[Binding],
        work: fn(&mut Self, &Expression, &[Binding]) -> Option<T>,
    ) -> Option<T> {
        let definitions = &self.walk.evaluator.program.definitions;
        let (bound, body, mut inner, base) = match &whole.kind {
            Kind::Call(called, arguments) => {
                let body = &definitions[called.index()].body;
                (&arguments[..], body, Vec::new(), self.walk.locals.len())
            }
            Kind::Let { value, body } => {
                (std::slice::from_ref(&**value), &**body, frame.to_vec(), self.walk.base)
            }
            _ => return None,
        };
        let mut values = SmallVec::<[Value; 3]>::new();
        for value in bound {
            if Reads::of(value, frame).is_fixed() {
                values.push(self.walk.value(value).ok()?);
                inner.push(Binding::Fixed);
            } else {
                let column = self.column(value, frame).filter(|it| !it.values.has_absent())?;
                values.push(Value::Absent);
                inner.push(Binding::Each(column.values.clone()));
            }
        }
        let (outer, locals) =
            (std::mem::replace(&mut self.walk.base, base), self.walk.locals.len());
        self.walk.locals.extend(values);
        let result = work(self, body, &inner);
        self.walk.locals.truncate(locals);
        self.walk.base = outer;
        result
    }

    /// The value for each item, if it reads nothing else and never fails but by being undefined.
    fn column(&mut self, value: &Expression, frame: &[Binding]) -> Option<Rc<Column>> {
        (!Reads::of(value, frame).others).then_some(())?;
        let lists = frame.iter().map(|it| it.list().map_or(0, |list| list.as_ptr().addr()));
        let key = (value as *const _, lists.collect());
        let column = self.columns.columns.entry(key).or_insert_with(|| {
            let (locals, steps) = (self.walk.locals.clone(), self.walk.steps);
            let values = each_value(self.walk, value, frame);
            self.walk.locals = locals;
            // The walk might never have got to the item that went past the limit.
            self.walk.steps = if values.is_some() { self.walk.steps } else { steps };
            Some(Rc::new(Column {
                values: values?,
                coded: OnceCell::new(),
                flattened: OnceCell::new(),
            }))
        });
        column.clone()
    }
}

fn each_value(walk: &mut Walk, value: &Expression, frame: &[Binding]) -> Option<List> {
    let items = 0..frame.iter().find_map(Binding::list)?.len();
    let values = items.map(|position| {
        for (local, binding) in walk.locals[walk.base..].iter_mut().zip(frame) {
            match binding {
                Binding::Fixed => {}
                Binding::Each(list) => *local = list[position].clone(),
                Binding::Second(list) => {
                    *local = Value::List(vec![list[position].clone(); 2].into())
                }
            }
        }
        match walk.value(value) {
            Err(fault) if fault.is_undefined() => Some(Value::Absent),
            value => value.ok(),
        }
    });
    values.collect()
}

/// Gives each item that is still `open` its next verdict.
fn settle(verdicts: &mut [Verdict], open: Verdict, next: Vec<Verdict>) {
    for (verdict, next) in verdicts.iter_mut().zip(next) {
        *verdict = if *verdict == open { next } else { *verdict };
    }
}

fn flatten(lists: &List) -> Option<(List, Vec<usize>)> {
    let (mut items, mut starts) = (Vec::new(), vec![0]);
    for list in lists.iter() {
        items.extend_from_slice(list.as_list().filter(|list| list.len() <= FEW_ITEMS)?);
        starts.push(items.len());
    }
    Some((items.into(), starts))
}

fn has_absent(value: &Value) -> bool {
    *value == Value::Absent || value.as_list().is_some_and(List::has_absent)
}

impl Binding {
    fn list(&self) -> Option<&List> {
        match self {
            Binding::Fixed => None,
            Binding::Each(list) | Binding::Second(list) => Some(list),
        }
    }
}

impl Columns {
    /// A wild card has no code, as it equals values that differ.
    fn code(&mut self, value: &Value) -> Option<i32> {
        match value {
            Value::Number(number) => {
                (number.unsigned_abs() <= LARGEST as u64).then_some(*number as i32)
            }
            _ if has_absent(value) => None,
            _ => {
                let next = self.codes.len() as i32;
                Some(*self.codes.entry(value.clone()).or_insert(next))
            }
        }
    }

    fn coded(&mut self, values: &List) -> Option<Coded> {
        let is_defined: Vec<bool> = values.iter().map(|value| *value != Value::Absent).collect();
        let code = |(value, &is_defined)| if is_defined { self.code(value) } else { Some(0) };
        let codes: Vec<i32> = values.iter().zip(&is_defined).map(code).collect::<Option<_>>()?;
        let size = codes.iter().map(|code| code.abs()).max()?;
        Some(Coded { codes, is_defined, size })
    }
}

/// Which of the locals around it an expression reads.
#[derive(Clone, Copy, Default)]
struct Reads {
    item: bool,
    others: bool,
}

impl Reads {
    fn of(expression: &Expression, frame: &[Binding]) -> Reads {
        let mut reads = Reads::default();
        reads.add(expression, frame);
        reads
    }

    fn is_fixed(self) -> bool {
        !self.item
    }

    fn add(&mut self, expression: &Expression, frame: &[Binding]) {
        let binding = |local: &Expression| match local.kind {
            Kind::Local(level) => frame.get(level as usize),
            _ => None,
        };
        let picked = match &expression.kind {
            Kind::Builtin(Builtin::Unpack { position, .. }, pair) => {
                Some((&pair[0], i64::from(*position)))
            }
            Kind::Builtin(Builtin::Index, arguments) => match arguments[1].kind {
                Kind::Literal(Literal::Number(position)) => Some((&arguments[0], position)),
                _ => None,
            },
            _ => None,
        };
        match (picked.map(|(pair, position)| (binding(pair), position)), binding(expression)) {
            (Some((Some(Binding::Second(_)), 1)), _) | (_, Some(Binding::Fixed)) => {
                self.others = true
            }
            (Some((Some(Binding::Second(_)), 2)), _) | (_, Some(Binding::Each(_))) => {
                self.item = true
            }
            (_, Some(Binding::Second(_))) => *self = Reads { item: true, others: true },
            _ => expression.for_each_child(|child| self.add(child, frame)),
        }
    }
}
