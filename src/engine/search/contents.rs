//! Reading back what a solver at its root holds, propagators aside.

use super::solver::Trigger;
use super::{Lit, Solver};

impl Solver {
    pub fn for_each_clause(&self, visit: &mut impl FnMut(&[Lit])) {
        if self.is_refuted {
            visit(&[Lit::FALSE]);
        }
        self.trail.lits.iter().for_each(|&lit| visit(&[lit]));
        for (span, cause) in self.triggers.spans.iter().zip(0..) {
            for trigger in &self.triggers.pool[span.range()] {
                if trigger.kind == Trigger::IMPLIES && cause < trigger.data {
                    visit(&[!Lit(cause), Lit(trigger.data)]);
                }
            }
        }
        let mut start = 0;
        while start < self.clauses.arena.len() {
            let lits = self.clauses.lits(start as u32);
            visit(lits);
            start += super::clauses::HEADER + lits.len();
        }
    }

    pub fn at_most_one_groups(&self) -> impl Iterator<Item = &[Lit]> {
        let mut rest = &self.groups[..];
        std::iter::from_fn(move || {
            let length = rest.split_off_first()?.index();
            rest.split_off(..length)
        })
    }
}
