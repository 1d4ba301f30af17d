//! The last resort against work that doesn't look at its budget.
//!
//! It acts from inside the allocator or a signal handler, where nothing may be allocated, so what
//! it has to say is printed into memory beforehand. An alarm signal stands in for a thread, which
//! would slow down every small solve.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use puz_base::budget::Stop;

use super::allocator::CEILING;
use crate::app::Outcome;

/// What the process says as it ends.
pub struct LastWords {
    pub stop: Stop,
    pub results: Vec<u8>,
    pub remarks: String,
}

static LAST_WORDS: Mutex<Vec<LastWords>> = Mutex::new(Vec::new());
static IS_WRITING: AtomicBool = AtomicBool::new(false);

/// From now on, ends the process if its heap passes `ceiling`, or after `time`.
pub fn arm(words: Vec<LastWords>, ceiling: usize, time: Option<Duration>) {
    if let Ok(mut last) = LAST_WORDS.lock() {
        *last = words;
    }
    CEILING.store(ceiling.try_into().unwrap_or(isize::MAX), Ordering::Relaxed);
    if let Some(time) = time {
        wake_after(time.as_secs_f64().ceil() as u32);
    }
}

pub fn disarm() {
    if let Ok(mut last) = LAST_WORDS.lock() {
        last.clear();
    }
    clear_alarm();
}

pub fn clear_alarm() {
    wake_after(0);
}

/// Writes results, which last words must not cut into.
pub fn while_writing<T>(write: impl FnOnce() -> T) -> T {
    IS_WRITING.store(true, Ordering::SeqCst);
    let result = write();
    IS_WRITING.store(false, Ordering::SeqCst);
    result
}

/// Says the last words and ends the process. It returns if there are none, or not just now.
pub(super) fn give_up(stop: Stop) {
    if IS_WRITING.load(Ordering::SeqCst) {
        // The allocator comes back by itself.
        if stop != Stop::Memory {
            wake_after(1);
        }
        return;
    }
    // The lock is kept to the end, so only one thread speaks.
    let Ok(all) = LAST_WORDS.try_lock() else { return };
    if let Some(words) = all.iter().find(|words| words.stop == stop) {
        say(&words.results, words.remarks.as_bytes());
        signal_hook::low_level::exit(Outcome::from(stop).exit_status());
    }
}

/// Sets the alarm, or with 0 clears it.
#[cfg(unix)]
pub(super) fn wake_after(seconds: u32) {
    // SAFETY: `alarm` has no preconditions, and may be called from a signal handler.
    unsafe { libc::alarm(seconds.min(i32::MAX as u32)) };
}

#[cfg(not(unix))]
pub(super) fn wake_after(_seconds: u32) {}

#[cfg(unix)]
fn say(results: &[u8], remarks: &[u8]) {
    for (stream, bytes) in [(libc::STDOUT_FILENO, results), (libc::STDERR_FILENO, remarks)] {
        // SAFETY: the pointer and the length are those of a slice. Unlike the standard streams,
        // `write` takes no lock that the interrupted code may hold.
        unsafe { libc::write(stream, bytes.as_ptr().cast(), bytes.len()) };
    }
}

#[cfg(not(unix))]
fn say(results: &[u8], remarks: &[u8]) {
    use std::io::{Write, stderr, stdout};
    let _ = stdout().write_all(results).and_then(|()| stdout().flush());
    let _ = stderr().write_all(remarks);
}
