//! Tests of the `puz` command, run as a user would run it.

mod boards;
mod check;
mod convert;
mod drawing;
mod errors;
mod examples;
mod files;
mod fmt;
mod gallery;
mod harness;
mod layers;
mod lsp;
mod manual;
mod play;
mod results;
mod statuses;
mod variants;
