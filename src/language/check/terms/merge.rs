//! Makes one layer of two declarations of one name. It allows just what both of them allow.

use puz_base::source::{Diagnostic, Span};

use super::Typer;
use super::layer::{place_kind, value_type};
use super::types::{common, describe, list_of, plural};
use crate::check::Checked;
use crate::check::build::{builtin, expression, literal, not, number};
use crate::program::{
    Builtin, Expression, ExpressionKind, Layer, LayerContent, Literal, Role, Shapes, Type,
};

impl Typer<'_> {
    /// `file` declares `second`.
    pub(super) fn merged(&mut self, first: Layer, second: Layer, file: usize) -> Checked<Layer> {
        let (name, spans) = (
            String::from(first.name.rsplit('.').next().unwrap_or_default()),
            [first.span, second.span],
        );
        let statement = self.names.use_of(file);
        let at = statement.unwrap_or(second.span);
        let remedy = match statement {
            Some(_) => format!("add `with {name} as other_{name}` to this line"),
            None => "give this one another name".into(),
        };
        let mut conditions = Vec::new();
        let layer = merge(first, second, at, &mut conditions).map_err(|problem| {
            let message = format!("two layers are called `{name}`, but {problem}");
            let error = Diagnostic::at(at, message).related(spans[0], "one is declared here");
            let error = error.hint(format!("to keep them apart, {remedy}"));
            if at == spans[1] { error } else { error.related(spans[1], "and the other here") }
        })?;
        for (what, condition) in conditions {
            let sentence = format!("Both layers `{name}` {what}; to keep them apart, {remedy}");
            self.layers.demand(Role::Requirement, sentence, condition, at);
        }
        Ok(layer)
    }
}

/// Adds the `conditions` that only the board can settle. The error says why the two can't be one.
fn merge(
    first: Layer,
    second: Layer,
    at: Span,
    conditions: &mut Vec<(&'static str, Expression)>,
) -> Result<Layer, String> {
    let lies = |layer: &Layer| match &layer.places {
        Some(places) => format!("on {}", plural(&Type::Place(place_kind(places)))),
        None => "a single unknown".into(),
    };
    if !first.in_answer || !second.in_answer {
        return Err("a `helper` belongs to its own file".into());
    } else if first.stored.owners.is_some() || second.stored.owners.is_some() {
        return Err("a layer on regions or marks belongs to its own file".into());
    } else if (first.stored.has_arrows, &first.stored.nothing)
        != (second.stored.has_arrows, &second.stored.nothing)
    {
        return Err("they hold different kinds of value".into());
    } else if lies(&first) != lies(&second) {
        return Err(format!("one is {} and the other {}", lies(&first), lies(&second)));
    }
    let content = content(first.content, second.content, at, conditions)?;
    let is_truth = matches!(content, LayerContent::Truth);
    // To a rule, a yes-or-no layer is false where it doesn't lie.
    let elsewhere = |layer: &Option<Expression>| match layer.as_ref().map(|it| &it.kind) {
        None => Ok(is_truth.then_some(Literal::Truth(false))),
        Some(ExpressionKind::Literal(value)) => Ok(Some(value.clone())),
        Some(_) => Err("their `else` values may differ"),
    };
    let value = elsewhere(&first.elsewhere)?;
    if value != elsewhere(&second.elsewhere)? {
        return Err("their `else` values differ".into());
    }
    let mut elsewhere = first.elsewhere.or(second.elsewhere);
    let places = first.places.zip(second.places).map(|(one, other)| {
        if is_whole(&one) && is_whole(&other) {
            return one;
        } else if is_truth {
            elsewhere = value.map(|value| literal(value, at));
        } else {
            let [lacking, extra] = [except(&one, &other, at), except(&other, &one, at)];
            let strays = builtin(Builtin::Join, [lacking, extra], one.value_type.clone(), at);
            conditions.push(("lie on the same places", is_empty(strays, at)));
        }
        match () {
            _ if is_whole(&one) => other,
            _ if is_whole(&other) => one,
            _ => except(&one, &except(&one, &other, at), at),
        }
    });
    Ok(Layer { places, content, elsewhere, ..first })
}

fn content(
    first: LayerContent,
    second: LayerContent,
    at: Span,
    conditions: &mut Vec<(&'static str, Expression)>,
) -> Result<LayerContent, String> {
    use LayerContent::{OneOf, Tiling, Truth};
    let holds = |content: &LayerContent| match content {
        Truth => "yes or no".into(),
        OneOf(_) => describe(&value_type(content)),
        Tiling { exact, .. } => if *exact { "a tiling" } else { "a packing" }.into(),
    };
    let mismatch = format!("one is {} and the other {}", holds(&first), holds(&second));
    match (first, second) {
        (Truth, Truth) => Ok(Truth),
        (OneOf(one), OneOf(other)) if common(&one.value_type, &other.value_type).is_some() => {
            if let Some([low, high]) = shared_ends(&one, &other, at) {
                let is_inhabited =
                    builtin(Builtin::AtMost, [low.clone(), high.clone()], Type::Truth, at);
                conditions.push(("have a value in common", is_inhabited));
                return Ok(OneOf(builtin(Builtin::Range, [low, high], one.value_type, at)));
            }
            let shared = except(&one, &except(&one, &other, at), at);
            conditions.push(("have a value in common", not(is_empty(shared.clone(), at), at)));
            Ok(OneOf(shared))
        }
        (Tiling { exact, shapes: one }, Tiling { exact: too, shapes: other }) if exact == too => {
            let shapes = match (one, other) {
                (Shapes::Free, Shapes::Free) => Shapes::Free,
                (Shapes::Free | Shapes::Rectangles, Shapes::Free | Shapes::Rectangles) => {
                    Shapes::Rectangles
                }
                _ => return Err("their parts are of different shapes".into()),
            };
            Ok(Tiling { exact, shapes })
        }
        _ => Err(mismatch),
    }
}

/// The ends of what two ranges share. A range may be too wide to list.
fn shared_ends(one: &Expression, other: &Expression, at: Span) -> Option<[Expression; 2]> {
    use ExpressionKind::Builtin as Applied;
    let (Applied(Builtin::Range, one), Applied(Builtin::Range, other)) = (&one.kind, &other.kind)
    else {
        return None;
    };
    Some([(Builtin::Max, 0), (Builtin::Min, 1)].map(|(choice, end)| {
        let ends = ExpressionKind::List(vec![one[end].clone(), other[end].clone()]);
        builtin(choice, [expression(ends, list_of(Type::Number), at)], Type::Number, at)
    }))
}

fn is_whole(places: &Expression) -> bool {
    use Builtin::{Cells, Edges, Links, Sides, Vertices};
    matches!(places.kind, ExpressionKind::Builtin(Cells | Edges | Links | Vertices | Sides, _))
}

fn except(list: &Expression, other: &Expression, at: Span) -> Expression {
    builtin(Builtin::Except, [list.clone(), other.clone()], list.value_type.clone(), at)
}

fn is_empty(list: Expression, at: Span) -> Expression {
    let count = builtin(Builtin::Count, [list], Type::Number, at);
    builtin(Builtin::Equal, [count, number(0, at)], Type::Truth, at)
}
