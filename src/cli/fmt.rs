//! `puz fmt`.

use std::path::{Path, PathBuf};

use super::{Session, Status, files, input};
use crate::source::Diagnostic;
use crate::syntax;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders of them, or - to format standard input to standard output
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    if session.flags.output.is_some() && arguments.inputs != [Path::new("-")] {
        let refusal = Diagnostic::new("`fmt` changes files where they are, so `-o` has no use");
        return session
            .refuse(refusal.hint("for a formatted copy: `puz fmt - < old.puz > new.puz`"));
    }
    let paths = match files::expand_folders(&arguments.inputs) {
        Ok(paths) => paths,
        Err(reason) => return session.refuse(Diagnostic::new(reason)),
    };
    for path in paths {
        if let Err(error) = format(&path, arguments.check, session) {
            session.refuse(error);
        }
    }
}

fn format(path: &Path, check: bool, session: &mut Session) -> Result<(), Diagnostic> {
    let mut opened = session.open(path)?;
    let text = opened.read_all()?;
    let formatted = match syntax::format(&text) {
        Ok(formatted) => formatted,
        Err(errors) => {
            session.reject(&input::lone_source(&opened.name, text), &errors, 0);
            return Ok(());
        }
    };
    let changed = formatted != text;
    if check && changed {
        session.print(&opened.name);
    } else if !check && path == "-" {
        session.write(formatted);
    } else if changed {
        let written = files::replace(path, formatted.as_bytes());
        written.map_err(|error| Diagnostic::new(files::cannot("write", path, &error)))?;
    }
    session.record(if check && changed { Status::Failed } else { Status::Done });
    Ok(())
}
