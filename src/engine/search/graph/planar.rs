//! Keeps the nodes that are on connected, in a graph that is drawn without crossings.
//!
//! Removing a node merges the faces around it. A node holds the rest together exactly when it
//! meets one face at two corners, so only the nodes around a face that has just been merged need a
//! look, and nothing floods the graph. The reason is the wall: a shortest chain of removed nodes
//! from the one corner to the other, and a node that is on from each side of it.

use std::collections::VecDeque;

use super::faces::Faces;
use super::network::{Flood, NONE, Network, StampSet};
use super::reversible::{Events, Reversible, UnionFind};
use crate::search::{Conflict, Lit, Priority, Propagator, Solver, Trail};

/// A node that lies between two sides, each of which has a node that is on or is said to be.
#[derive(Clone, Copy)]
struct Cut {
    node: u32,
    faces: [u32; 2],
    witnesses: [Lit; 2],
    time: usize,
}

/// What lies on the two sides of a node.
enum Sides {
    Needed([Lit; 2]),
    /// No node is on in this one of `PlanarConnected::sides`, which is complete.
    Pocket(usize),
}

pub struct PlanarConnected {
    network: Network,
    faces: Faces,
    nodes: Vec<Lit>,
    guard: Lit,
    off: Events,
    /// `FIRST_ON` and `STARTED`.
    state: Reversible,
    /// For a node whose faces have been merged, one more than the number of cuts recorded by then.
    /// The nodes that remain are connected.
    removed: Reversible,
    /// The undecided node, if any, that is the only way to this one.
    gates: Reversible,
    merged: UnionFind,
    cuts: Vec<Cut>,
    suspects: Vec<u32>,
    suspected: StampSet,
    seen: StampSet,
    sides: [Vec<u32>; 2],
    /// For each face that the search for a wall has reached, the node and the face that led to it.
    came_from: Vec<(u32, u32)>,
    faces_seen: StampSet,
    frontier: VecDeque<u32>,
}

const FIRST_ON: u32 = 0;
const STARTED: u32 = 1;

impl PlanarConnected {
    /// The literals of the network's edges are not read.
    pub fn install(solver: &mut Solver, network: Network, faces: Faces, nodes: &[Lit], guard: Lit) {
        let rims = (0..faces.count() as u32).map(|face| faces.rim(face).len() as u32).collect();
        let id = solver.add_propagator(Box::new(PlanarConnected {
            nodes: nodes.to_vec(),
            guard,
            off: Events::default(),
            state: Reversible::new(vec![NONE, 0]),
            removed: Reversible::new(vec![0; nodes.len()]),
            gates: Reversible::new(vec![NONE; nodes.len()]),
            merged: UnionFind::new(rims),
            cuts: Vec::new(),
            suspects: Vec::new(),
            suspected: StampSet::new(nodes.len()),
            seen: StampSet::new(nodes.len()),
            sides: Default::default(),
            came_from: vec![(NONE, NONE); faces.count()],
            faces_seen: StampSet::new(faces.count()),
            frontier: VecDeque::new(),
            network,
            faces,
        }));
        solver.wake_on(id, guard);
        for (node, &lit) in (0..).zip(nodes) {
            solver.watch(id, lit, 2 * node);
            solver.watch(id, !lit, 2 * node + 1);
        }
    }

    #[inline]
    fn lit(&self, node: u32) -> Lit {
        self.nodes[node as usize]
    }

    #[inline]
    fn remains(&self, node: u32) -> bool {
        self.removed.get(node) == 0
    }

    fn suspect(&mut self, node: u32) {
        if self.suspected.insert(node) {
            self.suspects.push(node);
        }
    }

