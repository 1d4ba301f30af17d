//! What one line is, and where its cells are.

use std::ops::Range;

use puz_base::source::{Diagnostic, FileId, Span};
use smallvec::{SmallVec, smallvec};

use super::characters::{
    decimal, is_blank, is_delimiter, is_pencilled, is_ruling, is_separator, is_space, words,
};
use super::fields::{DELIMITERS, Header, Splitter, is_other_member};
use super::several::{self, Puzzles};
use super::{BadLine, LARGEST_SIZE, box_height, size_of};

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
    /// A CSV record with a quote that is never closed.
    Unclosed,
}

#[derive(Debug)]
pub struct Line {
    pub number: usize,
    pub text: String,
    pub kind: Kind,
    /// An empty range is an empty cell of a spreadsheet.
    pub cells: Vec<Range<usize>>,
    pub spaced: bool,
    /// Whether its cells are the fields of a spreadsheet.
    pub in_sheet: bool,
    pub after_blank: bool,
    /// What it says, if it is a CSV header.
    pub header: Option<Header>,
}

impl Line {
    pub fn unread(number: usize, text: String, kind: Kind) -> Line {
        let (cells, spaced, in_sheet, after_blank, header) = Default::default();
        Line { number, text, kind, cells, spaced, in_sheet, after_blank, header }
    }

    /// This line with its kind and cells, or a line for each puzzle if it holds several.
    pub fn classified(
        mut self,
        header: Option<Header>,
        splitter: &mut Splitter,
    ) -> SmallVec<[Line; 1]> {
        if let Some(kind) = self.kind_without_cells() {
            return smallvec![Line { kind, ..self }];
        }
        let puzzles = self.puzzles(header, splitter);
        if is_other_member(&self.text, !puzzles.is_empty()) {
            return smallvec![Line { kind: Kind::Ignored, ..self }];
        }
        if puzzles.len() > 1 {
            let line = |puzzle: Range<usize>| {
                let mut line = Line::unread(self.number, self.text[puzzle].into(), Kind::Row);
                line.read_cells(array_body(&line.text), splitter);
                line
            };
            return puzzles.into_iter().map(line).collect();
        }
        self.header = puzzles.is_empty().then(|| splitter.header(&self.text)).flatten();
        self.read_cells(
            puzzles.first().cloned().unwrap_or_else(|| array_body(&self.text)),
            splitter,
        );
        smallvec![self]
    }

