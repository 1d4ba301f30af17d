//! A problem's constraints in the forms that propagate best.

use super::cage::{Cage, sets};
use super::total::Total;
use super::{
    Equation, Indices, MOST_SUMS, MOST_VALUES, Problem, Relation, Scope, Values, each, members,
};

type Partners = [Values; MOST_VALUES];

/// What a variable takes part in.
#[derive(Clone, Copy, Default)]
pub struct Readers {
    pub groups: Indices,
    pub totals: Indices,
}

#[derive(Default)]
pub struct Network {
    /// For each variable, those that must differ from it.
    pub peers: Vec<Scope>,
    /// For each variable, the others that its value restricts.
    pub arcs: Vec<Vec<(usize, Partners)>>,
    /// The variables that have arcs.
    pub related: Scope,
    pub readers: Vec<Readers>,
    /// Sets of variables that all differ: each of `cages`, and then the houses.
    pub groups: Vec<Scope>,
    pub cages: Vec<Cage>,
    /// For each value, the houses that hold it. A house has just as many values as variables.
    pub houses: [Indices; MOST_VALUES],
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
            readers: vec![Readers::default(); count],
            ..Network::default()
        };
        let union = |scope| members(scope).fold(0, |all, variable| all | problem.domains[variable]);
        for &scope in &problem.distinct {
            members(scope).for_each(|variable| network.peers[variable] |= scope ^ 1 << variable);
        }
        for relation in &problem.relations {
            network.add_relation(relation, &problem.domains);
        }
        for &equation in &problem.equations {
            network.add_equation(equation, union(equation.plus));
        }
        // Cliques and houses only repeat what is said already, so they take what room is left.
        for &scope in &problem.distinct {
            if network.groups.len() < MOST_SUMS {
                network.add_clique(scope, union(scope));
            }
        }
        for &scope in &problem.distinct {
            if network.groups.len() < MOST_SUMS && union(scope).count_ones() <= scope.count_ones() {
                let house = 1 << network.groups.len();
                each(union(scope)).for_each(|value| network.houses[value] |= house);
                network.groups.push(scope);
            }
        }
        for (index, &scope) in network.groups.iter().enumerate() {
            members(scope).for_each(|it| network.readers[it].groups |= 1 << index);
        }
        for (index, total) in network.totals.iter().enumerate() {
            members(total.scope).for_each(|it| network.readers[it].totals |= 1 << index);
        }
        let related = (0..count).filter(|&variable| !network.arcs[variable].is_empty());
        Network { related: related.fold(0, |all, variable| all | 1 << variable), ..network }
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
        let fits = |set: Values, partners: &Partners| {
            each(set).all(|value| set & !partners[value] & !(1 << value) == 0)
        };
        let sets = sets(values, scope.count_ones(), |set| fits(set, &fitting), |_| true);
        let Some(sets) = sets.filter(|_| scope.count_ones() > 1) else { return };
        // An arc that every set obeys, in any order, has nothing left to say.
        for variable in members(scope) {
            self.arcs[variable].retain(|(other, partners)| {
                scope >> other & 1 == 0 || !sets.iter().all(|&set| fits(set, partners))
            });
        }
        self.add_cage(scope, &sets);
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
            return self.add_cage(plus, &sets);
        }
        self.totals.push(Total::new(equation, &self.peers));
    }

    fn add_cage(&mut self, scope: Scope, sets: &[Values]) {
        self.groups.push(scope);
        self.cages.push(Cage::new(scope, sets));
    }
}
