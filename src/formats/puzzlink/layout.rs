//! What a `.pzpr` file says: how a genre's links and pzprv3 files are laid out.

use std::ops::Range;

use super::codes::Code;
use super::loose::Loose;
use super::map::Map;
use super::places::Places;
use super::single::Single;

#[derive(Default)]
pub struct Layout<'a> {
    /// The first is the one written.
    pub ids: Vec<&'a str>,
    pub flags: Vec<(&'a str, Flag<'a>)>,
    pub blank: Option<Blank<'a>>,
    pub has_boxes: bool,
    pub is_framed: bool,
    /// The marks that are written as clues on the edge between their cells, each with its token.
    pub edge_marks: Vec<(&'a str, &'a str)>,
    pub link: Vec<Part<'a>>,
    /// Each with the versions that have it.
    pub file: Vec<(Range<usize>, Part<'a>)>,
}

/// What a letter before a link's size stands for.
#[derive(Clone, Copy)]
pub enum Flag<'a> {
    /// It changes only the look.
    Harmless,
    /// A statement to add.
    Source(&'a str),
    /// A rule that the genre lacks, in words.
    Unread(&'a str),
    /// The body is in a code that puzz.link no longer writes.
    OldCode,
    /// Every link has it, unless it is in such a code.
    Always,
}

/// The rule by which puzz.link rejects an answer with nothing in it.
#[derive(Clone, Copy)]
pub struct Blank<'a> {
    pub rule: &'a str,
    /// Whether most numbers rule that answer out, which saves loading the puzzle.
    pub numbers_count: bool,
}

pub enum Part<'a> {
    Block(Block<'a>),
    /// The value of this parameter.
    Number(&'a str),
    /// Straight pieces, whose lengths this parameter lists.
    Fleet(&'a str),
    /// How the rows of a wall of bricks end.
    Courses,
    Single(Single<'a>),
    /// The answer of this layer, as a list of segments.
    Segments(&'a str),
    Loose(Loose<'a>),
    Slash,
    /// A slash, and before it whatever the last part has left over.
    NextSlash,
    MayEnd,
    /// A line that is there only if this flag is set.
    Flag(&'a str),
    /// A line of words, each with its flag.
    Flags(Vec<(&'a str, &'a str)>),
}

/// A value for each of some places.
pub struct Block<'a> {
    /// A file's block has none.
    pub code: Option<Code>,
    /// Pairs of a link's text and a value, which go before the code's own.
    pub spellings: Vec<(&'a str, &'a str)>,
    pub places: Places,
    /// The value that says nothing.
    pub blank: &'a str,
    /// Whether a link may end inside it, leaving the rest blank.
    pub may_end: bool,
    /// Keeps to the places whose clue so far starts with this.
    pub having: Option<&'a str>,
    /// Whether the borders of a file stand among the sides of the frame.
    pub has_frame: bool,
    /// If set, a link has it only where this text announces it, and a slash closes it.
    pub after: Option<&'a str>,
    pub uses: Vec<Use<'a>>,
}

pub enum Use<'a> {
    Clues(Map<'a>),
    Outside(Map<'a>),
    /// `inner` is the library file whose marks are the walls inside a region. With `if_used`, they
    /// count only where a flag has brought that file in.
    Regions {
        /// The values that are walls, as `1`.
        walls: Map<'a>,
        inner: Option<&'a str>,
        if_used: bool,
        /// Whether a wall inside a region may mean something that no rule enforces.
        is_closed: bool,
    },
    /// Unless `any_order`, a mark's cells are in reading order.
    Marks {
        map: Map<'a>,
        from: Option<&'a str>,
        any_order: bool,
    },
    Answer(Answer<'a>),
    /// What the genre lacks, and so must be blank.
    Lacks(String),
}

pub struct Answer<'a> {
    pub layer: &'a str,
    pub map: Map<'a>,
    /// From a clue to the answer that it implies.
    pub givens: Map<'a>,
    pub otherwise: &'a str,
    /// Whether the values are the walls of a tiling.
    pub is_tiling: bool,
    /// A layer whose different values part cells, as a wall does.
    pub by: Option<&'a str>,
    /// A layer whose true cells are each a part by themselves.
    pub alone: Option<&'a str>,
}

/// Among clues, this token is a hole in the grid.
pub const HOLE: &str = "hole";
/// Among clues, this token is a number that no other clue has.
pub const UNUSED: &str = "unused";
/// Among clues, this stands before a number that lacks its arrow, and after what is left of the clue.
pub const NO_ARROW: char = '!';
/// Among marks, this ends the name of one whose cells stand against reading order.
pub const BACKWARDS: char = '<';
/// The mark for a wall inside a region.
pub const WALL: &str = "wall";
/// Among clues, a wall on an edge, whichever way that lies.
pub const GIVEN_WALL: &str = "|";

impl<'a> Layout<'a> {
    pub fn flag(&self, letter: &str) -> Flag<'a> {
        let known = self.flags.iter().find(|(known, _)| *known == letter);
        known.map_or(Flag::Unread("its meaning in this genre is not known"), |&(_, flag)| flag)
    }

    /// The version of the files that are written.
    pub fn version(&self) -> usize {
        let changes = self.file.iter().flat_map(|(versions, _)| [versions.start, versions.end]);
        changes.filter(|&version| version != usize::MAX).max().unwrap_or(0)
    }

    pub fn blocks(&self, version: usize) -> impl Iterator<Item = &Part<'a>> {
        self.file.iter().filter(move |(versions, _)| versions.contains(&version)).map(|it| &it.1)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        self.link.iter().chain(self.file.iter().map(|it| &it.1))
    }

    /// Whether puzz.link has a board of this size. It draws boxes in only some squares.
    pub fn fits(&self, height: usize, width: usize) -> bool {
        !self.has_boxes
            || height == width && (width == 6 || width > 1 && width.isqrt().pow(2) == width)
    }
}

impl Block<'_> {
    /// Whether it holds only what a player has entered.
    pub fn is_players(&self) -> bool {
        self.uses.iter().all(|it| matches!(it, Use::Answer(_)))
    }

    /// Whether it has a value for a place with this clue.
    pub fn covers(&self, clue: Option<&String>) -> bool {
        self.having
            .is_none_or(|start| clue.is_some_and(|it| start == "any" || it.starts_with(start)))
    }

    pub fn outside(&self) -> Option<&Map<'_>> {
        self.uses.iter().find_map(|one| if let Use::Outside(map) = one { Some(map) } else { None })
    }

    pub fn can_spell(&self, value: &str) -> bool {
        self.code.is_none_or(|code| code.write(&[value.into()], &self.spellings).is_ok())
    }
}

impl Answer<'_> {
    /// The token that a value gives, and whether the player entered it. In a tiling, `|` is a wall
    /// that the setter gave.
    pub fn read(&self, value: &str) -> Option<(String, bool)> {
        let token = self.map.ours(value)?;
        let is_entered = !self.is_tiling || token == "#";
        Some((if self.is_tiling && token == GIVEN_WALL { "#".into() } else { token }, is_entered))
    }

    /// The token of a place where the block has nothing.
    pub fn implied(&self, clue: Option<&str>) -> String {
        match clue {
            Some(clue) => self.givens.ours(clue).unwrap_or_else(|| ".".into()),
            None => self.otherwise.into(),
        }
    }
}
