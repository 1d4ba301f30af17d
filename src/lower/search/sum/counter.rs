//! The value of a sum in order literals, made once for all the conditions that compare it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Lowering, top};
use crate::engine::search::{Ladder, Lit};
use crate::model::{Sum, Term};

/// So many conditions on the same terms repay a counter.
const MANY_READERS: usize = 3;
/// The most pairs of rungs that one counter may combine.
const LARGEST: usize = 20_000;

pub struct Total {
    base: i128,
    ladder: Ladder,
}

impl Total {
    pub fn at_least(&self, value: i128) -> Lit {
        at_least(&self.ladder, value - self.base)
    }
}

fn at_least(ladder: &[(Lit, i128)], height: i128) -> Lit {
    let rung = ladder.get(ladder.partition_point(|rung| rung.1 < height));
    if height <= 0 { Lit::TRUE } else { rung.map_or(Lit::FALSE, |rung| rung.0) }
}

#[derive(Default)]
pub struct Counters<'m> {
    /// How many conditions read the terms, and their counter once it is made.
    by_terms: FxHashMap<&'m [(Term, i64)], (usize, Option<Arc<Total>>)>,
}

impl<'m> Counters<'m> {
    pub fn note(&mut self, sum: &'m Sum) {
        self.by_terms.entry(&sum.terms).or_default().0 += 1;
    }
}

impl Lowering<'_> {
    pub(super) fn shared_total(&mut self, sum: &Sum) -> Option<Arc<Total>> {
        let (readers, total) = self.counters.by_terms.get_mut(&sum.terms[..])?;
        if std::mem::take(readers) < MANY_READERS {
            return total.clone();
        }
        let addends = self.addends(sum, [true; 2]);
        let mut ladders = addends.ladders;
        if !is_small(&ladders) {
            return None;
        }
        while ladders.len() > 1 {
            let pairs = ladders.chunks(2).map(|pair| match pair {
                [first, second] => self.merge(first, second),
                _ => pair[0].clone(),
            });
            ladders = pairs.collect();
        }
        let total =
            Arc::new(Total { base: addends.base, ladder: ladders.pop().unwrap_or_default() });
        self.counters.by_terms.get_mut(&sum.terms[..])?.1 = Some(total.clone());
        Some(total)
    }

    /// A ladder that is as high as the two together.
    fn merge(&mut self, first: &Ladder, second: &Ladder) -> Ladder {
        // Each height, with the literals for "at least this" and "more than this".
        let steps = |ladder: &Ladder| -> Vec<(i128, Lit, Lit)> {
            let heights = [0].into_iter().chain(ladder.iter().map(|rung| rung.1));
            heights.map(|at| (at, at_least(ladder, at), at_least(ladder, at + 1))).collect()
        };
        let (firsts, seconds) = (steps(first), steps(second));
        let pairs = || firsts.iter().flat_map(|one| seconds.iter().map(move |other| (one, other)));
        let mut heights: Vec<i128> = pairs().map(|(one, other)| one.0 + other.0).collect();
        heights.sort_unstable();
        heights.dedup();
        let sum: Ladder =
            heights[1..].iter().map(|&height| (self.solver.fresh(), height)).collect();
        sum.windows(2).for_each(|pair| self.solver.add_clause(&[pair[0].0, !pair[1].0]));
        for (one, other) in pairs() {
            self.solver.add_clause(&[!one.1, !other.1, at_least(&sum, one.0 + other.0)]);
            self.solver.add_clause(&[one.2, other.2, !at_least(&sum, one.0 + other.0 + 1)]);
        }
        sum
    }
}

/// Whether merging the ladders in pairs is sure to stay within `LARGEST`.
fn is_small(ladders: &[Ladder]) -> bool {
    let mut sizes: Vec<_> = ladders.iter().map(|it| (it.len() as i128 + 1, top(it))).collect();
    let mut cost = 0;
    while sizes.len() > 1 && cost <= LARGEST as i128 {
        let merged = sizes.chunks(2).map(|pair| match *pair {
            [(one, first_top), (other, second_top)] => {
                cost += one * other;
                ((one * other).min(first_top + second_top + 1), first_top + second_top)
            }
            _ => pair[0],
        });
        sizes = merged.collect();
    }
    cost <= LARGEST as i128
}
