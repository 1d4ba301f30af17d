//! Looks for two solutions, with the engines taking turns where several can hold the model (a
//! sequential portfolio).
//!
//! Turns are measured in work and never in time, so the same solutions are found everywhere.

use num_bigint::BigUint;
use puz_base::budget::{Budget, Stop};
use puz_engine::cover::{Finder, Found, Sweep};
use puz_engine::domains;
use puz_language::board::Solution;
use puz_language::puzzle::Puzzle;

use super::cover::Cover;
use super::domains::Domains;
use super::routes::Routes;
use super::search::{Outcome, Search};
use super::{ASKED, Route, Stats, plain_search};
use crate::model::{Bit, Model};

/// About the work of exact cover that takes as long as one conflict of the search.
const CONFLICT_WORK: u64 = 30_000;
/// The conflicts after which a puzzle is hard enough for a second thread.
const CONFLICTS_ALONE: u64 = 3_000;

pub struct Findings {
    /// At most two. Unless the work was stopped, fewer means that there are no more.
    pub solutions: Vec<Solution>,
    pub stop: Option<Stop>,
    pub stats: Stats,
}

pub fn two_solutions(puzzle: &Puzzle, model: &Model, route: &Route, budget: &Budget) -> Findings {
    let mut covering = route.cover().map(|cover| Covering::new(model, cover));
    let routes = Routes::find(model);
    let mut searching =
        Searching { model, routes, search: None, found: Vec::new(), is_finished: false };
    if matches!(route, Route::Search(reason) if reason != ASKED)
        && let Some(findings) = guess_or_search(&mut searching, budget)
    {
        return findings;
    }
    let ending = match (route, &mut covering) {
        (_, None) => searching.finish(budget).map(|()| false),
        (Route::Cover(_), Some(covering)) => take_turns(covering, None, budget),
        (_, Some(covering)) => take_turns(covering, Some(&mut searching), budget),
    };
    let further = |covering: &Covering| covering.found.len() >= searching.found.len();
    let (solutions, stats) = match covering.filter(|it| ending.unwrap_or_else(|_| further(it))) {
        Some(covering) => (covering.found, route.cover_stats()),
        None => {
            let stats = searching.search.map(|search| route.search_stats(puzzle, model, &search));
            (searching.found, stats.unwrap_or_default())
        }
    };
    Findings { solutions, stop: ending.err(), stats }
}

/// The findings of the engine of domains, unless it can't hold the model or the search got further.
fn guess_or_search(searching: &mut Searching, budget: &Budget) -> Option<Findings> {
    let domains = Domains::new(searching.model, budget).ok()??;
    let (mut finder, mut solutions) = (domains::Finder::new(&domains.problem), Vec::new());
    // Sums leave little to learn, so where there are any the search gets only a small share.
    let (mut work, conflict_work) = if finder.has_sums() { (80_000, 5_000) } else { (10_000, 100) };
    let stop = loop {
        match finder.next(work, budget) {
            Ok(domains::Found::Solution(values)) => {
                solutions.push(searching.model.decode(&domains.inputs(&values)));
                if solutions.len() == 2 {
                    break None;
                }
            }
            Ok(domains::Found::NoMore) => break None,
            Ok(domains::Found::OutOfWork) => {
                match searching.run(Some(work / conflict_work), budget) {
                    Ok(true) => return None,
                    Ok(false) => work = work.saturating_add(work / 2),
                    Err(stop) => break Some(stop),
                }
            }
            Err(stop) => break Some(stop),
        }
    };
    let is_ahead = stop.is_none() || solutions.len() >= searching.found.len();
    is_ahead.then(|| Findings { solutions, stop, stats: domains.stats(finder.guesses) })
}

