//! `every`, `some`, `for`, `where` and `while`.

use std::rc::Rc;

use puz_base::source::Span;
use puz_language::board::Value;
use puz_language::program::{Builtin, Expression, ExpressionKind, Iteration};
use smallvec::SmallVec;

use super::Grounder;
use super::expression::known_ray;
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Grounded, Halt, logic};
use crate::ground::graph::group::{Group, Groups, Members};
use crate::ground::graph::weight;
use crate::ground::rewrites::{anchors, index, same_values};
use crate::ground::symbolic::{Item, Items, Symbolic};
use crate::ground::{list, operation};
use crate::model::Bit;
use crate::optimise::rewrite::term;

/// Members after a filter or a map, and ones for those that it leaves undefined.
#[derive(Clone)]
pub struct Derived {
    members: Rc<Members>,
    undefined: Option<Rc<Members>>,
}

impl<'a> Grounder<'a> {
    /// The outer locals that `body` reads, if they are known and not places. It then says the same
    /// of a node in many groups, and is worked out once for them all.
    pub fn shared_locals(&self, body: &Expression) -> Option<Vec<Value>> {
        let (outer, mut shared) = (self.locals(), Vec::new());
        let is_particular = term::reads(body, &mut |level| match outer.get(level as usize) {
            Some(Symbolic::Known(
                value @ (Value::Number(_) | Value::Symbol(_) | Value::Truth(_)),
            )) => {
                shared.push(value.clone());
                false
            }
            other => other.is_some(),
        });
        (!is_particular).then_some(shared)
    }

    pub fn iterate_over_group(
        &mut self,
        how: Iteration,
        group: &Group,
        body: &'a Expression,
        shared: Vec<Value>,
    ) -> Grounded<Symbolic> {
        let key = (body as *const _, Rc::as_ptr(&group.members), shared);
        let derived = match self.memo.derived.get(&key) {
            Some(derived) => derived.clone(),
            None => self.derive_members(how, &group.members, body)?,
        };
        self.memo.derived.entry(key).or_insert_with(|| derived.clone());
        if let Some(undefined) = &derived.undefined {
            let spoilt = weight::weighs(&mut self.circuit, &group.with(undefined), 1)?;
            self.circuit.need(!spoilt)?;
        }
        let group = group.with(&derived.members);
        Ok(match how {
            Iteration::Every => {
                Symbolic::truth(!weight::weighs(&mut self.circuit, &group.counted(), 1)?)
            }
            Iteration::Some => {
                Symbolic::truth(weight::weighs(&mut self.circuit, &group.counted(), 1)?)
            }
            _ => anchors::own_item(&mut self.circuit, &group).unwrap_or(Symbolic::Group(group)),
        })
    }

    /// For `every`, the members left are those of which the body doesn't hold.
    fn derive_members(
        &mut self,
        how: Iteration,
        members: &Members,
        body: &'a Expression,
    ) -> Grounded<Derived> {
        let (mut items, mut undefined) = (Vec::new(), Vec::new());
        for item in &members.items {
            let step = if how == Iteration::Map { how } else { Iteration::Where };
            // Any node may turn out to be in another group, where nothing is asked of it.
            let result = self.suppose(true, |this| {
                this.apart(|this| this.transform(step, item.clone(), body))
            })?;
            let (mut result, defined) =
                result.unwrap_or((Item { guard: Bit::FALSE, ..item.clone() }, !item.guard));
            if how == Iteration::Every {
                result.guard = self.circuit.model.and(item.guard, !result.guard);
            }
            items.push(result);
            undefined.push(!defined);
        }
        let undefined = undefined
            .iter()
            .any(|&bit| bit != Bit::FALSE)
            .then(|| Members::counting(members.graph, undefined));
        let are_places = members.are_places && how == Iteration::Where;
        Ok(Derived { members: Members::of_places(members.graph, items, are_places), undefined })
    }

    pub fn iterate(
        &mut self,
        whole: &'a Expression,
        how: Iteration,
        list: &'a Expression,
        body: &'a Expression,
    ) -> Grounded<Symbolic> {
        let work = |this: &mut Self| {
            if let (Iteration::While, ExpressionKind::Builtin(Builtin::Ray, arguments)) =
                (how, &list.kind)
            {
                return this.along_ray(arguments, list.span, body);
            }
            let depth = this.locals().len();
            let list = match same_values::subject(list, body, depth)
                .filter(|_| how == Iteration::Every)
            {
                Some(items) => {
                    let items = this.value(items)?;
                    if let Some(equal) = same_values::all_equal(&mut this.circuit, &items)? {
                        return Ok(Symbolic::truth(equal));
                    }
                    let arguments = [items, Symbolic::number(2)];
                    operation::apply(&mut this.circuit, Builtin::Stretches, &arguments, list.span)?
                }
                None => index::relevant(this, list, body)?,
            };
            this.iterate_over(how, &list, body)
        };
        self.once(whole, work)
    }

    /// Runs `work` for the value of `whole`: just once if that reads no outer local, however deep it stands.
    pub fn once(
        &mut self,
        whole: &'a Expression,
        work: impl FnOnce(&mut Self) -> Grounded<Symbolic>,
    ) -> Grounded<Symbolic> {
        match self.memo.iterations.get(&(whole as *const _)) {
            Some(Some(remembered)) => return self.recall(remembered.clone()),
            Some(None) => return work(self),
            None => {}
        }
        if self.reads_outer_locals(whole) {
            self.memo.iterations.insert(whole, None);
            return work(self);
        }
        let remembered = self.apart(work)?.ok_or(Halt::Never)?;
        self.memo.iterations.insert(whole, Some(remembered.clone()));
        self.recall(remembered)
    }

