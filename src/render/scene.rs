//! What is to be drawn, said once for text, SVG and PNG.

use crate::board::{Board, Direction, Place};
use crate::program::{Colour, Position, Style};

/// A page: boards in order, and the words around them.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub title: Option<String>,
    pub author: Option<String>,
    pub scenes: Vec<Scene>,
    /// Loose pieces, which lie beside the boards.
    pub pieces: Vec<Scene>,
    /// Sentences under everything else.
    pub notes: Vec<String>,
}

/// One board and everything on it.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub height: usize,
    pub width: usize,
    /// In reading order. Empty if there are none.
    pub holes: Vec<bool>,
    pub lattice: Lattice,
    /// Later items lie over earlier ones of the same sort.
    pub items: Vec<Item>,
    /// Each of the board's marks in words, for a medium that can't draw it.
    pub marks: Vec<String>,
    /// Lines under the board, for what has no place on it.
    pub footnotes: Vec<String>,
    /// A few words above the board.
    pub caption: Option<String>,
}

/// How the cells are ruled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lattice {
    /// Thin lines in a thick frame.
    #[default]
    Lines,
    Dashes,
    /// A dot on each vertex, and no frame.
    Dots,
    Blank,
    Hexagons,
}

/// Half cells from the top left vertex, as in a [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    pub y: i32,
    pub x: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub glyph: Glyph,
    pub pen: Pen,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Glyph {
    /// Several words stack outwards on a side of the board, and cluster in a cell.
    Text {
        at: Point,
        position: Position,
        words: Vec<String>,
    },
    /// Pencil marks.
    Candidates {
        cell: Point,
        words: Vec<String>,
    },
    Fill(Point),
    /// The half of a cell that holds the corner in a diagonal direction.
    Half {
        cell: Point,
        corner: Direction,
    },
    Diagonal {
        cell: Point,
        rising: bool,
    },
    Symbol {
        symbol: Symbol,
        at: Point,
        position: Position,
        toward: Option<Direction>,
    },
    /// With an arrow's head at its end, if `headed`.
    Line {
        through: Vec<Point>,
        headed: bool,
    },
    /// Along the edge whose middle this is.
    Wall(Point),
    /// Just inside these cells, which are in reading order.
    Outline(Vec<Point>),
    Highlight(Point),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Circle,
    Square,
    Diamond,
    Triangle,
    Star,
    Cross,
    Arrow,
}

/// How a glyph is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pen {
    /// Without one, the glyph and the ink decide.
    pub colour: Option<Colour>,
    pub style: Style,
    pub ink: Ink,
    pub medium: Medium,
    /// The mark that it belongs to, by index into the scene's marks.
    pub mark: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ink {
    /// Printed by the setter.
    #[default]
    Given,
    /// Written in by the solver.
    Found,
    /// The n-th of a row of pale colours, for telling parts apart.
    Tint(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Medium {
    #[default]
    Any,
    Text,
    Picture,
}

impl From<Place> for Point {
    fn from(place: Place) -> Point {
        Point { y: place.y, x: place.x }
    }
}

impl Point {
    pub fn is_centre(self) -> bool {
        self.y & self.x & 1 == 1
    }

    pub fn is_vertex(self) -> bool {
        (self.y | self.x) & 1 == 0
    }

    /// The point that lies `halves` half cells away in a direction.
    pub fn toward(self, way: Direction, halves: i32) -> Point {
        Point { y: self.y + way.down * halves, x: self.x + way.right * halves }
    }

    pub fn midway(self, other: Point) -> Point {
        Point { y: self.y.midpoint(other.y), x: self.x.midpoint(other.x) }
    }
}

/// Clockwise from the top.
pub(super) const WAYS: [Direction; 4] =
    [Direction::UP, Direction::RIGHT, Direction::DOWN, Direction::LEFT];

impl Pen {
    pub fn found() -> Pen {
        Pen { ink: Ink::Found, ..Pen::default() }
    }

    pub fn coloured(self, colour: Colour) -> Pen {
        Pen { colour: Some(colour), ..self }
    }

    pub fn only_in(self, medium: Medium) -> Pen {
        Pen { medium, ..self }
    }
}

impl Scene {
    /// The cells of a board, with nothing on them.
    pub fn empty(board: &Board) -> Scene {
        let (height, width) = (board.height, board.width);
        Scene { height, width, holes: board.holes.clone(), ..Scene::default() }
    }

    pub fn captioned(self, caption: impl Into<String>) -> Scene {
        Scene { caption: Some(caption.into()), ..self }
    }

    pub fn add(&mut self, glyph: Glyph, pen: Pen) {
        self.items.push(Item { glyph, pen });
    }

    /// Writes in the middle of a place.
    pub fn write(&mut self, at: impl Into<Point>, text: impl Into<String>, pen: Pen) {
        let words = vec![text.into()];
        self.add(Glyph::Text { at: at.into(), position: Position::Centre, words }, pen);
    }

    /// Draws the eye to a place of any kind.
    pub fn highlight(&mut self, place: Place, colour: Colour) {
        self.add(Glyph::Highlight(place.into()), Pen::default().coloured(colour));
    }

    /// Pencils in the values that a cell may take.
    pub fn candidates(&mut self, cell: Place, words: Vec<String>) {
        self.add(Glyph::Candidates { cell: cell.into(), words }, Pen::found());
    }

    pub(super) fn has_cell(&self, point: Point) -> bool {
        let (row, column) = ((point.y >> 1) as usize, (point.x >> 1) as usize);
        point.is_centre()
            && row < self.height
            && column < self.width
            && !self.holes.get(row * self.width + column).is_some_and(|&hole| hole)
    }

    /// In reading order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Point> {
        (0..self.height)
            .flat_map(|row| (0..self.width).map(move |column| Place::cell(row, column).into()))
            .filter(|&cell| self.has_cell(cell))
    }

    /// The middles of the edges that have a cell on one side only.
    pub(super) fn frame(&self) -> impl Iterator<Item = Point> {
        self.cells().flat_map(move |cell| {
            let open = WAYS.into_iter().filter(move |&way| !self.has_cell(cell.toward(way, 2)));
            open.map(move |way| cell.toward(way, 1))
        })
    }

    /// The way out of the board, if a point lies beyond just one of its sides.
    pub(super) fn outward(&self, point: Point) -> Option<Direction> {
        let beyond = |at: i32, cells: usize| i32::from(at > 2 * cells as i32) - i32::from(at < 0);
        let way =
            Direction { down: beyond(point.y, self.height), right: beyond(point.x, self.width) };
        ((way.down == 0) != (way.right == 0)).then_some(way)
    }
}

/// The middles of the edges around some cells, which must be in reading order.
pub(super) fn border(cells: &[Point]) -> impl Iterator<Item = Point> {
    cells.iter().flat_map(move |&cell| {
        let open = move |&way: &Direction| cells.binary_search(&cell.toward(way, 2)).is_err();
        WAYS.into_iter().filter(open).map(move |way| cell.toward(way, 1))
    })
}
