//! Sets of cells, apart from where they lie.

use rustc_hash::FxHashMap;

use super::lattice::ROW_HEIGHT;
use super::{Grid, Kind, Orientation, Place, Point};
use crate::program::PlaceKind;

/// A set of cells up to shifts, turns and reflections: the least of its images.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape(Vec<Point>);

/// How one set of cells is moved before it is held against another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Likeness {
    /// By any shift, turn or reflection.
    Congruent,
    Shifted,
    /// By a half turn, and any shift.
    HalfTurned,
}

impl Shape {
    /// The centres of its cells.
    pub fn points(&self) -> &[Point] {
        &self.0
    }
}

impl Grid {
    /// A centre as a row and a number along it, such that the shifts of the grid are the shifts of
    /// these by any rows and by even numbers. An odd number is a triangle on its tip.
    pub fn in_steps(&self, centre: Point) -> (i32, i32) {
        match self.mesh {
            None => (centre.y >> 1, centre.x & !1),
            Some(_) => {
                let is_on_tip = centre.y.rem_euclid(ROW_HEIGHT) == 2;
                (centre.y.div_euclid(ROW_HEIGHT), centre.x + i32::from(is_on_tip))
            }
        }
    }

    pub fn shape(&self, cells: &[Place]) -> Shape {
        self.moved_shape(cells, Likeness::Congruent)
    }

    /// The turns and reflections that a likeness allows.
    pub fn moves_of(&self, likeness: Likeness) -> impl Iterator<Item = Orientation> + use<> {
        let half = self.turns() / 2;
        self.orientations(true, true).filter(move |it| match likeness {
            Likeness::Congruent => true,
            Likeness::Shifted => !it.mirrored && it.turns == 0,
            Likeness::HalfTurned => !it.mirrored && it.turns == half,
        })
    }

    /// The least image of some cells under those moves.
    pub fn moved_shape(&self, cells: &[Place], likeness: Likeness) -> Shape {
        let image = |centres: &[Point], orientation| {
            let mut image = self.image(centres, orientation);
            image.sort_unstable();
            image.dedup();
            image
        };
        let layouts = self.layouts(cells);
        let images = layouts.iter().flat_map(|centres| {
            self.moves_of(likeness).map(|orientation| image(centres, orientation))
        });
        Shape(images.min().unwrap_or_default())
    }

    /// Some centres turned, and shifted to the top left of a board. They keep their order.
    pub fn image(&self, centres: &[Point], orientation: Orientation) -> Vec<Point> {
        let Some(&pivot) = centres.first() else { return Vec::new() };
        // A sixth of a turn stands a triangle on its tip, and its centre then lies higher.
        let is_on_tip = (pivot.y.rem_euclid(ROW_HEIGHT) == 2) != (orientation.turns % 2 == 1);
        let (home, row_height) = match self.kind {
            Kind::Squares(_) => (Point { y: 1, x: 1 }, 2),
            Kind::Triangles if is_on_tip => (Point { y: 2, x: 4 }, ROW_HEIGHT),
            _ => (Point { y: 4, x: 2 }, ROW_HEIGHT),
        };
        let turned = |&centre: &Point| home + self.oriented(centre - pivot, orientation);
        let image = Vec::from_iter(centres.iter().map(turned));
        let rows = image.iter().map(|it| it.y).min().unwrap_or(0).div_euclid(row_height);
        let left = image.iter().map(|it| it.x).min().unwrap_or(0);
        // Only whole cells can be shifted by, and each row lies half a cell from the next.
        let x = match self.mesh {
            None => left - 1,
            Some(_) => left - 2 - (left - 2 - 2 * rows).rem_euclid(4),
        };
        image.into_iter().map(|centre| centre - Point { y: rows * row_height, x }).collect()
    }

    /// The cells on which an image lies when its first centre is on `anchor`, in the same order,
    /// if each of them `fits`.
    pub fn laid(
        &self,
        image: &[Point],
        anchor: Place,
        fits: impl Fn(Place) -> bool,
    ) -> Option<Vec<Place>> {
        let by = self.point(anchor) - *image.first()?;
        if self.mesh.is_some() && by.y % ROW_HEIGHT != 0 {
            return None;
        }
        let cells =
            image.iter().map(|&centre| self.cell_with_centre(centre + by).filter(|&it| fits(it)));
        let cells: Vec<Place> = cells.collect::<Option<_>>()?;
        // An image that is longer than the way round may meet itself.
        let overlaps = || (1..cells.len()).any(|index| cells[..index].contains(&cells[index]));
        (!self.wraps() || !overlaps()).then_some(cells)
    }

