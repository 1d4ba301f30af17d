//! A loose piece, and the ways in which it can lie.

use puz_base::ordering::Order;
use puz_base::source::Span;

use super::{Part, Place, Value};
use crate::grid::{Grid, Orientation, Point};
use crate::program::Copies;

#[derive(Clone, Debug)]
pub struct Piece {
    pub name: String,
    pub copies: Copies,
    /// The centres of its cells, in order, as if it lay at the top left of a board.
    pub cells: Vec<Point>,
    /// The clues that it carries, each on one of `cells`, in order.
    pub carried: Vec<(Point, Value)>,
    pub span: Span,
}

impl Piece {
    /// A shape with no name and no clues. It is not yet in the form that `cells` promises.
    pub fn of_cells(cells: &[Place], grid: &Grid) -> Piece {
        let (name, copies, cells) =
            (String::new(), Copies::Any, grid.layouts(cells).swap_remove(0));
        Piece { name, copies, cells, carried: Vec::new(), span: Span::default() }
    }

    /// Its different images, itself first. Without `rotate`, `reflect` swaps left and right.
    /// A carried direction turns with the piece.
    pub fn orientations(&self, rotate: bool, reflect: bool, grid: &Grid) -> Vec<Piece> {
        let mut images: Vec<Piece> = Vec::new();
        for orientation in grid.orientations(rotate, reflect) {
            let image = self.image(orientation, grid);
            if !images.iter().any(|it| it.cells == image.cells && it.carried == image.carried) {
                images.push(image);
            }
        }
        images
    }

    /// The piece turned, and in the form that `cells` promises.
    pub fn image(&self, orientation: Orientation, grid: &Grid) -> Piece {
        let carriers = self.carried.iter().map(|&(cell, _)| cell);
        let all = Vec::from_iter(self.cells.iter().copied().chain(carriers));
        let mut cells = grid.image(&all, orientation);
        let turned = |(_, clue): &(Point, Value)| match *clue {
            Value::Direction(way) => Value::Direction(grid.turned(way, orientation).unwrap_or(way)),
            _ => clue.clone(),
        };
        let carriers = cells.split_off(self.cells.len()).into_iter();
        let mut carried = Vec::from_iter(carriers.zip(self.carried.iter().map(turned)));
        carried.order_by_key(|&(cell, _)| cell);
        cells.sort_unstable();
        cells.dedup();
        Piece { name: self.name.clone(), copies: self.copies, cells, carried, span: self.span }
    }

    /// The part that it makes with its first cell on `anchor`, if each of its cells `fits`.
    pub fn laid(&self, anchor: Place, grid: &Grid, fits: impl Fn(Place) -> bool) -> Option<Part> {
        let mut cells = grid.laid(&self.cells, anchor, fits)?;
        let carry = |(cell, clue): &(Point, Value)| {
            Some((cells[self.cells.binary_search(cell).ok()?], clue.clone()))
        };
        let mut carried = Vec::from_iter(self.carried.iter().filter_map(carry));
        carried.order_by_key(|&(cell, _)| cell);
        cells.sort_unstable();
        Some(Part { cells: cells.into_iter().collect(), piece: None, carried })
    }
}
