//! The entry of the playground's page: JSON in and JSON out. It may change at any time.
//!
//! A message has an `action`, the editor's `text`, and perhaps a `name`, `options` and a limit in
//! `milliseconds`. The action is one of the editor's, or the name of any [`Request`]; the other keys
//! are its details. Offsets count UTF-16 units, as the page does.

mod advice;
mod draft;
mod edits;
mod language;
mod marks;
mod position;
mod sizes;
mod solving;
mod tools;

use std::ops::ControlFlow;
use std::time::Duration;

use puz_base::source::{Diagnostic, Failure};
use puz_base::stack;
use puz_formats as formats;
use puz_language::puzzle::Puzzle;
use puz_render::surface::Drawing;
use puz_render::{self as render, Sheet, json, stop_words};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use crate::app::commands::Show;
use crate::app::{Diagnostics, Job, Options, Report, Request, Status};
use crate::facade::GivenFiles;

/// A browser gives a page far less than a command gets.
const MEMORY: usize = 512 << 20;

/// What every message has.
struct Page {
    name: String,
    text: String,
    options: Options,
}

#[derive(Serialize)]
struct Refusal {
    error: String,
}

pub fn answer(message: &str) -> String {
    let reply = stack::deep(|| dispatch(message));
    reply
        .unwrap_or_else(|failure| json::of(&Refusal { error: failure_words(&failure) }))
        .to_string()
}

/// A file's text, in whatever encoding it was saved.
pub fn decode(bytes: &[u8]) -> String {
    formats::decode(bytes)
}

fn dispatch(message: &str) -> Result<Json, Failure> {
    let mut keys: Map<_, _> = serde_json::from_str(message).map_err(misspoken)?;
    let mut take = |key| keys.remove(key).unwrap_or_default();
    let action: String = read(take("action"))?;
    let mut options = read::<Option<Options>>(take("options"))?.unwrap_or_default();
    options.timeout = read::<Option<u64>>(take("milliseconds"))?.map(Duration::from_millis);
    (options.threads, options.memory) = (1, options.memory.or(Some(MEMORY)));
    let wants_svg = read::<Option<bool>>(take("svg"))?.unwrap_or_default();
    let name = read::<Option<String>>(take("name"))?.filter(|name| !name.is_empty());
    let name = name.unwrap_or("puzzle.puz".into());
    let page = Page { name, text: read(take("text"))?, options };
    let details = Json::Object(keys);
    match action.as_str() {
        "inspect" => Ok(language::inspect(&page)),
        "complete" => Ok(language::complete(&page, read(details)?)),
        "hover" => Ok(language::hover(&page, read(details)?)),
        "choices" => Ok(sizes::choices()),
        "new" => sizes::new_board(&page, read(details)?),
        "resize" => sizes::resize(&page, read(details)?),
        "import" => edits::import(&page),
        "without-solution" => Ok(edits::without_solution(&page)),
        "set-about" => Ok(edits::set_about(&page, read(details)?)),
        "set-parameter" => edits::set_parameter(&page, read(details)?),
        "set-clue" => edits::set_clue(&page, read(details)?),
        "set-region" => edits::set_region(&page, read(details)?),
        "toggle-holes" => edits::toggle_holes(&page, read(details)?),
        "add-piece" => edits::add_piece(&page, read(details)?),
        "remove" => Ok(edits::remove(&page, read(details)?)),
        "add-mark" => marks::add_mark(&page, read(details)?),
        "sample-mark" => marks::sample(&page, read(details)?),
        "playable" => solving::playable(&page),
        "hint-work" => solving::hint(&page, read(details)?),
        "check-work" => solving::check(&page, read(details)?),
        name => page.ask(&Request::from_json(name, details)?, wants_svg),
    }
}

fn read<T: DeserializeOwned>(json: Json) -> Result<T, Diagnostic> {
    serde_json::from_value(json).map_err(misspoken)
}

