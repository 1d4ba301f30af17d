//! Errors and warnings, apart from their sources.

use std::fmt;

use puz_base::limits::ERRORS_SHOWN;
use puz_base::source::Diagnostic;
use puz_render::json::Located;
use puz_render::{printable, stop_words};

use crate::app::{Diagnostics, Report};

/// The first thing that is wrong with a puzzle, or a load that ran out of time. It holds the others.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    message: String,
    hint: Option<String>,
    file: Option<String>,
    place: Option<(usize, usize)>,
    is_timeout: bool,
    others: Vec<Error>,
}

impl Error {
    /// Why a report has nothing to show.
    pub(super) fn of(report: &Report) -> Error {
        let mut error = match (&report.errors, report.stop) {
            (Some(errors), _) => Error::joined(Error::each(errors)),
            (None, Some(stop)) => Diagnostic::new(stop_words(stop).to_lowercase()).into(),
            (None, None) => {
                let status = report.status.name();
                Diagnostic::new(format!("there is nothing to show: the status is {status}")).into()
            }
        };
        error.0.is_timeout = report.stop.is_some();
        error
    }

    pub(super) fn each(diagnostics: &Diagnostics) -> Vec<Error> {
        let error = |Located { message, line, column, file, hint }| {
            let (message, hint, file) =
                (message.into(), hint.map(Into::into), file.map(Into::into));
            let place = line.zip(column);
            Error(Box::new(Details { message, hint, file, place, ..Details::default() }))
        };
        diagnostics.located().take(ERRORS_SHOWN).map(error).collect()
    }

    /// The first of at least one, with the others in it.
    pub(super) fn joined(mut errors: Vec<Error>) -> Error {
        let mut first = errors.remove(0);
        first.0.others = errors;
        first
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The name of the input, or of the used file, that has the place.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line and the column, both from 1.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.0.place
    }

    /// The further errors that were found with this one.
    pub fn others(&self) -> &[Error] {
        &self.0.others
    }

    /// Whether the time or the memory ran out, rather than the puzzle being wrong.
    pub fn is_timeout(&self) -> bool {
        self.0.is_timeout
    }
}

#[doc(hidden)]
impl From<Diagnostic> for Error {
    fn from(Diagnostic { message, hint, .. }: Diagnostic) -> Error {
        Error(Box::new(Details { message, hint, ..Details::default() }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some((line, column)) = self.place() {
            write!(out, "{line}:{column}: ")?;
        }
        out.write_str(&printable(self.message()))
    }
}

impl std::error::Error for Error {}
