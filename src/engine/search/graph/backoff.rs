//! Rations a pass over a whole graph. It waits ever longer while it finds nothing, until it takes
//! only a small share of the search's work.

use crate::search::Trail;

#[derive(Clone)]
pub struct Backoff {
    /// A pass waits for this many times its own work to be done elsewhere.
    patience: u64,
    most_patience: u64,
    /// The solver's work before which no pass runs.
    resume_at: u64,
}

impl Backoff {
    pub fn new(most_patience: u64) -> Backoff {
        Backoff { patience: 0, most_patience, resume_at: 0 }
    }

    pub fn is_waiting(&self, trail: &Trail) -> bool {
        trail.work() < self.resume_at
    }

    /// After a pass that found a conflict, the next runs at once.
    pub fn reset(&mut self) {
        self.patience = 0;
    }

    /// Notes a pass that took so much `work`, and found no conflict.
    pub fn wait(&mut self, has_implied: bool, work: usize, trail: &Trail) {
        if !has_implied {
            self.patience = (2 * self.patience + 1).min(self.most_patience);
        }
        self.resume_at = trail.work() + self.patience * work as u64;
    }
}
