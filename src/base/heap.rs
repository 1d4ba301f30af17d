//! A count of the bytes in use, which an allocator keeps and budgets consult.

use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering};

/// A thread adds to the shared count in steps of this size, so that threads don't contend for it.
const STEP: isize = 16 << 10;

static ALLOCATED: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static UNCOUNTED: Cell<isize> = const { Cell::new(0) };
}

/// About how many bytes the process has on its heap. Under an allocator that doesn't count, 0.
pub fn allocated() -> isize {
    ALLOCATED.load(Ordering::Relaxed)
}

/// Counts bytes that are taken, or given back. Gives the shared count whenever that has grown.
// Inlined, it would be compiled for size along with the command.
#[inline(never)]
pub fn count(bytes: isize) -> Option<isize> {
    let uncounted = UNCOUNTED.get().saturating_add(bytes);
    if uncounted.unsigned_abs() < STEP.unsigned_abs() {
        UNCOUNTED.set(uncounted);
        return None;
    }
    UNCOUNTED.set(0);
    let total = ALLOCATED.fetch_add(uncounted, Ordering::Relaxed).saturating_add(uncounted);
    (uncounted > 0).then_some(total)
}
