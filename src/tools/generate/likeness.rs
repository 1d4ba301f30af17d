//! Tells puzzles apart, but not a puzzle from its own turns and reflections.

use std::hash::{DefaultHasher, Hash, Hasher};

use puz_language::board::{Board, Place, Solution, Value};
use puz_language::puzzle::Puzzle;

use super::marks;

/// Equal for two puzzles of the same rules that a solver would take for the same.
pub fn fingerprint(puzzle: &Puzzle) -> u64 {
    let board = &puzzle.board;
    let clues = board.clues.iter().map(|(&place, clue)| (vec![place], puzzle.clue_text(clue)));
    let regions = board.regions.iter().map(|region| (region.places().collect(), String::new()));
    let marks = board.marks.iter().map(|mark| {
        let numbers = Vec::from_iter(mark.arguments.iter().filter_map(Value::as_number));
        (marks::places(mark).collect(), format!("{:?} {numbers:?}", mark.kind))
    });
    let pieces =
        board.pieces.iter().map(|it| (Vec::new(), format!("{:?} {:?}", it.cells, it.carried)));
    let things: Vec<(Vec<Place>, String)> =
        clues.chain(regions).chain(marks).chain(pieces).collect();
    let motions = board.symmetries().into_iter().flatten().map(Some).chain([None]);
    let hashes = motions.map(|motion| {
        let moved = |&place: &Place| motion.and_then(|it| board.moved(place, it)).unwrap_or(place);
        let mut image = Vec::from_iter(
            things.iter().map(|(places, text)| (Vec::from_iter(places.iter().map(moved)), text)),
        );
        image.iter_mut().for_each(|(places, _)| places.sort_unstable());
        image.sort_unstable();
        hash(image)
    });
    hashes.min().unwrap_or_default()
}

/// Equal for two drafts of one puzzle that are the same as they lie, in the `solution` too.
pub fn key(board: &Board, solution: Option<&Solution>) -> u64 {
    // Clues and marks come in any order.
    let clues = board.clues.iter().map(|(place, clue)| hash((place, clue.pattern, &clue.fields)));
    let marks = board.marks.iter().map(|mark| hash((mark.kind, &mark.arguments)));
    let things = clues.chain(marks).fold(0, u64::wrapping_add);
    hash((things, &board.region_of, solution))
}

fn hash(thing: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    thing.hash(&mut hasher);
    hasher.finish()
}
