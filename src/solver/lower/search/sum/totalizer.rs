//! The totalizer (Bailleux and Boufkhad): the value of a sum in the order encoding, by a tree of
//! partial sums.
//!
//! It is made at once for terms that many conditions compare. Any other sum starts as a propagator,
//! which is far cheaper to set up, and gets its totalizer only if conflicts keep coming back to it
//! (Abío and Stuckey's lazy decomposition): the partial sums then give the search something to
//! learn about.

use std::borrow::Cow;
use std::sync::Arc;

use puz_base::budget::Stop;
use puz_base::limits;
use puz_engine::search::{Lit, OrderEncoding, PropagatorId};
use rustc_hash::FxHashMap;

use super::{Addends, Lowering, at_least, steps, top};
use crate::model::{Bit, Sum, Term};

/// Terms that at least this many sums compare get one shared totalizer at once.
const MANY_READERS: usize = 3;
/// The largest totalizer, in pairs of thresholds merged. Each pair costs two clauses.
const LARGEST: i128 = 20_000;
/// A propagator is replaced once its totalizer would merge at most this many pairs of thresholds
/// for each explanation that it has given, as the two then take about the same time.
const EXPLANATION_COST: i128 = 10;
/// A propagator that has explained less than this is kept, however small its totalizer would be.
const FEWEST_EXPLANATIONS: u64 = 100;

pub struct Total {
    base: i128,
    number: OrderEncoding,
}

impl Total {
    pub fn at_least(&self, value: i128) -> Lit {
        at_least(&self.number, value - self.base)
    }
}

type Terms = [(Term, i64)];

#[derive(Default)]
struct Shared {
    /// How many conditions read the terms.
    readers: usize,
    /// Once it has been tried; `None` inside if it would be too large.
    total: Option<Option<Arc<Total>>>,
}

/// A sum of bits as one count less another, each of plain bits.
fn sides(sum: &Sum) -> Option<[Vec<(Term, i64)>; 2]> {
    let is_negated = |term: &(Term, i64)| matches!(term.0, Term::Bit(bit) if bit.is_negated());
    if !sum.terms.iter().any(is_negated) || sum.terms.iter().all(is_negated) {
        return None;
    }
    let mut sides = [Vec::new(), Vec::new()];
    for &(term, weight) in &sum.terms {
        let Term::Bit(bit) = term else { return None };
        sides[bit.is_negated() as usize].push((Term::Bit(Bit::of_node(bit.node())), weight));
    }
    Some(sides)
}

/// The terms of a sum, and its factor.
type Multiple = (Vec<(Term, i64)>, i64);

/// A sum of integers as multiples of two plain sums, unless it is only their difference.
fn multiples(sum: &Sum) -> Option<[Multiple; 2]> {
    let first = sum.terms.first()?.1;
    let factors = [first, sum.terms.iter().find(|term| term.1 != first)?.1];
    let fits = |term: &(Term, i64)| matches!(term.0, Term::Integer(_)) && factors.contains(&term.1);
    let is_wanted = sum.terms.len() > 2 && factors.iter().any(|factor| factor.abs() > 1);
    (is_wanted && sum.terms.iter().all(fits)).then(|| {
        factors.map(|factor| {
            let terms = sum.terms.iter().filter(|term| term.1 == factor);
            (terms.map(|term| (term.0, 1)).collect(), factor)
        })
    })
}

/// A sum between two bounds, which propagators keep for now.
struct Deferred {
    guard: Lit,
    addends: Addends,
    bounds: [i128; 2],
    propagators: Vec<PropagatorId>,
}

impl Deferred {
    /// Totals of this much or more all meet, or all break, the bounds.
    fn cap(&self) -> i128 {
        let [low, high] = self.bounds;
        (if high < self.addends.most() { high + 1 } else { low }) - self.addends.base
    }
}

#[derive(Default)]
pub struct Totalizers<'m> {
    by_terms: FxHashMap<Cow<'m, Terms>, Shared>,
    deferred: Vec<Deferred>,
}

