//! Tests of the `puz` command, run as a user would run it.

mod convert;
mod fmt;
mod harness;
mod layers;
mod lsp;
mod manual;
mod play;
mod variants;
