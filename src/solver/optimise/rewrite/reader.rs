//! Reads expressions by what they mean: through definitions, and with definedness explicit.
//!
//! An undefined value makes the nearest condition false, so moving a value into or out of a
//! condition changes the meaning unless the value is *total*: defined whatever the unknowns are.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::mem::discriminant;

use puz_language::board::{Board, Value};
use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Field, Iteration, LayerContent, LayerId, Program,
    Type,
};

use super::term;

/// Unfolding stops at expressions of this many nodes, and comparing at so many steps.
const LARGEST_UNFOLDED: usize = 400;

pub struct Reader<'a> {
    pub program: &'a Program,
    pub board: &'a Board,
    /// Whether a number or a symbol can be a `?`, and whether anything else can.
    has_absent: [bool; 2],
    total_definitions: Vec<OnceCell<bool>>,
}

impl<'a> Reader<'a> {
    pub fn new(program: &'a Program, board: &'a Board) -> Self {
        use puz_language::program::MarkArgument::{Number, Word};
        let holds_absent = |value: &Value| value.as_list().is_some_and(|list| list.has_absent());
        let mut fields = board.clues.values().flat_map(|clue| &clue.fields);
        let mut has_absent = [fields.any(|(_, value)| holds_absent(value)), false];
        for mark in &board.marks {
            let parameters = &program.mark_kinds[mark.kind.index()].parameters;
            for (value, parameter) in mark.arguments.iter().zip(parameters) {
                has_absent[0] |= holds_absent(value);
                let is_other = !matches!(parameter.takes, Number | Word);
                has_absent[usize::from(is_other)] |= *value == Value::Absent;
            }
        }
        let total_definitions = vec![OnceCell::new(); program.definitions.len()];
        Reader { program, board, has_absent, total_definitions }
    }

    pub fn sides(&self) -> [usize; 2] {
        [self.board.height, self.board.width]
    }

    pub fn is_tiling(&self, layer: LayerId) -> bool {
        matches!(self.program.layers[layer.index()].content, LayerContent::Tiling { .. })
    }

    /// Whether `expression` is sure to have a value. False where that is not plain to see.
    pub fn is_total(&self, expression: &Expression) -> bool {
        use Builtin::*;
        let is_total_itself = match &expression.kind {
            _ if expression.is_condition() => return true,
            Kind::Iterate { how: Iteration::Where | Iteration::While, list, .. } => {
                return self.is_total(list);
            }
            Kind::Local(_) => {
                let is_other = !matches!(expression.value_type, Type::Number | Type::Symbol);
                !self.has_absent[usize::from(is_other)]
            }
            Kind::Call(called, _) => *self.total_definitions[called.index()]
                .get_or_init(|| self.is_total(&self.program.definitions[called.index()].body)),
            Kind::Field(Field::Layer(layer), _) => {
                self.is_tiling(*layer) || self.program.layers[layer.index()].elsewhere.is_some()
            }
            // A list of places is a join only if it has two.
            Kind::Builtin(builtin @ (Group | Groups), arguments) => arguments
                .get(1 + usize::from(*builtin == Group))
                .is_none_or(|joins| matches!(term::item_type(joins), Type::Place(_))),
            Kind::Builtin(Cell | Shift | Offset | Turn, _) => self.board.is_plain(),
            Kind::Builtin(Min | Max, list) => {
                matches!(&list[0].kind, Kind::List(items) if !items.is_empty())
            }
            Kind::Builtin(Border | Directions, _) => true,
            Kind::Builtin(Sum | Except | Unique, _) => !self.has_absent[0],
            Kind::Builtin(builtin, _) => [
                &[Add, Subtract, Multiply, Abs, Range, Count, Join, Flatten, Reverse, Pairs][..],
                &[Cells, Edges, Links, Vertices, Sides, Rows, Columns, Regions, Height, Width],
                &[RowOf, ColumnOf, Neighbours, Touching, CellsOf, EdgesOf, LinksOf, VerticesOf],
                &[RegionOf, ShapeOf, HeightOf, WidthOf, Windows, Runs, Stretches, Zip],
            ]
            .iter()
            .any(|total| total.contains(builtin)),
            Kind::Unset | Kind::Field(..) => false,
            _ => true,
        };
        is_total_itself && term::children(expression).into_iter().all(|child| self.is_total(child))
    }

