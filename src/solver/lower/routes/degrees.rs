//! What the constraints ask of the edges at each node of a graph, however they put it.

use crate::model::{Bit, Demand, Graph, GraphId, Model, Node, Support};

/// The edges are coloured so that no two at a node are alike, with at most this many colours.
const COLOURS: u32 = 6;

#[derive(Clone, Copy)]
pub struct Degrees {
    /// Bit `n` is clear if the node can't have `n` edges.
    pub allowed: u32,
    /// Nothing else is asked of its edges, except as parts of whole lines.
    pub is_all: bool,
    /// It is asked whether it is together with another.
    pub is_named: bool,
}

impl Degrees {
    /// `None` unless every node is on, and each edge is a yes/no input of the answer.
    pub fn of(model: &Model, id: GraphId) -> Option<Vec<Degrees>> {
        let graph = &model.graphs[id.index()];
        let supports = supports(model, graph)?;
        let mut local = Vec::new();
        let mut wider: Vec<Bit> = Vec::new();
        for constraint in &model.constraints {
            let mut bits = Vec::new();
            if matches!(constraint.demand, Demand::Partition(_)) {
                return None;
            }
            model.demanded_bits(&constraint.demand, |bit| bits.push(bit));
            match bits.iter().fold(Support::None, |all, bit: &Bit| all.and(supports[bit.node()])) {
                Support::Wider => wider.extend(bits),
                support => local.push((support, &constraint.demand)),
            }
        }
        let mut degrees = tabulate(model, graph, &local)?;

        for (_, other) in model.graphs.iter().enumerate().filter(|other| other.0 != id.index()) {
            wider.extend(other.nodes.iter().copied().chain(other.edges.iter().map(|edge| edge.2)));
        }
        wider.extend(model.measures.iter().flat_map(|measure| &measure.weights).map(|term| term.1));
        let mut is_read = vec![false; model.nodes.len()];
        while let Some(bit) = wider.pop() {
            if std::mem::replace(&mut is_read[bit.node()], true) {
                continue;
            }
            match model.nodes[bit.node()] {
                Node::Together(graph, first, second) if graph == id => {
                    [first, second].iter().for_each(|&end| degrees[end as usize].is_named = true);
                }
                Node::Connected(graph) if graph == id => wider.extend(edge_bits(model, id)),
                Node::Weighs { measure, .. } | Node::SameWeight(measure, ..) => {
                    wider.extend(
                        edge_bits(model, model.measures[measure.index()].graph)
                            .filter(|bit| !is_read[bit.node()]),
                    );
                }
                ref node => model.operands(node, |operand| wider.push(operand)),
            }
        }
        for &(first, second, _) in graph.edges.iter().filter(|edge| is_read[edge.2.node()]) {
            [first, second].iter().for_each(|&end| degrees[end as usize].is_all = false);
        }
        Some(degrees)
    }
}

fn edge_bits(model: &Model, graph: GraphId) -> impl Iterator<Item = Bit> {
    model.graphs[graph.index()].edges.iter().map(|edge| edge.2)
}

/// By node of the model.
fn supports(model: &Model, graph: &Graph) -> Option<Vec<Support>> {
    let mut is_unclaimed = vec![false; model.nodes.len()];
    model.answer.iter().for_each(|bit| is_unclaimed[bit.node()] = true);
    let integers = model.integers.iter().filter(|integer| integer.is_input);
    integers.flat_map(|integer| &integer.equals).for_each(|bit| is_unclaimed[bit.node()] = false);
    let mut supports = vec![Support::Wider; model.nodes.len()];
    supports[0] = Support::None;
    for &(first, second, bit) in &graph.edges {
        std::mem::take(&mut is_unclaimed[bit.node()]).then_some(())?;
        supports[bit.node()] = Support::Edge([first, second]);
    }
    for (index, node) in model.nodes.iter().enumerate() {
        let mut support = None;
        model.operands(node, |bit| {
            support = Some(supports[bit.node()].and(support.unwrap_or(Support::None)))
        });
        supports[index] = support.unwrap_or(supports[index]);
    }
    graph.nodes.iter().all(|&bit| bit == Bit::TRUE).then_some(supports)
}

/// Tries every choice of edges at every node at once, by switching whole colours on and off.
fn tabulate(model: &Model, graph: &Graph, local: &[(Support, &Demand)]) -> Option<Vec<Degrees>> {
    let mut used = vec![0u32; graph.nodes.len()];
    let mut colours = vec![(0, false); model.nodes.len()];
    for &(first, second, bit) in &graph.edges {
        let taken = used[first as usize] | used[second as usize];
        // On a grid, alternating along rows and along columns needs only four.
        let [from, to] = [first, second].map(|end| graph.places[end as usize]);
        let liked = if from.y == to.y { from.x >> 1 & 1 } else { 2 + (from.y >> 1 & 1) };
        let mut choices = [liked as u32].into_iter().chain(0..COLOURS).map(|colour| 1 << colour);
        let colour = choices.find(|colour| taken & colour == 0)?;
        [first, second].iter().for_each(|&end| used[end as usize] |= colour);
        colours[bit.node()] = (colour, bit.is_negated());
    }
    // For each node, the degrees that some choice is refused with, and those allowed with.
    let mut verdicts = vec![[0u32; 2]; graph.nodes.len()];
    for on in 0..=used.iter().fold(0, |all, used| all | used) {
        let valuation = model.evaluate(|input| {
            let (colour, is_negated) = colours[input.node()];
            (on & colour != 0) != is_negated
        });
        let mut is_met = vec![true; graph.nodes.len()];
        for (support, _) in local.iter().filter(|(_, demand)| !valuation.meets(demand)) {
            support.nodes().iter().for_each(|&node| is_met[node as usize] = false);
        }
        for ((verdicts, is_met), used) in verdicts.iter_mut().zip(is_met).zip(&used) {
            verdicts[is_met as usize] |= 1 << (on & used).count_ones();
        }
    }
    let degrees = |[refused, allowed]: [u32; 2]| Degrees {
        allowed,
        is_all: refused & allowed == 0,
        is_named: false,
    };
    Some(verdicts.into_iter().map(degrees).collect())
}
