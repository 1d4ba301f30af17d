//! Takes an input to its reports: importing, loading, budgets, and failures on the way.

use std::ops::ControlFlow;
use std::sync::Arc;

use puz_base::budget::{Budget, Stop};
use puz_base::source::{Diagnostic, Failure, Files, Sources};
use puz_formats::{self as formats, Format, Part, Rules};
use puz_language::puzzle::Puzzle;

use super::{Diagnostics, List, Options, Report, Request, Severity, unread};

/// Is given each report as it is made, and may end the work.
pub type Listener<'a> = &'a mut dyn FnMut(Report) -> ControlFlow<()>;

pub type Loaded = Result<Puzzle, (Sources, Failure)>;

/// A request, ready for any number of inputs.
#[derive(Clone)]
pub struct Job<'a> {
    pub request: &'a Request,
    pub options: &'a Options,
    pub(super) files: &'a (dyn Files + Sync),
    /// Has no clock and no limit on the heap, as each puzzle gets its own.
    pub(super) untimed: Budget,
}

/// The work on one puzzle.
pub(super) struct Task<'a> {
    pub job: &'a Job<'a>,
    pub name: &'a str,
    pub budget: Budget,
    listener: Listener<'a>,
    /// What the listener said last.
    flow: ControlFlow<()>,
}

impl<'a> Job<'a> {
    pub fn new(request: &'a Request, options: &'a Options, files: &'a (dyn Files + Sync)) -> Self {
        Job { request, options, files, untimed: options.untimed_budget() }
    }

    /// This job, for one of several threads that each work on a puzzle of their own.
    pub fn shared_by(&self, threads: usize) -> Job<'a> {
        let mut job = self.clone();
        job.untimed.threads = (job.untimed.threads / threads).max(1);
        job.untimed.memory /= threads;
        job
    }

    /// What one puzzle may spend, from now.
    pub fn budget(&self) -> Budget {
        self.options.for_one_puzzle(&self.untimed)
    }

    /// Answers for each puzzle of a text in any format.
    pub fn run(&self, name: &str, text: &str, listener: Listener) {
        let _ = match formats::recognise_text(name, self.options.from.map(|it| it.0), text) {
            Ok((Format::Sudoku, text)) => List::run_text(self, name, &text, listener),
            Ok((format, text)) => {
                let parts = formats::parts(format, &text);
                parts
                    .iter()
                    .try_for_each(|it| self.run_part(name, format, it, parts.len(), listener))
            }
            Err(refusal) => listener(Report::refusal(named(name, refusal))),
        };
    }

    /// Answers for one of the `parts` puzzles of an input that is no list of sudokus.
    pub fn run_part(
        &self,
        input: &str,
        format: Format,
        part: &Part,
        parts: usize,
        listener: Listener,
    ) -> ControlFlow<()> {
        let (command, budget) = (self.request.command(), self.budget());
        let rules = self.options.rules.as_deref();
        let under_rules = rules.and_then(|name| {
            let rules =
                Rules { name, from: input, files: self.files, sets: &self.options.parameters };
            formats::import_under(&rules, format, part.text, &budget)
        });
        if rules.is_some() && under_rules.is_none() {
            let message =
                format!("`--rules` is for grids in plain text, and {input} names its own rules");
            let hint = "a .pzpr file beside your rules lets them read puzz.link's links and files";
            let hint = matches!(format, Format::Puzzlink | Format::Pzprv3).then(|| hint.into());
            return listener(Report::refusal(Diagnostic { hint, ..Diagnostic::new(message) }));
        }
        let mut name =
            if parts > 1 { format!("{input}:{}", part.lines_before + 1) } else { input.into() };
        let about_input = |severity, list| Diagnostics {
            lines_before: part.lines_before,
            ..Diagnostics::in_text(severity, input, part.text, list)
        };
        let fail = |name: &str, failure| match failure {
            Failure::Invalid(errors) => Report::errors(about_input(Severity::Error, errors)),
            Failure::Stopped(stop) => self.stopped(name, stop),
        };
        if format == Format::Dlx {
            return self.perform(&name, budget, listener, &mut |task| {
                command.exact_cover(task, part.text).unwrap_or_else(|it| fail(task.name, it))
            });
        }
        let mut imported = match format {
            Format::Puz => formats::Imported { text: part.text.into(), warnings: Vec::new() },
            _ => match under_rules.unwrap_or_else(|| formats::import(format, part.text, &budget)) {
                Ok(imported) => {
                    name += " as .puz";
                    imported
                }
                Err(failure) => return listener(fail(&name, failure)),
            },
        };
        self.perform(&name, budget, listener, &mut |task| {
            let formats::Imported { text, warnings } = std::mem::take(&mut imported);
            let mut report = command.text(task, text);
            if !warnings.is_empty() {
                report.warnings.insert(0, about_input(Severity::Warning, warnings));
            }
            report
        })
    }

    /// Answers for a puzzle that is loaded already.
    pub fn run_puzzle(&self, puzzle: &Arc<Puzzle>, listener: Listener) -> ControlFlow<()> {
        let name = &puzzle.sources.files[0].name;
        self.perform(name, self.budget(), listener, &mut |task| task.answer_shared(puzzle.clone()))
    }

    /// The report on an input whose budget ends before anything is found.
    pub fn stopped(&self, name: &str, stop: Stop) -> Report {
        self.request.command().stopped(name, stop)
    }

    pub fn load(&self, name: &str, text: String, budget: &Budget) -> Loaded {
        Puzzle::load(name, text, self.files, &self.options.parameters, budget)
    }

    pub(super) fn perform(
        &self,
        name: &str,
        budget: Budget,
        listener: Listener,
        work: &mut dyn FnMut(&mut Task) -> Report,
    ) -> ControlFlow<()> {
        let listener = &mut |report| listener(report);
        let mut task = Task { job: self, name, budget, listener, flow: ControlFlow::Continue(()) };
        let report = work(&mut task);
        task.emit(report)
    }
}

