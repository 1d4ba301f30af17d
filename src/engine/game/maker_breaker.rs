//! The Maker-Breaker game on one player's lines (see Beck's *Combinatorial Games*): the other
//! player has no lines, and only blocks.
//!
//! If Breaker holds, that player can't win the real game either. This game is far smaller, since
//! lines that a pairing strategy blocks can be forgotten. It takes turns with the main search while
//! a draw is still possible.

use std::cmp::Reverse;

use puz_base::ordering::Order;

use super::bits::Bits;
use super::search::{Halt, Meter};
use super::symmetry::Symmetry;
use super::table::Table;

/// A line with n empty cells weighs this over 2^n. Erdős and Selfridge showed that Breaker, to
/// move, holds if the lines weigh less than this in all.
pub const WHOLE: u64 = 1 << 40;
/// Positions this close to the first are looked up under all their images.
const SYMMETRIC_PLIES: usize = 5;
/// This many of Breaker's heaviest cells are ordered by what they leave.
const BLOCKS_COMPARED: usize = 6;

/// What each empty cell is worth to a set of lines.
pub struct Tally<const N: usize> {
    cells: Bits<N>,
    /// For each of those cells, the weight of its lines, and the cells that they all share.
    totals: Vec<(u64, Bits<N>)>,
}

impl<const N: usize> Tally<N> {
    pub fn new(size: usize) -> Tally<N> {
        Tally { cells: Bits::NONE, totals: vec![(0, Bits::ALL); size] }
    }

    pub fn clear(&mut self) {
        for cell in std::mem::take(&mut self.cells).cells() {
            self.totals[cell as usize] = (0, Bits::ALL);
        }
    }

    /// Adds lines by their empty cells, and gives their weight.
    pub fn add(&mut self, gaps: &[Bits<N>]) -> u64 {
        let mut potential = 0;
        for &gap in gaps {
            let weight = WHOLE >> gap.count().min(WHOLE.ilog2());
            potential += weight;
            self.cells |= gap;
            for cell in gap.cells() {
                let (total, shared) = &mut self.totals[cell as usize];
                *total += weight;
                *shared &= gap;
            }
        }
        potential
    }

    pub fn weight(&self, cell: u32) -> u64 {
        self.totals[cell as usize].0
    }

    pub fn heaviest(&self) -> u64 {
        self.cells.cells().map(|cell| self.weight(cell)).max().unwrap_or(0)
    }

    /// Weight that gathers on a few cells is more use to Maker than weight that is spread out.
    fn danger(&self) -> u128 {
        self.cells.cells().map(|cell| u128::from(self.weight(cell)).pow(2)).sum()
    }

    /// The other cells that lie in all of this one's lines. Each is at least as good a move.
    fn betters(&self, cell: u32) -> impl Iterator<Item = u32> + use<N> {
        (self.totals[cell as usize].1 - Bits::one(cell)).cells()
    }

    fn same_lines(&self, cell: u32, better: u32) -> bool {
        self.totals[better as usize].1.has(cell)
    }

    /// The cells worth playing: those with no better, and the first of each set of equals.
    pub fn undominated(&self) -> Bits<N> {
        let best =
            |&cell: &u32| self.betters(cell).all(|to| to > cell && self.same_lines(cell, to));
        self.cells.cells().filter(best).collect()
    }

    /// The cells that share all their lines with another, on which Breaker can answer them.
    fn paired(&self) -> Bits<N> {
        let paired = |&cell: &u32| self.betters(cell).any(|to| self.same_lines(cell, to));
        self.cells.cells().filter(paired).collect()
    }
}

pub struct MakerBreaker<const N: usize> {
    pub lines: Vec<Bits<N>>,
    /// Whether Maker wins, with Breaker to move and with Maker to move.
    tables: [Table<[Bits<N>; 2]>; 2],
    tally: Tally<N>,
    gaps: Vec<Bits<N>>,
}

