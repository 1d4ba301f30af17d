//! Directions, and what lies straight on.
//!
//! Hexagons have six directions: `right`, `up + right` and so on round. Triangles have the same
//! six, which run along their strips, so two directions lead to each neighbour.

use super::lattice::{from_halves, half_vector, in_halves, vector};
use super::{Direction, Feature, Grid, Kind, Place, Point};
use crate::program::PlaceKind;

const fn ways<const N: usize>(steps: [(i32, i32); N]) -> [Direction; N] {
    let (mut ways, mut index) = ([Direction::UP; N], 0);
    while index < N {
        ways[index] = Direction { down: steps[index].0, right: steps[index].1 };
        index += 1;
    }
    ways
}

const FOUR: [Direction; 4] = ways([(-1, 0), (0, 1), (1, 0), (0, -1)]);
const SIX: [Direction; 6] = ways([(-1, 1), (0, 1), (1, 1), (1, -1), (0, -1), (-1, -1)]);
const EIGHT: [Direction; 8] =
    ways([(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]);

impl Grid {
    /// The ways that links run, clockwise from the top.
    pub fn directions(&self) -> &'static [Direction] {
        match self.kind {
            Kind::Squares(added) if added.diagonals => &EIGHT,
            Kind::Squares(_) => &FOUR,
            Kind::Tiling | Kind::Graph => &[],
            _ => &SIX,
        }
    }

    /// The place of the same kind that lies one `way` from another, on the board or not.
    #[inline]
    pub fn step(&self, place: Place, way: Direction) -> Option<Place> {
        if self.mesh.is_none() {
            let (y, x) = (place.y + 2 * way.down, place.x + 2 * way.right);
            return Some(self.wrapped(Place { y, x, ..place }));
        }
        let (lattice, (down, halves)) = (self.lattice()?, in_halves(way));
        if (down + halves) & 1 == 1 {
            return None;
        }
        if place.kind != PlaceKind::Cell {
            return Some((place.coordinates() + vector(way)).place(place.kind));
        }
        let (row, offset) = lattice.position(place);
        if !lattice.triangles {
            return lattice.cell(row + down as i32, offset + halves as i32);
        }
        if down == 0 {
            return lattice.cell(row, offset + way.right);
        }
        // A slanting strip crosses a base and a slanting side by turns.
        let steps = (down.abs() == halves.abs()).then_some(down.abs() as i32)?;
        let bases = (steps + i32::from(lattice.points_down(place) == (down < 0))) / 2;
        lattice.cell(row + bases * way.unit().down, offset + (steps - bases) * way.unit().right)
    }

    /// The places after `start`, as far as the board's rim or a hole, or once round.
    pub fn ray(&self, start: Place, way: Direction) -> impl Iterator<Item = Place> + '_ {
        let beyond = std::iter::successors(self.step(start, way), move |&it| self.step(it, way));
        let start = self.wrapped(start);
        beyond.take_while(move |&place| place != start && self.contains(place))
    }

    /// Whether a place is on that ray, which mostly shows without walking it.
    pub fn ray_holds(&self, start: Place, way: Direction, place: Place) -> bool {
        let (down, right) =
            (i64::from(place.y) - i64::from(start.y), i64::from(place.x) - i64::from(start.x));
        let (way_down, way_right) = (i64::from(way.down), i64::from(way.right));
        let is_ahead =
            down * way_right == right * way_down && down * way_down + right * way_right > 0;
        (is_ahead || self.mesh.is_some() || self.wraps())
            && self.ray(start, way).any(|it| it == place)
    }

    /// The link or the edge of a cell that lies one way, on the board or not.
    pub fn facing(&self, cell: Place, way: Direction, kind: PlaceKind) -> Option<Place> {
        if self.mesh.is_none() {
            return self.square_facing(cell, way, kind);
        }
        let has_it = self.has(Feature::Facing) && SIX.contains(&way);
        has_it.then(|| (self.point(cell) + half_vector(way)).place(kind))
    }

    /// Of a side, inwards. Of a link or an edge, how it lies: downwards, or else to the right.
    pub fn way_of(&self, place: Place) -> Option<Direction> {
        match (&self.mesh, place.kind) {
            (None, PlaceKind::Link | PlaceKind::Edge) => Some(Grid::square_course(place)),
            (None, _) => self.inwards(place),
            (Some(mesh), PlaceKind::Side) => Some(mesh.sides.get(&place)?.inwards),
            (Some(_), _) => {
                let [from, to] = self.ends(place)?;
                self.direction_along(self.point(to) - self.point(from))
            }
        }
    }

    /// The direction between two places of one kind, the short way round.
    pub fn displacement(&self, to: Place, from: Place) -> Option<Direction> {
        let is_possible = self.has(Feature::Facing);
        self.direction_along(self.shortest(self.point(to) - self.point(from)))
            .filter(|_| is_possible)
    }

    pub(super) fn vector(&self, way: Direction) -> Point {
        match self.mesh {
            None => Point { y: 2 * way.down, x: 2 * way.right },
            Some(_) => vector(way),
        }
    }

    pub(super) fn direction_along(&self, by: Point) -> Option<Direction> {
        let (down, right) = match self.mesh {
            None => ((by.y / 2).into(), (by.x / 2).into()),
            Some(_) => from_halves((by.y / 6).into(), (by.x / 2).into()),
        };
        Some(Direction { down: down as i32, right: right as i32 })
            .filter(|&it| self.vector(it) == by)
    }

    /// The sum of multiples of directions, as rows down and cells right. It may not fit a direction.
    pub fn combined(&self, terms: &[(Direction, i64)]) -> (i128, i128) {
        let (mut down, mut right) = (0, 0);
        for &(way, times) in terms {
            let plain = (way.down.into(), way.right.into());
            let (rows, across) = if self.mesh.is_some() { in_halves(way) } else { plain };
            down += i128::from(rows) * i128::from(times);
            right += i128::from(across) * i128::from(times);
        }
        if self.mesh.is_some() { from_halves(down, right) } else { (down, right) }
    }

    /// A quarter turn clockwise, or on hexagons and triangles a sixth.
    pub fn turn(&self, way: Direction) -> Option<Direction> {
        self.turned(way, super::Orientation { mirrored: false, turns: 1 })
    }
}
