//! Finds a solution and whether it is the only one, and says why if there is none.

use std::ops::ControlFlow;
use std::time::Duration;

use puz_base::budget::{Budget, Stop};
use puz_language::board::Solution;
use puz_render::bare;
use puz_solver::lower::Engine;
use puz_tools::count::{self, Counted};
use puz_tools::explain::{Explanation, explain};
use puz_tools::solve::{self, Solved};

use super::common::*;
use super::game;
use super::optimum::Unproved;
use crate::app::exact_cover::ExactCover;
use crate::app::list::{Line, Stencilled};

/// The verdict is known by then, so the search for its reason gets only this long.
const EXPLAINING_TIME: Duration = Duration::from_secs(2);

/// Finds a solution and whether it is the only one, or who wins a game.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Solve {
    /// For a game, find who wins but not how soon
    #[cfg_attr(feature = "cli", arg(long))]
    pub weak: bool,
    /// Stop at one solution, without looking for a second
    #[cfg_attr(feature = "cli", arg(long))]
    pub first: bool,
}

impl Command for Solve {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        if puzzle.program.has_open_objective() {
            return among_the_best(self, task, puzzle);
        }
        if puzzle.program.game.is_some() {
            return game::solve(task, puzzle, self.weak);
        }
        if self.first {
            return first_solution(task, puzzle);
        }
        let stopwatch = Stopwatch::start(task.job.options);
        let solved = solve::solve(puzzle, &task.job.options.solving(), &task.budget)?;
        let stats = stopwatch.lines(&solved.stats, &puzzle.program.rules);
        Ok(Report { stats, ..Report::of_solve(solved.status, Found::explained(task, solved)) })
    }

    fn exact_cover(&self, task: &mut Task, text: &str) -> Result<Report, Failure> {
        if self.first {
            let refusal = Diagnostic::new("`--first` is for puzzles with a board");
            return Err(refusal.hint("use `puz count --limit 1 --list`").into());
        }
        let problem = ExactCover::read(task, text)?;
        let report = problem.solve(task);
        Ok(problem.annotate(task, report))
    }

    fn line(&self, line: &mut Line) -> Option<Report> {
        let solved = (!self.first).then(|| line.solved())??;
        Some(Report::of_solve(solved.status, Found::new(solved)))
    }

    fn print_line(&self, line: &mut Line, printer: &mut Printer) -> Option<Outcome> {
        if self.first {
            return None;
        }
        let (grid, layer) = (line.grid, line.layer());
        let stencil = match printer.format {
            Format::Text => Some(line.stencil(Stencilled::Solution, printer, &unique_report)?),
            _ => None,
        };
        let (status, cells) = line.solve();
        let only = cells.filter(|_| status == solve::Status::Unique);
        match (printer.format, stencil) {
            (_, Some(stencil)) => stencil.print(only?, printer),
            (Format::Json, _) => json::unique_digits(only?, grid.size, layer, &mut printer.results),
            (Format::Line | Format::Rows, _) => {
                let layout = printer.layout_of(grid.spaced);
                printer.set_apart();
                if let Some(cells) = cells {
                    bare::digits(cells, grid.size, grid.alphabet, layout, &mut printer.results);
                }
                printer.write(bare::ending(status, cells.is_some(), layout));
                printer.write("\n");
            }
            _ => return None,
        }
        Some(status.into())
    }

    fn stopped(&self, _: &str, stop: Stop) -> Report {
        Report::stopped_with(stop, SolvedJson::unsearched())
    }

    fn shows_best_so_far(&self) -> bool {
        true
    }
}

