//! `puz generate`, which can write each puzzle to a file of its own.

use std::fs;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf, is_separator};

use puz_base::source::Diagnostic;

use crate::app::commands::Generate;
use crate::app::{Format, Job, Outcome, Report, Request};
use crate::cli::input::{self, Inputs};
use crate::cli::{Session, files};

pub fn run(genre: &PathBuf, generate: &Generate, session: &mut Session) {
    let is_folder = |path: &&Path| path.is_dir() || path.to_string_lossy().ends_with(is_separator);
    let Some(folder) = session.flags.output_file().filter(is_folder).map(Path::to_owned) else {
        return input::run(session, &generate.clone().into(), Inputs::Rules(genre));
    };
    session.leave_output_file();
    let stem = genre
        .file_stem()
        .filter(|&stem| stem != "-")
        .map_or("puzzle".into(), |it| it.to_string_lossy());
    let stem = generate.difficulty.map_or(stem.to_string(), |grade| format!("{stem}-{grade}"));
    let mut shelf = Shelf { folder, stem, number: 0, written: 0 };
    if let Err(refusal) = fill(&mut shelf, genre, &generate.clone().into(), session) {
        session.refuse(refusal);
    }
    if shelf.written > 0 {
        let noun = if shelf.written == 1 { "puzzle" } else { "puzzles" };
        session.remark(&format!("Wrote {} {noun} to {}.", shelf.written, shelf.folder.display()));
    }
}

fn fill(
    shelf: &mut Shelf,
    genre: &Path,
    request: &Request,
    session: &mut Session,
) -> Result<(), Diagnostic> {
    let mut opened = input::open_rules(session, genre)?;
    let (text, name) = (opened.read_all()?, &opened.name);
    let (options, disk) = (session.options.clone(), session.disk.clone());
    let job = Job::new(request, &options, &*disk);
    session.work(request.unit(), &mut |session| {
        session.watch_over(&|stop| job.stopped(name, stop), false);
        job.run(name, &text, &mut |report| match report.finding.text() {
            Some(_) => shelf.put(&report, session),
            None => session.emit(&report),
        });
    });
    Ok(())
}

/// A folder, in which each puzzle gets the next number that is free. No file is replaced.
struct Shelf {
    folder: PathBuf,
    stem: String,
    number: usize,
    written: usize,
}

impl Shelf {
    fn put(&mut self, report: &Report, session: &mut Session) -> ControlFlow<()> {
        let mut printer = session.results.fork().printer;
        let outcome = printer.print(report);
        session.printer().asides.append(&mut printer.asides);
        session.flush();
        let extension = match printer.format {
            Format::Text | Format::Unicode => "puz",
            Format::Line | Format::Rows => "txt",
            Format::Json => "json",
            Format::Svg => "svg",
            Format::Png => "png",
            Format::Pdf => "pdf",
        };
        if outcome >= Outcome::Bad {
            session.record(outcome);
            return ControlFlow::Break(());
        }
        let mut path = self.folder.clone();
        let written = fs::create_dir_all(&self.folder).and_then(|()| {
            loop {
                self.number += 1;
                path = self.folder.join(format!("{}-{:03}.{extension}", self.stem, self.number));
                if path.exists() {
                    continue;
                }
                match files::create(&path, &mut &printer.results[..]) {
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                    ending => break ending,
                }
            }
        });
        if let Err(error) = written {
            session.refuse(Diagnostic::new(files::cannot("write", &path, &error)));
            return ControlFlow::Break(());
        }
        self.written += 1;
        session.record(outcome);
        ControlFlow::Continue(())
    }
}
