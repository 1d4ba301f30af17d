//! The public interface. All else in the crate is free to change.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::board::{Place, Value};
use crate::budget::{Budget, Stop};
use crate::limits::PUZZLE_CELLS;
use crate::render::{self, Sheet, TextStyle, json};
use crate::source::{Diagnostic, Failure, Files, Sources};
use crate::tools::{count, solve};
use crate::{puzzle, stack};

/// How to load, solve and count.
///
/// ```
/// let mut options = puz::Options::default();
/// options.timeout = Some(std::time::Duration::from_secs(10));
/// options.parameters.push(("stars".into(), "2".into()));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How long each call may take. By default there is no limit.
    pub timeout: Option<Duration>,
    /// How many threads may work. By default only the caller's does.
    pub threads: usize,
    /// The number of solutions at which a count stops.
    pub limit: Option<u64>,
    /// Names of the rules' parameters with values, which win over what the text says.
    pub parameters: Vec<(String, String)>,
    /// The names and texts of the files that `use "…"` may name.
    pub files: Vec<(String, String)>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            timeout: None,
            threads: 1,
            limit: None,
            parameters: Vec::new(),
            files: Vec::new(),
        }
    }
}

impl Options {
    fn budget(&self) -> Budget {
        let mut budget = Budget::default().within(self.timeout.unwrap_or(Duration::MAX));
        budget.threads = self.threads.max(1);
        budget
    }
}

struct GivenFiles<'a>(&'a [(String, String)]);

impl Files for GivenFiles<'_> {
    fn read(&self, _from: &str, path: &str) -> Result<(String, String), String> {
        let file = self.0.iter().find(|(name, _)| name == path);
        file.cloned().ok_or_else(|| format!("no file named {path} was given"))
    }
}

/// What a puzzle or an answer is rendered as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Plain ASCII.
    Text,
    /// Text with box-drawing characters.
    Unicode,
    /// One line of JSON, as the command prints it.
    Json,
    /// A picture.
    Svg,
}

/// Rules and a board, read and checked. It is cheap to clone.
#[derive(Clone)]
pub struct Puzzle(Arc<puzzle::Puzzle>);

impl fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut out = out.debug_struct("Puzzle");
        out.field("rows", &self.rows()).field("columns", &self.columns()).finish_non_exhaustive()
    }
}

impl Puzzle {
    /// Reads a puzzle from `.puz` text.
    ///
    /// ```
    /// let error = puz::Puzzle::load("use sudoko", &puz::Options::default()).unwrap_err();
    /// assert_eq!(error.place(), Some((1, 5)));
    /// assert!(error.hint().unwrap().contains("sudoku"));
    /// ```
    pub fn load(text: &str, options: &Options) -> Result<Puzzle, Error> {
        let (files, sets) = (GivenFiles(&options.files), &options.parameters);
        stack::deep(|| puzzle::Puzzle::load("puzzle", text.into(), &files, sets, &options.budget()))
            .map(|puzzle| Puzzle(Arc::new(puzzle)))
            .map_err(|(sources, failure)| Error::new(&sources, failure))
    }

    /// The height of the board.
    pub fn rows(&self) -> usize {
        self.0.board.height
    }

    /// The width of the board.
    pub fn columns(&self) -> usize {
        self.0.board.width
    }

    /// Finds a solution, and whether it is the only one. Running out of time is a [`Status`].
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        self.refuse_game()?;
        let solved =
            self.attempt(|puzzle| solve::solve(puzzle, &Default::default(), &options.budget()))?;
        let solution = |found| {
            let layers =
                self.attempt(|puzzle| render::layers(puzzle, found, &Budget::default()))?;
            Ok(Solution::new(&self.0, &layers))
        };
        let solutions = solved.solutions.iter().map(solution).collect::<Result<_, Error>>()?;
        Ok(Answer { puzzle: self.clone(), solved, solutions })
    }

    /// Counts the solutions.
    ///
    /// ```
    /// let options = puz::Options::default();
    /// let count = puz::Puzzle::load("use sudoku\ngrid 4 x 4", &options)?.count(&options)?;
    /// assert_eq!((count.to_u128(), count.is_complete()), (Some(288), true));
    /// # Ok::<(), puz::Error>(())
    /// ```
    pub fn count(&self, options: &Options) -> Result<Count, Error> {
        self.refuse_game()?;
        let counting = count::Options { limit: options.limit, ..Default::default() };
        self.attempt(|puzzle| count::count(puzzle, &counting, &options.budget(), None)).map(Count)
    }

    /// Draws the unsolved board.
    ///
    /// ```
    /// let puzzle = puz::Puzzle::load("use sudoku\ngrid 4 x 4", &puz::Options::default())?;
    /// assert!(puzzle.render(puz::Format::Svg)?.starts_with("<svg"));
    /// # Ok::<(), puz::Error>(())
    /// ```
    pub fn render(&self, format: Format) -> Result<String, Error> {
        self.attempt(|puzzle| match format {
            Format::Json => Ok(json::to_line(&json::board(puzzle))),
            _ => Ok(draw(&Sheet::of_puzzle(puzzle, &Budget::default())?, format)),
        })
    }

    /// The unsolved board as the bytes of a PNG file.
    #[cfg(feature = "png")]
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        self.attempt(|puzzle| Ok(render::png(&Sheet::of_puzzle(puzzle, &Budget::default())?)?))
    }

    fn refuse_game(&self) -> Result<(), Error> {
        let refusal = || Diagnostic::new("this is a game, which has moves and no solutions");
        self.0
            .program
            .game
            .as_ref()
            .map_or(Ok(()), |_| Err(Error::new(&self.0.sources, refusal().into())))
    }

    fn attempt<'a, T: Send>(
        &'a self,
        work: impl FnOnce(&'a puzzle::Puzzle) -> Result<T, Failure> + Send,
    ) -> Result<T, Error> {
        stack::deep(|| work(&self.0)).map_err(|failure| Error::new(&self.0.sources, failure))
    }
}

