//! A layer that holds the size of each cell's group gets no inputs: it is that group's weight.
//!
//! Sound because a rule says that the two are equal, and the layer's range is demanded of the weight.
//! If the groups are those of equal numbers in the layer itself, the numbers are in step with the
//! tilings in which parts that touch differ in size, and those walls are found in their place.

use puz_base::source::Diagnostic;
use puz_language::board::Domain;
use puz_language::program::{ExpressionKind, Field, LayerId};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::deferred;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::graph::group::Group;
use crate::ground::layers::{LayerValues, tiling};
use crate::ground::number::comparison;
use crate::ground::rules::Grounder;
use crate::ground::symbolic::Symbolic;
use crate::ground::{graph, rewrites};
use crate::model::{Bit, Constraint, Demand, Graph, GraphId, Model, Node};
use crate::optimise::rewrite::SizeLayer;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "layer-of-sizes",
    summary: "works out a layer of sizes from the groups in place of searching for it",
    // Candidates and symmetries need the layer's own inputs.
    preserves: Preserves::VERDICT,
};

/// The layer's values and its graph, or `None` if it needs inputs after all.
pub fn define<'a>(
    grounder: &mut Grounder<'a>,
    found: &'a SizeLayer,
) -> Grounded<Option<(Vec<Symbolic>, GraphId)>> {
    let (program, layout) = (grounder.program, &grounder.board.layers[found.layer.index()]);
    let reads = |is_sought: &dyn Fn(LayerId) -> bool| {
        let is_read = |kind: &ExpressionKind| match *kind {
            ExpressionKind::Layer(layer)
            | ExpressionKind::Field(Field::Layer(layer), _)
            | ExpressionKind::Has(Field::Layer(layer), _) => is_sought(layer),
            _ => false,
        };
        program.find_inside(&found.parts, is_read).is_some()
    };
    let in_answer = |layer: LayerId| program.layers[layer.index()].in_answer;
    let is_other_size = |layer| {
        layer != found.layer && grounder.plan.size_layers.iter().any(|it| it.layer == layer)
    };
    let Domain::Range(low, high) = layout.domain else { return Ok(None) };
    let hides_answer = in_answer(found.layer) && reads(&|layer| !in_answer(layer));
    if reads(&is_other_size) {
        return Ok(None);
    }
    if let Some(places) = &found.places {
        let places = grounder.value(places)?;
        let places = graph::possible_places(&mut grounder.circuit, &places)?;
        if !places.iter().map(|(place, _)| place).eq(&layout.places) {
            return Ok(None);
        }
    }
    let graph_of_parts = |grounder: &mut Grounder<'a>| {
        Ok::<_, Halt>(
            rewrites::certainly(grounder, |it| rewrites::graph_of(it, &found.parts))?.flatten(),
        )
    };
    let (id, sizes) = if reads(&|layer| layer == found.layer) {
        let id = tiling::declare_walls(&mut grounder.circuit, &layout.places, true)?;
        let sizes = sizes(&grounder.circuit, id);
        differ_across_walls(&mut grounder.circuit, id, &sizes)?;
        grounder.layers[found.layer.index()] = LayerValues::Values(sizes.clone());
        if graph_of_parts(grounder)? != Some(id) {
            return Err(mistaken());
        }
        (id, sizes)
    } else {
        let is_whole = |&id: &GraphId, model: &Model| {
            let graph = &model.graphs[id.index()];
            graph.places == layout.places
                && (found.places.is_some() || graph.nodes.iter().all(|&on| on == Bit::TRUE))
        };
        let graph = graph_of_parts(grounder)?.filter(|id| is_whole(id, &grounder.circuit.model));
        let Some(id) = graph else { return Ok(None) };
        if hides_answer {
            let model = &mut grounder.circuit.model;
            let Graph { nodes, edges, .. } = &model.graphs[id.index()];
            let is_input = |edge: &(u32, u32, Bit)| model.nodes[edge.2.node()] == Node::Input;
            if !edges.iter().all(is_input) || nodes.iter().any(|&on| on != Bit::TRUE) {
                return Ok(None);
            }
            // The walls tell the answers apart in the layer's place. `confirm` sees to it that they may.
            let walls: Vec<_> = edges.iter().map(|edge| Bit::of_node(edge.2.node())).collect();
            model.answer.extend(walls);
            grounder.circuit.graphs.answer_walls.push(id);
        }
        (id, sizes(&grounder.circuit, id))
    };
    let nodes = grounder.circuit.model.graphs[id.index()].nodes.clone();
    for ((size, &place), on) in sizes.iter().zip(&layout.places).zip(nodes) {
        // A cell that is always on has a size of at least 1 without being told.
        let low = if low == 1 && on == Bit::TRUE { 0 } else { low };
        let fits = deferred::within(&mut grounder.circuit, size, low, high)?;
        grounder.circuit.assert_at(place, fits, &[]);
    }
    grounder.circuit.optimiser.record(&REWRITE, Some(found.rule));
    Ok(Some((sizes, id)))
}

/// Fails unless the rules leave no wall between equal sizes wherever walls stand for the answer.
pub fn confirm(circuit: &mut Circuit) -> Grounded<()> {
    for id in circuit.graphs.answer_walls.clone() {
        let sizes = sizes(circuit, id);
        let pair = |constraint: &Constraint| match &constraint.demand {
            Demand::Clause(bits) if bits.len() == 2 => {
                Some([bits[0].min(bits[1]), bits[0].max(bits[1])])
            }
            _ => None,
        };
        let clauses: FxHashSet<_> = circuit.model.constraints.iter().filter_map(pair).collect();
        for (first, second, joined) in circuit.model.graphs[id.index()].edges.clone() {
            let differ =
                !comparison::equal(circuit, &sizes[first as usize], &sizes[second as usize])?;
            if !clauses.contains(&[joined.min(differ), joined.max(differ)]) {
                return Err(mistaken());
            }
        }
    }
    Ok(())
}

/// The rules are then grounded again with inputs for the layer, so nobody sees this.
fn mistaken() -> Halt {
    Diagnostic::new("the layer is more than the sizes of groups").into()
}

fn sizes(circuit: &Circuit, id: GraphId) -> Vec<Symbolic> {
    let whole = &circuit.graphs.details[id.index()].whole;
    let size = |node| Symbolic::Weight(Group::new(whole.clone(), smallvec![node]).counted());
    (0..whole.items.len() as u32).map(size).collect()
}

/// Makes two neighbours' sizes equal just when there is no wall between them.
fn differ_across_walls(circuit: &mut Circuit, id: GraphId, sizes: &[Symbolic]) -> Grounded<()> {
    for (first, second, joined) in circuit.model.graphs[id.index()].edges.clone() {
        let same = comparison::equal(circuit, &sizes[first as usize], &sizes[second as usize])?;
        circuit.assert(joined, &[!same]);
        circuit.graphs.equal_weights.insert(same, joined);
    }
    Ok(())
}
