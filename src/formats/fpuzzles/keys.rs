//! What each key of the JSON is in the library.

use Number::*;
use Shape::*;

use crate::draft::Draft;

/// Keys that are `true`, and their library files.
pub const FLAGS: [(&str, &str); 5] = [
    ("diagonal+", "sudoku/positive-diagonal"),
    ("diagonal-", "sudoku/negative-diagonal"),
    ("antiknight", "sudoku/antiknight"),
    ("antiking", "sudoku/antiking"),
    ("disjointgroups", "sudoku/disjoint-groups"),
];

/// The entries of `negative`, and their library files.
pub const NEGATIVES: [(&str, &str); 4] = [
    ("ratio", "sudoku/all-black-dots"),
    ("xv", "sudoku/all-xv"),
    ("difference", "sudoku/all-differences"),
    ("sum", "sudoku/all-sums"),
];

/// Keys that only draw. A script tags the copies that it draws of its own constraints.
pub const COSMETICS: [&str; 5] = ["line", "circle", "rectangle", "text", "cage"];
pub const COPY_TAGS: [&str; 4] =
    ["fromConstraint", "isNewConstraint", "isLLConstraint", "fromRangskSolver"];

/// Keys that are read on their own, or that have no bearing on the solution.
pub const OTHERS: [&str; 19] = [
    "size",
    "title",
    "author",
    "ruleset",
    "grid",
    "solution",
    "nonconsecutive",
    "negative",
    "xv",
    "disabledlogic",
    "truecandidatesoptions",
    "highlightConflicts",
    "successMessage",
    "metadata",
    "metaData",
    "rules",
    "fogofwar",
    "foglight",
    "triggereffect",
];

/// The keys of a cell that are read, or that hold a player's notes.
pub const CELL_KEYS: [&str; 9] = [
    "value",
    "given",
    "givenPencilMarks",
    "region",
    "c",
    "cArray",
    "centerPencilMarks",
    "cornerPencilMarks",
    "highlight",
];

/// Keys that only give a constraint its look.
pub const STYLE_KEYS: [&str; 5] = ["baseC", "outlineC", "fontC", "width", "height"];

/// Whether all black dots are given, and none has the ratio 2. Solvers differ on whether that ratio
/// may then stand without a dot.
pub fn has_unclear_ratios(draft: &Draft) -> bool {
    let dots = || draft.marks.iter().filter(|mark| mark.name == "black_dot");
    draft.uses.iter().any(|used| used.name == NEGATIVES[0].1)
        && dots().next().is_some()
        && dots().all(|dot| !matches!(dot.values[..], [] | [2]))
}

/// A key that lists constraints of one kind.
pub struct Key {
    pub key: &'static str,
    pub mark: &'static str,
    pub shape: Shape,
    pub number: Number,
    /// How to draw it for a player whose page lacks the script that knows this key.
    pub copy: Option<Drawn>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// `{cell}`
    Cell,
    /// `{cells}`
    Cells,
    /// `{cells}`, exactly two.
    Pair,
    /// `{cells, values}`
    Quadruple,
    /// `{cells, cloneCells}`
    Clone,
    /// `{lines}`, each a constraint of its own.
    Lines,
    /// `{cells, lines}`: the bulb, and shafts that start in it.
    Arrow,
    /// `{cell}`, beside a row or column.
    Side,
    /// `{cell, direction, cells}`
    Diagonal,
}

impl Shape {
    /// The keys of an entry, apart from `value`.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Cell | Side => &["cell"],
            Cells | Pair => &["cells"],
            Quadruple => &["cells", "values"],
            Clone => &["cells", "cloneCells"],
            Lines => &["lines"],
            Arrow => &["cells", "lines"],
            Diagonal => &["cell", "cells", "direction"],
        }
    }
}

/// What `value` means.
#[derive(Clone, Copy)]
pub enum Number {
    /// Nothing.
    Unused,
    /// Without it there is no constraint.
    Needed,
    /// Absent or 0 if there is none.
    Optional,
    /// Has this default, for a grid's size, both there and in the library.
    Or(fn(i64) -> i64),
    /// Is always this, for a grid's size, which is the library's default.
    Always(fn(i64) -> i64),
}

#[derive(Clone, Copy)]
pub enum Drawn {
    Line(&'static str),
    Shade(&'static str),
    Text,
}

const fn key(key: &'static str, mark: &'static str, shape: Shape, number: Number) -> Key {
    Key { key, mark, shape, number, copy: None }
}

const fn line(name: &'static str, mark: &'static str, number: Number, colour: &'static str) -> Key {
    Key { copy: Some(Drawn::Line(colour)), ..key(name, mark, Lines, number) }
}

const fn indexer(name: &'static str, mark: &'static str, colour: &'static str) -> Key {
    Key { copy: Some(Drawn::Shade(colour)), ..key(name, mark, Cells, Unused) }
}

const fn labelled(name: &'static str, mark: &'static str, shape: Shape) -> Key {
    Key { copy: Some(Drawn::Text), ..key(name, mark, shape, Needed) }
}

pub const KEYS: &[Key] = &[
    key("odd", "odd", Cell, Unused),
    key("even", "even", Cell, Unused),
    key("maximum", "maximum", Cell, Unused),
    key("minimum", "minimum", Cell, Unused),
    key("killercage", "cage", Cells, Optional),
    key("extraregion", "extra_region", Cells, Unused),
    key("difference", "white_dot", Pair, Or(|_| 1)),
    key("ratio", "black_dot", Pair, Or(|_| 2)),
    labelled("sum", "pair_sum", Pair),
    key("quadruple", "quadruple", Quadruple, Unused),
    key("clone", "clone", Clone, Unused),
    indexer("columnindexer", "column_indexer", "#F4B6B6"),
    indexer("rowindexer", "row_indexer", "#B6D3F4"),
    indexer("boxindexer", "box_indexer", "#BDE8BD"),
    key("thermometer", "thermo", Lines, Unused),
    key("palindrome", "palindrome", Lines, Unused),
    key("betweenline", "between_line", Lines, Unused),
    key("arrow", "arrow", Arrow, Unused),
    line("slowthermometer", "slow_thermo", Unused, "#D8D0C0"),
    line("lockout", "lockout", Always(|size| size / 2), "#9FB4E8"),
    line("renban", "renban", Unused, "#E58FE5"),
    line("whispers", "whisper", Or(|size| (size + 1) / 2), "#6FE06F"),
    line("regionsumline", "region_sum", Unused, "#5CC3F0"),
    line("entropicline", "entropic", Unused, "#FFC39E"),
    line("modularline", "modular", Always(|_| 3), "#4DBDB5"),
    line("nabner", "nabner", Unused, "#D9C64A"),
    line("doublearrow", "double_arrow", Unused, "#B5B5B5"),
    line("zipperline", "zipper", Unused, "#C3A9F0"),
    key("littlekillersum", "little_killer", Diagonal, Needed),
    key("sandwichsum", "sandwich", Side, Needed),
    labelled("xsum", "x_sum", Side),
    labelled("skyscraper", "skyscraper", Side),
];

/// A little killer's directions, as rows down and columns right.
pub const DIAGONALS: [(&str, (isize, isize)); 4] =
    [("UL", (-1, -1)), ("UR", (-1, 1)), ("DL", (1, -1)), ("DR", (1, 1))];