fn misspoken(error: serde_json::Error) -> Diagnostic {
    Diagnostic::new(error.to_string())
}

/// The reply to a request. All but `earlier` is of the last report.
#[derive(Serialize)]
struct Reply<'a> {
    #[serde(flatten)]
    view: Picture,
    /// The whole sheet as a file, if the message asks for it.
    svg: Option<String>,
    status: &'static str,
    /// Whether the command's exit status would be 0.
    is_done: bool,
    /// The last line that the command prints as JSON, and those before it.
    result: Json,
    earlier: Vec<Json>,
    /// The file or the link that was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// A sheet, with its sentences apart so that the page can set them as text.
#[derive(Serialize)]
struct Picture {
    drawings: Vec<Drawing>,
    pieces: Vec<Drawing>,
    notes: Vec<String>,
}

impl From<Sheet> for Picture {
    fn from(sheet: Sheet) -> Picture {
        let footnotes = sheet.scenes.iter().take(1).flat_map(|scene| &scene.footnotes);
        let notes = sheet.notes.iter().chain(footnotes).flat_map(|note| note.lines());
        let [drawings, pieces] =
            [&sheet.scenes, &sheet.pieces].map(|it| it.iter().map(Drawing::of).collect());
        Picture { drawings, pieces, notes: notes.map(String::from).collect() }
    }
}

impl Page {
    fn ask(&self, request: &Request, wants_svg: bool) -> Result<Json, Failure> {
        let (files, mut reports) = (GivenFiles(&self.options.files), Vec::new());
        Job::new(request, &self.options, &files).run(&self.name, &self.text, &mut |report| {
            reports.push(report);
            ControlFlow::Continue(())
        });
        let (last, earlier) =
            reports.split_last().ok_or_else(|| Diagnostic::new("there is no puzzle here"))?;
        let sheet = last.view(true).sheet()?;
        let svg = wants_svg.then(|| render::svg(&Sheet { notes: Vec::new(), ..sheet.clone() }));
        let mut view = Picture::from(sheet);
        view.notes.extend(last.errors.iter().chain(&last.warnings).flat_map(sentences));
        view.notes.extend(last.remarks.iter().chain(&last.stats).cloned());
        let error = view.notes.first().filter(|_| last.status == Status::Error).cloned();
        let earlier = earlier.iter().map(|report| report.view(false).json());
        Ok(json::of(&Reply {
            view,
            svg,
            status: last.status.name(),
            is_done: last.outcome.exit_status() == 0,
            result: last.view(false).json()?,
            earlier: earlier.collect::<Result<_, _>>()?,
            text: last.finding.text(),
            error,
        }))
    }

    fn load(&self, text: &str) -> Result<Puzzle, Failure> {
        let (request, files) = (Show::default().into(), GivenFiles(&self.options.files));
        let job = Job::new(&request, &self.options, &files);
        job.load(&self.name, text.into(), &job.budget()).map_err(|(_, failure)| failure)
    }
}

/// Why a report has no result.
fn failure_of(report: Report) -> Failure {
    match report.errors {
        Some(errors) => Failure::Invalid(errors.list),
        None => Failure::Stopped(report.stop.unwrap_or(puz_base::budget::Stop::Time)),
    }
}

fn failure_words(failure: &Failure) -> String {
    match failure {
        Failure::Stopped(stop) => format!("{}.", stop_words(*stop)),
        Failure::Invalid(diagnostics) => diagnostics.first().map(sentence).unwrap_or_default(),
    }
}

fn sentences(diagnostics: &Diagnostics) -> impl Iterator<Item = String> {
    diagnostics.list.iter().map(sentence)
}

fn sentence(diagnostic: &Diagnostic) -> String {
    let message = advice::with_controls(&diagnostic.message);
    match diagnostic.hint.as_deref().map(advice::for_page).filter(|hint| !hint.is_empty()) {
        Some(hint) => format!("{message}: {hint}"),
        None => message,
    }
}
