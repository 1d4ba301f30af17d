//! Errors, warnings, and the reports that have no result to show.

use puz_base::budget::Stop;
use puz_base::limits::ERRORS_SHOWN;
use puz_base::source::{Diagnostic, Failure, SourceFile, Sources};
use puz_render::json::{self, Located};
use puz_render::{Sheet, stop_words};
use serde::Serialize;
use serde_json::Value as Json;

use super::report::{Finding, View};
use super::{Printer, Report, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// Diagnostics, with the texts that they point into.
#[derive(Clone, Debug)]
pub struct Diagnostics {
    pub severity: Severity,
    pub sources: Sources,
    pub list: Vec<Diagnostic>,
    /// The first source's text begins after this many lines of its file.
    pub lines_before: usize,
}

impl Diagnostics {
    pub fn new(severity: Severity, sources: &Sources, list: Vec<Diagnostic>) -> Diagnostics {
        Diagnostics { severity, sources: sources.clone(), list, lines_before: 0 }
    }

    /// About one text that uses no other.
    pub fn in_text(severity: Severity, name: &str, text: &str, list: Vec<Diagnostic>) -> Self {
        let file = SourceFile { name: name.into(), text: text.to_string().into(), built_in: false };
        Diagnostics { severity, sources: Sources { files: vec![file] }, list, lines_before: 0 }
    }

    /// Each at the place where the user can mend it.
    pub fn located(&self) -> impl Iterator<Item = Located<'_>> {
        self.list.iter().map(|each| Located::new(&self.sources, each, self.lines_before))
    }
}

/// No result, but a sentence on why, which text and pictures set aside.
pub(super) struct NoResult {
    pub words: Option<String>,
    pub json: Json,
    /// Whether the formats `line` and `rows` print the status in the result's place.
    pub keeps_place: bool,
}

impl Finding for NoResult {
    fn json(&self, _: &View) -> Result<Json, Failure> {
        Ok(self.json.clone())
    }

    fn sheet(&self, _: &View) -> Result<Sheet, Failure> {
        Ok(Sheet { notes: Vec::from_iter(self.words.clone()), ..Sheet::default() })
    }

    fn print_text(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        self.print_picture(view, printer)
    }

    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        if !self.keeps_place {
            return self.print_text(view, printer);
        }
        printer.paragraph(view.report.status.name());
        Ok(())
    }
}

impl Report {
    pub fn errors(errors: Diagnostics) -> Report {
        #[derive(Serialize)]
        struct Errors<'a> {
            #[serde(flatten)]
            first: Option<Located<'a>>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            more: Vec<Located<'a>>,
        }
        let json = {
            let mut shown = errors.located().take(ERRORS_SHOWN);
            json::of(&Errors { first: shown.next(), more: shown.collect() })
        };
        let finding = NoResult { words: None, json, keeps_place: true };
        Report { errors: Some(errors), ..Report::new(Status::Error, finding) }
    }

    /// An error that lies in no source.
    pub fn refusal(diagnostic: Diagnostic) -> Report {
        Report::failure(&Sources::default(), diagnostic.into())
    }

    pub fn failure(sources: &Sources, failure: Failure) -> Report {
        match failure {
            Failure::Invalid(list) => {
                Report::errors(Diagnostics::new(Severity::Error, sources, list))
            }
            Failure::Stopped(stop) => Report::stopped(stop),
        }
    }

    pub fn stopped(stop: Stop) -> Report {
        Report::stopped_with(stop, Json::Null)
    }

    /// `json` has the keys that the command's JSON never lacks.
    pub(super) fn stopped_with(stop: Stop, json: Json) -> Report {
        let words = Some(format!("{}.", stop_words(stop)));
        Report::new(Status::Timeout, NoResult { words, json, keeps_place: true })
            .stopped_by(Some(stop))
    }
}
