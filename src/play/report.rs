//! A match, and what is found out about it, as sentences, sheets and bare rows.

use std::collections::BTreeMap;

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::Place;
use puz_language::program::{Colour, Pick, PlaceKind};
use puz_render::{self as render, Medium, Pen, Scene, Sheet};
use puz_solver::lower::game::{Change, Made, place_name};
use rustc_hash::FxHashMap;

use super::{Analysis, Fate, Match, Move, Values};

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
    fn only_places(&self) -> bool {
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
    fn plain_sheet(&mut self, budget: &Budget) -> Result<Sheet, Failure> {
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

    fn draw_slide(&self, play: &Move, colour: Colour, scene: &mut Scene) {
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

    /// `With best play X wins after 5 moves.`
    fn forecast(&self, analysis: &Analysis) -> String {
        let mover = self.state.mover();
        let winner = match analysis.fate {
            Fate::Draw => return "With best play it is a draw.".into(),
            Fate::Win => self.player_name(mover),
            Fate::Loss => self.player_name(1 - mover),
        };
        match analysis.plies {
            Some(1) => format!("With best play {winner} wins after 1 move."),
            Some(plies) => format!("With best play {winner} wins after {plies} moves."),
            None => format!("With best play {winner} wins."),
        }
    }

    /// The sheet with the forecast and the best line. A picture numbers its moves, or if stones
    /// don't stay it marks the first.
    pub fn solved_sheet(&mut self, analysis: &Analysis, budget: &Budget) -> Result<Sheet, Failure> {
        let mut sheet = self.plain_sheet(budget)?;
        let (scene, pen) = (&mut sheet.scenes[0], Pen::found().only_in(Medium::Picture));
        if self.only_places() {
            for (index, play) in analysis.line.iter().enumerate() {
                let only = (self.state.mover() + index) % self.state.kinds().len().min(2);
                let stone = self.symbol_name(play.stone().unwrap_or(self.state.kinds()[only]));
                scene.write(play.places(self.rules)[0][0], format!("{stone}{}", index + 1), pen);
            }
        } else {
            let places = analysis.line[0].places(self.rules).concat();
            places.into_iter().for_each(|place| scene.tint(place, Colour::Blue));
            self.draw_slide(&analysis.line[0], Colour::Blue, scene);
        }
        sheet.notes[0] = format!("{} {}", self.state(), self.forecast(analysis));
        let what = if analysis.plies.is_some() { "line" } else { "move" };
        sheet.notes.push(format!("A best {what}: {}", self.names(&analysis.line).join(" ")));
        Ok(sheet)
    }

    /// The sheet with each legal move's value: on its place if it has just one, and else below.
    pub fn values_sheet(&mut self, values: &Values, budget: &Budget) -> Result<Sheet, Failure> {
        let mut sheet = self.plain_sheet(budget)?;
        let mut on_board = BTreeMap::<Place, Vec<String>>::new();
        let mut below = BTreeMap::<_, Vec<String>>::new();
        for (play, analysis) in &values.moves {
            let value = short_value(analysis.as_ref());
            match (&play.places(self.rules).concat()[..], play.first_pick(self.rules)) {
                ([place], Some(Pick::Onto)) => {
                    let stone = play.stone().map(|stone| format!("{}:", self.symbol_name(stone)));
                    on_board.entry(*place).or_default().push(stone.unwrap_or_default() + &value);
                }
                _ => {
                    let rank = analysis.as_ref().map_or(i64::MAX, rank);
                    below.entry((rank, value)).or_default().push(self.move_name(play));
                }
            }
        }
        for (place, words) in on_board {
            match &words[..] {
                [word] => sheet.scenes[0].write(place, word, Pen::found()),
                _ => sheet.scenes[0].candidates(place, words),
            }
        }
        let line = |((_, value), moves): (_, Vec<String>)| format!("{value}: {}", moves.join(" "));
        sheet.notes.extend(below.into_iter().map(line));
        if !values.moves.is_empty() {
            let counts = values.moves.iter().flat_map(|(_, it)| it).any(|it| it.plies.is_some());
            let numbers = if counts { "; a number counts the moves to the end" } else { "" };
            sheet.notes.push(format!("W wins, D draws and L loses{numbers}."));
        }
        let stopped =
            |stop| format!("{} before the moves marked ? were solved.", render::stop_words(stop));
        sheet.notes.extend(values.stop.map(stopped));
        Ok(sheet)
    }

    /// `win 5 r2c2`, or `over X` or `over tie`.
    pub fn solved_line(&self, analysis: Option<&Analysis>) -> String {
        let Some(analysis) = analysis else {
            return format!("over {}", self.winner().map_or("tie", |it| self.player_name(it)));
        };
        let plies = analysis.plies.map_or(String::new(), |plies| format!(" {plies}"));
        format!("{}{plies} {}", fate_name(analysis.fate), self.move_name(&analysis.line[0]))
    }

    /// `r1c1:D r1c2:W5`.
    pub fn values_line(&self, values: &Values) -> String {
        let entry = |(play, analysis): &(Move, Option<Analysis>)| {
            format!("{}:{}", self.move_name(play), short_value(analysis.as_ref()))
        };
        values.moves.iter().map(entry).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn names(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|play| self.move_name(play)).collect()
    }

    pub(super) fn place_names(&self, places: &[Place]) -> Vec<String> {
        places.iter().map(|&place| place_name(&self.puzzle.board, place)).collect()
    }
}

pub(super) fn fate_name(fate: Fate) -> &'static str {
    match fate {
        Fate::Win => "win",
        Fate::Draw => "draw",
        Fate::Loss => "loss",
    }
}

/// The better a move is, the lower.
fn rank(analysis: &Analysis) -> i64 {
    let speed = i64::from(u32::MAX) - analysis.plies.unwrap_or(0) as i64;
    (Fate::Draw as i64 - analysis.fate as i64) * speed
}

fn short_value(analysis: Option<&Analysis>) -> String {
    let Some(analysis) = analysis else { return "?".into() };
    let plies = analysis.plies.map_or(String::new(), |plies| plies.to_string());
    match analysis.fate {
        Fate::Win => format!("W{plies}"),
        Fate::Draw => "D".into(),
        Fate::Loss => format!("L{plies}"),
    }
}
