//! A grid as tables: what each place touches, where each cell lies, and the straight lines.

use rustc_hash::FxHashMap;

use super::lattice::Lattice;
use super::{Direction, Grid, Kind, Place, Places, Point};
use crate::program::{ClueSite, PlaceKind};

#[derive(Clone, Debug, Default)]
pub(super) struct Mesh {
    /// How many tokens each row has in a picture of the cells.
    pub lengths: Vec<usize>,
    /// For each place on the board but the sides, all that it touches, in reading order.
    pub touched: FxHashMap<Place, Vec<Place>>,
    pub faces: FxHashMap<Place, Face>,
    pub cell_at: FxHashMap<Point, Place>,
    pub rows: Vec<Vec<Place>>,
    pub columns: Vec<Vec<Place>>,
    pub sides: FxHashMap<Place, Side>,
    pub labels: FxHashMap<Place, String>,
    /// What gives hexagons and triangles their directions.
    pub lattice: Option<Lattice>,
    /// The length on the page, in square cells, of one unit of a point.
    pub scale: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Face {
    pub centre: Point,
    /// Clockwise. A cell of a graph has none.
    pub corners: Vec<Point>,
}

/// One end of a row or a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub site: ClueSite,
    /// By index into the rows or the columns.
    pub line: usize,
    pub inwards: Direction,
}

impl Face {
    /// Each edge by its ends, clockwise.
    pub fn edges(&self) -> impl Iterator<Item = [Point; 2]> + '_ {
        let following = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(following).map(|(&from, &to)| [from, to])
    }
}

impl Mesh {
    pub fn add_cell(&mut self, cell: Place, face: Face) {
        self.touched.entry(cell).or_default();
        for ends in face.edges() {
            let edge = ends[0].midway(ends[1]).place(PlaceKind::Edge);
            let vertices = ends.map(|end| end.place(PlaceKind::Vertex));
            match self.around(edge, PlaceKind::Cell).first() {
                Some(&other) => {
                    self.add_link(Place { kind: PlaceKind::Link, ..edge }, [other, cell])
                }
                None => vertices.into_iter().for_each(|vertex| self.join(edge, vertex)),
            }
            self.join(cell, edge);
            self.join(cell, vertices[0]);
        }
        self.cell_at.insert(face.centre, cell);
        self.faces.insert(cell, face);
    }

    pub fn add_link(&mut self, link: Place, cells: [Place; 2]) {
        cells.into_iter().for_each(|cell| self.join(link, cell));
    }

    fn join(&mut self, one: Place, other: Place) {
        for (place, touched) in [(one, other), (other, one)] {
            let all = self.touched.entry(place).or_default();
            if let Err(position) = all.binary_search(&touched) {
                all.insert(position, touched);
            }
        }
    }

    /// The grid whose cells are those that were added.
    pub fn into_grid(self, kind: Kind) -> Grid {
        let (height, width) = (self.lengths.len(), self.lengths.iter().copied().max().unwrap_or(0));
        let is_hole = |index| !self.faces.contains_key(&Place::cell(index / width, index % width));
        let holes = Vec::from_iter((0..height * width).map(is_hole));
        let holes = if holes.contains(&true) { holes } else { Vec::new() };
        Grid { height, width, holes, kind, mesh: Some(Box::new(self)) }
    }

    pub fn contains(&self, place: Place) -> bool {
        self.touched.contains_key(&place) || self.sides.contains_key(&place)
    }

    pub fn all(&self, kind: PlaceKind) -> Vec<Place> {
        let mut all = Vec::from_iter(self.touched.keys().copied().filter(|it| it.kind == kind));
        all.sort_unstable();
        all
    }

    pub fn around(&self, place: Place, kind: PlaceKind) -> Places {
        // A link that leaves the board still has the cell that it leaves.
        let edge = || {
            let edge = Place { kind: PlaceKind::Edge, ..place };
            self.touched.get(&edge).filter(|_| place.kind == PlaceKind::Link)
        };
        let touched = self.touched.get(&place).or_else(edge).into_iter().flatten();
        touched.copied().filter(|other| other.kind == kind).collect()
    }
}
