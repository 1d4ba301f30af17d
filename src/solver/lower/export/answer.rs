//! A solution's answer as bits of a model: the reverse of `Model::decode`.

use puz_language::board::{Filling, Part, Solution, Value};
use puz_language::puzzle::Puzzle;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Bit, Graph, IntegerId, LayerEncoding, Model, ValueEncoding};

/// Bits that all hold exactly when the `find` layers are filled as in `solution`. There are none
/// if the model can't fill them so.
pub fn bits(puzzle: &Puzzle, model: &Model, solution: &Solution) -> Option<Vec<Bit>> {
    let mut bits = Vec::new();
    let layers = puzzle.program.layers.iter().zip(model.layers.iter().zip(&solution.layers));
    for (_, filled) in layers.filter(|(layer, _)| layer.in_answer) {
        match filled {
            (LayerEncoding::Values(encodings), Filling::Values(values)) => {
                for (encoding, value) in encodings.iter().zip(values) {
                    bits.extend(of_value(model, encoding, value)?);
                }
            }
            (LayerEncoding::Placements(options), Filling::Parts(parts)) => {
                let mut left = FxHashSet::from_iter(parts);
                bits.extend(options.iter().map(|(bit, part)| bit.negated_if(!left.remove(part))));
                left.is_empty().then_some(())?;
            }
            (LayerEncoding::Groups(graph), Filling::Parts(parts)) => {
                bits.extend(of_groups(&model.graphs[graph.index()], parts));
            }
            _ => return None,
        }
    }
    Some(bits)
}

fn of_value(model: &Model, encoding: &ValueEncoding, value: &Value) -> Option<Vec<Bit>> {
    let equal = |id: &IntegerId, number: i64| {
        let integer = &model.integers[id.index()];
        Some(vec![integer.equals[integer.values.binary_search(&number).ok()?]])
    };
    match (encoding, value) {
        (ValueEncoding::Truth(bit), Value::Truth(truth)) => Some(vec![bit.negated_if(!truth)]),
        (ValueEncoding::Number(id), Value::Number(number)) => equal(id, *number),
        (ValueEncoding::Symbol(id), Value::Symbol(symbol)) => equal(id, symbol.0.into()),
        (ValueEncoding::Binary { low, digits }, Value::Number(number)) => {
            let is_zero = |power: u32| (number - low) >> power & 1 == 0;
            Some((0..).zip(digits).map(|(power, bit)| bit.negated_if(is_zero(power))).collect())
        }
        _ => None,
    }
}

fn of_groups(graph: &Graph, parts: &[Part]) -> Vec<Bit> {
    let numbered = parts.iter().enumerate();
    let cells = numbered.flat_map(|(number, part)| part.cells.places().map(move |it| (it, number)));
    let numbers = FxHashMap::from_iter(cells);
    let part = |node: u32| numbers.get(&graph.places[node as usize]);
    let nodes = (0..).zip(&graph.nodes).map(|(node, bit)| bit.negated_if(part(node).is_none()));
    let edges = (graph.edges.iter())
        .filter_map(|&(one, other, bit)| Some(bit.negated_if(part(one)? != part(other)?)));
    nodes.chain(edges).collect()
}
