//! What the files declare, and which declaration a name means in each file.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::loader::{File, Item, PRELUDE};
use super::{Checked, Errors};
use crate::program::{ClueField, ClueFieldId, ClueSite, LayerId, Program, SymbolId};
use crate::source::{Diagnostic, Sources, Span};
use crate::syntax::tree::{self, Content, Name, PatternPart, Statement, Term};
use crate::syntax::{Heading, heading};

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

/// How close a declaration is to the file that names it. The built-in names come before `Other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    Own,
    Used,
    Prelude,
    Other,
}

/// One namespace.
#[derive(Default)]
pub struct Table<'a>(FxHashMap<&'a str, SmallVec<[Declaration; 1]>>);

pub struct Definition<'a> {
    pub file: usize,
    pub item: &'a Item,
    /// The `NAME = …` that replaces a parameter's default, and its file.
    pub setting: Option<(usize, &'a tree::Definition)>,
}

/// One place where a pattern names a clue field.
#[derive(Clone, Copy)]
pub struct ClueUse<'a> {
    pub file: usize,
    pub sites: &'a [ClueSite],
    pub kind: Option<&'a Term>,
    pub span: Span,
}

#[derive(Default)]
pub struct Names<'a> {
    files: &'a [File],
    pub values: Table<'a>,
    /// What may follow a dot.
    pub fields: Table<'a>,
    pub mark_names: Table<'a>,
    pub symbols: FxHashMap<&'a str, SymbolId>,
    pub definitions: Vec<Definition<'a>>,
    pub layers: Vec<(usize, Span, &'a tree::Layer)>,
    pub marks: Vec<(usize, &'a Item)>,
    /// By `ClueFieldId`.
    pub clue_uses: Vec<Vec<ClueUse<'a>>>,
    /// In a game, the owner of an empty cell.
    pub nobody: Option<SymbolId>,
}

impl<'a> Table<'a> {
    pub fn all(&self, name: &str) -> &[Declaration] {
        self.0.get(name).map_or(&[], |declarations| declarations)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.0.keys().copied()
    }

    /// The declarations of `name` as the file `from` sees them, the closest first.
    pub fn find(
        &self,
        name: &str,
        from: usize,
        files: &[File],
    ) -> SmallVec<[(Distance, Meaning); 2]> {
        let distance = |file| match file {
            _ if file == from => Distance::Own,
            PRELUDE => Distance::Prelude,
            _ if files[from].includes(file) => Distance::Used,
            _ => Distance::Other,
        };
        let mut found: SmallVec<_> = self
            .all(name)
            .iter()
            .rev()
            .map(|known| (distance(known.file), known.meaning))
            .collect();
        found.sort_by_key(|&(distance, _): &(Distance, Meaning)| distance);
        found
    }

    fn declare(&mut self, name: &'a str, new: Declaration, files: &[File]) -> Checked<()> {
        let known = self.0.entry(name).or_default();
        let clashes = |old: &&Declaration| {
            let may_be_hidden = old.file == PRELUDE
                || files[old.file].built_in
                    && match old.meaning {
                        Meaning::Let(_) => true,
                        Meaning::Mark(_) | Meaning::Symbol(_) => !files[new.file].built_in,
                        _ => false,
                    };
            old.meaning != new.meaning && (old.file == new.file || !may_be_hidden)
        };
        if let Some(old) = known.iter().find(clashes) {
            let hint = match old.meaning {
                Meaning::Param(_) if old.file != new.file => {
                    format!("to set the parameter, write only `{name} = …`")
                }
                _ => "give one of them another name".into(),
            };
            let error = Diagnostic::at(new.span, format!("`{name}` is declared twice"));
            return Err(error.related(old.span, "it is first declared here").hint(hint));
        }
        if !known.last().is_some_and(|old| (old.file, old.meaning) == (new.file, new.meaning)) {
            known.push(new);
        }
        Ok(())
    }
}

impl<'a> Names<'a> {
    /// Notes every declaration, and adds the symbols and clue fields to `program`.
    pub fn gather(
        sources: &'a Sources,
        files: &'a [File],
        program: &mut Program,
        errors: &mut Errors,
    ) -> Names<'a> {
        let mut names = Names { files, clue_uses: vec![Vec::new()], ..Names::default() };
        program.clue_fields.push(ClueField { name: "clue".into(), is_flag: false });
        for (index, file) in files.iter().enumerate() {
            for item in &file.items {
                let declared = match (heading(sources.text(item.span)), item.parsed()) {
                    (Some((kind, name)), _) => {
                        let start = name.as_ptr().addr() - sources.text(item.span).as_ptr().addr();
                        let start = item.span.start as usize + start;
                        let span = Span::new(item.span.file, start, start + name.len());
                        names.heading(kind, name, span, index, item)
                    }
                    (None, Some(statement)) => names.statement(statement, index, item, program),
                    (None, None) => Ok(()),
                };
                errors.keep(declared);
            }
        }
        names
    }

    fn heading(
        &mut self,
        kind: Heading,
        name: &'a str,
        span: Span,
        file: usize,
        item: &'a Item,
    ) -> Checked<()> {
        let meaning = match kind {
            Heading::Mark => {
                self.marks.push((file, item));
                Meaning::Mark(self.marks.len() - 1)
            }
            _ => Meaning::Let(self.add_definition(file, item)),
        };
        let table = match kind {
            Heading::Let => &mut self.values,
            Heading::Property if name == "clue" => return Err(clue_is_taken(span)),
            Heading::Property => &mut self.fields,
            Heading::Mark => &mut self.mark_names,
        };
        table.declare(name, Declaration { file, span, meaning }, self.files)
    }

    fn add_definition(&mut self, file: usize, item: &'a Item) -> usize {
        self.definitions.push(Definition { file, item, setting: None });
        self.definitions.len() - 1
    }

    fn statement(
        &mut self,
        statement: &'a Statement,
        file: usize,
        item: &'a Item,
        program: &mut Program,
    ) -> Checked<()> {
        match statement {
            Statement::Param(tree::Definition { name, .. }) => {
                let meaning = Meaning::Param(self.add_definition(file, item));
                self.values.declare(&name.text, declaration(name, file, meaning), self.files)
            }
            Statement::Symbols(symbols) => self.add_symbols(symbols, file, program),
            Statement::Players(players) => {
                self.add_symbols(players, file, program)?;
                self.nobody = Some(self.add_symbol("nobody", item.span, file, program)?);
                Ok(())
            }
            Statement::Layer(layer) => self.add_layer(layer, file, item.span, program),
            Statement::ClueKinds(sites, patterns) => patterns
                .iter()
                .try_for_each(|pattern| self.add_pattern(pattern, sites, file, program)),
            _ => Ok(()),
        }
    }

    fn add_symbols(
        &mut self,
        names: &'a [Name],
        file: usize,
        program: &mut Program,
    ) -> Checked<()> {
        names
            .iter()
            .try_for_each(|name| self.add_symbol(&name.text, name.span, file, program).map(drop))
    }

    fn add_symbol(
        &mut self,
        name: &'a str,
        span: Span,
        file: usize,
        program: &mut Program,
    ) -> Checked<SymbolId> {
        let symbol = *self.symbols.entry(name).or_insert_with(|| {
            program.symbols.push(name.into());
            SymbolId(program.symbols.len() as u32 - 1)
        });
        let meaning = Meaning::Symbol(symbol);
        self.values.declare(name, Declaration { file, span, meaning }, self.files)?;
        Ok(symbol)
    }

    fn add_layer(
        &mut self,
        layer: &'a tree::Layer,
        file: usize,
        span: Span,
        program: &mut Program,
    ) -> Checked<()> {
        let name = &layer.name;
        if name.text == "clue" {
            return Err(clue_is_taken(name.span));
        }
        let new = declaration(name, file, Meaning::Layer(LayerId(self.layers.len() as u32)));
        self.layers.push((file, span, layer));
        // A layer without places is noted as a field too, so that no two layers share a name.
        self.fields.declare(&name.text, new, self.files)?;
        if layer.places.is_none() || matches!(layer.content, Content::Tiling { .. }) {
            self.values.declare(&name.text, new, self.files)?;
        }
        match &layer.content {
            Content::Symbols(symbols) => self.add_symbols(symbols, file, program),
            _ => Ok(()),
        }
    }

    fn add_pattern(
        &mut self,
        pattern: &'a tree::Pattern,
        sites: &'a [ClueSite],
        file: usize,
        program: &mut Program,
    ) -> Checked<()> {
        let fields = pattern.parts.iter().filter_map(|part| match part {
            PatternPart::Field { name, kind, .. } => Some((name, kind.as_ref(), false)),
            PatternPart::Text(_) => None,
        });
        for (name, kind, is_flag) in
            fields.chain(pattern.flag.iter().map(|flag| (flag, None, true)))
        {
            let field = self.clue_field(&name.text).unwrap_or_else(|| {
                program.clue_fields.push(ClueField { name: name.text.clone(), is_flag });
                self.clue_uses.push(Vec::new());
                ClueFieldId(program.clue_fields.len() as u32 - 1)
            });
            let uses = &mut self.clue_uses[field.index()];
            let refuse =
                |problem| Err(Diagnostic::at(name.span, format!("`{}` {problem}", name.text)));
            if program.clue_fields[field.index()].is_flag != is_flag {
                return refuse("can't be both a clue's field and a flag");
            } else if uses.last().is_some_and(|other| other.span == pattern.span) {
                return refuse("stands twice in this pattern");
            }
            uses.push(ClueUse { file, sites, kind, span: pattern.span });
            if field != ClueFieldId::CLUE {
                let new = declaration(name, file, Meaning::Clue(field));
                self.fields.declare(&name.text, new, self.files)?;
            }
        }
        Ok(())
    }

    pub fn clue_field(&self, name: &str) -> Option<ClueFieldId> {
        let declared = self.fields.all(name).iter().find_map(|known| match known.meaning {
            Meaning::Clue(field) => Some(field),
            _ => None,
        });
        declared.or((name == "clue").then_some(ClueFieldId::CLUE))
    }

    pub fn layer(&self, name: &str) -> Option<LayerId> {
        self.fields.all(name).iter().find_map(|known| match known.meaning {
            Meaning::Layer(layer) => Some(layer),
            _ => None,
        })
    }

    pub fn is_tiling(&self, layer: LayerId) -> bool {
        matches!(self.layers[layer.index()].2.content, Content::Tiling { .. })
    }
}

fn declaration(name: &Name, file: usize, meaning: Meaning) -> Declaration {
    Declaration { file, span: name.span, meaning }
}

fn clue_is_taken(span: Span) -> Diagnostic {
    Diagnostic::at(span, "`clue` is what a picture gives a place").hint("choose another name")
}
