//! Cells and nothing else, on one line or in rows, for other programs to read.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Pictured, Place, Solution, Value};
use puz_language::program::{ClueSite, PlaceKind};
use puz_language::puzzle::Puzzle;
use puz_tools::solve::Status;

use super::answer::{self, AnswerLayer};
use super::words::value_words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Line,
    Rows { spaced: bool },
}

/// Whether the puzzle's picture of clues has spaces between its tokens.
pub fn is_spaced(puzzle: &Puzzle) -> bool {
    puzzle.board.picture(Pictured::Clues(ClueSite::Cells)).is_none_or(|picture| picture.spaced)
}

/// Adds the answer's layers, one after another, with no line break at the end.
pub fn solution(
    puzzle: &Puzzle,
    solution: &Solution,
    layout: Layout,
    budget: &Budget,
    text: &mut String,
) -> Result<(), Failure> {
    let mut tables = Vec::new();
    for layer in answer::layers(puzzle, solution, budget)? {
        match layer.kind {
            _ if let Some(segments) = layer.segments(puzzle) => {
                let word = |(name, value): (String, &Value)| match value {
                    Value::Truth(_) => name,
                    _ => format!("{name}={}", entry(puzzle, value)),
                };
                tables.push(Vec::from_iter(segments.into_iter().map(word)).join(" "));
            }
            Some(kind) => {
                tables.extend(
                    puzzle.board.tables_of(layer.name, kind).into_iter().map(|(_, rows)| {
                        join(&rows, layout, &|place| token(puzzle, &layer, place))
                    }),
                )
            }
            None => tables.extend(layer.values.iter().map(|value| entry(puzzle, value))),
        }
    }
    tables.retain(|table| !table.is_empty());
    *text += &tables.join(if layout == Layout::Line { " " } else { "\n" });
    Ok(())
}

/// The clues on cells, as they were typed.
pub fn clues(puzzle: &Puzzle, layout: Layout) -> String {
    let token = |cell| puzzle.board.clues.get(&cell).map(|clue| puzzle.clue_text(clue));
    puzzle
        .board
        .tables(PlaceKind::Cell)
        .iter()
        .map(|(_, rows)| join(rows, layout, &token))
        .collect()
}

fn token(puzzle: &Puzzle, layer: &AnswerLayer, place: Place) -> Option<String> {
    match layer.part_at(place) {
        Some(part) => Some(match part.piece {
            Some(piece) => puzzle.board.pieces[piece].name.clone(),
            None => layer.get(place)?.as_number()?.to_string(),
        }),
        None => Some(entry(puzzle, layer.get(place)?)),
    }
}

fn entry(puzzle: &Puzzle, value: &Value) -> String {
    match value {
        Value::Truth(holds) => if *holds { "#" } else { "." }.into(),
        _ => value_words(puzzle, value),
    }
}

fn join(rows: &[Vec<Place>], layout: Layout, token: &dyn Fn(Place) -> Option<String>) -> String {
    let row =
        |row: &Vec<Place>| row.iter().map(|&place| token(place).unwrap_or(".".into())).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(row).collect();
    let wide = rows.iter().flatten().any(|token| token.chars().count() != 1);
    let (gap, row_gap) = gaps(layout, wide);
    rows.iter().map(|row| row.join(gap)).collect::<Vec<_>>().join(row_gap)
}

/// What stands between two cells, and between two rows.
fn gaps(layout: Layout, wide: bool) -> (&'static str, &'static str) {
    let gap = if wide || layout == (Layout::Rows { spaced: true }) { " " } else { "" };
    (gap, if layout == Layout::Line { gap } else { "\n" })
}

/// As [`solution`], for a square of numbers from 1.
pub fn digits(cells: &[u8], size: usize, alphabet: &str, layout: Layout, text: &mut Vec<u8>) {
    let (gap, row_gap) = gaps(layout, alphabet.is_empty() && size > 9);
    if row_gap.is_empty() && alphabet.is_empty() {
        return puz_base::digits::write(cells, text);
    }
    for (index, &digit) in cells.iter().enumerate() {
        if index > 0 {
            text.extend_from_slice(if index % size == 0 { row_gap } else { gap }.as_bytes());
        }
        match alphabet.as_bytes().get(usize::from(digit).wrapping_sub(1)) {
            Some(&letter) => text.push(letter),
            None => push_number(digit, text),
        }
    }
}

/// Adds a number below 100.
pub(super) fn push_number(number: u8, text: &mut Vec<u8>) {
    text.extend((number > 9).then_some(b'0' + number / 10));
    text.push(b'0' + number % 10);
}

/// What follows a solution, or stands in place of one.
pub fn ending(status: Status, has_solution: bool, layout: Layout) -> &'static str {
    match (status, has_solution, layout) {
        (Status::Unique, ..) => "",
        (Status::None, ..) => "none",
        (Status::Stopped(_), false, _) => "timeout",
        (Status::Stopped(_), true, Layout::Line) => " timeout",
        (Status::Multiple, _, Layout::Line) => " multiple",
        // A judge that accepts any solution wants nothing after it.
        (_, _, Layout::Rows { .. }) => "",
    }
}
