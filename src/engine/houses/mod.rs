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
        let bit = |value: u8| 1u64 << (value & 63);
        let fits = (givens.iter().zip(solution).zip(&self.domains)).fold(true, |fits, cell| {
            let ((&given, &value), &domain) = cell;
            fits & ((given == 0) | (given == value)) & (bit(value) >> 1 & domain as u64 != 0)
        });
        // Bits add up to their union only if no two are equal.
        let is_distinct = |house: &[u32]| {
            let bits = house.iter().map(|&cell| bit(solution[cell as usize]));
            let (sum, union) = bits.fold((0, 0), |(sum, union), bit| (sum + bit, union | bit));
            sum == union
        };
        fits && self.houses.iter().all(is_distinct)
    }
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
