//! SudokuPad and f-puzzles links, and the JSON that they carry.

mod cages;
mod compact;
mod draw;
mod figures;
pub mod fog;
mod frame;
mod guess;
mod metadata;
mod native;
mod write;
mod zipped;

pub use metadata::{Metadata, Stamp, tag};
use puz_base::budget::Budget;
use puz_base::limits::DECODED_LINK_BYTES;
use puz_base::source::{Diagnostic, Failure};
use serde_json::Value as Json;
pub use write::{admit, write};

use super::draft::Draft;
use super::link::payload::{self, Damage};
use super::origin::Origin;
use super::{carried, fpuzzles, span_of, sudokumaker};

/// No identifier of a puzzle on SudokuPad's server is longer.
const LONGEST_SHORT_ID: usize = 60;
/// Mending takes many tries, so each must be quick.
const LARGEST_MENDED: usize = 200_000;
/// What may stand before a payload, the longest first.
const PREFIXES: [&str; 4] = ["fpuzzles", "fpuz", "scl", "ctc"];

/// Reads `input`, which is JSON and a slice of the user's `text`.
pub fn read_file(input: &str, text: &str, budget: &Budget) -> Result<Draft, Failure> {
    read(&parse(input, text)?, &Origin::File(text), budget)
}

/// Whether this part of a link is a whole puzzle. Compressed, a brace is `N4`, and a brace with a
/// quote `N4I`.
pub fn holds_a_puzzle(id: &str) -> bool {
    id.starts_with("N4I")
        || without_prefix(id).is_some_and(|payload| payload.starts_with("N4"))
        || id.strip_prefix("scf").and_then(compact::read).is_some()
}

/// Reads the part of the link in `text` that holds a puzzle, or that names one on a server.
pub fn read_link(id: &str, text: &str, budget: &Budget) -> Result<Draft, Failure> {
    if let Some(draft) = id.strip_prefix("scf").and_then(compact::read) {
        return Ok(draft);
    }
    let id = id.split(['&', '?', '#']).next().unwrap_or(id);
    let start = text.matches(&id[..id.floor_char_boundary(12)]).next();
    let origin = Origin::Link(span_of(start.unwrap_or(&text[..0]), text));
    read(&unpack(id, &origin)?, &origin, budget)
}

fn read(json: &Json, origin: &Origin, budget: &Budget) -> Result<Draft, Failure> {
    let (mut draft, metadata) = if sudokumaker::is_file(json) {
        return sudokumaker::read(json, origin, budget);
    } else if let Some(text) = carried::take(json) {
        return Ok(Draft { carried: Some(text), ..Draft::default() });
    } else if json.get("grid").is_some() {
        fpuzzles::read(json, origin)?
    } else if json.get("cells").is_some() {
        native::read(json, origin, budget)?
    } else {
        let message = "this JSON has no `grid`, so it is not a puzzle from f-puzzles, SudokuPad or SudokuMaker";
        return Err(origin.fault("", message).into());
    };
    metadata.read_prose(&mut draft, budget)?;
    Ok(draft)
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

fn without_prefix(id: &str) -> Option<&str> {
    PREFIXES.iter().find_map(|prefix| id.strip_prefix(prefix))
}

fn unpack(id: &str, origin: &Origin) -> Result<Json, Diagnostic> {
    let payload = without_prefix(id).unwrap_or(id);
    let attempt = |payload: &str, limit: usize| {
        let text = payload::decompress(payload, limit)?;
        serde_json::from_str(&text).ok().or_else(|| zipped::parse(&text)).ok_or(Damage::Garbled)
    };
    let outcome = attempt(payload, DECODED_LINK_BYTES).or_else(|damage| {
        let mut mended = payload::with_a_slash_restored(payload);
        mended.find_map(|payload| attempt(&payload, LARGEST_MENDED).ok()).ok_or(damage)
    });
    outcome.map_err(|damage| {
        if id.len() <= LONGEST_SHORT_ID && !payload.starts_with("N4I") {
            let message =
                "this short link names a puzzle on a server, and puz never uses the network";
            let hint = "ask the setter for the long link, which has `fpuzzles` or `?load=` in it";
            return origin.fault("", message).hint(hint);
        }
        damage.explained(origin.fault("", ""))
    })
}
