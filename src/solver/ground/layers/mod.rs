//! Gives each layer its inputs, and reads the fields of places.

pub mod open;
mod placement;
mod rectangles;
mod sieve;
pub mod tiling;

use std::sync::Arc;

use puz_base::ordering::Order;
use puz_base::source::Span;
use puz_language::board::{Domain, Filling, List, Place, Value};
use puz_language::eval::{self, Reason, Undefined};
use puz_language::program::{Field, LayerContent, LayerId};
use tiling::Placements;

use super::choice;
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::graph::group;
use crate::ground::number::{MOST_VALUES, arithmetic, comparison};
use crate::ground::rewrites::size_layer;
use crate::ground::rules::Grounder;
use crate::ground::symbolic::Symbolic;
use crate::model::{Bit, Cause, GraphId, LayerEncoding, Node, ValueEncoding};
use crate::optimise::rewrite::SizeLayer;

pub enum LayerValues {
    Values(Vec<Symbolic>),
    Placements(Placements),
    /// A tiling by any shapes.
    Groups(GraphId),
    /// A tiling that is still being declared, while one part is held against the rules.
    Trial(List),
}

pub fn declare_layers(grounder: &mut Grounder) -> Grounded<()> {
    let (plan, count) = (grounder.plan, grounder.program.layers.len());
    grounder.layers.resize_with(count, || LayerValues::Values(Vec::new()));
    grounder.circuit.model.layers.resize(count, LayerEncoding::Values(Vec::new()));
    let may_define = grounder.circuit.optimiser.allows(&size_layer::REWRITE);
    let sizes = |id| plan.size_layers.iter().find(|found| found.layer == id && may_define);
    // A layer that others define comes after them.
    let mut order = Vec::from_iter((0..count as u32).map(LayerId));
    order.order_by_key(|&id| sizes(id).is_some());
    order.into_iter().try_for_each(|id| declare_layer(grounder, id, sizes(id)))
}

fn declare_layer<'a>(
    grounder: &mut Grounder<'a>,
    id: LayerId,
    sizes: Option<&'a SizeLayer>,
) -> Grounded<()> {
    let (layer, layout) =
        (&grounder.program.layers[id.index()], &grounder.board.layers[id.index()]);
    grounder.begin(Cause::Layer(id), layer.span);
    let first_input = grounder.circuit.model.nodes.len();
    let sizes = sizes.map(|sizes| size_layer::define(grounder, sizes)).transpose()?.flatten();
    let (values, encoding) = match (&layer.content, sizes) {
        (_, Some((sizes, graph))) => {
            grounder.circuit.model.size_layers.push(id);
            (LayerValues::Values(sizes), LayerEncoding::Groups(graph))
        }
        (LayerContent::Tiling { exact, shapes }, _) => {
            tiling::declare_tiling(grounder, id, *exact, shapes)?
        }
        _ if let Some(Filling::Values(values)) = open::known(grounder, id) => {
            let values = values.iter().cloned().map(Symbolic::Known).collect();
            (LayerValues::Values(values), LayerEncoding::Values(Vec::new()))
        }
        _ => {
            let count = if layer.places.is_some() { layout.places.len() } else { 1 };
            let ranks = grounder.plan.ranks.iter().find(|ranks| ranks.layer == id);
            let narrowed = ranks.map(|ranks| Domain::Range(ranks.lowest, ranks.lowest + 1));
            declare_values(
                &mut grounder.circuit,
                narrowed.as_ref().unwrap_or(&layout.domain),
                count,
            )?
        }
    };
    grounder.layers[id.index()] = values;
    let model = &mut grounder.circuit.model;
    model.layers[id.index()] = encoding;
    if layer.in_answer {
        let inputs =
            (first_input..model.nodes.len()).filter(|&node| model.nodes[node] == Node::Input);
        model.answer.extend(inputs.map(Bit::of_node));
    }
    Ok(())
}

fn declare_values(
    circuit: &mut Circuit,
    domain: &Domain,
    count: usize,
) -> Grounded<(LayerValues, LayerEncoding)> {
    let listed: Arc<[i64]> = match domain {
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
        circuit.provenance.operation = circuit.provenance.statement;
        return Err(circuit.overflow());
    }
    let (mut values, mut encodings) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for _ in 0..count {
        circuit.spend(listed.len() + 1)?;
        let (value, encoding) = match domain {
            Domain::Truth | Domain::Parts => {
                let bit = circuit.model.input();
                (Symbolic::Truth(bit), ValueEncoding::Truth(bit))
            }
            &Domain::Range(low, high) if listed.is_empty() => {
                let (number, digits) = arithmetic::binary_input(circuit, low, high)?;
                let fits = comparison::at_most(circuit, &number, &Symbolic::number(high), 0)?;
                circuit.assert(fits, &[]);
                (number, ValueEncoding::Binary { low, digits })
            }
            Domain::Listed(symbols) if matches!(symbols[0], Value::Symbol(_)) => {
                let integer = circuit.model.input_integer(listed.clone());
                (Symbolic::Symbol(integer), ValueEncoding::Symbol(integer))
            }
            _ => {
                let integer = circuit.model.input_integer(listed.clone());
                (Symbolic::Integer(integer), ValueEncoding::Number(integer))
            }
        };
        values.push(value);
        encodings.push(encoding);
    }
    Ok((LayerValues::Values(values), LayerEncoding::Values(encodings)))
}

