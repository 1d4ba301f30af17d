//! Gives every node the class of its group's weight, by searches that stop at the class's bounds.
//!
//! Clauses give each node one class, and share it across each edge that is on. `Joined` then looks
//! at what is joined already, and `Reachable` at what could still be.

use std::sync::Arc;

use super::network::{Flood, Network, StampSet, Step};
use crate::search::{Conflict, Lit, Priority, Propagator, Solver, Trail};

/// For each node, conditions and the positive weight that each gives it. The total fits an `i64`.
pub type NodeWeights = Vec<smallvec::SmallVec<[(Lit, i64); 1]>>;

pub struct Weights {
    pub network: Arc<Network>,
    pub scale: Arc<NodeWeights>,
    /// The least weight of each class, rising. No group is lighter than the first.
    pub floors: Vec<i64>,
    /// For each node, a literal for each class.
    pub classes: Vec<Lit>,
}

/// The kinds of event. A tag is four times an index, plus one of these.
const EDGE: u32 = 0;
const NODE: u32 = 1;
const CLASS: u32 = 2;

impl Weights {
    pub fn install(self, solver: &mut Solver) {
        let weights = Arc::new(self);
        let nodes = weights.network.node_count();
        let everywhere: Vec<u32> = weights.network.nodes().map(|node| 4 * node + NODE).collect();
        let joined = solver.add_propagator(Box::new(Joined {
            weights: weights.clone(),
            events: everywhere.clone(),
            checked: StampSet::new(nodes),
            core: Flood::new(nodes),
            other: Flood::new(nodes),
            exits: Vec::new(),
            reason: Vec::new(),
        }));
        let reachable = solver.add_propagator(Box::new(Reachable {
            weights: weights.clone(),
            events: everywhere,
            checked: StampSet::new(weights.classes.len()),
            flood: Flood::new(nodes),
            reason: Vec::new(),
        }));
        let mut watch = |lit: Lit, tag: u32, both: bool| {
            if solver.fixed(lit).is_none() {
                solver.watch(joined, lit, tag);
                solver.watch(reachable, !lit, tag);
                if both {
                    solver.watch(joined, !lit, tag);
                }
            }
        };
        for (edge, &(.., lit)) in (0..).zip(&weights.network.edges) {
            watch(lit, 4 * edge + EDGE, true);
        }
        for (node, conditions) in (0..).zip(weights.scale.iter()) {
            conditions.iter().for_each(|&(lit, _)| watch(lit, 4 * node + NODE, true));
        }
        for (index, &lit) in (0..).zip(&weights.classes) {
            watch(lit, 4 * index + CLASS, false);
        }
    }

    #[inline]
    fn index(&self, node: u32, class: usize) -> u32 {
        node * self.floors.len() as u32 + class as u32
    }

    #[inline]
    fn class(&self, node: u32, class: usize) -> Lit {
        self.classes[self.index(node, class) as usize]
    }

    /// The one or two nodes that an event is about.
    fn subjects(&self, event: u32) -> [u32; 2] {
        match event % 4 {
            EDGE => {
                let (first, second, _) = self.network.edges[event as usize / 4];
                [first, second]
            }
            NODE => [event / 4; 2],
            _ => [event / 4 / self.floors.len() as u32; 2],
        }
    }

    /// The weight of a node under the conditions that `count`.
    #[inline]
    fn weigh(&self, node: u32, count: impl Fn(Lit) -> bool) -> i64 {
        self.scale[node as usize].iter().filter(|term| count(term.0)).map(|term| term.1).sum()
    }

    /// Adds why the nodes that `flood` crossed are together, and as heavy as they are.
    fn blame_weight(&self, flood: &Flood, trail: &Trail, reason: &mut Vec<Lit>) {
        let conditions = flood.nodes().flat_map(|node| &self.scale[node as usize]);
        let lits = flood.tree().chain(conditions.map(|term| term.0));
        reason.extend(lits.filter(|&lit| lit != Lit::TRUE && trail.is_true(lit)));
    }

    /// Adds why a group of this class inside `flood` gains no weight, but by the exits still open.
    fn blame_walls(&self, flood: &Flood, class: usize, trail: &Trail, reason: &mut Vec<Lit>) {
        let conditions = flood.nodes().flat_map(|node| &self.scale[node as usize]);
        reason.extend(conditions.map(|term| !term.0).filter(|&lit| trail.is_true(lit)));
        for step in flood.exits(&self.network) {
            let walls = [!self.class(step.to, class), !step.lit].into_iter();
            reason.extend(
                walls.filter(|&lit| trail.is_true(lit)).min_by_key(|&lit| trail.position(lit)),
            );
        }
    }
}

struct Joined {
    weights: Arc<Weights>,
    events: Vec<u32>,
    checked: StampSet,
    core: Flood,
    other: Flood,
    exits: Vec<Step>,
    reason: Vec<Lit>,
}

