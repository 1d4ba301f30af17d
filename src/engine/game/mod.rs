//! Solves two-player games in which stones are placed and stay.
//!
//! One [`search::Search`] serves every game. What it knows of a game is a [`rules::Rules`], and
//! [`solver`] picks the one that can assume the most. Rules that fit no bitboard go through a
//! [`Referee`].

mod bits;
mod blockade;
mod choose;
mod connection;
mod description;
mod general;
mod lines;
mod links;
mod patterns;
mod rules;
mod scatter;
mod search;
mod shapes;
mod solve;
mod stacks;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use description::{Crossing, Description, Goal, PatternRules, Term};
pub use general::Referee;

use crate::budget::{Budget, Stop};
use search::Search;

/// The most cells that a [`Description`] may have.
pub const MOST_CELLS: usize = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    pub cell: u32,
    pub stone: u8,
}

/// How a game ends for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fate {
    Loss,
    Draw,
    Win,
}

/// How much a solve finds out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// Who wins, and a move that keeps it so.
    Weak,
    /// Also how soon, and a whole line of best play.
    Strong,
}

/// What best play makes of a position, for the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    pub fate: Fate,
    /// The moves left when the winner hurries and the loser delays; in a draw, those of `line`.
    pub plies: Option<usize>,
    /// Never empty.
    pub line: Vec<Move>,
}

/// Answers questions about one position, in which the game is not over.
pub trait Solver {
    fn solve(&mut self, strength: Strength, budget: &Budget) -> Result<Analysis, Stop>;

    /// What best play makes of the position if it starts with `first`, which is legal.
    fn solve_move(
        &mut self,
        first: Move,
        strength: Strength,
        budget: &Budget,
    ) -> Result<Analysis, Stop>;

    /// The best move that can be found in `time`. A win in one and a needed block are found
    /// however short the time is.
    fn choose(&mut self, time: Duration, budget: &Budget) -> Result<Move, Stop>;
}

/// A solver on bitboards, whose tables take up to `memory` bytes.
pub fn solver(game: &Description, memory: usize) -> Box<dyn Solver> {
    match game.size {
        0..=64 => sized::<1>(game, memory),
        65..=256 => sized::<4>(game, memory),
        _ => sized::<{ MOST_CELLS / 64 }>(game, memory),
    }
}

/// A solver for the position that `referee` holds, which has `empty` empty cells.
pub fn general_solver<'a>(
    referee: &'a mut dyn Referee,
    empty: usize,
    memory: usize,
) -> Box<dyn Solver + 'a> {
    // Long keys live on the heap, where the table can't count them.
    Box::new(Search::new(general::General::new(referee, empty), memory / 4))
}

fn sized<const N: usize>(game: &Description, memory: usize) -> Box<dyn Solver> {
    match &game.goal {
        Goal::Lines { lines, drop: Some((drop, floor)) } => {
            Box::new(Search::new(stacks::Stacks::<N>::new(game, lines, *drop, floor), memory))
        }
        Goal::Lines { lines, drop: None } => {
            Box::new(Search::new(scatter::Scatter::<N>::new(game, lines, memory / 4), memory / 2))
        }
        Goal::Connection(crossings) => {
            Box::new(Search::new(connection::Connection::<N>::new(game, crossings), memory))
        }
        Goal::Patterns(rules) => {
            Box::new(Search::new(patterns::Patterns::<N>::new(game, rules), memory))
        }
    }
}

impl Fate {
    pub fn opposite(self) -> Fate {
        match self {
            Fate::Loss => Fate::Win,
            Fate::Draw => Fate::Draw,
            Fate::Win => Fate::Loss,
        }
    }
}
