//! The names of places and directions, and positions on the page.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Sub};

use crate::program::PlaceKind;

/// A place on or off the board. Places of one kind sort in reading order.
///
/// On every grid, a cell is named by where its token stands in a picture: `y` and `x` are twice its
/// row and column, less one. Any other place is named by its [`Point`], which only the grid can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub y: i32,
    pub x: i32,
    pub kind: PlaceKind,
}

/// A step in whole cells. Where rows are staggered, a half cell to the side counts as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Direction {
    pub down: i32,
    pub right: i32,
}

/// A position on the page, in a unit in which every centre, corner and middle of an edge is whole.
/// On squares that is half a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    pub y: i32,
    pub x: i32,
}

impl Direction {
    /// The ways to write each direction, the usual one first.
    pub const ARROWS: [(&[&str], Direction); 8] = [
        (&["^>", ">^", "↗"], Direction { down: -1, right: 1 }),
        (&["v>", ">v", "↘"], Direction { down: 1, right: 1 }),
        (&["<v", "v<", "↙"], Direction { down: 1, right: -1 }),
        (&["<^", "^<", "↖"], Direction { down: -1, right: -1 }),
        (&["^", "↑"], Direction::UP),
        (&["v", "↓"], Direction::DOWN),
        (&["<", "←"], Direction::LEFT),
        (&[">", "→"], Direction::RIGHT),
    ];

    pub const UP: Direction = Direction { down: -1, right: 0 };
    pub const DOWN: Direction = Direction { down: 1, right: 0 };
    pub const LEFT: Direction = Direction { down: 0, right: -1 };
    pub const RIGHT: Direction = Direction { down: 0, right: 1 };

    /// How a picture writes it.
    pub fn arrow(self) -> Option<&'static str> {
        Direction::ARROWS.iter().find(|it| it.1 == self).map(|it| it.0[0])
    }

    pub fn opposite(self) -> Direction {
        Direction { down: -self.down, right: -self.right }
    }

    /// The same way, but no more than one cell down or across.
    pub fn unit(self) -> Direction {
        Direction { down: self.down.signum(), right: self.right.signum() }
    }
}

impl Place {
    /// The cell in a row and column counted from 0.
    pub fn cell(row: usize, column: usize) -> Place {
        Place { y: 2 * row as i32 + 1, x: 2 * column as i32 + 1, kind: PlaceKind::Cell }
    }

    /// The cell `r{row}c{column}`, which may lie off the board.
    pub fn numbered(row: i32, column: i32) -> Place {
        Place { y: 2 * row - 1, x: 2 * column - 1, kind: PlaceKind::Cell }
    }

    /// A cell's row, from 1. On squares, another place has that of the cell below and to its right.
    pub fn row(self) -> i32 {
        (self.y >> 1) + 1
    }

    pub fn column(self) -> i32 {
        (self.x >> 1) + 1
    }

    pub(super) fn coordinates(self) -> Point {
        Point { y: self.y, x: self.x }
    }
}

impl Point {
    pub fn midway(self, other: Point) -> Point {
        Point { y: self.y.midpoint(other.y), x: self.x.midpoint(other.x) }
    }

    /// On squares, the point that lies `halves` half cells away in a direction.
    pub fn toward(self, way: Direction, halves: i32) -> Point {
        Point { y: self.y + way.down * halves, x: self.x + way.right * halves }
    }

    pub(super) fn place(self, kind: PlaceKind) -> Place {
        Place { y: self.y, x: self.x, kind }
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point { y: self.y + other.y, x: self.x + other.x }
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point { y: self.y - other.y, x: self.x - other.x }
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

/// A cell as a file names it. Messages use `Grid::name`, which knows every kind of place.
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "r{}c{}", self.row(), self.column())
    }
}
