//! A problem's constraints in the forms that propagate best, and their propagation.

use std::mem::take;

use super::cage::{Cage, sets};
use super::state::State;
use super::total::Total;
use super::{Equation, MOST_SUMS, MOST_VALUES, Problem, Relation, Scope, Values, each, members};

type Partners = [Values; MOST_VALUES];

/// Sets of cages and of totals, by index.
#[derive(Clone, Copy, Default)]
struct Due {
    cages: u128,
    /// Cages in whose house something has changed.
    beside: u128,
    totals: u128,
}

pub struct Network {
    /// For each variable, those that must differ from it.
    pub peers: Vec<Scope>,
    /// For each variable, the others that its value restricts.
    arcs: Vec<Vec<(usize, Partners)>>,
    related: Scope,
    /// For each variable, what to look at when it changes.
    readers: Vec<Due>,
    /// Distinct variables with just as many values between them, so that each occurs.
    pub houses: Vec<(Scope, Values)>,
    pub cages: Vec<Cage>,
    pub totals: Vec<Total>,
}

fn transposed(partners: &Partners) -> Partners {
    std::array::from_fn(|value| {
        partners.iter().rev().fold(0, |column, row| column << 1 | row >> value & 1)
    })
}

fn sum(values: Values) -> i32 {
    each(values).sum::<usize>() as i32
}

impl Network {
    pub fn new(problem: &Problem) -> Network {
        let count = problem.domains.len();
        let mut network = Network {
            peers: vec![0; count],
            arcs: vec![Vec::new(); count],
            related: 0,
            readers: vec![Due::default(); count],
            houses: Vec::new(),
            cages: Vec::new(),
            totals: Vec::new(),
        };
        let union = |scope| members(scope).fold(0, |all, variable| all | problem.domains[variable]);
        for &scope in &problem.distinct {
            members(scope).for_each(|variable| network.peers[variable] |= scope ^ 1 << variable);
            if union(scope).count_ones() <= scope.count_ones() {
                network.houses.push((scope, union(scope)));
            }
        }
        for relation in &problem.relations {
            network.add_relation(relation, &problem.domains);
        }
        for &equation in &problem.equations {
            network.add_equation(equation, union(equation.plus));
        }
        for &scope in &problem.distinct {
            network.add_clique(scope, union(scope));
        }
        // Those of cliques come last, and only repeat what the relations say.
        network.cages.truncate(MOST_SUMS);
        for (index, cage) in network.cages.iter().enumerate() {
            members(cage.scope).for_each(|it| network.readers[it].cages |= 1 << index);
            members(cage.watched).for_each(|it| network.readers[it].beside |= 1 << index);
        }
        for (index, total) in network.totals.iter().enumerate() {
            members(total.scope).for_each(|it| network.readers[it].totals |= 1 << index);
        }
        network
    }

    fn add_relation(&mut self, relation: &Relation, domains: &[Values]) {
        let ([first, second], partners) = (relation.variables, relation.partners);
        let clashes = |value: usize| domains[second] & !partners[value];
        if each(domains[first] & domains[second]).all(|value| clashes(value) >> value & 1 == 1) {
            self.peers[first] |= 1 << second;
            self.peers[second] |= 1 << first;
            if each(domains[first]).all(|value| clashes(value) & !(1 << value) == 0) {
                return;
            }
        }
        self.arcs[first].push((second, partners));
        self.arcs[second].push((first, transposed(&partners)));
        self.related |= 1 << first | 1 << second;
    }

    /// Where each two of some distinct variables are related, few sets of values may be left.
    fn add_clique(&mut self, scope: Scope, values: Values) {
        let mut fitting = [0; MOST_VALUES];
        for variable in members(scope) {
            let mut unrelated = scope ^ 1 << variable;
            for (other, partners) in
                self.arcs[variable].iter().filter(|arc| scope >> arc.0 & 1 == 1)
            {
                unrelated &= !(1 << other);
                fitting.iter_mut().zip(partners).for_each(|(all, partners)| *all |= partners);
            }
            if unrelated != 0 {
                return;
            }
        }
        let fits = |set: Values| each(set).all(|value| set & !fitting[value] & !(1 << value) == 0);
        if scope.count_ones() > 1
            && let Some(sets) = sets(values, scope.count_ones(), fits, |_| true)
        {
            self.add_cage(scope, sets);
        }
    }

