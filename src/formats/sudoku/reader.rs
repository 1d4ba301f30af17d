//! Gathers lines into puzzles, looking at most two grids ahead.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use super::line::{Kind, Line, is_blank};
use super::{BadLine, Grid, box_height, size_of, symbols};
use crate::limits::LIST_LINE_BYTES;

const FORMS: &str = "a sudoku is 81 cells on one line, or 9 rows of 9, with `.` or `0` for a blank";

/// Yields puzzle after puzzle, in constant memory.
pub struct Reader<R> {
    input: R,
    lines_read: usize,
    ended: bool,
    /// Without blank lines, comments and rulings.
    ahead: VecDeque<Line>,
    grid: Grid,
    /// The field that a CSV header has named as the puzzle.
    column: Option<usize>,
    /// The last title, without its digits: `Grid 01` and `Grid 02` are titles alike.
    title: String,
    /// Whether the last puzzle stood on one line. Stray text in a list is a bad line, not a title.
    in_list: bool,
    has_yielded: bool,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Reader<R> {
        Reader {
            input,
            lines_read: 0,
            ended: false,
            ahead: VecDeque::new(),
            grid: Grid::default(),
            column: None,
            title: String::new(),
            in_list: false,
            has_yielded: false,
        }
    }

    /// The next puzzle, or `None` after the last. Text without any puzzle gives one `BadLine`.
    pub fn read(&mut self) -> io::Result<Option<Result<&Grid, BadLine>>> {
        let outcome = if self.read_plain_line()? { Some(Ok(())) } else { self.read_any_form()? };
        self.has_yielded = true;
        Ok(outcome.map(|outcome| outcome.map(|()| &self.grid)))
    }

    /// The common case, straight from the buffer: a line that starts with 81 digits and dots.
    fn read_plain_line(&mut self) -> io::Result<bool> {
        if self.ended || !self.ahead.is_empty() || self.column.is_some_and(|column| column > 0) {
            return Ok(false);
        }
        let Some((cells, rest)) = self.input.fill_buf()?.split_first_chunk::<81>() else {
            return Ok(false);
        };
        self.grid.cells.resize(81, 0);
        let (mut dots, mut zeros, mut others) = (false, false, false);
        for (cell, &byte) in self.grid.cells.iter_mut().zip(cells) {
            *cell = byte.saturating_sub(b'0');
            dots |= byte == b'.';
            zeros |= byte == b'0';
            others |= (byte != b'.') & !byte.is_ascii_digit();
        }
        let rest_of_line = match rest.first() {
            Some(b'\n') => Some(0),
            Some(b' ' | b'\t' | b',' | b';') => rest.iter().position(|&byte| byte == b'\n'),
            _ => None,
        };
        let Some(rest_of_line) = rest_of_line.filter(|_| !others && dots != zeros) else {
            return Ok(false);
        };
        self.input.consume(81 + rest_of_line + 1);
        self.lines_read += 1;
        self.in_list = true;
        self.grid.candidates.clear();
        (self.grid.size, self.grid.alphabet, self.grid.spaced) = (9, "", false);
        self.grid.line = self.lines_read;
        Ok(true)
    }

    fn read_any_form(&mut self) -> io::Result<Option<Result<(), BadLine>>> {
        let mut first_title = None;
        while let Some(kind) = self.peek(0)?.map(|line| line.kind) {
            if kind == Kind::End {
                self.ended = true;
                self.ahead.clear();
            } else if self.is_title()? {
                let title = self.pop();
                self.title = without_digits(&title.text);
                if title.text.trim().eq_ignore_ascii_case("[State]") {
                    // In an .sdk file, what follows is a player's progress with the grid above.
                    let rows = self.count_rows(0, self.grid.size)?;
                    self.ahead.drain(..rows);
                }
                first_title.get_or_insert(title);
            } else {
                return self.read_puzzle(kind).map(Some);
            }
        }
        if self.has_yielded {
            return Ok(None);
        }
        let line = first_title.unwrap_or_else(|| Line::unread(1, String::new(), Kind::Blank));
        Ok(Some(Err(line.fault("there is no sudoku here".into(), FORMS))))
    }

