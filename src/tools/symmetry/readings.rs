//! Finds where a program reads a layer's value as a direction.
//!
//! A *reading* is an expression about one place, whose value there decides something on the board:
//! it gives places or directions, it takes a direction, or it picks which other places are looked
//! at. Its *footprint*, for each value, is what it then gives or looks at. It is found by partial
//! evaluation, with all of the solution left open but that one value.

use std::borrow::Cow;

use puz_base::budget::Stop;
use puz_base::source::Failure;
use puz_language::board::{Place, Value};
use puz_language::eval::{Evaluator, Fault, Reason};
use puz_language::program::{
    Drawing, Expression, ExpressionKind as Kind, MarkKindId, PlaceKind, Program, Role, Subject,
    Type,
};
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashSet;

use super::motion;

/// How many parts of an expression are visited for one footprint.
const MOST_VISITS: usize = 200;

pub type Footprint = FxHashSet<Value>;

pub struct Reading<'a> {
    expression: Cow<'a, Expression>,
    locals: usize,
    /// The one local that is a place, and the one that is a direction, if any. It reads no other.
    place: usize,
    direction: Option<usize>,
    pub kind: PlaceKind,
}

/// The readings in the rules, and those in the drawings.
pub fn all(program: &Program) -> [Vec<Reading<'_>>; 2] {
    let parameters = |kind: MarkKindId| program.mark_kinds[kind.index()].parameters.len();
    let mut finder = Finder { program, seen: Default::default(), found: Vec::new() };
    for rule in program.rules.iter().filter(|rule| rule.role == Role::Rule) {
        finder.visit(&rule.condition, rule.mark.map_or(0, parameters));
    }
    let in_rules = std::mem::take(&mut finder.found);
    for Drawing { subject, figures, .. } in &program.drawings {
        for figure in figures {
            let locals = usize::from(figure.each.is_some())
                + match *subject {
                    Subject::Board => 0,
                    Subject::Mark(kind) => parameters(kind),
                    _ => 1,
                };
            for part in [&figure.at, &figure.toward, &figure.condition].into_iter().flatten() {
                finder.visit(part, locals);
            }
            if let (Some(toward), Some(condition)) = (&figure.toward, &figure.condition) {
                let nothing = Expression { kind: Kind::List(Vec::new()), ..toward.clone() };
                let kind = Kind::If(Box::new([condition.clone(), toward.clone(), nothing]));
                let drawn = Expression { kind, value_type: Type::Nothing, ..condition.clone() };
                finder.found.extend(Reading::new(Cow::Owned(drawn), locals));
            }
        }
    }
    [in_rules, finder.found]
}

struct Finder<'a> {
    program: &'a Program,
    seen: FxHashSet<usize>,
    found: Vec<Reading<'a>>,
}

impl<'a> Finder<'a> {
    fn visit(&mut self, expression: &'a Expression, locals: usize) {
        if !expression.reads_unknowns {
            return;
        }
        self.found.extend(Reading::new(Cow::Borrowed(expression), locals));
        if let Kind::Call(id, _) = expression.kind
            && self.seen.insert(id.index())
        {
            let definition = &self.program.definitions[id.index()];
            self.visit(&definition.body, definition.arity);
        }
        match &expression.kind {
            Kind::Let { value: first, body } | Kind::Iterate { list: first, body, .. } => {
                self.visit(first, locals);
                self.visit(body, locals + 1);
            }
            _ => expression.for_each_child(|child| self.visit(child, locals)),
        }
    }
}

fn is_geometric(value_type: &Type) -> bool {
    match value_type {
        Type::List(item) => is_geometric(item),
        other => matches!(other, Type::Place(_) | Type::Direction),
    }
}

/// The value; or nothing if the solution leaves it open. An undefined value is absent.
fn value_of(
    evaluator: &Evaluator,
    expression: &Expression,
    locals: &[Value],
) -> Result<Option<Value>, Stop> {
    match evaluator.evaluate(expression, locals) {
        Ok(value) => Ok(Some(value)),
        Err(Fault::Undefined(undefined)) if undefined.reason == Reason::Open => Ok(None),
        Err(Fault::Fatal(Failure::Stopped(stop))) => Err(stop),
        Err(_) => Ok(Some(Value::Absent)),
    }
}

/// The places and directions in a value.
fn geometry(value: &Value) -> Vec<Value> {
    match value {
        Value::List(items) => items.iter().flat_map(geometry).collect(),
        Value::Place(_) | Value::Direction(_) => vec![value.clone()],
        _ => Vec::new(),
    }
}

