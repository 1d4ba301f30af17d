//! From a puzzle to the problem of an engine.

pub mod ground;
pub mod lower;
pub mod model;
pub mod optimise;
