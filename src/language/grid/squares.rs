//! Square cells, by arithmetic in half cells from the top left vertex.
//!
//! A cell has two odd coordinates and a vertex two even ones. An edge, and the link that crosses
//! it, have one of each. A side stands where the cell just outside the grid would. Two diagonal
//! links cross at a vertex: the falling one has its coordinates, and the rising one those of the
//! cell above and to the left. A wrapped axis is counted from 0 again at its seam.

use super::{Direction, Grid, Kind, Place, Places, Point};
use crate::program::{PlaceKind, Squares};

impl Grid {
    /// A wrapped axis must have three cells or more, so that no two cells are linked twice.
    pub fn of_squares(height: usize, width: usize, holes: Vec<bool>, added: Squares) -> Grid {
        let holes = if holes.contains(&true) { holes } else { Vec::new() };
        Grid { height, width, holes, kind: Kind::Squares(added), mesh: None }
    }

    pub(super) fn added(&self) -> Squares {
        if let Kind::Squares(added) = self.kind { added } else { Squares::default() }
    }

    pub fn wraps(&self) -> bool {
        self.added().wraps_across || self.added().wraps_down
    }

    /// The bottom right vertex.
    pub(super) fn far_corner(&self) -> Point {
        Point { y: 2 * self.height as i32, x: 2 * self.width as i32 }
    }

    #[inline]
    pub(super) fn wrapped(&self, mut place: Place) -> Place {
        if self.added().wraps_down {
            place.y = place.y.rem_euclid(self.far_corner().y);
        }
        if self.added().wraps_across {
            place.x = place.x.rem_euclid(self.far_corner().x);
        }
        place
    }

    /// The shortest move that comes to the same. Of two as short, the one down or to the right.
    pub(super) fn shortest(&self, by: Point) -> Point {
        let short = |wraps: bool, by: i32, round: i32| match wraps {
            true => round / 2 - (round / 2 - by).rem_euclid(round),
            false => by,
        };
        Point {
            y: short(self.added().wraps_down, by.y, self.far_corner().y),
            x: short(self.added().wraps_across, by.x, self.far_corner().x),
        }
    }

    #[inline]
    fn beside(&self, place: Place, down: i32, right: i32, kind: PlaceKind) -> Place {
        self.wrapped(Place { y: place.y + down, x: place.x + right, kind })
    }

    pub(super) fn square_contains(&self, place: Place) -> bool {
        let is_cell = |y, x| self.cell_index(self.wrapped(Place { y, x, ..place })).is_some();
        // One cell stands twice where the place lies on a line of centres.
        let (ys, xs) = ([(place.y - 1) | 1, place.y | 1], [(place.x - 1) | 1, place.x | 1]);
        let touches = |row: usize, column: usize| is_cell(ys[row], xs[column]);
        match place.kind {
            PlaceKind::Link => {
                let ends = self.square_ends(place, PlaceKind::Cell);
                ends.iter().all(|&cell| self.cell_index(cell).is_some())
            }
            PlaceKind::Edge => touches(0, 0) || touches(1, 1),
            PlaceKind::Side => self.inwards(place).is_some(),
            _ => touches(0, 0) || touches(1, 1) || touches(0, 1) || touches(1, 0),
        }
    }

    /// The way into the grid from a place just outside a row or column.
    pub(super) fn inwards(&self, side: Place) -> Option<Direction> {
        let (Point { y: bottom, x: right }, added) = (self.far_corner(), self.added());
        match ((0..bottom).contains(&side.y), (0..right).contains(&side.x)) {
            (false, true) if added.wraps_down => None,
            (true, false) if added.wraps_across => None,
            (false, true) if side.y == -1 => Some(Direction::DOWN),
            (false, true) if side.y == bottom + 1 => Some(Direction::UP),
            (true, false) if side.x == -1 => Some(Direction::RIGHT),
            (true, false) if side.x == right + 1 => Some(Direction::LEFT),
            _ => None,
        }
    }

    pub(super) fn square_places(&self, kind: PlaceKind) -> Vec<Place> {
        let is_well_formed = |place: &Place| match kind {
            PlaceKind::Vertex => (place.y | place.x) & 1 == 0,
            PlaceKind::Link if self.added().diagonals => true,
            _ => (place.y ^ place.x) & 1 == 1,
        };
        let row = |y| (0..=self.far_corner().x).map(move |x| Place { y, x, kind });
        let all = (0..=self.far_corner().y).flat_map(row).filter(is_well_formed);
        all.filter(|&place| self.wrapped(place) == place && self.contains(place)).collect()
    }

