//! What a player writes into the places of one layer, and what is written there already.

use std::collections::BTreeMap;

use puz_language::board::{Domain, Place, Value};
use puz_language::grid::Point;
use puz_language::program::{Position, Subject};
use puz_render::{AnswerLayer, Glyph, Ink, Item, value_words};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Play;

#[derive(Default)]
pub struct Entries {
    /// The clues that are the layer's own values.
    pub givens: FxHashSet<Point>,
    /// What belongs in each place, the givens too. A place that stays empty has nothing.
    pub texts: BTreeMap<Point, String>,
}

/// Where an item writes in the middle of a place, and what.
fn centred(item: &Item) -> Option<(Point, &[String])> {
    match &item.glyph {
        Glyph::Text { at, position: Position::Centre, words } => Some((*at, words)),
        _ => None,
    }
}

impl Play<'_> {
    /// Other texts make room for the entries, and the prose gets a key to any that are numbered.
    pub fn entries(&mut self, layer: &AnswerLayer) -> Entries {
        let (puzzle, board) = (self.puzzle, &self.puzzle.board);
        let values = FxHashMap::from_iter(
            layer.entries().map(|(place, value)| (board.point(place), (place, value))),
        );
        // A clue may equal the answer by chance, so those of one pattern are givens only if all do.
        let mut patterns: FxHashMap<usize, (bool, Vec<Point>)> = FxHashMap::default();
        for (at, words) in
            self.scene.items.iter().filter(|it| it.pen.mark.is_none()).filter_map(centred)
        {
            let Some(&(place, value)) = values.get(&at) else { continue };
            let Some(clue) = board.clues.get(&place) else { continue };
            let (all_agree, points) = patterns.entry(clue.pattern).or_insert((true, Vec::new()));
            *all_agree &= *words == [value_words(puzzle, value)];
            points.push(at);
        }
        let givens = patterns.into_values().filter(|(all_agree, _)| *all_agree).flat_map(|it| it.1);
        let mut entries = Entries { givens: givens.collect(), ..Entries::default() };
        for item in self.scene.items.iter_mut().filter(|item| !item.pen.style.small) {
            if let Glyph::Text { at, position: position @ Position::Centre, .. } = &mut item.glyph
                && values.contains_key(at)
                && !(entries.givens.contains(at) && item.pen.mark.is_none())
            {
                *position = Position::Corner;
            }
        }
        let symbols = self.symbols(layer);
        let shown = self.shown(layer).filter(|_| symbols.is_empty());
        for (at, (place, value)) in values {
            if entries.givens.contains(&at)
                || shown.as_ref().is_none_or(|shown| shown.contains(&place))
            {
                let number =
                    symbols.iter().position(|it| it == value).map(|it| (it + 1).to_string());
                entries.texts.insert(at, number.unwrap_or_else(|| value_words(puzzle, value)));
            }
        }
        entries
    }

    /// The layer's values, if they are symbols that can't be typed as one letter.
    fn symbols(&mut self, layer: &AnswerLayer) -> Vec<Value> {
        let Subject::Layer(id) = layer.subject else { return Vec::new() };
        let Domain::Listed(values) = &self.puzzle.board.layers[id.index()].domain else {
            return Vec::new();
        };
        let names = Vec::from_iter(values.iter().map(|value| self.puzzle.value_text(value)));
        let is_letter =
            |name: &String| name.len() == 1 && name.starts_with(|it: char| it.is_ascii_uppercase());
        if values[0].as_number().is_some() || names.iter().all(is_letter) {
            return Vec::new();
        }
        let key = Vec::from_iter(
            names.iter().zip(1..).map(|(name, number)| format!("{number} for {name}")),
        );
        self.prose.push(format!("Write {}.", key.join(", ")));
        values.to_vec()
    }

    /// The places at which a `show` writes the layer's number, if it writes some and hides others.
    fn shown(&self, layer: &AnswerLayer) -> Option<FxHashSet<Place>> {
        self.puzzle.program.drawings.iter().find(|it| it.subject == layer.subject)?;
        let found = self.solved.as_ref()?.items.iter().filter(|item| item.pen.ink == Ink::Found);
        let written = FxHashMap::from_iter(found.filter_map(centred));
        let is_written = |(place, value): &(Place, &Value)| {
            written
                .get(&self.puzzle.board.point(*place))
                .is_some_and(|words| words.contains(&value_words(self.puzzle, value)))
        };
        Some(FxHashSet::from_iter(layer.entries().filter(is_written).map(|it| it.0)))
            .filter(|it| !it.is_empty())
    }
}