impl Joined {
    fn check(&mut self, node: u32, trail: &mut Trail) -> Result<(), Conflict> {
        let weights = &*self.weights;
        let (mut weight, mut possible) = (0, 0);
        self.core.clear();
        let is_on = |step: &Step| trail.is_true(step.lit);
        self.core.spread(&weights.network, node, is_on, |reached| {
            self.checked.insert(reached);
            weight += weights.weigh(reached, |lit| trail.is_true(lit));
            possible += weights.weigh(reached, |lit| !trail.is_false(lit));
            false
        });
        trail.spend(4 * self.core.reached.len());
        let outgrown = weights.floors[1..].iter().take_while(|&&floor| floor <= weight).count();
        if (0..outgrown).any(|class| !trail.is_false(weights.class(node, class))) {
            self.reason.clear();
            weights.blame_weight(&self.core, trail, &mut self.reason);
            let because = trail.because(&self.reason);
            for class in 0..outgrown {
                trail.imply_because(!weights.class(node, class), because)?;
            }
        }
        let mut classes = outgrown..weights.floors.len();
        let Some(class) = classes.find(|&class| trail.is_true(weights.class(node, class))) else {
            return Ok(());
        };
        self.exits.clear();
        self.exits
            .extend(self.core.exits(&weights.network).filter(|step| !trail.is_false(step.lit)));
        if possible < weights.floors[class] {
            self.grow(node, class, trail)?;
        }
        match self.weights.floors.get(class + 1) {
            Some(&ceiling) => self.limit(self.weights.class(node, class), ceiling - weight, trail),
            None => Ok(()),
        }
    }

    /// The core is too light, so if all its exits lead to one node, that one joins it.
    fn grow(&mut self, node: u32, class: usize, trail: &mut Trail) -> Result<(), Conflict> {
        let weights = &*self.weights;
        self.exits.retain(|exit| !trail.is_false(weights.class(exit.to, class)));
        let joins = match self.exits[..] {
            [only] => only.lit,
            [first, ..] if self.exits.iter().all(|exit| exit.to == first.to) => {
                weights.class(first.to, class)
            }
            _ => return Ok(()),
        };
        self.reason.clear();
        self.reason.push(weights.class(node, class));
        weights.blame_walls(&self.core, class, trail, &mut self.reason);
        trail.imply(joins, &self.reason)
    }

    /// Refuses whatever would add `excess` or more to the core, whose class is `class`.
    fn limit(&mut self, class: Lit, excess: i64, trail: &mut Trail) -> Result<(), Conflict> {
        let weights = &*self.weights;
        self.reason.clear();
        self.reason.push(class);
        weights.blame_weight(&self.core, trail, &mut self.reason);
        let shared = self.reason.len();
        for &(condition, weight) in self.core.nodes().flat_map(|node| &weights.scale[node as usize])
        {
            if weight >= excess && trail.value(condition).is_none() {
                trail.imply(!condition, &self.reason)?;
            }
        }
        for exit in &self.exits {
            if trail.value(exit.lit).is_some() {
                continue;
            }
            let mut gain = 0;
            self.other.clear();
            let is_on = |step: &Step| trail.is_true(step.lit) && !self.core.contains(step.to);
            if self.other.spread(&weights.network, exit.to, is_on, |reached| {
                gain += weights.weigh(reached, |lit| trail.is_true(lit));
                gain >= excess
            }) {
                self.reason.truncate(shared);
                weights.blame_weight(&self.other, trail, &mut self.reason);
                trail.imply(!exit.lit, &self.reason)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Joined {
    fn notify(&mut self, _lit: Lit, tag: u32, _trail: &Trail) -> bool {
        self.events.push(tag);
        true
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        self.checked.clear();
        while let Some(event) = self.events.pop() {
            for node in self.weights.subjects(event) {
                if !self.checked.contains(node) {
                    self.check(node, trail)?;
                }
            }
        }
        Ok(())
    }

    fn backtrack(&mut self, _trail: &Trail) {
        self.events.clear();
    }
}

struct Reachable {
    weights: Arc<Weights>,
    events: Vec<u32>,
    checked: StampSet,
    flood: Flood,
    reason: Vec<Lit>,
}

impl Reachable {
    /// Takes a class from the nodes around `node`, if together they are too light for it.
    #[inline]
    fn check(&mut self, node: u32, class: usize, trail: &mut Trail) -> Result<(), Conflict> {
        let weights = &*self.weights;
        if trail.is_false(weights.class(node, class))
            || self.checked.contains(weights.index(node, class))
        {
            return Ok(());
        }
        let mut possible = 0;
        let is_open = |step: &Step| {
            !trail.is_false(step.lit) && !trail.is_false(weights.class(step.to, class))
        };
        self.flood.clear();
        let fits = self.flood.spread(&weights.network, node, is_open, |reached| {
            self.checked.insert(weights.index(reached, class));
            possible += weights.weigh(reached, |lit| !trail.is_false(lit));
            possible >= weights.floors[class]
        });
        trail.spend(4 * self.flood.reached.len());
        if fits {
            return Ok(());
        }
        self.reason.clear();
        weights.blame_walls(&self.flood, class, trail, &mut self.reason);
        let because = trail.because(&self.reason);
        self.flood
            .nodes()
            .try_for_each(|node| trail.imply_because(!weights.class(node, class), because))
    }
}

impl Propagator for Reachable {
    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn notify(&mut self, _lit: Lit, tag: u32, _trail: &Trail) -> bool {
        self.events.push(tag);
        true
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        let weights = self.weights.clone();
        self.checked.clear();
        while let Some(event) = self.events.pop() {
            let subjects = weights.subjects(event);
            if event % 4 == CLASS {
                let class = event as usize / 4 % weights.floors.len();
                for step in weights.network.around(subjects[0]) {
                    if !trail.is_false(step.lit) {
                        self.check(step.to, class, trail)?;
                    }
                }
            } else {
                for node in subjects {
                    (1..weights.floors.len())
                        .try_for_each(|class| self.check(node, class, trail))?;
                }
            }
        }
        Ok(())
    }

    fn backtrack(&mut self, _trail: &Trail) {
        self.events.clear();
    }
}
