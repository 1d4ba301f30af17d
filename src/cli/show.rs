//! `puz show`.

use std::path::PathBuf;

use super::{Format, Session, Status, game};
use crate::play::Match;
use crate::render::{Sheet, bare, json};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, links, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    if !session.spares(&arguments.inputs) {
        return;
    }
    session.each_puzzle(&arguments.inputs, |session, puzzle, budget| {
        if puzzle.program.game.is_some() {
            return game::show(session, &mut Match::new(puzzle, budget)?);
        }
        match session.format {
            Format::Json => session.json(&json::board(puzzle)),
            Format::Line | Format::Rows => {
                session.begin_puzzle();
                session.print(bare::clues(puzzle, session.layout(puzzle)));
            }
            _ => session.draw(&Sheet::of_puzzle(puzzle, budget)?)?,
        }
        Ok(Status::Done)
    });
}
