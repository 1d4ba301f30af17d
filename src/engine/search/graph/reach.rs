//! Propagates reachability: a set of nodes, each joined through the set to one of its sources.
//!
//! A breadth-first search switches off what is out of reach, and Tarjan's depth-first search for
//! articulation points switches on the nodes that a member can't do without. It also keeps the
//! set's size, which bounds how far the set can stretch. Each run searches what is left of the
//! graph, so it waits for the cheaper propagators, and suits the surroundings of one clue best.

use std::collections::VecDeque;
use std::sync::Arc;

use super::backoff::Backoff;
use super::network::{NONE, Network, StampSet, Step};
use super::reversible::Reversible;
use crate::search::{Conflict, Lit, Priority, Propagator, Solver, Trail};

const UNBOUNDED: u32 = u32::MAX / 4;
/// With more nodes than this, it waits for the smaller ones.
const LARGE: usize = 150;
/// A large one waits for at most this many times its own work to be done elsewhere.
const MOST_PATIENCE: u64 = 2;

/// The kinds of implication. A hint is four times a node or a size's position, plus one of these.
const OUT_OF_REACH: u32 = 0;
const NEEDED: u32 = 1;
const AT_LEAST: u32 = 2;
const TOO_FEW: u32 = 3;

/// The least number of undecided nodes on a way to each node, itself included.
struct Distances {
    known: StampSet,
    values: Vec<u32>,
    pending: VecDeque<u32>,
    /// In the order found.
    reached: Vec<u32>,
}

impl Distances {
    fn new(nodes: usize) -> Distances {
        let (pending, reached) = Default::default();
        Distances { known: StampSet::new(nodes), values: vec![0; nodes], pending, reached }
    }

    fn clear(&mut self) {
        self.known.clear();
        self.pending.clear();
        self.reached.clear();
    }

    #[inline]
    fn get(&self, node: u32) -> Option<u32> {
        self.known.contains(node).then(|| self.values[node as usize])
    }

    /// The cost lies in the node entered, so the first way found to it is a shortest.
    #[inline]
    fn enter(&mut self, node: u32, distance: u32, is_free: bool, limit: u32) {
        let distance = distance + !is_free as u32;
        if distance <= limit && self.known.insert(node) {
            self.values[node as usize] = distance;
            self.reached.push(node);
            match is_free {
                true => self.pending.push_front(node),
                false => self.pending.push_back(node),
            }
        }
    }

    #[inline]
    fn next(&mut self) -> Option<(u32, u32)> {
        self.pending.pop_front().map(|node| (node, self.values[node as usize]))
    }
}

/// What a depth-first search knows of a node.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// From 1; the sources are joined to a root that has 0.
    order: u32,
    lowest: u32,
    below: u32,
    holds_member: bool,
    /// How many nodes are reached only through this one.
    behind: u32,
}

pub struct Reach {
    network: Arc<Network>,
    members: Vec<Lit>,
    /// With none, the first node to be a member is the source: the set is just connected.
    sources: Vec<u32>,
    is_source: Vec<bool>,
    /// Rising sizes, each with the literal that says that the set is at least so large.
    sizes: Vec<(u32, Lit)>,
    guard: Lit,
    priority: Priority,
    /// Set if it may skip runs, since a twin makes the last.
    backoff: Option<Backoff>,
    /// Those that may be members come first; `live` holds how many they are.
    order: Vec<u32>,
    live: Reversible,
    forward: Distances,
    backward: Distances,
    visits: Vec<Visit>,
    stack: Vec<(u32, u32)>,
}

