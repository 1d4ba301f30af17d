//! From text to a checked puzzle, and what its rules mean.

pub mod board;
pub mod check;
pub mod edit;
pub mod eval;
pub mod grid;
pub mod program;
pub mod puzzle;
pub mod syntax;
