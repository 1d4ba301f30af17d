//! Finds what the rules' `pattern` statements call a step. Names play no part in a grade.

use puz_language::board::{List, Place, Value};
use puz_language::program::{Counted, Feature, PlaceKind};
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Cause, Origin};

use super::path::{Step, Technique};

/// The name of the first pattern that fits.
pub fn name(puzzle: &Puzzle, step: &Step) -> Option<String> {
    let mut patterns =
        puzzle.program.patterns.iter().filter(|_| step.technique != Technique::Search);
    let found = patterns.find(|pattern| {
        let sentences = pattern.features.iter().filter_map(|feature| match feature {
            Feature::Rule(sentence) => Some(&sentence[..]),
            _ => None,
        });
        let sentences = sorted(sentences);
        pattern.features.iter().all(|feature| has(puzzle, step, feature))
            && (sentences.is_empty() || sentences == sorted(leading_sentences(puzzle, step)))
    });
    found.map(|pattern| pattern.name.clone())
}

fn sorted<Item: Ord>(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}

fn leading_sentences<'a>(puzzle: &'a Puzzle, step: &'a Step) -> impl Iterator<Item = &'a str> {
    step.leading_rules().iter().filter_map(|origin| match origin.cause {
        Cause::Rule { rule, .. } => Some(&puzzle.program.rules[rule.index()].sentence[..]),
        _ => None,
    })
}

fn has(puzzle: &Puzzle, step: &Step, feature: &Feature) -> bool {
    let board = &puzzle.board;
    let subjects =
        || step.leading_rules().iter().filter_map(|origin: &Origin| origin.places.first());
    let among = |houses: &List| subjects().filter(|&subject| houses.contains(subject)).count();
    let focus = || sorted(step.focus.iter().flat_map(|fact| fact.question.places()));
    let falls_inside = |inside: bool| {
        let (focus, mut places) = (focus(), step.facts.iter().flat_map(|it| it.question.places()));
        places.all(|place| focus.contains(&place) == inside)
    };
    match feature {
        Feature::Rule(_) => true,
        Feature::Inside => falls_inside(true),
        Feature::Outside => falls_inside(false),
        Feature::Clues(picture) => lie_so(puzzle, &clues(puzzle, step), picture),
        &Feature::Count(counted, count) => {
            count
                == match counted {
                    Counted::Instances => step.instances(),
                    Counted::Rows => among(board.rows()),
                    Counted::Columns => among(board.columns()),
                    Counted::Regions => among(board.region_list()),
                    Counted::Clues => clues(puzzle, step).len(),
                    Counted::Places => focus().len(),
                    Counted::Values => {
                        let values = step.focus.iter().map(|fact| &fact.value);
                        rustc_hash::FxHashSet::from_iter(values).len()
                    }
                }
        }
    }
}

/// The places of the clues that the argument is about.
fn clues(puzzle: &Puzzle, step: &Step) -> Vec<Place> {
    let subjects =
        step.leading_rules().iter().filter_map(|it| it.places.first().and_then(Value::as_place));
    let givens = step.givens.iter().flat_map(|fact| fact.question.places());
    sorted(subjects.chain(givens).filter(|place| puzzle.board.clues.contains_key(place)))
}

/// Whether some clues are those of a picture, turned or reflected in any way.
fn lie_so(puzzle: &Puzzle, clues: &[Place], picture: &[([i32; 2], String)]) -> bool {
    let is_cell = |place: &Place| place.kind == PlaceKind::Cell;
    if clues.len() != picture.len() || !puzzle.board.is_plain() || !clues.iter().all(is_cell) {
        return false;
    }
    let from_first = |tokens: Vec<([i32; 2], String)>| {
        let [top, left] = tokens.first().map_or([0, 0], |token| token.0);
        Vec::from_iter(
            tokens.into_iter().map(|([row, column], text)| ([row - top, column - left], text)),
        )
    };
    let token =
        |cell: &Place| ([cell.row(), cell.column()], puzzle.clue_text(&puzzle.board.clues[cell]));
    let found = from_first(sorted(clues.iter().map(token)));
    (0..8).any(|motion| {
        let moved = picture.iter().map(|([row, column], text)| {
            let [row, column] = if motion & 4 == 0 { [row, column] } else { [column, row] };
            let flip = |at: &i32, mask: i32| if motion & mask == 0 { *at } else { -at };
            ([flip(row, 1), flip(column, 2)], text.clone())
        });
        from_first(sorted(moved)) == found
    })
}
