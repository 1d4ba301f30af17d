//! The solvers. They know no spans, no cells and no genres.

pub mod cover;
pub mod game;
pub mod houses;
pub mod search;
mod shard;

pub use shard::Shard;
