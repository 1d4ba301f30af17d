//! The built-in lists of sets of cells. All but `runs` are in the reading order of their cells.

use std::cell::Cell;

use puz_base::limits;
use puz_base::source::Diagnostic;
use rustc_hash::FxHashMap;

use super::Fault;
use super::builtin::Call;
use crate::board::{List, Piece, Place, Value};
use crate::program::Builtin::{Lines, Polyominoes, Runs, Windows};
use crate::program::PlaceKind;

pub(super) fn list(call: &Call) -> Result<List, Fault> {
    let grid = call.board;
    // A size that doesn't fit the board stands as 0, which gives no shape either.
    let size = |position| {
        let size = usize::try_from(call.number(position)?).unwrap_or(0);
        Ok::<_, Fault>(if size <= grid.height * grid.width { size } else { 0 })
    };
    match call.builtin {
        Runs => {
            Ok(grid.runs(&call.places(0)?).into_iter().flatten().map(List::from_iter).collect())
        }
        Polyominoes => polyominoes(call, size(0)?),
        Lines => gather(call, grid.straight_lines(size(0)?)),
        Windows => {
            let lacking = || {
                let message = format!("{} has no blocks of this size", grid.description());
                Diagnostic::at(call.span, message)
                    .hint("`windows(2, 2)` is the cells round each vertex")
            };
            gather(call, grid.blocks(size(0)?, size(1)?).ok_or_else(lacking)?)
        }
        _ => placements(call),
    }
}

fn gather(call: &Call, sets: impl Iterator<Item = Vec<Place>>) -> Result<List, Fault> {
    let mut found = Vec::new();
    for cells in sets {
        call.allow(found.len() as u128 + 1, cells.len() as u128)?;
        found.push(cells);
    }
    Ok(found.into_iter().map(List::from_iter).collect())
}

fn placements(call: &Call) -> Result<List, Fault> {
    let grid = call.board;
    let images = Piece::of_cells(&call.places(0)?, grid).orientations(
        call.is_true(1),
        call.is_true(2),
        grid,
    );
    let steps = Cell::new(0);
    let fits = |cell| {
        steps.set(steps.get() + 1);
        grid.contains(cell)
    };
    let mut found = Vec::new();
    for anchor in grid.cells() {
        for mut cells in images.iter().filter_map(|image| grid.laid(&image.cells, anchor, fits)) {
            call.allow(found.len() as u128 + 1, cells.len() as u128)?;
            cells.sort_unstable();
            found.push(cells);
        }
        allow_steps(call, steps.get())?;
    }
    found.sort_unstable();
    found.dedup();
    Ok(found.into_iter().map(List::from_iter).collect())
}

/// Redelmeier's method: a set grows from its first cell, and a cell that is offered and passed
/// over is never offered again to the sets that follow.
fn polyominoes(call: &Call, size: usize) -> Result<List, Fault> {
    if size == 0 {
        return Ok(List::default());
    }
    let board = call.board;
    let within = call.arguments.get(1).and_then(Value::as_list);
    let cells = within.unwrap_or_else(|| board.places(PlaceKind::Cell)).places();
    // Each cell that may be taken, and whether it has been offered.
    let mut is_offered: FxHashMap<Place, bool> =
        cells.filter(|&cell| board.contains(cell)).map(|cell| (cell, false)).collect();
    let mut found: Vec<Place> = Vec::new();
    let mut steps = 0;
    for first in Vec::from_iter(is_offered.keys().copied()) {
        let mut offered = vec![first];
        // For each cell taken, its position in `offered` and how long that list was before.
        let mut taken: Vec<(usize, usize)> = Vec::new();
        let mut next = 0;
        loop {
            if next < offered.len() && taken.len() < size {
                taken.push((next, offered.len()));
                for cell in board.neighbours(offered[next]).filter(|&cell| cell > first) {
                    if is_offered.get_mut(&cell).is_some_and(|it| !std::mem::replace(it, true)) {
                        offered.push(cell);
                    }
                }
                next += 1;
                steps += 5;
                allow_steps(call, steps)?;
                if taken.len() == size {
                    found.extend(taken.iter().map(|&(position, _)| offered[position]));
                    call.allow((found.len() / size) as u128, size as u128)?;
                }
            } else if let Some((position, length)) = taken.pop() {
                is_offered.extend(offered.drain(length..).map(|cell| (cell, false)));
                next = position + 1;
            } else {
                break;
            }
        }
    }
    let mut sets: Vec<&mut [Place]> = found.chunks_mut(size).collect();
    sets.iter_mut().for_each(|set| set.sort_unstable());
    sets.sort_unstable();
    Ok(sets.iter().map(|set| set.iter().copied().collect::<List>()).collect())
}

fn allow_steps(call: &Call, steps: u64) -> Result<(), Fault> {
    if steps <= limits::STEPS {
        return Ok(());
    }
    let millions = limits::STEPS / 1_000_000;
    let message = format!("listing these shapes is past the limit of {millions} million steps");
    Err(Diagnostic::at(call.span, message).hint("use smaller shapes, or a smaller board").into())
}
