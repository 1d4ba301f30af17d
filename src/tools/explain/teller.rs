//! Tells the moves of a solve as steps.
//!
//! A move that settles a part of the answer is told when it is made. One that only rules something
//! out is told when a later step first needs it, or never. Bookkeeping, and whatever is about a
//! helper layer, is folded into the steps that rest on it.

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_base::source::Failure;
use puz_language::board::{Place, Value};
use puz_language::program::{Role, RuleId};
use puz_language::puzzle::Puzzle;
use puz_solver::lower::search::Outcome;
use puz_solver::model::{Bit, Cause, Node, Origin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::difficulty::Rating;
use super::model::Grounding;
use super::path::{Step, Technique};
use super::reasoner::Reasoner;
use super::vocabulary::Vocabulary;
use super::{Fact, patterns};
use crate::deduce::{Climb, Gist, Ladder, Network, Proof};
use crate::unknown::Question;

/// The work after which a move is told although nothing has come of it yet.
const LONGEST_SILENCE: u64 = 60_000_000;
/// A search names the instances that it needs if the model and the search are no larger than this.
const MOST_NODES_SEARCHED: usize = 20_000;
const MOST_CONFLICTS: u64 = 300;

/// A step, still in bits.
#[derive(Default)]
struct Draft {
    causes: Vec<usize>,
    facts: Vec<Bit>,
    leading: Vec<u32>,
    others: Vec<u32>,
    needs_all_rules: bool,
    givens: Vec<Bit>,
    sites: Vec<Place>,
    /// The hardest of its causes, and of those that are folded into it.
    hardest: usize,
    /// Facts still to account for, each with when it was used and whether the argument is about it.
    pending: Vec<(Bit, usize, bool)>,
}

pub struct Teller<'a> {
    puzzle: &'a Puzzle,
    grounding: &'a Grounding,
    network: &'a Network<'a>,
    budget: &'a Budget,
    pub ladder: Ladder<'a>,
    pub vocabulary: Vocabulary<'a>,
    pub steps: Vec<Step>,
    pub rating: Rating,
    /// Whether a step by search looks for the instances that it needs, or just names every rule.
    pub narrows_searches: bool,
    searcher: Option<Reasoner<'a>>,
    /// By cause: whether it has been told, and how many moves were open beside it.
    is_told: Vec<bool>,
    open: Vec<usize>,
}

impl<'a> Teller<'a> {
    pub fn new(
        puzzle: &'a Puzzle,
        grounding: &'a Grounding,
        network: &'a Network<'a>,
        budget: &'a Budget,
    ) -> Result<Self, Failure> {
        Ok(Teller {
            puzzle,
            grounding,
            network,
            budget,
            ladder: Ladder::new(network, true, budget)?,
            vocabulary: Vocabulary::new(puzzle, network),
            steps: Vec::new(),
            rating: Rating::default(),
            narrows_searches: true,
            searcher: None,
            is_told: Vec::new(),
            open: Vec::new(),
        })
    }

    /// What the clues simply state.
    pub fn stated(&self) -> Vec<Fact> {
        let stated =
            self.ladder.state.causes.list.iter().filter(|cause| cause.gist == Gist::Stated);
        let facts = stated.flat_map(|cause| &self.ladder.state.known.trail[cause.forced.clone()]);
        self.facts(facts.map(|fact| fact.0))
    }

    /// Adds steps until they are enough. Gives whether they go all the way.
    pub fn tell(&mut self, are_enough: impl Fn(&[Step]) -> bool) -> Result<bool, Failure> {
        let (mut silent_since, mut first_untold) = (self.ladder.state.work, None);
        loop {
            if are_enough(&self.steps) && !self.ladder.is_solved() {
                return Ok(false);
            }
            let round =
                if let Climb::Round(it) = self.ladder.climb(u32::MAX)? { Some(it) } else { None };
            let (first, told) = (self.is_told.len(), self.steps.len());
            let causes = &self.ladder.state.causes.list[first..];
            self.is_told
                .extend(causes.iter().map(|it| matches!(it.gist, Gist::Given | Gist::Stated)));
            self.open.resize(self.is_told.len(), round.map_or(1, |round| round.moves));
            round.into_iter().for_each(|round| self.rating.add(round));
            for draft in self.drafts_since(first)? {
                if are_enough(&self.steps) {
                    return Ok(false);
                }
                self.add_with_grounds(draft)?;
            }
            if round.is_none() {
                return Ok(true);
            }
            let is_worth_telling = |&cause: &usize| {
                !self.is_told[cause] && self.forced(cause).any(|fact| self.is_spoken(fact))
            };
            first_untold =
                first_untold.or_else(|| (first..self.is_told.len()).find(is_worth_telling));
            if self.steps.len() == told
                && self.ladder.state.work > silent_since + LONGEST_SILENCE
                && let Some(cause) = first_untold
            {
                let draft = self.draft(vec![cause])?;
                self.add_with_grounds(draft)?;
            }
            if self.steps.len() > told {
                (silent_since, first_untold) = (self.ladder.state.work, None);
            }
        }
    }

