//! Notes the graph and the sources from which a layer of ranks is counted out, once there is a solution.

use crate::ground::circuit::{Grounded, Halt};
use crate::ground::rules::Grounder;
use crate::ground::{graph, rewrites};
use crate::model::{self, Cause};
use crate::optimise::rewrite::ranks::Ranks;

pub fn record<'a>(grounder: &mut Grounder<'a>, ranks: &'a Ranks) -> Grounded<()> {
    let layout = &grounder.board.layers[ranks.layer.index()];
    grounder.begin(Cause::Definition, ranks.groups.span);
    let graph = rewrites::graph_of(grounder, &ranks.groups)?.ok_or(Halt::Never)?;
    let sources = grounder.value(&ranks.sources)?;
    let sources = graph::possible_places(&mut grounder.circuit, &sources)?;
    let model = &mut grounder.circuit.model;
    let places = &model.graphs[graph.index()].places;
    let node = |(place, bit)| Some((places.binary_search(&place).ok()? as u32, bit));
    model.ranks.push(model::Ranks {
        layer: ranks.layer,
        graph,
        positions: places.iter().filter_map(|&place| layout.position(place)).collect(),
        sources: sources.into_iter().filter_map(node).collect(),
    });
    Ok(())
}
