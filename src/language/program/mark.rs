//! The kinds of mark.

use super::Expression;

#[derive(Clone, Debug)]
pub struct MarkKind {
    pub name: String,
    /// They are the first locals of the mark's rules and drawings.
    pub parameters: Vec<MarkParameter>,
}

#[derive(Clone, Debug)]
pub struct MarkParameter {
    pub name: String,
    pub takes: MarkArgument,
    pub optional: bool,
    /// A known value, with no locals, for when the mark leaves it out or writes `?`.
    pub default: Option<Expression>,
}

/// The first three are written before a mark's colon, and the rest after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkArgument {
    Number,
    /// All the numbers that remain.
    Numbers,
    /// A symbol.
    Word,
    /// The next cell.
    Cell,
    /// The next cell, which lies just outside the grid and is still of type cell.
    Outside,
    /// The next cell, which lies just outside a row or column, as that side.
    Side,
    /// The rest of the current group.
    Cells,
    /// All the groups that remain.
    Groups,
}
