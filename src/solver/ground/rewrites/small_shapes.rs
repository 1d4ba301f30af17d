//! The shape of cells that earlier rules have made few and connected is one of a short list.
//!
//! It then propagates like any other choice, and needs no oracle. Sound wherever those rules hold:
//! the cells are then exactly one connected set of that size.

use puz_language::board::{Place, Value};
use puz_language::program::Builtin;

use super::listed_groups;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::number::sum;
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::{choice, graph, operation};
use crate::model::Bit;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "small-shapes",
    summary: "lists the shapes that a few connected cells can have",
    preserves: Preserves::ANY_CLUES,
};

const LARGEST: i64 = 5;

pub fn shape_of(circuit: &mut Circuit, list: &Symbolic) -> Grounded<Option<Symbolic>> {
    if !matches!(list, Symbolic::List(_)) || !circuit.optimiser.allows(&REWRITE) {
        return Ok(None);
    }
    let cells = graph::possible_places(circuit, list)?;
    if let Some(known) = circuit.graphs.shapes.get(&cells) {
        return Ok(known.clone());
    }
    let shape = listed(circuit, list, &cells)?;
    circuit.graphs.shapes.insert(cells, shape.clone());
    Ok(shape)
}

fn listed(
    circuit: &mut Circuit,
    list: &Symbolic,
    cells: &[(Place, Bit)],
) -> Grounded<Option<Symbolic>> {
    for size in 1..=LARGEST {
        let has_size = sum::count_within(circuit, cells.iter().map(|cell| cell.1), size, size)?;
        if !circuit.is_fact(has_size) {
            continue;
        }
        let id = graph::of_places(circuit, Some(list), None)?;
        let connected = graph::graph_connected(circuit, id);
        let steps = listed_groups::steps(&circuit.model.graphs[id.index()]);
        let sets = listed_groups::connected_sets(&steps, size as usize, |it| it as i64 == size);
        let Some(mut sets) = sets.filter(|it| !it.is_empty() && circuit.is_fact(connected)) else {
            break;
        };
        sets.sort_unstable();
        circuit.rewrites(&REWRITE);
        let mut cases = Vec::new();
        for set in sets {
            let (places, guards): (Vec<_>, Vec<_>) =
                set.iter().map(|&at| cells[at as usize]).unzip();
            let places = [Value::List(places.into_iter().collect())];
            let value =
                operation::fold(circuit, Builtin::ShapeOf, &places, circuit.provenance.operation)?;
            cases.push(Item { guard: circuit.model.all(guards), value });
        }
        let some = circuit.model.any(cases.iter().map(|case| case.guard));
        circuit.assert(some, &[]);
        return choice::merge(circuit, cases).map(Some);
    }
    Ok(None)
}
