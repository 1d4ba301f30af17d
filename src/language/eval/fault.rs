//! Why an expression has no value.

use puz_base::budget::Stop;
use puz_base::source::{Diagnostic, Failure, Span};

use crate::board::Place;
use crate::grid::Grid;
use crate::program::{Builtin, Field, Program};

#[derive(Clone, Debug)]
pub enum Fault {
    /// An error if it is known before the search; otherwise the nearest condition is false.
    Undefined(Undefined),
    /// Overflow, a limit or the budget.
    Fatal(Failure),
}

#[derive(Clone, Copy, Debug)]
pub struct Undefined {
    pub span: Span,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A `?`, or an optional value that was left out.
    Absent,
    /// A parameter that nobody has set.
    Unset,
    NoField(Field, Place),
    Operation(Builtin),
    /// A layer or a game's position was read where there is none.
    Unknown,
    /// The solution is partial, and leaves this open. It is the one reason that no condition hides.
    Open,
}

impl Fault {
    pub fn undefined(span: Span, reason: Reason) -> Fault {
        Fault::Undefined(Undefined { span, reason })
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self, Fault::Undefined(Undefined { reason: Reason::Open, .. }))
    }

    /// Whether `is given` and conditions may take the place of this fault.
    pub(super) fn is_undefined(&self) -> bool {
        matches!(self, Fault::Undefined(_)) && !self.is_open()
    }

    /// The fault as an error for the user.
    pub fn failure(self, program: &Program, grid: &Grid) -> Failure {
        match self {
            Fault::Undefined(undefined) => undefined.diagnostic(program, grid).into(),
            Fault::Fatal(failure) => failure,
        }
    }
}

impl From<Undefined> for Fault {
    fn from(undefined: Undefined) -> Fault {
        Fault::Undefined(undefined)
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Fault {
        Fault::Fatal(failure)
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Fault {
        Fault::Fatal(diagnostic.into())
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Fault {
        Fault::Fatal(stop.into())
    }
}

impl Undefined {
    #[cold]
    pub fn diagnostic(&self, program: &Program, grid: &Grid) -> Diagnostic {
        let (message, hint) = match self.reason {
            Reason::Absent => (
                "this reads a value that is left out, or written `?`".into(),
                "guard it with `if … is given:`".into(),
            ),
            Reason::Unset => (
                "this parameter has no value".into(),
                "set it with a line `NAME = VALUE`, or guard it with `if NAME is given:`".into(),
            ),
            Reason::Unknown | Reason::Open => (
                "this must be known before the search, but it depends on the answer".into(),
                "use only the board, its clues and parameters here".into(),
            ),
            Reason::NoField(field, place) => missing_field(field, &grid.name(place), program),
            Reason::Operation(builtin) => {
                let (message, hint) = failed_operation(builtin);
                (message, hint.into())
            }
        };
        Diagnostic::at(self.span, message).hint(hint)
    }
}

fn missing_field(field: Field, place: &str, program: &Program) -> (String, String) {
    let name = match field {
        Field::Clue(field) => &program.clue_fields[field.index()].name,
        Field::Layer(layer) => &program.layers[layer.index()].name,
        Field::Carried(_) => "carried",
        Field::Owner | Field::Parameter(_) => "owner",
    };
    let hint = match field {
        Field::Layer(_) => format!(
            "keep to the places that `{name}` is found on, or give it a value elsewhere \
             with `else` at the end of its `find`"
        ),
        Field::Owner | Field::Parameter(_) => "keep to the board with `if … in cells:`".into(),
        // Any token is `with clue`, even one that has no such field.
        _ if name == "clue" => "keep to the places `where clue is given`".into(),
        _ => format!("keep to the places `with {name}`, or guard it with `if … has {name}:`"),
    };
    (format!("there is no `{name}` at {place}"), hint)
}

fn failed_operation(builtin: Builtin) -> (String, &'static str) {
    use Builtin::*;
    let guard = "guard it with `if … is given:`";
    let (message, hint) = match builtin {
        Divide | Remainder => ("this divides by zero", "guard it with `if … != 0:`"),
        Power => ("this power has a negative exponent", "numbers are whole, so divide instead"),
        Min | Max => ("an empty list has no least or greatest item", guard),
        Index => ("the list has no item at this position", "positions count from 1 to `count(…)`"),
        Unpack { length, .. } => {
            let message = format!("this names {length} items, but the list has another length");
            return (message, "use one name, and pick its items with `[…]`");
        }
        Position => ("the item is not in the list", "guard it with `if … in …:`"),
        Split => ("the list and its keys differ in length", "give one key for each item"),
        Displacement => ("these places are not a whole number of cells apart", guard),
        Ray => ("a ray needs a direction that goes somewhere", "leave out `offset(0, 0)`"),
        Link | Edge => ("a cell has no side that way", "use one of the grid's `directions`"),
        Crosses => ("only a diagonal link crosses another", guard),
        Distance => ("there is no way between these places", guard),
        NamedCells => ("this symbol is not the name of a shape", "draw it with `shape NAME { … }`"),
        Spelling => (
            "this text has a character that is no letter",
            "use A to Z, or list the letters in `alphabet`",
        ),
        ArrowOf => (
            "a layer can't hold this direction",
            "use directions of one step, such as `directions`",
        ),
        Across => ("a diagonal link crosses no edge", guard),
        Mirror => ("an empty list has no centre", guard),
        Trail => ("this trail never ends, or a step is not two places", guard),
        Connected | Groups | Group | Loop | Path | Acyclic => {
            ("a join must have exactly two ends", "join with links, edges or lists of two places")
        }
        _ => ("this has no value here", guard),
    };
    (message.into(), hint)
}
