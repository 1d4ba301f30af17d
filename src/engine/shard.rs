//! Shares out tasks among processes that don't talk to each other.

/// One of several disjoint parts of a piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0, and less than `total`.
    pub index: u64,
    pub total: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 0, total: 1 };

    /// Whether the task at `position` in a list of all the tasks falls to this shard.
    pub fn owns(self, position: usize) -> bool {
        position as u64 % self.total == self.index
    }
}

impl Default for Shard {
    fn default() -> Shard {
        Shard::WHOLE
    }
}
