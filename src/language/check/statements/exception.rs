//! `waive` and `break`, which become part of the rule's own condition.
//!
//! They act on *instances*: each turn of an outermost `every`, each mark, or else the whole rule.

use puz_base::source::Diagnostic;

use crate::check::build::{expression, iterate, literal, not};
use crate::check::terms::scope::{Scope, Slot};
use crate::check::terms::types::{item_type, list_of};
use crate::check::{Checked, Typer};
use crate::program::{Expression, ExpressionKind as Kind, Field, Iteration, Literal, Rule, Type};
use crate::syntax::tree;

#[derive(Clone, Copy)]
pub(super) struct Exception<'a> {
    pub file: usize,
    pub written: &'a tree::Exception,
}

struct Pass<'a, 'b> {
    typer: &'b mut Typer<'a>,
    exceptions: &'b [Exception<'a>],
    /// The lines of a rule may go over different things, and a condition need suit only one of
    /// them. For each exception: whether it has suited any, or else why it suited none.
    outcomes: Vec<Option<Result<(), Diagnostic>>>,
    /// The types of the locals around the expression at hand.
    locals: Vec<Type>,
}

pub(super) fn excepted<'a>(
    typer: &mut Typer<'a>,
    mut rule: Rule,
    exceptions: &[Exception<'a>],
) -> Checked<Rule> {
    if let Some(kind) = rule.mark.take() {
        let (mark, span) = (Type::Mark(kind), rule.condition.span);
        let parameters = typer.marks.kinds[kind.index()].parameters.len() as u32;
        read_from_mark(&mut rule.condition, parameters, &mark);
        let marks = expression(Kind::Marks(kind), list_of(mark), span);
        rule.condition = iterate(Iteration::Every, marks, rule.condition, span);
    }
    for Exception { written, .. } in exceptions {
        let word = if written.breaks { "false" } else { "waived" };
        let condition = written.condition.as_ref().map(|it| typer.names.sources.text(it.span));
        let place = condition.map_or("everywhere".into(), |text| {
            format!("where {}", Vec::from_iter(text.split_whitespace()).join(" "))
        });
        rule.sentence += &format!(" ({word} {place})");
    }
    let outcomes = vec![None; exceptions.len()];
    let mut pass = Pass { typer, exceptions, outcomes, locals: Vec::new() };
    pass.lines(&mut rule.condition);
    pass.outcomes.into_iter().flatten().collect::<Checked<()>>()?;
    Ok(rule)
}

/// Makes the first locals, a mark's parameters, into fields of one local that holds the mark.
fn read_from_mark(part: &mut Expression, parameters: u32, mark: &Type) {
    match part.kind {
        Kind::Local(position) if position < parameters => {
            let subject = expression(Kind::Local(0), mark.clone(), part.span);
            part.kind = Kind::Field(Field::Parameter(position), subject.into());
        }
        Kind::Local(position) => part.kind = Kind::Local(position - parameters + 1),
        _ => part.for_each_child_mut(|child| read_from_mark(child, parameters, mark)),
    }
}

/// Whether a condition is an `every`, or has one among its lines, or after an `if` or a `let`.
fn has_turns(condition: &Expression) -> bool {
    match &condition.kind {
        Kind::Iterate { how: Iteration::Every, .. } => true,
        Kind::And(lines) => lines.iter().any(has_turns),
        Kind::Or(parts) => {
            matches!(&parts[..], [guard, body] if matches!(guard.kind, Kind::Not(_)) && has_turns(body))
        }
        Kind::Let { body, .. } => has_turns(body),
        _ => false,
    }
}

impl Pass<'_, '_> {
    fn lines(&mut self, condition: &mut Expression) {
        if !has_turns(condition) {
            return self.instance(condition, false);
        }
        match &mut condition.kind {
            Kind::Iterate { list, body, .. } => {
                self.locals.push(item_type(&list.value_type));
                self.instance(body, true);
                self.locals.pop();
            }
            Kind::Let { value, body } => {
                self.locals.push(value.value_type.clone());
                self.lines(body);
                self.locals.pop();
            }
            Kind::Or(parts) => self.lines(&mut parts[1]),
            _ => condition.for_each_child_mut(|line| self.lines(line)),
        }
        // This passes on whether the new parts read unknowns.
        condition.for_each_child_mut(|_| {});
    }

    /// If the instance `has_item`, that is the last local.
    fn instance(&mut self, body: &mut Expression, has_item: bool) {
        let span = body.span;
        let (mut waived, mut broken) = (Vec::new(), Vec::new());
        for (exception, outcome) in self.exceptions.iter().zip(&mut self.outcomes) {
            let slots = self.locals.iter().zip(1..).map(|(value_type, count)| Slot {
                value_type: value_type.clone(),
                names: &[],
                is_item: has_item && count == self.locals.len(),
            });
            let mut scope = Scope { file: exception.file, slots: slots.collect() };
            let condition = match &exception.written.condition {
                Some(term) => self.typer.condition(term, &mut scope),
                None => Ok(literal(Literal::Truth(true), span)),
            };
            match condition {
                Ok(condition) => {
                    *outcome = Some(Ok(()));
                    if exception.written.breaks { &mut broken } else { &mut waived }
                        .push(condition);
                }
                Err(error) => _ = outcome.get_or_insert(Err(error)),
            }
        }
        let condition = |kind| expression(kind, Type::Truth, span);
        if !broken.is_empty() {
            let parts = [condition(Kind::Or(broken)), not(body.clone(), span), body.clone()];
            *body = condition(Kind::If(parts.into()));
        }
        if !waived.is_empty() {
            waived.push(body.clone());
            *body = condition(Kind::Or(waived));
        }
    }
}
