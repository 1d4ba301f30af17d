//! `clue on …`: the patterns of tokens, the types of their fields, and which file sees which.
//!
//! Each file's patterns read a token for themselves. A file sees its own reading, and those of the
//! files that it uses or that use it, but not that of a genre which is only used beside it. Where
//! that leaves a reading out, the file's expressions get a *view*: a field of its own, which the
//! board fills from the other readings alone.

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Typer;
use super::types::{common, describe, item_type, list_of};
use crate::check::Checked;
use crate::check::build::{expression, literal};
use crate::check::load::are_beside;
use crate::check::names::{ClueUse, Names, WrittenPattern};
use crate::program::{
    ClueField, ClueFieldId, CluePattern, ClueSite, ClueView, ExpressionKind, FieldContent, Literal,
    PatternPart, PlaceKind, Type,
};
use crate::syntax::tree::{self, Name, Term};

pub struct Clues {
    /// The declared fields, and then the views.
    pub fields: Vec<ClueField>,
    /// The lists of values that have been checked, by where they are written.
    contents: FxHashMap<Span, FieldContent>,
}

impl Clues {
    pub fn new(names: &Names) -> Clues {
        Clues { fields: names.clue_fields.clone(), contents: FxHashMap::default() }
    }

    /// The field that holds `of` as the patterns of `files` give it.
    pub(super) fn view(
        &mut self,
        of: Option<ClueFieldId>,
        files: &[usize],
        of_regions: Option<bool>,
        names: &Names,
    ) -> ClueFieldId {
        let mut files = Vec::from_iter(files.iter().map(|&file| names.files[file].id));
        files.order_by(Ord::cmp);
        files.dedup();
        let view = Some(ClueView { of, files, of_regions });
        let index = self.fields.iter().position(|field| field.view == view).unwrap_or_else(|| {
            let whole = &self.fields[of.unwrap_or(ClueFieldId::CLUE).index()];
            let (name, is_flag) = (whole.name.clone(), whole.is_flag || of.is_none());
            self.fields.push(ClueField { name, is_flag, view });
            self.fields.len() - 1
        });
        ClueFieldId(index as u32)
    }
}

fn has_kind(sites: &[ClueSite], kind: PlaceKind) -> bool {
    sites.iter().any(|&site| site.place_kind() == kind)
}

impl Names<'_> {
    /// Keeps the items that the file `from` sees, and tells whether any was removed. A file that
    /// has no clues of its own to mean sees them all.
    pub fn keep_seen<T>(&self, items: &mut Vec<T>, from: usize, file: fn(&T) -> usize) -> bool {
        let is_seen = |item: &T| !are_beside(self.files, from, file(item));
        let before = items.len();
        if items.iter().any(is_seen) {
            items.retain(is_seen);
        }
        items.len() < before
    }
}

impl<'a> Typer<'a> {
    pub fn clue_pattern(&mut self, written: WrittenPattern<'a>) -> Checked<CluePattern> {
        let WrittenPattern { file, sites, pattern } = written;
        let mut parts = Vec::new();
        for part in &pattern.parts {
            parts.push(match part {
                tree::PatternPart::Text(text) => PatternPart::Text(text.clone()),
                tree::PatternPart::Field { name, optional, kind } => {
                    let field = self.names.clue_field(&name.text).expect("it was declared here");
                    for &site in sites {
                        self.clue_field(field, site.place_kind(), file, name.span)?;
                    }
                    let holds = self.field_content(kind.as_ref(), file, name.span)?;
                    PatternPart::Field { field, holds, optional: *optional }
                }
            });
        }
        let flag = pattern.flag.as_ref().and_then(|flag| self.names.clue_field(&flag.text));
        Ok(CluePattern { sites: sites.to_vec(), parts, flag, span: pattern.span })
    }

    fn field_content(
        &mut self,
        kind: Option<&'a Term>,
        file: usize,
        at: Span,
    ) -> Checked<FieldContent> {
        let Some(kind) = kind else { return Ok(FieldContent::Number) };
        let content = match (kind.as_name(), self.clues.contents.get(&kind.span)) {
            (Some("number"), _) => return Ok(FieldContent::Number),
            (Some("numbers"), _) => return Ok(FieldContent::Numbers),
            (Some("arrow"), _) => return Ok(FieldContent::Arrow),
            (_, Some(known)) => return Ok(known.clone()),
            (Some(word), _)
                if self.names.values.all(word).is_empty()
                    && let Some(content) = self.yielding_content(word, kind.span) =>
            {
                return Ok(content);
            }
            _ => {
                let text = self.names.sources.text(kind.span).into();
                self.inside(&Name { text, span: kind.span }, at, |typer| {
                    typer.values_on_offer(kind, file, "a clue's values")
                })?
            }
        };
        Ok(self.clues.contents.entry(kind.span).or_insert(FieldContent::OneOf(content)).clone())
    }

