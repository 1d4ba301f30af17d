//! Values that depend on the stones, and how one form of them becomes another.

use std::rc::Rc;

use puz_engine::game::moving::{Bit, Circuit, Linear};
use puz_language::board::Value;
use puz_language::eval::Fault;
use rustc_hash::FxHashMap;

use super::Compiler;

/// The most cases that an operation is tried on.
const MOST_CASES: usize = 1024;
/// Linear forms stay this small, so that no sum of them can overflow.
const LARGEST_NUMBER: i64 = 1 << 40;

/// Wherever the value is defined, exactly one of the conditions holds.
pub type Cases = Rc<[(Bit, Value)]>;

#[derive(Clone)]
pub enum Partial {
    Known(Value),
    Truth(Bit),
    Cases(Cases),
    Number(Rc<Linear>),
    List(Rc<Items>),
}

pub struct Items {
    /// Each with the condition under which it is in the list.
    pub items: Vec<(Bit, Partial)>,
    /// The whole list case by case, if that was seen to be short.
    pub cases: Option<Cases>,
}

/// A value, which means nothing unless it is `defined`.
#[derive(Clone)]
pub struct Guarded {
    pub value: Partial,
    pub defined: Bit,
}

impl Partial {
    pub fn truth(bit: Bit) -> Partial {
        match bit {
            Bit::TRUE | Bit::FALSE => Partial::Known(Value::Truth(bit == Bit::TRUE)),
            _ => Partial::Truth(bit),
        }
    }

    pub fn number(mut linear: Linear) -> Option<Partial> {
        linear.terms.retain(|&(bit, weight)| {
            linear.constant += if bit == Bit::TRUE { weight } else { 0 };
            bit != Bit::TRUE && bit != Bit::FALSE && weight != 0
        });
        linear.range().iter().all(|end| end.abs() <= LARGEST_NUMBER).then_some(())?;
        Some(match linear.terms.is_empty() {
            true => Partial::Known(Value::Number(linear.constant)),
            false => Partial::Number(linear.into()),
        })
    }

    pub fn list(mut items: Vec<(Bit, Partial)>, cases: Option<Cases>) -> Partial {
        items.retain(|item| item.0 != Bit::FALSE);
        let certain =
            items.iter().map(|(guard, item)| item.known().filter(|_| *guard == Bit::TRUE));
        match certain.map(|item| item.cloned()).collect::<Option<Vec<_>>>() {
            Some(values) => Partial::Known(Value::List(values.into())),
            None => Partial::List(Items { items, cases }.into()),
        }
    }

    pub fn known(&self) -> Option<&Value> {
        if let Partial::Known(value) = self { Some(value) } else { None }
    }

    pub fn certain(self) -> Guarded {
        Guarded { value: self, defined: Bit::TRUE }
    }
}

impl Guarded {
    pub fn undefined() -> Guarded {
        Guarded { value: Partial::Known(Value::Absent), defined: Bit::FALSE }
    }

    /// What the evaluator gave. An error is left for it to report, if play ever comes to it.
    pub fn evaluated(result: Result<Value, Fault>) -> Option<Guarded> {
        match result {
            Ok(value) => Some(Partial::Known(value).certain()),
            Err(Fault::Undefined(_)) => Some(Guarded::undefined()),
            Err(Fault::Fatal(_)) => None,
        }
    }
}

/// `linear` times a number, unless that is too large.
pub fn scaled(linear: &Linear, factor: i64) -> Option<Linear> {
    let times =
        |it: i64| it.checked_mul(factor).filter(|it| it.unsigned_abs() <= LARGEST_NUMBER as u64);
    linear.range().into_iter().try_for_each(|end| times(end).map(drop))?;
    let terms = linear.terms.iter().map(|&(bit, weight)| Some((bit, times(weight)?)));
    Some(Linear { constant: times(linear.constant)?, terms: terms.collect::<Option<_>>()? })
}

pub fn plus(mut one: Linear, other: Linear) -> Linear {
    one.constant += other.constant;
    one.terms.extend(other.terms);
    one
}

impl Compiler<'_, '_> {
    pub(super) fn circuit(&mut self) -> &mut Circuit {
        &mut self.out.rules.circuit
    }

    /// The value, defined only where `defined` holds too.
    pub(super) fn provided(&mut self, guarded: Guarded, defined: Bit) -> Guarded {
        Guarded { defined: self.circuit().and(guarded.defined, defined), ..guarded }
    }

    /// Where a condition is defined and true.
    pub(super) fn bit(&mut self, guarded: &Guarded) -> Option<Bit> {
        let holds = match &guarded.value {
            Partial::Known(value) => Bit::of(*value == Value::Truth(true)),
            Partial::Truth(bit) => *bit,
            Partial::Cases(cases) => {
                let holds = cases.iter().find(|case| case.1 == Value::Truth(true));
                holds.map_or(Bit::FALSE, |case| case.0)
            }
            _ => return None,
        };
        Some(self.circuit().and(guarded.defined, holds))
    }

    pub(super) fn linear(&mut self, number: &Partial) -> Option<Linear> {
        let linear = match number {
            Partial::Number(linear) => Linear::clone(linear),
            Partial::Known(value) => Linear { constant: value.as_number()?, terms: Vec::new() },
            _ => {
                let cases = self.cases(number)?;
                let terms = cases.iter().map(|(guard, value)| Some((*guard, value.as_number()?)));
                Linear { constant: 0, terms: terms.collect::<Option<_>>()? }
            }
        };
        self.spend(linear.terms.len())?;
        let mut numbers = linear.terms.iter().map(|term| term.1).chain([linear.constant]);
        numbers.all(|it| it.unsigned_abs() <= LARGEST_NUMBER as u64).then_some(linear)
    }