    /// The instances of rules that a contradiction is about.
    pub fn rules_of(&mut self, proof: &Proof) -> Result<Vec<Origin>, Stop> {
        let mut draft = Draft::default();
        cite_proof(self.network, proof, (self.ladder.state.known.now(), true), &mut draft);
        self.account(&mut draft)?;
        let cited = if draft.leading.is_empty() { &draft.others } else { &draft.leading };
        Ok(cited.iter().map(|&it| self.network.instances[it as usize].clone()).collect())
    }

    fn forced(&self, cause: usize) -> impl Iterator<Item = Bit> {
        let state = &self.ladder.state;
        state.known.trail[state.causes.list[cause].forced.clone()].iter().map(|fact| fact.0)
    }

    fn facts(&self, bits: impl IntoIterator<Item = Bit>) -> Vec<Fact> {
        let known = &self.ladder.state.known;
        bits.into_iter().filter_map(|bit| self.vocabulary.fact(bit, known)).collect()
    }

    /// Whether a known fact is one that steps speak of, and not one that they fold in.
    fn is_spoken(&self, fact: Bit) -> bool {
        let (state, vocabulary) = (&self.ladder.state, &self.vocabulary);
        let cause = &state.causes.list[state.known.cause_of(fact)];
        match cause.is_free && cause.gist != Gist::Stated {
            true => vocabulary.is_written(fact, &state.known),
            false => vocabulary.fact(fact, &state.known).is_some(),
        }
    }

    /// The new moves that settle something. Those of one instance are one, and those of one pattern
    /// stand together.
    fn drafts_since(&mut self, first: usize) -> Result<Vec<Draft>, Stop> {
        let (mut drafts, mut of_instances) = (Vec::<Draft>::new(), FxHashMap::default());
        for cause in first..self.is_told.len() {
            let state = &self.ladder.state;
            let is_written = |fact| self.vocabulary.is_written(fact, &state.known);
            if self.is_told[cause] || !self.forced(cause).any(is_written) {
                continue;
            }
            self.budget.check()?;
            let (gist, time) = (state.causes.list[cause].gist, state.causes.list[cause].time);
            let draft = self.draft(vec![cause])?;
            let is_placed = |&instance: &u32| {
                let Origin { cause, places } = &self.network.instances[instance as usize];
                !places.is_empty() || matches!(cause, Cause::Rule { mark: Some(_), .. })
            };
            let mut at = drafts.len();
            if matches!(gist, Gist::Forced | Gist::Plain | Gist::Full)
                && draft.leading.iter().any(is_placed)
            {
                at = *of_instances.entry((time, draft.leading.clone())).or_insert(at);
            }
            match drafts.get_mut(at) {
                Some(earlier) => (earlier.causes.push(cause), earlier.facts.clear()).0,
                None => drafts.push(draft),
            }
        }
        let mut ranks = FxHashMap::default();
        drafts.order_by_key(|draft| {
            let rule = |&instance: &u32| match self.network.instances[instance as usize].cause {
                Cause::Rule { rule, .. } => Some(rule),
                _ => None,
            };
            let next = ranks.len();
            *ranks.entry(Vec::from_iter(draft.leading.iter().map(rule))).or_insert(next)
        });
        Ok(drafts)
    }

    /// Adds a step, after those that it rests on and that haven't been told.
    fn add_with_grounds(&mut self, mut draft: Draft) -> Result<(), Stop> {
        if draft.facts.is_empty() || draft.causes.iter().any(|&cause| self.is_told[cause]) {
            draft.causes.retain(|&cause| !self.is_told[cause]);
            if draft.causes.is_empty() {
                return Ok(());
            }
            draft = self.draft(draft.causes)?;
        }
        let mut stack = vec![draft];
        while let Some(draft) = stack.pop() {
            self.budget.check()?;
            let causes = draft.givens.iter().map(|&fact| self.ladder.state.known.cause_of(fact));
            match causes.filter(|&cause| !self.is_told[cause]).min() {
                Some(cause) => stack.extend([draft, self.draft(vec![cause])?]),
                None => {
                    draft.causes.iter().for_each(|&cause| self.is_told[cause] = true);
                    self.steps.push(self.step(draft));
                }
            }
        }
        Ok(())
    }

