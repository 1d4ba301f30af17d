//! Checked expressions and their types.

use std::sync::Arc;

use puz_base::source::Span;

use super::{Builtin, ClueFieldId, Definition, DefinitionId, LayerId, MarkKindId, SymbolId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PlaceKind {
    Cell,
    Edge,
    Link,
    Vertex,
    Side,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The items of `[]`, or a parameter that nobody has set. It fits any type.
    Nothing,
    Truth,
    Number,
    Symbol,
    Text,
    Direction,
    Shape,
    /// A shape that may not turn.
    Form,
    Place(PlaceKind),
    Mark(MarkKindId),
    List(Arc<Type>),
}

/// An expression with the sugar gone.
///
/// One of type `Truth` is a *condition*. It is never undefined: when a value inside it is
/// undefined because of an unknown, the nearest condition around that value is false.
#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub value_type: Type,
    /// Whether it, or a definition that it calls, reads a layer or a game's position.
    /// What its locals were bound to doesn't count.
    pub reads_unknowns: bool,
    pub span: Span,
}

/// Locals form a stack. A definition's body starts with its arguments, and each `Let` and
/// `Iterate` pushes one more for its body alone.
#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Literal(Literal),
    /// Counted from the bottom of the current definition's or rule's locals.
    /// Undefined if it holds an absent value.
    Local(u32),
    Call(DefinitionId, Vec<Expression>),
    /// The body of a parameter that nobody has set: undefined.
    Unset,
    List(Vec<Expression>),
    Builtin(Builtin, Vec<Expression>),
    /// Its subject is never a list: `area.digit` has become a `Map`.
    Field(Field, Box<Expression>),
    /// The subject has the field (an `else` value doesn't count), and it is not false.
    /// For a tiling: the cell is covered.
    Has(Field, Box<Expression>),
    /// A single unknown's value, or a tiling's parts in the reading order of their first cells.
    Layer(LayerId),
    /// The board's marks of one kind, in file order.
    Marks(MarkKindId),
    Not(Box<Expression>),
    /// Left to right; each guards those after it.
    And(Vec<Expression>),
    Or(Vec<Expression>),
    /// The condition, the value if it holds, and the value if not.
    If(Box<[Expression; 3]>),
    /// Whether the value is defined.
    IsGiven(Box<Expression>),
    Let {
        value: Box<Expression>,
        body: Box<Expression>,
    },
    Iterate {
        how: Iteration,
        list: Box<Expression>,
        body: Box<Expression>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Truth(bool),
    Number(i64),
    Symbol(SymbolId),
    Text(Arc<String>),
    /// Rows down and columns right.
    Direction(i32, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Iteration {
    /// `no x in s: p` has become `every x in s: not p`.
    Every,
    Some,
    /// Undefined if the body is undefined for any item. Several binders become nested maps
    /// under `Builtin::Flatten`.
    Map,
    Where,
    While,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Clue(ClueFieldId),
    /// On a tiling: the cell's part, in reading order, or the empty list if it is in none.
    Layer(LayerId),
    /// The clue that the piece on this cell carries there, in the tiling that uses the pieces.
    Carried(LayerId),
    /// A mark's parameter, by position.
    Parameter(u32),
    /// In a game: the stone on a place, or `nobody`.
    Owner,
}

impl ExpressionKind {
    /// Whether it reads the regions itself, whatever its parts do.
    pub fn reads_regions(&self) -> bool {
        matches!(self, ExpressionKind::Builtin(Builtin::Regions | Builtin::RegionOf, _))
    }
}

impl Expression {
    pub fn is_condition(&self) -> bool {
        matches!(self.value_type, Type::Truth)
    }

    /// The first part of this, or of a definition that it calls, that `is_sought`.
    pub fn find_inside(
        &self,
        definitions: &[Definition],
        is_sought: impl Fn(&ExpressionKind) -> bool,
    ) -> Option<Span> {
        self.search(definitions, &is_sought)
    }

    fn search(
        &self,
        definitions: &[Definition],
        is_sought: &dyn Fn(&ExpressionKind) -> bool,
    ) -> Option<Span> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending = vec![self];
        while let Some(part) = pending.pop() {
            if is_sought(&part.kind) {
                return Some(part.span);
            }
            let before = pending.len();
            part.for_each_child(|child| pending.push(child));
            pending[before..].reverse();
            if let ExpressionKind::Call(called, _) = part.kind
                && seen.insert(called)
            {
                pending.push(&definitions[called.index()].body);
            }
        }
        None
    }

    /// Lets `change` alter the expressions directly inside this one.
    pub fn for_each_child_mut(&mut self, mut change: impl FnMut(&mut Expression)) {
        self.change_children(&mut change)
    }

    fn change_children(&mut self, change: &mut dyn FnMut(&mut Expression)) {
        use ExpressionKind::*;
        let children = match &mut self.kind {
            Literal(_) | Local(_) | Unset | Layer(_) | Marks(_) => Vec::new(),
            Call(_, items) | List(items) | Builtin(_, items) | And(items) | Or(items) => {
                items.iter_mut().collect()
            }
            Field(_, inner) | Has(_, inner) | Not(inner) | IsGiven(inner) => vec![&mut **inner],
            If(parts) => parts.iter_mut().collect(),
            Let { value: first, body } | Iterate { list: first, body, .. } => {
                vec![&mut **first, &mut **body]
            }
        };
        for child in children {
            change(child);
            self.reads_unknowns |= child.reads_unknowns;
        }
    }

    /// Visits the expressions directly inside this one.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Expression)) {
        use ExpressionKind::*;
        match &self.kind {
            Literal(_) | Local(_) | Unset | Layer(_) | Marks(_) => {}
            Call(_, items) | List(items) | Builtin(_, items) | And(items) | Or(items) => {
                items.iter().for_each(visit)
            }
            Field(_, inner) | Has(_, inner) | Not(inner) | IsGiven(inner) => visit(inner),
            If(parts) => parts.iter().for_each(visit),
            Let { value: first, body } | Iterate { list: first, body, .. } => {
                visit(first);
                visit(body);
            }
        }
    }
}
