//! The result of a request for one puzzle.

use std::sync::Arc;
use std::time::Duration;

use puz_base::budget::{Budget, Stop};
use puz_base::source::Failure;
use puz_language::board::Solution;
use puz_language::program::Objective;
use puz_language::puzzle::Puzzle;
use puz_render::{Sheet, json};
use puz_tools::count::Counted;
use puz_tools::explain::Grade;
use puz_tools::solve;
use serde::Serialize;
use serde_json::Value as Json;

use super::{Diagnostics, Outcome, Printer, Status, unread};

/// What all commands report alike, around what one of them found.
#[derive(Clone)]
pub struct Report {
    pub status: Status,
    pub outcome: Outcome,
    pub stop: Option<Stop>,
    /// Whether this is one of the solutions that a count lists on its way.
    pub is_listed: bool,
    pub puzzle: Option<Arc<Puzzle>>,
    pub finding: Arc<dyn Finding>,
    /// The parts of the puzzle that no rule enforces.
    pub unread: Vec<String>,
    pub warnings: Vec<Diagnostics>,
    pub errors: Option<Diagnostics>,
    /// Sentences that stand beside the result, and are no part of it.
    pub remarks: Vec<String>,
    /// How the engine went about it, if the options ask.
    pub stats: Vec<String>,
    /// Whether the input had spaces between its cells, where its `.puz` text doesn't tell.
    pub(super) spaced: Option<bool>,
    /// How long drawing it may take.
    pub(super) patience: Option<Duration>,
}

/// What one command found, in each form that it can take.
pub trait Finding: Send + Sync {
    /// An object, whose keys follow the status.
    fn json(&self, view: &View) -> Result<Json, Failure>;

    /// Boards, and sentences under them.
    fn sheet(&self, view: &View) -> Result<Sheet, Failure>;

    fn print_text(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        printer.draw(&view.sheet()?)
    }

    /// For the formats `line` and `rows`.
    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        self.print_text(view, printer)
    }

    fn print_picture(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        let sheet = view.sheet()?;
        if sheet.scenes.is_empty() {
            sheet.notes.iter().for_each(|note| printer.remark(note));
            return Ok(());
        }
        printer.draw(&sheet)
    }

    /// Whether its JSON starts with the status. That of an unread puzzle always does.
    fn has_status(&self) -> bool {
        true
    }

    fn solutions(&self) -> &[Solution] {
        &[]
    }

    fn counted(&self) -> Option<&Counted> {
        None
    }

    fn grade(&self) -> Option<Grade> {
        None
    }

    /// The file or the link that was made.
    fn text(&self) -> Option<&str> {
        None
    }
}

/// A report while it is being printed.
pub struct View<'a> {
    pub report: &'a Report,
    /// It starts afresh, so that what was found is printed after a timeout or Ctrl-C.
    pub budget: Budget,
    /// Whether the sheet is for a picture, which should have a board whatever was found.
    pub is_picture: bool,
}

impl View<'_> {
    pub fn puzzle(&self) -> &Puzzle {
        self.report.puzzle.as_deref().expect("a finding about a board has its puzzle")
    }

    /// The finding's sheet, which gives no verdict if the report has none.
    pub fn sheet(&self) -> Result<Sheet, Failure> {
        let mut sheet = self.report.finding.sheet(self)?;
        if let Some(first) = sheet.notes.first_mut() {
            *first = self.sentence(first);
        }
        sheet.notes.extend(self.objective().and_then(Objective::words));
        Ok(sheet)
    }

    pub fn objective(&self) -> Option<&Objective> {
        self.report.puzzle.as_ref()?.program.objective.as_ref()
    }

    /// A sentence about the finding, which gives no verdict if the report has none.
    pub fn sentence(&self, words: &str) -> String {
        if self.is_unread() { unread::qualify(words) } else { words.into() }
    }

    pub fn is_unread(&self) -> bool {
        self.report.status == Status::Unread
    }

    pub fn json(&self) -> Result<Json, Failure> {
        #[derive(Serialize)]
        struct Head {
            status: &'static str,
            #[serde(skip_serializing_if = "Option::is_none")]
            stopped_by: Option<Stop>,
        }
        #[derive(Serialize)]
        struct Tail<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            optimum: Option<i64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            best: Option<i64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            bound: Option<i64>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            unread: &'a [String],
        }
        let Report { status, stop, finding, unread, .. } = self.report;
        let head = (finding.has_status() || self.is_unread())
            .then_some(Head { status: status.name(), stopped_by: *stop });
        let optimum = self.objective().and_then(Objective::optimum);
        let open = self.objective().filter(|objective| !objective.is_settled);
        let (best, bound) = open.map_or((None, None), |it| (it.best, it.bound));
        let tail = Tail { optimum, best, bound, unread };
        Ok(json::join([json::of(&head), finding.json(self)?, json::of(&tail)]))
    }
}

impl Report {
    pub(super) fn new(status: Status, finding: impl Finding + 'static) -> Report {
        Report::around(status, Arc::new(finding))
    }

    fn around(status: Status, finding: Arc<dyn Finding>) -> Report {
        Report {
            status,
            outcome: status.outcome(),
            stop: None,
            is_listed: false,
            puzzle: None,
            finding,
            unread: Vec::new(),
            warnings: Vec::new(),
            errors: None,
            remarks: Vec::new(),
            stats: Vec::new(),
            spaced: None,
            patience: None,
        }
    }

    pub(super) fn of_solve(status: solve::Status, finding: impl Finding + 'static) -> Report {
        let (status, stop) = Status::of_solve(status);
        Report::new(status, finding).stopped_by(stop)
    }

    /// With the status of a budget that ended, if one did.
    pub(super) fn stopped_by(self, stop: Option<Stop>) -> Report {
        match stop {
            Some(why) => Report { status: Status::Timeout, outcome: why.into(), stop, ..self },
            None => self,
        }
    }

    /// For a command that wants exactly one solution.
    pub(super) fn failing_if_multiple(self) -> Report {
        let outcome = if self.status == Status::Multiple { Outcome::Failed } else { self.outcome };
        Report { outcome, ..self }
    }

    pub fn view(&self, is_picture: bool) -> View<'_> {
        let budget = match self.patience {
            Some(time) => Budget::default().within(time),
            None => Budget::default(),
        };
        View { report: self, budget, is_picture }
    }

    /// The report that takes this one's place if it can't be drawn.
    pub fn undrawable(&self, failure: Failure) -> Report {
        match &self.puzzle {
            Some(puzzle) => Report::failure(&puzzle.sources, failure),
            None => Report::failure(&Default::default(), failure),
        }
    }
}
