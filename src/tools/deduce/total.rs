//! A sum that is too large for a diagram, kept by its bounds. For a count that loses nothing.

use std::ops::Range;

use puz_solver::model::{Bit, Model, Term};
use smallvec::SmallVec;

use super::knowledge::{Gist, Inferences, Knowledge};

/// `gate` holds just if the terms add up to something from `low` to `high`.
pub struct Total {
    gate: Bit,
    low: i64,
    high: i64,
    /// Each with what it adds.
    options: Vec<(Bit, i64)>,
    terms: Vec<Range<usize>>,
}

impl Total {
    pub fn new(model: &Model, gate: Bit, terms: &[(Term, i64)], [low, high]: [i64; 2]) -> Total {
        let mut total = Total { gate, low, high, options: Vec::new(), terms: Vec::new() };
        for &(term, times) in terms {
            let start = total.options.len();
            match term {
                Term::Bit(bit) => total.options.extend([(!bit, 0), (bit, times)]),
                Term::Integer(id) => {
                    let integer = &model.integers[id.index()];
                    let values = integer.values.iter().map(|value| value * times);
                    total.options.extend(integer.equals.iter().copied().zip(values));
                }
            }
            total.terms.push(start..total.options.len());
        }
        total
    }

    pub fn bits(&self) -> Vec<Bit> {
        self.options.iter().map(|&(bit, _)| bit).chain([self.gate]).collect()
    }

    pub fn infer(&self, weight: u32, known: &Knowledge, found: &mut Inferences) {
        // For each term, the least that it can add, and the least that its negative can.
        let mut ends = SmallVec::<[[i64; 2]; 32]>::new();
        for term in &self.terms {
            let open = self.options[term.clone()].iter().filter(|it| !known.is_false(it.0));
            let least =
                open.map(|it| [it.1, -it.1]).reduce(|a, b| [0, 1].map(|at| a[at].min(b[at])));
            let Some(least) = least else { return };
            ends.push(least);
        }
        let least = [0, 1].map(|side| ends.iter().map(|it| it[side]).sum::<i64>());
        // Each option, with how much more it adds on one side than its term must.
        let excesses = |side: usize| {
            self.terms.iter().zip(&ends).flat_map(move |(term, end)| {
                let options = self.options[term.clone()].iter();
                options.map(move |&(bit, value)| (bit, [value, -value][side] - end[side]))
            })
        };
        let raised = |side| excesses(side).filter(|it| it.1 < 0).map(|it| !it.0);
        let (limits, how) = ([self.high, -self.low], (Gist::Forced, weight));
        if let Some(side) = (0..2).find(|&side| least[side] > limits[side]) {
            found.add(known, how, [!self.gate], |reason| reason.extend(raised(side)));
            return;
        }
        let is_kept = [0, 1].map(|side| -least[1 - side] <= limits[side]);
        if is_kept == [true; 2] {
            found.add(known, how, [self.gate], |reason| reason.extend(raised(0).chain(raised(1))));
            return;
        }
        for side in 0..2 {
            let (limit, gate) = match () {
                _ if known.is_true(self.gate) => (limits[side], self.gate),
                // The sum can't pass this limit, so it must pass the other.
                _ if known.is_false(self.gate) && is_kept[side] => {
                    (-limits[1 - side] - 1, !self.gate)
                }
                _ => continue,
            };
            let slack = limit - least[side];
            let forced = excesses(side).filter(|it| it.1 > slack).map(|it| !it.0);
            let gist = if slack == 0 { Gist::Plain } else { Gist::Forced };
            let forced = forced.filter(|&bit| !known.is_false(bit));
            found.add(known, (gist, weight), forced, |reason| {
                reason.extend(raised(side).chain([gate]));
                reason.extend(raised(1 - side).filter(|_| gate != self.gate));
            });
        }
    }
}
