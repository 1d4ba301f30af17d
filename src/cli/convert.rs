//! `puz convert`.

use std::path::PathBuf;

use super::{Session, Status};
use crate::budget::Budget;
use crate::formats::{Target, export};
use crate::ground::{self, ground};
use crate::lower;
use crate::puzzle::Puzzle;
use crate::source::{Diagnostic, Failure};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, links, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// What to write
    #[arg(long, value_name = "FORMAT")]
    to: To,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum To {
    /// A .puz file
    Puz,
    /// A plain sudoku on one line
    Line,
    /// A puzz.link link
    Puzzlink,
    /// An f-puzzles link
    Fpuzzles,
    /// A SudokuPad link
    Sudokupad,
    /// DIMACS clauses, for a SAT solver
    Cnf,
    /// An integer program, for Gurobi, HiGHS or CBC
    Lp,
    /// An exact-cover problem in Knuth's format
    Dlx,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    if !session.spares(&arguments.inputs) {
        return;
    }
    if arguments.to == To::Puz && !session.flags.sets.is_empty() {
        let refusal = Diagnostic::new("`--set` can't be written into a .puz file");
        return session
            .refuse(refusal.hint("convert without it, and add `NAME = VALUE` to the file"));
    }
    session.each_puzzle(&arguments.inputs, |session, puzzle, budget| {
        let text = convert(arguments.to, puzzle, budget)?;
        if matches!(arguments.to, To::Puz | To::Cnf | To::Lp | To::Dlx) {
            session.begin_puzzle();
        }
        session.write(text.trim_end());
        session.write("\n");
        Ok(Status::Done)
    });
}

fn convert(to: To, puzzle: &Puzzle, budget: &Budget) -> Result<String, Failure> {
    let lowered = match to {
        To::Puz => return Ok(puzzle.sources.files[0].text.to_string()),
        To::Line => return export(Target::Line, puzzle, budget),
        To::Puzzlink => return export(Target::Puzzlink, puzzle, budget),
        To::Fpuzzles => return export(Target::Fpuzzles, puzzle, budget),
        To::Sudokupad => return export(Target::Sudokupad, puzzle, budget),
        To::Cnf => lower::export::cnf,
        To::Lp => lower::export::lp,
        To::Dlx => lower::cover::dlx_text,
    };
    if let Some(game) = &puzzle.program.game {
        let refusal = Diagnostic::at(game.moves.span, "a game is not a set of constraints");
        return Err(refusal.hint("`puz solve` says who wins it").into());
    }
    lowered(puzzle, &ground(puzzle, &ground::Options { lemmas: false }, budget)?, budget)
}
