//! Backtracking that maintains consistency, and finds solutions one by one. It branches on the
//! variable with the most recent conflicts for each value left (dom/wdeg: Boussemart, Hemery,
//! Lecoutre and Sais).

use puz_base::budget::{Budget, Stop};

use super::network::Network;
use super::propagate::Propagation;
use super::state::State;
use super::{MOST_VALUES, Problem, Scope, Values, each, members};

pub enum Found {
    /// The value of each variable.
    Solution(Vec<usize>),
    NoMore,
    OutOfWork,
}

/// How much more a contradiction counts than the one before.
const GROWTH: f32 = 1.00002;
const RESCALE_AT: f32 = 1e20;
/// The first guesses are made before any weight is known, so after these it starts again.
const TRIAL_GUESSES: u64 = 3_000;

/// A state that has been propagated, and what to leave one of its variables.
struct Branch {
    state: State,
    variable: usize,
    values: Values,
}

pub struct Finder {
    network: Network,
    pending: Vec<Branch>,
    /// Where to start again, unless a solution has been found, which would then come twice.
    start: Option<State>,
    /// How many conflicts each variable took part in, later ones counting for more.
    weights: Vec<f32>,
    bump: f32,
    pub guesses: u64,
}

impl Finder {
    /// The problem must have a variable.
    pub fn new(problem: &Problem) -> Finder {
        let network = Network::new(problem);
        // Until there are contradictions, a variable in many small sums is the best guess.
        let first_weight = |peers: &Scope| 1.0 + peers.count_ones() as f32 / 64.0;
        let mut weights: Vec<f32> = network.peers.iter().map(first_weight).collect();
        let cages = network.groups[..network.cages.len()].iter().copied();
        for scope in cages.chain(network.totals.iter().map(|total| total.scope)) {
            members(scope)
                .for_each(|variable| weights[variable] += 2.0 / scope.count_ones() as f32);
        }
        let mut state = State::new(&problem.domains, network.houses);
        let everywhere = [state.open; MOST_VALUES];
        let start = Propagation::new(&network, &mut state, everywhere).run().ok().map(|()| state);
        let pending = Vec::from_iter(start.clone().map(Branch::whole));
        Finder { network, pending, start, weights, bump: 1.0, guesses: 0 }
    }

    /// Whether some constraint speaks of a sum or a set of values as a whole.
    pub fn has_sums(&self) -> bool {
        !self.network.cages.is_empty() || !self.network.totals.is_empty()
    }

    /// Goes on from where it stopped, for about so much `work`.
    pub fn next(&mut self, work: u64, budget: &Budget) -> Result<Found, Stop> {
        let mut done = 0;
        while done < work {
            let Some(Branch { mut state, variable, values }) = self.pending.pop() else {
                return Ok(Found::NoMore);
            };
            let seen = state.places;
            state.keep(variable, values);
            let mut propagation = Propagation::new(&self.network, &mut state, seen);
            let outcome = propagation.run();
            done += propagation.work;
            if let Err(culprits) = outcome {
                self.bump_weights(variable, culprits);
                continue;
            }
            let Some(variable) = self.choose(&state) else {
                self.start = None;
                return Ok(Found::Solution(state.domains.into_iter().flat_map(each).collect()));
            };
            let rarest = self.rarest_value(&state, variable);
            self.pending.push(Branch { state: state.clone(), variable, values: !rarest });
            self.pending.push(Branch { state, variable, values: rarest });
            self.guesses += 1;
            if let Some(start) = self.start.take_if(|_| self.guesses == TRIAL_GUESSES) {
                self.pending = vec![Branch::whole(start)];
            }
            if self.guesses.is_multiple_of(64) {
                budget.check()?;
            }
        }
        Ok(Found::OutOfWork)
    }

    /// The latest guess gets as much weight as the broken constraint's variables share.
    fn bump_weights(&mut self, guessed: usize, culprits: Scope) {
        self.weights[guessed] += self.bump;
        let share = self.bump / culprits.count_ones().max(1) as f32;
        members(culprits).for_each(|variable| self.weights[variable] += share);
        self.bump *= GROWTH;
        if self.bump > RESCALE_AT {
            self.weights.iter_mut().for_each(|weight| *weight = (*weight / RESCALE_AT).max(1e-10));
            self.bump /= RESCALE_AT;
        }
    }

    /// The open variable with the most weight for each value that it has to spare.
    fn choose(&self, state: &State) -> Option<usize> {
        let spare = |variable: usize| (state.domains[variable].count_ones() - 1) as f32;
        let scores = members(state.open).map(|it| (it, self.weights[it] / spare(it)));
        scores.max_by(|one, other| one.1.total_cmp(&other.1)).map(|best| best.0)
    }

    /// The value that the fewest peers can take, since ruling it out then says the most.
    fn rarest_value(&self, state: &State, variable: usize) -> Values {
        let takers =
            |&value: &usize| (state.places[value] & self.network.peers[variable]).count_ones();
        each(state.domains[variable]).min_by_key(takers).map_or(0, |value| 1 << value)
    }
}

impl Branch {
    fn whole(state: State) -> Branch {
        Branch { state, variable: 0, values: Values::MAX }
    }
}
