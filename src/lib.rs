//! A small language for grid puzzles and games, and a solver for what is written in it.
//!
//! Load a [`Puzzle`] from its text or a link, then solve it, count its solutions or draw it. The
//! module [`request`] has all else that the command does, and [`run`] takes lists of puzzles.
//!
//! ```
//! use puz::{Entry, Format, Options, Puzzle, Status};
//!
//! let text = "
//! use sudoku
//! clues {
//!   1 . . .
//!   . . 3 .
//!   . 4 . .
//!   . . . 2
//! }";
//! let options = Options::default();
//! let puzzle = Puzzle::load(text, &options)?;
//! let answer = puzzle.solve(&options)?;
//!
//! assert_eq!(answer.status(), Status::Unique);
//! assert_eq!(answer.solutions()[0].get("digit", 1, 2), Some(Entry::Number(3)));
//! assert!(answer.render(Format::Text)?.contains("| 1   3 | 2   4 |"));
//! # Ok::<(), puz::Error>(())
//! ```
//!
//! The library reads and writes no files. Its default feature `cli` builds the `puz` command, so a
//! dependent turns that off with `default-features = false`; the feature `png` adds `to_png`.

#![warn(missing_docs)]
// Much is reached only from the command or the page, so it is the build with both that finds dead code.
#![cfg_attr(not(all(feature = "cli", feature = "playground")), allow(dead_code, unused_imports))]

mod app;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod editor;
mod facade;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod play;
#[cfg(feature = "playground")]
#[doc(hidden)]
pub mod playground;
#[cfg(test)]
mod properties;

pub use facade::*;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
