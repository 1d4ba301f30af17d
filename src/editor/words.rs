//! The documentation of the language's own words, read from the manual's page of them.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Statement,
    Figure,
    Property,
    Function,
    /// A built-in value, or a word inside a statement or an expression.
    Other,
}

#[derive(Debug)]
pub struct Word {
    pub text: &'static str,
    pub role: Role,
    meaning: &'static str,
    example: &'static str,
}

pub static WORDS: LazyLock<Vec<Word>> = LazyLock::new(|| read(include_str!("../../docs/words.md")));

/// A row is ``| `word`, `.property`, `function()` | meaning | `example` |``.
fn read(page: &'static str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut section = "";
    for line in page.lines() {
        section = line.strip_prefix("## ").unwrap_or(section);
        let Some(row) = line.strip_prefix("| `").and_then(|row| row.strip_suffix('|')) else {
            continue;
        };
        let mut columns = row.split(" | ");
        let [names, meaning, example] = [(); 3].map(|()| columns.next().unwrap_or_default());
        for name in names.split('`').step_by(2).filter(|name| !name.is_empty()) {
            let (text, role) = match (name.strip_prefix('.'), name.split_once('('), section) {
                (Some(property), ..) if property != "." => (property, Role::Property),
                (_, Some((function, _)), _) => (function, Role::Function),
                (.., "Statements") => (name, Role::Statement),
                (.., "Figures") => (name, Role::Figure),
                _ => (name, Role::Other),
            };
            if text.starts_with(char::is_alphabetic)
                && !words.last().is_some_and(|last: &Word| (last.text, last.role) == (text, role))
            {
                words.push(Word {
                    text,
                    role,
                    meaning: &row[..names.len() + 3 + meaning.len()],
                    example,
                });
            }
        }
    }
    words
}

impl Word {
    /// In Markdown.
    pub fn documentation(&self) -> String {
        let row = format!("`{}", self.meaning.replacen(" | ", "\n\n", 1).replace("\\|", "|"));
        match self.example.trim_matches(['`', ' ']) {
            "" => row,
            example => format!("{row}\n\n```puz\n{}\n```", example.replace("\\|", "|")),
        }
    }
}
