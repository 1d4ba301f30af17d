//! One try at a puzzle, from the empty board to its grade.

use puz_base::budget::Stop;
use puz_base::source::Failure;
use puz_language::board::{Board, Filling, Value};
use puz_language::eval::Evaluator;
use puz_language::program::{PlaceKind, Role, RuleId};
use puz_solver::lower::search::Outcome;

use super::climb::{Goal, LITTLE_DOUBT};
use super::fit::{Fitter, Scope};
use super::plan::Method;
use super::regions;
use super::setback::Setback;
use super::sketch::{Sketcher, Style};
use super::uniqueness::{looseness, unless_invalid};
use super::workshop::{Draft, Workshop, obeys};
use crate::explain::{Care, Grade};

/// How an attempt ended without a puzzle.
pub enum Ending {
    Retry(Setback),
    /// Another would end the same way.
    Hopeless(Setback),
}

type Attempted<T> = Result<Result<T, Ending>, Failure>;

impl Workshop<'_> {
    pub fn attempt(&mut self) -> Attempted<Draft> {
        let draft = match self.first_draft()? {
            Ok(draft) => draft,
            failed => return Ok(failed),
        };
        self.plan.succeed();
        let grade = self.request.difficulty;
        let mut draft = self.sweep(draft)?;
        // An easy puzzle is unique by its steps, and those are quicker to count than its solutions.
        // But where no clue can be added, steps stall on any doubt, and show no slope.
        if grade != Some(Grade::Easy)
            || self.plan.has_rigid_clues
            || !self.blank.has_clues
            || self.plan.fussiness() * self.blemish(&draft) > 0
        {
            let is_unique;
            (draft, is_unique) = self.climb(draft, Goal::Unique)?;
            if !is_unique {
                self.plan.discard(self.blank, false);
                return Ok(Err(Ending::Retry(Setback::Ambiguous)));
            }
        }
        if let Some(grade) = grade.filter(|&grade| grade < Grade::Fiendish) {
            let is_within;
            (draft, is_within) = self.climb(draft, Goal::AtMost(grade))?;
            if !is_within {
                return self.missed(&draft);
            }
        }
        let (draft, reached) = self.thin(draft, grade)?;
        let Some(grade) = grade.filter(|_| reached != grade) else { return Ok(Ok(draft)) };
        self.in_hand = reached;
        if self.plan.prefers_a_new_draft(self.blank) {
            return self.missed(&draft);
        }
        match self.climb(draft, Goal::Exactly(grade))? {
            (draft, true) => Ok(Ok(draft)),
            (draft, false) => self.missed(&draft),
        }
    }

    fn missed(&mut self, draft: &Draft) -> Attempted<Draft> {
        let is_unique = self.is_unique(draft)?;
        self.plan.discard(self.blank, is_unique);
        if !is_unique {
            return Ok(Err(Ending::Retry(Setback::Ambiguous)));
        }
        let found =
            self.verdict(draft, Grade::Hard, Care::Full)?.map_or(Grade::Fiendish, |it| it.grade);
        Ok(Err(Ending::Retry(Setback::Difficulty(found))))
    }

    /// A solution, and all the clues and marks that it allows.
    pub(super) fn first_draft(&mut self) -> Attempted<Draft> {
        let blank = self.blank;
        let board = match self.lay_out()? {
            Ok(board) => board,
            Err(setback) => return self.flop(setback, false),
        };
        if let Some(layer) = blank.pieces {
            let Some(mut draft) = self.cut_pieces(board, layer)? else {
                return self.flop(Setback::NoBoard, false);
            };
            if blank.carries {
                self.load_pieces(&mut draft, layer)?;
            }
            return match self.dress(draft, Scope::EVERYWHERE)? {
                Some(draft) => Ok(Ok(draft)),
                None => self.flop(Setback::NoBoard, true),
            };
        }
        let mut drawn = self.best_of_styles(&board)?;
        if matches!(drawn, Err(Some(_)))
            && blank.has_regions
            && matches!(self.plan.method(), Method::Clueless | Method::Kept)
            && let Some(repaired) = self.repair(board.clone())?
        {
            drawn = self.best_of_styles(&repaired)?;
        }
        match drawn {
            Ok(draft) => Ok(Ok(draft)),
            Err(Some(Outcome::Unsatisfiable)) if self.plan.is_last_resort(blank) => {
                let setback = self.culprit(&board)?.map_or(Setback::NoBoard, Setback::Convention);
                if self.plan.varies_board(blank) {
                    self.flop(setback, false)
                } else {
                    Ok(Err(Ending::Hopeless(setback)))
                }
            }
            Err(outcome) => self.flop(Setback::NoBoard, outcome.is_none()),
        }
    }

    fn flop(&mut self, setback: Setback, was_sketched: bool) -> Attempted<Draft> {
        self.plan.flop(self.blank, was_sketched);
        Ok(Err(Ending::Retry(setback)))
    }

    /// What comes before the solution: regions, walls, and marks that give the board its shape.
    fn lay_out(&mut self) -> Result<Result<Board, Setback>, Failure> {
        let (blank, budget) = (self.blank, self.budget);
        let mut board = blank.puzzle.board.clone();
        if blank.has_regions {
            let is_kept = |cell: &_| blank.kept_regions.iter().any(|region| region.contains(cell));
            let cells = Vec::from_iter(blank.cells.iter().copied().filter(|cell| !is_kept(cell)));
            let judge = |board: &Board| blank.faults(board, budget);
            let turn = self.plan.turn();
            regions::divide(
                &mut board,
                (&blank.kept_regions, &cells),
                turn,
                &judge,
                &mut self.random,
                budget,
            )?;
        }
        if self.plan.lays_marks {
            self.lay_marks(&mut board)?;
        }
        let (program, evaluator) =
            (&blank.puzzle.program, Evaluator::new(&blank.puzzle.program, &board, budget));
        let mut firm = blank.tastes.iter().filter(|it| {
            it.is_firm && it.is_of_bare_board() && (self.plan.lays_marks || !it.reads_marks)
        });
        if let Some(broken) = firm.find(|it| it.shortfall(program, &evaluator, &mut Vec::new()) > 0)
        {
            budget.check()?;
            return Ok(Err(Setback::Convention(broken.rule)));
        }
        drop(evaluator);
        if !self.refresh(&mut board)? {
            return Ok(Err(Setback::NoBoard));
        }
        Ok(match self.plan.method() {
            Method::WallsFirst => {
                unless_invalid(self.with_walls(&board))?.flatten().ok_or(Setback::NoBoard)
            }
            _ => Ok(board),
        })
    }

    /// Of a solution in each style, the one that its clues pin down best. Otherwise how the search for
    /// a solution ended, or nothing if no clues fitted those that were found.
    fn best_of_styles(&mut self, board: &Board) -> Result<Result<Draft, Option<Outcome>>, Failure> {
        let open = match self.sketch_model(board, None) {
            Err(Failure::Invalid(errors))
                if !errors.iter().any(|error| self.blank.is_fault_of_a_taste(error))
                    && (!self.plan.is_last_resort(self.blank)
                        || self.plan.varies_board(self.blank)) =>
            {
                return Ok(Err(Some(Outcome::Undecided)));
            }
            open => open?,
        };
        let mut sketcher = Sketcher::new(&open, self)?;
        let has_choice = self.blank.has_clues || self.plan.fits_marks(self.blank);
        let mut best: Option<(u64, Style, Draft)> = None;
        for (index, style) in
            Style::ALL.into_iter().enumerate().take(if has_choice { usize::MAX } else { 1 })
        {
            self.plan.style = style;
            let sketch = match sketcher.draw(board, Vec::new(), self)? {
                Ok(sketch) => sketch,
                Err(outcome) if index == 0 => return Ok(Err(Some(outcome))),
                Err(_) => continue,
            };
            if index > 0 && is_lopsided(&sketch) {
                continue;
            }
            let Some(draft) = self.dress(sketch, Scope::EVERYWHERE)? else { continue };
            if best.is_none() {
                self.plan.has_rigid_clues = self.has_rigid_clues(&draft)?;
            }
            let (least, blemish) = (
                best.as_ref().map_or(u64::MAX, |it| it.0),
                self.plan.fussiness() * self.blemish(&draft),
            );
            let (budget, little) = (self.budget, LITTLE_DOUBT as u64);
            let doubt = match self.doubt(&draft, None, LITTLE_DOUBT)? {
                Some(doubt) => doubt.options as u64,
                None => looseness(self.puzzle(&draft.board), budget)?
                    .map_or(u64::MAX, |it| little + 1 + 4 * it.isqrt() as u64),
            };
            if best.is_none() || doubt.saturating_add(blemish) < least {
                best = Some((doubt.saturating_add(blemish), style, draft));
            }
            // A little doubt is soon mended, and the plainer styles look better.
            if best.as_ref().is_some_and(|it| it.0 <= little) {
                break;
            }
        }
        Ok(best.ok_or(None).map(|(_, style, draft)| {
            self.plan.style = style;
            draft
        }))
    }

    /// A sketch with the clues and the marks that fit it. Nothing unless it then obeys all the rules.
    pub fn dress(&mut self, mut draft: Draft, scope: Scope) -> Result<Option<Draft>, Stop> {
        if self.blank.has_clues {
            let fitted = match unless_invalid(self.fit_model(&draft, scope.around))? {
                Some(open) => Fitter::new(&open, self)?.fit(&draft, scope, self)?,
                None => None,
            };
            match fitted {
                Some(fitted) => draft = fitted,
                // Such a sketch comes with clues of its own.
                None if self.plan.method() == Method::Whole && self.carry_over(&mut draft)? => {}
                None => return Ok(None),
            }
        }
        if self.plan.fits_marks(self.blank) {
            let around = scope.around.filter(|_| !scope.tops_up);
            let is_free = |cell: &_| {
                around.is_none_or(|(centre, radius)| {
                    draft.board.distance(*cell, centre) <= radius + 2
                })
            };
            let starts = self.blank.cells.iter().copied().filter(is_free).collect();
            self.fit_marks(&mut draft, starts)?;
        }
        Ok(self.is_sound(&draft)?.then_some(draft))
    }

    /// Whether few of a sample of the clues inside the board could go.
    fn has_rigid_clues(&mut self, draft: &Draft) -> Result<bool, Stop> {
        let mut places = Vec::from_iter(
            draft.board.clues.keys().copied().filter(|it| it.kind != PlaceKind::Side),
        );
        places.sort_unstable();
        let (sample, mut loose) = (Vec::from_iter(places.iter().step_by(places.len() / 8 + 1)), 0);
        for &place in &sample {
            let mut without = draft.clone();
            without.board.clues.remove(place);
            loose += usize::from(
                self.carry_over(&mut without)?
                    && obeys(&self.blank.about_clues, &without, self.budget)?,
            );
        }
        Ok(4 * loose < sample.len())
    }

    /// A convention without which the board would have a solution.
    fn culprit(&mut self, board: &Board) -> Result<Option<RuleId>, Stop> {
        for taste in self.blank.tastes.iter().rev().filter(|taste| taste.is_firm) {
            let index = taste.rule.index();
            let role = std::mem::replace(
                &mut self.plan.sketched.program.rules[index].role,
                Role::Preference,
            );
            let open = self.sketch_model(board, None);
            self.plan.sketched.program.rules[index].role = role;
            if let Some(open) = unless_invalid(open)?
                && Sketcher::new(&open, self)?.draw(board, Vec::new(), self)?.is_ok()
            {
                return Ok(Some(taste.rule));
            }
        }
        Ok(None)
    }
}

/// Whether some yes/no layer is nearly all yes. That is easily pinned down, and dull.
fn is_lopsided(draft: &Draft) -> bool {
    draft.solution.layers.iter().any(|filling| {
        let Filling::Values(values) = filling else { return false };
        10 * values.iter().filter(|&it| *it == Value::Truth(true)).count() > 7 * values.len()
    })
}
