//! Tests of the `puz` command, run as a user would run it.

mod fmt;
mod harness;
mod lsp;
mod manual;
mod play;
mod variants;
