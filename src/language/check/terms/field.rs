//! What follows a dot, `with` or `has`: layers, clue fields, properties and a mark's parameters.

use std::ops::RangeInclusive;

use puz_base::source::{Diagnostic, Span};

use super::Typer;
use super::scope::{Scope, Slot};
use super::types::{self, CELL, cells, places};
use crate::check::Checked;
use crate::check::build::{builtin, expression, iterate, literal, not, number};
use crate::check::names::suggest::needs_players;
use crate::check::names::{Distance, Meaning, ambiguity, rivals};
use crate::program::{
    Builtin, ClueFieldId, DefinitionId, Expression, ExpressionKind, Field, Iteration, Literal,
    PlaceKind, SymbolId, Type,
};
use crate::syntax::tree::{Name, Term};

/// The properties that give way to any declaration of the same name.
pub const YIELDING: [&str; 7] =
    ["edge", "link", "form", "rectangular", "square", "thin", "symmetric"];

pub const PROPERTIES: [&str; 25] = [
    "edge",
    "link",
    "form",
    "rectangular",
    "square",
    "thin",
    "symmetric",
    "clue",
    "row",
    "column",
    "neighbours",
    "touching",
    "cells",
    "edges",
    "links",
    "vertices",
    "region",
    "way",
    "crosses",
    "shape",
    "height",
    "width",
    "carried",
    "owner",
    "empty",
];

/// A name that is sought as a field, and where it is written.
#[derive(Clone, Copy)]
pub(super) struct Sought<'n> {
    pub name: &'n str,
    pub at: Span,
    pub file: usize,
    /// Only declarations within this distance of `file` count.
    pub within: Distance,
}

