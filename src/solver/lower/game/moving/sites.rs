//! Numbers the places that can hold a stone, and the stones that they can hold.

use puz_base::limits;
use puz_base::source::Diagnostic;
use puz_engine::game::moving::Layout;
use puz_language::board::Place;
use puz_language::program::{Game, PlaceKind, SymbolId};
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashMap;

pub struct Sites {
    pub kinds: Vec<PlaceKind>,
    /// The cells in reading order, then the places of each other kind.
    pub places: Vec<Place>,
    indices: FxHashMap<Place, u32>,
    /// The owner of a site in each state: nobody, then each kind of stone.
    pub owners: Vec<SymbolId>,
}

impl Sites {
    pub fn new(puzzle: &Puzzle, rules: &Game) -> Result<Sites, Diagnostic> {
        let (kinds, mut places) = (rules.place_kinds(), Vec::new());
        for &kind in &kinds {
            places.extend(puzzle.board.all(kind));
            if places.len() > limits::GAME_PLACES {
                let message = format!(
                    "this board is past the limit of {} places for a game of this kind",
                    limits::GAME_PLACES
                );
                let span = puzzle.program.settings.grid.as_ref().map(|grid| grid.span);
                return Err(
                    Diagnostic { span, ..Diagnostic::new(message) }.hint("use a smaller grid")
                );
            }
        }
        let symbols = (0..puzzle.program.symbols.len() as u32).map(SymbolId);
        let stones = symbols.filter(|&symbol| rules.is_stone(symbol));
        let owners = Vec::from_iter([rules.nobody].into_iter().chain(stones));
        if owners.len() > Layout::MOST_STATES {
            let most = Layout::MOST_STATES - 1;
            let message = format!("this game is past the limit of {most} kinds of stone");
            return Err(Diagnostic::at(rules.moves[0].span, message).hint("declare fewer symbols"));
        }
        Ok(Sites { kinds, indices: places.iter().copied().zip(0..).collect(), places, owners })
    }

    pub fn index(&self, place: Place) -> Option<u32> {
        self.indices.get(&place).copied()
    }

    pub fn state(&self, owner: SymbolId) -> Option<usize> {
        self.owners.iter().position(|&it| it == owner)
    }

    pub fn layout(&self) -> Layout {
        Layout::new(self.places.len(), self.owners.len())
    }
}
