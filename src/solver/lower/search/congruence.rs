//! Gives cells that must have one shape a propagator, on boards that don't wrap.

use std::cell::OnceCell;
use std::sync::Arc;

use puz_engine::search::Lit;
use puz_engine::search::graph::{Congruent, Figure, Image, Network};
use puz_language::board::Place;
use puz_language::grid::{Likeness, Point};
use puz_language::program::PlaceKind;
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::model::{Bit, Demand, GraphId, Node, Oracle, Outline};

/// A node, its place, and a condition for it to count.
type Cell = (u32, Place, Bit);
/// For each cell, that it is on and counts; and its node.
type Conditions = (Arc<[Lit]>, Arc<[u32]>);

/// What the figures of one model have in common.
#[derive(Default)]
pub struct Figures {
    images: FxHashMap<(Vec<Point>, Likeness), Arc<[Image]>>,
    networks: FxHashMap<GraphId, Arc<Network>>,
    cells: FxHashMap<(GraphId, Vec<Cell>), Conditions>,
    together: OnceCell<FxHashMap<(GraphId, u32, u32), Bit>>,
}

impl Lowering<'_> {
    /// Nothing if the oracle compares no shapes, or none that lie flat.
    pub(super) fn keep_congruent(&mut self, guard: Lit, oracle: &dyn Oracle) -> Option<()> {
        let outlines = oracle.outlines().filter(|_| !self.model.grid.wraps())?;
        let [first, second] = [self.centres(&outlines[0])?, self.centres(&outlines[1])?];
        // A known shape has had its half turn already.
        let likeness = match (&outlines[0], oracle.likeness()) {
            (Outline::Known(_), Likeness::HalfTurned) => Likeness::Shifted,
            (_, likeness) => likeness,
        };
        let images = [self.images(first, likeness), self.images(second, Likeness::Shifted)];
        let figures = outlines.map(|outline| self.figure(outline));
        Congruent::install(&mut self.solver, guard, figures, images);
        Some(())
    }

    /// Of the cells that might be members. Nothing if one stands twice, or is no cell.
    fn centres(&self, outline: &Outline) -> Option<Vec<Point>> {
        let places: Vec<Place> = match outline {
            Outline::Known(shape) => return Some(shape.points().to_vec()),
            Outline::Listed(cells) => cells.iter().map(|cell| cell.0).collect(),
            Outline::Group { cells, .. } => {
                cells.iter().filter(|cell| cell.2 != Bit::FALSE).map(|cell| cell.1).collect()
            }
        };
        let are_cells = places.iter().all(|place| place.kind == PlaceKind::Cell);
        (are_cells && places.is_sorted_by(|one, other| one < other))
            .then(|| places.iter().map(|&place| self.model.grid.point(place)).collect())
    }

    fn images(&mut self, centres: Vec<Point>, likeness: Likeness) -> Arc<[Image]> {
        let grid = &self.model.grid;
        let entry = self.figures.images.entry((centres, likeness));
        let images = entry.or_insert_with_key(|(centres, _)| {
            let images = grid.moves_of(likeness).map(|turn| grid.image(centres, turn));
            let spots =
                |image: Vec<Point>| image.iter().map(|&it| grid.in_steps(it).into()).collect();
            images.map(|image| Image::new(spots(image))).collect()
        });
        images.clone()
    }

    fn figure(&mut self, outline: Outline) -> Figure {
        let (graph, starts, mut cells) = match outline {
            Outline::Known(shape) => {
                return Figure::listed(vec![Lit::TRUE; shape.points().len()].into());
            }
            Outline::Listed(cells) => {
                return Figure::listed(cells.iter().map(|cell| self.lit(cell.1)).collect());
            }
            Outline::Group { graph, starts, cells } => (graph, starts, cells),
        };
        cells.retain(|cell| cell.2 != Bit::FALSE);
        let memberships = self.memberships(graph, &starts, &cells);
        let (conditions, nodes) = self.conditions(graph, cells);
        let Some(memberships) = memberships else {
            return Figure::in_group(conditions, self.network(graph), nodes, starts);
        };
        let member = |(bit, &condition)| {
            let lit = self.lit(bit);
            self.all(&[lit, condition])
        };
        Figure::listed(memberships.into_iter().zip(conditions.iter()).map(member).collect())
    }

    /// For each cell whether it is in the group, if other rules have made a bit of that. Such bits
    /// know more than the group's edges tell.
    fn memberships(&self, id: GraphId, starts: &[u32], cells: &[Cell]) -> Option<Vec<Bit>> {
        let (&[start], model) = (starts, self.model) else { return None };
        let together = self.figures.together.get_or_init(|| {
            let mut together = FxHashMap::default();
            for (index, node) in model.nodes.iter().enumerate() {
                if let Node::Together(graph, first, second) = *node {
                    together.insert((graph, first, second), Bit::of_node(index));
                }
            }
            // While explaining, even a partition may be switched off.
            for constraint in model.constraints.iter().filter(|_| !self.explaining) {
                let Demand::Partition(id) = constraint.demand else { continue };
                let graph = &model.graphs[id.index()];
                for &(first, second, bit) in &graph.edges {
                    if [first, second].iter().all(|&end| graph.nodes[end as usize] == Bit::TRUE) {
                        together.extend([((id, first, second), bit), ((id, second, first), bit)]);
                    }
                }
            }
            together
        });
        let membership = |&(node, ..): &Cell| match node == start {
            true => Some(Bit::TRUE),
            false => together.get(&(id, start, node)).copied(),
        };
        cells.iter().map(membership).collect()
    }

    fn conditions(&mut self, graph: GraphId, cells: Vec<Cell>) -> Conditions {
        let key = (graph, cells);
        if let Some(known) = self.figures.cells.get(&key) {
            return known.clone();
        }
        let condition = |&(node, _, bit): &Cell| {
            let on = self.model.graphs[graph.index()].nodes[node as usize];
            let lits = [on, if bit == on { Bit::TRUE } else { bit }].map(|bit| self.lit(bit));
            self.all(&lits)
        };
        let made = (key.1.iter().map(condition).collect(), key.1.iter().map(|it| it.0).collect());
        self.figures.cells.entry(key).or_insert(made).clone()
    }

    fn network(&mut self, graph: GraphId) -> Arc<Network> {
        if !self.figures.networks.contains_key(&graph) {
            let network = super::graph::View::new(self, graph.index()).joined();
            self.figures.networks.insert(graph, network);
        }
        self.figures.networks[&graph].clone()
    }
}
