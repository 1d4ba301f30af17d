//! Finds an expression's value, and keeps track of when it is defined.

use std::mem::replace;

use puz_base::source::Span;
use puz_language::board::{Direction, Place, Value};
use puz_language::eval::{Reason, Undefined};
use puz_language::program::{Builtin, DefinitionId, Expression, ExpressionKind, Literal, Type};
use smallvec::SmallVec;

use super::{Grounder, Remembered};
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Grounded, Halt};
use crate::ground::number::{comparison, relation};
use crate::ground::symbolic::{Arguments, Item, Symbolic};
use crate::ground::{choice, layers, operation};
use crate::model::Bit;

const MOST_CALLS_KEPT: usize = 1 << 20;
/// How many more new arguments than repeated ones a definition may meet before its calls are no
/// longer kept, if it goes through a list and if it doesn't.
const FIRST_CREDIT: usize = 1 << 13;
const SMALL_CREDIT: usize = 8;

impl<'a> Grounder<'a> {
    pub fn call_builtin(
        &mut self,
        builtin: Builtin,
        arguments: &'a [Expression],
        span: Span,
    ) -> Grounded<Symbolic> {
        if let (Builtin::Contains, [list, item]) = (builtin, arguments)
            && let ExpressionKind::Builtin(Builtin::Range, ends) = &list.kind
        {
            let (ends, item) = (self.values(ends)?, self.value(item)?);
            self.circuit.provenance.operation = span;
            let bounds = [
                comparison::at_most(&mut self.circuit, &ends[0], &item, 0)?,
                comparison::at_most(&mut self.circuit, &item, &ends[1], 0)?,
            ];
            return Ok(Symbolic::truth(
                relation::joint_relation(&mut self.circuit, &bounds)
                    .unwrap_or_else(|| self.circuit.model.all(bounds)),
            ));
        }
        if let (Builtin::Contains, [list, item]) = (builtin, arguments)
            && let ExpressionKind::Builtin(Builtin::Ray, ray) = &list.kind
        {
            let (ray, item) = (self.values(ray)?, self.value(item)?);
            if let (Some((start, way)), Symbolic::Known(Value::Place(place))) =
                (known_ray(&ray), &item)
            {
                let holds = self.board.ray_holds(start, way, *place);
                return Ok(Symbolic::truth(Bit::constant(holds)));
            }
            let ray = operation::apply(&mut self.circuit, Builtin::Ray, &ray, list.span)?;
            return operation::apply(&mut self.circuit, builtin, &[ray, item], span);
        }
        if let (Builtin::Contains, [list, item]) = (builtin, arguments)
            && let ExpressionKind::Builtin(Builtin::Neighbours, centre) = &list.kind
        {
            let (centre, item) = (self.value(&centre[0])?, self.value(item)?);
            if let (Some(&Value::Place(centre)), Some(&Value::Place(place))) =
                (centre.known(), item.known())
            {
                let holds = self.board.neighbours(centre).any(|it| it == place);
                return Ok(Symbolic::truth(Bit::constant(holds)));
            }
            let around =
                operation::apply(&mut self.circuit, Builtin::Neighbours, &[centre], list.span)?;
            return operation::apply(&mut self.circuit, builtin, &[around, item], span);
        }
        // The start of a ray needs none of the rest.
        if let (Builtin::Take, [list, count]) = (builtin, arguments)
            && let ExpressionKind::Builtin(Builtin::Ray, ray) = &list.kind
        {
            let (ray, count) = (self.values(ray)?, self.value(count)?);
            if let (Some((start, way)), Some(count)) = (known_ray(&ray), count.constant()) {
                let count = count.clamp(0, i32::MAX.into()) as usize;
                let places: puz_language::board::List =
                    self.board.ray(start, way).take(count).collect();
                self.circuit.spend(places.len())?;
                return Ok(Symbolic::Known(Value::List(places)));
            }
            let ray = operation::apply(&mut self.circuit, Builtin::Ray, &ray, list.span)?;
            return operation::apply(&mut self.circuit, builtin, &[ray, count], span);
        }
        // Most operations are on one or two known values, which then need no list and no copies.
        match arguments {
            [only] => match self.value(only)? {
                Symbolic::Known(only) => operation::fold(&mut self.circuit, builtin, &[only], span),
                only => operation::apply(&mut self.circuit, builtin, &[only], span),
            },
            [first, second] => match (self.value(first)?, self.value(second)?) {
                (Symbolic::Known(first), Symbolic::Known(second)) => {
                    operation::fold(&mut self.circuit, builtin, &[first, second], span)
                }
                (first, second) => {
                    operation::apply(&mut self.circuit, builtin, &[first, second], span)
                }
            },
            _ => {
                let arguments = self.values(arguments)?;
                operation::apply(&mut self.circuit, builtin, &arguments, span)
            }
        }
    }

