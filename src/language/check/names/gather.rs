//! Notes every declaration of every file, without checking or even parsing its body.

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Sources, Span};

use super::{ClueUse, Declaration, Meaning, NamedItem, Names, Table, WrittenPattern};
use crate::check::load::{File, Item};
use crate::check::{Checked, Errors};
use crate::program::{ClueField, ClueFieldId, ClueSite, LayerId, SymbolId};
use crate::syntax::tree::{self, Content, Name, PatternPart, Statement};
use crate::syntax::{Heading, heading};

#[derive(Clone, Copy)]
enum Namespace {
    Values,
    Fields,
    Marks,
}

impl<'a> Names<'a> {
    pub fn gather(sources: &'a Sources, files: &'a [File]) -> (Names<'a>, Errors) {
        let mut errors = Errors::default();
        let mut names = Names {
            sources,
            files,
            values: Table::default(),
            fields: Table::default(),
            mark_names: Table::default(),
            symbols: Default::default(),
            symbol_names: Vec::new(),
            definitions: Vec::new(),
            layers: Vec::new(),
            merged_layers: Vec::new(),
            marks: Vec::new(),
            patterns: Vec::new(),
            clue_fields: vec![ClueField { name: "clue".into(), is_flag: false, view: None }],
            clue_uses: vec![Vec::new()],
            boards: Vec::new(),
            nobody: None,
        };
        let own = &files[names.own_file()];
        for item in &own.items {
            let Some(Statement::Board(name, _)) = item.parsed() else { continue };
            if names.boards.iter().any(|(other, _)| other.text == name.text) {
                let message = format!("two puzzles are called `{}`", name.text);
                errors.add(Diagnostic::at(name.span, message).hint("give this one another name"));
            }
            let file = own.uses.iter().find(|(_, statement)| *statement == item.span);
            names.boards.extend(file.map(|&(file, _)| (name, file)));
        }
        for (index, file) in files.iter().enumerate() {
            for item in &file.items {
                let declared = match (heading(sources.text(item.span)), item.parsed()) {
                    (Some((kind, name)), _) => {
                        let start = name.as_ptr().addr() - sources.text(item.span).as_ptr().addr();
                        let start = item.span.start as usize + start;
                        let span = Span::new(item.span.file, start, start + name.len());
                        names.heading(kind, name, span, index, item)
                    }
                    (None, Some(statement)) => names.statement(statement, index, item),
                    (None, None) => Ok(()),
                };
                errors.keep(declared);
            }
        }
        // The first reading of a token is the one that is drawn, whatever the order of `use`.
        names.patterns.order_by_key(|pattern| {
            let file = &files[pattern.file];
            (std::cmp::Reverse(file.depth), &sources.file(file.id).name)
        });
        (names, errors)
    }

