//! Writes pictures, and changes single tokens in them.

use puz_base::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::document::Written;
use super::statements::word;
use super::{Document, Edited};
use crate::program::ClueSite;

/// Rows of tokens, with `.` for nothing. Rows may differ in length.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    pub rows: Vec<Vec<String>>,
}

impl Picture {
    /// Cuts tokens in reading order into rows of one length.
    pub fn rectangle(columns: usize, tokens: impl IntoIterator<Item = String>) -> Picture {
        Picture::with_rows(std::iter::repeat(columns), tokens)
    }

    /// Cuts tokens in reading order into rows of these lengths.
    pub fn with_rows(
        lengths: impl IntoIterator<Item = usize>,
        tokens: impl IntoIterator<Item = String>,
    ) -> Picture {
        let mut tokens = tokens.into_iter();
        let rows = lengths.into_iter().map(|length| Vec::from_iter(tokens.by_ref().take(length)));
        Picture { rows: rows.take_while(|row| !row.is_empty()).collect() }
    }

    /// A picture of every vertex, edge and cell as `clues between` is usually written: with `+` for
    /// each bare vertex, and without the frame if nothing stands on it.
    pub fn between(mut self) -> Picture {
        let is_bare = |token: &String| token == ".";
        let ends = |row: &Vec<String>| row.first().into_iter().chain(row.last()).all(is_bare);
        let outer = self.rows.first().into_iter().chain(self.rows.last());
        let is_frame_bare = outer.flatten().all(is_bare) && self.rows.iter().all(ends);
        let vertices = self.rows.iter_mut().step_by(2).flat_map(|row| row.iter_mut().step_by(2));
        vertices.filter(|token| *token == ".").for_each(|token| *token = "+".into());
        if is_frame_bare {
            let inner = |row: &Vec<String>| row[1..row.len() - 1].to_vec();
            self.rows = self.rows[1..self.rows.len() - 1].iter().map(inner).collect();
        }
        self
    }

    fn statement(&self, heading: &str, file: &Document) -> Result<Written, Diagnostic> {
        self.rows.iter().flatten().try_for_each(|token| check_token(token))?;
        let rows: Vec<_> = self.rows.iter().map(|row| row.join(" ")).collect();
        Written::new(&file.format(&match &rows[..] {
            [row] => format!("{heading} {{ {row} }}"),
            _ => format!("{heading} {{\n{}\n}}", rows.join("\n")),
        })?)
    }
}

fn check_token(token: &str) -> Edited {
    let is_foreign = |it: char| it.is_whitespace() || it.is_control() || matches!(it, '{' | '}');
    if token.is_empty() || token.contains(is_foreign) || token.contains("//") {
        let message = format!("`{}` can't be a token of a picture", token.escape_debug());
        return Err(Diagnostic::new(message).hint("a token holds no space, no brace and no `//`"));
    }
    Ok(())
}

/// The tokens for each cell's region: letters in order of appearance, or else numbers.
pub fn region_labels(regions: impl IntoIterator<Item = Option<usize>>) -> Vec<String> {
    const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let mut seen = FxHashMap::default();
    let mut renumber = |region| {
        let next = seen.len();
        *seen.entry(region).or_insert(next)
    };
    let numbers: Vec<_> = regions.into_iter().map(|region| region.map(&mut renumber)).collect();
    let label = |number: Option<usize>| match number {
        None => ".".into(),
        Some(number) if seen.len() <= LETTERS.len() => LETTERS[number..=number].into(),
        Some(number) => (number + 1).to_string(),
    };
    numbers.into_iter().map(label).collect()
}

impl Document {
    /// `#` is a cell, and `.` a hole. It keeps the kind of grid.
    pub fn set_grid(&mut self, shape: &Picture) -> Edited {
        shape.statement(&self.grid_statement(None, ""), self).map(|grid| self.set(grid))
    }

    /// One copy of a loose piece.
    pub fn add_piece(&mut self, name: &str, shape: &Picture) -> Edited {
        shape.statement(&format!("piece {}", word(name)?), self).map(|piece| self.add(piece))
    }

    pub fn set_regions(&mut self, labels: &Picture) -> Edited {
        labels.statement("regions", self).map(|regions| self.set(regions))
    }

    pub fn set_clues(&mut self, site: ClueSite, clues: &Picture) -> Edited {
        let heading = match site {
            ClueSite::Cells | ClueSite::Regions => "clues",
            ClueSite::Edges => "clues between",
            ClueSite::Vertices => "clues vertices",
            ClueSite::Top => "clues top",
            ClueSite::Bottom => "clues bottom",
            ClueSite::Left => "clues left",
            ClueSite::Right => "clues right",
        };
        clues.statement(heading, self).map(|clues| self.set(clues))
    }

    /// `#` is a cell, and `.` is none.
    pub fn set_shape(&mut self, name: &str, cells: &Picture) -> Edited {
        cells.statement(&format!("shape {}", word(name)?), self).map(|shape| self.set(shape))
    }

    pub fn set_solution(&mut self, layer: Option<&str>, solution: &Picture) -> Edited {
        let heading = format!("solution {}", layer.map_or(Ok(""), word)?);
        solution.statement(&heading, self).map(|solution| self.set(solution))
    }

    /// Changes some tokens of a picture, and keeps its rulings and comments.
    ///
    /// Only the genre can cut a picture into tokens, so the caller says where each stands in the
    /// text that was opened, and whether they are `spaced` or run together. A change is an index
    /// into `tokens`, and the new token. Afterwards the spans are out of date.
    pub fn set_tokens(
        &mut self,
        tokens: &[Span],
        spaced: bool,
        changes: &[(usize, &str)],
    ) -> Edited {
        changes.iter().try_for_each(|(_, token)| check_token(token))?;
        let (Some(first), Some(last), false) = (tokens.first(), tokens.last(), changes.is_empty())
        else {
            return Ok(());
        };
        let found = self
            .entries
            .iter()
            .position(|entry| entry.holds(first.start as usize) && entry.holds(last.end as usize));
        let index = found.ok_or_else(|| Diagnostic::new("this picture is not in the file"))?;
        let entry = &self.entries[index];
        let (old_code, origin) = (&entry.code, entry.origin.unwrap_or_default());
        let changes = FxHashMap::from_iter(changes.iter().copied());
        // Two slashes that ran together would start a comment.
        let needs_spaces = |token: &&str| token.chars().count() > 1 || *token == "/";
        let spreads = !spaced && changes.values().any(needs_spaces);

        let (mut code, mut done, mut is_wider) = (String::new(), 0, spreads);
        for (position, span) in tokens.iter().enumerate() {
            let (start, end) = (span.start as usize - origin, span.end as usize - origin);
            let (gap, old) = (&old_code[done..start], &old_code[start..end]);
            let new = changes.get(&position).unwrap_or(&old);
            is_wider |= new.width() > old.width();
            code += if spreads && gap.is_empty() { " " } else { gap };
            code.extend(std::iter::repeat_n(' ', old.width().saturating_sub(new.width())));
            code += new;
            done = end;
        }
        code += &old_code[done..];

        let old_code = self.without_margin(old_code);
        let was_formatted = self.format(&old_code).is_ok_and(|it| it.trim_end() == old_code);
        let code = self.without_margin(&code);
        let code = if is_wider || was_formatted { self.format(&code)? } else { code };
        Written::new(&code).map(|new| self.rewrite(index, new))
    }
}
