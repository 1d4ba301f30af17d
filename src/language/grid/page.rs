//! Where each place lies on the page.

use std::ops::{Add, Mul, Sub};

use smallvec::{SmallVec, smallvec};

use super::lattice::ROW_HEIGHT;
use super::{Direction, Grid, Kind, Place, Point};
use crate::program::PlaceKind;

/// A position or a move on the page, in the width of a square cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub x: f32,
    pub y: f32,
}

impl Grid {
    /// The middle of a place. For a side, where its clue is written.
    #[inline]
    pub fn point(&self, place: Place) -> Point {
        if place.is_segment() {
            let [from, to] = self.segment_points(place);
            return from.midway(to);
        }
        let Some(mesh) = &self.mesh else { return Grid::square_point(place) };
        match (place.kind, &mesh.lattice) {
            (PlaceKind::Cell, Some(lattice)) => lattice.centre(place),
            (PlaceKind::Cell, None) => {
                mesh.faces.get(&place).map(|it| it.centre).unwrap_or_default()
            }
            (PlaceKind::Link, _)
                if self.kind == Kind::Graph
                    && let Some([from, to]) = self.ends(place) =>
            {
                self.point(from).midway(self.point(to))
            }
            (PlaceKind::Side, _) if let Some(side) = mesh.sides.get(&place) => {
                let way = side.inwards;
                place.coordinates() - Point { y: 2 * way.down, x: way.right * (1 - way.down.abs()) }
            }
            _ => place.coordinates(),
        }
    }

    pub fn spot(&self, point: Point) -> Spot {
        let scale = self.mesh.as_ref().map_or(0.5, |mesh| mesh.scale);
        let Spot { x, y } = Spot::from(point) * scale;
        match self.kind {
            Kind::Hexagons | Kind::Triangles => Spot { x, y: y / 3f32.sqrt() },
            Kind::Bricks => {
                // The zigzag between two rows of hexagons is pressed flat.
                let within = (point.y.rem_euclid(ROW_HEIGHT) - 2).max(0) as f32 / 4.0;
                Spot { x, y: point.y.div_euclid(ROW_HEIGHT) as f32 + within }
            }
            _ => Spot { x, y },
        }
    }

    /// The line and the column of a point in plain text, where a cell has room for one character.
    pub fn text_spot(&self, point: Point) -> Spot {
        let Spot { x, y } = Spot::from(point);
        match self.kind {
            Kind::Hexagons => Spot { x, y: (y - 1.0) / 3.0 },
            Kind::Bricks => Spot { x, y: 2.0 * self.spot(point).y },
            Kind::Triangles => Spot { x: 2.0 * x, y: y * 2.0 / 3.0 },
            _ => Spot { x: 6.0 * self.spot(point).x, y: 3.0 * self.spot(point).y },
        }
    }

    /// How a direction points on the page.
    pub fn heading(&self, way: Direction) -> Spot {
        match self.lattice() {
            Some(_) => {
                Spot { x: self.vector(way).x as f32, y: self.vector(way).y as f32 / 3f32.sqrt() }
            }
            None => Spot { x: way.right as f32, y: way.down as f32 },
        }
    }

    /// The move to the edge of a cell in a direction.
    pub fn half_step(&self, way: Direction) -> Point {
        self.vector(way).midway(Point::default())
    }

    /// A direction that points from one place to another, if the grid has directions.
    pub fn bearing(&self, from: Place, to: Place) -> Option<Direction> {
        let by = self.shortest(self.point(to) - self.point(from));
        match self.lattice() {
            // Only hexagons lie a direction apart; three times as far, triangles do too.
            Some(_) => self.direction_along(by).or(self.direction_along(by + by + by)),
            None => Some(Direction { down: by.y, right: by.x }),
        }
    }

    /// The cell, on the board or not, whose centre a point is.
    pub fn cell_at(&self, point: Point) -> Option<Place> {
        self.cell_with_centre(point).filter(|&cell| self.point(cell) == point)
    }

    pub fn is_vertex(&self, point: Point) -> bool {
        match &self.mesh {
            None => (point.y | point.x) & 1 == 0,
            Some(mesh) => mesh.contains(point.place(PlaceKind::Vertex)),
        }
    }

    /// A cell's corners, clockwise. A cell of a graph has none.
    pub fn corners(&self, cell: Place) -> SmallVec<[Point; 6]> {
        match &self.mesh {
            Some(mesh) => mesh.faces.get(&cell).map_or(smallvec![], |face| face.corners[..].into()),
            None => [(-1, -1), (-1, 1), (1, 1), (1, -1)]
                .into_iter()
                .map(|(y, x)| cell.coordinates() + Point { y, x })
                .collect(),
        }
    }

