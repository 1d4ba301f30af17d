//! The built-in operations on a set of cells as a whole, and on named shapes.

use std::sync::Arc;

use puz_base::source::Diagnostic;
use rustc_hash::FxHashSet;

use super::Fault;
use super::builtin::Call;
use crate::board::{List, Place, Value};
use crate::grid::Likeness;
use crate::program::Builtin::*;

pub(super) fn apply(call: &Call) -> Result<Value, Fault> {
    match call.builtin {
        NamedCells => return named_cells(call).map(Value::List),
        Seats => return seats(call).map(Value::List),
        _ => {}
    }
    let (grid, mut cells) = (call.board, call.places(0)?);
    cells.sort_unstable();
    cells.dedup();
    Ok(Value::Truth(match call.builtin {
        FormOf => return Ok(Value::Shape(Arc::new(grid.moved_shape(&cells, Likeness::Shifted)))),
        IsSymmetric => grid.is_symmetric(&cells),
        IsThin => {
            let mut blocks = cells.iter().flat_map(|&cell| grid.blocks_at(cell));
            !blocks.any(|block| block.iter().all(|cell| cells.binary_search(cell).is_ok()))
        }
        _ => {
            let [height, width] = grid.extent(&cells);
            height * width == cells.len() as i64 && (call.builtin == IsRectangle || height == width)
        }
    }))
}

fn named_cells(call: &Call) -> Result<List, Fault> {
    let Value::Symbol(name) = call.arguments[0] else { return Err(call.undefined()) };
    let shape = call.board.shape_named(name).ok_or_else(|| call.undefined())?;
    let mut cells = call.board.cells_of_image(&shape.cells).ok_or_else(|| {
        let message = format!("the shape `{}` is longer than the way round the board", shape.name);
        Diagnostic::at(shape.span, message).hint("use a larger grid, or one that isn't wrapped")
    })?;
    cells.sort_unstable();
    Ok(cells.into_iter().collect())
}

/// Each owner takes the first of its own cells that is still free, or else any free cell.
fn seats(call: &Call) -> Result<List, Fault> {
    let (mut free, mut in_order) = (FxHashSet::from_iter(call.board.cells()), call.board.cells());
    let seat = |owner: &Value| {
        let own: Vec<Place> = match owner {
            &Value::Mark(mark) => {
                let arguments = call.board.marks[mark as usize].arguments.iter();
                arguments.flat_map(Value::flat_places).collect()
            }
            cells => cells.flat_places(),
        };
        own.into_iter()
            .find(|cell| free.remove(cell))
            .or_else(|| in_order.find(|cell| free.remove(cell)))
    };
    call.list(0)?.iter().map(seat).collect::<Option<List>>().ok_or_else(|| {
        let hint = "each value is shown in a cell of its own, so use a layer on places instead";
        Diagnostic::at(call.span, "this layer has more values than the board has cells")
            .hint(hint)
            .into()
    })
}
