//! The `puz` command: arguments, files, the terminal and the exit status.
//!
//! A subcommand is a file with a clap `Arguments` and a `run`, and a line each in [`Command`] and
//! [`Command::run`]. It prints, and reports how it fared, through the [`Session`].

mod candidates;
mod check;
mod completions;
mod convert;
mod count;
mod dlx;
mod explain;
mod files;
mod flags;
mod fmt;
mod game;
mod generate;
mod genres;
mod input;
mod interrupt;
mod list;
mod lsp;
mod minimize;
mod new;
mod output;
mod play;
mod progress;
mod report;
mod rules;
mod session;
mod show;
mod solve;
mod status;
mod watch;

use std::process;

use clap::{Parser, Subcommand};

use crate::stack;
use flags::{Flags, Format};
use session::Session;
use status::Status;

/// Solves grid puzzles and games from their rules.
#[derive(Parser)]
#[command(name = "puz", bin_name = "puz", version, after_help = EXIT_STATUS)]
struct Line {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Shared options")]
    flags: Flags,
}

const EXIT_STATUS: &str = "Exit status: 0 done, 1 the puzzle failed, 2 bad input or usage, \
    3 out of time or memory, 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    /// Print the solution and whether it is the only one, or who wins a game
    Solve(solve::Arguments),
    /// Count the solutions
    Count(count::Arguments),
    /// Pass only if each puzzle has one solution, which agrees with its `solution` block
    Check(check::Arguments),
    /// Print the values that each place can take, or the value of each move of a game
    Candidates(candidates::Arguments),
    /// Say why there is no solution, why there are several, or how the one is found
    Explain(explain::Arguments),
    /// Make a new puzzle with exactly one solution
    Generate(generate::Arguments),
    /// Print the puzzle without the clues and marks that it doesn't need
    Minimize(minimize::Arguments),
    /// Play a game, against a person or the engine
    Play(play::Arguments),
    /// Draw the unsolved board
    Show(show::Arguments),
    /// Write a puzzle as a .puz file, a link, or a problem for another solver
    Convert(convert::Arguments),
    /// List the built-in genres, or print the rules of one
    Genres(genres::Arguments),
    /// Write a starter puzzle of a genre
    New(new::Arguments),
    /// Line up the pictures and indent the rules of .puz files
    Fmt(fmt::Arguments),
    /// Serve an editor with errors, completion, hover and formatting
    Lsp(lsp::Arguments),
    /// Print the completions for a shell, or the manual page
    Completions(completions::Arguments),
}

impl Command {
    fn run(&self, session: &mut Session) {
        match self {
            Command::Solve(arguments) => solve::run(arguments, session),
            Command::Count(arguments) => count::run(arguments, session),
            Command::Convert(arguments) => convert::run(arguments, session),
            Command::Check(arguments) => check::run(arguments, session),
            Command::Genres(arguments) => genres::run(arguments, session),
            Command::New(arguments) => new::run(arguments, session),
            Command::Candidates(arguments) => candidates::run(arguments, session),
            Command::Explain(arguments) => explain::run(arguments, session),
            Command::Generate(arguments) => generate::run(arguments, session),
            Command::Minimize(arguments) => minimize::run(arguments, session),
            Command::Play(arguments) => play::run(arguments, session),
            Command::Show(arguments) => show::run(arguments, session),
            Command::Fmt(arguments) => fmt::run(arguments, session),
            Command::Lsp(arguments) => lsp::run(arguments, session),
            Command::Completions(arguments) => completions::run(arguments, session),
        }
    }
}

/// Runs the command, and ends the process.
pub fn main() -> ! {
    let line = Line::parse();
    let run = || {
        if line.flags.watch {
            process::exit(watch::run(&line.flags, |session| line.command.run(session)).code());
        }
        let mut session = Session::new(line.flags);
        line.command.run(&mut session);
        process::exit(session.finish().code())
    };
    if deepen_own_stack() { run() } else { stack::deep(run) }
}

/// Lets the main thread's stack grow, which spares a thread that would cost a fifth of a small
/// solve. Linux leaves at least 128 MB free below that stack.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn deepen_own_stack() -> bool {
    let stack = rlimit::Resource::STACK;
    stack.get().and_then(|(soft, hard)| stack.set(soft.max(120 << 20), hard)).is_ok()
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn deepen_own_stack() -> bool {
    false
}
