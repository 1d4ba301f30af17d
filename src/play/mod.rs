//! A game being played or studied. Nothing here does I/O, so any front end can drive it.

mod json;
mod notation;
mod report;
mod save;
mod study;
#[cfg(test)]
mod tests;

use std::hash::BuildHasher;
use std::time::Duration;

use oorandom::Rand32;
use puz_base::budget::{Budget, Stop};
use puz_base::source::{Diagnostic, Failure};
pub use puz_engine::game::{Fate, Strength};
use puz_language::program::{Game, SymbolId};
use puz_language::puzzle::Puzzle;
use puz_solver::lower::game::{self, Made, State};
pub use puz_solver::lower::game::{Analysis, Move};
use rustc_hash::FxBuildHasher;
pub use save::with_size;

/// Starts from the position that a file gives. Players go by number: 0 moves first.
pub struct Match<'a> {
    puzzle: &'a Puzzle,
    rules: &'a Game,
    state: Box<dyn State + 'a>,
    /// How many of the moves that have been made stand in the file.
    written: usize,
}

/// The legal moves, each with what best play makes of it if that was found.
pub struct Values {
    pub moves: Vec<(Move, Option<Analysis>)>,
    /// Why some have none.
    pub stop: Option<Stop>,
}

/// How well the engine plays.
#[derive(Clone, Copy, Debug)]
pub struct Skill {
    /// For each move.
    pub time: Duration,
    /// Of every `FULL` moves, about this many are thought about. The others are made at random.
    pub strength: u8,
    pub seed: u64,
}

impl Skill {
    pub const FULL: u8 = 10;

    pub fn full(time: Duration) -> Skill {
        Skill { time, strength: Skill::FULL, seed: 0 }
    }
}

impl<'a> Match<'a> {
    /// Fails if the puzzle is no game, or its position can't arise. The budget is for the whole
    /// match.
    pub fn new(puzzle: &'a Puzzle, budget: &Budget) -> Result<Match<'a>, Failure> {
        let rules = puzzle.program.game.as_ref().ok_or_else(|| {
            Diagnostic::new("this is a puzzle, and only a game can be played")
                .hint("a game has `players`, as `k-in-a-row` and `hex` do")
        })?;
        let state = game::set_up(puzzle, rules, budget)?;
        Ok(Match { puzzle, rules, written: state.played(), state })
    }

    /// Whether an order of moves was found that gives the file's picture. Fails if there is none,
    /// and is false only if not all orders were tried.
    pub fn is_reachable(&mut self) -> Result<bool, Failure> {
        self.state.is_reachable()
    }

    /// The player to move, unless the game is over.
    pub fn mover(&self) -> Option<usize> {
        self.state.ending().is_none().then(|| self.state.mover())
    }

    pub fn winner(&self) -> Option<usize> {
        self.state.ending()?.winner
    }

    pub fn player_name(&self, player: usize) -> &'a str {
        self.symbol_name(self.rules.players[player])
    }

    fn symbol_name(&self, symbol: SymbolId) -> &'a str {
        &self.puzzle.program.symbols[symbol.index()]
    }

    /// The moves made since the file's position.
    pub fn moves(&self) -> Vec<Move> {
        self.made_since(self.written).map(|made| made.play).collect()
    }

    fn made_since(&self, first: usize) -> impl DoubleEndedIterator<Item = Made> {
        (first..self.state.played()).map(|index| self.state.made(index))
    }

    fn last_move(&self) -> Option<Made> {
        self.made_since(0).next_back()
    }

    /// Equal for equal positions, and most likely not for others.
    pub fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.state.stones(), self.state.mover()))
    }

    /// The places that hold a stone.
    #[cfg(feature = "playground")]
    pub fn taken(&mut self) -> Vec<puz_language::board::Place> {
        self.state.stones().into_iter().map(|(place, _)| place).collect()
    }

    pub fn legal_moves(&mut self) -> Result<Vec<Move>, Failure> {
        self.state.legal_moves()
    }

    /// Makes a move that came from this match in this position.
    pub fn play(&mut self, play: &Move) -> Result<(), Failure> {
        self.state.play(play)
    }

    /// How many moves the last `turns` turns have, those of the file included. A turn is all the
    /// moves that one player makes in a row.
    pub fn moves_in_last_turns(&self, turns: usize) -> Option<usize> {
        let mut players = self.made_since(0).rev().map(|made| made.player).peekable();
        (0..turns).try_fold(0, |moves, _| {
            let player = players.next()?;
            Some(moves + 1 + std::iter::from_fn(|| players.next_if_eq(&player)).count())
        })
    }

    /// Takes back the last turn as far as it is in [`Match::moves`], and gives its moves in order.
    pub fn undo_turn(&mut self) -> Vec<Move> {
        let played = self.state.played();
        let first = (played - self.moves_in_last_turns(1).unwrap_or(0)).max(self.written);
        let moves = self.made_since(first).map(|made| made.play).collect();
        (first..played).for_each(|_| self.state.undo());
        moves
    }

    /// The engine's move, unless the game is over.
    pub fn choose(&mut self, skill: Skill) -> Result<Option<Move>, Failure> {
        if self.mover().is_none() {
            return Ok(None);
        }
        // Each move has dice of its own, so that a match that was saved goes on in the same way.
        let stream = (self.state.played() as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut dice = Rand32::new_inc(skill.seed.wrapping_add(stream), stream);
        if dice.rand_range(0..Skill::FULL.into()) < skill.strength.into() {
            return self.state.choose(skill.time).map(Some);
        }
        let mut moves = self.legal_moves()?;
        Ok(Some(moves.swap_remove(dice.rand_range(0..moves.len() as u32) as usize)))
    }

    /// Adds the sequences of exactly `depth` moves to `count`, which holds those found so far if
    /// it stops.
    pub fn count(&mut self, depth: usize, count: &mut u64) -> Result<(), Failure> {
        if self.mover().is_none() || depth == 0 {
            *count += u64::from(depth == 0);
            return Ok(());
        }
        self.state.count(depth, count)
    }

    /// What best play makes of the position, unless the game is over.
    pub fn solve(&mut self, strength: Strength) -> Result<Option<Analysis>, Failure> {
        self.mover().map(|_| self.state.solve(strength)).transpose()
    }

    /// Lines that say how the engine holds these rules.
    pub fn method(&mut self) -> Vec<String> {
        self.state.method()
    }

    pub fn values(&mut self, strength: Strength) -> Result<Values, Failure> {
        let mut moves: Vec<_> = self.legal_moves()?.into_iter().map(|play| (play, None)).collect();
        if moves.is_empty() {
            return Ok(Values { moves, stop: None });
        }
        match self.state.solve_moves(&mut moves, strength) {
            Ok(()) => Ok(Values { moves, stop: None }),
            Err(Failure::Stopped(stop)) => Ok(Values { moves, stop: Some(stop) }),
            Err(invalid) => Err(invalid),
        }
    }
}
