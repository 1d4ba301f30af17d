//! `+ - * / %`, `abs` and `power` on unknown numbers.

use std::mem::replace;
use std::rc::Rc;

use super::number::{Axes, Linear, Table};
use super::symbolic::{Item, Symbolic};
use super::{Grounded, Grounder};
use crate::model::{Bit, Cause, Term};

/// An operation on known numbers; `None` if it overflows.
type Operation = fn(i64, i64) -> Option<i64>;

impl Grounder<'_> {
    /// `first + sign * second`.
    pub(super) fn add(
        &mut self,
        first: &Symbolic,
        second: &Symbolic,
        sign: i64,
    ) -> Grounded<Symbolic> {
        let is_table = |number: &Symbolic| matches!(number, Symbolic::Table(_));
        if let Some(axes) =
            self.axes([first, second]).filter(|_| is_table(first) || is_table(second))
        {
            let operation = if sign > 0 { i64::checked_add } else { i64::checked_sub };
            return self.combine(axes, first, second, operation);
        }
        let mut total = self.linear(first)?;
        let part = self.linear(second)?;
        self.add_to(&mut total, &part, sign)?;
        self.finish(total)
    }

    pub(super) fn combine(
        &mut self,
        axes: Axes,
        first: &Symbolic,
        second: &Symbolic,
        operation: Operation,
    ) -> Grounded<Symbolic> {
        let (firsts, seconds) = (self.tabulate(first, &axes), self.tabulate(second, &axes));
        self.spend(firsts.len() / 8)?;
        let values: Option<_> =
            firsts.into_iter().zip(seconds).map(|(a, b)| operation(a, b)).collect();
        Ok(Symbolic::Table(Rc::new(Table { axes, values: values.ok_or_else(|| self.overflow())? })))
    }

    pub(super) fn multiply(&mut self, first: &Symbolic, second: &Symbolic) -> Grounded<Symbolic> {
        for (known, other) in [(first, second), (second, first)] {
            if let Some(factor) = known.constant().filter(|_| !matches!(other, Symbolic::Table(_)))
            {
                let (mut product, other) = (Linear::default(), self.linear(other)?);
                self.add_to(&mut product, &other, factor)?;
                return self.finish(product);
            }
        }
        if let Some(axes) = self.axes([first, second]) {
            return self.combine(axes, first, second, i64::checked_mul);
        }
        let (first, second) = (self.plain_number(first)?, self.plain_number(second)?);
        if let Some(axes) = self.axes([&first, &second]) {
            return self.combine(axes, &first, &second, i64::checked_mul);
        }
        let (firsts, seconds) = (self.weighted_bits(&first)?, self.weighted_bits(&second)?);
        let mut product = Linear::default();
        for &(first_bit, first_weight) in &firsts {
            self.spend(seconds.len())?;
            for &(second_bit, second_weight) in &seconds {
                let weight =
                    first_weight.checked_mul(second_weight).ok_or_else(|| self.overflow())?;
                product.terms.push((Term::Bit(self.model.and(first_bit, second_bit)), weight));
            }
        }
        self.finish(product)
    }

    pub(super) fn multiply_out(&mut self, factors: &[Symbolic]) -> Grounded<Symbolic> {
        factors
            .iter()
            .try_fold(Symbolic::number(1), |product, factor| self.multiply(&product, factor))
    }

    pub(super) fn absolute(&mut self, number: &Symbolic) -> Grounded<Symbolic> {
        let zero = Symbolic::number(0);
        if let Some(axes) = self.axes([number]) {
            return self.combine(axes, number, &zero, |number, _| number.checked_abs());
        }
        let positive = self.at_most(&zero, number, 0)?;
        let negated = self.add(&zero, number, -1)?;
        self.either(positive, number, &negated)
    }

    pub(super) fn either(
        &mut self,
        condition: Bit,
        then: &Symbolic,
        otherwise: &Symbolic,
    ) -> Grounded<Symbolic> {
        self.merge(vec![
            Item { guard: condition, value: then.clone() },
            Item { guard: !condition, value: otherwise.clone() },
        ])
    }

    /// The quotient, rounded down, or else the remainder.
    pub(super) fn divide(
        &mut self,
        dividend: &Symbolic,
        divisor: &Symbolic,
        remainder: bool,
    ) -> Grounded<Symbolic> {
        let by_zero = self.equal(divisor, &Symbolic::number(0))?;
        self.need(!by_zero)?;
        let operation: Operation = if remainder { floor_remainder } else { floor_quotient };
        if let Some(axes) = self.axes([dividend, divisor]) {
            return self.combine(axes, dividend, divisor, operation);
        }
        if remainder && divisor.constant() == Some(2) {
            return self.parity(dividend);
        }
        if let (Some(dividends), Some(divisors)) =
            (self.number_cases(dividend)?, self.number_cases(divisor)?)
        {
            let mut outcomes = Vec::new();
            for &(dividend, first) in &dividends {
                self.spend(divisors.len())?;
                for &(divisor, second) in &divisors {
                    let result = operation(dividend, divisor).ok_or_else(|| self.overflow())?;
                    outcomes.push((result, self.model.and(first, second)));
                }
            }
            return self.derive(outcomes);
        }
        let divisor = self.either(by_zero, &Symbolic::number(1), divisor)?;
        let (quotient, rest) = self.long_division(dividend, &divisor)?;
        Ok(if remainder { rest } else { quotient })
    }

    fn parity(&mut self, number: &Symbolic) -> Grounded<Symbolic> {
        let odd_bits =
            self.weighted_bits(number)?.into_iter().filter(|(_, weight)| weight & 1 == 1);
        let odd = odd_bits.fold(Bit::FALSE, |odd, (bit, _)| self.model.xor(odd, bit));
        self.derive(vec![(0, !odd), (1, odd)])
    }

    /// New unknowns for the quotient and the remainder, and the constraints that fix them.
    fn long_division(
        &mut self,
        dividend: &Symbolic,
        divisor: &Symbolic,
    ) -> Grounded<(Symbolic, Symbolic)> {
        let [(low, high), (least, greatest)] = [self.range_of(dividend)?, self.range_of(divisor)?];
        let largest = low.abs().max(high.abs()) / least.max(-greatest).max(1) + 1;
        let lowest = if low >= 0 && least >= 0 { 0 } else { -largest };
        let quotient = self.binary_input(lowest, largest)?.0;
        let multiple = self.multiply(&quotient, divisor)?;
        let left = self.add(dividend, &multiple, -1)?;
        // As an unknown of its own it has a narrow range, which that of `left` doesn't show.
        let rest =
            self.binary_input(least.saturating_add(1).min(0), greatest.saturating_sub(1).max(0))?.0;

        let zero = Symbolic::number(0);
        let positive = self.at_most(&zero, divisor, 0)?;
        let demands = [
            (self.equal(&rest, &left)?, Bit::FALSE),
            (self.at_most(&zero, &rest, 0)?, !positive),
            (self.at_most(&rest, divisor, 1)?, !positive),
            (self.at_most(&rest, &zero, 0)?, positive),
            (self.at_most(divisor, &rest, 1)?, positive),
        ];
        let outer = (replace(&mut self.cause, Cause::Definition), self.origin.take());
        for (demand, excuse) in demands.into_iter().filter(|&(_, excuse)| excuse != Bit::TRUE) {
            self.assert(demand, &[excuse]);
        }
        (self.cause, self.origin) = outer;
        Ok((quotient, rest))
    }

    pub(super) fn range_of(&mut self, number: &Symbolic) -> Grounded<(i64, i64)> {
        let linear = self.linear(number)?;
        self.bounds(&linear)
    }

    /// A new number from `low` to at least `high`, with its binary digits.
    pub(super) fn binary_input(&mut self, low: i64, high: i64) -> Grounded<(Symbolic, Vec<Bit>)> {
        let length = (high.abs_diff(low).max(1).ilog2() + 1).min(62);
        let digits: Vec<_> = (0..length).map(|_| self.model.input()).collect();
        let terms = digits.iter().zip(0..).map(|(&digit, power)| (Term::Bit(digit), 1 << power));
        Ok((
            self.finish(Linear { constant: low, terms: terms.collect(), is_total: false })?,
            digits,
        ))
    }
}

// Division by zero is undefined already, so any result will do for it.
fn floor_quotient(dividend: i64, divisor: i64) -> Option<i64> {
    if divisor == 0 {
        return Some(0);
    }
    let rounded_up = dividend.checked_rem(divisor)? != 0 && (dividend < 0) != (divisor < 0);
    Some(dividend / divisor - i64::from(rounded_up))
}

fn floor_remainder(dividend: i64, divisor: i64) -> Option<i64> {
    dividend.checked_sub(divisor.checked_mul(floor_quotient(dividend, divisor)?)?)
}