    fn declare(&mut self, namespace: Namespace, name: &'a str, new: Declaration) -> Checked<()> {
        let table = match namespace {
            Namespace::Values => &mut self.values,
            Namespace::Fields => &mut self.fields,
            Namespace::Marks => &mut self.mark_names,
        };
        let Err(old) = table.declare(name, new, self.files) else { return Ok(()) };
        // The user can mend only their own declaration.
        let (old, new) = if self.is_built_in(new.span) && !self.is_built_in(old.span) {
            (new, old)
        } else {
            (old, new)
        };
        let hint = match old.meaning {
            _ if self.is_built_in(new.span) => {
                format!(
                    "if it is a layer, rename it: add `with {name} as other_{name}` to its `use`"
                )
            }
            Meaning::Param(_) if old.file != new.file => {
                format!("to set the parameter, write only `{name} = …`")
            }
            _ => "give one of them another name".into(),
        };
        let error = Diagnostic::at(new.span, format!("`{name}` is declared twice"));
        Err(self.blame_use(error.related(old.span, "it is first declared here").hint(hint)))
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
                self.marks.push(NamedItem { name, file, item });
                Meaning::Mark(self.marks.len() - 1)
            }
            _ => Meaning::Let(self.add_definition(name, file, item)),
        };
        let namespace = match kind {
            Heading::Let => Namespace::Values,
            Heading::Property if name == "clue" => return Err(clue_is_taken(span)),
            Heading::Property => Namespace::Fields,
            Heading::Mark => Namespace::Marks,
        };
        self.declare(namespace, name, Declaration { file, span, meaning })
    }

    fn add_definition(&mut self, name: &'a str, file: usize, item: &'a Item) -> usize {
        self.definitions.push(NamedItem { name, file, item });
        self.definitions.len() - 1
    }

    fn statement(&mut self, statement: &'a Statement, file: usize, item: &'a Item) -> Checked<()> {
        match statement {
            Statement::Param(tree::Definition { name, .. }) => {
                let meaning = Meaning::Param(self.add_definition(&name.text, file, item));
                self.declare(Namespace::Values, &name.text, declaration(name, file, meaning))
            }
            Statement::Shape(name, _) => self.add_symbols(std::slice::from_ref(name), file),
            Statement::Symbols(symbols) => self.add_symbols(symbols, file),
            Statement::Players(players) => {
                self.add_symbols(players, file)?;
                self.nobody = Some(self.add_symbol("nobody", item.span, file)?);
                Ok(())
            }
            Statement::Layer(layer) => self.add_layer(layer, file, item.span),
            Statement::ClueKinds(sites, patterns) => {
                patterns.iter().try_for_each(|pattern| self.add_pattern(pattern, sites, file))
            }
            _ => Ok(()),
        }
    }

    fn add_symbols(&mut self, names: &'a [Name], file: usize) -> Checked<()> {
        names.iter().try_for_each(|name| self.add_symbol(&name.text, name.span, file).map(drop))
    }

    fn add_symbol(&mut self, name: &'a str, span: Span, file: usize) -> Checked<SymbolId> {
        let symbol = *self.symbols.entry(name).or_insert_with(|| {
            self.symbol_names.push(name);
            SymbolId(self.symbol_names.len() as u32 - 1)
        });
        let meaning = Meaning::Symbol(symbol);
        self.declare(Namespace::Values, name, Declaration { file, span, meaning })?;
        Ok(symbol)
    }

    fn add_layer(&mut self, layer: &'a tree::Layer, file: usize, span: Span) -> Checked<()> {
        let name = self.files[file].renamed(&layer.name.text);
        if name == "clue" {
            let span = self.use_of(file).filter(|_| layer.name.text != name);
            return Err(clue_is_taken(span.unwrap_or(layer.name.span)));
        }
        let is_from_elsewhere =
            |_: &LayerId| self.fields.all(name).iter().all(|known| known.file != file);
        let id = match self.layer(name, file).filter(is_from_elsewhere) {
            Some(id) => {
                self.merged_layers[id.index()].push((file, span, layer));
                id
            }
            None => {
                self.layers.push((file, span, layer));
                self.merged_layers.push(Vec::new());
                LayerId(self.layers.len() as u32 - 1)
            }
        };
        let new = declaration(&layer.name, file, Meaning::Layer(id));
        // A layer without places is noted as a field too, so that no two layers share a name.
        self.declare(Namespace::Fields, name, new)?;
        if layer.places.is_none() || matches!(layer.content, Content::Tiling { .. }) {
            self.declare(Namespace::Values, name, new)?;
        }
        match &layer.content {
            Content::Symbols(symbols) => self.add_symbols(symbols, file),
            _ => Ok(()),
        }
    }

    fn add_pattern(
        &mut self,
        pattern: &'a tree::Pattern,
        sites: &'a [ClueSite],
        file: usize,
    ) -> Checked<()> {
        self.patterns.push(WrittenPattern { file, sites, pattern });
        let fields = pattern.parts.iter().filter_map(|part| match part {
            PatternPart::Field { name, kind, .. } => Some((name, kind.as_ref(), false)),
            PatternPart::Text(_) => None,
        });
        for (name, kind, is_flag) in
            fields.chain(pattern.flag.iter().map(|flag| (flag, None, true)))
        {
            let field = self.clue_field(&name.text).unwrap_or_else(|| {
                self.clue_fields.push(ClueField { name: name.text.clone(), is_flag, view: None });
                self.clue_uses.push(Vec::new());
                ClueFieldId(self.clue_fields.len() as u32 - 1)
            });
            let uses = &mut self.clue_uses[field.index()];
            let refuse =
                |problem| Err(Diagnostic::at(name.span, format!("`{}` {problem}", name.text)));
            if self.clue_fields[field.index()].is_flag != is_flag {
                return refuse("can't be both a clue's field and a flag");
            } else if uses.last().is_some_and(|other| other.span == pattern.span) {
                return refuse("stands twice in this pattern");
            }
            uses.push(ClueUse { file, sites, kind, span: pattern.span });
            if field != ClueFieldId::CLUE {
                let new = declaration(name, file, Meaning::Clue(field));
                self.declare(Namespace::Fields, &name.text, new)?;
            }
        }
        Ok(())
    }
}

fn declaration(name: &Name, file: usize, meaning: Meaning) -> Declaration {
    Declaration { file, span: name.span, meaning }
}

fn clue_is_taken(span: Span) -> Diagnostic {
    Diagnostic::at(span, "`clue` is what a picture gives a place").hint("choose another name")
}
