//! Gathers lines into puzzles, looking at most two grids ahead.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::ops::Range;

use puz_base::limits::LIST_LINE_BYTES;

use super::line::{Kind, Line};
use super::lines::Lines;
use super::sheet::{self, Found};
use super::{BadLine, Grid, box_height, size_of, symbols};
use crate::Decoder;

const FORMS: &str = "a sudoku is 81 cells on one line, or 9 rows of 9, with `.` or `0` for a blank";

/// Yields puzzle after puzzle, in constant memory.
pub struct Reader<R> {
    lines: Lines<R>,
    grid: Grid,
    /// The last title, without its digits: `Grid 01` and `Grid 02` are titles alike.
    title: String,
    /// Whether the last puzzle stood on one line. Stray text in a list is a bad line, not a title.
    in_list: bool,
    has_yielded: bool,
}

impl<R: Read> Reader<Decoder<R>> {
    /// Whether another line has arrived, so that reading it won't wait for the input's writer.
    pub fn is_ready(&self) -> bool {
        let is_significant = |line: &[u8]| {
            line.ends_with(b"\n") && !matches!(line.trim_ascii_start(), [] | [b'#' | b'/', ..])
        };
        let arrived = self.lines.input.arrived();
        !self.lines.ahead.is_empty()
            || arrived.get(81) == Some(&b'\n') && matches!(arrived[0], b'.' | b'0'..=b'9')
            || arrived.split_inclusive(|&byte| byte == b'\n').any(is_significant)
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Reader<R> {
        Reader {
            lines: Lines::new(input),
            grid: Grid::default(),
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

    fn read_plain_line(&mut self) -> io::Result<bool> {
        if !self.lines.read_plain(&mut self.grid.cells)? {
            return Ok(false);
        }
        self.in_list = true;
        self.grid.candidates.clear();
        (self.grid.size, self.grid.alphabet, self.grid.spaced) = (9, "", false);
        self.grid.line = self.lines.read;
        Ok(true)
    }

    fn read_any_form(&mut self) -> io::Result<Option<Result<(), BadLine>>> {
        let mut first_title = None;
        while let Some(kind) = self.lines.peek(0)?.map(|line| line.kind) {
            if kind == Kind::End {
                self.lines.ended = true;
                self.lines.ahead.clear();
            } else if self.is_title()? {
                let title = self.lines.pop();
                self.title = without_digits(&title.text);
                if title.text.trim().eq_ignore_ascii_case("[State]") {
                    // In an .sdk file, what follows is a player's progress with the grid above.
                    let rows = self.lines.count_rows(0, self.grid.size)?;
                    self.lines.ahead.drain(..rows);
                }
                first_title.get_or_insert(title);
            } else {
                match self.find_in_sheet()? {
                    Found::Margin(rows) => drop(self.lines.ahead.drain(..rows)),
                    Found::Grid { rows, columns } => {
                        return Ok(Some(self.read_sheet(&rows, columns)));
                    }
                    Found::Doubt(bad, rows) => {
                        self.lines.ahead.drain(..rows);
                        return Ok(Some(Err(bad)));
                    }
                    Found::Nothing => return self.read_puzzle(kind).map(Some),
                }
            }
        }
        if self.has_yielded {
            return Ok(None);
        }
        let line = first_title.unwrap_or_else(|| Line::unread(1, String::new(), Kind::Blank));
        Ok(Some(Err(line.fault("there is no sudoku here".into(), FORMS))))
    }

    fn is_title(&mut self) -> io::Result<bool> {
        let line = &self.lines.ahead[0];
        let (kind, length) = (line.kind, line.cells.len());
        if line.ruling_character().is_some() || line.is_empty() {
            let is_spreadsheet = line.ruling_character().is_none();
            let is_beside_rows = self.lines.peek(1)?.is_some_and(|next| next.kind == Kind::Row);
            let is_list =
                self.in_list || self.lines.peek(1)?.is_some_and(|next| next.kind == Kind::Whole);
            return Ok(match kind {
                Kind::Whole => is_beside_rows || size_of(length).is_none(),
                _ if is_beside_rows && !is_list => {
                    !is_spreadsheet && !self.is_blank_row(0, length)?
                }
                _ => !(length == 16 && is_list && !is_spreadsheet),
            });
        }
        if kind == Kind::Words || kind == Kind::Row && length <= 3 {
            let is_known = line.header.is_some() || self.has_title_like(line);
            let is_short_row = |line: &Line| line.kind == Kind::Row && line.cells.len() < 16;
            return Ok(!self.in_list || is_known || self.lines.peek(1)?.is_some_and(is_short_row));
        }
        if kind != Kind::Row || self.in_list || line.in_sheet && length > 4 || line.is_small_grid()
        {
            return Ok(false);
        }
        // A count or a date can pass for a row, but not for a row of the grid below it.
        let is_count = !self.has_yielded && length < 8 && !line.spaced && !line.text.contains('.');
        let Some(size) =
            self.lines.peek(1)?.map(|next| next.cells.len()).filter(|&size| size != length)
        else {
            return Ok(false);
        };
        let is_whole = self.lines.ahead[1].kind == Kind::Whole;
        Ok(is_count && size >= length + 2
            || !is_whole && self.lines.count_rows(1, size + 1)? == size)
    }

    fn has_title_like(&self, line: &Line) -> bool {
        !self.title.is_empty() && self.title == without_digits(&line.text)
    }

    fn find_in_sheet(&mut self) -> io::Result<Found> {
        let first = &self.lines.ahead[0];
        let width = first.cells.len();
        if first.kind != Kind::Row
            || !first.in_sheet
            || !first.is_empty() && self.is_small_puzzle()?
        {
            return Ok(Found::Nothing);
        }
        let rows = self.lines.count_rows(0, 2 * width + 2)?;
        let rows = &self.lines.ahead.make_contiguous()[..rows];
        let belongs = |row: &&Line| row.in_sheet && !(row.after_blank && row.cells.len() != width);
        let block = &rows[..rows.iter().take_while(belongs).count()];
        Ok(sheet::find(block, !self.has_yielded))
    }

    fn read_sheet(&mut self, rows: &[usize], columns: Range<usize>) -> Result<(), BadLine> {
        let lines = self.lines.ahead.drain(..=rows[rows.len() - 1]).enumerate();
        let cropped =
            |(_, line): (usize, Line)| Line { cells: line.cells[columns.clone()].to_vec(), ..line };
        let lines: Vec<_> = lines.filter(|(at, _)| rows.contains(at)).map(cropped).collect();
        self.in_list = false;
        symbols::fill(&mut self.grid, rows.len(), &lines)
    }

    fn read_puzzle(&mut self, kind: Kind) -> io::Result<Result<(), BadLine>> {
        if kind == Kind::Row && !self.is_small_puzzle()? {
            let size = self.usual_length()?;
            if box_height(size).is_some()
                && (!self.in_list || self.lines.count_rows(0, size)? == size)
            {
                self.in_list = false;
                return self.read_rows(size);
            }
            if !self.in_list && self.lines.count_rows(0, size + 1)? == size {
                let rows: Vec<_> = self.lines.ahead.drain(..size).collect();
                let message = format!("a grid of {size} x {size} has no boxes");
                let hint = "for other regions, write a .puz file with `use sudoku` and `regions`";
                return Ok(Err(rows[0].fault(message, hint)));
            }
        }
        self.in_list = true;
        let line = self.lines.pop();
        let cells = line.cells.len();
        Ok(match size_of(cells) {
            _ if kind == Kind::TooLong => {
                let message =
                    format!("this line is longer than the limit of {} MB", LIST_LINE_BYTES >> 20);
                Err(line.fault(message, "put each puzzle on a line of its own"))
            }
            _ if kind == Kind::Unclosed => {
                let first = line.text.lines().next().unwrap_or_default().into();
                let line = Line::unread(line.number, first, kind);
                Err(line.fault("a quote in this line is never closed".into(), "close or delete it"))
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
        let length = self.lines.ahead[0].cells.len();
        let Some(size) = size_of(length) else { return Ok(false) };
        let is_going_on = self.in_list && self.grid.size == size;
        let line = &self.lines.ahead[0];
        if line.is_small_grid() || is_going_on && line.fits(size) {
            return Ok(true);
        }
        let rows = self.lines.count_rows(0, length)?;
        let with_large = self.lines.ahead.range(..rows).filter(|line| !line.fits(size));
        // In a list of small ones, a few bad lines that fall close together make no large grid.
        Ok(with_large.count() < if is_going_on { length / 2 } else { 2 })
    }

    /// The commonest length of the first few rows, so that a bad first row gets the blame.
    fn usual_length(&mut self) -> io::Result<usize> {
        let rows = self.lines.count_rows(0, 5)?;
        let rows = self.lines.ahead.range(..rows).filter(|line| line.ruling_character().is_none());
        let lengths: Vec<_> = rows.map(|line| line.cells.len()).collect();
        let votes = |length: &&usize| lengths.iter().filter(|other| other == length).count();
        Ok(lengths
            .iter()
            .rev()
            .max_by_key(votes)
            .map_or(self.lines.ahead[0].cells.len(), |&length| length))
    }

    fn read_rows(&mut self, size: usize) -> io::Result<Result<(), BadLine>> {
        let mut at = 0;
        while at < 2 * size && self.lines.peek(at)?.is_some() {
            if at > 0
                && self.lines.ahead[at].ruling_character().is_some()
                && !self.is_blank_row(at, size)?
            {
                self.lines.ahead.remove(at);
            } else if self.continues_grid(at, size) {
                at += 1;
            } else {
                break;
            }
        }
        let rows: Vec<_> =
            self.lines.ahead.drain(..grid_height(&self.lines.ahead, at, size)).collect();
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
        let line = &self.lines.ahead[at];
        match line.kind {
            Kind::Row => at < size || line.cells.len() == size,
            // A mistyped row in letters.
            Kind::Words => at < size && size > 9 && line.cells.len().abs_diff(size) <= 1,
            _ => false,
        }
    }

    /// Whether a line of one repeated character is a row of blanks, as the rows near it write them.
    fn is_blank_row(&mut self, at: usize, size: usize) -> io::Result<bool> {
        let rows = self.lines.count_rows(0, size)?;
        let line = &self.lines.ahead[at];
        let uses_it = |other: &Line| {
            other.ruling_character().is_none()
                && other.cells.len() == size
                && other.tokens().any(|token| Some(token) == line.ruling_character())
        };
        Ok(line.cells.len() == size && self.lines.ahead.range(..rows).any(uses_it))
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
