//! What the files declare, and which declaration a name means in each file.

mod gather;
mod labels;
pub mod suggest;
mod table;

pub use labels::Labels;
use puz_base::source::{Diagnostic, FileId, Sources, Span};
use rustc_hash::FxHashMap;
pub use table::{Declaration, Distance, Meaning, Table, rivals};

use super::Checked;
use super::load::{File, Item};
use super::terms::call;
use crate::program::{ClueField, ClueFieldId, ClueSite, FileOrigin, LayerId, SymbolId};
use crate::syntax::tree::{self, Content, Statement, Term};

/// A `let`, a property, a `param` or a `mark`, which may not have been parsed yet.
#[derive(Clone, Copy)]
pub struct NamedItem<'a> {
    pub name: &'a str,
    pub file: usize,
    pub item: &'a Item,
}

/// One alternative of a `clue on …` statement.
#[derive(Clone, Copy)]
pub struct WrittenPattern<'a> {
    pub file: usize,
    pub sites: &'a [ClueSite],
    pub pattern: &'a tree::Pattern,
}

/// One place where a pattern names a clue field.
#[derive(Clone, Copy)]
pub struct ClueUse<'a> {
    pub file: usize,
    pub sites: &'a [ClueSite],
    pub kind: Option<&'a Term>,
    pub span: Span,
}

