//! What one line is, and where its cells are.

use std::ops::Range;

use super::{BadLine, LARGEST_SIZE, box_height, size_of};
use crate::source::{Diagnostic, FileId, Span};

/// Longer than any identifier or checksum that stands beside a puzzle.
const LONG_FIELD: usize = 65;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Blank,
    /// A comment, or part of a frame.
    Ignored,
    /// A title, a header or a trailer.
    Words,
    /// The word with which online judges end a list.
    End,
    /// Few enough cells to be one row.
    Row,
    /// Too many cells for a row.
    Whole,
    TooLong,
}

#[derive(Debug)]
pub struct Line {
    pub number: usize,
    pub text: String,
    pub kind: Kind,
    /// An empty range is an empty cell of a spreadsheet.
    pub cells: Vec<Range<usize>>,
    pub spaced: bool,
    pub after_blank: bool,
}

impl Line {
    /// `column` is the field that a CSV header has named as the puzzle.
    pub fn new(number: usize, text: String, column: Option<usize>) -> Line {
        let mut line = Line::unread(number, text, Kind::Row);
        line.kind = line.classify(column);
        line
    }

    pub fn unread(number: usize, text: String, kind: Kind) -> Line {
        Line { number, text, kind, cells: Vec::new(), spaced: false, after_blank: false }
    }

    pub fn tokens(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &self.text[cell.clone()])
    }

    /// The character, if this could be a ruling as well as a row of blanks.
    pub fn ruling_character(&self) -> Option<&str> {
        let first = self.tokens().next().filter(|first| ["-", "*", "_"].contains(first))?;
        self.tokens().all(|token| token == first).then_some(first)
    }

    /// If this is a CSV header, which of its fields holds the puzzle.
    pub fn puzzle_column(&self) -> Option<usize> {
        const NAMES: [&str; 7] =
            ["puzzle", "puzzles", "quiz", "quizzes", "question", "grid", "board"];
        let names = self.text.split([',', ';', '\t']).map(|name| name.trim().trim_matches('"'));
        let is_puzzle = |name: &str| NAMES.iter().any(|known| name.eq_ignore_ascii_case(known));
        names.clone().nth(1).and_then(|_| names.clone().position(is_puzzle))
    }

    pub fn fault(&self, message: String, hint: impl Into<String>) -> BadLine {
        let cells = self.cells.first().zip(self.cells.last());
        let range = cells.map_or(0..self.text.len(), |(first, last)| first.start..last.end);
        self.fault_at(range, message, hint)
    }

    pub fn fault_at(&self, at: Range<usize>, message: String, hint: impl Into<String>) -> BadLine {
        let span = Span::new(FileId(0), at.start, at.end);
        let diagnostic = Diagnostic::at(span, message).hint(hint);
        BadLine { line: self.number, text: self.text.clone(), diagnostic }
    }

    fn classify(&mut self, column: Option<usize>) -> Kind {
        let trimmed = self.text.trim_matches(is_space);
        if trimmed.is_empty() {
            let tabs = self.text.matches('\t').count();
            if ![4, 6, 8, 9, 12, 16, 25].contains(&(tabs + 1)) {
                return Kind::Blank;
            }
        } else if trimmed.eq_ignore_ascii_case("end") {
            return Kind::End;
        } else if trimmed.starts_with('#') || trimmed.starts_with("//") || is_ruling(trimmed) {
            return Kind::Ignored;
        } else if trimmed.contains("://") && !trimmed.starts_with(is_plain_cell) {
            return Kind::Words;
        }
        let body = self.puzzle_field(column).unwrap_or_else(|| array_body(&self.text));
        self.find_cells(body);
        match self.cells.len() {
            0 => Kind::Ignored,
            _ if self.is_prose() => Kind::Words,
            1..=LARGEST_SIZE => Kind::Row,
            _ => Kind::Whole,
        }
    }

    /// The puzzle, where it is one field among identifiers, ratings and solutions.
    fn puzzle_field(&self, column: Option<usize>) -> Option<Range<usize>> {
        let text = &self.text;
        if let Some(field) = column.and_then(|column| delimited(text, 0..text.len()).nth(column)) {
            return Some(field)
                .filter(|field| field.len() >= 16)
                .filter(|_| text.contains(is_delimiter));
        }
        let fields = words(text, 0..text.len(), |c| is_space(c) || is_delimiter(c) || c == '"');
        let plain = |field: &Range<usize>| text[field.clone()].chars().all(is_plain_cell);
        let has_blank =
            |field: &Range<usize>| text[field.clone()].contains(['.', '0', '-', '_', '*']);
        let long = fields.clone().find(|field| field.len() >= LONG_FIELD);
        let puzzle = long.or_else(|| {
            let mut short = fields.clone().filter(|field| field.len() >= 16);
            short.find(|field| size_of(field.len()).is_some() && plain(field))
        })?;
        let as_long = fields.filter(|field| field.len() == puzzle.len());
        as_long.into_iter().find(has_blank).or(Some(puzzle))
    }

    fn find_cells(&mut self, body: Range<usize>) {
        let text = &self.text;
        if text[body.clone()].contains(is_delimiter) {
            let mut fields: Vec<_> = delimited(text, body.clone()).collect();
            drop_margins(&mut fields);
            if fields.len() > 3 && is_spaced(text, &fields) {
                (self.cells, self.spaced) = (fields, true);
                return;
            }
        }
        let groups: Vec<_> = words(text, body, is_separator).collect();
        self.spaced = groups.len() > 1 && is_spaced(text, &groups);
        if self.spaced {
            self.cells = groups;
            return;
        }
        for group in groups {
            let characters = text[group.clone()].char_indices();
            self.cells.extend(
                characters.map(|(at, c)| group.start + at..group.start + at + c.len_utf8()),
            );
        }
    }

    fn is_prose(&self) -> bool {
        let cells = self.cells.len();
        let characters = || self.tokens().filter(|token| !is_blank(token)).flat_map(str::chars);
        let letters = || characters().filter(|c| c.is_alphabetic());
        let count = letters().count();
        let one_case =
            letters().all(|c| c.is_ascii_uppercase()) || letters().all(|c| c.is_ascii_lowercase());
        if cells >= 10 && (one_case || cells >= 100) {
            let size = size_of(cells).filter(|_| cells > LARGEST_SIZE).unwrap_or(cells);
            let in_range =
                |c: char| c.to_digit(36).is_some_and(|value| (value as usize) < 10 + size);
            let blanks = self.tokens().filter(|token| is_blank(token) || *token == "0").count();
            if blanks * 8 >= cells || box_height(size).is_some() && letters().all(in_range) {
                return false;
            }
        }
        count * 3 >= cells || count >= 2 && !one_case && cells <= LARGEST_SIZE
    }
}

