//! Straight lines of cells, and blocks of them.

use puz_base::ordering::Order;
use rustc_hash::FxHashSet;

use super::{Direction, Grid, Kind, Place};
use crate::program::{ClueSite, PlaceKind};

impl Grid {
    /// From the left. They span holes.
    pub fn row_lines(&self) -> Vec<Vec<Place>> {
        let row = |row| self.among((0..self.width).map(|column| Place::cell(row, column)));
        self.mesh.as_ref().map_or_else(|| (0..self.height).map(row).collect(), |it| it.rows.clone())
    }

    /// From the top. On hexagons and triangles, those that fall to the right and then the others.
    pub fn column_lines(&self) -> Vec<Vec<Place>> {
        let column = |column| self.among((0..self.height).map(|row| Place::cell(row, column)));
        let squares = || (0..self.width).map(column).collect();
        self.mesh.as_ref().map_or_else(squares, |mesh| mesh.columns.clone())
    }

    fn among(&self, cells: impl Iterator<Item = Place>) -> Vec<Place> {
        cells.filter(|&cell| self.contains(cell)).collect()
    }

    /// The row or column of a side, read from that side.
    pub fn seen_from(&self, side: Place) -> Vec<Place> {
        let Some(mesh) = &self.mesh else {
            let Some(way) = self.inwards(side) else { return Vec::new() };
            let length = if way.down == 0 { self.width } else { self.height };
            let outside = Place { kind: PlaceKind::Cell, ..side };
            let line = std::iter::successors(Some(outside), |&cell| self.step(cell, way));
            return self.among(line.skip(1).take(length));
        };
        let Some(side) = mesh.sides.get(&side) else { return Vec::new() };
        let is_row = matches!(side.site, ClueSite::Left | ClueSite::Right);
        let mut line = if is_row { &mesh.rows } else { &mesh.columns }[side.line].clone();
        if matches!(side.site, ClueSite::Right | ClueSite::Bottom) {
            line.reverse();
        }
        line
    }

    /// The side that a cell just outside the grid stands for, if it is the end of just one line.
    pub fn side_at(&self, outside: Place) -> Option<Place> {
        let Some(mesh) = &self.mesh else {
            return Some(Place { kind: PlaceKind::Side, ..outside })
                .filter(|&it| self.contains(it));
        };
        let mut sides = mesh.sides.iter().filter(|&(&place, side)| {
            self.step(outside, side.inwards).is_some_and(|cell| self.seen_from(place)[0] == cell)
        });
        Some(*sides.next()?.0).filter(|_| sides.next().is_none())
    }

    /// Each longest straight run of some cells, by family: those across, then those that run down,
    /// each in the reading order of its first cells. One that goes right round starts at the seam.
    pub fn runs(&self, cells: &[Place]) -> Vec<Vec<Vec<Place>>> {
        let members = FxHashSet::from_iter(cells.iter().copied());
        let mut cells = Vec::from_iter(members.iter().copied());
        cells.sort_unstable();
        let mut families = Vec::new();
        if let (Some(mesh), None) = (&self.mesh, self.lattice()) {
            let parts = mesh.rows.iter().flat_map(|row| row.split(|cell| !members.contains(cell)));
            return parts
                .filter(|cells| !cells.is_empty())
                .map(|cells| vec![cells.to_vec()])
                .collect();
        }
        for way in self.axes(false) {
            let next = |cell, way| self.step(cell, way).filter(|next| members.contains(next));
            let (mut runs, mut taken) = (Vec::<Vec<Place>>::new(), FxHashSet::default());
            for is_ring in [false, true].into_iter().take(1 + usize::from(self.wraps())) {
                for &first in &cells {
                    if next(first, way.opposite()).is_none() != is_ring && !taken.contains(&first) {
                        let onward = |&cell: &Place| next(cell, way).filter(|&it| it != first);
                        let cells = Vec::from_iter(std::iter::successors(Some(first), onward));
                        taken.extend(cells.iter().copied().filter(|_| self.wraps()));
                        runs.push(cells);
                    }
                }
            }
            runs.order_by_key(|run| run[0]);
            families.push(runs);
        }
        families
    }

    /// Whether a straight run goes right round the board.
    pub fn is_ring(&self, run: &[Place]) -> bool {
        let way = run.get(1).and_then(|&second| self.displacement(second, run[0]));
        self.wraps() && way.and_then(|way| self.step(run[run.len() - 1], way)) == Some(run[0])
    }

    /// A square's row, or else its column, from 1, once for each place where the board could be
    /// cut to lie flat.
    pub fn line_numbers(&self, cell: Place, rows: bool) -> impl Iterator<Item = i64> + use<> {
        let (wraps, lines, own) = match rows {
            true => (self.added().wraps_down, self.height as i64, i64::from(cell.row())),
            false => (self.added().wraps_across, self.width as i64, i64::from(cell.column())),
        };
        (0..if wraps { lines } else { 1 })
            .map(move |cut| if own <= cut && wraps { own + lines } else { own })
    }