/// Nothing here changes once it is gathered.
pub struct Names<'a> {
    pub sources: &'a Sources,
    pub files: &'a [File],
    pub values: Table<'a>,
    /// What may follow a dot.
    pub fields: Table<'a>,
    pub mark_names: Table<'a>,
    pub symbols: FxHashMap<&'a str, SymbolId>,
    /// By `SymbolId`.
    pub symbol_names: Vec<&'a str>,
    pub definitions: Vec<NamedItem<'a>>,
    /// By `LayerId`, each with its file and its statement.
    pub layers: Vec<(usize, Span, &'a tree::Layer)>,
    /// By `LayerId`: the further declarations of its name, in other files.
    pub merged_layers: Vec<Vec<(usize, Span, &'a tree::Layer)>>,
    pub marks: Vec<NamedItem<'a>>,
    /// In the order of the program's patterns.
    pub patterns: Vec<WrittenPattern<'a>>,
    /// Both by `ClueFieldId`.
    pub clue_fields: Vec<ClueField>,
    pub clue_uses: Vec<Vec<ClueUse<'a>>>,
    /// Each linked board's name and file.
    pub boards: Vec<(&'a tree::Name, usize)>,
    /// In a game, the owner of an empty cell.
    pub nobody: Option<SymbolId>,
}

impl<'a> Names<'a> {
    /// Each statement that has been parsed, with its file and span. A used file's come first.
    pub fn statements(&self) -> impl Iterator<Item = (usize, Span, &'a Statement)> + use<'a> {
        self.files.iter().enumerate().flat_map(|(index, file)| {
            file.items.iter().filter_map(move |item| Some((index, item.span, item.parsed()?)))
        })
    }

    /// The index of the user's own file.
    pub fn own_file(&self) -> usize {
        self.files.iter().position(|file| file.id == FileId(0)).expect("it is always loaded")
    }

    pub fn is_built_in(&self, span: Span) -> bool {
        self.sources.file(span.file).built_in
    }

    /// The statement of a `let`, a property or a `param`.
    pub fn definition(&self, index: usize) -> Checked<&'a tree::Definition> {
        match self.definitions[index].item.parse(self.sources)? {
            Statement::Let(written) | Statement::Property(written) | Statement::Param(written) => {
                Ok(written)
            }
            _ => unreachable!("its heading says that it is a definition"),
        }
    }

    /// The statement of a declared mark, and its file.
    pub fn mark(&self, index: usize) -> Checked<(usize, &'a tree::Mark)> {
        let NamedItem { file, item, .. } = self.marks[index];
        match item.parse(self.sources)? {
            Statement::Mark(mark) => Ok((file, mark)),
            _ => unreachable!("its heading says that it is a mark"),
        }
    }

    /// What the files declare `name` to be, unless a word of the language is nearer.
    /// A function and a value don't hide each other.
    pub fn value(
        &self,
        name: &str,
        at: Span,
        file: usize,
        is_called: bool,
    ) -> Checked<Option<(Distance, Meaning)>> {
        let mut found = table::Candidates::new();
        for (distance, known) in self.values.find(name, file, self.files) {
            let is_function = match known.meaning {
                Meaning::Let(index) | Meaning::Param(index) => {
                    !self.definition(index)?.parameters.is_empty()
                }
                _ => false,
            };
            let is_hidden = distance > Distance::BuiltIn && call::is_word(name, is_called);
            found.extend((is_function == is_called && !is_hidden).then_some((distance, known)));
        }
        self.nearest(name, at, &found)
    }

    /// The index of the mark that `name` means in a file.
    pub fn mark_named(&self, name: &str, at: Span, file: usize) -> Checked<Option<usize>> {
        Ok(match self.nearest(name, at, &self.mark_names.find(name, file, self.files))? {
            Some((_, Meaning::Mark(index))) => Some(index),
            _ => None,
        })
    }

    fn nearest(
        &self,
        name: &str,
        at: Span,
        found: &table::Candidates,
    ) -> Checked<Option<(Distance, Meaning)>> {
        let Some(&(distance, chosen)) = found.first() else { return Ok(None) };
        match rivals((distance, chosen), found, self.files).next() {
            Some(rival) => Err(ambiguity(name, at, [rival, chosen])),
            None => Ok(Some((distance, chosen.meaning))),
        }
    }

    pub fn symbol(&self, word: &str, span: Span) -> Checked<SymbolId> {
        self.symbols.get(word).copied().ok_or_else(|| self.unknown_symbol(word, span))
    }

    pub fn clue_field(&self, name: &str) -> Option<ClueFieldId> {
        let declared = self.fields.all(name).iter().find_map(|known| match known.meaning {
            Meaning::Clue(field) => Some(field),
            _ => None,
        });
        declared.or((name == "clue").then_some(ClueFieldId::CLUE))
    }

    /// The layer that the puzzle calls `name`, on the board of a file.
    pub fn layer(&self, name: &str, file: usize) -> Option<LayerId> {
        self.fields.all(name).iter().find_map(|known| match known.meaning {
            Meaning::Layer(layer) if self.files[known.file].board == self.files[file].board => {
                Some(layer)
            }
            _ => None,
        })
    }

    pub fn is_tiling(&self, layer: LayerId) -> bool {
        matches!(self.layers[layer.index()].2.content, Content::Tiling { .. })
    }

    /// A name of a file's, after that of its linked board: `west.digit`.
    pub fn qualified(&self, name: &str, file: usize) -> String {
        let board = self.files[file].board.map(|board| &self.boards[board].0.text);
        board.map_or_else(|| name.into(), |board| format!("{board}.{name}"))
    }

    /// The statement of the user's own file that brings a file in.
    pub fn use_of(&self, file: usize) -> Option<Span> {
        let user = self.files[file].board.map_or(self.own_file(), |board| self.boards[board].1);
        let mut uses = self.files[user].uses.iter().rev();
        Some(uses.find(|&&(used, _)| used == file || self.files[used].includes(file))?.1)
    }

    /// Moves an error that lies in the library to the user's `use` that brought that file in.
    #[cold]
    pub fn blame_use(&self, error: Diagnostic) -> Diagnostic {
        let Some(span) = error.span.filter(|&span| self.is_built_in(span)) else { return error };
        let inner = self.files.iter().position(|file| file.id == span.file).unwrap_or_default();
        let users = self.files.iter().rev().filter(|file| file.origin == FileOrigin::User);
        let statement = users.flat_map(|file| file.uses.iter().rev()).find(|&&(used, _)| {
            self.files[used].built_in && (used == inner || self.files[used].includes(inner))
        });
        match statement {
            Some(&(_, statement)) => Diagnostic { span: Some(statement), ..error }
                .related(span, "the `use` brings this in"),
            None => error,
        }
    }
}

#[cold]
pub fn ambiguity(name: &str, at: Span, [one, other]: [Declaration; 2]) -> Diagnostic {
    Diagnostic::at(at, format!("two files declare `{name}`, and neither uses the other"))
        .related(one.span, "one declares it here")
        .related(other.span, "the other declares it here")
        .hint(format!("declare `{name}` in your own file, to say what you mean by it"))
}
