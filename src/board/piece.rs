use super::{Bounds, Direction, Place, Value};
use crate::program::Copies;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Piece {
    pub name: String,
    pub copies: Copies,
    /// In reading order, as if the piece's bounding box began at r1c1.
    pub cells: Vec<Place>,
    /// The clues that it carries, each on one of `cells`, in reading order.
    pub carried: Vec<(Place, Value)>,
    pub span: Span,
}

impl Piece {
    /// A shape with no name and no clues. It is not yet in the form that `cells` promises.
    pub fn of_cells(cells: Vec<Place>) -> Piece {
        let (name, copies) = (String::new(), Copies::Any);
        Piece { name, copies, cells, carried: Vec::new(), span: Span::default() }
    }

    /// Its different images, itself first. Without `rotate`, `reflect` swaps left and right.
    /// A carried direction turns with the piece.
    pub fn orientations(&self, rotate: bool, reflect: bool) -> Vec<Piece> {
        let mut images: Vec<Piece> = Vec::new();
        for mirrored in [false, true].into_iter().take(1 + reflect as usize) {
            for turns in 0..if rotate { 4 } else { 1 } {
                let image = self.image(mirrored, turns);
                if !images.iter().any(|it| it.cells == image.cells && it.carried == image.carried) {
                    images.push(image);
                }
            }
        }
        images
    }

    /// The same piece, moved to r1c1 and in reading order.
    pub fn normalised(&self) -> Piece {
        self.image(false, 0)
    }

    fn image(&self, mirrored: bool, turns: u8) -> Piece {
        let map = |y: i32, x: i32| {
            (0..turns).fold((y, if mirrored { -x } else { x }), |(y, x), _| (x, -y))
        };
        let turned = |cell: Place| {
            let (y, x) = map(cell.y, cell.x);
            Place { y, x, ..cell }
        };
        let bounds = Bounds::of(self.cells.iter().copied().map(turned));
        let (top, left) = bounds.map_or((1, 1), |bounds| (bounds.top, bounds.left));
        let home = Direction { down: (1 - top) / 2, right: (1 - left) / 2 };
        let mut cells: Vec<_> = self.cells.iter().map(|&cell| turned(cell).step(home)).collect();
        cells.sort_unstable();
        cells.dedup();
        let carry = |(cell, clue): &(Place, Value)| {
            let clue = match clue {
                Value::Direction(way) => {
                    let (down, right) = map(way.down, way.right);
                    Value::Direction(Direction { down, right })
                }
                other => other.clone(),
            };
            (turned(*cell).step(home), clue)
        };
        let mut carried: Vec<_> = self.carried.iter().map(carry).collect();
        carried.sort_by_key(|&(cell, _)| cell);
        Piece { name: self.name.clone(), copies: self.copies, cells, carried, span: self.span }
    }
}
