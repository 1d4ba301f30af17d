//! The geometry of a set of cells that is not yet known.

use puz_base::ordering::Order;
use puz_base::source::Diagnostic;
use puz_language::board::{Place, Value};
use puz_language::grid::Feature;
use puz_language::program::Builtin;
use rustc_hash::FxHashMap;

use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::list::{self, aggregate, line};
use crate::ground::number::arithmetic;
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::{choice, graph, operation};
use crate::model::Bit;

/// The first and the last row, or column, that the cells reach, when a wrapped board is cut open at
/// the line `cut`. Undefined if there are none.
fn limits(
    circuit: &mut Circuit,
    cells: &[(Place, Bit)],
    rows: bool,
    cut: usize,
) -> Grounded<[Symbolic; 2]> {
    let line =
        |cell| Symbolic::number(circuit.board.line_numbers(cell, rows).nth(cut).unwrap_or(0));
    let lines = Symbolic::list(
        cells.iter().map(|&(cell, guard)| Item { guard, value: line(cell) }).collect(),
        false,
    );
    Ok([aggregate::extreme(circuit, &lines, false)?, aggregate::extreme(circuit, &lines, true)?])
}

/// The height, or else the width, of the cells' bounding box.
pub fn extent(circuit: &mut Circuit, cells: &Symbolic, height: bool) -> Grounded<Symbolic> {
    let cells = graph::possible_places(circuit, cells)?;
    let mut extents = Vec::new();
    for cut in 0..circuit.board.line_numbers(Place::cell(0, 0), height).count() {
        let Some(([first, last], some)) = circuit.apart(|it| limits(it, &cells, height, cut))?
        else {
            return Ok(Symbolic::number(0));
        };
        let span = arithmetic::add(circuit, &last, &first, -1)?;
        let extent = arithmetic::add(circuit, &span, &Symbolic::number(1), 1)?;
        extents.push(arithmetic::either(circuit, some, &extent, &Symbolic::number(0))?);
    }
    match extents.len() {
        1 => Ok(extents.swap_remove(0)),
        _ => aggregate::extreme(circuit, &Symbolic::list_of(extents), false),
    }
}

pub fn mirror(circuit: &mut Circuit, place: &Symbolic, cells: &Symbolic) -> Grounded<Symbolic> {
    if circuit.board.wraps() || !circuit.board.has(Feature::RightAngles) {
        let message = format!(
            "on {}, `mirror` needs cells that the board gives",
            circuit.board.description()
        );
        let hint = "name the middle by a mark or a clue, and mirror about its cells";
        return Err(Diagnostic::at(circuit.provenance.operation, message).hint(hint).into());
    }
    let cells = graph::possible_places(circuit, cells)?;
    let ([top, bottom], [left, right]) =
        (limits(circuit, &cells, true, 0)?, limits(circuit, &cells, false, 0)?);
    // The box from r0c0 to this cell has the same centre as the cells' own.
    let corner =
        [arithmetic::add(circuit, &top, &bottom, 1)?, arithmetic::add(circuit, &left, &right, 1)?];
    let span = circuit.provenance.operation;
    let origin = operation::apply(
        circuit,
        Builtin::Cell,
        &[Symbolic::number(0), Symbolic::number(0)],
        span,
    )?;
    let corner = operation::apply(circuit, Builtin::Cell, &corner, span)?;
    let corners = choice::known_cases(circuit, &corner)?;
    circuit.for_each_case(&corners, |circuit, corner| {
        operation::apply(
            circuit,
            Builtin::Mirror,
            &[place.clone(), Symbolic::list_of([origin.clone(), corner.clone()])],
            span,
        )
    })
}

pub fn runs(circuit: &mut Circuit, cells: &Symbolic) -> Grounded<Symbolic> {
    let guards = FxHashMap::from_iter(graph::possible_places(circuit, cells)?);
    let item = |cell: &Place| Item { guard: guards[cell], value: Symbolic::place(*cell) };
    let mut runs = Vec::new();
    for family in circuit.board.runs(&Vec::from_iter(guards.keys().copied())) {
        let mut found = Vec::new();
        for line in family {
            let items = Vec::from_iter(line.iter().map(item));
            let segments = match circuit.board.is_ring(&line) {
                true => ring_segments(circuit, &items)?,
                false => segments_after(circuit, Bit::FALSE, &items)?,
            };
            for run in segments {
                let start = list::items(circuit, &run.value)?
                    .get(0)
                    .value
                    .known()
                    .and_then(Value::as_place);
                found.push((start.filter(|_| circuit.board.has(Feature::Directions)), run));
            }
        }
        found.order_by_key(|(start, _)| *start);
        runs.extend(found.into_iter().map(|(_, run)| run));
    }
    Ok(Symbolic::list(runs, false))
}

/// The runs among some cells in a line. One that starts with them must not follow `before`.
fn segments_after(circuit: &mut Circuit, before: Bit, items: &[Item]) -> Grounded<Vec<Item>> {
    let follows = Vec::from_iter([before].into_iter().chain(items.iter().map(|item| item.guard)));
    line::segments(circuit, items, &follows)
}

/// A run may pass the seam, and one that goes right round starts there.
fn ring_segments(circuit: &mut Circuit, items: &[Item]) -> Grounded<Vec<Item>> {
    let is_whole = circuit.model.all(items.iter().map(|item| item.guard));
    let mut segments = Vec::new();
    for start in 0..items.len() {
        let turned = [&items[start..], &items[..start]].concat();
        let last = turned[items.len() - 1].guard;
        let before = if start == 0 { circuit.model.and(last, !is_whole) } else { last };
        if circuit.model.and(turned[0].guard, !before) != Bit::FALSE {
            segments.extend(segments_after(circuit, before, &turned)?.into_iter().next());
        }
    }
    Ok(segments)
}
