//! Finds a clue that tells two solutions apart.

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_language::board::{Clue, Place, Solution};
use puz_language::eval::Evaluator;
use puz_language::program::Role;
use puz_language::puzzle::Puzzle;
use puz_solver::ground::ground_with_open_clues;
use puz_solver::lower::search::{Outcome, Search};

use super::uniqueness::{Answers, unless_invalid};
use super::wishes::{Wisher, holds};
use crate::unknown::unknowns;

/// Past this many cells, a model with open clues is too large for a mere suggestion.
const MOST_CELLS: usize = 900;

/// A new clue that `kept` obeys and `other` doesn't, as near as can be to where they differ.
pub fn telling_clue(
    puzzle: &Puzzle,
    kept: &Solution,
    other: &Solution,
    budget: &Budget,
) -> Result<Option<(Place, Clue)>, Stop> {
    if puzzle.board.height * puzzle.board.width > MOST_CELLS {
        return Ok(None);
    }
    let mut draft = puzzle.clone();
    draft.program.rules.retain(|rule| rule.role == Role::Rule);
    let Some(open) = unless_invalid(ground_with_open_clues(&draft, budget))? else {
        return Ok(None);
    };
    let mut search = Search::new(&open.model, &Default::default(), budget)?;
    let (mut hard, mut differences) = (Vec::new(), Vec::new());
    let answers = [kept, other].map(|it| Answers::new(&puzzle.board, &puzzle.board.layers, it));
    for unknown in &unknowns(&draft.program, &open.layouts, &open.model) {
        let [here, there] = answers.each_ref().map(|answers| answers.to(unknown));
        hard.extend(here);
        differences.extend(unknown.question.places().into_iter().filter(|_| here != there));
    }
    let (taken, mut free): (Vec<_>, Vec<_>) =
        open.clues.iter().partition(|clue| puzzle.board.clues.contains_key(&clue.place));
    let soft: Vec<_> =
        taken.iter().flat_map(|open| open.inputs_of(&puzzle.board.clues[&open.place])).collect();
    let distance =
        |place: Place| differences.iter().map(|other| puzzle.board.distance(*other, place)).min();
    free.order_by_key(|clue| distance(clue.place));
    for site in &free {
        let others = free.iter().filter(|other| other.place != site.place).map(|other| other.blank);
        let hard = Vec::from_iter(hard.iter().copied().chain(others).chain([!site.blank]));
        let fields = site.forms.iter().flat_map(|form| &form.fields).map(|field| field.given);
        let mut wisher = Wisher::new(&mut search, hard, budget)?;
        wisher.wish(soft.iter().copied().chain(fields).collect())?;
        let is_found = wisher.finish()? == Outcome::Satisfied;
        let Some(clue) = is_found.then(|| site.decode(&|bit| holds(&search, bit))).flatten() else {
            continue;
        };
        draft.board.clues.insert(site.place, clue.clone());
        if unless_invalid(draft.refresh(budget))?.is_some()
            && obeys(&draft, kept, budget)?
            && !obeys(&draft, other, budget)?
        {
            return Ok(Some((site.place, clue)));
        }
        draft.board.clues.remove(&site.place);
    }
    Ok(None)
}

fn obeys(puzzle: &Puzzle, solution: &Solution, budget: &Budget) -> Result<bool, Stop> {
    let broken = Evaluator::new(&puzzle.program, &puzzle.board, budget)
        .with_solution(solution)
        .broken_rules();
    Ok(unless_invalid(broken)?.is_some_and(|broken| broken.is_empty()))
}
