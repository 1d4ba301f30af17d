//! How Penpa+ numbers the points of its grids.

use puz_language::grid::Point;
use puz_language::program::Position;

/// The most rows or columns, margins included.
pub const LARGEST: i32 = 100;
/// Around the rows and columns there are two more on each side.
const RIM: i32 = 2;

const CORNERS: [Position; 4] =
    [Position::TopLeft, Position::TopRight, Position::BottomLeft, Position::BottomRight];
const SIDES: [Position; 4] = [Position::Top, Position::Right, Position::Left, Position::Bottom];
/// Where each block of points lies from the centre of a square.
const IN_SQUARES: [(i32, i32); 4] = [(0, 0), (1, 1), (1, 0), (0, 1)];
/// The same from the centre of a hexagon, which is a corner of triangles.
const IN_HEXAGONS: [(i32, i32); 6] = [(0, 0), (4, 0), (2, -2), (3, -1), (3, 1), (0, 2)];

#[derive(Clone, Copy)]
pub enum Lattice {
    /// The board's top left corner is so many half cells from that of the margins.
    Squares { rows: i32, columns: i32, corner: Point },
    /// The points of hexagons and of triangles, so many to a side. `origin` is the first of them.
    Staggered { side: i32, origin: Point },
}

impl Lattice {
    pub fn number(self, point: Point) -> Option<i64> {
        let number = match self {
            Lattice::Squares { rows, columns, corner } => {
                let (height, width) = (rows + 2 * RIM, columns + 2 * RIM);
                let Point { y, x } = point + corner + Point { y: 2 * RIM - 1, x: 2 * RIM - 1 };
                let block = IN_SQUARES.iter().position(|&it| it == (y & 1, x & 1))? as i32;
                let is_inside = (0..height).contains(&(y >> 1)) && (0..width).contains(&(x >> 1));
                is_inside.then(|| (block * height + (y >> 1)) * width + (x >> 1))
            }
            Lattice::Staggered { side, origin } => {
                IN_HEXAGONS.iter().zip(0..).find_map(|(&(y, x), block)| {
                    let Point { y, x } = point - origin - Point { y, x };
                    let (row, x) = (y / 6, x - 2 * (y / 6 % 2));
                    let is_there = y % 6 == 0
                        && x % 4 == 0
                        && (0..side).contains(&row)
                        && (0..side).contains(&(x / 4));
                    is_there.then(|| (block * side + row) * side + x / 4)
                })
            }
        };
        number.map(i64::from)
    }

    /// The point at a corner or a side of a square.
    pub fn number_in(self, cell: Point, position: Position) -> Option<i64> {
        let Lattice::Squares { rows, columns, .. } = self else { return None };
        let area = i64::from((rows + 2 * RIM) * (columns + 2 * RIM));
        let position = if position == Position::Corner { Position::TopLeft } else { position };
        let at = CORNERS.iter().chain(&SIDES).position(|&it| it == position)? as i64;
        Some((4 + at / 4 * 4) * area + 4 * self.number(cell).filter(|&cell| cell < area)? + at % 4)
    }

    /// What a number means on squares.
    pub fn point(self, number: i64) -> Option<(Point, Position)> {
        let Lattice::Squares { rows, columns, corner } = self else { return None };
        let (number, width) = (i32::try_from(number).ok()?, columns + 2 * RIM);
        let area = (rows + 2 * RIM) * width;
        let (cell, (y, x), position) = match number.div_euclid(area) {
            block @ 0..4 => (number % area, IN_SQUARES[block as usize], Position::Centre),
            4..8 => (number / 4 - area, (0, 0), CORNERS[number as usize % 4]),
            8..12 => (number / 4 - 2 * area, (0, 0), SIDES[number as usize % 4]),
            _ => return None,
        };
        let point =
            Point { y: 2 * (cell / width - RIM) + 1 + y, x: 2 * (cell % width - RIM) + 1 + x };
        Some((point - corner, position))
    }
}