impl<'n> Sought<'n> {
    fn anywhere(name: &'n Name, scope: &Scope) -> Sought<'n> {
        Sought { name: &name.text, at: name.span, file: scope.file, within: Distance::Foreign }
    }
}

/// How a name is read from a subject of one type.
pub(super) enum Access {
    Field(Field, Type),
    Builtin(Builtin, Type),
    Property(DefinitionId),
    /// The owner is this symbol, `nobody`.
    Empty(SymbolId),
    /// The subject is a region, and these tell the field of its clue, and whether it has one.
    RegionClue {
        reading: DefinitionId,
        presence: DefinitionId,
    },
    /// The subject has no value, so neither has its field.
    Nothing,
}

/// The built-in properties that need only geometry.
pub fn geometry(subject: &Type, name: &str) -> Option<(Builtin, Type)> {
    use PlaceKind::*;
    let kind = match (subject, name) {
        (Type::Place(_) | Type::Direction, "row") => return Some((Builtin::RowOf, Type::Number)),
        (Type::Place(_) | Type::Direction, "column") => {
            return Some((Builtin::ColumnOf, Type::Number));
        }
        (Type::List(item), "shape") if matches!(**item, CELL | Type::Nothing) => {
            return Some((Builtin::ShapeOf, Type::Shape));
        }
        (Type::List(item), "height") if matches!(**item, CELL | Type::Nothing) => {
            return Some((Builtin::HeightOf, Type::Number));
        }
        (Type::List(item), "width") if matches!(**item, CELL | Type::Nothing) => {
            return Some((Builtin::WidthOf, Type::Number));
        }
        (Type::List(item), _) if matches!(**item, CELL | Type::Nothing) => {
            return match name {
                "form" => Some((Builtin::FormOf, Type::Form)),
                "rectangular" => Some((Builtin::IsRectangle, Type::Truth)),
                "square" => Some((Builtin::IsSquareBlock, Type::Truth)),
                "thin" => Some((Builtin::IsThin, Type::Truth)),
                "symmetric" => Some((Builtin::IsSymmetric, Type::Truth)),
                _ => None,
            };
        }
        (Type::Place(kind), _) => *kind,
        _ => return None,
    };
    Some(match (name, kind) {
        ("neighbours", Cell | Vertex | Link | Edge) => (Builtin::Neighbours, places(kind)),
        ("touching", Cell) => (Builtin::Touching, cells()),
        ("cells", Vertex | Edge | Link | Side) => (Builtin::CellsOf, cells()),
        ("edges", Cell | Vertex) => (Builtin::EdgesOf, places(Edge)),
        ("links", Cell) => (Builtin::LinksOf, places(Link)),
        ("vertices", Cell | Edge) => (Builtin::VerticesOf, places(Vertex)),
        ("region", Cell) => (Builtin::RegionOf, cells()),
        ("edge", Link) => (Builtin::Across, Type::Place(Edge)),
        ("link", Edge) => (Builtin::Across, Type::Place(Link)),
        ("crosses", Link) => (Builtin::Crosses, Type::Place(Link)),
        ("way", Side | Link | Edge) => (Builtin::WayOf, Type::Direction),
        _ => return None,
    })
}

impl<'a> Typer<'a> {
    /// How to read a name from the subject itself: a list's items are not looked at.
    pub(super) fn access(&mut self, subject: &Type, sought: Sought) -> Checked<Option<Access>> {
        let Sought { name, within, .. } = sought;
        let (near, far) = (Distance::Own..=Distance::Prelude, Distance::Outer..=within);
        let near = if YIELDING.contains(&name) { Distance::Own..=within } else { near };
        if let Some(access) = self.access_of_owner(subject, sought)? {
            return Ok(Some(access));
        }
        if let Some(access) = self.region_clue(subject, sought)? {
            return Ok(Some(access));
        }
        match subject {
            Type::Nothing => return Ok(self.is_some_field(name).then_some(Access::Nothing)),
            Type::List(item) => {
                let Some((operation, value_type)) = geometry(subject, name) else {
                    return Ok(None);
                };
                if self.definitions.lacks_types && **item == Type::Nothing {
                    // The items may be cells, or lists of them.
                    return Ok(Some(Access::Builtin(operation, Type::Nothing)));
                }
                let hidden = matches!(self.declared_access(item, sought, near), Ok(Some(_)));
                return Ok((!hidden).then_some(Access::Builtin(operation, value_type)));
            }
            Type::Mark(kind) => {
                let parameters = &self.marks.kinds[kind.index()].parameters;
                if let Some(position) = parameters.iter().position(|known| known.name == name) {
                    let value_type = super::mark::type_of(parameters[position].takes);
                    return Ok(Some(Access::Field(Field::Parameter(position as u32), value_type)));
                }
            }
            &Type::Place(kind) => {
                if let Some(access) = self.access_by_board(kind, sought)? {
                    return Ok(Some(access));
                }
            }
            _ => {}
        }
        let unsuited = match self.declared_access(subject, sought, near) {
            Ok(Some(access)) => return Ok(Some(access)),
            other => other,
        };
        match self.built_in_access(subject, sought)? {
            Some(access) => Ok(Some(access)),
            None => self
                .declared_access(subject, sought, far)?
                .map_or(unsuited, |access| Ok(Some(access))),
        }
    }

    /// Looks among the declarations at these distances from `file`.
    fn declared_access(
        &mut self,
        subject: &Type,
        sought: Sought,
        distances: RangeInclusive<Distance>,
    ) -> Checked<Option<Access>> {
        let Sought { name, at, file, .. } = sought;
        let mut unsuited = None;
        let candidates = self.names.fields.find(name, file, self.names.files);
        for &(distance, known) in &candidates {
            let field = match (known.meaning, subject) {
                _ if !distances.contains(&distance) => None,
                (Meaning::Let(property), _) => {
                    match self.instance(property, vec![subject.clone()], at) {
                        Ok(id) => {
                            return match rivals((distance, known), &candidates, self.names.files)
                                .next()
                            {
                                Some(rival) => Err(ambiguity(name, at, [rival, known])),
                                None => Ok(Some(Access::Property(id))),
                            };
                        }
                        Err(error) => {
                            unsuited.get_or_insert(error);
                            None
                        }
                    }
                }
                (Meaning::Layer(layer), &Type::Place(kind)) => {
                    self.layer_type(layer, kind, at)?.map(|found| (Field::Layer(layer), found))
                }
                (Meaning::Clue(field), &Type::Place(kind)) => self
                    .clue_field(field, kind, file, at)?
                    .map(|(seen, found)| (Field::Clue(seen), found)),
                _ => None,
            };
            if let Some((field, value_type)) = field {
                let mut rivals = rivals((distance, known), &candidates, self.names.files);
                if let Some(rival) = rivals.find(|it| !matches!(it.meaning, Meaning::Let(_))) {
                    return Err(ambiguity(name, at, [rival, known]));
                }
                return Ok(Some(Access::Field(field, value_type)));
            }
        }
        unsuited.map_or(Ok(None), Err)
    }

