//! Geometry: which places a board has, which touch which, and where each lies on the page.
//!
//! One model lies under every grid. A cell has a ring of edges and vertices, a link crosses each
//! edge between two cells, and a direction says what is straight on. `squares` works these out by
//! arithmetic, since its boards can be vast. Every other grid is a `mesh` of tables, made from
//! its cells' corners, as in the `grid.c` of Simon Tatham's puzzles.

mod direction;
mod graph;
mod lattice;
mod lines;
mod mesh;
mod motion;
mod names;
mod outline;
mod page;
mod place;
mod segment;
mod shape;
mod squares;
mod tables;
#[cfg(test)]
mod tests;
mod tiling;

pub use graph::{BadFace, Graph};
pub use lattice::Staggering;
use mesh::Mesh;
pub use motion::{Motion, Orientation};
pub use page::Spot;
pub use place::{Direction, Place, Point};
use rustc_hash::FxHashSet;
pub use shape::{Likeness, Shape};
use smallvec::SmallVec;
pub use tiling::Tiling;

use crate::program::{PlaceKind, Squares};

/// The few places round another.
pub type Places = SmallVec<[Place; 8]>;

#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// The rows of a picture of the cells.
    pub height: usize,
    /// The tokens in the longest of them.
    pub width: usize,
    /// For each of `height * width` positions in reading order, whether it lacks a cell. Empty if
    /// none does.
    pub holes: Vec<bool>,
    pub kind: Kind,
    /// Squares have none.
    mesh: Option<Box<Mesh>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Squares(Squares),
    Hexagons,
    /// Hexagons that are drawn as bricks.
    Bricks,
    Triangles,
    /// Cells of any shapes, with no directions.
    Tiling,
    /// Cells that are points, with the links that the file lists.
    Graph,
}

impl Default for Kind {
    fn default() -> Kind {
        Kind::Squares(Squares::default())
    }
}

/// Something that words of the language need, and that some grids lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Edges and vertices.
    Corners,
    /// Directions, and so rays and shapes.
    Directions,
    /// One neighbour for each direction, and one direction between any two cells.
    Facing,
    /// Rows and columns that meet at right angles: `up`, `offset`, rectangles.
    RightAngles,
}

impl Grid {
    /// Whether it is squares with nothing added, where rows and columns can be computed with.
    pub fn is_plain(&self) -> bool {
        self.kind == Kind::default()
    }

