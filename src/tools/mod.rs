//! The questions that can be asked of a puzzle.

pub mod check;
pub mod count;
pub mod list;
pub mod solve;
mod symmetry;