    #[inline]
    pub fn value(&mut self, expression: &'a Expression) -> Grounded<Symbolic> {
        if let ExpressionKind::Local(slot) = expression.kind
            && let Symbolic::Known(value) = &self.scope.locals[self.scope.frame + slot as usize]
            && !matches!(value, Value::Absent)
        {
            return Ok(Symbolic::Known(value.clone()));
        }
        if expression.is_condition() {
            return self.condition(expression).map(Symbolic::truth);
        }
        self.compute(expression)
    }

    pub fn values(&mut self, expressions: &'a [Expression]) -> Grounded<Arguments> {
        let mut values = Arguments::new();
        for expression in expressions {
            values.push(self.value(expression)?);
        }
        Ok(values)
    }

    pub fn condition(&mut self, expression: &'a Expression) -> Grounded<Bit> {
        // These are made of conditions alone, and so are never undefined.
        match &expression.kind {
            ExpressionKind::Not(inner) => return Ok(!self.condition(inner)?),
            ExpressionKind::And(parts) => return self.conjunction(parts, false),
            ExpressionKind::Or(parts) => return Ok(!self.conjunction(parts, true)?),
            _ => {}
        }
        Ok(match self.apart(|this| this.compute(expression))? {
            Some((value, Bit::TRUE)) => value.bit(),
            Some((value, defined)) => self.circuit.model.and(value.bit(), defined),
            None => Bit::FALSE,
        })
    }

    #[inline]
    pub fn with_local<T>(&mut self, local: Symbolic, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scope.locals.push(local);
        let result = work(self);
        self.scope.locals.pop();
        result
    }

