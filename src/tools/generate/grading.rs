//! What the grader says of a draft.

use puz_base::budget::{Budget, Stop};
use puz_language::board::{Board, Place, Solution};
use puz_language::program::PlaceKind;
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashSet;

use super::uniqueness::{Doubt, unless_invalid};
use super::workshop::{Draft, Workshop};
use crate::deduce::DiagramCache;
use crate::explain::{Care, Grade, Rated, rate};

pub struct Verdict {
    /// Past the ceiling that was asked about, this and the score are only lower bounds.
    pub grade: Grade,
    pub score: u64,
    /// What it cost to find, if the grade is within the ceiling.
    pub work: u64,
    /// What a solver who stays within the ceiling can't settle. The places next to what is
    /// settled stand several times, since a change there is the likeliest to help.
    pub stuck: Doubt,
}

impl Verdict {
    pub const BEYOND_ALL: Verdict = Verdict {
        grade: Grade::Fiendish,
        score: 0,
        work: 0,
        stuck: Doubt { options: 0, places: Vec::new() },
    };
}

impl Workshop<'_> {
    pub fn verdict(
        &mut self,
        draft: &Draft,
        ceiling: Grade,
        care: Care,
    ) -> Result<Option<Verdict>, Stop> {
        self.puzzle(&draft.board);
        verdict(&self.bench, &draft.solution, ceiling, care, &mut self.cache, self.budget)
    }
}

/// Below the highest ceiling, the puzzle may have other solutions too.
pub fn verdict(
    puzzle: &Puzzle,
    solution: &Solution,
    ceiling: Grade,
    care: Care,
    cache: &mut DiagramCache,
    budget: &Budget,
) -> Result<Option<Verdict>, Stop> {
    Ok(unless_invalid(rate(puzzle, solution, ceiling, care, cache, budget))?.map(
        |rated| match rated {
            Rated::Within(rating) => Verdict {
                grade: rating.grade(),
                score: rating.score(),
                work: rating.work,
                stuck: Doubt::default(),
            },
            Rated::Beyond { open, options } => Verdict {
                grade: Grade::NAMES.get(ceiling as usize + 1).map_or(ceiling, |next| next.1),
                score: 0,
                work: 0,
                stuck: Doubt {
                    options: options.max(1),
                    places: with_frontier(open, &puzzle.board),
                },
            },
        },
    ))
}

fn with_frontier(mut open: Vec<Place>, board: &Board) -> Vec<Place> {
    let cells = |place: Place| match place.kind {
        _ if !board.contains(place) => Vec::new(),
        PlaceKind::Cell => vec![place],
        _ => board.around(place, PlaceKind::Cell).to_vec(),
    };
    let unsettled = FxHashSet::from_iter(open.iter().flat_map(|&place| cells(place)));
    let borders = |&place: &Place| {
        cells(place)
            .into_iter()
            .flat_map(|it| board.neighbours(it))
            .any(|it| !unsettled.contains(&it))
    };
    let frontier = Vec::from_iter(open.iter().copied().filter(borders));
    open.extend(frontier.repeat(3));
    open
}
