//! Links, read and written. The text formats keep their tests beside their code.

mod fpuzzles;
mod guesses;
mod lines;
mod link;
mod loose;
mod penpa;
mod playable;
mod puzzlink;
mod pzprv3;
mod refusals;
mod round_trip;
mod sudokumaker;
mod sudokupad;
mod tatham;

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, NoFiles};
use puz_language::puzzle::Puzzle;

use super::detect::detect;
use super::link::payload;
use super::{Imported, Rules, Target, export, import, import_under};

const EMPTY_ROWS: &str = "[{},{},{},{}],[{},{},{},{}],[{},{},{},{}]";

fn read(text: &str) -> Result<Imported, Failure> {
    import(detect("input", text), text, &Budget::default())
}

fn read_under(genre: &str, text: &str) -> Result<Imported, Failure> {
    let (rules, format) = (Rules::of_library(genre), detect("input", text));
    import_under(&rules, format, text, &Budget::default()).expect("a format that takes rules")
}

fn try_load(text: &str) -> Result<Puzzle, Failure> {
    let loaded = Puzzle::load("test", text.into(), &NoFiles, &[], &Budget::default());
    loaded.map_err(|(_, failure)| failure)
}

fn load(text: &str) -> Puzzle {
    try_load(text).unwrap_or_else(|failure| panic!("{failure:?}\n{text}"))
}

fn write(target: Target, text: &str) -> Result<String, Failure> {
    export(target, &load(text), &NoFiles, &Budget::default())
}

/// The `.puz` text of an input.
fn text_of(input: &str) -> String {
    read(input).unwrap_or_else(|failure| panic!("{input}: {failure:?}")).text
}

/// The unread parts of an input, as they come back from its `.puz` text.
fn unread(input: &str) -> Vec<String> {
    load(&text_of(input)).program.settings.unread.into_iter().map(|part| part.value).collect()
}

fn count(text: &str) -> u128 {
    let counted =
        puz_tools::count::count(&load(text), &Default::default(), &Budget::default(), None);
    counted.unwrap().count.try_into().unwrap()
}

fn first_error<T: std::fmt::Debug>(outcome: Result<T, Failure>) -> Diagnostic {
    match outcome {
        Err(Failure::Invalid(mut diagnostics)) => diagnostics.remove(0),
        other => panic!("not refused: {other:?}"),
    }
}

/// Without the line breaks and alignment, so that a case fits on a line.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn fpuzzles_json(keys: &str) -> String {
    format!(
        r#"{{"size":4,"grid":[[{{"value":1,"given":true}},{{"value":2}},{{}},{{}}],{EMPTY_ROWS}]{keys}}}"#
    )
}
