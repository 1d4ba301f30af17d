//! The kernel for any houses: singles, locked candidates, and guesses where conflicts have been.

use super::{Houses, Values, Verdict};
use crate::cover::Rows;

/// When the dead ends times the cells come to this, a line is left to the search, which learns.
const MOST_WORK: usize = 1 << 18;

pub struct Tables {
    /// For each cell, the others that share a house with it.
    peers: Rows<u32>,
    /// The houses that must hold every value that their cells can take, and those values.
    full: Rows<u32>,
    values: Vec<Values>,
    /// For each cell, the full houses that it is in.
    full_at: Rows<u32>,
    /// For each full house, its overlaps, as a range of the rows of `overlaps`.
    overlaps_of: Vec<std::ops::Range<usize>>,
    /// Three rows for each overlap of two cells or more: those cells, the rest of the full house,
    /// and the rest of the other.
    overlaps: Rows<u32>,
}

impl Tables {
    pub fn new(domains: &[Values], houses: &Rows<u32>) -> Tables {
        let by_cell = |houses: &Rows<u32>| {
            let numbered = houses.iter().zip(0..);
            let cells = numbered.flat_map(|(house, at)| house.iter().map(move |&cell| (cell, at)));
            Rows::gather(domains.len(), cells)
        };
        let houses_at = by_cell(houses);
        let mut peers = Rows::default();
        for (around, cell) in houses_at.iter().zip(0..) {
            let mut others: Vec<u32> =
                around.iter().flat_map(|&house| &houses[house as usize]).copied().collect();
            others.sort_unstable();
            others.dedup();
            peers.push(others.into_iter().filter(|&other| other != cell));
        }
        let (mut full, mut values) = (Rows::default(), Vec::new());
        let (mut overlaps, mut overlaps_of) = (Rows::default(), Vec::new());
        for house in houses.iter() {
            let possible = union(domains, house);
            if possible.count_ones() as usize != house.len() {
                continue;
            }
            full.push(house.iter().copied());
            values.push(possible);
            let mut met: Vec<u32> =
                house.iter().flat_map(|&cell| &houses_at[cell as usize]).copied().collect();
            met.sort_unstable();
            let start = overlaps.len();
            for shared in met.chunk_by(u32::eq) {
                let other = &houses[shared[0] as usize];
                if (2..other.len().min(house.len())).contains(&shared.len()) {
                    overlaps.push(house.iter().copied().filter(|cell| other.contains(cell)));
                    overlaps.push(house.iter().copied().filter(|cell| !other.contains(cell)));
                    overlaps.push(other.iter().copied().filter(|cell| !house.contains(cell)));
                }
            }
            overlaps_of.push(start..overlaps.len());
        }
        Tables { peers, full_at: by_cell(&full), full, values, overlaps_of, overlaps }
    }
}

fn union(cells: &[Values], house: &[u32]) -> Values {
    house.iter().fold(0, |union, &cell| union | cells[cell as usize])
}

fn is_settled(values: Values) -> bool {
    values & values.wrapping_sub(1) == 0
}

pub struct General<'a> {
    domains: &'a [Values],
    tables: &'a Tables,
    cells: Vec<Values>,
    /// The cells as they are in the other branch of each guess, and the cell guessed.
    pending: Vec<Values>,
    guessed: Vec<u32>,
    /// The cells down to one value, which their peers have yet to lose.
    singles: Vec<u32>,
    /// For each full house, what its sets add up to (0 once it is filled), and what they did when
    /// its overlaps were last looked at.
    sizes: Vec<u64>,
    sizes_locked: Vec<u64>,
    /// For each full house, how often a conflict was found in it.
    blame: Vec<u32>,
}

/// The board has no solution.
struct Conflict;