    fn draft(&mut self, causes: Vec<usize>) -> Result<Draft, Stop> {
        let facts = causes.iter().flat_map(|&cause| self.forced(cause));
        let facts = Vec::from_iter(facts.filter(|&fact| self.is_spoken(fact)));
        let mut draft = Draft { hardest: causes[0], causes, ..Draft::default() };
        let mut unfolded = FxHashSet::default();
        for &fact in &facts {
            let whole = self.vocabulary.whole_number(fact, &self.ladder.state.known);
            for fact in whole.map_or(vec![fact], |(_, digits)| digits) {
                self.unfold(fact, true, &mut unfolded, &mut draft)?;
            }
        }
        draft.facts = facts;
        self.account(&mut draft)?;
        Ok(draft)
    }

    /// Makes each pending fact a given, or else folds in what it follows from.
    fn account(&mut self, draft: &mut Draft) -> Result<(), Stop> {
        let (mut seen, mut unfolded) = (FxHashSet::default(), FxHashSet::default());
        while let Some((fact, time, is_leading)) = draft.pending.pop() {
            let fact = self.vocabulary.plainest(fact, time, &self.ladder.state.known);
            if fact == Bit::TRUE || !seen.insert(fact) {
            } else if self.is_spoken(fact) {
                draft.givens.push(fact);
            } else {
                // A statement about a graph, or a gate, is a part of the instance that uses it.
                let is_part = !matches!(
                    self.network.model.nodes[fact.node()],
                    Node::Input | Node::Together(..)
                );
                self.unfold(fact, is_leading && is_part, &mut unfolded, draft)?;
            }
        }
        for cited in [&mut draft.leading, &mut draft.others] {
            cited.sort_unstable();
            cited.dedup();
        }
        draft.others.retain(|it| draft.leading.binary_search(it).is_err());
        draft.givens.order_by_key(|fact| fact.node());
        draft.sites.sort_unstable();
        draft.sites.dedup();
        Ok(())
    }

    /// Adds the instances and the facts that a fact follows from. Causes whose reason is the same
    /// for all their facts are `unfolded` once.
    fn unfold(
        &mut self,
        fact: Bit,
        is_leading: bool,
        unfolded: &mut FxHashSet<usize>,
        draft: &mut Draft,
    ) -> Result<(), Stop> {
        let state = &self.ladder.state;
        let number = state.known.cause_of(fact);
        let cause = &state.causes.list[number];
        let weight = |at: usize| (!state.causes.list[at].is_free, state.causes.list[at].effort);
        if weight(number) > weight(draft.hardest) {
            draft.hardest = number;
        }
        let has_one_reason = !cause.reason.is_empty() || matches!(cause.gist, Gist::Argued(_));
        match cause.gist {
            _ if has_one_reason && !unfolded.insert(number) => {}
            Gist::Search => self.cite_search(fact, draft)?,
            Gist::Argued(proof) => {
                let proof = &self.ladder.proofs[proof as usize];
                cite_proof(self.network, proof, (cause.time, is_leading), draft)
            }
            _ => {
                cite(self.network, cause.factor, is_leading, draft);
                let mut reason = Vec::new();
                state.reason(number, fact, (usize::MAX, true), &mut reason);
                draft.pending.extend(reason.into_iter().map(|fact| (fact, cause.time, is_leading)));
            }
        }
        Ok(())
    }

    /// The puzzle has one solution, so all its rules force any fact of it. A short search may show
    /// that fewer do.
    fn cite_search(&mut self, fact: Bit, draft: &mut Draft) -> Result<(), Stop> {
        let (model, known) = (self.network.model, &self.ladder.state.known);
        let size = model.nodes.len() + model.constraints.len();
        if self.narrows_searches && self.searcher.is_none() && size <= MOST_NODES_SEARCHED {
            self.searcher = Some(Reasoner::new(self.puzzle, self.grounding, self.budget)?);
        }
        if let Some(Reasoner { search, selectors, .. }) = &mut self.searcher {
            let time = known.time_of(fact);
            let earlier = known.trail[..time].iter().map(|fact| fact.0);
            let earlier = earlier.filter(|&fact| self.vocabulary.is_written(fact, known));
            let assumed = Vec::from_iter(earlier.chain([!fact]).chain(selectors.iter().copied()));
            if search.solve(&assumed, self.budget, Some(MOST_CONFLICTS))? == Outcome::Unsatisfiable
            {
                for bit in search.core().into_iter().filter(|&bit| bit != !fact) {
                    match search.origin_of(bit) {
                        Some(origin) => {
                            draft.leading.push(self.network.instance_of[origin.index()])
                        }
                        None => draft.pending.push((bit, time, false)),
                    }
                }
                return Ok(());
            }
        }
        draft.needs_all_rules = true;
        Ok(())
    }

