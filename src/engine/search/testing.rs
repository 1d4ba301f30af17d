//! Holds a constraint against brute force.

use puz_base::budget::Budget;

use super::{Lit, Solver};

/// Checks that what `install` adds over so many `variables` means what `holds` says: it has the
/// same solutions, and every reason and conflict that speaks of those variables alone is sound.
pub fn check_propagator(
    variables: usize,
    seed: u64,
    install: &dyn Fn(&mut Solver, &[Lit]),
    holds: &dyn Fn(&[bool]) -> bool,
) {
    let (budget, mut random) = (Budget::default(), fastrand::Rng::with_seed(seed));
    let mut solver = Solver::new();
    let lits: Vec<Lit> = (0..variables).map(|_| solver.fresh()).collect();
    install(&mut solver, &lits);
    let values_of = |mask: u32| (0..variables).map(|at| mask >> at & 1 == 1).collect::<Vec<_>>();
    let solutions: Vec<u32> = (0..1 << variables).filter(|&mask| holds(&values_of(mask))).collect();
    let has = |mask: u32, lit: Lit| ((mask << 1 | 1) >> lit.var() & 1 == 1) != lit.is_negated();
    let check_nogood = |nogood: &[Lit]| {
        if nogood.iter().all(|lit| lit.var() <= variables) {
            let lost = solutions.iter().find(|&&mask| nogood.iter().all(|&lit| has(mask, lit)));
            assert_eq!(lost, None, "seed {seed}: {nogood:?} excludes a solution");
        }
    };

    for _ in 0..20 {
        let mut assumptions: Vec<Lit> =
            lits.iter().map(|lit| lit.negated_if(random.bool())).collect();
        random.shuffle(&mut assumptions);
        assumptions.truncate(random.usize(0..=variables));
        if solver.assume(&assumptions, &budget).unwrap().is_none() {
            check_nogood(solver.core());
        }
        for lit in solver.trail.lits.clone() {
            let mut nogood = vec![!lit];
            if solver.trail.level_of(lit) > 0 {
                if assumptions.get(solver.trail.level_of(lit) - 1) == Some(&lit) {
                    continue;
                }
                solver.push_reason(lit, &mut nogood);
            }
            check_nogood(&nogood);
        }
    }

    let mut found = Vec::new();
    let is_complete = solver.enumerate(&lits, &[], &budget, &mut |trail| {
        found.push(lits.iter().rev().fold(0, |mask, &lit| 2 * mask + trail.is_true(lit) as u32));
        true
    });
    found.sort_unstable();
    assert_eq!((is_complete, found), (Ok(true), solutions), "seed {seed}");
}
