//! Sums: picks an encoding by their shape.

mod adder;
mod bound;
mod cage;
mod totalizer;

pub use cage::Cage;
use puz_base::budget::Stop;
use puz_engine::search::{Lit, OrderEncoding};
use rustc_hash::FxHashMap;
use smallvec::smallvec;
pub use totalizer::Totalizers;

use super::Lowering;
use crate::model::{Bit, IntegerId, Node, Sum, Term};

/// A constant plus some order-encoded numbers.
#[derive(Clone, Default)]
pub struct Addends {
    base: i128,
    numbers: Vec<OrderEncoding>,
}

fn top(number: &[(Lit, i128)]) -> i128 {
    number.last().map_or(0, |threshold| threshold.1)
}

fn at_least(number: &[(Lit, i128)], amount: i128) -> Lit {
    let threshold = number.get(number.partition_point(|threshold| threshold.1 < amount));
    if amount <= 0 { Lit::TRUE } else { threshold.map_or(Lit::FALSE, |threshold| threshold.0) }
}

/// Each amount from 0, with the literals for "at least this" and "more than this".
fn steps(number: &[(Lit, i128)]) -> impl Iterator<Item = (i128, Lit, Lit)> {
    let amounts = [0].into_iter().chain(number.iter().map(|threshold| threshold.1));
    amounts.map(|amount| (amount, at_least(number, amount), at_least(number, amount + 1)))
}

/// The encoding of the number's greatest value less the number.
fn flipped(number: &[(Lit, i128)]) -> OrderEncoding {
    let thresholds = (0..number.len()).rev();
    thresholds.map(|at| (!number[at].0, top(number) - top(&number[..at]))).collect()
}

impl Addends {
    fn most(&self) -> i128 {
        self.base + self.numbers.iter().map(|number| top(number)).sum::<i128>()
    }

    fn negated(&self) -> Addends {
        Addends { base: -self.most(), numbers: self.numbers.iter().map(|it| flipped(it)).collect() }
    }
}

impl<'m> Lowering<'m> {
    /// If the guard holds, the sum is within its bounds, or else (`!holds`) outside them.
    pub(super) fn sum(&mut self, guard: Lit, sum: &Sum, holds: bool) -> Result<(), Stop> {
        let (low, high) = (sum.low as i128, sum.high as i128);
        if let Some((ids, shift)) = sum.as_shift() {
            self.shift(guard, ids, shift, holds);
            return Ok(());
        }
        if let Some(total) = self.shared_total(&sum.terms) {
            let (reaches, exceeds) = (total.at_least(low), total.at_least(high + 1));
            if holds {
                self.solver.add_clause(&[!guard, reaches]);
                self.solver.add_clause(&[!guard, !exceeds]);
            } else {
                self.solver.add_clause(&[!guard, !reaches, exceeds]);
            }
            return Ok(());
        }
        if let Some((rest, [first, second])) = self.two_integers(sum) {
            return self.pairs(guard, [first.0, second.0], |one, other| {
                let total = rest + first.1 * one.value as i128 + second.1 * other.value as i128;
                (low..=high).contains(&total) == holds
            });
        }
        if holds && self.cage(guard, sum) {
            return Ok(());
        }
        let (least, most) = self.model_range(sum);
        let (has_floor, has_ceiling) = (low > least, high < most);
        let directions = if holds { [has_floor, has_ceiling] } else { [has_ceiling, has_floor] };
        let addends = self
            .shared_sides(sum)
            .or_else(|| self.shared_multiples(sum))
            .unwrap_or_else(|| self.addends(&sum.terms, directions));
        if holds {
            self.between(guard, addends, low, high);
        } else if let [first, second] = &addends.numbers[..] {
            for (amount, reaches, exceeds) in steps(first) {
                let [low, high] = [low, high].map(|end| end - addends.base - amount);
                let (under, over) = (!at_least(second, low), at_least(second, high + 1));
                self.solver.add_clause(&[!guard, !reaches, exceeds, under, over]);
            }
        } else {
            let (under, over) = match (low > addends.base, high < addends.most()) {
                (true, true) => (self.solver.fresh(), self.solver.fresh()),
                (true, false) => (guard, Lit::FALSE),
                (false, _) => (Lit::FALSE, guard),
            };
            self.solver.add_clause(&[!guard, under, over]);
            self.between(over, addends.clone(), high + 1, addends.most());
            self.between(under, addends, least, low - 1);
        }
        Ok(())
    }

    /// If the guard holds, the weights of the true literals add up to between `low` and `high`.
    pub fn linear(&mut self, guard: Lit, terms: &[(Lit, i64)], low: i64, high: i64) {
        let mut addends = Addends::default();
        for &(lit, weight) in terms {
            self.push_number(&mut addends, &[(0, Lit::TRUE), (1, lit)], weight as i128);
        }
        self.between(guard, addends, low as i128, high as i128);
    }

    fn between(&mut self, guard: Lit, addends: Addends, low: i128, high: i128) {
        let floor = (low > addends.base).then(|| self.at_most(guard, addends.negated(), -low));
        let ceiling = (high < addends.most()).then(|| self.at_most(guard, addends.clone(), high));
        let propagators: Vec<_> = [floor, ceiling].into_iter().flatten().flatten().collect();
        if low > high || low > addends.most() || high < addends.base {
            self.solver.add_clause(&[!guard]);
        } else if !propagators.is_empty() {
            self.totalizers.defer(guard, addends, [low, high], propagators);
        }
    }

