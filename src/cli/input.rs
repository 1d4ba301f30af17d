//! Turns files, standard input and links into puzzles, and hands each to a subcommand.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use super::list::{self, Bulk};
use super::{Session, Status, files, interrupt};
use crate::budget::{Budget, Stop};
use crate::engine::Shard;
use crate::formats::{self, Decoder, Format};
use crate::puzzle::Puzzle;
use crate::source::{Diagnostic, Failure, SourceFile, Sources};

/// How much of an input its format is told from.
const HEAD_BYTES: usize = 16 << 10;

/// What a subcommand does with its inputs.
pub trait Task: Sync {
    fn puzzle(
        &self,
        session: &mut Session,
        puzzle: &Puzzle,
        budget: &Budget,
    ) -> Result<Status, Failure>;

    /// Has `.puz` text before it is loaded.
    fn text(&self, session: &mut Session, name: &str, text: String, budget: &Budget) {
        let loaded = Puzzle::load(name, text, &*session.disk, &session.flags.sets, budget);
        run_loaded(self, session, name, loaded, budget);
    }

    /// Has an exact-cover problem in Knuth's format.
    fn dlx(
        &self,
        _: &mut Session,
        _name: &str,
        _text: &str,
        _: &Budget,
    ) -> Result<Status, Failure> {
        let refusal = Diagnostic::new("this is an exact-cover problem, which has no board");
        Err(refusal.hint("`puz solve` and `puz count` can read it").into())
    }

    /// Reports a budget that ran out before the puzzle was loaded.
    fn stopped(&self, session: &mut Session, _name: &str, stop: Stop) {
        session.fail(&Sources::default(), stop);
    }

    /// How to print a line of a list from its digits alone, if that can be done.
    fn bulk(&self, _: &Session) -> Option<Bulk> {
        None
    }

    /// What the engine's progress is counted in.
    fn unit(&self) -> &'static str {
        ""
    }
}

/// An input whose format is known, and whose text is still to be read.
pub struct Opened {
    pub name: String,
    pub format: Format,
    pub text: Decoder<Box<dyn Read + Send>>,
}

/// A stream that may keep its reader waiting.
struct Patient<R>(R);

impl<R: Read> Read for Patient<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        interrupt::abruptly(|| self.0.read(buffer))
    }
}

impl Opened {
    pub fn read_all(&mut self) -> Result<String, Diagnostic> {
        files::read_all(&mut self.text).map_err(|error| unreadable(&self.name, &error))
    }
}

pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let diagnostic = Diagnostic::new(files::cannot("read", Path::new(name), error));
    match error.kind() {
        io::ErrorKind::NotFound if crate::check::library::source(name).is_some() => {
            diagnostic.hint(format!("`{name}` is a genre: `puz new {name}` writes a puzzle of it"))
        }
        _ => diagnostic,
    }
}

/// One text as the only source, for the diagnostics of a format.
pub fn lone_source(name: &str, text: String) -> Sources {
    Sources { files: vec![SourceFile { name: name.into(), text: text.into(), built_in: false }] }
}

impl Session {
    /// Does something with each puzzle of the inputs, in order, and records how each fared. What
    /// is bad or runs out of time is reported, and the batch goes on.
    pub fn each_puzzle(
        &mut self,
        inputs: &[PathBuf],
        work: impl Fn(&mut Session, &Puzzle, &Budget) -> Result<Status, Failure> + Sync,
    ) {
        struct Simple<F>(F);
        impl<F: Fn(&mut Session, &Puzzle, &Budget) -> Result<Status, Failure> + Sync> Task for Simple<F> {
            fn puzzle(
                &self,
                session: &mut Session,
                puzzle: &Puzzle,
                budget: &Budget,
            ) -> Result<Status, Failure> {
                self.0(session, puzzle, budget)
            }
        }
        self.run(inputs, Shard::WHOLE, &Simple(work));
    }

