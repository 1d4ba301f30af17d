//! Solves two-player games in which stones are placed and stay. `moving` has all others.
//!
//! One `search::Search` serves every such game. What it knows of a game is a `rules::Rules`, and
//! `solver` picks the one that can assume the most. Rules that fit no bitboard go through a
//! `ForwardModel`.

mod bits;
mod choose;
mod connection;
mod description;
mod free_placement;
mod general;
mod gravity;
mod h_search;
mod lines;
mod maker_breaker;
pub mod moving;
mod patterns;
mod position;
mod rules;
mod search;
mod shapes;
mod solve;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bits::Bits;
pub use description::{Crossing, Description, Goal, PatternRules, Term};
pub use general::ForwardModel;
use position::Position;
use puz_base::budget::{Budget, Stop};
use rules::Rules;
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
pub struct Analysis<M = Move> {
    pub fate: Fate,
    /// The moves left when the winner hurries and the loser delays; in a draw, those of `line`.
    pub plies: Option<usize>,
    /// Never empty.
    pub line: Vec<M>,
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
    match (game.size, &game.goal) {
        // Only here is a position so cheap that a search compiled for its rules alone is quicker.
        (0..=64, Goal::Lines { lines, drop: Some((drop, floor)) }) => {
            let rules = gravity::Gravity::<1>::new(game, lines, *drop, floor);
            Box::new(Search::new(Box::new(rules), memory))
        }
        (0..=64, _) => sized::<1>(game, memory),
        (65..=256, _) => sized::<4>(game, memory),
        _ => sized::<{ MOST_CELLS / 64 }>(game, memory),
    }
}

/// A solver for the position that `forward_model` holds, which has `empty` empty cells.
pub fn general_solver<'a>(
    forward_model: &'a mut dyn ForwardModel,
    empty: usize,
    memory: usize,
) -> Box<dyn Solver + 'a> {
    // Long keys live on the heap, where the table can't count them.
    Box::new(Search::new(Box::new(general::General::new(forward_model, empty)), memory / 4))
}

/// The rules of any game on bitboards of `N` words, so that the search is compiled once for each `N`.
type AnyRules<const N: usize> = dyn Rules<Position = Position<N>, Key = [Bits<N>; 2]>;

fn sized<const N: usize>(game: &Description, memory: usize) -> Box<dyn Solver> {
    let (rules, memory): (Box<AnyRules<N>>, usize) = match &game.goal {
        Goal::Lines { lines, drop: Some((drop, floor)) } => {
            (Box::new(gravity::Gravity::new(game, lines, *drop, floor)), memory)
        }
        Goal::Lines { lines, drop: None } => {
            (Box::new(free_placement::FreePlacement::new(game, lines, memory / 4)), memory / 2)
        }
        Goal::Connection(crossings) => {
            (Box::new(connection::Connection::new(game, crossings)), memory)
        }
        Goal::Patterns(rules) => (Box::new(patterns::Patterns::new(game, rules)), memory),
    };
    Box::new(Search::new(rules, memory))
}

impl<M> Analysis<M> {
    /// The same, with the moves in another form.
    pub fn map<N>(self, convert: impl FnMut(M) -> N) -> Analysis<N> {
        let line = self.line.into_iter().map(convert).collect();
        Analysis { fate: self.fate, plies: self.plies, line }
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
