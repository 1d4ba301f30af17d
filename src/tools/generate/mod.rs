//! Makes a puzzle with exactly one solution, from any rules.
//!
//! | Stage | Does | In |
//! |---|---|---|
//! | lay out | regions, walls, pieces, and marks that shape the board | `regions`, `repair`, `pieces`, `marks` |
//! | sketch | a random solution, under the rules that don't speak of clues | `plan`, `sketch` |
//! | fit | all the clues and marks that this solution allows | `fit`, `marks` |
//! | climb | local changes, until one solution is left and it is no harder than asked | `climb` |
//! | thin | fewer clues, down to the grade and the preferences | `stock`, `thinning` |
//!
//! `attempt` runs them in turn. None of them is trusted: the finished text is loaded, solved and
//! graded afresh. Effort is counted in moves and conflicts and not in time, so a seed always gives
//! the same puzzle.

mod attempt;
mod blank;
mod cipher;
mod climb;
mod fit;
mod grading;
mod keep;
mod likeness;
mod marks;
mod open_search;
mod opening;
mod palette;
mod pieces;
mod plan;
mod random;
mod regions;
mod relax;
mod repair;
mod setback;
mod sketch;
mod stock;
mod symmetry;
mod taste;
mod telling;
#[cfg(test)]
mod tests;
mod thinning;
mod uniqueness;
mod wishes;
mod workshop;
mod writer;

use std::cell::OnceCell;

use attempt::Ending;
use blank::Blank;
pub use keep::Keep;
pub use likeness::fingerprint;
use puz_base::budget::{Budget, Stop};
use puz_base::source::{Diagnostic, Failure, FileId, Files, Sources};
use puz_language::puzzle::Puzzle;
use puz_solver::lower::Stats;
use setback::Setback;
pub use symmetry::Symmetry;
pub use telling::telling_clue;
pub(super) use uniqueness::unless_invalid;
use workshop::{Draft, Workshop};

use super::explain::{Care, Grade};
use super::solve::{self, Status};

/// How many choices of numbers for its letters each draft gets.
const CIPHERS_TRIED: usize = 12;
/// After so many puzzles of a neighbouring grade, the one asked for is taken to be out of reach.
/// One that is further off counts as several.
const MOST_MISSES: usize = 32;
/// The same for boards that broke a convention, or had no solution.
const MOST_FLOPS: usize = 300;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Rows and columns. Otherwise the rules' own size, or else 6 x 6.
    pub size: Option<(u64, u64)>,
    pub symmetry: Symmetry,
    pub difficulty: Option<Grade>,
    /// The kinds of mark to use, beyond those that the rules make plain.
    pub marks: Vec<String>,
    pub keep: Vec<Keep>,
    pub sets: Vec<(String, String)>,
}

impl Request {
    fn keeps(&self, part: Keep) -> bool {
        self.keep.contains(&part)
    }
}

/// What stood in the way of a puzzle.
#[derive(Debug)]
pub struct Unmade {
    /// Nothing if the generator gave up before its budget ended.
    pub stop: Option<Stop>,
    pub setback: Diagnostic,
}

pub struct Generated {
    /// Its first source is its text.
    pub puzzle: Puzzle,
    /// Those of the solve that proved its solution to be the only one.
    pub stats: Stats,
    pub attempts: usize,
}

pub struct Generator<'a> {
    blank: Blank,
    request: &'a Request,
    files: &'a (dyn Files + Sync),
}