    /// Runs a task on those of the inputs' puzzles that fall to a shard.
    pub fn run(&mut self, inputs: &[PathBuf], shard: Shard, task: &dyn Task) {
        if self.format.is_picture() && inputs.len() > 1 {
            return self.refuse(one_picture());
        }
        let mut position = 0;
        for input in inputs {
            if self.is_halted() {
                break;
            }
            match self.open(input) {
                Ok(opened) if opened.format == Format::Sudoku => {
                    list::run(self, opened, shard, &mut position, task);
                    continue;
                }
                Ok(Opened { name, .. }) if self.flags.rules.is_some() => {
                    let message = format!(
                        "`--rules` is for grids in plain text, and {name} names its own rules"
                    );
                    self.refuse(Diagnostic::new(message));
                }
                Ok(opened) if shard.owns(position) => self.run_one(opened, task),
                Ok(_) => {}
                Err(diagnostic) => self.refuse(diagnostic),
            }
            position += 1;
        }
    }

    pub fn open(&self, input: &Path) -> Result<Opened, Diagnostic> {
        let typed = input.to_string_lossy();
        let (name, stream): (&str, Box<dyn Read + Send>) = if typed == "-" {
            ("<stdin>", Box::new(Patient(io::stdin())))
        } else if formats::is_link(&typed) && !input.exists() {
            ("<link>", Box::new(Cursor::new(typed.to_string())))
        } else {
            let file = self.disk.open(input).map_err(|error| unreadable(&typed, &error))?;
            let is_plain = file.metadata().is_ok_and(|metadata| metadata.is_file());
            (&typed, if is_plain { Box::new(file) } else { Box::new(Patient(file)) })
        };
        let mut text = Decoder::new(stream);
        let head = text.peek(HEAD_BYTES).map_err(|error| unreadable(name, &error))?;
        formats::refuse_binary(head).map_err(|refusal| Diagnostic {
            message: format!("{name}: {}", refusal.message),
            span: None,
            ..refusal
        })?;
        let format = self.flags.from.unwrap_or_else(|| formats::detect(name, head));
        Ok(Opened { name: name.into(), format, text })
    }

    /// Refuses to write results over an input. Says whether all is well.
    pub fn spares(&mut self, inputs: &[PathBuf]) -> bool {
        let output = self.flags.output.as_ref().filter(|output| output.is_file());
        let Some(Ok(output)) = output.map(|output| output.canonicalize()) else { return true };
        let clash =
            inputs.iter().find(|input| input.canonicalize().is_ok_and(|real| real == output));
        if let Some(input) = clash {
            let message = format!("the results would replace the input {}", input.display());
            self.refuse(Diagnostic::new(message).hint("give `-o` another file"));
        }
        clash.is_none()
    }

    fn run_one(&mut self, mut opened: Opened, task: &dyn Task) {
        let text = match opened.read_all() {
            Ok(text) => text,
            Err(diagnostic) => return self.refuse(diagnostic),
        };
        let Opened { name, format, .. } = opened;
        self.work(task.unit(), |session| {
            let budget = session.budget();
            match format {
                Format::Puz => task.text(session, &name, text, &budget),
                Format::Dlx => match task.dlx(session, &name, &text, &budget) {
                    Ok(status) => session.record(status),
                    Err(failure) => {
                        give_up(task, session, &name, &lone_source(&name, text), failure)
                    }
                },
                _ => match formats::import(format, &text, &budget) {
                    Ok(imported) => {
                        if !imported.warnings.is_empty() {
                            session.warn(&lone_source(&name, text), &imported.warnings);
                        }
                        task.text(session, &format!("{name} as .puz"), imported.text, &budget);
                    }
                    Err(failure) => {
                        give_up(task, session, &name, &lone_source(&name, text), failure)
                    }
                },
            }
        });
    }
}

pub fn one_picture() -> Diagnostic {
    Diagnostic::new("a picture holds one puzzle, and there are several")
        .hint("run the command once for each, or choose another format")
}

pub fn run_loaded(
    task: &(impl Task + ?Sized),
    session: &mut Session,
    name: &str,
    loaded: Result<Puzzle, (Sources, Failure)>,
    budget: &Budget,
) {
    match loaded {
        Ok(puzzle) => match task.puzzle(session, &puzzle, budget) {
            Ok(status) => session.record(status),
            Err(failure) => give_up(task, session, name, &puzzle.sources, failure),
        },
        Err((sources, failure)) => give_up(task, session, name, &sources, failure),
    }
}

fn give_up(
    task: &(impl Task + ?Sized),
    session: &mut Session,
    name: &str,
    sources: &Sources,
    failure: Failure,
) {
    match failure {
        Failure::Stopped(stop) => task.stopped(session, name, stop),
        invalid => session.fail(sources, invalid),
    }
}
