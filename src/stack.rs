//! A stack deep enough for the deepest brackets inside the deepest calls.

/// Only the pages that are used take any memory.
#[cfg(not(target_family = "wasm"))]
pub const BYTES: usize = 256 << 20;

/// Does work on a deep stack, or on the caller's own if there is no room for one.
///
/// It stays on this thread, since a new one would cost more than a small puzzle does.
#[cfg(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn deep<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match corosensei::stack::DefaultStack::new(BYTES) {
        Ok(stack) => corosensei::on_stack(stack, work),
        Err(_) => work(),
    }
}

/// Does work on a thread with a deep stack.
#[cfg(not(any(
    target_family = "wasm",
    all(unix, any(target_arch = "x86_64", target_arch = "aarch64"))
)))]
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
