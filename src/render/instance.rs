//! Instances of rules, in words and as JSON.

use puz_language::board::{Board, List, Place, Value};
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Cause, Origin};
use serde::Serialize;

use super::fact::places_words;
use super::words::mark_words;

/// An instance of a rule, as a reader meets it.
pub struct Instance<'a> {
    pub sentence: &'a str,
    pub places: Vec<Place>,
    mark: Option<String>,
    /// The token, if the instance is about one place that has a clue.
    clue: Option<String>,
}

impl<'a> Instance<'a> {
    fn of(puzzle: &'a Puzzle, origin: &Origin) -> Option<Instance<'a>> {
        let Cause::Rule { rule, mark } = origin.cause else { return None };
        let mark = mark.map(|mark| &puzzle.board.marks[mark as usize]);
        // What the innermost `every` had reached says the most.
        let mut places = origin
            .places
            .iter()
            .rev()
            .map(Value::flat_places)
            .find(|places| !places.is_empty())
            .unwrap_or_default();
        let clue =
            origin.places.iter().find_map(|subject| puzzle.board.clues.get(&subject.as_place()?));
        if places.is_empty() {
            places
                .extend(mark.iter().flat_map(|mark| &mark.arguments).flat_map(Value::flat_places));
        }
        Some(Instance {
            sentence: &puzzle.program.rules[rule.index()].sentence,
            mark: mark.map(|mark| mark_words(puzzle, mark)),
            clue: clue.filter(|_| places.len() == 1).map(|clue| puzzle.clue_text(clue)),
            places,
        })
    }

    pub fn whereabouts(&self, board: &Board) -> String {
        match (&self.mark, &self.clue) {
            (Some(mark), _) => mark.clone(),
            (_, Some(clue)) => format!("the {clue} at {}", places_words(board, &self.places)),
            _ => house_words(board, &self.places)
                .unwrap_or_else(|| places_words(board, &self.places)),
        }
    }
}

/// The name of a whole row, column or region.
fn house_words(board: &Board, cells: &[Place]) -> Option<String> {
    let [first, _, ..] = cells else { return None };
    if let Some((linked, _)) = board.on_linked(*first) {
        let own =
            cells.iter().map(|&cell| board.on_linked(cell).filter(|it| it.0.left == linked.left));
        let own: Vec<_> = own.map(|found| Some(found?.1)).collect::<Option<_>>()?;
        return Some(format!("{} of {}", house_words(&linked.board, &own)?, linked.name));
    }
    let is_these = |house: &List| house.places().eq(cells.iter().copied());
    let among = |houses: &List| houses.iter().filter_map(Value::as_list).any(is_these);
    match () {
        _ if among(board.rows()) => Some(format!("row {}", first.row())),
        _ if among(board.columns()) => Some(format!("column {}", first.column())),
        _ => board
            .region_at(*first)
            .filter(|region| is_these(region))
            .map(|_| format!("the region of {first}")),
    }
}

pub fn instances<'a>(puzzle: &'a Puzzle, origins: &[Origin]) -> Vec<Instance<'a>> {
    origins.iter().filter_map(|origin| Instance::of(puzzle, origin)).collect()
}

/// A line for each rule, with the places where it applies.
pub fn rule_lines(puzzle: &Puzzle, origins: &[Origin]) -> Vec<String> {
    let line = |same: &[Instance]| {
        let mut places: Vec<_> = same
            .iter()
            .map(|instance| instance.whereabouts(&puzzle.board))
            .filter(|words| !words.is_empty())
            .collect();
        places.dedup();
        let places =
            if places.is_empty() { String::new() } else { format!(" ({})", places.join("; ")) };
        format!("  - {}{places}", same[0].sentence)
    };
    instances(puzzle, origins)
        .chunk_by(|first, second| first.sentence == second.sentence)
        .map(line)
        .collect()
}

#[derive(Serialize)]
pub struct InstanceJson<'a> {
    rule: &'a str,
    places: Vec<String>,
    mark: Option<String>,
    clue: Option<String>,
}

impl<'a> InstanceJson<'a> {
    pub fn list(puzzle: &'a Puzzle, origins: &[Origin]) -> Vec<InstanceJson<'a>> {
        let json = |Instance { sentence, mark, places, clue }| {
            let places = places.iter().map(|&place| puzzle.board.name(place)).collect();
            InstanceJson { rule: sentence, places, mark, clue }
        };
        instances(puzzle, origins).into_iter().map(json).collect()
    }
}