fn first_solution(task: &Task, puzzle: &Puzzle) -> Result<Report, Failure> {
    let (stopwatch, mut first) = (Stopwatch::start(task.job.options), None);
    let solve = task.job.options.solving();
    let options = count::Options { solve, limit: Some(1), ..Default::default() };
    let mut keep = |solution: &Solution| {
        first = Some(solution.clone());
        ControlFlow::Break(())
    };
    let Counted { stop, stats, .. } =
        count::count(puzzle, &options, &task.budget, Some(&mut keep))?;
    let lines = stopwatch.lines(&stats, &puzzle.program.rules);
    let report = if let Some(solution) = first {
        let words = "A solution. No second one was looked for.".into();
        Report::new(
            Status::Found,
            Unproved { solution, words, engine: stats.engine, ending: " found" },
        )
    } else {
        let status = stop.map_or(solve::Status::None, solve::Status::Stopped);
        let solved = Solved { status, solutions: Vec::new(), reason: None, stats };
        Report::of_solve(status, Found::explained(task, solved))
    };
    Ok(Report { stats: lines, ..report })
}

/// The report on a line whose cells are all given.
fn unique_report(line: &mut Line) -> Option<Report> {
    let solutions = vec![Line::solution(&line.grid.cells)];
    let status = solve::Status::Unique;
    Some(Report::of_solve(status, Found::new(Line::solved_with(status, solutions))))
}

#[derive(Serialize)]
pub(in crate::app) struct SolvedJson<'a> {
    pub engine: &'static str,
    pub solutions: Vec<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a str>,
}

impl SolvedJson<'_> {
    pub fn unsearched() -> Json {
        json::of(&SolvedJson { engine: Engine::Auto.name(), solutions: Vec::new(), reason: None })
    }
}

pub(super) struct Found {
    pub solved: Solved,
    /// What the search for the rules that clash may use. Only a sheet has room for them, so that
    /// search waits until one is drawn.
    explaining: Option<(solve::Options, Budget)>,
}

impl Found {
    pub fn new(solved: Solved) -> Found {
        Found { solved, explaining: None }
    }

    pub fn explained(task: &Task, solved: Solved) -> Found {
        let (options, untimed) = (task.job.options, &task.job.untimed);
        let explaining = (solved.status == solve::Status::None && solved.reason.is_none())
            .then(|| (options.solving(), untimed.clone().with_heap_limit(options.heap_limit())));
        Found { solved, explaining }
    }

    fn clash(&self, view: &View) -> Option<Explanation> {
        let (options, budget) = self.explaining.as_ref()?;
        let time = view.budget.remaining().map_or(Duration::MAX, |left| left / 2);
        let budget = budget.within(time.min(EXPLAINING_TIME));
        let (found, _) = explain(view.puzzle(), 0, options, &budget).ok()?;
        matches!(found, Explanation::Clash(_)).then_some(found)
    }
}

impl Finding for Found {
    fn json(&self, view: &View) -> Result<Json, Failure> {
        let Solved { solutions, reason, stats, .. } = &self.solved;
        Ok(json::of(&SolvedJson {
            engine: stats.engine.name(),
            solutions: json::solutions(view.puzzle(), solutions, &view.budget)?,
            reason: reason.as_deref(),
        }))
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        let (puzzle, budget) = (view.puzzle(), &view.budget);
        if let Some(clash) = self.clash(view) {
            return Sheet::of_explanation(puzzle, &clash, budget);
        }
        let sheet = Sheet::of_solved(puzzle, &self.solved, budget)?;
        if sheet.scenes.is_empty() && view.is_picture {
            return Ok(Sheet { notes: sheet.notes, ..Sheet::of_puzzle(puzzle, budget)? });
        }
        Ok(sheet)
    }

    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        let (layout, first) = (printer.layout(view), self.solved.solutions.first());
        let mut text = String::new();
        if let Some(solution) = first {
            bare::solution(view.puzzle(), solution, layout, &view.budget, &mut text)?;
        }
        text += match (view.is_unread(), first, layout) {
            (true, None, _) => "unread",
            (true, _, bare::Layout::Line) => " unread",
            _ => bare::ending(self.solved.status, first.is_some(), layout),
        };
        printer.paragraph(&text);
        Ok(())
    }

    fn solutions(&self) -> &[Solution] {
        &self.solved.solutions
    }
}
