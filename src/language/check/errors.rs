//! Collects the errors of checks that don't depend on each other.

use puz_base::limits;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure};

pub type Checked<T> = Result<T, Diagnostic>;

/// The errors so far: each once, and no more than are shown.
#[derive(Default)]
pub struct Errors(Vec<Diagnostic>);

impl Errors {
    #[cold]
    pub fn add(&mut self, error: Diagnostic) {
        let same = |other: &Diagnostic| other.span == error.span && other.message == error.message;
        if !self.is_full() && !self.0.iter().any(same) {
            self.0.push(error);
        }
    }

    pub fn keep<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= limits::ERRORS_SHOWN
    }

    pub fn into_result(mut self) -> Result<(), Failure> {
        self.0.order_by_key(|error| error.span);
        if self.0.is_empty() { Ok(()) } else { Err(Failure::Invalid(self.0)) }
    }
}
