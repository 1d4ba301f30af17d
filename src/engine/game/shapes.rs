//! A player's lines, grouped by shape so that all copies of a shape are tested at once.

use puz_base::ordering::Order;

use super::bits::Bits;

pub struct Shapes<const N: usize> {
    /// Where the copies of each shape start.
    starts: Vec<Bits<N>>,
    /// For each shape, how far its other cells lie from its first.
    offsets: Vec<Vec<u32>>,
    /// The same, if they are up to four shapes of four cells: the loops over them unroll.
    compact: Option<[(Bits<N>, [u32; 3]); 4]>,
}

/// Folds a function of a shape's starts and offsets over all shapes.
macro_rules! union_over {
    ($shapes:expr, $each:expr) => {
        match &$shapes.compact {
            Some(compact) => (compact.iter())
                .fold(Bits::NONE, |all, (starts, offsets)| all | $each(*starts, &offsets[..])),
            None => ($shapes.starts.iter().zip(&$shapes.offsets))
                .fold(Bits::NONE, |all, (starts, offsets)| all | $each(*starts, &offsets[..])),
        }
    };
}

impl<const N: usize> Shapes<N> {
    /// Each line is in rising order, and not empty.
    #[inline(never)]
    pub fn new(lines: &[Vec<u32>]) -> Shapes<N> {
        let (offsets, starts) = by_shape(lines);
        let starts = Vec::from_iter(starts.iter().map(|starts| Bits::of(starts)));
        let fits = offsets.len() <= 4 && offsets.iter().all(|offsets| offsets.len() == 3);
        let compact = fits.then(|| {
            std::array::from_fn(|shape| match offsets.get(shape) {
                Some(offsets) => (starts[shape], [offsets[0], offsets[1], offsets[2]]),
                None => (Bits::NONE, [0; 3]),
            })
        });
        Shapes { starts, offsets, compact }
    }

    /// Whether a line lies within `cells`.
    #[inline]
    pub fn fits_in(&self, cells: Bits<N>) -> bool {
        union_over!(self, |starts, offsets| filled(starts, offsets, cells)).any()
    }

    /// The cells of the lines that lie within `cells`.
    #[inline]
    pub fn covered_in(&self, cells: Bits<N>) -> Bits<N> {
        union_over!(self, |starts, offsets| spread(filled(starts, offsets, cells), offsets))
    }

    /// The cells that would complete a line of `stones`, among some of the stones themselves.
    #[inline]
    pub fn completions(&self, stones: Bits<N>) -> Bits<N> {
        union_over!(self, |starts, offsets| spread(nearly_filled(starts, offsets, stones), offsets))
    }
}

/// The offsets of each shape, and where its copies start.
fn by_shape(lines: &[Vec<u32>]) -> (Vec<Vec<u32>>, Vec<Vec<u32>>) {
    let offsets = |line: &[u32]| Vec::from_iter(line[1..].iter().map(|cell| cell - line[0]));
    let mut copies = Vec::from_iter(lines.iter().map(|line| (offsets(line), line[0])));
    copies.order_by(Ord::cmp);
    let shapes = copies.chunk_by(|one, next| one.0 == next.0);
    shapes.map(|shape| (shape[0].0.clone(), shape.iter().map(|copy| copy.1).collect())).unzip()
}

#[inline(always)]
fn filled<const N: usize>(starts: Bits<N>, offsets: &[u32], cells: Bits<N>) -> Bits<N> {
    offsets.iter().fold(starts & cells, |all, &offset| all & cells >> offset)
}

/// The starts of the copies that lack at most one cell.
#[inline(always)]
fn nearly_filled<const N: usize>(starts: Bits<N>, offsets: &[u32], cells: Bits<N>) -> Bits<N> {
    let (mut all, mut all_but_one) = (starts & cells, starts);
    for &offset in offsets {
        all_but_one = all_but_one & cells >> offset | all;
        all &= cells >> offset;
    }
    all_but_one
}

#[inline(always)]
fn spread<const N: usize>(starts: Bits<N>, offsets: &[u32]) -> Bits<N> {
    offsets.iter().fold(starts, |all, &offset| all | starts << offset)
}