impl<const N: usize> MakerBreaker<N> {
    #[inline(never)]
    pub fn new(lines: &[Vec<u32>], size: usize, memory: usize) -> MakerBreaker<N> {
        MakerBreaker {
            lines: lines.iter().map(|line| Bits::of(line)).collect(),
            tables: [(); 2].map(|()| Table::new(memory / 2)),
            tally: Tally::new(size),
            gaps: Vec::new(),
        }
    }

    /// Whether Breaker holds, given Maker's stones and the empty cells.
    pub fn holds(
        &mut self,
        position: [Bits<N>; 2],
        maker_moves: bool,
        symmetry: &Symmetry,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let lines = self.lines.clone();
        self.maker_wins(&lines, position, maker_moves, (symmetry, 0), meter).map(|wins| !wins)
    }

    fn maker_wins(
        &mut self,
        lines: &[Bits<N>],
        position: [Bits<N>; 2],
        maker_moves: bool,
        (symmetry, ply): (&Symmetry, usize),
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let spent = meter.spent;
        meter.tick(64 / N as u64)?;
        let (lines, potential) = self.reduce(lines, position);
        let (stones, empty) = (position[0], self.tally.cells);
        let last_cells = self.gaps.iter().filter(|gap| !gap.several());
        let threats = last_cells.fold(Bits::NONE, |all, &gap| all | gap);
        if threats.several() || (maker_moves && threats.any()) {
            return Ok(true);
        }
        if potential + if maker_moves { self.tally.heaviest() } else { 0 } < WHOLE {
            return Ok(false);
        }
        let mut key = [lines.iter().fold(Bits::NONE, |all, &line| all | line & stones), empty];
        if ply <= SYMMETRIC_PLIES {
            key = symmetry.images(key).fold(key, Ord::min);
        }
        if let Some(wins) = self.tables[usize::from(maker_moves)].reaches(&key, 1) {
            return Ok(wins);
        }
        let candidates = if threats.any() { threats } else { self.tally.undominated() };
        let mut cells: Vec<u32> = candidates.cells().collect();
        cells.order_by_key(|&cell| Reverse(self.tally.weight(cell)));
        if !maker_moves && cells.len() > 1 {
            let likely = cells.len().min(BLOCKS_COMPARED);
            cells[..likely].order_by_key(|&cell| {
                self.reduce(&lines, [stones, empty - Bits::one(cell)]);
                self.tally.danger()
            });
        }
        let mut wins = !maker_moves;
        for cell in cells.into_iter().map(Bits::one) {
            let next = [if maker_moves { stones | cell } else { stones }, empty - cell];
            wins = self.maker_wins(&lines, next, !maker_moves, (symmetry, ply + 1), meter)?;
            if wins == maker_moves {
                break;
            }
        }
        self.tables[usize::from(maker_moves)].store(key, 1, wins, meter.spent - spent);
        Ok(wins)
    }

    /// The lines that are neither blocked nor paired off, and their weight. Leaves them tallied.
    fn reduce(&mut self, lines: &[Bits<N>], [stones, empty]: [Bits<N>; 2]) -> (Vec<Bits<N>>, u64) {
        let mut lines: Vec<_> =
            lines.iter().copied().filter(|line| line.within(stones | empty)).collect();
        // A line that needs all the empty cells of another adds nothing.
        for index in 0..lines.len() {
            let gap = lines[index] - stones;
            if lines[index].meets(stones) {
                for (at, other) in lines.iter_mut().enumerate() {
                    if at != index && gap.within(*other) {
                        *other = Bits::NONE;
                    }
                }
            }
        }
        lines.retain(|line| line.any());
        loop {
            self.gaps.clear();
            self.gaps.extend(lines.iter().map(|&line| line - stones));
            self.tally.clear();
            let potential = self.tally.add(&self.gaps);
            let paired = self.tally.paired();
            if paired.is_empty() {
                return (lines, potential);
            }
            lines.retain(|line| !line.meets(paired));
        }
    }
}
