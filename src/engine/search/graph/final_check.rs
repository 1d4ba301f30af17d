//! Judges the claims about groups that no other propagator keeps.
//!
//! A group is at least what the edges that are on join, and at most what those that aren't off
//! could. One pass over the graph labels both, and a claim that is decided between the two is
//! propagated. Once every variable has a value the two agree, so that pass decides every claim: it
//! is the final check, as in an SMT solver.
//!
//! The pass also runs early, after all other propagators, as often as its `Backoff` lets it.

use std::sync::Arc;

use super::backoff::Backoff;
use super::network::{Flood, Network, Step};
use super::weights::NodeWeights;
use crate::search::{Conflict, Lit, Priority, Propagator, Solver, Trail};

/// An early pass waits for at most this many times its own work to be done elsewhere.
const MOST_PATIENCE: u64 = 32;

#[derive(Clone)]
pub enum Claim {
    /// Two different nodes are in one group.
    Together(u32, u32),
    /// The groups of these nodes weigh at least so much.
    Weighs(Arc<NodeWeights>, Vec<u32>, i64),
    SameWeight(Arc<NodeWeights>, u32, u32),
}

/// Which of a group's two bounds is meant.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    /// By the literals that are true.
    Lower,
    /// By those that aren't false.
    Upper,
}

impl Bound {
    fn admits(self, lit: Lit, trail: &Trail, time: usize) -> bool {
        match self {
            Bound::Lower => trail.was_true(lit, time),
            Bound::Upper => !trail.was_true(!lit, time),
        }
    }
}

pub struct FinalCheck {
    network: Arc<Network>,
    /// While the literal is true, the claim has this truth.
    claims: Arc<[(Lit, Claim, bool)]>,
    priority: Priority,
    flood: Flood,
    /// By bound and node, the first node of its group.
    leaders: [Vec<u32>; 2],
    /// For each measure met in this pass: by bound and leader, what the group weighs.
    totals: Vec<(Arc<NodeWeights>, [Vec<i64>; 2])>,
    backoff: Backoff,
}

impl FinalCheck {
    /// An edge that is on must imply its nodes, and so must the conditions of a weight.
    pub fn install(solver: &mut Solver, network: Arc<Network>, claims: Vec<(Lit, Claim, bool)>) {
        let (claims, nodes): (Arc<[_]>, _) = (claims.into(), network.node_count());
        let [_, early] = [Priority::Final, Priority::Slowest].map(|priority| {
            solver.add_propagator(Box::new(FinalCheck {
                network: network.clone(),
                claims: claims.clone(),
                priority,
                flood: Flood::new(nodes),
                leaders: [vec![0; nodes], vec![0; nodes]],
                totals: Vec::new(),
                backoff: Backoff::new(MOST_PATIENCE),
            }))
        });
        for &(.., lit) in &network.edges {
            if solver.fixed(lit).is_none() {
                solver.wake_on(early, lit);
                solver.wake_on(early, !lit);
            }
        }
    }

    fn label(&mut self, trail: &Trail) {
        self.totals.clear();
        for bound in [Bound::Lower, Bound::Upper] {
            let is_open = |step: &Step| bound.admits(step.lit, trail, trail.len());
            self.flood.clear();
            for leader in self.network.nodes() {
                self.flood.spread(&self.network, leader, is_open, |node| {
                    self.leaders[bound as usize][node as usize] = leader;
                    false
                });
            }
        }
    }

