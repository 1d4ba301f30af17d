//! `clue on …`: the patterns of tokens, and the types of their fields.

use super::types::{common, describe, item_of, list_of};
use super::{Checked, Checker};
use crate::program::{
    ClueFieldId, CluePattern, ClueSite, FieldContent, PatternPart, PlaceKind, Type,
};
use crate::source::{Diagnostic, Span};
use crate::syntax::tree::{self, Name, Statement, Term};

pub fn place_kind(site: ClueSite) -> PlaceKind {
    match site {
        ClueSite::Cells => PlaceKind::Cell,
        ClueSite::Vertices => PlaceKind::Vertex,
        _ => PlaceKind::Side,
    }
}

impl<'a> Checker<'a> {
    /// Every pattern with its file and its sites, in the order of the program's.
    pub(super) fn written_patterns(&self) -> Vec<(usize, &'a [ClueSite], &'a tree::Pattern)> {
        let mut all = Vec::new();
        for (file, _, statement) in self.statements() {
            if let Statement::ClueKinds(sites, patterns) = statement {
                all.extend(patterns.iter().map(|pattern| (file, &sites[..], pattern)));
            }
        }
        all
    }

    pub(super) fn clue_patterns(&mut self) {
        for (file, sites, pattern) in self.written_patterns() {
            let checked = self.attempt(|checker| checker.clue_pattern(pattern, sites, file));
            self.program.clue_patterns.extend(checked);
        }
    }

    fn clue_pattern(
        &mut self,
        pattern: &'a tree::Pattern,
        sites: &[ClueSite],
        file: usize,
    ) -> Checked<CluePattern> {
        let mut parts = Vec::new();
        for part in &pattern.parts {
            parts.push(match part {
                tree::PatternPart::Text(text) => PatternPart::Text(text.clone()),
                tree::PatternPart::Field { name, optional, kind } => {
                    let field = self.names.clue_field(&name.text).expect("it was declared here");
                    for &site in sites {
                        self.clue_type(field, place_kind(site), name.span)?;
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
        let content = match (kind.as_name(), self.clue_kinds.get(&kind.span)) {
            (Some("number"), _) => return Ok(FieldContent::Number),
            (Some("numbers"), _) => return Ok(FieldContent::Numbers),
            (Some("arrow"), _) => return Ok(FieldContent::Arrow),
            (_, Some(known)) => return Ok(known.clone()),
            _ => {
                let name = Name { text: self.sources.text(kind.span).into(), span: kind.span };
                self.inside(&name, at, |checker| {
                    checker.values_on_offer(kind, file, "a clue's values")
                })?
            }
        };
        Ok(self.clue_kinds.entry(kind.span).or_insert(FieldContent::OneOf(content)).clone())
    }

    /// The type of a clue's field on a place of this kind, if a pattern gives it there.
    #[inline(never)]
    pub(super) fn clue_type(
        &mut self,
        field: ClueFieldId,
        kind: PlaceKind,
        at: Span,
    ) -> Checked<Option<Type>> {
        let mut found: Option<(Type, Span)> = None;
        for index in 0..self.names.clue_uses[field.index()].len() {
            self.spend(1, at)?;
            let used = self.names.clue_uses[field.index()][index];
            if !used.sites.iter().any(|&site| place_kind(site) == kind) {
                continue;
            } else if self.program.clue_fields[field.index()].is_flag {
                return Ok(Some(Type::Truth));
            }
            let here = match self.field_content(used.kind, used.file, at)? {
                FieldContent::Number => Type::Number,
                FieldContent::Numbers => list_of(Type::Number),
                FieldContent::Arrow => Type::Direction,
                FieldContent::OneOf(values) => {
                    item_of(&values.value_type).cloned().unwrap_or(Type::Nothing)
                }
            };
            let (before, first) = found.unwrap_or((Type::Nothing, used.span));
            let Some(both) = common(&before, &here) else {
                let name = &self.program.clue_fields[field.index()].name;
                return Err(Diagnostic::at(
                    used.span,
                    format!("here `{name}` is {}", describe(&here)),
                )
                .related(first, format!("but here it is {}", describe(&before)))
                .hint("give each a field of its own, as in `\"{size}\" | \"{way: arrow}\"`"));
            };
            found = Some((both, first));
        }
        Ok(found.map(|(value_type, _)| value_type))
    }
}