impl Reach {
    /// The caller makes each of the `sizes` imply the one before it.
    pub fn install(
        solver: &mut Solver,
        network: Network,
        members: &[Lit],
        sources: Vec<u32>,
        sizes: &[(u32, Lit)],
        guard: Lit,
    ) {
        let (count, network) = (members.len(), Arc::new(network));
        let mut is_source = vec![false; count];
        sources.iter().for_each(|&source| is_source[source as usize] = true);
        let edges: Vec<Lit> = network.edges.iter().map(|edge| edge.2).collect();
        let reach = |priority, backoff| Reach {
            order: network.nodes().collect(),
            network: network.clone(),
            priority,
            backoff,
            members: members.to_vec(),
            sources: sources.clone(),
            is_source: is_source.clone(),
            sizes: sizes.to_vec(),
            guard,
            live: Reversible::new(vec![count as u32]),
            forward: Distances::new(count),
            backward: Distances::new(count),
            visits: vec![Visit::default(); count],
            stack: Vec::new(),
        };
        // With a size to keep, nearly every run has something to say.
        let is_rationed = count > LARGE && sizes.is_empty();
        if is_rationed {
            solver.add_propagator(Box::new(reach(Priority::Final, None)));
        }
        let priority = if count > LARGE { Priority::Slowest } else { Priority::Slow };
        let backoff = is_rationed.then(|| Backoff::new(MOST_PATIENCE));
        let id = solver.add_propagator(Box::new(reach(priority, backoff)));
        for &lit in members.iter().chain(sizes.iter().map(|size| &size.1)).chain([&guard]) {
            if solver.fixed(lit).is_none() {
                solver.wake_on(id, lit);
                solver.wake_on(id, !lit);
            }
        }
        for (edge, lit) in (0..).zip(edges) {
            if solver.fixed(lit).is_none() {
                solver.watch(id, !lit, edge);
            }
        }
    }

    #[inline]
    fn lit(&self, node: u32) -> Lit {
        self.members[node as usize]
    }

    /// The members at `time`.
    fn inside<'a>(&'a self, trail: &'a Trail, time: usize) -> impl Iterator<Item = u32> + 'a {
        let live = &self.order[..self.live.get(0) as usize];
        live.iter().copied().filter(move |&node| trail.was_true(self.lit(node), time))
    }

    /// The source that stands in when none is given.
    fn first_member(&self, trail: &Trail, time: usize) -> Option<u32> {
        let members = self.sources.is_empty().then(|| self.inside(trail, time))?;
        members.min_by_key(|&node| (trail.position(self.lit(node)), node))
    }

    /// The greatest size allowed at `time`, and the true literal that says so.
    fn cap(&self, trail: &Trail, time: usize) -> Option<(u32, Lit)> {
        let refused = self.sizes.iter().find(|size| trail.was_true(!size.1, time));
        refused.map(|&(size, lit)| (size - 1, !lit))
    }

    fn need(&self, trail: &Trail, time: usize) -> Option<(u32, Lit)> {
        self.sizes.iter().rev().find(|size| trail.was_true(size.1, time)).copied()
    }

    /// Fills `forward` with what the sources reach without `avoided`, where `holds` is the truth.
    fn spread(
        &mut self,
        first: Option<u32>,
        avoided: u32,
        limit: u32,
        holds: impl Fn(Lit) -> bool,
    ) {
        self.forward.clear();
        for &source in self.sources.iter().chain(&first) {
            let lit = self.members[source as usize];
            if source != avoided && !holds(!lit) {
                self.forward.enter(source, 0, holds(lit), limit);
            }
        }
        while let Some((node, distance)) = self.forward.next() {
            for step in self.network.around(node) {
                let lit = self.members[step.to as usize];
                if !self.forward.known.contains(step.to)
                    && !holds(!lit)
                    && !holds(!step.lit)
                    && step.to != avoided
                {
                    self.forward.enter(step.to, distance, holds(lit), limit);
                }
            }
        }
    }

