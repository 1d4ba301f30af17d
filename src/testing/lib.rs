//! What the property tests of several crates share.

pub mod brute;
pub mod choices;
pub mod dimacs;

use puz_base::budget::Budget;
use puz_base::source::{Failure, NoFiles, Sources};
use puz_language::puzzle::Puzzle;

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

pub fn load(text: &str) -> Result<Puzzle, String> {
    Puzzle::load("case.puz", text.into(), &NoFiles, &[], &Budget::default())
        .map_err(|(sources, failure)| describe(&failure, &sources))
}

pub fn describe(failure: &Failure, sources: &Sources) -> String {
    match failure {
        Failure::Invalid(errors) => {
            let quoted = errors[0].span.map(|span| sources.text(span)).unwrap_or_default();
            format!("{} (at `{quoted}`)", errors[0].message)
        }
        Failure::Stopped(stop) => format!("stopped: {stop:?}"),
    }
}
