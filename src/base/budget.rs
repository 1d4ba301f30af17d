//! The clock, the memory allowance and the stop switch that every phase obeys.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

/// Why work ended before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Time,
    Memory,
    #[serde(rename = "interrupt")]
    Interrupted,
}

/// What a piece of work may spend. Clones share their switches and their progress.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    switches: Vec<Arc<AtomicBool>>,
    progress: Arc<Progress>,
    heap: Option<Arc<HeapLimit>>,
    /// Bytes for learnt clauses and tables, which evict when they reach it.
    pub memory: usize,
    pub threads: usize,
}

/// What someone who waits is shown.
#[derive(Debug, Default)]
struct Progress {
    done: AtomicU64,
    /// One more than the rule's index, or 0.
    costliest: AtomicU32,
}

#[derive(Debug)]
struct HeapLimit {
    bytes: isize,
    /// Stopping frees memory. This keeps a later check from taking the stopped work for finished.
    was_passed: AtomicBool,
}

impl Default for Budget {
    fn default() -> Self {
        Budget {
            deadline: None,
            switches: Vec::new(),
            progress: Arc::default(),
            heap: None,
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

    /// This budget, but also ending once the process has more than `bytes` on its heap.
    pub fn with_heap_limit(self, bytes: usize) -> Budget {
        let bytes = bytes.try_into().unwrap_or(isize::MAX);
        Budget { heap: Some(Arc::new(HeapLimit { bytes, was_passed: false.into() })), ..self }
    }

    /// The time that is left, if there is a limit.
    pub fn remaining(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()))
    }

    /// Once it has failed, it always does. It reads the clock, so a hot loop asks only now and then.
    pub fn check(&self) -> Result<(), Stop> {
        if self.switches.iter().any(|switch| switch.load(Ordering::Relaxed)) {
            return Err(Stop::Interrupted);
        }
        if let Some(heap) = &self.heap
            && (crate::heap::allocated() > heap.bytes || heap.was_passed.load(Ordering::Relaxed))
        {
            heap.was_passed.store(true, Ordering::Relaxed);
            return Err(Stop::Memory);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Records work worth showing to someone who waits, such as solutions counted.
    pub fn advance(&self, amount: u64) {
        self.progress.done.fetch_add(amount, Ordering::Relaxed);
    }

    pub fn progress(&self) -> u64 {
        self.progress.done.load(Ordering::Relaxed)
    }

    /// Records which rule has cost the search most so far, by its index in the program.
    pub fn note_costliest(&self, rule: u32) {
        self.progress.costliest.store(rule.wrapping_add(1), Ordering::Relaxed);
    }

    pub fn forget_costliest(&self) {
        self.progress.costliest.store(0, Ordering::Relaxed);
    }

    pub fn costliest(&self) -> Option<u32> {
        self.progress.costliest.load(Ordering::Relaxed).checked_sub(1)
    }
}
