//! SudokuPad's compact links for a 9 x 9: the givens, then a letter for each further rule.

use puz_language::program::ClueSite;

use crate::draft::{Draft, Picture};

/// The character at place `10 * blanks + digit` is that digit, followed by so many blanks.
const CODES: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwx";

pub fn read(payload: &str) -> Option<Draft> {
    let mut characters = payload.chars().peekable();
    let mut tokens = Vec::new();
    while tokens.len() < 81 {
        let Some(character) = characters.next_if(|&character| character != '*') else { break };
        let code = CODES.find(character)?;
        tokens.push(if code % 10 == 0 { ".".into() } else { (code % 10).to_string() });
        tokens.resize(tokens.len() + code / 10, ".".into());
    }
    if characters.next_if_eq(&'*').is_none() && tokens.len() < 81 {
        return None;
    }
    tokens.resize(81, ".".into());
    let mut draft = Draft::new("sudoku", 9, 9);
    draft.add_clues(ClueSite::Cells, Picture::new(9, tokens));
    while let Some(letter) = characters.next() {
        // A star ends a text, and two stars are one in it.
        let text = std::iter::from_fn(|| match characters.next()? {
            '*' => characters.next_if_eq(&'*'),
            character => Some(character),
        });
        match letter {
            'x' => draft.add_use("sudoku/diagonals"),
            'w' => draft.add_use("sudoku/windoku"),
            't' => draft.title = Some(text.collect()),
            'a' => draft.author = Some(text.collect()),
            _ => return None,
        }
    }
    Some(draft)
}
