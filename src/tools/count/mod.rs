//! Counts solutions.
//!
//! Exact cover counts by itself, and up to symmetry by Burnside's lemma. The other engines visit
//! each solution, and up to symmetry count only the least of its images (the lex-leader).

mod cubes;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use num_bigint::BigUint;
use puz_base::budget::{Budget, Stop};
use puz_base::source::Failure;
use puz_engine::Shard;
use puz_engine::cover::{Census, Permutation, count_fixed};
use puz_language::board::Solution;
use puz_language::eval::Evaluator;
use puz_language::puzzle::Puzzle;
use puz_solver::lower::cover::Cover;
use puz_solver::lower::{Engine, Route, Stats, enumerate_small, plain_search, two_solutions};
use puz_solver::model::{Bit, Model};
use puz_solver::optimise::Preserves;

use super::solve::{self, shortfall, unsearched, verify};
use super::symmetry::{self, Symmetry};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub solve: solve::Options,
    /// Stop on reaching this many.
    pub limit: Option<u64>,
    pub shard: Shard,
    /// Count as one the solutions that a turn or reflection of the puzzle maps onto each other.
    pub up_to_symmetry: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Counted {
    pub count: BigUint,
    /// False if the limit, the listener or the budget ended the count.
    pub complete: bool,
    pub stop: Option<Stop>,
    pub stats: Stats,
}

/// Is shown each solution that counts, and may end the count.
pub type Listener<'a> = &'a mut dyn FnMut(&Solution) -> ControlFlow<()>;

/// On a matrix with no more items than this, the search has no chance against exact cover.
const SMALL_COVER: usize = 128;

/// With more options than this, finding their images costs more than a count is likely to save.
const WORTH_SYMMETRY: usize = 50_000;

/// A search that has counted this many alone starts again on all the threads.
const WORTH_THREADS: u64 = 2_000;

/// A budget that runs out leaves the count incomplete, so the failure is always bad input.
pub fn count(
    puzzle: &Puzzle,
    options: &Options,
    budget: &Budget,
    listener: Option<Listener>,
) -> Result<Counted, Failure> {
    let mut counted = Counted { complete: true, ..Counted::default() };
    match fill(&mut counted, puzzle, options, budget, listener) {
        Err(Failure::Stopped(stop)) => (counted.complete, counted.stop) = (false, Some(stop)),
        ending => ending?,
    }
    if let Some(limit) = options.limit.map(BigUint::from).filter(|limit| counted.count >= *limit) {
        (counted.count, counted.complete, counted.stop) = (limit, false, None);
    }
    Ok(counted)
}

fn fill(
    counted: &mut Counted,
    puzzle: &Puzzle,
    options: &Options,
    budget: &Budget,
    listener: Option<Listener>,
) -> Result<(), Failure> {
    // Rewrites may break the symmetry of the model, which is then slow to see.
    let optimise = options.solve.optimise && !options.up_to_symmetry;
    let solving = solve::Options { optimise, ..options.solve };
    let (model, rewrites) = solve::model(puzzle, &solving, Preserves::SOLUTIONS, budget)?;
    let ending = count_model(counted, puzzle, &model, options, budget, listener);
    counted.stats.rewrites = rewrites;
    ending
}

fn count_model(
    counted: &mut Counted,
    puzzle: &Puzzle,
    model: &Model,
    options: &Options,
    budget: &Budget,
    listener: Option<Listener>,
) -> Result<(), Failure> {
    let route = Route::new(puzzle, model, options.solve.engine, budget)?;
    if shortfall(puzzle).is_some() {
        counted.stats = unsearched(&route);
        return Ok(());
    }
    if options.limit == Some(0) {
        return Ok(());
    }
    let cover = match &route {
        Route::Either(cover) if cover.problem.items.len() > SMALL_COVER => {
            // The engine that is first to two solutions is taken to be the quicker for them all.
            let findings = two_solutions(puzzle, model, &route, budget);
            counted.stats = findings.stats;
            findings.stop.map_or(Ok(()), Err)?;
            if findings.solutions.len() < 2 {
                let first_shard = findings.solutions.first().filter(|_| options.shard.owns(0));
                counted.count = (first_shard.is_some() as u8).into();
                if let Some((solution, listener)) = first_shard.zip(listener) {
                    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget);
                    verify(puzzle, &evaluator, solution)?;
                    counted.complete = listener(solution).is_continue();
                }
                return Ok(());
            }
            (counted.stats.engine == Engine::Cover).then_some(cover)
        }
        _ => route.cover(),
    };
    if cover.is_some() {
        counted.stats = route.cover_stats();
    }
    let group = match options.up_to_symmetry {
        true => symmetry::group(puzzle, model, budget)?,
        false => Vec::new(),
    };
    let job = Job { puzzle, model, options, budget, group };
    let ending = match cover {
        Some(cover) => job.by_cover(cover, counted, listener),
        None => job.by_search(&route, counted, listener),
    };
    if options.up_to_symmetry {
        counted.stats.sizes.push(("symmetries", job.group.len() as u64 + 1));
    }
    ending
}

struct Job<'a> {
    puzzle: &'a Puzzle,
    model: &'a Model,
    options: &'a Options,
    budget: &'a Budget,
    /// The symmetries up to which to count, without the identity.
    group: Vec<Symmetry<'a>>,
}

