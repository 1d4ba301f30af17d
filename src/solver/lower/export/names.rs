//! Names for the inputs: the layer, the place and the value, as in `digit_r2c3_7`.

use puz_language::board::Part;
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashSet;

use crate::model::{Bit, IntegerId, LayerEncoding, Model, ValueEncoding};

/// LP readers take names of up to 100 characters, and a name has two words of the user's.
const LONGEST_WORD: usize = 24;

pub struct Name {
    pub input: Bit,
    /// Made of ASCII letters, digits and `_`, and different from every other.
    pub text: String,
    /// What the name alone doesn't tell, or nothing.
    pub note: String,
}

pub fn of_inputs(puzzle: &Puzzle, model: &Model) -> Vec<Name> {
    let mut names = Vec::new();
    let place = |place| format!("_{}", puzzle.board.identifier(place));
    let layers = puzzle.program.layers.iter().zip(&puzzle.board.layers).zip(&model.layers);
    for ((layer, layout), encoding) in layers {
        let layer = word(&layer.name);
        let mut add = |input, tail: String, note: String| {
            names.push(Name { input, text: format!("{layer}{tail}"), note });
        };
        match encoding {
            LayerEncoding::Values(values) => {
                for (index, value) in values.iter().enumerate() {
                    let place = layout.places.get(index).map_or(String::new(), |&it| place(it));
                    for (input, tail, note) in value_names(puzzle, model, value) {
                        add(input, format!("{place}{tail}"), note);
                    }
                }
            }
            LayerEncoding::Placements(parts) => {
                for (number, (input, part)) in (1..).zip(parts) {
                    add(*input, format!("_{number}"), cells(part));
                }
            }
            LayerEncoding::Groups(graph) => {
                let graph = &model.graphs[graph.index()];
                let at = |node: u32| place(graph.places[node as usize]);
                for (node, &input) in (0..).zip(&graph.nodes).filter(|it| *it.1 != Bit::TRUE) {
                    add(input, at(node), "in some part".into());
                }
                for &(first, second, input) in &graph.edges {
                    add(input, format!("{}{}", at(first), at(second)), "one part".into());
                }
            }
        }
    }
    let mut taken = FxHashSet::default();
    for (number, name) in names.iter_mut().enumerate() {
        while !taken.insert(name.text.clone()) {
            name.text += &format!("_{number}");
        }
    }
    names
}

fn value_names(
    puzzle: &Puzzle,
    model: &Model,
    value: &ValueEncoding,
) -> Vec<(Bit, String, String)> {
    let each = |id: &IntegerId, spell: &dyn Fn(i64) -> String| {
        let integer = &model.integers[id.index()];
        let values = integer.equals.iter().zip(&*integer.values);
        values.map(|(&bit, &value)| (bit, format!("_{}", spell(value)), String::new())).collect()
    };
    match value {
        ValueEncoding::Truth(bit) => vec![(*bit, "_true".into(), String::new())],
        ValueEncoding::Number(id) => each(id, &|value| value.to_string().replace('-', "minus")),
        ValueEncoding::Symbol(id) => {
            each(id, &|value| word(&puzzle.program.symbols[value as usize]))
        }
        ValueEncoding::Binary { low, digits } => (digits.iter().zip(0..))
            .map(|(&bit, power)| (bit, format!("_bit{power}"), format!("adds 2^{power} to {low}")))
            .collect(),
    }
}

fn word(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    name.chars().map(plain).take(LONGEST_WORD).collect()
}

fn cells(part: &Part) -> String {
    let cells = part.cells.iter().filter_map(|cell| cell.as_place());
    cells.map(|cell| cell.to_string()).collect::<Vec<_>>().join(" ")
}
