//! Evaluates an expression by walking its tree.

use std::sync::Arc;

use puz_base::limits;
use puz_base::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builtin::{Call, allow_list};
use super::evaluator::{Unknowns, filled};
use super::graph::Grouping;
use super::loops::{LONG_LIST, Visited};
use super::{Evaluator, Fault, Reason, apply, has_clue};
use crate::board::{Direction, Domain, Filling, List, Place, Value};
use crate::program::{
    Builtin, DefinitionId, Expression, ExpressionKind as Kind, Field, Iteration, Literal, Type,
};

const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;
const GROUPINGS_KEPT: usize = 8;
/// A call that takes more steps than this is worth remembering.
const COSTLY_CALL: u64 = 24;
/// The most list items that remembered calls may hold.
const MOST_REMEMBERED: usize = 1 << 20;

/// A definition, its arguments, and whether the walk was lenient.
type Asked = (usize, SmallVec<[Value; 3]>, bool);

pub(super) struct Walk<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub locals: Vec<Value>,
    /// Where the locals of the current definition begin.
    pub base: usize,
    /// The lowest position in `locals` that the innermost list under way has read.
    lowest_read: usize,
    /// The lists that read no local from outside, so that a loop around one builds it once.
    invariants: FxHashMap<*const Expression, Value>,
    /// The lists that costly definitions gave for some places, where the board alone decides them.
    remembered: FxHashMap<Asked, Value>,
    remembered_items: usize,
    /// Whether an undefined value makes the nearest condition false.
    pub is_lenient: bool,
    /// By the body of each loop over a list of at least `long_list` items.
    pub visited: FxHashMap<*const Expression, Visited>,
    pub long_list: usize,
    pub steps: u64,
    next_check: u64,
}

