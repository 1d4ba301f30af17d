//! A hint, stage by stage: where to look, which rule, and what follows.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Domain, Place, Value};
use puz_language::program::{Colour, PlaceKind};
use puz_language::puzzle::{Note, Puzzle};
use puz_tools::explain::{Advice, Fact, Hint, Stage};
use puz_tools::unknown::Question;
use serde::Serialize;
use serde_json::Value as Json;

use super::fact::{FactJson, facts_words, listed, question_words};
use super::instance::{InstanceJson, instances};
use super::step::{StepJson, heading, reasoning, whereabouts};
use super::{Scene, Sheet, json};

const MOST_MISTAKES: usize = 12;

/// What a note says: the value that it writes in, or else each value that it rules out.
fn facts_of(puzzle: &Puzzle, note: &Note) -> Vec<Fact> {
    let domain = &puzzle.board.layers[note.layer.index()].domain;
    let question = match (domain, note.place) {
        (Domain::Parts, Some(cell)) if cell.kind == PlaceKind::Cell => Question::Covered(cell),
        (Domain::Parts, Some(link)) => Question::Joined(link),
        (_, place) => Question::Value(place),
    };
    let fact = |value, holds| Fact { layer: note.layer, question: question.clone(), value, holds };
    match note.value() {
        Some(value) => vec![fact(value, true)],
        None => {
            note.values.iter().filter(|_| !note.holds).map(|it| fact(it.clone(), false)).collect()
        }
    }
}

fn mistake_words(puzzle: &Puzzle, note: &Note) -> String {
    match note.value() {
        Some(_) => {
            format!("It is wrong that {}.", facts_words(puzzle, &facts_of(puzzle, note), &[], 1))
        }
        None => {
            let place = question_words(puzzle, note.layer, &Question::Value(note.place));
            format!("The pencil marks of {place} leave out its value.")
        }
    }
}

/// The words of each stage, and the places to look at.
pub fn stages(puzzle: &Puzzle, hint: &Hint) -> (Vec<String>, Vec<Place>) {
    match &hint.advice {
        Advice::Solved => (vec!["The puzzle is solved.".into()], Vec::new()),
        Advice::Mistakes(notes, broken) => {
            let mut places = Vec::from_iter(notes.iter().filter_map(|note| note.place));
            places.sort_unstable();
            places.dedup();
            let names = places.iter().map(|&place| puzzle.board.name(place)).collect();
            let at = if places.is_empty() { "" } else { " at " };
            let place = format!("There is a mistake{at}{}.", listed(names, "and", MOST_MISTAKES));
            let broken = instances(puzzle, broken).into_iter().map(|instance| {
                match instance.whereabouts(&puzzle.board) {
                    words if words.is_empty() => format!("\"{}\"", instance.sentence),
                    words => format!("\"{}\" at {words}", instance.sentence),
                }
            });
            let rule = match listed(broken.collect(), "and", MOST_MISTAKES) {
                rules if rules.is_empty() => {
                    "No rule is broken yet, but there is no way on.".into()
                }
                rules => format!("The work goes against {rules}."),
            };
            let wrong = notes.iter().take(MOST_MISTAKES).map(|note| mistake_words(puzzle, note));
            (vec![place, rule, Vec::from_iter(wrong).join(" ")], places)
        }
        Advice::Steps(steps) => {
            let Some((first, later)) = steps.split_first() else { return Default::default() };
            let (words, places) = whereabouts(puzzle, first);
            let mut result = reasoning(puzzle, first);
            for step in later {
                let (words, heading) = (whereabouts(puzzle, step).0, heading(puzzle, step));
                result += &format!("\nThen look at {words}. {heading} {}", reasoning(puzzle, step));
            }
            let rule = Some(heading(puzzle, first)).filter(|heading| !heading.is_empty());
            let rule = rule.unwrap_or_else(|| "No rule is needed.".into());
            (vec![format!("Look at {words}."), rule, result], places)
        }
    }
}

