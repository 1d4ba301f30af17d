//! `puz new`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use puz_base::source::Diagnostic;

use crate::app::genres;
use crate::cli::{Session, files};

#[derive(clap::Args)]
pub struct Arguments {
    /// A genre, as `puz genres` lists it
    genre: String,
    /// The file to make, or - for standard output [default: GENRE.puz]
    file: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    session.leave_output_file();
    if let Err(diagnostic) = write(arguments, session) {
        session.refuse(diagnostic);
    }
}

fn write(Arguments { genre, file }: &Arguments, session: &mut Session) -> Result<(), Diagnostic> {
    let starter = genres::starter(genre)?;
    let default = || format!("{}.puz", genre.replace('/', "-")).into();
    let path = file.clone().or(session.flags.output.clone()).unwrap_or_else(default);
    if path == Path::new("-") {
        session.printer().write(starter);
        return Ok(());
    }
    files::create(&path, &mut starter.as_bytes()).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Diagnostic::new(format!("{} already exists", path.display()))
            .hint(format!("name another file: `puz new {genre} FILE`")),
        _ => Diagnostic::new(files::cannot("write", &path, &error)),
    })?;
    session.remark(&format!("Wrote {0}. Solve it with `puz solve {0}`.", path.display()));
    Ok(())
}
