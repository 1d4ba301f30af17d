//! What the page asks while a file is being typed.

use std::ops::Range;

use puz_render::json;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::advice::for_page;
use super::draft::Draft;
use super::tools::{Workpiece, workpiece};
use super::{Page, failure_words};
use crate::editor::Document;
use crate::facade::GivenFiles;

#[derive(Deserialize)]
pub struct Cursor {
    offset: usize,
}

#[derive(Serialize)]
struct Extent {
    from: usize,
    to: usize,
}

#[derive(Serialize)]
struct Problem {
    message: String,
    hint: Option<String>,
}

#[derive(Serialize)]
struct Inspection {
    problems: Vec<Json>,
    board: Option<Workpiece>,
}

#[derive(Serialize)]
struct Completions {
    options: Vec<Documented>,
}

#[derive(Serialize)]
struct Documented {
    #[serde(skip_serializing_if = "Option::is_none")]
    word: Option<String>,
    documentation: String,
}

fn with_document<T>(page: &Page, ask: impl FnOnce(Document) -> T) -> T {
    let (files, budget) = (&GivenFiles(&page.options.files), &page.options.budget());
    ask(Document { name: &page.name, text: &page.text, files, budget })
}

fn byte_offset(text: &str, units: usize) -> usize {
    let mut seen = 0;
    let reached = text.char_indices().find(|(_, character)| {
        seen += character.len_utf16();
        seen > units
    });
    reached.map_or(text.len(), |(offset, _)| offset)
}

fn ranged(text: &str, range: Range<usize>, reply: Json) -> Json {
    let units = |offset| text.get(..offset).unwrap_or(text).encode_utf16().count();
    json::join([reply, json::of(&Extent { from: units(range.start), to: units(range.end) })])
}

/// The text's problems, and its board if it has one in spite of them.
pub fn inspect(page: &Page) -> Json {
    let problems = with_document(page, |document| document.problems()).into_iter().map(|it| {
        let hint = it.hint.map(|hint| for_page(&hint)).filter(|hint| !hint.is_empty());
        ranged(&page.text, it.range, json::of(&Problem { message: it.message, hint }))
    });
    let mut problems = Vec::from_iter(problems);
    let draft = page.draft(&page.text);
    let of_board = match &draft {
        Ok(Draft { unmet: Some(sentence), repairs, .. }) if repairs.is_empty() => {
            Some(format!("The rules require: \"{sentence}\""))
        }
        // To an editor, a file with no board is a genre, and has no fault.
        Ok(Draft { is_sound: false, .. }) if problems.is_empty() => {
            page.load(&page.text).err().map(|failure| failure_words(&failure))
        }
        _ => None,
    };
    if let Some(message) = of_board {
        problems = vec![ranged(&page.text, 0..0, json::of(&Problem { message, hint: None }))];
    }
    let board = draft.and_then(|draft| workpiece(page, &draft, &page.options.budget()));
    json::of(&Inspection { problems, board: board.ok() })
}

pub fn complete(page: &Page, Cursor { offset }: Cursor) -> Json {
    let offset = byte_offset(&page.text, offset);
    let (range, completions) = with_document(page, |document| document.completions(offset));
    let options = completions
        .into_iter()
        .map(|it| Documented { word: Some(it.word), documentation: it.documentation });
    ranged(&page.text, range, json::of(&Completions { options: options.collect() }))
}

pub fn hover(page: &Page, Cursor { offset }: Cursor) -> Json {
    let found = with_document(page, |document| document.hover(byte_offset(&page.text, offset)));
    found.map_or(json::join([]), |(range, documentation)| {
        ranged(&page.text, range, json::of(&Documented { word: None, documentation }))
    })
}
