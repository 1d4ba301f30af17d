//! Finds the optimum of `most` or `fewest`, by solving again with ever tighter bounds.
//!
//! The result is a puzzle whose rules allow just the best solutions, which every other tool then
//! takes as it would any puzzle.

mod cliques;

pub(super) use cliques::tighten_sums;
use puz_base::budget::{Budget, Stop};
use puz_base::source::Failure;
use puz_language::board::Solution;
use puz_language::eval::Evaluator;
use puz_language::program::{Builtin, Expression, ExpressionKind, Literal, Objective};
use puz_language::puzzle::Puzzle;
use puz_solver::lower::plain_search;
use puz_solver::lower::search::Outcome;
use puz_solver::optimise::Preserves;

use super::solve::{self, Options, shortfall, verify};

/// The conflicts that a guess at the optimum may take.
const QUICK: u64 = 500;
/// No guess goes further than this past the best value, so that none overflows.
const LONGEST_STEP: i64 = 1 << 40;

pub struct Optimised {
    /// Its objective says what is known. It is settled, unless the work was stopped.
    pub puzzle: Puzzle,
    pub best: Option<Solution>,
    pub stop: Option<Stop>,
}

/// A *score* is the objective's value, negated for `fewest`, so that more is always better.
struct Climb<'a> {
    puzzle: &'a Puzzle,
    objective: &'a Objective,
    /// The index of its rule.
    rule: usize,
    value: &'a Expression,
    options: &'a Options,
    budget: &'a Budget,
    best: Option<(i64, Solution)>,
    /// No score is higher.
    bound: Option<i64>,
}

/// The puzzle must have an open objective.
pub fn optimise(puzzle: &Puzzle, options: &Options, budget: &Budget) -> Result<Optimised, Failure> {
    let objective = puzzle.program.objective.as_ref().expect("the caller has seen it");
    let mut rules = puzzle.program.rules.iter().enumerate();
    let found = rules.find_map(|(index, rule)| match &rule.condition.kind {
        ExpressionKind::IsGiven(value) if rule.span == objective.span => Some((index, &**value)),
        _ => None,
    });
    let (rule, value) = found.expect("an open objective stands among the rules");
    let mut climb =
        Climb { puzzle, objective, rule, value, options, budget, best: None, bound: None };
    let stop = match climb.run() {
        Ok(()) => None,
        Err(Failure::Stopped(stop)) => Some(stop),
        Err(invalid) => return Err(invalid),
    };
    let score = climb.best.as_ref().map(|best| best.0);
    let mut puzzle = climb.reaching(score.filter(|_| stop.is_none()));
    let [best, bound] = [score, climb.bound].map(|score| score.map(|it| climb.signed(it)));
    puzzle.program.objective =
        Some(Objective { best, bound, is_settled: stop.is_none(), ..objective.clone() });
    Ok(Optimised { puzzle, best: climb.best.map(|best| best.1), stop })
}

impl Climb<'_> {
    fn run(&mut self) -> Result<(), Failure> {
        if self.attempt(None, None)? != Outcome::Satisfied {
            return Ok(());
        }
        self.improve()?;
        self.narrow_bound()?;
        while self.bound != Some(self.score()) {
            self.attempt(Some(self.score() + 1), None)?;
            self.improve()?;
        }
        Ok(())
    }

    /// Takes steps that double while better solutions come easily.
    fn improve(&mut self) -> Result<(), Failure> {
        let mut step = 1;
        while step > 0 && self.bound != Some(self.score()) {
            let target = self.score().saturating_add(step).min(self.bound.unwrap_or(i64::MAX));
            step = match self.attempt(Some(target), Some(QUICK))? {
                Outcome::Satisfied => LONGEST_STEP.min(2 * step),
                _ => step / 2,
            };
        }
        Ok(())
    }

    /// Finds the lowest bound that is easy to prove, to have one if the time runs out.
    fn narrow_bound(&mut self) -> Result<(), Failure> {
        let (mut unrefuted, mut step) = (self.score() + 1, 1);
        while self.bound.is_none_or(|bound| bound > unrefuted) && step < LONGEST_STEP {
            let target = self.bound.map_or(unrefuted + step, |it| it.midpoint(unrefuted + 1));
            self.attempt(Some(target), Some(QUICK))?;
            if self.bound != Some(target - 1) {
                (unrefuted, step) = (target.max(self.score()), 2 * step);
            }
        }
        Ok(())
    }

    fn score(&self) -> i64 {
        self.best.as_ref().map_or(i64::MIN, |best| best.0)
    }

    /// Turns a value into its score, or a score into its value.
    fn signed(&self, number: i64) -> i64 {
        if self.objective.is_most { number } else { number.saturating_neg() }
    }

    /// Looks for a solution that scores `target` or more, and notes what comes of it.
    fn attempt(&mut self, target: Option<i64>, conflicts: Option<u64>) -> Result<Outcome, Failure> {
        let (puzzle, budget) = (self.reaching(target), self.budget);
        let (model, _) = solve::model(&puzzle, self.options, Preserves::VERDICT, budget)?;
        if shortfall(&puzzle).is_some() {
            return Ok(Outcome::Unsatisfiable);
        }
        let mut search = plain_search(&model, budget)?;
        let outcome = search.solve(&[], budget, conflicts)?;
        if outcome == Outcome::Satisfied {
            let solution = model.decode(&|bit| search.value(bit));
            let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, &Budget::default());
            verify(&puzzle, &evaluator, &solution)?;
            let value = evaluator.with_solution(&solution).evaluate(self.value, &[]);
            let value = value.map_err(|fault| fault.failure(&puzzle.program, &puzzle.board))?;
            self.best = value.as_number().map(|value| (self.signed(value), solution));
        } else if outcome == Outcome::Unsatisfiable {
            self.bound = target.map(|target| target - 1);
        }
        Ok(outcome)
    }

    /// The puzzle whose solutions are those that score `target` or more.
    fn reaching(&self, target: Option<i64>) -> Puzzle {
        let mut puzzle = self.puzzle.clone();
        let Some(limit) = target.map(|target| self.signed(target)) else { return puzzle };
        let kind = ExpressionKind::Literal(Literal::Number(limit));
        let number = Expression { kind, reads_unknowns: false, ..self.value.clone() };
        let (sides, word) = match self.objective.is_most {
            true => ([number, self.value.clone()], "least"),
            false => ([self.value.clone(), number], "most"),
        };
        let rule = &mut puzzle.program.rules[self.rule];
        rule.condition.kind = ExpressionKind::Builtin(Builtin::AtMost, sides.into());
        rule.sentence += &format!(" (at {word} {limit})");
        puzzle
    }
}