    /// Switches off every piece of the graph but that of the first node to be on.
    fn start(&mut self, first: u32, trail: &mut Trail) -> Result<(), Conflict> {
        self.state.set(STARTED, 1, trail);
        let mut flood = Flood::new(self.nodes.len());
        flood.spread(&self.network, first, |_| true, |_| false);
        let because = trail.because(&[self.guard, self.lit(first)]);
        for node in self.network.nodes() {
            if flood.contains(node) {
                self.suspect(node);
            } else {
                trail.imply_because(!self.lit(node), because)?;
                self.removed.set(node, 1, trail);
            }
        }
        trail.spend(self.nodes.len());
        Ok(())
    }

    /// The first two corners of `node` that lie in one face, the second at `from` or later.
    #[inline]
    fn twice_met(&self, node: u32, from: usize) -> Option<[usize; 2]> {
        let (steps, faces) = (self.network.around(node), self.faces.around(&self.network, node));
        (from..steps.len()).filter(|&second| self.remains(steps[second].to)).find_map(|second| {
            let name = self.merged.name(faces[second]);
            let first = (0..second).rev().find(|&first| {
                self.merged.name(faces[first]) == name && self.remains(steps[first].to)
            });
            Some([first?, second])
        })
    }

    /// Searches both sides of `node` in step, so that it costs no more than the smaller.
    fn look_around(&mut self, node: u32, [first, second]: [usize; 2], trail: &mut Trail) -> Sides {
        self.seen.clear();
        self.seen.insert(node);
        self.sides.iter_mut().for_each(Vec::clear);
        for (corner, step) in self.network.around(node).iter().enumerate() {
            if self.removed.get(step.to) == 0 && self.seen.insert(step.to) {
                self.sides[(first..second).contains(&corner) as usize].push(step.to);
            }
        }
        let mut witnesses = [None; 2];
        let mut next = 0;
        loop {
            for (side, witness) in witnesses.iter_mut().enumerate().filter(|side| side.1.is_none())
            {
                let Some(&reached) = self.sides[side].get(next) else { return Sides::Pocket(side) };
                if trail.is_true(self.lit(reached)) {
                    *witness = Some(self.lit(reached));
                    continue;
                }
                for step in self.network.around(reached) {
                    if self.removed.get(step.to) == 0 && self.seen.insert(step.to) {
                        self.sides[side].push(step.to);
                    }
                }
            }
            if let [Some(first), Some(second)] = witnesses {
                return Sides::Needed([first, second]);
            }
            next += 1;
            trail.spend(2);
        }
    }

    /// Keeps what `explain` will need, and gives the hint for it.
    fn record(
        &mut self,
        node: u32,
        corners: [usize; 2],
        witnesses: [Lit; 2],
        trail: &Trail,
    ) -> u32 {
        let faces = corners.map(|corner| self.faces.around(&self.network, node)[corner]);
        self.cuts.push(Cut { node, faces, witnesses, time: trail.len() });
        self.cuts.len() as u32 - 1
    }

    fn merge_around(&mut self, node: u32, trail: &Trail) {
        self.removed.set(node, self.cuts.len() as u32 + 1, trail);
        let faces = self.faces.around(&self.network, node);
        for &face in faces.iter().skip(1) {
            let Some((small, large)) = self.merged.apart(faces[0], face) else { continue };
            for member in self.merged.members(small) {
                for &other in self.faces.rim(member) {
                    let is_open = trail.value(self.nodes[other as usize]).is_none();
                    if is_open && self.suspected.insert(other) {
                        self.suspects.push(other);
                    }
                }
            }
            self.merged.unite(small, large, trail);
        }
    }

    /// Takes out a node that is off, with whatever it alone held on.
    fn remove(&mut self, node: u32, first_on: u32, trail: &mut Trail) -> Result<(), Conflict> {
        while let Some(corners) = self.twice_met(node, 1) {
            match self.look_around(node, corners, trail) {
                Sides::Needed(witnesses) => {
                    let hint = self.record(node, corners, witnesses, trail);
                    return trail.imply_lazily(self.lit(node), hint);
                }
                Sides::Pocket(side) => {
                    let witnesses = [self.lit(first_on), !self.lit(node)];
                    let hint = self.record(node, corners, witnesses, trail);
                    for position in 0..self.sides[side].len() {
                        let lost = self.sides[side][position];
                        trail.imply_lazily(!self.lit(lost), hint)?;
                        self.merge_around(lost, trail);
                    }
                }
            }
        }
        self.merge_around(node, trail);
        Ok(())
    }

