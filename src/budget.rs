//! The clock, the memory allowance and the stop switch that every phase obeys.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

/// Why work ended before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Time,
    Memory,
    Interrupted,
}

/// What a piece of work may spend. Clones share their switches and their progress.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    switches: Vec<Arc<AtomicBool>>,
    progress: Arc<AtomicU64>,
    /// Bytes for learnt clauses and tables, which evict when they reach it.
    pub memory: usize,
    pub threads: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Budget {
            deadline: None,
            switches: Vec::new(),
            progress: Arc::default(),
            memory: i32::MAX as usize,
            threads: 1,
        }
    }
}

impl Budget {
    /// This budget, but ending `time` from now at the latest.
    pub fn within(&self, time: Duration) -> Budget {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        Budget { deadline, ..self.clone() }
    }

    /// This budget, but also ending when `switch` is set.
    pub fn until(&self, switch: Arc<AtomicBool>) -> Budget {
        let mut budget = self.clone();
        budget.switches.push(switch);
        budget
    }

    /// Reads the clock, so a hot loop asks only now and then.
    pub fn check(&self) -> Result<(), Stop> {
        if self.switches.iter().any(|switch| switch.load(Ordering::Relaxed)) {
            return Err(Stop::Interrupted);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Records work worth showing to someone who waits, such as solutions counted.
    pub fn advance(&self, amount: u64) {
        self.progress.fetch_add(amount, Ordering::Relaxed);
    }

    pub fn progress(&self) -> u64 {
        self.progress.load(Ordering::Relaxed)
    }
}
