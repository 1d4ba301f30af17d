//! What stands where.

use puz_engine::game::Move;
use puz_language::board::{Board, Direction, Place};

use super::term::{States, Term};

/// Cells go by their index in reading order, holes counted.
pub struct Stones<'a> {
    pub board: &'a Board,
    /// Starts as zeros, which cost nothing until they are touched.
    states: Vec<u8>,
    placed: Vec<Move>,
    cell_count: usize,
}

impl<'a> Stones<'a> {
    pub fn new(board: &'a Board) -> Stones<'a> {
        let size = board.height * board.width;
        let cell_count = size - board.holes.iter().filter(|&&hole| hole).count();
        Stones { board, states: vec![0; size], placed: Vec::new(), cell_count }
    }

    pub fn size(&self) -> usize {
        self.states.len()
    }

    pub fn place(&self, cell: u32) -> Place {
        self.board.cell_at_index(cell as usize)
    }

    pub fn index(&self, cell: Place) -> Option<u32> {
        self.board.cell_index(cell).map(|index| index as u32)
    }

    pub fn step(&self, cell: u32, way: Direction) -> Option<u32> {
        self.index(self.board.step(self.place(cell), way)?)
    }

    pub fn is_cell(&self, cell: u32) -> bool {
        self.board.holes.get(cell as usize) != Some(&true)
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = u32> {
        (0..self.size() as u32).filter(|&cell| self.is_cell(cell))
    }

    pub fn state(&self, cell: u32) -> u8 {
        self.states[cell as usize]
    }

    pub fn is_empty(&self, cell: u32) -> bool {
        self.state(cell) == 0 && self.is_cell(cell)
    }

    pub fn empty_count(&self) -> usize {
        self.cell_count - self.placed.len()
    }

    /// Every stone, the last placed last.
    pub fn placed(&self) -> &[Move] {
        &self.placed
    }

    pub fn fit(&self, term: &Term, fits: impl Fn(States, u8) -> bool) -> bool {
        term.iter().all(|&(cell, states)| fits(states, self.state(cell)))
    }

    pub fn put(&mut self, play: Move) {
        self.states[play.cell as usize] = play.stone + 1;
        self.placed.push(play);
    }

    pub fn lift(&mut self) -> Option<Move> {
        self.placed.pop().inspect(|play| self.states[play.cell as usize] = 0)
    }
}
