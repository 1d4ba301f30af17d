//! Gives positions that are images of each other one key.

use super::Description;
use super::bits::Bits;

pub struct Symmetry {
    permutations: Vec<Vec<u32>>,
    /// Images of each other seldom meet late in a game, so below this they aren't looked for.
    fewest_empty: i32,
}

impl Symmetry {
    pub fn new(game: &Description) -> Symmetry {
        let mut kinds = vec![None; game.size];
        for (kind, cells) in game.stones.iter().enumerate() {
            cells.iter().for_each(|&cell| kinds[cell as usize] = Some(kind));
        }
        let stones = kinds.iter().flatten().count() as i32;
        // Two images can both arise only if the starting position and its image fit together.
        let fits = |permutation: &&Vec<u32>| {
            let images = permutation.iter().map(|&image| kinds[image as usize]);
            kinds
                .iter()
                .zip(images)
                .all(|(&kind, image)| kind.zip(image).is_none_or(|(a, b)| a == b))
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