    /// Whether it lies in the plane with no two links crossing, so that a loop has an inside.
    pub fn is_flat(&self) -> bool {
        match self.kind {
            Kind::Squares(_) => self.is_plain(),
            kind => kind != Kind::Graph,
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        match (self.kind, feature) {
            (Kind::Squares(_), _) => true,
            (Kind::Graph, _) | (_, Feature::RightAngles) => false,
            (_, Feature::Corners) | (Kind::Hexagons | Kind::Bricks, _) => true,
            (kind, _) => kind == Kind::Triangles && feature == Feature::Directions,
        }
    }

    /// The cell's position in reading order, holes counted, if it is on the board.
    #[inline]
    pub fn cell_index(&self, cell: Place) -> Option<usize> {
        let (row, column) = ((cell.y >> 1) as usize, (cell.x >> 1) as usize);
        let index =
            (row < self.height && column < self.width).then(|| row * self.width + column)?;
        (!self.holes.get(index).is_some_and(|&hole| hole)).then_some(index)
    }

    /// The cell or hole at a position in reading order.
    pub fn cell_at_index(&self, index: usize) -> Place {
        Place::cell(index / self.width, index % self.width)
    }

    /// Whether a place is on the board. A link needs both its cells, and an edge or a vertex one.
    #[inline]
    pub fn contains(&self, place: Place) -> bool {
        match &self.mesh {
            _ if place.kind == PlaceKind::Cell => self.cell_index(place).is_some(),
            None => place.is_segment() || self.square_contains(place),
            Some(mesh) => mesh.contains(place),
        }
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = Place> + Clone + '_ {
        let row = move |row| (0..self.width).map(move |column| Place::cell(row, column));
        (0..self.height).flat_map(row).filter(|&cell| self.cell_index(cell).is_some())
    }

    /// Every place of one kind, in reading order. Sides are top, bottom, left and right.
    pub fn all(&self, kind: PlaceKind) -> Vec<Place> {
        match (&self.mesh, kind) {
            (_, PlaceKind::Cell) => self.cells().collect(),
            (_, PlaceKind::Side) => {
                self.tables(kind).into_iter().flat_map(|it| it.1).flatten().collect()
            }
            (None, _) => self.square_places(kind),
            (Some(mesh), _) => mesh.all(kind),
        }
    }

    /// A link's two cells or an edge's two vertices, in reading order.
    #[inline]
    pub fn ends(&self, place: Place) -> Option<[Place; 2]> {
        let kind = match place.kind {
            PlaceKind::Link => PlaceKind::Cell,
            PlaceKind::Edge => PlaceKind::Vertex,
            _ => return None,
        };
        match &self.mesh {
            None if place.is_segment() => Some(self.segment_ends(place)),
            None => Some(self.square_ends(place, kind)),
            Some(mesh) => mesh.around(place, kind)[..].try_into().ok(),
        }
    }

    /// The places of `kind` on the board that a place touches, such as a cell's edges.
    pub fn around(&self, place: Place, kind: PlaceKind) -> Places {
        match &self.mesh {
            None if place.is_segment() => self.segment_around(place, kind),
            None => self.square_around(place, kind),
            Some(mesh) => mesh.around(place, kind),
        }
    }

    /// Cells or vertices one link or edge away; links or edges that share an end. In reading order.
    pub fn neighbours(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        let between = match place.kind {
            PlaceKind::Cell | PlaceKind::Vertex | PlaceKind::Side if self.is_plain() => {
                return self.square_neighbours(place).into_iter();
            }
            PlaceKind::Cell => PlaceKind::Link,
            PlaceKind::Link => PlaceKind::Cell,
            PlaceKind::Vertex => PlaceKind::Edge,
            PlaceKind::Edge => PlaceKind::Vertex,
            PlaceKind::Side => return Places::new().into_iter(),
        };
        self.sharing(place, between).into_iter()
    }

    /// The cells that share a corner with a cell. On a graph, its neighbours.
    pub fn touching(&self, cell: Place) -> impl Iterator<Item = Place> + use<> {
        match self.kind {
            Kind::Squares(_) => self.square_touching(cell),
            Kind::Graph => self.sharing(cell, PlaceKind::Link),
            _ => self.sharing(cell, PlaceKind::Vertex),
        }
        .into_iter()
    }

    /// The others of a place's kind that touch the same place of `shared`.
    fn sharing(&self, place: Place, shared: PlaceKind) -> Places {
        let shared = self.around(place, shared).into_iter();
        let mut found = Places::from_iter(shared.flat_map(|it| self.around(it, place.kind)));
        found.retain(|other| *other != place);
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The groups that some cells form, where neighbours are together if they `are_joined`. The
    /// groups and their cells are in reading order.
    pub fn components(
        &self,
        cells: impl IntoIterator<Item = Place>,
        are_joined: impl Fn(Place, Place) -> bool,
    ) -> Vec<Vec<Place>> {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        let (mut free, mut groups) = (FxHashSet::from_iter(cells.iter().copied()), Vec::new());
        for first in cells {
            if !free.remove(&first) {
                continue;
            }
            let (mut group, mut done) = (vec![first], 0);
            while let Some(&cell) = group.get(done) {
                group.extend(
                    self.neighbours(cell).filter(|&it| are_joined(cell, it) && free.remove(&it)),
                );
                done += 1;
            }
            group.sort_unstable();
            groups.push(group);
        }
        groups
    }

    pub fn link_between(&self, one: Place, other: Place) -> Option<Place> {
        let ends = Some([one.min(other), one.max(other)]);
        self.around(one, PlaceKind::Link).into_iter().find(|&link| self.ends(link) == ends)
    }

    /// Whether some edge of the cell has no other cell.
    pub fn is_on_border(&self, cell: Place) -> bool {
        let edges = self.around(cell, PlaceKind::Edge);
        edges.into_iter().any(|edge| !self.contains(Place { kind: PlaceKind::Link, ..edge }))
    }
}
