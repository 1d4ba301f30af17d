//! The public interface. All else in the crate is free to change.

mod answer;
mod error;
mod puzzle;
mod solution;

use std::ops::ControlFlow;

pub use answer::{Answer, Count};
pub use error::Error;
use puz_base::source::{Diagnostic, Files};
use puz_base::stack;
use puz_formats as formats;
use puz_language::syntax;
pub use puzzle::Puzzle;
pub use solution::{Entry, Solution};

pub use crate::app::genres::{Genre, GenreDetails, genres};
use crate::app::{self, Diagnostics, Job, Report, Severity};
pub use crate::app::{Control, Engine, Format, InputFormat, Lemmas, Options, Request, Status};

/// What can be asked about a puzzle. Each has the options of the command of its name.
///
/// ```
/// let mut count = puz::request::Count::default();
/// count.limit = Some(10);
/// ```
pub mod request {
    pub use crate::app::commands::{
        Candidates, Check, Convert, Count, Explain, Generate, Hint, Minimize, Play, Show, Solve,
        Target,
    };
    pub use crate::app::{Difficulty, Keep, Shard, Stage, Symmetry};
    #[cfg(feature = "pdf")]
    pub use crate::app::{Paper, commands::Book};
}

/// A text in any format that puz reads: a `.puz` file, a link, a list of sudokus, and so on.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    text: String,
}

impl Input {
    /// An input by the name `puzzle`.
    pub fn new(text: impl Into<String>) -> Input {
        Input { name: "puzzle".into(), text: text.into() }
    }

    /// The content of a file, in whatever encoding it was saved.
    pub fn from_bytes(bytes: &[u8]) -> Input {
        Input::new(formats::decode(bytes))
    }

    /// The rules of a genre of the library, to generate from or to play by.
    pub fn genre(name: &str) -> Result<Input, Error> {
        Ok(Input::new(app::genres::using(name)?).named(format!("<{name}>")))
    }

    /// With the name that errors give it. Its extension settles doubts about the format.
    pub fn named(self, name: impl Into<String>) -> Input {
        Input { name: name.into(), ..self }
    }
}

/// Answers a request for each puzzle of an input, as the command does. Bad input and a budget that
/// runs out are answers too, with their own [`Status`].
///
/// ```
/// use puz::{Input, Options, Status, request};
///
/// let list = Input::new("1.....3..4.....2\n11..............\n");
/// let answers = puz::run(&list, request::Solve::default(), &Options::default());
/// let statuses: Vec<_> = answers.iter().map(|answer| answer.status()).collect();
/// assert_eq!(statuses, [Status::Unique, Status::None]);
/// ```
pub fn run(input: &Input, request: impl Into<Request>, options: &Options) -> Vec<Answer> {
    let mut answers = Vec::new();
    stream(input, request, options, &mut |answer| {
        answers.push(answer);
        ControlFlow::Continue(())
    });
    answers
}

/// As [`run`], but gives each answer to `listener` as soon as it is known. A break ends the work.
pub fn stream(
    input: &Input,
    request: impl Into<Request>,
    options: &Options,
    listener: &mut (dyn FnMut(Answer) -> ControlFlow<()> + Send),
) {
    let (request, files) = (request.into(), GivenFiles(&options.files));
    let job = Job::new(&request, options, &files);
    stack::deep(|| job.run(&input.name, &input.text, &mut |report| listener(Answer::new(report))));
}

/// The PDF that `puz book` writes. The error names each puzzle that doesn't pass a check.
///
/// ```
/// let puzzles = [puz::Input::new("1.....3..4.....2")];
/// let pdf = puz::book(&puzzles, Default::default(), &Default::default())?;
/// assert!(pdf.starts_with(b"%PDF"));
/// # Ok::<(), puz::Error>(())
/// ```
#[cfg(feature = "pdf")]
pub fn book(inputs: &[Input], book: request::Book, options: &Options) -> Result<Vec<u8>, Error> {
    let (request, files) = (book.clone().into(), GivenFiles(&options.files));
    let job = Job::new(&request, options, &files);
    let (mut printer, mut errors) = (app::Printer::new(Format::Text, Default::default()), vec![]);
    stack::deep(|| {
        for Input { name, text } in inputs {
            job.run(name, text, &mut |report| {
                if printer.print(&report) != app::Outcome::Done {
                    errors.push(Error::of(&report));
                }
                ControlFlow::Continue(())
            });
        }
        if !errors.is_empty() {
            return Err(Error::joined(errors));
        }
        book.bind(&printer.entries, options, &files)
            .map_err(|failure| Error::of(&Report::failure(&Default::default(), failure)))
    })
}

impl Request {
    /// The request of a command's name, from a JSON object with the names of its fields.
    ///
    /// ```
    /// assert!(puz::Request::parse("convert", r#"{"to": "cnf", "second": true}"#).is_ok());
    /// assert!(puz::Request::parse("count", r#"{"limits": 5}"#).is_err());
    /// ```
    pub fn parse(name: &str, json: &str) -> Result<Request, Error> {
        let refuse = |error: serde_json::Error| Diagnostic::new(error.to_string());
        Ok(Request::from_json(name, serde_json::from_str(json).map_err(refuse)?)?)
    }
}

/// Lines up the pictures and indents the rules of `.puz` text, as `puz fmt` does.
pub fn format(text: &str) -> Result<String, Error> {
    stack::deep(|| syntax::format(text)).map_err(|errors| {
        Error::of(&Report::errors(Diagnostics::in_text(Severity::Error, "puzzle", text, errors)))
    })
}

/// What a genre of the library declares, as `puz genres NAME` prints it.
pub fn genre(name: &str) -> Result<GenreDetails, Error> {
    stack::deep(|| app::genres::details(name))
        .map_err(|failure| Error::of(&Report::failure(&Default::default(), failure)))
}

/// The text of a puzzle to start from, as `puz new` writes it.
pub fn starter(genre: &str) -> Result<&'static str, Error> {
    Ok(stack::deep(|| app::genres::starter(genre))?)
}

pub(crate) struct GivenFiles<'a>(pub &'a [(String, String)]);

impl Files for GivenFiles<'_> {
    fn read(&self, _from: &str, path: &str) -> Result<(String, String), String> {
        let file = self.0.iter().find(|(name, _)| name == path);
        file.cloned().ok_or_else(|| format!("no file named {path} was given"))
    }
}
