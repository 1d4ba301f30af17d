//! The separate questions that an answer settles, such as the digit of one cell.

use puz_language::board::{LayerLayout, List, Place, Value};
use puz_language::program::{LayerId, Program, SymbolId};
use puz_solver::model::{Bit, LayerEncoding, Model, ValueEncoding};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// The layer's value at a place, or that of a single unknown.
    Value(Option<Place>),
    /// Whether a binary digit of a wide range's value is 1, counted from its low end.
    Digit { place: Option<Place>, power: usize },
    /// Whether these cells are a part, made of this piece.
    Part { cells: List, piece: Option<usize> },
    /// Whether a link's cells are in one part.
    Joined(Place),
    /// Whether a cell is in some part.
    Covered(Place),
    /// Whether two cells that are no neighbours are in one part. Only steps ask it.
    Grouped([Place; 2]),
}

#[derive(Clone, Debug)]
pub struct Unknown {
    pub layer: LayerId,
    pub question: Question,
    /// Each answer with its input; exactly one holds.
    pub options: Vec<(Bit, Value)>,
}

impl Question {
    pub fn places(&self) -> Vec<Place> {
        match self {
            Question::Value(place) | Question::Digit { place, .. } => Vec::from_iter(*place),
            Question::Part { cells, .. } => cells.places().collect(),
            Question::Joined(place) | Question::Covered(place) => vec![*place],
            Question::Grouped(cells) => cells.to_vec(),
        }
    }
}

/// The unknowns of the `find` layers, in order.
pub fn unknowns(program: &Program, layouts: &[LayerLayout], model: &Model) -> Vec<Unknown> {
    let mut unknowns = Vec::new();
    let yes_or_no = |bit: Bit| vec![(bit, Value::Truth(true)), (!bit, Value::Truth(false))];
    for (index, encoding) in
        model.layers.iter().enumerate().filter(|&(index, _)| program.layers[index].in_answer)
    {
        let mut add = |question, options| {
            unknowns.push(Unknown { layer: LayerId(index as u32), question, options })
        };
        match encoding {
            LayerEncoding::Values(values) => {
                for (at, value) in values.iter().enumerate() {
                    let place = layouts[index].places.get(at).copied();
                    match value {
                        ValueEncoding::Truth(bit) => add(Question::Value(place), yes_or_no(*bit)),
                        ValueEncoding::Number(id) | ValueEncoding::Symbol(id) => {
                            let integer = &model.integers[id.index()];
                            let values = integer.values.iter().map(|&number| match value {
                                ValueEncoding::Symbol(_) => Value::Symbol(SymbolId(number as u32)),
                                _ => Value::Number(number),
                            });
                            add(
                                Question::Value(place),
                                integer.equals.iter().copied().zip(values).collect(),
                            );
                        }
                        ValueEncoding::Binary { digits, .. } => {
                            for (power, &digit) in digits.iter().enumerate() {
                                add(Question::Digit { place, power }, yes_or_no(digit));
                            }
                        }
                    }
                }
            }
            LayerEncoding::Placements(parts) => {
                for (bit, part) in parts {
                    add(
                        Question::Part { cells: part.cells.clone(), piece: part.piece },
                        yes_or_no(*bit),
                    );
                }
            }
            LayerEncoding::Groups(graph) => {
                let graph = &model.graphs[graph.index()];
                for (&cell, &bit) in
                    graph.places.iter().zip(&graph.nodes).filter(|(_, bit)| **bit != Bit::TRUE)
                {
                    add(Question::Covered(cell), yes_or_no(bit));
                }
                for &(first, second, bit) in &graph.edges {
                    let [first, second] = [first, second].map(|node| graph.places[node as usize]);
                    if let Some(link) = model.grid.link_between(first, second) {
                        add(Question::Joined(link), yes_or_no(bit));
                    }
                }
            }
        }
    }
    unknowns
}
