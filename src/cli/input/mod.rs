//! Opens files, standard input and links, and hands their puzzles to a job.

mod list;

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use puz_base::source::{Diagnostic, closest};
use puz_engine as engine;
use puz_formats::{self as formats, Decoder, Format};
use puz_language::check::library;

use super::limits::interrupt;
use super::{Session, files};
use crate::app::{self, Job, Request, Shard, genres};

/// The name of standard input.
pub const STANDARD: &str = "<stdin>";

pub enum Inputs<'a> {
    /// Files, links or `-`, and the part of their puzzles to take.
    Puzzles(&'a [PathBuf], Option<Shard>),
    /// A genre, or else a file.
    Rules(&'a PathBuf),
}

/// Deals out the puzzles of all the inputs to shards.
struct Dealer {
    shard: engine::Shard,
    dealt: usize,
}

impl Dealer {
    /// Whether the next puzzle falls to this shard.
    fn deal(&mut self) -> bool {
        self.dealt += 1;
        self.shard.owns(self.dealt - 1)
    }
}

/// Answers a request for each puzzle, in order. What is bad or runs out of time is reported, and
/// the batch goes on.
pub fn run(session: &mut Session, request: &Request, inputs: Inputs) {
    let (paths, shard) = match inputs {
        Inputs::Puzzles(paths, shard) => (paths, shard),
        Inputs::Rules(path) => (std::slice::from_ref(path), None),
    };
    if session.format().is_picture() && paths.len() > 1 {
        return session.refuse(app::one_picture());
    }
    if let Err(refusal) = request.admit(session.format()) {
        return session.refuse(refusal);
    }
    if !session.admit(request.extensions(), paths) {
        return;
    }
    let (options, disk) = (session.options.clone(), session.disk.clone());
    let job = Job::new(request, &options, &*disk);
    let mut dealer = Dealer { shard: shard.unwrap_or_default().0, dealt: 0 };
    for (index, path) in paths.iter().enumerate() {
        if options.control.is_cancelled() {
            break;
        }
        let is_last = index + 1 == paths.len() && !request.makes_several();
        let opened = match inputs {
            Inputs::Puzzles(..) => open(session, path),
            Inputs::Rules(_) => open_rules(session, path),
        };
        let ran = opened.and_then(|opened| match opened.format {
            Format::Sudoku => list::run(session, &job, opened, &mut dealer, is_last),
            _ => run_parts(session, &job, opened, &mut dealer, is_last),
        });
        if let Err(diagnostic) = ran {
            dealer.deal();
            session.refuse(diagnostic);
        }
    }
}

fn run_parts(
    session: &mut Session,
    job: &Job,
    mut opened: Opened,
    dealer: &mut Dealer,
    is_last: bool,
) -> Result<(), Diagnostic> {
    let (text, name, format) = (opened.read_all()?, &opened.name, opened.format);
    let parts = formats::parts(format, &text);
    if session.format().is_picture() && parts.len() > 1 {
        return Err(app::one_picture());
    }
    for (index, part) in parts.iter().enumerate() {
        if dealer.deal() && !job.options.control.is_cancelled() {
            session.work(job.request.unit(), &mut |session| {
                session.watch_over(
                    &|stop| job.stopped(name, stop),
                    is_last && index + 1 == parts.len(),
                );
                let _ = job.run_part(name, format, part, parts.len(), &mut |it| session.emit(&it));
            });
        }
    }
    Ok(())
}

/// An input whose format is known, and whose text is still to be read.
pub struct Opened {
    pub name: String,
    format: Format,
    text: Decoder<Box<dyn Read + Send>>,
    /// Whether reading it may have to wait, as for a pipe.
    is_stream: bool,
}

impl Opened {
    pub fn read_all(&mut self) -> Result<String, Diagnostic> {
        files::read_all(&mut self.text).map_err(|error| unreadable(&self.name, &error))
    }
}

/// A stream that Ctrl-C doesn't wait for.
struct Interruptible<R>(R);

impl<R: Read> Read for Interruptible<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        interrupt::abruptly(|| self.0.read(buffer))
    }
}

fn open(session: &Session, input: &Path) -> Result<Opened, Diagnostic> {
    let typed = input.to_string_lossy();
    let (name, stream, is_stream): (&str, Box<dyn Read + Send>, _) = if typed == "-" {
        (STANDARD, Box::new(Interruptible(io::stdin())), true)
    } else if formats::is_link(&typed) && !input.exists() {
        ("<link>", Box::new(Cursor::new(typed.to_string())), false)
    } else {
        let file = session.disk.open(input).map_err(|error| unreadable(&typed, &error))?;
        match file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            true => (&typed, Box::new(file), false),
            false => (&typed, Box::new(Interruptible(file)), true),
        }
    };
    let mut text = Decoder::new(stream);
    let format = formats::recognise(name, session.options.from.map(|it| it.0), &mut text)
        .map_err(|error| unreadable(name, &error))?
        .map_err(|refusal| app::named(name, refusal))?;
    Ok(Opened { name: name.into(), format, text, is_stream })
}

/// Opens a file, or else the text that uses a genre of the library.
pub fn open_rules(session: &Session, argument: &Path) -> Result<Opened, Diagnostic> {
    let typed = argument.to_string_lossy();
    if !argument.is_file() && library::source(&typed).is_some() {
        let text = Decoder::new(Box::new(Cursor::new(genres::using(&typed)?)) as _);
        let name = format!("<{typed}>");
        return Ok(Opened { name, format: Format::Puz, text, is_stream: false });
    }
    open(session, argument).map_err(|diagnostic| match closest(&typed, library::names()) {
        Some(near) => diagnostic.hint(format!("did you mean `{near}`?")),
        None => diagnostic,
    })
}

pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let diagnostic = Diagnostic::new(files::cannot("read", Path::new(name), error));
    match error.kind() {
        io::ErrorKind::NotFound if library::source(name).is_some() => {
            diagnostic.hint(format!("`{name}` is a genre: `puz new {name}` writes a puzzle of it"))
        }
        _ => diagnostic,
    }
}
