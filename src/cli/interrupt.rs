//! Ctrl-C. It ends the process at once, unless work is under way that can say how far it came;
//! then it stops that work's budget, and a second press ends the process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::Status;

struct Flags {
    pressed: Arc<AtomicBool>,
    is_abrupt: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let (pressed, is_abrupt) = (Arc::default(), Arc::new(AtomicBool::new(true)));
    let code = Status::Interrupted.code();
    // Where a handler can't be set, Ctrl-C keeps its usual meaning.
    let _ = flag::register_conditional_shutdown(SIGINT, code, Arc::clone(&is_abrupt))
        .and_then(|_| flag::register_conditional_shutdown(SIGINT, code, Arc::clone(&pressed)))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&pressed)));
    Flags { pressed, is_abrupt }
});

/// The switch for a budget.
pub fn switch() -> Arc<AtomicBool> {
    FLAGS.pressed.clone()
}

pub fn was_pressed() -> bool {
    FLAGS.pressed.load(Ordering::Relaxed)
}

/// Does work that watches its budget.
pub fn gently<T>(work: impl FnOnce() -> T) -> T {
    with_abruptness(false, work)
}

/// Does something that can't be told to stop, such as waiting for input.
pub fn abruptly<T>(wait: impl FnOnce() -> T) -> T {
    with_abruptness(true, wait)
}

fn with_abruptness<T>(is_abrupt: bool, action: impl FnOnce() -> T) -> T {
    let before = FLAGS.is_abrupt.swap(is_abrupt, Ordering::SeqCst);
    let result = action();
    FLAGS.is_abrupt.store(before, Ordering::SeqCst);
    result
}