impl Job<'_> {
    /// Whether a solution is the one of its images that counts.
    fn counts(&self, holds: &dyn Fn(Bit) -> bool) -> bool {
        !self.group.iter().any(|symmetry| symmetry.lessens(self.model, holds))
    }

    fn by_cover(
        &self,
        cover: &Cover,
        counted: &mut Counted,
        listener: Option<Listener>,
    ) -> Result<(), Failure> {
        let Options { shard, limit, .. } = *self.options;
        let on_options = |symmetry: &Symmetry| cover.permutation(|bit| symmetry.image(bit));
        let mut shortcuts = Vec::new();
        if cover.problem.options().len() <= WORTH_SYMMETRY {
            let candidates = symmetry::candidates(self.puzzle, self.model);
            shortcuts.extend(candidates.iter().filter_map(on_options));
        }
        let census = Census { shard, limit, symmetries: &shortcuts };
        let group: Option<Vec<Permutation>> = self.group.iter().map(on_options).collect();
        let is_whole = shard == Shard::WHOLE;
        let Some(group) = group.filter(|it| listener.is_none() && (is_whole || it.is_empty()))
        else {
            let mut visitor = Visitor::new(self, listener);
            let ending = census.enumerate(&cover.problem, self.budget, &mut |options| {
                visitor.visit(&cover.inputs(options))
            });
            return visitor.finish(counted, ending);
        };
        // Burnside: the number of orbits is the mean number of solutions that a symmetry fixes.
        let order = group.len() as u64 + 1;
        let limit = limit.and_then(|limit| limit.checked_mul(order));
        let mut tally = Census { limit, ..census }.count(&cover.problem, self.budget);
        for symmetry in &group {
            if tally.stop.is_none() && limit.is_none_or(|limit| tally.count < limit.into()) {
                let fixed = count_fixed(&cover.problem, symmetry, self.budget);
                (tally.count, tally.stop) = (tally.count + fixed.count, fixed.stop);
            }
        }
        counted.count = tally.count / order;
        if tally.swept {
            counted.stats.reason += ", whose solutions were counted without visiting each";
        }
        Ok(tally.stop.map_or(Ok(()), Err)?)
    }

    fn by_search(
        &self,
        route: &Route,
        counted: &mut Counted,
        listener: Option<Listener>,
    ) -> Result<(), Failure> {
        let (shard, budget) = (self.options.shard, self.budget);
        let can_share = listener.is_none() && budget.threads > 1;
        let mut visitor = Visitor::new(self, listener);
        // Backtracking on small domains would count a solution once for each value of a helper.
        let has_helper = self.puzzle.program.layers.iter().any(|layer| !layer.in_answer);
        if shard == Shard::WHOLE && self.options.solve.engine == Engine::Auto && !has_helper {
            let ending = enumerate_small(self.model, budget, &mut |holds| {
                visitor.visit(holds).is_continue()
            });
            if let Some(ending) = ending.transpose() {
                let ending = ending.map(|stats| counted.stats = stats);
                return visitor.finish(counted, ending);
            }
        }
        let mut search = plain_search(self.model, budget)?;
        let cubes = match shard {
            Shard::WHOLE => vec![Vec::new()],
            _ => cubes::split(self.model, shard, budget)?,
        };
        let is_long = |visitor: &Visitor| can_share && visitor.count >= WORTH_THREADS;
        let mut ending = Ok(true);
        for cube in &cubes {
            if ending == Ok(true) {
                ending = search.enumerate(cube, budget, &mut |holds| {
                    visitor.visit(holds).is_continue() && !is_long(&visitor)
                });
            }
        }
        counted.stats = route.search_stats(self.puzzle, self.model, &search);
        if is_long(&visitor) && !visitor.has_ended {
            drop(search);
            counted.count = visitor.count.into();
            let cubes = match shard {
                Shard::WHOLE => cubes::split(self.model, shard, budget)?,
                _ => cubes,
            };
            let (count, stop) = cubes::count(self, &cubes);
            counted.count = count.max(visitor.count).into();
            return Ok(stop.map_or(Ok(()), Err)?);
        }
        visitor.finish(counted, ending.map(drop))
    }
}

/// Counts solutions one by one, and shows them to the listener.
struct Visitor<'a, 'b> {
    job: &'a Job<'a>,
    listener: Option<(Listener<'b>, Evaluator<'a>)>,
    count: u64,
    has_ended: bool,
    failure: Option<Failure>,
}

impl<'a, 'b> Visitor<'a, 'b> {
    fn new(job: &'a Job<'a>, listener: Option<Listener<'b>>) -> Self {
        let Puzzle { program, board, .. } = job.puzzle;
        let listener = listener.map(|it| (it, Evaluator::new(program, board, job.budget)));
        Visitor { job, listener, count: 0, has_ended: false, failure: None }
    }

    fn visit(&mut self, holds: &dyn Fn(Bit) -> bool) -> ControlFlow<()> {
        if !self.job.counts(holds) {
            return ControlFlow::Continue(());
        }
        if let Some((listener, evaluator)) = &mut self.listener {
            let solution = self.job.model.decode(holds);
            self.failure = verify(self.job.puzzle, evaluator, &solution).err();
            self.has_ended = self.failure.is_some() || listener(&solution).is_break();
        }
        self.count += self.failure.is_none() as u64;
        self.job.budget.advance(1);
        self.has_ended |= self.job.options.limit == Some(self.count);
        if self.has_ended { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn finish(self, counted: &mut Counted, ending: Result<(), Stop>) -> Result<(), Failure> {
        (counted.count, counted.complete) = (self.count.into(), !self.has_ended);
        self.failure.map_or(Ok(ending?), Err)
    }
}
