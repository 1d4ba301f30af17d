//! Games in which single stones are put on cells and stay there.
//!
//! Rules become patterns of stones, chains between two sides, and a kind of placement. Each rule
//! that doesn't is left to the evaluator. A [`Position`] uses these to check only what a move
//! touches, on a board of any size, and describes itself to the engine if bitboards can hold it.

mod chain;
mod compiler;
mod describe;
mod ending;
mod forward_model;
mod moves;
mod outcome;
mod pattern;
mod placement;
mod start;
mod state;
mod stones;
mod structure;
mod symmetry;
mod term;
#[cfg(test)]
mod tests;

use compiler::Compiler;
use outcome::Outcome;
use placement::Placement;
use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_engine::game::Move;
use puz_language::board::Place;
use puz_language::eval::Evaluator;
use puz_language::program::{Game, Placing, SymbolId};
use puz_language::puzzle::Puzzle;
use stones::Stones;

use super::Ending;

/// Players go by number: 0 moves first.
pub struct Position<'a> {
    puzzle: &'a Puzzle,
    rules: &'a Game,
    rule: Placing<'a>,
    budget: Budget,
    /// The owner of a cell in each state: nobody, then each kind of stone.
    owners: Vec<SymbolId>,
    /// These two are by player.
    placements: [Placement; 2],
    outcomes: [Vec<Outcome>; 2],
    evaluator: Evaluator<'a>,
    stones: Stones<'a>,
    /// How many of the stones the picture gave.
    pictured: usize,
    ending: Option<Ending>,
    /// Where a legal move was last found, and is looked for first.
    playable: u32,
}

impl<'a> Position<'a> {
    pub fn mover(&self) -> usize {
        self.stones.placed().len() % 2
    }

    /// Every stone: those of the picture, then those of the moves.
    pub fn stones(&self) -> (&[Move], &[Move]) {
        self.stones.placed().split_at(self.pictured)
    }

    /// The kinds of stone in the game. A move's `stone` is an index into them.
    pub fn kinds(&self) -> &[SymbolId] {
        &self.owners[1..]
    }

    pub fn place(&self, play: Move) -> Place {
        self.stones.place(play.cell)
    }

    pub fn stone(&self, play: Move) -> SymbolId {
        self.kinds()[play.stone as usize]
    }

    pub fn stone_at(&self, cell: Place) -> Option<SymbolId> {
        let state = self.stones.state(self.stones.index(cell)?);
        (state > 0).then(|| self.owners[state as usize])
    }

    /// Makes a legal move. If that fails, the position is unchanged.
    pub fn play(&mut self, play: Move) -> Result<(), Failure> {
        self.put(play);
        match self.judge() {
            Ok(ending) => self.ending = ending,
            Err(failure) => {
                self.undo();
                return Err(failure);
            }
        }
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let play = (self.stones.placed().len() > self.pictured).then(|| self.stones.lift())??;
        self.evaluator.set_owner(play.cell as usize, self.rules.nobody);
        for test in self.outcomes.iter_mut().flatten().flat_map(|outcome| &mut outcome.test) {
            test.chains.iter_mut().for_each(|chain| chain.shrink(&self.stones));
        }
        self.ending = None;
        Some(play)
    }

    fn put(&mut self, play: Move) {
        self.stones.put(play);
        self.evaluator.set_owner(play.cell as usize, self.stone(play));
        for test in self.outcomes.iter_mut().flatten().flat_map(|outcome| &mut outcome.test) {
            test.chains.iter_mut().for_each(|chain| chain.grow(play.cell, &self.stones));
        }
    }

    /// The evaluator, with `mover` standing for this player.
    fn evaluator_for(&mut self, player: usize) -> &Evaluator<'a> {
        self.evaluator.set_mover(self.rules.players[player]);
        &self.evaluator
    }

    fn compiler_for(&mut self, player: usize) -> Compiler<'a, '_> {
        self.evaluator_for(player);
        Compiler::new(&self.puzzle.program, &self.puzzle.board, &self.evaluator, &self.owners)
    }

    fn name(&self, symbol: SymbolId) -> &'a str {
        &self.puzzle.program.symbols[symbol.index()]
    }
}
