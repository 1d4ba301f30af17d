use std::cmp::Ordering;
use std::fmt;

use crate::program::PlaceKind;

/// A place on or off the board, in half cells from the top left vertex. Sorts in reading order.
///
/// A cell has two odd coordinates (r1c1 is 1, 1) and a vertex two even ones. An edge, and the link
/// that crosses it, have one of each. A side stands where the cell just outside the grid would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub y: i32,
    pub x: i32,
    pub kind: PlaceKind,
}

/// A step in whole cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Direction {
    pub down: i32,
    pub right: i32,
}

impl Direction {
    pub const UP: Direction = Direction { down: -1, right: 0 };
    pub const DOWN: Direction = Direction { down: 1, right: 0 };
    pub const LEFT: Direction = Direction { down: 0, right: -1 };
    pub const RIGHT: Direction = Direction { down: 0, right: 1 };
}

impl Place {
    /// The cell in a row and column counted from 0.
    pub fn cell(row: usize, column: usize) -> Place {
        Place { y: 2 * row as i32 + 1, x: 2 * column as i32 + 1, kind: PlaceKind::Cell }
    }

    /// The row, from 1, of this cell or of the cell below and to the right of this place.
    pub fn row(self) -> i32 {
        (self.y >> 1) + 1
    }

    pub fn column(self) -> i32 {
        (self.x >> 1) + 1
    }

    /// The place of the same kind one `way` from here.
    pub fn step(self, way: Direction) -> Place {
        Place { y: self.y + 2 * way.down, x: self.x + 2 * way.right, kind: self.kind }
    }

    /// A link's two cells or an edge's two vertices, in reading order.
    pub fn ends(self) -> Option<[Place; 2]> {
        let (kind, across) = match self.kind {
            PlaceKind::Link => (PlaceKind::Cell, self.x & 1 == 0),
            PlaceKind::Edge => (PlaceKind::Vertex, self.x & 1 == 1),
            _ => return None,
        };
        let (down, right) = if across { (0, 1) } else { (1, 0) };
        Some([-1, 1].map(|sign| Place { y: self.y + sign * down, x: self.x + sign * right, kind }))
    }
}

/// By `y`, `x` and `kind`, as one number, which sorts and searches without branches.
impl Ord for Place {
    #[inline]
    fn cmp(&self, other: &Place) -> Ordering {
        let key = |it: &Place| ((it.y as i128) << 64) + ((it.x as i128) << 8) + it.kind as i128;
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Place {
    #[inline]
    fn partial_cmp(&self, other: &Place) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The place in words that can follow "at", such as `r1c2` or `the top of column 3`.
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (row, column) = (self.row(), self.column());
        match self.kind {
            PlaceKind::Cell => write!(out, "r{row}c{column}"),
            PlaceKind::Vertex => write!(out, "the top left vertex of r{row}c{column}"),
            PlaceKind::Edge if self.x & 1 == 1 => write!(out, "the top edge of r{row}c{column}"),
            PlaceKind::Edge => write!(out, "the left edge of r{row}c{column}"),
            PlaceKind::Link => {
                let [first, second] = self.ends().unwrap_or([*self; 2]);
                write!(out, "the link from {first} to {second}")
            }
            PlaceKind::Side if row < 1 => write!(out, "the top of column {column}"),
            PlaceKind::Side if column < 1 => write!(out, "the left of row {row}"),
            PlaceKind::Side => write!(out, "the side at r{row}c{column}"),
        }
    }
}
