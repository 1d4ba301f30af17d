//! The words that may stand at the cursor.

use std::ops::Range;

use puz_language::check::index::Kind;
use puz_language::check::library;
use puz_language::program::introduction;
use rustc_hash::FxHashSet;

use super::Document;
use super::cursor::{Context, Cursor};
use super::lookup::documentation;
use super::words::{Role, WORDS};

#[derive(Clone, Debug)]
pub struct Completion {
    pub word: String,
    pub kind: CompletionKind,
    /// In Markdown.
    pub documentation: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    Genre,
    Value,
    Function,
    Field,
    Symbol,
    Mark,
}

impl Document<'_> {
    /// The word at `offset`, and all that could replace it, the closest first. The editor narrows
    /// them down by what has been typed.
    pub fn completions(&self, offset: usize) -> (Range<usize>, Vec<Completion>) {
        let Some(cursor) = Cursor::at(self.text, offset) else {
            return (offset..offset, Vec::new());
        };
        let mut all = match cursor.context {
            Context::Use => library::names().into_iter().map(genre).collect(),
            _ => self.names(&cursor),
        };
        let mut seen = FxHashSet::default();
        all.retain(|completion| seen.insert(completion.word.clone()));
        (cursor.word, all)
    }

    fn names(&self, cursor: &Cursor) -> Vec<Completion> {
        let anything = [Kind::Let, Kind::Parameter, Kind::Symbol, Kind::Unknown, Kind::Field];
        let (kinds, roles): (&[Kind], &[Role]) = match cursor.context {
            Context::Margin | Context::Use => (&[Kind::Mark, Kind::Parameter], &[Role::Statement]),
            Context::Field => (&[Kind::Field], &[Role::Property]),
            Context::Mark => (&[Kind::Mark], &[]),
            Context::Figure => (&anything, &[Role::Figure, Role::Function, Role::Other]),
            Context::Expression => (&anything, &[Role::Function, Role::Other, Role::Property]),
        };
        let mut all = Vec::new();
        if kinds == anything {
            let locals =
                cursor.locals().into_iter().filter(|token| token.span.range() != cursor.word);
            all.extend(locals.map(|token| Completion {
                word: token.text.into(),
                kind: CompletionKind::Value,
                documentation: String::new(),
            }));
        }
        let (sources, declarations) = self.declarations();
        for declared in declarations.iter().filter(|declared| kinds.contains(&declared.kind)) {
            let after = &sources.file(declared.span.file).text[declared.span.end as usize..];
            let kind = match declared.kind {
                Kind::Mark => CompletionKind::Mark,
                Kind::Field => CompletionKind::Field,
                Kind::Symbol => CompletionKind::Symbol,
                _ if after.starts_with('(') => CompletionKind::Function,
                _ => CompletionKind::Value,
            };
            all.push(Completion {
                word: declared.name.clone(),
                kind,
                documentation: documentation(declared, &sources),
            });
        }
        let in_mark = cursor.context == Context::Expression
            && cursor.tokens.first().is_some_and(|first| first.text == "mark");
        let is_member = |word: &str| {
            in_mark
                && matches!(word, "rule" | "lemma" | "require" | "convention" | "prefer" | "draw")
        };
        for word in WORDS.iter().filter(|word| roles.contains(&word.role) || is_member(word.text)) {
            let kind = match word.role {
                Role::Property => CompletionKind::Field,
                Role::Function => CompletionKind::Function,
                _ => CompletionKind::Keyword,
            };
            all.push(Completion {
                word: word.text.into(),
                kind,
                documentation: word.documentation(),
            });
        }
        all
    }
}

fn genre(name: &str) -> Completion {
    let documentation = introduction(library::source(name).unwrap_or_default());
    Completion { word: name.into(), kind: CompletionKind::Genre, documentation }
}
