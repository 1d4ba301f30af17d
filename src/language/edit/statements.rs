//! Writes the statements that have no picture.

use std::fmt::{self, Display, Formatter};

use puz_base::source::{Diagnostic, FileId, Span};

use super::document::Written;
use super::{Document, Edited, MarkValue};
use crate::program::GridCells;
use crate::syntax::is_letter;
use crate::syntax::tree::Statement;

const MOVES_TO_A_LINE: usize = 10;

/// Row and column, as in `r1c1`. Row or column 0 lies outside the grid.
pub type Cell = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum About {
    Title,
    Author,
}

/// A mark on the board, such as `cage 7: r1c1 r1c2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    pub name: String,
    pub values: Vec<MarkValue>,
    pub groups: Vec<Vec<Cell>>,
}

/// Any text as a text of the language: in quotes, and on one line.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", one_line(text).replace('"', "\"\""))
}

/// Puts a space for line breaks and control characters, which could start a statement or steer a
/// terminal.
pub(super) fn one_line(text: &str) -> String {
    let parts = text.split(|it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}'));
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" ")
}

/// Refuses what is more than one word. Whether the word may stand there is for the parser to say.
pub(super) fn word(text: &str) -> Result<&str, Diagnostic> {
    if text.is_empty() || !text.chars().all(is_letter) {
        let message = format!("`{}` can't be a name", text.escape_debug());
        return Err(Diagnostic::new(message).hint("a name has only letters, digits and `_`"));
    }
    Ok(text)
}

/// A statement that parses whatever was put into it.
fn certain(code: &str) -> Written {
    Written::new(code).expect("a keyword with numbers or a quoted text is a statement")
}

impl Document {
    /// Uses a file of the library, unless it is used already.
    pub fn add_use(&mut self, genre: &str) -> Edited {
        let is_meant =
            |it: &Statement| matches!(it, Statement::UseLibrary(it, _) if it.text == genre);
        self.set(Written::new(&format!("use {genre}"))?.naming(genre, is_meant)?);
        Ok(())
    }

    /// Makes the first `use` of a file name another path. What follows the path stays.
    pub fn redirect_use(&mut self, path: &str) -> Edited {
        let is_use = |it: &Statement| matches!(it, Statement::UseFile(..));
        let Some(index) = self.entries.iter().position(|entry| entry.is(is_use)) else {
            return Ok(());
        };
        let code = &self.entries[index].code;
        let rest = code.rsplit(['"', '\u{201d}']).next().unwrap_or_default();
        Written::new(&format!("use {}{rest}", quote(path))).map(|new| self.rewrite(index, new))
    }

    /// A blank text removes the statement.
    pub fn set_about(&mut self, about: About, text: &str) {
        let keyword = match about {
            About::Title => "title",
            About::Author => "author",
        };
        match one_line(text).trim() {
            "" => self.remove(|it| matches!(it, Statement::About(it, _) if it.text == keyword)),
            text => self.set(certain(&format!("{keyword} {}", quote(text)))),
        }
    }

    pub fn add_unread(&mut self, what: &str) {
        self.add(certain(&format!("unread {}", quote(what))));
    }

    /// Keeps the kind of grid, if that can be given by a size.
    pub fn set_grid_size(&mut self, rows: u64, columns: u64) {
        self.resize_grid(None, rows, columns);
    }

    /// The same, where a file without a `grid` has the `inherited` kind from one that it uses.
    pub fn resize_grid(&mut self, inherited: Option<&GridCells>, rows: u64, columns: u64) {
        // No grid can be that large, so checking refuses it all the same.
        let [rows, columns] = [rows, columns].map(|count| count.min(i64::MAX as u64));
        self.set(certain(&self.grid_statement(inherited, &format!("{rows} x {columns}"))));
    }

