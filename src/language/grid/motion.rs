//! The turns and reflections of a grid, and those that keep a board.

use super::{Direction, Feature, Grid, Place, Point};
use crate::program::PlaceKind;

/// Left and right are swapped if `mirrored`, and then there are so many turns clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    pub mirrored: bool,
    pub turns: u8,
}

/// A turn or a reflection that takes one point to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub orientation: Orientation,
    from: Point,
    to: Point,
}

impl Grid {
    /// How many turns make a whole one.
    pub fn turns(&self) -> u8 {
        if self.mesh.is_some() { 6 } else { 4 }
    }

    /// The one that changes nothing is first.
    pub fn orientations(
        &self,
        rotate: bool,
        reflect: bool,
    ) -> impl Iterator<Item = Orientation> + use<> {
        let turns = if rotate { self.turns() } else { 1 };
        let mirrors = [false, true].into_iter().take(1 + usize::from(reflect));
        mirrors
            .flat_map(move |mirrored| (0..turns).map(move |turns| Orientation { mirrored, turns }))
    }

    pub(super) fn oriented(&self, by: Point, orientation: Orientation) -> Point {
        let start = if orientation.mirrored { Point { x: -by.x, ..by } } else { by };
        (0..orientation.turns).fold(start, |Point { y, x }, _| match self.mesh {
            None => Point { y: x, x: -y },
            Some(_) => Point { y: (3 * x + y) / 2, x: (x - y) / 2 },
        })
    }

    pub fn turned(&self, way: Direction, orientation: Orientation) -> Option<Direction> {
        self.direction_along(self.oriented(self.vector(way), orientation))
    }

    /// Where a motion of this board takes a place.
    pub fn moved(&self, place: Place, motion: Motion) -> Option<Place> {
        let image = |point| motion.to + self.oriented(point - motion.from, motion.orientation);
        match place.kind {
            PlaceKind::Cell => self.cell_with_centre(image(self.point(place))),
            _ if place.is_segment() => {
                let [one, other] = self.ends(place)?.map(|end| self.moved(end, motion));
                self.segment(one?, other?)
            }
            PlaceKind::Link if self.added().diagonals => {
                let [one, other] = self.ends(place)?.map(|cell| self.moved(cell, motion));
                self.link_between(one?, other?)
            }
            kind => Some(self.wrapped(image(place.coordinates()).place(kind))),
        }
    }

    /// The cell, on the board or not, that has its centre at a point or across the seam from it.
    pub(super) fn cell_with_centre(&self, point: Point) -> Option<Place> {
        match (&self.mesh, self.lattice()) {
            (None, _) => {
                (point.y & point.x & 1 == 1).then(|| self.wrapped(point.place(PlaceKind::Cell)))
            }
            (_, Some(lattice)) => lattice.cell_at(point),
            (Some(mesh), None) => mesh.cell_at.get(&point).copied(),
        }
    }

    /// The motions that take the board's cells to one another, without the one that moves nothing.
    /// On a wrapped board they include the shifts. `None` if the grid has no turns of its own.
    pub fn symmetries(&self) -> Option<Vec<Motion>> {
        let centres = || self.cells().map(|cell| self.point(cell));
        let from = centres().min().filter(|_| self.has(Feature::Directions))?;
        let added = self.added();
        let can_swap_axes =
            !self.wraps() || added.wraps_across && added.wraps_down && self.height == self.width;
        let corner = self.around(self.cell_with_centre(from)?, PlaceKind::Vertex)[0];
        let mut motions = Vec::new();
        for orientation in
            self.orientations(true, true).filter(|it| can_swap_axes || it.turns % 2 == 0)
        {
            let first = centres().map(|centre| self.oriented(centre - from, orientation)).min()?;
            let targets = if self.wraps() { centres().collect() } else { vec![from - first] };
            let keeps = |motion: &Motion| {
                let stays = |place| self.moved(place, *motion).is_some_and(|it| self.contains(it));
                stays(corner) && self.cells().all(stays)
            };
            motions.extend(
                targets.into_iter().map(|to| Motion { orientation, from, to }).filter(keeps),
            );
        }
        motions.retain(|motion| motion.orientation != Orientation::default() || motion.to != from);
        Some(motions)
    }

    /// The turn or reflection about the middle of the board, if it takes cells to cells or holes.
    pub fn about_the_middle(&self, orientation: Orientation) -> Option<Motion> {
        if self.mesh.is_some() {
            return self.symmetries()?.into_iter().find(|it| it.orientation == orientation);
        }
        let (from, far) = (Point::default(), self.oriented(self.far_corner(), orientation));
        let to = Point { y: -far.y.min(0), x: -far.x.min(0) };
        (far.y.abs() == self.far_corner().y).then_some(Motion { orientation, from, to })
    }
}
