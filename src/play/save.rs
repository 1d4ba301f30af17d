//! A match as `.puz` text. The user's own text is kept, comments and all.

use puz_base::source::Diagnostic;
use puz_language::edit::Document;
use puz_language::puzzle::Puzzle;

use super::Match;

impl Match<'_> {
    /// The file that the match began from, with the parameters in `sets` and the moves since.
    pub fn to_puz(&self, sets: &[(String, String)]) -> String {
        let mut document = Document::new(&self.puzzle.sources.files[0].text);
        for (name, value) in sets {
            document.set_parameter(name, value).expect("it was parsed when the game was loaded");
        }
        for play in self.moves() {
            document.add_move(&self.move_name(&play)).expect("a move's name can be read back");
        }
        document.to_string()
    }

    /// The file that the match began from, without its last few turns.
    pub fn without_last_turns(&self, turns: usize) -> Result<String, Diagnostic> {
        let mut document = Document::new(&self.puzzle.sources.files[0].text);
        match self.moves_in_last_turns(turns) {
            Some(moves) if (0..moves).all(|_| document.remove_move()) => Ok(document.to_string()),
            _ => Err(Diagnostic::new("there is no move to undo")),
        }
    }
}

/// A file's text, on a grid of this size. If the file loads as it is, that `game` has its kind of grid.
pub fn with_size(text: &str, game: Option<&Puzzle>, rows: u64, columns: u64) -> String {
    let mut document = Document::new(text);
    let grid = game.and_then(|game| game.program.settings.grid.as_ref());
    document.resize_grid(grid.map(|grid| &grid.value.cells), rows, columns);
    document.to_string()
}
