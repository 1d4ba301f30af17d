//! Writes a draft as a `.puz` file.

use super::blank::Blank;
use crate::board::{Board, Mark, Pictured, Place, Value};
use crate::program::{ClueSite, MarkArgument};
use crate::puzzle::Puzzle;

pub fn write(blank: &Blank, draft: &Puzzle) -> String {
    let board = &draft.board;
    let mut text = blank.opening.clone();
    if blank.has_regions {
        text += &picture("regions", board.width, &region_labels(board));
    }
    let (rows, columns) = (board.height, board.width);
    for (site, heading, across, count) in [
        (ClueSite::Top, "clues top", columns, columns),
        (ClueSite::Bottom, "clues bottom", columns, columns),
        (ClueSite::Left, "clues left", rows, rows),
        (ClueSite::Right, "clues right", rows, rows),
        (ClueSite::Cells, "clues", columns, rows * columns),
        (ClueSite::Vertices, "clues vertices", columns + 1, (rows + 1) * (columns + 1)),
    ] {
        let clues = (0..count)
            .map(|index| board.clues.get(&board.pictured_place(Pictured::Clues(site), index)));
        if clues.clone().any(|clue| clue.is_some()) {
            let tokens: Vec<_> =
                clues.map(|clue| clue.map_or(".".into(), |clue| draft.clue_text(clue))).collect();
            text += &picture(heading, across, &tokens);
        }
    }
    let mut marks: Vec<_> = board.marks.iter().collect();
    marks.sort_by_key(|mark| (mark.kind, mark.arguments.iter().flat_map(Value::flat_places).min()));
    text.extend(marks.into_iter().map(|mark| mark_line(draft, mark)));
    crate::syntax::format(&text).unwrap_or(text)
}

fn picture(heading: &str, across: usize, tokens: &[String]) -> String {
    let rows: Vec<_> = tokens.chunks(across).map(|row| row.join(" ")).collect();
    match &rows[..] {
        [row] => format!("{heading} {{ {row} }}\n"),
        _ => format!("{heading} {{\n  {}\n}}\n", rows.join("\n  ")),
    }
}

/// Letters in order of appearance, or numbers if there are too many.
fn region_labels(board: &Board) -> Vec<String> {
    let letters: Vec<_> = ('A'..='Z').chain('a'..='z').collect();
    let mut seen = Vec::new();
    let mut label = |region: u32| {
        let index = seen.iter().position(|&other| other == region).unwrap_or(seen.len());
        seen.extend((index == seen.len()).then_some(region));
        if board.regions.len() <= letters.len() {
            letters[index].to_string()
        } else {
            (index + 1).to_string()
        }
    };
    board.region_of.iter().map(|region| region.map_or(".".into(), &mut label)).collect()
}

fn mark_line(draft: &Puzzle, mark: &Mark) -> String {
    let kind = &draft.program.mark_kinds[mark.kind.index()];
    let (mut values, mut cells) = (vec![kind.name.clone()], String::new());
    for (parameter, argument) in kind.parameters.iter().zip(&mark.arguments) {
        match (parameter.takes, argument) {
            (MarkArgument::Number, _) if parameter.default.is_some() => values.push("?".into()),
            (MarkArgument::Number, Value::Number(number)) => values.push(number.to_string()),
            (MarkArgument::Number | MarkArgument::Word, _) => values.push("?".into()),
            _ => cells.extend(
                argument
                    .flat_places()
                    .iter()
                    .map(|place: &Place| format!(" r{}c{}", place.row(), place.column())),
            ),
        }
        if parameter.takes == MarkArgument::Cells {
            cells.push(';');
        }
    }
    while values.last().is_some_and(|value| value == "?") {
        values.pop();
    }
    format!("{}:{}\n", values.join(" "), cells.trim_end_matches(';'))
}
