//! `puz generate`.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::flags::named;
use super::report::Kind;
use super::{Format, Session, Status, rules};
use crate::budget::Budget;
use crate::puzzle::Puzzle;
use crate::render::{Sheet, bare, json};
use crate::source::Failure;
use crate::tools::explain::Grade;
use crate::tools::generate::{Generator, Request, Symmetry};

/// Some rules allow no puzzle at all, so there is always a time to give up.
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Arguments {
    /// A genre of the library, or a file of rules
    #[arg(value_name = "GENRE|FILE")]
    genre: PathBuf,
    /// Rows x columns, as in 9x9 [default: the rules' own, or 6x6]
    #[arg(long, value_parser = rules::size)]
    size: Option<(u64, u64)>,
    /// The same seed always gives the same puzzle [default: from the clock]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many to make, from seeds that follow one another
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// How the clues are arranged [default: none]
    #[arg(long, value_parser = named(Symmetry::NAMES))]
    symmetry: Option<Symmetry>,
    /// The grade that `explain` must give it [default: any]
    #[arg(long, value_parser = named(Grade::NAMES))]
    difficulty: Option<Grade>,
    /// The kinds of mark to use, as in cage,thermo
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    marks: Vec<String>,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    let (name, text) = match session.genre_or_file(&arguments.genre) {
        Ok(rules) => rules,
        Err(diagnostic) => return session.refuse(diagnostic),
    };
    if !session.spares(std::slice::from_ref(&arguments.genre)) {
        return;
    }
    let request = Request {
        size: arguments.size,
        symmetry: arguments.symmetry.unwrap_or_default(),
        difficulty: arguments.difficulty,
        marks: arguments.marks.clone(),
        sets: session.flags.sets.clone(),
    };
    let disk = session.disk.clone();
    let generator = match Generator::new(&name, &text, &*disk, &request, &session.budget()) {
        Ok(generator) => generator,
        Err((sources, failure)) => return session.fail(&sources, failure),
    };
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let first = arguments.seed.unwrap_or(now.as_micros() as u64 % 1_000_000_000);
    session.work("puzzles", |session| {
        for seed in (0..arguments.count).map(|index| first.wrapping_add(index)) {
            let budget = session.budget().within(session.flags.timeout.unwrap_or(USUAL_TIMEOUT));
            let printed = generator.generate(seed, &budget).and_then(|made| match made {
                Ok(puzzle) => print(session, &puzzle, seed, &budget).map(|()| Status::Done),
                Err((stop, reason)) if session.format == Format::Json => {
                    let mut reply = json::stopped(stop);
                    (reply["message"], reply["hint"]) = (json!(reason.message), json!(reason.hint));
                    session.json(&reply);
                    Ok(stop.into())
                }
                Err((stop, reason)) => {
                    session.diagnose(Kind::Error, generator.sources(), &[reason], 0);
                    Ok(stop.into())
                }
            });
            match printed {
                Ok(status) => session.record(status),
                Err(failure) => return session.fail(generator.sources(), failure),
            }
            budget.advance(1);
            session.flush();
            if session.is_over() {
                return;
            }
        }
    });
}

fn print(
    session: &mut Session,
    puzzle: &Puzzle,
    seed: u64,
    budget: &Budget,
) -> Result<(), Failure> {
    let text =
        format!("// Made by puz generate, from seed {seed}.\n{}", puzzle.sources.files[0].text);
    match session.format {
        Format::Json => session.json(&json!({"status": "unique", "seed": seed, "puz": text})),
        Format::Svg | Format::Png => session.draw(&Sheet::of_puzzle(puzzle, budget)?)?,
        Format::Line | Format::Rows => {
            session.begin_puzzle();
            session.print(bare::clues(puzzle, session.layout(puzzle)));
        }
        Format::Text => {
            session.begin_puzzle();
            session.print(text.trim_end());
        }
    }
    Ok(())
}
