//! Sets of cells.
//!
//! Each operation is an instruction or two. They are plain loops that are always inlined, since a
//! build without link-time optimisation calls the closure of `array::from_fn` for every word.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Shl, Shr, Sub, SubAssign};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bits<const N: usize>([u64; N]);

impl<const N: usize> Bits<N> {
    pub const NONE: Self = Bits([0; N]);
    pub const ALL: Self = Bits([!0; N]);

    #[inline(always)]
    pub fn one(cell: u32) -> Self {
        let mut bits = Self::NONE;
        bits.0[cell as usize / 64 % N] = 1 << (cell % 64);
        bits
    }

    /// Only for setting up, so one copy will do.
    #[inline(never)]
    pub fn of(cells: &[u32]) -> Self {
        cells.iter().copied().collect()
    }

    #[inline(always)]
    pub fn has(self, cell: u32) -> bool {
        self.0[cell as usize / 64 % N] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        !self.any()
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self & other).any()
    }

    #[inline(always)]
    pub fn within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| if N > 1 && *word == 0 { 0 } else { word.count_ones() }).sum()
    }

    /// Whether it holds two cells or more.
    #[inline(always)]
    pub fn several(self) -> bool {
        let mut cells = self.cells();
        cells.next().is_some() && cells.next().is_some()
    }

    /// In rising order.
    #[inline(always)]
    pub fn cells(mut self) -> impl Iterator<Item = u32> {
        let mut index = 0;
        std::iter::from_fn(move || {
            while *self.0.get(index)? == 0 {
                index += 1;
            }
            let word = self.0[index];
            self.0[index] = word & (word - 1);
            Some(index as u32 * 64 + word.trailing_zeros())
        })
    }

    #[inline(always)]
    fn word(&self, index: usize) -> u128 {
        self.0.get(index).copied().unwrap_or(0).into()
    }
}

#[inline(always)]
fn from_fn<const N: usize>(word: impl Fn(usize) -> u64) -> [u64; N] {
    let (mut words, mut index) = ([0; N], 0);
    while index < N {
        words[index] = word(index);
        index += 1;
    }
    words
}

impl<const N: usize> Default for Bits<N> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<const N: usize> FromIterator<u32> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = u32>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |bits, cell| bits | Self::one(cell))
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident $word:expr $(, $assigning:ident $assign:ident)?;)*) => {$(
        impl<const N: usize> $operator for Bits<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Bits(from_fn(|index| $word(self.0[index], other.0[index])))
            }
        }

        $(impl<const N: usize> $assigning for Bits<N> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    )*};
}

word_by_word! {
    BitAnd bitand u64::bitand, BitAndAssign bitand_assign;
    BitOr bitor u64::bitor, BitOrAssign bitor_assign;
    BitXor bitxor u64::bitxor;
    Sub sub without, SubAssign sub_assign;
}

#[inline(always)]
fn without(kept: u64, dropped: u64) -> u64 {
    kept & !dropped
}

/// Moves each cell up by a distance, which is less than the number of cells.
#[expect(clippy::suspicious_arithmetic_impl, reason = "a shift is split among words")]
impl<const N: usize> Shl<u32> for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        if N == 1 {
            return Bits(from_fn(|index| self.0[index].wrapping_shl(distance)));
        }
        Bits(from_fn(|index| {
            let from = index.wrapping_sub(distance as usize / 64);
            let pair = self.word(from) << 64 | self.word(from.wrapping_sub(1));
            (pair << (distance % 64) >> 64) as u64
        }))
    }
}

#[expect(clippy::suspicious_arithmetic_impl, reason = "a shift is split among words")]
impl<const N: usize> Shr<u32> for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        if N == 1 {
            return Bits(from_fn(|index| self.0[index].wrapping_shr(distance)));
        }
        Bits(from_fn(|index| {
            let from = index + distance as usize / 64;
            ((self.word(from + 1) << 64 | self.word(from)) >> (distance % 64)) as u64
        }))
    }
}
