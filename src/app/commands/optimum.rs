//! What the commands do about `most` and `fewest`, and one solution with no verdict on it.

use puz_language::board::Solution;
use puz_render::{Scene, bare, stop_words};
use puz_solver::lower::Engine;
use puz_tools::optimum::{Optimised, optimise};

use super::common::*;
use super::solve::SolvedJson;

/// Finds the optimum, and then gives `command` the puzzle whose solutions are the best ones.
pub(super) fn among_the_best(
    command: &dyn Command,
    task: &mut Task,
    puzzle: &Puzzle,
) -> Result<Report, Failure> {
    let Optimised { puzzle, best, stop } =
        optimise(puzzle, &task.job.options.solving(), &task.budget)?;
    let puzzle = Arc::new(puzzle);
    let mut report = match (stop, best) {
        (None, _) => command.puzzle(task, &puzzle)?,
        (Some(stop), Some(solution)) if command.shows_best_so_far() => {
            let words =
                format!("{}: this is a solution, and there may be better.", stop_words(stop));
            let found = Unproved { solution, words, engine: Engine::Search, ending: " timeout" };
            Report::new(Status::Timeout, found).stopped_by(Some(stop))
        }
        (Some(stop), _) => {
            let mut report = command.stopped(task.name, stop);
            report.remarks.extend(puzzle.program.objective.as_ref().and_then(|it| it.words()));
            return Ok(report);
        }
    };
    report.puzzle.get_or_insert(puzzle);
    Ok(report)
}

/// A solution, when it is not known whether there are others or better ones.
pub(super) struct Unproved {
    pub solution: Solution,
    pub words: String,
    pub engine: Engine,
    /// What follows it on one line.
    pub ending: &'static str,
}

impl Finding for Unproved {
    fn json(&self, view: &View) -> Result<Json, Failure> {
        let solutions = json::solutions(view.puzzle(), self.solutions(), &view.budget)?;
        Ok(json::of(&SolvedJson { engine: self.engine.name(), solutions, reason: None }))
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        let scenes = Scene::panels(view.puzzle(), &self.solution, &view.budget)?;
        Ok(Sheet { scenes, notes: vec![self.words.clone()], ..Sheet::titled(view.puzzle()) })
    }

    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        let (mut text, layout) = (String::new(), printer.layout(view));
        bare::solution(view.puzzle(), &self.solution, layout, &view.budget, &mut text)?;
        if layout == bare::Layout::Line {
            text += if view.is_unread() { " unread" } else { self.ending };
        }
        printer.paragraph(&text);
        Ok(())
    }

    fn solutions(&self) -> &[Solution] {
        std::slice::from_ref(&self.solution)
    }
}
