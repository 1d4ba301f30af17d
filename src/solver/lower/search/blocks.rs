//! Runs of given lengths along a line, as in a nonogram. The start of each run is a number in the
//! order encoding, over the places that a dynamic program on the known cells leaves it.

use puz_base::budget::Stop;
use puz_engine::search::Lit;

use super::Lowering;
use crate::model::Bit;

/// Where the blocks of a line can start, given the cells that are known.
pub struct Starts {
    /// For each block, the cells at which it starts in some filling, rising.
    pub by_block: Vec<Vec<usize>>,
    pub can_fill: Vec<bool>,
    pub can_clear: Vec<bool>,
}

impl Starts {
    /// `None` if the line has no filling.
    pub fn new(cells: &[Option<bool>], lengths: &[usize]) -> Option<Starts> {
        let needed = lengths.iter().fold(0, |sum: usize, &length| sum.saturating_add(length) + 1);
        // With a clear cell added at the end, each block is its run and the clear cell after it.
        let slack = (cells.len() + 1).checked_sub(needed)?;
        let may_clear = |at: usize| cells.get(at) != Some(&Some(true));
        let mut room = vec![0; cells.len() + 1];
        for at in (0..cells.len()).rev().filter(|&at| cells[at] != Some(false)) {
            room[at] = room[at + 1] + 1;
        }
        let fits = |at: usize, length: usize| room[at] >= length && may_clear(at + length);

        // A state is how many blocks are placed and how many cells were left clear besides.
        let width = slack + 1;
        let mut reached = vec![false; (lengths.len() + 1) * width];
        reached[0] = true;
        let mut base = 0;
        for block in 0..=lengths.len() {
            for spare in 0..width {
                let (state, at) = (block * width + spare, base + spare);
                if reached[state] && spare < slack && may_clear(at) {
                    reached[state + 1] = true;
                }
                if reached[state] && lengths.get(block).is_some_and(|&length| fits(at, length)) {
                    reached[state + width] = true;
                }
            }
            base += lengths.get(block).map_or(0, |length| length + 1);
        }
        reached.last().filter(|&&is_reached| is_reached)?;

        let mut by_block = vec![Vec::new(); lengths.len()];
        let (mut can_fill, mut can_clear) = (vec![false; room.len()], vec![false; room.len()]);
        for block in (0..=lengths.len()).rev() {
            base -= lengths.get(block).map_or(0, |length| length + 1);
            let mut filled_from = usize::MAX;
            for spare in (0..width).rev() {
                let (state, at) = (block * width + spare, base + spare);
                if !reached[state] || state + 1 == reached.len() {
                    continue;
                }
                reached[state] = spare < slack && may_clear(at) && reached[state + 1];
                can_clear[at] |= reached[state];
                if let Some(&length) = lengths.get(block)
                    && fits(at, length)
                    && reached[state + width]
                {
                    (reached[state], can_clear[at + length]) = (true, true);
                    can_fill[at..filled_from.min(at + length)].fill(true);
                    filled_from = at;
                    by_block[block].push(at);
                }
            }
        }
        by_block.iter_mut().for_each(|starts| starts.reverse());
        Some(Starts { by_block, can_fill, can_clear })
    }
}

/// A block's possible starts, each with the literal for "starts here or later".
struct Block {
    length: usize,
    starts: Vec<(usize, Lit)>,
}

impl Block {
    fn starts_from(&self, cell: usize) -> Lit {
        let at = self.starts.partition_point(|start| start.0 < cell);
        self.starts.get(at).map_or(Lit::FALSE, |start| start.1)
    }

    fn starts_after(&self, cell: usize) -> Lit {
        self.starts_from(cell + 1)
    }

    fn ends_before(&self, cell: usize) -> Lit {
        !self.starts_from((cell + 1).saturating_sub(self.length))
    }

    /// The cells that it may cover.
    fn reach(&self) -> std::ops::Range<usize> {
        self.starts[0].0..self.starts[self.starts.len() - 1].0 + self.length
    }
}

impl Lowering<'_> {
    pub(super) fn blocks(
        &mut self,
        guard: Lit,
        bits: &[Bit],
        lengths: &[usize],
    ) -> Result<(), Stop> {
        if !is_affordable(bits, lengths) {
            return Err(Stop::Memory);
        }
        let cells: Vec<Lit> = bits.iter().map(|&bit| self.lit(bit)).collect();
        let known: Vec<Option<bool>> = cells.iter().map(|&lit| self.solver.fixed(lit)).collect();
        let Some(starts) = Starts::new(&known, lengths) else {
            self.solver.add_clause(&[!guard]);
            return Ok(());
        };
        let mut blocks: Vec<Block> = Vec::new();
        for (places, &length) in starts.by_block.iter().zip(lengths) {
            let mut starts = vec![(places[0], Lit::TRUE)];
            for &place in &places[1..] {
                let lit = self.solver.fresh();
                self.solver.add_clause(&[starts[starts.len() - 1].1, !lit]);
                starts.push((place, lit));
            }
            blocks.push(Block { length, starts });
        }
        for gap in 0..=blocks.len() {
            let (before, after) = (blocks[..gap].last(), blocks.get(gap));
            let from = before.map_or(0, |block| block.reach().start + block.length);
            let to = after.map_or(cells.len(), |block| block.reach().end - block.length);
            for (at, &cell) in cells.iter().enumerate().take(to).skip(from) {
                let ended = before.map_or(Lit::TRUE, |block| block.ends_before(at));
                let waiting = after.map_or(Lit::TRUE, |block| block.starts_after(at));
                self.solver.add_clause(&[!guard, !cell, !ended, !waiting]);
            }
            if let (Some(before), Some(after)) = (before, after) {
                for &(place, lit) in &before.starts {
                    self.solver.add_clause(&[!lit, after.starts_after(place + before.length)]);
                }
            }
            if let Some(block) = after {
                self.cover(guard, block, &cells);
            }
            self.check_size()?;
        }
        Ok(())
    }

    /// The block's cells are filled, and the cell at each end of it is clear.
    fn cover(&mut self, guard: Lit, block: &Block, cells: &[Lit]) {
        for at in block.reach() {
            self.solver.add_clause(&[
                !guard,
                cells[at],
                block.starts_after(at),
                block.ends_before(at),
            ]);
        }
        for &(place, from_here) in &block.starts {
            let ends = [place.checked_sub(1), Some(place + block.length)];
            for &cell in ends.into_iter().flatten().filter_map(|at| cells.get(at)) {
                self.solver.add_clause(&[!guard, !cell, !from_here, block.starts_after(place)]);
            }
        }
    }
}

/// Whether the table of a line's states is within the limit.
pub fn is_affordable(bits: &[Bit], lengths: &[usize]) -> bool {
    let slack =
        lengths.iter().fold(bits.len() + 1, |slack, &length| slack.saturating_sub(length + 1));
    slack.saturating_mul(lengths.len()) <= puz_base::limits::LITERALS
}
