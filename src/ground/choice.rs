//! Moves between one unknown value and the cases that it could be.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::number::Linear;
use super::symbolic::{GuardedList, Item, Items, Symbolic};
use super::{Grounded, Grounder, Halt};
use crate::board::{Shape, Value};
use crate::eval::{Reason, Undefined};
use crate::model::Bit;
use crate::program::SymbolId;

impl Grounder<'_> {
    /// The value itself, which is undefined where it is absent.
    #[inline]
    pub(super) fn present(&mut self, value: Symbolic) -> Grounded<Symbolic> {
        match &value {
            Symbolic::Known(Value::Absent) => {
                Err(Halt::Undefined(Undefined { span: self.operation, reason: Reason::Absent }))
            }
            Symbolic::Choice(cases) if cases.iter().any(|case| case.value.is_absent()) => {
                self.for_each_case(cases, |this, value| this.present(value.clone()))
            }
            _ => Ok(value),
        }
    }

    /// A comparison reads every item, however deep.
    pub(super) fn need_all_present(&mut self, value: &Symbolic) -> Grounded<()> {
        let inner = match value {
            Symbolic::Known(Value::Absent) => return Err(Halt::Never),
            Symbolic::Known(Value::List(list)) if list.has_absent() => return Err(Halt::Never),
            Symbolic::List(list) => &list.items,
            Symbolic::Choice(cases) => cases,
            _ => return Ok(()),
        };
        inner.iter().try_for_each(|item| {
            self.under(item.guard, |this| this.need_all_present(&item.value)).map(drop)
        })
    }

    /// A list's items, for an operation that reads their values.
    pub(super) fn present_items(&mut self, list: &Symbolic) -> Grounded<Vec<Item>> {
        let items = self.items(list)?;
        let mut present = Vec::with_capacity(items.len());
        for Item { guard, value } in items.iter() {
            let value = self.suppose(guard != Bit::TRUE, |this| {
                this.under(guard, |this| this.present(value))
            })?;
            present.extend(value.map(|value| Item { guard, value }));
        }
        Ok(present)
    }

    pub(super) fn for_each_case(
        &mut self,
        cases: &[Item],
        mut work: impl FnMut(&mut Self, &Symbolic) -> Grounded<Symbolic>,
    ) -> Grounded<Symbolic> {
        self.spend(cases.len())?;
        let mut results = Vec::with_capacity(cases.len());
        for Item { guard, value } in cases {
            let result = self.suppose(true, |this| {
                this.under(*guard, |this| work(this, value)).map_err(|halt| match halt {
                    Halt::Undefined(_) => Halt::Never,
                    other => other,
                })
            })?;
            results.extend(result.map(|value| Item { guard: *guard, value }));
        }
        if results.len() == cases.len() { self.merge(results) } else { self.merge_partial(results) }
    }

    /// As `merge`, where the value is undefined unless one of the cases holds.
    pub(super) fn merge_needing_one(&mut self, cases: Vec<Item>) -> Grounded<Symbolic> {
        let some = self.model.any(cases.iter().map(|case| case.guard));
        self.need(some)?;
        self.merge_partial(cases)
    }

    /// As `merge`, where the value doesn't matter unless one of the cases holds.
    pub(super) fn merge_partial(&mut self, mut cases: Vec<Item>) -> Grounded<Symbolic> {
        cases.retain(|case| case.guard != Bit::FALSE);
        if let Some((first, others)) = cases.split_first_mut() {
            let some = self.model.any(others.iter().map(|case| case.guard).chain([first.guard]));
            first.guard =
                if others.is_empty() { Bit::TRUE } else { self.model.or(first.guard, !some) };
        }
        self.merge(cases)
    }

    /// One value for cases of which exactly one holds.
    pub(super) fn merge(&mut self, cases: Vec<Item>) -> Grounded<Symbolic> {
        let mut cases = self.gather(cases)?;
        match &cases[..] {
            [] => Err(Halt::Never),
            [_] => Ok(cases.swap_remove(0).value),
            _ if cases.iter().all(|case| case.value.is_truth()) => {
                let holding: Vec<_> =
                    cases.iter().map(|case| self.model.and(case.guard, case.value.bit())).collect();
                Ok(Symbolic::truth(self.model.any(holding)))
            }
            _ if cases.iter().all(|case| case.value.is_number()) => self.merge_numbers(&cases),
            _ if cases.iter().all(|case| case.value.is_symbol()) => {
                let merged = self.merge_numbers(&cases)?;
                Ok(self.integer(&merged)?.map_or(merged, Symbolic::Symbol))
            }
            _ => Ok(Symbolic::Choice(Rc::new(cases))),
        }
    }

    /// Spells out inner choices, and joins the cases that have the same known value.
    fn gather(&mut self, cases: Vec<Item>) -> Grounded<Vec<Item>> {
        self.spend(cases.len())?;
        let mut gathered: Vec<(Vec<Bit>, Symbolic)> = Vec::new();
        let mut seen = FxHashMap::default();
        let mut add = |guard: Bit, value: Symbolic| {
            if guard == Bit::FALSE {
                return;
            }
            let at = match value.known() {
                Some(known) => *seen.entry(known.clone()).or_insert(gathered.len()),
                None => gathered.len(),
            };
            match gathered.get_mut(at) {
                Some((guards, _)) => guards.push(guard),
                None => gathered.push((vec![guard], value)),
            }
        };
        for Item { guard, value } in cases {
            let Symbolic::Choice(inner) = value else {
                add(guard, value);
                continue;
            };
            self.spend(inner.len())?;
            inner
                .iter()
                .for_each(|case| add(self.model.and(guard, case.guard), case.value.clone()));
        }
        self.long_literals += gathered.iter().map(|(guards, _)| guards.len()).sum::<usize>();
        Ok(gathered
            .into_iter()
            .map(|(guards, value)| Item { guard: self.model.any(guards), value })
            .collect())
    }

    pub(super) fn merge_numbers(&mut self, cases: &[Item]) -> Grounded<Symbolic> {
        let mut outcomes = Vec::new();
        for case in cases {
            let Some(inner) = self.number_cases(&case.value)? else {
                let mut total = Linear::default();
                for case in cases {
                    let part = self.guarded_linear(case.guard, &case.value)?;
                    self.add_to(&mut total, &part, 1)?;
                }
                return self.finish(total);
            };
            outcomes.extend(
                inner.into_iter().map(|(value, bit)| (value, self.model.and(case.guard, bit))),
            );
        }
        self.derive(outcomes)
    }

    /// Every known value that this could be. For a list there can be exponentially many, so this
    /// is the last resort, which lets any operation run on any value.
    pub(super) fn known_cases(&mut self, value: &Symbolic) -> Grounded<Vec<Item>> {
        let case = |guard, value| Item { guard, value: Symbolic::Known(value) };
        Ok(match value {
            Symbolic::Known(_) => vec![Item::certain(value.clone())],
            Symbolic::Truth(bit) => {
                vec![case(*bit, Value::Truth(true)), case(!*bit, Value::Truth(false))]
            }
            Symbolic::Symbol(_) => (self.all_number_cases(value)?.into_iter())
                .map(|(symbol, bit)| case(bit, Value::Symbol(SymbolId(symbol as u32))))
                .collect(),
            _ if value.is_number() => (self.all_number_cases(value)?.into_iter())
                .map(|(number, bit)| case(bit, Value::Number(number)))
                .collect(),
            Symbolic::Choice(cases) => {
                let mut known = Vec::new();
                for outer in cases.iter() {
                    for inner in self.known_cases(&outer.value)? {
                        known.push(Item {
                            guard: self.model.and(outer.guard, inner.guard),
                            ..inner
                        });
                    }
                }
                self.gather(known)?
            }
            Symbolic::Shape(cells) => {
                let lists = self.known_cases(cells)?;
                let shapes = lists.iter().filter_map(|Item { guard, value }| {
                    let cells: Vec<_> = value.known()?.as_list()?.places().collect();
                    Some(case(*guard, Value::Shape(Shape::of(&cells).into())))
                });
                self.gather(shapes.collect())?
            }
            list => self.known_lists(list)?,
        })
    }

    fn known_lists(&mut self, list: &Symbolic) -> Grounded<Vec<Item>> {
        let mut lists = vec![(Bit::TRUE, Vec::new())];
        for item in self.items(list)?.iter() {
            let cases = self.known_cases(&item.value)?;
            let (mut longer, mut held) = (Vec::new(), 0);
            for (guard, values) in lists {
                held += (cases.len() + 1) * (values.len() + 4);
                self.allow_items(held, cases.len())?;
                for case in &cases {
                    let values = values.iter().chain(case.value.known()).cloned().collect();
                    longer.push((self.model.all([guard, item.guard, case.guard]), values));
                }
                longer.push((self.model.and(guard, !item.guard), values));
            }
            longer.retain(|(guard, _)| *guard != Bit::FALSE);
            lists = longer;
        }
        let known = |(guard, values): (Bit, Vec<Value>)| Item {
            guard,
            value: Symbolic::Known(Value::List(values.into())),
        };
        self.gather(lists.into_iter().map(known).collect())
    }

    /// Lays out any list.
    pub(super) fn items(&mut self, list: &Symbolic) -> Grounded<Items> {
        let items = match list {
            Symbolic::Known(value) => {
                return Ok(Items::Known(value.as_list().cloned().unwrap_or_default()));
            }
            Symbolic::List(list) => return Ok(Items::Guarded(list.clone())),
            Symbolic::Group(group) => self.group_items(group)?,
            Symbolic::Groups(groups) => self.leading_items(groups)?,
            Symbolic::Blocks(bits) => self.block_items(bits)?,
            Symbolic::Choice(cases) => self.concatenate(cases)?,
            _ => Vec::new(),
        };
        Ok(laid_out(items))
    }

    /// Lays out a list for a use in which it doesn't matter how often an item stands, or where.
    pub(super) fn items_with_repeats(&mut self, list: &Symbolic) -> Grounded<Items> {
        match list {
            Symbolic::Groups(groups) => Ok(laid_out(groups.items.clone())),
            _ => self.items(list),
        }
    }

    pub(super) fn concatenate(&mut self, lists: &[Item]) -> Grounded<Vec<Item>> {
        let mut all = Vec::new();
        for list in lists {
            let items = self.items(&list.value)?;
            self.allow_items(all.len() + items.len(), items.len())?;
            all.extend(
                items
                    .iter()
                    .map(|item| Item { guard: self.model.and(list.guard, item.guard), ..item }),
            );
        }
        Ok(all)
    }
}

fn laid_out(mut items: Vec<Item>) -> Items {
    items.retain(|item| item.guard != Bit::FALSE);
    Items::Guarded(GuardedList::new(items, false))
}
