//! Points out a mistake in a solver's work, or gives the easiest next step.

use puz_render as render;
use puz_tools::explain::{self, Explanation};

use super::common::*;
use crate::app::Stage;

/// Points out a mistake in a solver's work, or gives the easiest next step.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Hint {
    /// The work so far, beside the file's own, as in "r1c1=5 r2c3=1,4 r3c3!=7 r1c1-r1c2=yes"
    #[cfg_attr(feature = "cli", arg(long, value_name = "NOTES"))]
    pub work: Vec<String>,
    /// Give away only where to look, or that and the rule
    #[cfg_attr(feature = "cli", arg(long))]
    pub stage: Option<Stage>,
}

impl Command for Hint {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        let work = puzzle.work(&self.work, &task.budget)?;
        if puzzle.program.has_open_objective() {
            return among_the_best(self, task, puzzle);
        }
        let stopwatch = Stopwatch::start(task.job.options);
        let (found, stats) =
            explain::hint(puzzle, work, &task.job.options.solving(), &task.budget)?;
        let status = super::explain::status(&found);
        let report = match found {
            Explanation::Hint(hint) => {
                Report::new(status, Staged(hint, self.stage.unwrap_or_default().0))
            }
            other => Report::new(status, other),
        };
        Ok(Report { stats: stopwatch.lines(&stats, &puzzle.program.rules), ..report })
    }
}

struct Staged(explain::Hint, explain::Stage);

impl Finding for Staged {
    fn json(&self, view: &View) -> Result<Json, Failure> {
        Ok(render::hint::to_json(view.puzzle(), &self.0, self.1))
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        Sheet::of_hint(view.puzzle(), &self.0, self.1, &view.budget)
    }
}
