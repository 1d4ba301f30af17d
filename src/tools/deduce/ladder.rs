//! Solves in rounds. Each round makes all the moves that are about as easy as the easiest.

use std::collections::BTreeSet;

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure};
use puz_language::board::Place;
use puz_solver::model::Bit;

use super::arguments::Shortlist;
use super::effort;
use super::factor::Tier;
use super::knowledge::{Gist, Inferences};
use super::network::Network;
use super::propagation::{Proof, Propagation};

/// How far the first look follows a supposition.
const SHORT_CHAIN: usize = 4;
const ENDLESS: usize = usize::MAX - 1;
/// The places among which a search picks the one that helps most.
const SEARCHED_PLACES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    /// Of its easiest move.
    pub effort: u32,
    /// How many moves were open.
    pub moves: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Climb {
    Round(Round),
    Solved,
    /// No move is easy enough.
    Stuck,
}

pub struct Ladder<'a> {
    pub state: Propagation<'a>,
    /// What `Gist::Argued` refers to.
    pub proofs: Vec<Proof>,
    budget: &'a Budget,
    /// Whether proofs list the facts that they need. It changes no move.
    wants_facts: bool,
    /// The factors that have a move, each after the effort of its easiest.
    offers: BTreeSet<(u32, u32)>,
    offered: Vec<Option<u32>>,
    /// By factor: whether it has changed since it was tried with those that overlap it.
    stale: Vec<bool>,
    /// How many goals are known, from the first.
    reached: usize,
    next_error: usize,
    /// The effort of the hardest round so far, but for searches.
    hardest: u32,
    /// Whether it takes the first move that is no harder than that, and not the easiest.
    pub is_brisk: bool,
}

impl<'a> Ladder<'a> {
    /// With what the clues state, and the bookkeeping that follows.
    pub fn new(
        network: &'a Network<'a>,
        wants_facts: bool,
        budget: &'a Budget,
    ) -> Result<Self, Failure> {
        let mut ladder = Ladder {
            state: Propagation::new(network),
            proofs: Vec::new(),
            budget,
            wants_facts,
            offers: BTreeSet::new(),
            offered: vec![None; network.factors.len()],
            stale: vec![true; network.factors.len()],
            reached: 0,
            next_error: 0,
            hardest: 0,
            is_brisk: false,
        };
        ladder.take_stock(Tier::WholeBoard)?;
        Ok(ladder)
    }

    /// Takes facts of the solution as known.
    pub fn give(&mut self, facts: &[Bit]) -> Result<(), Failure> {
        sound(self.state.assert(Gist::Given, 0, facts.iter().copied()))
    }

    /// How some facts break the rules at a glance, if they do.
    pub fn breach(&mut self, facts: &[Bit]) -> Result<Option<Proof>, Failure> {
        self.take_stock(Tier::Study)?;
        let (mark, mut proof) = (self.state.mark(), Proof::default());
        self.state.assert(Gist::Given, 0, facts.iter().copied());
        self.state.spread(1, Tier::WholeBoard);
        self.state.trace(mark.time, true, &mut proof);
        self.state.undo(mark);
        Ok((proof.cases > 0).then_some(proof))
    }

    /// Makes the easiest moves that there are, if their effort is at most `ceiling`.
    pub fn climb(&mut self, ceiling: u32) -> Result<Climb, Failure> {
        self.take_stock(Tier::WholeBoard)?;
        if self.is_solved() {
            return Ok(Climb::Solved);
        } else if self.least_offer() >= effort::reach(1).min(effort::PLAIN) {
            self.take_stock(Tier::Study)?;
        }
        let mut shortlist = Shortlist::of_easiest(self.least_offer(), self.hardest, self.is_brisk);
        if shortlist.least > effort::PLAIN.max(self.enough()) {
            self.argue(ceiling, &mut shortlist)?;
        }
        if shortlist.least.min(effort::SEARCH) > ceiling {
            return Ok(Climb::Stuck);
        } else if shortlist.least == u32::MAX {
            return self.search().map(Climb::Round);
        }
        self.hardest = self.hardest.max(shortlist.least);
        let most = effort::alike(shortlist.least);
        let moves = self.take_offers(most)? + self.take_proofs(shortlist.proofs, most)?;
        sound(moves > 0)?;
        Ok(Climb::Round(Round { effort: shortlist.least.min(effort::SEARCH - 1), moves }))
    }

    /// Makes the first moves of at most `ceiling` that short looks find, and says whether they solve
    /// the puzzle. It gets nearly as far as `climb` does, and much sooner.
    pub fn rush(&mut self, ceiling: u32) -> Result<bool, Failure> {
        let waves = if ceiling > effort::CEILINGS[0] { SHORT_CHAIN } else { SHORT_CHAIN / 2 };
        loop {
            self.take_stock(Tier::WholeBoard)?;
            if self.is_solved() {
                return Ok(true);
            } else if self.least_offer() > ceiling {
                self.take_stock(Tier::Study)?;
            }
            if self.least_offer() <= ceiling {
                sound(self.take_offers(ceiling)? > 0)?;
                continue;
            }
            let (mut shortlist, next) = (Shortlist::of_first(ceiling), &mut self.next_error);
            let depth = (waves, Tier::WholeBoard);
            self.state.try_errors(depth, next, false, &mut shortlist, self.budget)?;
            if shortlist.least > ceiling && ceiling > effort::WORTH_LOOKING[0] {
                self.state.try_overlaps(2, &mut self.stale, false, &mut shortlist, self.budget)?;
            }
            if shortlist.least > ceiling {
                return Ok(false);
            }
            self.take_proofs(shortlist.proofs, ceiling)?;
        }
    }

