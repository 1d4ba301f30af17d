//! Gives expressions their meaning and their type.
//!
//! The order of statements doesn't matter, so a definition, a layer, a clue's field or a mark is
//! checked when an expression first needs it. Each of those has a part that keeps the results.

pub mod advice;
mod board;
pub mod call;
mod clue;
mod definition;
pub mod field;
pub mod figure;
pub mod layer;
pub mod mark;
mod merge;
mod name;
mod operator;
mod region_clue;
pub mod scope;
mod stored;
pub mod term;
pub mod types;
mod work;

pub use definition::wrong_count;
use puz_base::budget::Budget;
use puz_base::source::Span;

use super::Checked;
use super::names::{Labels, Names};
use crate::syntax::tree::Name;

pub struct Typer<'a> {
    pub names: &'a Names<'a>,
    pub definitions: definition::Definitions<'a>,
    pub layers: layer::Layers,
    pub clues: clue::Clues,
    pub marks: mark::Marks,
    /// Those that name cells.
    pub labels: Labels<'a>,
    pub work: work::Work<'a>,
}

impl<'a> Typer<'a> {
    pub fn new(names: &'a Names<'a>, budget: &'a Budget) -> Typer<'a> {
        Typer {
            names,
            definitions: definition::Definitions::new(names),
            layers: layer::Layers::new(names),
            clues: clue::Clues::new(names),
            marks: mark::Marks::new(names),
            labels: Labels::default(),
            work: work::Work::new(names.sources, budget),
        }
    }

    /// Checks the declaration `name`, which is needed `at`, unless that leads back to itself.
    fn inside<T>(
        &mut self,
        name: &Name,
        at: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.work.enter(name, at)?;
        let checked = check(self);
        self.work.leave();
        checked
    }
}
