//! Finds the values that each place takes in some solution.

use puz_render as render;
use puz_tools::candidates;

use super::common::*;
use super::game;

/// Finds the values that each place can take, or the value of each move of a game.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Candidates {
    /// For a game, find who wins after each move but not how soon
    #[cfg_attr(feature = "cli", arg(long))]
    pub weak: bool,
}

impl Command for Candidates {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        if puzzle.program.has_open_objective() {
            return among_the_best(self, task, puzzle);
        }
        if puzzle.program.game.is_some() {
            return game::values(task, puzzle, self.weak);
        }
        let stopwatch = Stopwatch::start(task.job.options);
        let found = candidates::candidates(puzzle, &task.job.options.solving(), &task.budget)?;
        let status = match found.entries.iter().all(render::candidates::is_settled) {
            _ if found.are_none() => Status::None,
            true => Status::Unique,
            false => Status::Multiple,
        };
        let (stats, stop) = (stopwatch.lines(&found.stats, &puzzle.program.rules), found.stop);
        Ok(Report { stats, ..Report::new(status, found).stopped_by(stop) })
    }
}

impl Finding for candidates::Candidates {
    fn json(&self, view: &View) -> Result<Json, Failure> {
        Ok(render::candidates::to_json(view.puzzle(), self))
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        Sheet::of_candidates(view.puzzle(), self, &view.budget)
    }
}
