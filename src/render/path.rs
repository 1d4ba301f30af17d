//! The steps to a solution, and the report on them.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::Place;
use puz_language::program::{Colour, PlaceKind, Position};
use puz_language::puzzle::Puzzle;
use puz_tools::explain::{Difficulty, Overview, Path, Step};
use serde::Serialize;
use serde_json::Value as Json;

use super::fact::listed;
use super::scene::{Glyph, Medium, Pen};
use super::step::{StepJson, heading, reasoning, whereabouts};
use super::words::{mark_words, stop_words};
use super::{Scene, Sheet, json};

/// For each quarter of the steps.
const QUARTERS: [Colour; 4] = [Colour::Green, Colour::Yellow, Colour::Orange, Colour::Red];

/// Steps that repeat one pattern stand under one heading.
pub(super) fn step_lines(puzzle: &Puzzle, steps: &[Step], first: usize) -> Vec<String> {
    let (mut lines, mut last) = (Vec::new(), String::new());
    for (step, number) in steps.iter().zip(first..) {
        let heading = heading(puzzle, step);
        if heading != last && !heading.is_empty() {
            lines.push(heading.clone());
        }
        last = heading;
        let (words, _) = whereabouts(puzzle, step);
        lines.push(format!("  {number}. Look at {words}. {}", reasoning(puzzle, step)));
    }
    lines
}

fn difficulty_words(Difficulty { rating, steps }: Difficulty) -> String {
    let kinds = ["by one instance", "by two or three", "by supposition", "by search"];
    let counts = steps.iter().zip(kinds).filter(|it| *it.0 > 0);
    let counts = Vec::from_iter(counts.map(|(count, kind)| format!("{count} {kind}")));
    let counts = if counts.is_empty() { "none".into() } else { counts.join(", ") };
    format!("Difficulty: {}, score {} (steps: {counts}).", rating.grade().name(), rating.score())
}

impl Sheet {
    pub(super) fn of_path(puzzle: &Puzzle, path: &Path, budget: &Budget) -> Result<Sheet, Failure> {
        let found = path.steps.iter().flat_map(|step| &step.facts);
        let facts = Vec::from_iter(path.stated.iter().chain(found).cloned());
        let mut scene = Scene::of_facts(puzzle, &facts, path.difficulty.is_none(), budget)?;
        if let (Some(last), None) = (path.steps.last(), path.difficulty) {
            scene.mark_step(puzzle, last);
        }
        let mut notes = step_lines(puzzle, &path.steps, 1);
        notes.extend(path.difficulty.map(difficulty_words));
        notes.extend(path.stop.map(|stop| format!("{}: there are more steps.", stop_words(stop))));
        Ok(Sheet { notes, ..Sheet::of_scene(puzzle, scene) })
    }

    /// The order of solving on a board, and under it what a setter wants to know.
    pub fn of_overview(puzzle: &Puzzle, path: &Path, budget: &Budget) -> Result<Sheet, Failure> {
        let Some(overview) = &path.overview else { return Sheet::of_path(puzzle, path, budget) };
        let (mut clues, mut order) =
            (Scene::of_puzzle(puzzle, budget)?, Scene::empty(&puzzle.board));
        for (&cell, &step) in &overview.order {
            let pen = Pen::default().coloured(QUARTERS[4 * step / path.steps.len()]);
            order.add(Glyph::Highlight(cell), pen.only_in(Medium::Picture));
            let (at, words) = (order.grid.point(cell), vec![(step + 1).to_string()]);
            order.add(Glyph::Text { at, position: Position::Centre, words }, Pen::found());
        }
        overview.unused_clues.iter().for_each(|&place| clues.highlight(place, Colour::Red));
        let step = |at: usize| step_lines(puzzle, &path.steps[at..=at], at + 1);
        let (hardest, done) = overview.hardest;
        let mut notes = Vec::from_iter(path.difficulty.map(difficulty_words));
        notes.push(format!("The break-in is step {}:", overview.break_in + 1));
        notes.extend(step(overview.break_in));
        if hardest == overview.break_in {
            notes.push("No later step is harder.".into());
        } else {
            let all = path.steps.len();
            notes.push(format!(
                "The hardest is step {} of {all}, with {done}% of the answer found:",
                hardest + 1
            ));
            notes.extend(step(hardest));
        }
        let clue = |place: &Place| {
            format!(
                "the {} at {}",
                puzzle.clue_text(&puzzle.board.clues[place]),
                puzzle.board.name(*place)
            )
        };
        let unused = overview.unused_clues.iter().map(clue).chain(unused_marks(puzzle, overview));
        notes.push(match listed(unused.collect(), "or", usize::MAX) {
            unused if unused.is_empty() => "No clue was found that the steps do without.".into(),
            unused => format!("No step uses {unused}."),
        });
        let scenes = vec![clues.captioned("Puzzle"), order.captioned("Order of solving")];
        Ok(Sheet { scenes, notes, ..Sheet::titled(puzzle) })
    }
}

fn unused_marks(puzzle: &Puzzle, overview: &Overview) -> Vec<String> {
    overview.unused_marks.iter().map(|&it| mark_words(puzzle, &puzzle.board.marks[it])).collect()
}

#[derive(Serialize)]
struct PathJson<'a> {
    steps: Vec<StepJson<'a>>,
    difficulty: Option<DifficultyJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<OverviewJson>,
}

#[derive(Serialize)]
struct DifficultyJson {
    grade: &'static str,
    score: u64,
    direct: usize,
    supposition: usize,
    search: usize,
}

/// Steps are counted from 1.
#[derive(Serialize)]
struct OverviewJson {
    break_in: usize,
    hardest: usize,
    percent_before_hardest: usize,
    unused_clues: Vec<String>,
    unused_marks: Vec<String>,
    order: Json,
}

pub(super) fn to_json(puzzle: &Puzzle, path: &Path) -> Json {
    let difficulty = path.difficulty.map(|Difficulty { rating, steps }| {
        let [single, overlap, supposition, search] = steps;
        let (grade, score) = (rating.grade().name(), rating.score());
        DifficultyJson { grade, score, direct: single + overlap, supposition, search }
    });
    let report = path.overview.as_ref().map(|overview| OverviewJson {
        break_in: overview.break_in + 1,
        hardest: overview.hardest.0 + 1,
        percent_before_hardest: overview.hardest.1,
        unused_clues: overview.unused_clues.iter().map(|&it| puzzle.board.name(it)).collect(),
        unused_marks: unused_marks(puzzle, overview),
        order: json::by_place(puzzle, PlaceKind::Cell, |cell| {
            Some((overview.order.get(&cell)? + 1).into())
        }),
    });
    json::of(&PathJson { steps: StepJson::list(puzzle, &path.steps), difficulty, report })
}
