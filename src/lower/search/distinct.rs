//! Integers that all differ, and the sums that follow where they use up their values.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Lowering;
use crate::budget::{Budget, Stop};
use crate::engine::search::Lit;
use crate::model::{Demand, IntegerId, Model, Node, Sum, Term};

/// An implied sum with more terms than this seldom prunes anything.
const LONGEST_IMPLIED: usize = 6;
/// The most houses that are added up.
const WIDEST_BAND: usize = 16;

impl Lowering<'_> {
    pub(super) fn distinct(&mut self, guard: Lit, ids: &[IntegerId]) -> Result<(), Stop> {
        let mut takers: Vec<(i64, Lit)> = Vec::with_capacity(4 * ids.len());
        for &id in ids {
            takers.extend(self.choices(id).iter().map(|choice| (choice.value, choice.lit)));
        }
        takers.sort_unstable();
        let by_value = || takers.chunk_by(|first, second| first.0 == second.0);
        let values = by_value().count();
        if values < ids.len() {
            self.solver.add_clause(&[!guard]);
            return Ok(());
        }
        let mut lits = Vec::new();
        for takers in by_value() {
            lits.clear();
            lits.extend(takers.iter().map(|taker| taker.1));
            if self.solver.fixed(guard) == Some(true) {
                self.solver.add_at_most_one(&lits);
            } else {
                self.linear(guard, &lits.iter().map(|&lit| (lit, 1)).collect::<Vec<_>>(), 0, 1);
            }
            if values == ids.len() {
                self.solver.add_clause_from(lits.iter().copied().chain([!guard]));
            }
            self.check_size()?;
        }
        Ok(())
    }
}

/// The sets of integers that the model demands to be distinct.
#[derive(Default)]
pub struct Houses {
    /// By integer, the constraints that it stands in; empty if no sum could ask.
    of_integer: Vec<SmallVec<[u32; 4]>>,
}

/// Integers whose sum is known.
struct Total {
    ids: Vec<IntegerId>,
    total: i128,
}

impl Houses {
    pub fn new(model: &Model) -> Houses {
        if !model.nodes.iter().any(|node| matches!(node, Node::Sum(_))) {
            return Houses::default();
        }
        let mut of_integer = vec![SmallVec::new(); model.integers.len()];
        for (house, constraint) in model.constraints.iter().enumerate() {
            if let Demand::Distinct(ids) = &constraint.demand {
                ids.iter().for_each(|id| of_integer[id.index()].push(house as u32));
            }
        }
        Houses { of_integer }
    }

    /// Whether each two of the integers share a house.
    pub fn are_distinct(&self, ids: &[IntegerId]) -> bool {
        let share = |first: IntegerId, second: &IntegerId| {
            let theirs = &self.of_integer[second.index()];
            self.of_integer[first.index()].iter().any(|house| theirs.contains(house))
        };
        !self.of_integer.is_empty()
            && (1..ids.len()).all(|at| ids[..at].iter().all(|other| share(ids[at], other)))
    }

    /// Innies and outies: what is left of a band of full houses when known sums are taken away.
    ///
    /// A band is some houses that follow each other in the model and share no integer, as
    /// neighbouring rows do.
    pub fn implied_sums(&self, model: &Model, budget: &Budget) -> Result<Vec<Sum>, Stop> {
        let demands = || model.constraints.iter().map(|constraint| &constraint.demand);
        let cages: Vec<Total> = demands().filter_map(|demand| known_sum(model, demand)).collect();
        if cages.is_empty() {
            return Ok(Vec::new());
        }
        let full: Vec<Total> = demands().filter_map(|demand| full_house(model, demand)).collect();
        let mut cages_of: Vec<SmallVec<[u32; 2]>> = vec![SmallVec::new(); model.integers.len()];
        for (index, cage) in cages.iter().enumerate() {
            cage.ids.iter().for_each(|id| cages_of[id.index()].push(index as u32));
        }
        let (mut sums, mut seen) = (Vec::new(), FxHashSet::default());
        for first in 0..full.len() {
            budget.check()?;
            let mut band = Band::default();
            for house in full[first..].iter().take(WIDEST_BAND) {
                if !band.add(house, &cages, &cages_of) {
                    break;
                }
                sums.extend(band.sum().filter(|sum| seen.insert(sum.terms.clone())));
            }
        }
        Ok(sums)
    }
}