pub fn whole_layer(grounder: &mut Grounder, layer: LayerId) -> Grounded<Symbolic> {
    match &grounder.layers[layer.index()] {
        LayerValues::Values(values) => values.first().cloned().ok_or(Halt::Never),
        LayerValues::Placements(placements) => Ok(placements.parts.clone()),
        &LayerValues::Groups(graph) => group::all(&mut grounder.circuit, graph),
        LayerValues::Trial(_) => Err(Halt::Never),
    }
}

pub fn field(
    grounder: &mut Grounder,
    field: Field,
    subject: &Symbolic,
    span: Span,
) -> Grounded<Symbolic> {
    match (field, subject) {
        (Field::Clue(field), &Symbolic::Known(Value::Place(place))) if grounder.open.is_some() => {
            open::open_field(grounder, field, place)
        }
        (Field::Layer(layer), &Symbolic::Known(Value::Place(place))) => {
            layer_at(grounder, layer, place, span)
        }
        (Field::Carried(layer), &Symbolic::Known(Value::Place(place))) => {
            let cases = tiling::carried(grounder, layer, place);
            choice::merge_needing_one(&mut grounder.circuit, cases)
        }
        (_, Symbolic::Known(subject)) => Ok(Symbolic::Known(eval::known_field(
            field,
            subject,
            grounder.program,
            grounder.board,
            span,
        )?)),
        _ => {
            let cases = choice::known_cases(&mut grounder.circuit, subject)?;
            grounder.for_each_case(&cases, |grounder, subject| {
                self::field(grounder, field, subject, span)
            })
        }
    }
}

fn layer_at(
    grounder: &mut Grounder,
    layer: LayerId,
    place: Place,
    span: Span,
) -> Grounded<Symbolic> {
    let layout = &grounder.board.layers[layer.index()];
    match (&grounder.layers[layer.index()], layout.position(place)) {
        (LayerValues::Values(values), Some(at)) => {
            let (value, lies_here) = (values[at].clone(), open::lies_at(grounder, layer, at));
            match layout.elsewhere.clone().map(Symbolic::Known) {
                _ if lies_here == Bit::TRUE => Ok(value),
                Some(elsewhere) => {
                    arithmetic::either(&mut grounder.circuit, lies_here, &value, &elsewhere)
                }
                None => grounder.circuit.need(lies_here).map(|()| value),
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
        (LayerValues::Trial(part), _) if part.position(&Value::Place(place)).is_some() => {
            Ok(Symbolic::Known(Value::List(part.clone())))
        }
        // This is only ever compared with the part on trial, and any other list will do for that.
        (LayerValues::Trial(_), _) => Ok(Symbolic::list_of([])),
        (_, None) => Ok(Symbolic::list_of([])),
        (LayerValues::Placements(_), Some(at)) => tiling::part_at(grounder, layer, at),
        (&LayerValues::Groups(graph), Some(at)) => {
            group::of_starts(&mut grounder.circuit, graph, [at as u32].into_iter().collect())
        }
    }
}

pub fn has(
    grounder: &mut Grounder,
    field: Field,
    subject: &Symbolic,
    span: Span,
) -> Grounded<Symbolic> {
    let bit = match (field, subject) {
        (Field::Layer(layer), &Symbolic::Known(Value::Place(place))) => {
            match (
                &grounder.layers[layer.index()],
                grounder.board.layers[layer.index()].position(place),
            ) {
                (_, None) => Bit::FALSE,
                (LayerValues::Values(values), Some(at)) => {
                    let holds = if values[at].is_truth() { values[at].bit() } else { Bit::TRUE };
                    grounder.circuit.model.and(holds, open::lies_at(grounder, layer, at))
                }
                (LayerValues::Placements(placements), Some(at)) => placements.covered[at],
                (LayerValues::Groups(graph), Some(at)) => {
                    grounder.circuit.model.graphs[graph.index()].nodes[at]
                }
                _ => Bit::TRUE,
            }
        }
        (Field::Carried(layer), &Symbolic::Known(Value::Place(place))) => {
            let cases = tiling::carried(grounder, layer, place);
            grounder.circuit.model.any(cases.iter().map(|case| case.guard))
        }
        (Field::Clue(field), &Symbolic::Known(Value::Place(place))) if grounder.open.is_some() => {
            open::open_has(grounder, field, place)
        }
        (Field::Clue(field), Symbolic::Known(subject)) => {
            Bit::constant(eval::has_clue(field, subject, grounder.board))
        }
        (_, Symbolic::Known(subject)) => Bit::constant(
            eval::known_field(field, subject, grounder.program, grounder.board, span).is_ok(),
        ),
        _ => {
            let cases = choice::known_cases(&mut grounder.circuit, subject)?;
            return grounder
                .for_each_case(&cases, |grounder, subject| has(grounder, field, subject, span));
        }
    };
    Ok(Symbolic::truth(bit))
}
