//! The position of a match, as sentences, sheets and bare rows.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::Place;
use puz_language::program::{Colour, Pick, PlaceKind};
use puz_render::{Pen, Scene, Sheet};
use puz_solver::lower::game::{Change, Made, place_name};
use rustc_hash::FxHashMap;

use super::{Match, Move};

/// A longer list of places is only marked on the board.
const MOST_PLACES_NAMED: usize = 24;

impl Match<'_> {
    /// `X to move.` or `X wins: k in a row.`
    pub fn state(&self) -> String {
        let mover = self.state.mover();
        match self.state.ending() {
            Some(ending) => ending.sentence(self.puzzle, self.rules, mover),
            None => format!("{} to move.", self.player_name(mover)),
        }
    }

    /// Whether each move is one stone on a cell, so that there is nothing else to show of it.
    pub(super) fn only_places(&self) -> bool {
        self.rules.placing(&self.puzzle.program).is_some()
    }

    /// The cells that one move covered together, unless a later move has changed one of them.
    fn pieces(&self) -> Vec<Vec<Place>> {
        let (mut pieces, mut piece_at) = (Vec::new(), FxHashMap::default());
        for Made { play, changes, .. } in self.made_since(0) {
            for piece in changes.iter().filter_map(|change| piece_at.remove(&change.place)) {
                pieces[piece] = Vec::new();
            }
            let covered = play.places(self.rules).into_iter().next().unwrap_or_default();
            let is_filled = |place: &Place| changes.iter().any(|change| change.place == *place);
            if play.first_pick(self.rules) == Some(Pick::Onto)
                && covered.len() > 1
                && covered.iter().all(|place| place.kind == PlaceKind::Cell && is_filled(place))
            {
                piece_at.extend(covered.iter().map(|&cell| (cell, pieces.len())));
                pieces.push(covered);
            }
        }
        pieces.retain(|piece: &Vec<Place>| !piece.is_empty());
        pieces
    }

    /// The board and its state, with the stones that ended the game marked.
    pub(super) fn plain_sheet(&mut self, budget: &Budget) -> Result<Sheet, Failure> {
        let (stones, mover) = (self.state.stones(), self.rules.players[self.state.mover()]);
        let mut scene = Scene::of_position(self.puzzle, &stones, &self.pieces(), mover, budget)?;
        let deciding = self.state.deciding_places();
        deciding.iter().for_each(|&place| scene.highlight(place, Colour::Green));
        let mut sheet = Sheet::of_scene(self.puzzle, scene);
        sheet.notes.push(self.state());
        if (1..=MOST_PLACES_NAMED).contains(&deciding.len()) {
            sheet.notes.push(format!("Decided by {}.", self.place_names(&deciding).join(" ")));
        }
        let is_open = self.mover().is_some();
        if let (Some(score), Some([first, second]), true) =
            (&self.rules.score, self.state.scores()?, is_open)
        {
            let ([one, other], what) = ([0, 1].map(|it| self.player_name(it)), &score.sentence);
            sheet.notes.push(format!("Score in {what}: {one} {first}, {other} {second}."));
        }
        Ok(sheet)
    }

    /// The same, with what the last move changed.
    pub fn sheet(&mut self, budget: &Budget) -> Result<Sheet, Failure> {
        let mut sheet = self.plain_sheet(budget)?;
        if let Some(made) = self.last_move().filter(|_| !self.only_places()) {
            let deciding = self.state.deciding_places();
            let changed = made.changes.iter().map(|change| change.place);
            for place in changed.filter(|place| !deciding.contains(place)) {
                // Text could mark an edge only by the cells beside it.
                match place.kind {
                    PlaceKind::Cell => sheet.scenes[0].highlight(place, Colour::Yellow),
                    _ => sheet.scenes[0].tint(place, Colour::Yellow),
                }
            }
            self.draw_slide(&made.play, Colour::Orange, &mut sheet.scenes[0]);
            sheet.notes.push(self.account(&made));
        }
        Ok(sheet)
    }

    pub(super) fn draw_slide(&self, play: &Move, colour: Colour, scene: &mut Scene) {
        if play.first_pick(self.rules) == Some(Pick::From) {
            let places = play.places(self.rules);
            scene.arrow(places[0][0], places[1][0], colour);
        }
    }

    /// `X played r3c4, which turned r4c4.`
    fn account(&self, made: &Made) -> String {
        let player = self.player_name(made.player);
        if made.play.kind.is_none() {
            return format!("{player} had to pass.");
        }
        let (nobody, own) = (self.rules.nobody, made.play.places(self.rules));
        let mover = self.rules.players[made.player];
        let (from, to) = match made.play.first_pick(self.rules) {
            Some(Pick::From) => (Some(own[0][0]), Some(own[1][0])),
            _ => (None, None),
        };
        let verb = |&Change { place, before, after }: &Change| match (before, after) {
            _ if from == Some(place) => None,
            _ if before == nobody && own.iter().flatten().any(|&it| it == place) => None,
            _ if to == Some(place) => Some("captured"),
            _ if before == nobody && after == mover => Some("claimed"),
            _ if before == nobody => Some("filled"),
            _ if after == nobody => Some("removed"),
            _ => Some("turned"),
        };
        let clause = |wanted| {
            let changes = made.changes.iter().filter(|change| verb(change) == Some(wanted));
            let places = Vec::from_iter(changes.map(|change| change.place));
            match places.len() {
                0 => None,
                1..=MOST_PLACES_NAMED => {
                    Some(format!("{wanted} {}", self.place_names(&places).join(" ")))
                }
                many => Some(format!("{wanted} {many} places")),
            }
        };
        let verbs = ["captured", "removed", "turned", "claimed", "filled"];
        let clauses = Vec::from_iter(verbs.into_iter().filter_map(clause));
        let which = if clauses.is_empty() { "" } else { ", which " };
        format!("{player} played {}{which}{}.", self.move_name(&made.play), clauses.join(" and "))
    }

    /// The sheet for someone who is about to type a move: with the numbers of the rows and
    /// columns, and the last move marked.
    pub fn sheet_for_player(&mut self, budget: &Budget) -> Result<Sheet, Failure> {
        let mut sheet = self.sheet(budget)?;
        let (board, scene) = (&self.puzzle.board, &mut sheet.scenes[0]);
        for row in 0..board.height {
            scene.write(
                Place { x: -1, ..Place::cell(row, 0) },
                (row + 1).to_string(),
                Pen::default(),
            );
        }
        for column in 0..board.width {
            let above = Place { y: -1, ..Place::cell(0, column) };
            scene.write(above, (column + 1).to_string(), Pen::default());
        }
        if let Some(last) =
            self.last_move().filter(|_| self.only_places() && self.mover().is_some())
        {
            scene.highlight(last.changes[0].place, Colour::Yellow);
        }
        if self.rules.passes && self.legal_moves()? == [Move::pass()] {
            sheet.notes.push("There is no move, so type `pass`.".into());
        }
        Ok(sheet)
    }

    /// The cells as rows of `.` and stones, with spaces only if a stone's name is long.
    pub fn rows(&self) -> Vec<String> {
        let board = &self.puzzle.board;
        let is_long = self.state.kinds().iter().any(|&it| self.symbol_name(it).chars().count() > 1);
        let mut tokens = vec!["."; board.height * board.width];
        for (cell, stone) in
            self.state.stones().into_iter().filter(|it| it.0.kind == PlaceKind::Cell)
        {
            board.cell_index(cell).into_iter().for_each(|at| tokens[at] = self.symbol_name(stone));
        }
        tokens.chunks(board.width).map(|row| row.join(if is_long { " " } else { "" })).collect()
    }

    pub(super) fn names(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|play| self.move_name(play)).collect()
    }

    pub(super) fn place_names(&self, places: &[Place]) -> Vec<String> {
        places.iter().map(|&place| place_name(&self.puzzle.board, place)).collect()
    }
}
