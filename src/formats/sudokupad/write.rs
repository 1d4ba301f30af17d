//! Writes any puzzle of digits in SudokuPad's own format, which draws what it can't state.

use puz_base::source::Diagnostic;
use puz_language::board::{Domain, Place};
use puz_language::program::{PlaceKind, Position, Type};
use puz_language::puzzle::Puzzle;
use puz_render::{Glyph, place_kind};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

use super::draw::Canvas;
use super::fog;
use crate::carried;
use crate::export::Target;
use crate::link::payload;
use crate::playable::{Entries, Play};

/// The name of the answer that a player types: the first layer of numbers on cells, or a report.
fn typed_layer(puzzle: &Puzzle) -> Option<&str> {
    let is_of_numbers = |domain: &Domain| match domain {
        Domain::Listed(values) => values[0].as_number().is_some(),
        domain => matches!(domain, Domain::Range(..)),
    };
    let layers =
        puzzle.program.layers.iter().zip(&puzzle.board.layers).filter(|(layer, layout)| {
            layer.in_answer
                && is_of_numbers(&layout.domain)
                && layout.places.first().is_some_and(|it| it.kind == PlaceKind::Cell)
        });
    let reports = puzzle.program.reports.iter();
    let reports = reports.filter(|it| {
        it.value.value_type == Type::Number && place_kind(&it.places.value_type) == PlaceKind::Cell
    });
    layers.map(|(layer, _)| &*layer.name).chain(reports.map(|report| &*report.name)).next()
}

pub fn admit(puzzle: &Puzzle) -> Result<(), Diagnostic> {
    let what = if !matches!(puzzle.board.kind, puz_language::grid::Kind::Squares(_)) {
        puzzle.board.description()
    } else if typed_layer(puzzle).is_none() {
        "a puzzle whose answer is not a digit in each cell"
    } else {
        return Ok(());
    };
    Err(Target::Sudokupad.refusal(what, None).hint("`--to penpa` writes any kind of answer"))
}

pub fn write(mut play: Play) -> String {
    let (puzzle, board) = (play.puzzle, &play.puzzle.board);
    let entries = take_entries(&mut play);
    let text = |cell: Place| entries.texts.get(&board.point(cell));
    let long = entries.texts.values().find(|text| text.chars().count() > 1);
    if let Some(long) = long.filter(|_| play.solved.take().is_some()) {
        play.remarks.push(format!(
            "The link has no answer check, because a cell of SudokuPad can't hold {long}."
        ));
    }
    // The conflict checker is told of a set of cells only if the solution has no repeat in it.
    let is_house = |cells: &[Place]| {
        let texts = FxHashSet::from_iter(cells.iter().filter_map(|&cell| text(cell)));
        play.solved.is_some() && texts.len() == cells.len()
    };
    let has_houses = board.holes.iter().all(|hole| !hole)
        && board.row_lines().iter().chain(&board.column_lines()).all(|line| is_house(line));
    let regions = board.regions.iter().map(|region| Vec::from_iter(region.places()));
    let regions =
        Vec::from_iter(regions.filter(|it| is_house(it)).map(|it| positions(it.into_iter())));

    let cell_at = |index| board.cell_at_index(index);
    let square = |index| match text(cell_at(index))
        .filter(|_| entries.givens.contains(&board.point(cell_at(index))))
    {
        Some(given) => json!({ "value": given }),
        None => json!({}),
    };
    let cells = Vec::from_iter((0..board.height * board.width).map(square));
    let mut json = json!({ "cellSize": 64, "cells": Vec::from_iter(cells.chunks(board.width)), "regions": regions });
    let lights = Vec::from_iter(board.marks.iter().zip(0..).filter(|(mark, _)| {
        let statement = puzzle.program.declarations.mark(mark.kind).statement;
        puzzle.program.mark_kinds[mark.kind.index()].name == fog::MARK
            && !puzzle.program.declarations.is_users(statement)
    }));
    if puzzle.program.declarations.library_files().any(|(_, name)| name == fog::FILE) {
        json["foglight"] =
            positions(lights.iter().flat_map(|(mark, _)| mark.arguments[0].flat_places()));
    }
    let mut canvas = Canvas::new(&play.scene);
    for item in &play.scene.items {
        let is_given = matches!(&item.glyph, Glyph::Text { at, position: Position::Centre, .. } if entries.givens.contains(at));
        let is_light = lights.iter().any(|(_, index)| item.pen.mark == Some(*index));
        if !(is_light || is_given && item.pen.mark.is_none()) {
            canvas.draw(item);
        }
    }
    canvas.finish(&mut json);

    let settings = &puzzle.program.settings;
    // SudokuPad would otherwise guess the chess rules from the prose.
    json["metadata"] = json!({
        "title": settings.title.as_deref().unwrap_or_default(),
        "author": settings.author.as_deref().unwrap_or_default(),
        "rules": inert(&play.prose.join("\n")),
        "norowcol": !has_houses,
        "antiknight": false,
        "antiking": false,
    });
    if play.solved.is_some() {
        let symbol = |index| text(cell_at(index)).map_or("?".into(), |text| text.to_lowercase());
        json["metadata"]["solution"] = String::from_iter((0..cells.len()).map(symbol)).into();
    }
    // The site keeps a player's progress under this.
    json["id"] = format!("puz{}", carried::checksum(&json.to_string())).into();
    if let Some(text) = play.carried_text() {
        json["metadata"]["puz"] = carried::stamp(&text, &json.to_string());
    }
    format!("https://sudokupad.app/scl{}", payload::compress(&json.to_string()))
}

/// The entries of the typed layer, and of others on the cells that it leaves, as linked boards have.
fn take_entries(play: &mut Play) -> Entries {
    let (name, mut all) = (typed_layer(play.puzzle).unwrap_or_default(), Entries::default());
    let is_kin = |other: &str| {
        other == name || name.contains('.') && other.rsplit('.').next() == name.rsplit('.').next()
    };
    for layer in play.layers {
        if is_kin(layer.name) {
            let entries = play.entries(layer);
            all.givens.extend(entries.givens);
            all.texts.extend(entries.texts);
        } else if play.solved.is_some() {
            play.leave_unchecked(layer.name);
        }
    }
    all
}

pub(super) fn positions(cells: impl Iterator<Item = Place>) -> Json {
    cells.map(|cell| json!([cell.row() - 1, cell.column() - 1])).collect()
}

/// SudokuPad makes links of some Markdown, and a new line of `\n`. A character of no width stops it.
fn inert(prose: &str) -> String {
    prose
        .replace("](", "]\u{200b}(")
        .replace("<http", "<\u{200b}http")
        .replace("\\n", "\\\u{200b}n")
}
