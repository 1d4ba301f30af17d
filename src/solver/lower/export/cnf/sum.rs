//! Sums as circuits: a totalizer where the numbers are small, and binary adders where they aren't.
//!
//! A totalizer (Bailleux and Boufkhad, 2003; with weights, Joshi, Martins and Manquinho, 2015) adds
//! numbers in pairs, each written with a literal for "at least v". It propagates well, but grows
//! with the square of the values. Adders (Warners, 1998) grow only with their digits.

use std::collections::VecDeque;

use puz_base::ordering::Order;

use super::formula::{Formula, Lit};

/// A totalizer may have this many clauses for each addend, and this many more, in each direction.
const CLAUSES_PER_ADDEND: u128 = 64;
const SPARE_CLAUSES: u128 = 20_000;

/// Positive values, rising, each with its condition. At most one holds; with none, it is 0.
pub type Addend = Vec<(u128, Lit)>;

/// Rising values, each with whether the number is at least that. It takes no value between them.
type Unary = Vec<(u128, Lit)>;

#[derive(Clone)]
pub enum Number {
    Unary(Unary),
    /// The least digit first.
    Binary(Vec<Lit>),
}

impl Formula<'_> {
    /// The sum, for comparing with bounds up to `cap`.
    pub fn total(&mut self, mut addends: Vec<Addend>, cap: u128) -> Number {
        addends.iter_mut().for_each(|cases| cases.retain(|case| case.1 != Lit::FALSE));
        addends.retain(|cases| !cases.is_empty());
        let allowed = CLAUSES_PER_ADDEND * addends.len() as u128 + SPARE_CLAUSES;
        if totalizer_size(&addends, cap).clauses <= allowed {
            Number::Unary(self.totalizer(&addends, cap))
        } else {
            let digits: Vec<_> = addends.iter().map(|cases| self.digits(cases)).collect();
            Number::Binary(self.add(&digits))
        }
    }

    /// How many hold, for comparing with bounds up to `cap`.
    pub fn count(&mut self, lits: impl IntoIterator<Item = Lit>, cap: u128) -> Number {
        self.total(lits.into_iter().map(|lit| vec![(1, lit)]).collect(), cap)
    }

    pub fn at_least(&mut self, number: &Number, bound: u128) -> Lit {
        match number {
            Number::Unary(steps) => reaches(steps, bound),
            Number::Binary(digits) if digits.len() < 128 && bound >> digits.len() > 0 => Lit::FALSE,
            Number::Binary(digits) => {
                (0..128).zip(digits).fold(Lit::TRUE, |lower, (power, &digit)| {
                    match bound >> power & 1 {
                        1 => self.all([digit, lower]),
                        _ => self.any([digit, lower]),
                    }
                })
            }
        }
    }

    fn totalizer(&mut self, addends: &[Addend], cap: u128) -> Unary {
        let (left, right) = match addends {
            [] => return Vec::new(),
            [cases] => {
                let (mut steps, mut higher) = (Unary::new(), Lit::FALSE);
                for &(value, lit) in cases.iter().rev() {
                    higher = self.any([higher, lit]);
                    steps.pop_if(|step| step.0 == value.min(cap));
                    steps.push((value.min(cap), higher));
                }
                steps.reverse();
                return steps;
            }
            _ => addends.split_at(addends.len() / 2),
        };
        let (left, right) = (self.totalizer(left, cap), self.totalizer(right, cap));
        let values = |steps: &Unary| Vec::from_iter(steps.iter().map(|step| step.0).chain([0]));
        let (lefts, rights) = (values(&left), values(&right));
        let pairs = || lefts.iter().flat_map(|&one| rights.iter().map(move |&other| (one, other)));
        let mut totals: Vec<u128> = pairs().map(|(one, other)| (one + other).min(cap)).collect();
        totals.order_by(Ord::cmp);
        totals.dedup();
        let steps: Unary = totals[1..].iter().map(|&total| (total, self.fresh())).collect();
        steps.windows(2).for_each(|pair| self.clause([pair[0].1, !pair[1].1]));
        for (one, other) in pairs() {
            let total = (one + other).min(cap);
            self.clause([!reaches(&left, one), !reaches(&right, other), reaches(&steps, total)]);
            let exceeds = [reaches(&left, one + 1), reaches(&right, other + 1)];
            self.clause(exceeds.into_iter().chain([!reaches(&steps, total + 1)]));
        }
        steps
    }

    /// An addend in binary.
    pub fn digits(&mut self, cases: &[(u128, Lit)]) -> Vec<Lit> {
        let width = cases.iter().map(|case| 128 - case.0.leading_zeros()).max().unwrap_or(0);
        let with = |power| cases.iter().filter(move |case| case.0 >> power & 1 == 1);
        (0..width).map(|power| self.any(with(power).map(|case| case.1))).collect()
    }

    /// Adds binary numbers, by taking three digits of a column at a time through a full adder.
    pub fn add(&mut self, numbers: &[Vec<Lit>]) -> Vec<Lit> {
        let width = numbers.iter().map(Vec::len).max().unwrap_or(0);
        let (mut digits, mut carries) = (Vec::new(), VecDeque::new());
        while digits.len() < width || !carries.is_empty() {
            let mut column = std::mem::take(&mut carries);
            column.extend(numbers.iter().filter_map(|number| number.get(digits.len())));
            column.retain(|&digit| digit != Lit::FALSE);
            while column.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(Lit::FALSE));
                let differ = self.xor(a, b);
                column.push_back(self.xor(differ, c));
                carries.push_back(self.choose(differ, c, a));
            }
            digits.push(column.pop_front().unwrap_or(Lit::FALSE));
        }
        digits
    }
}

fn reaches(steps: &Unary, bound: u128) -> Lit {
    let step = steps.get(steps.partition_point(|step| step.0 < bound));
    if bound == 0 { Lit::TRUE } else { step.map_or(Lit::FALSE, |step| step.1) }
}

/// Upper bounds for a totalizer.
#[derive(Default)]
struct Size {
    greatest: u128,
    values: u128,
    clauses: u128,
}

fn totalizer_size(addends: &[Addend], cap: u128) -> Size {
    match addends {
        [] => Size::default(),
        [cases] => {
            let greatest = cases[cases.len() - 1].0.min(cap);
            Size { greatest, values: (cases.len() as u128).min(greatest) + 1, clauses: 0 }
        }
        _ => {
            let (left, right) = addends.split_at(addends.len() / 2);
            let (left, right) = (totalizer_size(left, cap), totalizer_size(right, cap));
            let pairs = left.values.saturating_mul(right.values);
            let greatest = (left.greatest + right.greatest).min(cap);
            let clauses = pairs.saturating_add(left.clauses).saturating_add(right.clauses);
            Size { greatest, values: pairs.min(greatest + 1), clauses }
        }
    }
}