fn draw(sheet: &Sheet, format: Format) -> String {
    match format {
        Format::Svg => render::svg(sheet),
        _ => render::text(sheet, TextStyle { unicode: format == Format::Unicode, colour: false }),
    }
}

/// What a solve came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// There is exactly one solution.
    Unique,
    /// There are several, of which the answer holds two.
    Multiple,
    /// There is no solution.
    None,
    /// The time or the memory ran out. The answer holds the solution found, if any.
    Timeout,
}

/// The result of [`Puzzle::solve`].
#[derive(Clone, Debug)]
pub struct Answer {
    puzzle: Puzzle,
    solved: solve::Solved,
    solutions: Vec<Solution>,
}

impl Answer {
    /// How many solutions there are.
    pub fn status(&self) -> Status {
        match self.solved.status {
            solve::Status::Unique => Status::Unique,
            solve::Status::Multiple => Status::Multiple,
            solve::Status::None => Status::None,
            solve::Status::Stopped(_) => Status::Timeout,
        }
    }

    /// The solutions found: at most two.
    pub fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    /// Draws the solutions with the verdict, as `puz solve` does.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        let budget = &Budget::default();
        self.puzzle.attempt(|puzzle| match format {
            Format::Json => Ok(json::to_line(&json::solved(puzzle, &self.solved, budget)?)),
            _ => Ok(draw(&Sheet::of_solved(puzzle, &self.solved, budget)?, format)),
        })
    }

    /// The same as the bytes of a PNG file.
    #[cfg(feature = "png")]
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        let budget = &Budget::default();
        self.puzzle
            .attempt(|puzzle| Ok(render::png(&Sheet::of_solved(puzzle, &self.solved, budget)?)?))
    }
}

/// The values that the `find` layers and the reports take on cells. [`Format::Json`] has those on
/// edges, links and vertices too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// Each in reading order.
    layers: Vec<(String, Vec<(Place, Entry)>)>,
}

/// One value of a layer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// Of a yes/no layer.
    Truth(bool),
    /// A number or, in a tiling, a label that the cells of one part share.
    Number(i64),
    /// A symbol's name.
    Symbol(String),
}

impl Solution {
    fn new(puzzle: &puzzle::Puzzle, layers: &[render::AnswerLayer]) -> Solution {
        let entry = |(place, value): (Place, &Value)| match *value {
            Value::Truth(holds) => (place, Entry::Truth(holds)),
            Value::Number(number) => (place, Entry::Number(number)),
            _ => (place, Entry::Symbol(render::value_words(puzzle, value))),
        };
        let layers =
            layers.iter().map(|layer| (layer.name.into(), layer.entries().map(entry).collect()));
        Solution { layers: layers.collect() }
    }

    /// A layer's value on a cell, if it has one there. Rows and columns count from 1, as in `r1c1`.
    pub fn get(&self, layer: &str, row: usize, column: usize) -> Option<Entry> {
        let (_, entries) = self.layers.iter().find(|(name, _)| name == layer)?;
        let from_zero = |at: usize| at.checked_sub(1).filter(|&at| at < PUZZLE_CELLS);
        let cell = Place::cell(from_zero(row)?, from_zero(column)?);
        let index = entries.binary_search_by_key(&cell, |&(place, _)| place).ok()?;
        Some(entries[index].1.clone())
    }
}

/// The result of [`Puzzle::count`]. It displays as the number, which is exact at any size.
#[derive(Clone, Debug)]
pub struct Count(count::Counted);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0.count).try_into().ok()
    }

    /// False if the limit or the clock stopped the count, which is then a lower bound.
    pub fn is_complete(&self) -> bool {
        self.0.complete
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.count.fmt(out)
    }
}

/// The first thing that is wrong with a puzzle, or a load that ran out of time.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    hint: Option<String>,
    place: Option<(usize, usize)>,
    stop: Option<Stop>,
}

impl Error {
    fn new(sources: &Sources, failure: Failure) -> Error {
        let (diagnostic, stop) = match failure {
            Failure::Invalid(mut diagnostics) => (diagnostics.swap_remove(0), None),
            Failure::Stopped(stop) => {
                (Diagnostic::new(render::stop_words(stop).to_lowercase()), Some(stop))
            }
        };
        let place =
            json::users_span(sources, &diagnostic).map(|span| sources.line_and_column(span));
        Error { message: diagnostic.message, hint: diagnostic.hint, place, stop }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to mend it.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// The line and the column, both from 1.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.place
    }

    /// Whether the time or the memory ran out, rather than the puzzle being wrong.
    pub fn is_timeout(&self) -> bool {
        self.stop.is_some()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(out, "{line}:{column}: ")?;
        }
        out.write_str(&render::printable(&self.message))
    }
}

impl std::error::Error for Error {}
