//! Does numbered pieces of work on several threads, and hands over their results in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, mpsc};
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
    let (orders, queue) = mpsc::channel();
    let (outbox, results) = mpsc::channel();
    let next_order = Mutex::new(queue);
    let next_order = || next_order.lock().ok()?.recv().ok();
    thread::scope(|scope| {
        // The workers end when this is dropped.
        let orders = orders;
        let workers = (0..threads).filter(|_| threads > 1).filter_map(|_| {
            let outbox = outbox.clone();
            let serve = move || {
                while let Some(index) = next_order() {
                    let _ = outbox.send((index, catch_unwind(AssertUnwindSafe(|| work(index)))));
                }
            };
            thread::Builder::new().stack_size(stack::BYTES).spawn_scoped(scope, serve).ok()
        });
        let workers = workers.count() as u64;
        let (mut ordered, mut index, mut early) = (0, 0, BTreeMap::new());
        loop {
            while ordered < index + wanted.max(1).min(BACKLOG * workers) {
                let _ = orders.send(ordered);
                ordered += 1;
            }
            while workers > 0 && !early.contains_key(&index) {
                early.extend(results.recv());
            }
            let done =
                early.remove(&index).map(|it| it.unwrap_or_else(|panic| resume_unwind(panic)));
            match take(done.unwrap_or_else(|| work(index))) {
                ControlFlow::Continue(more) => (wanted, index) = (more, index + 1),
                ControlFlow::Break(ending) => return ending,
            }
        }
    })
}
