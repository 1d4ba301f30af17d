//! The list of requests, and what each must do for a [`Job`](super::Job).

use std::sync::Arc;

use puz_base::budget::Stop;
use puz_base::source::{Diagnostic, Failure};
use puz_language::puzzle::Puzzle;
use serde::Deserialize;

use super::commands::*;
use super::job::Task;
use super::list::Line;
use super::{Format, Outcome, Printer, Report};

macro_rules! requests {
    ($($(#[$feature:meta])? $name:ident,)*) => {
        /// What to do with a puzzle. Each kind of request converts into it.
        #[derive(Clone, Debug, Deserialize)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Request {
            $($(#[$feature])? #[doc = concat!("See [`", stringify!($name), "`].")] $name($name),)*
        }

        impl Request {
            pub(super) fn command(&self) -> &dyn Command {
                match self {
                    $($(#[$feature])? Request::$name(command) => command,)*
                }
            }
        }

        $($(#[$feature])? impl From<$name> for Request {
            fn from(request: $name) -> Request {
                Request::$name(request)
            }
        })*
    };
}

requests! {
    Solve, Count, Check, Candidates, Explain, Hint, Generate, Minimize, Show, Convert, Play,
    #[cfg(feature = "pdf")] Book,
}

impl Request {
    /// The request of a command's name, with a JSON object of its options.
    pub(crate) fn from_json(name: &str, details: serde_json::Value) -> Result<Request, Diagnostic> {
        let named = serde_json::Map::from_iter([(name.to_string(), details)]);
        serde_json::from_value(named.into()).map_err(|error| Diagnostic::new(error.to_string()))
    }

    /// What its progress is counted in, if anything.
    pub(crate) fn unit(&self) -> &'static str {
        self.command().unit()
    }

    /// The extensions of the files that its text is fit for, beyond those of any plain text.
    pub(crate) fn extensions(&self) -> &'static [&'static str] {
        self.command().extensions()
    }

    /// Whether one input gives several puzzles, each with a budget of its own.
    pub(crate) fn makes_several(&self) -> bool {
        self.command().makes_several()
    }

    /// Refuses, before any work, a format that the result can't have.
    pub(crate) fn admit(&self, format: Format) -> Result<(), Diagnostic> {
        self.command().admit(format)
    }
}

/// What a request does. Only `puzzle` or `text` is needed; the rest are for other kinds of input.
pub(super) trait Command: Sync {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure>;

    /// Has `.puz` text before it is loaded.
    fn text(&self, task: &mut Task, text: String) -> Report {
        let loaded = task.job.load(task.name, text, &task.budget);
        task.answer(loaded)
    }

    /// Has an exact-cover problem in Knuth's format.
    fn exact_cover(&self, _: &mut Task, _text: &str) -> Result<Report, Failure> {
        let refusal = Diagnostic::new("this is an exact-cover problem, which has no board");
        Err(refusal.hint("`puz solve` and `puz count` can read it").into())
    }

    /// Answers for a line of a list without loading or grounding it, if that can be done.
    fn line(&self, _: &mut Line) -> Option<Report> {
        None
    }

    /// Prints the same for a line from its digits alone, if that can be done.
    fn print_line(&self, _: &mut Line, _: &mut Printer) -> Option<Outcome> {
        None
    }

    /// The report when the budget ends before anything is found.
    fn stopped(&self, _name: &str, stop: Stop) -> Report {
        Report::stopped(stop)
    }

    /// Whether the result depends on all the rules, so that unread parts put it in doubt.
    fn gives_verdict(&self) -> bool {
        true
    }

    /// Whether a solution that may not be the best is worth giving when the budget ends.
    fn shows_best_so_far(&self) -> bool {
        false
    }

    fn unit(&self) -> &'static str {
        ""
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn makes_several(&self) -> bool {
        false
    }

    fn admit(&self, _: Format) -> Result<(), Diagnostic> {
        Ok(())
    }
}
