//! The lists that span the board, as values.

use std::sync::OnceLock;

use super::{Board, List, Place, Value};
use crate::program::PlaceKind;

/// Each is built when it is first asked for.
#[derive(Clone, Debug, Default)]
pub struct WholeBoard {
    /// By `PlaceKind`.
    places: [OnceLock<List>; 5],
    rows: OnceLock<List>,
    columns: OnceLock<List>,
    regions: OnceLock<List>,
    border: OnceLock<List>,
    directions: OnceLock<List>,
}

fn of_lines(lines: Vec<Vec<Place>>) -> List {
    lines.into_iter().map(List::from_iter).collect()
}

impl Board {
    /// Every place of one kind, in the order of `Builtin::Cells` and its like.
    pub fn places(&self, kind: PlaceKind) -> &List {
        self.lists.places[kind as usize].get_or_init(|| self.all(kind).into_iter().collect())
    }

    pub fn rows(&self) -> &List {
        self.lists.rows.get_or_init(|| of_lines(self.row_lines()))
    }

    pub fn columns(&self) -> &List {
        self.lists.columns.get_or_init(|| of_lines(self.column_lines()))
    }

    pub fn border(&self) -> &List {
        self.lists.border.get_or_init(|| self.cells().filter(|&it| self.is_on_border(it)).collect())
    }

    pub fn direction_list(&self) -> &List {
        let ways = || self.directions().iter().copied().map(Value::Direction).collect();
        self.lists.directions.get_or_init(ways)
    }

    pub fn region_list(&self) -> &List {
        self.lists.regions.get_or_init(|| self.regions.iter().cloned().collect())
    }

    pub fn region_at(&self, cell: Place) -> Option<&List> {
        let number = (*self.region_of.get(self.cell_index(cell)?)?)?;
        Some(&self.regions[number as usize])
    }
}
