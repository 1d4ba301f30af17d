//! Conditions with no encoding: asked as soon as they can answer, and blamed on what they read.

use std::sync::Arc;

use puz_engine::search::{Conflict, Lit, Priority, Propagator, Trail};
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::model::{Bit, Oracle, OracleId};

struct Check {
    oracle: Arc<dyn Oracle>,
    /// The oracle must answer `expected` if this holds.
    guard: Lit,
    expected: bool,
    /// By node.
    lits: FxHashMap<usize, Lit>,
    /// The variable that the oracle last gave up at. Nothing else can change its answer.
    awaited: Option<usize>,
}

impl Lowering<'_> {
    pub(super) fn oracle(&mut self, guard: Lit, id: OracleId, expected: bool) {
        let oracle = self.model.oracles[id.index()].clone();
        if !expected || self.keep_congruent(guard, &*oracle).is_none() {
            self.only_checked.insert(id);
        }
        let mut nodes: Vec<usize> = oracle.support().iter().map(|bit| bit.node()).collect();
        nodes.push(Bit::TRUE.node());
        nodes.sort_unstable();
        nodes.dedup();
        let support: Vec<Lit> = nodes.iter().map(|&node| self.lit(Bit::of_node(node))).collect();
        let lits = nodes.into_iter().zip(support.iter().copied()).collect();
        let check = Check { oracle, guard, expected, lits, awaited: None };
        let id = self.solver.add_propagator(Box::new(check));
        for lit in support {
            self.solver.watch(id, lit, 0);
            self.solver.watch(id, !lit, 0);
        }
    }
}

impl Propagator for Check {
    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn notify(&mut self, lit: Lit, _: u32, _: &Trail) -> bool {
        self.awaited.is_none_or(|var| var == lit.var())
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if trail.is_false(self.guard) {
            return Ok(());
        }
        let mut read = Vec::new();
        self.awaited = Some(Lit::TRUE.var());
        let answer = self.oracle.decide(&mut |bit| {
            let lit = self.lits[&bit.node()].negated_if(bit.is_negated());
            let value = trail.value(lit);
            match value {
                Some(truth) => read.push(lit.negated_if(!truth)),
                None => self.awaited = Some(lit.var()),
            }
            value
        });
        trail.spend(1000 + 50 * read.len());
        if answer == Some(!self.expected) { trail.imply(!self.guard, &read) } else { Ok(()) }
    }

    fn backtrack(&mut self, _: &Trail) {
        self.awaited = None;
    }
}
