//! Finds a solution that grants as many of some wishes as it can, the earlier ones first.
//!
//! Wishes are soft assumptions, taken a batch at a time. While a batch is unsatisfiable, the last
//! wish of the unsatisfiable core is dropped.

use puz_base::budget::{Budget, Stop};
use puz_solver::lower::search::{Outcome, Search};
use puz_solver::model::Bit;

/// For a batch of wishes, and for finding any solution at all.
const FEW_CONFLICTS: Option<u64> = Some(60);
const MANY_CONFLICTS: Option<u64> = Some(6000);
/// After this many searches that came to no end, further wishes are passed over.
const MOST_UNDECIDED: usize = 10;

pub struct Wisher<'s, 'm> {
    pub search: &'s mut Search<'m>,
    budget: &'s Budget,
    granted: Vec<Bit>,
    /// By node: whether propagation from what is granted decides it.
    is_settled: Vec<bool>,
    /// Satisfied once the search's last solution has all that is granted.
    outcome: Option<Outcome>,
    undecided: usize,
}

impl<'s, 'm> Wisher<'s, 'm> {
    pub fn new(
        search: &'s mut Search<'m>,
        demands: Vec<Bit>,
        budget: &'s Budget,
    ) -> Result<Self, Stop> {
        let (granted, is_settled) = (demands, vec![true]);
        let mut wisher =
            Wisher { search, budget, granted, is_settled, outcome: None, undecided: 0 };
        wisher.propagate()?;
        Ok(wisher)
    }

    /// Whether an input may still go either way, as far as propagation tells.
    pub fn is_open(&self, input: Bit) -> bool {
        self.is_settled.get(input.node()) != Some(&true)
    }

    pub fn wish(&mut self, mut wishes: Vec<Bit>) -> Result<(), Stop> {
        let mut batch = 8 + wishes.len() / 8;
        wishes.retain(|&wish| self.is_open(wish));
        let mut dropped = 0;
        while !wishes.is_empty() && !self.has_failed() && self.undecided < MOST_UNDECIDED {
            self.budget.check()?;
            let taken = &wishes[..batch.min(wishes.len())];
            let assumptions = [&self.granted[..], taken].concat();
            match self.search.solve(&assumptions, self.budget, FEW_CONFLICTS)? {
                Outcome::Satisfied => {
                    wishes.drain(..taken.len());
                    (self.granted, self.outcome) = (assumptions, Some(Outcome::Satisfied));
                    batch *= if std::mem::take(&mut dropped) == 0 { 4 } else { 1 };
                    self.propagate()?;
                    wishes.retain(|&wish| self.is_open(wish));
                }
                Outcome::Unsatisfiable => {
                    let core = self.search.core();
                    match taken.iter().rposition(|wish| core.contains(wish)) {
                        Some(last) => _ = wishes.remove(last),
                        None => self.outcome = Some(Outcome::Unsatisfiable),
                    }
                    dropped += 1;
                    batch -= usize::from(batch > 8);
                }
                Outcome::Undecided => {
                    self.undecided += 1;
                    batch = taken.len() / 4;
                    if batch == 0 {
                        wishes.remove(0);
                        batch = 2;
                    }
                }
            }
        }
        Ok(())
    }

    /// If this is `Satisfied`, the search holds the solution.
    pub fn finish(self) -> Result<Outcome, Stop> {
        self.outcome
            .map_or_else(|| self.search.solve(&self.granted, self.budget, MANY_CONFLICTS), Ok)
    }

    fn has_failed(&self) -> bool {
        self.outcome == Some(Outcome::Unsatisfiable)
    }

    fn propagate(&mut self) -> Result<(), Stop> {
        let Some(implied) = self.search.implied(&self.granted)? else {
            self.outcome = Some(Outcome::Unsatisfiable);
            return Ok(());
        };
        let nodes = implied.last().map_or(0, |last| last.node() + 1);
        self.is_settled.resize(nodes.max(self.is_settled.len()), false);
        implied.into_iter().for_each(|bit| self.is_settled[bit.node()] = true);
        Ok(())
    }
}

/// The value of an input, or of a constant, in the search's last solution.
pub fn holds(search: &Search, bit: Bit) -> bool {
    bit.as_constant().unwrap_or_else(|| search.value(bit))
}