    fn add_equation(&mut self, equation: Equation, values: Values) {
        let Equation { plus, minus, total, .. } = equation;
        let is_distinct =
            members(plus).all(|variable| plus & !self.peers[variable] == 1 << variable);
        if minus == 0
            && plus != 0
            && is_distinct
            && let Some(sets) =
                sets(values, plus.count_ones(), |set| sum(set) <= total, |set| sum(set) == total)
        {
            return self.add_cage(plus, sets);
        }
        self.totals.push(Total::new(equation, &self.peers));
    }

    fn add_cage(&mut self, scope: Scope, sets: Vec<Values>) {
        let house = self.houses.iter().copied().find(|house| scope & !house.0 == 0);
        self.cages.push(Cage::new(scope, sets, house));
    }

    /// Narrows the state until nothing follows, the cheapest constraints first. A contradiction
    /// gives the variables to blame. `work` counts the constraints that were looked at.
    pub fn propagate(
        &self,
        state: &mut State,
        mut seen: [Scope; MOST_VALUES],
        work: &mut u64,
    ) -> Result<(), Scope> {
        let mut due = Due::default();
        self.settle(state, &mut due, work)?;
        loop {
            if due.cages != 0 {
                for index in members(due.cages) {
                    let cage = &self.cages[index];
                    state.held[index] = cage.narrow(state, &self.peers).ok_or(cage.scope)?;
                    // Its own changes give it little to add, unless they lead to others.
                    let is_done = state.changed & self.related | state.settled == 0;
                    self.settle(state, &mut due, work)?;
                    due.cages &= !(u128::from(is_done) << index);
                }
            } else if seen != state.places {
                self.scan_houses(state, &mut seen, work)?;
                self.settle(state, &mut due, work)?;
            } else if due.beside != 0 {
                for index in members(take(&mut due.beside)) {
                    let is_pressed = self.cages[index].is_pressed(state, state.held[index]);
                    due.cages |= u128::from(is_pressed) << index;
                }
            } else if due.totals != 0 {
                for index in members(due.totals) {
                    let total = &self.totals[index];
                    due.totals ^= 1 << index;
                    total.narrow(state, &self.peers).ok_or(total.scope)?;
                    self.settle(state, &mut due, work)?;
                }
            } else {
                return Ok(());
            }
        }
    }

    /// Propagates settled values and relations, and notes what else has become due.
    #[inline]
    fn settle(&self, state: &mut State, due: &mut Due, work: &mut u64) -> Result<(), Scope> {
        *work += 1;
        while state.changed != 0 {
            while let Some(variable) = members(state.settled).next() {
                state.settled ^= 1 << variable;
                state.open ^= 1 << variable;
                let value = each(state.domains[variable]).next().ok_or(0u128)?;
                state.remove(self.peers[variable], value).ok_or(1u128 << variable)?;
            }
            let changed = take(&mut state.changed);
            for readers in members(changed).map(|variable| &self.readers[variable]) {
                due.cages |= readers.cages;
                due.beside |= readers.beside;
                due.totals |= readers.totals;
            }
            members(changed & self.related).try_for_each(|it| self.follow_arcs(state, it, work))?;
        }
        Ok(())
    }

    fn follow_arcs(&self, state: &mut State, variable: usize, work: &mut u64) -> Result<(), Scope> {
        *work += 1 + self.arcs[variable].len() as u64 / 4;
        for (other, partners) in &self.arcs[variable] {
            let allowed = each(state.domains[variable]).fold(0, |all, value| all | partners[value]);
            state.keep(*other, allowed).ok_or(1u128 << variable | 1 << other)?;
        }
        Ok(())
    }

    /// Looks again at each house where a value has lost a place since it was `seen`.
    fn scan_houses(
        &self,
        state: &mut State,
        seen: &mut [Scope; MOST_VALUES],
        work: &mut u64,
    ) -> Result<(), Scope> {
        for (value, seen) in seen.iter_mut().enumerate() {
            let lost = std::mem::replace(seen, state.places[value]) ^ *seen;
            if lost == 0 {
                continue;
            }
            *work += 2;
            let placed = *seen & !state.open;
            for &(house, values) in &self.houses {
                if house & lost != 0 && house & placed == 0 && values >> value & 1 == 1 {
                    state.require(house, value, &self.peers).ok_or(house & lost)?;
                }
            }
        }
        Ok(())
    }
}
