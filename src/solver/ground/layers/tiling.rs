//! Tilings: an input for each part that could be placed or, for free shapes, for each wall.

use puz_language::board::{Filling, Part, Place, Value};
use puz_language::program::{Copies, LayerId, Shapes};

use super::{LayerValues, placement};
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::number::sum;
use crate::ground::rules::Grounder;
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::{choice, graph};
use crate::model::{Bit, Demand, Graph, GraphId, LayerEncoding};

pub struct Placements {
    /// The list of the parts that are placed.
    pub parts: Symbolic,
    /// For each of the layer's cells: whether a part covers it,
    pub covered: Vec<Bit>,
    /// the placements that would,
    covering: Vec<Vec<u32>>,
    /// and its part, once that has been asked for.
    part_at: Vec<Option<Symbolic>>,
}

pub fn declare_tiling<'a>(
    grounder: &mut Grounder<'a>,
    layer: LayerId,
    exact: bool,
    shapes: &'a Shapes,
) -> Grounded<(LayerValues, LayerEncoding)> {
    let layout = &grounder.board.layers[layer.index()];
    let known = super::open::known(grounder, layer).cloned();
    if matches!(shapes, Shapes::Free) && known.is_none() {
        let graph = declare_walls(&mut grounder.circuit, &layout.places, exact)?;
        return Ok((LayerValues::Groups(graph), LayerEncoding::Groups(graph)));
    }
    let placements: Vec<(Bit, Part)> = match known {
        Some(Filling::Parts(parts)) => parts.into_iter().map(|part| (Bit::TRUE, part)).collect(),
        _ => placement::candidates(grounder, layer, shapes)?
            .into_iter()
            .map(|part| (grounder.circuit.model.input(), part))
            .collect(),
    };
    let mut covering = vec![Vec::new(); layout.places.len()];
    for ((_, part), index) in placements.iter().zip(0..) {
        part.cells
            .places()
            .filter_map(|cell| layout.position(cell))
            .for_each(|at| covering[at].push(index));
    }
    let mut covered = Vec::new();
    for (indices, &cell) in covering.iter().zip(&layout.places) {
        let bits = || indices.iter().map(|&index: &u32| placements[index as usize].0);
        let once = sum::count_within(&mut grounder.circuit, bits(), exact.into(), 1)?;
        grounder.circuit.assert_at(cell, once, &[]);
        covered.push(if exact { Bit::TRUE } else { grounder.circuit.model.any(bits()) });
    }
    if matches!(shapes, Shapes::Pieces { .. }) {
        demand_copies(grounder, &placements)?;
    }
    let parts = Symbolic::list(placements.iter().map(placed).collect(), false);
    let part_at = vec![None; covering.len()];
    let values = Placements { parts, covered, covering, part_at };
    Ok((LayerValues::Placements(values), LayerEncoding::Placements(placements)))
}

fn demand_copies(grounder: &mut Grounder, placements: &[(Bit, Part)]) -> Grounded<()> {
    let mut by_piece = vec![Vec::new(); grounder.board.pieces.len()];
    for (bit, part) in placements {
        part.piece.into_iter().for_each(|piece| by_piece[piece].push(*bit));
    }
    for (piece, bits) in grounder.board.pieces.iter().zip(by_piece) {
        if piece.copies != Copies::Any {
            let [least, most] = <[u64; 2]>::from(piece.copies.bounds())
                .map(|it| i64::try_from(it).unwrap_or(i64::MAX));
            let used = sum::count_within(&mut grounder.circuit, bits, least, most)?;
            grounder.circuit.assert(used, &[]);
        }
    }
    Ok(())
}

/// The graph of a tiling by any shapes.
pub fn declare_walls(circuit: &mut Circuit, cells: &[Place], exact: bool) -> Grounded<GraphId> {
    let nodes: Vec<_> =
        cells.iter().map(|_| if exact { Bit::TRUE } else { circuit.model.input() }).collect();
    let mut edges = graph::neighbouring(circuit, cells)?;
    for (first, second, joined) in &mut edges {
        *joined = circuit.model.input();
        for end in [*first, *second] {
            circuit.assert(nodes[end as usize], &[!*joined]);
        }
    }
    let graph = graph::add_graph(circuit, Graph { places: cells.to_vec(), nodes, edges });
    circuit.graphs.details[graph.index()].is_partition = true;
    circuit.demand(Demand::Partition(graph));
    Ok(graph)
}

/// The placements that would cover the layer's cell at `position`.
fn covering<'g>(grounder: &'g Grounder, layer: LayerId, position: usize) -> Vec<&'g (Bit, Part)> {
    match (&grounder.layers[layer.index()], &grounder.circuit.model.layers[layer.index()]) {
        (LayerValues::Placements(values), LayerEncoding::Placements(all)) => {
            values.covering[position].iter().map(|&index| &all[index as usize]).collect()
        }
        _ => Vec::new(),
    }
}

pub fn part_at(grounder: &mut Grounder, layer: LayerId, position: usize) -> Grounded<Symbolic> {
    let nothing = Symbolic::list_of([]);
    let LayerValues::Placements(values) = &grounder.layers[layer.index()] else {
        return Ok(nothing);
    };
    if let Some(part) = &values.part_at[position] {
        return Ok(part.clone());
    }
    let mut cases: Vec<_> = covering(grounder, layer, position).into_iter().map(placed).collect();
    // With nothing to cover a cell there is no solution, but the rules still get a value.
    let uncovered = if cases.is_empty() { Bit::TRUE } else { !values.covered[position] };
    cases.push(Item { guard: uncovered, value: nothing });
    let part = choice::merge(&mut grounder.circuit, cases)?;
    if let LayerValues::Placements(values) = &mut grounder.layers[layer.index()] {
        values.part_at[position] = Some(part.clone());
    }
    Ok(part)
}

/// The clues that a piece could carry onto a cell.
pub fn carried(grounder: &Grounder, layer: LayerId, cell: Place) -> Vec<Item> {
    let Some(position) = grounder.board.layers[layer.index()].position(cell) else {
        return Vec::new();
    };
    let clue = |(guard, part): &(Bit, Part)| {
        let (_, clue) = part.carried.iter().find(|(place, _)| *place == cell)?;
        Some(Item { guard: *guard, value: Symbolic::Known(clue.clone()) })
    };
    covering(grounder, layer, position).into_iter().filter_map(clue).collect()
}

fn placed((guard, part): &(Bit, Part)) -> Item {
    Item { guard: *guard, value: Symbolic::Known(Value::List(part.cells.clone())) }
}
