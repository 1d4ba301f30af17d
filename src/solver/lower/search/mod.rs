//! A model as clauses and propagators, and the questions that can then be asked of it.

mod accounts;
mod blocks;
mod congruence;
mod distinct;
mod gates;
mod graph;
mod implied;
mod integers;
mod lowering;
mod oracle;
mod pivot;
mod presolve;
mod sum;
mod taut;
#[cfg(test)]
pub(super) mod tests;

pub use implied::implied_sums;
use lowering::{Lowering, Wanted};
use puz_base::budget::{Budget, Stop};
use puz_engine::search::Lit;
pub use puz_engine::search::Outcome;
use puz_language::program::RuleId;

use crate::model::{Bit, Model, Node, OriginId};

/// The conflicts after which the search first looks for sums that deserve a totalizer.
const FIRST_TURN: u64 = 100;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Each origin holds only while its selector is assumed, and nothing mixes two origins.
    pub explaining: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub variables: usize,
    pub clauses: usize,
    pub propagators: usize,
    pub conflicts: u64,
    pub decisions: u64,
    /// The origins that have no encoding, and are only checked.
    pub oracles: Vec<OriginId>,
    /// The rules that cost most, each with its percentage.
    pub costliest: Vec<(RuleId, u32)>,
}

/// Called with the values of the inputs in a solution; answers whether to go on.
pub type Visitor<'a> = dyn FnMut(&dyn Fn(Bit) -> bool) -> bool + 'a;

pub struct Search<'m> {
    lowering: Lowering<'m>,
    /// The last assumptions, as they were given and as the solver knows them.
    assumed: Vec<(Bit, Lit)>,
}

