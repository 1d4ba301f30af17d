//! Hill climbing: changes a draft a little where it falls short, and keeps what is no worse.
//!
//! A move redraws a part of the solution, or of the clues, the regions or the marks. Which of those
//! helps depends on the rules, so each kind gets turns by how often it has helped.

use puz_base::budget::Stop;
use puz_language::board::{Board, Domain, Place};
use puz_language::eval::Evaluator;
use rustc_hash::FxHashSet;

use super::blank::Blank;
use super::fit::{Fitter, Scope};
use super::plan::Method;
use super::random::Random;
use super::sketch::Sketcher;
use super::uniqueness::{Window, unless_invalid};
use super::workshop::{Draft, Workshop, obeys};
use super::{Keep, Request, likeness, regions};
use crate::explain::{Care, Grade};

/// Above any score.
const SUMMIT: u64 = 1 << 32;
/// How much of its score a puzzle that is too easy may lose in one move.
const SCORE_SLACK: u64 = 40;
/// A radius that takes in any board.
const ANYWHERE: i32 = 1 << 28;
/// The radius of the windows in each sweep, in half cells.
const SWEEPS: [i32; 8] = [5, 5, 6, 7, 7, 8, 10, 12];
/// With no more wrong answers than this, the whole board is cheap to measure.
pub const LITTLE_DOUBT: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// No other solution that differs only here.
    Settled(Window),
    /// One solution, with all its clues.
    Unique,
    /// The same, and no harder than a grade.
    AtMost(Grade),
    /// From a thinned puzzle that is too easy, to one of the grade.
    Exactly(Grade),
}

