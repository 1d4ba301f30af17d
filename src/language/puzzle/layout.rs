//! Where each layer lies on the board, and what it may hold.

use puz_base::limits;
use puz_base::source::{Diagnostic, Failure};

use super::Reader;
use crate::board::{Board, Domain, LayerLayout};
use crate::eval::{Evaluator, Fault};
use crate::program::{Layer, LayerContent};

impl Reader<'_> {
    pub(super) fn layouts(self, board: &Board) -> Result<Vec<LayerLayout>, Failure> {
        let evaluator = Evaluator::new(self.program, board, self.budget);
        let layouts = self.program.layers.iter().map(|layer| layout(layer, &evaluator, board));
        layouts.collect::<Result<_, _>>().map_err(|fault| fault.failure(self.program, board))
    }
}

fn layout(layer: &Layer, evaluator: &Evaluator, board: &Board) -> Result<LayerLayout, Fault> {
    let known = |expression: &Option<_>| {
        expression.as_ref().map(|it| evaluator.evaluate(it, &[])).transpose()
    };
    let mut places = known(&layer.places)?.map(|list| list.flat_places()).unwrap_or_default();
    places.retain(|&place| board.contains(place) || board.on_linked(place).is_some());
    let domain = match &layer.content {
        LayerContent::Truth => Domain::Truth,
        LayerContent::Tiling { .. } => Domain::Parts,
        LayerContent::OneOf(values) => match evaluator.domain(values)? {
            Some(Domain::Range(low, high)) if high.abs_diff(low) >= limits::LAYER_SPAN as u64 => {
                let message = format!(
                    "the range of `{}` is past the limit of {} values",
                    layer.name,
                    limits::LAYER_SPAN
                );
                return Err(Diagnostic::at(values.span, message)
                    .hint("use a narrower range")
                    .into());
            }
            Some(domain) => domain,
            None => {
                let message = format!("`{}` has no value to take on this board", layer.name);
                let hint = "this list is empty; a range is written from low to high";
                return Err(Diagnostic::at(values.span, message).hint(hint).into());
            }
        },
    };
    Ok(LayerLayout::new(places, domain, known(&layer.elsewhere)?))
}
