//! Cells that each take a value, and houses in which no value repeats.
//!
//! One structure is solved many times with different givens, and solving allocates nothing.

mod bands;
mod general;
mod lanes;
#[cfg(test)]
mod tests;

use bands::Bands;
use general::{General, Tables};
use puz_base::ordering::Order;

use super::cover::Rows;

/// A set of values, of which value `v` is bit `v - 1`.
pub type Values = u32;

pub struct Houses {
    /// What each cell may hold before any given.
    domains: Vec<Values>,
    houses: Rows<u32>,
    /// Nothing if these are the rows, columns and boxes of a 9 x 9 grid.
    tables: Option<Tables>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    None,
    Unique,
    Multiple,
    /// The search was long enough that learning would do better.
    Undecided,
}

impl Houses {
    /// No cell stands twice in a house.
    pub fn new(domains: Vec<Values>, mut houses: Vec<Vec<u32>>) -> Houses {
        houses.iter_mut().for_each(|house| house.sort_unstable());
        houses.order_by(Ord::cmp);
        houses.dedup();
        let has_bands = domains == [bands::ALL as Values; 81] && houses == bands::houses();
        let mut rows = Rows::default();
        houses.into_iter().for_each(|house| rows.push(house));
        let tables = (!has_bands).then(|| Tables::new(&domains, &rows));
        Houses { domains, houses: rows, tables }
    }

    pub fn solver(&self) -> Solver<'_> {
        let kernel = match &self.tables {
            None => Kernel::Bands(Bands::default()),
            Some(tables) => Kernel::General(General::new(self, tables)),
        };
        Solver(kernel)
    }

    /// Whether `solution` obeys the houses and keeps `givens`. It shares nothing with the kernels.
    pub fn accepts(&self, givens: &[u8], solution: &[u8]) -> bool {
        // A look-up is quicker than a shift by an unknown amount.
        static BITS: [u64; 256] = {
            let (mut bits, mut value) = ([0; 256], 1);
            while value <= Values::BITS as usize {
                bits[value] = 1 << (value - 1);
                value += 1;
            }
            bits
        };
        let bit = |value: u8| BITS[usize::from(value)];
        let keeps = (givens.iter().zip(solution))
            .fold(true, |keeps, (&given, &value)| keeps & ((given == 0) | (given == value)));
        let fits = keeps
            && solution
                .iter()
                .zip(&self.domains)
                .all(|(&it, &domain)| bit(it) & domain as u64 != 0);
        let bit_at = |&cell: &u32| bit(solution[cell as usize]);
        // With the commonest length known, the compiler unrolls the loop.
        fits && self.houses.iter().all(|house| match <&[u32; 9]>::try_from(house) {
            Ok(nine) => are_distinct(nine.iter().map(bit_at)),
            Err(_) => are_distinct(house.iter().map(bit_at)),
        })
    }
}

/// Bits add up to their union only if no two are equal.
fn are_distinct(bits: impl Iterator<Item = u64>) -> bool {
    let (sum, union) = bits.fold((0, 0), |(sum, union), bit| (sum + bit, union | bit));
    sum == union
}

/// The working memory of one thread.
pub struct Solver<'a>(Kernel<'a>);

enum Kernel<'a> {
    Bands(Bands),
    General(General<'a>),
}

impl Solver<'_> {
    /// `givens` has a value or 0 for each cell. The first solution found is left in `solution`.
    pub fn solve(&mut self, givens: &[u8], solution: &mut [u8]) -> Verdict {
        match &mut self.0 {
            Kernel::Bands(kernel) => kernel.solve(givens, solution),
            Kernel::General(kernel) => kernel.solve(givens, solution),
        }
    }
}

impl Verdict {
    fn of(solutions: u32) -> Verdict {
        [Verdict::None, Verdict::Unique, Verdict::Multiple][solutions as usize]
    }
}
