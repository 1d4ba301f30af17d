//! What every request may be given: limits, parameters and the choice of method.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use puz_base::budget::Budget;
use puz_language::puzzle::Puzzle;
use puz_tools::solve;
use serde::Deserialize;

use super::{Engine, InputFormat, Lemmas};

const USUAL_MEMORY: u64 = 4 << 30;
/// Below this not even a small puzzle is sure to load.
const LEAST_HEAP: usize = 32 << 20;

/// How to load a puzzle and work on it.
///
/// ```
/// let mut options = puz::Options::default();
/// options.timeout = Some(std::time::Duration::from_secs(10));
/// options.parameters.push(("stars".into(), "2".into()));
/// options.engine = "search".parse().unwrap();
/// ```
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// How long each call may take for each puzzle. By default there is no limit.
    #[serde(skip)]
    pub timeout: Option<Duration>,
    /// How many threads may work. By default only the caller's does.
    pub threads: usize,
    /// Bytes of memory, of which learnt clauses and tables take at most half. The default is 4 GB.
    pub memory: Option<usize>,
    /// The number of solutions at which a count stops, unless its request has a limit.
    pub limit: Option<u64>,
    /// Names of the rules' parameters with values, which win over what the text says.
    pub parameters: Vec<(String, String)>,
    /// The names and texts of the files that `use "…"` may name.
    pub files: Vec<(String, String)>,
    /// The format of the input, where its content doesn't tell.
    pub from: Option<InputFormat>,
    /// The genre or the file whose rules grids in plain text follow, in place of `sudoku`.
    pub rules: Option<String>,
    /// Which engine solves.
    pub engine: Engine,
    /// Whether a user's lemmas are proved before they are used, which is the default.
    pub lemmas: Lemmas,
    /// Whether rules are rewritten to forms that are quicker to solve, which is the default.
    pub optimise: bool,
    /// Whether to give a verdict although parts of the puzzle are unread.
    pub ignore_unread: bool,
    /// Whether an answer tells which engine ran, why, and on how large a problem.
    pub stats: bool,
    /// Cancels the work, and tells its progress.
    #[serde(skip)]
    pub control: Control,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            timeout: None,
            threads: 1,
            memory: None,
            limit: None,
            parameters: Vec::new(),
            files: Vec::new(),
            from: None,
            rules: None,
            engine: Engine::default(),
            lemmas: Lemmas::default(),
            optimise: true,
            ignore_unread: false,
            stats: false,
            control: Control::default(),
        }
    }
}

impl Options {
    pub(crate) fn solving(&self) -> solve::Options {
        solve::Options { engine: self.engine.0, lemmas: self.lemmas.0, optimise: self.optimise }
    }

    fn memory_or_usual(&self) -> usize {
        self.memory.unwrap_or(USUAL_MEMORY.try_into().unwrap_or(usize::MAX))
    }

    /// The size of the heap at which work stops, where the heap is counted.
    pub(crate) fn heap_limit(&self) -> usize {
        self.memory_or_usual().max(LEAST_HEAP)
    }

    /// The budget of all the work together, which has no clock.
    pub(crate) fn untimed_budget(&self) -> Budget {
        let mut budget = self.control.budget.clone();
        (budget.threads, budget.memory) = (self.threads.max(1), self.memory_or_usual() / 2);
        budget
    }

    /// What one puzzle may spend, from now.
    pub(crate) fn budget(&self) -> Budget {
        self.for_one_puzzle(&self.untimed_budget())
    }

    pub(super) fn for_one_puzzle(&self, untimed: &Budget) -> Budget {
        untimed.within(self.timeout.unwrap_or(Duration::MAX)).with_heap_limit(self.heap_limit())
    }

    /// How long after the timeout a result may still be drawn, so that what was found is shown.
    pub(crate) fn grace(&self) -> Duration {
        Duration::from_millis(500) + self.timeout.unwrap_or_default() / 10
    }
}

/// A handle on work in progress, for another thread. Clones are handles on the same work.
#[derive(Clone, Debug)]
pub struct Control {
    is_cancelled: Arc<AtomicBool>,
    budget: Budget,
    /// The puzzle that is being worked on.
    puzzle: Arc<Mutex<Weak<Puzzle>>>,
}

impl Default for Control {
    fn default() -> Control {
        let is_cancelled = Arc::<AtomicBool>::default();
        let budget = Budget::default().until(is_cancelled.clone());
        Control { budget, is_cancelled, puzzle: Arc::default() }
    }
}

impl Control {
    /// Stops the work under way, and all later work with this control, as Ctrl-C stops the command.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether the work has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.budget.check().is_err()
    }

    /// How many solutions have been counted, or puzzles made, so far.
    pub fn progress(&self) -> u64 {
        self.budget.progress()
    }

    /// The sentence of the rule that has cost a long search most so far.
    pub fn costliest_rule(&self) -> Option<String> {
        let puzzle = self.puzzle.lock().ok()?.upgrade()?;
        Some(puzzle.program.rules.get(self.budget.costliest()? as usize)?.sentence.clone())
    }

    pub(super) fn begin(&self, puzzle: &Arc<Puzzle>) {
        self.budget.forget_costliest();
        if let Ok(mut current) = self.puzzle.lock() {
            *current = Arc::downgrade(puzzle);
        }
    }

    pub(crate) fn advance(&self, amount: u64) {
        self.budget.advance(amount);
    }

    /// This control, but also cancelled when `switch` is set.
    pub(crate) fn until(self, switch: Arc<AtomicBool>) -> Control {
        Control { budget: self.budget.until(switch), ..self }
    }
}
