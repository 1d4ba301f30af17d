//! The forms of an unknown number, and the ways between them.

use std::rc::Rc;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::symbolic::Symbolic;
use super::{Grounded, Grounder};
use crate::model::{Bit, Integer, IntegerId, Term};

/// A number with more values than this is kept as a sum of bits.
pub const MOST_VALUES: i64 = 4096;
/// The most pairs of values that are worked out one by one.
const MOST_PAIRS: usize = 1296;

#[derive(Clone, Debug, Default)]
pub struct Linear {
    pub constant: i64,
    pub terms: SmallVec<[(Term, i64); 2]>,
    /// It came from `sum`. Engines reason across totals, so even a short one stays a sum.
    pub is_total: bool,
}

/// One or two integers, in rising order.
pub type Axes = SmallVec<[IntegerId; 2]>;

/// Any function of one or two integers, so that a whole condition on them becomes one node.
#[derive(Clone, Debug)]
pub struct Table {
    pub axes: Axes,
    pub values: Vec<i64>,
}

impl Grounder<'_> {
    pub(super) fn linear(&mut self, number: &Symbolic) -> Grounded<Linear> {
        let term = match number {
            Symbolic::Linear(linear) => return Ok(Linear::clone(linear)),
            Symbolic::Integer(integer) | Symbolic::Symbol(integer) => Term::Integer(*integer),
            Symbolic::Table(_) | Symbolic::Product(_) | Symbolic::Weight(_) => {
                let plain = self.plain_number(number)?;
                return self.linear(&plain);
            }
            known => {
                return Ok(Linear { constant: known.constant().unwrap_or(0), ..Linear::default() });
            }
        };
        Ok(Linear { terms: smallvec![(term, 1)], ..Linear::default() })
    }

    /// The number as a constant, an integer or a sum.
    pub(super) fn plain_number(&mut self, number: &Symbolic) -> Grounded<Symbolic> {
        match number {
            Symbolic::Table(table) => self.untabulate(table),
            Symbolic::Product(factors) => {
                let product = self.multiply_out(factors)?;
                self.plain_number(&product)
            }
            Symbolic::Weight(group) => self.plain_weight(group),
            plain => Ok(plain.clone()),
        }
    }

    pub(super) fn add_to(&self, total: &mut Linear, part: &Linear, factor: i64) -> Grounded<()> {
        let scale = |value: i64| value.checked_mul(factor).ok_or_else(|| self.overflow());
        total.constant =
            total.constant.checked_add(scale(part.constant)?).ok_or_else(|| self.overflow())?;
        total.is_total |= part.is_total;
        for &(term, coefficient) in &part.terms {
            total.terms.push((term, scale(coefficient)?));
        }
        Ok(())
    }

    /// Leaves each term once, in order, with no bit negated or constant.
    pub(super) fn tidy(&mut self, linear: &mut Linear) -> Grounded<()> {
        self.spend(linear.terms.len())?;
        self.bounds(linear)?;
        for (term, coefficient) in &mut linear.terms {
            match *term {
                Term::Bit(bit) if bit.is_negated() => {
                    linear.constant += *coefficient;
                    (*term, *coefficient) = (Term::Bit(!bit), -*coefficient);
                }
                Term::Integer(integer) => {
                    if let [only] = self.model.integers[integer.index()].values[..] {
                        (*term, *coefficient) = (Term::Bit(Bit::TRUE), only * *coefficient);
                    }
                }
                Term::Bit(_) => {}
            }
            if *term == Term::Bit(Bit::TRUE) {
                linear.constant += std::mem::take(coefficient);
            }
        }
        linear.terms.sort_unstable();
        linear.terms.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0 };
            same
        });
        linear.terms.retain(|(_, coefficient)| *coefficient != 0);
        Ok(())
    }

    pub(super) fn finish(&mut self, mut linear: Linear) -> Grounded<Symbolic> {
        self.tidy(&mut linear)?;
        Ok(match linear.terms[..] {
            [] => Symbolic::number(linear.constant),
            [(Term::Integer(integer), 1)] if linear.constant == 0 => Symbolic::Integer(integer),
            _ => Symbolic::Linear(Rc::new(linear)),
        })
    }

    /// The least and the greatest value. Fails unless the terms can be added in any order, twice
    /// over, without overflow.
    pub(super) fn bounds(&self, linear: &Linear) -> Grounded<(i64, i64)> {
        let constant = i128::from(linear.constant);
        let (mut low, mut high, mut size) = (constant, constant, constant.abs());
        for &(term, coefficient) in &linear.terms {
            let (least, greatest) = match term {
                Term::Bit(_) => (0, 1),
                Term::Integer(integer) => {
                    let values = &self.model.integers[integer.index()].values;
                    (values[0], values[values.len() - 1])
                }
            };
            let [first, last] =
                [least, greatest].map(|end| i128::from(end) * i128::from(coefficient));
            (low, high) = (low + first.min(last), high + first.max(last));
            size += first.abs().max(last.abs()).max(i128::from(coefficient).abs());
            if size > i128::from(i64::MAX / 2) {
                return Err(self.overflow());
            }
        }
        Ok((low as i64, high as i64))
    }

    /// The number as weighted bits alone, its constant as a weight on `Bit::TRUE`.
    pub(super) fn weighted_bits(&mut self, number: &Symbolic) -> Grounded<Vec<(Bit, i64)>> {
        let linear = self.linear(number)?;
        self.bounds(&linear)?;
        let mut bits = vec![(Bit::TRUE, linear.constant)];
        for (term, coefficient) in linear.terms {
            match term {
                Term::Bit(bit) => bits.push((bit, coefficient)),
                Term::Integer(integer) => {
                    bits.extend(
                        self.cases_of(integer).map(|(value, bit)| (bit, value * coefficient)),
                    );
                }
            }
        }
        bits.retain(|&(_, weight)| weight != 0);
        self.spend(bits.len())?;
        Ok(bits)
    }

    /// The number while `guard` holds, and otherwise zero.
    pub(super) fn guarded_linear(&mut self, guard: Bit, number: &Symbolic) -> Grounded<Linear> {
        if guard == Bit::TRUE {
            return self.linear(number);
        }
        if let Symbolic::Integer(integer) = number {
            let cases: Vec<_> = self.cases_of(*integer).collect();
            let guarded = cases.into_iter().map(|(value, bit)| (value, self.model.and(guard, bit)));
            let outcomes = guarded.chain([(0, !guard)]).collect();
            let derived = self.derive(outcomes)?;
            return self.linear(&derived);
        }
        let bits = self.weighted_bits(number)?;
        let terms =
            bits.into_iter().map(|(bit, weight)| (Term::Bit(self.model.and(guard, bit)), weight));
        Ok(Linear { terms: terms.collect(), ..Linear::default() })
    }

    pub(super) fn cases_of(&self, integer: IntegerId) -> impl Iterator<Item = (i64, Bit)> + '_ {
        let integer = &self.model.integers[integer.index()];
        integer.values.iter().copied().zip(integer.equals.iter().copied())
    }

    /// Each value that a number could have, rising, with its condition; unless there are many.
    pub(super) fn number_cases(&mut self, number: &Symbolic) -> Grounded<Option<Vec<(i64, Bit)>>> {
        let cases = match self.plain_number(number)? {
            Symbolic::Integer(integer) | Symbolic::Symbol(integer) => {
                self.cases_of(integer).collect()
            }
            Symbolic::Linear(linear) => {
                let (low, high) = self.bounds(&linear)?;
                match self.axes([number]) {
                    Some(axes) => {
                        let table = Table { values: self.tabulate(number, &axes), axes };
                        return self.number_cases(&Symbolic::Table(Rc::new(table)));
                    }
                    None if high - low >= MOST_VALUES => return Ok(None),
                    None => self.sum_cases(&linear, low, high)?,
                }
            }
            known => vec![(known.constant().unwrap_or(0), Bit::TRUE)],
        };
        self.spend(cases.len())?;
        Ok(Some(cases))
    }

    pub(super) fn all_number_cases(&mut self, number: &Symbolic) -> Grounded<Vec<(i64, Bit)>> {
        if let Some(cases) = self.number_cases(number)? {
            return Ok(cases);
        }
        let linear = self.linear(number)?;
        let (low, high) = self.bounds(&linear)?;
        self.allow_items(usize::try_from(high - low).unwrap_or(usize::MAX), 0)?;
        self.sum_cases(&linear, low, high)
    }

    fn sum_cases(&mut self, linear: &Linear, low: i64, high: i64) -> Grounded<Vec<(i64, Bit)>> {
        let mut cases = Vec::new();
        for value in low..=high {
            cases.push((value, self.sum_within(linear.clone(), value, value)?));
        }
        cases.retain(|&(_, bit)| bit != Bit::FALSE);
        Ok(cases)
    }

    /// The number or symbol as an integer of the model, unless it has many values.
    pub(super) fn integer(&mut self, number: &Symbolic) -> Grounded<Option<IntegerId>> {
        if let Symbolic::Integer(integer) | Symbolic::Symbol(integer) = number {
            return Ok(Some(*integer));
        }
        Ok(self
            .number_cases(number)?
            .filter(|cases| !cases.is_empty())
            .map(|cases| self.intern(cases)))
    }

    /// The number that has each value under its condition. Exactly one of the conditions holds.
    pub(super) fn derive(&mut self, mut outcomes: Vec<(i64, Bit)>) -> Grounded<Symbolic> {
        self.spend(outcomes.len())?;
        self.long_literals += outcomes.len();
        outcomes.retain(|&(_, bit)| bit != Bit::FALSE);
        outcomes.sort_unstable();
        let cases: Vec<_> = (outcomes.chunk_by(|first, second| first.0 == second.0))
            .map(|same| (same[0].0, self.model.any(same.iter().map(|&(_, bit)| bit))))
            .collect();
        Ok(match cases[..] {
            [] => return Err(super::Halt::Never),
            [(only, _)] => Symbolic::number(only),
            _ => Symbolic::Integer(self.intern(cases)),
        })
    }

    fn intern(&mut self, cases: Vec<(i64, Bit)>) -> IntegerId {
        let (values, equals): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
        let key = (Arc::from(values), equals);
        *self.derived_integers.entry(key).or_insert_with_key(|(values, equals)| {
            self.model.integers.push(Integer {
                values: values.clone(),
                equals: equals.clone(),
                is_input: false,
            });
            IntegerId(self.model.integers.len() as u32 - 1)
        })
    }

    /// The one or two integers that these numbers are functions of, if a table of them is small.
    pub(super) fn axes<const N: usize>(&self, numbers: [&Symbolic; N]) -> Option<Axes> {
        let mut axes = SmallVec::<[IntegerId; 4]>::new();
        for number in numbers {
            match number {
                Symbolic::Known(_) => {}
                Symbolic::Integer(integer) | Symbolic::Symbol(integer) => axes.push(*integer),
                Symbolic::Table(table) => axes.extend_from_slice(&table.axes),
                Symbolic::Linear(linear) if linear.terms.len() <= 2 => {
                    for (term, _) in &linear.terms {
                        let Term::Integer(integer) = term else { return None };
                        axes.push(*integer);
                    }
                }
                _ => return None,
            }
        }
        axes.sort_unstable();
        axes.dedup();
        match axes[..] {
            [_] => Some(Axes::from_slice(&axes)),
            [first, second] if self.size(first) * self.size(second) <= MOST_PAIRS => {
                Some(Axes::from_slice(&axes))
            }
            _ => None,
        }
    }

    pub(super) fn size(&self, integer: IntegerId) -> usize {
        self.model.integers[integer.index()].values.len()
    }

    /// The number's value at each point of `axes`, which are those that `axes` gave for it.
    pub(super) fn tabulate(&self, number: &Symbolic, axes: &Axes) -> Vec<i64> {
        let columns = axes.get(1).map_or(1, |&second| self.size(second));
        let mut table = vec![number.constant().unwrap_or(0); self.size(axes[0]) * columns];
        let mut add = |integer: IntegerId, values: &[i64], factor: i64| {
            for (row, line) in table.chunks_mut(columns).enumerate() {
                for (column, entry) in line.iter_mut().enumerate() {
                    *entry += factor * values[if integer == axes[0] { row } else { column }];
                }
            }
        };
        let values = |integer: IntegerId| &self.model.integers[integer.index()].values;
        match number {
            Symbolic::Integer(integer) | Symbolic::Symbol(integer) => {
                add(*integer, values(*integer), 1)
            }
            Symbolic::Table(inner) if inner.axes.len() == 2 => return inner.values.clone(),
            Symbolic::Table(inner) => add(inner.axes[0], &inner.values, 1),
            Symbolic::Linear(linear) => {
                for &(term, coefficient) in &linear.terms {
                    if let Term::Integer(integer) = term {
                        add(integer, values(integer), coefficient);
                    }
                }
                table.iter_mut().for_each(|entry| *entry += linear.constant);
            }
            _ => {}
        }
        table
    }

    fn untabulate(&mut self, table: &Table) -> Grounded<Symbolic> {
        let mut values = table.values.clone();
        values.sort_unstable();
        values.dedup();
        self.spend(table.values.len())?;
        let outcomes = match table.axes[..] {
            // A relation for each value propagates best, but only a few are worth their size.
            [first, second] if values.len() > 20 => {
                let seconds: Vec<_> = self.cases_of(second).collect();
                let pairs: Vec<_> = (self.cases_of(first))
                    .flat_map(|(_, first)| seconds.iter().map(move |&(_, second)| [first, second]))
                    .collect();
                table
                    .values
                    .iter()
                    .zip(pairs)
                    .map(|(&value, pair)| (value, self.model.all(pair)))
                    .collect()
            }
            [only] if values.len() > 20 => table
                .values
                .iter()
                .zip(self.cases_of(only))
                .map(|(&value, (_, bit))| (value, bit))
                .collect(),
            _ => (values.iter())
                .map(|&value| {
                    let allowed = table.values.iter().map(|&entry| entry == value).collect();
                    (value, self.relation(&table.axes, allowed))
                })
                .collect(),
        };
        self.derive(outcomes)
    }
}
