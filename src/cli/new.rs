//! `puz new`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{Session, files, genres};
use crate::source::Diagnostic;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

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
    genres::source(genre)?;
    let starter = starter(genre).ok_or_else(|| {
        Diagnostic::new(format!("`{genre}` has no starter"))
            .hint(format!("write `use {genre}` in a file; `puz genres {genre}` shows what it adds"))
    })?;
    let default = || format!("{}.puz", genre.replace('/', "-")).into();
    let path = file.clone().or(session.flags.output.clone()).unwrap_or_else(default);
    if path == Path::new("-") {
        session.write(starter);
        return Ok(());
    }
    files::create(&path, starter.as_bytes()).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Diagnostic::new(format!("{} already exists", path.display()))
            .hint(format!("name another file: `puz new {genre} FILE`")),
        _ => Diagnostic::new(files::cannot("write", &path, &error)),
    })?;
    session.remark(format_args!("Wrote {0}. Solve it with `puz solve {0}`.", path.display()));
    Ok(())
}

/// The example that has the genre's name, or else the first that uses it and no file of its own.
fn starter(genre: &str) -> Option<&'static str> {
    if let Some(example) = EXAMPLES.get_file(format!("{genre}.puz")) {
        return example.contents_utf8();
    }
    let files = EXAMPLES.files().chain(EXAMPLES.dirs().flat_map(Dir::files));
    let statement = format!("use {genre}");
    let mut texts = files.filter_map(|file| file.contents_utf8());
    texts.find(|text| text.lines().any(|line| line == statement) && !text.contains("use \""))
}
