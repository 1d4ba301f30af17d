//! Statements about a whole graph: it is connected, one loop, or free of cycles.

use puz_engine::search::Lit;
use puz_engine::search::graph::{Closing, Cycles, Faces, Network, PlanarConnected, Reach};

use super::view::View;
use super::{Wanted, denials};
use crate::model::Node;

/// Up to this many edges at a node, its degree is kept by plain clauses.
const FEW_EDGES: usize = 6;

pub fn lower(view: &mut View, atom: &Wanted) {
    let [keep, deny]: [fn(&mut View, Lit); 2] = match atom.node {
        Node::Connected(_) => [keep_connected, denials::connected],
        Node::Loop(_) => [keep_loop, denials::one_loop],
        Node::Acyclic(_) => [keep_acyclic, denials::acyclic],
        _ => return,
    };
    if atom.positive && !view.always(!atom.lit) {
        keep(view, atom.lit);
    }
    if atom.negative && !view.always(atom.lit) {
        deny(view, !atom.lit);
    }
}

/// Keeps each node that is on joined to one of the sources.
pub fn keep_rooted(view: &mut View, sources: Vec<u32>) {
    let (mut network, mut nodes) = ((*view.network).clone(), view.nodes.clone());
    // Sources on one face, such as the border, can be joined by a new node without a crossing.
    if network.edges.iter().all(|edge| view.always(edge.2)) {
        network.sort_by_angle(&view.graph.points(&view.lowering.model.grid));
        if let Some((network, faces)) =
            Faces::of(&network).and_then(|faces| faces.with_apex(&network, &sources))
        {
            nodes.push(Lit::TRUE);
            return PlanarConnected::install(view.solver(), network, faces, &nodes, Lit::TRUE);
        }
    }
    let network = (*view.network).clone();
    Reach::install(view.solver(), network, &nodes, sources, &[], Lit::TRUE);
}

fn keep_acyclic(view: &mut View, guard: Lit) {
    let network = view.joined();
    Cycles::install(view.solver(), network, guard, Closing::Never);
}

fn keep_connected(view: &mut View, guard: Lit) {
    let nodes = view.nodes.clone();
    connect(view, nodes, guard, |view| view.joined());
}

/// Keeps these `nodes` connected. `joined` gives edges whose literals imply their nodes.
fn connect(
    view: &mut View,
    mut nodes: Vec<Lit>,
    guard: Lit,
    joined: impl FnOnce(&mut View) -> std::sync::Arc<Network>,
) {
    let plain = nodes.len();
    let mut points = view.graph.points(&view.lowering.model.grid);
    let own = view.network.clone();
    let is_plain = own.edges.iter().all(|edge| view.always(edge.2));
    let joined = if is_plain { own.clone() } else { joined(view) };
    // An edge that may be off becomes a node in the middle of two that can't.
    let mut edges = Vec::with_capacity(own.edges.len());
    // Nodes that are off keep the faces short, but where they are most of the graph they are left out.
    let is_sparse = 2 * nodes.iter().filter(|&&lit| view.always(!lit)).count() > plain;
    for (&(first, second, lit), &(.., on)) in own.edges.iter().zip(&joined.edges) {
        if is_sparse && [first, second].iter().any(|&end| view.always(!nodes[end as usize])) {
            continue;
        }
        if view.always(lit) {
            edges.push((first, second, Lit::TRUE));
        } else if !view.always(!on) {
            let (middle, ends) =
                (nodes.len() as u32, [first, second].map(|end| points[end as usize]));
            nodes.push(on);
            points.push(((ends[0].0 + ends[1].0) / 2, (ends[0].1 + ends[1].1) / 2));
            edges.extend([(first, middle, Lit::TRUE), (second, middle, Lit::TRUE)]);
        }
    }
    let mut network = Network::new(nodes.len(), edges);
    network.sort_by_angle(&points);
    match Faces::of(&network) {
        Some(faces) => PlanarConnected::install(view.solver(), network, faces, &nodes, guard),
        None => {
            Reach::install(view.solver(), (*own).clone(), &nodes[..plain], Vec::new(), &[], guard)
        }
    }
}

fn keep_loop(view: &mut View, guard: Lit) {
    let network = view.joined();
    let visited = network.nodes().map(|node| visit_twice(view, &network, node, guard)).collect();
    let edges = network.edges.iter().map(|edge| edge.2);
    view.solver().add_clause_from(edges.chain([!guard]));
    colour_faces(view, &network, guard);
    Cycles::install(view.solver(), network.clone(), guard, Closing::Last);
    connect(view, visited, guard, |_| network);
}

/// Gives a node no edge or two, and returns the literal that says that it has some.
fn visit_twice(view: &mut View, network: &Network, node: u32, guard: Lit) -> Lit {
    let lits = network.around(node).iter().map(|step| step.lit);
    let edges: smallvec::SmallVec<[Lit; 4]> = lits.filter(|&lit| !view.always(!lit)).collect();
    let visited = view.lowering.any(&edges);
    if edges.len() > FEW_EDGES {
        let mut terms: Vec<(Lit, i64)> = edges.iter().map(|&lit| (lit, 1)).collect();
        terms.push((!visited, 2));
        view.lowering.linear(guard, &terms, 2, 2);
        return visited;
    }
    for (position, &first) in edges.iter().enumerate() {
        let (before, after) = (&edges[..position], &edges[position + 1..]);
        view.solver()
            .add_clause_from(before.iter().chain(after).copied().chain([!visited, !guard]));
        for (position, &second) in after.iter().enumerate() {
            for &third in &after[position + 1..] {
                view.clause(&[!first, !second, !third, !guard]);
            }
        }
    }
    visited
}

/// Each face is inside or outside, and the loop runs where they meet.
fn colour_faces(view: &mut View, network: &Network, guard: Lit) {
    if !view.always(guard) {
        return;
    }
    let edges = network.edges.iter().filter(|edge| !view.always(!edge.2));
    let mut network = Network::new(network.node_count(), edges.copied().collect());
    network.sort_by_angle(&view.graph.points(&view.lowering.model.grid));
    let Some(faces) = Faces::of(&network) else { return };
    let mut inside = vec![None; faces.count()];
    faces.outer.iter().for_each(|&face| inside[face as usize] = Some(Lit::FALSE));
    for (&(.., edge), sides) in network.edges.iter().zip(&faces.sides) {
        let [first, second] =
            sides.map(|face| *inside[face as usize].get_or_insert_with(|| view.solver().fresh()));
        view.clause(&[!edge, first, second]);
        view.clause(&[!edge, !first, !second]);
        view.clause(&[edge, !first, second]);
        view.clause(&[edge, first, !second]);
    }
}