    fn is_title(&mut self) -> io::Result<bool> {
        let line = &self.ahead[0];
        let (kind, length) = (line.kind, line.cells.len());
        if line.ruling_character().is_some() || line.tokens().all(str::is_empty) && length > 0 {
            let is_spreadsheet = line.ruling_character().is_none();
            let is_beside_rows = self.peek(1)?.is_some_and(|next| next.kind == Kind::Row);
            let is_list =
                self.in_list || self.peek(1)?.is_some_and(|next| next.kind == Kind::Whole);
            return Ok(match kind {
                Kind::Whole => is_beside_rows || size_of(length).is_none(),
                _ if is_beside_rows && !is_list => {
                    !is_spreadsheet && !self.is_blank_row(0, length)?
                }
                _ => !(length == 16 && is_list && !is_spreadsheet),
            });
        }
        if kind == Kind::Words || kind == Kind::Row && length <= 3 {
            let is_known = line.puzzle_column().is_some() || self.has_title_like(line);
            let is_short_row = |line: &Line| line.kind == Kind::Row && line.cells.len() < 16;
            return Ok(!self.in_list || is_known || self.peek(1)?.is_some_and(is_short_row));
        }
        if kind != Kind::Row || self.in_list {
            return Ok(false);
        }
        // A count or a date can pass for a row, but not for a row of the grid below it.
        let is_count = !self.has_yielded && length < 8 && !line.spaced && !line.text.contains('.');
        let Some(size) = self.peek(1)?.map(|next| next.cells.len()).filter(|&size| size != length)
        else {
            return Ok(false);
        };
        let is_whole = self.ahead[1].kind == Kind::Whole;
        Ok(is_count && size >= length + 2 || !is_whole && self.count_rows(1, size + 1)? == size)
    }

    fn has_title_like(&self, line: &Line) -> bool {
        !self.title.is_empty() && self.title == without_digits(&line.text)
    }

    fn read_puzzle(&mut self, kind: Kind) -> io::Result<Result<(), BadLine>> {
        if kind == Kind::Row && !self.is_small_puzzle()? {
            let size = self.usual_length()?;
            if box_height(size).is_some() && (!self.in_list || self.count_rows(0, size)? == size) {
                self.in_list = false;
                return self.read_rows(size);
            }
            if !self.in_list && self.count_rows(0, size + 1)? == size {
                let rows: Vec<_> = self.ahead.drain(..size).collect();
                let message = format!("a grid of {size} x {size} has no boxes");
                let hint = "for other regions, write a .puz file with `use sudoku` and `regions`";
                return Ok(Err(rows[0].fault(message, hint)));
            }
        }
        self.in_list = true;
        let line = self.pop();
        let cells = line.cells.len();
        Ok(match size_of(cells) {
            _ if kind == Kind::TooLong => {
                let message =
                    format!("this line is longer than the limit of {} MB", LIST_LINE_BYTES >> 20);
                Err(line.fault(message, "put each puzzle on a line of its own"))
            }
            _ if kind == Kind::Words => {
                Err(line.fault("this line is not a sudoku".into(), "start a comment with `#`"))
            }
            Some(size) => symbols::fill(&mut self.grid, size, &[line]),
            None => Err(line.fault(format!("this line has {}", counted(cells, "cell")), FORMS)),
        })
    }

    /// Whether a line of 16 or 36 cells is a 4 x 4 or 6 x 6, rather than a row of a large grid.
    fn is_small_puzzle(&mut self) -> io::Result<bool> {
        let length = self.ahead[0].cells.len();
        let Some(size) = size_of(length) else { return Ok(false) };
        let rows = self.count_rows(0, length)?;
        let is_small =
            |token: &str| is_blank(token) || token.parse().is_ok_and(|value: usize| value <= size);
        let with_large = self.ahead.range(..rows).filter(|line| !line.tokens().all(is_small));
        // In a list of small ones, a few bad lines that fall close together make no large grid.
        let is_going_on = self.in_list && self.grid.size == size;
        Ok(with_large.count() < if is_going_on { length / 2 } else { 2 })
    }

    /// The commonest length of the first few rows, so that a bad first row gets the blame.
    fn usual_length(&mut self) -> io::Result<usize> {
        let rows = self.count_rows(0, 5)?;
        let rows = self.ahead.range(..rows).filter(|line| line.ruling_character().is_none());
        let lengths: Vec<_> = rows.map(|line| line.cells.len()).collect();
        let votes = |length: &&usize| lengths.iter().filter(|other| other == length).count();
        Ok(lengths
            .iter()
            .rev()
            .max_by_key(votes)
            .map_or(self.ahead[0].cells.len(), |&length| length))
    }