    #[inline(never)]
    fn built_in_access(&mut self, subject: &Type, sought: Sought) -> Checked<Option<Access>> {
        let Sought { name, at, file, .. } = sought;
        let field = |field, value_type| Some(Access::Field(field, value_type));
        Ok(match (name, subject) {
            ("clue", &Type::Place(kind)) => (self.clue_field(ClueFieldId::CLUE, kind, file, at)?)
                .and_then(|(seen, value_type)| field(Field::Clue(seen), value_type)),
            ("region", &CELL) if let Some(tiling) = self.layers.regions => {
                field(Field::Layer(tiling), cells())
            }
            ("carried", &CELL) => {
                let clue = self.clue_field(ClueFieldId::CLUE, PlaceKind::Cell, file, at)?;
                field(
                    Field::Carried(self.tiling_of_pieces(at)?),
                    clue.map_or(Type::Number, |(_, value_type)| value_type),
                )
            }
            ("owner" | "empty", &Type::Place(kind)) => match self.names.nobody {
                _ if kind == PlaceKind::Side => None,
                None if kind != PlaceKind::Cell => None,
                None => return Err(needs_players(name, at)),
                Some(nobody) if name == "empty" => Some(Access::Empty(nobody)),
                Some(_) => field(Field::Owner, Type::Symbol),
            },
            _ => geometry(subject, name)
                .map(|(operation, value_type)| Access::Builtin(operation, value_type)),
        })
    }

    fn is_some_field(&self, name: &str) -> bool {
        let mut parameters = self.marks.kinds.iter().flat_map(|kind| &kind.parameters);
        PROPERTIES.contains(&name)
            || !self.names.fields.all(name).is_empty()
            || parameters.any(|parameter| parameter.name == name)
    }

    #[inline(never)]
    pub(super) fn read(&self, access: Access, subject: Expression, span: Span) -> Expression {
        match access {
            Access::Field(Field::Layer(layer), value_type) => {
                self.read_layer_at(layer, value_type, subject, span)
            }
            Access::RegionClue { reading, .. } => self.call_of(reading, vec![subject], span),
            Access::Field(field, value_type) => {
                expression(ExpressionKind::Field(field, subject.into()), value_type, span)
            }
            Access::Builtin(operation, value_type) => {
                builtin(operation, [subject], value_type, span)
            }
            Access::Property(id) => self.call_of(id, vec![subject], span),
            Access::Empty(nobody) => {
                let owner = self.read(Access::Field(Field::Owner, Type::Symbol), subject, span);
                builtin(
                    Builtin::Equal,
                    [owner, literal(Literal::Symbol(nobody), span)],
                    Type::Truth,
                    span,
                )
            }
            Access::Nothing => subject,
        }
    }

    /// A bare name as a field of the item of a `where`, a `while` or a `show`.
    #[inline(never)]
    pub(super) fn field_of_item(
        &mut self,
        name: &str,
        span: Span,
        scope: &Scope,
        within: Distance,
    ) -> Checked<Option<Expression>> {
        let mut unsuited = None;
        let is_taken =
            !self.names.values.all(name).is_empty() && self.names.fields.all(name).is_empty();
        if is_taken && YIELDING.contains(&name) {
            return Ok(None);
        }
        let sought = Sought { name, at: span, file: scope.file, within };
        for slot in scope.items() {
            match self.access(&scope.slots[slot].value_type, sought) {
                Ok(Some(access)) => {
                    return Ok(Some(self.read(access, scope.slot(slot, span), span)));
                }
                other => unsuited = unsuited.or(other.err()),
            }
        }
        unsuited.map_or(Ok(None), Err)
    }

