//! Text to a tree with spans, and the formatter.
//!
//! `outline` cuts a file into statements without reading them. Each is then parsed by itself, so
//! that one mistake spoils only its statement, and what nobody names need never be parsed:
//! `token` and `layout` turn indentation into signs, pest reads the result by `grammar/puz.pest`,
//! and `statement`, `term`, `pattern` and `figure` build the tree.

mod complaint;
mod figure;
mod format;
mod layout;
mod outline;
mod pattern;
mod reader;
mod statement;
mod term;
mod token;
pub mod tree;

pub use format::format;
pub use outline::{Heading, heading, outline};
pub use statement::{STATEMENT_WORDS, parse};
pub use token::{Token, TokenKind, is_letter, tokens};
