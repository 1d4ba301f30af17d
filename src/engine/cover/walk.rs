//! Knuth's Algorithm X, with multiplicities as in his Algorithm M: backtracking that branches on
//! the item with the fewest options. It can be paused, and cut into tasks for threads and shards.

use super::Problem;
use super::dense::Dense;
use super::estimate::work_of;
use super::scan::Scan;
use super::sparse::Sparse;

/// A walk with less work than this is over before the tables of a scan would have paid off.
const WORTH_TABLES: f64 = 2e6;

/// What is left of a problem after some choices.
///
/// A node branches on one item, usually that with the fewest ways to go on. Its k-th branch takes
/// the item's k-th option and gives up the earlier ones, so no set of options is reached twice.
/// Which item that is depends on the path alone, never on what was searched before.
pub trait Matrix {
    /// Looks at the node just reached, and readies its branches.
    fn open(&mut self) -> Node;

    /// Follows the next branch of the current node, and gives its option.
    fn descend(&mut self) -> u32;

    /// Returns from the branch that took `option`.
    fn ascend(&mut self, option: u32);

    /// Steps taken so far, each about a nanosecond.
    fn work(&self) -> u64;
}

#[derive(Clone, Copy)]
pub struct Node {
    pub branches: u32,
    /// A solution has branches too, if some option could still be added to it.
    pub solved: bool,
}

impl Node {
    pub const DEAD: Node = Node { branches: 0, solved: false };
}

/// Why a walk came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Solution,
    /// A solution that lies in no task, and so is a task of its own.
    LoneSolution,
    /// The walk stands at the root of a task, which it enters unless it is told to skip.
    Task,
    Paused,
    Done,
}

#[derive(Clone)]
pub struct Walk<'a> {
    matrix: Layout<'a>,
    trail: Trail,
}

#[derive(Clone)]
enum Layout<'a> {
    Dense(Dense),
    Sparse(Sparse<'a>),
    Scan(Scan),
}

#[derive(Clone)]
struct Trail {
    path: Vec<u32>,
    forks: Vec<Fork>,
    is_unopened: bool,
    /// A task starts where the branches along the path first multiply to this many.
    cut: u64,
}

#[derive(Clone, Copy)]
struct Fork {
    branches_left: u32,
    /// The product of the branches down to here, or 0 inside a task.
    spread: u64,
}

impl<'a> Walk<'a> {
    /// A walk that takes only `options`, cut into at most about `tasks` tasks.
    pub fn new(problem: &'a Problem, options: &[u32], tasks: u64) -> Walk<'a> {
        Walk::with_layout(problem, options, tasks, Dense::suits(problem, options))
    }

    /// The same, for a search that will go to its end: a scan, if that promises much less work.
    pub fn exhaustive(problem: &'a Problem, options: &[u32], tasks: u64) -> Walk<'a> {
        let walk = Walk::new(problem, options, tasks);
        if let Layout::Dense(dense) = &walk.matrix
            && Scan::may_hold(problem)
            && let work = work_of(dense)
            && work > WORTH_TABLES
            && let Some(scan) = Scan::new(problem, options)
            && 2.0 * work_of(&scan) < work
        {
            return walk.by(scan);
        }
        walk
    }

    pub fn by(self, scan: Scan) -> Walk<'a> {
        Walk { matrix: Layout::Scan(scan), ..self }
    }

    pub fn with_layout(problem: &'a Problem, options: &[u32], tasks: u64, dense: bool) -> Self {
        let matrix = if dense {
            Layout::Dense(Dense::new(problem, options))
        } else {
            Layout::Sparse(Sparse::new(problem, options))
        };
        let trail = Trail { path: Vec::new(), forks: Vec::new(), is_unopened: true, cut: tasks };
        Walk { matrix, trail }
    }

    #[cfg(all(test, target_arch = "x86_64"))]
    pub fn portable(mut self) -> Self {
        if let Layout::Dense(matrix) = &mut self.matrix {
            matrix.forgo_extraction();
        }
        self
    }

    /// The options chosen.
    pub fn path(&self) -> &[u32] {
        &self.trail.path
    }

    pub fn work(&self) -> u64 {
        match &self.matrix {
            Layout::Dense(matrix) => matrix.work(),
            Layout::Sparse(matrix) => matrix.work(),
            Layout::Scan(matrix) => matrix.work(),
        }
    }

    /// Passes over the task just reached.
    pub fn skip(&mut self) {
        self.trail.is_unopened = false;
        self.trail.forks.push(Fork { branches_left: 0, spread: 0 });
    }

    /// Goes on until something happens, or the work done in all reaches `pause`.
    pub fn advance(&mut self, pause: u64) -> Step {
        match &mut self.matrix {
            Layout::Sparse(matrix) => self.trail.advance(matrix, pause),
            Layout::Dense(matrix) => self.trail.advance_by_bits(matrix, pause),
            Layout::Scan(matrix) => self.trail.advance_by_bits(matrix, pause),
        }
    }
}

impl Trail {
    fn advance_by_bits(&mut self, matrix: &mut impl Matrix, pause: u64) -> Step {
        #[cfg(target_arch = "x86_64")]
        if crate::has_avx2() {
            // SAFETY: the processor has the instructions that the function is compiled for.
            return unsafe { self.advance_with_avx2(matrix, pause) };
        }
        self.advance(matrix, pause)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn advance_with_avx2(&mut self, matrix: &mut impl Matrix, pause: u64) -> Step {
        self.advance(matrix, pause)
    }

    #[inline(always)]
    fn advance(&mut self, matrix: &mut impl Matrix, pause: u64) -> Step {
        loop {
            if self.is_unopened {
                self.is_unopened = false;
                let node = matrix.open();
                let above = self.forks.last().map_or(1, |fork| fork.spread);
                let above = if above < self.cut { above } else { 0 };
                let spread = above.saturating_mul(node.branches as u64);
                self.forks.push(Fork { branches_left: node.branches, spread });
                if node.solved {
                    return if above == 0 { Step::Solution } else { Step::LoneSolution };
                }
                if matrix.work() >= pause {
                    return Step::Paused;
                }
            }
            let fork = loop {
                match self.forks.last_mut() {
                    None => return Step::Done,
                    Some(fork) if fork.branches_left > 0 => break fork,
                    Some(_) => {
                        self.forks.pop();
                        if let Some(option) = self.path.pop() {
                            matrix.ascend(option);
                        }
                    }
                }
            };
            fork.branches_left -= 1;
            self.path.push(matrix.descend());
            self.is_unopened = true;
            if fork.spread >= self.cut {
                return Step::Task;
            }
        }
    }
}
