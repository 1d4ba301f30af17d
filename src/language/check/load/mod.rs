//! The files of a puzzle, cut into statements, and how they are related by `use`.

mod loader;
mod renaming;

use std::cell::OnceCell;

pub use loader::files;
use puz_base::ordering::Order;
use puz_base::source::{FileId, Sources, Span};
use renaming::Renamings;

use super::Checked;
use crate::program::{DeclaredFile, FileOrigin};
use crate::syntax;
use crate::syntax::tree::Statement;

/// The prelude's index among the files. Every other file stands after all that it uses.
pub const PRELUDE: usize = 0;

pub struct File {
    pub id: FileId,
    pub origin: FileOrigin,
    pub built_in: bool,
    pub items: Vec<Item>,
    /// The longest chain of `use` from the user's file to this one. The library gives defaults,
    /// so its files count as deeper than all of the user's.
    pub depth: usize,
    /// The files that it uses directly, each with its `use` statement.
    pub uses: Vec<(usize, Span)>,
    /// The linked board that it belongs to. Each has its own copy of every file that it uses.
    pub board: Option<usize>,
    /// The layers that `use … with` has renamed: each name in this file, and in the puzzle.
    pub renamings: Renamings,
    /// For each file before this one, whether this one uses it, directly or not.
    reaches: Vec<bool>,
}

/// A statement. A built-in `let` or `mark` is parsed only when something names it.
pub struct Item {
    pub span: Span,
    statement: OnceCell<Box<Statement>>,
}

impl File {
    /// Whether the two belong to different linked boards, and so know nothing of each other.
    pub fn is_cut_off_from(&self, other: &File) -> bool {
        self.board.zip(other.board).is_some_and(|(own, other)| own != other)
    }

    /// What the puzzle calls the layer that this file calls `name`.
    pub fn renamed<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamings.get(name).unwrap_or(name)
    }

    /// Whether this file uses the other, directly or not.
    pub fn includes(&self, other: usize) -> bool {
        self.reaches.get(other).is_some_and(|&reached| reached)
    }
}

/// Whether two files are only used beside each other: neither uses the other.
pub fn are_beside(files: &[File], one: usize, other: usize) -> bool {
    one != other && !files[one].includes(other) && !files[other].includes(one)
}

/// Each file's origin and what it uses, by `FileId`.
pub fn declared_files(files: &[File]) -> Vec<DeclaredFile> {
    let mut by_id = Vec::from_iter(files);
    by_id.order_by_key(|file| file.id);
    Vec::from_iter(by_id.into_iter().map(|file| DeclaredFile {
        origin: file.origin,
        uses: file.uses.iter().map(|&(used, statement)| (files[used].id, statement)).collect(),
    }))
}

impl Item {
    pub fn parsed(&self) -> Option<&Statement> {
        self.statement.get().map(|statement| &**statement)
    }

    pub fn parse(&self, sources: &Sources) -> Checked<&Statement> {
        if let Some(statement) = self.parsed() {
            return Ok(statement);
        }
        let statement = syntax::parse(&sources.file(self.span.file).text, self.span)?;
        Ok(self.statement.get_or_init(|| statement.into()))
    }
}
