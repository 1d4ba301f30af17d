//! Variables that all differ, and whose values together form one of some sets.

use smallvec::SmallVec;

use super::state::State;
use super::{MOST_VALUES, Scope, Values, each, is_single, members};

const MOST_SETS: usize = 128;
const MOST_STEPS: usize = 4096;

pub struct Cage {
    pub scope: Scope,
    /// The scope and the outside.
    pub watched: Scope,
    variables: SmallVec<[u8; 16]>,
    sets: Vec<Values>,
    /// The other variables of a house around the cage, which must take the values that it doesn't.
    outside: SmallVec<[u8; 16]>,
    house_values: Values,
}

/// The sets of `size` of the values that `accepts`, unless they are too many. A set is only
/// built through smaller ones, from its least value up, that `may_grow`.
pub fn sets(
    values: Values,
    size: u32,
    may_grow: impl Fn(Values) -> bool,
    accepts: impl Fn(Values) -> bool,
) -> Option<Vec<Values>> {
    let (mut sets, mut pending) = (Vec::new(), vec![(0 as Values, values)]);
    for _ in 0..MOST_STEPS {
        let Some((set, mut rest)) = pending.pop() else {
            return (sets.len() <= MOST_SETS).then_some(sets);
        };
        if set.count_ones() == size {
            sets.extend(accepts(set).then_some(set));
            continue;
        }
        while (set | rest).count_ones() >= size {
            let larger = set | 1 << rest.trailing_zeros();
            rest &= rest - 1;
            pending.extend(may_grow(larger).then_some((larger, rest)));
        }
    }
    None
}

impl Cage {
    pub fn new(scope: Scope, sets: Vec<Values>, house: Option<(Scope, Values)>) -> Cage {
        let list = |scope| members(scope).map(|variable| variable as u8).collect();
        let (watched, house_values) = house.unwrap_or((scope, 0));
        let (variables, outside) = (list(scope), list(watched & !scope));
        Cage { scope, watched, variables, sets, outside, house_values }
    }

    /// Whether the rest of the house has lost a value that the cage is not yet known to hold.
    pub fn is_pressed(&self, state: &State, held: Values) -> bool {
        self.house_values & !held & !state.union(&self.outside) != 0
    }

    /// Gives the values that the cage is sure to hold.
    pub fn narrow(&self, state: &mut State, peers: &[Scope]) -> Option<Values> {
        match self.variables.len() {
            ..=8 => self.narrow_in_lanes::<8>(state, peers),
            _ => self.narrow_in_lanes::<MOST_VALUES>(state, peers),
        }
    }

    /// The loops over all lanes have no branches, so that each becomes a few vector instructions.
    fn narrow_in_lanes<const LANES: usize>(
        &self,
        state: &mut State,
        peers: &[Scope],
    ) -> Option<Values> {
        let mut domains = [0; LANES];
        let (mut fixed, mut once, mut twice) = (0, 0, 0);
        for (lane, &variable) in domains.iter_mut().zip(&self.variables) {
            *lane = state.domains[variable as usize];
            fixed |= *lane & all_if(is_single(*lane));
            twice |= once & *lane;
            once |= *lane;
        }
        let needed = fixed | self.house_values & !state.union(&self.outside);
        let (mut supported, mut held) = ([0; LANES], Values::MAX);
        for &set in self.sets.iter().filter(|&&set| needed & !set | set & !once == 0) {
            // A value with one taker goes to it, and a taker with one value has it alone.
            let (mut shares, mut taken, mut total, mut faults) = ([0; LANES], 0, 0 as Values, 0);
            for (share, domain) in shares.iter_mut().zip(domains) {
                let own = domain & set & !twice;
                *share = own | domain & set & all_if(own == 0);
                faults |= own & own.wrapping_sub(1) | domain & all_if(*share == 0);
                let single = *share & all_if(is_single(*share));
                (taken, total) = (taken | single, total.wrapping_add(single));
            }
            if faults == 0 && taken == total {
                held &= set;
                for (all, share) in supported.iter_mut().zip(shares) {
                    *all |= share & (!taken | all_if(is_single(share)));
                }
            }
        }
        if supported != domains {
            for (&variable, values) in self.variables.iter().zip(supported) {
                state.keep(variable as usize, values)?;
            }
        }
        each(held & !fixed).try_for_each(|value| state.require(self.scope, value, peers))?;
        Some(held)
    }
}

fn all_if(condition: bool) -> Values {
    Values::from(condition).wrapping_neg()
}