    fn narrow(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        let (mut live, mut inside, mut position) = (self.live.get(0) as usize, 0, 0);
        trail.spend(4 * live);
        while position < live {
            let value = trail.value(self.lit(self.order[position]));
            if value == Some(false) {
                live -= 1;
                self.order.swap(position, live);
            } else {
                inside += value.is_some() as u32;
                position += 1;
            }
        }
        if live as u32 != self.live.get(0) {
            self.live.set(0, live as u32, trail);
        }
        for (position, size) in (0..).zip(&self.sizes).take_while(|(_, size)| size.0 <= inside) {
            trail.imply_lazily(size.1, 4 * position + AT_LEAST)?;
        }
        let first = self.first_member(trail, trail.len());
        if first.is_none() && self.sources.is_empty() {
            return Ok(());
        }
        let slack = self.cap(trail, trail.len()).map_or(UNBOUNDED, |(cap, _)| cap - inside);
        self.spread(first, NONE, slack, |lit| trail.is_true(lit));
        let reached = self.forward.reached.len();
        let joined =
            self.forward.reached.iter().filter(|&&node| self.forward.values[node as usize] == 0);
        let is_whole = joined.count() == inside as usize;
        if reached < live {
            for &node in
                self.order[..live].iter().filter(|&&node| !self.forward.known.contains(node))
            {
                trail.imply_lazily(!self.lit(node), 4 * node + OUT_OF_REACH)?;
            }
        }
        if let Some(position) = self.sizes.iter().position(|size| size.0 as usize > reached) {
            trail.imply_lazily(!self.sizes[position].1, 4 * position as u32 + TOO_FEW)?;
        }
        let need = self.need(trail, trail.len()).map_or(0, |(size, _)| size);
        if !is_whole || need > inside {
            self.find_needed(first, need, trail)?;
        }
        Ok(())
    }

