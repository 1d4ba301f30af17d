//! Says why there is no solution, why there are several, or how the one is found.

use puz_language::board::Solution;
use puz_render::explanation;
use puz_tools::explain::{Explanation, Grade, explain, why_not};

use super::common::*;

/// Says why there is no solution, why there are several, or how the one is found.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Explain {
    /// Show only the first N steps: 1 is a hint, and 0 gives just the difficulty
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub steps: Option<usize>,
    /// Say why a place can't have a value, as in r3c4=5 or r1c1-r1c2=yes
    #[cfg_attr(feature = "cli", arg(long, value_name = "PLACE=VALUE", conflicts_with = "steps"))]
    pub why_not: Option<String>,
    /// Show the break-in, the hardest step, unused clues and the order of solving, not every step
    #[cfg_attr(feature = "cli", arg(long, conflicts_with_all = ["steps", "why_not"]))]
    pub report: bool,
}

impl Command for Explain {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        if puzzle.program.has_open_objective() {
            return among_the_best(self, task, puzzle);
        }
        let (options, budget) = (&task.job.options.solving(), &task.budget);
        let stopwatch = Stopwatch::start(task.job.options);
        let (found, stats) = match &self.why_not {
            Some(supposed) => why_not(puzzle, supposed, options, budget)?,
            None => explain(puzzle, self.steps.unwrap_or(usize::MAX), options, budget)?,
        };
        let (status, stats) = (status(&found), stopwatch.lines(&stats, &puzzle.program.rules));
        let stop = if let Explanation::Path(path) = &found { path.stop } else { None };
        let report = match found {
            Explanation::Path(_) if self.report => Report::new(status, Overview(found)),
            _ => Report::new(status, found),
        };
        Ok(Report { stats, ..report.stopped_by(stop) })
    }
}

pub(super) fn status(found: &Explanation) -> Status {
    match found {
        Explanation::Clash(_) => Status::None,
        Explanation::Several { .. } => Status::Multiple,
        Explanation::Path(_) | Explanation::Hint(_) => Status::Unique,
        Explanation::Possible { .. } => Status::Possible,
        Explanation::Impossible { .. } => Status::Impossible,
    }
}

/// A path, of which the page shows only the report.
struct Overview(Explanation);

impl Finding for Overview {
    fn json(&self, view: &View) -> Result<Json, Failure> {
        self.0.json(view)
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        match &self.0 {
            Explanation::Path(path) => Sheet::of_overview(view.puzzle(), path, &view.budget),
            other => other.sheet(view),
        }
    }

    fn grade(&self) -> Option<Grade> {
        self.0.grade()
    }
}

impl Finding for Explanation {
    fn json(&self, view: &View) -> Result<Json, Failure> {
        explanation::to_json(view.puzzle(), self, &view.budget)
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        Sheet::of_explanation(view.puzzle(), self, &view.budget)
    }

    fn solutions(&self) -> &[Solution] {
        match self {
            Explanation::Several { solutions, .. } => solutions,
            Explanation::Possible { solution, .. } => std::slice::from_ref(solution),
            _ => &[],
        }
    }

    fn grade(&self) -> Option<Grade> {
        let Explanation::Path(path) = self else { return None };
        Some(path.difficulty?.rating.grade())
    }
}
