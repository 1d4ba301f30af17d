//! Counts solutions, and lists them on the way if asked.

use std::io::Write;
use std::ops::ControlFlow;

use puz_base::budget::Stop;
use puz_language::board::Solution;
use puz_render::{Scene, bare, count_words};
use puz_tools::count::{self, Counted};

use super::common::*;
use crate::app::exact_cover::{ExactCover, no_picture};
use crate::app::list::Line;
use crate::app::{Options, Shard};

/// More boards than this make no useful picture.
const PICTURE_SOLUTIONS: usize = 1_000;

/// Counts the solutions, or the sequences of moves of a game.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Count {
    /// Stop on reaching this many
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..)))]
    pub limit: Option<u64>,
    /// Print each solution as it is found
    #[cfg_attr(feature = "cli", arg(long))]
    pub list: bool,
    /// Count only the I-th of N disjoint parts, whose counts add up to the whole
    #[cfg_attr(feature = "cli", arg(long, value_name = "I/N"))]
    pub shard: Option<Shard>,
    /// Count as one the solutions that a turn or reflection of the puzzle maps onto each other
    #[cfg_attr(feature = "cli", arg(long))]
    pub up_to_symmetry: bool,
    /// For a game, count the sequences of exactly this many moves
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub depth: Option<usize>,
}

impl Command for Count {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        if let Some(depth) = self.depth {
            return self.sequences(task, puzzle, depth);
        }
        if puzzle.program.has_open_objective() {
            return among_the_best(self, task, puzzle);
        }
        if puzzle.program.game.is_some() {
            let refusal = Diagnostic::new("a game has no solutions to count");
            return Err(refusal.hint("`--depth 3` counts its sequences of three moves, and `puz solve` says who wins").into());
        }
        if self.up_to_symmetry && !puzzle.board.linked.is_empty() {
            let refusal = Diagnostic::new("linked boards have no turn or reflection as a whole");
            return Err(refusal.hint("count them without `--up-to-symmetry`").into());
        }
        let (options, budget) = (self.options(task.job.options), task.budget.clone());
        let (stopwatch, mut number) = (Stopwatch::start(task.job.options), 0);
        let mut list = |solution: &Solution| -> ControlFlow<()> {
            number += 1;
            let report = Report::new(Status::Done, Listed { number, solution: solution.clone() });
            task.emit(Report { is_listed: true, puzzle: Some(puzzle.clone()), ..report })
        };
        let listener = self.list.then_some(&mut list as count::Listener);
        let counted = count::count(puzzle, &options, &budget, listener)?;
        Ok(Report {
            stats: stopwatch.lines(&counted.stats, &puzzle.program.rules),
            ..self.report(counted, options)
        })
    }

    fn exact_cover(&self, task: &mut Task, text: &str) -> Result<Report, Failure> {
        if self.depth.is_some() {
            return Err(only_games_have_moves());
        }
        if self.up_to_symmetry {
            let message = "an exact-cover problem has no board to turn or reflect";
            return Err(Diagnostic::new(message).into());
        }
        let (problem, options) = (ExactCover::read(task, text)?, self.options(task.job.options));
        let counted = problem.count(task, &options, self.list);
        Ok(problem.annotate(task, self.report(counted, options)))
    }

    fn line(&self, line: &mut Line) -> Option<Report> {
        let options = self.options(line.job.options);
        let count = self.count_line(line)?;
        let complete = Some(count) != options.limit;
        Some(self.report(Counted { count: count.into(), complete, ..Counted::default() }, options))
    }

    fn print_line(&self, line: &mut Line, printer: &mut Printer) -> Option<Outcome> {
        let is_bare = matches!(printer.format, Format::Line | Format::Rows);
        if !is_bare || self.limit.or(line.job.options.limit).is_some() {
            return None;
        }
        writeln!(printer.results, "{}", self.count_line(line)?).ok().map(|()| Outcome::Done)
    }

    fn stopped(&self, _: &str, stop: Stop) -> Report {
        let counted = Counted { stop: Some(stop), ..Counted::default() };
        self.report(counted, self.options(&Options::default()))
    }

    fn unit(&self) -> &'static str {
        "solutions"
    }
}

fn only_games_have_moves() -> Failure {
    let refusal = Diagnostic::new("this is a puzzle, and only a game has moves to count");
    refusal.hint("leave out `--depth`").into()
}

impl Count {
    fn sequences(&self, task: &Task, puzzle: &Puzzle, depth: usize) -> Result<Report, Failure> {
        if puzzle.program.game.is_none() {
            return Err(only_games_have_moves());
        } else if self.limit.is_some() || self.list || self.shard.is_some() || self.up_to_symmetry {
            let refusal = Diagnostic::new("sequences of moves are only counted as a whole");
            return Err(refusal.hint("give `--depth` without the other options of `count`").into());
        }
        let (counted, words, stats) = super::game::count(task, puzzle, depth)?;
        let (stop, total) =
            (counted.stop, Total { counted, words, shard: None, follows_list: false });
        Ok(Report { stats, ..Report::new(Status::Done, total).stopped_by(stop) })
    }

