//! Estimates the work of a whole walk from a few random paths, by Knuth's method.

use oorandom::Rand32;

use super::walk::Matrix;

const FEWEST_PATHS: u32 = 8;
const MOST_WORK: u64 = 1_000_000;

/// The same on every machine, since the shards of a count depend on it.
pub fn work_of(root: &(impl Matrix + Clone)) -> f64 {
    sample(&|| Box::new(root.clone()))
}

/// The steps of a matrix are inlined wherever its type is known, and they are long.
#[inline(never)]
fn sample<'a>(root: &dyn Fn() -> Box<dyn Matrix + 'a>) -> f64 {
    let mut random = Rand32::new(0);
    let (mut paths, mut total, mut spent) = (0, 0.0, 0);
    while paths < FEWEST_PATHS || spent < MOST_WORK.min((total / paths as f64) as u64 / 16) {
        // A node on the path stands for as many as the branches above it multiply to.
        let (mut matrix, mut alike) = (root(), 1.0);
        loop {
            let before = matrix.work();
            let branches = matrix.open().branches;
            total += alike * (matrix.work() - before) as f64;
            if branches == 0 {
                break;
            }
            for _ in 0..random.rand_range(0..branches) {
                let option = matrix.descend();
                matrix.ascend(option);
            }
            matrix.descend();
            alike *= branches as f64;
        }
        (paths, spent) = (paths + 1, spent + 200 + matrix.work());
    }
    total / paths as f64
}