    /// Switches on the nodes without which a member is cut off, or fewer than `need` are left.
    fn find_needed(
        &mut self,
        first: Option<u32>,
        need: u32,
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
        let total = self.forward.reached.len() as u32;
        for &node in &self.forward.reached {
            self.visits[node as usize].order = 0;
        }
        let mut count = 0;
        let mut visit = |node: u32, is_source: bool, trail: &Trail| {
            count += 1;
            let holds_member = trail.is_true(self.members[node as usize]);
            let lowest = if is_source { 0 } else { count };
            Visit { order: count, lowest, below: 1, holds_member, behind: 0 }
        };
        for &source in self.sources.iter().chain(&first) {
            if !self.forward.known.contains(source) || self.visits[source as usize].order != 0 {
                continue;
            }
            self.visits[source as usize] = visit(source, true, trail);
            self.stack.clear();
            self.stack.push((source, 0));
            while let Some((node, next)) = self.stack.last_mut() {
                let node = *node as usize;
                if let Some(step) = self.network.around(node as u32).get(*next as usize) {
                    *next += 1;
                    if !self.forward.known.contains(step.to) || trail.is_false(step.lit) {
                        continue;
                    }
                    let to = step.to as usize;
                    if self.visits[to].order == 0 {
                        self.visits[to] = visit(step.to, self.is_source[to], trail);
                        self.stack.push((step.to, 0));
                    } else {
                        self.visits[node].lowest =
                            self.visits[node].lowest.min(self.visits[to].order);
                    }
                    continue;
                }
                self.stack.pop();
                let child = self.visits[node];
                if total - 1 - child.behind < need {
                    trail.imply_lazily(self.members[node], 4 * node as u32 + NEEDED)?;
                }
                let Some(&(above, _)) = self.stack.last() else { break };
                let parent = &mut self.visits[above as usize];
                parent.lowest = parent.lowest.min(child.lowest);
                parent.below += child.below;
                parent.holds_member |= child.holds_member;
                if child.lowest >= parent.order {
                    parent.behind += child.below;
                    if child.holds_member {
                        trail.imply_lazily(self.members[above as usize], 4 * above + NEEDED)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds what stops `forward` from coming to `target` within `limit`.
    ///
    /// The search goes back from the target, through nodes that are out as well, and names only
    /// the obstacles that a way within the limit would meet first.
    fn obstacles(
        &mut self,
        target: u32,
        avoided: u32,
        limit: u32,
        holds: impl Fn(Lit) -> bool,
        reason: &mut Vec<Lit>,
    ) {
        self.backward.clear();
        self.backward.enter(target, 0, holds(self.lit(target)), limit);
        while let Some((node, rest)) = self.backward.next() {
            let in_time =
                |step: &Step| self.forward.get(step.to).is_some_and(|far| far + rest <= limit);
            let steps = self.network.around(node);
            if node == avoided {
                continue;
            }
            let is_met = self.is_source[node as usize] || steps.iter().any(in_time);
            if is_met && holds(!self.lit(node)) {
                reason.push(!self.lit(node));
                continue;
            }
            for step in steps {
                if in_time(step) {
                    reason.push(!step.lit);
                } else {
                    let is_free = holds(self.members[step.to as usize]);
                    self.backward.enter(step.to, rest, is_free, limit);
                }
            }
        }
    }

    /// Adds what keeps `forward` from spreading any further.
    fn frontier(&self, avoided: u32, holds: impl Fn(Lit) -> bool, reason: &mut Vec<Lit>) {
        let is_beyond = |node: u32| node != avoided && !self.forward.known.contains(node);
        let sources = self.sources.iter().filter(|&&source| is_beyond(source));
        reason.extend(sources.map(|&source| !self.lit(source)));
        for &node in &self.forward.reached {
            for step in self.network.around(node).iter().filter(|step| is_beyond(step.to)) {
                let out = !self.lit(step.to);
                reason.push(if holds(out) { out } else { !step.lit });
            }
        }
    }
}

impl Propagator for Reach {
    fn priority(&self) -> Priority {
        self.priority
    }

    fn notify(&mut self, _lit: Lit, edge: u32, trail: &Trail) -> bool {
        let (first, second, _) = self.network.edges[edge as usize];
        !trail.is_false(self.lit(first)) && !trail.is_false(self.lit(second))
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if !trail.is_true(self.guard) {
            return Ok(());
        }
        if self.backoff.as_ref().is_some_and(|backoff| backoff.is_waiting(trail)) {
            return Ok(());
        }
        let (assigned, work) = (trail.len(), trail.work());
        let outcome = self.narrow(trail);
        match (&mut self.backoff, &outcome) {
            (Some(backoff), Ok(())) => {
                backoff.wait(trail.len() > assigned, (trail.work() - work) as usize, trail)
            }
            (Some(backoff), Err(_)) => backoff.reset(),
            (None, _) => {}
        }
        outcome
    }

    fn explain(&mut self, lit: Lit, hint: u32, trail: &Trail, reason: &mut Vec<Lit>) {
        let (subject, time) = (hint / 4, trail.position(lit));
        let holds = |lit: Lit| trail.was_true(lit, time);
        let first = self.first_member(trail, time);
        reason.push(self.guard);
        reason.extend(first.map(|node| self.lit(node)));
        match hint % 4 {
            AT_LEAST => {
                let size = self.sizes[subject as usize].0 as usize;
                reason.extend(self.inside(trail, time).take(size).map(|node| self.lit(node)));
            }
            TOO_FEW => {
                self.spread(first, NONE, UNBOUNDED, holds);
                self.frontier(NONE, holds, reason);
            }
            OUT_OF_REACH => {
                self.spread(first, NONE, UNBOUNDED, holds);
                let mut limit = UNBOUNDED;
                if self.forward.known.contains(subject) {
                    let (cap, capped) =
                        self.cap(trail, time).expect("only a cap limits the distance");
                    let before = reason.len();
                    reason.extend(self.inside(trail, time).map(|node| self.lit(node)));
                    let slack = cap.checked_sub((reason.len() - before) as u32);
                    reason.push(capped);
                    let Some(slack) = slack else { return };
                    limit = slack;
                }
                self.obstacles(subject, NONE, limit, holds, reason);
            }
            _ => {
                self.spread(first, subject, UNBOUNDED, holds);
                let lost =
                    self.inside(trail, time).filter(|&node| !self.forward.known.contains(node));
                if let Some(lost) = lost.min_by_key(|&node| trail.position(self.lit(node))) {
                    reason.push(self.lit(lost));
                    self.obstacles(lost, subject, UNBOUNDED, holds, reason);
                } else {
                    reason.extend(self.need(trail, time).map(|(_, lit)| lit));
                    self.frontier(subject, holds, reason);
                }
            }
        }
    }

    fn backtrack(&mut self, trail: &Trail) {
        self.live.backtrack(trail);
    }
}
