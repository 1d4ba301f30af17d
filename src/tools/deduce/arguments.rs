//! Arguments that need several factors: a supposition that leads to a contradiction, and the cases
//! of a few factors that overlap.

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_solver::model::Bit;
use rustc_hash::FxHashSet;

use super::effort;
use super::factor::{Test, Tier};
use super::knowledge::{Gist, index};
use super::propagation::{Proof, Propagation};

/// The work after which a look over the board takes what it has found, and after which it gives up.
const PATIENCE: [u64; 2] = [15_000_000, 80_000_000];
/// The work after which it takes a move that is no harder than an earlier one.
const SHORT_PATIENCE: u64 = 4_000_000;
/// The cases that a person will go through for one fact.
const MOST_CASES: u32 = 12;
/// A proof of more factors than this is a chain, and gives just the one fact.
const MOST_WIDENED: usize = 6;
/// A factor that overlaps more than this is no part of a small pattern.
const MOST_NEIGHBOURS: usize = 24;

/// The easiest arguments found so far. Each proves the first bit of its chain wrong.
pub struct Shortlist {
    pub least: u32,
    pub proofs: Vec<Proof>,
    /// An effort that will do, and the work after which a move of that effort ends the look.
    enough: (u32, u64),
}

impl Shortlist {
    /// For proofs that are easier than `least`, in a solve that has had a move as hard as `hardest`.
    pub fn of_easiest(least: u32, hardest: u32, is_brisk: bool) -> Shortlist {
        let patience = if is_brisk { 0 } else { SHORT_PATIENCE };
        Shortlist { least, proofs: Vec::new(), enough: (hardest, patience) }
    }

    /// For the first proof whose effort is at most `ceiling`.
    pub fn of_first(ceiling: u32) -> Shortlist {
        Shortlist { least: ceiling + 1, proofs: Vec::new(), enough: (ceiling, 0) }
    }

    fn offer(&mut self, proof: Proof) {
        self.least = self.least.min(proof.effort());
        if proof.effort() <= effort::alike(self.least) {
            self.proofs.push(proof);
        }
    }

    fn is_enough(&self, work: u64) -> bool {
        self.least <= self.enough.0 && work >= self.enough.1
            || work > PATIENCE[(self.least == u32::MAX) as usize]
    }
}