impl<'m> Totalizers<'m> {
    pub fn note(&mut self, sum: &'m Sum) {
        for (terms, _) in multiples(sum).into_iter().flatten() {
            self.by_terms.entry(Cow::Owned(terms)).or_default().readers += 1;
        }
        for terms in
            sides(sum).into_iter().flatten().map(Cow::Owned).chain([Cow::Borrowed(&sum.terms[..])])
        {
            self.by_terms.entry(terms).or_default().readers += 1;
        }
    }

    pub(super) fn defer(
        &mut self,
        guard: Lit,
        addends: Addends,
        bounds: [i128; 2],
        propagators: Vec<PropagatorId>,
    ) {
        self.deferred.push(Deferred { guard, addends, bounds, propagators });
    }

    pub fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }
}

impl Lowering<'_> {
    /// The totalizer of the terms, if many conditions read them.
    pub(super) fn shared_total(&mut self, terms: &Terms) -> Option<Arc<Total>> {
        let shared = self.totalizers.by_terms.get(terms).filter(|it| it.readers >= MANY_READERS)?;
        if let Some(total) = &shared.total {
            return total.clone();
        }
        let addends = self.one_more(terms).unwrap_or_else(|| self.addends(terms, [true; 2]));
        let total =
            cost(&addends.numbers, i128::MAX).map(|_| Arc::new(self.totalize(addends, i128::MAX)));
        self.totalizers.by_terms.get_mut(terms)?.total = Some(total.clone());
        total
    }

    /// The terms as a shared total and one more integer, as the sums along a line are.
    fn one_more(&mut self, terms: &Terms) -> Option<Addends> {
        let are_plain = terms.iter().all(|term| matches!(term, (Term::Integer(_), 1)));
        (0..terms.len()).filter(|_| are_plain && (3..=40).contains(&terms.len())).find_map(|last| {
            let total = self.shared_total(&[&terms[..last], &terms[last + 1..]].concat())?;
            let mut addends = self.addends(&terms[last..=last], [true; 2]);
            self.push_total(&mut addends, &total, 1);
            Some(addends)
        })
    }

    fn push_total(&self, addends: &mut Addends, total: &Total, factor: i64) {
        let thresholds = total.number.iter().map(|&(lit, amount)| (amount as i64, lit));
        let order: Vec<_> = [(0, Lit::TRUE)].into_iter().chain(thresholds).collect();
        addends.base += total.base * factor as i128;
        self.push_number(addends, &order, factor as i128);
    }

    /// The sum as multiples of two totals, if many conditions read both.
    pub(super) fn shared_multiples(&mut self, sum: &Sum) -> Option<Addends> {
        let mut addends = Addends::default();
        for (terms, factor) in multiples(sum)? {
            let total = self.shared_total(&terms)?;
            self.push_total(&mut addends, &total, factor);
        }
        Some(addends)
    }

    /// The sum as one count less another, if many conditions read either.
    pub(super) fn shared_sides(&mut self, sum: &Sum) -> Option<Addends> {
        let sides = sides(sum)?;
        let totals = sides.each_ref().map(|terms| self.shared_total(terms));
        totals.iter().flatten().next()?;
        let [mut added, taken] = [0, 1].map(|side| match &totals[side] {
            Some(total) => {
                let thresholds = total.number.iter().map(|&(lit, amount)| (amount as i64, lit));
                let mut addends = Addends { base: total.base, numbers: Vec::new() };
                let order: Vec<_> = [(0, Lit::TRUE)].into_iter().chain(thresholds).collect();
                self.push_number(&mut addends, &order, 1);
                addends
            }
            None => self.addends(&sides[side], [true; 2]),
        });
        let taken = taken.negated();
        added.base += taken.base + sides[1].iter().map(|term| term.1 as i128).sum::<i128>();
        added.numbers.extend(taken.numbers);
        Some(added)
    }

    /// Replaces by totalizers the propagators that have come to cost more than those would.
    pub fn totalize_busy_sums(&mut self) -> Result<(), Stop> {
        self.totalize_sums(|explanations, cost| {
            explanations >= FEWEST_EXPLANATIONS && cost <= EXPLANATION_COST * explanations as i128
        })
    }

    /// `is_due` is given how much a sum's propagators have explained, and its totalizer's cost.
    pub fn totalize_sums(&mut self, is_due: impl Fn(u64, i128) -> bool) -> Result<(), Stop> {
        for mut sum in std::mem::take(&mut self.totalizers.deferred) {
            let explanations = sum.propagators.iter().map(|&id| self.solver.explanations(id)).sum();
            if !is_due(explanations, 0) || self.solver.counts().literals > limits::LITERALS / 2 {
                self.totalizers.deferred.push(sum);
                continue;
            }
            if 2 * sum.cap() > sum.addends.most() - sum.addends.base + 1 {
                (sum.addends, sum.bounds) =
                    (sum.addends.negated(), [-sum.bounds[1], -sum.bounds[0]]);
            }
            match cost(&sum.addends.numbers, sum.cap()) {
                None => {}
                Some(cost) if !is_due(explanations, cost) => self.totalizers.deferred.push(sum),
                Some(_) => {
                    let (cap, [low, high]) = (sum.cap(), sum.bounds);
                    self.solver.charge_as(sum.propagators[0]);
                    let total = self.totalize(sum.addends, cap);
                    self.solver.add_clause(&[!sum.guard, total.at_least(low)]);
                    self.solver.add_clause(&[!sum.guard, !total.at_least(high + 1)]);
                    sum.propagators.into_iter().for_each(|id| self.solver.retire(id));
                    self.check_size()?;
                }
            }
        }
        Ok(())
    }

    /// Totals above `cap` may be given as `cap`.
    fn totalize(&mut self, Addends { base, mut numbers }: Addends, cap: i128) -> Total {
        while numbers.len() > 1 {
            let pairs = numbers.chunks(2).map(|pair| match pair {
                [first, second] => self.merge(first, second, cap),
                _ => pair[0].clone(),
            });
            numbers = pairs.collect();
        }
        Total { base, number: numbers.pop().unwrap_or_default() }
    }

    /// The sum of two order-encoded numbers, up to `cap`.
    fn merge(&mut self, first: &OrderEncoding, second: &OrderEncoding, cap: i128) -> OrderEncoding {
        let (firsts, seconds) = (Vec::from_iter(steps(first)), Vec::from_iter(steps(second)));
        let pairs = || firsts.iter().flat_map(|one| seconds.iter().map(move |other| (one, other)));
        let mut amounts: Vec<i128> = pairs().map(|(one, other)| cap.min(one.0 + other.0)).collect();
        amounts.sort_unstable();
        amounts.dedup();
        let sum: OrderEncoding =
            amounts[1..].iter().map(|&amount| (self.solver.fresh(), amount)).collect();
        sum.windows(2).for_each(|pair| self.solver.add_clause(&[pair[0].0, !pair[1].0]));
        for (one, other) in pairs() {
            self.solver.add_clause(&[!one.1, !other.1, at_least(&sum, cap.min(one.0 + other.0))]);
            self.solver.add_clause(&[one.2, other.2, !at_least(&sum, one.0 + other.0 + 1)]);
        }
        sum
    }
}

/// At most how many pairs of thresholds a totalizer combines, unless that is more than `LARGEST`.
fn cost(numbers: &[OrderEncoding], cap: i128) -> Option<i128> {
    let mut sizes: Vec<_> = numbers.iter().map(|it| (it.len() as i128 + 1, top(it))).collect();
    let mut cost = 0;
    while sizes.len() > 1 && cost <= LARGEST {
        let merged = sizes.chunks(2).map(|pair| match *pair {
            [(one, first_top), (other, second_top)] => {
                let top = cap.min(first_top + second_top);
                cost += one * other;
                ((one * other).min(top + 1), top)
            }
            _ => pair[0],
        });
        sizes = merged.collect();
    }
    (cost <= LARGEST).then_some(cost)
}
