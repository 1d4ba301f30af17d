//! Writes a puzzle in another program's format.

use puz_formats as formats;
use puz_render::playable::Playable;
use puz_tools::{export, solve};
use rustc_hash::FxHashSet;

use super::common::*;
use crate::app::list::{Line, Stencilled};
use crate::app::unread;
use crate::play::Match;

/// Writes the puzzle as a `.puz` file, a link, or a problem for another solver.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Convert {
    /// What to write
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMAT"))]
    pub to: Target,
    /// Also forbid the solution that puz finds, so that `unsatisfiable` confirms it is the only one
    #[cfg_attr(feature = "cli", arg(long))]
    pub second: bool,
}

/// What a puzzle is converted to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// A .puz file
    #[default]
    Puz,
    /// A plain sudoku on one line
    Line,
    /// A puzz.link link
    Puzzlink,
    /// A pzprv3 file, with the answer of the `solution` blocks
    Pzprv3,
    /// An f-puzzles link
    Fpuzzles,
    /// A SudokuPad link, for any puzzle with a digit in each cell
    Sudokupad,
    /// A Penpa+ link, for any puzzle on squares, hexagons or triangles
    Penpa,
    /// A web page on which to solve it, which works offline
    Html,
    /// DIMACS clauses, for a SAT solver
    Cnf,
    /// An integer program, for Gurobi, HiGHS or CBC
    Lp,
    /// An exact-cover problem in Knuth's format
    Dlx,
}

/// What writes a target.
#[derive(Clone, Copy)]
enum Writer {
    Source,
    Page,
    /// Gives a text from the board.
    Board(formats::Target),
    /// Gives a link with the board as it is drawn, the rules in words, and the answer.
    Playable(formats::Target),
    /// Gives one from the grounded rules.
    Model(export::Format),
}

impl Convert {
    /// With the extensions of its files.
    fn writer(&self) -> (Writer, &'static [&'static str]) {
        match self.to {
            Target::Puz => (Writer::Source, &["puz"]),
            Target::Html => (Writer::Page, &["html", "htm"]),
            Target::Line => (Writer::Board(formats::Target::Line), &["sdm", "sdk"]),
            Target::Puzzlink => (Writer::Board(formats::Target::Puzzlink), &["url", "link"]),
            Target::Pzprv3 => (Writer::Board(formats::Target::Pzprv3), &["txt"]),
            Target::Fpuzzles => (Writer::Board(formats::Target::Fpuzzles), &["url", "link"]),
            Target::Sudokupad => (Writer::Playable(formats::Target::Sudokupad), &["url", "link"]),
            Target::Penpa => (Writer::Playable(formats::Target::Penpa), &["url", "link"]),
            Target::Cnf => {
                let format =
                    if self.second { export::Format::SecondCnf } else { export::Format::Cnf };
                (Writer::Model(format), &["cnf", "dimacs"])
            }
            Target::Lp => (Writer::Model(export::Format::Lp), &["lp"]),
            Target::Dlx => (Writer::Model(export::Format::Dlx), &["dlx"]),
        }
    }

    fn refuse_misfits(&self, parameters: &[(String, String)]) -> Result<(), Diagnostic> {
        if self.second && self.to != Target::Cnf {
            return Err(Diagnostic::new("`--second` is only for `--to cnf`"));
        }
        if self.to == Target::Puz && !parameters.is_empty() {
            let refusal = Diagnostic::new("`--set` can't be written into a .puz file");
            return Err(refusal.hint("convert without it, and add `NAME = VALUE` to the file"));
        }
        Ok(())
    }

    fn report(&self, mut text: String) -> Report {
        text.truncate(text.trim_end().len());
        text.push('\n');
        let is_one_line = matches!(self.writer().0, Writer::Board(_) | Writer::Playable(_))
            && self.to != Target::Pzprv3;
        Report::new(Status::Done, Converted { format: self.to, text, is_one_line })
    }
}

/// Whether a file of the library is in use under two names for its layers.
fn has_a_genre_twice(puzzle: &Puzzle) -> bool {
    let mut seen = FxHashSet::default();
    puzzle.program.declarations.library_files().any(|(_, name)| !seen.insert(name))
}

