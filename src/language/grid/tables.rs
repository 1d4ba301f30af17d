//! Places in rows, as pictures and JSON list them.

use puz_base::ordering::Order;

use super::{Grid, Kind, Place, Point};
use crate::program::{ClueSite, PlaceKind};

pub type Table = Vec<Vec<Place>>;

const SIDES: [(ClueSite, &str); 4] = [
    (ClueSite::Top, "top"),
    (ClueSite::Bottom, "bottom"),
    (ClueSite::Left, "left"),
    (ClueSite::Right, "right"),
];

impl Grid {
    /// The places of a kind, holes too. Sides have a named table for each side of the board, and on
    /// squares edges and links have one for each way that they lie. Otherwise there is one, unnamed.
    pub fn tables(&self, kind: PlaceKind) -> Vec<(&'static str, Table)> {
        let (Point { y: bottom, x: right }, added) = (self.far_corner(), self.added());
        // A link across a seam comes last.
        let (low, far) =
            (bottom - i32::from(!added.wraps_down), right - i32::from(!added.wraps_across));
        let table = |ys, xs| self.square_table(ys, xs, 2, kind);
        match (&self.mesh, kind) {
            (_, PlaceKind::Side) => {
                SIDES.iter().map(|&(site, name)| (name, self.layout(site))).collect()
            }
            (_, PlaceKind::Cell) => vec![("", self.layout(ClueSite::Cells))],
            (_, PlaceKind::Vertex) => vec![("", self.layout(ClueSite::Vertices))],
            (Some(_), _) => vec![("", self.in_rows(kind))],
            (None, PlaceKind::Edge) => vec![
                ("horizontal", table([0, bottom], [1, right])),
                ("vertical", table([1, bottom], [0, right])),
            ],
            (None, PlaceKind::Link) => {
                let mut tables = vec![
                    ("horizontal", table([1, bottom], [2, far])),
                    ("vertical", table([2, low], [1, right])),
                ];
                if added.diagonals {
                    tables.push(("falling", table([2, low], [2, far])));
                    tables.push(("rising", table([1, low - 1], [1, far - 1])));
                }
                tables
            }
        }
    }

    /// How many tokens a row has in a picture of the cells.
    pub fn row_length(&self, row: usize) -> usize {
        self.mesh.as_ref().map_or(self.width, |mesh| mesh.lengths[row])
    }

    /// What each token of a picture of clues stands for, holes too.
    pub fn layout(&self, site: ClueSite) -> Table {
        let (Point { y: bottom, x: right }, added) = (self.far_corner(), self.added());
        let side = |ys, xs| {
            let sides = self.square_table(ys, xs, 2, PlaceKind::Side).concat();
            vec![sides.into_iter().filter(|&side| self.contains(side)).collect()]
        };
        match (&self.mesh, site) {
            (_, ClueSite::Edges) if self.is_plain() => {
                let kinds = [PlaceKind::Vertex, PlaceKind::Edge, PlaceKind::Cell];
                let place = |y: i32, x: i32| Place { y, x, kind: kinds[(y % 2 + x % 2) as usize] };
                (0..=bottom).map(|y| (0..=right).map(|x| place(y, x)).collect()).collect()
            }
            (_, ClueSite::Edges) => self.in_rows(PlaceKind::Edge),
            (_, ClueSite::Cells | ClueSite::Regions) => {
                let row = |row| {
                    (0..self.row_length(row)).map(|column| Place::cell(row, column)).collect()
                };
                (0..self.height).map(row).collect()
            }
            (Some(_), ClueSite::Vertices) => self.in_rows(PlaceKind::Vertex),
            (Some(mesh), _) => {
                let mut sides = Vec::from_iter(mesh.sides.iter().filter(|it| it.1.site == site));
                sides.order_by_key(|(_, side)| side.line);
                vec![sides.into_iter().map(|(&place, _)| place).collect()]
            }
            (None, ClueSite::Vertices) => {
                let ends =
                    [bottom - i32::from(added.wraps_down), right - i32::from(added.wraps_across)];
                self.square_table([0, ends[0]], [0, ends[1]], 2, PlaceKind::Vertex)
            }
            (None, ClueSite::Top) => side([-1; 2], [1, right]),
            (None, ClueSite::Bottom) => side([bottom + 1; 2], [1, right]),
            (None, ClueSite::Left) => side([1, bottom], [-1; 2]),
            (None, ClueSite::Right) => side([1, bottom], [right + 1; 2]),
        }
    }