impl<'a> Generator<'a> {
    /// `text` holds the rules. Clues and marks in it that aren't kept only show which kinds to use.
    pub fn new(
        name: &str,
        text: &str,
        files: &'a (dyn Files + Sync),
        request: &'a Request,
        budget: &Budget,
    ) -> Result<Generator<'a>, (Sources, Failure)> {
        Ok(Generator { blank: Blank::load(name, text, files, request, budget)?, request, files })
    }

    /// The sources that the errors of `generate` point into.
    pub fn sources(&self) -> &Sources {
        &self.blank.puzzle.sources
    }

    /// `options` are those of the solve that proves the puzzle. Drafts always go to the search, as
    /// they need its assumptions, so a seed gives the same puzzle with any engine.
    ///
    /// When no puzzle comes of it, the outer result is fine, and the inner one says why.
    pub fn make(
        &self,
        seed: u64,
        options: &solve::Options,
        budget: &Budget,
    ) -> Result<Result<Generated, Unmade>, Failure> {
        let grade = self.request.difficulty;
        let open = OnceCell::new();
        let mut workshop = Workshop::new(&self.blank, self.request, &open, seed, budget);
        let (mut nearest, mut attempts, mut misses, mut flops) = (Setback::Time, 0, 0, 0);
        let stop = loop {
            attempts += 1;
            let drafted = budget.check().map_err(Failure::from).and_then(|()| workshop.attempt());
            let ending = match drafted.and_then(|drafted| match drafted {
                Ok(draft) => Ok(self.finish(draft, &mut workshop, options)?.map_err(Ending::Retry)),
                Err(ending) => Ok(Err(ending)),
            }) {
                Ok(Ok((puzzle, stats))) => return Ok(Ok(Generated { puzzle, stats, attempts })),
                Ok(Err(ending)) => ending,
                Err(Failure::Stopped(stop)) => break Some(stop),
                Err(invalid) => return Err(invalid),
            };
            let (Ending::Retry(setback) | Ending::Hopeless(setback)) = ending;
            nearest = nearest.or_nearer(setback, grade);
            misses += setback
                .grades_from(grade)
                .and(nearest.grades_from(grade))
                .map_or(0, |gap| gap * gap);
            flops += usize::from(nearest < Setback::Ambiguous);
            if matches!(ending, Ending::Hopeless(_)) || misses >= MOST_MISSES || flops >= MOST_FLOPS
            {
                break budget.check().err();
            }
        };
        let nearest = workshop
            .in_hand
            .map_or(nearest, |it| nearest.or_nearer(Setback::Difficulty(it), grade));
        Ok(Err(Unmade { stop, setback: nearest.diagnostic(&self.blank.puzzle.program, grade) }))
    }

    /// Puts in the letters of a cipher, if there are any, and proves the result.
    fn finish(
        &self,
        mut draft: Draft,
        workshop: &mut Workshop,
        options: &solve::Options,
    ) -> Proved {
        if let Some(layer) = self.blank.pieces {
            workshop.shuffle_pieces(&mut draft.board, layer);
        }
        let draft = Puzzle { board: draft.board, ..self.blank.puzzle.clone() };
        let (letters, mut proved) = (&self.blank.letters, Err(Setback::Ambiguous));
        if letters.is_empty() {
            proved = self.prove(&draft, options, workshop.budget)?;
        }
        for _ in 0..CIPHERS_TRIED {
            if proved.is_err()
                && !letters.is_empty()
                && let Some(enciphered) = cipher::encipher(&draft, letters, &mut workshop.random)
            {
                proved = self.prove(&enciphered, options, workshop.budget)?;
            }
        }
        if proved.is_err() {
            workshop.plan.discard(&self.blank, false);
        }
        Ok(proved)
    }

    /// Writes the draft out, and solves and grades the text afresh, as its reader will.
    fn prove(&self, draft: &Puzzle, options: &solve::Options, budget: &Budget) -> Proved {
        let text = writer::write(&self.blank, draft)?;
        let name = &self.sources().files[0].name;
        let puzzle = match Puzzle::load(name, text, self.files, &[], budget) {
            Ok(puzzle) => puzzle,
            Err((_, Failure::Stopped(stop))) => return Err(stop.into()),
            Err(_) => return Ok(Err(Setback::NoBoard)),
        };
        let solved = solve::solve(&puzzle, options, budget).map_err(outside_the_new_text)?;
        match solved.status {
            Status::Unique => {}
            Status::Stopped(stop) => return Err(stop.into()),
            _ => return Ok(Err(Setback::Ambiguous)),
        }
        if let Some(grade) = self.request.difficulty {
            let found = grading::verdict(
                &puzzle,
                &solved.solutions[0],
                grade,
                Care::Full,
                &mut Default::default(),
                budget,
            )?;
            match found.map_or(Grade::Fiendish, |verdict| verdict.grade) {
                found if found == grade => {}
                found => return Ok(Err(Setback::Difficulty(found))),
            }
        }
        Ok(Ok((puzzle, solved.stats)))
    }
}

type Proved = Result<Result<(Puzzle, Stats), Setback>, Failure>;

/// An error can't point into the text of a puzzle that nobody will see.
fn outside_the_new_text(mut failure: Failure) -> Failure {
    if let Failure::Invalid(errors) = &mut failure {
        for error in errors {
            error.span = error.span.filter(|span| span.file != FileId(0));
            error.related.retain(|(span, _)| span.file != FileId(0));
        }
    }
    failure
}
