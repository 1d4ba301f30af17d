//! Layers of directions, layers that may hold `nothing`, and layers on regions or marks.
//!
//! Each is stored as a plain layer, so that no engine, export or tool need know of them. A direction
//! is stored as the symbol of its arrow, nothing as 0 or as the symbol `.`, and the value of a region
//! or a mark on a cell that is its seat. Only the expressions that read the layer differ.

use puz_base::source::{Diagnostic, Span};

use super::Typer;
use super::field::{Access, Sought};
use super::layer::value_type;
use super::types::{CELL, cells, fit, item_of, item_type, list_of, mismatch};
use crate::check::Checked;
use crate::check::build::{builtin, expression, iterate, literal, not, number};
use crate::check::names::Meaning;
use crate::grid::Direction;
use crate::program::{
    Builtin, Expression, ExpressionKind, Field, Iteration, Layer, LayerId, Literal, Role, Stored,
    SymbolId, Type,
};
use crate::syntax::tree::{self, Content, Term, TermKind};

const NOTHING: &str = ".";

impl<'a> Typer<'a> {
    /// The symbols that the files declare, and after them any that layers are stored as.
    pub fn all_symbols(&self) -> Vec<String> {
        let mut symbols = self.names.symbol_names.clone();
        let needs_symbols = |layer: &Layer| {
            layer.stored.has_arrows || matches!(layer.stored.nothing, Some(Literal::Symbol(_)))
        };
        if self.layers.checked.iter().flatten().any(needs_symbols) {
            symbols.push(NOTHING);
            let arrows = Direction::ARROWS.iter().map(|it| it.0[0]);
            symbols.extend(arrows.filter(|arrow| !self.names.symbols.contains_key(arrow)));
        }
        symbols.into_iter().map(String::from).collect()
    }

    pub(super) fn layer_places(
        &mut self,
        layer: &tree::Layer,
        term: &'a Term,
        file: usize,
        stored: &mut Stored,
    ) -> Checked<Expression> {
        let list = self.known_term(term, &Type::Nothing, file, "these places")?;
        let is_owner = |item: &Type| *item == cells() || matches!(item, Type::Mark(_));
        if !item_of(&list.value_type).is_some_and(is_owner)
            || matches!(layer.content, Content::Tiling { .. })
        {
            return self.as_places(list);
        }
        let (span, list_type) = (list.span, list.value_type.clone());
        let owners = self.constant(builtin(Builtin::Unique, [list], list_type, span));
        stored.owners = Some(owners.clone());
        Ok(self.constant(builtin(Builtin::Seats, [owners], cells(), span)))
    }

    /// The same value, which is then worked out only once.
    fn constant(&mut self, value: Expression) -> Expression {
        let span = value.span;
        let id = self.define("layer".into(), 0, value);
        self.call_of(id, Vec::new(), span)
    }

    pub(super) fn stored_values(
        &mut self,
        term: &'a Term,
        file: usize,
        stored: &mut Stored,
    ) -> Checked<Expression> {
        let (span, (term, may_be_empty)) = (
            term.span,
            match &term.kind {
                TermKind::Or(parts)
                    if let [values, last] = &parts[..]
                        && last.as_name() == Some("nothing") =>
                {
                    (values, true)
                }
                _ => (term, false),
            },
        );
        let mut values = self.known_term(term, &Type::Nothing, file, "a layer's values")?;
        match item_of(&values.value_type) {
            Some(Type::Number | Type::Symbol | Type::Nothing) => {}
            Some(Type::Direction) => {
                let way = expression(ExpressionKind::Local(0), Type::Direction, span);
                let arrow = builtin(Builtin::ArrowOf, [way], Type::Symbol, span);
                values = iterate(Iteration::Map, values, arrow, span);
                stored.has_arrows = true;
            }
            _ => {
                return Err(mismatch(&values, "a list of numbers, symbols or directions")
                    .hint("such as `1..9`, `[1, 2, 4]` or `directions`"));
            }
        }
        if may_be_empty {
            let (nothing, more) = self.with_nothing(values);
            (stored.nothing, values) = (Some(nothing), more);
        }
        if stored.has_arrows || may_be_empty {
            let item = item_type(&values.value_type);
            stored.reading = Some(self.define("layer".into(), 1, reading(stored, item, span)));
        }
        Ok(values)
    }

    /// The value that stands for nothing, and the values with that one among them.
    fn with_nothing(&mut self, values: Expression) -> (Literal, Expression) {
        let (span, list_type) = (values.span, values.value_type.clone());
        let nothing = match item_of(&list_type) {
            Some(Type::Symbol) => Literal::Symbol(SymbolId(self.names.symbol_names.len() as u32)),
            _ => Literal::Number(0),
        };
        if let ExpressionKind::Builtin(Builtin::Range, ends) = &values.kind
            && let ExpressionKind::Literal(Literal::Number(1)) = ends[0].kind
        {
            return (
                nothing,
                builtin(Builtin::Range, [number(0, span), ends[1].clone()], list_type, span),
            );
        }
        let item = literal(nothing.clone(), span);
        if nothing == Literal::Number(0) {
            let has_zero =
                builtin(Builtin::Contains, [values.clone(), item.clone()], Type::Truth, span);
            let sentence = "A layer that may hold nothing has no 0 among its numbers".into();
            self.layers.demand(Role::Requirement, sentence, not(has_zero, span), span);
        }
        let list_type = list_of(item.value_type.clone());
        let only = expression(ExpressionKind::List(vec![item]), list_type.clone(), span);
        (nothing, builtin(Builtin::Join, [only, values], list_type, span))
    }

