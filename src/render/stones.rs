//! The stones of a game: on cells, as pieces of several cells, and along edges.

use puz_base::ordering::Order;
use puz_language::board::Place;
use puz_language::program::{Colour, PlaceKind, Position, Style, SymbolId};
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashSet;

use super::scene::{Glyph, Lattice, Medium, Pen, Scene, Symbol, border};

impl Scene {
    /// If the rules draw the stones, a picture gets only the outlines of the pieces.
    pub(super) fn add_stones(
        &mut self,
        puzzle: &Puzzle,
        stones: &[(Place, SymbolId)],
        pieces: &[Vec<Place>],
        are_drawn: bool,
    ) {
        let Some(game) = &puzzle.program.game else { return };
        if self.lattice == Lattice::Lines && game.place_kinds().contains(&PlaceKind::Edge) {
            self.lattice = Lattice::Dots;
        }
        let mut edges = Vec::from_iter(pieces.iter().flat_map(|piece| border(&self.grid, piece)));
        edges.sort_unstable();
        edges.dedup();
        edges.into_iter().for_each(|edge| self.add(Glyph::Wall(edge), Pen::default()));
        if !are_drawn {
            self.pieces = pieces.to_vec();
        }
        let in_pieces = FxHashSet::from_iter(pieces.iter().flatten());

        let mut stones = stones.to_vec();
        stones.order_by(Ord::cmp);
        let (text, picture) =
            (Pen::default().only_in(Medium::Text), Pen::default().only_in(Medium::Picture));
        for (place, stone) in stones {
            let name = &puzzle.program.symbols[stone.index()];
            let player = game.players.iter().position(|&player| player == stone);
            let colour = player.map_or(Colour::Grey, |player| [Colour::Blue, Colour::Red][player]);
            if matches!(place.kind, PlaceKind::Edge | PlaceKind::Link) {
                let pen = if are_drawn { text } else { Pen::default() }.coloured(colour);
                for through in self.grid.strokes(place) {
                    self.add(Glyph::Line { through, headed: false }, pen);
                }
                continue;
            }
            self.write(place, name, text);
            let symbol = match name.as_str() {
                _ if are_drawn => continue,
                _ if in_pieces.contains(&place) => {
                    self.fill(place, picture.coloured(colour));
                    continue;
                }
                "X" => Symbol::Cross,
                "O" => Symbol::Circle,
                _ => {
                    self.write(place, name, picture);
                    continue;
                }
            };
            let (at, style) = (self.grid.point(place), Style { thick: true, ..Style::default() });
            let glyph = Glyph::Symbol { symbol, at, position: Position::Centre, toward: None };
            self.add(glyph, Pen { style, ..picture });
        }
    }

    /// Highlights a place, in a picture only.
    pub fn tint(&mut self, place: Place, colour: Colour) {
        self.add(Glyph::Highlight(place), Pen::default().coloured(colour).only_in(Medium::Picture));
    }

    /// Shows in a picture how a stone moves.
    pub fn arrow(&mut self, from: Place, to: Place, colour: Colour) {
        let strokes = self.grid.path(&[from, to]);
        let (count, pen) =
            (strokes.len(), Pen::default().coloured(colour).only_in(Medium::Picture));
        for (index, through) in strokes.into_iter().enumerate() {
            self.add(Glyph::Line { through, headed: index + 1 == count }, pen);
        }
    }
}