    /// What each token of a `solution` picture stands for. On plain squares, edges and links are
    /// drawn where they lie, between tokens that mean nothing.
    pub fn solution_layout(&self, kind: PlaceKind) -> Vec<Vec<Option<Place>>> {
        let Point { y: bottom, x: right } = self.far_corner();
        let framed = |margin: i32, step| {
            self.square_table([margin, bottom - margin], [margin, right - margin], step, kind)
        };
        let is_between = matches!(kind, PlaceKind::Edge | PlaceKind::Link) && self.is_plain();
        let table = match kind {
            PlaceKind::Link if is_between => framed(1, 1),
            PlaceKind::Edge if is_between => framed(0, 1),
            PlaceKind::Side if self.is_plain() => framed(-1, 2),
            PlaceKind::Edge | PlaceKind::Link => self.in_rows(kind),
            _ => self
                .tables(kind)
                .into_iter()
                .flat_map(|it| it.1)
                .filter(|it| !it.is_empty())
                .collect(),
        };
        let token = |place: Place| Some(place).filter(|it| !is_between || (it.y ^ it.x) & 1 == 1);
        table.into_iter().map(|row| row.into_iter().map(token).collect()).collect()
    }

    fn square_table(&self, ys: [i32; 2], xs: [i32; 2], step: usize, kind: PlaceKind) -> Table {
        let place = |y, x| match kind {
            PlaceKind::Side => Place { y, x, kind },
            _ => self.wrapped(Place { y, x, kind }),
        };
        let row = |y| (xs[0]..=xs[1]).step_by(step).map(|x| place(y, x)).collect();
        (ys[0]..=ys[1]).step_by(step).map(row).collect()
    }

    /// A row for each height at which places lie. A graph's links have one for each first cell.
    fn in_rows(&self, kind: PlaceKind) -> Table {
        let mut places = self.all(kind);
        let position = |&place: &Place| match self.kind {
            Kind::Graph => place.coordinates(),
            _ => self.point(place),
        };
        places.order_by_key(position);
        places.chunk_by(|one, other| position(one).y == position(other).y).map(Vec::from).collect()
    }

    /// Which picture of clues would hold a place.
    pub fn site_of(&self, place: Place) -> Option<ClueSite> {
        Some(match (place.kind, &self.mesh) {
            _ if !self.contains(place) => return None,
            (PlaceKind::Cell, _) => ClueSite::Cells,
            (PlaceKind::Vertex, _) => ClueSite::Vertices,
            (PlaceKind::Side, Some(mesh)) => mesh.sides.get(&place)?.site,
            (PlaceKind::Side, None) => match self.inwards(place)? {
                way if way.down > 0 => ClueSite::Top,
                way if way.down < 0 => ClueSite::Bottom,
                way if way.right > 0 => ClueSite::Left,
                _ => ClueSite::Right,
            },
            (PlaceKind::Edge, _) if !place.is_segment() => ClueSite::Edges,
            (PlaceKind::Edge | PlaceKind::Link, _) => return None,
        })
    }

    /// The other end of a side's line.
    pub fn opposite_side(&self, side: Place) -> Option<Place> {
        let way = self.way_of(side).filter(|_| side.kind == PlaceKind::Side)?;
        let Point { y: bottom, x: right } = self.far_corner();
        Some(match &self.mesh {
            None if way.down == 0 => Place { x: right - side.x, ..side },
            None => Place { y: bottom - side.y, ..side },
            Some(_) => {
                let last = self.point(*self.seen_from(side).last()?);
                (last + super::lattice::half_vector(way)).place(PlaceKind::Side)
            }
        })
    }
}
