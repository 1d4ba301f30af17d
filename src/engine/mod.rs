//! The solvers. They know no spans, no cells and no genres.

pub mod cover;
pub mod game;
pub mod houses;
pub mod search;
mod shard;

pub use shard::Shard;

/// Whether the processor has AVX2, and the bit instructions that came with it.
#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}
