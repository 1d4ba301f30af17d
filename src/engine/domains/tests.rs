use fastrand::Rng;
use puz_base::budget::Budget;

use super::{Equation, Finder, Found, Problem, Relation, Scope, each, members};

fn holds(problem: &Problem, values: &[usize]) -> bool {
    let sum = |scope| members(scope).map(|variable| values[variable] as i32).sum::<i32>();
    let used = |scope| members(scope).fold(0u32, |set, variable| set | 1 << values[variable]);
    let allows =
        |it: &Relation| it.partners[values[it.variables[0]]] >> values[it.variables[1]] & 1;
    problem.distinct.iter().all(|&scope| used(scope).count_ones() == scope.count_ones())
        && problem.relations.iter().all(|relation| allows(relation) == 1)
        && problem.equations.iter().all(|it| sum(it.plus) - sum(it.minus) == it.total)
}

/// A problem, with every way to give its variables values.
fn random_problem(seed: u64) -> (Problem, Vec<Vec<usize>>) {
    let mut random = Rng::with_seed(seed);
    let (variables, width) = [(6, 4), (5, 5), (4, 9), (3, 16), (10, 2)][seed as usize % 5];
    let full = ((1u32 << width) - 1) << random.u32(0..=16 - width);
    let (mut problem, mut settings) = (Problem::default(), vec![Vec::new()]);
    for variable in 0..variables {
        let mut domain = full as u16 & (random.u16(..) | random.u16(..) | random.u16(..));
        domain = if variables == 10 { 3 << variable | 1 } else { domain };
        problem.domains.push(domain);
        let longer = |old: Vec<usize>| each(domain).map(move |value| [&old[..], &[value]].concat());
        settings = settings.into_iter().flat_map(longer).collect();
    }
    let scope =
        |random: &mut Rng| -> Scope { (random.u128(..) | random.u128(..)) % (1 << variables) };
    for _ in 0..random.usize(0..3) {
        problem.distinct.push(scope(&mut random));
    }
    let witness = random
        .choice(settings.iter().filter(|it| holds(&problem, it)).take(500).collect::<Vec<_>>());
    let sum = |scope| members(scope).map(|at| witness.map_or(3, |it| it[at] as i32)).sum::<i32>();
    for _ in 0..random.usize(0..3) {
        let plus =
            scope(&mut random) & problem.distinct.first().filter(|_| random.bool()).unwrap_or(&!0);
        let minus = if random.bool() { 0 } else { scope(&mut random) & !plus };
        problem.equations.push(Equation {
            plus,
            minus,
            total: sum(plus) - sum(minus),
            is_implied: random.bool(),
        });
    }
    let (related, reach) = (scope(&mut random), random.usize(2..6));
    let near =
        std::array::from_fn(|a| (0..16).map(|b| u16::from(a.abs_diff(b) < reach) << b).sum());
    for second in members(related).filter(|_| seed.is_multiple_of(3)) {
        for first in members(related).take_while(|&first| first < second) {
            let partners = match random.u8(..8) {
                0 => std::array::from_fn(|_| random.u16(..) | random.u16(..)),
                1 => std::array::from_fn(|value| !(1 << value)),
                _ => near,
            };
            problem.relations.push(Relation { variables: [first, second], partners });
        }
    }
    problem.distinct.extend(seed.is_multiple_of(6).then_some(related));
    (problem, settings)
}

#[test]
fn finds_each_solution_of_random_problems_once() {
    for seed in (0..1500).filter(|seed| seed % 5 != 4 || *seed < 100) {
        let (problem, mut expected) = random_problem(seed);
        expected.retain(|values| holds(&problem, values));
        let (mut finder, mut found) = (Finder::new(&problem), Vec::new());
        loop {
            match finder.next(20, &Budget::default()).unwrap() {
                Found::Solution(values) => found.push(values),
                Found::OutOfWork => {}
                Found::NoMore => break,
            }
        }
        found.sort();
        assert_eq!(found, expected, "{seed}");
    }
}
