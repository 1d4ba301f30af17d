//! Which places are on the board, and which lie next to which.

use std::sync::OnceLock;

use super::{Board, Direction, List, Pictured, Place};
use crate::program::{ClueSite, PlaceKind};

/// The lists that span the board, each built when it is first asked for.
#[derive(Clone, Debug, Default)]
pub struct WholeBoard {
    /// By `PlaceKind`.
    places: [OnceLock<List>; 5],
    rows: OnceLock<List>,
    columns: OnceLock<List>,
    regions: OnceLock<List>,
}

/// The least and greatest coordinates of some places, in half cells.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub top: i32,
    pub left: i32,
    pub bottom: i32,
    pub right: i32,
}

impl Bounds {
    pub fn of(places: impl IntoIterator<Item = Place>) -> Option<Bounds> {
        let points = places.into_iter();
        points.map(|Place { y, x, .. }| Bounds { top: y, left: x, bottom: y, right: x }).reduce(
            |so_far, next| Bounds {
                top: so_far.top.min(next.top),
                left: so_far.left.min(next.left),
                bottom: so_far.bottom.max(next.bottom),
                right: so_far.right.max(next.right),
            },
        )
    }

    /// In cells.
    pub fn height(self) -> i64 {
        (self.bottom as i64 - self.top as i64) / 2 + 1
    }

    pub fn width(self) -> i64 {
        (self.right as i64 - self.left as i64) / 2 + 1
    }
}

/// Whether a place of that kind can have these coordinates.
fn is_well_formed(place: Place) -> bool {
    let odd_coordinates = (place.y & 1) + (place.x & 1);
    odd_coordinates
        == match place.kind {
            PlaceKind::Vertex => 0,
            PlaceKind::Edge | PlaceKind::Link => 1,
            PlaceKind::Cell | PlaceKind::Side => 2,
        }
}

/// The places of one kind up to `reach` half cells away each way, in reading order.
fn within(centre: Place, reach: i32, kind: PlaceKind) -> impl Iterator<Item = Place> {
    let row = move |y| (centre.x - reach..=centre.x + reach).map(move |x| Place { y, x, kind });
    (centre.y - reach..=centre.y + reach).flat_map(row).filter(|&place| is_well_formed(place))
}

impl Board {
    /// Whether a place is on the board.
    pub fn contains(&self, place: Place) -> bool {
        let is_cell = |cell| self.cell_index(cell).is_some();
        // The cells that it touches; one stands twice where the place lies on a line of centres.
        let (ys, xs) = ([(place.y - 1) | 1, place.y | 1], [(place.x - 1) | 1, place.x | 1]);
        let touches =
            |row: usize, column: usize| is_cell(Place { y: ys[row], x: xs[column], ..place });
        match place.kind {
            PlaceKind::Cell => is_cell(place),
            PlaceKind::Link => touches(0, 0) && touches(1, 1),
            PlaceKind::Edge => touches(0, 0) || touches(1, 1),
            PlaceKind::Vertex => touches(0, 0) || touches(1, 1) || touches(0, 1) || touches(1, 0),
            PlaceKind::Side => self.inwards(place).is_some(),
        }
    }

    /// The way into the grid from a place just outside a row or column.
    pub fn inwards(&self, side: Place) -> Option<Direction> {
        let (bottom, right) = (2 * self.height as i32, 2 * self.width as i32);
        match ((0..bottom).contains(&side.y), (0..right).contains(&side.x)) {
            (false, true) if side.y == -1 => Some(Direction::DOWN),
            (false, true) if side.y == bottom + 1 => Some(Direction::UP),
            (true, false) if side.x == -1 => Some(Direction::RIGHT),
            (true, false) if side.x == right + 1 => Some(Direction::LEFT),
            _ => None,
        }
    }

