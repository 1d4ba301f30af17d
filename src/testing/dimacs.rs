//! Reads a formula that puz wrote into batsat, a SAT solver that shares nothing with it.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

pub struct Dimacs {
    solver: BasicSolver,
    /// What the comments name, in order.
    names: Vec<(String, Lit)>,
}

impl Dimacs {
    pub fn read(text: &str) -> Dimacs {
        let (mut solver, mut names) = (BasicSolver::default(), Vec::new());
        let header = text.lines().find_map(|line| line.strip_prefix("p cnf ")).unwrap();
        let (variables, clauses) = header.split_once(' ').unwrap();
        let variables = (0..variables.parse().unwrap()).map(|_| solver.new_var_default());
        let variables = Vec::from_iter(variables);
        let lit = |word: &str| {
            let number = word.parse::<i32>().ok()?;
            Some(Lit::new(variables[number.unsigned_abs() as usize - 1], number > 0))
        };
        let mut read = 0;
        for line in text.lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["c", number, name, ..] => names.extend(lit(number).map(|it| (name.into(), it))),
                ["p", ..] => {}
                [ref words @ .., "0"] => {
                    let mut clause = words.iter().map(|word| lit(word).unwrap()).collect();
                    solver.add_clause_reuse(&mut clause);
                    read += 1;
                }
                _ => panic!("{line}"),
            }
        }
        assert_eq!(clauses.parse(), Ok(read));
        Dimacs { solver, names }
    }

    /// Each way in which a solution can set the names that are `shown`.
    pub fn answers(mut self, shown: impl Fn(&str) -> bool) -> Vec<Vec<bool>> {
        let lits = Vec::from_iter(self.names.iter().filter(|it| shown(&it.0)).map(|it| it.1));
        let mut answers = Vec::new();
        while self.solver.solve_limited(&[]) == lbool::TRUE {
            let holds = |&lit: &Lit| self.solver.value_lit(lit) == lbool::TRUE;
            let answer: Vec<bool> = lits.iter().map(holds).collect();
            let changes = lits.iter().zip(&answer).map(|(&lit, &on)| if on { !lit } else { lit });
            self.solver.add_clause_reuse(&mut changes.collect());
            answers.push(answer);
        }
        answers
    }
}
