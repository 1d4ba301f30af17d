//! Asks factors what follows, keeps the cause of each fact, and traces a contradiction to its roots.

use std::collections::VecDeque;
use std::ops::Range;

use puz_base::ordering::Order;
use puz_solver::model::{Bit, Node};
use rustc_hash::FxHashSet;

use super::effort;
use super::factor::{Test, Tier};
use super::knowledge::{Gist, Inference, Inferences, Knowledge};
use super::network::Network;

/// Stands for the factor of a fact that comes from none.
const NO_FACTOR: u32 = u32::MAX;

/// Why a supposition fails.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// Each factor that it uses, with the effort of that. The first finds the contradiction.
    pub links: Vec<(u32, u32)>,
    /// What it needs of what was known before.
    pub facts: Vec<Bit>,
    /// What is supposed, and then what follows from that on the way, in order.
    pub chain: Vec<Bit>,
    pub cases: u32,
    /// The effort of using factors again within the first case.
    repeats: u32,
}

impl Proof {
    pub fn effort(&self) -> u32 {
        self.links.iter().map(|link| link.1).sum::<u32>() + self.repeats + effort::cases(self.cases)
    }

    pub(super) fn against(error: Bit) -> Proof {
        Proof { chain: vec![error], ..Proof::default() }
    }

    pub(super) fn link(&mut self, factor: u32, effort: u32) {
        match self.links.iter_mut().find(|link| link.0 == factor) {
            Some(link) => {
                self.repeats += if self.cases == 0 { link.1.min(effort) } else { 0 };
                link.1 = link.1.max(effort);
            }
            None => self.links.push((factor, effort)),
        }
    }
}

/// A state to come back to.
#[derive(Clone, Copy)]
pub struct Mark {
    pub time: usize,
    causes: usize,
    bits: usize,
}

pub struct Propagation<'a> {
    pub network: &'a Network<'a>,
    pub known: Knowledge,
    /// The inferences that were made. Here `forced` is a range of the trail.
    pub causes: Inferences,
    /// Counts the work done, so that limits are the same on every machine.
    pub work: u64,
    /// The cause that forced a bit which was false, and that bit.
    clash: Option<(usize, Bit)>,
    queues: [VecDeque<u32>; 4],
    /// By factor: whether it is queued, or is kept out of the queue.
    is_held: Vec<bool>,
    /// While only some factors may be used, those. Definitions always may.
    pub(super) allowed: Option<Vec<u32>>,
    found: Inferences,
    marks: Vec<bool>,
    /// By node, the last trace that met it.
    traced: Vec<u32>,
    traces: u32,
}

impl<'a> Propagation<'a> {
    /// With every factor due.
    pub fn new(network: &'a Network<'a>) -> Self {
        let mut queues: [VecDeque<u32>; 4] = Default::default();
        for (factor, number) in network.factors.iter().zip(0..) {
            queues[factor.tier as usize].push_back(number);
        }
        let mut propagation = Propagation {
            network,
            known: Knowledge::new(network.model.nodes.len()),
            causes: Inferences::default(),
            work: 0,
            clash: None,
            queues,
            is_held: vec![true; network.factors.len()],
            allowed: None,
            found: Inferences::default(),
            marks: Vec::new(),
            traced: vec![0; network.model.nodes.len()],
            traces: 0,
        };
        propagation.assert(Gist::Given, 0, []);
        propagation
    }

    pub fn mark(&self) -> Mark {
        Mark {
            time: self.known.now(),
            causes: self.causes.list.len(),
            bits: self.causes.bits.len(),
        }
    }

