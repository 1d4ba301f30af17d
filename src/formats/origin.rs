//! Checks on the JSON of a link or a file, with errors that point at what the user can see.

use puz_base::limits::{LINK_FIGURES, PUZZLE_CELLS};
use puz_base::source::{Diagnostic, Span};
use serde_json::Value as Json;

use crate::draft::Cell;
use crate::values::{integer, is_blank, items};
use crate::{quoted, span_of, too_many_cells};

/// Where the JSON came from.
pub enum Origin<'a> {
    File(&'a str),
    /// The start of the payload: no place inside it means anything to the user.
    Link(Span),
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

    /// The height and the width of a list of rows of cells.
    pub fn rectangle(&self, rows: &Json, key: &str) -> Result<(usize, usize), Diagnostic> {
        let (height, width) = (items(rows).len(), items(&rows[0]).len());
        if width == 0 || items(rows).iter().any(|row| items(row).len() != width) {
            return Err(self.not_square(key));
        }
        if height * width > PUZZLE_CELLS {
            return Err(self.fault(key, &too_many_cells()));
        }
        if items(rows).iter().flat_map(items).any(|cell| !cell.is_object() && !cell.is_null()) {
            let message = format!("the cells of `{key}` are not those of f-puzzles or SudokuPad");
            return Err(self.fault(key, &message).hint("give a grid of plain digits by itself"));
        }
        Ok((height, width))
    }

    /// Refuses JSON with more in its lists than any puzzle draws.
    pub fn refuse_too_many(&self, json: &Json) -> Result<(), Diagnostic> {
        fn count(json: &Json) -> usize {
            match json {
                Json::Array(list) => list.iter().map(|item| count(item).max(1)).sum(),
                Json::Object(map) => map.values().map(count).sum(),
                _ => 0,
            }
        }
        // A figure has several numbers.
        if count(json) > 10 * LINK_FIGURES {
            return Err(self.too_many());
        }
        Ok(())
    }

    pub fn too_many(&self) -> Diagnostic {
        self.fault("", &format!("this puzzle is past the limit of {LINK_FIGURES} figures"))
    }

    pub fn not_square(&self, key: &str) -> Diagnostic {
        self.fault(key, &format!("`{key}` is not a square of cells, as a sudoku is"))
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

    /// The pencil marks of a cell: a list of digits, or a single one.
    pub fn digits(
        &self,
        marks: &Json,
        cell: Cell,
        size: usize,
        key: &str,
    ) -> Result<Vec<i64>, Diagnostic> {
        let marks = if marks.is_array() { items(marks) } else { std::slice::from_ref(marks) };
        marks.iter().filter(|it| !is_blank(it)).map(|it| self.digit(it, cell, size, key)).collect()
    }
}