    /// The way that a link or an edge lies, downwards or to the right.
    #[inline]
    pub(super) fn square_course(place: Place) -> Direction {
        match (place.y & 1, place.x & 1, place.kind == PlaceKind::Link) {
            (0, 0, _) => Direction { down: 1, right: 1 },
            (1, 1, _) => Direction { down: 1, right: -1 },
            (1, 0, true) | (0, 1, false) => Direction::RIGHT,
            _ => Direction::DOWN,
        }
    }

    #[inline]
    pub(super) fn square_point(place: Place) -> Point {
        let rises = i32::from(place.kind == PlaceKind::Link && place.y & place.x & 1 == 1);
        Point { y: place.y + rises, x: place.x + rises }
    }

    #[inline]
    pub(super) fn square_ends(&self, place: Place, kind: PlaceKind) -> [Place; 2] {
        let (middle, way) = (Grid::square_point(place).place(kind), Grid::square_course(place));
        let one = self.beside(middle, -way.down, -way.right, kind);
        let other = self.beside(middle, way.down, way.right, kind);
        if self.wraps() && other < one { [other, one] } else { [one, other] }
    }

    /// The link or the edge of a cell that lies one way.
    pub(super) fn square_facing(
        &self,
        cell: Place,
        way: Direction,
        kind: PlaceKind,
    ) -> Option<Place> {
        let is_diagonal = way.down.abs() == 1 && way.right.abs() == 1;
        let has_it = way.down.abs() + way.right.abs() == 1
            || is_diagonal && kind == PlaceKind::Link && self.added().diagonals;
        let rises = i32::from(is_diagonal && way.down != way.right);
        has_it.then(|| self.beside(cell, way.down - rises, way.right - rises, kind))
    }

    /// The diagonal link that crosses another, which may lack a cell.
    pub fn crossing(&self, link: Place) -> Option<Place> {
        let by = if link.y & 1 == 0 { -1 } else { 1 };
        let is_diagonal = self.added().diagonals && (link.y ^ link.x) & 1 == 0;
        is_diagonal.then(|| self.beside(link, by, by, PlaceKind::Link))
    }

    pub(super) fn square_around(&self, place: Place, kind: PlaceKind) -> Places {
        use PlaceKind::{Cell, Edge, Link, Vertex};
        let at = |offsets: &[(i32, i32)]| {
            Places::from_iter(offsets.iter().map(|&(y, x)| self.beside(place, y, x, kind)))
        };
        let mut found = match (place.kind, kind) {
            (Link, Cell) | (Edge, Vertex) => Places::from_slice(&self.square_ends(place, kind)),
            (Cell, Link) if self.added().diagonals => {
                at(&[(-2, 0), (-1, -1), (-1, 0), (0, -2), (0, -1), (0, 1), (1, 0), (1, 1)])
            }
            (Cell, Link | Edge) | (Vertex, Edge) => at(&[(-1, 0), (0, -1), (0, 1), (1, 0)]),
            (Cell, Vertex) | (Vertex, Cell) => at(&[(-1, -1), (-1, 1), (1, -1), (1, 1)]),
            (Edge, Cell) if place.y & 1 == 0 => at(&[(-1, 0), (1, 0)]),
            (Edge, Cell) => at(&[(0, -1), (0, 1)]),
            _ => Places::new(),
        };
        // Four corners stay in the order in which they lie, since rules take them apart by it.
        if self.wraps() && !matches!((place.kind, kind), (Cell, Vertex) | (Vertex, Cell)) {
            found.sort_unstable();
        }
        found.retain(|other| self.contains(*other));
        found
    }

    pub(super) fn square_neighbours(&self, place: Place) -> Places {
        self.square_steps(place, &[(-2, 0), (0, -2), (0, 2), (2, 0)])
    }

    pub(super) fn square_touching(&self, cell: Place) -> Places {
        let ring = [(-2, -2), (-2, 0), (-2, 2), (0, -2), (0, 2), (2, -2), (2, 0), (2, 2)];
        let mut found = self.square_steps(cell, &ring);
        found.sort_unstable();
        found
    }

    fn square_steps(&self, place: Place, offsets: &[(i32, i32)]) -> Places {
        let stepped = offsets.iter().map(|&(y, x)| self.beside(place, y, x, place.kind));
        stepped.filter(|&other| self.contains(other)).collect()
    }
}
