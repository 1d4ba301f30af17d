//! One upper bound on a sum of order-encoded numbers: as clauses where they are few, else as a
//! propagator.

use puz_base::ordering::Order;
use puz_engine::search::{Lit, OrderEncoding, PropagatorId};

use super::{Addends, Lowering, top};

/// The most clauses that are cheaper than a propagator.
const FEW_CLAUSES: usize = 40;
/// An addend with a step this large is likely a digit of a binary number. Reasoning on bounds is weak
/// for those, so the sum gets an adder network too.
const WIDE: i128 = 1 << 8;

impl Lowering<'_> {
    /// Gives the propagator, if it took one.
    pub(super) fn at_most(
        &mut self,
        guard: Lit,
        addends: Addends,
        bound: i128,
    ) -> Option<PropagatorId> {
        let (mut numbers, bound) = (addends.numbers, bound - addends.base);
        if bound < 0 || guard == Lit::FALSE {
            self.solver.add_clause(&[!guard]);
            return None;
        }
        for number in &mut numbers {
            if let Some(at) = number.iter().position(|threshold| threshold.1 > bound) {
                self.solver.add_clause(&[!guard, !number[at].0]);
                number.truncate(at);
            }
        }
        numbers.retain(|number| !number.is_empty());
        let excess = numbers.iter().map(|number| top(number)).sum::<i128>() - bound;
        let last_step = |number: &OrderEncoding| top(number) - top(&number[..number.len() - 1]);
        if excess <= 0 {
            return None;
        }
        if numbers.iter().all(|number| last_step(number) >= excess) {
            let tops = numbers.iter().map(|number| !number[number.len() - 1].0);
            self.solver.add_clause_from(tops.chain([!guard]));
            return None;
        }
        if self.solver.fixed(guard) == Some(true) && numbers.iter().all(|it| 2 * it[0].1 > bound) {
            self.solver.add_at_most_one(&numbers.iter().map(|it| it[0].0).collect::<Vec<_>>());
            return None;
        }
        numbers.order_by_key(|number| (number.len(), -top(number)));
        let mut allowance = FEW_CLAUSES + numbers.iter().map(|number| number.len()).sum::<usize>();
        let mut count = |_: &[Lit]| allowance.checked_sub(1).map(|left| allowance = left);
        if numbers.len() <= 12 && violations(&numbers, bound, &mut Vec::new(), &mut count).is_some()
        {
            violations(&numbers, bound, &mut vec![!guard], &mut |clause| {
                self.solver.add_clause(clause);
                Some(())
            });
            return None;
        }
        if numbers.iter().any(|number| number[0].1 >= WIDE) {
            self.at_most_in_binary(guard, &numbers, bound);
        }
        Some(self.solver.add_at_most(guard, numbers, bound))
    }
}

/// Emits `clause`, extended against each way to exceed `bound`, until `emit` gives up.
fn violations(
    numbers: &[OrderEncoding],
    bound: i128,
    clause: &mut Vec<Lit>,
    emit: &mut impl FnMut(&[Lit]) -> Option<()>,
) -> Option<()> {
    if bound < 0 {
        return emit(clause);
    }
    if numbers.iter().map(|number| top(number)).sum::<i128>() <= bound {
        return Some(());
    }
    for &(lit, amount) in &numbers[0] {
        clause.push(!lit);
        violations(&numbers[1..], bound - amount, clause, emit)?;
        clause.pop();
        if amount > bound {
            break;
        }
    }
    violations(&numbers[1..], bound, clause, emit)
}
