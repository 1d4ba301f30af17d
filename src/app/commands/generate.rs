//! Makes new puzzles from rules.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use puz_base::budget::{Budget, Stop};
use puz_render::stop_words;
use puz_tools::generate::{self, Generated, Generator, Unmade, fingerprint};
use rustc_hash::FxHashSet;
use web_time::SystemTime;

use super::common::*;
use super::made::Made;
use crate::app::fault::NoResult;
use crate::app::{
    Diagnostics, Difficulty, Keep, Options, Severity, Symmetry, in_order, one_picture,
};

/// Some rules allow no puzzle at all, so there is always a time to give up.
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);
/// After so many repeats in a row, the rules are taken to have no more puzzles of that size.
const MOST_REPEATS: u64 = 100;
const SIGNATURE: &str = "// Made by puz generate, from seed";

/// Makes a new puzzle with exactly one solution, from the rules of the input.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Generate {
    /// Rows x columns, as in 9x9 [default: the rules' own, or 6x6]
    #[cfg_attr(feature = "cli", arg(long, value_parser = parse_size))]
    pub size: Option<(u64, u64)>,
    /// The same seed always gives the same puzzle [default: from the clock]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
    /// How many to make, no two alike, from seeds that follow one another [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..)))]
    pub count: Option<u64>,
    /// How the clues are arranged [default: none]
    #[cfg_attr(feature = "cli", arg(long))]
    pub symmetry: Option<Symmetry>,
    /// The grade that `explain` must give it [default: any]
    #[cfg_attr(feature = "cli", arg(long))]
    pub difficulty: Option<Difficulty>,
    /// The kinds of mark to use, as in cage,thermo
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAMES", value_delimiter = ','))]
    pub marks: Vec<String>,
    /// What stays of the file, as in clues,regions
    #[cfg_attr(feature = "cli", arg(long, value_name = "PARTS", value_delimiter = ','))]
    pub keep: Vec<Keep>,
}

/// Reads rows and columns, as in `6x7`.
pub fn parse_size(text: &str) -> Result<(u64, u64), &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = rows.trim().parse().ok().zip(columns.trim().parse().ok());
    size.ok_or("write rows and columns, such as 6x7")
}

impl Command for Generate {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        Ok(self.text(task, puzzle.sources.files[0].text.to_string()))
    }

    fn text(&self, task: &mut Task, text: String) -> Report {
        let job = task.job;
        let request = generate::Request {
            size: self.size,
            symmetry: self.symmetry.map(|it| it.0).unwrap_or_default(),
            difficulty: self.difficulty.map(|it| it.0),
            marks: self.marks.clone(),
            keep: self.keep.iter().map(|it| it.0).collect(),
            sets: job.options.parameters.clone(),
        };
        let generator = match Generator::new(task.name, &text, job.files, &request, &task.budget) {
            Ok(generator) => generator,
            Err((sources, failure)) => return task.fail(&sources, failure),
        };
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let first = self.seed.unwrap_or(now.as_micros() as u64 % 1_000_000_000);
        let wanted = self.count.unwrap_or(1);
        let threads = job.untimed.threads.min(wanted.try_into().unwrap_or(usize::MAX));
        let (shared, is_over) = (job.shared_by(threads.max(1)), Arc::new(AtomicBool::new(false)));
        // Reading the rules counts towards the first puzzle's time.
        let left = task.budget.remaining().unwrap_or(Duration::MAX);
        let work = |index: u64| {
            let budget = shared.budget().within(if index == 0 { left } else { Duration::MAX });
            make(&generator, first.wrapping_add(index), job.options, &budget.until(is_over.clone()))
        };
        let (mut seen, mut tried, mut made, mut repeats) = (FxHashSet::default(), 0, 0, 0);
        let mut report = in_order(threads, wanted, &work, &mut |attempt: Attempt| {
            let is_repeat = matches!(&attempt.made, Ok(Ok(it)) if wanted > 1 && !seen.insert(fingerprint(&it.puzzle)));
            repeats = if is_repeat { repeats + 1 } else { 0 };
            if is_repeat && repeats < MOST_REPEATS {
                return ControlFlow::Continue(wanted - tried);
            }
            task.budget = job.budget();
            task.budget.advance(1);
            let report = match is_repeat {
                true => unmade(&generator, no_others()),
                false => attempt.report(task, &generator),
            };
            (tried, made) = (tried + 1, made + u64::from(report.finding.text().is_some()));
            let is_last =
                tried >= wanted || report.outcome >= Outcome::Bad || report.status == Status::None;
            let last = match is_last {
                true => report,
                false if task.emit(report).is_continue() => {
                    return ControlFlow::Continue(wanted - tried);
                }
                false => Report::stopped(Stop::Interrupted),
            };
            is_over.store(true, Ordering::Relaxed);
            ControlFlow::Break(last)
        });
        if made < wanted && wanted > 1 && report.outcome != Outcome::Bad {
            report.remarks.push(format!("Made {made} of the {wanted} puzzles."));
        }
        report
    }

    fn stopped(&self, _: &str, stop: Stop) -> Report {
        let words = Some(format!("{} before the puzzle was made.", stop_words(stop)));
        let finding = NoResult { words, json: Json::Null, keeps_place: false };
        Report::new(Status::Timeout, finding).stopped_by(Some(stop))
    }

    fn unit(&self) -> &'static str {
        "puzzles"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["puz"]
    }

    fn makes_several(&self) -> bool {
        self.count.is_some_and(|count| count > 1)
    }

    fn admit(&self, format: Format) -> Result<(), Diagnostic> {
        if format.is_picture() && self.makes_several() { Err(one_picture()) } else { Ok(()) }
    }
}

