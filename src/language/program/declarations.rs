//! What the files of a puzzle declare, whether or not anything uses it.
//!
//! The file that declares a rule, a layer or a clue pattern is the file of its span.

use puz_base::source::{FileId, Sources, Span};

use super::{DefinitionId, MarkKindId, Role};

#[derive(Clone, Debug, Default)]
pub struct Declarations {
    /// By `FileId`. The user's own file is the first.
    pub files: Vec<DeclaredFile>,
    /// These lists put a used file's declarations before those of the file that uses it.
    pub marks: Vec<DeclaredMark>,
    pub parameters: Vec<DeclaredParameter>,
    /// Each `clue on …` statement.
    pub clue_statements: Vec<Span>,
    pub dropped_rules: Vec<DroppedRule>,
}

#[derive(Clone, Debug)]
pub struct DeclaredFile {
    pub origin: FileOrigin,
    /// The files that it uses directly, each with its `use` statement.
    pub uses: Vec<(FileId, Span)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileOrigin {
    /// The user's file, or one that is used by its path. `Sources` has its name.
    User,
    Prelude,
    /// A file of the library, by the name that `use` takes.
    Library(&'static str),
    /// One `--set NAME=VALUE`.
    Set,
}

/// A `mark` statement. `check::mark_signature` gives its parameters.
#[derive(Clone, Debug)]
pub struct DeclaredMark {
    pub name: String,
    pub statement: Span,
    /// A mark of the library is checked, and has a kind, only if something names it.
    pub kind: Option<MarkKindId>,
    /// Whether its name means another mark in the user's file.
    pub is_hidden: bool,
}

/// A `param` statement.
#[derive(Clone, Debug)]
pub struct DeclaredParameter {
    pub name: String,
    pub statement: Span,
    /// How many arguments it takes: `param value(c)` takes one.
    pub arity: usize,
    /// The setting that replaces its default, if any.
    pub setting: Option<ParameterSetting>,
    /// Its checked value, if it takes no arguments and something reads it.
    pub definition: Option<DefinitionId>,
}

/// `NAME = VALUE`. The origin of its file tells who set it: the library, a user's file or `--set`.
#[derive(Clone, Copy, Debug)]
pub struct ParameterSetting {
    pub statement: Span,
    pub value: Span,
}

#[derive(Clone, Debug)]
pub struct DroppedRule {
    pub sentence: String,
    pub role: Role,
    pub rule: Span,
    /// The `drop rule` statement.
    pub statement: Span,
}

impl Declarations {
    pub fn origin(&self, file: FileId) -> FileOrigin {
        self.files[file.0 as usize].origin
    }

    /// Whether a span lies in what the user wrote, in a file or after `--set`.
    pub fn is_users(&self, span: Span) -> bool {
        matches!(self.origin(span.file), FileOrigin::User | FileOrigin::Set)
    }

    /// The library's files that are in use, directly or not, apart from the prelude.
    pub fn library_files(&self) -> impl Iterator<Item = (FileId, &'static str)> + '_ {
        (0..).map(FileId).zip(&self.files).filter_map(|(id, file)| match file.origin {
            FileOrigin::Library(name) => Some((id, name)),
            _ => None,
        })
    }

    /// Every file that `file` uses, directly or not.
    pub fn used_by(&self, file: FileId) -> Vec<FileId> {
        let mut is_found = vec![false; self.files.len()];
        let (mut found, mut pending) = (Vec::new(), vec![file]);
        while let Some(next) = pending.pop() {
            for &(used, _) in &self.files[next.0 as usize].uses {
                if !std::mem::replace(&mut is_found[used.0 as usize], true) {
                    found.push(used);
                    pending.push(used);
                }
            }
        }
        found
    }

    /// The marks that the user's file can name.
    pub fn offered_marks(&self) -> impl Iterator<Item = &DeclaredMark> {
        self.marks.iter().filter(|mark| !mark.is_hidden)
    }

    /// The declaration of one of the program's kinds of mark.
    pub fn mark(&self, kind: MarkKindId) -> &DeclaredMark {
        self.marks.iter().find(|mark| mark.kind == Some(kind)).expect("every kind is declared")
    }
}

/// A statement's first line without its keyword: `cage(total?, area)`, `stars = 1`.
pub fn headline(sources: &Sources, statement: Span) -> &str {
    let line = sources.text(statement).split(['\n', '\r']).next().unwrap_or_default().trim();
    line.split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim_start())
}

/// The `///` lines directly above a statement, without their slashes.
pub fn documentation(sources: &Sources, statement: Span) -> String {
    let above = &sources.file(statement.file).text[..statement.start as usize];
    let mut lines =
        Vec::from_iter(above.trim_end_matches([' ', '\t']).lines().rev().map_while(doc_line));
    lines.reverse();
    lines.join("\n")
}

/// The `///` lines that open a file, without their slashes. Plain comments may stand above them.
pub fn introduction(text: &str) -> String {
    let is_comment = |line: &&str| {
        line.trim_start_matches('\u{feff}').trim().starts_with("//") && doc_line(line).is_none()
    };
    Vec::from_iter(text.lines().skip_while(is_comment).map_while(doc_line)).join("\n")
}

fn doc_line(line: &str) -> Option<&str> {
    line.trim_start_matches('\u{feff}').trim().strip_prefix("///").map(str::trim)
}
