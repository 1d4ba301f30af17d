//! Cuts a file into statements, looking at little more than how each line starts.

use super::token::{is_letter, is_space, picture_end};
use crate::source::{FileId, Span};

/// The span of each statement, from its first word to the end of its last line of code.
pub fn outline(file: FileId, text: &str) -> Vec<Span> {
    let mut statements: Vec<Span> = Vec::new();
    let mut start = text.len() - text.trim_start_matches('\u{feff}').len();
    while start < text.len() {
        let mut end = line_end(text, start);
        let line = &text[start..end];
        let code = line.trim_start_matches(is_space);
        if !code.is_empty() && !code.starts_with("//") {
            let continues = code.len() < line.len() || code.starts_with([')', ']', '{']);
            if let Some(brace) = opening_brace(code, continues) {
                let (Ok(last) | Err(last)) = picture_end(text, end - code.len() + brace);
                end = line_end(text, last);
            }
            match statements.last_mut() {
                Some(statement) if continues => statement.end = end as u32,
                _ => statements.push(Span::new(file, start, end)),
            }
        }
        start = end + 1;
    }
    statements
}

fn line_end(text: &str, from: usize) -> usize {
    text[from..].find('\n').map_or(text.len(), |length| from + length)
}

/// Where a picture opens: on a statement's first line, or alone at the start of a later one.
fn opening_brace(code: &str, continues: bool) -> Option<usize> {
    if continues {
        return code.starts_with('{').then_some(0);
    }
    let brace = code.find('{')?;
    let before = &code[..brace];
    (!before.contains(['"', '“', '”', '„']) && !before.contains("//")).then_some(brace)
}

/// What a statement declares, if it is one that can wait until something names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Let,
    Property,
    Mark,
}

/// Reads the first words of a statement: what it declares, and under which name.
pub fn heading(statement: &str) -> Option<(Heading, &str)> {
    let word = |text| split_word(str::trim_start_matches(text, is_space));
    let (keyword, rest) = word(statement);
    let (name, rest) = word(rest);
    match (keyword, rest.trim_start_matches(is_space).strip_prefix('.')) {
        _ if name.is_empty() => None,
        ("let", Some(rest)) => Some((Heading::Property, word(rest).0)),
        ("let", None) => Some((Heading::Let, name)),
        ("mark", _) => Some((Heading::Mark, name)),
        _ => None,
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character| !is_letter(character)).unwrap_or(text.len()))
}
