//! A few unknown cells have a known shape just when they are as many, and cover one placement of it.
//!
//! That propagates under any `not` or `if`, where an oracle would wait. Sound because the turns and
//! shifts of a flat grid keep neighbours together: if one placement is connected, so are all.

use puz_language::board::Value;
use puz_language::program::Builtin;

use super::listed_groups;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::number::sum;
use crate::ground::symbolic::Symbolic;
use crate::ground::{graph, operation};
use crate::model::Bit;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "known-shape",
    summary: "lists the placements of a shape that some cells are compared with",
    preserves: Preserves::EVERYTHING,
};

/// The most cells that the unknown ones may be among.
const MOST_CELLS: usize = 64;

pub fn equal(circuit: &mut Circuit, first: &Symbolic, second: &Symbolic) -> Grounded<Option<Bit>> {
    let ((Symbolic::Shape(list), known) | (known, Symbolic::Shape(list))) = (first, second) else {
        return Ok(None);
    };
    let (Symbolic::List(_), Some(wanted @ Value::Shape(shape))) = (&**list, known.known()) else {
        return Ok(None);
    };
    let (cells, size) = (graph::possible_places(circuit, list)?, shape.points().len());
    if cells.len() > MOST_CELLS || circuit.board.wraps() || !circuit.optimiser.allows(&REWRITE) {
        return Ok(None);
    }
    let id = graph::of_places(circuit, Some(list), None)?;
    let steps = listed_groups::steps(&circuit.model.graphs[id.index()]);
    let mut sets = listed_groups::connected_sets(&steps, size, |it| it == size).unwrap_or_default();
    sets.sort_unstable();
    let mut placements = Vec::new();
    for set in sets {
        let places = [Value::List(set.iter().map(|&at| cells[at as usize].0).collect())];
        let found =
            operation::fold(circuit, Builtin::ShapeOf, &places, circuit.provenance.operation)?;
        if found.known() == Some(wanted) {
            placements.push(circuit.model.all(set.iter().map(|&at| cells[at as usize].1)));
        }
    }
    // Without a connected placement, the shape may be in several pieces.
    if placements.is_empty() && size <= cells.len() {
        return Ok(None);
    }
    circuit.rewrites(&REWRITE);
    let are_as_many =
        sum::count_within(circuit, cells.iter().map(|it| it.1), size as i64, size as i64)?;
    let is_placed = circuit.model.any(placements);
    Ok(Some(circuit.model.and(are_as_many, is_placed)))
}