    #[inline(never)]
    pub(super) fn field_of_term(
        &mut self,
        subject: &'a Term,
        name: &Name,
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        if let Some(board) = self.board_named(subject, scope) {
            return self.of_board(board, name, span);
        }
        let subject = self.term(subject, scope)?;
        self.field(subject, name, span, scope)
    }

    #[inline(never)]
    pub fn field(
        &mut self,
        mut subject: Expression,
        name: &Name,
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let mut lists = Vec::new();
        let access = loop {
            if let Some(access) = self.access(&subject.value_type, Sought::anywhere(name, scope))? {
                break access;
            }
            let Type::List(item) = &subject.value_type else {
                return Err(self.names.unknown_field(&subject.value_type, name, &self.marks.kinds));
            };
            scope.slots.push(Slot { value_type: Type::clone(item), names: &[], is_item: false });
            let item = scope.slot(scope.slots.len() - 1, subject.span);
            lists.push(std::mem::replace(&mut subject, item));
        };
        scope.slots.truncate(scope.slots.len() - lists.len());
        let field = self.read(access, subject, span);
        Ok(lists
            .into_iter()
            .rev()
            .fold(field, |body, list| iterate(Iteration::Map, list, body, span)))
    }

    #[inline(never)]
    pub(super) fn term_has(
        &mut self,
        subject: &'a Term,
        name: &Name,
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let subject = self.term(subject, scope)?;
        self.has(subject, name, span, scope)
    }

    #[inline(never)]
    pub(super) fn has(
        &mut self,
        subject: Expression,
        name: &Name,
        span: Span,
        scope: &Scope,
    ) -> Checked<Expression> {
        use PlaceKind::{Cell, Edge, Side, Vertex};
        let access = match (name.text.as_str(), &subject.value_type) {
            ("clue", list) if let Some(any) = self.any_region_clue(list, scope.file, name.span) => {
                Some(any)
            }
            ("clue", &Type::Place(kind @ (Cell | Edge | Vertex | Side))) => {
                let field = self.any_clue(kind, scope.file, name.span)?;
                Some(Access::Field(Field::Clue(field), Type::Nothing))
            }
            (_, subject) => self.access(subject, Sought::anywhere(name, scope))?,
        };
        match access {
            Some(access) => Ok(self.presence(access, subject, span)),
            None if matches!(subject.value_type, Type::List(_)) => {
                Err(list_has_no_field(&subject, name))
            }
            None => Err(self.names.unknown_field(&subject.value_type, name, &self.marks.kinds)),
        }
    }

    #[inline(never)]
    fn presence(&self, access: Access, subject: Expression, span: Span) -> Expression {
        let condition = |kind| expression(kind, Type::Truth, span);
        match (access, self.names.nobody) {
            (Access::Field(Field::Owner, _), Some(nobody)) => {
                not(self.read(Access::Empty(nobody), subject, span), span)
            }
            (Access::Field(Field::Layer(layer), value_type), _) => {
                self.has_layer_at(layer, value_type, subject, span)
            }
            (Access::RegionClue { presence, .. }, _) => self.call_of(presence, vec![subject], span),
            (Access::Field(field, _), _) => condition(ExpressionKind::Has(field, subject.into())),
            (region @ Access::Builtin(Builtin::RegionOf, _), _) => {
                let size =
                    builtin(Builtin::Count, [self.read(region, subject, span)], Type::Number, span);
                builtin(Builtin::Less, [number(0, span), size], Type::Truth, span)
            }
            (access, _) => match self.read(access, subject, span) {
                value if value.is_condition() => value,
                value => condition(ExpressionKind::IsGiven(value.into())),
            },
        }
    }
}

#[cold]
fn list_has_no_field(subject: &Expression, name: &Name) -> Diagnostic {
    let (what, name, span) = (types::describe(&subject.value_type), &name.text, name.span);
    Diagnostic::at(span, format!("{what} has no `{name}` of its own"))
        .hint(format!("ask about its items: `count(it with {name}) > 0`"))
}
