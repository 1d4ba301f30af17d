//! Looks through an expression for the forms that need no list of the whole board.

use puz_language::board::{Place, Value};
use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Field, Iteration, Type};

use super::compiler::{Compiler, Scoped, branch, with};
use super::term::States;

impl<'a> Scoped<'a> {
    pub fn inner(&self, expression: &'a Expression) -> Scoped<'a> {
        Scoped { expression, locals: self.locals.clone() }
    }

    pub fn is_builtin(&self, wanted: Builtin) -> bool {
        matches!(self.expression.kind, Kind::Builtin(builtin, _) if builtin == wanted)
    }
}

impl<'a> Compiler<'a, '_> {
    pub fn reads_owner(&self, expression: &Expression) -> bool {
        expression.reads_unknowns
            && match expression.kind {
                Kind::Field(Field::Owner, _) => true,
                Kind::Call(id, _) if self.definition_reads_owner(id.index()) => true,
                _ => any_child(expression, |child| self.reads_owner(child)),
            }
    }

    fn definition_reads_owner(&self, index: usize) -> bool {
        *self.reading[index].get_or_init(|| self.reads_owner(&self.program.definitions[index].body))
    }

    pub fn value(&self, scoped: &Scoped) -> Option<Value> {
        self.known(scoped.expression, &scoped.locals)
    }

    /// The expression without the calls, `let`s and choices around it that the stones don't touch.
    pub fn peel(&self, mut scoped: Scoped<'a>) -> Scoped<'a> {
        while let Some(inner) = self.peel_once(&scoped) {
            scoped = inner;
        }
        scoped
    }

    fn peel_once(&self, scoped: &Scoped<'a>) -> Option<Scoped<'a>> {
        let known = |expression| self.known(expression, &scoped.locals);
        Some(match &scoped.expression.kind {
            Kind::Call(id, arguments) => Scoped {
                expression: &self.program.definitions[id.index()].body,
                locals: arguments.iter().map(known).collect::<Option<_>>()?,
            },
            Kind::Let { value, body } => {
                Scoped { expression: body, locals: with(&scoped.locals, known(value)?) }
            }
            Kind::If(parts) => scoped.inner(branch(parts, &known(&parts[0])?)),
            Kind::And(parts) | Kind::Or(parts) => {
                let idle = matches!(scoped.expression.kind, Kind::And(_));
                let mut open = Vec::new();
                for part in parts {
                    match known(part) {
                        Some(Value::Truth(truth)) if truth == idle => {}
                        Some(_) => return Some(scoped.inner(part)),
                        None => open.push(part),
                    }
                }
                let [only] = open[..] else { return None };
                scoped.inner(only)
            }
            _ => return None,
        })
    }

    /// A list without the `where`s on it, and their conditions.
    pub fn unfiltered(&self, list: Scoped<'a>) -> (Scoped<'a>, Vec<Scoped<'a>>) {
        let peeled = self.peel(list.clone());
        match &peeled.expression.kind {
            Kind::Iterate { how: Iteration::Where, list, body }
                if self.reads_owner(peeled.expression) =>
            {
                let (source, mut filters) = self.unfiltered(peeled.inner(list));
                filters.push(peeled.inner(body));
                (source, filters)
            }
            _ => (list, Vec::new()),
        }
    }

    /// Whether a body treats the cells of its next local alike wherever they lie. With `shifts`,
    /// it may also step from them to other places.
    pub fn is_uniform(&self, body: &Scoped, shifts: bool) -> bool {
        let has_place = |local: &Value| !local.flat_places().is_empty();
        let placed = (0..).zip(&body.locals).filter(|(_, local)| has_place(local));
        placed.into_iter().all(|(local, _)| !reads_local(body.expression, local))
            && self.is_placeless(body.expression, shifts, &mut vec![false; self.reading.len()])
    }

    fn is_placeless(&self, expression: &Expression, shifts: bool, seen: &mut [bool]) -> bool {
        use Builtin::*;
        let fits = match &expression.kind {
            Kind::Call(_, arguments)
                if arguments.is_empty()
                    && !self.reads_owner(expression)
                    && !holds_places(&expression.value_type) =>
            {
                true
            }
            Kind::Call(id, _) => {
                let body = &self.program.definitions[id.index()].body;
                std::mem::replace(&mut seen[id.index()], true)
                    || self.is_placeless(body, shifts, seen)
            }
            Kind::Builtin(Shift, _) => shifts,
            Kind::Builtin(builtin, _) => matches!(
                builtin,
                Add | Subtract
                    | Multiply
                    | Divide
                    | Remainder
                    | Abs
                    | Power
                    | Range
                    | Equal
                    | NotEqual
                    | Less
                    | AtMost
                    | Count
                    | Sum
                    | Product
                    | Min
                    | Max
                    | Distinct
                    | Contains
                    | Index
                    | Unpack { .. }
                    | Position
                    | Join
                    | Except
                    | Flatten
                    | Reverse
                    | Unique
                    | Take
                    | After
                    | Between
                    | Stretches
                    | Pairs
                    | Zip
                    | Subsets
                    | Split
                    | Blocks
                    | Matches
                    | Height
                    | Width
                    | Offset
                    | Turn
                    | AddDirections
                    | ScaleDirection
                    | Displacement
                    | Mover
                    | Opponent
            ),
            Kind::Field(field, _) => *field == Field::Owner,
            Kind::Has(..) | Kind::Marks(_) | Kind::Layer(_) => false,
            _ => true,
        };
        fits && !any_child(expression, |child| !self.is_placeless(child, shifts, seen))
    }

    /// The states of a cell that pass some tests, if they look at that cell alone.
    pub fn states_passing(&mut self, tests: &[Scoped<'a>]) -> Option<States> {
        let (board, any) = (self.board, self.any_state());
        let index =
            (0..board.height * board.width).find(|&at| board.holes.get(at) != Some(&true))?;
        let cell = Value::Place(Place::cell(index / board.width, index % board.width));
        if !tests.iter().all(|test| self.is_uniform(test, false)) {
            return None;
        }
        let terms = self.join(true, tests, Vec::new(), &|this, test, context| {
            this.terms(test.expression, &with(&test.locals, cell.clone()), true, context)
        })?;
        Some(terms.iter().fold(0, |all, term| all | term.first().map_or(any, |atom| atom.1)))
    }

    /// For `cells where …` that asks only what stands on each cell: the states that it keeps.
    pub fn states_kept(&mut self, list: Scoped<'a>) -> Option<States> {
        let (source, filters) = self.unfiltered(list);
        self.peel(source).is_builtin(Builtin::Cells).then(|| self.states_passing(&filters))?
    }
}

pub fn reads_local(expression: &Expression, local: u32) -> bool {
    matches!(expression.kind, Kind::Local(read) if read == local)
        || any_child(expression, |child| reads_local(child, local))
}

fn any_child<'a>(expression: &'a Expression, mut test: impl FnMut(&'a Expression) -> bool) -> bool {
    let mut found = false;
    expression.for_each_child(|child| found = found || test(child));
    found
}

fn holds_places(value_type: &Type) -> bool {
    match value_type {
        Type::List(item) => holds_places(item),
        other => matches!(other, Type::Place(_)),
    }
}
