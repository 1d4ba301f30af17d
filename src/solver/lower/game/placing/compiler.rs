//! Evaluates an expression with everything known but the stones.
//!
//! Where it reads a cell's owner it splits into cases. Each case is a term that narrows the
//! context it was given; cases may overlap, and together they cover that context.

use puz_language::board::{Board, List, Value};
use puz_language::eval::{Evaluator, Fault, apply, known_field};
use puz_language::program::{
    Expression, ExpressionKind as Kind, Field, Iteration, Program, SymbolId,
};

use super::term::{self, States, Term};

/// Past these, asking the evaluator move by move is the cheaper way.
const MOST_WORK: usize = 4_000_000;
const MOST_CASES: usize = 2048;

/// Every method gives `None` for what it can't compile.
pub struct Compiler<'a, 'e> {
    pub program: &'a Program,
    pub board: &'a Board,
    /// It knows who moves, and is only asked what doesn't depend on the stones.
    pub evaluator: &'e Evaluator<'a>,
    /// The owner of a cell in each state.
    pub owners: &'e [SymbolId],
    /// For each definition, once it is known, whether it reads an owner.
    pub(super) reading: Vec<std::cell::OnceCell<bool>>,
    pub(super) work: usize,
}

/// An expression with the values of its locals.
#[derive(Clone)]
pub struct Scoped<'a> {
    pub expression: &'a Expression,
    pub locals: Vec<Value>,
}

/// An undefined value is `None`.
type Cases<T = Value> = Vec<(Term, Option<T>)>;

type Terms = Option<Vec<Term>>;
/// Gives the cases that follow from a value in its context.
type Continuation<'f, C, T, U> = &'f dyn Fn(&mut C, T, Term) -> Option<Cases<U>>;

pub fn with(locals: &[Value], local: Value) -> Vec<Value> {
    locals.iter().cloned().chain([local]).collect()
}

impl<'a, 'e> Compiler<'a, 'e> {
    pub fn new(
        program: &'a Program,
        board: &'a Board,
        evaluator: &'e Evaluator<'a>,
        owners: &'e [SymbolId],
    ) -> Self {
        let reading = vec![Default::default(); program.definitions.len()];
        Compiler { program, board, evaluator, owners, reading, work: 0 }
    }

