//! Propagates what may become of an edge whose two ends are already joined.
//!
//! A union-find follows the edges that are on. When two groups merge, every other edge between them
//! would close a cycle, and is set as `Closing` says; the reason is a shortest path between its
//! ends. This is the subtour elimination of circuit propagators (Caseau and Laburthe). It runs
//! whenever an edge is switched on.

use std::sync::Arc;

use super::network::{Flood, Network, StampSet, Step};
use super::reversible::{Events, UnionFind};
use crate::search::{Conflict, Lit, Propagator, Solver, Trail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closing {
    /// It is off: there is no cycle.
    Never,
    /// It is on: the groups are the parts of a partition.
    Always,
    /// It is on only if the cycle that it closes holds every edge that is on.
    Last,
}

pub struct Cycles {
    network: Arc<Network>,
    guard: Lit,
    closing: Closing,
    on: Events,
    groups: UnionFind,
    flood: Flood,
    on_path: StampSet,
}

impl Cycles {
    pub fn install(solver: &mut Solver, network: Arc<Network>, guard: Lit, closing: Closing) {
        let nodes = network.node_count();
        let id = solver.add_propagator(Box::new(Cycles {
            network: network.clone(),
            guard,
            closing,
            on: Events::default(),
            groups: UnionFind::new(vec![1; nodes]),
            flood: Flood::new(nodes),
            on_path: StampSet::new(network.edges.len()),
        }));
        solver.wake_on(id, guard);
        for (edge, &(.., lit)) in network.edges.iter().enumerate() {
            solver.watch(id, lit, edge as u32);
        }
    }

    /// Adds the guard, and a shortest path that joined the ends of `edge` without it at `time`.
    fn path(&mut self, edge: u32, time: usize, trail: &Trail, reason: &mut Vec<Lit>) {
        let (first, second, _) = self.network.edges[edge as usize];
        let open = |step: &Step| step.edge != edge && trail.was_true(step.lit, time);
        self.flood.clear();
        self.flood.spread(&self.network, first, open, |node| node == second);
        reason.push(self.guard);
        reason.extend(self.flood.path().map(|(_, lit)| lit));
        if self.closing == Closing::Last {
            self.on_path.clear();
            self.on_path.insert(edge);
            let mut previous = first;
            for (node, _) in self.flood.path() {
                let step = self.network.around(node).iter().find(|step| step.to == previous);
                self.on_path.insert(step.map_or(edge, |step| step.edge));
                previous = node;
            }
        }
    }

    /// `edge` is on, and closes a cycle.
    fn close(&mut self, edge: u32, trail: &mut Trail) -> Result<(), Conflict> {
        if self.closing == Closing::Always {
            return Ok(());
        }
        let mut cycle = vec![self.network.edges[edge as usize].2];
        self.path(edge, trail.len(), trail, &mut cycle);
        if self.closing == Closing::Never {
            return Err(trail.fail(&cycle));
        }
        let because = trail.because(&cycle);
        let mut others =
            (0..).zip(&self.network.edges).filter(|other| !self.on_path.contains(other.0));
        others.try_for_each(|(_, &(.., lit))| trail.imply_because(!lit, because))
    }
}

impl Propagator for Cycles {
    fn notify(&mut self, lit: Lit, tag: u32, trail: &Trail) -> bool {
        self.on.heard.push((tag, lit));
        trail.is_true(self.guard)
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if !trail.is_true(self.guard) {
            return Ok(());
        }
        while let Some(edge) = self.on.take(trail) {
            let (first, second, _) = self.network.edges[edge as usize];
            let Some((small, large)) = self.groups.apart(first, second) else {
                self.close(edge, trail)?;
                continue;
            };
            let tree_edges = (self.groups.size(small) + self.groups.size(large) - 1) as usize;
            if self.closing != Closing::Last || self.on.heard.len() > tree_edges {
                for node in self.groups.members(small) {
                    for step in self.network.around(node) {
                        if step.edge != edge && self.groups.name(step.to) == large {
                            let lit = step.lit.negated_if(self.closing != Closing::Always);
                            // One that is on has yet to be taken, and is judged then.
                            if !trail.is_true(step.lit) {
                                trail.imply_lazily(lit, step.edge)?;
                            }
                        }
                    }
                }
            }
            self.groups.unite(small, large, trail);
        }
        Ok(())
    }

    fn explain(&mut self, lit: Lit, edge: u32, trail: &Trail, reason: &mut Vec<Lit>) {
        self.path(edge, trail.position(lit), trail, reason);
        if self.closing == Closing::Last {
            let other = self.on.heard.iter().find(|&&(other, _)| !self.on_path.contains(other));
            reason.extend(other.map(|&(_, lit)| lit));
        }
    }

    fn backtrack(&mut self, trail: &Trail) {
        self.on.backtrack(trail);
        self.groups.backtrack(trail);
    }
}
