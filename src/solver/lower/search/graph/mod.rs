//! Lowers what a model says about graphs to clauses and propagators.
//!
//! Each statement takes the strongest encoding that its surroundings allow. What none of them
//! covers goes to the `FinalCheck`, which holds any claim but costs a pass over the graph.

mod classes;
mod denials;
mod facts;
mod groups;
mod labels;
mod measure;
mod members;
mod shapes;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeMap;

use facts::Facts;
use puz_base::budget::Stop;
use puz_engine::search::Lit;
pub use view::View;

use super::{Lowering, Wanted};
use crate::lower::routes::Routes;
use crate::model::{GraphId, Node};

/// Gives the `wanted` nodes their meaning, and makes partitions of graphs under their guards.
pub fn lower(
    lowering: &mut Lowering,
    wanted: &[Wanted],
    partitions: &[(GraphId, Lit)],
) -> Result<(), Stop> {
    let mut graphs: BTreeMap<usize, (Vec<&Wanted>, Vec<Lit>)> = BTreeMap::new();
    for atom in wanted {
        let value = lowering.solver.fixed(atom.lit);
        if atom.positive && value != Some(false) || atom.negative && value != Some(true) {
            let graph = lowering.model.graph_of(atom.node).expect("only such nodes are wanted");
            graphs.entry(graph.index()).or_default().0.push(atom);
        }
    }
    for &(graph, guard) in partitions {
        graphs.entry(graph.index()).or_default().1.push(guard);
    }
    let facts = Facts::new(lowering);
    for (graph, (mut atoms, guards)) in graphs {
        lowering.budget.check()?;
        let mut view = View::new(lowering, graph);
        for atom in &atoms {
            view.lowering.charge_to(atom.bit.node());
            shapes::lower(&mut view, atom);
        }
        let is_on_groups = |atom: &&&Wanted| {
            !matches!(atom.node, Node::Connected(_) | Node::Loop(_) | Node::Acyclic(_))
        };
        atoms
            .iter()
            .rfind(is_on_groups)
            .into_iter()
            .for_each(|atom| view.lowering.charge_to(atom.bit.node()));
        label_routes(&mut view, graph, &mut atoms)?;
        groups::lower(&mut view, &facts, &atoms, &guards)?;
        view.finish();
    }
    Ok(())
}

/// Takes out the `atoms` that say which ends a line joins, if labels can say it instead.
fn label_routes(view: &mut View, graph: usize, atoms: &mut Vec<&Wanted>) -> Result<(), Stop> {
    let ends = |atom: &Wanted| match *atom.node {
        Node::Together(_, first, second) if atom.lit == Lit::TRUE => {
            Some([first.min(second), first.max(second)])
        }
        _ => None,
    };
    if view.lowering.explaining || !atoms.iter().any(|atom| ends(atom).is_some()) {
        return Ok(());
    }
    let routes = Routes::find(view.lowering.model).filter(|routes| routes.graph.index() == graph);
    let Some(Routes { pairs, .. }) = routes else { return Ok(()) };
    atoms.retain(|atom| ends(atom).is_none_or(|ends| pairs.binary_search(&ends).is_err()));
    labels::lower(view, &pairs)
}
