//! Characters in rows and columns, each perhaps coloured.

use puz_language::program::Colour;
use unicode_width::UnicodeWidthChar;

use crate::words::printable;

/// Stands in the second column of a wide character.
const FILLER: char = '\0';

/// Grows as it is written on.
#[derive(Default)]
pub struct Canvas {
    rows: Vec<Vec<(char, Option<Colour>)>>,
}

/// The columns that a text takes on a canvas.
pub fn width(text: &str) -> usize {
    printable(text).chars().filter_map(char::width).sum()
}

impl Canvas {
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn set(&mut self, row: usize, column: usize, character: char, colour: Option<Colour>) {
        if self.rows.len() <= row {
            self.rows.resize(row + 1, Vec::new());
        }
        let row = &mut self.rows[row];
        if row.len() <= column {
            row.resize(column + 1, (' ', None));
        }
        row[column] = (character, colour);
    }

    pub fn put(&mut self, row: usize, mut column: usize, text: &str, colour: Option<Colour>) {
        for character in printable(text).chars() {
            for shown in [character, FILLER].into_iter().take(character.width().unwrap_or(0)) {
                self.set(row, column, shown, colour);
                column += 1;
            }
        }
    }

    pub fn paste(&mut self, top: usize, left: usize, other: &Canvas) {
        for (row, characters) in other.rows.iter().enumerate() {
            for (column, &(character, colour)) in characters.iter().enumerate() {
                self.set(top + row, left + column, character, colour);
            }
        }
    }

    /// Drops the rows that hold nothing, and moves each of the others right of the one above.
    pub fn shear(&mut self, step: usize) {
        self.rows.retain(|row| row.iter().any(|&(character, _)| character != ' '));
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.splice(..0, std::iter::repeat_n((' ', None), index * step));
        }
    }

    /// Leaves out blank rows at the top, and spaces at the end of each row.
    pub fn write_to(&self, page: &mut String, coloured: bool) {
        let length = |row: &[(char, _)]| {
            row.iter().rposition(|&(character, _)| character != ' ').map_or(0, |last| last + 1)
        };
        for row in self.rows.iter().skip_while(|row| length(row) == 0) {
            for run in row[..length(row)].chunk_by(|a, b| a.1 == b.1) {
                let code = run[0].1.filter(|_| coloured).and_then(ansi_code);
                page.extend(code.iter().flat_map(|code| ["\x1b[", code, "m"]));
                page.extend(
                    run.iter()
                        .map(|&(character, _)| character)
                        .filter(|&character| character != FILLER),
                );
                page.extend(code.map(|_| "\x1b[0m"));
            }
            page.push('\n');
        }
    }
}

/// Black and white keep the terminal's own colour, which shows on any background.
fn ansi_code(colour: Colour) -> Option<&'static str> {
    Some(match colour {
        Colour::Black | Colour::White => return None,
        Colour::Grey => "2",
        Colour::Red => "31",
        Colour::Green => "32",
        Colour::Yellow => "1;33",
        Colour::Orange | Colour::Brown => "33",
        Colour::Blue => "94",
        Colour::Purple => "35",
        Colour::Pink => "95",
        Colour::Teal => "36",
    })
}
