//! Finds an expression's value, and keeps track of when it is defined.

use std::mem::replace;

use smallvec::SmallVec;

use super::symbolic::{Item, Symbolic};
use super::{Grounded, Grounder, Halt, Remembered};
use crate::board::{Direction, Value};
use crate::eval::{Reason, Undefined};
use crate::model::Bit;
use crate::program::{DefinitionId, Expression, ExpressionKind, Literal};

const MOST_CALLS_KEPT: usize = 1 << 20;

pub type Arguments = SmallVec<[Symbolic; 3]>;

impl<'a> Grounder<'a> {
    pub(super) fn value(&mut self, expression: &'a Expression) -> Grounded<Symbolic> {
        if expression.is_condition() {
            return self.condition(expression).map(Symbolic::truth);
        }
        self.compute(expression)
    }

    pub(super) fn values(&mut self, expressions: &'a [Expression]) -> Grounded<Arguments> {
        let mut values = Arguments::new();
        for expression in expressions {
            values.push(self.value(expression)?);
        }
        Ok(values)
    }

    pub(super) fn condition(&mut self, expression: &'a Expression) -> Grounded<Bit> {
        Ok(match self.apart(|this| this.compute(expression))? {
            Some((value, defined)) => self.model.and(value.bit(), defined),
            None => Bit::FALSE,
        })
    }