    /// Every place of one kind, in the order of `Builtin::Cells` and its like.
    pub fn places(&self, kind: PlaceKind) -> &List {
        self.lists.places[kind as usize].get_or_init(|| {
            if kind == PlaceKind::Side {
                use ClueSite::{Bottom, Left, Right, Top};
                let (across, down) = (self.width, self.height);
                let sides = [(Top, across), (Bottom, across), (Left, down), (Right, down)];
                let along = |(site, length)| {
                    (0..length).map(move |index| self.pictured_place(Pictured::Clues(site), index))
                };
                return sides.into_iter().flat_map(along).collect();
            }
            let row = |y| (0..=2 * self.width as i32).map(move |x| Place { y, x, kind });
            let all = (0..=2 * self.height as i32).flat_map(row);
            all.filter(|&place| is_well_formed(place) && self.contains(place)).collect()
        })
    }

    pub fn rows(&self) -> &List {
        let row = |row| self.cells_among((0..self.width).map(|column| Place::cell(row, column)));
        self.lists.rows.get_or_init(|| (0..self.height).map(row).collect())
    }

    pub fn columns(&self) -> &List {
        let column =
            |column| self.cells_among((0..self.height).map(|row| Place::cell(row, column)));
        self.lists.columns.get_or_init(|| (0..self.width).map(column).collect())
    }

    pub fn region_list(&self) -> &List {
        self.lists.regions.get_or_init(|| self.regions.iter().cloned().collect())
    }

    pub fn region_at(&self, cell: Place) -> Option<&List> {
        let number = (*self.region_of.get(self.cell_index(cell)?)?)?;
        Some(&self.regions[number as usize])
    }

    /// The row or column of a side, read from that side.
    pub fn seen_from(&self, side: Place) -> List {
        let Some(way) = self.inwards(side) else { return List::default() };
        let length = if way.down == 0 { self.width } else { self.height };
        let outside = Place { kind: PlaceKind::Cell, ..side };
        let line = std::iter::successors(Some(outside.step(way)), |cell| Some(cell.step(way)));
        self.cells_among(line.take(length))
    }

    /// The places of `kind` that a place touches, such as a cell's edges or a vertex's cells.
    pub fn incident(&self, place: Place, kind: PlaceKind) -> List {
        let is_on_board = |other: &Place| self.contains(*other);
        match place.ends().filter(|ends| ends[0].kind == kind) {
            Some(ends) => ends.into_iter().filter(is_on_board).collect(),
            None => within(place, 1, kind).filter(is_on_board).collect(),
        }
    }

    /// Cells or vertices one step away; links or edges that share an end. In reading order.
    pub fn neighbours(&self, place: Place) -> impl Iterator<Item = Place> + '_ {
        let offsets: &[(i32, i32)] = match place.ends() {
            None => &[(-2, 0), (0, -2), (0, 2), (2, 0)],
            Some([first, _]) if first.y == place.y => {
                &[(-1, -1), (-1, 1), (0, -2), (0, 2), (1, -1), (1, 1)]
            }
            Some(_) => &[(-2, 0), (-1, -1), (-1, 1), (1, -1), (1, 1), (2, 0)],
        };
        (offsets.iter().map(move |(y, x)| Place { y: place.y + y, x: place.x + x, ..place }))
            .filter(|&neighbour| self.contains(neighbour))
    }

    /// The places after `start`, as far as the board's edge or a hole. `way` must lead somewhere.
    pub fn ray(&self, start: Place, way: Direction) -> impl Iterator<Item = Place> + '_ {
        let beyond =
            std::iter::successors(Some(start.step(way)), move |place| Some(place.step(way)));
        beyond.take_while(|&place| self.contains(place))
    }

    /// The up to eight cells around a cell.
    pub fn touching(&self, cell: Place) -> impl Iterator<Item = Place> + '_ {
        within(cell, 2, cell.kind).filter(move |&other| other != cell && self.contains(other))
    }

    fn cells_among(&self, cells: impl Iterator<Item = Place>) -> List {
        cells.filter(|&cell| self.contains(cell)).collect()
    }
}
