//! What expressions are evaluated against: the board, and a solution or a game's position.

use std::cell::{OnceCell, RefCell};
use std::sync::{Arc, OnceLock};

use puz_base::budget::Budget;
use puz_base::source::{Failure, Span};
use rustc_hash::FxHashMap;

use super::graph::Grouping;
use super::walk::Walk;
use super::{Fault, Reason, known_field};
use crate::board::{Board, Domain, Filling, List, Part, Place, Solution, Value};
use crate::program::{Expression, Field, LayerId, PlaceKind, Program, Report, SymbolId};

pub struct Evaluator<'a> {
    pub(super) program: &'a Program,
    pub(super) board: &'a Board,
    pub(super) budget: Budget,
    pub(super) unknowns: Unknowns<'a>,
    /// The values of the definitions that take no arguments and read no unknowns.
    pub(super) constants: Arc<[OnceLock<Value>]>,
    /// The same for those that do read unknowns.
    pub(super) derived: Vec<OnceCell<Value>>,
    /// What `group` was last asked about: its places and joins, and their groups.
    pub(super) groupings: RefCell<Vec<(Vec<List>, Grouping)>>,
    /// For each tiling, and each cell in reading order, the index of its part.
    part_indices: Vec<OnceCell<Vec<Option<u32>>>>,
}

pub(super) enum Unknowns<'a> {
    None,
    Solution(&'a Solution),
    /// `beside` has the stones that stand on other places than cells.
    Position {
        owners: Vec<SymbolId>,
        beside: FxHashMap<Place, SymbolId>,
        mover: SymbolId,
    },
}

