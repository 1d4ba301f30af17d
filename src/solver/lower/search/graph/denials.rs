//! That a graph is not connected, not one loop, or not free of cycles.
//!
//! Each of these has a witness, such as a cut or a cycle. The search guesses the witness in
//! variables of its own, and plain clauses check it, so a denial propagates and is learnt from like
//! any other rule.

use puz_engine::search::Lit;

use super::view::View;

pub fn connected(view: &mut View, guard: Lit) {
    let nodes = view.nodes.clone();
    cut(view, &nodes, guard);
}

/// If the guard holds, some of the `nodes` that are on are set apart from others by edges that are off.
fn cut(view: &mut View, nodes: &[Lit], guard: Lit) {
    let inside: Vec<Lit> = nodes.iter().map(|_| view.solver().fresh()).collect();
    let mut outside = Vec::with_capacity(nodes.len());
    for (&on, &inside) in nodes.iter().zip(&inside) {
        view.clause(&[!inside, on]);
        view.clause(&[!inside, guard]);
        outside.push(view.lowering.all(&[on, !inside]));
    }
    for &(first, second, on) in &view.joined().edges {
        let [first, second] = [first, second].map(|node| inside[node as usize]);
        view.clause(&[!on, !first, second]);
        view.clause(&[!on, first, !second]);
    }
    view.solver().add_clause_from(inside.into_iter().chain([!guard]));
    view.solver().add_clause_from(outside.into_iter().chain([!guard]));
}

/// Some edges that are on hold a cycle if none of them is the only one at its node.
pub fn acyclic(view: &mut View, guard: Lit) {
    let network = view.joined();
    let chosen: Vec<Lit> = network.edges.iter().map(|_| view.solver().fresh()).collect();
    for (index, (&(first, second, on), &lit)) in (0..).zip(network.edges.iter().zip(&chosen)) {
        view.clause(&[!lit, on]);
        view.clause(&[!lit, guard]);
        for end in [first, second] {
            let others = network.around(end).iter().filter(|step| step.edge != index);
            view.solver()
                .add_clause_from(others.map(|step| chosen[step.edge as usize]).chain([!lit]));
        }
    }
    view.solver().add_clause_from(chosen.into_iter().chain([!guard]));
}

/// There is no edge, or a line ends or branches, or the lines are in several pieces.
pub fn one_loop(view: &mut View, guard: Lit) {
    let network = view.joined();
    let (mut faults, mut visited) = (vec![!guard], Vec::new());
    for node in network.nodes() {
        let edges: Vec<Lit> = network.around(node).iter().map(|step| step.lit).collect();
        visited.push(view.lowering.any(&edges));
        let terms: Vec<(Lit, i64)> = edges.into_iter().map(|lit| (lit, 1)).collect();
        for (low, high) in [(1, 1), (3, i64::MAX)] {
            let fault = view.solver().fresh();
            view.lowering.linear(fault, &terms, low, high);
            faults.push(fault);
        }
    }
    let (is_empty, is_split) = (!view.lowering.any(&visited), view.solver().fresh());
    cut(view, &visited, is_split);
    view.solver().add_clause_from(faults.into_iter().chain([is_empty, is_split]));
}
