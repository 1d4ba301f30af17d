//! What a setter wants to know of a whole path.

use std::collections::BTreeMap;

use puz_language::board::{Place, Value};
use puz_language::program::PlaceKind;
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Cause, Origin};
use rustc_hash::FxHashSet;

use super::Fact;
use super::path::Step;
use crate::unknown::Question;

/// Steps are counted from 0.
#[derive(Clone, Debug)]
pub struct Overview {
    /// The hardest step up to the first that settles something.
    pub break_in: usize,
    /// The first of the hardest steps, and the percentage of the answer that is found before it.
    pub hardest: (usize, usize),
    pub unused_clues: Vec<Place>,
    /// By index into the board's marks.
    pub unused_marks: Vec<usize>,
    /// Each cell, with the last step that settles something in it or around it.
    pub order: BTreeMap<Place, usize>,
}

impl Fact {
    /// Whether it is a part of the answer.
    pub fn settles(&self) -> bool {
        match self.question {
            Question::Part { .. } => self.value == Value::Truth(self.holds),
            Question::Grouped(_) => false,
            _ => self.holds,
        }
    }
}

impl Overview {
    /// `instances` are all that the rules have. A path with no steps has no overview.
    pub fn new(
        puzzle: &Puzzle,
        instances: &[Origin],
        stated: &[Fact],
        steps: &[Step],
    ) -> Option<Overview> {
        let settled = |step: &Step| step.facts.iter().filter(|fact| fact.settles()).count();
        let hardest = |steps: &[Step]| (0..steps.len()).rev().max_by_key(|&at| steps[at].effort);
        let opening = steps.iter().position(|step| settled(step) > 0)?;
        let (break_in, hardest) = (hardest(&steps[..=opening])?, hardest(steps)?);
        let [before, all] =
            [&steps[..hardest], steps].map(|it| it.iter().map(settled).sum::<usize>());
        let mut order = BTreeMap::new();
        for (at, step) in steps.iter().enumerate() {
            for place in
                step.facts.iter().filter(|it| it.settles()).flat_map(|it| it.question.places())
            {
                match place.kind {
                    PlaceKind::Cell => _ = order.insert(place, at),
                    _ => order.extend(
                        puzzle.board.around(place, PlaceKind::Cell).iter().map(|&it| (it, at)),
                    ),
                }
            }
        }
        let (unused_clues, unused_marks) = unused(puzzle, instances, stated, steps);
        Some(Overview {
            break_in,
            hardest: (hardest, 100 * before / all),
            unused_clues,
            unused_marks,
            order,
        })
    }
}

/// Only a clue or a mark that has an instance of its own can be seen to be unused.
fn unused(
    puzzle: &Puzzle,
    instances: &[Origin],
    stated: &[Fact],
    steps: &[Step],
) -> (Vec<Place>, Vec<usize>) {
    let subject = |origin: &Origin| match origin.cause {
        Cause::Rule { mark: None, .. } => origin.places.first()?.as_place(),
        _ => None,
    };
    let cited = || steps.iter().flat_map(|step| &step.rules);
    let whole = cited().filter(|origin| origin.places.is_empty()).map(|origin| origin.cause);
    let whole = FxHashSet::from_iter(whole);
    let is_whole = |origin: &&Origin| match origin.cause {
        Cause::Rule { rule, .. } => {
            whole.contains(&origin.cause) || whole.contains(&Cause::Rule { rule, mark: None })
        }
        _ => false,
    };
    let given = steps.iter().flat_map(|step| &step.givens).flat_map(|fact| fact.question.places());
    let mut used = FxHashSet::from_iter(given.chain(cited().filter_map(subject)));
    used.extend(instances.iter().filter(is_whole).filter_map(subject));
    // What a clue states of the places around it is used through them.
    for place in stated.iter().flat_map(|fact| fact.question.places()) {
        if place.kind != PlaceKind::Cell && used.contains(&place) {
            used.extend(puzzle.board.around(place, PlaceKind::Cell).iter());
        }
    }
    let mut clues = Vec::from_iter(instances.iter().filter_map(subject));
    clues.retain(|place| puzzle.board.clues.contains_key(place) && !used.contains(place));
    clues.sort_unstable();
    clues.dedup();
    let mark = |it: &Origin| if let Cause::Rule { mark, .. } = it.cause { mark } else { None };
    let used = FxHashSet::from_iter(instances.iter().filter(is_whole).filter_map(mark));
    let marks = instances.iter().filter_map(mark).filter(|mark| !used.contains(mark));
    let mut marks = Vec::from_iter(marks.map(|mark| mark as usize));
    marks.sort_unstable();
    marks.dedup();
    (clues, marks)
}
