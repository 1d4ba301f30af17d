//! `every`, `some`, `for`, `where` and `while`.

use std::rc::Rc;

use smallvec::SmallVec;

use super::expression::reads_locals;
use super::group::Groups;
use super::symbolic::{Item, Items, Symbolic};
use super::{Grounded, Grounder, Halt};
use crate::board::Value;
use crate::model::Bit;
use crate::program::{Builtin, Expression, ExpressionKind, Iteration};
use crate::source::Span;

impl<'a> Grounder<'a> {
    /// An iteration that reads no outer local is worked out once, however deep it stands.
    pub(super) fn iterate(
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
            let list = this.value(list)?;
            this.iterate_over(how, &list, body)
        };
        match self.iterations.get(&(whole as *const _)) {
            Some(Some(remembered)) => return self.recall(remembered.clone()),
            Some(None) => return work(self),
            None => {}
        }
        if self.reads_outer_locals(whole) {
            self.iterations.insert(whole, None);
            return work(self);
        }
        let remembered = self.apart(work)?.ok_or(Halt::Never)?;
        self.iterations.insert(whole, Some(remembered.clone()));
        self.recall(remembered)
    }

    pub(super) fn reads_outer_locals(&self, expression: &Expression) -> bool {
        reads_locals(expression, self.locals.len() - self.frame)
    }

    pub(super) fn iterate_over(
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
                if how != Iteration::While && !self.reads_outer_locals(body) =>
            {
                self.iterate_over_group(how, group, body)
            }
            (_, Iteration::Every | Iteration::Some) => {
                let items = self.items_with_repeats(list)?;
                self.quantify(how == Iteration::Every, &items, body).map(Symbolic::truth)
            }
            (Symbolic::Groups(groups), Iteration::Map | Iteration::Where) => {
                let items = groups.items.iter().map(|item| self.transform(how, item.clone(), body));
                let items = items.collect::<Grounded<_>>()?;
                Ok(Symbolic::Groups(Rc::new(Groups { graph: groups.graph, items })))
            }
            (_, Iteration::Map | Iteration::Where) => {
                let items = self.items(list)?;
                let mut results = Vec::with_capacity(items.len());
                for item in items.iter() {
                    results.push(self.transform(how, item, body)?);
                }
                // A map drops an item only where the whole list is undefined.
                Ok(Symbolic::list(results, how == Iteration::Map && items.is_gapless()))
            }
            (_, Iteration::While) => {
                let items = self.items(list)?;
                self.take_while(items.iter(), items.is_gapless(), body)
            }
        }
    }

    /// Binds an item. A part or a number that may not be in its list is only supposed.
    pub(super) fn with_item<T>(&mut self, item: &Item, work: impl FnOnce(&mut Self) -> T) -> T {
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
            match self.model.and(item.guard, holds) {
                Bit::TRUE => return Ok(Bit::constant(!every)),
                Bit::FALSE => {}
                witness => witnesses.push(witness),
            }
        }
        self.long_literals += witnesses.len();
        Ok(self.model.any(witnesses).negated_if(every))
    }

    /// One item through a `for` or a `where`.
    pub(super) fn transform(
        &mut self,
        how: Iteration,
        item: Item,
        body: &'a Expression,
    ) -> Grounded<Item> {
        if item.guard == Bit::FALSE {
            return Ok(item);
        }
        if how == Iteration::Where {
            let holds = self.holds_of(&item, body)?;
            return Ok(Item { guard: self.model.and(item.guard, holds), ..item });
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
        if let [Symbolic::Known(Value::Place(start)), Symbolic::Known(Value::Direction(way))] =
            arguments[..]
            && (way.down, way.right) != (0, 0)
        {
            let ray = self.board.ray(start, way).map(|place| Item::certain(Symbolic::place(place)));
            return self.take_while(ray, true, body);
        }
        let ray = self.apply(Builtin::Ray, &arguments, span)?;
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
            let passes = self.model.or(!item.guard, holds);
            going = self.model.and(going, passes);
            if going == Bit::FALSE {
                break;
            }
            taken.push(Item { guard: self.model.and(going, item.guard), ..item });
        }
        Ok(Symbolic::list(taken, is_gapless))
    }
}