    /// Switches on an undecided node if it is needed, or else notes what lies behind it.
    fn examine(&mut self, node: u32, trail: &mut Trail) -> Result<(), Conflict> {
        let mut from = 1;
        while let Some(corners) = self.twice_met(node, from) {
            from = corners[1] + 1;
            match self.look_around(node, corners, trail) {
                Sides::Needed(witnesses) => {
                    let hint = self.record(node, corners, witnesses, trail);
                    return trail.imply_lazily(self.lit(node), hint);
                }
                Sides::Pocket(side) => {
                    // A node with another gate lies deeper, and that gate leads here.
                    let outer = self.gates.get(node);
                    for &inner in &self.sides[side] {
                        if self.gates.get(inner) == outer {
                            self.gates.set(inner, node, trail);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

impl Propagator for PlanarConnected {
    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn notify(&mut self, lit: Lit, tag: u32, trail: &Trail) -> bool {
        let node = tag / 2;
        if tag % 2 == 1 {
            self.off.heard.push((node, lit));
        } else if self.state.get(FIRST_ON) == NONE {
            self.state.set(FIRST_ON, node, trail);
        } else if self.gates.get(node) != NONE {
            self.suspect(self.gates.get(node));
        } else {
            return false;
        }
        trail.is_true(self.guard)
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        let first_on = self.state.get(FIRST_ON);
        if first_on == NONE || !trail.is_true(self.guard) {
            return Ok(());
        }
        if self.state.get(STARTED) == 0 {
            self.start(first_on, trail)?;
        }
        while let Some(node) = self.off.take(trail) {
            if self.remains(node) {
                self.remove(node, first_on, trail)?;
            }
        }
        while let Some(node) = self.suspects.pop() {
            if trail.value(self.lit(node)).is_none() {
                self.examine(node, trail)?;
            }
        }
        self.suspected.clear();
        Ok(())
    }

    fn explain(&mut self, _lit: Lit, hint: u32, trail: &Trail, reason: &mut Vec<Lit>) {
        let Cut { node, faces: [from, to], witnesses, .. } = self.cuts[hint as usize];
        reason.push(self.guard);
        reason.extend(witnesses);
        self.seen.clear();
        self.seen.insert(node);
        self.faces_seen.clear();
        self.faces_seen.insert(from);
        self.frontier.clear();
        self.frontier.push_back(from);
        while !self.faces_seen.contains(to) {
            let face = self.frontier.pop_front().expect("removed nodes merged the two faces");
            for &removed in self.faces.rim(face) {
                let off = !self.nodes[removed as usize];
                // The witnesses may have been found by way of nodes that were off but remained.
                if !(1..=hint + 1).contains(&self.removed.get(removed))
                    || !self.seen.insert(removed)
                {
                    continue;
                }
                for &next in self.faces.around(&self.network, removed) {
                    if self.faces_seen.insert(next) {
                        self.came_from[next as usize] = (removed, face);
                        // A fact of the root adds nothing to a reason.
                        match trail.level_of(off) {
                            0 => self.frontier.push_front(next),
                            _ => self.frontier.push_back(next),
                        }
                    }
                }
            }
        }
        let mut face = to;
        while face != from {
            let (removed, previous) = self.came_from[face as usize];
            reason.push(!self.lit(removed));
            face = previous;
        }
    }

    fn backtrack(&mut self, trail: &Trail) {
        self.off.backtrack(trail);
        self.state.backtrack(trail);
        self.removed.backtrack(trail);
        self.gates.backtrack(trail);
        self.merged.backtrack(trail);
        while self.cuts.pop_if(|cut| cut.time > trail.len()).is_some() {}
        self.suspects.clear();
        self.suspected.clear();
    }
}
