//! Passes a puzzle that has one solution, which agrees with its `solution` blocks.

use puz_base::budget::{Budget, Stop};
use puz_base::source::{Files, Sources};
use puz_language::board::Solution;
use puz_language::check::library;
use puz_language::program::Colour;
use puz_render::json::Located;
use puz_render::{Scene, stop_words, verdict};
use puz_tools::check::{self, BrokenRule, Checked};
use puz_tools::solve::{self, Solved};

use super::common::*;
use super::solve::Found;
use crate::app::job::Loaded;
use crate::app::list::Line;
use crate::app::{Diagnostics, Severity};
use crate::play::Match;

/// Passes only if the puzzle has one solution, which agrees with its `solution` blocks.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Check {}

impl Command for Check {
    fn text(&self, task: &mut Task, text: String) -> Report {
        let (files, parameters) = (task.job.files, &task.job.options.parameters);
        match load_unless_genre(task.name, text, files, parameters, &task.budget) {
            Ok(loaded) => task.answer(loaded),
            Err(_) => {
                Report::new(Status::Rules, Verdict::new(task.name, "The rules are well formed."))
            }
        }
    }

    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        if puzzle.program.has_open_objective() {
            return among_the_best(self, task, puzzle);
        }
        if puzzle.program.game.is_some() {
            return check_position(task, puzzle);
        }
        let stopwatch = Stopwatch::start(task.job.options);
        let valid = check::is_valid(puzzle, &task.budget)?;
        let checked = check::check(puzzle, &task.job.options.solving(), &task.budget)?;
        let of_solved = |solved| Verdict::of_found(task.name, Found::explained(task, solved));
        let (verdict, errors) = match checked {
            Checked::Solved(solved) => (of_solved(solved), Vec::new()),
            Checked::Differs { solved, difference } => {
                let words = "One solution, but not the one in the `solution` block.".into();
                let fault = Some(Fault::Difference(difference.clone()));
                (Verdict { words, fault, ..of_solved(solved) }, vec![difference])
            }
            Checked::FalseLemma { solved, solution, fault } => {
                let (mut verdict, errors) = (of_solved(solved), vec![fault.diagnostic.clone()]);
                verdict.words += " A lemma is false.";
                (Verdict { fault: Some(Fault::FalseLemma(solution, fault)), ..verdict }, errors)
            }
            Checked::Broken { intended, faults } => {
                let errors = faults.iter().map(|fault| fault.diagnostic.clone()).collect();
                let verdict = Verdict::new(task.name, "The `solution` block breaks the rules.");
                (Verdict { fault: Some(Fault::Broken(intended, faults)), ..verdict }, errors)
            }
        };
        let stats = verdict
            .found
            .as_ref()
            .map(|found| stopwatch.lines(&found.solved.stats, &puzzle.program.rules));
        let mut report =
            Report { stats: stats.unwrap_or_default(), ..Verdict { valid, ..verdict }.report() };
        if !errors.is_empty() {
            report.errors = Some(Diagnostics::new(Severity::Error, &puzzle.sources, errors));
            report.outcome = report.outcome.max(Outcome::Failed);
        }
        Ok(report)
    }

    fn line(&self, line: &mut Line) -> Option<Report> {
        Some(Verdict::of_found(&line.name(), Found::new(line.solved()?)).report())
    }

    fn print_line(&self, line: &mut Line, printer: &mut Printer) -> Option<Outcome> {
        let status = solve::Status::Unique;
        if printer.format == Format::Json || line.solve().0 != status {
            return None;
        }
        match printer.format {
            Format::Text => printer.line(&format!("{}: {}", line.name(), verdict(status, 1, None))),
            _ => printer.write("passed\n"),
        }
        Some(Outcome::Done)
    }

    fn stopped(&self, name: &str, stop: Stop) -> Report {
        let verdict = Verdict::new(name, &format!("{}.", stop_words(stop)));
        Report::new(Status::Timeout, verdict).stopped_by(Some(stop))
    }
}

/// Loads a puzzle. Of a genre, which has no board to read, it gives the sources instead.
pub(in crate::app) fn load_unless_genre(
    name: &str,
    text: String,
    files: &dyn Files,
    parameters: &[(String, String)],
    budget: &Budget,
) -> Result<Loaded, Sources> {
    // A file of the library may give a default board, which doesn't make it a puzzle.
    let mut names = library::names().into_iter().chain([library::PRELUDE]);
    let is_of_library = names.any(|name| library::source(name) == Some(&text));
    let mut sources = Sources::default();
    match puz_language::check::load(name, text, files, parameters, &mut sources, budget) {
        Ok(program) if is_of_library || Puzzle::is_rules_only(&program) => Err(sources),
        Ok(program) => Ok(Puzzle::read(sources, program, budget)),
        Err(failure) => Ok(Err((sources, failure))),
    }
}

fn check_position(task: &Task, puzzle: &Puzzle) -> Result<Report, Failure> {
    let is_reachable = Match::new(puzzle, &task.budget)?.is_reachable()?;
    let words = match is_reachable {
        true => "The position is legal.",
        false => {
            "The position has no fault that puz can see. Whether play can reach it is not known."
        }
    };
    let legal = Some(is_reachable.then_some(true));
    Ok(Report::new(Status::Game, Verdict { legal, ..Verdict::new(task.name, words) }))
}

