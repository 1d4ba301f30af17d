//! The rewrites that are made on values, while grounding.
//!
//! By then locals are bound and definitions unfolded, and two graphs are the same if their bits are,
//! so these depend on what a rule means and not on how it was spelt.

pub mod anchors;
pub mod corners;
pub mod deferred;
pub mod group_count;
pub mod index;
pub mod known_shape;
pub mod line_graph;
pub mod line_groups;
pub mod listed_groups;
pub mod permutation;
pub mod prefixes;
pub mod products;
pub mod ranks;
pub mod reach;
pub mod representative;
pub mod runs;
pub mod same_values;
pub mod set_equality;
pub mod size_layer;
pub mod small_shapes;
pub mod supports;
pub mod tallies;
pub mod walls;

use std::collections::BTreeMap;

use puz_language::program::{Expression, ExpressionKind};

use super::graph;
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Grounded, logic};
use crate::ground::layers::LayerValues;
use crate::ground::rules::Grounder;
use crate::model::{Bit, GraphId};
use crate::optimise::rewrite::Plan;

/// Gives each graph what the rules have been found to say of all its groups.
pub fn apply_bounds<'a>(grounder: &mut Grounder<'a>, plan: &'a Plan) -> Grounded<()> {
    let mut by_graph = BTreeMap::<_, Vec<_>>::new();
    for bounds in &plan.bounds {
        grounder.begin(bounds.cause, bounds.parts.span);
        let graph = certainly(grounder, |grounder| {
            let Some(graph) = graph_of(grounder, &bounds.parts)? else { return Ok(None) };
            let covers = bounds.places.as_ref().map(|places| covers(grounder, places, graph));
            Ok(covers.unwrap_or(Ok(true))?.then_some(graph))
        })?;
        if let Some(graph) = graph.flatten() {
            by_graph.entry(graph).or_default().push(bounds);
        }
    }
    for (graph, bounds) in by_graph {
        if let Some(rectangular) = bounds.iter().find(|bounds| bounds.rectangles.is_some()) {
            grounder.begin(rectangular.cause, rectangular.parts.span);
            corners::forbid(&mut grounder.circuit, graph)?;
        }
        if !listed_groups::list(&mut grounder.circuit, graph, &bounds)? {
            anchors::choose(grounder, graph, &bounds)?;
        }
    }
    Ok(())
}

/// The result of `work`, if it is defined whatever the unknowns are.
pub fn certainly<'a, T>(
    grounder: &mut Grounder<'a>,
    work: impl FnOnce(&mut Grounder<'a>) -> Grounded<T>,
) -> Grounded<Option<T>> {
    Ok(grounder.apart(work)?.filter(|(_, defined)| *defined == Bit::TRUE).map(|(result, _)| result))
}

/// The graph of some `groups`, or of a tiling unless that is by placements.
pub fn graph_of<'a>(
    grounder: &mut Grounder<'a>,
    parts: &'a Expression,
) -> Grounded<Option<GraphId>> {
    Ok(match &parts.kind {
        ExpressionKind::Builtin(_, arguments) => {
            let lists = grounder.values(arguments)?;
            Some(graph::of_places(&mut grounder.circuit, lists.first(), lists.get(1))?)
        }
        ExpressionKind::Layer(layer) => match grounder.layers[layer.index()] {
            LayerValues::Groups(graph) => Some(graph),
            _ => None,
        },
        _ => None,
    })
}

/// Whether each node of a graph is among `places` whenever it is on.
fn covers<'a>(grounder: &mut Grounder<'a>, places: &'a Expression, id: GraphId) -> Grounded<bool> {
    let places = grounder.value(places)?;
    let places = graph::possible_places(&mut grounder.circuit, &places)?;
    let model = &grounder.circuit.model;
    let graph = &model.graphs[id.index()];
    Ok(graph.places.iter().zip(&graph.nodes).all(|(place, &on)| {
        let found = places.binary_search_by_key(place, |(place, _)| *place);
        found.is_ok_and(|at| logic::implies(model, on, places[at].1))
    }))
}
