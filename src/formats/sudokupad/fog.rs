//! Fog changes no solution. It is kept so that an export shows a player the same puzzle.

use crate::draft::{Cell, Draft, Mark};

pub const FILE: &str = "sudoku/fog";
pub const MARK: &str = "light";

/// Covers the grid in fog, but for these cells and any that are lit already.
pub fn light(draft: &mut Draft, cells: Vec<Cell>) {
    draft.add_use(FILE);
    if !cells.is_empty() {
        draft.marks.push(Mark::new(MARK, [], vec![cells]));
    }
}

/// A lamp lights its cell and those that touch it.
pub fn add_lamps(draft: &mut Draft, lamps: &[Cell]) {
    let size = draft.width;
    let around = |at: usize| (at - 1).max(1)..=(at + 1).min(size);
    for &(row, column) in lamps {
        light(draft, around(row).flat_map(|row| around(column).map(move |it| (row, it))).collect());
    }
}

/// Reads a cage as light, if its label says that it is.
pub fn read_cage(draft: &mut Draft, label: &str, cells: &[Cell]) -> bool {
    match label.split(':').next().unwrap_or_default().to_ascii_uppercase().as_str() {
        "FOW" if cells.len() == 1 => add_lamps(draft, cells),
        "FOGLIGHT" => light(draft, cells.to_vec()),
        _ => return false,
    }
    true
}
