//! The board as data: places, values, clues, marks, pieces and solutions.

mod place;
mod solution;
mod value;

use rustc_hash::FxHashMap;

pub use place::{Direction, Place};
pub use solution::{Domain, Filling, LayerLayout, Part, Solution};
pub use value::{List, Shape, Value};

use crate::program::{ClueFieldId, Copies, MarkKindId};
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Board {
    pub height: usize,
    pub width: usize,
    /// In reading order. Empty if the board has no holes.
    pub holes: Vec<bool>,
    /// Each in reading order. Empty if the regions are a tiling.
    pub regions: Vec<List>,
    /// For each cell in reading order, holes too, its index in `regions`. Empty without regions.
    pub region_of: Vec<Option<u32>>,
    pub clues: FxHashMap<Place, Clue>,
    /// In file order.
    pub marks: Vec<Mark>,
    pub pieces: Vec<Piece>,
    /// The k-th character stands for the number k. Empty if numbers are written as numbers.
    pub alphabet: Vec<char>,
    /// One for each of the program's layers.
    pub layers: Vec<LayerLayout>,
}

#[derive(Clone, Debug)]
pub struct Clue {
    /// By index into the program's clue patterns.
    pub pattern: usize,
    /// The fields that the token gives, and its flag as true.
    pub fields: Vec<(ClueFieldId, Value)>,
    /// The token as typed.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub kind: MarkKindId,
    /// One for each parameter of its kind.
    pub arguments: Vec<Value>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub name: String,
    pub copies: Copies,
    /// In reading order, as if the piece's bounding box began at r1c1.
    pub cells: Vec<Place>,
    /// The clues that it carries, each on one of `cells`.
    pub carried: Vec<(Place, Value)>,
    pub span: Span,
}

impl Board {
    /// The cell's position in reading order, holes counted, if it is on the board.
    pub fn cell_index(&self, cell: Place) -> Option<usize> {
        let (row, column) = ((cell.y >> 1) as usize, (cell.x >> 1) as usize);
        let index =
            (row < self.height && column < self.width).then(|| row * self.width + column)?;
        (!self.holes.get(index).is_some_and(|&hole| hole)).then_some(index)
    }
}
