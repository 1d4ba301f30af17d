//! Any game at all, on a board of any size, by asking a forward model.

use puz_base::budget::Stop;
use smallvec::SmallVec;

use super::rules::{After, Evaluation, Ranked, Rules, Score, Tuning, score};
use super::{Fate, Move};

/// Holds a position, and knows the rules.
pub trait ForwardModel {
    /// Adds every legal move with a rank. Higher ranks are tried first.
    fn moves(&mut self, moves: &mut Vec<(i64, Move)>) -> Result<(), Stop>;

    /// Adds legal moves among which are all that win at once.
    fn finishers(&mut self, moves: &mut Vec<Move>) -> Result<(), Stop>;

    fn is_legal(&mut self, play: Move) -> Result<bool, Stop>;

    /// Makes a legal move, and gives the mover's fate if it ends the game. If it fails, the move
    /// isn't made.
    fn play(&mut self, play: Move) -> Result<Option<Fate>, Stop>;

    fn undo(&mut self);
}

/// Leaves the forward model's position as it found it.
pub struct General<'a> {
    forward_model: &'a mut dyn ForwardModel,
    left: i32,
    /// The moves that the forward model has made since the start.
    made: Vec<Move>,
    /// The last moves that won at once. What beats one move usually beats the next.
    killers: [Option<Move>; 2],
}

#[derive(Clone)]
pub struct Position {
    moves: SmallVec<[Move; 6]>,
    left: i32,
}

impl<'a> General<'a> {
    pub fn new(forward_model: &'a mut dyn ForwardModel, empty: usize) -> General<'a> {
        General { forward_model, left: empty as i32, made: Vec::new(), killers: [None; 2] }
    }

    fn back_to(&mut self, ply: usize) {
        self.made.drain(ply..).for_each(|_| self.forward_model.undo());
    }

    fn go_to(&mut self, position: &Position) -> Result<(), Stop> {
        let shared = self.made.iter().zip(&position.moves).take_while(|(a, b)| a == b).count();
        self.back_to(shared);
        for &play in &position.moves[shared..] {
            self.forward_model.play(play)?;
            self.made.push(play);
        }
        Ok(())
    }

    fn wins(&mut self, play: Move) -> Result<bool, Stop> {
        let fate = self.forward_model.play(play)?;
        self.forward_model.undo();
        Ok(fate == Some(Fate::Win))
    }

    fn wins_at_once(&mut self) -> Result<bool, Stop> {
        for killer in self.killers.into_iter().flatten() {
            if self.forward_model.is_legal(killer)? && self.wins(killer)? {
                return Ok(true);
            }
        }
        let mut finishers = Vec::new();
        self.forward_model.finishers(&mut finishers)?;
        for play in finishers {
            if self.wins(play)? {
                self.killers = [Some(play), self.killers[0]];
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Drop for General<'_> {
    fn drop(&mut self) {
        self.back_to(0);
    }
}

impl Rules for General<'_> {
    type Position = Position;
    type Key = SmallVec<[Move; 6]>;

    fn tuning(&self) -> Tuning {
        Tuning { mover_wins: false, looks_ahead: false, pace: 1 }
    }

    fn start(&self) -> Position {
        Position { moves: SmallVec::new(), left: self.left }
    }

    fn left(&self, position: &Position) -> i32 {
        position.left
    }

    fn moves(&mut self, position: &Position, moves: &mut Vec<Ranked>) -> Result<(), Stop> {
        self.go_to(position)?;
        self.forward_model.moves(moves)
    }

    fn play(&mut self, position: &Position, play: Move) -> Result<After<Position>, Stop> {
        self.go_to(position)?;
        let fate = self.forward_model.play(play)?;
        self.made.push(play);
        let left = position.left - 1;
        Ok(match fate {
            Some(fate) => After::Over(score(fate, left)),
            None => After::Open(Position { moves: self.made[..].into(), left }),
        })
    }

    fn evaluate(
        &mut self,
        position: &Position,
        target: Score,
    ) -> Result<Evaluation<Self::Key>, Stop> {
        self.go_to(position)?;
        let wins = self.wins_at_once()?;
        if wins || target == position.left {
            return Ok(Evaluation::Known(wins));
        }
        let mut key = position.moves.clone();
        key.sort_unstable();
        Ok(Evaluation::Open(key))
    }
}
