//! Solves and counts exact-cover problems in Knuth's format, which have options and no board.

use std::ops::ControlFlow;

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure};
use puz_engine::{Shard, cover};
use puz_formats::dlx::{self, Dlx};
use puz_render::{self as render, Sheet, bare, json};
use puz_solver::lower::{Engine, Stats};
use puz_tools::count::{self, Counted};
use puz_tools::solve;
use serde::Serialize;
use serde_json::Value as Json;

use super::commands::{ListedJson, SolvedJson};
use super::job::Task;
use super::report::{Finding, View};
use super::stats::Stopwatch;
use super::{Diagnostics, Printer, Report, Severity, Status};

/// A problem that has been read.
pub(super) struct ExactCover<'a> {
    dlx: Dlx<'a>,
    text: &'a str,
    stopwatch: Stopwatch,
}

impl<'a> ExactCover<'a> {
    pub fn read(task: &Task, text: &'a str) -> Result<ExactCover<'a>, Failure> {
        if task.job.options.engine.0 == Engine::Search {
            let refusal = Diagnostic::new("only the cover engine solves an exact-cover problem");
            return Err(refusal.hint("leave out `--engine`").into());
        }
        let stopwatch = Stopwatch::start(task.job.options);
        Ok(ExactCover { dlx: dlx::read(text, &task.budget)?, text, stopwatch })
    }

    /// Adds the problem's warnings and statistics to a report on it.
    pub fn annotate(self, task: &Task, mut report: Report) -> Report {
        let sizes = [("items", self.dlx.problem.items.len()), ("options", self.dlx.options.len())];
        let stats = Stats {
            engine: Engine::Cover,
            reason: "the input is an exact-cover problem".into(),
            sizes: sizes.map(|(name, size)| (name, size as u64)).to_vec(),
            ..Stats::default()
        };
        report.stats = self.stopwatch.lines(&stats, &[]);
        let (name, list) = (task.name, self.dlx.warnings);
        if !list.is_empty() {
            report.warnings.push(Diagnostics::in_text(Severity::Warning, name, self.text, list));
        }
        report
    }

    pub fn solve(&self, task: &Task) -> Report {
        let mut found = Vec::new();
        let ended =
            cover::enumerate(&self.dlx.problem, Shard::WHOLE, &task.budget, &mut |chosen| {
                found.push(Cover::new(&self.dlx, chosen));
                if found.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        let status = match (found.len(), ended) {
            (2.., _) => solve::Status::Multiple,
            (_, Err(stop)) => solve::Status::Stopped(stop),
            (1, _) => solve::Status::Unique,
            (0, _) => solve::Status::None,
        };
        Report::of_solve(status, Covers { status, found })
    }

    pub fn count(&self, task: &mut Task, options: &count::Options, list: bool) -> Counted {
        let (problem, budget) = (&self.dlx.problem, task.budget.clone());
        if !list && options.limit.is_none() {
            let cover::Tally { count, stop, .. } = cover::count(problem, options.shard, &budget);
            return Counted { count, complete: stop.is_none(), stop, ..Counted::default() };
        }
        let (mut seen, mut is_cut_short) = (0, false);
        let ended = cover::enumerate(problem, options.shard, &budget, &mut |chosen| {
            seen += 1;
            let listed = || Report::new(Status::Done, Cover::new(&self.dlx, chosen));
            is_cut_short = list && task.emit(Report { is_listed: true, ..listed() }).is_break();
            is_cut_short |= Some(seen) == options.limit;
            if is_cut_short { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let (stop, complete) = (ended.err(), ended.is_ok() && !is_cut_short);
        Counted { count: seen.into(), complete, stop, ..Counted::default() }
    }
}

pub(super) fn no_picture() -> Failure {
    Diagnostic::new("an exact-cover problem has no board to draw").into()
}

/// The options of one solution, in the order of the input.
struct Cover {
    /// From 1.
    numbers: Vec<u32>,
    /// As they were typed, one on each line.
    lines: String,
}

impl Cover {
    fn new(dlx: &Dlx, chosen: &[u32]) -> Cover {
        let mut numbers = Vec::from_iter(chosen.iter().map(|option| option + 1));
        numbers.order_by(Ord::cmp);
        let lines = Vec::from_iter(numbers.iter().map(|&number| dlx.options[number as usize - 1]));
        Cover { numbers, lines: lines.join("\n") }
    }

    fn to_json(&self) -> Json {
        #[derive(Serialize)]
        struct CoverJson<'a> {
            options: Vec<&'a str>,
            numbers: &'a [u32],
        }
        json::of(&CoverJson { options: self.lines.lines().collect(), numbers: &self.numbers })
    }

    fn bare(&self) -> String {
        Vec::from_iter(self.numbers.iter().map(u32::to_string)).join(" ")
    }
}

impl Finding for Cover {
    fn json(&self, _: &View) -> Result<Json, Failure> {
        Ok(json::of(&ListedJson { solution: self.to_json() }))
    }

    fn sheet(&self, _: &View) -> Result<Sheet, Failure> {
        Ok(Sheet { notes: vec![self.lines.clone()], ..Sheet::default() })
    }

    fn print_text(&self, _: &View, printer: &mut Printer) -> Result<(), Failure> {
        printer.set_apart();
        self.lines.lines().for_each(|line| printer.line(line));
        Ok(())
    }

    fn print_bare(&self, _: &View, printer: &mut Printer) -> Result<(), Failure> {
        printer.paragraph(&self.bare());
        Ok(())
    }

    fn print_picture(&self, _: &View, _: &mut Printer) -> Result<(), Failure> {
        Err(no_picture())
    }

    fn has_status(&self) -> bool {
        false
    }
}

/// What a solve found.
struct Covers {
    status: solve::Status,
    found: Vec<Cover>,
}

impl Covers {
    fn verdict(&self) -> String {
        render::verdict(self.status, self.found.len(), None)
    }
}

impl Finding for Covers {
    fn json(&self, _: &View) -> Result<Json, Failure> {
        let solutions = self.found.iter().map(Cover::to_json).collect();
        Ok(json::of(&SolvedJson { engine: Engine::Cover.name(), solutions, reason: None }))
    }

    fn sheet(&self, _: &View) -> Result<Sheet, Failure> {
        let covers = self.found.iter().map(|cover| cover.lines.clone());
        Ok(Sheet { notes: covers.chain([self.verdict()]).collect(), ..Sheet::default() })
    }

    fn print_text(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        self.found.iter().try_for_each(|cover| cover.print_text(view, printer))?;
        printer.line(&self.verdict());
        Ok(())
    }

    fn print_bare(&self, _: &View, printer: &mut Printer) -> Result<(), Failure> {
        let ending = bare::ending(self.status, !self.found.is_empty(), bare::Layout::Line);
        printer.paragraph(&(self.found.first().map(Cover::bare).unwrap_or_default() + ending));
        Ok(())
    }

    fn print_picture(&self, _: &View, _: &mut Printer) -> Result<(), Failure> {
        Err(no_picture())
    }
}
