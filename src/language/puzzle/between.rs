//! The picture of `clues between`.
//!
//! On plain squares it is twice as fine as the grid, with or without the frame, and `+` is a bare
//! vertex. On any other grid it has the edges alone, as a `solution` picture does.

use puz_base::source::Diagnostic;

use super::picture::{Placed, Reading, Readings};
use crate::board::Place;
use crate::grid::Grid;
use crate::program::{ClueSite, PlaceKind};

/// Whether a word is never a ruling in such a picture.
pub(super) fn is_line(word: &str) -> bool {
    matches!(word, "+" | "-" | "|")
}

/// The rows and columns of cells that a reading shows. Its `+` tell whether it has the frame.
pub(super) fn size(reading: &Reading) -> (usize, usize) {
    let rows = reading.rows.iter().step_by(2);
    let is_framed = rows.flat_map(|row| row.tokens.iter().step_by(2)).any(|it| it.text == "+");
    let cells = |tokens: usize| if is_framed { tokens / 2 } else { tokens.div_ceil(2) };
    let (rows, columns) = reading.size();
    (cells(rows), cells(columns))
}

pub(super) fn placed<'a>(readings: &Readings<'a>, grid: &Grid) -> Result<Placed<'a>, Diagnostic> {
    let mut layout = grid.layout(ClueSite::Edges);
    if !grid.is_plain() {
        let hint = "on this grid, the picture has a row for each height at which some edges lie";
        return readings.of_layout(layout, grid).map_err(|error| error.hint(hint));
    }
    if readings.0[0].rows.len() < layout.len() - 1 {
        let inner = |row: &Vec<Place>| row[1..row.len() - 1].to_vec();
        layout = layout[1..layout.len() - 1].iter().map(inner).collect();
    }
    let hint = "this picture has a token for each cell, edge and vertex, with or without the frame";
    let mut placed = readings.of_layout(layout, grid).map_err(|error| error.hint(hint))?;
    for (place, token) in &mut placed.tokens {
        if place.kind == PlaceKind::Vertex && token.text == "+" {
            token.text = ".";
        }
    }
    Ok(placed)
}
