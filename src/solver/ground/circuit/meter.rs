//! Counts the work of grounding and the size of the model, and stops at their limits.

use puz_base::budget::Budget;
use puz_base::limits;
use puz_base::source::{Diagnostic, Span};

use super::{Grounded, Halt};
use crate::model::Model;

const STEPS_BETWEEN_CHECKS: u64 = 8192;

pub struct Meter<'a> {
    pub budget: &'a Budget,
    /// Literals in nodes and constraints, beyond the few that each is assumed to have.
    pub long_literals: usize,
    pub steps: u64,
    next_check: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Meter { budget, long_literals: 0, steps: 0, next_check: 0 }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize, model: &Model, statement: Span) -> Grounded<()> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps >= self.next_check { self.check(model, statement) } else { Ok(()) }
    }

    #[cold]
    pub fn check(&mut self, model: &Model, statement: Span) -> Grounded<()> {
        self.next_check = self.steps.saturating_add(STEPS_BETWEEN_CHECKS);
        self.budget.check().map_err(|stop| Halt::Fatal(Box::new(stop.into())))?;
        let items = model.nodes.len() + model.constraints.len() + model.origins.len();
        if self.steps > limits::STEPS {
            Err(past_limit(statement, limits::STEPS as usize, "steps"))
        } else if 4 * items + self.long_literals > limits::LITERALS {
            Err(past_limit(statement, limits::LITERALS, "literals"))
        } else {
            Ok(())
        }
    }
}

pub fn past_limit(statement: Span, limit: usize, unit: &str) -> Halt {
    let millions = limit / 1_000_000;
    let message = format!("this takes the puzzle past the limit of {millions} million {unit}");
    Diagnostic::at(statement, message)
        .hint("speak of fewer places at a time, such as neighbours rather than all pairs")
        .into()
}
