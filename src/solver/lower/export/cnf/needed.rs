//! The cone of influence of the constraints: grounding leaves many nodes that nothing reads.
//!
//! The optimiser finds this too, but a formula that is to confirm its result must not rely on it.

use rustc_hash::FxHashSet;

use crate::model::{Bit, Demand, IntegerId, MeasureId, Model, Node, Outline, Term};

/// For each node, whether a constraint depends on it.
pub fn needed_nodes(model: &Model) -> Vec<bool> {
    let equals = |id: &IntegerId| model.integers[id.index()].equals.iter().copied();
    let (mut pending, mut graphs, mut measures) = (Vec::<Bit>::new(), Vec::new(), Vec::new());
    for constraint in &model.constraints {
        match &constraint.demand {
            Demand::Clause(bits) => pending.extend(bits),
            Demand::Distinct(integers) => pending.extend(integers.iter().flat_map(equals)),
            Demand::Blocks { bits, .. } => pending.extend(bits),
            Demand::Partition(graph) => graphs.push(*graph),
        }
    }
    let mut needed = vec![false; model.nodes.len()];
    let (mut seen_graphs, mut seen_measures) = (FxHashSet::default(), FxHashSet::default());
    loop {
        for id in measures.drain(..).filter(|&id: &MeasureId| seen_measures.insert(id)) {
            let measure = &model.measures[id.index()];
            graphs.push(measure.graph);
            pending.extend(measure.weights.iter().map(|weight| weight.1));
        }
        for id in graphs.drain(..).filter(|&id| seen_graphs.insert(id)) {
            let graph = &model.graphs[id.index()];
            pending.extend(graph.edges.iter().map(|edge| edge.2).chain(graph.nodes.clone()));
        }
        let Some(bit) = pending.pop() else { return needed };
        if std::mem::replace(&mut needed[bit.node()], true) {
            continue;
        }
        match &model.nodes[bit.node()] {
            Node::True | Node::Input => {}
            Node::And(bits) => pending.extend(bits),
            Node::Xor(first, second) => pending.extend([first, second]),
            Node::Within(integer, _) => pending.extend(equals(integer)),
            Node::Relation(first, second, _) => pending.extend(equals(first).chain(equals(second))),
            Node::Sum(sum) => sum.terms.iter().for_each(|(term, _)| match term {
                Term::Bit(bit) => pending.push(*bit),
                Term::Integer(integer) => pending.extend(equals(integer)),
            }),
            Node::Connected(graph)
            | Node::Loop(graph)
            | Node::Acyclic(graph)
            | Node::Together(graph, ..) => graphs.push(*graph),
            Node::Weighs { measure, .. } | Node::SameWeight(measure, ..) => measures.push(*measure),
            Node::Oracle(id) => {
                let oracle = &model.oracles[id.index()];
                pending.extend(oracle.support());
                for outline in oracle.outlines().into_iter().flatten() {
                    if let Outline::Group { graph, .. } = outline {
                        graphs.push(graph);
                    }
                }
            }
        }
    }
}
