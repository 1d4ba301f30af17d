//! The questions that can be asked of a puzzle.

pub mod candidates;
pub mod check;
pub mod count;
pub mod deduce;
pub mod entries;
pub mod explain;
pub mod export;
pub mod generate;
pub mod lemmas;
pub mod list;
pub mod minimize;
pub mod optimum;
#[cfg(test)]
mod setter_tests;
pub mod solve;
mod symmetry;
pub mod unknown;
