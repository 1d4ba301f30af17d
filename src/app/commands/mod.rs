//! One file for each request: its options, what it does, and how its finding is printed.
//!
//! A request's fields are at once the Rust API's, the page's and the command's options, and their
//! comments are the command's help.

#[cfg(feature = "pdf")]
mod book;
mod candidates;
mod check;
mod convert;
mod count;
mod explain;
mod game;
mod generate;
mod hint;
mod made;
mod minimize;
mod optimum;
mod show;
mod solve;

#[cfg(feature = "pdf")]
pub use book::{Book, Entry};
pub use candidates::Candidates;
pub use check::Check;
pub(super) use check::load_unless_genre;
pub use convert::{Convert, Target};
pub use count::Count;
pub(super) use count::ListedJson;
pub use explain::Explain;
pub use game::{Play, THINKING_TIME, position};
pub use generate::{Generate, parse_size};
pub use hint::Hint;
pub use minimize::Minimize;
pub use show::Show;
pub use solve::Solve;
pub(super) use solve::SolvedJson;

/// What nearly every command needs.
mod common {
    pub use std::sync::Arc;

    pub use puz_base::source::{Diagnostic, Failure};
    pub use puz_language::puzzle::Puzzle;
    pub use puz_render::{Sheet, json};
    pub use serde::{Deserialize, Serialize};
    pub use serde_json::Value as Json;

    pub(super) use super::optimum::among_the_best;
    pub(super) use crate::app::job::Task;
    pub use crate::app::report::{Finding, View};
    pub(super) use crate::app::request::Command;
    pub(super) use crate::app::stats::Stopwatch;
    pub use crate::app::{Format, Outcome, Printer, Report, Status};
}
