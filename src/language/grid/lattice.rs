//! Hexagons and triangles, whose rows lie half a cell apart.
//!
//! Both have the same points: a row is 6 high, and a hexagon or a triangle's base 4 wide. A cell's
//! *offset* is how many halves of that width it lies to the right. A hexagon's offset is even or
//! odd as its row is, and a triangle points up where that is so.

use puz_base::ordering::Order;

use super::mesh::{Face, Mesh, Side};
use super::{Direction, Grid, Kind, Place, Point};
use crate::program::{ClueSite, PlaceKind};

pub(super) const ROW_HEIGHT: i32 = 6;

#[derive(Clone, Debug)]
pub(super) struct Lattice {
    pub triangles: bool,
    /// The offset of each row's first token.
    starts: Vec<i32>,
}

/// How the rows of a picture lie against one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Staggering {
    /// Each is centred on the one above. The first triangle points up.
    Centred,
    /// The second row of hexagons, the fourth and so on lie half a cell to the right. Triangles
    /// stand one above the other, and the first token's points up, or down if `inverted`.
    Alternate { inverted: bool },
}

impl Lattice {
    /// How far apart the offsets of two tokens are.
    fn pitch(&self) -> i32 {
        if self.triangles { 1 } else { 2 }
    }

    fn start(&self, row: i32) -> i32 {
        self.starts.get(row as usize).copied().unwrap_or(if self.triangles { 0 } else { row & 1 })
    }

    /// A cell's row, from 0, and its offset.
    pub fn position(&self, cell: Place) -> (i32, i32) {
        let row = cell.row() - 1;
        (row, self.start(row) + self.pitch() * (cell.column() - 1))
    }

    pub fn cell(&self, row: i32, offset: i32) -> Option<Place> {
        let along = offset - self.start(row);
        (along % self.pitch() == 0).then(|| Place::numbered(row + 1, along / self.pitch() + 1))
    }

    pub fn points_down(&self, cell: Place) -> bool {
        let (row, offset) = self.position(cell);
        self.triangles && (row + offset) & 1 == 1
    }

    pub fn centre(&self, cell: Place) -> Point {
        let (row, offset) = self.position(cell);
        Point {
            y: ROW_HEIGHT * row + if self.points_down(cell) { 2 } else { 4 },
            x: 2 * offset + 2,
        }
    }

    /// The cell, on or off the board, whose centre this is.
    pub fn cell_at(&self, point: Point) -> Option<Place> {
        let cell = self.cell(point.y.div_euclid(ROW_HEIGHT), point.x / 2 - 1)?;
        (self.centre(cell) == point).then_some(cell)
    }

    fn face(&self, cell: Place) -> Face {
        let offsets: &[(i32, i32)] = match (self.triangles, self.points_down(cell)) {
            (false, _) => &[(-4, 0), (-2, 2), (2, 2), (4, 0), (2, -2), (-2, -2)],
            (true, false) => &[(-4, 0), (2, 2), (2, -2)],
            (true, true) => &[(-2, -2), (-2, 2), (4, 0)],
        };
        let centre = self.centre(cell);
        Face { centre, corners: offsets.iter().map(|&(y, x)| centre + Point { y, x }).collect() }
    }

    /// Which of the parallel lines that run one way a cell lies on. They count from the left.
    fn line_number(&self, cell: Place, way: Direction) -> i32 {
        let (row, offset) = self.position(cell);
        match way.down * way.right {
            0 => row,
            1 => (offset - row + 1).div_euclid(2),
            _ => (offset + row).div_euclid(2),
        }
    }
}

/// A direction as rows down and half cells to the right.
pub(super) fn in_halves(way: Direction) -> (i64, i64) {
    let (down, right) = (i64::from(way.down), i64::from(way.right));
    (down, 2 * right - right.signum() * (down & 1))
}

/// The reverse of `in_halves`. One row and two halves, which is `up + right`, becomes one of each.
pub(super) fn from_halves(down: i128, halves: i128) -> (i128, i128) {
    (down, (halves + halves.signum() * (down & 1)) / 2)
}

pub(super) fn vector(way: Direction) -> Point {
    let (down, halves) = in_halves(way);
    Point { y: ROW_HEIGHT * down as i32, x: 2 * halves as i32 }
}

pub(super) fn half_vector(way: Direction) -> Point {
    vector(way).midway(Point::default())
}