impl Propagation<'_> {
    /// Supposes each error in turn, from the one at `next`, and follows it for so many `waves`.
    pub(super) fn try_errors(
        &mut self,
        (waves, deepest): (usize, Tier),
        next: &mut usize,
        wants_facts: bool,
        shortlist: &mut Shortlist,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (errors, mark, work) = (&self.network.target.errors, self.mark(), self.work);
        // What follows from a harmless supposition is harmless too.
        let mut is_harmless = vec![false; 2 * self.network.model.nodes.len()];
        for at in (*next..errors.len()).chain(0..*next) {
            let error = errors[at];
            if !self.known.is_open(error) || is_harmless[index(error)] {
                continue;
            } else if shortlist.is_enough(self.work - work) {
                *next = at;
                break;
            }
            budget.check()?;
            self.assert(Gist::Given, 0, [error]);
            match self.spread(waves.min(2 + shortlist.least as usize / 100), deepest) {
                Some(false) => {}
                Some(true) => {
                    let facts = self.known.trail[mark.time..].iter();
                    facts.for_each(|&(fact, _)| is_harmless[index(fact)] = true);
                }
                None => {
                    let mut proof = Proof::default();
                    self.trace(mark.time, false, &mut proof);
                    if wants_facts && proof.effort() <= effort::alike(shortlist.least.min(1 << 24))
                    {
                        proof = Proof::default();
                        self.trace(mark.time, true, &mut proof);
                    }
                    if proof.chain.first() != Some(&error) {
                        proof.chain.insert(0, error);
                    }
                    shortlist.offer(proof);
                }
            }
            self.undo(mark);
        }
        Ok(())
    }

    /// Goes through the cases of each two factors that share several open unknowns, or of each
    /// three. Two that are not `stale` have been gone through before.
    pub(super) fn try_overlaps(
        &mut self,
        size: usize,
        stale: &mut [bool],
        wants_facts: bool,
        shortlist: &mut Shortlist,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (factors, work) = (&self.network.factors, self.work);
        let is_house = |&factor: &u32| matches!(factors[factor as usize].test, Test::Singles(_));
        let mut tried = FxHashSet::default();
        for hub in 0..factors.len() as u32 {
            if factors[hub as usize].tier != Tier::Local || size == 2 && !stale[hub as usize] {
                continue;
            } else if shortlist.is_enough(self.work - work) {
                break;
            }
            budget.check()?;
            let (neighbours, mut sets) = (self.neighbours(hub), Vec::new());
            for (at, &second) in neighbours.iter().enumerate() {
                match size {
                    2 => sets.push(vec![hub, second]),
                    _ => sets.extend(neighbours[..at].iter().map(|&it| vec![hub, second, it])),
                }
            }
            stale[hub as usize] &= size != 2;
            for mut set in sets {
                set.sort_unstable();
                // What two houses force together, one supposition finds.
                if size == 2 && set.iter().all(is_house) || !tried.insert(set.clone()) {
                    continue;
                }
                let proofs = self.exhaust(&set, wants_facts);
                if let Some(easiest) = proofs.into_iter().min_by_key(Proof::effort) {
                    stale[hub as usize] = true;
                    shortlist.offer(easiest);
                }
            }
        }
        Ok(())
    }

    /// The local factors that share two or more open unknowns with one.
    fn neighbours(&mut self, hub: u32) -> Vec<u32> {
        let network = self.network;
        let mut shared = Vec::new();
        for &bit in network.factors[hub as usize].bits.iter().filter(|&&it| self.known.is_open(it))
        {
            let integer = network.integer_of[bit.node()];
            let unknown = integer.map_or(bit, |id| network.model.integers[id.index()].equals[0]);
            let readers = network.readers(bit).iter().copied();
            let is_local =
                |&it: &u32| it != hub && network.factors[it as usize].tier == Tier::Local;
            shared.extend(readers.filter(is_local).map(|reader| (reader, unknown.node())));
        }
        self.work += 10 * shared.len() as u64;
        shared.sort_unstable();
        shared.dedup();
        let by_reader = shared.chunk_by(|one, other| one.0 == other.0);
        let neighbours = Vec::from_iter(by_reader.filter(|it| it.len() > 1).map(|it| it[0].0));
        if neighbours.len() > MOST_NEIGHBOURS { Vec::new() } else { neighbours }
    }

    /// A proof against each error that some factors rule out together.
    pub(super) fn exhaust(&mut self, set: &[u32], wants_facts: bool) -> Vec<Proof> {
        let (factors, target) = (&self.network.factors, &self.network.target);
        let mut open = Vec::new();
        for &number in set.iter().filter(|&&it| factors[it as usize].tier == Tier::Local) {
            let bits = factors[number as usize].bits.iter().filter(|&&it| self.known.is_open(it));
            open.extend(bits.map(|bit| (Bit::of_node(bit.node()), number)));
        }
        open.sort_unstable();
        open.dedup();
        let (mut errors, mut shared) = (Vec::new(), Vec::new());
        for readers in open.chunk_by(|one, other| one.0 == other.0) {
            let bit = readers[0].0;
            errors.extend([bit, !bit].into_iter().filter(|&bit| target.is_error(bit)));
            // Each factor is exact, so once these are chosen, the factors can all be met.
            if readers.len() > 1 && shared.len() < 100 {
                let is_value = self.network.integer_of[bit.node()].is_some();
                shared.push(bit.negated_if(!is_value && target.is_error(bit)));
            }
        }
        shared.order_by_key(|&bit| target.is_error(bit));
        let kin = set.iter().filter_map(|&factor| factors[factor as usize].kin);
        self.allowed = Some(set.iter().copied().chain(kin).collect());
        let (mark, work, mut proofs) = (self.mark(), self.work, Vec::new());
        while let Some(error) = errors.pop().filter(|_| self.work - work < PATIENCE[0]) {
            let mut proof = Proof::against(error);
            self.assert(Gist::Given, 0, [error]);
            if self.refute(&shared, (mark.time, wants_facts), &mut errors, &mut proof) {
                proofs.push(proof);
            }
            self.undo(mark);
        }
        self.allowed = None;
        proofs.reverse();
        proofs
    }

    /// Whether every case of the `shared` bits fails. One that doesn't clears the `errors` in it.
    fn refute(
        &mut self,
        shared: &[Bit],
        (supposed, wants_facts): (usize, bool),
        errors: &mut Vec<Bit>,
        proof: &mut Proof,
    ) -> bool {
        if self.spread(usize::MAX - 1, Tier::Study).is_none() {
            self.trace(supposed, wants_facts, proof);
            return proof.cases <= MOST_CASES;
        }
        let Some(&bit) = shared.iter().find(|&&bit| self.known.is_open(bit)) else {
            errors.retain(|&error| self.known.is_false(error));
            return false;
        };
        let mark = self.mark();
        [bit, !bit].into_iter().all(|case| {
            self.assert(Gist::Given, 0, [case]);
            let fails = self.refute(shared, (supposed, wants_facts), errors, proof);
            self.undo(mark);
            fails
        })
    }

    /// The other parts of an instance that a set uses, where they touch two of the set's own.
    fn junctions(&self, set: &[u32]) -> Vec<u32> {
        let factor = |number: u32| &self.network.factors[number as usize];
        let is_part = |&number: &u32| {
            let kin = factor(number).kin.filter(|_| factor(number).site.is_some());
            kin.is_some_and(|kin| set.iter().any(|&it| it == kin || factor(it).kin == Some(kin)))
        };
        let mut touches = Vec::new();
        for &own in set.iter().filter(|&&it| !factor(it).instances.is_empty()) {
            let open = factor(own).bits.iter().filter(|&&bit| self.known.is_open(bit));
            let readers = open.flat_map(|&bit| self.network.readers(bit)).copied();
            touches
                .extend(readers.filter(|it| is_part(it) && !set.contains(it)).map(|it| (it, own)));
        }
        touches.sort_unstable();
        touches.dedup();
        let by_part = touches.chunk_by(|one, other| one.0 == other.0);
        by_part.filter(|touches| touches.len() > 1).map(|touches| touches[0].0).collect()
    }

    /// All that the factors of a short proof force, with the proof widened to cover it.
    pub(super) fn widen(&mut self, proof: &mut Proof, wants_facts: bool) -> Vec<Bit> {
        let factors = &self.network.factors;
        let is_used = |&factor: &u32| factors[factor as usize].tier > Tier::Definition;
        let mut set = Vec::from_iter(proof.links.iter().map(|it| it.0).filter(is_used));
        let mut forced = vec![!proof.chain[0]];
        if set.len() <= MOST_WIDENED {
            set.extend(self.junctions(&set));
            for other in self.exhaust(&set, wants_facts) {
                if other.chain[0] != proof.chain[0] {
                    forced.push(!other.chain[0]);
                    other.links.iter().for_each(|&(factor, _)| proof.link(factor, 0));
                    proof.facts.extend(other.facts);
                }
            }
        }
        forced
    }
}
