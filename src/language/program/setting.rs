//! The half of a file that describes the board, as written.

use puz_base::source::{FileId, Span};

use super::{MarkKindId, PlaceKind, SymbolId};

/// What the files say of the board, after each has replaced the defaults of those that it uses.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub title: Option<String>,
    pub author: Option<String>,
    pub source: Option<String>,
    /// What an imported puzzle shows or says, and no rule enforces. With any, there is no verdict.
    pub unread: Vec<Setting<String>>,
    pub alphabet: Option<Setting<String>>,
    pub grid: Option<Setting<GridSetting>>,
    pub regions: Option<Setting<RegionSetting>>,
    pub clues: Vec<Setting<CluePicture>>,
    pub pieces: Vec<Setting<PieceSetting>>,
    pub marks: Vec<MarkUse>,
    pub moves: Vec<super::MoveUse>,
    /// Each with the name of its layer, if it gives one.
    pub solutions: Vec<Setting<(Option<String>, Picture)>>,
    /// The same for what a solver has written in so far.
    pub work: Vec<Setting<(Option<String>, Picture)>>,
}

/// `puzzle NAME`, and what stands under it.
#[derive(Clone, Debug)]
pub struct LinkedBoard {
    pub name: String,
    /// The copy of the user's file that its own statements lie in.
    pub file: FileId,
    /// That one, and those that it uses.
    pub files: Vec<FileId>,
    pub settings: Settings,
}

impl LinkedBoard {
    /// What the definitions are called whose bodies speak of a board. No file can write this name.
    pub fn definition_name(board: &str) -> String {
        format!("{board}.")
    }
}

impl Settings {
    /// Whether some picture of clues is for one genre alone.
    pub fn has_clues_by_genre(&self) -> bool {
        self.clues.iter().any(|clues| clues.value.readers.is_some())
    }
}

#[derive(Clone, Debug)]
pub struct Setting<T> {
    pub value: T,
    /// How many `use` statements lie between the user's file and this one, with the library below
    /// all of the user's files. A picture of the board replaces a `grid` that is deeper.
    pub depth: usize,
    /// The whole statement.
    pub span: Span,
}

/// The text between two braces, which only the genre's tokens can read.
#[derive(Clone, Copy, Debug)]
pub struct Picture(pub Span);

#[derive(Clone, Debug)]
pub struct GridSetting {
    pub cells: GridCells,
    pub extent: GridExtent,
}

#[derive(Clone, Debug)]
pub enum GridCells {
    Squares(Squares),
    Hexagons,
    Bricks,
    Triangles,
    /// A periodic tiling, by its name.
    Tiling(String),
    /// The labels of a picture, and the `join`, `row` and `face` statements that name them.
    Points(Vec<Connection>),
}

/// What a grid of squares has added to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Squares {
    /// The right side is joined to the left.
    pub wraps_across: bool,
    /// The bottom is joined to the top.
    pub wraps_down: bool,
    /// Links run to all eight cells.
    pub diagonals: bool,
}

/// A statement that draws between the points of a grid.
#[derive(Clone, Debug)]
pub struct Connection {
    pub what: Between,
    pub groups: Vec<Vec<CellName>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Between {
    Join,
    /// A join that is straight.
    Row,
    Face,
}

#[derive(Clone, Copy, Debug)]
pub enum GridExtent {
    /// The other pictures give it.
    Unsaid,
    Side(u64),
    Size {
        rows: u64,
        columns: u64,
    },
    Picture(Picture),
}

#[derive(Clone, Debug)]
pub enum RegionSetting {
    /// Rows and columns of a box, or the usual shape.
    Boxes(Option<(u64, u64)>),
    Picture(Picture),
    /// `regions = …` with a known list of lists of cells.
    Computed(super::Expression),
    /// `regions = …` with a tiling, which `regions` and `c.region` have been replaced by.
    Tiling(super::LayerId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClueSite {
    Cells,
    Vertices,
    /// On plain squares its picture is twice as fine, and may hold clues of cells and vertices too.
    Edges,
    /// Stands beside `Cells` in a pattern whose token is typed in a cell, but speaks of its region.
    Regions,
    Top,
    Bottom,
    Left,
    Right,
}

impl ClueSite {
    /// The sites whose clues its picture can hold.
    pub fn pictured(&self) -> &[ClueSite] {
        match self {
            ClueSite::Edges => &[ClueSite::Edges, ClueSite::Cells, ClueSite::Vertices],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn place_kind(self) -> PlaceKind {
        match self {
            ClueSite::Cells | ClueSite::Regions => PlaceKind::Cell,
            ClueSite::Edges => PlaceKind::Edge,
            ClueSite::Vertices => PlaceKind::Vertex,
            _ => PlaceKind::Side,
        }
    }
}

#[derive(Clone, Debug)]
pub struct CluePicture {
    pub site: ClueSite,
    pub picture: Picture,
    /// The files whose patterns read it, if it is for one genre alone.
    pub readers: Option<Vec<FileId>>,
}

#[derive(Clone, Debug)]
pub struct PieceSetting {
    pub name: String,
    pub copies: Copies,
    pub picture: Picture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Copies {
    Exactly(u64),
    /// Both ends included.
    Between(u64, u64),
    Any,
}

impl Copies {
    /// The fewest and the most.
    pub fn bounds(self) -> (u64, u64) {
        match self {
            Copies::Exactly(copies) => (copies, copies),
            Copies::Between(least, most) => (least, most),
            Copies::Any => (0, u64::MAX),
        }
    }
}

/// `r3c4`, counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct CellName {
    pub row: u64,
    pub column: u64,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct MarkUse {
    pub kind: MarkKindId,
    pub values: Vec<(MarkValue, Span)>,
    pub groups: Vec<Vec<CellName>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum MarkValue {
    Number(i64),
    Symbol(SymbolId),
    /// `?`
    Absent,
}
