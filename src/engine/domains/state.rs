//! What is still possible, both by variable and by value. It is small enough to copy at each guess.

use super::{MOST_SUMS, MOST_VALUES, MOST_VARIABLES, Scope, Values, each, is_single, members};

#[derive(Clone)]
pub struct State {
    pub domains: [Values; MOST_VARIABLES],
    /// For each value, the variables that may take it.
    pub places: [Scope; MOST_VALUES],
    /// The variables whose value has yet to be taken from their peers.
    pub open: Scope,
    /// Those of them that have one value left.
    pub settled: Scope,
    /// The variables that have lost a value since this was last cleared.
    pub changed: Scope,
    /// For each cage, values that it is known to hold.
    pub held: [Values; MOST_SUMS],
}

impl State {
    pub fn new(domains: &[Values]) -> State {
        let mut state = State {
            domains: [0; MOST_VARIABLES],
            places: [0; MOST_VALUES],
            open: 0,
            settled: 0,
            changed: 0,
            held: [0; MOST_SUMS],
        };
        for (variable, &domain) in domains.iter().enumerate() {
            state.domains[variable] = domain;
            each(domain).for_each(|value| state.places[value] |= 1 << variable);
            state.open |= 1 << variable;
            state.settled |= Scope::from(is_single(domain)) << variable;
        }
        State { changed: state.open, ..state }
    }

    /// Leaves the variable only these values. `None`, here and elsewhere, means a contradiction.
    #[inline]
    pub fn keep(&mut self, variable: usize, values: Values) -> Option<()> {
        let old = self.domains[variable];
        if old & !values != 0 {
            let (new, bit) = (old & values, 1 << variable);
            if new == 0 {
                return None;
            }
            self.domains[variable] = new;
            each(old ^ new).for_each(|value| self.places[value] ^= bit);
            self.changed |= bit;
            self.settled |= if is_single(new) { bit } else { 0 };
        }
        Some(())
    }

    /// Takes the value from those of the variables that have it.
    #[inline]
    pub fn remove(&mut self, variables: Scope, value: usize) -> Option<()> {
        let losers = variables & self.places[value];
        self.places[value] ^= losers;
        self.changed |= losers;
        for variable in members(losers) {
            self.domains[variable] ^= 1 << value;
            match self.domains[variable] {
                0 => return None,
                left if is_single(left) => self.settled |= 1 << variable,
                _ => {}
            }
        }
        Some(())
    }

    /// One of the variables takes the value, so whatever is a peer of all that can doesn't.
    #[inline]
    pub fn require(&mut self, variables: Scope, value: usize, peers: &[Scope]) -> Option<()> {
        let mut takers = members(variables & self.places[value]);
        let (first, mut losers) = (takers.next()?, self.places[value]);
        let mut is_alone = true;
        losers &= peers[first];
        for taker in takers {
            (losers, is_alone) = (losers & peers[taker], false);
            if losers == 0 {
                return Some(());
            }
        }
        if is_alone { self.keep(first, 1 << value) } else { self.remove(losers, value) }
    }

    /// All that the variables may take between them.
    #[inline]
    pub fn union(&self, variables: &[u8]) -> Values {
        variables.iter().fold(0, |all, &variable| all | self.domains[variable as usize])
    }
}
