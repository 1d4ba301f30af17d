//! `find` and `helper`: the layers.

use puz_base::source::{Diagnostic, Span};

use super::Typer;
use super::scope::Scope;
use super::types::{self, cells, fit, item_of, item_type, list_of, mismatch};
use crate::check::Checked;
use crate::check::build::literal;
use crate::check::names::{Distance, Names};
use crate::program::{
    Expression, ExpressionKind, Field, Layer, LayerContent, LayerId, Literal, PlaceKind, Role,
    Rule, Shapes, Stored, Type,
};
use crate::syntax::tree::{self, Content, Name, Term, TermKind};

pub struct Layers {
    /// By `LayerId`.
    pub(super) checked: Vec<Option<Layer>>,
    /// The tiling that `regions` stands for.
    pub regions: Option<LayerId>,
    /// The rules that declarations imply, such as what lets two of them be one layer.
    pub requirements: Vec<Rule>,
}

impl Layers {
    pub fn new(names: &Names) -> Layers {
        Layers { checked: vec![None; names.layers.len()], regions: None, requirements: Vec::new() }
    }

    pub(super) fn demand(
        &mut self,
        role: Role,
        sentence: String,
        condition: Expression,
        span: Span,
    ) {
        self.requirements.push(Rule { sentence, role, mark: None, condition, span });
    }

    pub fn into_checked(self) -> Vec<Layer> {
        self.checked.into_iter().flatten().collect()
    }
}

/// The kind of place in a checked list of places. An empty list counts as cells.
pub fn place_kind(places: &Expression) -> PlaceKind {
    match item_of(&places.value_type) {
        Some(&Type::Place(kind)) => kind,
        _ => PlaceKind::Cell,
    }
}

pub(super) fn value_type(content: &LayerContent) -> Type {
    match content {
        LayerContent::Truth => Type::Truth,
        LayerContent::OneOf(values) => item_type(&values.value_type),
        LayerContent::Tiling { .. } => cells(),
    }
}

fn uses_pieces(layer: &tree::Layer) -> bool {
    let Content::Tiling { shapes: Some(shapes), .. } = &layer.content else { return false };
    matches!(&shapes.kind, TermKind::Call(name, _) if name.text == "pieces")
}

impl<'a> Typer<'a> {
    pub fn layer(&mut self, id: LayerId, at: Span) -> Checked<&Layer> {
        let layer = match self.layers.checked[id.index()].take() {
            Some(layer) => layer,
            None => {
                let (file, span, written) = self.names.layers[id.index()];
                self.inside(&written.name, at, |typer| {
                    let mut layer = typer.new_layer(written, file, span)?;
                    for &(file, span, written) in &typer.names.merged_layers[id.index()] {
                        let other = typer.new_layer(written, file, span)?;
                        layer = typer.merged(layer, other, file)?;
                    }
                    Ok(layer)
                })?
            }
        };
        Ok(self.layers.checked[id.index()].insert(layer))
    }

    /// The type of a layer's value on a place of this kind, if it lies on such places.
    #[inline(never)]
    pub(super) fn layer_type(
        &mut self,
        id: LayerId,
        kind: PlaceKind,
        at: Span,
    ) -> Checked<Option<Type>> {
        if self.names.is_tiling(id) {
            return Ok((kind == PlaceKind::Cell).then(cells));
        } else if self.names.layers[id.index()].2.places.is_none() {
            return Ok(None);
        }
        let layer = self.layer(id, at)?;
        Ok((layer.places.as_ref().map(place_kind) == Some(kind) && layer.stored.owners.is_none())
            .then(|| value_type(&layer.content)))
    }

    /// The type of a tiling's or a single unknown's bare name.
    pub(super) fn whole_layer_type(&mut self, id: LayerId, at: Span) -> Checked<Type> {
        match self.names.is_tiling(id) {
            true => Ok(list_of(cells())),
            false => Ok(value_type(&self.layer(id, at)?.content)),
        }
    }

    pub(super) fn tiling_of_pieces(&self, at: Span) -> Checked<LayerId> {
        let index = self.names.layers.iter().position(|layer| uses_pieces(layer.2));
        index.map(|index| LayerId(index as u32)).ok_or_else(|| {
            Diagnostic::at(at, "no piece is placed here, so no clue is carried")
                .hint("write `find piece tiling cells using pieces(true, true)`")
        })
    }