    pub fn reads_outer_locals(&self, expression: &Expression) -> bool {
        !term::is_closed(expression, self.locals().len() as u32)
    }

    pub fn iterate_over(
        &mut self,
        how: Iteration,
        list: &Symbolic,
        body: &'a Expression,
    ) -> Grounded<Symbolic> {
        match (list, how) {
            (Symbolic::Choice(cases), _) => {
                self.for_each_case(cases, |this, list| this.iterate_over(how, list, body))
            }
            (Symbolic::Group(group), _)
                if how != Iteration::While
                    && let Some(shared) = self.shared_locals(body) =>
            {
                self.iterate_over_group(how, group, body, shared)
            }
            (Symbolic::Trail(trail), _) if how != Iteration::While || !trail.is_reversed => {
                self.iterate_over_trail(how, trail, body)
            }
            (_, Iteration::Every | Iteration::Some) => {
                let items = list::items_with_repeats(&mut self.circuit, list)?;
                self.quantify(how == Iteration::Every, &items, body).map(Symbolic::truth)
            }
            (Symbolic::Groups(groups), Iteration::Map | Iteration::Where) => {
                let items = groups.items.iter().map(|item| self.transform(how, item.clone(), body));
                let items = items.collect::<Grounded<_>>()?;
                Ok(Symbolic::Groups(Rc::new(Groups { graph: groups.graph, items })))
            }
            (_, Iteration::Map | Iteration::Where) => {
                let items = list::items(&mut self.circuit, list)?;
                let mut results = Vec::with_capacity(items.len());
                let mut is_gapless = items.is_gapless();
                for item in items.iter() {
                    let (guard, result) = (item.guard, self.transform(how, item, body)?);
                    // An item that is dropped for certain leaves no gap.
                    is_gapless &= result.guard == guard || result.guard == Bit::FALSE;
                    results.push(result);
                }
                Ok(Symbolic::list(results, is_gapless))
            }
            (_, Iteration::While) => {
                let items = list::items(&mut self.circuit, list)?;
                self.take_while(items.iter(), items.is_gapless(), body)
            }
        }
    }

    /// Binds an item. A part or a number that may not be in its list is only supposed.
    pub fn with_item<T>(&mut self, item: &Item, work: impl FnOnce(&mut Self) -> T) -> T {
        let supposing =
            item.guard != Bit::TRUE && !matches!(item.value, Symbolic::Known(Value::Place(_)));
        self.suppose(supposing, |this| this.with_local(item.value.clone(), work))
    }

    fn holds_of(&mut self, item: &Item, body: &'a Expression) -> Grounded<Bit> {
        self.with_item(item, |this| this.condition(body))
    }

    fn quantify(&mut self, every: bool, items: &Items, body: &'a Expression) -> Grounded<Bit> {
        let mut witnesses = SmallVec::<[Bit; 8]>::new();
        for item in items.iter() {
            let holds = self.holds_of(&item, body)?.negated_if(every);
            match self.circuit.model.and(item.guard, holds) {
                Bit::TRUE => return Ok(Bit::constant(!every)),
                Bit::FALSE => {}
                witness => witnesses.push(witness),
            }
        }
        self.circuit.meter.long_literals += witnesses.len();
        Ok(self.circuit.model.any(witnesses).negated_if(every))
    }

    /// One item through a `for` or a `where`.
    pub fn transform(
        &mut self,
        how: Iteration,
        item: Item,
        body: &'a Expression,
    ) -> Grounded<Item> {
        if item.guard == Bit::FALSE {
            return Ok(item);
        }
        if how == Iteration::Where {
            let mut holds = self.holds_of(&item, body)?;
            if item.guard != Bit::TRUE {
                holds = logic::given(&self.circuit.model, item.guard, holds);
            }
            return Ok(Item { guard: self.circuit.model.and(item.guard, holds), ..item });
        }
        let value =
            self.with_item(&item, |this| this.under(item.guard, |this| this.value(body)))?;
        Ok(match value {
            Some(value) => Item { value, ..item },
            None => Item { guard: Bit::FALSE, ..item },
        })
    }

    /// `ray(…) while …` seldom gets far, so the ray is made only as it is needed.
    fn along_ray(
        &mut self,
        arguments: &'a [Expression],
        span: Span,
        body: &'a Expression,
    ) -> Grounded<Symbolic> {
        let arguments = self.values(arguments)?;
        if let Some((start, way)) = known_ray(&arguments) {
            let ray = self.board.ray(start, way).map(|place| Item::certain(Symbolic::place(place)));
            return self.take_while(ray, true, body);
        }
        let ray = operation::apply(&mut self.circuit, Builtin::Ray, &arguments, span)?;
        self.iterate_over(Iteration::While, &ray, body)
    }

    fn take_while(
        &mut self,
        items: impl Iterator<Item = Item>,
        is_gapless: bool,
        body: &'a Expression,
    ) -> Grounded<Symbolic> {
        let mut going = Bit::TRUE;
        let mut taken = Vec::new();
        for item in items {
            let holds = self.holds_of(&item, body)?;
            let passes = self.circuit.model.or(!item.guard, holds);
            going = self.circuit.model.and(going, passes);
            if going == Bit::FALSE {
                break;
            }
            taken.push(Item { guard: self.circuit.model.and(going, item.guard), ..item });
        }
        Ok(Symbolic::list(taken, is_gapless))
    }
}
