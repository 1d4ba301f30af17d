//! A match, and what is found out about it, as JSON.

use puz_base::source::Failure;
use puz_language::board::Place;
use puz_language::program::{Pick, PlaceKind, SymbolId};
use puz_render::json;
use puz_solver::lower::game::{Change, place_name};
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::study::fate_name;
use super::{Analysis, Match, Move, Values};

impl Match<'_> {
    /// The keys that every report on a position has, and then `more`.
    fn reply(&mut self, more: Json) -> Result<Json, Failure> {
        let (rules, deciding) = (self.rules, self.state.deciding_places());
        let ending = self.state.ending().map(|ending| EndingJson {
            rule: (ending.rule.map(|rule| &rules.outcomes[rule].sentence))
                .or(ending.scores.and(rules.score.as_ref()).map(|score| &score.sentence)),
            cells: self.place_names(&deciding),
        });
        let [to_move, winner] = [self.mover(), self.winner()].map(|it| Some(self.player_name(it?)));
        let scores = self.state.scores()?.map(|scores| {
            (0..2).map(|it| (self.player_name(it).to_string(), scores[it].into())).collect()
        });
        let state = StateJson { to_move, winner, scores };
        Ok(json::join([json::of(&state), json::of(&ending), more]))
    }

    pub fn json(&mut self) -> Result<Json, Failure> {
        let beside = self.state.stones().into_iter().filter(|it| it.0.kind != PlaceKind::Cell);
        let entry = |(place, stone)| {
            (place_name(&self.puzzle.board, place), self.symbol_name(stone).into())
        };
        let stone = |it: SymbolId| (it != self.rules.nobody).then(|| self.symbol_name(it));
        let change = |Change { place, before, after }| ChangeJson {
            place: self.place_json(place),
            before: stone(before),
            after: stone(after),
        };
        let board = BoardJson {
            moves: self.made_since(0).map(|made| self.move_name(&made.play)).collect(),
            board: self.rows(),
            other_places: beside.map(entry).collect(),
            changes: self
                .last_move()
                .into_iter()
                .flat_map(|made| made.changes)
                .map(change)
                .collect(),
        };
        self.reply(json::of(&board))
    }

    /// The key `legal_moves`.
    pub fn legal_moves_json(&mut self) -> Result<Json, Failure> {
        let (moves, rules) = (self.legal_moves()?, self.rules);
        let places =
            |places: Vec<Place>| places.into_iter().map(|it| self.place_json(it)).collect();
        let entry = |play: &Move| LegalJson {
            r#move: self.move_name(play),
            kind: match play.first_pick(rules) {
                Some(Pick::Onto) => "put",
                Some(Pick::From) => "slide",
                Some(_) => "choose",
                None => "pass",
            },
            rule: play.kind.and_then(|kind| rules.moves[kind].sentence.as_ref()),
            places: play.places(rules).into_iter().map(places).collect(),
            stone: play.stone().map(|stone| self.symbol_name(stone)),
        };
        Ok(json::of(&LegalMovesJson { legal_moves: moves.iter().map(entry).collect() }))
    }

    fn place_json(&self, place: Place) -> PlaceJson {
        let board = &self.puzzle.board;
        let spot = board.spot(board.point(place));
        PlaceJson { place: place_name(board, place), x: spot.x, y: spot.y }
    }

    /// Without an analysis, the game is over or the solve was stopped.
    pub fn solved_json(&mut self, analysis: Option<&Analysis>) -> Result<Json, Failure> {
        self.reply(json::of(&SolvedJson {
            value: analysis.map(|it| fate_name(it.fate)),
            plies: analysis.and_then(|it| it.plies),
            best: analysis.map(|it| self.move_name(&it.line[0])),
            best_line: analysis.map(|it| self.names(&it.line)),
        }))
    }

    pub fn values_json(&mut self, values: &Values) -> Result<Json, Failure> {
        let entry = |(play, analysis): &(Move, Option<Analysis>)| MoveJson {
            r#move: self.move_name(play),
            value: analysis.as_ref().map(|it| fate_name(it.fate)),
            plies: analysis.as_ref().and_then(|it| it.plies),
        };
        self.reply(json::of(&ValuesJson { moves: values.moves.iter().map(entry).collect() }))
    }
}

#[derive(Serialize)]
struct StateJson<'a> {
    to_move: Option<&'a str>,
    winner: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scores: Option<Map<String, Json>>,
}

#[derive(Serialize)]
struct EndingJson<'a> {
    rule: Option<&'a String>,
    cells: Vec<String>,
}

#[derive(Serialize)]
struct BoardJson<'a> {
    moves: Vec<String>,
    board: Vec<String>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    other_places: Map<String, Json>,
    changes: Vec<ChangeJson<'a>>,
}

/// With its middle on the page, in units of a square cell's side.
#[derive(Serialize)]
struct PlaceJson {
    place: String,
    x: f32,
    y: f32,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    #[serde(flatten)]
    place: PlaceJson,
    before: Option<&'a str>,
    after: Option<&'a str>,
}

#[derive(Serialize)]
struct LegalMovesJson<'a> {
    legal_moves: Vec<LegalJson<'a>>,
}

#[derive(Serialize)]
struct LegalJson<'a> {
    r#move: String,
    kind: &'static str,
    rule: Option<&'a String>,
    places: Vec<Vec<PlaceJson>>,
    stone: Option<&'a str>,
}

#[derive(Serialize)]
struct SolvedJson {
    value: Option<&'static str>,
    plies: Option<usize>,
    best: Option<String>,
    best_line: Option<Vec<String>>,
}

#[derive(Serialize)]
struct ValuesJson {
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    r#move: String,
    value: Option<&'static str>,
    plies: Option<usize>,
}