    fn options(&self, options: &Options) -> count::Options {
        count::Options {
            solve: options.solving(),
            limit: self.limit.or(options.limit),
            shard: self.shard.unwrap_or_default().0,
            up_to_symmetry: self.up_to_symmetry,
        }
    }

    fn count_line(&self, line: &mut Line) -> Option<u64> {
        let is_plain = !self.list && self.shard.is_none() && !self.up_to_symmetry;
        (is_plain && self.depth.is_none())
            .then(|| line.count(self.limit.or(line.job.options.limit)))?
    }

    fn report(&self, counted: Counted, options: count::Options) -> Report {
        let (stop, words) = (counted.stop, count_words(&counted, &options));
        let total = Total { counted, words, shard: self.shard, follows_list: self.list };
        Report::new(Status::Done, total).stopped_by(stop)
    }
}

struct Total {
    counted: Counted,
    words: String,
    shard: Option<Shard>,
    follows_list: bool,
}

impl Finding for Total {
    fn json(&self, _: &View) -> Result<Json, Failure> {
        #[derive(Serialize)]
        struct CountJson {
            count: Option<serde_json::Number>,
            count_text: String,
            complete: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            stopped_by: Option<Stop>,
            #[serde(skip_serializing_if = "Option::is_none")]
            shard: Option<String>,
        }
        let count_text = self.counted.count.to_string();
        Ok(json::of(&CountJson {
            count: count_text.parse().ok(),
            count_text,
            complete: self.counted.complete,
            stopped_by: self.counted.stop,
            shard: self.shard.map(|shard| shard.to_string()),
        }))
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        let sheet = match &view.report.puzzle {
            Some(puzzle) => Sheet::of_puzzle(puzzle, &view.budget)?,
            None => Sheet::default(),
        };
        Ok(Sheet { notes: vec![self.words.clone()], ..sheet })
    }

    fn print_text(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        if self.follows_list {
            printer.set_apart();
        }
        printer.line(&view.sentence(&self.words));
        view.objective().and_then(|it| it.words()).iter().for_each(|words| printer.line(words));
        Ok(())
    }

    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        if self.follows_list {
            // Whoever reads bare solutions expects nothing else among them.
            printer.remark(&view.sentence(&self.words));
        } else {
            let more = if self.counted.complete { "" } else { "+" };
            let doubt = if view.is_unread() { " unread" } else { "" };
            printer.line(&format!("{}{more}{doubt}", self.counted.count));
        }
        Ok(())
    }

    fn print_picture(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        if view.report.puzzle.is_none() {
            return Err(self.counted.stop.map_or_else(no_picture, Failure::from));
        }
        let mut sheet = view.sheet()?;
        if !printer.listed.is_empty() {
            (sheet.scenes, sheet.pieces) = (std::mem::take(&mut printer.listed), Vec::new());
        }
        printer.draw(&sheet)
    }

    fn has_status(&self) -> bool {
        false
    }

    fn counted(&self) -> Option<&Counted> {
        Some(&self.counted)
    }
}

#[derive(Serialize)]
pub(in crate::app) struct ListedJson {
    pub solution: Json,
}

struct Listed {
    /// From 1.
    number: usize,
    solution: Solution,
}

impl Finding for Listed {
    fn json(&self, view: &View) -> Result<Json, Failure> {
        let solution = json::solution(view.puzzle(), &self.solution, &view.budget)?;
        Ok(json::of(&ListedJson { solution }))
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        let scene = Scene::of_solution(view.puzzle(), &self.solution, &view.budget)?;
        let scenes = vec![scene.captioned(format!("Solution {}", self.number))];
        Ok(Sheet { scenes, ..Sheet::default() })
    }

    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        let (mut text, layout) = (String::new(), printer.layout(view));
        bare::solution(view.puzzle(), &self.solution, layout, &view.budget, &mut text)?;
        printer.paragraph(&text);
        Ok(())
    }

    fn print_picture(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        if printer.listed.len() == PICTURE_SOLUTIONS {
            let message = format!("a picture holds at most {PICTURE_SOLUTIONS} solutions");
            return Err(Diagnostic::new(message).hint("ask for fewer with `--limit`").into());
        }
        printer.listed.extend(view.sheet()?.scenes);
        Ok(())
    }

    fn has_status(&self) -> bool {
        false
    }

    fn solutions(&self) -> &[Solution] {
        std::slice::from_ref(&self.solution)
    }
}
