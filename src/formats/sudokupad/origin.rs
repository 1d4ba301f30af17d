//! What the readers of both kinds of JSON share: plain values, and saying what is wrong.

use serde_json::Value as Json;

use crate::formats::draft::{Cell, Draft, Picture};
use crate::formats::{quoted, span_of};
use crate::limits::PUZZLE_CELLS;
use crate::source::{Diagnostic, Span};

/// Where the JSON came from.
pub enum Origin<'a> {
    File(&'a str),
    /// The start of the payload: no place inside it means anything to the user.
    Link(Span),
}

/// A whole number, which may be written as a string.
pub fn integer(value: &Json) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.trim().parse().ok())
}

pub fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

impl Origin<'_> {
    /// Points at `key`, if the user can see it.
    pub fn fault(&self, key: &str, message: &str) -> Diagnostic {
        let span = match *self {
            Origin::Link(span) => span,
            Origin::File(text) => {
                let found = text.matches(&format!("\"{key}\"")).next().filter(|_| !key.is_empty());
                span_of(found.unwrap_or(&text[..0]), text)
            }
        };
        Diagnostic::at(span, message)
    }

    pub fn unknown(&self, key: &str, name: &str) -> Diagnostic {
        self.fault(key, &format!("the constraint {} can't be read", quoted(name)))
            .hint("take it out, run `puz convert --to puz`, and state its rule in that file")
    }

    /// The side of a square list of rows.
    pub fn size(&self, rows: &Json, key: &str) -> Result<usize, Diagnostic> {
        let size = items(rows).len();
        if size == 0 || items(rows).iter().any(|row| items(row).len() != size) {
            return Err(
                self.fault(key, &format!("`{key}` is not a square of cells, as a sudoku is"))
            );
        }
        if size > PUZZLE_CELLS.isqrt() {
            return Err(
                self.fault(key, &format!("this grid is past the limit of {PUZZLE_CELLS} cells"))
            );
        }
        Ok(size)
    }

    pub fn digit(
        &self,
        value: &Json,
        (row, column): Cell,
        size: usize,
        key: &str,
    ) -> Result<i64, Diagnostic> {
        integer(value).filter(|digit| (1..=size as i64).contains(digit)).ok_or_else(|| {
            let shown = quoted(&value.to_string());
            self.fault(
                key,
                &format!("r{row}c{column} is given {shown}, which is not a digit from 1 to {size}"),
            )
        })
    }

    /// A list or a string, if it has a digit for every cell.
    pub fn solution(&self, solution: &Json, size: usize) -> Option<Picture> {
        let digits: Option<Vec<i64>> = match solution {
            Json::Array(values) => values.iter().map(integer).collect(),
            Json::String(text) => text.chars().map(|c| c.to_digit(10).map(i64::from)).collect(),
            _ => None,
        };
        let is_whole = |digits: &Vec<i64>| {
            digits.len() == size * size
                && digits.iter().all(|digit| (1..=size as i64).contains(digit))
        };
        digits
            .filter(is_whole)
            .map(|digits| Picture::new(size, digits.iter().map(i64::to_string).collect()))
    }

    /// Whether a cage's value makes it a carrier of settings, such as `title: …`, or of fog.
    pub fn is_metadata(value: &str) -> bool {
        let is_key =
            |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase());
        matches!(value, "FOW" | "FOGLIGHT")
            || value.split_once(':').is_some_and(|(key, _)| is_key(key))
    }

    /// `drawings` has the key of each drawing without logic, those of one key together.
    pub fn warn_of_unread(&self, draft: &Draft, drawings: &[&str], warnings: &mut Vec<Diagnostic>) {
        const HINT: &str =
            "`puz convert --to puz` gives a file in which to state any rule that is missing";
        if let Some(first) = drawings.first() {
            let kinds = drawings
                .chunk_by(|a, b| a == b)
                .map(|kind| format!("{} of `{}`", kind.len(), kind[0]));
            let message = format!(
                "drawings without logic are not enforced: {}",
                kinds.collect::<Vec<_>>().join(", ")
            );
            warnings.push(self.fault(first, &message).hint(HINT));
        }
        if says_more_than_sudoku(&draft.notes) {
            let names = draft
                .uses
                .iter()
                .map(|used| &used.name)
                .chain(draft.marks.iter().map(|mark| &mark.name));
            let mut enforced: Vec<_> =
                names.map(|name| name.trim_start_matches("sudoku/")).collect();
            enforced.dedup();
            let message = format!(
                "the rules in prose are not read; only these are enforced: {}",
                enforced.join(", ")
            );
            warnings.push(self.fault("ruleset", &message).hint(HINT));
        }
    }
}

fn says_more_than_sudoku(prose: &str) -> bool {
    const PLAIN: [&str; 7] = ["", "normal", "standard", "classic", "sudoku", "rules", "apply"];
    prose
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| !PLAIN.iter().any(|plain| word.eq_ignore_ascii_case(plain)))
}
