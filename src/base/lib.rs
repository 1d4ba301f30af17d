//! What every phase shares: the budget, the limits, and the sources that diagnostics point into.

pub mod budget;
pub mod digits;
pub mod heap;
pub mod limits;
pub mod ordering;
pub mod source;
pub mod stack;
