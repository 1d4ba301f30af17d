//! A stable sort that is compiled once.
//!
//! The standard sorts are compiled anew for each closure, at about ten kilobytes each. This one sorts
//! positions through a trait object, and then moves the items. Inner loops use the standard ones.

use std::cmp::Ordering;

use smallvec::SmallVec;

type Positions = SmallVec<[usize; 32]>;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Asks for each item's key at most once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let sources = sorted(self.len(), &mut |one, other| compare(&self[one], &self[other]));
        permute(sources, &mut |one, other| self.swap(one, other));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys = Vec::from_iter(self.iter().map(key));
            let sources = sorted(keys.len(), &mut |one, other| keys[one].cmp(&keys[other]));
            permute(sources, &mut |one, other| self.swap(one, other));
        }
    }
}

#[inline(never)]
fn sorted(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Positions {
    let mut positions = Positions::from_iter(0..count);
    positions.sort_by(|&one, &other| compare(one, other));
    positions
}

/// Brings to each position the item from its source, one cycle at a time.
#[inline(never)]
fn permute(mut sources: Positions, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[test]
fn orders_as_the_standard_stable_sort_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 0..80 {
        let mut expected = Vec::from_iter((0..count).map(|at| (random.u8(..9), at)));
        let (mut by_key, mut by_comparing) = (expected.clone(), expected.clone());
        expected.sort_by_key(|item| item.0);
        by_key.order_by_key(|item| item.0);
        by_comparing.order_by(|one, other| one.0.cmp(&other.0));
        assert_eq!([&by_key, &by_comparing], [&expected; 2]);
    }
}
