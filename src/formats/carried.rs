//! A playable link has its rules only in prose, so it also carries the puzzle's `.puz` text.
//!
//! A checksum ties that text to the rest of the link. Once anything there is edited, the text is
//! passed over, and the link is read as any other.

use puz_base::source::{Diagnostic, FileId};
use puz_language::check::library;
use puz_language::edit::Document;
use puz_language::puzzle::Puzzle;
use puz_language::syntax::{self, tree::Statement};
use serde_json::{Value as Json, json};

use super::draft::Draft;
use super::quoted;
use super::rules::Rules;

/// FNV-1a. Links keep it, so it must never change.
pub fn checksum(text: &str) -> String {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

fn statements(text: &str) -> impl Iterator<Item = Statement> {
    syntax::outline(FileId(0), text).into_iter().filter_map(|span| syntax::parse(text, span).ok())
}

/// The files of the user's that a text uses.
fn used_files(text: &str) -> Vec<String> {
    let path = |statement| {
        if let Statement::UseFile(path, _) = statement { Some(path.text) } else { None }
    };
    statements(text).filter_map(path).collect()
}

/// The text to carry: what `--set` gives is in it, and the setter's private comments are not. `None`
/// if it needs more than one other file, as `--rules` can give only one.
pub fn text_of(puzzle: &Puzzle, sets: &[(String, String)], keeps_solution: bool) -> Option<String> {
    let text = &puzzle.sources.files[0].text;
    let mut document = Document::new(text);
    document.remove(|it| {
        matches!(it, Statement::Unread(..))
            || !keeps_solution && matches!(it, Statement::Solution(..))
    });
    document.remove_comments();
    sets.iter().try_for_each(|(name, value)| document.set_parameter(name, value)).ok()?;
    match &used_files(text)[..] {
        [] => {}
        // The folders of the setter's machine are nobody's business.
        [path] => document.redirect_use(path.rsplit(['/', '\\']).next()?).ok()?,
        _ => return None,
    }
    Some(document.to_string())
}

/// What goes into a link whose other parts are `rest`.
pub fn stamp(text: &str, rest: &str) -> Json {
    json!({ "text": text, "checksum": checksum(&format!("{rest}{text}")) })
}

/// The text of a stamp, if the `rest` of the link is as it was written.
pub fn unstamp(stamp: &Json, rest: &str) -> Option<String> {
    let text = stamp["text"].as_str()?;
    (*stamp == self::stamp(text, rest)).then(|| text.into())
}

/// The text that SudokuPad's JSON carries.
pub fn take(json: &Json) -> Option<String> {
    json["metadata"].get("puz")?;
    let mut rest = json.clone();
    let stamp = rest["metadata"].as_object_mut()?.shift_remove("puz")?;
    unstamp(&stamp, &rest.to_string())
}

/// Whether a carried text has the rules that the user names.
pub fn is_under(text: &str, rules: &Rules) -> bool {
    let is_theirs = |statement| match (statement, rules.genre()) {
        (Statement::UseLibrary(name, _), Some(genre)) => {
            library::resolve(&name.text) == Some(genre)
        }
        (statement, genre) => genre.is_none() && matches!(statement, Statement::UseFile(..)),
    };
    statements(text).any(is_theirs)
}

/// Lets a carried text use the file that the user names. It may open no other.
pub fn adopt(draft: &mut Draft, rules: Option<&Rules>) -> Result<(), Diagnostic> {
    let Some(text) = &mut draft.carried else { return Ok(()) };
    match (&used_files(text)[..], rules) {
        ([], None) => Ok(()),
        ([], Some(rules)) if is_under(text, rules) => Ok(()),
        ([], Some(_)) => {
            Err(Diagnostic::new("this link carries its own rules").hint("leave out `--rules`"))
        }
        ([_], Some(rules)) if rules.genre().is_none() => {
            let mut document = Document::new(text);
            document.redirect_use(rules.name)?;
            *text = document.to_string();
            Ok(())
        }
        ([path, ..], _) => {
            let message = format!("the rules of this link are in the file {}", quoted(path));
            Err(Diagnostic::new(message)
                .hint("get that file from the setter, and name it with `--rules`"))
        }
    }
}