impl<'a> General<'a> {
    pub fn new(houses: &'a Houses, tables: &'a Tables) -> General<'a> {
        let full = tables.full.len();
        General {
            domains: &houses.domains,
            tables,
            cells: houses.domains.clone(),
            pending: Vec::new(),
            guessed: Vec::new(),
            singles: Vec::new(),
            sizes: vec![0; full],
            sizes_locked: vec![0; full],
            blame: vec![0; full],
        }
    }

    pub fn solve(&mut self, givens: &[u8], solution: &mut [u8]) -> Verdict {
        self.pending.clear();
        self.guessed.clear();
        self.singles.clear();
        self.blame.fill(1);
        for (cell, (&given, &domain)) in givens.iter().zip(self.domains).enumerate() {
            let allowed = match given {
                0 => Values::MAX,
                _ => Values::checked_shl(1, given as u32 - 1).unwrap_or(0),
            };
            self.cells[cell] = domain & allowed;
            match self.cells[cell] {
                0 => return Verdict::None,
                values if is_settled(values) => self.singles.push(cell as u32),
                _ => {}
            }
        }
        let mut found = 0;
        for _ in 0..MOST_WORK.div_ceil(self.cells.len() + 1) {
            self.sizes_locked.fill(0);
            while self.settle().is_ok() {
                if self.guess() {
                    continue;
                }
                found += 1;
                if found == 2 {
                    return Verdict::Multiple;
                }
                for (value, cell) in solution.iter_mut().zip(&self.cells) {
                    *value = cell.trailing_zeros() as u8 + 1;
                }
                break;
            }
            let Some(cell) = self.guessed.pop() else { return Verdict::of(found) };
            let start = self.pending.len() - self.cells.len();
            self.cells.copy_from_slice(&self.pending[start..]);
            self.pending.truncate(start);
            self.singles.clear();
            self.singles.extend(is_settled(self.cells[cell as usize]).then_some(cell));
        }
        Verdict::Undecided
    }

    /// Gives its lowest value to the cell with the fewest for its houses' share of the conflicts.
    /// False if every cell has one value.
    fn guess(&mut self) -> bool {
        let (mut best, mut best_blame, mut best_size) = (None, 0, 1);
        for (cell, &values) in self.cells.iter().enumerate() {
            if !is_settled(values) {
                let houses = self.tables.full_at[cell].iter();
                let blame = 1 + houses.map(|&house| self.blame[house as usize] as u64).sum::<u64>();
                let size = values.count_ones().pow(2) as u64;
                if blame * best_size > best_blame * size {
                    (best, best_blame, best_size) = (Some(cell), blame, size);
                }
            }
        }
        let Some(cell) = best else { return false };
        let values = self.cells[cell];
        self.cells[cell] = values & (values - 1);
        self.pending.extend_from_slice(&self.cells);
        self.guessed.push(cell as u32);
        self.cells[cell] ^= values;
        self.singles.push(cell as u32);
        true
    }

    fn settle(&mut self) -> Result<(), Conflict> {
        loop {
            self.spread_singles()?;
            if !self.find_hidden_singles()? && !self.lock_candidates()? {
                return Ok(());
            }
        }
    }

    fn spread_singles(&mut self) -> Result<(), Conflict> {
        while let Some(cell) = self.singles.pop() {
            self.remove(self.cells[cell as usize], &self.tables.peers[cell as usize])?;
        }
        Ok(())
    }

    /// Gives whether any cell had one of the values.
    #[inline(always)]
    fn remove(&mut self, values: Values, cells: &[u32]) -> Result<bool, Conflict> {
        let mut removed = 0;
        for &cell in cells {
            let before = self.cells[cell as usize];
            let after = before & !values;
            self.cells[cell as usize] = after;
            removed |= before & values;
            if (after != before) & is_settled(after) {
                if after == 0 {
                    let houses = &self.tables.full_at[cell as usize];
                    houses.iter().for_each(|&house| self.blame[house as usize] += 1);
                    return Err(Conflict);
                }
                self.singles.push(cell);
            }
        }
        Ok(removed != 0)
    }

    /// Gives a value that has one place left in a full house to that cell.
    fn find_hidden_singles(&mut self) -> Result<bool, Conflict> {
        let mut has_changed = false;
        for (index, house) in self.tables.full.iter().enumerate() {
            let (mut once, mut twice, mut placed, mut size) = (0, 0, 0, 0);
            for values in house.iter().map(|&cell| self.cells[cell as usize]) {
                twice |= once & values;
                once |= values;
                placed |= if is_settled(values) { values } else { 0 };
                size += values as u64;
            }
            self.sizes[index] = if placed == once { 0 } else { size };
            if once != self.tables.values[index] {
                self.blame[index] += 2;
                return Err(Conflict);
            }
            let hidden = once & !twice & !placed;
            if hidden == 0 {
                continue;
            }
            for &cell in house {
                let values = self.cells[cell as usize] & hidden;
                if !is_settled(values) {
                    self.blame[index] += 2;
                    return Err(Conflict);
                } else if values != 0 {
                    self.cells[cell as usize] = values;
                    self.singles.push(cell);
                }
            }
            self.spread_singles()?;
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// A value that a full house can hold only where it overlaps another leaves the other's rest.
    fn lock_candidates(&mut self) -> Result<bool, Conflict> {
        let Tables { overlaps, overlaps_of, .. } = self.tables;
        let mut has_changed = false;
        for (house, rows) in overlaps_of.iter().enumerate() {
            let size = self.sizes[house];
            if std::mem::replace(&mut self.sizes_locked[house], size) == size || size == 0 {
                continue;
            }
            for row in rows.clone().step_by(3) {
                let open =
                    |&cell: &u32| Some(self.cells[cell as usize]).filter(|&v| !is_settled(v));
                let shared =
                    overlaps[row].iter().fold(0, |all, cell| all | open(cell).unwrap_or(0));
                let locked = shared & !union(&self.cells, &overlaps[row + 1]);
                if locked != 0 {
                    has_changed |= self.remove(locked, &overlaps[row + 2])?;
                }
            }
            if !self.singles.is_empty() {
                break;
            }
        }
        Ok(has_changed)
    }
}
