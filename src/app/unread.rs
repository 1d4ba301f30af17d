//! A puzzle with `unread` parts gets no verdict, since a rule may be missing from what was solved.

use puz_base::budget::Budget;
use puz_base::limits::ERRORS_SHOWN;
use puz_base::source::{Diagnostic, Failure, Sources};
use puz_language::board::Solution;
use puz_language::program::Subject;
use puz_language::puzzle::{Answer, Intended, Puzzle};
use puz_render::{self as render, AnswerLayer};
use puz_tools::solve;

use super::job::Task;
use super::{Diagnostics, Outcome, Report, Severity, Status};

const WAY_ON: &str = "write a rule in place of each `unread` line of the .puz text \
    (`puz convert --to puz` gives it), or pass `--ignore-unread` if they add nothing";

/// Lists the puzzle's unread parts in the report, and takes its verdict away.
pub(super) fn weigh(task: &Task, puzzle: &Puzzle, report: &mut Report) -> Result<(), Failure> {
    let parts = &puzzle.program.settings.unread;
    if parts.is_empty() || task.job.options.ignore_unread {
        return Ok(());
    }
    report.unread = parts.iter().map(|part| part.value.clone()).collect();
    // A budget that has ended gives no verdict either, and its status says what to do first.
    if task.job.request.command().gives_verdict() && report.stop.is_none() {
        if has_stored_solution(task, puzzle, report)? {
            return Ok(());
        }
        (report.status, report.outcome) = (Status::Unread, Outcome::Unread);
        // A stored solution may well break a rule that the unread parts change.
        report.errors.iter_mut().for_each(|errors| errors.severity = Severity::Warning);
    }
    let warn = |part| Diagnostic::new(format!("unread, so not enforced: {part}"));
    let mut list = Vec::from_iter(report.unread.iter().map(warn));
    list[parts.len().min(ERRORS_SHOWN) - 1].hint = Some(WAY_ON.into());
    report.warnings.push(Diagnostics::new(Severity::Warning, &Sources::default(), list));
    Ok(())
}

/// Refuses a puzzle with unread parts, for a format that would lose them.
pub(super) fn refuse(puzzle: &Puzzle) -> Result<(), Diagnostic> {
    let Some(part) = puzzle.program.settings.unread.first() else { return Ok(()) };
    Err(Diagnostic::at(part.span, "the export would lose the unread part here").hint(WAY_ON))
}

/// Makes a sentence about the rules that were read into one that gives no verdict.
pub(super) fn qualify(words: &str) -> String {
    const OPENING: &str = "No verdict, as a part of the puzzle is unread. Going by the rest:";
    let mut letters = words.chars();
    match letters.next() {
        // A name such as `X` keeps its capital, and a numbered step its own line.
        Some(first) if letters.as_str().starts_with(char::is_lowercase) => {
            format!("{OPENING} {}{}", first.to_lowercase(), letters.as_str())
        }
        _ if words.starts_with("1. ") => format!("{OPENING}\n{words}"),
        _ => format!("{OPENING} {words}"),
    }
}

/// Whether the rules that were read have one solution, which the input stores. Then the unread
/// parts allow that solution, and can't allow fewer.
fn has_stored_solution(task: &Task, puzzle: &Puzzle, report: &Report) -> Result<bool, Failure> {
    let program = &puzzle.program;
    if program.settings.solutions.is_empty() || program.game.is_some() {
        return Ok(false);
    }
    let solved;
    let solution = match (report.status, report.finding.solutions()) {
        (Status::Multiple | Status::None | Status::Broken, _) => return Ok(false),
        (Status::Unique, [solution]) => solution,
        _ => {
            solved = solve::solve(puzzle, &task.job.options.solving(), &task.budget)?;
            match solved.status {
                solve::Status::Unique => &solved.solutions[0],
                solve::Status::Stopped(stop) => return Err(stop.into()),
                _ => return Ok(false),
            }
        }
    };
    match is_stored(puzzle, solution, &task.budget) {
        // A block that can't be read vouches for nothing.
        Err(Failure::Invalid(_)) => Ok(false),
        result => result,
    }
}

/// Whether the `solution` blocks agree with a solution, and one of them leaves no place open.
fn is_stored(puzzle: &Puzzle, solution: &Solution, budget: &Budget) -> Result<bool, Failure> {
    let layers = render::layers(puzzle, solution, budget)?;
    let is_whole = |picture: &Intended| {
        let subject = match picture.answer {
            Answer::Layer(layer) => Subject::Layer(layer),
            Answer::Report(report) => Subject::Report(report),
        };
        let covers = |layer: &AnswerLayer| picture.entries.len() >= layer.entries().count().max(1);
        layers.iter().find(|layer| layer.subject == subject).is_some_and(covers)
    };
    Ok(puzzle.intended(budget)?.iter().any(is_whole)
        && puzzle.disagreement(solution, budget)?.is_none())
}
