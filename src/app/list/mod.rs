//! Answers for the sudokus of a list, loading and grounding their rules once.
//!
//! A line takes the first of three paths that is open to it. Its result is printed from its digits
//! alone. Or it gets an ordinary report, on a copy of the empty puzzle with its clues put in. Or,
//! where the rules are more than houses and givens, it is loaded and solved as any puzzle is.

mod line;
mod stencil;

use std::ops::ControlFlow;
use std::sync::OnceLock;

pub(super) use line::Line;
use line::{Kind, Workspace};
use puz_base::budget::{Budget, Stop};
use puz_formats::sudoku::{BadLine, Grid, Reader};
use puz_language::check::library;
use puz_language::edit;
pub(super) use stencil::Stencilled;

use super::{Diagnostics, Job, Listener, Options, Outcome, Printer, Report, Severity};

/// How many pairs of a size and an alphabet one list may have on the quick paths.
const KINDS: usize = 32;

/// What the lines of one list share. Threads may share it.
pub struct List<'a> {
    job: Job<'a>,
    name: &'a str,
    kinds: [OnceLock<Box<Slot>>; KINDS],
}

struct Slot {
    size: usize,
    alphabet: &'static str,
    kind: Option<Kind>,
}

impl<'a> List<'a> {
    pub fn new(job: Job<'a>, name: &'a str) -> List<'a> {
        List { job, name, kinds: [const { OnceLock::new() }; KINDS] }
    }

    /// One for each thread.
    pub fn worker(&self) -> ListWorker<'_> {
        ListWorker { list: self, budget: self.job.budget(), workspaces: Vec::new() }
    }

    /// Answers for a grid as for any puzzle. This is quicker for a list of one.
    pub fn run_alone(&self, grid: &Grid, listener: Listener) -> ControlFlow<()> {
        let (job, name) = (&self.job, self.line_name(grid));
        let listener = &mut |report| listener(Report { spaced: Some(grid.spaced), ..report });
        job.perform(&name, job.budget(), listener, &mut |task| {
            job.request.command().text(task, under_rules(grid.to_puz(), job.options))
        })
    }

    /// Answers for each grid of a text, on this thread.
    pub(super) fn run_text(
        job: &Job,
        name: &str,
        text: &str,
        listener: Listener,
    ) -> ControlFlow<()> {
        let mut reader = Reader::new(text.as_bytes());
        let mut read = || Some(reader.read().expect("a slice can be read")?.cloned());
        let mut entries = std::iter::from_fn(&mut read).peekable();
        let (list, mut is_first) = (List::new(job.clone(), name), true);
        let mut worker = list.worker();
        while let Some(entry) = entries.next() {
            let is_alone = std::mem::take(&mut is_first) && entries.peek().is_none();
            match entry {
                Ok(grid) if is_alone => list.run_alone(&grid, listener)?,
                Ok(grid) => worker.run(&grid, listener)?,
                Err(line) => listener(Report::bad_line(name, line))?,
            }
            if job.options.control.is_cancelled() && entries.peek().is_some() {
                // Or the answers so far would look like those for the whole list.
                return listener(job.stopped(name, Stop::Interrupted));
            }
        }
        ControlFlow::Continue(())
    }

    fn line_name(&self, grid: &Grid) -> String {
        format!("{}:{}", self.name, grid.line)
    }

    fn kind_of(&self, grid: &Grid) -> Option<&Kind> {
        let Grid { size, alphabet, .. } = *grid;
        let fill = || Box::new(Slot { size, alphabet, kind: Kind::new(&self.job, grid) });
        let mut slots = self.kinds.iter().map(|slot| slot.get_or_init(fill));
        slots.find(|slot| (slot.size, slot.alphabet) == (size, alphabet))?.kind.as_ref()
    }
}

impl Report {
    pub fn bad_line(list: &str, BadLine { line, text, diagnostic }: BadLine) -> Report {
        let errors = Diagnostics::in_text(Severity::Error, list, &text, vec![diagnostic]);
        Report::errors(Diagnostics { lines_before: line.saturating_sub(1), ..errors })
    }
}

/// One thread's means of answering for a list's lines.
pub struct ListWorker<'a> {
    list: &'a List<'a>,
    budget: Budget,
    workspaces: Vec<Workspace<'a>>,
}

impl<'a> ListWorker<'a> {
    /// Prints a grid's result from its digits alone. Gives nothing, and prints nothing, if it can't.
    pub fn print(&mut self, grid: &Grid, printer: &mut Printer) -> Option<Outcome> {
        let command = self.list.job.request.command();
        command.print_line(&mut self.line(grid)?, printer)
    }

    pub fn run(&mut self, grid: &Grid, listener: Listener) -> ControlFlow<()> {
        let command = self.list.job.request.command();
        let quick = self.line(grid).and_then(|mut line| {
            let report = command.line(&mut line)?;
            Some(line.about(report))
        });
        match quick {
            Some(report) => listener(report),
            None => self.list.run_alone(grid, listener),
        }
    }

    fn line<'l>(&'l mut self, grid: &'l Grid) -> Option<Line<'l, 'a>> {
        let (list, job) = (self.list, &self.list.job);
        // Statistics are those of an engine's run on the one puzzle.
        if !grid.candidates.is_empty() || job.options.stats {
            return None;
        }
        let kind = list.kind_of(grid)?;
        let known = self.workspaces.iter().position(|it| std::ptr::eq(it.kind, kind));
        let index = known.unwrap_or_else(|| {
            self.workspaces.push(Workspace::new(kind));
            self.workspaces.len() - 1
        });
        if job.options.timeout.is_some() || self.budget.check().is_err() {
            self.budget = job.budget();
        }
        Some(Line { job, list, grid, budget: &self.budget, workspace: &mut self.workspaces[index] })
    }
}

/// The `.puz` text of a grid, under the rules that the options name.
pub(super) fn under_rules(sudoku: String, options: &Options) -> String {
    let Some(rules) = &options.rules else { return sudoku };
    let rules = library::resolve(rules).map_or_else(|| edit::quote(rules), String::from);
    sudoku.replacen("use sudoku", &format!("use {rules}"), 1)
}
