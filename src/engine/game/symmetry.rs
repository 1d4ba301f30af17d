//! Gives positions that are images of each other one key.

use super::Description;
use super::bits::Bits;

pub struct Symmetry {
    permutations: Vec<Vec<u32>>,
    /// Images of each other seldom meet late in a game, so below this they aren't looked for.
    fewest_empty: i32,
}

impl Symmetry {
    pub fn new<const N: usize>(game: &Description) -> Symmetry {
        let [first, second] = [0, 1].map(|kind| Bits::<N>::of(&game.stones[kind]));
        let stones = (first | second).count() as i32;
        // Two images can both arise only if the starting position and its image fit together.
        let fits = |permutation: &&Vec<u32>| {
            !image(first, permutation).meets(second) && !image(second, permutation).meets(first)
        };
        let empty = game.empty.len() as i32;
        Symmetry {
            permutations: game.symmetries.iter().filter(fits).cloned().collect(),
            fewest_empty: empty - (12 - stones).max(2),
        }
    }

    /// The least image of a key, for a position with `left` empty cells.
    #[inline]
    pub fn least<const N: usize>(&self, key: [Bits<N>; 2], left: i32) -> [Bits<N>; 2] {
        if left < self.fewest_empty {
            return key;
        }
        self.images(key).fold(key, Ord::min)
    }

    pub fn images<const N: usize>(&self, key: [Bits<N>; 2]) -> impl Iterator<Item = [Bits<N>; 2]> {
        self.permutations.iter().map(move |permutation| key.map(|bits| image(bits, permutation)))
    }
}

fn image<const N: usize>(bits: Bits<N>, permutation: &[u32]) -> Bits<N> {
    bits.cells().map(|cell| permutation[cell as usize]).collect()
}
