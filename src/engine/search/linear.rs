//! The propagator of a linear inequality over literals and order-encoded numbers.
//!
//! It keeps the slack, which is the bound less what is certain to be added, and refuses any step
//! that is larger (the counter method of pseudo-Boolean solvers). It wakes only when the slack is
//! less than the largest addend, and explains lazily.

use puz_base::ordering::Order;
use smallvec::SmallVec;

use super::{Conflict, Lit, Propagator, PropagatorId, Solver, Trail};

/// A number in the order encoding (Crawford and Baker): it is 0 or one of some rising amounts, each
/// with a literal that says "at least this". Clauses must already make each imply the one before.
pub type OrderEncoding = SmallVec<[(Lit, i128); 1]>;

/// The tag and the hint of the guard; those of a threshold are its index.
const GUARD: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct Threshold {
    lit: Lit,
    number: u32,
    amount: i128,
    /// The amount, less that of the threshold before it.
    step: i128,
}

struct Linear {
    guard: Lit,
    bound: i128,
    /// Addend by addend, the largest first.
    thresholds: Vec<Threshold>,
    starts: Vec<u32>,
    largest: i128,
    /// The bound, less the steps of the true thresholds.
    slack: i128,
    reached: Vec<u32>,
    /// While explaining, the amount that the reason so far shows each addend to reach.
    named: Vec<i128>,
}

impl Solver {
    /// If `guard` holds, the numbers add up to at most `bound`.
    pub fn add_at_most(
        &mut self,
        guard: Lit,
        mut numbers: Vec<OrderEncoding>,
        bound: i128,
    ) -> PropagatorId {
        numbers.retain(|number| !number.is_empty());
        numbers.order_by_key(|number| -number[number.len() - 1].1);
        let (mut thresholds, mut starts) = (Vec::new(), vec![0]);
        for (index, number) in numbers.iter().enumerate() {
            let mut below = 0;
            for &(lit, amount) in number {
                thresholds.push(Threshold {
                    lit,
                    number: index as u32,
                    amount,
                    step: amount - below,
                });
                below = amount;
            }
            starts.push(thresholds.len() as u32);
        }
        let largest = numbers.first().map_or(0, |number| number[number.len() - 1].1);
        let (reached, named) = (Vec::new(), vec![0; numbers.len()]);
        let linear =
            Linear { guard, bound, thresholds, starts, largest, slack: bound, reached, named };
        let id = self.add_propagator(Box::new(linear));
        self.watch(id, guard, GUARD);
        for (index, &(lit, _)) in numbers.iter().flatten().enumerate() {
            self.watch(id, lit, index as u32);
        }
        id
    }
}

impl Propagator for Linear {
    fn notify(&mut self, _: Lit, tag: u32, trail: &Trail) -> bool {
        if tag != GUARD {
            self.slack -= self.thresholds[tag as usize].step;
            self.reached.push(tag);
        }
        self.slack < if trail.is_true(self.guard) { self.largest } else { 0 }
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if self.slack < 0 {
            return trail.imply_lazily(!self.guard, GUARD);
        }
        if !trail.is_true(self.guard) {
            return Ok(());
        }
        trail.spend(self.thresholds.len());
        for ends in self.starts.windows(2) {
            let thresholds = &self.thresholds[ends[0] as usize..ends[1] as usize];
            if thresholds[thresholds.len() - 1].amount <= self.slack {
                break;
            }
            let mut reach = self.slack;
            for (index, threshold) in (ends[0]..).zip(thresholds) {
                match trail.value(threshold.lit) {
                    Some(true) => reach += threshold.step,
                    Some(false) => break,
                    None if threshold.amount <= reach => {}
                    None => {
                        trail.imply_lazily(!threshold.lit, index)?;
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, lit: Lit, hint: u32, trail: &Trail, reason: &mut Vec<Lit>) {
        let position = trail.position(lit);
        let implied = self.thresholds.get(hint as usize);
        reason.extend(implied.map(|_| self.guard));
        let mut excess = implied.map_or(0, |threshold| threshold.amount) - self.bound - 1;
        let earlier =
            |index: &&u32| trail.was_true(self.thresholds[**index as usize].lit, position);
        let count = self.reached.iter().take_while(earlier).count();
        let others = self.reached[..count].iter().map(|&index| &self.thresholds[index as usize]);
        let others =
            others.filter(|threshold| implied.is_none_or(|it| it.number != threshold.number));
        excess += others.clone().map(|threshold| threshold.step).sum::<i128>();
        // The sum exceeds the bound by `excess` more than is needed, so the reason can leave out the
        // latest literals while their steps fit in that.
        for threshold in others.clone().rev() {
            let named = &mut self.named[threshold.number as usize];
            if threshold.amount <= *named {
                continue;
            }
            if threshold.step <= excess {
                excess -= threshold.step;
            } else {
                *named = threshold.amount;
                reason.push(threshold.lit);
            }
        }
        others.for_each(|threshold| self.named[threshold.number as usize] = 0);
    }

    fn backtrack(&mut self, trail: &Trail) {
        let is_undone = |index: &mut u32| !trail.is_true(self.thresholds[*index as usize].lit);
        while let Some(index) = self.reached.pop_if(is_undone) {
            self.slack += self.thresholds[index as usize].step;
        }
    }
}
