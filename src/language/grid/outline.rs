//! What a set of cells looks like, and where a loose shape lies.

use super::{Grid, Kind, Likeness, Place, Places, Point};
use crate::program::PlaceKind;

impl Grid {
    /// The cells round each vertex of a cell that has cells all the way round.
    pub fn blocks_at(&self, cell: Place) -> impl Iterator<Item = Places> + '_ {
        self.around(cell, PlaceKind::Vertex).into_iter().filter_map(|vertex| {
            let cells = self.around(vertex, PlaceKind::Cell);
            (cells.len() == self.around(vertex, PlaceKind::Edge).len()).then_some(cells)
        })
    }

    pub fn is_symmetric(&self, cells: &[Place]) -> bool {
        self.moved_shape(cells, Likeness::Shifted) == self.moved_shape(cells, Likeness::HalfTurned)
    }

    /// The edge that a link crosses, or the link that crosses an edge. A diagonal link has none.
    pub fn across(&self, place: Place) -> Option<Place> {
        let kind = if place.kind == PlaceKind::Link { PlaceKind::Edge } else { PlaceKind::Link };
        let is_diagonal = matches!(self.kind, Kind::Squares(_)) && (place.y ^ place.x) & 1 == 0;
        (!is_diagonal && !place.is_segment()).then_some(Place { kind, ..place })
    }

    /// The cells of an image at the top left, whether or not the board has them. On a wrapped board
    /// there are none if it is longer than the way round, as it would lie on itself.
    pub fn cells_of_image(&self, image: &[Point]) -> Option<Vec<Place>> {
        let (added, far) = (self.added(), self.far_corner());
        let cell = |&centre: &Point| {
            let is_past =
                added.wraps_down && centre.y > far.y || added.wraps_across && centre.x > far.x;
            self.cell_with_centre(centre).filter(|_| !is_past)
        };
        image.iter().map(cell).collect()
    }
}