    fn step(&self, draft: Draft) -> Step {
        let (state, program) = (&self.ladder.state, &self.puzzle.program);
        let (own, hardest) =
            (&state.causes.list[draft.causes[0]], &state.causes.list[draft.hardest]);
        let proof_of = |gist| match gist {
            Gist::Argued(proof) => Some(&self.ladder.proofs[proof as usize]),
            _ => None,
        };
        let whole =
            |rule| Origin { cause: Cause::Rule { rule, mark: None }, places: Default::default() };
        let instance = |&instance: &u32| self.network.instances[instance as usize].clone();
        let (rules, leading) = if draft.needs_all_rules {
            let all = (0..).map(RuleId).zip(&program.rules).filter(|it| it.1.role == Role::Rule);
            let has_marks = |kind| self.puzzle.board.marks.iter().any(|mark| mark.kind == kind);
            let all = Vec::from_iter(
                all.filter(|it| it.1.mark.is_none_or(has_marks)).map(|it| whole(it.0)),
            );
            (all.clone(), all.len())
        } else {
            let built_in = self.grounding.built_in.iter().copied().map(whole);
            let cited = draft.leading.iter().chain(&draft.others).map(instance);
            (cited.chain(built_in).collect(), draft.leading.len())
        };
        let focus =
            proof_of(own.gist).map_or(&state.causes.bits[own.focus.clone()], |it| &it.chain);
        let is_of_graph = matches!(
            hardest.gist,
            Gist::OutOfReach | Gist::Full | Gist::Apart | Gist::OneWay | Gist::Cut
        );
        let mut step = Step {
            facts: self.facts(draft.facts.iter().copied()),
            technique: Technique::Direct,
            gist: if is_of_graph && matches!(own.gist, Gist::Plain | Gist::Forced) {
                hardest.gist
            } else {
                own.gist
            },
            effort: hardest.effort,
            open: self.open[draft.hardest.min(self.open.len() - 1)],
            rules,
            leading,
            givens: self.facts(draft.givens),
            sites: draft.sites,
            focus: self.facts(focus.iter().copied()),
            is_chain: proof_of(own.gist).is_some_and(|proof| {
                proof.cases == 1 && self.vocabulary.fact(proof.chain[0], &state.known).is_some()
            }),
            candidates: self.candidates(draft.facts.iter().chain(focus), own.forced.end),
            name: None,
        };
        let links =
            proof_of(hardest.gist).map(|it| it.links.iter().filter(|link| link.1 > 0).count());
        step.technique = match (hardest.gist, links, step.instances()) {
            (Gist::Search, ..) => Technique::Search,
            (Gist::Remainder | Gist::Spaced, ..) => Technique::Overlap,
            (_, None, _) | (_, Some(..=1), _) | (_, Some(..=3), 1) => Technique::Direct,
            (_, Some(..=5), ..=3) => Technique::Overlap,
            _ => Technique::Supposition,
        };
        step.name = patterns::name(self.puzzle, &step);
        step
    }

    /// The values that the cells of some bits had left at a time, where those are several.
    fn candidates<'b>(
        &self,
        bits: impl Iterator<Item = &'b Bit>,
        time: usize,
    ) -> Vec<(Place, Vec<Value>)> {
        let mut candidates: Vec<(Place, Vec<Value>)> = Vec::new();
        let known = &self.ladder.state.known;
        for &bit in bits.filter(|bit| self.network.integer_of[bit.node()].is_some()) {
            if let Some(unknown) = self.vocabulary.unknown(bit)
                && let Question::Value(Some(place)) = unknown.question
                && candidates.iter().all(|it| it.0 != place)
                && !unknown.options.iter().any(|it| known.was_true(it.0, time))
            {
                let left = unknown.options.iter().filter(|it| !known.was_true(!it.0, time));
                candidates.push((place, left.map(|it| it.1.clone()).collect()));
            }
        }
        candidates
    }
}

fn cite(network: &Network, factor: u32, is_leading: bool, draft: &mut Draft) {
    let (instances, absorbed, site) = network.source(factor);
    draft.others.extend_from_slice(absorbed);
    let cited = if is_leading { &mut draft.leading } else { &mut draft.others };
    cited.extend_from_slice(instances);
    draft.sites.extend(site.filter(|_| is_leading));
}

fn cite_proof(
    network: &Network,
    proof: &Proof,
    (time, is_leading): (usize, bool),
    draft: &mut Draft,
) {
    proof.links.iter().for_each(|link| cite(network, link.0, is_leading, draft));
    draft.pending.extend(proof.facts.iter().map(|&fact| (fact, time, is_leading)));
}
