//! The rules that a link is read under, and the files of data that lie beside them.

use std::borrow::Cow;

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Files, NoFiles};
use puz_language::check::library;
use puz_language::edit;
use puz_language::puzzle::Puzzle;
use puz_language::syntax;

use crate::unless_faulty;

/// A genre of the library, or a file of the user's.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// The genre's name, or the file's path.
    pub name: &'a str,
    /// The input, beside which a path is looked for.
    pub from: &'a str,
    pub files: &'a dyn Files,
    /// What `--set` gives.
    pub sets: &'a [(String, String)],
}

/// A file that says how another program spells a genre.
pub struct Data {
    pub name: String,
    pub text: Cow<'static, str>,
}

impl<'a> Rules<'a> {
    pub fn of_library(name: &'a str) -> Rules<'a> {
        Rules { name, from: "input", files: &NoFiles, sets: &[] }
    }

    pub(crate) fn genre(&self) -> Option<&'static str> {
        library::resolve(self.name)
    }

    /// As they stand after `use`.
    pub(crate) fn spelt(&self) -> String {
        self.genre().map_or_else(|| edit::quote(self.name), String::from)
    }

    /// The file with this ending that lies beside the rules.
    pub(crate) fn data(&self, ending: &str) -> Option<Data> {
        match self.genre() {
            Some(genre) => Data::of_library(genre, ending),
            None => Data::beside(self.name, self.from, self.files, ending),
        }
    }

    /// `None` if the text has an error.
    pub(crate) fn load(&self, text: String, budget: &Budget) -> Result<Option<Puzzle>, Failure> {
        let loaded = Puzzle::load(self.from, text, self.files, self.sets, budget);
        unless_faulty(loaded.map_err(|(_, failure)| failure))
    }
}

impl Data {
    pub fn of_library(genre: &str, ending: &str) -> Option<Data> {
        let text = library::data(genre, ending)?.into();
        Some(Data { name: format!("library/{genre}{ending}"), text })
    }

    /// The file with this ending beside the user's rules at `path`, as the file `from` names them.
    pub fn beside(path: &str, from: &str, files: &dyn Files, ending: &str) -> Option<Data> {
        let (stem, _) = path.rsplit_once('.')?;
        let (name, text) = files.read(from, &format!("{stem}{ending}")).ok()?;
        // An error quotes the file, so a symbolic link must not lead to any other kind.
        name.ends_with(ending).then(|| Data { name, text: text.into() })
    }

    /// Each starts at the left margin, and indented lines continue it.
    pub fn statements(&self) -> Vec<String> {
        let mut statements: Vec<String> = Vec::new();
        let lines = self.text.trim_start_matches('\u{feff}').lines();
        for line in lines.filter(|it| !it.trim().is_empty() && !it.trim_start().starts_with("//")) {
            match statements.last_mut().filter(|_| line.starts_with(char::is_whitespace)) {
                Some(last) => *last = format!("{last}\n  {}", line.trim()),
                None => statements.push(line.trim().into()),
            }
        }
        statements
    }

    pub fn fault(&self, statement: &str) -> Diagnostic {
        let message = format!("{} can't be read at {}", self.name, super::quoted(statement));
        Diagnostic::new(message).hint("the manual's page on layouts has its statements")
    }
}

/// The first word of a statement, and the rest.
pub fn first_word(statement: &str) -> (&str, &str) {
    let (word, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
    (word, rest.trim())
}

/// The name and the value, if a statement sets a parameter.
pub fn setting(statement: &str) -> Option<(&str, &str)> {
    statement.split_once(" = ").filter(|(name, _)| name.chars().all(syntax::is_letter))
}
