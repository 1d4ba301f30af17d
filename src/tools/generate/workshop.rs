//! What the stages of one puzzle's making share: the draft, the dice, and what has worked so far.

use std::cell::OnceCell;
use std::mem::swap;

use puz_base::budget::{Budget, Stop};
use puz_language::board::{Board, Filling, LayerLayout, Place, Solution};
use puz_language::eval::Evaluator;
use puz_language::program::{Program, Role};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::OpenModel;

use super::Request;
use super::blank::Blank;
use super::climb::Record;
use super::open_search::{self, OpenSearch};
use super::plan::Plan;
use super::random::Random;
use super::uniqueness::{self, Doubt, Window, doubt, unless_invalid};
use crate::deduce::DiagramCache;
use crate::explain::Grade;

/// Most puzzles are done before an open model would repay its making.
const QUESTIONS_BEFORE_OPENING: usize = 16;

/// A board, and the solution that it is meant to have.
#[derive(Clone)]
pub struct Draft {
    pub board: Board,
    pub solution: Solution,
}

pub struct Workshop<'a> {
    pub blank: &'a Blank,
    pub request: &'a Request,
    pub budget: &'a Budget,
    pub random: Random,
    pub plan: Plan,
    pub records: Vec<Record>,
    /// The rules, with room for the board that is being asked about.
    pub bench: Puzzle,
    pub cache: DiagramCache,
    /// The grade of the last puzzle that was finished but for being too easy.
    pub in_hand: Option<Grade>,
    /// How often it has been asked whether a draft is unique.
    questions: usize,
    open: &'a OnceCell<OpenModel>,
    open_search: Option<OpenSearch<'a>>,
}

impl<'a> Workshop<'a> {
    /// `open` is room for a model that outlives the workshop.
    pub fn new(
        blank: &'a Blank,
        request: &'a Request,
        open: &'a OnceCell<OpenModel>,
        seed: u64,
        budget: &'a Budget,
    ) -> Self {
        let (random, plan, bench) = (Random::new(seed), Plan::new(blank), blank.puzzle.clone());
        Workshop {
            blank,
            request,
            budget,
            random,
            plan,
            records: Record::all(blank, request),
            bench,
            cache: DiagramCache::default(),
            in_hand: None,
            questions: 0,
            open,
            open_search: None,
        }
    }

    /// The rules on a board.
    pub fn puzzle(&mut self, board: &Board) -> &Puzzle {
        self.bench.board.clone_from(board);
        &self.bench
    }

    /// Lays the layers out on a board that has been changed. It may be no proper board at all.
    pub fn refresh(&mut self, board: &mut Board) -> Result<bool, Stop> {
        self.budget.check()?;
        swap(&mut self.bench.board, board);
        let refreshed = self.bench.refresh(self.budget);
        swap(&mut self.bench.board, board);
        Ok(unless_invalid(refreshed)?.is_some())
    }

    /// The same for a draft, whose solution must still have a value for each place.
    pub fn carry_over(&mut self, draft: &mut Draft) -> Result<bool, Stop> {
        let old = draft.board.layers.clone();
        if !self.refresh(&mut draft.board)? {
            return Ok(false);
        }
        let mut layers = self.blank.puzzle.program.layers.iter().zip(&old).zip(&draft.board.layers);
        Ok(layers.all(|((layer, old), new)| !layer.in_answer || old.places == new.places)
            && narrow(&mut draft.solution, &old, &draft.board.layers))
    }

    /// Whether the draft's solution obeys the rules and the conventions.
    pub fn is_sound(&self, draft: &Draft) -> Result<bool, Stop> {
        obeys(&self.blank.puzzle.program, draft, self.budget)
    }

    pub fn doubt(
        &mut self,
        draft: &Draft,
        window: Option<Window>,
        most: usize,
    ) -> Result<Option<Doubt>, Stop> {
        let budget = self.budget;
        doubt(self.puzzle(&draft.board), &draft.solution, window, most, budget)
    }

    pub fn is_unique(&mut self, draft: &Draft) -> Result<bool, Stop> {
        let (blank, budget) = (self.blank, self.budget);
        self.questions += 1;
        if self.questions == QUESTIONS_BEFORE_OPENING
            && let Some(open) = open_search::model(blank, budget)?
            && let Some(typical) = uniqueness::model(self.puzzle(&draft.board), budget)?
        {
            let open = self.open.get_or_init(|| open);
            self.open_search = OpenSearch::new(open, &typical, &blank.puzzle.program, budget)?;
        }
        let ruling = self.open_search.as_mut().map(|search| search.is_unique(draft, budget));
        match ruling.transpose()?.flatten() {
            Some(is_unique) => Ok(is_unique),
            None => Ok(self.doubt(draft, None, 0)?.is_some()),
        }
    }

    /// A place for a change: one of `trouble`, or any cell if there is none.
    pub fn pick_place(&mut self, trouble: &[Place]) -> Place {
        let cells = &self.blank.cells;
        let places = if trouble.is_empty() { cells } else { trouble };
        self.random.pick(places).copied().unwrap_or(Place::cell(0, 0))
    }
}

/// Whether a draft's solution obeys the rules and the conventions of some program.
pub fn obeys(program: &Program, draft: &Draft, budget: &Budget) -> Result<bool, Stop> {
    let evaluator = Evaluator::new(program, &draft.board, budget).with_solution(&draft.solution);
    let holds = |broken| Ok(unless_invalid::<Vec<_>>(broken)?.is_some_and(|it| it.is_empty()));
    Ok(holds(evaluator.broken(Role::Convention, 1))? && holds(evaluator.broken_rules())?)
}

/// Moves a solution from some layouts to others, unless they have a place that it lacks.
pub fn narrow(solution: &mut Solution, from: &[LayerLayout], to: &[LayerLayout]) -> bool {
    for (filling, (from, to)) in solution.layers.iter_mut().zip(from.iter().zip(to)) {
        if let (Filling::Values(values), true) = (filling, from.places != to.places) {
            let value = |&place: &Place| values.get(from.position(place)?).cloned();
            let Some(narrowed) = to.places.iter().map(value).collect() else { return false };
            *values = narrowed;
        }
    }
    true
}
