//! Reads the board of a checked program.

use crate::board::Board;
use crate::program::Program;
use crate::source::Sources;

/// Rules and the board that they speak of.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub sources: Sources,
    pub program: Program,
    pub board: Board,
}
