//! The solvers. They know no spans, no cells and no genres.

pub mod cover;
pub mod domains;
pub mod game;
pub mod houses;
pub mod search;
mod shard;

use puz_base::budget::Stop;
pub use shard::Shard;

/// Whether the processor has AVX2, and the bit instructions that came with it.
#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

/// Runs `work` on this thread and on others, up to `threads` in all. Fails if any of them does.
pub fn on_threads(
    threads: usize,
    work: &(dyn Fn() -> Result<(), Stop> + Sync),
) -> Result<(), Stop> {
    if threads <= 1 {
        return work();
    }
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let mut ending = work();
        for other in others {
            ending =
                ending.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        ending
    })
}