/// The sum of some houses, less each cage that has more than half its integers in them.
#[derive(Default)]
struct Band {
    members: FxHashSet<IntegerId>,
    /// How many members each cage has.
    overlaps: FxHashMap<u32, usize>,
    /// Without those that are zero.
    coefficients: FxHashMap<IntegerId, i64>,
    total: i128,
    has_cage: bool,
}

impl Band {
    fn add(&mut self, house: &Total, cages: &[Total], cages_of: &[SmallVec<[u32; 2]>]) -> bool {
        if !house.ids.iter().all(|&id| self.members.insert(id)) {
            return false;
        }
        self.combine(house, 1);
        for &index in house.ids.iter().flat_map(|id| &cages_of[id.index()]) {
            let (cage, overlap) = (&cages[index as usize], self.overlaps.entry(index).or_default());
            *overlap += 1;
            if *overlap == cage.ids.len() / 2 + 1 {
                self.combine(cage, -1);
                self.has_cage = true;
            }
        }
        true
    }

    fn combine(&mut self, part: &Total, sign: i64) {
        self.total += sign as i128 * part.total;
        for &id in &part.ids {
            let coefficient = self.coefficients.entry(id).or_default();
            *coefficient += sign;
            if *coefficient == 0 {
                self.coefficients.remove(&id);
            }
        }
    }

    fn sum(&self) -> Option<Sum> {
        if !self.has_cage || self.coefficients.len() > LONGEST_IMPLIED {
            return None;
        }
        let sign = if self.coefficients.values().all(|&factor| factor < 0) { -1 } else { 1 };
        let terms =
            self.coefficients.iter().map(|(&id, &factor)| (Term::Integer(id), sign * factor));
        let mut terms: Vec<(Term, i64)> = terms.collect();
        terms.sort_unstable();
        let total = i64::try_from(sign as i128 * self.total).ok()?;
        Some(Sum { terms, low: total, high: total })
    }
}

fn known_sum(model: &Model, demand: &Demand) -> Option<Total> {
    let Demand::Clause(bits) = demand else { return None };
    let [bit] = bits[..] else { return None };
    let Node::Sum(sum) = &model.nodes[bit.node()] else { return None };
    let (ids, sign) = plain_integers(sum).filter(|_| !bit.is_negated() && sum.low == sum.high)?;
    Some(Total { ids: ids.to_vec(), total: sign * sum.low as i128 })
}

/// The terms of a sum of integers whose coefficients are all 1 or all -1, and which it is.
pub fn plain_integers(sum: &Sum) -> Option<(SmallVec<[IntegerId; 9]>, i128)> {
    let sign = sum.terms.first()?.1.signum();
    let ids = sum.terms.iter().map(|term| match *term {
        (Term::Integer(id), coefficient) if coefficient == sign => Some(id),
        _ => None,
    });
    Some((ids.collect::<Option<_>>()?, sign as i128))
}

/// Distinct integers that have just as many values between them, so that each occurs.
fn full_house(model: &Model, demand: &Demand) -> Option<Total> {
    let Demand::Distinct(ids) = demand else { return None };
    let mut domains = ids.iter().map(|id| &model.integers[id.index()].values);
    let mut values = domains.next()?.to_vec();
    for domain in domains {
        if **domain != *values {
            values.extend_from_slice(domain);
            values.sort_unstable();
            values.dedup();
        }
        if values.len() > ids.len() {
            return None;
        }
    }
    let total = values.iter().map(|&value| value as i128).sum();
    (values.len() == ids.len()).then(|| Total { ids: ids.clone(), total })
}
