//! A sum of small integers that all differ, as a choice among the sets of values that make it.

use puz_engine::search::Lit;
use smallvec::SmallVec;

use super::super::distinct::Houses;
use super::super::implied::plain_integers;
use super::Lowering;
use crate::model::{IntegerId, Sum};

const MOST_COMBINATIONS: usize = 100;
const MOST_STEPS: usize = 5_000;

/// UnionFind of values are masks. Integers that have one value left are taken out, with that value.
pub struct Cage {
    pub ids: SmallVec<[IntegerId; 9]>,
    pub masks: SmallVec<[u64; 9]>,
    /// The values that the integers left may share out.
    values: u64,
    low: i64,
    high: i64,
}

type Combinations = SmallVec<[u64; 16]>;

fn members(mut mask: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let value = (mask != 0).then(|| mask.trailing_zeros() as i64);
        mask &= mask.wrapping_sub(1);
        value
    })
}

impl Cage {
    pub fn new(
        sum: &Sum,
        houses: &Houses,
        mut mask_of: impl FnMut(IntegerId) -> Option<u64>,
    ) -> Option<Cage> {
        let (all, sign) = plain_integers(sum).filter(|(ids, _)| ids.len() <= 64)?;
        let ends = [sum.low, sum.high].map(|end| (sign * end as i128).clamp(-1, 1 << 20) as i64);
        let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        let mut cage = Cage { ids: SmallVec::new(), masks: SmallVec::new(), values: 0, low, high };
        for id in all {
            let mask = mask_of(id)?;
            if mask.is_power_of_two() {
                cage.low -= mask.trailing_zeros() as i64;
                cage.high -= mask.trailing_zeros() as i64;
            } else {
                cage.ids.push(id);
                cage.masks.push(mask);
                cage.values |= mask;
            }
        }
        houses.are_distinct(&cage.ids).then_some(cage)
    }

    /// The sets that have the right sum and a value for each integer, unless they are too many.
    pub fn combinations(&self) -> Option<Combinations> {
        let (mut found, mut steps) = (Combinations::new(), 0);
        self.extend(0, 0, self.values, &mut found, &mut steps)?;
        Some(found)
    }

    fn extend(
        &self,
        chosen: u64,
        total: i64,
        mut rest: u64,
        found: &mut Combinations,
        steps: &mut usize,
    ) -> Option<()> {
        let missing = self.ids.len() - chosen.count_ones() as usize;
        if missing == 0 && (self.low..=self.high).contains(&total) && self.places(chosen).is_some()
        {
            found.push(chosen);
        }
        let largest: i64 =
            members(rest.reverse_bits()).take(missing.saturating_sub(1)).map(|at| 63 - at).sum();
        while missing > 0 && rest.count_ones() as usize >= missing {
            if total + members(rest).take(missing).sum::<i64>() > self.high {
                break;
            }
            let value = rest.trailing_zeros() as i64;
            rest &= rest - 1;
            if total + value + largest >= self.low {
                self.extend(chosen | 1 << value, total + value, rest, found, steps)?;
            }
        }
        *steps += 1;
        (*steps <= MOST_STEPS && found.len() <= MOST_COMBINATIONS).then_some(())
    }

    /// What each integer may take of a combination, once forced values have been handed out.
    fn places(&self, combination: u64) -> Option<SmallVec<[u64; 9]>> {
        let mut masks: SmallVec<[u64; 9]> = self.masks.iter().map(|it| it & combination).collect();
        loop {
            let (mut taken, mut once, mut twice) = (0, 0, 0);
            for &mask in &masks {
                if mask == 0 || (mask.is_power_of_two() && taken & mask != 0) {
                    return None;
                }
                taken |= if mask.is_power_of_two() { mask } else { 0 };
                twice |= once & mask;
                once |= mask;
            }
            if once != combination {
                return None;
            }
            let mut is_settled = true;
            for mask in masks.iter_mut().filter(|mask| !mask.is_power_of_two()) {
                let narrowed = if *mask & !twice != 0 { *mask & !twice } else { *mask & !taken };
                is_settled &= std::mem::replace(mask, narrowed) == narrowed;
            }
            if is_settled {
                return Some(masks);
            }
        }
    }

    /// What each integer may take in some combination.
    pub fn supported(&self, combinations: &[u64]) -> SmallVec<[u64; 9]> {
        let mut supported: SmallVec<[u64; 9]> = SmallVec::from_elem(0, self.ids.len());
        for masks in combinations.iter().filter_map(|&combination| self.places(combination)) {
            supported.iter_mut().zip(masks).for_each(|(all, mask)| *all |= mask);
        }
        supported
    }
}

impl Lowering<'_> {
    /// Lowers the sum by its combinations, and says whether it was fit for that.
    pub(super) fn cage(&mut self, guard: Lit, sum: &Sum) -> bool {
        let houses = std::mem::take(&mut self.houses);
        let cage = Cage::new(sum, &houses, |id| {
            let add =
                |mask: u64, value: i64| (0..64).contains(&value).then(|| mask | 1u64 << value);
            self.choices(id).iter().map(|choice| choice.value).try_fold(0, add)
        });
        self.houses = houses;
        let Some((combinations, cage)) = cage.and_then(|it| Some((it.combinations()?, it))) else {
            return false;
        };
        let picks: Vec<Lit> = match combinations[..] {
            [_] => vec![guard],
            [_, _] if guard == Lit::TRUE => {
                let first = self.solver.fresh();
                vec![first, !first]
            }
            _ => combinations.iter().map(|_| self.solver.fresh()).collect(),
        };
        self.solver.add_at_most_one(&picks);
        self.solver.add_clause_from(picks.iter().copied().chain([!guard]));
        picks.iter().for_each(|&pick| self.solver.add_clause(&[guard, !pick]));

        let choices: Vec<_> = cage.ids.iter().map(|&id| self.choices(id)).collect();
        for value in members(cage.values) {
            let picks = picks.iter().zip(&combinations).filter(|(_, set)| *set >> value & 1 == 1);
            let picks: SmallVec<[Lit; 16]> = picks.map(|(&pick, _)| pick).collect();
            let is_used = if picks.len() == combinations.len() { guard } else { self.any(&picks) };
            let takers = choices.iter().flatten().filter(|it| it.value == value).map(|it| it.lit);
            takers.clone().for_each(|taker| self.solver.add_clause(&[!guard, !taker, is_used]));
            self.solver.add_clause_from(takers.chain([!is_used]));
        }
        for (&pick, &combination) in picks.iter().zip(&combinations) {
            let places = cage.places(combination).unwrap_or_default();
            for ((choices, &mask), place) in choices.iter().zip(&cage.masks).zip(places) {
                if place != mask {
                    let fitting = choices.iter().filter(|choice| place >> choice.value & 1 == 1);
                    self.solver.add_clause_from(fitting.map(|choice| choice.lit).chain([!pick]));
                }
            }
        }
        true
    }
}
