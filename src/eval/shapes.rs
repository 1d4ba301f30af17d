//! The built-in lists of sets of cells. All but `runs` are in the reading order of their cells.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Fault;
use super::builtin::Call;
use crate::board::{Direction, List, Piece, Place, Value};
use crate::limits;
use crate::program::Builtin::*;
use crate::program::PlaceKind;
use crate::source::Diagnostic;

pub(super) fn list(call: &Call) -> Result<List, Fault> {
    let (height, width) = (call.board.height, call.board.width);
    // A size that doesn't fit the board stands as 0, which gives no shape either.
    let size = |position, most: usize| {
        let size = usize::try_from(call.number(position)?).unwrap_or(0);
        Ok::<_, Fault>(if size <= most { size } else { 0 })
    };
    let shapes: Vec<Vec<Place>> = match call.builtin {
        Runs => return Ok(runs(call.list(0)?)),
        Polyominoes => return polyominoes(call, size(0, height * width)?),
        Windows => {
            let (rows, columns) = (size(0, height)?, size(1, width)?);
            vec![(0..rows * columns).map(|at| Place::cell(at / columns, at % columns)).collect()]
        }
        Lines => {
            let length = size(0, height.max(width))?;
            let line = |(down, right)| {
                let step = |at| Direction { down: down * at, right: right * at };
                (0..length as i32).map(|at| Place::cell(0, 0).step(step(at))).collect()
            };
            let ways = [(0, 1), (1, -1), (1, 0), (1, 1)];
            ways.into_iter().take(if length == 1 { 1 } else { 4 }).map(line).collect()
        }
        _ => {
            let shape = Piece::of_cells(call.list(0)?.places().collect());
            let images = shape.orientations(call.is_true(1), call.is_true(2));
            images.into_iter().map(|image| image.cells).collect()
        }
    };
    copies(call, &shapes)
}

/// Every shifted copy of the shapes, which are in reading order and equally large.
fn copies(call: &Call, shapes: &[Vec<Place>]) -> Result<List, Fault> {
    let offsets = |shape: &Vec<Place>| {
        let from_first = |cell: &Place| Direction {
            down: (cell.y - shape[0].y) / 2,
            right: (cell.x - shape[0].x) / 2,
        };
        shape.iter().map(from_first).collect::<Vec<_>>()
    };
    let mut shapes: Vec<_> = shapes.iter().filter(|shape| !shape.is_empty()).map(offsets).collect();
    shapes.sort_unstable();
    let mut found = Vec::new();
    let mut steps = 0;
    for first in call.board.places(PlaceKind::Cell).places() {
        for shape in &shapes {
            let is_cell = |way: &&Direction| call.board.contains(first.step(**way));
            let fitting = shape.iter().rev().take_while(is_cell).count();
            if fitting == shape.len() {
                found.push((first, shape));
                call.allow(found.len() as u128, shape.len() as u128)?;
            }
            steps += fitting as u64;
        }
        allow_steps(call, steps)?;
    }
    let placed = |(first, shape): (Place, &Vec<Direction>)| -> List {
        shape.iter().map(|&way| first.step(way)).collect()
    };
    Ok(found.into_iter().map(placed).collect())
}

fn runs(cells: &List) -> List {
    let members: FxHashSet<Place> = cells.places().collect();
    let mut cells = Vec::from_iter(members.iter().copied());
    cells.sort_unstable();
    let mut runs = Vec::new();
    for (way, back) in [(Direction::RIGHT, Direction::LEFT), (Direction::DOWN, Direction::UP)] {
        for &first in cells.iter().filter(|cell| !members.contains(&cell.step(back))) {
            let onward = std::iter::successors(Some(first), |cell| Some(cell.step(way)));
            runs.push(onward.take_while(|cell| members.contains(cell)).collect::<List>());
        }
    }
    runs.into_iter().collect()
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
