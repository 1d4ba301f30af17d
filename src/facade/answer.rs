//! The result of a request.

use std::fmt;
use std::sync::OnceLock;

use puz_base::source::Diagnostic;
use puz_base::stack;
use puz_tools::count::Counted;

use super::request::Difficulty;
use super::{Error, Format, Solution, Status};
use crate::app::{Printer, Report};

/// The result of a request for one puzzle. [`Format::Json`] has all of it.
#[derive(Clone)]
pub struct Answer {
    report: Report,
    solutions: OnceLock<Vec<Solution>>,
}

impl fmt::Debug for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Answer").field("status", &self.status()).finish_non_exhaustive()
    }
}

impl Answer {
    pub(super) fn new(report: Report) -> Answer {
        Answer { report, solutions: OnceLock::new() }
    }

    /// What the request came to.
    pub fn status(&self) -> Status {
        self.report.status
    }

    /// The exit status that the command would end with. For a check, 0 is a pass.
    pub fn exit_status(&self) -> i32 {
        self.report.outcome.exit_status()
    }

    /// The answer, unless its status is [`Status::Error`].
    pub fn into_result(self) -> Result<Answer, Error> {
        if self.status() == Status::Error { Err(Error::of(&self.report)) } else { Ok(self) }
    }

    /// The solutions found: at most two. A count that lists them gives an answer for each.
    pub fn solutions(&self) -> &[Solution] {
        self.solutions.get_or_init(|| {
            let Some(puzzle) = &self.report.puzzle else { return Vec::new() };
            let found = self.report.finding.solutions().iter();
            stack::deep(|| found.map(|solution| Solution::new(puzzle, solution)).collect())
        })
    }

    /// The number of solutions, if they were counted.
    pub fn count(&self) -> Option<Count> {
        self.report.finding.counted().cloned().map(Count)
    }

    /// The puzzle's grade, if an explanation went as far.
    pub fn difficulty(&self) -> Option<Difficulty> {
        self.report.finding.grade().map(Difficulty)
    }

    /// The file or the link that was made by generating, minimizing, converting or playing.
    pub fn text(&self) -> Option<&str> {
        self.report.finding.text()
    }

    /// The parts of the puzzle that no rule enforces.
    pub fn unread(&self) -> &[String] {
        &self.report.unread
    }

    /// What is wrong with the input, or why a check failed.
    pub fn errors(&self) -> Vec<Error> {
        self.report.errors.iter().flat_map(Error::each).collect()
    }

    /// What the command would warn of.
    pub fn warnings(&self) -> Vec<Error> {
        self.report.warnings.iter().flat_map(Error::each).collect()
    }

    /// The lines of `--stats`, if the options asked for them.
    pub fn stats(&self) -> &[String] {
        &self.report.stats
    }

    /// What the command prints for it. Where that is nothing but an error, it gives the error.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        String::from_utf8(self.print(format)?).map_err(|_| {
            Diagnostic::new("this format is no text").hint("call `to_png` or `to_pdf`").into()
        })
    }

    /// Its picture, as the bytes of a PNG file.
    #[cfg(feature = "png")]
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        self.print(Format::Png)
    }

    /// Its picture, as the bytes of a PDF file.
    #[cfg(feature = "pdf")]
    pub fn to_pdf(&self) -> Result<Vec<u8>, Error> {
        self.print(Format::Pdf)
    }

    fn print(&self, format: Format) -> Result<Vec<u8>, Error> {
        let mut printer = Printer::new(format, Default::default());
        let printed = stack::deep(|| printer.print_alone(&self.report));
        printed.map_err(|failure| Error::of(&self.report.undrawable(failure)))?;
        if printer.results.is_empty() { Err(Error::of(&self.report)) } else { Ok(printer.results) }
    }
}

/// A number of solutions. It displays as the number, which is exact at any size.
#[derive(Clone, Debug)]
pub struct Count(Counted);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0.count).try_into().ok()
    }

    /// False if the limit or the clock stopped the count, which is then a lower bound.
    pub fn is_complete(&self) -> bool {
        self.0.complete
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.count.fmt(out)
    }
}
