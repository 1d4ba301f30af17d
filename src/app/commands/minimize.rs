//! Takes away the clues and marks that a puzzle doesn't need.

use puz_base::budget::Budget;
use puz_render::{stop_words, verdict};
use puz_tools::minimize::minimize;

use super::common::*;
use super::made::Made;
use super::solve::SolvedJson;
use crate::app::fault::NoResult;

/// Takes away the clues and marks that the puzzle doesn't need.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Minimize {}

#[derive(Serialize)]
struct MinimizedJson<'a> {
    puz: &'a str,
    removed_clues: Vec<String>,
    removed_marks: &'a [String],
}

impl Command for Minimize {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        let stopwatch = Stopwatch::start(task.job.options);
        let mut minimized = match minimize(puzzle, &task.job.options.solving(), &task.budget)? {
            Ok(minimized) => minimized,
            Err(status) => {
                let only = " Only a puzzle with one solution can be minimized.";
                let (words, json) =
                    (Some(verdict(status, 0, None) + only), SolvedJson::unsearched());
                let finding = NoResult { words, json, keeps_place: false };
                return Ok(Report::of_solve(status, finding).failing_if_multiple());
            }
        };
        minimized.stats.sizes.push(("solves", minimized.solves));
        let (text, stop) = (minimized.text, minimized.stop);
        let json = json::of(&MinimizedJson {
            puz: &text,
            removed_clues: minimized.clues.iter().map(|&place| puzzle.board.name(place)).collect(),
            removed_marks: &minimized.marks,
        });
        // The budget may have ended, and this costs no more than the first load did.
        let spare = Puzzle::load(task.name, text.clone(), task.job.files, &[], &Budget::default());
        let spare = match spare {
            Ok(spare) => spare,
            Err((sources, failure)) => return Ok(task.fail(&sources, failure)),
        };
        let caveat = |stop| format!("{}: more clues may be to spare.", stop_words(stop));
        Ok(Report {
            puzzle: Some(Arc::new(spare)),
            stats: stopwatch.lines(&minimized.stats, &puzzle.program.rules),
            remarks: Vec::from_iter(stop.map(caveat)),
            ..Report::new(Status::Unique, Made { text, json }).stopped_by(stop)
        })
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["puz"]
    }
}