    /// Where a linear form is zero.
    pub(super) fn is_zero(&mut self, linear: &Linear) -> Option<Bit> {
        self.spend(2 * linear.terms.len())?;
        let negation = scaled(linear, -1)?;
        let sides = [linear, &negation].map(|side| self.circuit().not_negative(side));
        Some(self.circuit().all(&sides))
    }

    pub(super) fn cases(&mut self, partial: &Partial) -> Option<Cases> {
        Some(match partial {
            Partial::Known(value) => [(Bit::TRUE, value.clone())].into(),
            Partial::Cases(cases) => cases.clone(),
            Partial::Truth(bit) => {
                [(*bit, Value::Truth(true)), (self.circuit().not(*bit), Value::Truth(false))].into()
            }
            Partial::Number(linear) => {
                let [low, high] = linear.range();
                (high - low < MOST_CASES as i64).then_some(())?;
                let case = |value| {
                    let rest =
                        Linear { constant: linear.constant - value, terms: linear.terms.clone() };
                    Some((self.is_zero(&rest)?, Value::Number(value)))
                };
                (low..=high).map(case).collect::<Option<_>>()?
            }
            Partial::List(list) if let Some(cases) = &list.cases => cases.clone(),
            Partial::List(list) => {
                let mut lists = vec![(Bit::TRUE, Vec::new())];
                for (guard, item) in &list.items {
                    let mut ways = vec![(self.circuit().not(*guard), None)];
                    for (case, value) in self.cases(item)?.iter() {
                        ways.push((self.circuit().and(*guard, *case), Some(value.clone())));
                    }
                    lists = self.extended(&lists, &ways)?;
                }
                lists.into_iter().map(|(guard, items)| (guard, Value::List(items.into()))).collect()
            }
        })
    }

    /// Each list with each way of going on that can hold together with it.
    fn extended(
        &mut self,
        lists: &[(Bit, Vec<Value>)],
        ways: &[(Bit, Option<Value>)],
    ) -> Option<Vec<(Bit, Vec<Value>)>> {
        let mut longer = Vec::new();
        for (guard, items) in lists {
            self.spend(ways.len() * (1 + items.len() / 4))?;
            for (way, item) in ways {
                let guard = self.circuit().and(*guard, *way);
                if guard != Bit::FALSE {
                    longer.push((guard, items.iter().chain(item).cloned().collect()));
                }
            }
            (longer.len() <= MOST_CASES).then_some(())?;
        }
        Some(longer)
    }

    /// Runs an operation of the evaluator on each case of its arguments.
    pub(super) fn by_cases(
        &mut self,
        arguments: &[Partial],
        operation: &dyn Fn(&[Value]) -> Result<Value, Fault>,
    ) -> Option<Guarded> {
        let mut combinations = vec![(Bit::TRUE, Vec::new())];
        for argument in arguments {
            let cases = self.cases(argument)?;
            let ways = Vec::from_iter(cases.iter().map(|(guard, it)| (*guard, Some(it.clone()))));
            combinations = self.extended(&combinations, &ways)?;
        }
        let mut results = Vec::with_capacity(combinations.len());
        for (guard, values) in combinations {
            results.push((guard, Guarded::evaluated(operation(&values))?));
        }
        self.one_of(&results)
    }

    /// The value among some whose conditions exclude each other and leave nothing out.
    pub(super) fn one_of(&mut self, options: &[(Bit, Guarded)]) -> Option<Guarded> {
        let (mut grouped, mut lacking) = (Vec::<(Vec<Bit>, Value)>::new(), Vec::new());
        let mut positions = FxHashMap::<Value, usize>::default();
        for (guard, option) in options {
            let is_lacking = self.circuit().not(option.defined);
            lacking.push(self.circuit().and(*guard, is_lacking));
            if option.defined == Bit::FALSE {
                continue;
            }
            for (case, value) in self.cases(&option.value)?.iter() {
                self.spend(1 + value.as_list().map_or(0, |list| list.weight() as usize / 4))?;
                let position = *positions.entry(value.clone()).or_insert(grouped.len());
                if position == grouped.len() {
                    grouped.push((Vec::new(), value.clone()));
                }
                grouped[position].0.push(self.circuit().and(*guard, *case));
            }
        }
        let is_lacking = self.circuit().any(&lacking);
        let cases = grouped.into_iter().map(|(guards, value)| (self.circuit().any(&guards), value));
        let mut cases = Vec::from_iter(cases.filter(|case| case.0 != Bit::FALSE));
        let value = match cases.len() {
            0 => return Some(Guarded::undefined()),
            1 => Partial::Known(cases.remove(0).1),
            _ => Partial::Cases(cases.into()),
        };
        Some(Guarded { value, defined: self.circuit().not(is_lacking) })
    }

    /// A list's items, each with its condition.
    pub(super) fn items(&mut self, list: &Partial) -> Option<Vec<(Bit, Partial)>> {
        let items = match list {
            Partial::List(list) => list.items.clone(),
            _ => {
                let mut items = Vec::new();
                for (guard, list) in self.cases(list)?.iter() {
                    let list = list.as_list().filter(|list| !list.has_absent())?;
                    self.spend(list.len() / 4)?;
                    items.extend(list.iter().map(|item| (*guard, Partial::Known(item.clone()))));
                }
                items
            }
        };
        self.spend(items.len() / 4).map(|()| items)
    }

    /// The same for a list that is only there under a condition.
    pub(super) fn items_if(&mut self, guard: Bit, list: &Partial) -> Option<Vec<(Bit, Partial)>> {
        if guard == Bit::FALSE {
            return Some(Vec::new());
        }
        let mut items = self.items(list)?;
        items.iter_mut().for_each(|item| item.0 = self.circuit().and(guard, item.0));
        Some(items)
    }
}