    fn read_rows(&mut self, size: usize) -> io::Result<Result<(), BadLine>> {
        let mut at = 0;
        while at < 2 * size && self.peek(at)?.is_some() {
            if at > 0
                && self.ahead[at].ruling_character().is_some()
                && !self.is_blank_row(at, size)?
            {
                self.ahead.remove(at);
            } else if self.continues_grid(at, size) {
                at += 1;
            } else {
                break;
            }
        }
        let rows: Vec<_> = self.ahead.drain(..grid_height(&self.ahead, at, size)).collect();
        if let Some(row) = rows.iter().find(|row| row.cells.len() != size) {
            let message = format!("this row has {}, not {size}", counted(row.cells.len(), "cell"));
            let hint = match row.text.contains('…') {
                true => "`…` is one character: type three dots in its place",
                false => "write `.` or `0` for each blank",
            };
            return Ok(Err(row.fault(message, hint)));
        }
        if rows.len() != size {
            let message = format!("this grid has {} of {size} cells", counted(rows.len(), "row"));
            return Ok(Err(rows[0].fault(message, format!("it needs {size} rows"))));
        }
        Ok(symbols::fill(&mut self.grid, size, &rows))
    }

    fn continues_grid(&self, at: usize, size: usize) -> bool {
        let line = &self.ahead[at];
        match line.kind {
            Kind::Row => at < size || line.cells.len() == size,
            // A mistyped row in letters.
            Kind::Words => at < size && size > 9 && line.cells.len().abs_diff(size) <= 1,
            _ => false,
        }
    }

    /// Whether a line of one repeated character is a row of blanks, as the rows near it write them.
    fn is_blank_row(&mut self, at: usize, size: usize) -> io::Result<bool> {
        let rows = self.count_rows(0, size)?;
        let line = &self.ahead[at];
        let uses_it = |other: &Line| {
            other.ruling_character().is_none()
                && other.cells.len() == size
                && other.tokens().any(|token| Some(token) == line.ruling_character())
        };
        Ok(line.cells.len() == size && self.ahead.range(..rows).any(uses_it))
    }

    /// How many rows follow one another from `start`, up to `most`.
    fn count_rows(&mut self, start: usize, most: usize) -> io::Result<usize> {
        let mut rows = 0;
        while rows < most && self.peek(start + rows)?.is_some_and(|line| line.kind == Kind::Row) {
            rows += 1;
        }
        Ok(rows)
    }

    fn pop(&mut self) -> Line {
        self.ahead.pop_front().expect("the line has been peeked at")
    }

    fn peek(&mut self, at: usize) -> io::Result<Option<&Line>> {
        let mut after_blank = false;
        while self.ahead.len() <= at && !self.ended {
            match self.next_line()? {
                None => self.ended = true,
                Some(line) if line.kind == Kind::Blank => after_blank = true,
                Some(line) if line.kind == Kind::Ignored => {}
                Some(line) => {
                    if line.kind == Kind::Words {
                        self.column = line.puzzle_column().or(self.column);
                    }
                    self.ahead.push_back(Line { after_blank, ..line });
                    after_blank = false;
                }
            }
        }
        Ok(self.ahead.get(at))
    }

    fn next_line(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        let limit = LIST_LINE_BYTES as u64 + 1;
        if self.input.by_ref().take(limit).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        self.lines_read += 1;
        bytes.pop_if(|last| *last == b'\n');
        if bytes.len() > LIST_LINE_BYTES {
            self.input.skip_until(b'\n')?;
            let start = String::from_utf8_lossy(&bytes[..80]).into_owned();
            return Ok(Some(Line::unread(self.lines_read, start, Kind::TooLong)));
        }
        Ok(Some(Line::new(
            self.lines_read,
            String::from_utf8_lossy(&bytes).into_owned(),
            self.column,
        )))
    }
}

/// How many of the first `rows` lines make the next grid.
///
/// Blank lines may part bands as well as grids. A grid ends early at one if the rows after it would
/// overfill it, and takes stray rows that follow it closely, so that neither is misread.
fn grid_height(lines: &VecDeque<Line>, rows: usize, size: usize) -> usize {
    if rows <= size || lines[size].after_blank {
        return rows.min(size);
    }
    let last_gap = (1..size).rev().find(|&at| lines[at].after_blank);
    let end = (size..rows).find(|&at| lines[at].after_blank).unwrap_or(rows);
    match last_gap {
        Some(gap) if end - gap >= size || end < rows => gap,
        _ if end == 2 * size => size,
        _ => end,
    }
}

fn without_digits(text: &str) -> String {
    text.chars().filter(|c| !c.is_ascii_digit()).collect()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