impl Goal {
    /// Equal for drafts that are alike to it. Only a thinned board is sure to have one solution.
    fn key(self, draft: &Draft) -> u64 {
        let solution = Some(&draft.solution).filter(|_| !matches!(self, Goal::Exactly(_)));
        likeness::key(&draft.board, solution)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Move {
    Solution,
    Clues,
    Regions,
    Marks,
}

/// How many moves of a kind have been made, and how many of those helped.
pub struct Record {
    kind: Move,
    made: usize,
    helped: usize,
}

impl Record {
    pub fn all(blank: &Blank, request: &Request) -> Vec<Record> {
        let is_free = !blank.carries && !request.keeps(Keep::Solution) || blank.walls.is_some();
        // Where nothing follows from the solution, another one only opens the way for other moves.
        let matters = blank.has_clues || !blank.marks.is_empty() && !blank.lays_marks();
        let kinds = [
            (Move::Solution, is_free, if matters { 4 } else { 400 }),
            (Move::Clues, blank.has_clues, 8),
            (Move::Regions, blank.has_regions, 4),
            (Move::Marks, !blank.marks.is_empty(), 4),
        ];
        let kinds = kinds.into_iter().filter(|&(_, is_possible, _)| is_possible);
        kinds.map(|(kind, _, made)| Record { kind, made, helped: 1 }).collect()
    }

    fn tickets(&self) -> usize {
        1 + 1000 * self.helped / self.made
    }
}

struct Standing {
    /// From the goal.
    distance: u64,
    /// From the preferences.
    blemish: u64,
    trouble: Vec<Place>,
}

struct Climb {
    goal: Goal,
    draft: Draft,
    standing: Standing,
    least_cost: u64,
    /// The moves since the cost was last at its least.
    stalled: usize,
    patience: usize,
    weight: u64,
    /// Whether the last move lowered the cost.
    has_gained: bool,
    /// The drafts that have been offered. Small moves often come to the same.
    seen: FxHashSet<u64>,
}

impl Climb {
    fn cost(&self) -> u64 {
        self.standing.distance + self.weight * self.standing.blemish
    }

    fn is_over(&self) -> bool {
        let is_there = self.standing.distance == 0;
        let is_content = self.weight * self.standing.blemish == 0 || self.goal != Goal::Unique;
        // A preference alone isn't worth as long a search.
        is_there && (is_content || self.stalled > self.patience / 3) || self.stalled > self.patience
    }

    /// Most large changes to a thinned puzzle add a solution. Other climbs try them when stalled.
    fn scope(&self, centre: Place, random: &mut Random) -> Scope {
        let is_thinned = matches!(self.goal, Goal::Exactly(_));
        let radius =
            if is_thinned { random.below(3) } else { 2 + random.below(3 + self.stalled / 20 % 4) };
        Scope { around: Some((centre, radius as i32)), tops_up: !is_thinned }
    }
}

impl Workshop<'_> {
    /// Mends one window after another, and then larger ones, until little doubt is left. A window is
    /// far cheaper to measure than a board with many solutions, and shows a slope where that has none.
    pub fn sweep(&mut self, mut draft: Draft) -> Result<Draft, Stop> {
        // With less doubt than one wrong answer for each place, the whole board is cheap enough.
        let places = draft
            .board
            .layers
            .iter()
            .map(|layout| match layout.domain {
                Domain::Parts => 3 * layout.places.len(),
                _ => layout.places.len(),
            })
            .sum::<usize>();
        for (round, radius) in SWEEPS.into_iter().enumerate() {
            let most = if round == 0 { places } else { 2 * LITTLE_DOUBT };
            if self.records.is_empty() || self.doubt(&draft, None, most)?.is_some() {
                break;
            }
            let mut left = self.random.shuffled(self.blank.cells.iter().copied());
            while let Some(centre) = left.pop() {
                left.retain(|&cell| draft.board.distance(cell, centre) > radius - 1);
                draft = self.climb(draft, Goal::Settled((centre, radius)))?.0;
            }
        }
        Ok(draft)
    }

    /// The draft that the climb ends with, and whether that has reached the goal.
    pub fn climb(&mut self, draft: Draft, goal: Goal) -> Result<(Draft, bool), Stop> {
        let blank = self.blank;
        let Some(standing) = self.standing(&draft, goal, u64::MAX, self.blemish(&draft))? else {
            return Ok((draft, false));
        };
        let weight = match goal {
            Goal::Exactly(_) => SUMMIT.min(self.plan.fussiness() << 32),
            _ => self.plan.fussiness(),
        };
        let patience = match goal {
            Goal::Settled(_) => 12,
            _ => 3 * blank.cells.len(),
        };
        let seen = FxHashSet::from_iter([goal.key(&draft)]);
        let mut climb = Climb {
            goal,
            draft,
            standing,
            least_cost: 0,
            stalled: 0,
            patience,
            weight,
            has_gained: false,
            seen,
        };
        climb.least_cost = climb.cost();
        if climb.is_over() || self.records.is_empty() {
            return Ok((climb.draft, climb.standing.distance == 0));
        }
        let is_steady =
            !blank.has_regions && !self.plan.lays_marks && self.plan.method() != Method::WallsFirst;
        let lasting = is_steady.then(|| self.sketch_model(&climb.draft.board, None));
        let lasting = lasting.map(unless_invalid).transpose()?.flatten();
        let mut lasting = lasting.as_ref().map(|open| Sketcher::new(open, self)).transpose()?;
        while !climb.is_over() {
            let index =
                self.random.weighted(&Vec::from_iter(self.records.iter().map(Record::tickets)));
            let kind = self.records[index].kind;
            let centre = self.pick_place(&climb.standing.trouble);
            // A model serves several moves, for as long as they help.
            let model = match kind {
                Move::Solution if !is_steady => {
                    unless_invalid(self.sketch_model(&climb.draft.board, Some(centre)))?
                }
                Move::Clues => {
                    unless_invalid(self.fit_model(&climb.draft, Some((centre, ANYWHERE))))?
                }
                _ => None,
            };
            let with = |wanted| model.as_ref().filter(|_| kind == wanted);
            let mut passing =
                with(Move::Solution).map(|open| Sketcher::new(open, self)).transpose()?;
            let mut fitter = with(Move::Clues).map(|open| Fitter::new(open, self)).transpose()?;
            let (mut centre, mut misses) = (centre, 0);
            while misses < 4 && !climb.is_over() {
                self.budget.check()?;
                let (old, scope) = (&climb.draft, climb.scope(centre, &mut self.random));
                let changed = match (kind, passing.as_mut(), lasting.as_mut(), &mut fitter) {
                    (Move::Solution, Some(sketcher), ..) => {
                        self.resketch(sketcher, old, &old.board, scope, true)?
                    }
                    (Move::Solution, _, Some(sketcher), _) => {
                        self.resketch(sketcher, old, &old.board, scope, true)?
                    }
                    (Move::Clues, .., Some(fitter)) => self.reclue(fitter, old, scope)?,
                    (Move::Regions, ..) => self.reshape(old, centre, scope)?,
                    (Move::Marks, ..) => self.remark(old, centre, scope)?,
                    _ => None,
                };
                (climb.stalled, climb.has_gained) = (climb.stalled + 1, false);
                if let Some(changed) = changed {
                    self.offer(&mut climb, changed)?;
                }
                self.records[index].made += 1;
                self.records[index].helped += usize::from(climb.has_gained);
                misses = if climb.has_gained { 0 } else { misses + 1 };
                centre = self.pick_place(&climb.standing.trouble);
            }
        }
        Ok((climb.draft, climb.standing.distance == 0))
    }

    fn offer(&mut self, climb: &mut Climb, mut draft: Draft) -> Result<(), Stop> {
        let (cost, distance) = (climb.cost(), climb.standing.distance);
        let is_thinned = matches!(climb.goal, Goal::Exactly(_));
        if !climb.seen.insert(climb.goal.key(&draft)) {
            return Ok(());
        }
        // Taking a worse draft now and then escapes a local minimum.
        let slack = match is_thinned {
            true => SCORE_SLACK,
            false if distance > 0 && self.random.chance(6) => 3 + climb.stalled as u64 / 6,
            false => 0,
        };
        let blemish = self.blemish(&draft);
        let Some(most) = (cost + slack).checked_sub(climb.weight * blemish) else {
            return Ok(());
        };
        if is_thinned {
            if !self.is_unique(&draft)? {
                return Ok(());
            }
            draft = self.thin_changes(draft, &climb.draft.board)?;
        }
        let most = if distance == 0 { 0 } else { most };
        let Some(standing) = self.standing(&draft, climb.goal, most, blemish)? else {
            return Ok(());
        };
        (climb.draft, climb.standing) = (draft, standing);
        climb.has_gained = climb.cost() < cost;
        if climb.cost() < climb.least_cost {
            (climb.least_cost, climb.stalled) = (climb.cost(), 0);
        }
        Ok(())
    }

    /// Nothing if the draft is further than `most` from the goal.
    fn standing(
        &mut self,
        draft: &Draft,
        goal: Goal,
        most: u64,
        blemish: u64,
    ) -> Result<Option<Standing>, Stop> {
        let measured = match goal {
            Goal::Settled(_) | Goal::Unique => {
                let window = if let Goal::Settled(window) = goal { Some(window) } else { None };
                let doubt =
                    self.doubt(draft, window, usize::try_from(most).unwrap_or(usize::MAX))?;
                doubt.map(|it| (it.options as u64, it.places))
            }
            Goal::AtMost(grade) => self
                .verdict(draft, grade, Care::Hasty)?
                .map(|it| (it.stuck.options as u64, it.stuck.places)),
            Goal::Exactly(grade) => {
                let verdict =
                    self.verdict(draft, grade, Care::Brisk)?.filter(|it| it.grade <= grade);
                verdict
                    .map(|it| (if it.grade == grade { 0 } else { SUMMIT - it.score }, Vec::new()))
            }
        };
        Ok(measured.filter(|it| it.0 <= most).map(|(distance, trouble)| Standing {
            distance,
            blemish,
            trouble,
        }))
    }

    /// How far a draft is from the preferences that thinning can't mend.
    pub fn blemish(&self, draft: &Draft) -> u64 {
        let (blank, program) = (self.blank, &self.blank.puzzle.program);
        let evaluator =
            Evaluator::new(program, &draft.board, self.budget).with_solution(&draft.solution);
        let tastes = blank.tastes.iter().filter(|it| {
            !it.is_firm
                && (!it.reads_clues || self.plan.has_rigid_clues)
                && (!it.reads_marks || self.plan.lays_marks)
        });
        let specks = if blank.has_regions { regions::specks(&draft.board) } else { 0 };
        specks
            + tastes
                .map(|it| it.shortfall(program, &evaluator, &mut Vec::new()))
                .sum::<u64>()
                .min(1 << 20)
    }

    fn resketch(
        &mut self,
        sketcher: &mut Sketcher,
        old: &Draft,
        board: &Board,
        scope: Scope,
        must_differ: bool,
    ) -> Result<Option<Draft>, Stop> {
        let Some((centre, radius)) = scope.around else { return Ok(None) };
        let radius = self.random.below(radius.max(4) as usize + 1) as i32;
        let sketch = sketcher.redraw(old, board, (centre, radius), must_differ, self)?;
        sketch.map_or(Ok(None), |sketch| self.dress(sketch, scope))
    }

    fn reclue(
        &mut self,
        fitter: &mut Fitter,
        old: &Draft,
        scope: Scope,
    ) -> Result<Option<Draft>, Stop> {
        let Some(draft) = fitter.fit(old, scope, self)? else { return Ok(None) };
        let (new, old) = (&draft.board.clues, &old.board.clues);
        let is_same = new.len() == old.len()
            && new.iter().all(|(place, clue)| old.get(place).is_some_and(|it| it.reads_as(clue)));
        Ok((!is_same && self.is_sound(&draft)?).then_some(draft))
    }

    /// Moves a border. Most such moves break a rule, which is quickly seen, so it tries several.
    fn reshape(&mut self, old: &Draft, centre: Place, scope: Scope) -> Result<Option<Draft>, Stop> {
        let (blank, budget) = (self.blank, self.budget);
        let (soft, mut unfit) = (blank.faults(&old.board, budget).soft, None);
        for _ in 0..8 {
            // Other solutions use the cell in doubt, so they are likeliest to go if it changes sides.
            let (kept, is_aimed) = (blank.kept_regions.len(), self.random.chance(60));
            let Some(changed) =
                regions::change(&old.board, kept, centre, is_aimed, &mut self.random)
            else {
                continue;
            };
            let mut draft = old.clone();
            draft.board.set_regions(changed);
            let faults = blank.faults(&draft.board, budget);
            if faults.firm > 0 || faults.soft > soft && self.plan.fussiness() > 2 {
                continue;
            }
            if self.carry_over(&mut draft)? && obeys(&blank.without_clues, &draft, budget)? {
                let is_sound = !blank.has_clues || obeys(&blank.about_clues, &draft, budget)?;
                return if is_sound { Ok(Some(draft)) } else { self.dress(draft, scope) };
            }
            unfit = Some(draft.board);
        }
        unfit
            .filter(|_| self.random.chance(30))
            .map_or(Ok(None), |board| self.solve_anew(old, board, scope))
    }

    fn remark(&mut self, old: &Draft, centre: Place, scope: Scope) -> Result<Option<Draft>, Stop> {
        let mut draft = old.clone();
        if !self.plan.lays_marks {
            let (kept, mut index) = (self.blank.puzzle.board.marks.len(), 0);
            let is_near = |place| old.board.distance(place, centre) <= 2;
            draft.board.marks.retain(|mark| {
                index += 1;
                index <= kept || !super::marks::places(mark).any(is_near)
            });
            let starts = self
                .blank
                .cells
                .iter()
                .copied()
                .filter(|&it| scope.tops_up || old.board.distance(it, centre) <= 4);
            self.fit_marks(&mut draft, starts.collect())?;
            return Ok(self.is_sound(&draft)?.then_some(draft));
        }
        self.move_marks(&mut draft.board, centre)?;
        let program = &self.blank.puzzle.program;
        let evaluator = Evaluator::new(program, &draft.board, self.budget);
        let (mut firm, mut soft) = (0, 0);
        for taste in self.blank.tastes.iter().filter(|it| it.reads_marks && it.is_of_bare_board()) {
            *if taste.is_firm { &mut firm } else { &mut soft } +=
                taste.shortfall(program, &evaluator, &mut Vec::new());
        }
        drop(evaluator);
        if firm > 0 || soft > self.blemish(old) && self.plan.fussiness() > 0 {
            return Ok(None);
        }
        if self.carry_over(&mut draft)? && self.is_sound(&draft)? {
            return Ok(Some(draft));
        }
        self.solve_anew(old, draft.board, scope)
    }

    /// A draft on a board that the old solution no longer fits, with a solution as like it as can be.
    fn solve_anew(
        &mut self,
        old: &Draft,
        board: Board,
        scope: Scope,
    ) -> Result<Option<Draft>, Stop> {
        let Some(open) = unless_invalid(self.sketch_model(&board, None))? else { return Ok(None) };
        self.resketch(&mut Sketcher::new(&open, self)?, old, &board, scope, false)
    }
}