impl<'a> Evaluator<'a> {
    /// For what the board alone decides. An undefined value is a fault, even in a condition.
    pub fn new(program: &'a Program, board: &'a Board, budget: &Budget) -> Evaluator<'a> {
        Evaluator {
            program,
            board,
            budget: budget.clone(),
            unknowns: Unknowns::None,
            constants: program.definitions.iter().map(|_| OnceLock::new()).collect(),
            derived: vec![OnceCell::new(); program.definitions.len()],
            groupings: RefCell::default(),
            part_indices: Vec::new(),
        }
    }

    /// An evaluator for a filled board, where an undefined value makes the nearest condition
    /// false. It shares what this one has learnt of the board, so making many is cheap.
    ///
    /// The solution may be partial: `Value::Absent` leaves one place open, and a tiling is left
    /// open by `Filling::Values`.
    pub fn with_solution<'b>(&self, solution: &'b Solution) -> Evaluator<'b>
    where
        'a: 'b,
    {
        let part_indices = vec![OnceCell::new(); solution.layers.len()];
        Evaluator { part_indices, ..self.with(Unknowns::Solution(solution)) }
    }

    /// The like for a game. `owners` has an entry for each cell in reading order, holes too.
    pub fn with_position(&self, owners: Vec<SymbolId>, mover: SymbolId) -> Evaluator<'a> {
        self.with(Unknowns::Position { owners, beside: FxHashMap::default(), mover })
    }

    fn with<'b>(&self, unknowns: Unknowns<'b>) -> Evaluator<'b>
    where
        'a: 'b,
    {
        Evaluator {
            budget: self.budget.clone(),
            unknowns,
            constants: self.constants.clone(),
            derived: vec![OnceCell::new(); self.derived.len()],
            groupings: RefCell::default(),
            part_indices: Vec::new(),
            ..*self
        }
    }

    /// Places or lifts a stone, by its index in `owners`.
    pub fn set_owner(&mut self, index: usize, owner: SymbolId) {
        if let Unknowns::Position { owners, .. } = &mut self.unknowns {
            owners[index] = owner;
            self.derived.fill(OnceCell::new());
        }
    }

    /// The same by its place, which may be of any kind.
    pub fn set_owner_at(&mut self, place: Place, owner: SymbolId) {
        if place.kind == PlaceKind::Cell {
            self.board.cell_index(place).into_iter().for_each(|it| self.set_owner(it, owner));
        } else if let Unknowns::Position { beside, .. } = &mut self.unknowns {
            beside.insert(place, owner);
            self.derived.fill(OnceCell::new());
        }
    }

    pub fn set_mover(&mut self, player: SymbolId) {
        if let Unknowns::Position { mover, .. } = &mut self.unknowns {
            *mover = player;
            self.derived.fill(OnceCell::new());
        }
    }

    /// Each call may take as many steps as the limit allows.
    pub fn evaluate(&self, expression: &Expression, locals: &[Value]) -> Result<Value, Fault> {
        Walk::new(self, locals).value(expression)
    }

    pub fn holds(&self, condition: &Expression, locals: &[Value]) -> Result<bool, Failure> {
        Walk::new(self, locals)
            .truth(condition)
            .map_err(|fault| fault.failure(self.program, self.board))
    }

    /// Whether `item` is in a list. A range, `cells` and a `where` of them are never built.
    pub fn contains(&self, list: &Expression, item: &Value) -> Result<bool, Fault> {
        Walk::new(self, &[]).contains(list, item)
    }

    /// A known list as a set of values, or `None` if it is empty. A range is never built.
    pub fn domain(&self, list: &Expression) -> Result<Option<Domain>, Fault> {
        Walk::new(self, &[]).domain(list)
    }

    /// A report's value at each of its places, or `Value::Absent` where it has none.
    pub fn report(&self, report: &Report) -> Result<Vec<(Place, Value)>, Failure> {
        let mut walk = Walk::new(self, &[]);
        let places =
            walk.list(&report.places).map_err(|fault| fault.failure(self.program, self.board))?;
        let entry = |place| match walk.with(Value::Place(place), |walk| walk.value(&report.value)) {
            Ok(value) => Ok((place, value)),
            Err(Fault::Undefined(_)) => Ok((place, Value::Absent)),
            Err(Fault::Fatal(failure)) => Err(failure),
        };
        places.places().map(entry).collect()
    }

    pub(super) fn filling(&self, layer: LayerId, span: Span) -> Result<&'a Filling, Fault> {
        let filling = match self.unknowns {
            Unknowns::Solution(solution) => solution.layers.get(layer.index()),
            _ => None,
        };
        match (filling, &self.board.layers.get(layer.index()).map(|layout| &layout.domain)) {
            (Some(Filling::Values(_)), Some(Domain::Parts)) => {
                Err(Fault::undefined(span, Reason::Open))
            }
            _ => filling.ok_or(Fault::undefined(span, Reason::Unknown)),
        }
    }

    /// The field's value, not counting a layer's `else`.
    pub(super) fn field(&self, field: Field, subject: &Value, span: Span) -> Result<Value, Fault> {
        let (place, value) = match (field, subject, &self.unknowns) {
            (Field::Layer(layer) | Field::Carried(layer), &Value::Place(place), _) => {
                (place, self.layer_field(field, layer, place, span)?)
            }
            (Field::Owner, &Value::Place(place), Unknowns::Position { beside, .. })
                if place.kind != PlaceKind::Cell =>
            {
                let game = self.program.game.as_ref().filter(|_| self.board.contains(place));
                (place, game.map(|game| Value::Symbol(*beside.get(&place).unwrap_or(&game.nobody))))
            }
            (Field::Owner, &Value::Place(cell), Unknowns::Position { owners, .. }) => {
                (cell, self.board.cell_index(cell).map(|index| Value::Symbol(owners[index])))
            }
            _ => return known_field(field, subject, self.program, self.board, span),
        };
        value.ok_or_else(|| Fault::undefined(span, Reason::NoField(field, place)))
    }

    fn layer_field(
        &self,
        field: Field,
        layer: LayerId,
        place: Place,
        span: Span,
    ) -> Result<Option<Value>, Fault> {
        Ok(match self.filling(layer, span)? {
            Filling::Values(values) => {
                let position = self.board.layers[layer.index()].position(place);
                position.map(|position| filled(&values[position], span)).transpose()?
            }
            Filling::Parts(parts) => {
                self.part_at(layer, parts, place).and_then(|part| match field {
                    Field::Carried(_) => {
                        part.carried.iter().find(|it| it.0 == place).map(|it| it.1.clone())
                    }
                    _ => Some(Value::List(part.cells.clone())),
                })
            }
        })
    }

    fn part_at(&self, layer: LayerId, parts: &'a [Part], cell: Place) -> Option<&'a Part> {
        let indices = self.part_indices[layer.index()].get_or_init(|| {
            let mut indices = vec![None; self.board.height * self.board.width];
            for (part, index) in parts.iter().zip(0..) {
                let cells = part.cells.places().filter_map(|cell| self.board.cell_index(cell));
                cells.for_each(|cell| indices[cell] = Some(index));
            }
            indices
        });
        indices[self.board.cell_index(cell)?].map(|index| &parts[index as usize])
    }
}

pub(super) fn filled(value: &Value, span: Span) -> Result<Value, Fault> {
    match value {
        Value::Absent => Err(Fault::undefined(span, Reason::Open)),
        _ => Ok(value.clone()),
    }
}
