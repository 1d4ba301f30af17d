//! What `show` and `draw` say.

use puz_base::source::Span;

use super::{Expression, LayerId, MarkKindId};

#[derive(Clone, Debug)]
pub struct Drawing {
    pub subject: Subject,
    pub figures: Vec<Figure>,
    /// The `show`, `draw` or `mark` statement.
    pub span: Span,
}

/// What is drawn. A `show` replaces its subject's default look, and any earlier `show` of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Drawn at each of its places (for yes/no, where it holds), or for each part of a tiling.
    /// The one local is that place or part.
    Layer(LayerId),
    /// By index into the program's reports. The one local is the place.
    Report(usize),
    /// By index into the program's clue patterns. The one local is the place.
    Clue(usize),
    /// The locals are the mark's parameters.
    Mark(MarkKindId),
    /// A `draw` outside any mark. It has no locals.
    Board,
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub form: Form,
    pub colour: Option<Colour>,
    pub style: Style,
    pub position: Position,
    /// `for c in LIST`: the figure is drawn for each item, which is one more local in every other
    /// expression of the figure.
    pub each: Option<Expression>,
    /// `at …`: a place or a list of places. Otherwise the subject's own.
    pub at: Option<Expression>,
    /// `toward …`: a direction.
    pub toward: Option<Expression>,
    /// `if …`
    pub condition: Option<Expression>,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// Left out where the value is undefined.
    Value(Expression),
    Nothing,
    Fill,
    Diagonal,
    Triangle,
    Circle,
    Square,
    Diamond,
    Star,
    Cross,
    Arrow,
    Line,
    Walls,
    Outline,
    /// Outside any mark: the cells are hexagons, each row half a cell right of the one above.
    Hexagons,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Black,
    White,
    Grey,
    Red,
    Orange,
    Yellow,
    Green,
    Teal,
    Blue,
    Purple,
    Pink,
    Brown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub small: bool,
    pub thick: bool,
    pub dashed: bool,
    pub double: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Position {
    #[default]
    Centre,
    /// The top left corner of an area's first cell.
    Corner,
    Top,
    Bottom,
    Left,
    Right,
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    /// Shown only by plain text, in place of the other figures.
    Text,
}
