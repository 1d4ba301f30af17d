//! Tells a format from its content.

use crate::source::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Puz,
    /// Any of the plain-text forms, with one puzzle or many.
    Sudoku,
    Non,
    Dlx,
    Puzzlink,
    /// JSON or a link.
    Fpuzzles,
    Sudokupad,
}

impl Format {
    pub const NAMES: [(&str, Format); 7] = [
        ("puz", Format::Puz),
        ("sudoku", Format::Sudoku),
        ("non", Format::Non),
        ("dlx", Format::Dlx),
        ("puzzlink", Format::Puzzlink),
        ("fpuzzles", Format::Fpuzzles),
        ("sudokupad", Format::Sudokupad),
    ];
}

/// Whether an argument is a link rather than a file's name.
pub fn is_link(_argument: &str) -> bool {
    unimplemented!()
}

/// Says what a file is, if it is not text at all.
pub fn refuse_binary(_head: &str) -> Result<(), Diagnostic> {
    unimplemented!()
}

/// The format of the text that starts with `head`. The file's `name` only settles doubts.
pub fn detect(_name: &str, _head: &str) -> Format {
    unimplemented!()
}
