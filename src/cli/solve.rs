//! `puz solve`.

use std::path::PathBuf;
use std::time::Instant;

use super::input::Task;
use super::list::{Answer, Bulk};
use super::{Format, Session, Status, dlx, flags};
use crate::budget::{Budget, Stop};
use crate::engine::Shard;
use crate::lower::Stats;
use crate::puzzle::Puzzle;
use crate::render::{Sheet, bare, json};
use crate::source::Failure;
use crate::tools::solve;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, links, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Solve only every N-th puzzle, starting with the I-th
    #[arg(long, value_name = "I/N", value_parser = flags::shard)]
    shard: Option<Shard>,
    /// For a game, find who wins but not how soon
    #[arg(long)]
    weak: bool,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    if session.spares(&arguments.inputs) {
        session.run(&arguments.inputs, arguments.shard.unwrap_or_default(), arguments);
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
            return super::game::solve(session, puzzle, self.weak, budget);
        }
        let started = Instant::now();
        let solved = solve::solve(puzzle, &session.flags.solve_options(), budget)?;
        session.stats(&solved.stats, started);
        let budget = &session.printing_budget();
        match session.format {
            Format::Json => session.json(&json::solved(puzzle, &solved, budget)?),
            Format::Line | Format::Rows => {
                let layout = session.layout(puzzle);
                let mut text = String::new();
                if let Some(solution) = solved.solutions.first() {
                    bare::solution(puzzle, solution, layout, budget, &mut text)?;
                }
                session.begin_puzzle();
                session.print(
                    text + bare::ending(solved.status, !solved.solutions.is_empty(), layout),
                );
            }
            _ => {
                let mut sheet = Sheet::of_solved(puzzle, &solved, budget)?;
                if sheet.scenes.is_empty() && session.format.is_picture() {
                    sheet = Sheet { notes: sheet.notes, ..Sheet::of_puzzle(puzzle, budget)? };
                }
                session.draw(&sheet)?;
            }
        }
        Ok(solved.status.into())
    }

    fn dlx(
        &self,
        session: &mut Session,
        name: &str,
        text: &str,
        budget: &Budget,
    ) -> Result<Status, Failure> {
        dlx::solve(session, name, text, budget)
    }

    fn stopped(&self, session: &mut Session, _name: &str, stop: Stop) {
        if session.format != Format::Json {
            return session.fail(&Default::default(), stop);
        }
        session.json(&json::outcome(solve::Status::Stopped(stop), &Stats::default(), Vec::new()));
        session.record(stop.into());
    }

    fn bulk(&self, session: &Session) -> Option<Bulk> {
        match session.format {
            Format::Line | Format::Rows => Some(print_bare),
            Format::Json => Some(print_json),
            _ => None,
        }
    }
}

fn print_json(session: &mut Session, answer: &Answer) -> Option<Status> {
    let cells = answer.cells.filter(|_| answer.status == solve::Status::Unique)?;
    json::unique_digits(cells, answer.grid.size, answer.layer, session.buffer());
    Some(Status::Done)
}

fn print_bare(session: &mut Session, answer: &Answer) -> Option<Status> {
    let grid = answer.grid;
    let layout = match session.format {
        Format::Rows => bare::Layout::Rows { spaced: grid.spaced },
        _ => bare::Layout::Line,
    };
    session.begin_puzzle();
    if let Some(cells) = answer.cells {
        bare::digits(cells, grid.size, grid.alphabet, layout, session.buffer());
    }
    session.write(bare::ending(answer.status, answer.cells.is_some(), layout));
    session.write("\n");
    Some(answer.status.into())
}
