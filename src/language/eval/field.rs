//! The fields that the board alone decides.

use puz_base::source::Span;

use super::{Fault, Reason};
use crate::board::{Board, Value};
use crate::program::{ClueFieldId, Field, Program};

/// A clue's field or a mark's parameter.
pub fn known_field(
    field: Field,
    subject: &Value,
    program: &Program,
    board: &Board,
    span: Span,
) -> Result<Value, Fault> {
    let reason = match (field, subject) {
        (Field::Clue(id), &Value::Place(place)) => {
            match board.clues.get(&place).and_then(|clue| clue.field(id)) {
                Some(value) => return Ok(value.clone()),
                None if program.clue_fields[id.index()].is_flag => return Ok(Value::Truth(false)),
                None => Reason::NoField(field, place),
            }
        }
        (Field::Parameter(position), &Value::Mark(mark)) => {
            match &board.marks[mark as usize].arguments[position as usize] {
                Value::Absent => Reason::Absent,
                value => return Ok(value.clone()),
            }
        }
        _ => Reason::Unknown,
    };
    Err(Fault::undefined(span, reason))
}

pub fn has_clue(field: ClueFieldId, subject: &Value, board: &Board) -> bool {
    let clue = subject.as_place().and_then(|place| board.clues.get(&place));
    clue.is_some_and(|clue| field == ClueFieldId::CLUE || clue.field(field).is_some())
}