/// Whether a token is a blank in every alphabet that lacks an X. `0` may be a value.
pub fn is_blank(token: &str) -> bool {
    matches!(
        token,
        "" | "." | "*" | "-" | "_" | "x" | "X" | "×" | "·" | "–" | "-1" | "null" | "None"
    )
}

/// Whether a token lists several digits as pencil marks do.
pub fn is_pencilled(token: &str) -> bool {
    token.len() > 1
        && token.bytes().all(|byte| matches!(byte, b'1'..=b'9'))
        && token.as_bytes().is_sorted_by(|a, b| a < b)
}

/// Whether each group is one cell, rather than a run of cells.
fn is_spaced(text: &str, groups: &[Range<usize>]) -> bool {
    let count = groups.len();
    let size = if count > LARGEST_SIZE { count.isqrt() } else { count };
    let is_number =
        |token: &str| token.len() == 2 && token.bytes().all(|byte| byte.is_ascii_digit());
    let fits_pencil =
        |token: &str| is_pencilled(token) && (size > 4 || token.bytes().all(|byte| byte <= b'4'));
    groups.iter().map(|group| &text[group.clone()]).all(|token| {
        token.chars().count() == 1
            || is_blank(token)
            || size >= 8 && is_number(token)
            || (4..=9).contains(&size) && fits_pencil(token)
    })
}

/// Drops the empty fields that indentation or a last delimiter leave around a full row.
fn drop_margins(fields: &mut Vec<Range<usize>>) {
    let start = fields.iter().take_while(|field| field.start == field.end).count();
    let filled = fields[start..].iter().take_while(|field| field.start < field.end).count();
    let is_usual = |cells| [4, 6, 8, 9, 12, 16, 25, 36, 81, 256, 625].contains(&cells);
    let only_margins = fields[start + filled..].iter().all(Range::is_empty);
    if only_margins && is_usual(filled) && !is_usual(fields.len()) {
        fields.drain(..start);
        fields.truncate(filled);
    }
}

/// What stands between the outer brackets of a pasted array, or else the whole line.
fn array_body(text: &str) -> Range<usize> {
    let start = text
        .find(['[', '{'])
        .filter(|&at| text[..at].trim().is_empty() || text[..at].contains('='));
    let start = start.unwrap_or(0);
    start..text[start..].rfind([']', '}']).map_or(text.len(), |end| start + end)
}

/// The fields between commas, semicolons or tabs, without their padding.
fn delimited(text: &str, body: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let delimiter = [',', ';'].into_iter().find(|&c| text[body.clone()].contains(c));
    let mut start = body.start;
    text[body].split(delimiter.unwrap_or('\t')).map(move |field| {
        let padding = field.len() - field.trim_start_matches(is_separator).len();
        let range = start + padding..start + padding + field.trim_matches(is_separator).len();
        start += field.len() + 1;
        range
    })
}

/// The longest runs of characters that are not separators.
fn words(
    text: &str,
    body: Range<usize>,
    separates: fn(char) -> bool,
) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut at = body.start;
    std::iter::from_fn(move || {
        let start = at + text[at..body.end].find(|c| !separates(c))?;
        at = text[start..body.end].find(separates).map_or(body.end, |length| start + length);
        Some(start..at)
    })
}

fn is_ruling(text: &str) -> bool {
    let is_horizontal = |c: char| matches!(c, '+' | '=' | ':' | '\'' | '~' | '—' | '─' | '━' | '═');
    let is_frame =
        |c: char| is_horizontal(c) || is_separator(c) || matches!(c, '-' | '*' | '_' | '.');
    let blanks = || ['-', '*', '_', '.'].into_iter().filter(|&c| text.contains(c)).count();
    let is_quoted = text.contains(is_delimiter);
    text.chars().all(is_frame) && !is_quoted && (text.contains(is_horizontal) || blanks() > 1)
}

fn is_plain_cell(c: char) -> bool {
    matches!(c, '0'..='9' | '.' | '*' | '-' | '_' | 'x')
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn is_delimiter(c: char) -> bool {
    matches!(c, ',' | ';' | '\t')
}

fn is_separator(c: char) -> bool {
    is_space(c)
        || is_delimiter(c)
        || matches!(c, '|' | '!' | '[' | ']' | '{' | '}' | '"' | '\'')
        || matches!(c, '‘'..='”' | '─'..='╿')
}
