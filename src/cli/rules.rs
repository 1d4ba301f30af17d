//! The arguments of the subcommands that start from rules rather than from a puzzle.

use std::path::Path;

use super::Session;
use crate::check::library;
use crate::source::{Diagnostic, closest};

pub fn size(text: &str) -> Result<(u64, u64), &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = rows.trim().parse().ok().zip(columns.trim().parse().ok());
    size.ok_or("write rows and columns, such as 6x7")
}

impl Session {
    /// The name and the text of a file, or of one that only uses a genre of the library.
    pub fn genre_or_file(&self, argument: &Path) -> Result<(String, String), Diagnostic> {
        let typed = argument.to_string_lossy();
        if !argument.is_file() && library::source(&typed).is_some() {
            return Ok((format!("<{typed}>"), format!("use {typed}\n")));
        }
        let mut opened = self.open(argument).map_err(|diagnostic| {
            match closest(&typed, library::names().iter().map(|name| &**name)) {
                Some(near) => diagnostic.hint(format!("did you mean `{near}`?")),
                None => diagnostic,
            }
        })?;
        let text = opened.read_all()?;
        Ok((opened.name, text))
    }
}
