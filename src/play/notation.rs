//! Moves as people type them.

use puz_base::source::{Diagnostic, Failure};
use puz_language::program::{MoveUse, PlaceName, SymbolId};

use super::{Match, Move};

const JOINERS: [char; 3] = ['+', '-', '/'];

impl Match<'_> {
    /// As it stands in `moves`: `r2c3`, `r2c3=O`, `r3c1-r2c1` and so on.
    pub fn move_name(&self, play: &Move) -> String {
        play.name(self.puzzle, self.rules)
    }

    /// How a move of this game is typed.
    pub fn notation(&mut self) -> String {
        self.state.notation()
    }

    /// The legal move that a text names, or else why it names none, without a span.
    pub fn read(&mut self, text: &str) -> Result<Result<Move, Diagnostic>, Failure> {
        let words = words(text);
        let stone = words.get(1).and_then(|word| self.stone_named(word));
        let found = match (words.first().and_then(|word| number(word)), words.len(), stone) {
            (Some(column), 1, _) | (Some(column), 2, Some(_)) => {
                self.state.find_in_column(column, stone)?
            }
            _ => self.written(&words).map(|written| self.state.find(&written)).transpose()?,
        };
        Ok(found.unwrap_or_else(|| {
            let hint = format!("type {}", self.notation());
            Err(Diagnostic::new("this can't be read as a move").hint(hint))
        }))
    }

    /// A cell is `r2c3` or `2 3`. A word after it is a stone, or else a part of that cell.
    fn written(&self, words: &[&str]) -> Option<MoveUse> {
        let (mut written, mut joiner) = (MoveUse::default(), None);
        if matches!(words, [only] if only.eq_ignore_ascii_case("pass")) {
            return Some(written);
        }
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let cell = match number(word) {
                Some(row) => Some((row, number(words.next()?)?)),
                None => cell_name(word),
            };
            if let Some((row, column)) = cell {
                written.places.push(PlaceName { joiner: joiner.take(), row, column, part: None });
                continue;
            }
            let place = written.places.last_mut().filter(|_| joiner.is_none())?;
            if word.starts_with(JOINERS) {
                joiner = word.chars().next();
            } else if let Some(stone) = self.stone_named(word) {
                written.stones.push(stone);
            } else if place.part.is_none() && self.rules.place_kinds().len() > 1 {
                place.part = Some(word.to_string());
            } else {
                return None;
            }
        }
        (joiner.is_none() && !written.places.is_empty()).then_some(written)
    }

    fn stone_named(&self, word: &str) -> Option<SymbolId> {
        let kinds = || self.state.kinds().iter().copied();
        let exact = kinds().find(|&kind| self.symbol_name(kind) == word);
        exact.or_else(|| kinds().find(|&kind| self.symbol_name(kind).eq_ignore_ascii_case(word)))
    }
}

/// A joiner is a word by itself.
fn words(text: &str) -> Vec<&str> {
    let is_gap = |letter: char| letter.is_whitespace() || matches!(letter, ',' | '=' | '.');
    let pieces = text.split(is_gap).flat_map(|word| word.split_inclusive(JOINERS));
    let words = pieces
        .flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(JOINERS).len())));
    words.filter(|word| !word.is_empty()).collect()
}

fn number(word: &str) -> Option<u64> {
    word.parse().ok().filter(|_| word.bytes().all(|digit| digit.is_ascii_digit()))
}

fn cell_name(word: &str) -> Option<(u64, u64)> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    number(row).zip(number(column))
}
