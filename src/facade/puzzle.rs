//! One puzzle, loaded once and then asked about.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use puz_base::stack;
use puz_language::puzzle;

use super::request::{self, Show};
use super::{Answer, Count, Error, Format, GivenFiles, Input, Options, Request, Status};
use crate::app::{self, Job, Report};

/// Rules and a board, read and checked. It is cheap to clone.
#[derive(Clone)]
pub struct Puzzle {
    loaded: Arc<puzzle::Puzzle>,
    /// The parameters and the files that it was loaded with, which some requests need again.
    origin: Arc<Options>,
    warnings: Vec<Error>,
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut out = out.debug_struct("Puzzle");
        out.field("rows", &self.rows()).field("columns", &self.columns()).finish_non_exhaustive()
    }
}

impl Puzzle {
    /// Reads a puzzle from `.puz` text, a link, or any other format that holds one board.
    ///
    /// ```
    /// let error = puz::Puzzle::load("use sudoko", &puz::Options::default()).unwrap_err();
    /// assert_eq!(error.place(), Some((1, 5)));
    /// assert!(error.hint().unwrap().contains("sudoku"));
    /// ```
    pub fn load(text: &str, options: &Options) -> Result<Puzzle, Error> {
        Puzzle::read(&Input::new(text), options)
    }

    /// The same, from an input that may have a name.
    pub fn read(Input { name, text }: &Input, options: &Options) -> Result<Puzzle, Error> {
        let (request, files) = (Show::default().into(), GivenFiles(&options.files));
        let job = Job::new(&request, options, &files);
        stack::deep(|| {
            let budget = job.budget();
            let (text, warnings) =
                app::import(name, text, options, &budget).map_err(|report| Error::of(&report))?;
            let loaded = job
                .load(name, text, &budget)
                .map_err(|(sources, failure)| Error::of(&Report::failure(&sources, failure)))?;
            let (origin, warnings) = (Arc::new(options.clone()), Error::each(&warnings));
            Ok(Puzzle { loaded: Arc::new(loaded), origin, warnings })
        })
    }

    /// The height of the board.
    pub fn rows(&self) -> usize {
        self.loaded.board.height
    }

    /// The width of the board.
    pub fn columns(&self) -> usize {
        self.loaded.board.width
    }

    /// Its `.puz` text, whatever it was read from.
    pub fn text(&self) -> &str {
        &self.loaded.sources.files[0].text
    }

    /// What was odd about its input, and has no bearing on a verdict.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// Answers any request. Running out of time is a [`Status`]. Where a request gives several
    /// answers, this is the last: [`run`](super::run) and [`stream`](super::stream) give them all.
    ///
    /// ```
    /// let options = puz::Options::default();
    /// let puzzle = puz::Puzzle::load("1.....3..4.....2", &options)?;
    /// let explained = puzzle.ask(puz::request::Explain::default(), &options)?;
    /// assert_eq!(explained.difficulty().unwrap().to_string(), "easy");
    /// # Ok::<(), puz::Error>(())
    /// ```
    pub fn ask(&self, request: impl Into<Request>, options: &Options) -> Result<Answer, Error> {
        let (request, files) = (request.into(), GivenFiles(&self.origin.files));
        let options = Options { parameters: self.origin.parameters.clone(), ..options.clone() };
        let (job, mut last) = (Job::new(&request, &options, &files), None);
        let _ = stack::deep(|| {
            job.run_puzzle(&self.loaded, &mut |report| {
                last = Some(report);
                ControlFlow::Continue(())
            })
        });
        Answer::new(last.expect("every puzzle gets a report")).into_result()
    }

    /// Finds a solution and whether it is the only one, or who wins a game. Running out of time is
    /// a [`Status`].
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        self.ask(request::Solve::default(), options)
    }

    /// Counts the solutions. A puzzle with unread parts has no count, and gives an error.
    ///
    /// ```
    /// let options = puz::Options::default();
    /// let count = puz::Puzzle::load("use sudoku\ngrid 4 x 4", &options)?.count(&options)?;
    /// assert_eq!((count.to_u128(), count.is_complete()), (Some(288), true));
    /// # Ok::<(), puz::Error>(())
    /// ```
    pub fn count(&self, options: &Options) -> Result<Count, Error> {
        let answer = self.ask(request::Count::default(), options)?;
        if answer.status() == Status::Unread {
            return Err(Error::joined(answer.warnings()));
        }
        Ok(answer.count().expect("a count that is no error has a number"))
    }

    /// Draws the unsolved board.
    ///
    /// ```
    /// let puzzle = puz::Puzzle::load("use sudoku\ngrid 4 x 4", &puz::Options::default())?;
    /// assert!(puzzle.render(puz::Format::Svg)?.starts_with("<svg"));
    /// # Ok::<(), puz::Error>(())
    /// ```
    pub fn render(&self, format: Format) -> Result<String, Error> {
        self.ask(Show::default(), &Options::default())?.render(format)
    }

    /// The unsolved board as the bytes of a PNG file.
    #[cfg(feature = "png")]
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        self.ask(Show::default(), &Options::default())?.to_png()
    }
}
