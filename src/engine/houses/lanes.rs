//! Vectors of sixteen 16-bit lanes, seen as four rows of four.

use std::ops::{BitAnd, BitOr};

/// The lanes as they lie in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Plain(pub [u16; 16]);

pub trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn load(plain: &Plain) -> Self;
    fn store(self) -> Plain;
    fn without(self, other: Self) -> Self;
    /// It wraps.
    fn plus(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// All ones in the lanes that are equal, and zero in the others.
    fn equals(self, other: Self) -> Self;
    fn is_empty(self) -> bool;
    fn times_128(self) -> Self;
    fn greatest(self) -> u16;
    /// The first three lanes of each row, turned by one place and by two.
    fn along_rows(self) -> [Self; 2];
    /// The first three rows, turned by one place and by two.
    fn along_columns(self) -> [Self; 2];

    #[inline(always)]
    fn splat(value: u16) -> Self {
        Self::load(&Plain([value; 16]))
    }

    /// All ones in the lanes that are zero.
    #[inline(always)]
    fn zeros(self) -> Self {
        self.equals(Self::splat(0))
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.plus(Self::splat(u16::MAX))
    }
}

const TURNS: [[usize; 4]; 2] = [[1, 2, 0, 3], [2, 0, 1, 3]];

impl Plain {
    #[inline(always)]
    fn zip(self, other: Plain, join: impl Fn(u16, u16) -> u16) -> Plain {
        let mut lanes = self.0;
        lanes.iter_mut().zip(other.0).for_each(|(lane, other)| *lane = join(*lane, other));
        Plain(lanes)
    }

    #[inline(always)]
    fn shuffle(self, from: impl Fn(usize) -> usize) -> Plain {
        Plain(std::array::from_fn(|lane| self.0[from(lane)]))
    }
}

/// Writes methods that each join two vectors lane by lane.
macro_rules! lane_by_lane {
    ($($method:ident: $join:expr),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            self.zip(other, $join)
        }
    )*};
}

impl BitAnd for Plain {
    type Output = Plain;
    lane_by_lane!(bitand: u16::bitand);
}

impl BitOr for Plain {
    type Output = Plain;
    lane_by_lane!(bitor: u16::bitor);
}

impl Lanes for Plain {
    lane_by_lane!(
        without: |one, other| one & !other,
        plus: u16::wrapping_add,
        min: Ord::min,
        max: Ord::max,
        equals: |one, other| if one == other { u16::MAX } else { 0 }
    );

    fn load(plain: &Plain) -> Plain {
        *plain
    }

    fn store(self) -> Plain {
        self
    }

    fn is_empty(self) -> bool {
        self.0 == [0; 16]
    }

    fn times_128(self) -> Plain {
        Plain(self.0.map(|lane| lane << 7))
    }

    fn greatest(self) -> u16 {
        self.0.into_iter().fold(0, Ord::max)
    }

    #[inline(always)]
    fn along_rows(self) -> [Plain; 2] {
        let [once, twice] = TURNS;
        [
            self.shuffle(|at| at / 4 * 4 + once[at % 4]),
            self.shuffle(|at| at / 4 * 4 + twice[at % 4]),
        ]
    }

    #[inline(always)]
    fn along_columns(self) -> [Plain; 2] {
        let [once, twice] = TURNS;
        [
            self.shuffle(|at| 4 * once[at / 4] + at % 4),
            self.shuffle(|at| 4 * twice[at / 4] + at % 4),
        ]
    }
}

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::ops::{BitAnd, BitOr};

    use super::{Lanes, Plain};

    /// Only code that has checked `has_avx2` may name this type.
    #[derive(Clone, Copy)]
    pub struct Avx2(__m256i);

    /// Writes methods whose bodies are AVX2 instructions.
    macro_rules! instructions {
        ($(fn $method:ident($($parameters:tt)*) -> $result:ty $body:block)*) => {$(
            #[inline(always)]
            fn $method($($parameters)*) -> $result {
                // SAFETY: see `Avx2`. It and `Plain` are both 32 bytes, of which any are valid.
                unsafe { $body }
            }
        )*};
    }

    impl BitAnd for Avx2 {
        type Output = Avx2;
        instructions! { fn bitand(self, other: Avx2) -> Avx2 { Avx2(_mm256_and_si256(self.0, other.0)) } }
    }

    impl BitOr for Avx2 {
        type Output = Avx2;
        instructions! { fn bitor(self, other: Avx2) -> Avx2 { Avx2(_mm256_or_si256(self.0, other.0)) } }
    }

    impl Lanes for Avx2 {
        instructions! {
            fn load(plain: &Plain) -> Avx2 { std::mem::transmute::<Plain, Avx2>(*plain) }
            fn store(self) -> Plain { std::mem::transmute::<Avx2, Plain>(self) }
            fn without(self, other: Avx2) -> Avx2 { Avx2(_mm256_andnot_si256(other.0, self.0)) }
            fn plus(self, other: Avx2) -> Avx2 { Avx2(_mm256_add_epi16(self.0, other.0)) }
            fn min(self, other: Avx2) -> Avx2 { Avx2(_mm256_min_epu16(self.0, other.0)) }
            fn max(self, other: Avx2) -> Avx2 { Avx2(_mm256_max_epu16(self.0, other.0)) }
            fn equals(self, other: Avx2) -> Avx2 { Avx2(_mm256_cmpeq_epi16(self.0, other.0)) }
            fn is_empty(self) -> bool { _mm256_testz_si256(self.0, self.0) == 1 }
            fn times_128(self) -> Avx2 { Avx2(_mm256_slli_epi16::<7>(self.0)) }

            fn greatest(self) -> u16 {
                let upper = _mm256_extracti128_si256::<1>(self.0);
                let half = _mm_max_epu16(_mm256_castsi256_si128(self.0), upper);
                let inverted = _mm_xor_si128(half, _mm_set1_epi16(-1));
                !(_mm_cvtsi128_si32(_mm_minpos_epu16(inverted)) as u16)
            }

            fn along_rows(self) -> [Avx2; 2] {
                let once = _mm_setr_epi8(2, 3, 4, 5, 0, 1, 6, 7, 10, 11, 12, 13, 8, 9, 14, 15);
                let twice = _mm_setr_epi8(4, 5, 0, 1, 2, 3, 6, 7, 12, 13, 8, 9, 10, 11, 14, 15);
                [
                    Avx2(_mm256_shuffle_epi8(self.0, _mm256_broadcastsi128_si256(once))),
                    Avx2(_mm256_shuffle_epi8(self.0, _mm256_broadcastsi128_si256(twice))),
                ]
            }

            fn along_columns(self) -> [Avx2; 2] {
                [
                    Avx2(_mm256_permute4x64_epi64::<0b11_00_10_01>(self.0)),
                    Avx2(_mm256_permute4x64_epi64::<0b11_01_00_10>(self.0)),
                ]
            }
        }
    }
}
