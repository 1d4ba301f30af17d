//! What the page asks while a file is being typed.

use std::ops::Range;

use serde_json::{Value as Json, json};

use super::{NAME, load, view};
use crate::budget::Budget;
use crate::check::library;
use crate::editor::Document;
use crate::play::Match;
use crate::puzzle::Puzzle;
use crate::render::{Lattice, Sheet};
use crate::source::{Failure, NoFiles};

fn document<'a>(text: &'a str, budget: &'a Budget) -> Document<'a> {
    Document { name: NAME, text, files: &NoFiles, budget }
}

fn byte_offset(text: &str, units: usize) -> usize {
    let mut seen = 0;
    let reached = text.char_indices().find(|(_, character)| {
        seen += character.len_utf16();
        seen > units
    });
    reached.map_or(text.len(), |(offset, _)| offset)
}

fn ranged(text: &str, range: Range<usize>, mut reply: Json) -> Json {
    let units = |offset| text.get(..offset).unwrap_or(text).encode_utf16().count();
    (reply["from"], reply["to"]) = (json!(units(range.start)), json!(units(range.end)));
    reply
}

/// The text's problems and, if it has none, its board.
pub fn inspect(text: &str, budget: &Budget) -> Result<Json, Failure> {
    let problems = document(text, budget).problems().into_iter();
    let problems: Vec<_> = problems
        .map(|problem| {
            ranged(text, problem.range, json!({"message": problem.message, "hint": problem.hint}))
        })
        .collect();
    let board = if problems.is_empty() {
        load(text, budget).and_then(|puzzle| board(&puzzle, budget)).ok()
    } else {
        None
    };
    Ok(json!({"problems": problems, "board": board}))
}

fn board(puzzle: &Puzzle, budget: &Budget) -> Result<Json, Failure> {
    let (sheet, game) = match &puzzle.program.game {
        Some(rules) => {
            let mut game = Match::new(puzzle, budget)?;
            let players = [0, 1].map(|player| game.player_name(player));
            let stones = if rules.moves.choices.is_some() { &players[..] } else { &[] };
            (
                game.sheet(budget)?,
                json!({"mover": game.mover(), "players": players, "stones": stones}),
            )
        }
        None => (Sheet::of_puzzle(puzzle, budget)?, Json::Null),
    };
    let is_hexagonal = sheet.scenes.iter().any(|scene| scene.lattice == Lattice::Hexagons);
    let lines = puzzle.sources.files.iter().flat_map(|file| file.text.lines());
    let marks: Vec<_> =
        lines.filter_map(|line| line.strip_prefix("mark ")).map(str::trim).collect();
    Ok(json!({
        "view": view(sheet),
        "rows": puzzle.board.height,
        "columns": puzzle.board.width,
        "hexagons": is_hexagonal,
        "title": puzzle.program.settings.title,
        "marks": marks,
        "game": game,
    }))
}

pub fn complete(text: &str, offset: usize, budget: &Budget) -> Json {
    let (range, completions) = document(text, budget).completions(byte_offset(text, offset));
    let options = completions.into_iter().map(
        |completion| json!({"word": completion.word, "documentation": completion.documentation}),
    );
    ranged(text, range, json!({"options": Json::from_iter(options)}))
}

pub fn hover(text: &str, offset: usize, budget: &Budget) -> Json {
    let found = document(text, budget).hover(byte_offset(text, offset));
    found.map_or(json!({}), |(range, documentation)| {
        ranged(text, range, json!({"documentation": documentation}))
    })
}

/// The comments that open a file and the genres that it uses.
pub fn describe(text: &str) -> Json {
    let opening = |text: &str| {
        let lines = text.lines().map_while(|line| line.strip_prefix("//"));
        Vec::from_iter(lines.map(|line| line.trim_start_matches('/').trim())).join(" ")
    };
    let used = text.lines().filter_map(|line| library::source(line.strip_prefix("use ")?.trim()));
    let rules: Vec<_> = used.map(opening).collect();
    json!({"rules": if rules.is_empty() { opening(text) } else { rules.join(" ") }})
}
