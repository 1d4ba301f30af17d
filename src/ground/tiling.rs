//! Tilings: an input for each part that could be placed or, for free shapes, for each wall.

use super::layer::LayerValues;
use super::symbolic::{Item, Symbolic};
use super::{Grounded, Grounder};
use crate::board::{Part, Place, Value};
use crate::model::{Bit, Demand, Graph, LayerEncoding};
use crate::program::{Copies, LayerId, Shapes};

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

impl<'a> Grounder<'a> {
    pub(super) fn declare_tiling(
        &mut self,
        layer: LayerId,
        exact: bool,
        shapes: &'a Shapes,
    ) -> Grounded<(LayerValues, LayerEncoding)> {
        let layout = &self.board.layers[layer.index()];
        if matches!(shapes, Shapes::Free) {
            return self.declare_free_tiling(&layout.places, exact);
        }
        let placements: Vec<(Bit, Part)> = self
            .candidates(layer, shapes)?
            .into_iter()
            .map(|part| (self.model.input(), part))
            .collect();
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
            let once = self.count_within(bits(), exact.into(), 1)?;
            self.reach(&Item::certain(Symbolic::place(cell)), |this| this.assert(once, &[]));
            covered.push(if exact { Bit::TRUE } else { self.model.any(bits()) });
        }
        if matches!(shapes, Shapes::Pieces { .. }) {
            self.demand_copies(&placements)?;
        }
        let parts = Symbolic::list(placements.iter().map(placed).collect(), false);
        let part_at = vec![None; covering.len()];
        let values = Placements { parts, covered, covering, part_at };
        Ok((LayerValues::Placements(values), LayerEncoding::Placements(placements)))
    }

    fn demand_copies(&mut self, placements: &[(Bit, Part)]) -> Grounded<()> {
        let mut by_piece = vec![Vec::new(); self.board.pieces.len()];
        for (bit, part) in placements {
            part.piece.into_iter().for_each(|piece| by_piece[piece].push(*bit));
        }
        for (piece, bits) in self.board.pieces.iter().zip(by_piece) {
            if let Copies::Exactly(copies) = piece.copies {
                let copies = i64::try_from(copies).unwrap_or(i64::MAX);
                let used = self.count_within(bits, copies, copies)?;
                self.assert(used, &[]);
            }
        }
        Ok(())
    }

    fn declare_free_tiling(
        &mut self,
        cells: &[Place],
        exact: bool,
    ) -> Grounded<(LayerValues, LayerEncoding)> {
        let nodes: Vec<_> =
            cells.iter().map(|_| if exact { Bit::TRUE } else { self.model.input() }).collect();
        let neighbours = self.neighbouring(cells)?;
        let mut edges = self.edges_among(cells, neighbours);
        for (first, second, joined) in &mut edges {
            *joined = self.model.input();
            for end in [*first, *second] {
                self.assert(nodes[end as usize], &[!*joined]);
            }
        }
        let graph = self.add_graph(Graph { places: cells.to_vec(), nodes, edges });
        self.graphs.details[graph.index()].is_partition = true;
        self.demand(Demand::Partition(graph));
        Ok((LayerValues::Groups(graph, self.groups(graph)?), LayerEncoding::Groups(graph)))
    }

    /// The placements that would cover the layer's cell at `position`.
    fn covering(&self, layer: LayerId, position: usize) -> Vec<&(Bit, Part)> {
        match (&self.layers[layer.index()], &self.model.layers[layer.index()]) {
            (LayerValues::Placements(values), LayerEncoding::Placements(all)) => {
                values.covering[position].iter().map(|&index| &all[index as usize]).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn part_at(&mut self, layer: LayerId, position: usize) -> Grounded<Symbolic> {
        let nothing = Symbolic::list_of([]);
        let LayerValues::Placements(values) = &self.layers[layer.index()] else {
            return Ok(nothing);
        };
        if let Some(part) = &values.part_at[position] {
            return Ok(part.clone());
        }
        let mut cases: Vec<_> = self.covering(layer, position).into_iter().map(placed).collect();
        // With nothing to cover a cell there is no solution, but the rules still get a value.
        let uncovered = if cases.is_empty() { Bit::TRUE } else { !values.covered[position] };
        cases.push(Item { guard: uncovered, value: nothing });
        let part = self.merge(cases)?;
        if let LayerValues::Placements(values) = &mut self.layers[layer.index()] {
            values.part_at[position] = Some(part.clone());
        }
        Ok(part)
    }

    /// The clues that a piece could carry onto a cell.
    pub(super) fn carried(&self, layer: LayerId, cell: Place) -> Vec<Item> {
        let Some(position) = self.board.layers[layer.index()].position(cell) else {
            return Vec::new();
        };
        let clue = |(guard, part): &(Bit, Part)| {
            let (_, clue) = part.carried.iter().find(|(place, _)| *place == cell)?;
            Some(Item { guard: *guard, value: Symbolic::Known(clue.clone()) })
        };
        self.covering(layer, position).into_iter().filter_map(clue).collect()
    }
}

fn placed((guard, part): &(Bit, Part)) -> Item {
    Item { guard: *guard, value: Symbolic::Known(Value::List(part.cells.clone())) }
}
