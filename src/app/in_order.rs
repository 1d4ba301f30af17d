//! Does numbered pieces of work on several threads, and hands over their results in order.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use puz_base::stack;

/// How many results for each thread may wait for an earlier one.
const BACKLOG: u64 = 8;

/// `take` gives the ending, or else how many more results it wants at least, as `wanted` does at
/// first. No work is begun beyond those.
pub fn in_order<T: Send, E>(
    threads: usize,
    mut wanted: u64,
    work: &(dyn Fn(u64) -> T + Sync),
    take: &mut dyn FnMut(T) -> ControlFlow<E, u64>,
) -> E {
    // The channels only signal, since each type of message compiles all of `mpsc` again.
    let ((orders, queue), (bell, rings)) = (mpsc::channel(), mpsc::channel());
    let (queue, begun, finished) = (Mutex::new(queue), AtomicU64::new(0), Mutex::new(Vec::new()));
    let finished = || finished.lock().unwrap_or_else(PoisonError::into_inner);
    let next_order =
        || queue.lock().ok()?.recv().ok().map(|()| begun.fetch_add(1, Ordering::Relaxed));
    thread::scope(|scope| {
        // The workers end when this is dropped.
        let orders = orders;
        let workers = (0..threads).filter(|_| threads > 1).filter_map(|_| {
            let bell = bell.clone();
            let serve = move || {
                while let Some(index) = next_order() {
                    let result = catch_unwind(AssertUnwindSafe(|| work(index)));
                    finished().push((index, result));
                    let _ = bell.send(());
                }
            };
            thread::Builder::new().stack_size(stack::BYTES).spawn_scoped(scope, serve).ok()
        });
        let workers = workers.count() as u64;
        let wait_for = |index: u64| loop {
            let mut results = finished();
            if let Some(at) = results.iter().position(|result| result.0 == index) {
                return results.swap_remove(at).1;
            }
            drop(results);
            let _ = rings.recv();
        };
        let (mut ordered, mut index) = (0, 0);
        loop {
            while ordered < index + wanted.max(1).min(BACKLOG * workers) {
                let _ = orders.send(());
                ordered += 1;
            }
            let done = match workers {
                0 => work(index),
                _ => wait_for(index).unwrap_or_else(|panic| resume_unwind(panic)),
            };
            match take(done) {
                ControlFlow::Continue(more) => (wanted, index) = (more, index + 1),
                ControlFlow::Break(ending) => return ending,
            }
        }
    })
}