    /// The least and the most that the groups of `starts` can weigh.
    fn range(&mut self, weights: &Arc<NodeWeights>, starts: &[u32], trail: &Trail) -> [i64; 2] {
        let known = self.totals.iter().rposition(|entry| Arc::ptr_eq(&entry.0, weights));
        let at = known.unwrap_or_else(|| {
            let totals = [Bound::Lower, Bound::Upper].map(|bound| {
                let mut totals = vec![0; weights.len()];
                for (terms, &leader) in weights.iter().zip(&self.leaders[bound as usize]) {
                    let terms =
                        terms.iter().filter(|term| bound.admits(term.0, trail, trail.len()));
                    totals[leader as usize] += terms.map(|term| term.1).sum::<i64>();
                }
                totals
            });
            self.totals.push((weights.clone(), totals));
            self.totals.len() - 1
        });
        [0, 1].map(|bound| {
            let leaders = starts.iter().map(|&start| self.leaders[bound][start as usize]);
            let mut leaders: smallvec::SmallVec<[u32; 4]> = leaders.collect();
            leaders.sort_unstable();
            leaders.dedup();
            leaders.iter().map(|&leader| self.totals[at].1[bound][leader as usize]).sum()
        })
    }

    /// The claim's truth, if the bounds decide it.
    fn judge(&mut self, claim: &Claim, trail: &Trail) -> Option<bool> {
        let (is_certain, is_possible) = match *claim {
            Claim::Together(first, second) => {
                self.leaders.each_ref().map(|it| it[first as usize] == it[second as usize]).into()
            }
            Claim::Weighs(ref weights, ref starts, least) => {
                self.range(weights, starts, trail).map(|weight| weight >= least).into()
            }
            Claim::SameWeight(ref weights, first, second) => {
                let [one, other] = [first, second].map(|node| self.range(weights, &[node], trail));
                (one[0] >= other[1] && other[0] >= one[1], one[0] <= other[1] && other[0] <= one[1])
            }
        };
        (is_certain == is_possible).then_some(is_certain)
    }
}

/// Writes why a claim was decided at some `time`.
struct Explanation<'a> {
    network: &'a Network,
    flood: &'a mut Flood,
    trail: &'a Trail,
    time: usize,
}

impl Explanation<'_> {
    /// Floods a bound of the groups of `starts`, until they weigh `enough`. Gives their weight.
    fn weigh(&mut self, weights: &NodeWeights, starts: &[u32], bound: Bound, enough: i64) -> i64 {
        let admits = |lit: Lit| bound.admits(lit, self.trail, self.time);
        let mut total = 0;
        self.flood.clear();
        for &start in starts {
            if self.flood.spread(
                self.network,
                start,
                |step| admits(step.lit),
                |node| {
                    total += weights[node as usize]
                        .iter()
                        .filter(|term| admits(term.0))
                        .map(|term| term.1)
                        .sum::<i64>();
                    total >= enough
                },
            ) {
                break;
            }
        }
        total
    }

    /// Adds why the groups just weighed are no lighter (`Lower`), or no heavier.
    fn add_weight(&self, weights: &NodeWeights, bound: Bound, reason: &mut Vec<Lit>) {
        let terms = self.flood.nodes().flat_map(|node| &weights[node as usize]);
        let conditions = terms.map(|term| term.0.negated_if(bound == Bound::Upper));
        reason.extend(conditions.filter(|&lit| self.trail.was_true(lit, self.time)));
        match bound {
            Bound::Lower => reason.extend(self.flood.tree()),
            Bound::Upper => reason.extend(self.flood.exits(self.network).map(|step| !step.lit)),
        }
    }

    /// Adds why the first node's group outweighs the second's by `margin`, if it does.
    fn add_heavier(
        &mut self,
        weights: &NodeWeights,
        [first, second]: [u32; 2],
        margin: i64,
        reason: &mut Vec<Lit>,
    ) -> bool {
        let start = reason.len();
        let needed = self.weigh(weights, &[second], Bound::Upper, i64::MAX) + margin;
        self.add_weight(weights, Bound::Upper, reason);
        let is_heavier = self.weigh(weights, &[first], Bound::Lower, needed) >= needed;
        self.add_weight(weights, Bound::Lower, reason);
        reason.truncate(if is_heavier { reason.len() } else { start });
        is_heavier
    }

    fn add(&mut self, claim: &Claim, truth: bool, reason: &mut Vec<Lit>) {
        let bound = if truth { Bound::Lower } else { Bound::Upper };
        match *claim {
            Claim::Together(first, second) => {
                let is_open = |step: &Step| bound.admits(step.lit, self.trail, self.time);
                self.flood.clear();
                match self.flood.spread(self.network, first, is_open, |node| node == second) {
                    true => reason.extend(self.flood.path().map(|(_, lit)| lit)),
                    false => reason.extend(self.flood.exits(self.network).map(|step| !step.lit)),
                }
            }
            Claim::Weighs(ref weights, ref starts, least) => {
                self.weigh(weights, starts, bound, least);
                self.add_weight(weights, bound, reason);
            }
            Claim::SameWeight(ref weights, first, second) => {
                // Equal groups are each as heavy as the other. Of unequal ones, one is heavier.
                if !self.add_heavier(weights, [first, second], (!truth).into(), reason) || truth {
                    self.add_heavier(weights, [second, first], (!truth).into(), reason);
                }
            }
        }
    }
}