    /// The ways to lay some cells flat. There are several only where they go right round a wrapped
    /// board, or lie evenly about it.
    pub fn layouts(&self, cells: &[Place]) -> Vec<Vec<Point>> {
        if !self.wraps() {
            return vec![cells.iter().map(|&cell| self.point(cell)).collect()];
        }
        if let Some(unrolled) = self.unrolled(cells) {
            return vec![unrolled];
        }
        let [rows, columns] = [true, false].map(|down| self.tightest_cuts(cells, down));
        let cut = |y: i32, x: i32| {
            let shifted = |cell: &Place| Place { y: cell.y - y, x: cell.x - x, ..*cell };
            cells
                .iter()
                .map(|it| self.wrapped(shifted(it)).coordinates() + Point { y, x })
                .collect()
        };
        rows.iter().flat_map(|&y| columns.iter().map(move |&x| cut(y, x))).collect()
    }

    /// The centres that walking from cell to cell gives, if they are one piece that doesn't go round.
    fn unrolled(&self, cells: &[Place]) -> Option<Vec<Point>> {
        let mut centres: FxHashMap<Place, Option<Point>> =
            cells.iter().map(|&it| (it, None)).collect();
        let mut pending = Vec::from_iter(cells.first().map(|&cell| (cell, cell.coordinates())));
        while let Some((cell, centre)) = pending.pop() {
            match centres.get_mut(&cell).map(|known| known.replace(centre)) {
                Some(Some(earlier)) if earlier != centre => return None,
                Some(None) => {
                    pending.extend(self.directions().iter().filter_map(|&way| {
                        Some((self.step(cell, way)?, centre + self.vector(way)))
                    }))
                }
                _ => {}
            }
        }
        cells.iter().map(|cell| centres[cell]).collect()
    }

    /// Where to cut one axis so that the cells take the least room along it.
    fn tightest_cuts(&self, cells: &[Place], down: bool) -> Vec<i32> {
        let (wraps, round) = match down {
            true => (self.added().wraps_down, self.far_corner().y),
            false => (self.added().wraps_across, self.far_corner().x),
        };
        let mut lines = Vec::from_iter(cells.iter().map(|it| if down { it.y } else { it.x } - 1));
        lines.sort_unstable();
        lines.dedup();
        let Some(&last) = lines.last().filter(|_| wraps) else { return vec![0] };
        let gap =
            |index: usize| lines[index] - index.checked_sub(1).map_or(last - round, |it| lines[it]);
        let widest = (0..lines.len()).map(gap).max();
        (0..lines.len()).filter(|&index| Some(gap(index)) == widest).map(|it| lines[it]).collect()
    }

    /// The least and greatest coordinates of some cells' centres, across a seam if that is tighter.
    fn bounds(&self, cells: &[Place]) -> Option<[Point; 2]> {
        let cut = match self.wraps() {
            true => Point {
                y: self.tightest_cuts(cells, true)[0],
                x: self.tightest_cuts(cells, false)[0],
            },
            false => Point::default(),
        };
        let centre = |&cell: &Place| {
            self.wrapped((self.point(cell) - cut).place(PlaceKind::Cell)).coordinates() + cut
        };
        cells.iter().map(centre).map(|centre| [centre; 2]).reduce(|[low, high], [next, _]| {
            [
                Point { y: low.y.min(next.y), x: low.x.min(next.x) },
                Point { y: high.y.max(next.y), x: high.x.max(next.x) },
            ]
        })
    }

    /// The rows and the columns of the box round some squares.
    pub fn extent(&self, cells: &[Place]) -> [i64; 2] {
        let cells_from = |low: i32, high: i32| (i64::from(high) - i64::from(low)) / 2 + 1;
        let size = |[low, high]: [Point; 2]| [cells_from(low.y, high.y), cells_from(low.x, high.x)];
        self.bounds(cells).map_or([0, 0], size)
    }

    /// The place half a turn about the middle of the box round some cells.
    pub fn half_turn(&self, place: Place, cells: &[Place]) -> Option<Place> {
        let [low, high] = self.bounds(cells)?;
        match place.kind {
            PlaceKind::Cell => self.cell_with_centre(low + high - self.point(place)),
            kind => {
                let shift = self.point(place) - place.coordinates();
                let point = low + high - self.point(place);
                Some(self.wrapped((point - shift).place(kind)))
            }
        }
    }
}
