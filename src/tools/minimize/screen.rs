//! Foresees which clues can go, by incremental solving under assumptions.
//!
//! The rules are grounded once with the clues as unknowns, and the known solution is excluded. A
//! clue is spare if that model has no solution with its place blank. Such a model proves nothing,
//! so the caller confirms the spare clues by one ordinary solve, and a clue counts as needed only
//! once the evaluator has accepted a second solution without it.

use puz_base::budget::{Budget, Stop};
use puz_language::board::{Filling, Place, Solution};
use puz_language::eval::Evaluator;
use puz_language::program::{
    FieldContent, LayerContent, PatternPart, Program, RegionSetting, Role,
};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{OpenClue, OpenModel, ground_with_open_clues};
use puz_solver::lower::Engine;
use puz_solver::lower::search::{Outcome, Search};
use puz_solver::model::Bit;

use super::{Given, same_answer};
use crate::generate::unless_invalid;
use crate::lemmas::{self, Lemmas};
use crate::solve;

/// With fewer clues, the larger model costs more than it saves.
const FEWEST_CLUES: usize = 32;
/// A clue that takes more conflicts than this is left to an ordinary solve.
const CONFLICTS: Option<u64> = Some(5000);

#[derive(Default)]
pub struct Forecast {
    /// The clues that seem able to go together.
    pub spare: Vec<Given>,
    /// What is still to be tried. If none is spare, everything else is proved to be needed.
    pub undecided: Vec<Given>,
}

/// Nothing if the rules don't lend themselves to it.
pub fn forecast(
    mut puzzle: Puzzle,
    givens: &[Given],
    solution: &Solution,
    options: &solve::Options,
    budget: &Budget,
) -> Result<Option<Forecast>, Stop> {
    let count = givens.iter().take_while(|given| matches!(given, Given::Clue(..))).count();
    if count < FEWEST_CLUES || options.engine == Engine::Cover || !suits(&puzzle.program) {
        return Ok(None);
    }
    let Some(mut open) = open_model(&puzzle, options.lemmas, budget)? else { return Ok(None) };
    // `rest[i]` gives the clues from the i-th on, so that each question takes two assumptions.
    let rest = Vec::from_iter((0..=count).map(|_| open.model.input()));
    let mut search = Search::new(&open.model, &Default::default(), budget)?;
    let Some(sites) = give_clues(&mut search, &open, &puzzle, &givens[..count], &rest)? else {
        return Ok(None);
    };
    if search.solve(&rest[..1], budget, CONFLICTS)? != Outcome::Satisfied {
        return Ok(None);
    }
    search.exclude_answer();

    let mut forecast = Forecast::default();
    for (index, site) in sites.into_iter().enumerate() {
        let inputs = inputs(site, &puzzle);
        let Some(clue) = puzzle.board.clues.remove(&site.place) else { return Ok(None) };
        let mut is_spare = false;
        if unless_invalid(puzzle.refresh(budget))?.is_some() {
            match search.solve(&[site.blank, rest[index + 1]], budget, CONFLICTS)? {
                Outcome::Unsatisfiable => is_spare = true,
                // After any removal there is another round, which will ask again.
                Outcome::Satisfied if !forecast.spare.is_empty() => {}
                Outcome::Satisfied if is_second(&search, &open, &puzzle, solution, budget)? => {}
                _ => forecast.undecided.push(givens[index]),
            }
        }
        if is_spare {
            forecast.spare.push(givens[index]);
            search.add_clause(&[site.blank])?;
        } else {
            puzzle.board.clues.insert(site.place, clue);
            inputs.into_iter().try_for_each(|input| search.add_clause(&[input]))?;
        }
    }
    forecast.undecided.extend(&givens[count..]);
    Ok(Some(forecast))
}

/// Open clues of any number, and parts that no clue sieves, make a model many times as large. And
/// an open model takes the regions as they stand, though they might follow from the clues.
fn suits(program: &Program) -> bool {
    let is_unbounded = |part: &PatternPart| {
        matches!(
            part,
            PatternPart::Field {
                holds: FieldContent::Number
                    | FieldContent::Numbers
                    | FieldContent::Arrows
                    | FieldContent::Pattern
                    | FieldContent::Text,
                ..
            }
        )
    };
    let regions = program.settings.regions.as_ref().map(|regions| &regions.value);
    !program.clue_patterns.iter().flat_map(|pattern| &pattern.parts).any(is_unbounded)
        && !program.layers.iter().any(|it| matches!(it.content, LayerContent::Tiling { .. }))
        && !matches!(regions, Some(RegionSetting::Computed(_)))
}

/// Nothing if the clues decide where a layer lies.
fn open_model(puzzle: &Puzzle, lemmas: Lemmas, budget: &Budget) -> Result<Option<OpenModel>, Stop> {
    let mut rules_only = lemmas::for_any_clues(puzzle, lemmas).into_owned();
    rules_only.program.rules.retain(|rule| matches!(rule.role, Role::Rule | Role::Lemma));
    let open =
        rules_only.refresh(budget).and_then(|()| ground_with_open_clues(&rules_only, budget));
    let is_fixed = |bit: &Bit| bit.as_constant().is_some();
    Ok(unless_invalid(open)?.filter(|open| open.presence.iter().flatten().all(is_fixed)))
}

/// Ties each of `clues` to its switch in `rest`, and fixes every other place. Gives their places.
fn give_clues<'a>(
    search: &mut Search,
    open: &'a OpenModel,
    puzzle: &Puzzle,
    clues: &[Given],
    rest: &[Bit],
) -> Result<Option<Vec<&'a OpenClue>>, Stop> {
    let place = |given: &Given| if let Given::Clue(place, _) = given { Some(*place) } else { None };
    let mut sites = vec![None; clues.len()];
    for site in &open.clues {
        let index = clues.binary_search_by_key(&Some(site.place), place).ok();
        let switch = index.map(|index| !rest[index]);
        for input in inputs(site, puzzle) {
            search.add_clause(&Vec::from_iter(switch.into_iter().chain([input])))?;
        }
        if let Some(index) = index {
            sites[index] = Some(site);
            search.add_clause(&[!rest[index], rest[index + 1]])?;
        }
    }
    Ok(sites.into_iter().collect())
}

/// The inputs that give a place its clue. One that the model can't hold counts as none.
fn inputs(site: &OpenClue, puzzle: &Puzzle) -> Vec<Bit> {
    let inputs = puzzle.board.clues.get(&site.place).map(|clue| site.inputs_of(clue));
    inputs.filter(|inputs| !inputs.is_empty()).unwrap_or_else(|| vec![site.blank])
}

/// Whether what the search has just found is a solution of the puzzle, and not the known one.
fn is_second(
    search: &Search,
    open: &OpenModel,
    puzzle: &Puzzle,
    known: &Solution,
    budget: &Budget,
) -> Result<bool, Stop> {
    let mut found = open.model.decode(&|bit| search.value(bit));
    // An open model lays a layer on every place of its kind.
    let layouts = open.layouts.iter().zip(&puzzle.board.layers);
    for (filling, (wide, own)) in found.layers.iter_mut().zip(layouts) {
        if let (Filling::Values(values), true) = (filling, wide.places != own.places) {
            let value = |&place: &Place| Some(values[wide.position(place)?].clone());
            let Some(narrowed) = own.places.iter().map(value).collect() else { return Ok(false) };
            *values = narrowed;
        }
    }
    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget);
    let broken = evaluator.with_solution(&found).broken_rules();
    let obeys = unless_invalid(broken)?.is_some_and(|broken| broken.is_empty());
    Ok(obeys && !same_answer(puzzle, &found, known))
}
