//! What the word at the cursor means, and where that is said.

use std::ops::Range;

use puz_base::source::{FileId, SourceFile, Sources};
use puz_language::check::index::{Declared, Kind};
use puz_language::check::library;
use puz_language::program::{self, introduction};

use super::cursor::{Context, Cursor};
use super::words::{Role, WORDS};
use super::{Document, Location};

/// A statement is quoted only this far.
const QUOTED_LINES: usize = 12;

struct Found {
    /// In Markdown.
    documentation: String,
    location: Option<Location>,
}

impl Document<'_> {
    /// The word at `offset`, and its documentation in Markdown.
    pub fn hover(&self, offset: usize) -> Option<(Range<usize>, String)> {
        let cursor = Cursor::at(self.text, offset)?;
        let documentation = self.look_up(&cursor)?.documentation;
        (!documentation.is_empty()).then_some((cursor.word, documentation))
    }

    pub fn definition(&self, offset: usize) -> Option<Location> {
        self.look_up(&Cursor::at(self.text, offset)?)?.location
    }

    fn look_up(&self, cursor: &Cursor) -> Option<Found> {
        let word = &self.text[cursor.word.clone()];
        let is_called = cursor.next() == "(";
        let built_in = |roles: &[Role]| {
            let found = roles.iter().find_map(|&role| {
                WORDS.iter().find(|known| (known.text, known.role) == (word, role))
            });
            found.map(|known| Found { documentation: known.documentation(), location: None })
        };
        let (sources, declarations) = self.declarations();
        let declared = |kinds: &[Kind]| {
            let named = || declarations.iter().filter(|known| known.name == word);
            let is_here = |known: &&Declared| {
                known.span.file == FileId(0) && known.span.range() == cursor.word
            };
            let known = named()
                .find(is_here)
                .or_else(|| named().find(|known| kinds.contains(&known.kind)))?;
            let location = Some(Location::of(known.span, &sources));
            Some(Found { documentation: documentation(known, &sources), location })
        };
        let local = || {
            let token =
                cursor.locals().into_iter().find(|token| token.text == word && !is_called)?;
            Some(Found {
                documentation: String::new(),
                location: Some(Location::of(token.span, &sources)),
            })
        };
        let field = || declared(&[Kind::Field]).or_else(|| built_in(&[Role::Property]));
        match cursor.context {
            Context::Use => self.used_file(word),
            Context::Margin => built_in(&[Role::Statement]).or_else(|| {
                declared(&[if matches!(cursor.next(), "=" | "(") {
                    Kind::Parameter
                } else {
                    Kind::Mark
                }])
            }),
            Context::Mark => declared(&[Kind::Mark]),
            Context::Field => field(),
            context => (if context == Context::Figure && cursor.next() != "as" {
                built_in(&[Role::Figure])
            } else {
                None
            })
            .or_else(local)
            .or_else(|| declared(&[Kind::Let, Kind::Parameter, Kind::Symbol, Kind::Unknown]))
            .or_else(
                || if is_called { built_in(&[Role::Function]) } else { declared(&[Kind::Field]) },
            )
            .or_else(|| built_in(&[Role::Other, Role::Property, Role::Statement, Role::Function])),
        }
    }

    fn used_file(&self, word: &str) -> Option<Found> {
        let file = match word.strip_prefix('"') {
            Some(path) => {
                // As `use` does, open only a puzzle, so that no other local file can be quoted.
                let is_puzzle = |name: &str| name.to_ascii_lowercase().ends_with(".puz");
                let path = Some(path.trim_end_matches('"')).filter(|path| is_puzzle(path))?;
                let read = self.files.read(self.name, path).ok();
                let (name, text) = read.filter(|(name, _)| is_puzzle(name))?;
                SourceFile { name, text: text.into(), built_in: false }
            }
            None => library::file(word)?,
        };
        let documentation = introduction(&file.text);
        Some(Found { documentation, location: Some(Location { file, range: 0..0 }) })
    }
}

/// A declaration's statement, then the `///` lines above it.
pub fn documentation(declared: &Declared, sources: &Sources) -> String {
    let comment = program::documentation(sources, declared.statement);
    let mut lines: Vec<_> =
        sources.text(declared.statement).lines().take(QUOTED_LINES + 1).collect();
    if let Some(last) = lines.get_mut(QUOTED_LINES) {
        *last = "  …";
    }
    format!("```puz\n{}\n```\n\n{comment}", lines.join("\n")).trim_end().into()
}
