//! A solution, apart from its puzzle.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_language::board::{self, Value};
use puz_language::puzzle::Puzzle;
use puz_render::{self as render, AnswerLayer};

/// The values that the `find` layers and the reports take, on every kind of place.
///
/// A place has the name that it has in messages and in JSON, such as `r1c1`, `the top edge of r1c1`
/// or `the link from r1c1 to r1c2`. [`Solution::entries`] lists a layer's places by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    layers: Vec<Layer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Layer {
    name: String,
    /// In reading order. A single unknown has one, whose place has no name.
    entries: Vec<(String, Entry)>,
    /// Indices into `entries`, in the order of the places' names.
    by_name: Vec<usize>,
}

/// One value of a layer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// Of a yes/no layer.
    Truth(bool),
    /// A number or, in a tiling, a label that the cells of one part share.
    Number(i64),
    /// A symbol's name.
    Symbol(String),
}

impl Solution {
    pub(super) fn new(puzzle: &Puzzle, solution: &board::Solution) -> Solution {
        let entry = |value: &Value| match *value {
            Value::Truth(holds) => Entry::Truth(holds),
            Value::Number(number) => Entry::Number(number),
            _ => Entry::Symbol(render::value_words(puzzle, value)),
        };
        let layer = |layer: &AnswerLayer| {
            let entries: Vec<_> = match layer.kind {
                Some(_) => {
                    layer.entries().map(|(at, it)| (puzzle.board.name(at), entry(it))).collect()
                }
                None => layer.values.iter().map(|value| (String::new(), entry(value))).collect(),
            };
            let mut by_name = Vec::from_iter(0..entries.len());
            by_name.order_by_key(|&index| &entries[index].0);
            Layer { name: layer.name.into(), entries, by_name }
        };
        // A report that can't be worked out is an error when the answer is rendered.
        let layers = render::layers(puzzle, solution, &Budget::default()).unwrap_or_default();
        Solution { layers: layers.iter().map(layer).collect() }
    }

    /// The names of the layers, and then of the reports.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().map(|layer| layer.name.as_str())
    }

    /// Each place where a layer has a value, in reading order, with that value.
    pub fn entries(&self, layer: &str) -> impl Iterator<Item = (&str, &Entry)> {
        let entries = self.layer(layer).into_iter().flat_map(|layer| &layer.entries);
        entries.map(|(place, entry)| (place.as_str(), entry))
    }

    /// A layer's value on a cell, if it has one there. Rows and columns count from 1, as in `r1c1`.
    pub fn get(&self, layer: &str, row: usize, column: usize) -> Option<Entry> {
        self.at(layer, &format!("r{row}c{column}"))
    }

    /// A layer's value at the place of this name, if it has one there.
    pub fn at(&self, layer: &str, place: &str) -> Option<Entry> {
        let Layer { entries, by_name, .. } = self.layer(layer)?;
        let found = by_name.binary_search_by_key(&place, |&index| &entries[index].0).ok()?;
        Some(entries[by_name[found]].1.clone())
    }

    /// The value of a single unknown, which has no place.
    pub fn value(&self, layer: &str) -> Option<Entry> {
        self.at(layer, "")
    }

    fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }
}