    pub(super) fn stored_else(
        &mut self,
        term: &'a Term,
        stored_type: &Type,
        file: usize,
        stored: &Stored,
    ) -> Checked<Expression> {
        if stored.owners.is_some() {
            let message = "a layer on regions or marks has no value elsewhere";
            return Err(
                Diagnostic::at(term.span, message).hint("remove the `else`, and ask with `has`")
            );
        }
        let value = self.known_term(term, &Type::Nothing, file, "an `else` value")?;
        Ok(match stored.has_arrows {
            true => {
                builtin(Builtin::ArrowOf, [fit(value, &Type::Direction)?], Type::Symbol, term.span)
            }
            false => fit(value, stored_type)?,
        })
    }

    /// A layer on regions or on marks, read from one of them.
    pub(super) fn access_of_owner(
        &mut self,
        subject: &Type,
        sought: Sought,
    ) -> Checked<Option<Access>> {
        let Sought { name, at, file, within } = sought;
        if *subject != cells() && !matches!(subject, Type::Mark(_)) {
            return Ok(None);
        }
        for (distance, known) in self.names.fields.find(name, file, self.names.files) {
            let Meaning::Layer(id) = known.meaning else { continue };
            if distance > within
                || self.names.is_tiling(id)
                || self.names.layers[id.index()].2.places.is_none()
            {
                continue;
            }
            let layer = self.layer(id, at)?;
            if layer.stored.owners.as_ref().and_then(|it| item_of(&it.value_type)) == Some(subject)
            {
                return Ok(Some(Access::Field(Field::Layer(id), value_type(&layer.content))));
            }
        }
        Ok(None)
    }

    fn stored(&self, layer: LayerId) -> Option<&Stored> {
        self.layers.checked[layer.index()].as_ref().map(|layer| &layer.stored)
    }

    /// The place that holds a layer's value for a subject.
    fn seat(&self, layer: LayerId, subject: Expression, span: Span) -> Expression {
        let layer = self.layers.checked[layer.index()].as_ref();
        let lists = layer.and_then(|it| it.stored.owners.as_ref().zip(it.places.as_ref()));
        let Some((owners, seats)) = lists else { return subject };
        let position = builtin(Builtin::Position, [owners.clone(), subject], Type::Number, span);
        builtin(Builtin::Index, [seats.clone(), position], CELL, span)
    }

    /// A stored value as rules read it.
    pub(super) fn as_read(&self, layer: LayerId, value: Expression) -> Expression {
        let span = value.span;
        match self.stored(layer).and_then(|stored| stored.reading) {
            Some(reading) => self.call_of(reading, vec![value], span),
            None => value,
        }
    }

    pub(super) fn read_layer_at(
        &self,
        layer: LayerId,
        stored_type: Type,
        subject: Expression,
        span: Span,
    ) -> Expression {
        let field =
            ExpressionKind::Field(Field::Layer(layer), self.seat(layer, subject, span).into());
        self.as_read(layer, expression(field, stored_type, span))
    }

    pub(super) fn has_layer_at(
        &self,
        layer: LayerId,
        stored_type: Type,
        subject: Expression,
        span: Span,
    ) -> Expression {
        let (stored, seat) = (self.stored(layer), self.seat(layer, subject.clone(), span));
        let owners = stored.and_then(|stored| stored.owners.clone());
        let is_owner = |owners| builtin(Builtin::Contains, [owners, subject], Type::Truth, span);
        let mut conditions = Vec::from_iter(owners.map(is_owner));
        let lies_there = ExpressionKind::Has(Field::Layer(layer), seat.clone().into());
        conditions.push(expression(lies_there, Type::Truth, span));
        if let Some(nothing) = stored.and_then(|stored| stored.nothing.clone()) {
            let value = expression(
                ExpressionKind::Field(Field::Layer(layer), seat.into()),
                stored_type,
                span,
            );
            conditions.push(builtin(
                Builtin::NotEqual,
                [value, literal(nothing, span)],
                Type::Truth,
                span,
            ));
        }
        match conditions.len() {
            1 => conditions.remove(0),
            _ => expression(ExpressionKind::And(conditions), Type::Truth, span),
        }
    }
}

/// What the stored value in the first local means. Nothing is undefined.
fn reading(stored: &Stored, stored_type: Type, span: Span) -> Expression {
    let local = |slot| expression(ExpressionKind::Local(slot), stored_type.clone(), span);
    let mut value = local(0);
    if let Some(nothing) = stored.nothing.clone() {
        let only =
            expression(ExpressionKind::List(vec![value]), list_of(stored_type.clone()), span);
        let is_something =
            builtin(Builtin::NotEqual, [local(1), literal(nothing, span)], Type::Truth, span);
        let something = iterate(Iteration::Where, only, is_something, span);
        value = builtin(Builtin::Index, [something, number(1, span)], stored_type.clone(), span);
    }
    if stored.has_arrows {
        builtin(Builtin::WayOfArrow, [value], Type::Direction, span)
    } else {
        value
    }
}