/// The page has no solver, so it knows a solved board by the one answer.
fn page(puzzle: &Puzzle, task: &Task) -> Result<String, Failure> {
    let refuse = |reason: &str| {
        let refusal =
            Diagnostic::new(format!("a page is for a puzzle with one solution, and {reason}"));
        Err(refusal.hint("the playground's link to solve takes any puzzle or game").into())
    };
    if puzzle.program.game.is_some() {
        return refuse("this is a game");
    }
    let solved = solve::solve(puzzle, &task.job.options.solving(), &task.budget)?;
    match solved.status {
        solve::Status::Unique => {
            Ok(Playable::new(puzzle, solved.solutions.first(), &task.budget)?.page())
        }
        solve::Status::Multiple => refuse("this has several"),
        solve::Status::None => refuse("this has none"),
        solve::Status::Stopped(stop) => Err(stop.into()),
    }
}

impl Command for Convert {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        if puzzle.program.has_open_objective()
            && matches!(self.writer().0, Writer::Model(_) | Writer::Playable(_) | Writer::Page)
        {
            return among_the_best(self, task, puzzle);
        }
        let (options, budget) = (task.job.options, &task.budget);
        self.refuse_misfits(&options.parameters)?;
        if self.to != Target::Puz {
            unread::refuse(puzzle)?;
        }
        let stopwatch = Stopwatch::start(options);
        let mut remarks = Vec::new();
        let text = match self.writer().0 {
            Writer::Source => puzzle.sources.files[0].text.to_string(),
            Writer::Page => page(puzzle, task)?,
            Writer::Board(_) if !puzzle.board.linked.is_empty() || has_a_genre_twice(puzzle) => {
                let refusal = Diagnostic::new("this format holds one genre, on one board");
                return Err(refusal.hint("share the .puz file").into());
            }
            Writer::Board(target) => formats::export(target, puzzle, task.job.files, budget)?,
            Writer::Playable(target) => {
                let mut sheet = match puzzle.program.game {
                    Some(_) => Match::new(puzzle, budget)?.sheet(budget)?,
                    None => Sheet::of_puzzle(puzzle, budget)?,
                };
                let order = formats::Order {
                    target,
                    scene: sheet.scenes.swap_remove(0),
                    files: task.job.files,
                    sets: &options.parameters,
                    solving: options.solving(),
                    is_one_genre: puzzle.board.linked.is_empty() && !has_a_genre_twice(puzzle),
                };
                formats::playable(puzzle, order, &mut remarks, budget)?
            }
            Writer::Model(format) => export::export(puzzle, format, &options.solving(), budget)?,
        };
        let stats = stopwatch.after(&mut || vec![format!("bytes: {}", text.len())]);
        Ok(Report { stats, remarks, ..self.report(text) })
    }

    fn line(&self, line: &mut Line) -> Option<Report> {
        self.refuse_misfits(&line.job.options.parameters).ok()?;
        let (files, budget) = (line.job.files, line.budget);
        Some(self.report(match self.writer().0 {
            Writer::Source => line.text(),
            Writer::Board(target) => formats::export(target, line.puzzle(), files, budget).ok()?,
            Writer::Playable(_) | Writer::Model(_) | Writer::Page => return None,
        }))
    }

    fn print_line(&self, line: &mut Line, printer: &mut Printer) -> Option<Outcome> {
        // Links pack their clues, and an empty grid may be written without a picture.
        let cells = &line.grid.cells;
        if !matches!(self.to, Target::Puz | Target::Line) || cells.iter().all(|&cell| cell == 0) {
            return None;
        }
        line.stencil(Stencilled::Clues, printer, &|line| self.line(line))?.print(cells, printer);
        Some(Outcome::Done)
    }

    fn gives_verdict(&self) -> bool {
        false
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.writer().1
    }

    fn admit(&self, format: Format) -> Result<(), Diagnostic> {
        if format.is_picture() {
            let refusal = Diagnostic::new("`convert` writes text, and no picture");
            return Err(refusal.hint("`puz show` draws a puzzle"));
        }
        self.refuse_misfits(&[])
    }
}

#[derive(Serialize)]
struct Converted {
    format: Target,
    text: String,
    #[serde(skip)]
    is_one_line: bool,
}

impl Finding for Converted {
    fn json(&self, _: &View) -> Result<Json, Failure> {
        Ok(json::of(self))
    }

    fn sheet(&self, _: &View) -> Result<Sheet, Failure> {
        Ok(Sheet::default())
    }

    fn print_text(&self, _: &View, printer: &mut Printer) -> Result<(), Failure> {
        if !self.is_one_line {
            printer.set_apart();
        }
        printer.write(&self.text);
        Ok(())
    }

    fn has_status(&self) -> bool {
        false
    }

    fn text(&self) -> Option<&str> {
        Some(&self.text)
    }
}
