//! Turns a rule into constraints, one small set for each of its instances, by half-reification
//! (Feydy, Somogyi and Stuckey, 2011).
//!
//! A condition that only has to hold needs no bit that is equal to it. `and` and `every` are taken
//! apart, and the other sides of each `or` and `if` on the way down are added to every clause.

use puz_language::board::Value;
use puz_language::program::{Builtin, Expression, ExpressionKind, Iteration};
use smallvec::SmallVec;

use super::Grounder;
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Grounded, Halt};
use crate::ground::graph::group::{self, Group};
use crate::ground::graph::spread;
use crate::ground::rewrites::{index, representative, runs, same_values};
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::{list, number, operation};
use crate::model::{Bit, Demand};

/// The context of a half-reified condition: it must hold unless one of these bits does.
type Context = Vec<Bit>;

impl<'a> Grounder<'a> {
    /// Demands `expression` unless a bit of the context holds. False if it is known not to hold.
    pub fn require(&mut self, expression: &'a Expression, context: &mut Context) -> Grounded<bool> {
        let (possible, defined) =
            self.apart(|this| this.take_apart(expression, context))?.unwrap_or((false, Bit::FALSE));
        self.circuit.assert(defined, context);
        Ok(possible)
    }

    fn take_apart(&mut self, expression: &'a Expression, context: &mut Context) -> Grounded<bool> {
        use ExpressionKind as Kind;
        self.circuit.spend(1)?;
        match &expression.kind {
            Kind::And(parts) => {
                for part in parts {
                    if !self.require(part, context)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Kind::Or(parts) => self.require_one_of(parts, context),
            Kind::If(parts) => {
                let condition = self.condition(&parts[0])?;
                let then = self.require_unless(!condition, &parts[1], context)?;
                Ok(self.require_unless(condition, &parts[2], context)? && then
                    || condition.as_constant().is_none())
            }
            Kind::Call(definition, arguments) => {
                let body = &self.program.definitions[definition.index()].body;
                let arguments = self.values(arguments)?;
                self.with_frame(arguments, |this| this.require(body, context))
            }
            Kind::Let { value, body } => {
                let value = self.value(value)?;
                self.with_local(value, |this| this.require(body, context))
            }
            Kind::Iterate { how: Iteration::Every, list, body } => {
                if let Some(items) = same_values::subject(list, body, self.locals().len())
                    && self.may_prune()
                {
                    let values = self.value(items)?;
                    let bit = match same_values::along_joins(&mut self.circuit, &values)? {
                        Some(bit) => bit,
                        None => self.condition(expression)?,
                    };
                    return Ok(self.circuit.assert(bit, context));
                }
                let list = index::relevant(self, list, body)?;
                self.require_of_each(&list, body, context)
            }
            Kind::Builtin(builtin @ (Builtin::Distinct | Builtin::Equal), arguments)
                if context.is_empty() =>
            {
                let arguments = self.values(arguments)?;
                self.circuit.provenance.operation = expression.span;
                if let Some(demand) = self.global_demand(*builtin, &arguments)? {
                    self.circuit.demand(demand);
                    return Ok(true);
                }
                let bit =
                    operation::apply(&mut self.circuit, *builtin, &arguments, expression.span)?
                        .bit();
                Ok(self.circuit.assert(bit, context))
            }
            _ => {
                let bit = self.condition(expression)?;
                Ok(self.circuit.assert(bit, context))
            }
        }
    }

    fn require_unless(
        &mut self,
        exemption: Bit,
        expression: &'a Expression,
        context: &mut Context,
    ) -> Grounded<bool> {
        self.unless(exemption, context, |this, context| this.require(expression, context))
    }

    fn unless(
        &mut self,
        exemption: Bit,
        context: &mut Context,
        work: impl FnOnce(&mut Self, &mut Context) -> Grounded<bool>,
    ) -> Grounded<bool> {
        match exemption {
            Bit::TRUE => Ok(true),
            Bit::FALSE => work(self, context),
            _ => {
                context.push(exemption);
                let result = work(self, context);
                context.pop();
                result.map(|_| true)
            }
        }
    }

    fn require_one_of(&mut self, parts: &'a [Expression], context: &mut Context) -> Grounded<bool> {
        let Some((last, others)) = parts.split_last() else { return Err(Halt::Never) };
        let mut alternatives = SmallVec::<[Bit; 4]>::new();
        for part in others {
            match self.condition(part)? {
                Bit::TRUE => return Ok(true),
                Bit::FALSE => {}
                bit => alternatives.push(bit),
            }
        }
        context.extend(&alternatives);
        let possible = self.require(last, context);
        context.truncate(context.len() - alternatives.len());
        Ok(possible? || !alternatives.is_empty())
    }

    fn require_of_each(
        &mut self,
        list: &Symbolic,
        body: &'a Expression,
        context: &mut Context,
    ) -> Grounded<bool> {
        let mut possible = true;
        match list {
            Symbolic::Choice(cases) => {
                for case in cases.iter() {
                    self.unless(!case.guard, context, |this, context| {
                        this.suppose(true, |this| this.require_of_each(&case.value, body, context))
                    })?;
                }
            }
            Symbolic::Group(group)
                if let Some(holds) = self.require_of_own(group, body, context) =>
            {
                possible = holds?;
            }
            Symbolic::Groups(groups)
                if let Some(items) = representative::with_tickets(self, groups, body) =>
            {
                for item in &items {
                    possible &= self.require_of(item, body, context)?;
                }
            }
            Symbolic::Group(_) if self.shared_locals(body).is_some() => {
                let bit = self.iterate_over(Iteration::Every, list, body)?.bit();
                possible = self.circuit.assert(bit, context);
            }
            Symbolic::Trail(trail) => {
                let bit = self.iterate_over_trail(Iteration::Every, trail, body)?.bit();
                possible = self.circuit.assert(bit, context);
            }
            Symbolic::Group(group) if self.may_prune() && group::is_whole(&self.circuit, group) => {
                spread::spread(self, group, |this, item| {
                    let mut can_hold = true;
                    possible &= this.unless(!item.guard, context, |this, context| {
                        can_hold = this.instance(item, |this| {
                            this.with_item(item, |this| this.require(body, context))
                        })?;
                        Ok(can_hold)
                    })?;
                    Ok(can_hold)
                })?;
            }
            _ => {
                for item in list::items_with_repeats(&mut self.circuit, list)?.iter() {
                    possible &= self.require_of(&item, body, context)?;
                }
            }
        }
        Ok(possible)
    }

    fn require_of(
        &mut self,
        item: &Item,
        body: &'a Expression,
        context: &mut Context,
    ) -> Grounded<bool> {
        self.unless(!item.guard, context, |this, context| {
            this.instance(item, |this| this.with_item(item, |this| this.require(body, context)))
        })
    }

    /// Demands `body` of a group's start alone, if that stands for all its members.
    fn require_of_own(
        &mut self,
        group: &Group,
        body: &'a Expression,
        context: &mut Context,
    ) -> Option<Grounded<bool>> {
        representative::for_own_item(self, group, |this, item| {
            let is_shared = this.shared_locals(body).is_some();
            this.suppose(is_shared, |this| this.require_of(item, body, context))
        })
    }

    /// Runs `work` as the instance of the current rule for `item`.
    fn instance<T>(&mut self, item: &Item, work: impl FnOnce(&mut Self) -> T) -> T {
        let subject = match &item.value {
            Symbolic::Known(value) => Some(value.clone()),
            Symbolic::Group(group) => group::first_start(&self.circuit, group).map(Value::Place),
            Symbolic::Run(run) => Some(Value::List(
                run.possible_values().filter_map(Symbolic::known).cloned().collect(),
            )),
            Symbolic::List(list) => Some(Value::List(
                list.items.iter().filter_map(|item| item.value.known().cloned()).collect(),
            )),
            _ => None,
        };
        let outer = self.circuit.provenance.enter(subject);
        let result = work(self);
        self.circuit.provenance.leave(outer);
        result
    }

    /// The constraints that engines do better with whole.
    fn global_demand(
        &mut self,
        builtin: Builtin,
        arguments: &[Symbolic],
    ) -> Grounded<Option<Demand>> {
        Ok(match (builtin, arguments) {
            (Builtin::Distinct, [Symbolic::List(list)]) => {
                let mut integers = Vec::with_capacity(list.items.len());
                for Item { guard, value } in &list.items {
                    if *guard != Bit::TRUE || !(value.is_number() || value.is_symbol()) {
                        return Ok(None);
                    }
                    let Some(integer) = number::integer(&mut self.circuit, value)? else {
                        return Ok(None);
                    };
                    integers.push(integer);
                }
                let mut sorted = integers.clone();
                sorted.sort_unstable();
                let repeats = sorted.windows(2).any(|pair| pair[0] == pair[1]);
                self.circuit.meter.long_literals += integers.len();
                self.circuit.distinct.insert(sorted);
                Some(if repeats {
                    Demand::Clause(SmallVec::new())
                } else {
                    Demand::Distinct(integers)
                })
            }
            (
                Builtin::Equal,
                [list, Symbolic::Known(Value::List(lengths))]
                | [Symbolic::Known(Value::List(lengths)), list],
            ) if let Some(bits) = runs::block_bits(&mut self.circuit, list) => {
                let fitting = 1..=bits.len() as i64;
                let length =
                    |value: &Value| value.as_number().filter(|length| fitting.contains(length));
                let lengths: Option<_> =
                    lengths.iter().map(|value| Some(length(value)? as usize)).collect();
                lengths.map(|lengths| Demand::Blocks { bits: bits.to_vec(), lengths })
            }
            _ => None,
        })
    }
}
