//! A small language for grid puzzles and games, and a solver for what is written in it.

mod board;
mod budget;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod editor;
mod engine;
mod eval;
mod formats;
mod ground;
mod limits;
mod lower;
mod model;
mod play;
mod program;
#[cfg(test)]
mod properties;
mod puzzle;
mod render;
mod source;
mod syntax;
mod tools;