    /// One of each two opposite directions, across first. Squares have `slanting` ones too.
    fn axes(&self, slanting: bool) -> Vec<Direction> {
        let steps: &[_] = match (self.kind, slanting) {
            (Kind::Squares(_), false) => &[(0, 1), (1, 0)],
            (Kind::Squares(_), true) => &[(0, 1), (1, -1), (1, 0), (1, 1)],
            _ => &[(0, 1), (1, 1), (1, -1)],
        };
        steps.iter().map(|&(down, right)| Direction { down, right }).collect()
    }

    /// Each `length` cells in a straight line, on squares diagonally too.
    pub fn straight_lines(&self, length: usize) -> Box<dyn Iterator<Item = Vec<Place>> + '_> {
        match (&self.mesh, self.lattice()) {
            _ if length == 1 => Box::new(self.cells().map(|cell| vec![cell])),
            (Some(mesh), None) if length > 0 => {
                Box::new(mesh.rows.iter().flat_map(move |row| row.windows(length).map(Vec::from)))
            }
            _ => Box::new(self.lines_along(self.axes(true), length)),
        }
    }

    fn lines_along(&self, ways: Vec<Direction>, length: usize) -> impl Iterator<Item = Vec<Place>> {
        let starts =
            self.cells().flat_map(move |cell| ways.clone().into_iter().map(move |it| (cell, it)));
        starts.filter_map(move |(first, way)| {
            let steps = length.checked_sub(1)?;
            // Most lines that fail are too long, which their far end shows at once.
            let (down, right) = self.combined(&[(way, steps as i64)]);
            let last = self.step(first, Direction { down: down as i32, right: right as i32 })?;
            self.cell_index(last)?;
            let line = Vec::from_iter([first].into_iter().chain(self.ray(first, way).take(steps)));
            // A line that goes right round is the same from each of its cells.
            let is_repeat =
                self.step(last, way) == Some(first) && line.iter().any(|&it| it < first);
            (line.len() == length && !is_repeat).then_some(line)
        })
    }

    /// Each block of so many rows and columns that is all cells. Off squares there are only those
    /// of one row, of one column, and of two by two, which are the cells round a vertex.
    pub fn blocks(
        &self,
        rows: usize,
        columns: usize,
    ) -> Option<Box<dyn Iterator<Item = Vec<Place>> + '_>> {
        Some(match (self.kind, rows, columns) {
            (Kind::Graph, ..) => return None,
            (_, 0, _) | (_, _, 0) => Box::new(std::iter::empty()),
            (Kind::Squares(_), ..) => {
                Box::new(self.cells().filter_map(move |it| self.rectangle(it, rows, columns)))
            }
            (_, 1, 1) => self.straight_lines(1),
            (_, 2, 2) => {
                let around = |vertex, kind| self.around(vertex, kind);
                let is_inner = move |&vertex: &Place| {
                    around(vertex, PlaceKind::Cell).len() == around(vertex, PlaceKind::Edge).len()
                };
                let inner = self.all(PlaceKind::Vertex).into_iter().filter(is_inner);
                Box::new(inner.map(move |vertex| around(vertex, PlaceKind::Cell).to_vec()))
            }
            (Kind::Tiling, ..) => return None,
            (_, 1, _) => Box::new(self.lines_along(self.axes(false)[..1].to_vec(), columns)),
            (_, _, 1) => Box::new(self.lines_along(self.axes(false)[1..].to_vec(), rows)),
            _ => return None,
        })
    }

    /// The squares of a block from its top left one, row by row, if it is all cells. One that goes
    /// right round starts at the seam.
    pub fn rectangle(&self, corner: Place, rows: usize, columns: usize) -> Option<Vec<Place>> {
        let fits =
            |size: usize, whole: usize, start: i32| size < whole || size == whole && start == 1;
        if !fits(rows, self.height, corner.row()) || !fits(columns, self.width, corner.column()) {
            return None;
        }
        let cell = |index: usize| {
            let way = Direction { down: (index / columns) as i32, right: (index % columns) as i32 };
            self.step(corner, way).filter(|&cell| self.contains(cell))
        };
        cell(rows * columns - 1)?;
        (0..rows * columns).map(cell).collect()
    }

    /// How many links at least lie between two places, as the crow flies, in halves.
    pub fn distance(&self, one: Place, other: Place) -> i32 {
        let by = self.shortest(self.point(one) - self.point(other));
        match self.mesh {
            None => by.y.abs() + by.x.abs(),
            Some(_) => {
                (2.0 * (self.spot(self.point(one)) - self.spot(self.point(other))).length()) as i32
            }
        }
    }
}
