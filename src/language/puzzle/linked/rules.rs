//! Rewrites the rules of linked boards for the one grid on which they stand side by side.
//!
//! Most words mean the same there, since no neighbour, ray or group crosses the gap between two
//! boards. This pass replaces those that speak of a whole board, or count its columns.

use puz_base::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::board::{Board, Place, Value};
use crate::check::build::*;
use crate::program::{
    Builtin, Definition, DefinitionId, Expression, ExpressionKind as Kind, Form, Iteration,
    LayerContent, LinkedBoard, Literal, PlaceKind, Program, Shapes, Type,
};

struct Pass<'a> {
    /// With the rules as they were written.
    program: &'a Program,
    shared: &'a Board,
    definitions: Vec<Definition>,
    /// The copy of a definition for a board, or for the rules outside the boards.
    copies: FxHashMap<(DefinitionId, Option<usize>), DefinitionId>,
    /// The definitions of each board's lists.
    lists: FxHashMap<(Builtin, usize), DefinitionId>,
    error: Option<Diagnostic>,
}

/// `shared` is the board on which they all stand.
pub fn rewrite(program: &Program, shared: &Board) -> Result<Program, Diagnostic> {
    let (definitions, copies, lists, error) = Default::default();
    let mut pass = Pass { program, shared, definitions, copies, lists, error };
    let mut linked = program.clone();
    let mut apply = |part: &mut Expression, at: Span| pass.rewrite(part, program.board_of(at));
    for rule in &mut linked.rules {
        apply(&mut rule.condition, rule.span);
        let is_objective = program.objective.as_ref().is_some_and(|it| it.span == rule.span);
        if let Some(board) = program.board_of(rule.span).filter(|_| !is_objective) {
            rule.sentence += &format!(" ({})", program.boards[board].name);
        }
    }
    for layer in &mut linked.layers {
        let values = match &mut layer.content {
            LayerContent::OneOf(list)
            | LayerContent::Tiling { shapes: Shapes::Listed(list), .. } => Some(list),
            _ => None,
        };
        let parts = layer.places.iter_mut().chain(&mut layer.elsewhere).chain(values);
        let parts = parts.chain(&mut layer.stored.owners);
        parts.for_each(|part| apply(part, layer.span));
    }
    for report in &mut linked.reports {
        let at = report.places.span;
        [&mut report.places, &mut report.value].into_iter().for_each(|part| apply(part, at));
    }
    for drawing in &mut linked.drawings {
        for figure in &mut drawing.figures {
            let value = if let Form::Value(value) = &mut figure.form { Some(value) } else { None };
            let parts =
                [&mut figure.each, &mut figure.at, &mut figure.toward, &mut figure.condition];
            parts.into_iter().flatten().chain(value).for_each(|part| apply(part, drawing.span));
        }
    }
    // The patterns and the marks' defaults still name the first definitions, so those stay.
    linked.definitions.append(&mut pass.definitions);
    pass.error.map_or(Ok(linked), Err)
}

