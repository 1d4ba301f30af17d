//! Moves as people type them.

use super::{Match, Move};
use crate::program::SymbolId;
use crate::source::{Diagnostic, Failure};

impl Match<'_> {
    /// `r2c3`, or `r2c3=O` in a game with a choice of stone.
    pub fn move_name(&self, play: Move) -> String {
        let cell = self.position.place(play);
        match self.position.has_choice() {
            true => format!("{cell}={}", self.stone_name(play)),
            false => cell.to_string(),
        }
    }

    pub(super) fn stone_name(&self, play: Move) -> &str {
        &self.puzzle.program.symbols[self.position.stone(play).index()]
    }

    /// How a move of this game is typed.
    pub fn notation(&self) -> String {
        let stone =
            self.position.kinds().last().map(|kind| &self.puzzle.program.symbols[kind.index()]);
        match stone.filter(|_| self.position.has_choice()) {
            Some(stone) => {
                format!("a row, a column and a stone, as `r2c3={stone}` or `2 3 {stone}`")
            }
            None if self.position.stones_fall() => "a column, as `3`, or a cell, as `r2c3`".into(),
            None => "a row and a column, as `r2c3` or `2 3`".into(),
        }
    }

    /// The legal move that a text names, or else why it names none, without a span.
    pub fn read(&mut self, text: &str) -> Result<Result<Move, Diagnostic>, Failure> {
        let is_gap = |letter: char| letter.is_whitespace() || letter == ',' || letter == '=';
        let mut words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
        let stone = words.last().and_then(|word| self.stone_named(word));
        words.truncate(words.len() - usize::from(stone.is_some()));
        let cell = match words[..] {
            [row, column] => number(row).zip(number(column)),
            [word] if let Some(column) = number(word) => return self.read_column(column, stone),
            [word] => cell_name(word),
            _ => None,
        };
        match cell {
            Some((row, column)) => self.position.move_at([row, column], stone),
            None => Ok(Err(self.unreadable())),
        }
    }

    fn unreadable(&self) -> Diagnostic {
        Diagnostic::new("this can't be read as a move").hint(format!("type {}", self.notation()))
    }

    /// A column is enough where the rules leave it one playable cell.
    fn read_column(
        &mut self,
        column: u64,
        stone: Option<SymbolId>,
    ) -> Result<Result<Move, Diagnostic>, Failure> {
        let width = self.puzzle.board.width as u64;
        let refusal = if !self.position.has_move_rule() {
            self.unreadable()
        } else if let Some(ending) = self.position.ending() {
            Diagnostic::new("this move comes after the end of the game")
                .hint(self.position.sentence(ending))
        } else if !(1..=width).contains(&column) {
            Diagnostic::new(format!("there is no column {column}"))
                .hint(format!("the columns run from 1 to {width}"))
        } else {
            match self.position.playable_in(column as usize - 1)?[..] {
                [cell] => return self.position.move_at([cell.row() as u64, column], stone),
                [] if self.position.stones_fall() => {
                    Diagnostic::new(format!("column {column} is full")).hint("choose another")
                }
                [] => self.unreadable(),
                [cell, ..] => {
                    Diagnostic::new(format!("column {column} has several playable cells"))
                        .hint(format!("give the row too, as `{cell}`"))
                }
            }
        };
        Ok(Err(refusal))
    }

    fn stone_named(&self, word: &str) -> Option<SymbolId> {
        let name = |kind: &&SymbolId| self.puzzle.program.symbols[kind.index()].as_str();
        let kinds = self.position.kinds().iter();
        let exact = kinds.clone().find(|kind| name(kind) == word);
        exact.or_else(|| kinds.clone().find(|kind| name(kind).eq_ignore_ascii_case(word))).copied()
    }
}

fn number(word: &str) -> Option<u64> {
    word.parse().ok().filter(|_| word.bytes().all(|digit| digit.is_ascii_digit()))
}

fn cell_name(word: &str) -> Option<(u64, u64)> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    number(row).zip(number(column))
}
