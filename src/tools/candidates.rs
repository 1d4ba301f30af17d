//! The values that each place takes in at least one solution.
//!
//! This is the usual way to find a formula's backbone (Janota, Lynce and Marques-Silva, 2015): ask
//! for a solution with a value that none has shown yet, and note all the values of each solution.

use std::ops::ControlFlow;

use puz_base::budget::{Budget, Stop};
use puz_base::source::Failure;
use puz_engine::Shard;
use puz_engine::cover::enumerate;
use puz_language::board::Value;
use puz_language::program::LayerId;
use puz_language::puzzle::Puzzle;
use puz_solver::lower::search::{Outcome, Search};
use puz_solver::lower::{Engine, Route, Stats};
use puz_solver::model::{
    Bit, Cause, Demand, LayerEncoding, Model, Origin, OriginId, ValueEncoding,
};
use puz_solver::optimise::Preserves;

use super::solve::{self, Options};
use super::unknown::{Question, Unknown, unknowns};

/// A wide range's candidates are listed only this far.
const MOST_LISTED: usize = 4096;

const LEARNS: &str = "what it learns about one value helps with the next";

#[derive(Clone, Debug)]
pub struct Candidates {
    pub entries: Vec<Candidate>,
    /// Why some values are still undecided.
    pub stop: Option<Stop>,
    pub stats: Stats,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub layer: LayerId,
    pub question: Question,
    /// Each was seen in a solution.
    pub possible: Vec<Value>,
    /// Neither seen nor ruled out. An absent value stands for the rest of a wide range.
    pub undecided: Vec<Value>,
}

impl Candidates {
    /// Whether it is proved that there is no solution.
    pub fn are_none(&self) -> bool {
        self.entries.iter().any(|entry| entry.possible.is_empty() && entry.undecided.is_empty())
    }
}

pub fn candidates(
    puzzle: &Puzzle,
    options: &Options,
    budget: &Budget,
) -> Result<Candidates, Failure> {
    let (model, rewrites) = solve::model(puzzle, options, Preserves::SOLUTIONS, budget)?;
    let route = match options.engine {
        Engine::Auto => Route::Search(LEARNS.into()),
        engine => Route::new(puzzle, &model, engine, budget)?,
    };
    let mut unknowns = unknowns(&puzzle.program, &puzzle.board.layers, &model);
    unknowns.retain(|unknown| !matches!(unknown.question, Question::Digit { .. }));
    let mut search = Search::new(&model, &Default::default(), budget)?;
    let mut survey = Survey::new(&unknowns);
    let mut stop = match route.cover().map(|_| survey.by_cover(puzzle, &model, budget)) {
        None => survey.complete(&mut search, budget, None, usize::MAX).err(),
        Some(Err(Failure::Stopped(stop))) => Some(stop),
        Some(ending) => ending.map(|()| None)?,
    };
    let mut entries: Vec<_> = (unknowns.iter().zip(&survey.verdicts))
        .map(|(unknown, verdicts)| {
            let with = |wanted| {
                let options =
                    unknown.options.iter().zip(verdicts).filter(|(_, verdict)| **verdict == wanted);
                options.map(|((_, value), _)| value.clone()).collect()
            };
            Candidate {
                layer: unknown.layer,
                question: unknown.question.clone(),
                possible: with(Some(true)),
                undecided: with(None),
            }
        })
        .collect();
    for (layer, question, low, digits) in wide_numbers(puzzle, &model) {
        let mut found = Vec::new();
        let finished = list_wide(&mut search, digits, &mut Vec::new(), &mut found, budget);
        stop = stop.or(finished.err());
        let possible = found.into_iter().map(|number| Value::Number(low + number)).collect();
        entries.push(Candidate {
            layer,
            question,
            possible,
            undecided: Vec::from_iter(finished.is_err().then_some(Value::Absent)),
        });
    }
    let stats = match route.cover() {
        Some(_) => route.cover_stats(),
        None => route.search_stats(puzzle, &model, &search),
    };
    Ok(Candidates { entries, stop, stats: Stats { rewrites, ..stats } })
}

fn wide_numbers<'m>(puzzle: &Puzzle, model: &'m Model) -> Vec<(LayerId, Question, i64, &'m [Bit])> {
    let mut numbers = Vec::new();
    for (index, layer) in
        model.layers.iter().enumerate().filter(|&(index, _)| puzzle.program.layers[index].in_answer)
    {
        let LayerEncoding::Values(values) = layer else { continue };
        for (at, value) in values.iter().enumerate() {
            if let ValueEncoding::Binary { low, digits } = value {
                let question = Question::Value(puzzle.board.layers[index].places.get(at).copied());
                numbers.push((LayerId(index as u32), question, *low, &digits[..]));
            }
        }
    }
    numbers
}

