//! Variables that all differ, and whose values together form one of some sets.

use smallvec::SmallVec;

use super::state::State;
use super::{MOST_VALUES, Scope, Values, each, is_single, members};

const MOST_SETS: usize = 128;
const MOST_STEPS: usize = 4096;

/// Sets that are tried side by side.
type Row = [Values; LANES];
const LANES: usize = 16;

pub struct Cage {
    variables: SmallVec<[u8; 16]>,
    /// The last row is filled up with repeats.
    sets: Vec<Row>,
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
    pub fn new(scope: Scope, sets: &[Values]) -> Cage {
        let row = |sets: &[Values]| std::array::from_fn(|lane| sets[lane.min(sets.len() - 1)]);
        let variables = members(scope).map(|variable| variable as u8).collect();
        Cage { variables, sets: sets.chunks(LANES).map(row).collect() }
    }

    /// Given some values that the cage must hold, gives all that it must, and those that are placed.
    pub fn narrow(&self, state: &mut State, held: Values) -> Option<(Values, Values)> {
        let (mut domains, mut supported) = ([0; MOST_VALUES], [0; MOST_VALUES]);
        let domains = &mut domains[..self.variables.len()];
        let (mut placed, mut once, mut twice) = (0, 0, 0);
        for (domain, &variable) in domains.iter_mut().zip(&self.variables) {
            *domain = state.domains[variable as usize];
            placed |= *domain & all_if(is_single(*domain));
            twice |= once & *domain;
            once |= *domain;
        }
        let offer = Offer { domains, needed: placed | held, once, twice };
        let held = self.sets.iter().fold(!0, |held, row| held & offer.support(row, &mut supported));
        let mut losers = 0;
        for (at, (&domain, kept)) in domains.iter().zip(supported).enumerate() {
            losers |= Values::from(domain != kept) << at;
        }
        each(losers).try_for_each(|at| state.keep(self.variables[at] as usize, supported[at]))?;
        Some((held, placed))
    }
}

/// What the variables of a cage may take.
struct Offer<'a> {
    domains: &'a [Values],
    needed: Values,
    /// The values that have at least one taker, and at least two.
    once: Values,
    twice: Values,
}

impl Offer<'_> {
    /// Adds what each variable may take under the sets that fit, and gives what those all hold.
    /// The loops over lanes have no branches, so that each becomes a few vector instructions.
    #[inline(never)]
    fn support(&self, sets: &Row, supported: &mut [Values; MOST_VALUES]) -> Values {
        let &Offer { domains, needed, once, twice } = self;
        // A value with one taker goes to it, and a taker with one value has it alone.
        let share = |domain: Values, set: Values| {
            let own = domain & set & !twice;
            (own, own | domain & set & all_if(own == 0))
        };
        let (mut faults, mut taken) = (sets.map(|set| needed & !set | set & !once), [0; LANES]);
        for &domain in domains {
            for lane in 0..LANES {
                let (own, share) = share(domain, sets[lane]);
                let single = share & all_if(is_single(share));
                let clashes = own & own.wrapping_sub(1) | taken[lane] & single;
                faults[lane] |= clashes | all_if(share == 0);
                taken[lane] |= single;
            }
        }
        let fitting: Row = std::array::from_fn(|lane| sets[lane] & all_if(faults[lane] == 0));
        for (&domain, supported) in domains.iter().zip(supported) {
            *supported |= (0..LANES).fold(0, |all, lane| {
                let (_, share) = share(domain, fitting[lane]);
                all | share & (!taken[lane] | all_if(is_single(share)))
            });
        }
        (0..LANES).fold(!0, |held, lane| held & (sets[lane] | all_if(faults[lane] != 0)))
    }
}

fn all_if(condition: bool) -> Values {
    Values::from(condition).wrapping_neg()
}
