//! The built-in operations on values that depend on the stones.
//!
//! Any of them can be run case by case through the evaluator. Those whose cases would be many
//! have a direct form.

use puz_base::source::Span;
use puz_engine::game::moving::{Bit, Linear};
use puz_language::board::Value;
use puz_language::eval::apply;
use puz_language::program::Builtin;

use super::Compiler;
use super::partial::{Guarded, Partial, plus, scaled};

impl Compiler<'_, '_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Partial],
        span: Span,
    ) -> Option<Guarded> {
        let has = |form: fn(&Partial) -> bool| arguments.iter().any(form);
        let direct = if has(|it| matches!(it, Partial::List(_))) {
            self.of_lists(builtin, arguments, span)
        } else if has(|it| matches!(it, Partial::Number(_))) {
            self.of_sums(builtin, arguments).map(Partial::certain)
        } else {
            None
        };
        let board = &self.puzzle.board;
        direct.or_else(|| self.by_cases(arguments, &|values| apply(builtin, values, board, span)))
    }

    fn of_sums(&mut self, builtin: Builtin, arguments: &[Partial]) -> Option<Partial> {
        use Builtin::*;
        let [left, right] = arguments else { return None };
        let (left, right) = (self.linear(left)?, self.linear(right)?);
        let excess = |left: &Linear, right: Linear| Some(plus(right, scaled(left, -1)?));
        let holds = match builtin {
            Add => return Partial::number(plus(left, right)),
            Subtract => return Partial::number(excess(&right, left)?),
            Multiply if left.terms.is_empty() => {
                return Partial::number(scaled(&right, left.constant)?);
            }
            Multiply if right.terms.is_empty() => {
                return Partial::number(scaled(&left, right.constant)?);
            }
            Equal => self.is_zero(&excess(&left, right)?)?,
            NotEqual => self.is_zero(&excess(&left, right)?).map(|bit| self.circuit().not(bit))?,
            Less | AtMost => {
                let mut room = excess(&left, right)?;
                room.constant -= i64::from(builtin == Less);
                self.circuit().not_negative(&room)
            }
            _ => return None,
        };
        Some(Partial::truth(holds))
    }

    /// The sum of some numbers, each of which counts under a condition.
    pub(super) fn total(&mut self, numbers: &[(Bit, Partial)]) -> Option<Partial> {
        let mut total = Linear::default();
        for (guard, number) in numbers {
            let Linear { constant, terms } = self.linear(number)?;
            total.terms.push((*guard, constant));
            for (bit, weight) in terms {
                total.terms.push((self.circuit().and(*guard, bit), weight));
            }
            self.spend(1)?;
        }
        Partial::number(total)
    }

    /// Where two values are equal.
    pub(super) fn equal(&mut self, one: &Partial, other: &Partial, span: Span) -> Option<Bit> {
        let has_absent = |it: &Value| it.as_list().is_some_and(|list| list.has_absent());
        match (one.known(), other.known()) {
            (Some(known), _) | (_, Some(known)) if has_absent(known) => None,
            (Some(one), Some(other)) => Some(Bit::of(one == other)),
            _ => {
                let equal = self.builtin(Builtin::Equal, &[one.clone(), other.clone()], span)?;
                self.bit(&equal)
            }
        }
    }
}
