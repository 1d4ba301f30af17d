//! Takes away the clues and marks that uniqueness doesn't need.

use super::solve::{self, Status};
use crate::board::{Place, Solution};
use crate::budget::{Budget, Stop};
use crate::puzzle::Puzzle;
use crate::source::{Diagnostic, Failure, FileId, Span};

#[derive(Clone, Debug)]
pub struct Minimized {
    /// The user's file, with only those tokens and lines changed.
    pub text: String,
    pub clues: Vec<Place>,
    /// The marks as they were written.
    pub marks: Vec<String>,
    /// Why some were never tried. The text is still a puzzle with one solution.
    pub stop: Option<Stop>,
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
    let solved = solve::solve(puzzle, options, budget)?;
    if solved.status != Status::Unique {
        return Ok(Err(solved.status));
    }
    let mut trimmer = Trimmer {
        puzzle: puzzle.clone(),
        solution: &solved.solutions[0],
        options,
        budget,
        clues: Vec::new(),
        marks: Vec::new(),
    };
    let stop = trimmer.trim().err();
    let source = &puzzle.sources.files[0].text;
    let mut edits: Vec<_> = trimmer.clues.iter().map(|&(_, span)| (span.range(), ".")).collect();
    edits.extend(trimmer.marks.iter().map(|&span| (with_its_line(source, span), "")));
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = source.to_string();
    for (range, replacement) in edits {
        let width = if replacement.is_empty() { 0 } else { source[range.clone()].chars().count() };
        text.replace_range(range, &format!("{replacement:width$}"));
    }
    let clues = trimmer.clues.iter().map(|&(place, _)| place).collect();
    let marks =
        trimmer.marks.iter().map(|&span| puzzle.sources.text(span).trim().to_string()).collect();
    Ok(Ok(Minimized { text, clues, marks, stop }))
}

struct Trimmer<'a> {
    puzzle: Puzzle,
    solution: &'a Solution,
    options: &'a solve::Options,
    budget: &'a Budget,
    clues: Vec<(Place, Span)>,
    marks: Vec<Span>,
}

impl Trimmer<'_> {
    /// Taking one clue away can free another that was needed, so this goes round until none does.
    fn trim(&mut self) -> Result<(), Stop> {
        let is_own = |span: Span| span.file == FileId(0);
        loop {
            let before = self.clues.len() + self.marks.len();
            let mut places: Vec<_> = self
                .puzzle
                .board
                .clues
                .iter()
                .filter(|(_, clue)| is_own(clue.span))
                .map(|(&place, _)| place)
                .collect();
            places.sort_unstable();
            for place in places {
                let Some(clue) = self.puzzle.board.clues.remove(&place) else { continue };
                if self.is_still_unique()? {
                    self.clues.push((place, clue.span));
                } else {
                    self.puzzle.board.clues.insert(place, clue);
                }
            }
            for index in (0..self.puzzle.board.marks.len()).rev() {
                let mark = self.puzzle.board.marks.remove(index);
                if is_own(mark.span) && self.is_still_unique()? {
                    self.marks.push(mark.span);
                } else {
                    self.puzzle.board.marks.insert(index, mark);
                }
            }
            if self.clues.len() + self.marks.len() == before {
                return Ok(());
            }
        }
    }

    fn is_still_unique(&mut self) -> Result<bool, Stop> {
        let solved = self
            .puzzle
            .refresh(self.budget)
            .and_then(|()| solve::solve(&self.puzzle, self.options, self.budget));
        match solved.map(|solved| (solved.status, solved.solutions)) {
            Ok((Status::Stopped(stop), _)) | Err(Failure::Stopped(stop)) => Err(stop),
            Ok((Status::Unique, solutions)) => {
                let layers = self
                    .puzzle
                    .program
                    .layers
                    .iter()
                    .zip(solutions[0].layers.iter().zip(&self.solution.layers));
                Ok(layers
                    .into_iter()
                    .all(|(layer, (found, intended))| !layer.in_answer || found == intended))
            }
            _ => Ok(false),
        }
    }
}

/// A statement's bytes, with the rest of its last line unless that holds a comment.
pub(super) fn with_its_line(source: &str, span: Span) -> std::ops::Range<usize> {
    let (start, end) =
        (span.start as usize, span.start as usize + source[span.range()].trim_end().len());
    let rest = source[end..].split_inclusive('\n').next().unwrap_or("");
    start
        ..end
            + if rest.trim().is_empty() { rest.len() } else { rest.len() - rest.trim_start().len() }
}
