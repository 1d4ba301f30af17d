//! `puz minimize`.

use std::path::PathBuf;

use serde_json::json;

use super::{Format, Session, Status};
use crate::puzzle::Puzzle;
use crate::render::{Sheet, json, stop_words, verdict};
use crate::tools::minimize::minimize;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, a link, or - for standard input
    #[arg(value_name = "INPUT")]
    input: PathBuf,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    session.each_puzzle(std::slice::from_ref(&arguments.input), |session, puzzle, budget| {
        let minimized = match minimize(puzzle, &session.flags.solve_options(), budget)? {
            Ok(minimized) => minimized,
            Err(status) => {
                match session.format {
                    Format::Json => {
                        session.json(&json::outcome(status, &Default::default(), Vec::new()))
                    }
                    _ => session.remark(
                        verdict(status, 0, None)
                            + " Only a puzzle with one solution can be minimized.",
                    ),
                }
                return Ok(Status::from(status).max(Status::Failed));
            }
        };
        let budget = &session.printing_budget();
        if session.format == Format::Json {
            let mut reply = minimized.stop.map_or(json!({"status": "unique"}), json::stopped);
            reply["puz"] = json!(minimized.text);
            reply["removed_clues"] =
                minimized.clues.iter().map(|place| place.to_string()).collect();
            reply["removed_marks"] = json!(minimized.marks);
            session.json(&reply);
        } else if session.format.is_picture() {
            let (name, text) = (&puzzle.sources.files[0].name, minimized.text);
            let spare = Puzzle::load(name, text, &*session.disk, &session.flags.sets, budget);
            session.draw(&Sheet::of_puzzle(&spare.map_err(|(_, failure)| failure)?, budget)?)?;
        } else {
            session.print(minimized.text.trim_end());
        }
        let Some(stop) = minimized.stop else { return Ok(Status::Done) };
        session.remark(format!(
            "{}: it has one solution, but may have more to spare.",
            stop_words(stop)
        ));
        Ok(stop.into())
    });
}