impl Sheet {
    /// The board as the solver has it, and the hint as far as `stage`.
    pub fn of_hint(
        puzzle: &Puzzle,
        hint: &Hint,
        stage: Stage,
        budget: &Budget,
    ) -> Result<Sheet, Failure> {
        let steps = match &hint.advice {
            Advice::Steps(steps) if stage == Stage::Result => &steps[..],
            _ => &[],
        };
        let mut facts = hint.known.clone();
        facts.extend(hint.work.iter().flat_map(|note| facts_of(puzzle, note)));
        facts.extend(steps.iter().flat_map(|step| step.facts.iter().cloned()));
        let is_unfinished = !matches!(hint.advice, Advice::Solved);
        let mut scene = Scene::of_facts(puzzle, &facts, is_unfinished, budget)?;
        let (stages, places) = stages(puzzle, hint);
        let mut written = rustc_hash::FxHashSet::default();
        if let Some(last) = steps.last() {
            scene.mark_step(puzzle, last);
            written.extend(last.candidates.iter().map(|it| it.0));
        } else {
            let is_wrong = matches!(hint.advice, Advice::Mistakes(..));
            let colour = if is_wrong { Colour::Red } else { Colour::Yellow };
            places.into_iter().for_each(|place| scene.highlight(place, colour));
        }
        let settled =
            facts.iter().filter(|fact| fact.holds && !matches!(fact.value, Value::Truth(_)));
        written.extend(settled.flat_map(|fact| fact.question.places()));
        for note in hint.work.iter().rev().filter(|note| note.holds && note.value().is_none()) {
            if let Some(cell) = note.place.filter(|&cell| written.insert(cell)) {
                scene.pencil(puzzle, cell, &note.values);
            }
        }
        let shown = stages.iter().take(stage as usize + 1);
        let notes = shown.flat_map(|words| words.lines().map(String::from)).collect();
        Ok(Sheet { notes, ..Sheet::of_scene(puzzle, scene) })
    }
}

#[derive(Default, Serialize)]
struct HintJson<'a> {
    hint: &'static str,
    stages: Vec<String>,
    look_at: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<StepJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    broken: Option<Vec<InstanceJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mistakes: Option<Vec<MistakeJson<'a>>>,
}

#[derive(Serialize)]
struct MistakeJson<'a> {
    text: String,
    layer: &'a str,
    place: Option<String>,
    /// What was written in, unless that is pencil marks.
    fact: Option<FactJson<'a>>,
}

/// It gives away nothing past `stage`.
pub fn to_json(puzzle: &Puzzle, hint: &Hint, stage: Stage) -> Json {
    let (mut stages, places) = stages(puzzle, hint);
    stages.truncate(stage as usize + 1);
    let look_at = places.into_iter().map(|place| puzzle.board.name(place)).collect();
    let mut json = HintJson { hint: "solved", stages, look_at, ..HintJson::default() };
    match &hint.advice {
        Advice::Solved => {}
        Advice::Steps(steps) => {
            json.hint = "step";
            json.steps = (stage == Stage::Result).then(|| StepJson::list(puzzle, steps));
        }
        Advice::Mistakes(notes, broken) => {
            let mistake = |note: &Note| MistakeJson {
                text: mistake_words(puzzle, note),
                layer: &puzzle.program.layers[note.layer.index()].name,
                place: note.place.map(|place| puzzle.board.name(place)),
                fact: note
                    .value()
                    .and(facts_of(puzzle, note).pop())
                    .map(|it| FactJson::of(puzzle, &it)),
            };
            json.hint = "mistake";
            json.broken = (stage >= Stage::Rule).then(|| InstanceJson::list(puzzle, broken));
            json.mistakes = (stage == Stage::Result).then(|| notes.iter().map(mistake).collect());
        }
    }
    json::of(&json)
}
