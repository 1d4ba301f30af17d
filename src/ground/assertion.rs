//! Turns a rule into constraints, one small set for each of its instances.

use smallvec::SmallVec;

use super::symbolic::{Item, Symbolic};
use super::{Grounded, Grounder, Halt};
use crate::board::Value;
use crate::model::{Bit, Demand, Node, Origin, OriginId};
use crate::program::{Builtin, Expression, ExpressionKind, Iteration};

/// Conditions of which any one lifts a demand.
type Excuses = Vec<Bit>;

impl<'a> Grounder<'a> {
    /// Demands `expression` unless an excuse holds. False if it is known not to hold.
    pub(super) fn require(
        &mut self,
        expression: &'a Expression,
        excuses: &mut Excuses,
    ) -> Grounded<bool> {
        let (possible, defined) =
            self.apart(|this| this.take_apart(expression, excuses))?.unwrap_or((false, Bit::FALSE));
        self.assert(defined, excuses);
        Ok(possible)
    }

    fn take_apart(&mut self, expression: &'a Expression, excuses: &mut Excuses) -> Grounded<bool> {
        use ExpressionKind as Kind;
        self.spend(1)?;
        match &expression.kind {
            Kind::And(parts) => {
                for part in parts {
                    if !self.require(part, excuses)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Kind::Or(parts) => self.require_one_of(parts, excuses),
            Kind::If(parts) => {
                let condition = self.condition(&parts[0])?;
                let then = self.require_unless(!condition, &parts[1], excuses)?;
                Ok(self.require_unless(condition, &parts[2], excuses)? && then
                    || condition.as_constant().is_none())
            }
            Kind::Call(definition, arguments) => {
                let body = &self.program.definitions[definition.index()].body;
                let arguments = self.values(arguments)?;
                self.with_frame(arguments, |this| this.require(body, excuses))
            }
            Kind::Let { value, body } => {
                let value = self.value(value)?;
                self.with_local(value, |this| this.require(body, excuses))
            }
            Kind::Iterate { how: Iteration::Every, list, body } => {
                let list = self.value(list)?;
                self.require_of_each(&list, body, excuses)
            }
            Kind::Builtin(builtin @ (Builtin::Distinct | Builtin::Equal), arguments)
                if excuses.is_empty() =>
            {
                let arguments = self.values(arguments)?;
                self.operation = expression.span;
                if let Some(demand) = self.global_demand(*builtin, &arguments)? {
                    self.demand(demand);
                    return Ok(true);
                }
                let bit = self.apply(*builtin, &arguments, expression.span)?.bit();
                Ok(self.assert(bit, excuses))
            }
            _ => {
                let bit = self.condition(expression)?;
                Ok(self.assert(bit, excuses))
            }
        }
    }

    fn require_unless(
        &mut self,
        excuse: Bit,
        expression: &'a Expression,
        excuses: &mut Excuses,
    ) -> Grounded<bool> {
        self.excused(excuse, excuses, |this, excuses| this.require(expression, excuses))
    }

    fn excused(
        &mut self,
        excuse: Bit,
        excuses: &mut Excuses,
        work: impl FnOnce(&mut Self, &mut Excuses) -> Grounded<bool>,
    ) -> Grounded<bool> {
        match excuse {
            Bit::TRUE => Ok(true),
            Bit::FALSE => work(self, excuses),
            _ => {
                excuses.push(excuse);
                let result = work(self, excuses);
                excuses.pop();
                result.map(|_| true)
            }
        }
    }

    fn require_one_of(&mut self, parts: &'a [Expression], excuses: &mut Excuses) -> Grounded<bool> {
        let Some((last, others)) = parts.split_last() else { return Err(Halt::Never) };
        let mut alternatives = SmallVec::<[Bit; 4]>::new();
        for part in others {
            match self.condition(part)? {
                Bit::TRUE => return Ok(true),
                Bit::FALSE => {}
                bit => alternatives.push(bit),
            }
        }
        excuses.extend(&alternatives);
        let possible = self.require(last, excuses);
        excuses.truncate(excuses.len() - alternatives.len());
        Ok(possible? || !alternatives.is_empty())
    }

    fn require_of_each(
        &mut self,
        list: &Symbolic,
        body: &'a Expression,
        excuses: &mut Excuses,
    ) -> Grounded<bool> {
        let mut possible = true;
        match list {
            Symbolic::Choice(cases) => {
                for case in cases.iter() {
                    self.excused(!case.guard, excuses, |this, excuses| {
                        this.suppose(true, |this| this.require_of_each(&case.value, body, excuses))
                    })?;
                }
            }
            Symbolic::Group(_) if !self.reads_outer_locals(body) => {
                let bit = self.iterate_over(Iteration::Every, list, body)?.bit();
                possible = self.assert(bit, excuses);
            }
            Symbolic::Group(group) if self.prune_placements && self.is_whole(group) => {
                self.spread(group, |this, item| {
                    let mut can_hold = true;
                    possible &= this.excused(!item.guard, excuses, |this, excuses| {
                        can_hold = this.reach(item, |this| {
                            this.with_item(item, |this| this.require(body, excuses))
                        })?;
                        Ok(can_hold)
                    })?;
                    Ok(can_hold)
                })?;
            }
            _ => {
                for item in self.items_with_repeats(list)?.iter() {
                    possible &= self.excused(!item.guard, excuses, |this, excuses| {
                        this.reach(&item, |this| {
                            this.with_item(&item, |this| this.require(body, excuses))
                        })
                    })?;
                }
            }
        }
        Ok(possible)
    }

    /// Runs `work` as the instance of the current rule for `item`.
    pub(super) fn reach<T>(&mut self, item: &Item, work: impl FnOnce(&mut Self) -> T) -> T {
        let subject = match &item.value {
            Symbolic::Known(value) => Some(value.clone()),
            Symbolic::Group(group) => self.first_start(group).map(Value::Place),
            Symbolic::List(list) => Some(Value::List(
                list.items.iter().filter_map(|item| item.value.known().cloned()).collect(),
            )),
            _ => None,
        };
        let (depth, outer) = (self.reached.len(), self.origin.take());
        self.reached.extend(subject);
        let result = work(self);
        self.reached.truncate(depth);
        self.origin = outer;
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
                    let Some(integer) = self.integer(value)? else { return Ok(None) };
                    integers.push(integer);
                }
                let mut sorted = integers.clone();
                sorted.sort_unstable();
                let repeats = sorted.windows(2).any(|pair| pair[0] == pair[1]);
                self.long_literals += integers.len();
                Some(if repeats {
                    Demand::Clause(SmallVec::new())
                } else {
                    Demand::Distinct(integers)
                })
            }
            (
                Builtin::Equal,
                [Symbolic::Blocks(bits), Symbolic::Known(Value::List(lengths))]
                | [Symbolic::Known(Value::List(lengths)), Symbolic::Blocks(bits)],
            ) => {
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

    /// Demands `bit` unless an excuse holds. False if the bit is constant false.
    pub(super) fn assert(&mut self, bit: Bit, excuses: &[Bit]) -> bool {
        match &self.model.nodes[bit.node()] {
            _ if bit == Bit::TRUE => {}
            Node::And(parts) if !bit.is_negated() => {
                for part in parts.clone() {
                    self.clause(part, excuses);
                }
            }
            _ => self.clause(bit, excuses),
        }
        bit != Bit::FALSE
    }

    fn clause(&mut self, bit: Bit, excuses: &[Bit]) {
        let mut bits = SmallVec::<[Bit; 4]>::new();
        for (index, &bit) in [bit].iter().chain(excuses).enumerate() {
            match &self.model.nodes[bit.node()] {
                // An excuse stands in many clauses, so only a short one is spelt out.
                Node::And(parts) if bit.is_negated() && (index == 0 || parts.len() == 2) => {
                    bits.extend(parts.iter().map(|&part| !part));
                }
                _ if bit == Bit::FALSE => {}
                _ => bits.push(bit),
            }
        }
        bits.sort_unstable();
        bits.dedup();
        if bits.windows(2).any(|pair| pair[0] == !pair[1]) {
            return;
        }
        match self.either_relation(&bits) {
            Some(Bit::TRUE) => return,
            Some(relation) => {
                bits = [relation].into_iter().filter(|&bit| bit != Bit::FALSE).collect()
            }
            None => {}
        }
        self.long_literals += bits.len().saturating_sub(4);
        self.demand(Demand::Clause(bits));
    }

    pub(super) fn demand(&mut self, demand: Demand) {
        let origin = *self.origin.get_or_insert_with(|| {
            self.model.origins.push(Origin { cause: self.cause, places: self.reached.clone() });
            OriginId(self.model.origins.len() as u32 - 1)
        });
        self.model.demand(demand, origin);
    }
}