    /// The least and the most that the terms can add up to, knowing nothing of the solution.
    fn model_range(&self, sum: &Sum) -> (i128, i128) {
        sum.terms.iter().fold((0, 0), |(least, most), &(term, coefficient)| {
            let values = match term {
                Term::Bit(_) => &[0, 1][..],
                Term::Integer(id) => &self.model.integers[id.index()].values,
            };
            let ends = [values.first(), values.last()];
            let [one, other] = ends.map(|end| coefficient as i128 * *end.unwrap_or(&0) as i128);
            (least + one.min(other), most + one.max(other))
        })
    }

    /// What the settled terms add, and the others, if those are two integers with few values.
    fn two_integers(&mut self, sum: &Sum) -> Option<(i128, [(IntegerId, i128); 2])> {
        let (mut rest, mut open, mut pairs) = (0, Vec::new(), 1);
        for &(term, coefficient) in &sum.terms {
            let value = match term {
                Term::Bit(bit) => self.fixed(bit)? as i64,
                Term::Integer(id) => match self.choices(id)[..] {
                    [only] => only.value,
                    _ if open.len() == 2 => return None,
                    ref choices => {
                        pairs *= choices.len();
                        open.push((id, coefficient as i128));
                        0
                    }
                },
            };
            rest += coefficient as i128 * value as i128;
        }
        Some((rest, open.try_into().ok().filter(|_| pairs <= 4096)?))
    }

    /// The terms in the order encoding. `directions` says whether a bit's literal must imply the bit, as a
    /// floor needs, and whether the bit must imply it, as a ceiling does.
    fn addends(&mut self, terms: &[(Term, i64)], directions: [bool; 2]) -> Addends {
        let mut addends = Addends::default();
        // Bits that each imply the one before, as along a ray, make one order-encoded number.
        let mut chains: Vec<Vec<(Bit, i64)>> = Vec::new();
        let mut ends: FxHashMap<Bit, usize> = FxHashMap::default();
        let is_gate = |bit: Bit| matches!(self.model.nodes[bit.node()], Node::And(_));
        let has_gates = terms.iter().any(|term| matches!(term.0, Term::Bit(bit) if is_gate(bit)));
        for &(term, coefficient) in terms {
            match term {
                Term::Integer(id) => {
                    let order: smallvec::SmallVec<[_; 16]> = self.order(id).into();
                    self.push_number(&mut addends, &order, coefficient as i128);
                }
                Term::Bit(bit) if has_gates => {
                    let operands = match &self.model.nodes[bit.node()] {
                        Node::And(operands) => &operands[..],
                        _ => &[],
                    };
                    let mut earlier = operands.iter().map(|it| it.negated_if(bit.is_negated()));
                    let fits = |&chain: &usize| {
                        chains[chain][1..]
                            .iter()
                            .take(1)
                            .all(|it| it.0.is_negated() == bit.is_negated())
                    };
                    let link = earlier.find(|it| ends.get(it).is_some_and(fits));
                    let chain = link.and_then(|it| ends.remove(&it)).unwrap_or(chains.len());
                    chains.resize(chains.len().max(chain + 1), Vec::new());
                    chains[chain].push((bit, coefficient));
                    ends.insert(bit, chain);
                }
                Term::Bit(bit) => self.push_chain(&mut addends, &[(bit, coefficient)], directions),
            }
        }
        for mut chain in chains {
            if chain[chain.len() - 1].0.is_negated() {
                chain.reverse();
            }
            self.push_chain(&mut addends, &chain, directions);
        }
        addends
    }

    /// Adds weighted bits, each of which implies the one before.
    fn push_chain(&mut self, addends: &mut Addends, chain: &[(Bit, i64)], directions: [bool; 2]) {
        let mut order: smallvec::SmallVec<[(i64, Lit); 8]> = smallvec![(0, Lit::TRUE)];
        for &(bit, weight) in chain {
            let lit = match directions {
                [true, true] => self.lit(bit),
                [true, false] => self.implying(bit),
                [false, _] => !self.implying(!bit),
            };
            let (amount, below) = order[order.len() - 1];
            self.solver.add_clause(&[below, !lit]);
            order.push((amount + weight, lit));
        }
        self.push_number(addends, &order, 1);
    }

    /// Adds a multiple of a number given as rising values, each with its literal for "at least".
    fn push_number(&self, addends: &mut Addends, order: &[(i64, Lit)], coefficient: i128) {
        let from = order.iter().rposition(|step| self.solver.fixed(step.1) == Some(true));
        let Some([(least, _), rest @ ..]) = from.map(|from| &order[from..]) else { return };
        let open = rest.iter().take_while(|step| self.solver.fixed(step.1).is_none());
        let amount = |value: i64| (value as i128 - *least as i128) * coefficient.abs();
        let mut number: OrderEncoding = open.map(|&(value, lit)| (lit, amount(value))).collect();
        addends.base += coefficient * *least as i128;
        if coefficient < 0 {
            addends.base -= top(&number);
            number = flipped(&number);
        }
        if top(&number) > 0 {
            addends.numbers.push(number);
        }
    }
}
