use crate::program::PlaceKind;

/// A place on or off the board, in half cells from the top left vertex. Sorts in reading order.
///
/// A cell has two odd coordinates (r1c1 is 1, 1) and a vertex two even ones. An edge, and the link
/// that crosses it, have one of each. A side stands where the cell just outside the grid would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
