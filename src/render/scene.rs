//! What is to be drawn, said once for text, SVG and PNG.

use std::sync::Arc;

use puz_language::board::{Board, Direction, Place};
pub use puz_language::grid::Point;
use puz_language::grid::{Grid, Spot};
use puz_language::program::{Colour, Position, Style};
use rustc_hash::FxHashSet;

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
    pub grid: Arc<Grid>,
    /// Cells that are drawn as holes.
    pub left_out: FxHashSet<Place>,
    pub lattice: Lattice,
    /// Later items lie over earlier ones of the same sort.
    pub items: Vec<Item>,
    /// A game's pieces of several filled cells, each in reading order.
    pub pieces: Vec<Vec<Place>>,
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
    /// Squares drawn as hexagons, each row half a cell to the right of the one above.
    Hexagons,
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
    /// Along an edge, or across a link.
    Wall(Place),
    /// Just inside these cells, which are in reading order.
    Outline(Vec<Place>),
    Highlight(Place),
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

/// Clockwise from the top.
pub(super) const WAYS: [Direction; 4] =
    [Direction::UP, Direction::RIGHT, Direction::DOWN, Direction::LEFT];

impl Pen {
    pub fn found() -> Pen {
        Pen { ink: Ink::Found, ..Pen::default() }
    }

    pub(crate) fn coloured(self, colour: Colour) -> Pen {
        Pen { colour: Some(colour), ..self }
    }

    pub fn only_in(self, medium: Medium) -> Pen {
        Pen { medium, ..self }
    }

    /// Whether a shape shows the paper inside it.
    pub fn is_hollow(self) -> bool {
        self.style.thick || matches!(self.colour, None | Some(Colour::White))
    }
}

impl Scene {
    /// The cells of a board, with nothing on them.
    pub fn empty(board: &Board) -> Scene {
        Scene { grid: board.grid.clone(), ..Scene::default() }
    }

    pub fn captioned(self, caption: impl Into<String>) -> Scene {
        Scene { caption: Some(caption.into()), ..self }
    }

    pub fn add(&mut self, glyph: Glyph, pen: Pen) {
        self.items.push(Item { glyph, pen });
    }

    /// Writes in the middle of a place.
    pub fn write(&mut self, at: Place, text: impl Into<String>, pen: Pen) {
        let words = vec![text.into()];
        self.add(Glyph::Text { at: self.grid.point(at), position: Position::Centre, words }, pen);
    }

    /// Draws the eye to a place of any kind.
    pub fn highlight(&mut self, place: Place, colour: Colour) {
        self.add(Glyph::Highlight(place), Pen::default().coloured(colour));
    }

    /// Pencils in the values that a cell may take.
    pub fn candidates(&mut self, cell: Place, words: Vec<String>) {
        self.add(Glyph::Candidates { cell: self.grid.point(cell), words }, Pen::found());
    }

    /// What a picture of this scene has, and one of the other lacks.
    pub fn items_beyond(&self, other: &Scene) -> Vec<Item> {
        let mut theirs = other.items.iter().peekable();
        let is_new =
            |item: &&Item| theirs.next_if_eq(item).is_none() && !other.items.contains(item);
        self.items
            .iter()
            .filter(is_new)
            .filter(|it| it.pen.medium != Medium::Text)
            .cloned()
            .collect()
    }

    /// Gives a cell its ground.
    pub(super) fn fill(&mut self, cell: Place, pen: Pen) {
        self.add(Glyph::Fill(self.grid.point(cell)), pen);
    }

    pub fn shows(&self, cell: Place) -> bool {
        self.grid.cell_index(cell).is_some() && !self.left_out.contains(&cell)
    }

    /// Whether a point is the centre of a cell that is shown.
    pub(super) fn has_cell(&self, point: Point) -> bool {
        self.grid.cell_at(point).is_some_and(|cell| self.shows(cell))
    }

    /// Whether a point is where a cell's centre is, or would be.
    pub(super) fn is_centre(&self, point: Point) -> bool {
        self.grid.cell_at(point).is_some()
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = Place> {
        self.grid.cells().filter(|cell| !self.left_out.contains(cell))
    }

    /// The edges that have a cell on one side only.
    pub(super) fn frame(&self) -> impl Iterator<Item = Place> {
        let limits = self.cells().flat_map(|cell| self.grid.boundary(cell));
        limits.filter(|(_, beyond)| !beyond.is_some_and(|it| self.shows(it))).map(|(edge, _)| edge)
    }

    /// The frame and the seams, for a page that can't show a board as joined to itself.
    pub fn rim(&self) -> Vec<Place> {
        let limits = self.cells().flat_map(|cell| self.grid.boundary(cell));
        let is_outer = |&(edge, beyond): &(Place, Option<Place>)| {
            self.grid.is_seam(edge) || !beyond.is_some_and(|it| self.shows(it))
        };
        limits.filter(is_outer).map(|(edge, _)| edge).collect()
    }

    /// The edges between two cells, or on a graph the links.
    pub(super) fn rulings(&self) -> impl Iterator<Item = Place> {
        self.cells().flat_map(move |cell| {
            let is_later = move |beyond: Place| beyond > cell && self.shows(beyond);
            self.grid.boundary(cell).filter(move |it| it.1.is_some_and(is_later)).map(|it| it.0)
        })
    }
}

/// Which way from the centre a position lies.
pub fn offset(position: Position) -> Spot {
    let (x, y) = match position {
        Position::Centre | Position::Text => (0.0, 0.0),
        Position::Corner | Position::TopLeft => (-1.0, -1.0),
        Position::Top => (0.0, -1.0),
        Position::TopRight => (1.0, -1.0),
        Position::Left => (-1.0, 0.0),
        Position::Right => (1.0, 0.0),
        Position::BottomLeft => (-1.0, 1.0),
        Position::Bottom => (0.0, 1.0),
        Position::BottomRight => (1.0, 1.0),
    };
    Spot { x, y }
}

/// The edges around some cells, which must be in reading order.
pub(super) fn border(grid: &Grid, cells: &[Place]) -> Vec<Place> {
    let is_inside = |cell| cells.binary_search(&cell).is_ok();
    let limits = cells.iter().flat_map(|&cell| grid.boundary(cell));
    limits.filter(|(_, beyond)| !beyond.is_some_and(is_inside)).map(|(edge, _)| edge).collect()
}
