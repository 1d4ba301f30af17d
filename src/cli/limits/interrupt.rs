//! Ctrl-C. It ends the process at once, unless work is under way that can say how far it came;
//! then it stops that work's budget, and a second press ends the process.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, low_level};

use super::watchdog;
use crate::app::Outcome;

/// How long work has to stop by itself.
const PATIENCE_SECONDS: u32 = 2;

#[derive(Clone, Copy)]
enum Manner {
    Abrupt,
    Gentle,
    Shielded,
}

static MANNER: AtomicU8 = AtomicU8::new(Manner::Abrupt as u8);

static PRESSED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let pressed = Arc::<AtomicBool>::default();
    let flag = pressed.clone();
    // SAFETY: the handlers only use atomics, and call `alarm`, `write` and `_exit`.
    // Where one can't be set, its signal keeps the usual meaning.
    let _ = unsafe { low_level::register(consts::SIGINT, move || on_press(&flag)) };
    #[cfg(unix)]
    {
        use puz_base::budget::Stop;
        let flag = pressed.clone();
        let stop = move || if flag.load(Ordering::SeqCst) { Stop::Interrupted } else { Stop::Time };
        let _ = unsafe { low_level::register(consts::SIGALRM, move || watchdog::give_up(stop())) };
    }
    pressed
});

fn on_press(pressed: &AtomicBool) {
    let (is_second, manner) = (pressed.swap(true, Ordering::SeqCst), MANNER.load(Ordering::SeqCst));
    if manner == Manner::Gentle as u8 && !is_second {
        watchdog::wake_after(PATIENCE_SECONDS);
    } else if manner != Manner::Shielded as u8 {
        low_level::exit(Outcome::Interrupted.exit_status());
    }
}

/// The switch for a budget.
pub fn switch() -> Arc<AtomicBool> {
    PRESSED.clone()
}

pub fn was_pressed() -> bool {
    PRESSED.load(Ordering::Relaxed)
}

/// Does work that watches its budget.
pub fn gently<T>(work: impl FnOnce() -> T) -> T {
    in_manner(Manner::Gentle, work)
}

/// Does something that can't be told to stop, such as waiting for input.
pub fn abruptly<T>(wait: impl FnOnce() -> T) -> T {
    in_manner(Manner::Abrupt, wait)
}

/// Does something short that must not be left half done, such as replacing a file.
pub fn shielded<T>(action: impl FnOnce() -> T) -> T {
    in_manner(Manner::Shielded, action)
}

fn in_manner<T>(manner: Manner, action: impl FnOnce() -> T) -> T {
    let before = MANNER.swap(manner as u8, Ordering::SeqCst);
    let result = action();
    MANNER.store(before, Ordering::SeqCst);
    result
}
