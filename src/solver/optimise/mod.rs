//! Replaces rules, and then a model, by others that mean the same and are quicker to solve.
//!
//! Each `Rewrite` declares what it preserves, and each caller what it needs preserved. An
//! `Optimiser` holds the two against each other, and keeps the list of the rewrites that were made.

pub mod rewrite;
pub(crate) mod simplify;

use puz_language::program::RuleId;
pub use simplify::simplify;

/// What stays the same when a rewrite is made. The verdict (none, one or several) always does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preserves {
    /// The set of solutions on the answer's layers.
    pub solutions: bool,
    /// Each instance of each rule by itself: leaving out its constraints leaves out nothing else.
    pub instances: bool,
    /// Independence from the clues: the result is still right when givens are added afterwards.
    pub any_clues: bool,
}

impl Preserves {
    /// Enough to solve.
    pub const VERDICT: Self = Preserves { solutions: false, instances: false, any_clues: false };
    /// Enough to count, to list solutions and to find candidates.
    pub const SOLUTIONS: Self = Preserves { solutions: true, ..Self::VERDICT };
    /// Enough to explain, and to name the rules that clash.
    pub const INSTANCES: Self = Preserves { instances: true, ..Self::SOLUTIONS };
    /// Enough to use one model for many sets of clues.
    pub const ANY_CLUES: Self = Preserves { any_clues: true, ..Self::SOLUTIONS };
    pub const EVERYTHING: Self = Preserves { solutions: true, instances: true, any_clues: true };

    pub fn includes(self, needed: Preserves) -> bool {
        self.solutions >= needed.solutions
            && self.instances >= needed.instances
            && self.any_clues >= needed.any_clues
    }
}

impl Default for Preserves {
    fn default() -> Preserves {
        Preserves::EVERYTHING
    }
}

/// One equivalence. The file that defines it says why it is sound.
#[derive(Debug, PartialEq, Eq)]
pub struct Rewrite {
    /// A few words with hyphens between them.
    pub name: &'static str,
    /// What it does, in a phrase for a setter.
    pub summary: &'static str,
    pub preserves: Preserves,
}

/// A rewrite that was made, and how often.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Applied {
    pub rewrite: &'static Rewrite,
    /// The rules that it came from, as the setter wrote them. There may be none.
    pub rules: Vec<RuleId>,
    pub times: usize,
}

/// Decides which rewrites may be made, and lists those that were. The default preserves everything.
#[derive(Clone, Debug, Default)]
pub struct Optimiser {
    needs: Preserves,
    is_off: bool,
    lists_parts: bool,
    applied: Vec<Applied>,
}

impl Optimiser {
    pub fn preserving(needs: Preserves) -> Optimiser {
        Optimiser { needs, ..Optimiser::default() }
    }

    /// Leaves the rules as they were written.
    pub fn off() -> Optimiser {
        Optimiser::preserving(Preserves::SOLUTIONS).only_if(false)
    }

    /// This optimiser, turned off unless `is_wanted`.
    pub fn only_if(self, is_wanted: bool) -> Optimiser {
        Optimiser { is_off: self.is_off || !is_wanted, ..self }
    }

    /// This optimiser, for a caller that can speak of an answer's tiling by placements or by walls.
    pub fn listing_parts(self) -> Optimiser {
        Optimiser { lists_parts: true, ..self }
    }

    pub fn needs(&self) -> Preserves {
        self.needs
    }

    pub fn allows(&self, rewrite: &Rewrite) -> bool {
        !self.is_off && rewrite.preserves.includes(self.needs)
    }

    /// Whether `rewrite` is allowed. If so, it is recorded as made.
    pub fn take(&mut self, rewrite: &'static Rewrite, rule: Option<RuleId>) -> bool {
        self.allows(rewrite) && {
            self.record(rewrite, rule);
            true
        }
    }

    pub fn is_off(&self) -> bool {
        self.is_off
    }

    pub fn record(&mut self, rewrite: &'static Rewrite, rule: Option<RuleId>) {
        let known = self.applied.iter().position(|applied| applied.rewrite.name == rewrite.name);
        let index = known.unwrap_or_else(|| {
            self.applied.push(Applied { rewrite, rules: Vec::new(), times: 0 });
            self.applied.len() - 1
        });
        let applied = &mut self.applied[index];
        applied.times += 1;
        if let Some(rule) = rule.filter(|rule| !applied.rules.contains(rule)) {
            applied.rules.push(rule);
        }
    }

    /// In the order in which each was first made.
    pub fn applied(&self) -> &[Applied] {
        &self.applied
    }
}