    pub fn with_frame<T>(&mut self, locals: Arguments, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.scope.frame, self.scope.locals.len());
        self.scope.locals.extend(locals);
        let result = work(self);
        self.scope.locals.truncate(self.scope.frame);
        self.scope.frame = outer;
        result
    }

    fn compute(&mut self, expression: &'a Expression) -> Grounded<Symbolic> {
        use ExpressionKind::*;
        self.circuit.spend(1)?;
        let span = expression.span;
        match &expression.kind {
            Literal(literal) => Ok(Symbolic::Known(literal_value(literal))),
            Local(slot) => {
                self.circuit.provenance.operation = span;
                choice::present(
                    &mut self.circuit,
                    self.scope.locals[self.scope.frame + *slot as usize].clone(),
                )
            }
            Unset => Err(Halt::Undefined(Undefined { span, reason: Reason::Absent })),
            Call(definition, arguments) => {
                let arguments = self.values(arguments)?;
                self.call(*definition, arguments)
            }
            List(items) => Ok(Symbolic::list_of(self.values(items)?)),
            Builtin(builtin, arguments) if is_costly_list(*builtin) => {
                self.once(expression, |this| this.call_builtin(*builtin, arguments, span))
            }
            Builtin(builtin, arguments) => self.call_builtin(*builtin, arguments, span),
            Field(field, subject) => {
                let subject = self.value(subject)?;
                layers::field(self, *field, &subject, span)
            }
            Has(field, subject) => {
                let subject = self.value(subject)?;
                layers::has(self, *field, &subject, span)
            }
            Layer(layer) => layers::whole_layer(self, *layer),
            // The same list each time, so that its index is kept.
            Marks(kind) => self.once(expression, |this| {
                this.circuit.spend(this.board.marks.len() / 8)?;
                let marks = this.board.marks.iter().zip(0..).filter(|(mark, _)| mark.kind == *kind);
                Ok(Symbolic::Known(Value::List(marks.map(|(_, at)| Value::Mark(at)).collect())))
            }),
            Not(_) | And(_) | Or(_) => self.condition(expression).map(Symbolic::truth),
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

    /// A definition is worked out once for each set of known arguments, while that pays.
    fn call(&mut self, definition: DefinitionId, arguments: Arguments) -> Grounded<Symbolic> {
        let body = &self.program.definitions[definition.index()].body;
        let is_costly = || {
            let is_choice = body.reads_unknowns && matches!(body.value_type, Type::Place(_));
            is_choice
                || self
                    .program
                    .find_inside(body, |kind| matches!(kind, ExpressionKind::Iterate { .. }))
                    .is_some()
        };
        let credit = *self
            .memo
            .credit
            .entry(definition)
            .or_insert_with(|| if is_costly() { FIRST_CREDIT } else { SMALL_CREDIT });
        let is_worth_keeping =
            (arguments.is_empty() || credit > 0) && !(self.memo.is_on_trial && body.reads_unknowns);
        // A long list would take longer to look up than to use.
        let is_short = |value: &&Value| value.as_list().is_none_or(|list| list.weight() <= 64);
        let short = |argument: &Symbolic| argument.known().filter(is_short).cloned();
        let known = is_worth_keeping.then(|| arguments.iter().map(short).collect());
        let Some(key) = known.flatten().map(|known| (definition, known)) else {
            return self.with_frame(arguments, |this| this.value(body));
        };
        let remembered = self.memo.calls.get(&key).cloned();
        let credit = if remembered.is_some() { credit + 2 } else { credit.saturating_sub(1) };
        self.memo.credit.insert(definition, credit);
        if let Some(remembered) = remembered {
            return self.recall(remembered);
        }
        let result = self.with_frame(arguments, |this| this.apart(|this| this.value(body)));
        let remembered = result?.ok_or(Halt::Never)?;
        if self.memo.calls.len() < MOST_CALLS_KEPT || key.1.is_empty() {
            self.memo.calls.insert(key, remembered.clone());
        }
        self.recall(remembered)
    }

    pub fn recall(&mut self, (value, defined): Remembered) -> Grounded<Symbolic> {
        self.circuit.need(defined).map(|()| value)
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
        if bits.is_empty() {
            return Ok(Bit::TRUE);
        }
        Ok(relation::joint_relation(&mut self.circuit, &bits)
            .unwrap_or_else(|| self.circuit.model.all(bits)))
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
        choice::merge_partial(&mut self.circuit, cases)
    }
}

/// The start and the direction of a ray, if its arguments are known and it goes somewhere.
pub fn known_ray(arguments: &[Symbolic]) -> Option<(Place, Direction)> {
    match *arguments {
        [Symbolic::Known(Value::Place(start)), Symbolic::Known(Value::Direction(way))] => {
            ((way.down, way.right) != (0, 0)).then_some((start, way))
        }
        _ => None,
    }
}

fn is_costly_list(builtin: Builtin) -> bool {
    use Builtin::{Except, Flatten, Join, Pairs, Placements, Polyominoes, Runs, Unique, Windows};
    let is_geometry = matches!(builtin, Runs | Windows | Placements | Polyominoes);
    is_geometry || matches!(builtin, Pairs | Flatten | Unique | Join | Except)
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
