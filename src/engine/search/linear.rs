//! A bound on a weighted sum of literals and order-encoded numbers.

use smallvec::SmallVec;

use super::{Conflict, Lit, Propagator, PropagatorId, Solver, Trail};

/// A number that is 0 or one of some rising heights, each with a literal that says "at least
/// this high". Clauses must already make each literal imply the one below.
pub type Ladder = SmallVec<[(Lit, i128); 1]>;

/// The tag and the hint of the guard; those of a rung are its index.
const GUARD: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct Rung {
    lit: Lit,
    ladder: u32,
    height: i128,
    /// How far above the rung below.
    step: i128,
}

struct Linear {
    guard: Lit,
    bound: i128,
    /// Ladder by ladder, the tallest first.
    rungs: Vec<Rung>,
    starts: Vec<u32>,
    tallest: i128,
    /// The bound, less the steps of the true rungs.
    slack: i128,
    climbed: Vec<u32>,
    /// While explaining, the height of each ladder that the reason vouches for.
    named: Vec<i128>,
}

impl Solver {
    /// If `guard` holds, the ladders' heights add up to at most `bound`.
    pub fn add_at_most(
        &mut self,
        guard: Lit,
        mut ladders: Vec<Ladder>,
        bound: i128,
    ) -> PropagatorId {
        ladders.retain(|ladder| !ladder.is_empty());
        ladders.sort_by_key(|ladder| -ladder[ladder.len() - 1].1);
        let (mut rungs, mut starts) = (Vec::new(), vec![0]);
        for (index, ladder) in ladders.iter().enumerate() {
            let mut below = 0;
            for &(lit, height) in ladder {
                rungs.push(Rung { lit, ladder: index as u32, height, step: height - below });
                below = height;
            }
            starts.push(rungs.len() as u32);
        }
        let tallest = ladders.first().map_or(0, |ladder| ladder[ladder.len() - 1].1);
        let (climbed, named) = (Vec::new(), vec![0; ladders.len()]);
        let linear = Linear { guard, bound, rungs, starts, tallest, slack: bound, climbed, named };
        let id = self.add_propagator(Box::new(linear));
        self.watch(id, guard, GUARD);
        for (index, &(lit, _)) in ladders.iter().flatten().enumerate() {
            self.watch(id, lit, index as u32);
        }
        id
    }
}

impl Propagator for Linear {
    fn notify(&mut self, _: Lit, tag: u32, trail: &Trail) -> bool {
        if tag != GUARD {
            self.slack -= self.rungs[tag as usize].step;
            self.climbed.push(tag);
        }
        self.slack < if trail.is_true(self.guard) { self.tallest } else { 0 }
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if self.slack < 0 {
            return trail.imply_lazily(!self.guard, GUARD);
        }
        if !trail.is_true(self.guard) {
            return Ok(());
        }
        trail.spend(self.rungs.len());
        for ends in self.starts.windows(2) {
            let rungs = &self.rungs[ends[0] as usize..ends[1] as usize];
            if rungs[rungs.len() - 1].height <= self.slack {
                break;
            }
            let mut reach = self.slack;
            for (index, rung) in (ends[0]..).zip(rungs) {
                match trail.value(rung.lit) {
                    Some(true) => reach += rung.step,
                    Some(false) => break,
                    None if rung.height <= reach => {}
                    None => {
                        trail.imply_lazily(!rung.lit, index)?;
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, lit: Lit, hint: u32, trail: &Trail, reason: &mut Vec<Lit>) {
        let position = trail.position(lit);
        let implied = self.rungs.get(hint as usize);
        reason.extend(implied.map(|_| self.guard));
        let mut excess = implied.map_or(0, |rung| rung.height) - self.bound - 1;
        let earlier = |index: &&u32| trail.was_true(self.rungs[**index as usize].lit, position);
        let count = self.climbed.iter().take_while(earlier).count();
        let others = self.climbed[..count].iter().map(|&index| &self.rungs[index as usize]);
        let others = others.filter(|rung| implied.is_none_or(|it| it.ladder != rung.ladder));
        excess += others.clone().map(|rung| rung.step).sum::<i128>();
        // What the sum exceeds the bound by is spent on leaving out the latest literals.
        for rung in others.clone().rev() {
            let named = &mut self.named[rung.ladder as usize];
            if rung.height <= *named {
                continue;
            }
            if rung.step <= excess {
                excess -= rung.step;
            } else {
                *named = rung.height;
                reason.push(rung.lit);
            }
        }
        others.for_each(|rung| self.named[rung.ladder as usize] = 0);
    }

    fn backtrack(&mut self, trail: &Trail) {
        let is_undone = |index: &mut u32| !trail.is_true(self.rungs[*index as usize].lit);
        while let Some(index) = self.climbed.pop_if(is_undone) {
            self.slack += self.rungs[index as usize].step;
        }
    }
}