    /// No factor may have been due at the mark.
    pub fn undo(&mut self, mark: Mark) {
        self.known.forget_since(mark.time);
        self.causes.list.truncate(mark.causes);
        self.causes.bits.truncate(mark.bits);
        self.clash = None;
        for factor in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            self.is_held[factor as usize] = false;
        }
    }

    /// The next factor that is due, of this tier or an earlier one.
    pub(super) fn next_due(&mut self, tier: Tier) -> Option<u32> {
        let factor = self.queues[..=tier as usize].iter_mut().find_map(VecDeque::pop_front)?;
        self.is_held[factor as usize] = false;
        Some(factor)
    }

    /// Adds what a factor forces to `found`, without taking it as known.
    pub(super) fn ask(&mut self, number: u32, found: &mut Inferences) {
        let Network { model, target, factors, .. } = self.network;
        let (factor, first) = (&factors[number as usize], found.list.len());
        self.work += factor.infer(model, &self.known, &mut self.marks, found) as u64;
        for inference in &mut found.list[first..] {
            let forced = &found.bits[inference.forced.clone()];
            let settles = forced.iter().any(|&bit| target.settles(bit));
            let is_input = |bit: &Bit| model.nodes[bit.node()] == Node::Input;
            if !settles && factor.tier <= Tier::Local && !forced.iter().any(is_input) {
                inference.effort = 0;
            }
            inference.factor = number;
            inference.is_free = inference.effort == 0
                || inference.gist == Gist::Stated
                || inference.gist == Gist::Plain && !settles;
        }
    }

    /// Takes an inference as known, and says whether that is free of contradiction.
    pub(super) fn apply(&mut self, inference: &Inference, bits: &[Bit]) -> bool {
        let forced = &bits[inference.forced.clone()];
        if forced.iter().all(|&bit| self.known.is_true(bit)) {
            return true;
        }
        let mut copy = |range: &Range<usize>| {
            let start = self.causes.bits.len();
            self.causes.bits.extend_from_slice(&bits[range.clone()]);
            start..self.causes.bits.len()
        };
        let (reason, focus) = (copy(&inference.reason), copy(&inference.focus));
        self.record(Inference { reason, focus, ..inference.clone() }, forced.iter().copied())
    }

    /// Takes as known some facts that no one factor gives.
    pub fn assert(
        &mut self,
        gist: Gist,
        effort: u32,
        facts: impl IntoIterator<Item = Bit>,
    ) -> bool {
        let (time, [forced, reason, focus]) = (self.known.now(), [0..0, 0..0, 0..0]);
        let (factor, is_free) = (NO_FACTOR, false);
        self.record(Inference { factor, effort, is_free, gist, time, forced, reason, focus }, facts)
    }

    fn record(&mut self, mut cause: Inference, facts: impl IntoIterator<Item = Bit>) -> bool {
        let (number, start) = (self.causes.list.len(), self.known.now());
        for fact in facts {
            if self.known.is_false(fact) {
                self.clash = Some((number, fact));
                break;
            } else if !self.known.is_true(fact) {
                self.known.learn(fact, number);
                self.wake_readers(fact);
            }
        }
        cause.forced = start..self.known.now();
        self.causes.list.push(cause);
        self.clash.is_none()
    }

    fn wake_readers(&mut self, fact: Bit) {
        for &reader in self.network.readers(fact) {
            if !self.is_held[reader as usize] {
                let tier = self.network.factors[reader as usize].tier;
                if tier == Tier::Definition
                    || self.allowed.as_ref().is_none_or(|allowed| allowed.contains(&reader))
                {
                    self.is_held[reader as usize] = true;
                    self.queues[tier as usize].push_back(reader);
                }
            }
        }
    }

    /// Takes all that a factor forces as known, and then what follows by definition.
    fn follow(&mut self, first: Option<u32>) -> bool {
        let mut found = std::mem::take(&mut self.found);
        let mut next = first.or_else(|| self.next_due(Tier::Definition));
        while let Some(factor) = next {
            found.clear();
            self.ask(factor, &mut found);
            // Of several contradictions, the plainest is the one to tell.
            if found.list.len() > 1 && self.network.factors[factor as usize].tier > Tier::Local {
                found.list.order_by_key(|inference| inference.effort);
            }
            let holds = found.list.iter().all(|inference| self.apply(inference, &found.bits));
            next = if holds { self.next_due(Tier::Definition) } else { None };
        }
        self.found = found;
        self.clash.is_none()
    }

    /// Follows what is due, nearest consequences first, for so many `waves`. Gives whether it came
    /// to an end, or nothing at a contradiction.
    pub fn spread(&mut self, waves: usize, deepest: Tier) -> Option<bool> {
        (self.clash.is_none() && self.follow(None)).then_some(())?;
        for wave in 0..=waves {
            // The last wave only looks over the whole board.
            let first = if wave < waves { Tier::Local } else { Tier::WholeBoard } as usize;
            let tier = (first..=deepest as usize).find(|&tier| !self.queues[tier].is_empty());
            let Some(tier) = tier else { break };
            for _ in 0..self.queues[tier].len() {
                let factor = self.queues[tier].pop_front()?;
                self.is_held[factor as usize] = false;
                self.follow(Some(factor)).then_some(())?;
            }
        }
        Some(self.queues[..=deepest as usize].iter().all(VecDeque::is_empty))
    }

    /// Adds the facts from which a cause gave one of its own. Those from before `supposed` may be
    /// left out unless they are `wanted`.
    pub fn reason(
        &self,
        cause: usize,
        fact: Bit,
        (supposed, are_wanted): (usize, bool),
        reason: &mut Vec<Bit>,
    ) {
        let cause = &self.causes.list[cause];
        match self.network.factors.get(cause.factor as usize).map(|it| (&it.test, &it.bits)) {
            Some((Test::Diagram(diagram, _), options)) => {
                let times = [supposed, cause.time];
                diagram.reason(options, fact, &self.known, times, are_wanted, reason)
            }
            _ => reason.extend_from_slice(&self.causes.bits[cause.reason.clone()]),
        }
    }

    /// Adds the contradiction in hand to a proof, as one case.
    pub fn trace(&mut self, supposed: usize, wants_facts: bool, proof: &mut Proof) {
        let Some((cause, bit)) = self.clash else { return };
        self.traces += 1;
        let (mut pending, mut chain, mut linked) = (vec![!bit], Vec::new(), FxHashSet::default());
        let mut next = Some((cause, bit));
        loop {
            if let Some((cause, fact)) = next.take() {
                let Inference { factor, effort, gist, .. } = self.causes.list[cause];
                match gist {
                    Gist::Given | Gist::Argued(_) | Gist::Search => {}
                    _ if !linked.insert(cause) => {}
                    Gist::LastValue => proof.link(factor, effort.min(effort::LAST_VALUE_IN_CHAIN)),
                    _ if matches!(self.network.factors[factor as usize].test, Test::Singles(_)) => {
                        proof.link(factor, effort + effort::HOUSE_IN_CHAIN)
                    }
                    _ => proof.link(factor, effort),
                }
                self.reason(cause, fact, (supposed, wants_facts), &mut pending);
            }
            let Some(fact) = pending.pop() else { break };
            if std::mem::replace(&mut self.traced[fact.node()], self.traces) == self.traces {
            } else if self.known.time_of(fact) >= supposed {
                chain.push(fact);
                next = Some((self.known.cause_of(fact), fact));
            } else if wants_facts && fact != Bit::TRUE {
                proof.facts.push(fact);
            }
        }
        self.work += 50 * chain.len() as u64;
        chain.order_by_key(|&fact| self.known.time_of(fact));
        chain.retain(|fact| proof.chain.first() != Some(fact));
        proof.chain.extend(chain);
        proof.cases += 1;
    }
}