    /// The statement for this file's kind of grid, with a size or else nothing in its place.
    pub(super) fn grid_statement(&self, inherited: Option<&GridCells>, size: &str) -> String {
        let words = match self.grid().map(|grid| &grid.cells).or(inherited) {
            Some(GridCells::Squares(added)) => {
                let wrapping = match (added.wraps_across, added.wraps_down) {
                    (true, true) => " wrapped",
                    (true, false) => " wrapped across",
                    (false, true) => " wrapped down",
                    (false, false) => "",
                };
                format!("{size}{wrapping}{}", if added.diagonals { " with diagonals" } else { "" })
            }
            Some(GridCells::Hexagons) => format!("hexagons {size}"),
            Some(GridCells::Bricks) => format!("bricks {size}"),
            Some(GridCells::Triangles) => format!("triangles {size}"),
            Some(GridCells::Tiling(name)) => format!("{name} {size}"),
            Some(GridCells::Points(_)) | None => size.into(),
        };
        format!("grid {}", words.trim()).trim_end().into()
    }

    /// `value` is source text, and `name` may have parameters, as in `value(c)`.
    pub fn set_parameter(&mut self, name: &str, value: &str) -> Edited {
        let is_meant = |it: &Statement| {
            let bare_name = name.split('(').next().unwrap_or_default().trim();
            matches!(it, Statement::Setting(setting) if setting.name.text == bare_name)
        };
        self.set(
            Written::new(&format!("{} = {}", name.trim(), value.trim()))?.naming(name, is_meant)?,
        );
        Ok(())
    }

    pub fn add_mark(&mut self, mark: &Mark) -> Edited {
        word(&mark.name)?;
        for value in &mark.values {
            if let MarkValue::Word(text) = value {
                word(text)?;
            }
        }
        let is_meant = |it: &Statement| {
            let Statement::MarkUse(read) = it else { return false };
            read.values.iter().map(|(value, _)| value).eq(&mark.values)
        };
        self.add(Written::new(&mark.to_string())?.naming(&mark.name, is_meant)?);
        Ok(())
    }

    /// Adds a move, as it is written, after all the others.
    pub fn add_move(&mut self, play: &str) -> Edited {
        let is_one = |it: &Statement| matches!(it, Statement::Moves(moves) if moves.len() == 1);
        let alone = Written::new(&format!("moves: {play}"))?;
        let alone = alone.naming(play, |it| is_one(it) && !play.contains(char::is_whitespace))?;
        let has_room =
            |it: &Statement| matches!(it, Statement::Moves(moves) if moves.len() < MOVES_TO_A_LINE);
        match self.entries.last() {
            Some(last) if last.is(has_room) && !last.ends_with_comment() => {
                let longer = Written::new(&format!("{} {play}", self.without_margin(&last.code)))?;
                self.rewrite(self.entries.len() - 1, longer);
            }
            _ => self.add(alone),
        }
        Ok(())
    }

    /// Takes away the last of the file's own `moves`, and says whether there was one.
    pub fn remove_move(&mut self) -> bool {
        let has_moves = |it: &Statement| matches!(it, Statement::Moves(moves) if !moves.is_empty());
        let Some(index) = self.entries.iter().rposition(|entry| entry.is(has_moves)) else {
            return false;
        };
        let code = self.without_margin(&self.entries[index].code);
        let whole = Span::new(FileId(0), 0, code.len());
        let Ok(Statement::Moves(moves)) = crate::syntax::parse(&code, whole) else { return false };
        match &moves[..] {
            [.., kept, _] => self.rewrite(index, certain(&code[..kept.span.end as usize])),
            _ => self.remove_entries(|at, _| at == index),
        }
        true
    }
}

impl Display for Mark {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.name)?;
        for value in &self.values {
            match value {
                MarkValue::Number(number) => write!(out, " {number}")?,
                MarkValue::Word(word) => write!(out, " {word}")?,
                MarkValue::Absent => out.write_str(" ?")?,
            }
        }
        out.write_str(":")?;
        for (index, group) in self.groups.iter().enumerate() {
            out.write_str(if index == 0 { "" } else { ";" })?;
            group.iter().try_for_each(|(row, column)| write!(out, " r{row}c{column}"))?;
        }
        Ok(())
    }
}
