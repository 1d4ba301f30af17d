//! `puz fmt`.

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;
use puz_base::source::Diagnostic;
use puz_formats as formats;
use puz_language::syntax;

use crate::app::{self, Diagnostics, Outcome, Report, Severity};
use crate::cli::limits::watchdog;
use crate::cli::{Session, files, input};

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
    if !session.admit_text(&["puz"], &arguments.inputs) {
        return;
    }
    let paths = match files::expand_folders(&arguments.inputs) {
        Ok(paths) => paths,
        Err(refusal) => return session.refuse(refusal),
    };
    for (index, path) in paths.iter().enumerate() {
        if let Err(error) = format(path, arguments.check, index + 1 == paths.len(), session) {
            session.refuse(error);
        }
    }
}

fn format(
    path: &Path,
    check: bool,
    is_last: bool,
    session: &mut Session,
) -> Result<(), Diagnostic> {
    let name = if path == "-" { input::STANDARD.into() } else { path.display().to_string() };
    let bytes = match path == "-" {
        true => files::read_bytes(io::stdin()),
        false => session.disk.open(path).and_then(files::read_bytes),
    };
    let bytes = bytes.map_err(|error| input::unreadable(&name, &error))?;
    let text = formats::decode(&bytes);
    formats::refuse_binary(&text).map_err(|refusal| app::named(&name, refusal))?;
    // The formatter takes no budget.
    session.watch_over(&Report::stopped, is_last);
    let formatted = syntax::format(&text);
    watchdog::disarm();
    let formatted = match formatted {
        Ok(formatted) => formatted,
        Err(errors) => {
            let errors = Diagnostics::in_text(Severity::Error, &name, &text, errors);
            session.report(&Report::errors(errors));
            return Ok(());
        }
    };
    let is_changed = formatted != text;
    if check {
        if is_changed {
            session.printer().line(&name);
        }
        session.record(if is_changed { Outcome::Failed } else { Outcome::Done });
        return Ok(());
    }
    if is_changed || path == "-" {
        let saved = if is_changed { save_as(&bytes, &text, &formatted) } else { Some(bytes) };
        let saved = saved.ok_or_else(|| {
            Diagnostic::new(format!("{name} is not in UTF-8, and formatting could garble its text"))
                .hint("save it as UTF-8, and format it then")
        })?;
        if path == "-" {
            session.printer().write(saved);
        } else {
            let written = files::replace(path, &mut Cursor::new(saved));
            written.map_err(|error| Diagnostic::new(files::cannot("write", path, &error)))?;
        }
    }
    session.record(Outcome::Done);
    Ok(())
}

/// `new` in the encoding, and with the line ends, that make `bytes` of `old`.
fn save_as(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [Encode; 4] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| WINDOWS_1252.encode(text).0.into(),
    ];
    for (index, encode) in encodings.into_iter().enumerate() {
        // Windows-1252 gives back the bytes of any legacy encoding, such as Shift-JIS. There a
        // character's second byte may look like ASCII, and must not be parted from the first.
        let is_legacy = index == encodings.len() - 1;
        for (mark, end) in
            ["", "\u{feff}"].map(|it| ["\n", "\r\n", "\r"].map(|end| (it, end))).concat()
        {
            let save = |text: &str| encode(&format!("{mark}{}", text.replace('\n', end)));
            if save(old) == bytes {
                let saved = save(new);
                return (!is_legacy || wide_pairs(&saved).eq(wide_pairs(bytes))).then_some(saved);
            }
        }
    }
    // Mixed line ends become one kind.
    str::from_utf8(bytes).is_ok().then(|| new.into())
}

/// Each byte beyond ASCII, with the next unless that is too low to be half of a character.
fn wide_pairs(bytes: &[u8]) -> impl Iterator<Item = (u8, Option<u8>)> {
    let next = |at: usize| bytes.get(at + 1).copied().filter(|&byte| byte >= b'0');
    (0..bytes.len()).filter(|&at| !bytes[at].is_ascii()).map(move |at| (bytes[at], next(at)))
}
