//! SudokuPad and f-puzzles links, and the JSON that they carry.

mod compact;
mod drawing;
mod origin;
mod zipped;

pub use origin::{Origin, integer, items};

use serde_json::Value as Json;

use super::draft::Draft;
use super::link::{self, Damage};
use super::{fpuzzles, span_of};
use crate::limits::DECODED_LINK_BYTES;
use crate::source::Diagnostic;

/// No identifier of a puzzle on SudokuPad's server is longer.
const LONGEST_SHORT_ID: usize = 60;
/// Mending takes many tries, so each must be quick.
const LARGEST_MENDED: usize = 200_000;

pub fn read(text: &str, warnings: &mut Vec<Diagnostic>) -> Result<Draft, Diagnostic> {
    let input = text.trim().trim_matches(['<', '>']);
    let (json, origin) = if input.starts_with('{') {
        (parse(input, text)?, Origin::File(text))
    } else {
        let id = identifier(input);
        let origin = Origin::Link(span_of(&id[..id.floor_char_boundary(12)], text));
        if let Some(draft) = id.strip_prefix("scf").and_then(compact::read) {
            return Ok(draft);
        }
        (unpack(id, &origin)?, origin)
    };
    if json.get("grid").is_some() {
        fpuzzles::read(&json, &origin, warnings)
    } else if json.get("cells").is_some() {
        drawing::read(&json, &origin, warnings)
    } else {
        Err(origin.fault(
            "",
            "this JSON has no `grid`, so it is not a puzzle from f-puzzles or SudokuPad",
        ))
    }
}

fn parse(input: &str, text: &str) -> Result<Json, Diagnostic> {
    serde_json::from_str(input).map_err(|error| {
        let line = input.lines().nth(error.line().saturating_sub(1)).unwrap_or(input);
        let start = line.floor_char_boundary(error.column().saturating_sub(1));
        let message = error.to_string();
        let reason = message.split(" at line ").next().unwrap_or_default();
        let at = span_of(&line[start..line.ceil_char_boundary(start + 1)], text);
        Diagnostic::at(at, format!("this JSON can't be read: {reason}"))
    })
}

/// The part of a link that holds the puzzle, or that names it on a server.
fn identifier(link: &str) -> &str {
    let after = |marker: &str| link.split_once(marker).map(|(_, rest)| rest);
    let path = || {
        let (host, path) = after("://").unwrap_or(link).split_once('/')?;
        host.contains('.').then(|| path.trim_start_matches("sudoku/"))
    };
    let id = after("load=").or_else(|| after("puzzleid=")).or_else(path).unwrap_or(link);
    id.split(['&', '?', '#']).next().unwrap_or(id)
}

fn unpack(id: &str, origin: &Origin) -> Result<Json, Diagnostic> {
    let prefix =
        ["fpuzzles", "fpuz", "scl", "ctc"].into_iter().find_map(|prefix| id.strip_prefix(prefix));
    let payload = prefix.unwrap_or(id);
    let attempt = |payload: &str, limit: usize| {
        let text = link::decompress(payload, limit)?;
        serde_json::from_str(&text).ok().or_else(|| zipped::parse(&text)).ok_or(Damage::Garbled)
    };
    let outcome = attempt(payload, DECODED_LINK_BYTES).or_else(|damage| {
        let mut mended = link::with_a_slash_restored(payload);
        mended.find_map(|payload| attempt(&payload, LARGEST_MENDED).ok()).ok_or(damage)
    });
    outcome.map_err(|damage| {
        if id.len() <= LONGEST_SHORT_ID && !payload.starts_with("N4I") {
            let message =
                "this short link names a puzzle on a server, and puz never uses the network";
            let hint = "ask the setter for the long link, which has `fpuzzles` or `?load=` in it";
            return origin.fault("", message).hint(hint);
        }
        match damage {
            Damage::CutShort => origin.fault("", "this link is cut short").hint(link::COPY_AGAIN),
            Damage::Garbled => origin.fault("", "this link is damaged").hint(link::COPY_AGAIN),
            Damage::TooLarge => {
                let megabytes = DECODED_LINK_BYTES >> 20;
                origin.fault("", &format!("this link inflates past the limit of {megabytes} MB"))
            }
        }
    })
}
