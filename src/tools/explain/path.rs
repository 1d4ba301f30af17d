//! The steps that lead to a puzzle's one solution, easiest first.

use puz_base::budget::{Budget, Stop};
use puz_base::source::Failure;
use puz_language::board::{Place, Solution, Value};
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Cause, Origin};

use super::Fact;
use super::difficulty::Rating;
use super::model::Grounding;
use super::overview::Overview;
use super::teller::Teller;
use crate::deduce::Gist;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Technique {
    /// One instance of a rule forces it.
    Direct,
    /// Two or three that overlap do.
    Overlap,
    /// Suppose otherwise, and a chain of instances ends in a contradiction.
    Supposition,
    /// Suppose otherwise, and every case of a search ends in one.
    Search,
}

/// A few instances of the rules, and the known facts that they need, force some new facts.
#[derive(Clone, Debug)]
pub struct Step {
    /// Never empty.
    pub facts: Vec<Fact>,
    pub technique: Technique,
    pub gist: Gist,
    /// What it asks of a person: about 100 for one glance at one clue.
    pub effort: u32,
    /// How many moves as easy were open at that moment.
    pub open: usize,
    /// With the `givens`, these alone force the facts. One with no places stands for its whole
    /// rule, or its whole mark.
    pub rules: Vec<Origin>,
    /// How many of the rules, from the first, the argument is about. The rest only do bookkeeping.
    pub leading: usize,
    /// What clues simply state, the solver's work, and the facts of earlier steps.
    pub givens: Vec<Fact>,
    /// Further places that it is about, such as the points at which a line can't branch.
    pub sites: Vec<Place>,
    /// What the argument turns on. For a chain, what is supposed and then what follows.
    pub focus: Vec<Fact>,
    pub is_chain: bool,
    /// The values that are left afterwards, in the cells that it narrows down or turns on.
    pub candidates: Vec<(Place, Vec<Value>)>,
    /// What the rules call its pattern.
    pub name: Option<String>,
}

impl Step {
    pub fn leading_rules(&self) -> &[Origin] {
        &self.rules[..self.leading]
    }

    /// How many instances the argument is about. All the rules of one mark are one.
    pub fn instances(&self) -> usize {
        let mark = |it: &Origin| if let Cause::Rule { mark, .. } = it.cause { mark } else { None };
        let mut marks = Vec::from_iter(self.leading_rules().iter().filter_map(mark));
        let others = self.leading - marks.len();
        marks.sort_unstable();
        marks.dedup();
        others + marks.len()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Path {
    /// What the clues simply state.
    pub stated: Vec<Fact>,
    pub steps: Vec<Step>,
    /// Known only if the steps go all the way.
    pub difficulty: Option<Difficulty>,
    pub overview: Option<Overview>,
    /// What cut it short.
    pub stop: Option<Stop>,
}

#[derive(Clone, Copy, Debug)]
pub struct Difficulty {
    pub rating: Rating,
    /// How many steps need each technique, from the easiest.
    pub steps: [usize; 4],
}

/// The way to the only `solution`. For no steps at all, only the difficulty is found.
pub fn path(
    puzzle: &Puzzle,
    solution: &Solution,
    most_steps: usize,
    budget: &Budget,
) -> Result<Path, Failure> {
    let grounding = Grounding::for_steps(puzzle, budget)?;
    let network = grounding.network(puzzle, solution, &mut Default::default(), budget)?;
    let mut teller = Teller::new(puzzle, &grounding, &network, budget)?;
    teller.narrows_searches = most_steps > 0;
    let wanted = if most_steps == 0 { usize::MAX } else { most_steps };
    let mut path = Path::default();
    let is_whole = match teller.tell(|steps| steps.len() >= wanted) {
        Err(Failure::Stopped(stop)) => {
            path.stop = Some(stop);
            false
        }
        ending => ending? && teller.steps.len() <= wanted,
    };
    (path.stated, path.steps) = (teller.stated(), std::mem::take(&mut teller.steps));
    if is_whole {
        let mut steps = [0; 4];
        path.steps.iter().for_each(|step| steps[step.technique as usize] += 1);
        path.difficulty = Some(Difficulty { rating: teller.rating, steps });
        if most_steps > 0 {
            path.overview = Overview::new(puzzle, &network.instances, &path.stated, &path.steps);
        }
    }
    path.steps.truncate(most_steps);
    Ok(path)
}
