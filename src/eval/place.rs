//! The built-in operations on places and directions.

use std::sync::Arc;

use super::Fault;
use super::builtin::Call;
use crate::board::{Bounds, Direction, List, Place, Shape, Value};
use crate::program::Builtin::*;
use crate::program::PlaceKind;
use crate::source::Diagnostic;

/// How far from the board a place may lie, in half cells, so that one more step can't overflow.
const REACH: i128 = 1 << 28;

pub(super) fn apply(call: &Call) -> Result<Value, Fault> {
    let board = call.board;
    Ok(match call.builtin {
        Height => Value::Number(board.height as i64),
        Width => Value::Number(board.width as i64),
        Cell | Shift | Link | Edge | Mirror => Value::Place(place(call)?),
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
        ShapeOf => Value::Shape(Arc::new(Shape::of(&Vec::from_iter(call.list(0)?.places())))),
        HeightOf => Value::Number(Bounds::of(call.list(0)?.places()).map_or(0, Bounds::height)),
        WidthOf => Value::Number(Bounds::of(call.list(0)?.places()).map_or(0, Bounds::width)),
        _ => Value::List(places(call)?),
    })
}

fn places(call: &Call) -> Result<List, Fault> {
    let board = call.board;
    let incident = |kind| Ok::<List, Fault>(board.incident(call.place(0)?, kind));
    Ok(match call.builtin {
        Cells => board.places(PlaceKind::Cell).clone(),
        Edges => board.places(PlaceKind::Edge).clone(),
        Links => board.places(PlaceKind::Link).clone(),
        Vertices => board.places(PlaceKind::Vertex).clone(),
        Sides => board.places(PlaceKind::Side).clone(),
        Rows => board.rows().clone(),
        Columns => board.columns().clone(),
        Regions => board.region_list().clone(),
        Ray => {
            let (start, way) = (call.place(0)?, call.direction(1)?);
            if (way.down, way.right) == (0, 0) {
                return Err(call.undefined());
            }
            board.ray(start, way).collect()
        }
        Neighbours => board.neighbours(call.place(0)?).collect(),
        Touching => board.touching(call.place(0)?).collect(),
        CellsOf if call.place(0)?.kind == PlaceKind::Side => board.seen_from(call.place(0)?),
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
    let from = call.place(0)?;
    let to = match call.builtin {
        Shift => from.step(call.direction(1)?),
        Mirror => {
            let around = Bounds::of(call.list(1)?.places()).ok_or_else(|| call.undefined())?;
            let (y, x) = (around.top + around.bottom - from.y, around.left + around.right - from.x);
            Place { y, x, ..from }
        }
        _ => {
            let way = call.direction(1)?;
            if way.down.abs() + way.right.abs() != 1 {
                return Err(call.undefined());
            }
            let kind = if call.builtin == Link { PlaceKind::Link } else { PlaceKind::Edge };
            Place { y: from.y + way.down, x: from.x + way.right, kind }
        }
    };
    near(call, to.y.into(), to.x.into()).map(|_| to)
}

fn direction(call: &Call) -> Result<Direction, Fault> {
    let way = |position| call.direction(position).map(|it| (it.down as i128, it.right as i128));
    let number = |position| call.number(position).map(i128::from);
    let (down, right) = match call.builtin {
        Offset => (number(0)?, number(1)?),
        Turn => (way(0)?.1, -way(0)?.0),
        AddDirections => (way(0)?.0 + way(1)?.0, way(0)?.1 + way(1)?.1),
        ScaleDirection => (way(0)?.0 * number(1)?, way(0)?.1 * number(1)?),
        Displacement => {
            let (to, from) = (call.place(0)?, call.place(1)?);
            let (down, right) = (to.y - from.y, to.x - from.x);
            if down % 2 != 0 || right % 2 != 0 {
                return Err(call.undefined());
            }
            ((down / 2).into(), (right / 2).into())
        }
        _ => {
            let place = call.place(0)?;
            return match place.ends() {
                Some([first, second]) if first.y == second.y => Ok(Direction::RIGHT),
                Some(_) => Ok(Direction::DOWN),
                None => call.board.inwards(place).ok_or_else(|| call.undefined()),
            };
        }
    };
    near(call, down, right).map(|(down, right)| Direction { down, right })
}

fn near(call: &Call, y: i128, x: i128) -> Result<(i32, i32), Fault> {
    if y.abs().max(x.abs()) > REACH {
        let hint = "a place must lie within 100 million cells of the board";
        return Err(Diagnostic::at(call.span, "this is too far from the board").hint(hint).into());
    }
    Ok((y as i32, x as i32))
}
