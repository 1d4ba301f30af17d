//! The legal moves of a game's position, as the places that a person taps.

use puz_base::source::Failure;
use puz_language::board::{Board, Direction, Place};
use puz_language::program::{Game, PlaceKind};
use puz_language::puzzle::Puzzle;
use puz_render::surface::PlaceId;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::play::Match;

#[derive(Serialize)]
pub struct Position {
    players: [String; 2],
    mover: Option<usize>,
    moves: Vec<Move>,
}

#[derive(Serialize)]
struct Move {
    name: String,
    /// What tells it from the other moves on the same places.
    label: String,
    places: Vec<Vec<PlaceId>>,
    shortcuts: Vec<PlaceId>,
}

impl Position {
    pub fn of(game: &mut Match, puzzle: &Puzzle, rules: &Game) -> Result<Position, Failure> {
        let mut moves = Vec::new();
        for play in game.legal_moves()? {
            let name = game.move_name(&play);
            let stone = play.stone().map(|stone| puzzle.program.symbols[stone.index()].clone());
            let groups = play.places(rules).into_iter();
            moves.push(Move {
                label: stone.unwrap_or(name.clone()),
                name,
                places: groups.map(|group| group.into_iter().map(PlaceId).collect()).collect(),
                shortcuts: Vec::new(),
            });
        }
        let taken = FxHashSet::from_iter(game.taken());
        add_falls(&mut moves, &puzzle.board, &|cell| !taken.contains(&cell));
        let players = [0, 1].map(|player| game.player_name(player).into());
        Ok(Position { players, mover: game.mover(), moves })
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.moves.iter().flat_map(|play| &play.places).flatten().map(|id| id.0)
    }
}

/// Where stones fall, a tap on an empty cell means the lowest one of its column. That is so if just
/// those lowest cells are the moves.
fn add_falls(moves: &mut [Move], board: &Board, is_empty: &dyn Fn(Place) -> bool) {
    let only_cell = |play: &Move| match play.places.concat()[..] {
        [PlaceId(cell)] if cell.kind == PlaceKind::Cell => Some(cell),
        _ => None,
    };
    let Some(cells) = moves.iter().map(only_cell).collect::<Option<FxHashSet<_>>>() else { return };
    let is_lowest =
        |&cell: &Place| is_empty(cell) && !board.ray(cell, Direction::DOWN).any(is_empty);
    if board.is_plain() && cells == board.cells().filter(is_lowest).collect() {
        for play in moves {
            let above = only_cell(play).into_iter().flat_map(|cell| board.ray(cell, Direction::UP));
            play.shortcuts = above.take_while(|&cell| is_empty(cell)).map(PlaceId).collect();
        }
    }
}
