//! A parallel portfolio, as in ManySAT but without sharing clauses: a second search, with opposite
//! phases and restart modes, on another thread. It sweeps lines from another side, and starts once a
//! puzzle has taken some thousands of conflicts.
//!
//! Its result is used only if it shows that there is at most one solution, which the first search
//! would have found too. So what is printed doesn't depend on which is quicker.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use puz_base::budget::{Budget, Stop};
use puz_language::board::Solution;

use super::plain_search;
use super::routes::Routes;
use super::search::Outcome;
use crate::model::Model;

/// Runs `work`, unless the second search ends it by finding all the solutions, which are then returned.
pub fn beside<T>(
    model: &Model,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Result<T, Stop>,
) -> Result<Option<Vec<Solution>>, Stop> {
    if budget.threads > 1 {
        let is_over = Arc::new(AtomicBool::new(false));
        let budget = budget.until(is_over.clone());
        return std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(puz_base::stack::BYTES);
            let second = thread.spawn_scoped(scope, || {
                let solutions = at_most_one(model, &budget)?;
                is_over.store(true, Ordering::Relaxed);
                Some(solutions)
            });
            let own = work(&budget);
            is_over.store(true, Ordering::Relaxed);
            let ended = second.map_or(Ok(None), |second| second.join());
            let solutions = ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            own.map(|_| None).or_else(|stop| solutions.map(Some).ok_or(stop))
        });
    }
    work(budget).map(|_| None)
}

pub(super) fn at_most_one(model: &Model, budget: &Budget) -> Option<Vec<Solution>> {
    let mut search = plain_search(model, budget).ok()?;
    search.vary();
    let routes = Routes::find(model).map(Routes::turned);
    routes.iter().try_for_each(|routes| search.keep_taut(routes)).ok()?;
    if search.solve(&[], budget, None).ok()? == Outcome::Unsatisfiable {
        return Some(Vec::new());
    }
    if routes.is_some_and(|routes| routes.detour(&|bit| search.value(bit)).is_some()) {
        return None;
    }
    let solution = model.decode(&|bit| search.value(bit));
    (search.second_solution(budget, None).ok()? == Outcome::Unsatisfiable).then(|| vec![solution])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lower::search::tests::Sample;

    #[test]
    fn ends_the_work_only_if_there_is_at_most_one_answer() {
        let mut budget = Budget::default();
        budget.threads = 2;
        for seed in 0..60 {
            let sample = Sample::new(seed, true);
            let answers = sample.answers(&[], |_| true).len();
            let work = |budget: &Budget| {
                while answers <= 1 && budget.check().is_ok() {
                    std::thread::yield_now();
                }
                budget.check()
            };
            let found = beside(&sample.model, &budget, work).unwrap().map(|all| all.len());
            assert_eq!(found, (answers <= 1).then_some(answers), "{seed}");
            assert_eq!(at_most_one(&sample.model, &budget).map(|all| all.len()), found, "{seed}");
        }
    }
}