impl Propagator for FinalCheck {
    fn priority(&self) -> Priority {
        self.priority
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if self.priority != Priority::Final && self.backoff.is_waiting(trail) {
            return Ok(());
        }
        let claims = self.claims.clone();
        let size = 2 * self.network.steps.len() + claims.len();
        trail.spend(size);
        self.label(trail);
        // A claim's literal may be an edge or a condition, so all are judged before any is set.
        let mut broken = Vec::new();
        for (index, (lit, claim, truth)) in (0..).zip(claims.iter()) {
            if !trail.is_false(*lit) && self.judge(claim, trail) == Some(!truth) {
                broken.push((!*lit, index));
            }
        }
        let weighing = self.totals.len() * self.network.node_count();
        trail.spend(weighing);
        let implied = broken.iter().try_for_each(|&(lit, index)| trail.imply_lazily(lit, index));
        implied.inspect_err(|_| self.backoff.reset())?;
        self.backoff.wait(!broken.is_empty(), size + weighing, trail);
        Ok(())
    }

    fn explain(&mut self, lit: Lit, index: u32, trail: &Trail, reason: &mut Vec<Lit>) {
        let (_, claim, truth) = &self.claims[index as usize];
        let time = trail.position(lit);
        Explanation { network: &self.network, flood: &mut self.flood, trail, time }
            .add(claim, !truth, reason);
    }
}

#[test]
fn explains_itself() {
    const EDGES: [(u32, u32); 7] = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)];
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (first, truth, least) = (random.u32(..6), random.bool(), random.i64(1..8));
        let second = (first + random.u32(1..6)) % 6;
        // Variable 7 adds 2 to the weight of node 0, and variable 8 is the claim's literal.
        let install = |solver: &mut Solver, lits: &[Lit]| {
            let edges = EDGES.iter().zip(lits).map(|(&(one, other), &lit)| (one, other, lit));
            let mut weights: NodeWeights = vec![[(Lit::TRUE, 1)].into(); 6];
            weights[0].push((lits[7], 2));
            let claim = match seed % 3 {
                0 => Claim::Together(first, second),
                1 => Claim::Weighs(Arc::new(weights), vec![first, second], least),
                _ => Claim::SameWeight(Arc::new(weights), first, second),
            };
            FinalCheck::install(
                solver,
                Arc::new(Network::new(6, edges.collect())),
                vec![(lits[8], claim, truth)],
            );
        };
        let holds = |values: &[bool]| {
            let spread = |group: u32, _| {
                let on = EDGES
                    .iter()
                    .zip(values)
                    .filter(|edge| *edge.1)
                    .map(|(edge, _)| 1 << edge.0 | 1 << edge.1);
                on.filter(|ends| group & ends != 0).fold(group, |group, ends| group | ends)
            };
            let [one, other] = [first, second].map(|node| (0..6).fold(1 << node, spread));
            let weight =
                |group: u32| group.count_ones() as i64 + 2 * i64::from(group & 1 == 1 && values[7]);
            let is_true =
                [one == other, weight(one | other) >= least, weight(one) == weight(other)];
            !values[8] || is_true[seed as usize % 3] == truth
        };
        crate::search::testing::check_propagator(9, seed, &install, &holds);
    }
}
