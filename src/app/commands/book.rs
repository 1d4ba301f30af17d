//! Binds puzzles as a booklet. Each is proved and graded by itself, and [`Book::bind`] takes them all.

use std::time::Duration;

use puz_base::budget::{Budget, Stop};
use puz_base::source::{Files, NoFiles, Sources};
use puz_language::board::Solution;
use puz_render::book::{self, Boards, Section};
use puz_render::{self as render, Heading, Scene, stop_words};
use puz_tools::generate::{self, Generator};
use puz_tools::solve::{self, solve};

use super::common::*;
use super::{Check, Explain};
use crate::app::{Diagnostics, Options, Paper, Severity, genres};

/// The sizes of a worked example, best first.
const EXAMPLE_SIZES: [u64; 3] = [5, 4, 6];
/// Rules may allow no puzzle of a size, and the generator can't always tell.
const EXAMPLE_TIME: Duration = Duration::from_secs(1);

/// Binds puzzles as a PDF, with their rules and answers.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Book {
    /// What the first page says [default: Puzzles]
    #[cfg_attr(feature = "cli", arg(long))]
    pub title: Option<String>,
    /// The size of the pages [default: a4]
    #[cfg_attr(feature = "cli", arg(long))]
    pub paper: Option<Paper>,
}

/// A puzzle that is fit to be bound.
pub struct Entry {
    heading: Heading,
    rules: Vec<String>,
    boards: Boards,
    name: String,
    text: String,
    solution: Solution,
}

impl Command for Book {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        if puzzle.program.game.is_some() {
            return Ok(refusal(task.name, Status::Error, "it is a game"));
        }
        let checked = Check::default().puzzle(task, puzzle)?;
        let checked = task.conclude(checked, puzzle)?;
        let reason = match (checked.status, checked.stop) {
            (_, Some(stop)) => return Err(stop.into()),
            _ if checked.outcome == Outcome::Done => None,
            (Status::Multiple, _) => Some("it has more than one solution"),
            (Status::None, _) => Some("it has no solution"),
            (Status::Unread, _) => Some("a part of it is unread"),
            _ => Some("it fails `puz check`"),
        };
        if let Some(reason) = reason {
            let refused = refusal(task.name, checked.status, reason);
            return Ok(Report { outcome: checked.outcome, ..refused });
        }
        let solution = checked.finding.solutions()[0].clone();
        let grade = match (Explain { steps: Some(0), ..Explain::default() }).puzzle(task, puzzle) {
            Ok(explained) => explained.finding.grade(),
            Err(Failure::Invalid(_)) => None,
            Err(stopped) => return Err(stopped),
        };
        let boards = boards(puzzle, &solution, &task.budget)?;
        let entry = Entry {
            heading: render::heading(puzzle),
            rules: render::rules_in_words(puzzle, &task.budget),
            boards: Boards { grade: grade.map(|grade| grade.name()), ..boards },
            name: puzzle.sources.files[0].name.clone(),
            text: puzzle.sources.files[0].text.to_string(),
            solution,
        };
        Ok(Report::new(Status::Unique, Arc::new(entry)))
    }

    fn stopped(&self, name: &str, stop: Stop) -> Report {
        refusal(name, Status::Timeout, &stop_words(stop).to_lowercase()).stopped_by(Some(stop))
    }

    fn makes_several(&self) -> bool {
        true
    }
}

fn refusal(name: &str, status: Status, reason: &str) -> Report {
    let error = Diagnostic::new(format!("{name} can't go in the book: {reason}"))
        .hint("a book takes only puzzles that pass `puz check`; mend this one, or leave it out");
    let errors = Diagnostics::new(Severity::Error, &Sources::default(), vec![error]);
    Report { status, outcome: status.outcome(), ..Report::errors(errors) }
}

fn boards(puzzle: &Puzzle, solution: &Solution, budget: &Budget) -> Result<Boards, Failure> {
    let answer = Sheet { scenes: Scene::panels(puzzle, solution, budget)?, ..Sheet::default() };
    Ok(Boards { puzzle: Sheet::of_puzzle(puzzle, budget)?, answer, grade: None })
}

impl Book {
    /// The PDF. Puzzles keep their order, and those in a row that have the same rules share them.
    pub(crate) fn bind(
        &self,
        entries: &[Arc<Entry>],
        options: &Options,
        files: &(dyn Files + Sync),
    ) -> Result<Vec<u8>, Failure> {
        if entries.is_empty() {
            return Err(Diagnostic::new("there is no puzzle to bind").into());
        }
        let mut sections = Vec::new();
        for alike in entries.chunk_by(|a, b| (&a.heading, &a.rules) == (&b.heading, &b.rules)) {
            options.budget().check()?;
            sections.push(Section {
                heading: &alike[0].heading,
                rules: &alike[0].rules,
                example: alike[0].example(entries, options, files),
                puzzles: alike.iter().map(|entry| &entry.boards).collect(),
            });
        }
        let title = self.title.as_deref().unwrap_or("Puzzles");
        let paper = self.paper.map(|it| it.0).unwrap_or_default();
        Ok(book::bind(&book::Book { title, paper, sections })?)
    }
}

impl Entry {
    /// A small new puzzle of these rules, or else the library's, if it has the very same rules.
    fn example(
        &self,
        book: &[Arc<Entry>],
        options: &Options,
        files: &(dyn Files + Sync),
    ) -> Option<Boards> {
        let budget = options.budget();
        let generated = |side| {
            let sets = options.parameters.clone();
            let request =
                generate::Request { size: Some((side, side)), sets, ..Default::default() };
            let budget = budget.within(EXAMPLE_TIME);
            let generator =
                Generator::new(&self.name, &self.text, files, &request, &budget).ok()?;
            Some(generator.make(1, &options.solving(), &budget).ok()?.ok()?.puzzle)
        };
        let load = |text: &str, files: &dyn Files, sets| {
            Puzzle::load(&self.name, text.into(), files, sets, &budget).ok()
        };
        let of_library = std::iter::once_with(|| {
            let own = load(&self.text, files, &options.parameters)?;
            let mut genres = own.program.declarations.library_files();
            genres.find_map(|(_, genre)| {
                let example = load(genres::starter(genre).ok()?, &NoFiles, &[])?;
                (render::rules_in_words(&example, &budget) == self.rules).then_some(example)
            })
        });
        EXAMPLE_SIZES.into_iter().map(generated).chain(of_library).flatten().find_map(|puzzle| {
            let solved = solve(&puzzle, &options.solving(), &budget).ok()?;
            let solution =
                solved.solutions.first().filter(|_| solved.status == solve::Status::Unique)?;
            puzzle.board.cells().next()?;
            // An example must not give away an answer.
            book.iter().all(|entry| entry.solution != *solution).then_some(())?;
            boards(&puzzle, solution, &budget).ok()
        })
    }
}

impl Finding for Arc<Entry> {
    fn json(&self, _: &View) -> Result<Json, Failure> {
        Ok(Json::Null)
    }

    fn sheet(&self, _: &View) -> Result<Sheet, Failure> {
        Ok(self.boards.puzzle.clone())
    }

    fn print_text(&self, _: &View, printer: &mut Printer) -> Result<(), Failure> {
        printer.entries.push(self.clone());
        Ok(())
    }

    fn solutions(&self) -> &[Solution] {
        std::slice::from_ref(&self.solution)
    }
}
