//! The board as data: places, values, clues, marks, pieces and solutions.

mod lists;
mod piece;
mod solution;
mod tokens;
mod value;

use std::ops::Deref;
use std::sync::Arc;

pub use lists::WholeBoard;
pub use piece::Piece;
use puz_base::source::Span;
use rustc_hash::FxHashMap;
pub use solution::{Domain, Filling, LayerLayout, Part, Solution};
pub use tokens::{Pictured, TokenGrid};
pub use value::{List, Value};

use crate::grid::Grid;
pub use crate::grid::{Direction, Place, Shape};
use crate::program::{ClueFieldId, MarkKindId, PlaceKind, SymbolId};

/// A grid and what is given on it. It answers all that its grid does.
#[derive(Clone, Debug, Default)]
pub struct Board {
    pub grid: Arc<Grid>,
    /// Each in reading order. Empty if the regions are a tiling.
    pub regions: Vec<List>,
    /// For each cell in reading order, holes too, its index in `regions`. Empty without regions.
    pub region_of: Vec<Option<u32>>,
    pub clues: FxHashMap<Place, Clue>,
    /// Where several pictures give one place a clue, those after the first, which has their fields.
    pub further_clues: Vec<(Place, Clue)>,
    /// In file order.
    pub marks: Vec<Mark>,
    pub pieces: Vec<Piece>,
    /// The named shapes, which are not placed.
    pub shapes: Vec<(SymbolId, Piece)>,
    /// The k-th character stands for the number k. Empty if numbers are written as numbers.
    pub alphabet: Vec<char>,
    /// One for each of the program's layers.
    pub layers: Vec<LayerLayout>,
    /// A game's position as its picture gives it, in reading order, before any `moves`.
    pub stones: Vec<Stone>,
    /// The names of the program's symbols.
    pub symbols: Vec<String>,
    /// Where the pictures of the board stand in the source.
    pub pictures: Vec<TokenGrid>,
    /// The boards that stand on this one, if the file links several.
    pub linked: Vec<Linked>,
    /// Must be reset by whoever changes the grid or the regions.
    pub lists: WholeBoard,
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

#[derive(Clone, Copy, Debug)]
pub struct Stone {
    pub cell: Place,
    pub owner: SymbolId,
    pub span: Span,
}

impl Clue {
    /// Whether the two say the same, wherever they are written.
    pub fn reads_as(&self, other: &Clue) -> bool {
        self.pattern == other.pattern && self.fields == other.fields
    }

    pub fn field(&self, field: ClueFieldId) -> Option<&Value> {
        self.fields.iter().find(|(given, _)| *given == field).map(|(_, value)| value)
    }
}

impl Deref for Board {
    type Target = Grid;

    fn deref(&self) -> &Grid {
        &self.grid
    }
}

/// One of several boards that stand side by side on a grid of squares, with holes between them.
#[derive(Clone, Debug)]
pub struct Linked {
    pub name: String,
    /// How many columns of the shared grid lie to its left.
    pub left: i32,
    /// As it would be by itself.
    pub board: Board,
}

impl Linked {
    /// Where one of its own places lies on the shared grid.
    pub fn place(&self, own: Place) -> Place {
        Place { x: own.x + 2 * self.left, ..own }
    }

    /// The same for each place in a value.
    pub fn placed(&self, value: &Value) -> Value {
        match value {
            Value::Place(place) => Value::Place(self.place(*place)),
            Value::List(items) => Value::List(items.iter().map(|item| self.placed(item)).collect()),
            _ => value.clone(),
        }
    }
}

impl Board {
    /// The linked board that has a place of the shared grid, and the place as it knows it.
    pub fn on_linked(&self, place: Place) -> Option<(&Linked, Place)> {
        let own = self.linked.iter().map(|it| (it, Place { x: place.x - 2 * it.left, ..place }));
        own.into_iter().find(|(linked, own)| linked.board.contains(*own))
    }

    /// Words that can follow "at", such as `r1c2` or `r1c2 of east`.
    pub fn name(&self, place: Place) -> String {
        match self.on_linked(place) {
            Some((linked, own)) => format!("{} of {}", linked.board.name(own), linked.name),
            None => self.grid.name(place),
        }
    }

    /// The places of a layer or a report, in tables. Those of `west.digit` are one linked board's.
    pub fn tables_of(&self, name: &str, kind: PlaceKind) -> Vec<(&'static str, Vec<Vec<Place>>)> {
        let is_its = |linked: &&Linked| name.split_once('.').is_some_and(|it| it.0 == linked.name);
        let Some(linked) = self.linked.iter().find(is_its) else { return self.tables(kind) };
        let mut tables = linked.board.tables(kind);
        let places = tables.iter_mut().flat_map(|table| &mut table.1).flatten();
        places.for_each(|place| *place = linked.place(*place));
        tables
    }

    pub fn shape_named(&self, name: SymbolId) -> Option<&Piece> {
        self.shapes.iter().find(|(symbol, _)| *symbol == name).map(|(_, shape)| shape)
    }

    /// The number that a letter of a text stands for: by the alphabet, or else from A to Z.
    pub fn letter_number(alphabet: &[char], letter: char) -> Option<i64> {
        let position = match alphabet {
            [] => ('A'..='Z').position(|it| it == letter),
            _ => alphabet.iter().position(|&it| it == letter),
        };
        position.map(|position| position as i64 + 1)
    }

    /// Gives each cell the region that holds it. They must be on the board, and not overlap.
    pub fn set_regions(&mut self, mut regions: Vec<Vec<Place>>) {
        regions.retain(|region| !region.is_empty());
        regions.iter_mut().for_each(|region| region.sort_unstable());
        let cells = if regions.is_empty() { 0 } else { self.height * self.width };
        let mut region_of = vec![None; cells];
        for (region, number) in regions.iter().zip(0..) {
            for index in region.iter().filter_map(|&cell| self.cell_index(cell)) {
                region_of[index] = Some(number);
            }
        }
        self.region_of = region_of;
        self.regions = regions.into_iter().map(List::from_iter).collect();
        self.lists = WholeBoard::default();
    }
}
