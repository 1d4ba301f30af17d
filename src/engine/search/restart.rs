//! Restarts: when the search drops its decisions, keeping what it has learnt.
//!
//! Two restart modes take turns, for ever more conflicts, as in CaDiCaL. The focused mode restarts
//! as soon as the LBD of recent learnt clauses rises above its long-run average (as in Glucose),
//! which suits proofs. The stable mode restarts seldom, by the Luby sequence, which suits finding
//! solutions. The search asks before each decision.

const FIRST_MODE_LENGTH: u64 = 1000;
const STABLE_UNIT: u64 = 256;
const LEAST_FOCUSED_RUN: u64 = 20;

#[derive(Default)]
pub struct Restarts {
    /// Whether the first mode is the stable one.
    pub is_swapped: bool,
    /// Whether the stable mode gets no turns.
    pub stays_focused: bool,
    mode_switches: u64,
    conflicts_in_mode: u64,
    conflicts_in_run: u64,
    stable_runs: u64,
    conflicts: u64,
    /// Moving averages of the LBD of learnt clauses, a fast and a slow one.
    recent: f32,
    usual: f32,
}

impl Restarts {
    pub fn for_proof() -> Restarts {
        Restarts { stays_focused: true, ..Restarts::default() }
    }

    /// Whether decisions take the target phases, and not the saved ones.
    pub fn follows_target(&self) -> bool {
        self.is_stable() || self.stays_focused && self.conflicts > 0
    }

    pub fn is_stable(&self) -> bool {
        !self.stays_focused && (self.mode_switches % 2 == 1) != self.is_swapped
    }

    /// How much of its activity a variable keeps at each conflict.
    pub fn decay(&self) -> f32 {
        match (self.stays_focused, self.is_stable()) {
            (true, _) => 0.98,
            (_, true) => 0.95,
            _ => 0.92,
        }
    }

    pub fn record(&mut self, lbd: u32) {
        self.conflicts += 1;
        self.conflicts_in_mode += 1;
        self.conflicts_in_run += 1;
        self.recent += (lbd as f32 - self.recent) / self.conflicts.min(32) as f32;
        self.usual += (lbd as f32 - self.usual) / self.conflicts.min(8192) as f32;
    }

    /// Whether to restart now; if so, the caller must.
    pub fn is_due(&mut self) -> bool {
        if self.conflicts_in_mode >= FIRST_MODE_LENGTH * (self.mode_switches / 2 + 1).pow(2) {
            self.mode_switches += 1;
            self.conflicts_in_mode = 0;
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
