//! The reference meaning of a program: what each expression is worth on a known board.
//!
//! It is kept plain, and shares no logic with the lowering, so that it can judge the engines.

mod builtin;
mod columns;
mod distance;
mod evaluator;
mod fault;
mod field;
mod filling;
mod graph;
mod lines;
mod list;
mod loops;
mod outline;
mod pattern;
mod place;
mod rules;
mod shapes;
#[cfg(test)]
mod tests;
mod walk;
mod written;

pub use builtin::apply;
pub use evaluator::Evaluator;
pub use fault::{Fault, Reason, Undefined};
pub use field::{has_clue, known_field};
pub use pattern::Pattern;
pub use rules::{Breach, Broken};
pub use written::{Wanted, wanted_items};