    /// `expression`, with the definitions and `let`s at its head unfolded where that is sound.
    pub fn view<'e>(&self, expression: &'e Expression, depth: u32) -> Cow<'e, Expression> {
        let mut viewed = Cow::Borrowed(expression);
        loop {
            let (body, base, values) = match &viewed.kind {
                Kind::Call(called, values) => {
                    (&self.program.definitions[called.index()].body, 0, &values[..])
                }
                Kind::Let { value, body } => (&**body, depth, std::slice::from_ref(&**value)),
                _ => return viewed,
            };
            let size = term::size(body) + values.iter().map(term::size).sum::<usize>();
            let may_move = |(value, level)| self.is_total(value) || is_strict(body, level);
            if size > LARGEST_UNFOLDED || !values.iter().zip(base..).all(may_move) {
                return viewed;
            }
            viewed = Cow::Owned(term::instantiated(body, base, values, depth));
        }
    }

    /// The argument of `expression`, if it is a use of `builtin`, which takes one.
    pub fn argument(&self, expression: &Expression, of: Builtin, depth: u32) -> Option<Expression> {
        let expression = self.view(expression, depth);
        Some(self.view(term::arguments(&expression, of)?.first()?, depth).into_owned())
    }

    /// The conditions that all hold just when `condition` does, in order.
    pub fn conjuncts(&self, condition: &Expression, depth: u32) -> Vec<Expression> {
        let literals = self.literals(condition, true, depth).into_iter();
        literals.map(|(test, truth)| if truth { test } else { term::not(test) }).collect()
    }

    /// `condition` without any `not` round it, and the truth that it has when the whole has `truth`.
    pub fn literal(&self, condition: &Expression, truth: bool, depth: u32) -> (Expression, bool) {
        let condition = self.view(condition, depth);
        match &condition.kind {
            Kind::Not(inner) => self.literal(inner, !truth, depth),
            _ => (condition.into_owned(), truth),
        }
    }

    /// The literals that all hold just when `condition` has this `truth`, in order.
    pub fn literals(
        &self,
        condition: &Expression,
        truth: bool,
        depth: u32,
    ) -> Vec<(Expression, bool)> {
        let (mut pending, mut found) = (vec![(condition.clone(), truth)], Vec::new());
        while let Some((next, truth)) = pending.pop() {
            let is_crowded = found.len() + pending.len() > LARGEST_UNFOLDED;
            let (next, truth) =
                if is_crowded { (next, truth) } else { self.literal(&next, truth, depth) };
            match (&next.kind, truth) {
                (Kind::And(parts), true) | (Kind::Or(parts), false) => {
                    pending.extend(parts.iter().rev().map(|part| (part.clone(), truth)))
                }
                _ => found.push((next, truth)),
            }
        }
        found
    }

    /// Whether two expressions at one depth are the same but for the names given to their parts.
    pub fn same(&self, first: &Expression, second: &Expression, depth: u32) -> bool {
        self.same_within(first, second, depth, &mut { LARGEST_UNFOLDED })
    }

    fn same_within(
        &self,
        one: &Expression,
        other: &Expression,
        depth: u32,
        fuel: &mut usize,
    ) -> bool {
        let Some(left) = fuel.checked_sub(1) else { return false };
        *fuel = left;
        let (one, other) = match (&one.kind, &other.kind) {
            (Kind::Call(first, _), Kind::Call(second, _)) if first == second => {
                (Cow::Borrowed(one), Cow::Borrowed(other))
            }
            _ => (self.view(one, depth), self.view(other, depth)),
        };
        let same_head = match (&one.kind, &other.kind) {
            (Kind::Literal(first), Kind::Literal(second)) => first == second,
            (Kind::Local(first), Kind::Local(second)) => first == second,
            (Kind::Call(first, _), Kind::Call(second, _)) => first == second,
            (Kind::Builtin(first, _), Kind::Builtin(second, _)) => first == second,
            (Kind::Field(first, _), Kind::Field(second, _))
            | (Kind::Has(first, _), Kind::Has(second, _)) => first == second,
            (Kind::Layer(first), Kind::Layer(second)) => first == second,
            (Kind::Marks(first), Kind::Marks(second)) => first == second,
            (Kind::Iterate { how: first, .. }, Kind::Iterate { how: second, .. }) => {
                first == second
            }
            (first, second) => discriminant(first) == discriminant(second),
        };
        let (firsts, seconds) = (term::children(&one), term::children(&other));
        same_head
            && firsts.len() == seconds.len()
            && firsts.into_iter().zip(seconds).enumerate().all(|(index, (first, second))| {
                self.same_within(first, second, depth + term::binders(&one, index), fuel)
            })
    }
}

/// Whether `expression` starts by reading a local, and so is undefined or false whenever that is undefined.
fn is_strict(expression: &Expression, level: u32) -> bool {
    let passes_on = |value: &Expression| !value.is_condition() && is_strict(value, level);
    match &expression.kind {
        Kind::Local(read) => *read == level,
        Kind::And(conditions) => conditions.first().is_some_and(|first| is_strict(first, level)),
        Kind::Builtin(_, values) | Kind::List(values) => values.iter().any(passes_on),
        Kind::Field(_, value) | Kind::Iterate { list: value, .. } => passes_on(value),
        _ => false,
    }
}