    pub fn tokens(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &self.text[cell.clone()])
    }

    /// The character, if this could be a ruling as well as a row of blanks.
    pub fn ruling_character(&self) -> Option<&str> {
        let first = self.tokens().next().filter(|first| ["-", "*", "_"].contains(first))?;
        self.tokens().all(|token| token == first).then_some(first)
    }

    /// Whether this is an empty row of a spreadsheet.
    pub fn is_empty(&self) -> bool {
        self.in_sheet && self.tokens().all(str::is_empty)
    }

    /// Whether every cell could stand in a grid of this size.
    pub fn fits(&self, size: usize) -> bool {
        let fits = |token: &str| token.parse().is_ok_and(|value: usize| value <= size);
        self.tokens().all(|token| is_blank(token) || fits(token))
    }

    /// Whether this is a 4 x 4 or a 6 x 6 that can't be a row of a large grid, as a given repeats.
    pub fn is_small_grid(&self) -> bool {
        let givens = || self.tokens().filter(|token| !is_blank(token) && *token != "0");
        let repeats = |(at, given)| givens().take(at).any(|earlier| earlier == given);
        self.kind == Kind::Row
            && size_of(self.cells.len()).is_some_and(|size| self.fits(size))
            && givens().enumerate().any(repeats)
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

    fn kind_without_cells(&self) -> Option<Kind> {
        let trimmed = self.text.trim_matches(is_space);
        if self.kind != Kind::Row {
            Some(self.kind)
        } else if trimmed.is_empty() {
            // Tabs enough for a row of a usual size, perhaps with one after it, are an empty row.
            let fields = self.text.matches('\t').count() + 1;
            (!matches!(fields, 4 | 6 | 8..=13 | 16 | 17 | 25 | 26)).then_some(Kind::Blank)
        } else if trimmed.eq_ignore_ascii_case("end") {
            Some(Kind::End)
        } else if ["#", "//", "```"].iter().any(|mark| trimmed.starts_with(mark)) {
            Some(Kind::Ignored)
        } else {
            is_ruling(trimmed).then_some(Kind::Ignored)
        }
    }

    /// Where the line has whole puzzles among other things.
    fn puzzles(&self, header: Option<Header>, splitter: &mut Splitter) -> Puzzles {
        let text = &self.text;
        match header.filter(|header| text.contains(header.delimiter)) {
            Some(Header { delimiter, column }) => {
                let field = splitter.fields(text, 0..text.len(), delimiter).nth(column);
                field.into_iter().filter(|field| field.len() >= 16).collect()
            }
            None => Some(several::in_brackets(text))
                .filter(|members| !members.is_empty() && !text.contains(':'))
                .unwrap_or_else(|| several::in_fields(text)),
        }
    }

    fn read_cells(&mut self, body: Range<usize>, splitter: &mut Splitter) {
        self.find_cells(body.clone(), splitter);
        let body = &self.text[body];
        self.kind = match self.cells.len() {
            0 => Kind::Ignored,
            _ if self.header.is_some() || body.contains("://") => Kind::Words,
            _ if !self.spaced && names_columns(body) => Kind::Words,
            1..=LARGEST_SIZE if self.in_sheet && self.is_mostly_numbers() => Kind::Row,
            _ if !self.is_mistyped(body) && self.is_prose() => Kind::Words,
            1..=LARGEST_SIZE => Kind::Row,
            _ => Kind::Whole,
        };
    }

    fn find_cells(&mut self, body: Range<usize>, splitter: &mut Splitter) {
        let text = &self.text;
        let body = unquoted(text, body);
        for delimiter in DELIMITERS.into_iter().filter(|&c| text[body.clone()].contains(c)) {
            let mut fields: Vec<_> = splitter.fields(text, body.clone(), delimiter).collect();
            drop_margins(&mut fields);
            if is_sheet_row(text, &fields) {
                drop_zero_fractions(text, &mut fields);
                (self.cells, self.spaced, self.in_sheet) = (fields, true, true);
                return;
            }
        }
        let mut groups: Vec<_> = words(text, body, is_separator).collect();
        // Three groups such as `5.0` are nine cells that are written with two kinds of blank.
        self.spaced = groups.len() > 1 && is_spaced(text, &groups, groups.len() > 3);
        if self.spaced {
            drop_zero_fractions(text, &mut groups);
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

    fn is_mostly_numbers(&self) -> bool {
        let filled = self.tokens().filter(|token| !token.is_empty());
        filled.clone().filter(|token| token.parse::<u8>().is_ok()).count() * 2 > filled.count()
    }

    /// Whether this has the shape of a whole puzzle, however wrong its characters are. Such a line
    /// is never taken for a title.
    fn is_mistyped(&self, body: &str) -> bool {
        let cells = self.cells.len();
        let letters = || body.chars().filter(|c| c.is_alphabetic());
        let first = letters().next();
        let has_one_letter = letters()
            .all(|c| Some(c.to_ascii_lowercase()) == first.map(|c| c.to_ascii_lowercase()));
        body.contains(|c: char| c.is_ascii_digit())
            && (cells >= 15 && has_one_letter
                || cells > LARGEST_SIZE && (self.spaced || !body.trim().contains(is_space)))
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
            // A full row has each letter once, as words hardly do.
            let repeats = |&(at, c): &(usize, char)| letters().take(at).any(|other| other == c);
            let is_full = box_height(size).is_some()
                && letters().all(in_range)
                && (cells > LARGEST_SIZE || letters().enumerate().filter(repeats).count() <= 1);
            if blanks * 8 >= cells || is_full {
                return false;
            }
        }
        count * 3 >= cells || count >= 2 && !one_case && cells <= LARGEST_SIZE
    }
}

/// Whether a line lists names such as `c1,c2,c3` or `id;level`, rather than runs of cells.
fn names_columns(line: &str) -> bool {
    let names = || line.split(is_delimiter).map(|name| name.trim_matches(is_separator));
    let names = || names().filter(|name| !name.is_empty());
    let is_numbered = |name: &str| name.ends_with(|c: char| c.is_ascii_digit());
    let length = names().next().map(str::len);
    names().nth(1).is_some()
        && names().all(|name| name.starts_with(char::is_alphabetic))
        && (names().all(is_numbered) || names().any(|name| Some(name.len()) != length))
}

/// Whether each group is one cell, rather than a run of cells.
fn is_spaced(text: &str, groups: &[Range<usize>], has_decimals: bool) -> bool {
    count_strays(text, groups, has_decimals) == 0
}

/// Whether fields are a row of cells. One may be spoilt, so that the error can name it.
fn is_sheet_row(text: &str, fields: &[Range<usize>]) -> bool {
    let filled = fields.iter().filter(|field| field.start < field.end).count();
    let strays = count_strays(text, fields, true);
    fields.len() > 3 && (strays == 0 || strays == 1 && filled > 2 && !is_nested(text, fields))
}

/// Whether a field holds a whole row, or cells that another delimiter parts.
fn is_nested(text: &str, fields: &[Range<usize>]) -> bool {
    fields.iter().any(|field| field.len() >= 16 || text[field.clone()].contains(is_delimiter))
}

/// How many of the groups can't be one cell.
fn count_strays(text: &str, groups: &[Range<usize>], has_decimals: bool) -> usize {
    let count = groups.len();
    let size = if count > LARGEST_SIZE { count.isqrt() } else { count };
    let is_number =
        |token: &str| token.len() == 2 && token.bytes().all(|byte| byte.is_ascii_digit());
    let fits_pencil =
        |token: &str| is_pencilled(token) && (size > 4 || token.bytes().all(|byte| byte <= b'4'));
    let is_cell = |token: &str| {
        token.chars().count() == 1
            || is_blank(token)
            || has_decimals
                && decimal(token)
                    .is_some_and(|(_, fraction)| fraction.len() <= 2 || is_zero(fraction))
            || size >= 8 && is_number(token)
            || (4..=9).contains(&size) && fits_pencil(token)
    };
    groups.iter().filter(|&group| !is_cell(&text[group.clone()])).count()
}

fn is_zero(fraction: &str) -> bool {
    fraction.bytes().all(|digit| digit == b'0')
}

/// Leaves `5` of `5.0`.
fn drop_zero_fractions(text: &str, cells: &mut [Range<usize>]) {
    for cell in cells {
        if let Some((whole, _)) = decimal(&text[cell.clone()]).filter(|(_, rest)| is_zero(rest)) {
            cell.end = cell.start + whole.len();
        }
    }
}

/// Drops the empty fields around a line that could be a whole puzzle. Those around a shorter row
/// may be blanks, which only the other rows can tell.
fn drop_margins(fields: &mut Vec<Range<usize>>) {
    let start = fields.iter().take_while(|field| field.start == field.end).count();
    let end = fields.iter().rposition(|field| field.start < field.end).map_or(start, |at| at + 1);
    if size_of(fields.len()).is_some() {
        return;
    }
    if size_of(end - start).is_some() && (start == 0 || end - start > LARGEST_SIZE) {
        fields.truncate(end);
        fields.drain(..start);
    } else if matches!(fields.len(), 82 | 257 | 626) && end < fields.len() {
        fields.pop();
    }
}

/// A spreadsheet puts quotes round a whole row that was pasted into one cell.
fn unquoted(text: &str, body: Range<usize>) -> Range<usize> {
    let inner = text[body.clone()].strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    if inner.is_some_and(|inner| !inner.contains('"')) {
        body.start + 1..body.end - 1
    } else {
        body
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
