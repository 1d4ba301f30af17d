//! Sums that follow from others where distinct integers use up their values.

use puz_base::budget::{Budget, Stop};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::model::{Demand, IntegerId, Model, Node, Sum, Term};

/// An implied sum with more terms than this seldom prunes anything.
const LONGEST_IMPLIED: usize = 6;
/// The most houses that are added up.
const WIDEST_BAND: usize = 16;

/// Integers whose sum is known.
struct Total {
    ids: Vec<IntegerId>,
    total: i128,
}

/// Innies and outies: what is left of a band of full houses when known sums are taken away.
///
/// A band is some houses that follow each other in the model and share no integer, as
/// neighbouring rows do.
pub fn implied_sums(model: &Model, budget: &Budget) -> Result<Vec<Sum>, Stop> {
    let demands = || model.constraints.iter().map(|constraint| &constraint.demand);
    let cages: Vec<Total> = demands().filter_map(|demand| known_sum(model, demand)).collect();
    if cages.is_empty() {
        return Ok(Vec::new());
    }
    let full: Vec<Total> = demands()
        .filter_map(|demand| model.full_house(demand))
        .map(|(ids, total)| Total { ids: ids.to_vec(), total })
        .collect();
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
