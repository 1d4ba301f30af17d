//! Straight lines between any two cells, or any two vertices, of a board of squares.
//!
//! A segment between cells is a link, and one between vertices an edge, so every word about joins
//! takes it. Its `y` and `x` number its two ends, and `y` lies beyond that of any other place.

use super::{Grid, Kind, Place, Places, Point};
use crate::program::PlaceKind;

const BEYOND: i32 = 1 << 30;

impl Place {
    #[inline]
    pub fn is_segment(self) -> bool {
        self.y >= BEYOND
    }
}

impl Grid {
    /// The segment between two different cells or vertices that are on the board.
    pub fn segment(&self, one: Place, other: Place) -> Option<Place> {
        let kind = match (one.kind, other.kind, self.kind) {
            (PlaceKind::Cell, PlaceKind::Cell, Kind::Squares(_)) => PlaceKind::Link,
            (PlaceKind::Vertex, PlaceKind::Vertex, Kind::Squares(_)) => PlaceKind::Edge,
            _ => return None,
        };
        let number = |end: Place| end.y * (self.far_corner().x + 1) + end.x;
        let is_on_board = |end: Place| self.wrapped(end) == end && self.contains(end);
        (one != other && is_on_board(one) && is_on_board(other)).then(|| Place {
            y: BEYOND + number(one.min(other)),
            x: number(one.max(other)),
            kind,
        })
    }

    /// In reading order.
    pub(super) fn segment_ends(&self, segment: Place) -> [Place; 2] {
        let kind =
            if segment.kind == PlaceKind::Link { PlaceKind::Cell } else { PlaceKind::Vertex };
        let across = self.far_corner().x + 1;
        [segment.y - BEYOND, segment.x].map(|it| Place { y: it / across, x: it % across, kind })
    }

    /// A segment touches only its ends.
    pub(super) fn segment_around(&self, segment: Place, kind: PlaceKind) -> Places {
        self.segment_ends(segment).into_iter().filter(|end| end.kind == kind).collect()
    }

    pub(super) fn segment_points(&self, segment: Place) -> [Point; 2] {
        self.segment_ends(segment).map(Place::coordinates)
    }

    /// `r1c1-r3c2`. A vertex goes by the cell below and to the right of it.
    pub fn segment_name(&self, segment: Place) -> String {
        let [one, other] = self.segment_ends(segment);
        format!("{one}-{other}")
    }
}