impl Task<'_> {
    pub fn answer(&mut self, loaded: Loaded) -> Report {
        match loaded {
            Ok(puzzle) => self.answer_shared(Arc::new(puzzle)),
            Err((sources, failure)) => self.fail(&sources, failure),
        }
    }

    fn answer_shared(&mut self, mut puzzle: Arc<Puzzle>) -> Report {
        if self.job.options.ignore_unread && !puzzle.program.settings.unread.is_empty() {
            Arc::make_mut(&mut puzzle).program.settings.unread.clear();
        }
        self.job.options.control.begin(&puzzle);
        let answered = self.job.request.command().puzzle(self, &puzzle);
        match answered.and_then(|report| self.conclude(report, &puzzle)) {
            Ok(report) => report,
            Err(failure) => self.fail(&puzzle.sources, failure),
        }
    }

    /// Ties a report to the puzzle that it is about, unless it has one, and weighs the unread parts.
    pub fn conclude(&self, mut report: Report, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        let puzzle = report.puzzle.get_or_insert_with(|| puzzle.clone()).clone();
        unread::weigh(self, &puzzle, &mut report)?;
        Ok(report)
    }

    pub fn fail(&self, sources: &Sources, failure: Failure) -> Report {
        match failure {
            Failure::Stopped(stop) => self.job.stopped(self.name, stop),
            invalid => Report::failure(sources, invalid),
        }
    }

    /// Passes on a report, unless the listener has asked for no more.
    pub fn emit(&mut self, report: Report) -> ControlFlow<()> {
        self.flow?;
        let grace = self.job.options.grace();
        let patience = self.budget.remaining().map(|left| left.saturating_add(grace));
        self.flow = (self.listener)(Report { patience, ..report });
        self.flow
    }
}

/// A refusal of a whole input, which says which.
pub fn named(name: &str, refusal: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{name}: {}", refusal.message), span: None, ..refusal }
}

/// The `.puz` text of an input that holds one puzzle, faulty or not, and the warnings about it.
pub fn import(
    name: &str,
    text: &str,
    options: &Options,
    budget: &Budget,
) -> Result<(String, Diagnostics), Box<Report>> {
    let (format, text) = formats::recognise_text(name, options.from.map(|it| it.0), text)
        .map_err(|refusal| Report::refusal(named(name, refusal)))?;
    let about = |severity, list| Diagnostics::in_text(severity, name, &text, list);
    let rules = options.rules.as_deref().map(Rules::of_library);
    let under_rules = rules.and_then(|rules| formats::import_under(&rules, format, &text, budget));
    match under_rules.unwrap_or_else(|| formats::import(format, &text, budget)) {
        Ok(imported) if format == Format::Sudoku => {
            Ok((super::list::under_rules(imported.text, options), about(Severity::Warning, vec![])))
        }
        Ok(imported) => Ok((imported.text, about(Severity::Warning, imported.warnings))),
        Err(Failure::Invalid(errors)) => Err(Report::errors(about(Severity::Error, errors)).into()),
        Err(Failure::Stopped(stop)) => Err(Report::stopped(stop).into()),
    }
}
