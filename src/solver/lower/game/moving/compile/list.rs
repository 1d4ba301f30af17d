//! Lists whose items, or whose members, depend on the stones.

use puz_base::source::Span;
use puz_engine::game::moving::{Bit, Linear};
use puz_language::board::Value;
use puz_language::eval::apply;
use puz_language::program::{Builtin, Expression, Iteration};
use rustc_hash::FxHashMap;

use super::Compiler;
use super::expression::with;
use super::partial::{Guarded, Partial};

/// A `while` over a list of up to so many items is also kept case by case.
const MOST_PREFIXES: usize = 32;

impl<'a> Compiler<'a, '_> {
    pub(super) fn iterate(
        &mut self,
        how: Iteration,
        list: &Partial,
        body: &'a Expression,
        locals: &[Partial],
    ) -> Option<Guarded> {
        let items = self.items(list)?;
        match how {
            Iteration::Map => return self.map(items, body, locals),
            Iteration::While => return self.prefix(items, list.known(), body, locals),
            _ => {}
        }
        // For `every`, the items that fail; otherwise those that pass.
        let mut picked = Vec::with_capacity(items.len());
        for (guard, item) in items {
            let holds = self.truth(body, &with(locals, item.clone()))?;
            let circuit = self.circuit();
            let holds = if how == Iteration::Every { circuit.not(holds) } else { holds };
            let guard = circuit.and(guard, holds);
            picked.push((guard, item));
            if guard == Bit::TRUE && how != Iteration::Where {
                break;
            }
        }
        if how == Iteration::Where {
            return Some(Partial::list(picked, None).certain());
        }
        let circuit = self.circuit();
        let some = circuit.any(&Vec::from_iter(picked.iter().map(|item| item.0)));
        Some(
            Partial::truth(if how == Iteration::Every { circuit.not(some) } else { some })
                .certain(),
        )
    }

    fn map(
        &mut self,
        items: Vec<(Bit, Partial)>,
        body: &'a Expression,
        locals: &[Partial],
    ) -> Option<Guarded> {
        let (mut mapped, mut lacking) = (Vec::with_capacity(items.len()), Vec::new());
        for (guard, item) in items {
            let Guarded { value, defined } = self.value(body, &with(locals, item))?;
            let is_lacking = self.circuit().not(defined);
            lacking.push(self.circuit().and(guard, is_lacking));
            mapped.extend((defined != Bit::FALSE).then_some((guard, value)));
        }
        let is_lacking = self.circuit().any(&lacking);
        Some(Guarded {
            value: Partial::list(mapped, None),
            defined: self.circuit().not(is_lacking),
        })
    }

    /// `while`. Of a known list there are few results, where its members alone would suggest many.
    fn prefix(
        &mut self,
        items: Vec<(Bit, Partial)>,
        known: Option<&Value>,
        body: &'a Expression,
        locals: &[Partial],
    ) -> Option<Guarded> {
        let (mut kept, mut stops, mut goes_on) = (Vec::new(), Vec::new(), Bit::TRUE);
        for (guard, item) in items {
            let holds = self.truth(body, &with(locals, item.clone()))?;
            let circuit = self.circuit();
            let fails = circuit.not(holds);
            let stops_here = circuit.and(guard, fails);
            stops.push(circuit.and(goes_on, stops_here));
            kept.push((circuit.all(&[goes_on, guard, holds]), item));
            let passes = circuit.not(stops_here);
            goes_on = circuit.and(goes_on, passes);
            if goes_on == Bit::FALSE {
                break;
            }
        }
        stops.push(goes_on);
        let cases =
            known.and_then(Value::as_list).filter(|_| kept.len() <= MOST_PREFIXES).map(|list| {
                let stops = stops.into_iter().enumerate().filter(|stop| stop.1 != Bit::FALSE);
                stops
                    .map(|(length, guard)| (guard, Value::List(list[..length].to_vec().into())))
                    .collect()
            });
        Some(Partial::list(kept, cases).certain())
    }

    /// The direct form of an operation, if it has one.
    pub(super) fn of_lists(
        &mut self,
        builtin: Builtin,
        arguments: &[Partial],
        span: Span,
    ) -> Option<Guarded> {
        use Builtin::*;
        let has_cases = matches!(&arguments[0], Partial::List(list) if list.cases.is_some());
        match builtin {
            Connected | Groups | Group => {
                return self.of_graph(builtin, arguments).map(Partial::certain);
            }
            Count | Index if has_cases => return None,
            _ => {}
        }
        let mut items = self.items(&arguments[0])?;
        let is_fixed = items.iter().all(|item| item.0 == Bit::TRUE);
        let value = match builtin {
            Index | Unpack { .. } | Take | Stretches | Pairs if is_fixed => {
                return self.rearranged(builtin, &items, &arguments[1..], span);
            }
            Index if arguments[1].known() == Some(&Value::Number(1)) => return self.first(items),
            Count => {
                let terms = items.iter().map(|item| (item.0, 1)).collect();
                Partial::number(Linear { constant: 0, terms })?
            }
            Sum => self.total(&items)?,
            Contains => Partial::truth(self.contains(&items, &arguments[1], span)?),
            Equal | NotEqual if is_fixed => {
                let others = self.items(&arguments[1])?;
                others.iter().all(|other| other.0 == Bit::TRUE).then_some(())?;
                let mut same = vec![Bit::of(items.len() == others.len())];
                for (one, other) in items.iter().zip(&others) {
                    same.push(self.equal(&one.1, &other.1, span)?);
                }
                let same = self.circuit().all(&same);
                Partial::truth(if builtin == Equal { same } else { self.circuit().not(same) })
            }
            Join => Partial::list([items, self.items(&arguments[1])?].concat(), None),
            Reverse => Partial::list(items.into_iter().rev().collect(), None),
            Flatten => {
                let inner = items.iter().map(|(guard, inner)| self.items_if(*guard, inner));
                Partial::list(inner.collect::<Option<Vec<_>>>()?.concat(), None)
            }
            Except => {
                let others = self.items(&arguments[1])?;
                for (guard, item) in &mut items {
                    let is_out = self.contains(&others, item, span)?;
                    let is_kept = self.circuit().not(is_out);
                    *guard = self.circuit().and(*guard, is_kept);
                }
                Partial::list(items, None)
            }
            Unique => {
                let mut seen = FxHashMap::<Value, Bit>::default();
                for (guard, item) in &mut items {
                    let is_seen = seen.entry(item.known()?.clone()).or_insert(Bit::FALSE);
                    let circuit = self.circuit();
                    let (is_new, is_listed) = (circuit.not(*is_seen), *guard);
                    *guard = circuit.and(is_listed, is_new);
                    *is_seen = circuit.any(&[*is_seen, is_listed]);
                }
                Partial::list(items, None)
            }
            _ => return None,
        };
        Some(value.certain())
    }

    fn contains(&mut self, items: &[(Bit, Partial)], sought: &Partial, span: Span) -> Option<Bit> {
        self.spend(items.len() / 4)?;
        let mut found = Vec::new();
        for (guard, item) in items {
            match self.equal(item, sought, span)? {
                Bit::FALSE => {}
                is_it => found.push(self.circuit().and(*guard, is_it)),
            }
        }
        Some(self.circuit().any(&found))
    }

    fn first(&mut self, items: Vec<(Bit, Partial)>) -> Option<Guarded> {
        let (mut options, mut none_yet) = (Vec::new(), Bit::TRUE);
        for (guard, item) in items {
            self.spend(1 + options.len() / 8)?;
            let circuit = self.circuit();
            options.push((circuit.and(none_yet, guard), item.certain()));
            let is_out = circuit.not(guard);
            none_yet = circuit.and(none_yet, is_out);
        }
        options.push((none_yet, Guarded::undefined()));
        self.one_of(&options)
    }

    /// An operation that only moves the items of a list about is run on their positions.
    fn rearranged(
        &mut self,
        builtin: Builtin,
        items: &[(Bit, Partial)],
        others: &[Partial],
        span: Span,
    ) -> Option<Guarded> {
        fn filled(positions: &Value, items: &[(Bit, Partial)]) -> Option<Partial> {
            let Value::List(list) = positions else {
                return Some(items[positions.as_number()? as usize].1.clone());
            };
            let inner = list.iter().map(|inner| Some((Bit::TRUE, filled(inner, items)?)));
            Some(Partial::list(inner.collect::<Option<_>>()?, None))
        }
        let mut values = vec![Value::List((0..items.len() as i64).map(Value::Number).collect())];
        values.extend(others.iter().map(|it| it.known().cloned()).collect::<Option<Vec<_>>>()?);
        let moved = Guarded::evaluated(apply(builtin, &values, &self.puzzle.board, span))?;
        let positions = moved.value.known().filter(|_| moved.defined == Bit::TRUE);
        let Some(positions) = positions else { return Some(moved) };
        self.spend(positions.as_list().map_or(0, |list| list.weight() as usize))?;
        Some(filled(positions, items)?.certain())
    }
}
