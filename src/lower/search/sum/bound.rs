//! One upper bound on a sum of ladders: as clauses where they are few, else as a propagator.

use super::{Addends, Lowering, top};
use crate::engine::search::{Ladder, Lit, PropagatorId};

/// The most clauses that are cheaper than a propagator.
const FEW_CLAUSES: usize = 40;
/// From this height on, a ladder is likely a digit of a binary number, and bounds alone are weak.
const WIDE: i128 = 1 << 8;

impl Lowering<'_> {
    /// Gives the propagator, if it took one.
    pub(super) fn at_most(
        &mut self,
        guard: Lit,
        addends: Addends,
        bound: i128,
    ) -> Option<PropagatorId> {
        let (mut ladders, bound) = (addends.ladders, bound - addends.base);
        if bound < 0 || guard == Lit::FALSE {
            self.solver.add_clause(&[!guard]);
            return None;
        }
        for ladder in &mut ladders {
            if let Some(at) = ladder.iter().position(|rung| rung.1 > bound) {
                self.solver.add_clause(&[!guard, !ladder[at].0]);
                ladder.truncate(at);
            }
        }
        ladders.retain(|ladder| !ladder.is_empty());
        let excess = ladders.iter().map(|ladder| top(ladder)).sum::<i128>() - bound;
        let last_step = |ladder: &Ladder| top(ladder) - top(&ladder[..ladder.len() - 1]);
        if excess <= 0 {
            return None;
        }
        if ladders.iter().all(|ladder| last_step(ladder) >= excess) {
            let tops = ladders.iter().map(|ladder| !ladder[ladder.len() - 1].0);
            self.solver.add_clause_from(tops.chain([!guard]));
            return None;
        }
        if self.solver.fixed(guard) == Some(true) && ladders.iter().all(|it| 2 * it[0].1 > bound) {
            self.solver.add_at_most_one(&ladders.iter().map(|it| it[0].0).collect::<Vec<_>>());
            return None;
        }
        ladders.sort_by_key(|ladder| (ladder.len(), -top(ladder)));
        let mut allowance = FEW_CLAUSES + ladders.iter().map(|ladder| ladder.len()).sum::<usize>();
        let mut count = |_: &[Lit]| allowance.checked_sub(1).map(|left| allowance = left);
        if ladders.len() <= 12 && violations(&ladders, bound, &mut Vec::new(), &mut count).is_some()
        {
            violations(&ladders, bound, &mut vec![!guard], &mut |clause| {
                self.solver.add_clause(clause);
                Some(())
            });
            return None;
        }
        if self.clauses_only || ladders.iter().any(|ladder| ladder[0].1 >= WIDE) {
            self.at_most_in_binary(guard, &ladders, bound);
        }
        (!self.clauses_only).then(|| self.solver.add_at_most(guard, ladders, bound))
    }
}

/// Emits `clause`, extended against each way to climb past `bound`, until `emit` gives up.
fn violations(
    ladders: &[Ladder],
    bound: i128,
    clause: &mut Vec<Lit>,
    emit: &mut impl FnMut(&[Lit]) -> Option<()>,
) -> Option<()> {
    if bound < 0 {
        return emit(clause);
    }
    if ladders.iter().map(|ladder| top(ladder)).sum::<i128>() <= bound {
        return Some(());
    }
    for &(lit, height) in &ladders[0] {
        clause.push(!lit);
        violations(&ladders[1..], bound - height, clause, emit)?;
        clause.pop();
        if height > bound {
            break;
        }
    }
    violations(&ladders[1..], bound, clause, emit)
}