impl<'a> Reading<'a> {
    fn new(expression: Cow<'a, Expression>, locals: usize) -> Option<Reading<'a>> {
        let (mut types, mut pending) = (vec![None; locals], vec![&*expression]);
        while let Some(part) = pending.pop() {
            match part.kind {
                Kind::Local(local) if (local as usize) < locals => {
                    types[local as usize] = Some(&part.value_type);
                }
                _ => part.for_each_child(|child| pending.push(child)),
            }
        }
        let read = || types.iter().enumerate().filter_map(|(local, &it)| Some((local, it?)));
        let (place, kind) = read().find_map(|(local, value_type)| match value_type {
            Type::Place(kind) => Some((local, *kind)),
            _ => None,
        })?;
        let direction = read().find(|local| *local.1 == Type::Direction).map(|it| it.0);
        let reads_no_other = read().count() == 1 + usize::from(direction.is_some());
        let reading = Reading { expression, locals, place, direction, kind };
        (reads_no_other && (reading.is_direct() || reading.is_branch())).then_some(reading)
    }

    /// Whether it gives or takes places or directions itself.
    pub fn is_direct(&self) -> bool {
        self.direction.is_some() || is_geometric(&self.expression.value_type)
    }

    /// Whether it is a choice, which may be one of several that each deal with some of the values.
    pub fn is_branch(&self) -> bool {
        self.direction.is_none()
            && matches!(self.expression.kind, Kind::If(_) | Kind::And(_) | Kind::Or(_))
    }

    /// `evaluator` knows one value, which is at `place`.
    pub fn footprint(
        &self,
        Puzzle { program, board, .. }: &Puzzle,
        evaluator: &Evaluator,
        place: Place,
    ) -> Result<Footprint, Stop> {
        let mut locals = vec![Value::Absent; self.locals];
        locals[self.place] = Value::Place(place);
        let mut walk = Walk { program, evaluator, visits: 0, reached: Footprint::default() };
        let Some(direction) = self.direction else {
            walk.visit(&self.expression, &locals)?;
            return Ok(walk.reached);
        };
        for way in motion::directions(board).into_iter().map(Value::Direction) {
            locals[direction] = way.clone();
            let results = match value_of(evaluator, &self.expression, &locals)? {
                None => return Ok(Footprint::default()),
                Some(plain @ (Value::Truth(_) | Value::Number(_))) => vec![plain],
                Some(other) => geometry(&other),
            };
            let pair = |result| Value::List(vec![way.clone(), result].into());
            walk.reached.extend(results.into_iter().map(pair));
        }
        Ok(walk.reached)
    }
}

/// Gathers the places and directions in those parts of an expression that still matter.
struct Walk<'a> {
    program: &'a Program,
    evaluator: &'a Evaluator<'a>,
    visits: usize,
    reached: Footprint,
}

impl Walk<'_> {
    fn visit(&mut self, expression: &Expression, locals: &[Value]) -> Result<(), Stop> {
        self.visits += 1;
        if self.visits > MOST_VISITS {
            self.reached.clear();
            return Ok(());
        }
        let evaluator = self.evaluator;
        let known = |part: &Expression| value_of(evaluator, part, locals);
        let is = |part, truth| Ok::<_, Stop>(known(part)? == Some(Value::Truth(truth)));
        if let Some(value) = known(expression)? {
            self.reached.extend(geometry(&value));
            return Ok(());
        }
        let with = |local: Value| [locals, &[local]].concat();
        let mut parts = Vec::new();
        expression.for_each_child(|child| parts.push(child));
        match &expression.kind {
            Kind::If(parts) if is(&parts[0], true)? => return self.visit(&parts[1], locals),
            Kind::If(parts) if is(&parts[0], false)? => return self.visit(&parts[2], locals),
            Kind::And(conditions) | Kind::Or(conditions) => {
                for condition in conditions {
                    if is(condition, matches!(expression.kind, Kind::Or(_)))? {
                        return Ok(());
                    }
                }
            }
            Kind::Call(id, arguments) => {
                let values = arguments.iter().map(known).collect::<Result<Option<Vec<_>>, _>>()?;
                if let Some(values) = values {
                    return self.visit(&self.program.definitions[id.index()].body, &values);
                }
            }
            Kind::Let { value, body } => match known(value)? {
                Some(value) => return self.visit(body, &with(value)),
                None => parts.truncate(1),
            },
            Kind::Iterate { .. } => parts.truncate(1),
            _ => {}
        }
        parts.into_iter().try_for_each(|part| self.visit(part, locals))
    }
}