/// Adds the values that go on from the `chosen` high digits, in rising order.
fn list_wide(
    search: &mut Search,
    digits: &[Bit],
    chosen: &mut Vec<Bit>,
    found: &mut Vec<i64>,
    budget: &Budget,
) -> Result<(), Stop> {
    budget.check()?;
    if search.solve(chosen, budget, None)? != Outcome::Satisfied {
        return Ok(());
    }
    let Some((&highest, lower)) = digits.split_last() else {
        found.push(
            chosen.iter().fold(0, |number, digit| 2 * number + i64::from(!digit.is_negated())),
        );
        return if found.len() < MOST_LISTED { Ok(()) } else { Err(Stop::Memory) };
    };
    for digit in [!highest, highest] {
        chosen.push(digit);
        list_wide(search, lower, chosen, found, budget)?;
        chosen.pop();
    }
    Ok(())
}

/// What is known so far of whether each option of some unknowns occurs in a solution.
pub struct Survey<'u> {
    unknowns: &'u [Unknown],
    pub verdicts: Vec<Vec<Option<bool>>>,
    /// How many options have been seen beyond one for each unknown.
    pub slack: usize,
}

impl<'u> Survey<'u> {
    pub fn new(unknowns: &'u [Unknown]) -> Survey<'u> {
        let verdicts = unknowns.iter().map(|unknown| vec![None; unknown.options.len()]).collect();
        Survey { unknowns, verdicts, slack: 0 }
    }

    /// Decides every option, and says so; unless the slack passes `most_slack`, or one search
    /// takes more than `conflicts`.
    ///
    /// Each solution settles many options at once, the more so as the search is steered to those
    /// not yet seen. Each option ruled out helps the later searches.
    pub fn complete(
        &mut self,
        search: &mut Search,
        budget: &Budget,
        conflicts: Option<u64>,
        most_slack: usize,
    ) -> Result<bool, Stop> {
        match search.solve(&[], budget, conflicts)? {
            Outcome::Satisfied => self.note_solution(search),
            Outcome::Undecided => return Ok(false),
            Outcome::Unsatisfiable => {
                self.verdicts.iter_mut().for_each(|verdicts| verdicts.fill(Some(false)))
            }
        }
        for (index, unknown) in self.unknowns.iter().enumerate() {
            for (option, &(bit, _)) in unknown.options.iter().enumerate() {
                if self.verdicts[index][option].is_some() {
                    continue;
                }
                budget.check()?;
                let outcome = match search.fixed(bit) {
                    Some(false) => Outcome::Unsatisfiable,
                    _ => search.solve(&[bit], budget, conflicts)?,
                };
                match outcome {
                    Outcome::Satisfied => self.note_solution(search),
                    Outcome::Undecided => return Ok(false),
                    Outcome::Unsatisfiable => {
                        self.verdicts[index][option] = Some(false);
                        search.add_clause(&[!bit])?;
                    }
                }
                if self.slack > most_slack {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Decides every option by exact cover, which starts afresh for each.
    fn by_cover(&mut self, puzzle: &Puzzle, model: &Model, budget: &Budget) -> Result<(), Failure> {
        let (mut model, origin) = (model.clone(), OriginId(model.origins.len() as u32));
        model.origins.push(Origin { cause: Cause::Definition, places: Default::default() });
        for (index, unknown) in self.unknowns.iter().enumerate() {
            for (option, &(bit, _)) in unknown.options.iter().enumerate() {
                if self.verdicts[index][option].is_some() {
                    continue;
                }
                let bits = [bit].into_iter().filter(|&bit| bit != Bit::FALSE);
                if bit != Bit::TRUE {
                    model.demand(Demand::Clause(bits.collect()), origin);
                }
                let route = Route::new(puzzle, &model, Engine::Cover, budget)?;
                model.constraints.pop_if(|constraint| constraint.origin == origin);
                let cover = route.cover().expect("exact cover was asked for");
                enumerate(&cover.problem, Shard::WHOLE, budget, &mut |options| {
                    self.note(&cover.inputs(options));
                    ControlFlow::Break(())
                })?;
                self.verdicts[index][option].get_or_insert(false);
            }
        }
        Ok(())
    }

    fn note_solution(&mut self, search: &mut Search) {
        let unseen = self.note(&|bit| search.value(bit));
        unseen.into_iter().for_each(|bit| search.prefer(bit));
    }

    /// Notes the options that a solution takes, and gives those that are still undecided.
    fn note(&mut self, holds: &dyn Fn(Bit) -> bool) -> Vec<Bit> {
        let mut unseen = Vec::new();
        for (unknown, verdicts) in self.unknowns.iter().zip(&mut self.verdicts) {
            let seen_before = verdicts.contains(&Some(true));
            for (&(bit, _), verdict) in
                unknown.options.iter().zip(verdicts).filter(|(_, verdict)| verdict.is_none())
            {
                if bit.as_constant().unwrap_or_else(|| holds(bit)) {
                    *verdict = Some(true);
                    self.slack += usize::from(seen_before);
                } else {
                    unseen.push(bit);
                }
            }
        }
        unseen
    }
}
