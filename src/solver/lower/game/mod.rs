//! A game's position under its rules, and the choice of engine for it.
//!
//! If stones are only put on cells and stay there, `placing` finds the narrowest solver that
//! fits, on a board of any size. Every other game is `moving`'s. A `State` is either.

mod ending;
mod moving;
mod notation;
mod placing;

use std::time::Duration;

pub use ending::Ending;
pub use notation::{Move, place_name};
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure};
use puz_engine::game::{self, Strength};
use puz_language::board::Place;
use puz_language::eval::Fault;
use puz_language::program::{Game, MoveUse, SymbolId};
use puz_language::puzzle::Puzzle;

pub type Analysis = game::Analysis<Move>;

/// A legal move, or else why a text names none, without a span.
pub type Found = Result<Move, Diagnostic>;

/// A move that has been made.
#[derive(Clone, Debug)]
pub struct Made {
    pub play: Move,
    pub player: usize,
    /// Each place at most once.
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub place: Place,
    pub before: SymbolId,
    pub after: SymbolId,
}

/// A position, with the moves that led to it. Players go by number: 0 moves first.
pub trait State {
    /// Whose turn it is, or would be.
    fn mover(&self) -> usize;

    fn ending(&self) -> Option<Ending>;

    /// The stones that ended the game, in reading order, if the rule points at some.
    fn deciding_places(&mut self) -> Vec<Place>;

    /// Each player's, if the game has a score.
    fn scores(&mut self) -> Result<Option<[i64; 2]>, Failure>;

    fn stones(&self) -> Vec<(Place, SymbolId)>;

    /// The kinds of stone in the game.
    fn kinds(&self) -> &[SymbolId];

    /// How many moves have been made, those of the file included.
    fn played(&self) -> usize;

    fn made(&self, index: usize) -> Made;

    fn legal_moves(&mut self) -> Result<Vec<Move>, Failure>;

    fn find(&mut self, written: &MoveUse) -> Result<Found, Failure>;

    /// The move that a column, counted from 1, names by itself, if it can name one.
    fn find_in_column(
        &mut self,
        _column: u64,
        _stone: Option<SymbolId>,
    ) -> Result<Option<Found>, Failure> {
        Ok(None)
    }

    /// How a move is typed.
    fn notation(&mut self) -> String;

    /// Makes a legal move. If that fails, the position is unchanged.
    fn play(&mut self, play: &Move) -> Result<(), Failure>;

    fn undo(&mut self);

    /// Whether an order of moves was found that gives the file's picture. Fails if there is none.
    fn is_reachable(&mut self) -> Result<bool, Failure>;

    /// Lines that say how the engine holds the rules, and which of them didn't compile.
    fn method(&mut self) -> Vec<String>;

    // The rest are only for a game that is not over.

    /// Adds the sequences of `depth` moves to `count`, which holds those found so far if it stops.
    fn count(&mut self, depth: usize, count: &mut u64) -> Result<(), Failure>;

    fn solve(&mut self, strength: Strength) -> Result<Analysis, Failure>;

    /// Gives each of some legal moves what best play makes of it, in order.
    fn solve_moves(
        &mut self,
        moves: &mut [(Move, Option<Analysis>)],
        strength: Strength,
    ) -> Result<(), Failure>;

    /// The best move that can be found in `time`.
    fn choose(&mut self, time: Duration) -> Result<Move, Failure>;
}

/// The position after the file's start or picture, and its `moves`.
pub fn set_up<'a>(
    puzzle: &'a Puzzle,
    rules: &'a Game,
    budget: &Budget,
) -> Result<Box<dyn State + 'a>, Failure> {
    let mut state: Box<dyn State> = match rules.placing(&puzzle.program) {
        Some(rule) => Box::new(placing::Position::pictured(puzzle, rules, rule, budget)?),
        None => Box::new(moving::Position::new(puzzle, rules, budget)?),
    };
    for written in &puzzle.program.settings.moves {
        let play = state.find(written)?;
        state.play(&play.map_err(|why| Diagnostic { span: Some(written.span), ..why })?)?;
    }
    Ok(state)
}

/// What is undefined offers no move, and changes nothing.
fn defined<T>(result: Result<T, Fault>) -> Result<Option<T>, Failure> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Fault::Undefined(_)) => Ok(None),
        Err(Fault::Fatal(failure)) => Err(failure),
    }
}
