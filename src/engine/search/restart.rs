//! When to start the search afresh.
//!
//! Spells of two kinds take turns, ever longer. A focused one restarts as soon as the learnt
//! clauses get worse, which suits proofs. A stable one seldom restarts, which suits finding solutions.

const FIRST_SPELL: u64 = 1000;
const STABLE_UNIT: u64 = 256;
const LEAST_FOCUSED_RUN: u64 = 20;

#[derive(Default)]
pub struct Restarts {
    /// Whether the first spell is a stable one.
    pub is_swapped: bool,
    spells: u64,
    conflicts_in_spell: u64,
    conflicts_in_run: u64,
    stable_runs: u64,
    conflicts: u64,
    /// Moving averages of how many levels a learnt clause spans.
    recent: f32,
    usual: f32,
}

impl Restarts {
    pub fn is_stable(&self) -> bool {
        (self.spells % 2 == 1) != self.is_swapped
    }

    pub fn record(&mut self, levels: u32) {
        self.conflicts += 1;
        self.conflicts_in_spell += 1;
        self.conflicts_in_run += 1;
        self.recent += (levels as f32 - self.recent) / self.conflicts.min(32) as f32;
        self.usual += (levels as f32 - self.usual) / self.conflicts.min(8192) as f32;
    }

    /// Whether to restart now; if so, the caller must.
    pub fn is_due(&mut self) -> bool {
        if self.conflicts_in_spell >= FIRST_SPELL * (self.spells / 2 + 1).pow(2) {
            self.spells += 1;
            self.conflicts_in_spell = 0;
        } else if self.is_stable() {
            if self.conflicts_in_run < STABLE_UNIT * luby(self.stable_runs + 1) {
                return false;
            }
            self.stable_runs += 1;
        } else if self.conflicts_in_run < LEAST_FOCUSED_RUN || self.recent < 1.1 * self.usual {
            return false;
        }
        self.conflicts_in_run = 0;
        true
    }
}

/// 1, 1, 2, 1, 1, 2, 4, … counting from 1.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}
