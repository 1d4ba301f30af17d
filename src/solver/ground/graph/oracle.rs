//! Compares the shapes of unknown cells lazily.
//!
//! Spelling out that two sets of cells have one shape would take every shift and turn of one against
//! the other, so the search asks once it has settled both, and learns a clause from the answer.

use std::sync::Arc;

use puz_language::board::{Place, Shape, Value};
use puz_language::grid::{Grid, Likeness};

use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::graph;
use crate::ground::rewrites::known_shape;
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, GraphId, Node, Oracle, OracleId, Outline};

#[derive(Debug)]
struct SameShape([Cells; 2], Arc<Grid>, Likeness);

#[derive(Debug)]
enum Cells {
    Known(Arc<Shape>),
    Listed(Vec<(Place, Bit)>),
    /// Flooding reads only the group and its border, which makes for short reasons.
    Flooded {
        graph: GraphId,
        starts: Vec<u32>,
        nodes: Arc<[FloodNode]>,
    },
}

#[derive(Debug)]
pub struct FloodNode {
    on: Bit,
    edges: Vec<(u32, Bit)>,
    cell: Option<(Place, Bit)>,
}

type Read<'r> = &'r mut dyn FnMut(Bit) -> Option<bool>;

impl Cells {
    fn shape(&self, grid: &Grid, likeness: Likeness, read: Read) -> Option<Arc<Shape>> {
        let mut holds = |bit: Bit| bit.as_constant().or_else(|| read(bit));
        let mut cells = Vec::new();
        match self {
            Cells::Known(shape) => return Some(shape.clone()),
            Cells::Listed(possible) => {
                for &(cell, bit) in possible {
                    cells.extend(holds(bit)?.then_some(cell));
                }
            }
            Cells::Flooded { starts, nodes, .. } => {
                let mut seen = vec![false; nodes.len()];
                let mut pending: Vec<_> = starts.iter().map(|&start| (start, Bit::TRUE)).collect();
                while let Some((index, edge)) = pending.pop() {
                    let node = &nodes[index as usize];
                    if seen[index as usize] || !holds(edge)? || !holds(node.on)? {
                        continue;
                    }
                    seen[index as usize] = true;
                    pending.extend(&node.edges);
                    if let Some((cell, bit)) = node.cell {
                        cells.extend(holds(bit)?.then_some(cell));
                    }
                }
            }
        }
        Some(Arc::new(grid.moved_shape(&cells, likeness)))
    }
}

impl Oracle for SameShape {
    fn support(&self) -> Vec<Bit> {
        let mut bits = Vec::new();
        for cells in &self.0 {
            match cells {
                Cells::Known(_) => {}
                Cells::Listed(cells) => bits.extend(cells.iter().map(|&(_, bit)| bit)),
                Cells::Flooded { nodes, .. } => nodes.iter().for_each(|node| {
                    bits.extend(node.edges.iter().map(|&(_, bit)| bit).chain([node.on]));
                    bits.extend(node.cell.map(|(_, bit)| bit));
                }),
            }
        }
        bits.retain(|bit| bit.as_constant().is_none());
        bits.sort_unstable();
        bits.dedup();
        bits
    }

    fn outlines(&self) -> Option<[Outline; 2]> {
        Some(self.0.each_ref().map(|cells| match cells {
            Cells::Known(shape) => Outline::Known(shape.clone()),
            Cells::Listed(cells) => Outline::Listed(cells.clone()),
            Cells::Flooded { graph, starts, nodes } => {
                let cells = (0..)
                    .zip(nodes.iter())
                    .filter_map(|(index, node)| node.cell.map(|(cell, bit)| (index, cell, bit)));
                Outline::Group { graph: *graph, starts: starts.clone(), cells: cells.collect() }
            }
        }))
    }

    fn likeness(&self) -> Likeness {
        self.2
    }

    fn decide(&self, read: Read) -> Option<bool> {
        let second = if self.2 == Likeness::HalfTurned { Likeness::Shifted } else { self.2 };
        Some(self.0[0].shape(&self.1, self.2, read)? == self.0[1].shape(&self.1, second, read)?)
    }
}

pub fn equal_shapes(circuit: &mut Circuit, first: &Symbolic, second: &Symbolic) -> Grounded<Bit> {
    match known_shape::equal(circuit, first, second)? {
        Some(equal) => Ok(equal),
        None => are_alike(circuit, first, second, likeness_of([first, second])),
    }
}

/// How shapes or forms are compared, of which one at least is unknown.
pub fn likeness_of<const N: usize>(shapes: [&Symbolic; N]) -> Likeness {
    let are_forms = shapes.iter().any(|it| matches!(it, Symbolic::Form(_)));
    if are_forms { Likeness::Shifted } else { Likeness::Congruent }
}

pub fn are_alike(
    circuit: &mut Circuit,
    first: &Symbolic,
    second: &Symbolic,
    likeness: Likeness,
) -> Grounded<Bit> {
    let oracle = SameShape(
        [cells_of(circuit, first)?, cells_of(circuit, second)?],
        circuit.board.grid.clone(),
        likeness,
    );
    circuit.model.oracles.push(Arc::new(oracle));
    Ok(circuit.model.node(Node::Oracle(OracleId(circuit.model.oracles.len() as u32 - 1))))
}

fn cells_of(circuit: &mut Circuit, shape: &Symbolic) -> Grounded<Cells> {
    let cells = match shape {
        Symbolic::Known(Value::Shape(shape)) => return Ok(Cells::Known(shape.clone())),
        Symbolic::Shape(cells) | Symbolic::Form(cells) => &**cells,
        other => other,
    };
    let known_cell = |item: &Item| Some((item.value.known()?.as_place()?, item.guard));
    let group = match cells {
        Symbolic::Group(group)
            if group.members.items.iter().all(|item| item.value.known().is_some()) =>
        {
            group
        }
        _ => {
            let cells = graph::possible_places(circuit, cells)?;
            circuit.meter.long_literals += 4 * cells.len();
            return Ok(Cells::Listed(cells));
        }
    };
    let graph = &circuit.model.graphs[group.members.graph.index()];
    circuit.meter.long_literals += graph.nodes.len();
    let nodes = group.members.flood.get_or_init(|| {
        let node = |(&on, item)| FloodNode { on, edges: Vec::new(), cell: known_cell(item) };
        let mut nodes: Vec<_> = graph.nodes.iter().zip(&group.members.items).map(node).collect();
        for &(first, second, bit) in &graph.edges {
            nodes[first as usize].edges.push((second, bit));
            nodes[second as usize].edges.push((first, bit));
        }
        nodes.into()
    });
    Ok(Cells::Flooded {
        graph: group.members.graph,
        starts: group.starts.to_vec(),
        nodes: nodes.clone(),
    })
}
