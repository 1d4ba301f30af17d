//! What is still possible, both by variable and by value. It is small enough to copy at each guess.

use super::{
    Indices, MOST_SUMS, MOST_VALUES, MOST_VARIABLES, Scope, Values, each, is_single, members,
};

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
    /// For each value, the groups that are known to hold it, and in which it has yet to be placed.
    pub wanted: [Indices; MOST_VALUES],
}

impl State {
    pub fn new(domains: &[Values], wanted: [Indices; MOST_VALUES]) -> State {
        let mut state = State {
            domains: [0; MOST_VARIABLES],
            places: [0; MOST_VALUES],
            open: 0,
            settled: 0,
            changed: 0,
            held: [0; MOST_SUMS],
            wanted,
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
}
