//! One try at a puzzle.

use super::blank::Blank;
use super::dice::Dice;
use super::judge::{Verdict, is_finished, judge, solution_of, unless_invalid};
use super::proposer::Proposer;
use super::{Request, marks, regions};
use crate::board::Place;
use crate::budget::{Budget, Stop};
use crate::ground::ground_with_open_clues;
use crate::puzzle::Puzzle;
use crate::source::{Diagnostic, Failure};

/// Why an attempt failed. The later ones got further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setback {
    Time,
    NoBoard,
    Ambiguous,
    Unconventional,
    Difficulty,
}

impl Setback {
    pub fn diagnostic(self) -> Diagnostic {
        let (reason, hint) = match self {
            Setback::Time => (
                "the first try took all the time",
                "use a smaller `--size`, or a longer `--timeout`",
            ),
            Setback::NoBoard => (
                "no board that was tried had a solution",
                "the rules or their conventions may not fit this `--size`, or this `--symmetry`",
            ),
            Setback::Ambiguous => (
                "every board that was tried kept several solutions",
                "use a smaller `--size` or a longer `--timeout`, or give the rules stronger clues",
            ),
            Setback::Unconventional => (
                "the boards with one solution broke the rules' conventions",
                "use another `--size`, or drop a convention",
            ),
            Setback::Difficulty => (
                "the boards with one solution had another difficulty",
                "harder puzzles need a larger `--size`",
            ),
        };
        Diagnostic::new(format!("no puzzle was made: {reason}")).hint(hint)
    }
}

pub struct Attempt<'a> {
    pub blank: &'a Blank,
    pub request: &'a Request,
    pub dice: &'a mut Dice,
    pub budget: &'a Budget,
    /// How many came before.
    pub number: usize,
}

type Drafted = Result<Result<Puzzle, Setback>, Failure>;

impl Attempt<'_> {
    pub fn run(mut self) -> Drafted {
        let mut draft = self.blank.puzzle.clone();
        if self.blank.has_regions {
            regions::draw(&mut draft.board, self.dice);
        }
        // Some marks are part of the board that a solution must fit, and others are fitted to it.
        let marks_first = !self.blank.has_clues || self.number % 2 == 1;
        if marks_first {
            marks::scatter(&mut draft, &self.blank.marks, self.dice);
        }
        let drafted = if self.blank.has_clues {
            self.vary_clues(draft, !marks_first)?
        } else {
            self.vary_shapes(draft)?
        };
        let Ok(mut draft) = drafted else { return Ok(drafted) };
        if !is_finished(&mut draft, self.budget)? {
            return Ok(Err(Setback::Unconventional));
        }
        self.thin(draft)
    }

    fn vary_clues(&mut self, mut draft: Puzzle, fit_marks: bool) -> Drafted {
        if unless_invalid(draft.refresh(self.budget))?.is_none() {
            return Ok(Err(Setback::NoBoard));
        }
        let open = ground_with_open_clues(&draft, self.budget)?;
        let mut proposer = Proposer::new(&open, &draft.program, self.budget)?;
        proposer.keep(self.request.symmetry, &draft.board)?;
        let density = [50, 60, 40, 30][self.number / 2 % 4];
        let Some(proposal) = proposer.draw(density, self.dice)? else {
            return Ok(Err(Setback::NoBoard));
        };
        draft.board.clues = proposer.clues(&proposal);
        let Some((solution, unique)) = solution_of(&mut draft, self.budget)? else {
            return Ok(Err(Setback::NoBoard));
        };
        if fit_marks {
            marks::fit(&mut draft, &self.blank.marks, &solution, self.dice, self.budget)?;
        }
        if unique {
            return Ok(Ok(draft));
        }
        self.climb(draft, proposal, |draft, proposal, centre, dice| {
            let radius = 1 + dice.below(4) as i32;
            let redrawn = proposer.redraw(proposal, centre, radius, density, dice)?;
            redrawn.iter().for_each(|redrawn| draft.board.clues = proposer.clues(redrawn));
            Ok(redrawn)
        })
    }

    fn vary_shapes(&mut self, draft: Puzzle) -> Drafted {
        let blank = self.blank;
        self.climb(draft, (), |draft, (), centre, dice| {
            let changed = match blank.has_regions && (blank.marks.is_empty() || dice.percent(50)) {
                true => regions::nudge(&mut draft.board, centre, dice),
                false => marks::nudge(draft, &blank.marks, centre, dice),
            };
            Ok(changed.then_some(()))
        })
    }

    /// Changes the draft near a place where its solutions differ, keeping the changes that leave
    /// them no further apart, until one is left or no change has helped for a long while.
    fn climb<State>(
        &mut self,
        mut draft: Puzzle,
        mut state: State,
        mut change: impl FnMut(&mut Puzzle, &State, Place, &mut Dice) -> Result<Option<State>, Stop>,
    ) -> Drafted {
        let Some(mut verdict): Option<Verdict> = judge(&mut draft, usize::MAX, self.budget)? else {
            return Ok(Err(Setback::NoBoard));
        };
        let patience = 2 * draft.board.height * draft.board.width;
        let (mut best, mut idle) = (verdict.slack, 0);
        while verdict.slack > 0 {
            idle += 1;
            let Some(&centre) = self.dice.pick(&verdict.doubtful).filter(|_| idle <= patience)
            else {
                return Ok(Err(Setback::Ambiguous));
            };
            let before = draft.board.clone();
            // A step back now and then gets out of a dead end.
            let allowed = verdict.slack + if self.dice.percent(10) { 4 } else { 0 };
            if let Some(next) = change(&mut draft, &state, centre, self.dice)?
                && let Some(judged) = judge(&mut draft, allowed, self.budget)?
            {
                (state, verdict) = (next, judged);
            } else {
                draft.board = before;
            }
            if verdict.slack < best {
                (best, idle) = (verdict.slack, 0);
            }
        }
        Ok(Ok(draft))
    }
}
