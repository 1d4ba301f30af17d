//! Takes away the clues and marks that uniqueness doesn't need.
//!
//! The search is greedy: clues go in reading order, then marks from the last. Nothing is taken away
//! until the text without it has been loaded and solved, as its reader will, so the result also
//! holds where regions, layers or requirements follow from the clues. Two things save most of those
//! solves: `batches` tries several clues at once, and `screen` foresees which ones will go.

mod batches;
mod screen;
#[cfg(test)]
mod tests;
mod text;

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure, FileId, Span};
use puz_language::board::{Clue, Place, Solution};
use puz_language::puzzle::Puzzle;
use puz_solver::lower::Stats;
use rustc_hash::FxHashSet;

use super::solve::{self, Status};

#[derive(Clone, Debug)]
pub struct Minimized {
    /// The user's file, with only those tokens and lines changed, and with what `--set` gave.
    pub text: String,
    pub clues: Vec<Place>,
    /// The marks as they were written.
    pub marks: Vec<String>,
    /// Why some were never tried. The text is still a puzzle with one solution.
    pub stop: Option<Stop>,
    /// Those of the solve that proved the result.
    pub stats: Stats,
    /// How many puzzles were solved on the way.
    pub solves: u64,
}

/// A clue or a mark, by its place in the user's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Given {
    Clue(Place, Span),
    Mark(Span),
}

/// Gives the puzzle's status instead, if it doesn't have exactly one solution.
pub fn minimize(
    puzzle: &Puzzle,
    options: &solve::Options,
    budget: &Budget,
) -> Result<Result<Minimized, Status>, Failure> {
    if puzzle.program.game.is_some() {
        return Err(Diagnostic::new("a game has no clues to take away").into());
    }
    if let Some(mark) = puzzle.board.marks.first().filter(|_| !puzzle.board.linked.is_empty()) {
        return Err(
            Diagnostic::at(mark.span, "the marks of linked boards can't be taken away").into()
        );
    }
    let solved = solve::solve(puzzle, options, budget)?;
    if solved.status != Status::Unique {
        return Ok(Err(solved.status));
    }
    let mut minimizer = Minimizer {
        puzzle,
        solution: &solved.solutions[0],
        options,
        budget,
        removed: Vec::new(),
        text: text::without(puzzle, &[])?,
        stats: solved.stats,
        solves: 1,
    };
    let stop = match minimizer.run() {
        Ok(()) => None,
        Err(Failure::Stopped(stop)) => Some(stop),
        Err(invalid) => return Err(invalid),
    };
    let Minimizer { removed, text, stats, solves, .. } = minimizer;
    let (mut clues, mut marks) = (Vec::new(), Vec::new());
    for given in removed {
        match given {
            Given::Clue(place, _) => clues.push(place),
            Given::Mark(span) => marks.push(puzzle.sources.text(span).trim().to_string()),
        }
    }
    Ok(Ok(Minimized { text, clues, marks, stop, stats, solves }))
}

struct Minimizer<'a> {
    puzzle: &'a Puzzle,
    solution: &'a Solution,
    options: &'a solve::Options,
    budget: &'a Budget,
    removed: Vec<Given>,
    /// The file without them, which is proved to have the same one solution.
    text: String,
    stats: Stats,
    solves: u64,
}

impl Minimizer<'_> {
    /// Taking one clue away can free another that was needed, so this goes round until none does.
    fn run(&mut self) -> Result<(), Failure> {
        loop {
            let before = self.removed.len();
            let current = self.current();
            let mut candidates = givens(&current);
            // A forecast knows of one clue in a place, and takes each for a mere constraint.
            let program = &self.puzzle.program;
            if program.objective.is_none()
                && program.boards.is_empty()
                && !program.settings.has_clues_by_genre()
                && program.letters().next().is_none()
                && let Some(forecast) = screen::forecast(
                    current,
                    &candidates,
                    self.solution,
                    self.options,
                    self.budget,
                )?
                && (forecast.spare.is_empty() || self.try_removing(&forecast.spare)?)
            {
                candidates = forecast.undecided;
            }
            batches::remove_greedily(&candidates, |batch| self.try_removing(batch))?;
            if self.removed.len() == before {
                return Ok(());
            }
        }
    }

    /// The puzzle as far as it has been trimmed. Its spans still point into the user's text.
    fn current(&self) -> Puzzle {
        let removed = FxHashSet::from_iter(&self.removed);
        let mut current = self.puzzle.clone();
        let stays = |place, clue: &Clue| !removed.contains(&Given::Clue(place, clue.span));
        current.board.clues.retain(|&place, clue| stays(place, clue));
        current.board.further_clues.retain(|(place, clue)| stays(*place, clue));
        current.board.marks.retain(|mark| !removed.contains(&Given::Mark(mark.span)));
        current
    }

    /// Takes all of `batch` away, if the solution stays the only one.
    fn try_removing(&mut self, batch: &[Given]) -> Result<bool, Failure> {
        self.budget.check()?;
        self.solves += 1;
        let text = text::without(self.puzzle, &[&self.removed, batch].concat())?;
        let solved = text::load(self.puzzle, text.clone(), self.budget)
            .and_then(|trimmed| solve::solve(&trimmed, self.options, self.budget));
        let solved = match solved {
            Ok(solved) => solved,
            Err(Failure::Invalid(_)) => return Ok(false),
            Err(stopped) => return Err(stopped),
        };
        match solved.status {
            Status::Stopped(stop) => Err(stop.into()),
            Status::Unique if same_answer(self.puzzle, &solved.solutions[0], self.solution) => {
                self.removed.extend(batch);
                (self.text, self.stats) = (text, solved.stats);
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}

/// What the user's own file gives, in the order in which it is tried.
fn givens(puzzle: &Puzzle) -> Vec<Given> {
    let is_own = |span: Span| {
        span.file == FileId(0) || puzzle.program.boards.iter().any(|it| it.file == span.file)
    };
    let mut clues = Vec::from_iter(puzzle.board.clues.iter().map(|(&place, it)| (place, it.span)));
    clues.extend(puzzle.board.further_clues.iter().map(|(place, it)| (*place, it.span)));
    clues.order_by(Ord::cmp);
    let clues = clues.into_iter().filter(|&(_, span)| is_own(span));
    let marks = puzzle.board.marks.iter().rev().filter(|mark| is_own(mark.span));
    let clues = clues.map(|(place, span)| Given::Clue(place, span));
    clues.chain(marks.map(|mark| Given::Mark(mark.span))).collect()
}

fn same_answer(puzzle: &Puzzle, one: &Solution, other: &Solution) -> bool {
    let mut layers = puzzle.program.layers.iter().zip(one.layers.iter().zip(&other.layers));
    layers.all(|(layer, (one, other))| !layer.in_answer || one == other)
}
