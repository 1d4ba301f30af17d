//! Changes to the text, which stays the one truth. Each gives the whole new text.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{diagnostic_words, load, number};
use crate::board::{Pictured, Place};
use crate::budget::Budget;
use crate::formats;
use crate::play::Match;
use crate::program::ClueSite;
use crate::puzzle::Puzzle;
use crate::source::{Diagnostic, Failure, FileId};
use crate::syntax;

const THINKING_TIME: Duration = Duration::from_millis(700);

pub fn import(name: &str, text: &str, budget: &Budget) -> Result<Json, Failure> {
    formats::refuse_binary(text)?;
    let imported = formats::import(formats::detect(name, text), text, budget)?;
    Ok(
        json!({"text": imported.text, "warnings": Json::from_iter(imported.warnings.iter().map(diagnostic_words))}),
    )
}

/// Writes the picture of the cells' clues again, with `token` in one cell.
pub fn set_clue(puzzle: &Puzzle, request: &Json) -> Result<Json, Failure> {
    let (board, source) = (&puzzle.board, &puzzle.sources.files[0].text);
    let cell = Place::cell(number(request, "row"), number(request, "column"));
    let index = board.cell_index(cell).ok_or_else(|| Diagnostic::new("there is no cell here"))?;
    let token = request["token"].as_str().filter(|token| !token.is_empty()).unwrap_or(".");
    if token != "." {
        puzzle.read_clue(cell, token, &Budget::default())?;
    }
    let picture = board.picture(Pictured::Clues(ClueSite::Cells));
    let mut text = source.to_string();
    match picture.filter(|picture| picture.spans[index].file == FileId(0)) {
        Some(picture) if picture.spaced || token.chars().count() == 1 => {
            text.replace_range(picture.spans[index].range(), token)
        }
        _ => {
            let old =
                |at: usize| picture.map_or(".", |picture| puzzle.sources.text(picture.spans[at]));
            let tokens: Vec<_> = (0..board.height * board.width)
                .map(|at| if at == index { token } else { old(at) })
                .collect();
            let rows: Vec<_> = tokens.chunks(board.width).map(|row| row.join(" ")).collect();
            let statement = format!("clues {{\n  {}\n}}", rows.join("\n  "));
            let settings = puzzle.program.settings.clues.iter();
            match settings
                .filter(|clues| clues.span.file == FileId(0))
                .find(|clues| clues.value.site == ClueSite::Cells)
            {
                Some(clues) => text.replace_range(clues.span.range(), &statement),
                None => text = format!("{}\n{statement}\n", text.trim_end()),
            }
        }
    }
    let is_uneven =
        picture.is_some_and(|picture| picture.spans[index].range().len() != token.len());
    Ok(json!({"text": if is_uneven { syntax::format(&text).unwrap_or(text) } else { text }}))
}

pub fn add_mark(text: &str, request: &Json, budget: &Budget) -> Result<Json, Failure> {
    let cells = request["cells"].as_array().into_iter().flatten();
    let names: Vec<_> = cells
        .map(|cell| Place::cell(number(cell, "row"), number(cell, "column")).to_string())
        .collect();
    let heading = request["mark"].as_str().unwrap_or_default().trim();
    let with = |cells: String| format!("{}\n{heading}: {cells}\n", text.trim_end());
    let whole = with(names.join(" "));
    let Err(failure) = load(&whole, budget) else { return Ok(json!({"text": whole})) };
    // A mark of two groups, such as an arrow, takes the first cell as the first.
    let headed =
        names.split_first().map(|(head, rest)| with(format!("{head}; {}", rest.join(" "))));
    headed
        .filter(|text| load(text, budget).is_ok())
        .map(|text| json!({"text": text}))
        .ok_or(failure)
}

/// Makes the move that is typed or, without one, the engine's.
pub fn make_move(puzzle: &Puzzle, typed: Option<&str>, budget: &Budget) -> Result<Json, Failure> {
    let mut game = Match::new(puzzle, budget)?;
    let play = match typed {
        Some(typed) => game.read(typed)??,
        None => game.hint(THINKING_TIME)?.ok_or_else(|| Diagnostic::new("the game is over"))?,
    };
    game.play(play)?;
    Ok(json!({"text": game.to_puz(&[])}))
}
