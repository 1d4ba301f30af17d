//! Integers that must all differ: what one value rules out, the last place for a value, and the
//! sets of places that use up as many values (Hall sets, found by matching as Régin does).

use puz_base::ordering::Order;
use puz_solver::model::{Bit, IntegerId, Model};
use smallvec::{SmallVec, smallvec};

use super::effort;
use super::knowledge::{Gist, Inferences, Knowledge};

pub struct House {
    pub integers: Vec<IntegerId>,
    /// By value: its bit, and the index of the integer that would have it.
    takers: Vec<(Bit, u32)>,
    /// Where each value's takers end.
    ends: Vec<usize>,
    /// Whether each value must be taken.
    pub is_full: bool,
}

/// A set of values, or of integers, by index.
type Mask = u64;

fn members(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let next = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        next
    })
}

impl House {
    pub fn new(model: &Model, integers: Vec<IntegerId>) -> House {
        let mut takers = Vec::new();
        for (id, index) in integers.iter().zip(0..) {
            let integer = &model.integers[id.index()];
            let options = integer.values.iter().zip(&integer.equals);
            takers.extend(options.map(|(&value, &bit)| (value, (bit, index))));
        }
        takers.order_by_key(|&(value, _)| value);
        let is_end = |&end: &usize| takers.get(end).is_none_or(|it| it.0 != takers[end - 1].0);
        let ends = Vec::from_iter((1..=takers.len()).filter(is_end));
        let is_full = ends.len() == integers.len();
        House {
            integers,
            takers: takers.into_iter().map(|(_, taker)| taker).collect(),
            ends,
            is_full,
        }
    }

    /// What it says of each value by itself, with the bits of that value.
    pub fn apart(&self) -> impl Iterator<Item = (House, Vec<Bit>)> {
        self.by_value().map(|takers| {
            let (integers, ends) = (Vec::new(), vec![takers.len()]);
            let house = House { integers, takers: takers.to_vec(), ends, is_full: self.is_full };
            (house, takers.iter().map(|taker| taker.0).collect())
        })
    }

    pub fn has_subsets(&self) -> bool {
        self.integers.len() > 2
            && (self.integers.len()..=Mask::BITS as usize).contains(&self.ends.len())
    }

    fn by_value(&self) -> impl Iterator<Item = &[(Bit, u32)]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.takers[start..end])
    }

    pub fn infer_singles(&self, weight: u32, known: &Knowledge, found: &mut Inferences) {
        for takers in self.by_value() {
            let (mut open, mut last, mut taken) = (0, Bit::FALSE, None);
            for &(bit, index) in takers.iter().filter(|taker| !known.is_false(taker.0)) {
                (open, last) = (open + 1, bit);
                if known.is_true(bit) {
                    taken = Some((bit, index));
                }
            }
            match taken {
                Some(_) if open == 1 => {}
                Some((bit, index)) => {
                    let others = takers.iter().filter(|it| it.1 != index).map(|it| !it.0);
                    found.add(known, (Gist::Plain, weight), others, |reason| reason.push(bit));
                }
                None if open <= 1 && self.is_full => {
                    let lost = takers.iter().map(|it| !it.0).filter(|&it| known.is_true(it));
                    found.add(known, (Gist::LastPlace, weight), [last], |it| it.extend(lost));
                    found.focus_on([last]);
                }
                None => {}
            }
        }
    }

    pub fn infer_subsets(&self, weight: u32, known: &Knowledge, found: &mut Inferences) {
        let mut left: SmallVec<[Mask; 16]> = smallvec![0; self.integers.len()];
        for (value, takers) in self.by_value().enumerate() {
            for &(bit, index) in takers {
                left[index as usize] |= (!known.is_false(bit) as Mask) << value;
            }
        }
        let open = (0..left.len()).filter(|&index| left[index].count_ones() > 1);
        let open = open.fold(0, |open: Mask, index| open | 1 << index);
        let options = |places: Mask, values: Mask| {
            let takers = self.by_value().enumerate().filter(move |it| values >> it.0 & 1 == 1);
            takers.flat_map(|it| it.1).filter(move |it| places >> it.1 & 1 == 1).map(|it| it.0)
        };
        let mut holders: SmallVec<[Option<u8>; 16]> = smallvec![None; self.ends.len()];
        let holding = |holders: &[Option<u8>], values: Mask| {
            members(values).filter_map(|it| holders[it]).fold(0, |all: Mask, it| all | 1 << it)
        };
        for index in 0..left.len() {
            let mut tried = 0;
            if !augment(index, &left, &mut holders, &mut tried) {
                let places = holding(&holders, tried) | 1 << index;
                let effort = weight + effort::subset(tried.count_ones() as usize, false);
                found.add(known, (Gist::NakedSubset, effort), [Bit::FALSE], |reason| {
                    reason.extend(options(places, !tried).map(|bit| !bit))
                });
                return;
            }
        }
        let mut seen = SmallVec::<[Mask; 8]>::new();
        for index in members(open) {
            let (mut values, mut places) = (0, 1 << index);
            loop {
                let more = members(places).fold(0, |values, index| values | left[index]);
                if more == values {
                    break;
                }
                (values, places) = (more, holding(&holders, more));
            }
            let [size, rest] = [places, open & !places].map(|it| it.count_ones() as usize);
            let is_hidden = self.is_full && rest < size;
            if values.count_ones() as usize != size
                || is_hidden && rest < 2
                || seen.contains(&values)
            {
                continue;
            }
            seen.push(values);
            let (gist, size, focus) = match is_hidden {
                true => (Gist::HiddenSubset, rest, options(open & !places, !values)),
                false => (Gist::NakedSubset, size, options(places, values)),
            };
            let effort = weight + effort::subset(size, is_hidden);
            let reason = options(places, !values).map(|bit| !bit);
            let forced = options(!places, values).map(|bit| !bit);
            if found.add(known, (gist, effort), forced, |it| it.extend(reason)) {
                found.focus_on(focus.filter(|&bit| !known.is_false(bit)));
            }
        }
    }
}

/// Finds an integer a value of its own, moving others along if need be.
fn augment(index: usize, left: &[Mask], holders: &mut [Option<u8>], tried: &mut Mask) -> bool {
    for value in members(left[index]) {
        if *tried >> value & 1 == 0 {
            *tried |= 1 << value;
            if holders[value].is_none_or(|other| augment(other.into(), left, holders, tried)) {
                holders[value] = Some(index as u8);
                return true;
            }
        }
    }
    false
}
