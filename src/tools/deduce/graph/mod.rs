//! Factors for what rules say of loops and groups, which no diagram could hold.
//!
//! Each statement about a graph is a bit like any other. These factors give such bits their
//! meaning, by the arguments that a person uses, and belong to no instance. A step that uses one
//! names the instance that made the bit true.

mod forest;
mod groups;
mod reach;
mod shape;
mod ties;

use std::rc::Rc;

pub use groups::Groups;
use puz_solver::model::{Bit, GraphId, Model, Node};
use rustc_hash::FxHashMap;
pub use shape::Shape;
use smallvec::SmallVec;

use super::diagram::Diagram;
use super::effort;
use super::factor::{Factor, Test, Tier};
use super::knowledge::{Gist, Knowledge};

/// A graph, by the neighbours of each node.
pub struct Web {
    nodes: Vec<Bit>,
    around: Vec<SmallVec<[(u32, Bit); 4]>>,
    edges: Vec<(u32, u32, Bit)>,
}

impl Web {
    fn node(&self, node: u32) -> Bit {
        self.nodes[node as usize]
    }

    fn around(&self, node: u32) -> &[(u32, Bit)] {
        &self.around[node as usize]
    }

    fn all(&self) -> std::ops::Range<u32> {
        0..self.nodes.len() as u32
    }

    /// The fact that bars a step along an edge to a node, if there is one.
    fn bar(&self, (to, edge): (u32, Bit), known: &Knowledge) -> Option<Bit> {
        [!self.node(to), !edge].into_iter().find(|&fact| known.is_true(fact))
    }

    /// Adds the facts that bar the ways out of some nodes.
    fn fence(
        &self,
        nodes: impl IntoIterator<Item = u32>,
        is_inside: impl Fn(u32) -> bool,
        known: &Knowledge,
        reason: &mut Vec<Bit>,
    ) {
        let steps = nodes.into_iter().flat_map(|node| self.around(node));
        reason.extend(steps.filter(|it| !is_inside(it.0)).filter_map(|&it| self.bar(it, known)));
    }
}

/// The bits of a graph's nodes, edges and weights.
pub fn bits(model: &Model, id: GraphId) -> impl Iterator<Item = Bit> {
    let graph = &model.graphs[id.index()];
    let measures = model.measures.iter().filter(move |measure| measure.graph == id);
    let weights = measures.flat_map(|measure| &measure.weights).map(|weight| weight.1);
    graph.nodes.iter().copied().chain(graph.edges.iter().map(|edge| edge.2)).chain(weights)
}

/// `atoms` are the statements about the graph.
pub fn add_factors(
    model: &Model,
    id: GraphId,
    atoms: &[Bit],
    is_partition: bool,
    factors: &mut Vec<Factor>,
) {
    let graph = &model.graphs[id.index()];
    let (nodes, edges) = (graph.nodes.clone(), graph.edges.clone());
    let web = Rc::new(Web { nodes, around: graph.adjacency(), edges });
    let read = |atoms: &[Bit]| {
        let mut read = Vec::from_iter(bits(model, id).chain(atoms.iter().copied()));
        read.sort_unstable();
        read.dedup();
        read
    };
    let mut of_groups = Vec::new();
    for &atom in atoms {
        let Some(shape) = Shape::new(&model.nodes[atom.node()], atom, web.clone()) else {
            of_groups.push(atom);
            continue;
        };
        let kin = Some(factors.len() as u32);
        factors.push(Factor::new(Test::Shape(shape.into()), read(&[atom]), Tier::WholeBoard));
        let mut diagrams = FxHashMap::default();
        for node in web.all().filter(|_| matches!(model.nodes[atom.node()], Node::Loop(_))) {
            let bits = [atom].into_iter().chain(web.around(node).iter().map(|step| step.1));
            let options = Vec::from_iter(bits.flat_map(|bit| [!bit, bit]));
            let known = diagrams.entry(options.len() / 2).or_insert_with_key(|&it| passing(it));
            factors.extend(known.clone().map(|diagram| Factor {
                site: Some(graph.places[node as usize]),
                weight: effort::VERTEX,
                kin,
                ..Factor::new(Test::Diagram(diagram, Gist::Forced), options, Tier::Local)
            }));
        }
    }
    if !of_groups.is_empty() || is_partition {
        let groups = Rc::new(Groups::new(model, web, &of_groups, is_partition));
        let tests =
            [(Test::Groups(groups.clone()), Tier::WholeBoard), (Test::Reach(groups), Tier::Study)];
        factors.extend(tests.map(|(test, tier)| Factor::new(test, read(&of_groups), tier)));
    }
}

/// If the first of so many bits holds, then none of the others does, or two do.
fn passing(bits: usize) -> Option<Rc<Diagram>> {
    let step = |level: usize, &edges: &Option<usize>, option: usize| match (level, edges) {
        (0, _) => Some((option == 1).then_some(0)),
        (_, Some(edges)) => (edges + option <= 2).then_some(Some(edges + option)),
        (_, None) => Some(None),
    };
    Diagram::of_automaton(&vec![2; bits], None, step, |&edges| edges != Some(1), usize::MAX)
        .map(Rc::new)
}
