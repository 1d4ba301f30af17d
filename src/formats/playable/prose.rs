//! All that a player needs to know, and that the board doesn't show.

use puz_base::budget::Budget;
use puz_language::board::Piece;
use puz_language::program::{Copies, FileOrigin, documentation, introduction};
use puz_language::puzzle::Puzzle;
use puz_render::{self as render, Scene};

pub fn of(puzzle: &Puzzle, scene: &Scene, budget: &Budget) -> Vec<String> {
    let Puzzle { sources, program, board } = puzzle;
    let declarations = &program.declarations;
    let paragraphs = |text: &str| {
        Vec::from_iter(introduction(text).split("\n\n").map(|it| it.replace('\n', " ")))
    };
    let mut lines = paragraphs(&sources.files[0].text);
    // A genre's opening says what is to be done, but is no longer true of a variant that changes it.
    let is_changed = !declarations.dropped_rules.is_empty()
        || declarations
            .parameters
            .iter()
            .any(|it| it.setting.is_some_and(|set| declarations.is_users(set.statement)));
    for &(file, _) in declarations.files[0].uses.iter().filter(|_| !is_changed) {
        if declarations.origin(file) != FileOrigin::Prelude {
            lines.extend(paragraphs(&sources.file(file).text).into_iter().next());
        }
    }
    if !board.is_plain() {
        lines.push(format!("The grid is {}.", board.description()));
    }
    // The words above a library's mark name its look and its number, which its sentences don't.
    let mut sentences = render::rules_in_words(puzzle, budget);
    for mark in declarations
        .marks
        .iter()
        .filter(|mark| board.marks.iter().any(|it| Some(it.kind) == mark.kind))
    {
        let words = documentation(sources, mark.statement).replace('\n', " ");
        let own = Vec::from_iter(program.rules.iter().filter(|rule| rule.mark == mark.kind));
        // A sentence that a variant waives or breaks has that in brackets.
        if !is_changed && !words.is_empty() && own.iter().all(|rule| !rule.sentence.ends_with(')'))
        {
            if !declarations.is_users(mark.statement) {
                sentences.retain(|it| own.iter().all(|rule| *it != format!("{}.", rule.sentence)));
            }
            sentences.push(words);
        } else if !declarations.is_users(mark.statement) && !words.is_empty() {
            sentences.push(format!("Where the rules above don't say otherwise: {words}"));
        }
    }
    lines.extend(sentences);
    lines.extend(scene.footnotes.iter().cloned());
    lines.extend(board.pieces.iter().map(|piece| piece_in_words(puzzle, piece)));
    lines.retain(|line| !line.trim().is_empty());
    lines
}

/// A piece's name, and a picture of it in characters of one width.
fn piece_in_words(puzzle: &Puzzle, piece: &Piece) -> String {
    let copies = match piece.copies {
        Copies::Exactly(1) => String::new(),
        Copies::Exactly(copies) => format!(", {copies} times"),
        Copies::Between(fewest, most) => format!(", {fewest} to {most} times"),
        Copies::Any => ", any number of times".into(),
    };
    let mut text = format!("Piece {}{copies}:", piece.name);
    let grid = puzzle.board.cut_out(&piece.cells);
    let cells = Vec::from_iter(piece.cells.iter().filter_map(|&point| grid.cell_at(point)));
    for row in 1..=cells.iter().map(|cell| cell.row()).max().unwrap_or(0) {
        text.push('\n');
        for column in 1..=cells.iter().map(|cell| cell.column()).max().unwrap_or(0) {
            text.push(if cells.iter().any(|it| (it.row(), it.column()) == (row, column)) {
                '■'
            } else {
                '□'
            });
        }
    }
    let carried = piece.carried.iter().filter_map(|(point, clue)| {
        Some(format!("{} at {}", render::value_words(puzzle, clue), grid.cell_at(*point)?))
    });
    match Vec::from_iter(carried).join(", ") {
        clues if clues.is_empty() => text,
        clues => format!("{text}\nIt carries {clues}."),
    }
}