    /// The kinds of field that give way to a list of the same name.
    fn yielding_content(&self, word: &str, span: Span) -> Option<FieldContent> {
        Some(match word {
            "arrows" => FieldContent::Arrows,
            "pattern" => FieldContent::Pattern,
            "text" => FieldContent::Text,
            "shape" => {
                let names = self.names.statements().filter_map(|(.., statement)| match statement {
                    tree::Statement::Shape(name, _) => Some(self.names.symbols[name.text.as_str()]),
                    _ => None,
                });
                let names = names.map(|symbol| literal(Literal::Symbol(symbol), span)).collect();
                FieldContent::OneOf(expression(
                    ExpressionKind::List(names),
                    list_of(Type::Symbol),
                    span,
                ))
            }
            _ => return None,
        })
    }

    /// The field that `has clue` asks for, in `file` and on a place of this kind.
    #[inline(never)]
    pub(super) fn any_clue(
        &mut self,
        kind: PlaceKind,
        file: usize,
        at: Span,
    ) -> Checked<ClueFieldId> {
        self.work.spend(self.names.patterns.len(), at)?;
        let patterns = self.names.patterns.iter().filter(|it| has_kind(it.sites, kind));
        let of_regions =
            patterns.clone().any(|it| it.sites.contains(&ClueSite::Regions)).then_some(false);
        let mut files = Vec::from_iter(patterns.map(|pattern| pattern.file));
        let is_partial = self.names.keep_seen(&mut files, file, |&file| file);
        Ok(if is_partial || of_regions.is_some() {
            self.clues.view(None, &files, of_regions, self.names)
        } else {
            ClueFieldId::CLUE
        })
    }

    /// A clue's field as `file` sees it on a place of this kind, with its type, if a pattern
    /// gives it there.
    #[inline(never)]
    pub(super) fn clue_field(
        &mut self,
        field: ClueFieldId,
        kind: PlaceKind,
        file: usize,
        at: Span,
    ) -> Checked<Option<(ClueFieldId, Type)>> {
        let uses = &self.names.clue_uses[field.index()];
        self.work.spend(uses.len(), at)?;
        let mut uses = Vec::from_iter(uses.iter().copied().filter(|it| has_kind(it.sites, kind)));
        let of_regions =
            uses.extract_if(.., |it| it.sites.contains(&ClueSite::Regions)).last().map(|_| false);
        let is_partial =
            self.names.keep_seen(&mut uses, file, |used| used.file) || of_regions.is_some();
        let value_type = match () {
            _ if uses.is_empty() => return Ok(None),
            _ if self.clues.fields[field.index()].is_flag => Type::Truth,
            _ => self.common_type(field, &uses, at)?,
        };
        if !is_partial {
            return Ok(Some((field, value_type)));
        }
        let files = Vec::from_iter(uses.iter().map(|used| used.file));
        Ok(Some((self.clues.view(Some(field), &files, of_regions, self.names), value_type)))
    }

    pub(super) fn common_type(
        &mut self,
        field: ClueFieldId,
        uses: &[ClueUse<'a>],
        at: Span,
    ) -> Checked<Type> {
        let mut before = Type::Nothing;
        for used in uses {
            let here = match self.field_content(used.kind, used.file, at)? {
                FieldContent::Number => Type::Number,
                FieldContent::Numbers | FieldContent::Text => list_of(Type::Number),
                FieldContent::Arrows => list_of(Type::Direction),
                FieldContent::Pattern => Type::Text,
                FieldContent::Arrow => Type::Direction,
                FieldContent::OneOf(values) => item_type(&values.value_type),
            };
            let Some(both) = common(&before, &here) else {
                let name = &self.clues.fields[field.index()].name;
                let here = format!("here `{name}` is {}", describe(&here));
                let error = match self.names.is_built_in(used.span) {
                    true => Diagnostic::at(at, format!("`{name}` has two types in these genres"))
                        .related(used.span, here),
                    false => Diagnostic::at(used.span, here),
                };
                return Err(error
                    .related(uses[0].span, format!("but here it is {}", describe(&before)))
                    .hint("give each a field of its own, as in `\"{size}\" | \"{way: arrow}\"`"));
            };
            before = both;
        }
        Ok(before)
    }
}
