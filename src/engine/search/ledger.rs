//! Which part of the problem the search spends its work on.
//!
//! Each clause and propagator belongs to the account that was open when it was added. An account is
//! charged for the literals that it adds, for each use of one of its longer clauses in conflict
//! analysis, and for the work of its propagators.

use puz_base::budget::Budget;
use puz_base::ordering::Order;

/// The highest account. Its number must fit into a clause's header.
pub const LAST_ACCOUNT: u32 = (1 << 19) - 1;

#[derive(Default)]
pub struct Ledger {
    /// The account of what is being added, or 0 for none.
    pub open: u32,
    /// By account, in about the literals looked at.
    pub costs: Vec<u64>,
}

impl Ledger {
    pub fn open_account(&mut self, account: u32) {
        self.open = if account <= LAST_ACCOUNT { account } else { 0 };
        self.costs.resize(self.costs.len().max(self.open as usize + 1), 0);
    }

    #[inline]
    pub fn charge(&mut self, account: u32, work: u64) {
        if let Some(cost) = self.costs.get_mut(account as usize) {
            *cost += work;
        }
    }

    /// Tells whoever waits which account costs most so far, counting from the first after 0.
    pub fn report(&self, budget: &Budget) {
        let costliest = (0..).zip(self.costs.iter().skip(1)).max_by_key(|entry| entry.1);
        costliest.into_iter().for_each(|(index, _)| budget.note_costliest(index));
    }

    /// The accounts but 0 that have been charged, the costliest first.
    pub fn ranking(&self) -> Vec<(u32, u64)> {
        let mut ranking: Vec<_> =
            (0..).zip(self.costs.iter().copied()).skip(1).filter(|it| it.1 > 0).collect();
        ranking.order_by_key(|&(_, cost)| std::cmp::Reverse(cost));
        ranking
    }
}
