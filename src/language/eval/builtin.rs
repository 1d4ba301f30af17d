//! Applies a built-in operation to known values.

use puz_base::limits;
use puz_base::source::{Diagnostic, Span};

use super::{Fault, Reason, distance, graph, lines, list, outline, place, shapes, written};
use crate::board::{Board, Direction, List, Place, Value};
use crate::program::Builtin;

/// One use of a built-in operation.
pub(super) struct Call<'a> {
    pub builtin: Builtin,
    pub arguments: &'a [Value],
    pub board: &'a Board,
    pub span: Span,
}

/// The value of any operation but `Mover` and `Opponent`, which need a game's position.
pub fn apply(
    builtin: Builtin,
    arguments: &[Value],
    board: &Board,
    span: Span,
) -> Result<Value, Fault> {
    use Builtin::*;
    if arguments.iter().any(|argument| matches!(argument, Value::Absent)) {
        return Err(Fault::undefined(span, Reason::Absent));
    }
    let call = Call { builtin, arguments, board, span };
    match builtin {
        Add | Subtract | Multiply | Divide | Remainder | Abs | Power => {
            arithmetic(&call).map(Value::Number)
        }
        Range => {
            let (low, high) = (call.number(0)?, call.number(1)?);
            call.allow((high as i128 - low as i128 + 1).max(0) as u128, 0)?;
            Ok(Value::List((low..=high).map(Value::Number).collect()))
        }
        Equal | NotEqual => {
            call.allow_reading(arguments)?;
            Ok(Value::Truth(agree(&arguments[0], &arguments[1]) == (builtin == Equal)))
        }
        Less => Ok(Value::Truth(call.number(0)? < call.number(1)?)),
        AtMost => Ok(Value::Truth(call.number(0)? <= call.number(1)?)),
        Count
        | Sum
        | Product
        | Min
        | Max
        | Distinct
        | Contains
        | Index
        | Unpack { .. }
        | Position
        | Matches => list::measure(&call),
        Join | Except | Flatten | Reverse | Unique | Take | After | Between | Stretches | Pairs
        | Zip | Subsets | Split | Blocks => list::rearrange(&call).map(Value::List),
        Windows | Lines | Runs | Placements | Polyominoes => shapes::list(&call).map(Value::List),
        Connected | Groups | Group | Loop | Path | Acyclic => graph::apply(&call),
        Trail | Segments | Intersect | Covers => lines::apply(&call),
        FormOf | IsRectangle | IsSquareBlock | IsThin | IsSymmetric | NamedCells | Seats => {
            outline::apply(&call)
        }
        Fits | Spelling | ArrowOf | WayOfArrow => written::apply(&call),
        Distance => distance::apply(&call),
        Mover | Opponent => Err(Fault::undefined(span, Reason::Unknown)),
        _ => place::apply(&call),
    }
}

/// Whether two values are equal, where an absent item of a list is a wild card.
fn agree(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Absent, _) | (_, Value::Absent) => true,
        (Value::List(one), Value::List(other)) if one.has_absent() || other.has_absent() => {
            one.len() == other.len() && one.iter().zip(other.iter()).all(|(a, b)| agree(a, b))
        }
        _ => one == other,
    }
}

fn arithmetic(call: &Call) -> Result<i64, Fault> {
    use Builtin::*;
    let left = call.number(0)?;
    let right = if call.builtin == Abs { 0 } else { call.number(1)? };
    let result = match call.builtin {
        Add => left.checked_add(right),
        Subtract => left.checked_sub(right),
        Multiply => left.checked_mul(right),
        Divide | Remainder if right == 0 => return Err(call.undefined()),
        Divide | Remainder => {
            let (left, right) = (left as i128, right as i128);
            let quotient = (left * right.signum()).div_euclid(right.abs());
            let wanted = if call.builtin == Divide { quotient } else { left - right * quotient };
            i64::try_from(wanted).ok()
        }
        Power if right < 0 => return Err(call.undefined()),
        // Past 64 only 0, 1 and -1 don't overflow, and for them only the parity counts.
        Power => left.checked_pow(right.min(64 + right % 2) as u32),
        _ => left.checked_abs(),
    };
    result.ok_or_else(|| call.overflow())
}

/// Refuses a list of more `items` than the limit, or with too many `inner` items in its items.
pub(super) fn allow_list(items: u128, inner: u128, span: Span) -> Result<(), Fault> {
    let (limit, what) = match () {
        _ if items > limits::LIST_ITEMS as u128 => (limits::LIST_ITEMS, "items"),
        _ if inner > limits::LITERALS as u128 => (limits::LITERALS, "items within its items"),
        _ => return Ok(()),
    };
    let message =
        format!("this list would be past the limit of {} million {what}", limit / 1_000_000);
    Err(Diagnostic::at(span, message).hint("build it from shorter lists").into())
}

impl<'a> Call<'a> {
    pub fn undefined(&self) -> Fault {
        Fault::undefined(self.span, Reason::Operation(self.builtin))
    }

    #[cold]
    pub fn overflow(&self) -> Fault {
        let hint = "numbers must lie between -9223372036854775808 and 9223372036854775807";
        Diagnostic::at(self.span, "this number is too large").hint(hint).into()
    }

    pub fn allow(&self, items: u128, items_in_each: u128) -> Result<(), Fault> {
        allow_list(items, items.saturating_mul(items_in_each), self.span)
    }

    /// Demands that these values can be read in full: none has an absent item, or is vast.
    pub fn compares(&self, values: &[Value]) -> Result<(), Fault> {
        if values.iter().filter_map(Value::as_list).any(List::has_absent) {
            return Err(Fault::undefined(self.span, Reason::Absent));
        }
        self.allow_reading(values)
    }

    /// Refuses lists that hold too many items, at any depth, to be compared.
    pub fn allow_reading(&self, values: &[Value]) -> Result<(), Fault> {
        let mut lists = values.iter().filter_map(Value::as_list);
        lists.try_for_each(|list| allow_list(0, list.weight().into(), self.span))
    }

    pub fn number(&self, position: usize) -> Result<i64, Fault> {
        self.argument(position, Value::as_number)
    }

    pub fn list(&self, position: usize) -> Result<&'a List, Fault> {
        self.argument(position, Value::as_list)
    }

    pub fn place(&self, position: usize) -> Result<Place, Fault> {
        self.argument(position, Value::as_place)
    }

    pub fn places(&self, position: usize) -> Result<Vec<Place>, Fault> {
        Ok(self.list(position)?.places().collect())
    }

    pub fn direction(&self, position: usize) -> Result<Direction, Fault> {
        self.argument(position, |it| if let Value::Direction(way) = it { Some(*way) } else { None })
    }

    pub fn is_true(&self, position: usize) -> bool {
        self.arguments.get(position) == Some(&Value::Truth(true))
    }

    fn argument<T>(&self, position: usize, read: fn(&'a Value) -> Option<T>) -> Result<T, Fault> {
        self.arguments.get(position).and_then(read).ok_or_else(|| self.undefined())
    }
}
