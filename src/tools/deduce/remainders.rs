//! What is left of a house's total once the totals that lie in it are taken away.
//!
//! The house and those totals are one equation on a few places, which a solver of killer sudoku
//! knows as the rule of 45. It counts as one factor.

use puz_base::budget::{Budget, Stop};
use puz_solver::model::{Demand, IntegerId, Node, Term};

use super::builder::{Builder, Cited};
use super::effort;
use super::knowledge::Gist;

const MOST_PLACES: usize = 5;
const MOST_OPERATIONS: usize = 20_000;

struct Cage {
    integers: Vec<IntegerId>,
    total: i64,
    instance: u32,
}

impl Builder<'_> {
    pub(super) fn add_remainders(&mut self, budget: &Budget) -> Result<(), Stop> {
        let (model, cages) = (self.network.model, self.cages());
        let mut cage_of = vec![None; model.integers.len()];
        for (at, cage) in cages.iter().enumerate() {
            if cage.integers.iter().all(|id| cage_of[id.index()].is_none()) {
                cage.integers.iter().for_each(|id| cage_of[id.index()] = Some(at));
            }
        }
        for (house, cited) in self.houses.clone().into_iter().filter(|_| !cages.is_empty()) {
            let demand = Demand::Distinct(house.integers.clone());
            let total = model.full_house(&demand).and_then(|it| i32::try_from(it.1).ok());
            let Some(total) = total else { continue };
            let mut met =
                Vec::from_iter(house.integers.iter().filter_map(|it| cage_of[it.index()]));
            met.sort_unstable();
            met.dedup();
            let (inside, across): (Vec<&Cage>, Vec<&Cage>) = (met.iter().map(|&at| &cages[at]))
                .partition(|cage| cage.integers.iter().all(|id| house.integers.contains(id)));
            let mut choices = vec![&across[..0]];
            choices.extend(across.chunks(1));
            choices.extend((across.len() > 1).then_some(&across[..]));
            for chosen in choices.into_iter().filter(|it| it.len() + inside.len() > 0) {
                budget.check()?;
                let taken = inside.iter().chain(chosen).copied();
                self.add_remainder((&house.integers, total.into()), cited.clone(), taken);
            }
        }
        Ok(())
    }

    fn add_remainder<'c>(
        &mut self,
        (house, mut total): (&[IntegerId], i64),
        mut cited: Cited,
        cages: impl Iterator<Item = &'c Cage>,
    ) {
        let mut terms = Vec::from_iter(house.iter().map(|&id| (id, 1)));
        for cage in cages {
            for &id in &cage.integers {
                match terms.iter().position(|term| term.0 == id) {
                    Some(at) => drop(terms.remove(at)),
                    None => terms.push((id, -1)),
                }
            }
            total -= cage.total;
            cited.push(cage.instance);
        }
        if (1..=MOST_PLACES).contains(&terms.len()) {
            let translated = self.translator().equation(&terms, total);
            let translated = translated.map(|it| (it.formula, it.unknowns));
            if let Some(compiled) = self.compile(translated, MOST_OPERATIONS)
                && let Some((factor, _)) = self.add_with_houses(compiled, cited, Gist::Remainder)
            {
                self.network.factors[factor].weight += effort::remainder(terms.len());
            }
        }
    }

    /// The plain sums of integers that the rules give a total.
    fn cages(&self) -> Vec<Cage> {
        let model = self.network.model;
        let cages = model.constraints.iter().filter_map(|constraint| {
            let Demand::Clause(bits) = &constraint.demand else { return None };
            let &[bit] = &bits[..] else { return None };
            let Node::Sum(sum) = &model.nodes[bit.node()] else { return None };
            let integer = |term: &(Term, i64)| match *term {
                (Term::Integer(id), 1) => Some(id),
                _ => None,
            };
            let integers = sum.terms.iter().map(integer).collect::<Option<_>>()?;
            let instance = self.network.instance_of[constraint.origin.index()];
            let is_exact =
                !bit.is_negated() && sum.low == sum.high && i32::try_from(sum.low).is_ok();
            is_exact.then_some(Cage { integers, total: sum.low, instance })
        });
        cages.collect()
    }
}
