//! Holds the engines against brute force through the evaluator: on random rule files, and on the
//! smallest boards of each genre. Larger boards are held against changed copies of themselves.

mod agreement;
mod exports;
mod file;
mod genres;
mod grammar;
mod lemmas;
mod metamorphic;
mod outlines;
mod random;
mod trails;
mod written;
mod wrong_answers;

use std::path::{Path, PathBuf};

use puz_language::puzzle::Puzzle;
use puz_testing::{brute, choices, describe, dimacs, load, setting};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn load_unless_refused(text: &str) -> Option<Puzzle> {
    load(text).inspect_err(|error| assert!(file::is_refused(error), "{error} in\n{text}")).ok()
}