    /// A cell's edges, or on a graph its links, each with the cell beyond it if there is one.
    pub fn boundary(&self, cell: Place) -> impl Iterator<Item = (Place, Option<Place>)> + '_ {
        let corners = self.corners(cell);
        let edge =
            |(&from, &to): (&Point, &Point)| self.wrapped(from.midway(to).place(PlaceKind::Edge));
        let limits = match self.kind {
            Kind::Graph => self.around(cell, PlaceKind::Link),
            _ => corners.iter().zip(corners.iter().cycle().skip(1)).map(edge).collect(),
        };
        limits.into_iter().map(move |limit| {
            (limit, self.around(limit, PlaceKind::Cell).into_iter().find(|&other| other != cell))
        })
    }

    /// The edge that a link crosses, if it crosses one.
    pub fn edge_under(&self, link: Place) -> Option<Place> {
        let is_across_one = match self.mesh {
            None => (link.y ^ link.x) & 1 == 1 && !link.is_segment(),
            Some(_) => self.kind != Kind::Graph,
        };
        is_across_one.then_some(Place { kind: PlaceKind::Edge, ..link })
    }

    /// Whether an edge lies where the board is joined to itself.
    pub fn is_seam(&self, edge: Place) -> bool {
        self.added().wraps_across && edge.x == 0 || self.added().wraps_down && edge.y == 0
    }

    /// The straight strokes that draw an edge or a link. At a seam there is one on either side.
    pub fn strokes(&self, place: Place) -> Vec<Vec<Point>> {
        match (place.kind, &self.mesh, self.ends(place)) {
            _ if place.is_segment() => vec![self.segment_points(place).into()],
            (PlaceKind::Edge, None, _) => {
                let (way, far) = (Grid::square_course(place), self.far_corner());
                let half = Point { y: way.down, x: way.right };
                let over =
                    if way.down == 0 { Point { x: 0, ..far } } else { Point { y: 0, ..far } };
                let middles = [place.coordinates(), place.coordinates() + over];
                let stroke = |&middle: &Point| vec![middle - half, middle + half];
                middles[..1 + usize::from(self.is_seam(place))].iter().map(stroke).collect()
            }
            (_, _, Some(ends)) => self.path(&ends),
            _ => Vec::new(),
        }
    }

    /// A line through places in order, in pieces where it steps over a seam.
    pub fn path(&self, places: &[Place]) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        for point in places.iter().map(|&place| self.point(place)) {
            let Some(piece) = pieces.last_mut() else {
                pieces.push(vec![point]);
                continue;
            };
            let from = piece[piece.len() - 1];
            let by = self.shortest(point - from);
            if by == point - from || by.y.abs().max(by.x.abs()) > 2 {
                piece.push(point);
            } else {
                let half = by.midway(Point::default());
                piece.push(from + half);
                pieces.push(vec![point - half, point]);
            }
        }
        pieces
    }

    /// The point amid two places that touch, or amid all the cells round a vertex.
    pub fn middle(&self, sorted: &[Place]) -> Option<Point> {
        let (first, last) = (self.point(sorted[0]), self.point(*sorted.last()?));
        if self.mesh.is_none() {
            let gap =
                |one: &Place, other: &Place| self.shortest(self.point(*other) - self.point(*one));
            let touches = |one| {
                sorted.iter().map(|it| gap(one, it)).all(|it| it.y.abs().max(it.x.abs()) <= 2)
            };
            let middle = first + self.shortest(last - first).midway(Point::default());
            return (matches!(sorted.len(), 2 | 4) && sorted.iter().all(touches)).then_some(middle);
        }
        let shared = [PlaceKind::Link, PlaceKind::Vertex].map(|kind| self.around(sorted[0], kind));
        let is_amid = |place: &Place| self.around(*place, PlaceKind::Cell)[..] == *sorted;
        let place = shared.into_iter().flatten().find(is_amid).filter(|_| sorted.len() > 1)?;
        Some(self.point(place))
    }

    /// The way out of a board of squares, if a point lies beyond just one of its sides.
    pub fn outward(&self, point: Point) -> Option<Direction> {
        let beyond = |at: i32, end: i32| i32::from(at > end) - i32::from(at < 0);
        let far = self.far_corner();
        let way = Direction { down: beyond(point.y, far.y), right: beyond(point.x, far.x) };
        (self.mesh.is_none() && (way.down == 0) != (way.right == 0)).then_some(way)
    }

    /// Whether a place is on the board or in its margin.
    pub fn is_near(&self, place: Place) -> bool {
        let within = |at: i32, end: i32| (-3..=end + 3).contains(&at);
        let is_close = within(place.y, self.far_corner().y) && within(place.x, self.far_corner().x);
        let has_point =
            self.mesh.is_none() || place.kind == PlaceKind::Cell && self.lattice().is_some();
        is_close && has_point || self.contains(place)
    }
}

impl Spot {
    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    pub fn dot(self, other: Spot) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// Of length 1, or straight up if it has none.
    pub fn unit(self) -> Spot {
        if self.length() > 0.0 { self * self.length().recip() } else { Spot { x: 0.0, y: -1.0 } }
    }

    /// A quarter turn clockwise.
    pub fn turned(self) -> Spot {
        Spot { x: -self.y, y: self.x }
    }
}

impl From<Point> for Spot {
    fn from(point: Point) -> Spot {
        Spot { x: point.x as f32, y: point.y as f32 }
    }
}

impl Add for Spot {
    type Output = Spot;

    fn add(self, other: Spot) -> Spot {
        Spot { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Spot {
    type Output = Spot;

    fn sub(self, other: Spot) -> Spot {
        self + other * -1.0
    }
}

impl Mul<f32> for Spot {
    type Output = Spot;

    fn mul(self, factor: f32) -> Spot {
        Spot { x: self.x * factor, y: self.y * factor }
    }
}
