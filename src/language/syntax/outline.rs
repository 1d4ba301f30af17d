//! Finds where statements start: at each line of code that is not indented beyond the margin.

use puz_base::source::{FileId, Span};

use super::grammar::{self, Rule};
use super::token::{indentation, is_letter, is_space};
use super::tree::Name;

/// The span of each statement, from its first word to the end of its last line of code.
///
/// The margin is that of the first line of code, so a file may be indented as a whole. If a later
/// line stands further left, the first is at fault, and its span starts with its indentation.
pub fn outline(file: FileId, text: &str) -> Vec<Span> {
    cut(file, text, None).or_else(|| cut(file, text, Some(""))).unwrap_or_default()
}

/// The name and the statements of a linked board, if that is what a statement is.
pub fn linked_board(source: &str, statement: Span) -> Option<(Name, Vec<Span>)> {
    let code = &source[statement.range()];
    let (first, body) = code.split_once('\n').unwrap_or((code, ""));
    let name = board_name(first)?;
    // A mark that is called `puzzle` may go on in the next line.
    if skip_spaces(body).starts_with(|it: char| it.is_ascii_digit() || ":,?-".contains(it)) {
        return None;
    }
    let span = |start: usize, end: usize| {
        Span::new(statement.file, statement.start as usize + start, statement.start as usize + end)
    };
    let below = first.len() + 1;
    let inner = outline(statement.file, body).into_iter();
    let inner = inner.map(|it| span(below + it.start as usize, below + it.end as usize));
    let name = Name { text: name.as_str().into(), span: span(name.start(), name.end()) };
    Some((name, inner.collect()))
}

fn board_name(line: &str) -> Option<pest::Span<'_>> {
    line.strip_prefix("puzzle").filter(|rest| rest.starts_with(is_space))?;
    Some(grammar::run(Rule::board_heading, line).ok()?.into_inner().next()?.as_span())
}

/// Nothing if a line starts left of the margin.
fn cut<'a>(file: FileId, text: &'a str, mut margin: Option<&'a str>) -> Option<Vec<Span>> {
    let mut statements: Vec<Span> = Vec::new();
    let mut start = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut is_in_board = false;
    while start < text.len() {
        let mut end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let line = &text[start..end];
        let code = skip_spaces(line);
        if !matches!(code.as_bytes(), [] | [b'/', b'/', ..]) {
            let (blank, first) = (&line[..line.len() - code.len()], code.as_bytes()[0]);
            let is_indented = match *margin.get_or_insert(blank) {
                "" => Some(!blank.is_empty()),
                margin => indentation(blank, margin).map(|indent| indent > 0),
            };
            let continues = matches!(first, b')' | b']' | b'{') || is_indented?;
            // A picture opens on a statement's first line, or at the start of a later one.
            is_in_board = if continues { is_in_board } else { board_name(code).is_some() };
            if first == b'{' || (!continues || is_in_board) && code.contains('{') {
                let with_picture = grammar::run(Rule::line, &text[start..]);
                end = with_picture.map_or(end, |line| start + line.as_str().len());
            }
            let from = if is_indented == Some(false) { start + blank.len() } else { start };
            match statements.last_mut() {
                Some(statement) if continues => statement.end = end as u32,
                _ => statements.push(Span::new(file, from, end)),
            }
        }
        start = end + 1;
    }
    Some(statements)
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
    let statement = skip_spaces(statement);
    let (kind, rest) = match statement.strip_prefix("let") {
        Some(rest) => (Heading::Let, rest),
        None => (Heading::Mark, statement.strip_prefix("mark")?),
    };
    let spaced = skip_spaces(rest);
    let (name, after) = split_word(spaced);
    match skip_spaces(after).strip_prefix('.') {
        _ if name.is_empty() || spaced.len() == rest.len() => None,
        Some(field) if kind == Heading::Let => {
            Some((Heading::Property, split_word(skip_spaces(field)).0))
        }
        _ => Some((kind, name)),
    }
}

// Every start-up runs these over all of a genre's files, so they pass over ASCII byte by byte.

fn skip_spaces(text: &str) -> &str {
    match text.trim_ascii_start() {
        rest if rest.as_bytes().first().is_none_or(u8::is_ascii_graphic) => rest,
        rest => rest.trim_start_matches(is_space),
    }
}

fn split_word(text: &str) -> (&str, &str) {
    let end = text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    let end = end.filter(|&end| text.as_bytes()[end].is_ascii());
    text.split_at(end.or_else(|| text.find(|it| !is_letter(it))).unwrap_or(text.len()))
}
