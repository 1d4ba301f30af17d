//! The group of a few starts, with a literal for each node that might belong to it.

use puz_engine::search::Lit;
use puz_engine::search::graph::{Claim, Network, NodeWeights, Reach, StampSet};

use super::measure::Threshold;
use super::view::View;

pub struct Members {
    /// Rising.
    pub nodes: Vec<u32>,
    pub lits: Vec<Lit>,
}

/// The nodes, sorted, that groups of at most `cap` nodes in all can hold without a barred one.
///
/// They are left marked in `seen`.
pub fn surroundings(
    view: &View,
    starts: &[u32],
    cap: Option<i64>,
    is_barred: impl Fn(u32) -> bool,
    seen: &mut StampSet,
) -> Vec<u32> {
    let is_open = |node: u32| !view.always(!view.node(node)) && !is_barred(node);
    seen.clear();
    let mut reached: Vec<u32> =
        starts.iter().copied().filter(|&start| seen.insert(start)).collect();
    let (mut done, mut size) = (0, 1);
    while done < reached.len() && cap.is_none_or(|cap| size < cap) {
        for position in std::mem::replace(&mut done, reached.len())..done {
            for step in view.network.around(reached[position]) {
                if !seen.contains(step.to) && !view.always(!step.lit) && is_open(step.to) {
                    seen.insert(step.to);
                    reached.push(step.to);
                }
            }
        }
        size += 1;
    }
    reached.sort_unstable();
    reached
}

impl Members {
    pub fn get(&self, node: u32) -> Lit {
        self.nodes.binary_search(&node).map_or(Lit::FALSE, |position| self.lits[position])
    }

    /// Makes each node that is joined to a member one too, and gives the edges among the nodes.
    ///
    /// With `is_part`, the group is one part of a partition. `positions` is scratch space, one for
    /// each node of the graph.
    pub fn close(
        &self,
        view: &mut View,
        is_part: bool,
        positions: &mut [u32],
    ) -> Vec<(u32, u32, Lit)> {
        (0..).zip(&self.nodes).for_each(|(position, &node)| positions[node as usize] = position);
        let position = |node: u32| {
            Some(positions[node as usize]).filter(|&at| self.nodes.get(at as usize) == Some(&node))
        };
        let network = view.network.clone();
        let mut edges = Vec::with_capacity(2 * self.nodes.len());
        for (from, (&node, &member)) in (0..).zip(self.nodes.iter().zip(&self.lits)) {
            view.clause(&[!member, view.node(node)]);
            for step in network.around(node) {
                let to = position(step.to);
                let next = to.map_or(Lit::FALSE, |to| self.lits[to as usize]);
                view.clause(&[!member, !step.lit, !view.node(step.to), next]);
                if let Some(to) = to.filter(|&to| from < to) {
                    edges.push((from, to, step.lit));
                    if is_part {
                        view.clause(&[!member, !next, step.lit]);
                    }
                }
            }
        }
        edges
    }

    /// Keeps each member joined to a start over those `edges`. `sizes` are thresholds of their number.
    pub fn keep_joined(
        &self,
        view: &mut View,
        edges: Vec<(u32, u32, Lit)>,
        starts: &[u32],
        sizes: &[Threshold],
    ) {
        let mut at_least = Vec::with_capacity(sizes.len());
        for &(size, atom) in sizes {
            if size > self.nodes.len() as i64 {
                view.clause(&[!atom.lit]);
            } else {
                at_least.push((size as u32, atom.lit));
            }
        }
        at_least.sort_unstable();
        for pair in at_least.windows(2) {
            view.clause(&[!pair[1].1, pair[0].1]);
        }
        if at_least.is_empty() && self.nodes.len() == starts.len() {
            return;
        }
        let sources = starts.iter().filter_map(|start| self.nodes.binary_search(start).ok());
        let sources = sources.map(|position| position as u32).collect();
        let network = Network::new(self.nodes.len(), edges);
        Reach::install(view.solver(), network, &self.lits, sources, &at_least, Lit::TRUE);
    }

    /// The same for one start and no size, by the one pass that serves all groups of the graph.
    pub fn check_joined(&self, view: &mut View, start: u32) {
        for (&node, &member) in self.nodes.iter().zip(&self.lits).filter(|it| *it.0 != start) {
            view.claim(member, Claim::Together(start, node), true);
        }
    }

    /// Ties `thresholds` to what the members weigh.
    pub fn weigh(&self, view: &mut View, scale: &NodeWeights, thresholds: &[Threshold]) {
        let mut terms = Vec::new();
        for (&node, &member) in self.nodes.iter().zip(&self.lits) {
            for &(condition, weight) in &scale[node as usize] {
                let is_plain = condition == view.node(node);
                terms.push((
                    if is_plain { member } else { view.lowering.all(&[member, condition]) },
                    weight,
                ));
            }
        }
        let total: i64 = terms.iter().map(|term| term.1).sum();
        for &(weight, atom) in thresholds {
            view.lowering.linear(atom.lit, &terms, weight, total.max(weight));
            view.lowering.linear(!atom.lit, &terms, 0, weight - 1);
        }
    }
}
