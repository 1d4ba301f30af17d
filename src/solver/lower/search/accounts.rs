//! Charges the search's work to the rules that caused it.

use puz_language::program::RuleId;

use super::Lowering;
use crate::model::{Bit, Cause, Demand, Model, Node, OriginId};

/// Below this much work, a search is over before anyone wonders which rule is slow.
const NOTICEABLE_WORK: u64 = 1_000_000;
/// A rule with a smaller percentage is not named.
const LEAST_SHARE: u32 = 5;

/// The account of a rule is one more than its index.
pub fn account(model: &Model, origin: OriginId) -> u32 {
    match model.origins[origin.index()].cause {
        Cause::Rule { rule, .. } => rule.0 + 1,
        _ => 0,
    }
}

/// By node, the account of one of the rules that read it.
pub fn by_node(model: &Model) -> Vec<u32> {
    let mut accounts = vec![0; model.nodes.len()];
    for constraint in model.constraints.iter().rev() {
        if let Demand::Clause(bits) = &constraint.demand {
            bits.iter().for_each(|bit| accounts[bit.node()] = account(model, constraint.origin));
        }
    }
    for (index, node) in model.nodes.iter().enumerate().rev() {
        let account = accounts[index];
        let mut inherit = |bit: Bit| {
            if accounts[bit.node()] == 0 {
                accounts[bit.node()] = account;
            }
        };
        match node {
            _ if account == 0 => {}
            // The values of integers are mostly inputs, which cost nothing, and there are many.
            Node::Within(..) | Node::Relation(..) => {}
            Node::Sum(sum) if sum.as_shift().is_some() => {}
            gate => model.operands(gate, &mut inherit),
        }
    }
    accounts
}

impl Lowering<'_> {
    /// Charges what is added next to the rule that reads `node`.
    pub(super) fn charge_to(&mut self, node: usize) {
        let Some(&account) = self.accounts.get(node).filter(|&&account| account > 0) else {
            return;
        };
        self.solver.ledger.open_account(account);
    }

    /// Up to three rules, each with its percentage of all that was charged to rules.
    pub(super) fn costliest(&self) -> Vec<(RuleId, u32)> {
        let ranking = self.solver.ledger.ranking();
        let total: u64 = ranking.iter().map(|entry| entry.1).sum();
        let shares = ranking
            .iter()
            .map(|&(account, cost)| (RuleId(account - 1), (100 * cost / total) as u32));
        shares.take(3).filter(|share| total >= NOTICEABLE_WORK && share.1 >= LEAST_SHARE).collect()
    }
}
