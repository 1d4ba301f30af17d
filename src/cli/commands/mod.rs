//! The subcommands. Most are a request of `app` with its inputs; the others have a file here.

mod completions;
mod fmt;
mod generate;
mod genres;
mod new;
mod play;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use puz_base::source::Diagnostic;

use super::input::{self, Inputs};
use super::{Session, files, lsp};
use crate::app::commands::*;
use crate::app::{Format, Outcome, Report, Request, Shard};

// A subcommand's arguments are built only when it runs, which shortens every start.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print the solution and whether it is the only one, or who wins a game
    Solve(Sharded<Solve>),
    /// Count the solutions
    Count(Each<Count>),
    /// Pass only if each puzzle has one solution, which agrees with its `solution` block
    Check(WithFolders<Sharded<Check>>),
    /// Print the values that each place can take, or the value of each move of a game
    Candidates(Each<Candidates>),
    /// Say why there is no solution, why there are several, or how the one is found
    Explain(Each<Explain>),
    /// Point out a mistake in the work so far, or give the easiest next step
    Hint(Each<Hint>),
    /// Make a new puzzle with exactly one solution
    #[group(skip)]
    Generate {
        /// A genre of the library, or a file of rules
        #[arg(value_name = "GENRE|FILE")]
        genre: PathBuf,
        #[command(flatten)]
        request: Generate,
    },
    /// Print the puzzle without the clues and marks that it doesn't need
    Minimize(Each<Minimize>),
    /// Play a game, against a person or the engine
    Play(play::Arguments),
    /// Draw the unsolved board
    Show(Each<Show>),
    /// Bind puzzles as a PDF booklet, with their rules and answers
    Book(WithFolders<Each<Book>>),
    /// Write a puzzle as a .puz file, a link, or a problem for another solver
    Convert(Each<Convert>),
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

#[derive(Args)]
#[command(mut_arg("inputs", |it| it.help("Files, folders of .puz files, links, or - for standard input")))]
pub struct WithFolders<A: Args> {
    #[command(flatten)]
    arguments: A,
}

#[derive(Args)]
pub struct Each<R: Args> {
    /// Files, links, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    request: R,
}

#[derive(Args)]
pub struct Sharded<R: Args> {
    #[command(flatten)]
    each: Each<R>,
    /// Take only every N-th puzzle, starting with the I-th
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl<R: Args + Clone + Into<Request>> Each<R> {
    fn run(&self, session: &mut Session, shard: Option<Shard>) {
        input::run(session, &self.request.clone().into(), Inputs::Puzzles(&self.inputs, shard));
    }
}

impl Command {
    pub fn run(&self, session: &mut Session) {
        match self {
            Command::Solve(arguments) => arguments.each.run(session, arguments.shard),
            Command::Count(arguments) => arguments.run(session, None),
            Command::Check(WithFolders { arguments }) => check(arguments, session),
            Command::Candidates(arguments) => arguments.run(session, None),
            Command::Explain(arguments) => arguments.run(session, None),
            Command::Hint(arguments) => arguments.run(session, None),
            Command::Generate { genre, request } => generate::run(genre, request, session),
            Command::Minimize(arguments) => arguments.run(session, None),
            Command::Play(arguments) => play::run(arguments, session),
            Command::Show(arguments) => arguments.run(session, None),
            Command::Book(WithFolders { arguments }) => book(arguments, session),
            Command::Convert(arguments) => arguments.run(session, None),
            Command::Genres(arguments) => genres::run(arguments, session),
            Command::New(arguments) => new::run(arguments, session),
            Command::Fmt(arguments) => fmt::run(arguments, session),
            Command::Lsp(arguments) => lsp::run(arguments, session),
            Command::Completions(arguments) => completions::run(arguments, session),
        }
    }
}

/// Takes folders too, and sums up.
fn check(Sharded { each, shard }: &Sharded<Check>, session: &mut Session) {
    match files::expand_folders(&each.inputs) {
        Ok(inputs) => Each { inputs, request: each.request.clone() }.run(session, *shard),
        Err(refusal) => return session.refuse(refusal),
    }
    let (passed, all) = (session.tally().done(), session.tally().all());
    if session.format() == Format::Text && all > 1 {
        session.printer().line(&format!("{passed} of {all} passed."));
    }
}

/// Writes nothing unless every puzzle passes.
fn book(Each { inputs, request }: &Each<Book>, session: &mut Session) {
    if session.format() != Format::Pdf {
        return session.refuse(Diagnostic::new("a book is a PDF").hint("add `-o book.pdf`"));
    }
    let inputs = match files::expand_folders(inputs) {
        Ok(inputs) => inputs,
        Err(refusal) => return session.refuse(refusal),
    };
    if !session.admit(&[], &inputs) {
        return;
    }
    // Unlike a picture, text takes any number of puzzles, and the printer keeps them in order.
    session.printer().format = Format::Text;
    Each { inputs, request: request.clone() }.run(session, None);
    session.printer().format = Format::Pdf;
    if session.tally().worst() != Outcome::Done || session.is_over() {
        return;
    }
    session.work("", &mut |session| {
        let entries = std::mem::take(&mut session.printer().entries);
        match request.bind(&entries, &session.options, &*session.disk) {
            Ok(pdf) => session.printer().write(pdf),
            Err(failure) => session.report(&Report::failure(&Default::default(), failure)),
        }
    });
}
