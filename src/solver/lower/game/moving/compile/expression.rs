//! Works out an expression with everything known but the stones.

use puz_engine::game::moving::Bit;
use puz_language::board::Value;
use puz_language::eval::{has_clue, known_field};
use puz_language::program::{Expression, ExpressionKind as Kind, Field, Type};

use super::Compiler;
use super::partial::{Guarded, Partial};

/// Deeper expressions are left to the evaluator, whose frames are smaller.
const DEEPEST: usize = 150;
/// A circuit is tested as a tree, so one that shares very much is dearer than the evaluator.
const HIGHEST_COST: u32 = 4_000_000;

/// What an expression depends on.
#[derive(Clone, Copy, Default)]
pub struct Reads {
    stones: bool,
    /// A bit for each local. The last stands for all those after it too.
    locals: u64,
}

pub fn with(locals: &[Partial], local: Partial) -> Vec<Partial> {
    locals.iter().cloned().chain([local]).collect()
}

impl<'a> Compiler<'a, '_> {
    fn reads(&mut self, of: &'a Expression) -> Reads {
        if let Some(&reads) = self.reads.get(&(of as *const _)) {
            return reads;
        }
        let mut reads = Reads::default();
        match of.kind {
            Kind::Local(local) => reads.locals = 1 << local.min(63),
            Kind::Field(Field::Owner, _) => reads.stones = true,
            Kind::Call(id, _) if of.reads_unknowns => {
                reads.stones = self.reads(&self.puzzle.program.definitions[id.index()].body).stones;
            }
            _ => {}
        }
        of.for_each_child(|child| {
            let inner = self.reads(child);
            reads =
                Reads { stones: reads.stones | inner.stones, locals: reads.locals | inner.locals };
        });
        self.reads.insert(of, reads);
        reads
    }

    /// The locals for the evaluator, if all those that an expression reads are known.
    fn known_locals(&mut self, of: &'a Expression, locals: &[Partial]) -> Option<Vec<Value>> {
        let read = self.reads(of).locals;
        let value = |(index, local): (usize, &Partial)| match read >> index.min(63) & 1 {
            0 => Some(Value::Absent),
            _ => local.known().cloned(),
        };
        locals.iter().enumerate().map(value).collect()
    }

    pub(super) fn truth(&mut self, condition: &'a Expression, locals: &[Partial]) -> Option<Bit> {
        let compiled = self.unguarded(condition, locals).and_then(|value| self.bit(&value));
        compiled.filter(|&bit| self.circuit().cost(bit) <= HIGHEST_COST).or_else(|| {
            self.spend(1)?;
            let locals = self.known_locals(condition, locals)?;
            Some(self.ask(condition, locals))
        })
    }

    pub(super) fn value(&mut self, of: &'a Expression, locals: &[Partial]) -> Option<Guarded> {
        match of.is_condition() {
            true => Some(Partial::truth(self.truth(of, locals)?).certain()),
            false => self.unguarded(of, locals),
        }
    }

    /// The value, or undefined even if the expression itself is a condition.
    fn unguarded(&mut self, of: &'a Expression, locals: &[Partial]) -> Option<Guarded> {
        self.spend(1)?;
        if let Kind::Local(local) = of.kind {
            return Some(match &locals[local as usize] {
                Partial::Known(Value::Absent) => Guarded::undefined(),
                local => local.clone().certain(),
            });
        }
        let known = self.known_locals(of, locals);
        let is_fixed = known.is_some() && !self.reads(of).stones;
        let is_dear = matches!(of.kind, Kind::Iterate { .. } | Kind::Call(..))
            || is_fixed && matches!(of.value_type, Type::List(_));
        let key = known.map(|known| (of as *const Expression, known));
        if let Some(found) = key.as_ref().filter(|_| is_dear).and_then(|key| self.memo.get(key)) {
            return found.clone();
        }
        let result = match &key {
            Some((_, known)) if is_fixed => {
                let result = self.evaluator.evaluate(of, known);
                let size = result.as_ref().ok().and_then(Value::as_list).map(|list| list.weight());
                self.spend(size.unwrap_or(0) as usize / 4)?;
                Guarded::evaluated(result)
            }
            _ if self.depth == DEEPEST => return None,
            _ => {
                self.depth += 1;
                let result = self.compute(of, locals);
                self.depth -= 1;
                result
            }
        };
        self.spend(0)?;
        self.memo.extend(key.filter(|_| is_dear).map(|key| (key, result.clone())));
        result
    }

    fn compute(&mut self, of: &'a Expression, locals: &[Partial]) -> Option<Guarded> {
        let (program, board, span) = (&self.puzzle.program, &self.puzzle.board, of.span);
        let holds = match &of.kind {
            Kind::Call(id, arguments) => {
                let body = &program.definitions[id.index()].body;
                return self.given(arguments, locals, &|this, values| this.value(body, &values));
            }
            Kind::Let { value, body } => {
                return self.given(std::slice::from_ref(value), locals, &|this, mut value| {
                    this.value(body, &with(locals, value.pop()?))
                });
            }
            Kind::List(items) => {
                return self.given(items, locals, &|_, items| {
                    let items = items.into_iter().map(|item| (Bit::TRUE, item)).collect();
                    Some(Partial::list(items, None).certain())
                });
            }
            Kind::Builtin(builtin, arguments) => {
                return self
                    .given(arguments, locals, &|this, it| this.builtin(*builtin, &it, span));
            }
            Kind::Field(field, subject) => {
                return self.given(
                    std::slice::from_ref(subject),
                    locals,
                    &|this, it| match field {
                        Field::Owner => this.owner(&it[0]),
                        _ => this
                            .by_cases(&it, &|it| known_field(*field, &it[0], program, board, span)),
                    },
                );
            }
            Kind::Has(Field::Clue(field), subject) => {
                return self.given(std::slice::from_ref(subject), locals, &|this, subject| {
                    this.by_cases(&subject, &|it| Ok(Value::Truth(has_clue(*field, &it[0], board))))
                });
            }
            Kind::Iterate { how, list, body } => {
                return self.given(std::slice::from_ref(list), locals, &|this, list| {
                    this.iterate(*how, &list[0], body, locals)
                });
            }
            Kind::If(parts) => return self.choice(of, parts, locals),
            Kind::IsGiven(inner) => self.value(inner, locals)?.defined,
            Kind::Not(inner) => self.truth(inner, locals).map(|bit| self.circuit().not(bit))?,
            Kind::And(parts) | Kind::Or(parts) => {
                let (is_all, mut bits) = (matches!(of.kind, Kind::And(_)), Vec::new());
                for part in parts {
                    bits.push(self.truth(part, locals)?);
                    if bits.last() == Some(&Bit::of(!is_all)) {
                        break;
                    }
                }
                if is_all { self.circuit().all(&bits) } else { self.circuit().any(&bits) }
            }
            _ => return None,
        };
        Some(Partial::truth(holds).certain())
    }

    /// Goes on with the values of some expressions. The result is undefined where one of them is.
    fn given(
        &mut self,
        expressions: &'a [Expression],
        locals: &[Partial],
        next: &dyn Fn(&mut Self, Vec<Partial>) -> Option<Guarded>,
    ) -> Option<Guarded> {
        let (mut values, mut defined) = (Vec::with_capacity(expressions.len()), Bit::TRUE);
        for expression in expressions {
            let guarded = self.value(expression, locals)?;
            defined = self.circuit().and(defined, guarded.defined);
            if defined == Bit::FALSE {
                return Some(Guarded::undefined());
            }
            values.push(guarded.value);
        }
        let result = next(self, values)?;
        Some(self.provided(result, defined))
    }

    fn owner(&mut self, place: &Partial) -> Option<Guarded> {
        let mut options = Vec::new();
        for (guard, place) in self.cases(place)?.iter() {
            let (place, sites) = (place.as_place()?, self.sites);
            let owner = match sites.index(place) {
                Some(site) => {
                    let case = |(state, &owner): (usize, _)| {
                        (self.circuit().site_in(site, 1 << state), Value::Symbol(owner))
                    };
                    Partial::Cases(sites.owners.iter().enumerate().map(case).collect()).certain()
                }
                None if self.puzzle.board.contains(place) => {
                    Partial::Known(Value::Symbol(self.game.nobody)).certain()
                }
                None => Guarded::undefined(),
            };
            if *guard == Bit::TRUE {
                return Some(owner);
            }
            options.push((*guard, owner));
        }
        self.one_of(&options)
    }

    fn choice(
        &mut self,
        whole: &Expression,
        [condition, yes, no]: &'a [Expression; 3],
        locals: &[Partial],
    ) -> Option<Guarded> {
        let holds = self.truth(condition, locals)?;
        if let Bit::TRUE | Bit::FALSE = holds {
            return self.value(if holds == Bit::TRUE { yes } else { no }, locals);
        }
        let fails = self.circuit().not(holds);
        let options = [(holds, self.value(yes, locals)?), (fails, self.value(no, locals)?)];
        let is_sum = options.iter().any(|option| matches!(option.1.value, Partial::Number(_)));
        if !is_sum && !matches!(whole.value_type, Type::List(_)) {
            return self.one_of(&options);
        }
        let (mut items, mut lacking) = (Vec::new(), Vec::new());
        for (guard, option) in &options {
            let is_lacking = self.circuit().not(option.defined);
            lacking.push(self.circuit().and(*guard, is_lacking));
            match is_sum {
                _ if option.defined == Bit::FALSE => {}
                true => items.push((*guard, option.value.clone())),
                false => items.extend(self.items_if(*guard, &option.value)?),
            }
        }
        let value = if is_sum { self.total(&items)? } else { Partial::list(items, None) };
        let is_lacking = self.circuit().any(&lacking);
        Some(Guarded { value, defined: self.circuit().not(is_lacking) })
    }
}
