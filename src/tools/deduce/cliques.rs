//! Finds the houses, in whatever words the rules say that some places differ.

use std::rc::Rc;

use puz_solver::model::IntegerId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Cited, Compiled, MOST_OPERATIONS};
use super::factor::{Test, Tier};
use super::formula::{Formula, Unknown};
use super::house::House;

/// A larger house has a factor for each value, so that one fact doesn't have it all looked over.
const MOST_SCANNED: usize = 64;

impl Builder<'_> {
    /// The integers of a diagram that says that they all differ, and no more.
    fn as_house(&mut self, compiled: &Compiled) -> Option<Vec<IntegerId>> {
        let integer = |it: &Unknown| if let Unknown::Integer(id) = *it { Some(id) } else { None };
        let integers: Vec<_> = compiled.unknowns.iter().map(integer).collect::<Option<_>>()?;
        let arities = compiled.diagram.arities();
        if !(2..=10).contains(&integers.len()) || arities.iter().any(|&arity| arity < 3) {
            return None;
        }
        let anything = Formula::of_anything(arities);
        let anything =
            self.compile(Some((anything, compiled.unknowns.clone())), MOST_OPERATIONS)?;
        let excluded = self.equal_values(&anything, &[(1 << integers.len()) - 1])?;
        let distinct = self.narrow(&anything, excluded)?;
        (distinct == compiled.diagram).then_some(integers)
    }

    /// Makes a house of each instance that is one in other words, and of each set of instances
    /// that say so of every two places.
    pub(super) fn find_houses(&mut self) {
        let mut pairs: FxHashMap<[IntegerId; 2], Cited> = FxHashMap::default();
        let mut partners = vec![Vec::new(); self.houses_of.len()];
        let mut listed = Vec::new();
        for (compiled, cited) in std::mem::take(&mut self.waiting) {
            match self.as_house(&compiled).as_deref() {
                None => self.waiting.push((compiled, cited)),
                Some(&[one, other]) => {
                    partners[one.index()].push(other);
                    partners[other.index()].push(one);
                    listed.push([one.min(other), one.max(other)]);
                    pairs.entry([one.min(other), one.max(other)]).or_insert(cited);
                }
                Some(integers) => self.add_house(integers.to_vec(), cited),
            }
        }
        let key = |one: IntegerId, other: IntegerId| [one.min(other), one.max(other)];
        let mut covered = FxHashSet::default();
        for pair in listed {
            if !covered.insert(pair) {
                continue;
            }
            let mut clique = pair.to_vec();
            for &next in &partners[pair[0].index()] {
                if clique.iter().all(|&member| pairs.contains_key(&key(member, next))) {
                    clique.push(next);
                }
            }
            if !House::new(self.network.model, clique.clone()).is_full {
                clique.truncate(2);
            }
            let mut cited = Cited::new();
            for (at, &one) in clique.iter().enumerate() {
                for pair in clique[..at].iter().map(|&other| key(one, other)) {
                    cited.extend_from_slice(&pairs[&pair]);
                    covered.insert(pair);
                }
            }
            cited.sort_unstable();
            cited.dedup();
            self.add_house(clique, cited);
        }
    }

    pub(super) fn add_house(&mut self, integers: Vec<IntegerId>, cited: Cited) {
        let bits = self.options(&Vec::from_iter(integers.iter().copied().map(Unknown::Integer)));
        integers.iter().for_each(|id| self.houses_of[id.index()].push(self.houses.len()));
        let house = Rc::new(House::new(self.network.model, integers));
        if house.integers.len() > MOST_SCANNED {
            for (value, bits) in house.apart() {
                self.add_local(Test::Singles(value.into()), bits, cited.clone());
            }
            return self.houses.push((house, cited));
        }
        let singles = self.add_local(Test::Singles(house.clone()), bits.clone(), cited.clone());
        if house.has_subsets() {
            let subsets = self.add_local(Test::Subsets(house.clone()), bits, cited.clone());
            self.network.factors[subsets].tier = Tier::Study;
            self.network.factors[singles].kin = Some(subsets as u32);
        }
        self.houses.push((house, cited));
    }
}
