//! The `puz` command. It turns arguments into a request of [`app`](crate::app), and does the I/O.
//!
//! | Module | Job |
//! |---|---|
//! | `flags`, `commands` | arguments; the subcommands that are no request |
//! | `input` | opens files, pipes and links, and streams lists through threads |
//! | `files` | the disk: used files, safe replacing, `--watch` |
//! | `output` | standard output or `-o`, diagnostics and the progress line |
//! | `limits` | makes `--memory`, `--timeout` and Ctrl-C hold where no budget is checked |
//! | `session` | one run: what it has printed, and its exit status |

mod commands;
mod files;
mod flags;
mod input;
mod limits;
mod lsp;
mod output;
mod session;

use std::process;

use clap::{Args, FromArgMatches, Parser, Subcommand};
use commands::Command;
use files::watch;
use flags::Flags;
pub use limits::Allocator;
use puz_base::stack;
use session::Session;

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
    3 out of time or memory, 4 no verdict as a part is unread, 130 interrupted.";

impl Line {
    /// clap copies each shared option into each subcommand, which takes a tenth of a small solve. So
    /// it is given only the subcommand that comes first, unless there is help or an error to print.
    fn read() -> Line {
        let of_one_command = || {
            let all = Command::augment_subcommands(clap::Command::new("puz"));
            let named = all.find_subcommand(std::env::args_os().nth(1)?)?.clone();
            let command = Flags::augment_args(clap::Command::new("puz")).subcommand(named);
            Line::from_arg_matches_mut(&mut command.try_get_matches().ok()?).ok()
        };
        of_one_command().unwrap_or_else(Line::parse)
    }
}

/// Runs the command, and ends the process.
pub fn main() -> ! {
    let line = Line::read();
    let run = || {
        if line.flags.watch {
            process::exit(
                watch::run(&line.flags, |session| line.command.run(session)).exit_status(),
            );
        }
        let mut session = Session::new(line.flags);
        line.command.run(&mut session);
        // The results have been flushed, and the allocator's tidying up at exit is only a delay.
        signal_hook::low_level::exit(session.finish().exit_status())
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
