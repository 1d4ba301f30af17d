//! The requests of the playground's page, as JSON in and JSON out. They may change at any time.
//!
//! A request has an `action` and the editor's `text`. Offsets count UTF-16 units, as the page does.

mod edits;
mod language;
mod solving;

use serde_json::{Value as Json, json};

use crate::budget::Budget;
use crate::formats;
use crate::puzzle::Puzzle;
use crate::render::{self, Sheet, stop_words};
use crate::source::{Diagnostic, Failure, NoFiles};

const NAME: &str = "puzzle.puz";
/// A browser gives a page far less than a command gets.
const MEMORY: usize = 256 << 20;

pub fn answer(request: &str) -> String {
    let reply = match serde_json::from_str(request) {
        Ok(request) => dispatch(&request),
        Err(error) => Err(Diagnostic::new(error.to_string()).into()),
    };
    reply.unwrap_or_else(|failure| json!({"error": failure_words(&failure)})).to_string()
}

/// A file's text, in whatever encoding it was saved.
pub fn decode(bytes: &[u8]) -> String {
    formats::decode(bytes)
}

fn dispatch(request: &Json) -> Result<Json, Failure> {
    let text = request["text"].as_str().unwrap_or_default();
    let mut budget = Budget::default();
    budget.memory = MEMORY;
    if let Some(milliseconds) = request["milliseconds"].as_u64() {
        budget = budget.within(std::time::Duration::from_millis(milliseconds));
    }
    let budget = &budget;
    match request["action"].as_str().unwrap_or_default() {
        "inspect" => language::inspect(text, budget),
        "complete" => Ok(language::complete(text, number(request, "offset"), budget)),
        "hover" => Ok(language::hover(text, number(request, "offset"), budget)),
        "describe" => Ok(language::describe(text)),
        "import" => edits::import(request["name"].as_str().unwrap_or_default(), text, budget),
        "set-clue" => edits::set_clue(&load(text, budget)?, request),
        "add-mark" => edits::add_mark(text, request, budget),
        "move" => edits::make_move(&load(text, budget)?, request["move"].as_str(), budget),
        "generate" => solving::generate(text, number(request, "seed") as u64, budget),
        "solve" => solving::solve(&load(text, budget)?, budget),
        "candidates" => solving::candidates(&load(text, budget)?, budget),
        "hint" => solving::hint(&load(text, budget)?, number(request, "steps"), budget),
        "count" => solving::count(&load(text, budget)?, budget),
        other => Err(Diagnostic::new(format!("there is no action `{other}`")).into()),
    }
}

fn number(request: &Json, key: &str) -> usize {
    request[key].as_u64().unwrap_or(0) as usize
}

fn load(text: &str, budget: &Budget) -> Result<Puzzle, Failure> {
    Puzzle::load(NAME, text.into(), &NoFiles, &[], budget).map_err(|(_, failure)| failure)
}

fn failure_words(failure: &Failure) -> String {
    match failure {
        Failure::Stopped(stop) => format!("{}.", stop_words(*stop)),
        Failure::Invalid(diagnostics) => {
            diagnostics.first().map(diagnostic_words).unwrap_or_default()
        }
    }
}

fn diagnostic_words(diagnostic: &Diagnostic) -> String {
    match &diagnostic.hint {
        Some(hint) => format!("{}: {hint}", diagnostic.message),
        None => diagnostic.message.clone(),
    }
}

/// A picture, with the sentences apart so that the page can set them as text.
fn view(mut sheet: Sheet) -> Json {
    let notes = std::mem::take(&mut sheet.notes);
    json!({"svg": render::svg(&sheet), "notes": notes})
}
