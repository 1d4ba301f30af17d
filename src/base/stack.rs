//! A stack deep enough for the deepest brackets inside the deepest calls.

/// Only the pages that are used take any memory.
pub const BYTES: usize = 256 << 20;

/// Does work on a thread with a deep stack. Switching stacks within a thread would be cheaper, but
/// pest measures what is left of the thread's own, and would refuse to parse.
#[cfg(not(target_family = "wasm"))]
pub fn deep<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(BYTES).spawn_scoped(scope, work);
        let ended = thread.expect("there is room for one thread").join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Does the work, since the stack is the host's to size.
#[cfg(target_family = "wasm")]
pub fn deep<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    work()
}