    /// Runs `work`, and gives the condition under which its result is defined instead of
    /// recording it. The result is `None` if it never is, and that is no mistake.
    #[inline]
    pub(super) fn apart<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Grounded<T>,
    ) -> Grounded<Option<(T, Bit)>> {
        let outer = replace(&mut self.defined, Bit::TRUE);
        let result = work(self);
        let defined = replace(&mut self.defined, outer);
        match result {
            Ok(value) => Ok(Some((value, defined))),
            Err(Halt::Never) => Ok(None),
            Err(Halt::Undefined(_)) if self.supposing => Ok(None),
            Err(halt) => Err(halt),
        }
    }

    /// Runs `work`, whose result is needed only while `guard` holds.
    pub(super) fn under<T>(
        &mut self,
        guard: Bit,
        work: impl FnOnce(&mut Self) -> Grounded<T>,
    ) -> Grounded<Option<T>> {
        if guard == Bit::TRUE {
            return work(self).map(Some);
        }
        let (value, defined) = self.apart(work)?.unzip();
        let excused = self.model.or(!guard, defined.unwrap_or(Bit::FALSE));
        self.need(excused)?;
        Ok(value)
    }

    /// Records that the current value is undefined unless `condition` holds.
    pub(super) fn need(&mut self, condition: Bit) -> Grounded<()> {
        self.defined = self.model.and(self.defined, condition);
        if self.defined == Bit::FALSE { Err(Halt::Never) } else { Ok(()) }
    }

    pub(super) fn suppose<T>(&mut self, supposing: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.supposing;
        self.supposing |= supposing;
        let result = work(self);
        self.supposing = outer;
        result
    }

    #[inline]
    pub(super) fn with_local<T>(
        &mut self,
        local: Symbolic,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.locals.push(local);
        let result = work(self);
        self.locals.pop();
        result
    }

    pub(super) fn with_frame<T>(
        &mut self,
        locals: Arguments,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = replace(&mut self.frame, self.locals.len());
        self.locals.extend(locals);
        let result = work(self);
        self.locals.truncate(self.frame);
        self.frame = outer;
        result
    }

    fn compute(&mut self, expression: &'a Expression) -> Grounded<Symbolic> {
        use ExpressionKind::*;
        self.spend(1)?;
        let span = expression.span;
        match &expression.kind {
            Literal(literal) => Ok(Symbolic::Known(literal_value(literal))),
            Local(slot) => {
                self.operation = span;
                self.present(self.locals[self.frame + *slot as usize].clone())
            }
            Unset => Err(Halt::Undefined(Undefined { span, reason: Reason::Absent })),
            Call(definition, arguments) => {
                let arguments = self.values(arguments)?;
                self.call(*definition, arguments)
            }
            List(items) => Ok(Symbolic::list_of(self.values(items)?)),
            Builtin(builtin, arguments) => self.call_builtin(*builtin, arguments, span),
            Field(field, subject) => {
                let subject = self.value(subject)?;
                self.field(*field, &subject, span)
            }
            Has(field, subject) => {
                let subject = self.value(subject)?;
                self.has(*field, &subject, span)
            }
            Layer(layer) => self.whole_layer(*layer),
            Marks(kind) => {
                self.spend(self.board.marks.len() / 8)?;
                let marks = self.board.marks.iter().zip(0..).filter(|(mark, _)| mark.kind == *kind);
                Ok(Symbolic::Known(Value::List(marks.map(|(_, at)| Value::Mark(at)).collect())))
            }
            Not(inner) => Ok(Symbolic::truth(!self.condition(inner)?)),
            And(parts) => self.conjunction(parts, false).map(Symbolic::truth),
            Or(parts) => self.conjunction(parts, true).map(|none| Symbolic::truth(!none)),
            If(parts) => self.branch(parts),
            IsGiven(inner) => {
                let result = self.suppose(true, |this| this.apart(|this| this.value(inner)))?;
                Ok(Symbolic::truth(result.map_or(Bit::FALSE, |(_, defined)| defined)))
            }
            Let { value, body } => {
                let value = self.value(value)?;
                self.with_local(value, |this| this.value(body))
            }
            Iterate { how, list, body } => self.iterate(expression, *how, list, body),
        }
    }

    /// A definition that goes through a list is worked out once for each set of known arguments.
    fn call(&mut self, definition: DefinitionId, arguments: Arguments) -> Grounded<Symbolic> {
        let body = &self.program.definitions[definition.index()].body;
        let is_costly = || {
            self.program
                .find_inside(body, |kind| matches!(kind, ExpressionKind::Iterate { .. }))
                .is_some()
        };
        let is_worth_keeping = arguments.is_empty()
            || *self.costly_definitions[definition.index()].get_or_init(is_costly);
        // A long list would take longer to look up than to use.
        let is_short = |value: &&Value| value.as_list().is_none_or(|list| list.weight() <= 64);
        let short = |argument: &Symbolic| argument.known().filter(is_short).cloned();
        let known = is_worth_keeping.then(|| arguments.iter().map(short).collect());
        let Some(key) = known.flatten().map(|known| (definition, known)) else {
            return self.with_frame(arguments, |this| this.value(body));
        };
        if let Some(remembered) = self.calls.get(&key).cloned() {
            return self.recall(remembered);
        }
        let result = self.with_frame(arguments, |this| this.apart(|this| this.value(body)));
        let remembered = result?.ok_or(Halt::Never)?;
        if self.calls.len() < MOST_CALLS_KEPT || key.1.is_empty() {
            self.calls.insert(key, remembered.clone());
        }
        self.recall(remembered)
    }

    pub(super) fn recall(&mut self, (value, defined): Remembered) -> Grounded<Symbolic> {
        self.need(defined).map(|()| value)
    }

    /// That all of `parts` hold or, if `negated`, that none does.
    fn conjunction(&mut self, parts: &'a [Expression], negated: bool) -> Grounded<Bit> {
        let mut bits = SmallVec::<[Bit; 4]>::new();
        for part in parts {
            match self.condition(part)?.negated_if(negated) {
                Bit::FALSE => return Ok(Bit::FALSE),
                Bit::TRUE => {}
                bit => bits.push(bit),
            }
        }
        Ok(self.joint_relation(&bits).unwrap_or_else(|| self.model.all(bits)))
    }

    fn branch(&mut self, [condition, then, otherwise]: &'a [Expression; 3]) -> Grounded<Symbolic> {
        let condition = self.condition(condition)?;
        if let Some(holds) = condition.as_constant() {
            return self.value(if holds { then } else { otherwise });
        }
        let mut cases = Vec::new();
        for (guard, branch) in [(condition, then), (!condition, otherwise)] {
            cases.extend(
                self.under(guard, |this| this.value(branch))?.map(|value| Item { guard, value }),
            );
        }
        self.merge_partial(cases)
    }
}

fn literal_value(literal: &Literal) -> Value {
    match literal {
        Literal::Truth(truth) => Value::Truth(*truth),
        Literal::Number(number) => Value::Number(*number),
        Literal::Symbol(symbol) => Value::Symbol(*symbol),
        Literal::Text(text) => Value::Text(text.clone()),
        &Literal::Direction(down, right) => Value::Direction(Direction { down, right }),
    }
}

/// Whether `expression` reads one of the first `count` locals.
pub fn reads_locals(expression: &Expression, count: usize) -> bool {
    let mut reads =
        matches!(expression.kind, ExpressionKind::Local(slot) if (slot as usize) < count);
    expression.for_each_child(|child| reads = reads || reads_locals(child, count));
    reads
}