impl<'m> Search<'m> {
    pub fn new(model: &'m Model, options: &Options, budget: &Budget) -> Result<Search<'m>, Stop> {
        let mut lowering = Lowering::new(model, options.explaining, budget);
        lowering.lower_model()?;
        Ok(Search { lowering, assumed: Vec::new() })
    }

    /// Looks for a solution in which the assumptions hold, for at most so many `conflicts`.
    pub fn solve(
        &mut self,
        assumptions: &[Bit],
        budget: &Budget,
        conflicts: Option<u64>,
    ) -> Result<Outcome, Stop> {
        let assumptions = self.assume(assumptions)?;
        self.solve_under(&assumptions, budget, conflicts)
    }

    /// The same, for a solution that is as like some `inputs` as it easily can be, but lacks one.
    pub fn solve_unlike(
        &mut self,
        inputs: &[Bit],
        assumptions: &[Bit],
        budget: &Budget,
        conflicts: Option<u64>,
    ) -> Result<Outcome, Stop> {
        let mut assumptions = self.assume(assumptions)?;
        let Lowering { solver, lits, .. } = &mut self.lowering;
        let differs = solver.fresh();
        solver.add_clause_from(inputs.iter().map(|&bit| !lits.input(bit)).chain([!differs]));
        inputs.iter().for_each(|&bit| solver.prefer(lits.input(bit)));
        assumptions.push(differs);
        let outcome = self.solve_under(&assumptions, budget, conflicts);
        self.lowering.solver.add_clause(&[!differs]);
        outcome
    }

    fn solve_under(
        &mut self,
        assumptions: &[Lit],
        budget: &Budget,
        conflicts: Option<u64>,
    ) -> Result<Outcome, Stop> {
        let (mut left, mut turn) = (conflicts.unwrap_or(u64::MAX), FIRST_TURN);
        while self.lowering.totalizers.has_deferred() {
            self.lowering.totalize_busy_sums()?;
            if left <= turn {
                break;
            }
            match self.lowering.solver.solve(assumptions, budget, Some(turn))? {
                Outcome::Undecided => (left, turn) = (left - turn, turn + turn / 2),
                outcome => return Ok(outcome),
            }
        }
        self.lowering.solver.solve(assumptions, budget, Some(left))
    }

    /// The value of an input in the last solution.
    pub fn value(&self, input: Bit) -> bool {
        self.lowering.solver.value(self.lowering.input(input))
    }

    /// Rules out the answer of the last solution for good, and looks for another.
    pub fn second_solution(
        &mut self,
        budget: &Budget,
        conflicts: Option<u64>,
    ) -> Result<Outcome, Stop> {
        self.exclude_answer();
        self.solve(&[], budget, conflicts)
    }

    /// Demands that some bit of the answer differ from the last solution.
    pub fn exclude_answer(&mut self) {
        let model = self.lowering.model;
        let mut is_answer = vec![false; model.nodes.len()];
        model.answer.iter().for_each(|bit| is_answer[bit.node()] = true);
        // An integer changes only by losing the value that it has.
        for integer in model.integers.iter().filter(|integer| integer.is_input) {
            if integer.equals.iter().any(|&bit| is_answer[bit.node()] && self.value(bit)) {
                let lost = integer.equals.iter().filter(|&&bit| !self.value(bit));
                lost.for_each(|bit| is_answer[bit.node()] = false);
            }
        }
        let answer = model.answer.iter().filter(|bit| is_answer[bit.node()]);
        let changes: Vec<Lit> =
            answer.map(|&bit| self.lowering.input(bit).negated_if(self.value(bit))).collect();
        self.lowering.solver.add_clause(&changes);
    }

    /// Visits one solution for each answer, and returns whether it got through them all.
    pub fn enumerate(
        &mut self,
        assumptions: &[Bit],
        budget: &Budget,
        visit: &mut Visitor,
    ) -> Result<bool, Stop> {
        // Only a plain search stops to improve its encodings.
        if self.lowering.totalizers.has_deferred() {
            self.solve(assumptions, budget, None)?;
        }
        let assumptions = self.assume(assumptions)?;
        let Lowering { model, solver, lits, .. } = &mut self.lowering;
        let shown: Vec<Lit> = model.answer.iter().map(|&bit| lits.input(bit)).collect();
        solver.enumerate(&shown, &assumptions, budget, &mut |trail| {
            visit(&|input| trail.is_true(lits.input(input)))
        })
    }

    /// The inputs, true or negated, that follow from the assumptions by propagation alone, those
    /// fixed at the root among them. `None` if the assumptions clash, and `core` then says which.
    pub fn implied(&mut self, assumptions: &[Bit]) -> Result<Option<Vec<Bit>>, Stop> {
        let assumptions = self.assume(assumptions)?;
        let Lowering { model, solver, lits, budget, .. } = &mut self.lowering;
        Ok(solver.assume(&assumptions, budget)?.map(|trail| {
            let inputs =
                (0..model.nodes.len()).filter(|&at| matches!(model.nodes[at], Node::Input));
            (inputs.map(Bit::of_node))
                .filter_map(|bit| Some(bit.negated_if(!trail.value(lits.input(bit))?)))
                .collect()
        }))
    }

    /// The assumptions behind a bit that `implied` has just returned.
    #[cfg(test)]
    pub fn why(&mut self, implied: Bit) -> Vec<Bit> {
        let lit = self.lowering.input(implied);
        let lits = self.lowering.solver.assumptions_behind(&[lit]);
        self.as_assumed(lits)
    }

    /// After `Unsatisfiable`, assumptions that can't hold together. There may be none.
    pub fn core(&self) -> Vec<Bit> {
        self.as_assumed(self.lowering.solver.core().to_vec())
    }

    pub fn add_clause(&mut self, bits: &[Bit]) -> Result<(), Stop> {
        self.lowering.clause(Lit::TRUE, bits.iter().copied());
        self.lowering.finish()
    }

    /// Has the search try this value of an input first.
    pub fn prefer(&mut self, input: Bit) {
        let lit = self.lowering.input(input);
        self.lowering.solver.prefer(lit);
    }

    /// Makes the search go another way than it would.
    pub fn vary(&mut self) {
        self.lowering.solver.vary();
    }

    /// The value that the bit is known by now to have in every solution.
    pub fn fixed(&self, bit: Bit) -> Option<bool> {
        self.lowering.fixed(bit)
    }

    /// When explaining, a bit beyond the model's own that switches the origin's constraints on.
    pub fn selector(&self, origin: OriginId) -> Bit {
        self.lowering.selector(origin)
    }

    pub fn origin_of(&self, selector: Bit) -> Option<OriginId> {
        let index = selector.node().checked_sub(self.lowering.model.nodes.len())?;
        Some(OriginId(index as u32))
    }

    pub fn statistics(&self) -> Statistics {
        let (counts, model) = (self.lowering.solver.counts(), self.lowering.model);
        Statistics {
            variables: counts.variables,
            clauses: counts.clauses,
            propagators: counts.propagators,
            conflicts: counts.conflicts,
            decisions: counts.decisions,
            costliest: self.lowering.costliest(),
            oracles: match model.oracles[..] {
                [] => Vec::new(),
                _ => super::cone::origins_using(
                    model,
                    |node| matches!(node, Node::Oracle(id) if self.lowering.only_checked.contains(id)),
                ),
            },
        }
    }

    fn assume(&mut self, bits: &[Bit]) -> Result<Vec<Lit>, Stop> {
        self.assumed = bits.iter().map(|&bit| (bit, self.lowering.implying(bit))).collect();
        self.lowering.finish()?;
        Ok(self.assumed.iter().map(|&(_, lit)| lit).collect())
    }

    /// One assumption for each of the literals, in the order that they were assumed.
    fn as_assumed(&self, lits: Vec<Lit>) -> Vec<Bit> {
        let mut lits: rustc_hash::FxHashSet<Lit> = lits.into_iter().collect();
        self.assumed.iter().filter(|(_, lit)| lits.remove(lit)).map(|&(bit, _)| bit).collect()
    }
}
