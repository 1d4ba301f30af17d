//! Draws the unsolved board.

use puz_render::bare;

use super::common::*;
use super::game;
use crate::app::list::Line;
use crate::play::Match;

/// Draws the unsolved board.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Show {}

impl Command for Show {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        Ok(match puzzle.program.game {
            Some(_) => game::position(puzzle, &mut Match::new(puzzle, &task.budget)?)?,
            None => Report::new(Status::Done, Board),
        })
    }

    fn line(&self, _: &mut Line) -> Option<Report> {
        Some(Report::new(Status::Done, Board))
    }

    fn gives_verdict(&self) -> bool {
        false
    }
}

struct Board;

impl Finding for Board {
    fn json(&self, view: &View) -> Result<Json, Failure> {
        Ok(json::board(view.puzzle()))
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        Sheet::of_puzzle(view.puzzle(), &view.budget)
    }

    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        printer.paragraph(&bare::clues(view.puzzle(), printer.layout(view)));
        Ok(())
    }

    fn has_status(&self) -> bool {
        false
    }
}