    /// The places that are not settled, and how many wrong answers are not ruled out.
    pub fn remains(&self) -> (Vec<Place>, usize) {
        let (target, known) = (&self.state.network.target, &self.state.known);
        let goals = target.goals.iter().filter(|&&goal| known.is_open(goal));
        let mut places = Vec::from_iter(goals.filter_map(|&goal| target.place_of(goal)));
        places.sort_unstable();
        places.dedup();
        (places, target.errors.iter().filter(|&&error| known.is_open(error)).count())
    }

    pub fn is_solved(&mut self) -> bool {
        let (goals, known) = (&self.state.network.target.goals, &self.state.known);
        self.reached += goals[self.reached..].iter().take_while(|&&it| known.is_true(it)).count();
        self.reached == goals.len()
    }

    /// The effort of a move for which nothing easier is sought.
    fn enough(&self) -> u32 {
        if self.is_brisk { self.hardest } else { 0 }
    }

    fn least_offer(&self) -> u32 {
        self.offers.first().map_or(u32::MAX, |offer| offer.0)
    }

    /// Does the bookkeeping, and notes what else each factor that is due has to offer.
    fn take_stock(&mut self, deepest: Tier) -> Result<(), Failure> {
        let (mut found, mut next_clock) = (Inferences::default(), 0);
        while let Some(factor) = self.state.next_due(deepest) {
            if self.state.work >= next_clock {
                self.budget.check()?;
                next_clock = self.state.work + 100_000;
            }
            found.clear();
            self.state.ask(factor, &mut found);
            for inference in found.list.iter().filter(|it| it.is_free) {
                sound(self.state.apply(inference, &found.bits))?;
            }
            let offer = found.list.iter().filter(|it| !it.is_free).map(|it| it.effort).min();
            let earlier = std::mem::replace(&mut self.offered[factor as usize], offer);
            if earlier != offer {
                earlier.into_iter().for_each(|effort| _ = self.offers.remove(&(effort, factor)));
                self.offers.extend(offer.map(|effort| (effort, factor)));
            }
            self.stale[factor as usize] = true;
        }
        Ok(())
    }

    /// Looks further for as long as that might find something easier.
    fn argue(&mut self, ceiling: u32, shortlist: &mut Shortlist) -> Result<(), Failure> {
        let enough = self.enough();
        let Ladder { state, stale, next_error: next, .. } = self;
        let (wants, budget) = (self.wants_facts, self.budget);
        // A ceiling may end the solve early, but it never changes which move is made.
        let is_worth = |shortlist: &Shortlist, easiest: u32| {
            shortlist.least.min(ceiling) > easiest.max(enough)
        };
        state.try_errors((SHORT_CHAIN, Tier::WholeBoard), next, wants, shortlist, budget)?;
        if is_worth(shortlist, effort::WORTH_LOOKING[0]) {
            state.try_overlaps(2, stale, wants, shortlist, budget)?;
        }
        if is_worth(shortlist, effort::WORTH_LOOKING[1]) {
            state.try_errors((ENDLESS, Tier::WholeBoard), next, wants, shortlist, budget)?;
        }
        if is_worth(shortlist, effort::WORTH_LOOKING[2]) {
            state.try_overlaps(3, stale, wants, shortlist, budget)?;
            state.try_errors((ENDLESS, Tier::Study), next, wants, shortlist, budget)?;
        }
        Ok(())
    }

    fn take_offers(&mut self, most: u32) -> Result<usize, Failure> {
        let mut found = Inferences::default();
        for &(_, factor) in self.offers.range(..=(most, u32::MAX)) {
            self.state.ask(factor, &mut found);
        }
        found.list.retain(|inference| inference.effort <= most);
        found.list.order_by_key(|inference| inference.effort);
        let before = self.state.causes.list.len();
        for inference in &found.list {
            sound(self.state.apply(inference, &found.bits))?;
        }
        Ok(self.state.causes.list.len() - before)
    }

    fn take_proofs(&mut self, mut proofs: Vec<Proof>, most: u32) -> Result<usize, Failure> {
        proofs.retain(|proof| proof.effort() <= most);
        proofs.order_by_key(Proof::effort);
        let moves = self.proofs.len();
        for mut proof in proofs {
            self.take_stock(Tier::Study)?;
            if self.state.known.is_open(proof.chain[0]) {
                let effort = proof.effort();
                let forced = self.state.widen(&mut proof, self.wants_facts);
                sound(self.state.assert(Gist::Argued(self.proofs.len() as u32), effort, forced))?;
                self.proofs.push(proof);
            }
        }
        Ok(self.proofs.len() - moves)
    }

    /// Takes the value from which most follows. Only a search could show that it is right.
    fn search(&mut self) -> Result<Round, Failure> {
        let state = &mut self.state;
        let goals = state.network.target.goals[self.reached..].iter().copied();
        let open = Vec::from_iter(goals.filter(|&goal| state.known.is_open(goal)));
        let (mark, mut best) = (state.mark(), (0, None));
        for &goal in open.iter().step_by(open.len().div_ceil(SEARCHED_PLACES).max(1)) {
            self.budget.check()?;
            state.assert(Gist::Given, 0, [goal]);
            state.spread(ENDLESS, Tier::WholeBoard);
            if state.known.now() > best.0 {
                best = (state.known.now(), Some(goal));
            }
            state.undo(mark);
        }
        sound(best.1.is_some() && state.assert(Gist::Search, effort::SEARCH, best.1))?;
        Ok(Round { effort: effort::SEARCH, moves: 1 })
    }
}

fn sound(holds: bool) -> Result<(), Failure> {
    let error = || {
        Diagnostic::new("internal error: a step goes against the solution")
            .hint("this is a fault in puz and not in the puzzle: please report it, with this file")
    };
    if holds { Ok(()) } else { Err(error().into()) }
}
