//! Gives each layer its inputs, and reads the fields of places.

use std::sync::Arc;

use super::number::MOST_VALUES;
use super::symbolic::Symbolic;
use super::tiling::Placements;
use super::{Grounded, Grounder, Halt};
use crate::board::{Domain, LayerLayout, List, Place, Value};
use crate::eval::{self, Reason, Undefined};
use crate::model::{Bit, Cause, GraphId, LayerEncoding, ValueEncoding};
use crate::program::{Field, LayerContent, LayerId};
use crate::source::Span;

pub enum LayerValues {
    Values(Vec<Symbolic>),
    Placements(Placements),
    /// A tiling by any shapes, and the list of its parts.
    Groups(GraphId, Symbolic),
    /// A tiling that is still being declared, while one part is held against the rules.
    Trial(List),
}

impl Grounder<'_> {
    pub(super) fn declare_layers(&mut self) -> Grounded<()> {
        let (program, board) = (self.program, self.board);
        for ((layer, layout), id) in
            program.layers.iter().zip(&board.layers).zip((0..).map(LayerId))
        {
            self.begin(Cause::Layer(id), layer.span);
            let first_input = self.model.nodes.len();
            self.layers.push(LayerValues::Values(Vec::new()));
            let (values, encoding) = match &layer.content {
                LayerContent::Tiling { exact, shapes } => {
                    self.declare_tiling(id, *exact, shapes)?
                }
                _ => self.declare_values(
                    layout,
                    if layer.places.is_some() { layout.places.len() } else { 1 },
                )?,
            };
            self.layers[id.index()] = values;
            self.model.layers.push(encoding);
            if layer.in_answer {
                let inputs = (first_input..self.model.nodes.len())
                    .filter(|&node| self.model.nodes[node] == crate::model::Node::Input);
                self.model.answer.extend(inputs.map(Bit::of_node));
            }
        }
        Ok(())
    }

    fn declare_values(
        &mut self,
        layout: &LayerLayout,
        count: usize,
    ) -> Grounded<(LayerValues, LayerEncoding)> {
        let listed: Arc<[i64]> = match &layout.domain {
            &Domain::Range(low, high) if high.abs_diff(low) < MOST_VALUES as u64 => {
                (low..=high).collect()
            }
            Domain::Listed(values) => {
                let mut values: Vec<_> = values
                    .iter()
                    .filter_map(|value| Symbolic::Known(value.clone()).constant())
                    .collect();
                values.sort_unstable();
                values.into()
            }
            _ => Arc::default(),
        };
        if listed.iter().any(|value| value.unsigned_abs() > 1 << 61) {
            self.operation = self.statement;
            return Err(self.overflow());
        }
        let (mut values, mut encodings) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for _ in 0..count {
            self.spend(listed.len() + 1)?;
            let (value, encoding) = match &layout.domain {
                Domain::Truth | Domain::Parts => {
                    let bit = self.model.input();
                    (Symbolic::Truth(bit), ValueEncoding::Truth(bit))
                }
                &Domain::Range(low, high) if listed.is_empty() => {
                    let (number, digits) = self.binary_input(low, high)?;
                    let fits = self.at_most(&number, &Symbolic::number(high), 0)?;
                    self.assert(fits, &[]);
                    (number, ValueEncoding::Binary { low, digits })
                }
                Domain::Listed(symbols) if matches!(symbols[0], Value::Symbol(_)) => {
                    let integer = self.model.input_integer(listed.clone());
                    (Symbolic::Symbol(integer), ValueEncoding::Symbol(integer))
                }
                _ => {
                    let integer = self.model.input_integer(listed.clone());
                    (Symbolic::Integer(integer), ValueEncoding::Number(integer))
                }
            };
            values.push(value);
            encodings.push(encoding);
        }
        Ok((LayerValues::Values(values), LayerEncoding::Values(encodings)))
    }

    pub(super) fn whole_layer(&mut self, layer: LayerId) -> Grounded<Symbolic> {
        match &self.layers[layer.index()] {
            LayerValues::Values(values) => values.first().cloned().ok_or(Halt::Never),
            LayerValues::Placements(placements) => Ok(placements.parts.clone()),
            LayerValues::Groups(_, parts) => Ok(parts.clone()),
            LayerValues::Trial(_) => Err(Halt::Never),
        }
    }

    pub(super) fn field(
        &mut self,
        field: Field,
        subject: &Symbolic,
        span: Span,
    ) -> Grounded<Symbolic> {
        match (field, subject) {
            (Field::Clue(field), &Symbolic::Known(Value::Place(place))) if self.open.is_some() => {
                self.open_field(field, place)
            }
            (Field::Layer(layer), &Symbolic::Known(Value::Place(place))) => {
                self.layer_at(layer, place, span)
            }
            (Field::Carried(layer), &Symbolic::Known(Value::Place(place))) => {
                let cases = self.carried(layer, place);
                self.merge_needing_one(cases)
            }
            (_, Symbolic::Known(subject)) => Ok(Symbolic::Known(eval::known_field(
                field,
                subject,
                self.program,
                self.board,
                span,
            )?)),
            _ => {
                let cases = self.known_cases(subject)?;
                self.for_each_case(&cases, |this, subject| this.field(field, subject, span))
            }
        }
    }

    fn layer_at(&mut self, layer: LayerId, place: Place, span: Span) -> Grounded<Symbolic> {
        let layout = &self.board.layers[layer.index()];
        match (&self.layers[layer.index()], layout.position(place)) {
            (LayerValues::Values(values), Some(at)) => {
                let (value, lies_here) = (values[at].clone(), self.lies_at(layer, at));
                match layout.elsewhere.clone().map(Symbolic::Known) {
                    _ if lies_here == Bit::TRUE => Ok(value),
                    Some(elsewhere) => self.either(lies_here, &value, &elsewhere),
                    None => self.need(lies_here).map(|()| value),
                }
            }
            (LayerValues::Values(_), None) => {
                let reason = Reason::NoField(Field::Layer(layer), place);
                layout
                    .elsewhere
                    .clone()
                    .map(Symbolic::Known)
                    .ok_or(Halt::Undefined(Undefined { span, reason }))
            }
            (LayerValues::Trial(part), _) => Ok(Symbolic::Known(Value::List(part.clone()))),
            (_, None) => Ok(Symbolic::list_of([])),
            (LayerValues::Placements(_), Some(at)) => self.part_at(layer, at),
            (&LayerValues::Groups(graph, _), Some(at)) => {
                self.group(graph, [at as u32].into_iter().collect())
            }
        }
    }

    pub(super) fn has(
        &mut self,
        field: Field,
        subject: &Symbolic,
        span: Span,
    ) -> Grounded<Symbolic> {
        let bit = match (field, subject) {
            (Field::Layer(layer), &Symbolic::Known(Value::Place(place))) => {
                match (
                    &self.layers[layer.index()],
                    self.board.layers[layer.index()].position(place),
                ) {
                    (_, None) => Bit::FALSE,
                    (LayerValues::Values(values), Some(at)) => {
                        let holds =
                            if values[at].is_truth() { values[at].bit() } else { Bit::TRUE };
                        self.model.and(holds, self.lies_at(layer, at))
                    }
                    (LayerValues::Placements(placements), Some(at)) => placements.covered[at],
                    (LayerValues::Groups(graph, _), Some(at)) => {
                        self.model.graphs[graph.index()].nodes[at]
                    }
                    _ => Bit::TRUE,
                }
            }
            (Field::Carried(layer), &Symbolic::Known(Value::Place(place))) => {
                let cases = self.carried(layer, place);
                self.model.any(cases.iter().map(|case| case.guard))
            }
            (Field::Clue(field), &Symbolic::Known(Value::Place(place))) if self.open.is_some() => {
                self.open_has(field, place)
            }
            (Field::Clue(field), Symbolic::Known(subject)) => {
                Bit::constant(eval::has_clue(field, subject, self.board))
            }
            (_, Symbolic::Known(subject)) => Bit::constant(
                eval::known_field(field, subject, self.program, self.board, span).is_ok(),
            ),
            _ => {
                let cases = self.known_cases(subject)?;
                return self.for_each_case(&cases, |this, subject| this.has(field, subject, span));
            }
        };
        Ok(Symbolic::truth(bit))
    }
}
