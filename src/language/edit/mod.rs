//! Makes and changes `.puz` text. Everything that writes such text goes through a [`Document`].
//!
//! An edit touches only its own statement, so comments, layout and line ends stay as they were.
//! What it writes is parsed before it is accepted, so no name, token or text can spill into another
//! statement. This module knows the syntax tree, and nothing of what a rule means.

mod document;
mod picture;
mod statements;
#[cfg(test)]
mod tests;

pub use document::Document;
pub use picture::{Picture, region_labels};
pub use statements::{About, Mark, quote};

pub use crate::syntax::tree::MarkValue;

/// An edit that is refused leaves the document as it was.
pub type Edited = Result<(), puz_base::source::Diagnostic>;