    pub fn any_state(&self) -> States {
        States::MAX >> (States::BITS as usize - self.owners.len())
    }

    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work <= MOST_WORK).then_some(())
    }

    /// The value of an expression that reads no owner and is defined.
    pub fn known(&self, expression: &Expression, locals: &[Value]) -> Option<Value> {
        if self.reads_owner(expression) {
            return None;
        }
        self.evaluator.evaluate(expression, locals).ok()
    }

    /// The terms, within the context, under which a condition is `wanted`.
    pub fn terms(
        &mut self,
        condition: &'a Expression,
        locals: &[Value],
        wanted: bool,
        context: Term,
    ) -> Terms {
        self.spend(1 + context.len() / 16)?;
        match &condition.kind {
            _ if !self.reads_owner(condition) => {}
            Kind::Not(inner) => return self.terms(inner, locals, !wanted, context),
            Kind::And(parts) | Kind::Or(parts) => {
                let all = wanted == matches!(condition.kind, Kind::And(_));
                return self.join(all, parts, context, &|this, part, context| {
                    this.terms(part, locals, wanted, context)
                });
            }
            Kind::Iterate { how: how @ (Iteration::Every | Iteration::Some), list, body } => {
                let some = *how == Iteration::Some;
                let list = Scoped { expression: list, locals: locals.to_vec() };
                let (source, filters) = self.unfiltered(list);
                let items = match self.known(source.expression, &source.locals) {
                    Some(Value::List(items)) => items,
                    _ => return self.quantified(condition, locals, wanted, context),
                };
                // An item is a witness if it passes the filters and its body is `some`.
                let body = Scoped { expression: body, locals: locals.to_vec() };
                let tests: Vec<_> =
                    filters.iter().map(|it| (it, true)).chain([(&body, some)]).collect();
                let witnessed = wanted == some;
                return self.join(!witnessed, &items, context, &|this, item, context| {
                    this.join(witnessed, &tests, context, &|this, (test, passes), context| {
                        let locals = with(&test.locals, item.clone());
                        this.terms(test.expression, &locals, *passes == witnessed, context)
                    })
                });
            }
            Kind::Call(id, arguments) => {
                let body = &self.program.definitions[id.index()].body;
                let cases = self.each(arguments, locals, context)?;
                return self.after(cases, wanted, &|this, arguments, context| {
                    this.terms(body, &arguments, wanted, context)
                });
            }
            Kind::Let { value, body } => {
                let cases = self.cases(value, locals, context)?;
                return self.after(cases, wanted, &|this, value, context| {
                    this.terms(body, &with(locals, value), wanted, context)
                });
            }
            Kind::If(parts) => {
                let cases = self.cases(&parts[0], locals, context)?;
                return self.after(cases, wanted, &|this, holds, context| {
                    this.terms(branch(parts, &holds), locals, wanted, context)
                });
            }
            _ => {}
        }
        let cases = self.computed(condition, locals, context)?;
        self.after(cases, wanted, &|_, value, context| {
            Some(if (value == Value::Truth(true)) == wanted { vec![context] } else { Vec::new() })
        })
    }

    /// `every` or `some` over a list that depends on the stones in more than its filters.
    fn quantified(
        &mut self,
        condition: &'a Expression,
        locals: &[Value],
        wanted: bool,
        context: Term,
    ) -> Terms {
        let Kind::Iterate { how, list, body } = &condition.kind else { return None };
        let all = wanted == (*how == Iteration::Every);
        let cases = self.cases(list, locals, context)?;
        self.after(cases, wanted, &|this, list, context| {
            this.join(all, list.as_list()?, context, &|this, item, context| {
                this.terms(body, &with(locals, item.clone()), wanted, context)
            })
        })
    }

    /// The terms under which all the parts hold, or else any.
    pub fn join<'p, T>(
        &mut self,
        all: bool,
        parts: &'p [T],
        context: Term,
        holds: &dyn Fn(&mut Self, &'p T, Term) -> Terms,
    ) -> Terms {
        let mut terms = if all { vec![context.clone()] } else { Vec::new() };
        for part in parts {
            if all {
                for term in std::mem::take(&mut terms) {
                    terms.extend(holds(self, part, term)?);
                }
                self.simplify(&mut terms)?;
                if terms.is_empty() {
                    break;
                }
            } else {
                terms.extend(holds(self, part, context.clone())?);
            }
        }
        self.simplify(&mut terms)?;
        Some(terms)
    }

    /// Goes on from each case. Where the value is undefined, the condition is false.
    fn after<T>(
        &mut self,
        cases: Cases<T>,
        wanted: bool,
        next: &dyn Fn(&mut Self, T, Term) -> Terms,
    ) -> Terms {
        let mut terms = Vec::new();
        for (context, value) in cases {
            match value {
                Some(value) => terms.extend(next(self, value, context)?),
                None if wanted => {}
                None => terms.push(context),
            }
        }
        self.simplify(&mut terms)?;
        Some(terms)
    }

    fn simplify(&mut self, terms: &mut Vec<Term>) -> Option<()> {
        self.spend(terms.len() * (1 + terms.len() / 16).min(8))?;
        term::simplify(terms, self.any_state());
        (terms.len() <= MOST_CASES).then_some(())
    }

    pub fn cases(&mut self, of: &'a Expression, locals: &[Value], context: Term) -> Option<Cases> {
        if !(of.is_condition() && self.reads_owner(of)) {
            return self.computed(of, locals, context);
        }
        let mut cases = Vec::new();
        for truth in [true, false] {
            let terms = self.terms(of, locals, truth, context.clone())?;
            cases.extend(terms.into_iter().map(|term| (term, Some(Value::Truth(truth)))));
        }
        Some(cases)
    }

    fn computed(&mut self, of: &'a Expression, locals: &[Value], context: Term) -> Option<Cases> {
        let (program, board) = (self.program, self.board);
        if !self.reads_owner(of) {
            return self.certain(context, self.evaluator.evaluate(of, locals));
        }
        match &of.kind {
            Kind::Field(field, subject) => {
                let subjects = self.cases(subject, locals, context)?;
                self.then(subjects, &|this, subject, context| match field {
                    Field::Owner => this.owners_of(&subject, context),
                    _ => this
                        .certain(context, known_field(*field, &subject, program, board, of.span)),
                })
            }
            Kind::List(items) => {
                let items = self.each(items, locals, context)?;
                self.then(items, &|this, items, context| {
                    this.certain(context, Ok(Value::List(items.into())))
                })
            }
            Kind::Builtin(builtin, arguments) => {
                let arguments = self.each(arguments, locals, context)?;
                self.then(arguments, &|this, arguments, context| {
                    this.certain(context, apply(*builtin, &arguments, board, of.span))
                })
            }
            Kind::Call(id, arguments) => {
                let arguments = self.each(arguments, locals, context)?;
                let body = &program.definitions[id.index()].body;
                self.then(arguments, &|this, arguments, context| {
                    this.cases(body, &arguments, context)
                })
            }
            Kind::Let { value, body } => {
                let values = self.cases(value, locals, context)?;
                self.then(values, &|this, value, context| {
                    this.cases(body, &with(locals, value), context)
                })
            }
            Kind::If(parts) => {
                let truths = self.cases(&parts[0], locals, context)?;
                self.then(truths, &|this, holds, context| {
                    this.cases(branch(parts, &holds), locals, context)
                })
            }
            Kind::IsGiven(inner) => {
                let cases = self.cases(inner, locals, context)?.into_iter();
                Some(
                    cases
                        .map(|(term, value)| (term, Some(Value::Truth(value.is_some()))))
                        .collect(),
                )
            }
            Kind::Iterate { how, list, body } => {
                let lists = self.cases(list, locals, context)?;
                self.then(lists, &|this, list, context| {
                    this.iterate(*how, list.as_list()?, body, locals, context)
                })
            }
            _ => None,
        }
    }

    fn owners_of(&mut self, cell: &Value, context: Term) -> Option<Cases> {
        let Some(index) = self.board.cell_index(cell.as_place()?) else {
            return Some(vec![(context, None)]);
        };
        let possible = term::allowed(&context, index as u32, self.any_state());
        let states = (0..).zip(self.owners).filter(|&(state, _)| term::admits(possible, state));
        let case = |(state, &owner): (u8, _)| {
            let mut term = context.clone();
            term::set(&mut term, index as u32, 1 << state);
            (term, Some(Value::Symbol(owner)))
        };
        Some(states.map(case).collect())
    }

    /// `Map`, `Where` or `While`.
    fn iterate(
        &mut self,
        how: Iteration,
        items: &List,
        body: &'a Expression,
        locals: &[Value],
        context: Term,
    ) -> Option<Cases> {
        let mut cases = vec![(context, Some((Vec::new(), false)))];
        for item in items.iter() {
            let locals = with(locals, item.clone());
            cases = self.then(cases, &|this, (kept, stopped): (Vec<Value>, bool), context| {
                if stopped {
                    return Some(vec![(context, Some((kept, true)))]);
                }
                this.spend(kept.len())?;
                let values = this.cases(body, &locals, context)?;
                let step = |value| match (how, value) {
                    (Iteration::Map, value) => (with(&kept, value), false),
                    (_, Value::Truth(true)) => (with(&kept, item.clone()), false),
                    _ => (kept.clone(), how == Iteration::While),
                };
                Some(values.into_iter().map(|(term, value)| (term, value.map(step))).collect())
            })?;
        }
        self.then(cases, &|this, (kept, _), context| {
            this.certain(context, Ok(Value::List(kept.into())))
        })
    }

    /// The cases of several expressions at once.
    fn each(
        &mut self,
        expressions: &'a [Expression],
        locals: &[Value],
        context: Term,
    ) -> Option<Cases<Vec<Value>>> {
        let mut cases = vec![(context, Some(Vec::new()))];
        for expression in expressions {
            cases = self.then(cases, &|this, earlier, context| {
                let values = this.cases(expression, locals, context)?.into_iter();
                Some(
                    values
                        .map(|(term, value)| (term, value.map(|it| with(&earlier, it))))
                        .collect(),
                )
            })?;
        }
        Some(cases)
    }

    /// Goes on from each case that is defined.
    fn then<T, U>(&mut self, cases: Cases<T>, next: Continuation<Self, T, U>) -> Option<Cases<U>> {
        let mut results = Vec::new();
        for (context, value) in cases {
            self.spend(1 + context.len() / 16)?;
            match value {
                Some(value) => results.extend(next(self, value, context)?),
                None => results.push((context, None)),
            }
        }
        (results.len() <= MOST_CASES).then_some(results)
    }

    fn certain(&mut self, context: Term, value: Result<Value, Fault>) -> Option<Cases> {
        match value {
            Ok(value) => {
                self.spend(value.as_list().map_or(0, |list| list.len()))?;
                Some(vec![(context, Some(value))])
            }
            Err(Fault::Undefined(_)) => Some(vec![(context, None)]),
            Err(Fault::Fatal(_)) => None,
        }
    }
}

pub fn branch<'a>(parts: &'a [Expression; 3], holds: &Value) -> &'a Expression {
    &parts[if *holds == Value::Truth(true) { 1 } else { 2 }]
}
