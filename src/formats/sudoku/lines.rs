//! Reads and classifies the lines of a list, and keeps those that have been looked ahead to.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use puz_base::limits::LIST_LINE_BYTES;

use super::fields::{Header, Splitter};
use super::line::{Kind, Line};
use super::several::LONG_FIELD;

pub struct Lines<R> {
    pub input: R,
    /// Without blank lines, comments and rulings.
    pub ahead: VecDeque<Line>,
    pub read: usize,
    pub ended: bool,
    header: Option<Header>,
    splitter: Splitter,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let (ahead, splitter) = Default::default();
        Lines { input, ahead, read: 0, ended: false, header: None, splitter }
    }

    /// The common case, straight from the buffer: a line with one field of 81 digits and dots.
    pub fn read_plain(&mut self, cells: &mut Vec<u8>) -> io::Result<bool> {
        if self.ended || !self.ahead.is_empty() {
            return Ok(false);
        }
        let buffer = self.input.fill_buf()?;
        let Some(start) = self.header.map_or(Some(0), |header| field_start(buffer, header)) else {
            return Ok(false);
        };
        let Some((field, rest)) = buffer[start..].split_first_chunk::<81>() else {
            return Ok(false);
        };
        let rest_of_line = match rest.first() {
            Some(b'\n') => Some(0),
            Some(b' ' | b'\t' | b',' | b';') => {
                rest.iter().position(|&byte| byte == b'\n').filter(|&end| match self.header {
                    Some(_) => !has_open_quote(&rest[..end]),
                    None => !may_hold_a_puzzle(&rest[..end]),
                })
            }
            _ => None,
        };
        let Some(rest_of_line) = rest_of_line.filter(|_| puz_base::digits::read(field, cells))
        else {
            return Ok(false);
        };
        self.input.consume(start + 81 + rest_of_line + 1);
        self.read += 1;
        Ok(true)
    }

    pub fn peek(&mut self, at: usize) -> io::Result<Option<&Line>> {
        let mut after_blank = false;
        while self.ahead.len() <= at && !self.ended {
            let Some(line) = self.next_row()? else {
                self.ended = true;
                break;
            };
            for line in line.classified(self.header, &mut self.splitter) {
                match line.kind {
                    Kind::Blank => after_blank = true,
                    Kind::Ignored => {}
                    _ => {
                        self.header = line.header.or(self.header);
                        self.ahead.push_back(Line { after_blank, ..line });
                        after_blank = false;
                    }
                }
            }
        }
        Ok(self.ahead.get(at))
    }

    pub fn pop(&mut self) -> Line {
        self.ahead.pop_front().expect("the line has been peeked at")
    }

    /// How many rows follow one another from `start`, up to `most`.
    pub fn count_rows(&mut self, start: usize, most: usize) -> io::Result<usize> {
        let mut rows = 0;
        while rows < most && self.peek(start + rows)?.is_some_and(|line| line.kind == Kind::Row) {
            rows += 1;
        }
        Ok(rows)
    }

    /// The next line. An indented JSON array, which has a line for each cell, counts as one.
    fn next_row(&mut self) -> io::Result<Option<Line>> {
        let is_cell = |line: &Line| {
            let cell = line.text.trim().trim_end_matches(',').trim_matches('"');
            (cell.len() <= 2 || cell == "null") && !cell.contains(['[', ']', '{', '}'])
        };
        let mut next = self.next_line()?;
        while let Some(mut row) = next.take_if(|line| line.text.trim() == "[") {
            next = self.next_line()?;
            while let Some(cell) = next.take_if(|line| is_cell(line)) {
                row.text.push_str(cell.text.trim());
                if row.text.len() > LIST_LINE_BYTES {
                    return Ok(Some(Line::unread(row.number, "[".into(), Kind::TooLong)));
                }
                next = self.next_line()?;
            }
            if row.text.trim() != "[" {
                row.text.extend(next.iter().map(|last| last.text.trim()));
                return Ok(Some(row));
            }
        }
        Ok(next)
    }

    fn next_line(&mut self) -> io::Result<Option<Line>> {
        let (mut bytes, number) = (Vec::new(), self.read + 1);
        let mut is_quoted = false;
        loop {
            let (start, room) = (bytes.len(), LIST_LINE_BYTES + 1 - bytes.len());
            if self.input.by_ref().take(room as u64).read_until(b'\n', &mut bytes)? == 0 {
                break;
            }
            self.read += 1;
            // Under a header, a field in quotes may go on over several lines.
            is_quoted = self.header.is_some_and(|header| match is_quoted {
                true => !has_open_quote(&bytes[start..]),
                false => has_open_quote(&bytes) && opens_field(&bytes, header),
            });
            if !is_quoted {
                break;
            }
        }
        if bytes.is_empty() {
            return Ok(None);
        }
        bytes.pop_if(|last| *last == b'\n');
        if bytes.len() > LIST_LINE_BYTES {
            self.input.skip_until(b'\n')?;
            let start = String::from_utf8_lossy(&bytes[..80]).into_owned();
            return Ok(Some(Line::unread(number, start, Kind::TooLong)));
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        // A quote that is never closed would swallow the puzzles after it.
        Ok(Some(Line::unread(number, text, if is_quoted { Kind::Unclosed } else { Kind::Row })))
    }
}

/// Where the puzzle's field starts in the first line of `buffer`, if no quote comes before it.
fn field_start(buffer: &[u8], header: Header) -> Option<usize> {
    let delimiter = header.delimiter as u8;
    (0..header.column).try_fold(0, |start, _| {
        let is_end = |&byte: &u8| byte == delimiter || byte == b'"' || byte == b'\n';
        let end = start + buffer[start..].iter().position(is_end)?;
        (buffer[end] == delimiter).then_some(end + 1)
    })
}

fn has_open_quote(text: &[u8]) -> bool {
    text.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
}

fn opens_field(line: &[u8], header: Header) -> bool {
    line.starts_with(b"\"") || line.windows(2).any(|pair| pair == [header.delimiter as u8, b'"'])
}

/// Whether what follows a puzzle could be more than its solution, a rating and a comment.
fn may_hold_a_puzzle(rest: &[u8]) -> bool {
    let is_full = |field: &[u8]| field.iter().all(|byte| matches!(byte, b'1'..=b'9'));
    let uncommented = rest.split(|&byte| byte == b'#').next().unwrap_or_default();
    let fields = uncommented.split(|byte| matches!(byte, b' ' | b'\t' | b',' | b';'));
    let mut long = fields.filter(|field| {
        field.len() >= LONG_FIELD || matches!(field.len(), 16 | 36 | 64) && field.contains(&b'.')
    });
    rest.len() >= 16 && (long.next().is_some_and(|field| !is_full(field)) || long.next().is_some())
}
