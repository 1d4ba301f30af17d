//! The built-in operations on places and directions.

use std::sync::Arc;

use puz_base::source::Diagnostic;

use super::Fault;
use super::builtin::Call;
use crate::board::{Direction, List, Place, Value};
use crate::grid::Kind;
use crate::program::Builtin::*;
use crate::program::PlaceKind;

/// How far from the board a place may lie, in half cells, so that one more step can't overflow.
const REACH: i128 = 1 << 28;

pub(super) fn apply(call: &Call) -> Result<Value, Fault> {
    let board = call.board;
    // A segment has ends, but no place among the rows and columns.
    let is_segment = |it: &Value| it.as_place().is_some_and(Place::is_segment);
    if call.arguments.iter().any(is_segment) && !matches!(call.builtin, CellsOf | VerticesOf) {
        return Err(call.undefined());
    }
    Ok(match call.builtin {
        Height => Value::Number(board.height as i64),
        Width => Value::Number(board.width as i64),
        IsFlat => Value::Truth(board.is_flat()),
        IsSquare => Value::Truth(matches!(board.kind, Kind::Squares(_))),
        Cell | Shift | Link | Edge | Mirror | Crosses | Across => Value::Place(place(call)?),
        Offset | Turn | AddDirections | ScaleDirection | Displacement | WayOf => {
            Value::Direction(direction(call)?)
        }
        RowOf | ColumnOf => {
            let (row, column) = match call.arguments[0] {
                Value::Direction(way) => (way.down, way.right),
                _ => (call.place(0)?.row(), call.place(0)?.column()),
            };
            Value::Number(if call.builtin == RowOf { row } else { column }.into())
        }
        ShapeOf => Value::Shape(Arc::new(board.shape(&call.places(0)?))),
        HeightOf => Value::Number(board.extent(&call.places(0)?)[0]),
        WidthOf => Value::Number(board.extent(&call.places(0)?)[1]),
        _ => Value::List(places(call)?),
    })
}

fn places(call: &Call) -> Result<List, Fault> {
    let board = call.board;
    let incident =
        |kind| Ok::<List, Fault>(board.around(call.place(0)?, kind).into_iter().collect());
    Ok(match call.builtin {
        Cells => board.places(PlaceKind::Cell).clone(),
        Edges => board.places(PlaceKind::Edge).clone(),
        Links => board.places(PlaceKind::Link).clone(),
        Vertices => board.places(PlaceKind::Vertex).clone(),
        Sides => board.places(PlaceKind::Side).clone(),
        Rows => board.rows().clone(),
        Columns => board.columns().clone(),
        Regions => board.region_list().clone(),
        Border => board.border().clone(),
        Directions => board.direction_list().clone(),
        Ray => {
            let (start, way) = (call.place(0)?, call.direction(1)?);
            if (way.down, way.right) == (0, 0) {
                return Err(call.undefined());
            }
            board.ray(start, way).collect()
        }
        Neighbours => board.neighbours(call.place(0)?).collect(),
        Touching => board.touching(call.place(0)?).collect(),
        CellsOf if call.place(0)?.kind == PlaceKind::Side => {
            board.seen_from(call.place(0)?).into_iter().collect()
        }
        CellsOf => incident(PlaceKind::Cell)?,
        EdgesOf => incident(PlaceKind::Edge)?,
        LinksOf => incident(PlaceKind::Link)?,
        VerticesOf => incident(PlaceKind::Vertex)?,
        RegionOf => board.region_at(call.place(0)?).cloned().unwrap_or_default(),
        _ => return Err(call.undefined()),
    })
}

fn place(call: &Call) -> Result<Place, Fault> {
    if call.builtin == Cell {
        let (row, column) = (call.number(0)? as i128, call.number(1)? as i128);
        let (y, x) = near(call, 2 * row - 1, 2 * column - 1)?;
        return Ok(Place { y, x, kind: PlaceKind::Cell });
    }
    let (grid, from) = (call.board, call.place(0)?);
    let to = match call.builtin {
        Shift => grid.step(from, call.direction(1)?),
        Mirror => grid.half_turn(from, &call.places(1)?),
        Crosses => grid.crossing(from),
        Across => grid.across(from),
        Link => grid.facing(from, call.direction(1)?, PlaceKind::Link),
        _ => grid.facing(from, call.direction(1)?, PlaceKind::Edge),
    };
    let to = to.ok_or_else(|| call.undefined())?;
    near(call, to.y.into(), to.x.into()).map(|_| to)
}

fn direction(call: &Call) -> Result<Direction, Fault> {
    let grid = call.board;
    let fitted =
        |(down, right)| near(call, down, right).map(|(down, right)| Direction { down, right });
    let found = match call.builtin {
        Offset => return fitted((call.number(0)?.into(), call.number(1)?.into())),
        AddDirections => {
            return fitted(grid.combined(&[(call.direction(0)?, 1), (call.direction(1)?, 1)]));
        }
        ScaleDirection => return fitted(grid.combined(&[(call.direction(0)?, call.number(1)?)])),
        Turn => grid.turn(call.direction(0)?),
        Displacement => grid.displacement(call.place(0)?, call.place(1)?),
        _ => grid.way_of(call.place(0)?),
    };
    found.ok_or_else(|| call.undefined())
}

fn near(call: &Call, y: i128, x: i128) -> Result<(i32, i32), Fault> {
    // The points of hexagons and triangles are finer than those of squares.
    let (reach, cells) = match call.board.kind {
        Kind::Squares(_) => (REACH, "100 million"),
        _ => (REACH >> 6, "a million"),
    };
    if y.abs().max(x.abs()) > reach {
        let hint = format!("a place must lie within {cells} cells of the board");
        return Err(Diagnostic::at(call.span, "this is too far from the board").hint(hint).into());
    }
    Ok((y as i32, x as i32))
}