impl Grid {
    /// Hexagons, bricks or triangles, with for each token of each row whether it is a cell.
    /// Fails with the first row that can't be centred on the one above.
    pub fn of_lattice(
        kind: Kind,
        rows: &[Vec<bool>],
        staggering: Staggering,
    ) -> Result<Grid, usize> {
        let mut lattice = Lattice { triangles: kind == Kind::Triangles, starts: Vec::new() };
        for (row, tokens) in rows.iter().enumerate() {
            let shorter = (rows[0].len() as i32 - tokens.len() as i32) * lattice.pitch();
            lattice.starts.push(match staggering {
                Staggering::Alternate { inverted } if lattice.triangles => inverted.into(),
                Staggering::Alternate { .. } => row as i32 & 1,
                Staggering::Centred if shorter % 2 != 0 => return Err(row),
                Staggering::Centred if lattice.triangles => shorter / 2,
                Staggering::Centred if (shorter / 2 + row as i32) & 1 == 0 => shorter / 2,
                Staggering::Centred => return Err(row),
            });
        }
        Ok(lattice.grid(kind, rows))
    }

    /// The same kind of grid, with just the cells whose centres these are, as a loose piece has.
    pub fn cut_out(&self, centres: &[Point]) -> Grid {
        let mut lattice = self.lattice().cloned();
        // The piece's points are those of a board whose rows all start at the left.
        lattice.iter_mut().for_each(|lattice| lattice.starts.clear());
        let cell = |&centre: &Point| match &lattice {
            Some(lattice) => lattice.cell_at(centre),
            None => Some(centre.place(PlaceKind::Cell)),
        };
        let cells = Vec::from_iter(centres.iter().filter_map(cell));
        let size = |along: fn(Place) -> i32| cells.iter().copied().map(along).max().unwrap_or(0);
        let (height, width) = (size(Place::row) as usize, size(Place::column) as usize);
        let mut rows = vec![vec![false; width]; height];
        for cell in cells {
            rows[cell.row() as usize - 1][cell.column() as usize - 1] = true;
        }
        match lattice {
            Some(lattice) => lattice.grid(self.kind, &rows),
            None => {
                let holes = rows.iter().flatten().map(|&is_cell| !is_cell).collect();
                Grid::of_squares(height, width, holes, Default::default())
            }
        }
    }

    pub(super) fn lattice(&self) -> Option<&Lattice> {
        self.mesh.as_ref()?.lattice.as_ref()
    }
}

impl Lattice {
    fn grid(self, kind: Kind, rows: &[Vec<bool>]) -> Grid {
        let mut mesh = Mesh { lengths: rows.iter().map(Vec::len).collect(), ..Mesh::default() };
        for (row, tokens) in rows.iter().enumerate() {
            let columns = (0..tokens.len()).filter(|&column| tokens[column]);
            let cells = Vec::from_iter(columns.map(|column| Place::cell(row, column)));
            cells.iter().for_each(|&cell| mesh.add_cell(cell, self.face(cell)));
            mesh.rows.push(cells);
        }
        let mut ways = Vec::new();
        for way in [Direction { down: 1, right: 1 }, Direction { down: 1, right: -1 }] {
            let mut cells = mesh.rows.concat();
            cells.order_by_key(|&cell| (self.line_number(cell, way), self.centre(cell).y));
            for line in
                cells.chunk_by(|&a, &b| self.line_number(a, way) == self.line_number(b, way))
            {
                mesh.columns.push(line.to_vec());
                ways.push(way);
            }
        }
        use ClueSite::{Bottom, Left, Right, Top};
        let rows = mesh.rows.iter().enumerate().map(|it| (it, Direction::RIGHT, [Left, Right]));
        let columns = mesh.columns.iter().enumerate().map(|it| (it, ways[it.0], [Top, Bottom]));
        for ((line, cells), way, sites) in rows.chain(columns) {
            let ends = [(cells.first(), way), (cells.last(), way.opposite())];
            for ((cell, inwards), site) in ends.into_iter().zip(sites) {
                let point = cell.map(|&cell| self.centre(cell) - half_vector(inwards));
                let side = Side { site, line, inwards };
                mesh.sides.extend(point.map(|point| (point.place(PlaceKind::Side), side)));
            }
        }
        // A digit must fit in a cell as it does in a square.
        mesh.scale = match kind {
            Kind::Hexagons => 0.275,
            _ => 0.4,
        };
        mesh.lattice = Some(self);
        mesh.into_grid(kind)
    }
}

impl Grid {
    /// Whether it is bricks in equal rows, of which every second lies half a brick to the right.
    pub fn is_bonded_wall(&self) -> bool {
        let Some(lattice) = self.mesh.as_ref().and_then(|mesh| mesh.lattice.as_ref()) else {
            return false;
        };
        let is_bonded = |row: usize| lattice.start(row as i32) - lattice.start(0) == row as i32 & 1;
        self.kind == Kind::Bricks
            && (0..self.height).all(|row| is_bonded(row) && self.row_length(row) == self.width)
    }
}