/// Gives whether it was exact cover that finished.
fn take_turns(
    covering: &mut Covering,
    mut searching: Option<&mut Searching>,
    budget: &Budget,
) -> Result<bool, Stop> {
    // Learning pays on numbers in houses. On pieces it seldom does, and exact cover keeps its half.
    let is_packing = covering.model.integers.is_empty();
    let handicap = if is_packing { 1 } else { 8 };
    let entries = covering.cover.problem.entry_count() as u64;
    let mut work = 500_000 + entries * if is_packing { 200 } else { 40 };
    loop {
        if covering.run(work, budget)? || is_packing && covering.sweep(work, budget)? {
            return Ok(true);
        }
        let conflicts = work / CONFLICT_WORK * handicap;
        if let Some(searching) = &mut searching
            && searching.run(Some(conflicts), budget)?
        {
            return Ok(false);
        }
        work = work.saturating_mul(3);
    }
}

struct Covering<'a> {
    model: &'a Model,
    cover: &'a Cover,
    finder: Finder<'a>,
    found: Vec<Solution>,
    sweep: Option<Sweep<'a>>,
    /// The number of solutions, once a sweep has told it.
    total: Option<BigUint>,
}

impl<'a> Covering<'a> {
    fn new(model: &'a Model, cover: &'a Cover) -> Covering<'a> {
        let finder = Finder::new(&cover.problem);
        Covering { model, cover, finder, found: Vec::new(), sweep: None, total: None }
    }

    fn has_all(&self) -> bool {
        self.total == Some(self.found.len().into())
    }

    /// Gives whether it has finished.
    fn run(&mut self, work: u64, budget: &Budget) -> Result<bool, Stop> {
        while self.found.len() < 2 && !self.has_all() {
            match self.finder.next(work, budget)? {
                Found::Solution(options) => {
                    self.found.push(self.model.decode(&self.cover.inputs(options)));
                }
                Found::NoMore => break,
                Found::OutOfWork => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Counting by frontiers quickly proves some things that take backtracking exponential time,
    /// such as that a board without two opposite corners has no tiling by dominoes.
    fn sweep(&mut self, work: u64, budget: &Budget) -> Result<bool, Stop> {
        if self.total.is_none() {
            let sweep = self.sweep.get_or_insert_with(|| Sweep::new(&self.cover.problem));
            // A sweep finds no solution, so it gets less than it would in a count.
            self.total = sweep.turn(work / 16, budget)?;
        }
        Ok(self.has_all())
    }
}

struct Searching<'a> {
    model: &'a Model,
    routes: Option<Routes>,
    search: Option<Search<'a>>,
    found: Vec<Solution>,
    is_finished: bool,
}

impl Searching<'_> {
    fn finish(&mut self, budget: &Budget) -> Result<(), Stop> {
        if !self.run(Some(CONFLICTS_ALONE), budget)?
            && let Some(all) =
                super::portfolio::beside(self.model, budget, |it| self.run(None, it))?
        {
            self.found = all;
        }
        Ok(())
    }

    /// Gives whether it has finished.
    fn run(&mut self, conflicts: Option<u64>, budget: &Budget) -> Result<bool, Stop> {
        if self.is_finished {
            return Ok(true);
        }
        let search = match &mut self.search {
            Some(search) => search,
            empty => {
                let search = empty.insert(plain_search(self.model, budget)?);
                self.routes.iter().try_for_each(|routes| search.keep_taut(routes))?;
                search
            }
        };
        let mut outcome = search.solve(&[], budget, conflicts)?;
        while outcome == Outcome::Satisfied {
            self.found.push(self.model.decode(&|bit| search.value(bit)));
            let detour = self.routes.as_ref().and_then(|it| it.detour(&|bit| search.value(bit)));
            if let (1, Some(changes)) = (self.found.len(), detour) {
                let changes = changes.map(Bit::node);
                let value = |bit: Bit| search.value(bit) != changes.contains(&bit.node());
                self.found.push(self.model.decode(&value));
            }
            if self.found.len() == 2 {
                break;
            }
            outcome = search.second_solution(budget, conflicts)?;
        }
        self.is_finished = outcome != Outcome::Undecided;
        Ok(self.is_finished)
    }
}
