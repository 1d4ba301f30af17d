//! What an editor asks about a file: its mistakes, and the words around the cursor.
//!
//! Offsets are bytes into the file's text. `position` turns them into lines and columns.

mod complete;
mod cursor;
mod lookup;
pub mod position;
mod problems;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

pub use complete::CompletionKind;
use puz_base::budget::Budget;
use puz_base::source::{Files, SourceFile, Sources, Span};
use puz_language::check::index::{Declared, declarations};

/// A file as it stands in the editor.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub files: &'a dyn Files,
    pub budget: &'a Budget,
}

/// A place in any file.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: SourceFile,
    pub range: Range<usize>,
}

impl Location {
    fn of(span: Span, sources: &Sources) -> Location {
        Location { file: sources.file(span.file).clone(), range: span.range() }
    }
}

impl Document<'_> {
    fn declarations(&self) -> (Sources, Vec<Declared>) {
        let mut sources = Sources::default();
        let declared =
            declarations(self.name, self.text.into(), self.files, &mut sources, self.budget);
        (sources, declared)
    }
}
