use batsat::{BasicSolver, SolverInterface, lbool};
use fastrand::Rng;
use puz_base::budget::{Budget, Stop};

use super::testing::check_propagator;
use super::{Lit, OrderEncoding, Outcome, Solver};

fn random_lits(random: &mut Rng, variables: usize, length: usize) -> Vec<Lit> {
    (0..length)
        .map(|_| Lit::of_var(random.usize(1..=variables)).negated_if(random.bool()))
        .collect()
}

fn solver_with(variables: usize) -> Solver {
    let mut solver = Solver::new();
    (0..variables).for_each(|_| _ = solver.fresh());
    solver
}

fn pigeons(holes: usize) -> Solver {
    let mut solver = Solver::new();
    let homes: Vec<Vec<Lit>> =
        (0..=holes).map(|_| (0..holes).map(|_| solver.fresh()).collect()).collect();
    homes.iter().for_each(|home| solver.add_clause(home));
    for hole in 0..holes {
        solver.add_at_most_one(&homes.iter().map(|home| home[hole]).collect::<Vec<_>>());
    }
    solver
}

#[test]
fn agrees_with_batsat_as_clauses_are_added() {
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let variables = if seed < 4 { 170 } else { random.usize(5..80) };
        let (mut ours, mut theirs) = (solver_with(variables), BasicSolver::default());
        let names: Vec<_> = (0..=variables).map(|_| theirs.new_var_default()).collect();
        let translate = |lits: &[Lit]| -> Vec<_> {
            lits.iter().map(|lit| batsat::Lit::new(names[lit.var()], !lit.is_negated())).collect()
        };
        let mut clauses = Vec::new();
        for _ in 0..9 {
            for _ in 0..variables / 2 {
                let clause = random_lits(&mut random, variables, 3);
                ours.add_clause(&clause);
                theirs.add_clause_reuse(&mut translate(&clause));
                clauses.push(clause);
            }
            let assumptions = random_lits(&mut random, variables, seed as usize % 5);
            let outcome = ours.solve(&assumptions, &Budget::default(), None).unwrap();
            if outcome == Outcome::Satisfied {
                assert!(clauses.iter().all(|clause| clause.iter().any(|&lit| ours.value(lit))));
                assert!(assumptions.iter().all(|&lit| ours.value(lit)));
            } else {
                assert!(ours.core().iter().all(|lit| assumptions.contains(lit)));
                assert_eq!(theirs.solve_limited(&translate(ours.core())), lbool::FALSE, "{seed}");
            }
        }
    }
}

#[test]
fn enumerates_each_projection_once() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (variables, shown) = (11, random.usize(0..=11));
        let mut solver = solver_with(variables);
        let clauses: Vec<_> =
            (0..random.usize(10..45)).map(|_| random_lits(&mut random, variables, 3)).collect();
        clauses.iter().for_each(|clause| solver.add_clause(clause));
        let group = random_lits(&mut random, variables, seed as usize % 6);
        solver.add_at_most_one(&group);
        for assumed in [2, 0] {
            let assumptions = random_lits(&mut random, variables, assumed);
            let mut expected: Vec<u32> = (0..1 << variables)
                .filter(|mask| {
                    let has = |lit: &Lit| (mask >> (lit.var() - 1) & 1 == 1) != lit.is_negated();
                    clauses.iter().all(|clause| clause.iter().any(has))
                        && assumptions.iter().all(has)
                        && group.iter().filter(|lit| has(lit)).count() <= 1
                })
                .map(|mask| mask % (1 << shown))
                .collect();
            expected.sort_unstable();
            expected.dedup();
            let (shown, mut found): (Vec<_>, Vec<u32>) =
                ((1..=shown).map(Lit::of_var).collect(), Vec::new());
            let result = solver.enumerate(&shown, &assumptions, &Budget::default(), &mut |trail| {
                found.push(
                    shown.iter().map(|&lit| (trail.is_true(lit) as u32) << (lit.var() - 1)).sum(),
                );
                true
            });
            found.sort_unstable();
            assert_eq!((result, found), (Ok(true), expected), "{seed}");
        }
    }
}

#[test]
fn counts_queens_while_clauses_are_evicted() {
    let size = 10;
    let mut solver = solver_with(size * size);
    let all: Vec<Lit> = (1..=size * size).map(Lit::of_var).collect();
    let line = |is_on: &dyn Fn(usize, usize) -> bool| -> Vec<Lit> {
        (0..size * size).filter(|at| is_on(at / size, at % size)).map(|at| all[at]).collect()
    };
    for index in 0..2 * size {
        solver.add_exactly_one(&line(&|row, column| index == row || index == size + column));
        solver.add_at_most_one(&line(&|row, column| row + column == index));
        solver.add_at_most_one(&line(&|row, column| row + size - column == index));
    }
    let (mut budget, mut count) = (Budget::default(), 0);
    budget.memory = 10_000;
    let result = solver.enumerate(&all, &[], &budget, &mut |_| {
        count += 1;
        true
    });
    assert_eq!((result, count), (Ok(true), 724));
}

#[test]
fn stops_when_asked_and_goes_on_later() {
    let (mut solver, budget) = (pigeons(7), Budget::default());
    let spent = budget.within(std::time::Duration::ZERO);
    assert_eq!(solver.solve(&[], &spent, None), Err(Stop::Time));
    assert_eq!(solver.solve(&[], &budget, Some(10)), Ok(Outcome::Undecided));
    assert_eq!(solver.solve(&[], &budget, None), Ok(Outcome::Unsatisfiable));
}

#[test]
fn linear_explains_itself() {
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let numbers: Vec<OrderEncoding> = (0..random.usize(1..6))
            .map(|_| {
                let (length, mut height) = (random.usize(1..3), 0);
                let lits = random_lits(&mut random, 10, length).into_iter();
                lits.map(|lit| {
                    height += random.i128(1..4);
                    (lit, height)
                })
                .collect()
            })
            .collect();
        let guard = if random.bool() { Lit::TRUE } else { random_lits(&mut random, 10, 1)[0] };
        let bound = random.i128(-1..10);
        let steps = || numbers.iter().flat_map(|number| number.windows(2));
        let install = |solver: &mut Solver, _: &[Lit]| {
            steps().for_each(|pair| solver.add_clause(&[!pair[1].0, pair[0].0]));
            solver.add_at_most(guard, numbers.clone(), bound);
        };
        check_propagator(10, seed, &install, &|values| {
            let has = |lit: Lit| lit == Lit::TRUE || values[lit.var() - 1] != lit.is_negated();
            let heights = numbers.iter().filter_map(|number| number.iter().rfind(|it| has(it.0)));
            steps().all(|pair| !has(pair[1].0) || has(pair[0].0))
                && (!has(guard) || heights.map(|threshold| threshold.1).sum::<i128>() <= bound)
        });
    }
}
