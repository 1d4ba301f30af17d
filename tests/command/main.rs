//! Tests of the `puz` command, run as a user would run it.

mod harness;
mod play;