struct Verdict {
    file: String,
    words: String,
    found: Option<Found>,
    fault: Option<Fault>,
    /// Whether the `solution` blocks obey every rule, if they settle that.
    valid: Option<bool>,
    /// Of a game: whether moves were found that lead to the position, or else nothing.
    legal: Option<Option<bool>>,
}

enum Fault {
    Difference(Diagnostic),
    /// What the `solution` blocks show, and the rules that it breaks.
    Broken(Solution, Vec<BrokenRule>),
    /// A solution of the rules, and the lemma that it breaks.
    FalseLemma(Solution, BrokenRule),
}

#[derive(Default, Serialize)]
struct CheckJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Located<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    broken: Vec<BreachJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    false_lemma: Option<BreachJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    valid: Option<bool>,
    passed: bool,
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    legal: Option<Option<bool>>,
}

#[derive(Serialize)]
struct BreachJson<'a> {
    #[serde(flatten)]
    error: Located<'a>,
    rule: &'a str,
    places: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<Json>,
}

impl<'a> BreachJson<'a> {
    fn new(puzzle: &'a Puzzle, fault: &'a BrokenRule, solution: Option<Json>) -> BreachJson<'a> {
        BreachJson {
            error: Located::new(&puzzle.sources, &fault.diagnostic, 0),
            rule: &fault.sentence,
            places: fault.places.iter().map(|&place| puzzle.board.name(place)).collect(),
            solution,
        }
    }
}

impl Verdict {
    fn new(file: &str, words: &str) -> Verdict {
        Verdict {
            file: file.into(),
            words: words.into(),
            found: None,
            fault: None,
            valid: None,
            legal: None,
        }
    }

    fn of_found(file: &str, found: Found) -> Verdict {
        let Solved { status, solutions, reason, .. } = &found.solved;
        let words = verdict(*status, solutions.len(), reason.as_deref());
        Verdict { found: Some(found), ..Verdict::new(file, &words) }
    }

    /// For a puzzle that was solved, unless its `solution` block is broken.
    fn report(self) -> Report {
        match self.found.as_ref().map(|found| found.solved.status) {
            Some(status) => Report::of_solve(status, self).failing_if_multiple(),
            None => Report::new(Status::Broken, self),
        }
    }

    /// The one line that each puzzle gets.
    fn headline(&self, view: &View) -> String {
        format!("{}: {}", self.file, view.sentence(&self.words))
    }
}

impl Finding for Verdict {
    fn json(&self, view: &View) -> Result<Json, Failure> {
        let passed = view.report.outcome == Outcome::Done;
        let mut own = CheckJson {
            passed,
            valid: self.valid,
            file: &self.file,
            legal: self.legal,
            ..CheckJson::default()
        };
        match &self.fault {
            Some(Fault::Difference(error)) => {
                own.difference = Some(Located::new(&view.puzzle().sources, error, 0));
            }
            Some(Fault::Broken(_, faults)) => {
                own.broken.extend(faults.iter().map(|it| BreachJson::new(view.puzzle(), it, None)));
            }
            Some(Fault::FalseLemma(solution, fault)) => {
                let solution = json::solution(view.puzzle(), solution, &view.budget)?;
                own.false_lemma = Some(BreachJson::new(view.puzzle(), fault, Some(solution)));
            }
            None => {}
        }
        let found = self.found.as_ref().map(|found| found.json(view)).transpose()?;
        Ok(json::join([found.unwrap_or_default(), json::of(&own)]))
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        let (solution, faults) = match (&self.fault, &self.found) {
            (Some(Fault::Broken(solution, faults)), _) => (solution, &faults[..]),
            (Some(Fault::FalseLemma(solution, fault)), _) => {
                (solution, std::slice::from_ref(fault))
            }
            (_, Some(found)) => return found.sheet(view),
            _ => return Ok(Sheet { notes: vec![self.words.clone()], ..Sheet::default() }),
        };
        let mut scene = Scene::of_solution(view.puzzle(), solution, &view.budget)?;
        let places = faults.iter().flat_map(|fault| &fault.places);
        places.for_each(|&place| scene.highlight(place, Colour::Red));
        let mut notes = Vec::from_iter(faults.iter().map(|it| format!("Broken: {}.", it.sentence)));
        notes.dedup();
        Ok(Sheet { notes, ..Sheet::of_scene(view.puzzle(), scene) })
    }

    fn print_text(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        let has_boards = self.fault.is_some() || self.solutions().len() > 1;
        let sheet = has_boards.then(|| view.sheet()).transpose()?;
        printer.line(&self.headline(view));
        sheet.map_or(Ok(()), |sheet| printer.draw(&sheet))
    }

    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        printer.line(match view.report.outcome {
            Outcome::Done => "passed",
            Outcome::Unread => "unread",
            _ => "failed",
        });
        Ok(())
    }

    fn print_picture(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        printer.remark(&self.headline(view));
        let sheet = view.sheet()?;
        if sheet.scenes.is_empty() { Ok(()) } else { printer.draw(&sheet) }
    }

    fn solutions(&self) -> &[Solution] {
        self.found.as_ref().map_or(&[], Found::solutions)
    }
}