    #[inline(never)]
    fn new_layer(&mut self, written: &'a tree::Layer, file: usize, span: Span) -> Checked<Layer> {
        let mut stored = Stored::default();
        let places = written
            .places
            .as_ref()
            .map(|places| self.layer_places(written, places, file, &mut stored));
        let mut places = places.transpose()?;
        let content = match &written.content {
            Content::Truth => LayerContent::Truth,
            Content::Symbols(names) => {
                let symbol = |name: &Name| {
                    literal(Literal::Symbol(self.names.symbols[&*name.text]), name.span)
                };
                let span = names[0].span.to(names[names.len() - 1].span);
                LayerContent::OneOf(types::list(names.iter().map(symbol).collect(), span)?)
            }
            Content::OneOf(values) => {
                LayerContent::OneOf(self.stored_values(values, file, &mut stored)?)
            }
            Content::Tiling { exact, shapes } => {
                places = places.map(|places| fit(places, &cells())).transpose()?;
                let shapes =
                    shapes.as_ref().map_or(Ok(Shapes::Free), |shapes| self.shapes(shapes, file))?;
                LayerContent::Tiling { exact: *exact, shapes }
            }
        };
        let elsewhere = match &written.elsewhere {
            Some(value) if places.is_none() => {
                let message = "`else` gives a value to the places that a layer leaves out";
                return Err(Diagnostic::at(value.span, message).hint("say what it is `on`"));
            }
            Some(value) => Some(self.stored_else(value, &value_type(&content), file, &stored)?),
            None => None,
        };
        let name = self.names.qualified(self.names.files[file].renamed(&written.name.text), file);
        let in_answer = written.in_answer;
        Ok(Layer { name, in_answer, places, content, elsewhere, stored, span })
    }

    /// Checks a term that has no locals and reads no unknown.
    pub fn known_term(
        &mut self,
        term: &'a Term,
        wanted: &Type,
        file: usize,
        what: &str,
    ) -> Checked<Expression> {
        let value = self.term_of(term, wanted, &mut Scope::new(file))?;
        self.known(value, what)
    }

    pub fn places(&mut self, term: &'a Term, file: usize) -> Checked<Expression> {
        let places = self.known_term(term, &Type::Nothing, file, "these places")?;
        self.as_places(places)
    }

    pub(super) fn as_places(&mut self, places: Expression) -> Checked<Expression> {
        match item_of(&places.value_type) {
            Some(Type::Place(_) | Type::Nothing) => Ok(places),
            _ => {
                Err(mismatch(&places, "a list of places")
                    .hint("such as `cells`, `edges` or `links`"))
            }
        }
    }

    /// A known list of numbers or symbols.
    pub(super) fn values_on_offer(
        &mut self,
        term: &'a Term,
        file: usize,
        what: &str,
    ) -> Checked<Expression> {
        let values = self.known_term(term, &Type::Nothing, file, what)?;
        match item_of(&values.value_type) {
            Some(Type::Number | Type::Symbol | Type::Nothing) => Ok(values),
            _ => Err(mismatch(&values, "a list of numbers or symbols")
                .hint("such as `1..9` or `[1, 2, 4]`")),
        }
    }

    fn shapes(&mut self, term: &'a Term, file: usize) -> Checked<Shapes> {
        let (name, arguments) = match &term.kind {
            TermKind::Name(name) => (name.text.as_str(), &[][..]),
            TermKind::Call(name, arguments) => (name.text.as_str(), &arguments[..]),
            _ => ("", &[][..]),
        };
        let declared = self.names.value(name, term.span, file, !arguments.is_empty())?;
        let is_declared = declared.is_some_and(|(distance, _)| distance < Distance::BuiltIn);
        let mut truth = |term| self.known_term(term, &Type::Truth, file, "how pieces may turn");
        match (name, arguments) {
            ("rectangles", []) if !is_declared => Ok(Shapes::Rectangles),
            ("pieces", [rotate, reflect]) => {
                Ok(Shapes::Pieces { rotate: truth(rotate)?, reflect: truth(reflect)? })
            }
            ("pieces", _) if !is_declared => {
                Err(Diagnostic::at(term.span, "say whether the pieces may turn")
                    .hint("write `pieces(rotate, reflect)`, each `true` or `false`"))
            }
            _ => self
                .known_term(term, &list_of(cells()), file, "a tiling's shapes")
                .map(Shapes::Listed),
        }
    }
}

/// The layer that an expression reads itself, whatever its parts do.
pub fn read_layer(kind: &ExpressionKind) -> Option<LayerId> {
    match *kind {
        ExpressionKind::Layer(layer) => Some(layer),
        ExpressionKind::Field(field, _) | ExpressionKind::Has(field, _) => match field {
            Field::Layer(layer) | Field::Carried(layer) => Some(layer),
            _ => None,
        },
        _ => None,
    }
}
