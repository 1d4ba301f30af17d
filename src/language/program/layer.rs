//! The layers that are to be found, and the reports on them.

use puz_base::source::Span;

use super::{DefinitionId, Expression, Literal};

#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    /// False for a `helper`, which never tells two solutions apart.
    pub in_answer: bool,
    /// A known list of places. A single unknown has none.
    pub places: Option<Expression>,
    pub content: LayerContent,
    /// The `else` value, for places that the layer doesn't cover.
    pub elsewhere: Option<Expression>,
    pub stored: Stored,
    pub span: Span,
}

impl Layer {
    pub fn uses_pieces(&self) -> bool {
        matches!(self.content, LayerContent::Tiling { shapes: Shapes::Pieces { .. }, .. })
    }
}

/// How a layer that was written with more freedom is kept as plain numbers or symbols on places.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    /// The regions or the marks that it is on. Each has its seat at the same position of `places`.
    pub owners: Option<Expression>,
    /// Whether its symbols are arrows, which stand for directions.
    pub has_arrows: bool,
    /// The value that stands for `nothing`.
    pub nothing: Option<Literal>,
    /// From a stored value to the one that rules read, if they differ.
    pub reading: Option<DefinitionId>,
}

#[derive(Clone, Debug)]
pub enum LayerContent {
    Truth,
    /// A known list of numbers or symbols. A `Builtin::Range` may be too wide to list.
    OneOf(Expression),
    /// Parts that cover each place once, or at most once if not `exact`.
    Tiling {
        exact: bool,
        shapes: Shapes,
    },
}

#[derive(Clone, Debug)]
pub enum Shapes {
    /// Any set of cells that is connected by sides.
    Free,
    Rectangles,
    /// The file's pieces, each used as often as it says.
    Pieces {
        rotate: Expression,
        reflect: Expression,
    },
    /// A known list of lists of cells. Order and repeats mean nothing, and a list that is empty
    /// or leaves the layer's places is passed over.
    Listed(Expression),
}

/// A property that is printed with the answer: `report number on cells`.
#[derive(Clone, Debug)]
pub struct Report {
    pub name: String,
    pub places: Expression,
    /// Its one local is the place.
    pub value: Expression,
}
