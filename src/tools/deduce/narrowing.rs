//! Takes into an instance what simpler ones say of each two of its places.
//!
//! Nobody thinks of a cage's total without its digits being different, or counts the stars of a
//! row for long without minding that they can't touch.

use std::rc::Rc;

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_solver::model::Bit;
use rustc_hash::FxHashMap;

use super::builder::{Builder, Cited, Compiled, MOST_OPERATIONS};
use super::diagram::Diagram;
use super::effort;
use super::formula::Unknown;
use super::knowledge::Gist;

const MOST_OPTIONS: usize = u128::BITS as usize;
/// An instance is simple if it has no more unknowns than this, and they have no more choices.
const SIMPLE: [usize; 2] = [4, 100];

impl Builder<'_> {
    /// Adds the diagrams that waited for the houses. A count gets a second factor, which is harder
    /// to use, with the simple instances that lie in it.
    pub(super) fn add_waiting(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut added = Vec::new();
        for (compiled, cited) in std::mem::take(&mut self.waiting) {
            budget.check()?;
            added.extend(self.add_with_houses(compiled, cited, Gist::Forced));
        }
        let is_count = |it: &Compiled| it.has_total && it.unknowns.len() > 2;
        let Some(largest) =
            added.iter().filter(|it| is_count(&it.1)).map(|it| it.1.unknowns.len()).max()
        else {
            return Ok(());
        };
        let mut rivals: FxHashMap<Bit, Vec<(Bit, usize)>> = FxHashMap::default();
        let mut of_diagrams = FxHashMap::default();
        for (at, (factor, Compiled { diagram, unknowns, .. })) in added.iter().enumerate() {
            if (2..largest.min(SIMPLE[0] + 1)).contains(&unknowns.len())
                && diagram.arities().iter().product::<usize>() <= SIMPLE[1]
            {
                let options = &self.network.factors[*factor].bits;
                let pairs =
                    of_diagrams.entry(Rc::as_ptr(diagram)).or_insert_with(|| diagram.exclusions());
                for &[one, other] in pairs.iter() {
                    rivals.entry(options[one]).or_default().push((options[other], at));
                }
            }
        }
        for (factor, compiled) in added.iter().filter(|it| is_count(&it.1) && !rivals.is_empty()) {
            budget.check()?;
            let own = &self.network.factors[*factor];
            if own.bits.len() > MOST_OPTIONS {
                continue;
            }
            let (mut excluded, mut absorbed) = (vec![0; own.bits.len()], own.absorbed.to_vec());
            for (at, bit) in own.bits.iter().enumerate() {
                for &(rival, source) in rivals.get(bit).into_iter().flatten() {
                    let (simple, Compiled { unknowns, .. }) = &added[source];
                    if unknowns.len() < compiled.unknowns.len()
                        && let Some(other) = own.bits.iter().position(|&it| it == rival)
                    {
                        excluded[at.min(other)] |= 1 << at.max(other);
                        let simple = &self.network.factors[*simple];
                        absorbed.extend(simple.instances.iter().chain(&simple.absorbed));
                    }
                }
            }
            let cited = own.instances.clone();
            if let Some(diagram) =
                self.narrow(compiled, excluded).filter(|it| *it != compiled.diagram)
            {
                let narrowed = self.add_diagram(
                    &Compiled { diagram, ..compiled.clone() },
                    cited,
                    Gist::Spaced,
                );
                absorbed.sort_unstable();
                absorbed.dedup();
                let narrowed = &mut self.network.factors[narrowed];
                (narrowed.absorbed, narrowed.weight) =
                    (absorbed.into(), narrowed.weight + effort::SPACING);
            }
        }
        Ok(())
    }

    /// Adds a diagram in which the unknowns of each house differ, unless it says nothing.
    pub(super) fn add_with_houses(
        &mut self,
        mut compiled: Compiled,
        cited: Cited,
        gist: Gist,
    ) -> Option<(usize, Compiled)> {
        if compiled.diagram.allows_everything() {
            return None;
        }
        let mut shared: Vec<(usize, u64)> = Vec::new();
        for (level, unknown) in compiled.unknowns.iter().enumerate() {
            let Unknown::Integer(id) = unknown else { continue };
            for &house in &self.houses_of[id.index()] {
                match shared.iter_mut().find(|it| it.0 == house) {
                    Some((_, levels)) => *levels |= 1 << level,
                    None => shared.push((house, 1 << level)),
                }
            }
        }
        shared.order_by_key(|&(house, levels)| {
            (levels.count_zeros(), self.houses[house].0.integers.len())
        });
        let (mut masks, mut absorbed) = (Vec::<u64>::new(), Vec::new());
        for (house, levels) in shared.into_iter().filter(|it| it.1.count_ones() > 1) {
            if masks.iter().all(|mask| levels & !mask != 0) {
                masks.push(levels);
                absorbed.extend_from_slice(&self.houses[house].1);
            }
        }
        let excluded = self.equal_values(&compiled, &masks);
        match excluded.and_then(|excluded| self.narrow(&compiled, excluded)) {
            Some(narrowed) if narrowed != compiled.diagram => compiled.diagram = narrowed,
            _ => absorbed.clear(),
        }
        let factor = self.add_diagram(&compiled, cited, gist);
        self.network.factors[factor].absorbed = absorbed.into();
        Some((factor, compiled))
    }

    /// For each option, those with the same value in one of the `houses`, which are masks of levels.
    pub(super) fn equal_values(&self, compiled: &Compiled, houses: &[u64]) -> Option<Vec<u128>> {
        let mut options = Vec::new();
        for (level, unknown) in compiled.unknowns.iter().enumerate().filter(|_| !houses.is_empty())
        {
            let fellows =
                houses.iter().filter(|it| *it >> level & 1 == 1).fold(0, |all, it| all | it);
            let values = match unknown {
                Unknown::Integer(id) => &self.network.model.integers[id.index()].values[..],
                Unknown::Bit(_) => &[0, 1],
            };
            options.extend(values.iter().map(|&value| (level, value, fellows)));
        }
        let excluded = options.iter().map(|&(level, value, fellows)| {
            let is_rival =
                |it: &(usize, i64, u64)| it.0 > level && it.1 == value && fellows >> it.0 & 1 == 1;
            options.iter().rev().fold(0, |mask, it| mask << 1 | is_rival(it) as u128)
        });
        (1..=MOST_OPTIONS).contains(&options.len()).then(|| excluded.collect())
    }

    pub(super) fn narrow(
        &mut self,
        compiled: &Compiled,
        excluded: Vec<u128>,
    ) -> Option<Rc<Diagram>> {
        excluded.iter().find(|&&mask| mask != 0)?;
        self.cache.narrowed(&compiled.diagram, excluded, MOST_OPERATIONS / 4)
    }
}
