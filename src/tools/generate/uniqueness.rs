//! How far a draft is from having exactly one solution.

use puz_base::budget::{Budget, Stop};
use puz_base::source::Failure;
use puz_language::board::{Filling, LayerLayout, Part, Place, Solution, Value};
use puz_language::grid::Grid;
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{Options, ground_with};
use puz_solver::lower::search::{Outcome, Search};
use puz_solver::model::{Bit, Model};
use puz_solver::optimise::{Optimiser, Preserves};
use rustc_hash::FxHashMap;

use super::wishes::holds;
use crate::unknown::{Question, Unknown, unknowns};

/// A draft that takes more conflicts than this for one question is passed over.
pub const CONFLICTS: Option<u64> = Some(2000);

#[derive(Default)]
pub struct Doubt {
    /// How many wrong answers are not ruled out.
    pub options: usize,
    /// Where they are.
    pub places: Vec<Place>,
}

/// A draft may be no proper board at all, which is only a reason to pass it over.
pub fn unless_invalid<T>(result: Result<T, Failure>) -> Result<Option<T>, Stop> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Failure::Invalid(_)) => Ok(None),
        Err(Failure::Stopped(stop)) => Err(stop),
    }
}

/// A place, and a distance from it in half cells.
pub type Window = (Place, i32);

pub fn model(puzzle: &Puzzle, budget: &Budget) -> Result<Option<Model>, Stop> {
    let mut optimiser = Optimiser::preserving(Preserves::SOLUTIONS);
    unless_invalid(ground_with(puzzle, &Options { lemmas: true }, &mut optimiser, budget))
}

/// How many options propagation alone leaves open. It is a cheap guess at the doubt.
pub fn looseness(puzzle: &Puzzle, budget: &Budget) -> Result<Option<usize>, Stop> {
    let Some(model) = model(puzzle, budget)? else { return Ok(None) };
    let mut search = Search::new(&model, &Default::default(), budget)?;
    search.implied(&[])?;
    let unknowns = unknowns(&puzzle.program, &puzzle.board.layers, &model);
    let options = unknowns.iter().flat_map(|unknown| &unknown.options);
    Ok(Some(options.filter(|(bit, _)| search.fixed(*bit).is_none()).count()))
}

/// What other solutions have that this one hasn't, if they differ from it only in the `window`.
/// Nothing if that is more than `most` options, or if it is too hard to tell.
///
/// Each search asks for any option that no solution has shown yet, so only the last is a proof.
pub fn doubt(
    puzzle: &Puzzle,
    solution: &Solution,
    window: Option<Window>,
    most: usize,
    budget: &Budget,
) -> Result<Option<Doubt>, Stop> {
    let Some(model) = model(puzzle, budget)? else { return Ok(None) };
    let Puzzle { program, board, .. } = puzzle;
    let unknowns = unknowns(program, &board.layers, &model);
    let mut search = Search::new(&model, &Default::default(), budget)?;
    let (answers, mut meant) = (Answers::new(board, &board.layers, solution), Vec::new());
    for unknown in &unknowns {
        let Some(bit) = answers.to(unknown) else { continue };
        let is_outside = |(centre, radius)| {
            unknown.question.places().iter().all(|&it| board.distance(it, centre) > radius)
        };
        if window.is_some_and(is_outside) {
            search.add_clause(&[bit])?;
        } else {
            meant.push(bit);
        }
    }
    if search.solve(&meant, budget, CONFLICTS)? != Outcome::Satisfied {
        return Ok(None);
    }
    let options =
        unknowns.iter().flat_map(|unknown| unknown.options.iter().map(move |it| (it.0, unknown)));
    let mut unseen = Vec::from_iter(options.filter(|&(bit, _)| !holds(&search, bit)));
    let mut doubt = Doubt::default();
    loop {
        unseen.retain(|&(bit, _)| bit != Bit::FALSE && search.fixed(bit) != Some(false));
        let bits = Vec::from_iter(unseen.iter().map(|&(bit, _)| bit));
        search.add_clause(&bits)?;
        if most > 0 {
            bits.into_iter().for_each(|bit| search.prefer(bit));
        }
        match search.solve(&[], budget, CONFLICTS)? {
            Outcome::Unsatisfiable => return Ok(Some(doubt)),
            Outcome::Undecided => return Ok(None),
            Outcome::Satisfied => {}
        }
        for (_, unknown) in unseen.extract_if(.., |(bit, _)| holds(&search, *bit)) {
            doubt.options += 1;
            doubt.places.extend(unknown.question.places());
        }
        if doubt.options > most {
            return Ok(None);
        }
    }
}

/// What a solution says to the questions of a model.
pub struct Answers<'s> {
    grid: &'s Grid,
    layouts: &'s [LayerLayout],
    solution: &'s Solution,
    /// By layer and cell.
    parts: FxHashMap<(usize, Place), &'s Part>,
}

impl<'s> Answers<'s> {
    /// `layouts` are those of the solution.
    pub fn new(grid: &'s Grid, layouts: &'s [LayerLayout], solution: &'s Solution) -> Self {
        let mut parts = FxHashMap::default();
        for (layer, filling) in solution.layers.iter().enumerate() {
            let Filling::Parts(placed) = filling else { continue };
            parts.extend(
                placed
                    .iter()
                    .flat_map(|part| part.cells.places().map(move |it| ((layer, it), part))),
            );
        }
        Answers { grid, layouts, solution, parts }
    }

    /// The option of an unknown that the solution takes.
    pub fn to(&self, unknown: &Unknown) -> Option<Bit> {
        let layer = unknown.layer.index();
        let part_of = |cell: Place| self.parts.get(&(layer, cell)).copied();
        let value = match (&self.solution.layers[layer], &unknown.question) {
            (Filling::Values(values), Question::Value(place)) => {
                values[place.map_or(Some(0), |place| self.layouts[layer].position(place))?].clone()
            }
            (Filling::Parts(_), Question::Part { cells, piece }) => {
                let part = cells.places().next().and_then(part_of);
                Value::Truth(part.is_some_and(|part| (&part.cells, &part.piece) == (cells, piece)))
            }
            (Filling::Parts(_), Question::Joined(place) | Question::Covered(place)) => {
                let [first, second] = self.grid.ends(*place).unwrap_or([*place; 2]).map(part_of);
                Value::Truth(first.zip(second).is_some_and(|(one, other)| std::ptr::eq(one, other)))
            }
            _ => return None,
        };
        unknown.options.iter().find(|(_, option)| *option == value).map(|&(bit, _)| bit)
    }
}