#[derive(Serialize)]
struct GeneratedJson<'a> {
    seed: u64,
    puz: &'a str,
}

#[derive(Serialize)]
struct SetbackJson<'a> {
    message: &'a str,
    hint: Option<&'a str>,
}

/// What came of one seed.
struct Attempt {
    seed: u64,
    made: Result<Result<Generated, Unmade>, Failure>,
    stats: Vec<String>,
}

fn make(generator: &Generator, seed: u64, options: &Options, budget: &Budget) -> Attempt {
    let budget = budget.within(options.timeout.unwrap_or(USUAL_TIMEOUT));
    let stopwatch = Stopwatch::start(options);
    let (mut made, mut lines) = (generator.make(seed, &options.solving(), &budget), Vec::new());
    if let Ok(Ok(Generated { puzzle, stats, attempts })) = &mut made {
        stats.sizes.push(("attempts", *attempts as u64));
        lines = stopwatch.lines(stats, &puzzle.program.rules);
    }
    Attempt { seed, made, stats: lines }
}

impl Attempt {
    fn report(self, task: &Task, generator: &Generator) -> Report {
        let Attempt { seed, made, stats } = self;
        let reported = made.and_then(|made| match made {
            Ok(Generated { puzzle, .. }) => {
                let source = &puzzle.sources.files[0].text;
                // A file that was generated itself has such a line already.
                let source = source
                    .strip_prefix(SIGNATURE)
                    .and_then(|it| it.split_once('\n'))
                    .map_or(&**source, |it| it.1);
                let text = format!("{SIGNATURE} {seed}.\n{source}");
                let json = json::of(&GeneratedJson { seed, puz: &text });
                let report = Report::new(Status::Unique, Made { text, json });
                task.conclude(Report { stats, ..report }, &Arc::new(puzzle))
            }
            // The setback would blame the rules for work that was cut short.
            Err(Unmade { stop: Some(stop), .. }) if stop != Stop::Time => Err(stop.into()),
            Err(setback) => Ok(unmade(generator, setback)),
        });
        reported.unwrap_or_else(|failure| task.fail(generator.sources(), failure))
    }
}

fn unmade(generator: &Generator, Unmade { stop, setback }: Unmade) -> Report {
    let (message, hint) = (&setback.message, setback.hint.as_deref());
    let json = json::of(&SetbackJson { message, hint });
    let finding = NoResult { words: None, json, keeps_place: false };
    let errors = Diagnostics::new(Severity::Error, generator.sources(), vec![setback]);
    let status = if stop.is_some() { Status::Timeout } else { Status::None };
    Report { errors: Some(errors), ..Report::new(status, finding).stopped_by(stop) }
}

fn no_others() -> Unmade {
    let message = format!(
        "no other puzzle was made: the last {MOST_REPEATS} seeds only repeated earlier ones"
    );
    Unmade {
        stop: None,
        setback: Diagnostic::new(message).hint("use a larger `--size`, or keep less"),
    }
}
