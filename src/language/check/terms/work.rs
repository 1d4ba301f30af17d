//! Limits how long checking takes and how deeply expressions nest.
//!
//! The limits on depth count through calls, so they also bound the stack of every later phase.

use puz_base::budget::{Budget, Stop};
use puz_base::limits;
use puz_base::source::{Diagnostic, Sources, Span};

use crate::check::Checked;
use crate::syntax::tree::Name;

pub struct Work<'a> {
    budget: &'a Budget,
    steps: usize,
    allowed_steps: usize,
    /// Where the steps or the budget ran out, if they have.
    pub spent: Option<Diagnostic>,
    pub stop: Option<Stop>,
    now: Depth,
    /// The deepest point since the innermost definition under way began.
    deepest: Depth,
    /// The declarations that are being checked, one inside the next.
    open: Vec<Span>,
}

#[derive(Clone, Copy, Default)]
pub struct Depth {
    terms: usize,
    calls: usize,
}

impl Depth {
    fn max(self, other: Depth) -> Depth {
        Depth { terms: self.terms.max(other.terms), calls: self.calls.max(other.calls) }
    }
}

impl<'a> Work<'a> {
    pub fn new(sources: &Sources, budget: &'a Budget) -> Work<'a> {
        // Calls can multiply the work, and the limit is on that. A long file gets more steps.
        let written: usize = sources.files.iter().map(|file| file.text.len()).sum();
        let allowed_steps = limits::CHECKING_STEPS + written;
        let (now, deepest, open) = Default::default();
        Work { budget, steps: 0, allowed_steps, spent: None, stop: None, now, deepest, open }
    }

    #[inline(never)]
    pub fn spend(&mut self, steps: usize, span: Span) -> Checked<()> {
        let before = self.steps;
        self.steps += steps;
        if before >> 12 != self.steps >> 12 {
            self.stop = self.stop.or(self.budget.check().err());
        }
        if self.steps > self.allowed_steps || self.stop.is_some() {
            let limit = limits::CHECKING_STEPS;
            let message = format!("checking this is past the limit of {limit} steps");
            let hint = "a function is checked again for each list of types that it is called with";
            return Err(self.spent.get_or_insert(Diagnostic::at(span, message).hint(hint)).clone());
        }
        Ok(())
    }

    /// Notes that something here goes so much deeper.
    pub fn reach(&mut self, more: Depth, span: Span) -> Checked<()> {
        let (terms, calls) = (self.now.terms + more.terms, self.now.calls + more.calls);
        if calls > limits::CALL_DEPTH {
            return Err(too_deep("calls", limits::CALL_DEPTH, span));
        } else if terms > limits::EXPRESSION_DEPTH {
            return Err(too_deep("operations", limits::EXPRESSION_DEPTH, span));
        }
        self.deepest = self.deepest.max(Depth { terms, calls });
        Ok(())
    }

    #[inline(never)]
    pub fn descend(&mut self, terms: usize, span: Span) -> Checked<()> {
        self.spend(1, span)?;
        self.reach(Depth { terms, calls: 0 }, span)?;
        self.now.terms += terms;
        Ok(())
    }

    pub fn ascend(&mut self, terms: usize) {
        self.now.terms -= terms;
    }

    /// Begins to check a declaration, unless it is under way already.
    pub fn enter(&mut self, name: &Name, at: Span) -> Checked<()> {
        if self.open.contains(&name.span) {
            return Err(depends_on_itself(name, at));
        }
        self.reach(Depth { terms: 0, calls: 1 }, at)?;
        self.open.push(name.span);
        self.now.calls += 1;
        Ok(())
    }

    pub fn leave(&mut self) {
        self.now.calls -= 1;
        self.open.pop();
    }

    /// Begins to measure a definition's depth. The result goes to `end_measuring`.
    pub fn begin_measuring(&mut self) -> Depth {
        std::mem::replace(&mut self.deepest, self.now)
    }

    /// How much deeper than here the definition went.
    pub fn end_measuring(&mut self, outer: Depth) -> Depth {
        let (deepest, now) = (self.deepest, self.now);
        self.deepest = deepest.max(outer);
        Depth { terms: deepest.terms - now.terms, calls: deepest.calls - now.calls }
    }
}

#[cold]
fn too_deep(what: &str, limit: usize, span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("this is past the limit of {limit} {what}, one inside the next"))
}

#[cold]
fn depends_on_itself(name: &Name, at: Span) -> Diagnostic {
    Diagnostic::at(at, format!("`{}` depends on itself", name.text))
        .related(name.span, "it is declared here")
        .hint("there is no recursion: use `every`, `for` or `group` to go through many things")
}
