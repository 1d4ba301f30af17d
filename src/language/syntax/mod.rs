//! Text to a tree with spans, and the formatter.
//!
//! `grammar/puz.pest` is the language. Only indentation is read here first: `outline` finds the
//! lines at the margin, and `layout` marks the indented bodies. pest is then given one statement at
//! a time, so that a mistake spoils only its statement, and a part of the library that nobody names
//! is never parsed. `statement` chooses the builder that makes the tree, and `complaint` words a
//! failure.

mod board;
mod complaint;
mod figure;
mod format;
mod game;
mod grammar;
mod hints;
mod layout;
mod outline;
mod pattern;
mod reader;
mod statement;
mod term;
#[cfg(test)]
mod tests;
mod token;
pub mod tree;

pub use complaint::nested_board;
pub use format::{format, format_part};
pub use outline::{Heading, heading, outline};
pub use statement::{STATEMENT_WORDS, parse};
pub use token::{Token, TokenKind, is_letter, tokens};
