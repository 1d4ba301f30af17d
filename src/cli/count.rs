//! `puz count`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use super::input::Task;
use super::{Format, Session, Status, dlx, flags};
use crate::board::Solution;
use crate::budget::{Budget, Stop};
use crate::engine::Shard;
use crate::puzzle::Puzzle;
use crate::render::{self, Scene, Sheet, bare, json};
use crate::source::{Diagnostic, Failure};
use crate::tools::count::{self, Counted};

/// More boards than this make no useful picture.
const PICTURE_SOLUTIONS: usize = 1_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, links, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Stop on reaching this many
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Print each solution as it is found
    #[arg(long)]
    list: bool,
    /// Count only the I-th of N disjoint parts, whose counts add up to the whole
    #[arg(long, value_name = "I/N", value_parser = flags::shard)]
    shard: Option<Shard>,
    /// Count as one the solutions that a turn or reflection of the puzzle maps onto each other
    #[arg(long)]
    up_to_symmetry: bool,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    if session.spares(&arguments.inputs) {
        session.run(&arguments.inputs, Shard::WHOLE, arguments);
    }
}

impl Task for Arguments {
    fn puzzle(
        &self,
        session: &mut Session,
        puzzle: &Puzzle,
        budget: &Budget,
    ) -> Result<Status, Failure> {
        if puzzle.program.game.is_some() {
            let refusal = Diagnostic::new("a game has no solutions to count");
            return Err(refusal.hint("`puz solve` says who wins").into());
        }
        let (started, options) = (Instant::now(), self.options(session));
        let mut listing = Listing { session, puzzle, sheet: Sheet::titled(puzzle), listed: 0 };
        let mut failure = None;
        let mut listen = |solution: &Solution| {
            failure = listing.add(solution).err();
            if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let listener = self.list.then_some(&mut listen as count::Listener);
        let counted = count::count(puzzle, &options, budget, listener)?;
        failure.map_or(Ok(()), Err)?;
        let mut sheet = listing.sheet;
        session.stats(&counted.stats, started);
        if !session.format.is_picture() {
            return Ok(self.print(session, &counted));
        }
        if sheet.scenes.is_empty() {
            sheet = Sheet::of_puzzle(puzzle, &session.printing_budget())?;
        }
        sheet.notes.push(render::count_words(&counted, &options));
        session.draw(&sheet)?;
        Ok(counted.stop.map_or(Status::Done, Status::from))
    }

    fn dlx(
        &self,
        session: &mut Session,
        name: &str,
        text: &str,
        budget: &Budget,
    ) -> Result<Status, Failure> {
        let counted = dlx::count(session, name, text, &self.options(session), self.list, budget)?;
        Ok(self.print(session, &counted))
    }

    fn stopped(&self, session: &mut Session, _name: &str, stop: Stop) {
        if session.format.is_picture() {
            return session.fail(&Default::default(), stop);
        }
        let status = self.print(session, &Counted { stop: Some(stop), ..Counted::default() });
        session.record(status);
    }

    fn unit(&self) -> &'static str {
        "solutions"
    }
}

impl Arguments {
    fn options(&self, session: &Session) -> count::Options {
        count::Options {
            solve: session.flags.solve_options(),
            limit: self.limit,
            shard: self.shard.unwrap_or_default(),
            up_to_symmetry: self.up_to_symmetry,
        }
    }

    fn print(&self, session: &mut Session, counted: &Counted) -> Status {
        let words = render::count_words(counted, &self.options(session));
        match session.format {
            Format::Json => session.json(&json::counted(counted)),
            // Whoever reads bare solutions expects nothing else among them.
            Format::Line | Format::Rows if self.list => session.remark(words),
            Format::Line | Format::Rows if counted.complete => session.print(&counted.count),
            Format::Line | Format::Rows => session.print(format_args!("{}+", counted.count)),
            _ => {
                if self.list {
                    session.begin_puzzle();
                }
                session.print(words);
            }
        }
        counted.stop.map_or(Status::Done, Status::from)
    }
}

/// Prints solutions as they come, or gathers them for a picture.
struct Listing<'a> {
    session: &'a mut Session,
    puzzle: &'a Puzzle,
    sheet: Sheet,
    listed: usize,
}

impl Listing<'_> {
    fn add(&mut self, solution: &Solution) -> Result<(), Failure> {
        let budget = &self.session.printing_budget();
        let (session, puzzle) = (&mut *self.session, self.puzzle);
        self.listed += 1;
        let scene = || -> Result<Scene, Failure> {
            let scene = Scene::of_solution(puzzle, solution, budget)?;
            Ok(scene.captioned(format!("Solution {}", self.listed)))
        };
        match session.format {
            Format::Json => {
                session.json(
                    &serde_json::json!({"solution": json::solution(puzzle, solution, budget)?}),
                );
            }
            Format::Line | Format::Rows => {
                let mut text = String::new();
                bare::solution(puzzle, solution, session.layout(puzzle), budget, &mut text)?;
                session.begin_puzzle();
                session.print(text);
            }
            Format::Text => session.draw(&Sheet { scenes: vec![scene()?], ..Sheet::default() })?,
            _ if self.listed <= PICTURE_SOLUTIONS => self.sheet.scenes.push(scene()?),
            _ => {
                let message = format!("a picture holds at most {PICTURE_SOLUTIONS} solutions");
                return Err(Diagnostic::new(message).hint("ask for fewer with `--limit`").into());
            }
        }
        session.flush_to_terminal();
        Ok(())
    }
}
