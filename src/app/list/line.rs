//! One line of a list, as a command meets it.

use std::sync::{Arc, OnceLock};

use puz_base::budget::Budget;
use puz_formats::sudoku::Grid;
use puz_language::board::{Clue, Filling, Solution, Value};
use puz_language::program::{Drawing, Subject};
use puz_language::puzzle::Puzzle;
use puz_solver::lower::{Engine, Stats};
use puz_tools::list::{LineSolver, Template};
use puz_tools::solve::{Solved, Status};

use super::stencil::{Stencil, Stencilled};
use super::{List, under_rules};
use crate::app::{Job, Printer, Report};

/// What the grids of one size and alphabet share.
pub(super) struct Kind {
    blank: Arc<Puzzle>,
    template: Template,
    /// The clue of each digit, from 1.
    clues: Vec<Clue>,
    stencil: OnceLock<Option<Stencil>>,
}

impl Kind {
    /// Gives nothing if the rules are faulty, so that the fault is reported for each grid.
    pub fn new(job: &Job, grid: &Grid) -> Option<Kind> {
        let (empty, budget) =
            (Grid { cells: vec![0; grid.cells.len()], ..grid.clone() }, job.budget());
        let blank = job.load("", under_rules(empty.to_puz(), job.options), &budget).ok()?;
        let (program, settings) = (&blank.program, &blank.program.settings);
        if !(program.reports.is_empty()
            && settings.unread.is_empty()
            && settings.solutions.is_empty())
        {
            return None;
        }
        let template = Template::new(&blank, &job.options.solving(), &budget).ok()??;
        let cell = *blank.board.layers[0].places.first()?;
        let clue = |digit| blank.read_clue(cell, &blank.value_text(&Value::Number(digit)), &budget);
        let clues = (1..=grid.size as i64).map(clue).collect::<Result<_, _>>().ok()?;
        Some(Kind { blank: Arc::new(blank), template, clues, stencil: OnceLock::new() })
    }

    /// Whether each cell is drawn as its own digit, and nothing else depends on a digit.
    fn is_drawn_plainly(&self) -> bool {
        self.blank.program.drawings.iter().all(|drawing: &Drawing| match drawing.subject {
            Subject::Mark(_) => self.blank.board.marks.is_empty(),
            Subject::Clue(pattern) => self.clues.iter().all(|clue| clue.pattern != pattern),
            _ => false,
        })
    }
}

/// What one thread uses again for each grid of a kind.
pub(super) struct Workspace<'a> {
    pub kind: &'a Kind,
    solver: LineSolver<'a>,
    /// It is copied only while a report on an earlier line still holds it.
    puzzle: Arc<Puzzle>,
}

impl<'a> Workspace<'a> {
    pub fn new(kind: &'a Kind) -> Workspace<'a> {
        Workspace { kind, solver: kind.template.solver(), puzzle: kind.blank.clone() }
    }
}

pub(in crate::app) struct Line<'l, 'a> {
    pub job: &'a Job<'a>,
    pub grid: &'l Grid,
    pub budget: &'l Budget,
    pub(super) list: &'a List<'a>,
    pub(super) workspace: &'l mut Workspace<'a>,
}

impl<'a> Line<'_, 'a> {
    pub fn name(&self) -> String {
        self.list.line_name(self.grid)
    }

    pub fn text(&self) -> String {
        under_rules(self.grid.to_puz(), self.job.options)
    }

    /// The name of the layer that the cells fill.
    pub fn layer(&self) -> &'a str {
        &self.workspace.kind.blank.program.layers[0].name
    }

    /// The puzzle with this line's clues. Its text is still that of the empty grid.
    pub fn puzzle(&mut self) -> &Arc<Puzzle> {
        let (kind, board) =
            (self.workspace.kind, &mut Arc::make_mut(&mut self.workspace.puzzle).board);
        let cells = kind.blank.board.layers[0].places.iter().zip(&self.grid.cells);
        let clue = |(&cell, &digit): (_, &u8)| {
            Some((cell, kind.clues.get(usize::from(digit).checked_sub(1)?)?.clone()))
        };
        board.clues.clear();
        board.clues.extend(cells.filter_map(clue));
        &self.workspace.puzzle
    }

    /// Ties a report to this line.
    pub(super) fn about(&mut self, report: Report) -> Report {
        // A count or a conversion shows no board, except in a picture, which a list can't be.
        let is_drawn = report.finding.counted().is_none() && report.finding.text().is_none();
        let puzzle = is_drawn.then(|| self.puzzle().clone());
        Report { puzzle, spaced: Some(self.grid.spaced), ..report }
    }

    /// The status, and the digits of the first solution found.
    pub fn solve(&mut self) -> (Status, Option<&[u8]>) {
        self.workspace.solver.solve(&self.grid.cells, self.budget)
    }

    pub fn solved(&mut self) -> Option<Solved> {
        let (status, first) = self.solve();
        let mut solutions = Vec::from_iter(first.map(Line::solution));
        if status == Status::Multiple {
            solutions.push(Line::solution(&self.workspace.solver.second(&self.grid.cells)?));
        }
        Some(Line::solved_with(status, solutions))
    }

    pub fn solved_with(status: Status, solutions: Vec<Solution>) -> Solved {
        let stats = Stats { engine: Engine::Cover, ..Stats::default() };
        Solved { status, solutions, reason: None, stats }
    }

    pub fn solution(digits: &[u8]) -> Solution {
        let values = digits.iter().map(|&digit| Value::Number(digit.into()));
        Solution { layers: vec![Filling::Values(values.collect())] }
    }

    /// The number of solutions up to a limit, unless there are so many that an engine is quicker.
    pub fn count(&mut self, limit: Option<u64>) -> Option<u64> {
        self.workspace.solver.count(&self.grid.cells, limit)
    }

    /// The stencil of what `report` prints as. A list has one request and one format, so the first
    /// line of a kind makes it for all.
    pub fn stencil(
        &mut self,
        holds: Stencilled,
        printer: &Printer,
        report: &dyn Fn(&mut Line) -> Option<Report>,
    ) -> Option<&'a Stencil> {
        let kind = self.workspace.kind;
        let make = || {
            if holds == Stencilled::Solution && !kind.is_drawn_plainly() {
                return None;
            }
            Stencil::new(holds, self.grid, &mut |cells| {
                let grid = &Grid { cells, ..self.grid.clone() };
                let mut line = Line { grid, workspace: &mut *self.workspace, ..*self };
                let report = report(&mut line)?;
                let mut printer = Printer::new(printer.format, printer.style);
                printer.try_print(&line.about(report)).ok().map(|()| printer)
            })
        };
        kind.stencil.get_or_init(make).as_ref()
    }
}
