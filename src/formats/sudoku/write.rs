//! Writes a plain sudoku on one line.

use puz_base::source::Diagnostic;
use puz_language::program::ClueSite;

use super::box_height;
use crate::draft::Draft;
use crate::export::Target;

const ALPHABETS: [&str; 3] = [
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
];

pub fn write(mut draft: Draft) -> Result<String, Diagnostic> {
    let target = Target::Line;
    let size = draft.take_sudoku(target)?;
    if box_height(size).is_none() {
        return Err(target.refusal(&format!("a grid of {size} x {size}"), None));
    }
    let clues = draft.take_clues(ClueSite::Cells);
    // Only an alphabet that the reader knows can be told from the line.
    let alphabet = draft.alphabet.take().filter(|alphabet| {
        let alphabet = alphabet.to_ascii_uppercase();
        size > 9
            && alphabet.len() == size
            && ALPHABETS.iter().any(|known| known.starts_with(&alphabet))
    });
    draft.refuse_the_rest(target)?;
    let cells = clues.tokens.iter().map(|token| {
        let symbol = token.parse::<usize>().ok().zip(alphabet.as_ref());
        symbol.map_or(token.as_str(), |(value, alphabet)| &alphabet[value - 1..value])
    });
    Ok(cells.collect::<Vec<_>>().join(if size > 9 && alphabet.is_none() { " " } else { "" }))
}
