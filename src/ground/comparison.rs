//! `==`, `<` and `<=` on unknown values.

use rustc_hash::FxHashMap;

use super::number::{Axes, Linear};
use super::symbolic::{Item, Symbolic};
use super::{Grounded, Grounder};
use crate::board::Value;
use crate::model::{Bit, IntegerId, Node, Sum, Term};

impl Grounder<'_> {
    pub(super) fn equal(&mut self, first: &Symbolic, second: &Symbolic) -> Grounded<Bit> {
        use Symbolic::*;
        self.spend(1)?;
        match (first, second) {
            (Known(first), Known(second)) => Ok(Bit::constant(first == second)),
            (Known(Value::Absent), _) | (_, Known(Value::Absent))
                if !matches!((first, second), (Choice(_), _) | (_, Choice(_))) =>
            {
                Ok(Bit::FALSE)
            }
            (Choice(firsts), Choice(seconds)) if all_known(firsts) && all_known(seconds) => {
                self.spend(firsts.len() + seconds.len())?;
                let guards: FxHashMap<_, _> =
                    seconds.iter().map(|case| (case.value.known(), case.guard)).collect();
                let shared: Vec<_> = (firsts.iter())
                    .filter_map(|case| {
                        Some(self.model.and(case.guard, *guards.get(&case.value.known())?))
                    })
                    .collect();
                Ok(self.model.any(shared))
            }
            (Choice(cases), other) | (other, Choice(cases)) => Ok(self
                .for_each_case(cases, |this, case| this.equal(case, other).map(Symbolic::truth))?
                .bit()),
            _ if first.is_truth() => Ok(!self.model.xor(first.bit(), second.bit())),
            _ if first.is_number() || first.is_symbol() => self.equal_numbers(first, second),
            (Shape(_), _) | (_, Shape(_)) => self.equal_shapes(first, second),
            _ => match self.equal_groups(first, second) {
                Some(equal) => Ok(equal),
                None => self.equal_lists(first, second),
            },
        }
    }

    fn equal_lists(&mut self, first: &Symbolic, second: &Symbolic) -> Grounded<Bit> {
        let (first, second) = (self.items(first)?, self.items(second)?);
        let most = first.len().min(second.len()) + 1;
        let (first, second) = (self.close_gaps(&first, most)?, self.close_gaps(&second, most)?);
        let mut agreements = Vec::new();
        for position in 0..first.len().max(second.len()).min(most) {
            let pair = (first.get(position), second.get(position));
            let [this, that] =
                [pair.0, pair.1].map(|item| item.map_or(Bit::FALSE, |item| item.guard));
            agreements.push(!self.model.xor(this, that));
            if let (Some(first), Some(second)) = pair {
                let equal = self.equal(&first.value, &second.value)?;
                agreements.push(self.model.or(!this, equal));
            }
        }
        Ok(self.model.all(agreements))
    }

    fn equal_numbers(&mut self, first: &Symbolic, second: &Symbolic) -> Grounded<Bit> {
        for (number, other) in [(first, second), (second, first)] {
            match (number, other.constant()) {
                (Symbolic::Integer(integer) | Symbolic::Symbol(integer), Some(value)) => {
                    return Ok(self.has_value(*integer, value));
                }
                (Symbolic::Product(factors), Some(product)) => {
                    return self.product_is(factors, product);
                }
                (Symbolic::Weight(group), _) => {
                    if let Some(equal) = self.weight_equals(group, other)? {
                        return Ok(equal);
                    }
                }
                _ => {}
            }
        }
        // Two long lists of values are matched one to one, where a table would square them.
        let is_long =
            |axes: &Axes| axes.len() == 2 && axes.iter().all(|&axis| self.size(axis) > 16);
        let is_table = |number: &Symbolic| matches!(number, Symbolic::Table(_));
        let fits = |axes: &Axes| !is_long(axes) || is_table(first) || is_table(second);
        let is_total =
            |number: &Symbolic| matches!(number, Symbolic::Linear(linear) if linear.is_total);
        if let Some(axes) = self
            .axes([first, second])
            .filter(|axes| fits(axes) && !is_total(first) && !is_total(second))
        {
            return self.tabulated(axes, first, second, |first, second| first == second);
        }
        let difference = self.difference(first, second)?;
        self.sum_within(difference, 0, 0)
    }

    pub(super) fn has_value(&self, integer: IntegerId, value: i64) -> Bit {
        let integer = &self.model.integers[integer.index()];
        integer.values.binary_search(&value).map_or(Bit::FALSE, |at| integer.equals[at])
    }

    /// `first + gap <= second`, for a gap of 0 or 1.
    pub(super) fn at_most(
        &mut self,
        first: &Symbolic,
        second: &Symbolic,
        gap: i64,
    ) -> Grounded<Bit> {
        match (first, second, first.constant(), second.constant()) {
            (_, _, Some(first), Some(second)) => {
                Ok(Bit::constant(first < second || (first == second && gap == 0)))
            }
            (_, Symbolic::Weight(group), Some(least), _) => {
                self.weighs(group, least.saturating_add(gap))
            }
            (Symbolic::Weight(group), _, _, Some(most)) => {
                Ok(!self.weighs(group, most.saturating_add(1 - gap))?)
            }
            _ => match self.axes([first, second]) {
                Some(axes) if gap == 0 => self.tabulated(axes, first, second, |a, b| a <= b),
                Some(axes) => self.tabulated(axes, first, second, |a, b| a < b),
                None => {
                    let difference = self.difference(first, second)?;
                    self.sum_within(difference, i64::MIN, -gap)
                }
            },
        }
    }

    fn difference(&mut self, first: &Symbolic, second: &Symbolic) -> Grounded<Linear> {
        let (mut difference, second) = (self.linear(first)?, self.linear(second)?);
        self.add_to(&mut difference, &second, -1)?;
        self.tidy(&mut difference)?;
        Ok(difference)
    }

    fn tabulated(
        &mut self,
        axes: Axes,
        first: &Symbolic,
        second: &Symbolic,
        holds: impl Fn(i64, i64) -> bool,
    ) -> Grounded<Bit> {
        let (firsts, seconds) = (self.tabulate(first, &axes), self.tabulate(second, &axes));
        self.spend(firsts.len() / 8)?;
        Ok(self
            .relation(&axes, firsts.into_iter().zip(seconds).map(|(a, b)| holds(a, b)).collect()))
    }

    /// That the integers are at an allowed point of their table.
    pub(super) fn relation(&mut self, axes: &[IntegerId], allowed: Vec<bool>) -> Bit {
        let count = allowed.iter().filter(|&&allowed| allowed).count();
        if count == 0 || count == allowed.len() {
            return Bit::constant(count > 0);
        }
        self.long_literals += allowed.len() / 8;
        let &[first, second] = axes else {
            let equals = &self.model.integers[axes[0].index()].equals;
            let only =
                |wanted| allowed.iter().position(|&allowed| allowed == wanted).map(|at| equals[at]);
            return match (only(true), only(false)) {
                (Some(bit), _) if count == 1 => bit,
                (_, Some(bit)) if count + 1 == allowed.len() => !bit,
                _ => self.model.node(Node::Within(axes[0], allowed.into())),
            };
        };
        self.model.node(Node::Relation(first, second, allowed.into()))
    }

    /// That all of `bits` hold, as one relation, if they are relations on the same integers.
    pub(super) fn joint_relation(&mut self, bits: &[Bit]) -> Option<Bit> {
        let (axes, forbidden) = self.union_of_relations(bits.iter().map(|&bit| !bit))?;
        Some(self.relation(&axes, forbidden.into_iter().map(|forbidden| !forbidden).collect()))
    }

    /// Likewise, that one of them holds.
    pub(super) fn either_relation(&mut self, bits: &[Bit]) -> Option<Bit> {
        if matches!(bits, [only] if !only.is_negated()) {
            return None;
        }
        let (axes, allowed) = self.union_of_relations(bits.iter().copied())?;
        Some(self.relation(&axes, allowed))
    }

    fn union_of_relations(
        &self,
        bits: impl Iterator<Item = Bit>,
    ) -> Option<([IntegerId; 2], Vec<bool>)> {
        let mut union = None;
        for bit in bits {
            let Node::Relation(first, second, allowed) = &self.model.nodes[bit.node()] else {
                return None;
            };
            let (axes, points) =
                union.get_or_insert_with(|| ([*first, *second], vec![false; allowed.len()]));
            if *axes != [*first, *second] {
                return None;
            }
            points
                .iter_mut()
                .zip(allowed.iter())
                .for_each(|(point, &allowed)| *point |= allowed != bit.is_negated());
        }
        union
    }

    pub(super) fn count_within(
        &mut self,
        bits: impl IntoIterator<Item = Bit>,
        low: i64,
        high: i64,
    ) -> Grounded<Bit> {
        let terms = bits.into_iter().map(|bit| (Term::Bit(bit), 1)).collect();
        self.sum_within(Linear { terms, ..Linear::default() }, low, high)
    }

    /// `low <= linear <= high`, as the simplest node that says so.
    pub(super) fn sum_within(&mut self, mut linear: Linear, low: i64, high: i64) -> Grounded<Bit> {
        self.bounds(&linear)?;
        for (term, coefficient) in &mut linear.terms {
            if let Term::Integer(integer) = *term
                && let &[least, greatest] = &self.model.integers[integer.index()].values[..]
                && let Some(step) =
                    greatest.checked_sub(least).and_then(|step| step.checked_mul(*coefficient))
            {
                linear.constant += least * *coefficient;
                (*term, *coefficient) = (Term::Bit(self.has_value(integer, greatest)), step);
            }
        }
        self.tidy(&mut linear)?;
        let (least, greatest) = self.bounds(&linear)?;
        let (low, high) = (low.max(least), high.min(greatest));
        if low > high || (low, high) == (least, greatest) {
            return Ok(Bit::constant(low <= high));
        }
        if let [(Term::Integer(integer), coefficient)] = linear.terms[..] {
            let fits = |(value, _)| (low..=high).contains(&(linear.constant + coefficient * value));
            let allowed = self.cases_of(integer).map(fits).collect();
            return Ok(self.relation(&[integer], allowed));
        }
        for (term, coefficient) in &mut linear.terms {
            if let (Term::Bit(bit), ..0) = (*term, *coefficient) {
                linear.constant += *coefficient;
                (*term, *coefficient) = (Term::Bit(!bit), -*coefficient);
            }
        }
        let terms = linear.terms.into_vec();
        let sum = Sum { terms, low: low - linear.constant, high: high - linear.constant };
        self.long_literals += 2 * sum.terms.len();
        Ok(self.sum_as_gate(&sum).unwrap_or_else(|| self.model.node(Node::Sum(Box::new(sum)))))
    }

    /// A sum of bits that only says "all", "none", "some" or "not all".
    fn sum_as_gate(&mut self, sum: &Sum) -> Option<Bit> {
        let as_bit =
            |&(term, _): &(Term, i64)| if let Term::Bit(bit) = term { Some(bit) } else { None };
        let lightest = sum.terms.iter().map(|&(_, weight)| weight).min()?;
        if sum.terms.iter().any(|term| as_bit(term).is_none()) {
            return None;
        }
        let total: i64 = sum.terms.iter().map(|&(_, weight)| weight).sum();
        let bits = sum.terms.iter().filter_map(as_bit);
        Some(match (sum.low, total - sum.high) {
            (0, _) if sum.high < lightest => !self.model.any(bits),
            (_, 0) if sum.low > total - lightest => self.model.all(bits),
            (_, 0) if sum.low <= lightest => self.model.any(bits),
            (0, spare) if spare <= lightest => !self.model.all(bits),
            _ if sum.high < lightest || sum.low > total - lightest => Bit::FALSE,
            _ => return None,
        })
    }
}

fn all_known(cases: &[Item]) -> bool {
    cases.iter().all(|case| case.value.known().is_some())
}
