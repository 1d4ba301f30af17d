//! One namespace, and the order in which a file searches it.
//!
//! The order depends only on which files use which, and never on the order of the `use` lines.

use puz_base::ordering::Order;
use puz_base::source::Span;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::check::load::{File, PRELUDE, are_beside};
use crate::program::{ClueFieldId, LayerId, SymbolId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A `let` or a property, by index into `Names::definitions`.
    Let(usize),
    Param(usize),
    Symbol(SymbolId),
    Layer(LayerId),
    Clue(ClueFieldId),
    /// By index into `Names::marks`.
    Mark(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub file: usize,
    pub span: Span,
    pub meaning: Meaning,
}

/// How far a declaration is from the file that names it. The nearest is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    Own,
    /// In a used file of the user's, which hides the library.
    Used,
    UsedLibrary,
    Prelude,
    /// A word of the language, which no file declares.
    BuiltIn,
    /// In a file that uses this one, as `sudoku` uses `sudoku/cages`.
    Outer,
    Beside,
    /// One of the two files is the library's and the other the user's. So the library sees a
    /// user's name only where it has no declaration of its own, as under a user's copy of a genre.
    Foreign,
}

pub type Candidates = SmallVec<[(Distance, Declaration); 2]>;

#[derive(Default)]
pub struct Table<'a>(FxHashMap<&'a str, SmallVec<[Declaration; 1]>>);

impl<'a> Table<'a> {
    pub fn all(&self, name: &str) -> &[Declaration] {
        self.0.get(name).map_or(&[], |declarations| declarations)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.0.keys().copied()
    }

    /// The declarations of `name` as the file `from` sees them, the nearest first.
    pub fn find(&self, name: &str, from: usize, files: &[File]) -> Candidates {
        let placed = |known: &Declaration| (distance(from, known.file, files), *known);
        let renamed = files[from].renamed(name);
        let is_seen =
            |known: &&Declaration| renamed == name || !matches!(known.meaning, Meaning::Layer(_));
        let mut found: Candidates = self.all(name).iter().filter(is_seen).map(placed).collect();
        if renamed != name {
            let is_layer = |known: &&Declaration| matches!(known.meaning, Meaning::Layer(_));
            found.extend(self.all(renamed).iter().filter(is_layer).map(placed));
        }
        found.retain(|(_, known)| !files[from].is_cut_off_from(&files[known.file]));
        // A file hides what it uses, but of the files that use `from` the innermost is nearest.
        found.order_by_key(|&(distance, known)| match distance {
            Distance::Outer => (distance, known.file),
            _ => (distance, files.len() - known.file),
        });
        found
    }

    /// Adds a declaration, or gives the one that it clashes with.
    pub fn declare(
        &mut self,
        name: &'a str,
        new: Declaration,
        files: &[File],
    ) -> Result<(), Declaration> {
        let known = self.0.entry(name).or_default();
        let clashes = |old: &&Declaration| {
            let is_hidden = may_hide(&new, old, files) || may_hide(old, &new, files);
            let is_allowed = is_hidden || are_apart(old.file, new.file, files);
            old.meaning != new.meaning && (old.file == new.file || !is_allowed)
        };
        if let Some(old) = known.iter().find(clashes) {
            return Err(*old);
        }
        if !known.last().is_some_and(|old| (old.file, old.meaning) == (new.file, new.meaning)) {
            known.push(new);
        }
        Ok(())
    }
}

fn distance(from: usize, to: usize, files: &[File]) -> Distance {
    match to {
        _ if to == from => Distance::Own,
        PRELUDE => Distance::Prelude,
        _ if files[from].includes(to) && files[to].built_in => Distance::UsedLibrary,
        _ if files[from].includes(to) => Distance::Used,
        _ if files[from].built_in != files[to].built_in => Distance::Foreign,
        _ if files[to].includes(from) => Distance::Outer,
        _ => Distance::Beside,
    }
}

/// Whether two files keep their own meanings of a name, as the user can't change it in either.
fn are_apart(one: usize, other: usize, files: &[File]) -> bool {
    let is_fixed = |file: usize| files[file].built_in;
    let is_copy = |file: usize| !files[file].renamings.is_empty();
    files[one].is_cut_off_from(&files[other])
        || are_beside(files, one, other)
            && (is_fixed(one) && is_fixed(other) || is_copy(one) || is_copy(other))
}

/// Whether `outer` may reuse the name of `inner`.
fn may_hide(outer: &Declaration, inner: &Declaration, files: &[File]) -> bool {
    inner.file == PRELUDE
        || files[inner.file].built_in
            && match inner.meaning {
                Meaning::Let(_) | Meaning::Mark(_) => true,
                Meaning::Symbol(_) => !files[outer.file].built_in,
                _ => false,
            }
}

/// The candidates that are as near as `chosen`, and mean something else that it doesn't hide.
pub fn rivals<'c>(
    (distance, chosen): (Distance, Declaration),
    candidates: &'c Candidates,
    files: &'c [File],
) -> impl Iterator<Item = Declaration> + 'c {
    candidates.iter().filter_map(move |&(other_distance, other)| {
        let is_rival = other_distance == distance
            && other.meaning != chosen.meaning
            && files[other.file].built_in == files[chosen.file].built_in
            && are_beside(files, chosen.file, other.file);
        is_rival.then_some(other)
    })
}