impl<'a> Walk<'a> {
    pub fn new(evaluator: &'a Evaluator<'a>, locals: &[Value]) -> Walk<'a> {
        Walk {
            evaluator,
            locals: locals.to_vec(),
            base: 0,
            lowest_read: usize::MAX,
            invariants: FxHashMap::default(),
            remembered: FxHashMap::default(),
            remembered_items: 0,
            is_lenient: !matches!(evaluator.unknowns, Unknowns::None),
            visited: FxHashMap::default(),
            long_list: LONG_LIST,
            steps: 0,
            next_check: STEPS_BETWEEN_CHECKS,
        }
    }

    pub fn set_locals(&mut self, locals: &[Value]) {
        locals.clone_into(&mut self.locals);
    }

    /// Runs `work` with one more local.
    pub fn with<T>(&mut self, local: Value, work: impl FnOnce(&mut Self) -> T) -> T {
        self.locals.push(local);
        let result = work(self);
        self.locals.pop();
        result
    }

    #[inline]
    pub fn value(&mut self, expression: &Expression) -> Result<Value, Fault> {
        match (&expression.kind, &expression.value_type) {
            (_, Type::Truth) => self.truth(expression).map(Value::Truth),
            (Kind::Local(level), _) => self.local(*level, expression.span),
            (Kind::Literal(Literal::Number(number)), _) => Ok(Value::Number(*number)),
            (_, Type::List(_)) => self.built(expression),
            _ => self.compute(expression),
        }
    }

    pub fn truth(&mut self, condition: &Expression) -> Result<bool, Fault> {
        self.steps += 1;
        match &condition.kind {
            Kind::Not(inner) => Ok(!self.truth(inner)?),
            Kind::And(conditions) => Ok(!self.any_is(false, conditions)?),
            Kind::Or(conditions) => self.any_is(true, conditions),
            _ => match self.compute(condition) {
                Ok(value) => Ok(matches!(value, Value::Truth(true))),
                Err(fault) if self.makes_false(&fault) => Ok(false),
                Err(fault) => Err(fault),
            },
        }
    }

    #[inline]
    fn local(&mut self, level: u32, span: Span) -> Result<Value, Fault> {
        let position = self.base + level as usize;
        self.lowest_read = self.lowest_read.min(position);
        match &self.locals[position] {
            Value::Absent => Err(Fault::undefined(span, Reason::Absent)),
            value => Ok(value.clone()),
        }
    }

    pub fn list(&mut self, expression: &Expression) -> Result<List, Fault> {
        Ok(match self.value(expression)? {
            Value::List(list) => list,
            _ => List::default(),
        })
    }

    fn makes_false(&self, fault: &Fault) -> bool {
        fault.is_undefined() && self.is_lenient
    }

    /// The value of a list, which is kept if it reads no local from outside.
    fn built(&mut self, expression: &Expression) -> Result<Value, Fault> {
        let is_built = matches!(
            expression.kind,
            Kind::Iterate { .. } | Kind::Builtin(..) | Kind::Layer(_) | Kind::Marks(_)
        );
        if !is_built {
            return self.compute(expression);
        }
        if let Some(list) = self.invariants.get(&(expression as *const _)) {
            return Ok(list.clone());
        }
        let outer = std::mem::replace(&mut self.lowest_read, usize::MAX);
        let result = self.compute(expression);
        if let (Ok(list), true) = (&result, self.lowest_read >= self.locals.len()) {
            self.invariants.insert(expression, list.clone());
        }
        self.lowest_read = self.lowest_read.min(outer);
        result
    }

    /// The value, or undefined even if the expression itself is a condition.
    fn compute(&mut self, expression: &Expression) -> Result<Value, Fault> {
        let (evaluator, span) = (self.evaluator, expression.span);
        self.spend(1, span)?;
        Ok(match &expression.kind {
            Kind::Literal(literal) => literal_value(literal),
            Kind::Local(level) => self.local(*level, span)?,
            Kind::Call(definition, arguments) => self.call(*definition, arguments, span)?,
            Kind::Unset => return Err(Fault::undefined(span, Reason::Unset)),
            Kind::List(items) => Value::List(self.values(items)?.into_vec().into()),
            Kind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, span)?,
            Kind::Field(field, subject) => self.field(*field, subject, span)?,
            Kind::Has(field, subject) => {
                let subject = self.value(subject)?;
                Value::Truth(match field {
                    Field::Clue(field) => has_clue(*field, &subject, evaluator.board),
                    _ => match evaluator.field(*field, &subject, span) {
                        Err(fault) if fault.is_undefined() => false,
                        value => value? != Value::Truth(false),
                    },
                })
            }
            Kind::Layer(layer) => match evaluator.filling(*layer, span)? {
                Filling::Values(values) => filled(&values[0], span)?,
                Filling::Parts(parts) => {
                    Value::List(parts.iter().map(|part| part.cells.clone()).collect())
                }
            },
            Kind::Marks(kind) => {
                let marks = evaluator.board.marks.iter().zip(0..).filter(|it| it.0.kind == *kind);
                Value::List(marks.map(|(_, index)| Value::Mark(index)).collect())
            }
            Kind::Not(_) | Kind::And(_) | Kind::Or(_) => Value::Truth(self.truth(expression)?),
            Kind::If(parts) => {
                let branch = if self.truth(&parts[0])? { &parts[1] } else { &parts[2] };
                self.value(branch)?
            }
            Kind::IsGiven(inner) => Value::Truth(self.is_given(inner)?),
            Kind::Let { value, body } => {
                let value = self.value(value)?;
                self.with(value, |walk| walk.value(body))?
            }
            Kind::Iterate { how, list, body } => self.iterate(*how, list, body)?,
        })
    }

    /// Nothing inside is an error: there, an undefined value makes the nearest condition false.
    fn is_given(&mut self, expression: &Expression) -> Result<bool, Fault> {
        let outer = std::mem::replace(&mut self.is_lenient, true);
        let result = self.value(expression);
        self.is_lenient = outer;
        match result {
            Err(fault) if fault.is_undefined() => Ok(false),
            result => result.map(|_| true),
        }
    }

    fn values(&mut self, expressions: &[Expression]) -> Result<SmallVec<[Value; 3]>, Fault> {
        let mut values = SmallVec::new();
        for expression in expressions {
            values.push(self.value(expression)?);
        }
        Ok(values)
    }

    pub fn any_is(&mut self, wanted: bool, conditions: &[Expression]) -> Result<bool, Fault> {
        for condition in conditions {
            if self.truth(condition)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn iterate(
        &mut self,
        how: Iteration,
        list: &Expression,
        body: &Expression,
    ) -> Result<Value, Fault> {
        let mut kept = Vec::new();
        match how {
            Iteration::Every | Iteration::Some => {
                let (items, idle) = (self.items(list)?, how == Iteration::Every);
                let last =
                    self.visit(&items, body, idle, |walk, _| Ok(walk.truth(body)? == idle))?;
                return Ok(Value::Truth(last.is_none() == idle));
            }
            Iteration::Where => {
                let items = self.items(list)?;
                self.visit(&items, body, false, |walk, item| {
                    kept.extend(walk.truth(body)?.then(|| item.clone()));
                    Ok(true)
                })?;
            }
            Iteration::While => {
                let mut keep = |walk: &mut Self, item: Value| {
                    let holds = walk.with(item.clone(), |walk| walk.truth(body))?;
                    kept.extend(holds.then_some(item));
                    Ok::<_, Fault>(holds)
                };
                if let Some((start, way)) = self.as_ray(list) {
                    let mut ray = self.evaluator.board.ray(start, way).map(Value::Place);
                    while let Some(item) = ray.next()
                        && keep(self, item)?
                    {}
                } else {
                    let list = self.list(list)?;
                    let mut items = list.iter().cloned();
                    while let Some(item) = items.next()
                        && keep(self, item)?
                    {}
                }
            }
            Iteration::Map => {
                let (list, mut inner_items) = (self.list(list)?, 0);
                kept.reserve_exact(list.len());
                for item in list.iter() {
                    let value = self.with(item.clone(), |walk| walk.value(body))?;
                    self.spend(1, body.span)?;
                    inner_items += value.as_list().map_or(0, |inner| inner.len() as u128);
                    allow_list(0, inner_items, body.span)?;
                    kept.push(value);
                }
            }
        }
        Ok(Value::List(kept.into()))
    }

    /// The start and the direction, if `list` is a ray. One that stops early is then never built.
    fn as_ray(&mut self, list: &Expression) -> Option<(Place, Direction)> {
        let Kind::Builtin(Builtin::Ray, arguments) = &list.kind else { return None };
        match self.values(arguments).ok()?[..] {
            [Value::Place(start), Value::Direction(way)] if (way.down, way.right) != (0, 0) => {
                Some((start, way))
            }
            _ => None,
        }
    }

    fn call(
        &mut self,
        id: DefinitionId,
        arguments: &[Expression],
        span: Span,
    ) -> Result<Value, Fault> {
        let evaluator = self.evaluator;
        let body = &evaluator.program.definitions[id.index()].body;
        let (constant, derived) =
            (&evaluator.constants[id.index()], &evaluator.derived[id.index()]);
        if let Some(value) = constant.get().or(derived.get()) {
            return Ok(value.clone());
        }
        if matches!(body.kind, Kind::Unset) {
            return Err(Fault::undefined(span, Reason::Unset));
        }
        let values = self.values(arguments)?;
        let is_of_places = matches!(values[..], [Value::Place(_), Value::Place(_)]);
        if is_of_places && !body.reads_unknowns && matches!(body.value_type, Type::List(_)) {
            return self.remembering((id.index(), values, self.is_lenient), body);
        }
        let value = self.in_frame(values, |walk| walk.value(body))?;
        Ok(match (arguments, body.reads_unknowns) {
            ([], false) => constant.get_or_init(|| value).clone(),
            ([], true) => derived.get_or_init(|| value).clone(),
            _ => value,
        })
    }

    /// A loop over cells inside a loop over pairs asks about each pair again and again.
    fn remembering(&mut self, asked: Asked, body: &Expression) -> Result<Value, Fault> {
        if let Some(value) = self.remembered.get(&asked) {
            return Ok(value.clone());
        }
        let before = self.steps;
        let value = self.in_frame(asked.1.clone(), |walk| walk.value(body))?;
        if self.steps > before + COSTLY_CALL && self.remembered_items < MOST_REMEMBERED {
            self.remembered_items += 8 + value.as_list().map_or(0, |list| list.len());
            self.remembered.insert(asked, value.clone());
        }
        Ok(value)
    }

    fn in_frame<T>(
        &mut self,
        arguments: SmallVec<[Value; 3]>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.base, self.locals.len());
        self.locals.extend(arguments);
        let result = work(self);
        self.locals.truncate(self.base);
        self.base = outer;
        result
    }

    fn field(&mut self, field: Field, subject: &Expression, span: Span) -> Result<Value, Fault> {
        let subject = self.value(subject)?;
        let result = self.evaluator.field(field, &subject, span);
        match field {
            Field::Layer(layer) if result.as_ref().is_err_and(|it| self.makes_false(it)) => {
                let layout = &self.evaluator.board.layers[layer.index()];
                match layout.domain {
                    Domain::Parts => Ok(Value::List(List::default())),
                    _ => layout.elsewhere.clone().map_or(result, Ok),
                }
            }
            _ => result,
        }
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expression],
        span: Span,
    ) -> Result<Value, Fault> {
        use Builtin::*;
        let evaluator = self.evaluator;
        if let (Mover | Opponent, Unknowns::Position { mover, .. }, Some(game)) =
            (builtin, &evaluator.unknowns, &evaluator.program.game)
        {
            let other = game.players[(game.players[0] == *mover) as usize];
            return Ok(Value::Symbol(if builtin == Mover { *mover } else { other }));
        }
        if builtin == Contains && self.is_implicit(&arguments[0]) {
            let item = self.value(&arguments[1])?;
            return self.contains(&arguments[0], &item).map(Value::Truth);
        }
        if builtin == Contains
            && let Some((start, way)) = self.as_ray(&arguments[0])
            && let Ok(Value::Place(place)) = self.value(&arguments[1])
        {
            return Ok(Value::Truth(evaluator.board.ray_holds(start, way, place)));
        }
        // Most operations take one or two values, which then need no list.
        match arguments {
            [only] => {
                let only = self.value(only)?;
                self.apply(builtin, &[only], span)
            }
            [first, second] => {
                let both = [self.value(first)?, self.value(second)?];
                self.apply(builtin, &both, span)
            }
            _ => {
                let arguments = self.values(arguments)?;
                self.apply(builtin, &arguments, span)
            }
        }
    }

    fn apply(&mut self, builtin: Builtin, arguments: &[Value], span: Span) -> Result<Value, Fault> {
        use Builtin::*;
        let board = self.evaluator.board;
        if builtin == Group {
            return self.group(&Call { builtin, arguments, board, span });
        }
        let value = apply(builtin, arguments, board, span)?;
        if !matches!(builtin, Count | Index | Unpack { .. } | Contains | Position | RegionOf) {
            let lists = arguments.iter().chain([&value]).filter_map(Value::as_list);
            let has_new_lists = matches!(
                builtin,
                Stretches
                    | Pairs
                    | Subsets
                    | Windows
                    | Lines
                    | Placements
                    | Polyominoes
                    | Equal
                    | NotEqual
                    | Distinct
                    | Unique
            );
            let size =
                |list: &List| if has_new_lists { list.weight().into() } else { list.len() as u64 };
            self.spend(lists.map(size).sum::<u64>() + 1, span)?;
        }
        Ok(value)
    }

    /// Whether a list can be asked for an item without being built.
    pub fn is_implicit(&self, list: &Expression) -> bool {
        match &list.kind {
            Kind::Builtin(builtin, _) => matches!(builtin, Builtin::Range | Builtin::Cells),
            Kind::Call(id, _) => {
                self.is_implicit(&self.evaluator.program.definitions[id.index()].body)
            }
            Kind::Iterate { how: Iteration::Where, list, .. } => {
                self.is_lenient && self.is_implicit(list)
            }
            _ => false,
        }
    }

    pub fn contains(&mut self, list: &Expression, item: &Value) -> Result<bool, Fault> {
        let evaluator = self.evaluator;
        match &list.kind {
            _ if !self.is_implicit(list) => Ok(self.list(list)?.position(item).is_some()),
            Kind::Builtin(Builtin::Range, ends) => {
                let ends = self.values(ends)?;
                let (low, high) = (ends[0].as_number(), ends[1].as_number());
                Ok((low..=high).contains(&item.as_number()))
            }
            Kind::Call(id, arguments) => {
                let arguments = self.values(arguments)?;
                let body = &evaluator.program.definitions[id.index()].body;
                self.in_frame(arguments, |walk| walk.contains(body, item))
            }
            Kind::Iterate { list, body, .. } => {
                Ok(self.contains(list, item)?
                    && self.with(item.clone(), |walk| walk.truth(body))?)
            }
            _ => Ok(item.as_place().is_some_and(|cell| evaluator.board.contains(cell))),
        }
    }

    pub fn domain(&mut self, list: &Expression) -> Result<Option<Domain>, Fault> {
        let evaluator = self.evaluator;
        match &list.kind {
            Kind::Builtin(Builtin::Range, ends) => {
                let ends = self.values(ends)?;
                let ends = ends[0].as_number().zip(ends[1].as_number());
                Ok(ends
                    .filter(|(low, high)| low <= high)
                    .map(|(low, high)| Domain::Range(low, high)))
            }
            Kind::Call(id, arguments) if self.is_implicit(list) => {
                let arguments = self.values(arguments)?;
                let body = &evaluator.program.definitions[id.index()].body;
                self.in_frame(arguments, |walk| walk.domain(body))
            }
            _ => {
                let values =
                    apply(Builtin::Unique, &[self.value(list)?], evaluator.board, list.span)?;
                Ok(values.as_list().filter(|it| !it.is_empty()).cloned().map(Domain::Listed))
            }
        }
    }

    /// Rules ask for the group of each of many cells in one list, so its groups are kept.
    fn group(&mut self, call: &Call) -> Result<Value, Fault> {
        let graph = || call.arguments[1..].iter().filter_map(Value::as_list);
        let mut kept = self.evaluator.groupings.borrow_mut();
        let is_same = |lists: &[List]| {
            lists.len() == graph().count() && graph().zip(lists).all(|(one, other)| one.is(other))
        };
        let entry = match kept.iter().position(|(lists, _)| is_same(lists)) {
            Some(index) => kept.remove(index),
            None => {
                self.spend(graph().map(|list| 8 * list.len() as u64).sum(), call.span)?;
                (graph().cloned().collect(), Grouping::asked_by(call, 1)?)
            }
        };
        let group = entry.1.reached_from(call.list(0)?);
        kept.insert(0, entry);
        kept.truncate(GROUPINGS_KEPT);
        Ok(Value::List(group))
    }

    #[inline]
    pub fn spend(&mut self, steps: u64, span: Span) -> Result<(), Fault> {
        self.steps += steps;
        if self.steps < self.next_check { Ok(()) } else { self.check_limits(span) }
    }

    #[cold]
    fn check_limits(&mut self, span: Span) -> Result<(), Fault> {
        self.next_check = self.steps + STEPS_BETWEEN_CHECKS;
        if self.steps > limits::STEPS {
            let millions = limits::STEPS / 1_000_000;
            let message = format!("working this out is past the limit of {millions} million steps");
            let hint = "go over fewer places, such as a cell's neighbours and not all cells";
            return Err(Diagnostic::at(span, message).hint(hint).into());
        }
        Ok(self.evaluator.budget.check()?)
    }
}

fn literal_value(literal: &Literal) -> Value {
    match *literal {
        Literal::Truth(truth) => Value::Truth(truth),
        Literal::Number(number) => Value::Number(number),
        Literal::Symbol(symbol) => Value::Symbol(symbol),
        Literal::Text(ref text) => Value::Text(Arc::clone(text)),
        Literal::Direction(down, right) => Value::Direction(Direction { down, right }),
    }
}
