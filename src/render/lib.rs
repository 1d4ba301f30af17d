//! Puzzles and their answers as text, SVG, PNG, PDF, JSON and bare rows.
//!
//! What is looked at goes through a [`Scene`], made from the `show` and `draw` statements, so that
//! every medium shows the same things. A [`Sheet`] is a page of scenes.

mod answer;
pub mod bare;
pub mod candidates;
mod compose;
mod crowding;
pub mod explanation;
mod fact;
mod figure;
mod heading;
pub mod hint;
mod instance;
pub mod json;
mod path;
mod picture;
pub mod playable;
mod reader;
mod rules;
mod scene;
mod sheet;
mod step;
mod stones;
#[cfg(test)]
mod tests;
mod text;
mod words;

pub use answer::{AnswerLayer, layers, place_kind};
pub use heading::{Heading, heading};
#[cfg(feature = "png")]
pub use picture::png;
#[cfg(feature = "pdf")]
pub use picture::{book, pdf};
pub use picture::{palette, surface, svg};
pub use rules::{own_rules_first, rules_in_words};
pub use scene::{Glyph, Ink, Item, Lattice, Medium, Pen, Scene, Sheet, Symbol, offset};
pub use text::{TextStyle, text};
pub use words::{count_words, printable, stop_words, value_words, verdict};
