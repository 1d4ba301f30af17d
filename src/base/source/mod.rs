//! Source texts, places in them, and what can be said about those places.

mod diagnostic;

use std::borrow::Cow;

pub use diagnostic::{Diagnostic, Failure, closest};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A range of bytes in one source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, start: usize, end: usize) -> Span {
        Span { file, start: start as u32, end: end as u32 }
    }

    pub fn to(self, other: Span) -> Span {
        Span { end: other.end, ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: Cow<'static, str>,
    /// Whether it comes from the built-in library.
    pub built_in: bool,
}

/// Every file of one puzzle. The user's own file is the first.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
}

impl Sources {
    pub fn add(&mut self, file: SourceFile) -> FileId {
        self.files.push(file);
        FileId(self.files.len() as u32 - 1)
    }

    pub fn file(&self, file: FileId) -> &SourceFile {
        &self.files[file.0 as usize]
    }

    /// Whether a span lies in these texts, between two characters.
    pub fn holds(&self, span: Span) -> bool {
        self.files
            .get(span.file.0 as usize)
            .is_some_and(|file| file.text.get(span.range()).is_some())
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }

    /// Where a span starts, both counted from 1, the column in characters.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        let before = &self.file(span.file).text[..span.start as usize];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

/// How `use "file.puz"` reaches a file. The library does no I/O of its own.
pub trait Files {
    /// Reads `path` as written in the file named `from`.
    ///
    /// Gives the file's own name, which is the same however it is reached, and its text.
    /// The error is a sentence for the user.
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String>;
}

/// For text that has no folder around it.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _from: &str, _path: &str) -> Result<(String, String), String> {
        Err("only the built-in library can be used here".into())
    }
}