impl Pass<'_> {
    fn rewrite(&mut self, part: &mut Expression, board: Option<usize>) {
        part.for_each_child_mut(|child| self.rewrite(child, board));
        let (operation, arguments) = match &mut part.kind {
            Kind::Call(called, _) => return *called = self.copy(*called, board),
            Kind::Builtin(operation, arguments) if needs_board(*operation, arguments) => {
                (*operation, arguments.clone())
            }
            _ => return,
        };
        use Builtin::{Cells, Edges, Links, Vertices};
        match board {
            Some(board) if operation != Builtin::Ray => {
                let (reads_unknowns, on_board) =
                    (part.reads_unknowns, self.on_board(part, operation, arguments, board));
                *part = Expression { reads_unknowns, ..on_board };
            }
            None if [Cells, Edges, Links, Vertices].contains(&operation) => {}
            _ => {
                let name = &self.program.boards[0].name;
                let error = match board {
                    Some(_) => Diagnostic::at(part.span, "a side of a linked board has no ray")
                        .hint("the cells that it faces are `side.cells`"),
                    None => Diagnostic::at(part.span, "this doesn't say which board it is about")
                        .hint(format!(
                            "write `{name}.rows` or `{name}[r1c1]`, or name the value with a `let` \
                             under `puzzle {name}`"
                        )),
                };
                self.error.get_or_insert(error);
            }
        }
    }

    fn copy(&mut self, id: DefinitionId, caller: Option<usize>) -> DefinitionId {
        let original = &self.program.definitions[id.index()];
        let is_named =
            |board: &LinkedBoard| LinkedBoard::definition_name(&board.name) == original.name;
        let named = self.program.boards.iter().position(is_named);
        let board = named.or(self.program.board_of(original.body.span)).or(caller);
        if let Some(&copy) = self.copies.get(&(id, board)) {
            return copy;
        }
        let mut definition = original.clone();
        self.rewrite(&mut definition.body, board);
        let copy = self.add(definition);
        self.copies.insert((id, board), copy);
        copy
    }

    fn add(&mut self, definition: Definition) -> DefinitionId {
        self.definitions.push(definition);
        DefinitionId((self.program.definitions.len() + self.definitions.len() - 1) as u32)
    }

    fn call(&mut self, body: Expression, arguments: Vec<Expression>) -> Expression {
        let (value_type, span) = (body.value_type.clone(), body.span);
        let id = self.add(Definition { name: "linked".into(), arity: arguments.len(), body });
        expression(Kind::Call(id, arguments), value_type, span)
    }

    fn on_board(
        &mut self,
        whole: &Expression,
        operation: Builtin,
        mut arguments: Vec<Expression>,
        board: usize,
    ) -> Expression {
        let (own, at) = (&self.shared.linked[board], whole.span);
        let shifted =
            |sign, value| builtin(sign, [value, number(own.left.into(), at)], Type::Number, at);
        let sides = own.board.places(PlaceKind::Side);
        let list = match operation {
            Builtin::Height => return number(own.board.height as i64, at),
            Builtin::Width => return number(own.board.width as i64, at),
            Builtin::ColumnOf => return shifted(Builtin::Subtract, whole.clone()),
            Builtin::Cell => {
                arguments[1] = shifted(Builtin::Add, arguments[1].clone());
                return builtin(Builtin::Cell, arguments, CELL, at);
            }
            _ if arguments.is_empty() || matches!(operation, Builtin::CellsOf | Builtin::WayOf) => {
                self.lists.get(&(operation, board)).copied()
            }
            _ => return self.filtered(whole.clone(), board),
        };
        let known = |items: Vec<Value>, item: Type| {
            written(&own.placed(&Value::List(items.into())), &list_of(item), at)
        };
        let list = list.unwrap_or_else(|| {
            let seen = |side| Value::List(own.board.seen_from(side).into_iter().collect());
            let way = |side| own.board.way_of(side).map(Value::Direction);
            let body = match operation {
                Builtin::Rows => known(own.board.rows().to_vec(), cells()),
                Builtin::Columns => known(own.board.columns().to_vec(), cells()),
                Builtin::Sides => known(sides.to_vec(), Type::Place(PlaceKind::Side)),
                Builtin::CellsOf => known(sides.places().map(seen).collect(), cells()),
                Builtin::WayOf => known(sides.places().filter_map(way).collect(), Type::Direction),
                _ => self.filtered(whole.clone(), board),
            };
            self.add(Definition { name: "linked".into(), arity: 0, body })
        });
        self.lists.insert((operation, board), list);
        let Some(side) = arguments.pop() else {
            return expression(Kind::Call(list, Vec::new()), whole.value_type.clone(), at);
        };
        let table = expression(Kind::Call(list, Vec::new()), list_of(whole.value_type.clone()), at);
        let all = builtin(Builtin::Sides, [], list_of(side.value_type.clone()), at);
        let all = self.on_board(&all, Builtin::Sides, Vec::new(), board);
        let position = builtin(Builtin::Position, [all, side], Type::Number, at);
        builtin(Builtin::Index, [table, position], whole.value_type.clone(), at)
    }

    /// Those items of a list, places or lists of them, that lie on one board.
    fn filtered(&mut self, list: Expression, board: usize) -> Expression {
        let (own, at) = (&self.shared.linked[board], list.span);
        let item_type = item_of(&list.value_type).cloned().unwrap_or(CELL);
        let mut place = expression(Kind::Local(1), item_type, at);
        if matches!(place.value_type, Type::List(_)) {
            place = builtin(Builtin::Index, [place, number(1, at)], CELL, at);
        }
        let column = builtin(Builtin::ColumnOf, [place], Type::Number, at);
        let ends = [0, own.board.width as i64 + 1].map(|end| number(end + i64::from(own.left), at));
        let columns = builtin(Builtin::Range, ends, list_of(Type::Number), at);
        let is_there = builtin(Builtin::Contains, [columns, column], Type::Truth, at);
        let all = expression(Kind::Local(0), list.value_type.clone(), at);
        self.call(iterate(Iteration::Where, all, is_there, at), vec![list])
    }
}

/// Whether an operation means something else on the shared grid than on a board of its own.
fn needs_board(operation: Builtin, arguments: &[Expression]) -> bool {
    use Builtin::*;
    let subject = arguments.first().map(|first| &first.value_type);
    match operation {
        Cells | Edges | Links | Vertices | Sides | Rows | Columns | Regions | Border => true,
        Height | Width | Cell | Windows | Lines | Placements => true,
        Polyominoes => arguments.len() == 1,
        ColumnOf => matches!(subject, Some(Type::Place(_))),
        CellsOf | WayOf | Ray => subject == Some(&Type::Place(PlaceKind::Side)),
        _ => false,
    }
}

/// An expression for a cell, a side, a direction or a list of them.
fn written(value: &Value, value_type: &Type, at: Span) -> Expression {
    let position = |place: Place, less: i32| {
        [place.row(), place.column() - less].map(|it| number(it.into(), at))
    };
    match value {
        &Value::Place(cell) if cell.kind == PlaceKind::Cell => {
            builtin(Builtin::Cell, position(cell, 0), CELL, at)
        }
        // The shared grid's first side is in row 0 and column 1.
        &Value::Place(side) => {
            let all = builtin(Builtin::Sides, [], list_of(value_type.clone()), at);
            let first = builtin(Builtin::Index, [all, number(1, at)], value_type.clone(), at);
            let way = builtin(Builtin::Offset, position(side, 1), Type::Direction, at);
            builtin(Builtin::Shift, [first, way], value_type.clone(), at)
        }
        Value::Direction(way) => literal(Literal::Direction(way.down, way.right), at),
        _ => {
            let items = value.as_list().into_iter().flat_map(|list| list.iter());
            let items = items.map(|item| written(item, item_of(value_type).unwrap_or(&CELL), at));
            expression(Kind::List(items.collect()), value_type.clone(), at)
        }
    }
}
