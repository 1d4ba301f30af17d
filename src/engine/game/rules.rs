//! What the search needs to know of a game.

use std::hash::Hash;

use puz_base::budget::Stop;

use super::search::{Halt, Meter};
use super::{Fate, Move};

/// A result for one player: 0 for a draw, and for a win one more than the empty cells left at the
/// end. It doesn't depend on the way to a position, and a sooner win scores more.
pub type Score = i32;

/// The score of a game that ends with `left` empty cells.
#[inline]
pub fn score(fate: Fate, left: i32) -> Score {
    match fate {
        Fate::Loss => -left - 1,
        Fate::Draw => 0,
        Fate::Win => left + 1,
    }
}

/// Whether a score can be reached is always a question of one player winning in time. The other,
/// the defender, only has to hold out.
#[derive(Clone, Copy)]
pub struct Race {
    pub mover_attacks: bool,
    /// The moves, of both players, in which the attacker must win.
    pub plies: u32,
}

impl Race {
    #[inline]
    pub fn new(left: i32, target: Score) -> Race {
        Race { mover_attacks: target > 0, plies: (left + 1 - target.max(1 - target)).max(0) as u32 }
    }

    /// How many of those moves the player to move has, and how many the other.
    #[inline]
    pub fn turns(self) -> [u32; 2] {
        [self.plies.div_ceil(2), self.plies / 2]
    }

    /// 0 for the player to move, and 1 for the other.
    #[inline]
    pub fn attacker(self) -> usize {
        usize::from(!self.mover_attacks)
    }
}

pub enum After<Position> {
    Open(Position),
    /// The score of the player who moved.
    Over(Score),
}

pub enum Evaluation<Key> {
    /// Whether the player to move reaches the target.
    Known(bool),
    /// Positions with equal keys have equal scores.
    Open(Key),
}

/// A move, and how promising it is. Higher ranks are tried first.
pub type Ranked = (i64, Move);

/// What the search may assume of a kind of game, and how it should go about it.
pub struct Tuning {
    /// Whether a game is only ever won by the player who has just moved.
    pub mover_wins: bool,
    /// Whether positions are so cheap that all children should be looked up before any is searched.
    pub looks_ahead: bool,
    /// How many positions may pass between two looks at the clock.
    pub pace: u64,
}

pub trait Rules {
    type Position: Clone;
    type Key: Clone + Default + Eq + Hash;

    fn tuning(&self) -> Tuning;

    fn start(&self) -> Self::Position;

    /// The number of empty cells.
    fn left(&self, position: &Self::Position) -> i32;

    /// Adds every legal move. There is at least one.
    fn moves(&mut self, position: &Self::Position, moves: &mut Vec<Ranked>) -> Result<(), Stop>;

    /// A position without a legal move is over.
    fn play(
        &mut self,
        position: &Self::Position,
        play: Move,
    ) -> Result<After<Self::Position>, Stop>;

    /// What is plain without a search. The target is at most that of a win in one, and above that
    /// of a loss in one.
    fn evaluate(
        &mut self,
        position: &Self::Position,
        target: Score,
    ) -> Result<Evaluation<Self::Key>, Stop>;

    /// After an open evaluation: adds moves of which one reaches the target if any move does, or
    /// gives true if the target is reached for certain.
    fn candidates(
        &mut self,
        position: &Self::Position,
        _target: Score,
        moves: &mut Vec<Ranked>,
    ) -> Result<bool, Stop> {
        self.moves(position, moves).map(|()| false)
    }

    /// Added to the rank of the move that led to this position, if the rules look ahead.
    fn promise(&self, _position: &Self::Position) -> i64 {
        0
    }

    /// Tries to prove, by way of an easier game, that a player (0 for the one
    /// to move) can never win.
    fn cannot_win(
        &mut self,
        _position: &Self::Position,
        _player: usize,
        _meter: &mut Meter,
    ) -> Result<bool, Halt> {
        Ok(false)
    }
}
