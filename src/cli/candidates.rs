//! `puz candidates`.

use std::path::PathBuf;

use super::{Session, game};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, links, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// For a game, find who wins after each move but not how soon
    #[arg(long)]
    weak: bool,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    if session.spares(&arguments.inputs) {
        session.each_puzzle(&arguments.inputs, |session, puzzle, budget| {
            game::candidates(session, puzzle, arguments.weak, budget)
        });
    }
}
