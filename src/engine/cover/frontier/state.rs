//! How the frontier is covered, and by how many partial solutions.

use num_bigint::BigUint;

use crate::cover::Item;

/// How many bits of a state count an item's covers.
pub fn bits(item: Item) -> usize {
    item.high().ilog2() as usize + 1
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> std::hash::Hash for State<WORDS> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word ^ word >> 32));
    }
}

impl<const WORDS: usize> State<WORDS> {
    pub const EMPTY: Self = State([0; WORDS]);

    pub fn with(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        State(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }

    pub fn meets(self, other: Self) -> bool {
        self.with(other, |one, other| one & other) != State::EMPTY
    }

    pub fn add(&mut self, slot: usize, amount: u64) {
        self.0[slot / 64] += amount << (slot % 64);
    }

    pub fn read(self, slot: usize, item: Item) -> u32 {
        (self.0[slot / 64] >> (slot % 64) & u64::MAX >> (64 - bits(item))) as u32
    }
}

/// A number of partial solutions.
#[derive(Clone)]
pub enum Ways {
    Few(u64),
    Many(Box<BigUint>),
}

impl Ways {
    pub fn add(&mut self, other: &Ways) {
        match (&mut *self, other) {
            (Ways::Few(one), Ways::Few(other)) if one.checked_add(*other).is_some() => {
                *one += other
            }
            (Ways::Many(one), Ways::Many(other)) => **one += &**other,
            _ => *self = Ways::Many(Box::new(self.exact() + other.exact())),
        }
    }

    pub fn exact(&self) -> BigUint {
        match self {
            Ways::Few(ways) => BigUint::from(*ways),
            Ways::Many(ways) => (**ways).clone(),
        }
    }

    pub fn saturated(&self) -> u64 {
        if let Ways::Few(ways) = self { *ways } else { u64::MAX }
    }

    pub fn heap_bytes(&self) -> usize {
        if let Ways::Many(ways) = self { 64 + ways.bits() as usize / 8 } else { 0 }
    }
}
