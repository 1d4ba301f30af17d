//! What the player asks while a person solves a puzzle.

use std::collections::BTreeMap;

use puz_base::source::{Diagnostic, Failure};
use puz_language::board::{Domain, LayerLayout, Place, Value};
use puz_language::program::{Layer, LayerContent, LayerId, PlaceKind};
use puz_language::puzzle::{Note, Puzzle};
use puz_render::playable::{Labels, Playable, walls};
use puz_render::surface::{Drawing, PlaceId};
use puz_render::{self as render, Scene, json, value_words};
use puz_tools::check::BrokenRule;
use puz_tools::entries::{Entries, Progress, judge};
use puz_tools::explain::{self, Advice, Explanation, Step};
use puz_tools::optimum::optimise;
use puz_tools::unknown::Question;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Page;

pub fn playable(page: &Page) -> Result<Json, Failure> {
    Ok(json::of(&Playable::new(&page.load(&page.text)?, None, &page.options.budget())?))
}

#[derive(Deserialize)]
pub struct Work {
    /// By the name of each layer.
    layers: BTreeMap<String, LayerWork>,
}

#[derive(Deserialize)]
struct LayerWork {
    values: Labels,
    /// Pencil marks.
    candidates: BTreeMap<PlaceId, Vec<String>>,
    blank: Option<String>,
}

impl Work {
    /// What isn't a place or a value of the puzzle is left out.
    fn entries(&self, puzzle: &Puzzle) -> Vec<Entries> {
        let read = |(layer, layout): (&Layer, &LayerLayout)| {
            let Some(work) = self.layers.get(&layer.name) else { return Entries::default() };
            let is_tiling = matches!(layout.domain, Domain::Parts);
            let links =
                BTreeMap::from_iter(is_tiling.then(|| walls(puzzle, layout)).into_iter().flatten());
            let entry = |(id, label): (&String, &String)| {
                let place =
                    PlaceId::try_from(id.clone()).ok().map(|it| *links.get(&it.0).unwrap_or(&it.0));
                Some((place, value(puzzle, &layout.domain, label)?))
            };
            Entries {
                values: work.values.iter().filter_map(entry).collect(),
                blank: work.blank.as_ref().and_then(|label| value(puzzle, &layout.domain, label)),
            }
        };
        puzzle.program.layers.iter().zip(&puzzle.board.layers).map(read).collect()
    }

    fn notes(&self, puzzle: &Puzzle) -> Vec<Note> {
        let mut notes = Vec::new();
        for (entries, layer) in self.entries(puzzle).into_iter().zip((0..).map(LayerId)) {
            let domain = &puzzle.board.layers[layer.index()].domain;
            for (place, value) in BTreeMap::from_iter(entries.values) {
                // A note on a link says that its cells are joined, which is the opposite of a wall.
                let is_wall = matches!(domain, Domain::Parts)
                    && place.is_some_and(|it| it.kind == PlaceKind::Link);
                notes.push(Note { layer, place, values: vec![value], holds: !is_wall });
            }
            let own = self.layers.get(&puzzle.program.layers[layer.index()].name);
            for (&PlaceId(place), labels) in own.into_iter().flat_map(|work| &work.candidates) {
                let values =
                    labels.iter().filter_map(|label| value(puzzle, domain, label)).collect();
                notes.push(Note { layer, place: Some(place), values, holds: true });
            }
        }
        notes
    }
}

fn value(puzzle: &Puzzle, domain: &Domain, label: &str) -> Option<Value> {
    let is_it = |value: &Value| value_words(puzzle, value) == label;
    match domain {
        Domain::Truth | Domain::Parts => [true, false].map(Value::Truth).into_iter().find(is_it),
        Domain::Listed(values) => values.iter().find(|it| is_it(it)).cloned(),
        Domain::Range(..) => {
            let letters = 1..=puzzle.board.alphabet.len() as i64;
            letters.chain(label.parse().ok()).map(Value::Number).find(is_it)
        }
    }
}

#[derive(Default, Serialize)]
struct Judgement {
    status: &'static str,
    words: String,
    places: Vec<PlaceId>,
    /// The solved board, as its genre draws it.
    drawing: Option<Drawing>,
}

pub fn check(page: &Page, work: Work) -> Result<Json, Failure> {
    let (puzzle, budget) = (page.load(&page.text)?, &page.options.budget());
    let at_fault = |status, opening: &str, broken: BrokenRule| Judgement {
        status,
        words: format!("{opening}: {}.", broken.sentence.trim_end_matches('.')),
        places: ids(&broken.places),
        drawing: None,
    };
    let plain =
        |status, words: &str| Judgement { status, words: words.into(), ..Default::default() };
    Ok(json::of(&match judge(&puzzle, &work.entries(&puzzle), budget)? {
        Progress::Solved(solution) => {
            let words = match puzzle.program.settings.unread.is_empty() {
                true => "Solved!",
                false => "This obeys every rule that can be checked here.",
            };
            let panels = Scene::panels(&puzzle, &solution, budget)?;
            let drawing = (panels.len() == 1).then(|| Drawing::of(&panels[0]));
            Judgement { drawing, ..plain("solved", words) }
        }
        Progress::Broken(broken) => at_fault("broken", "This breaks a rule", broken),
        Progress::Unfinished(Some(broken)) => {
            at_fault("unfinished", "Not solved yet. This doesn't hold so far", broken)
        }
        Progress::Unfinished(None) => {
            plain("unfinished", "No rule is plainly broken, but it isn't solved yet.")
        }
        Progress::NotBest => plain("unfinished", "This obeys the rules, but it can be bettered."),
    }))
}

#[derive(Serialize)]
struct Stage {
    words: String,
    places: Vec<PlaceId>,
    effects: Vec<PlaceId>,
    is_mistake: bool,
    /// In the last stage of a hint that only rules values out, what it leaves.
    pencil_marks: Vec<PencilMarks>,
}

#[derive(Serialize)]
struct PencilMarks {
    layer: String,
    place: PlaceId,
    labels: Vec<String>,
}

fn pencil_marks(puzzle: &Puzzle, step: &Step) -> Vec<PencilMarks> {
    let marks = step.candidates.iter().filter_map(|(place, values)| {
        let fact = step.facts.iter().find(|it| it.question == Question::Value(Some(*place)))?;
        Some(PencilMarks {
            layer: puzzle.program.layers[fact.layer.index()].name.clone(),
            place: PlaceId(*place),
            labels: values.iter().map(|value| value_words(puzzle, value)).collect(),
        })
    });
    marks.collect()
}

pub fn hint(page: &Page, work: Work) -> Result<Json, Failure> {
    let (mut puzzle, budget) = (page.load(&page.text)?, &page.options.budget());
    let options = &page.options.solving();
    if puzzle.program.has_open_objective() {
        puzzle = optimise(&puzzle, options, budget)?.puzzle;
    }
    let refuse = |reason| Err(Diagnostic::new(format!("There are no hints, as {reason}.")).into());
    if !puzzle.program.settings.unread.is_empty() {
        return refuse("a part of this puzzle's rules can't be checked here");
    }
    let (Explanation::Hint(hint), _) =
        explain::hint(&puzzle, work.notes(&puzzle), options, budget)?
    else {
        return refuse("this puzzle doesn't have exactly one solution");
    };
    let (mut stages, places) = render::hint::stages(&puzzle, &hint);
    let narrowing = match &hint.advice {
        Advice::Steps(steps) => steps.last().filter(|it| !it.facts.iter().any(|it| it.settles())),
        _ => None,
    };
    if let (Some(_), Some(last)) = (narrowing, stages.last_mut()) {
        *last += "\nThis hint comes again until your centre marks show it.";
    }
    let effects = match &hint.advice {
        Advice::Steps(steps) => {
            steps.iter().flat_map(|it| &it.facts).flat_map(|it| it.question.places()).collect()
        }
        _ => Vec::new(),
    };
    // A tiling's walls are entered on the edges that its links cross.
    let shown = |places: &[Place]| {
        let edges = places.iter().filter(|it| {
            it.kind == PlaceKind::Link
                && puzzle
                    .program
                    .layers
                    .iter()
                    .any(|it| matches!(it.content, LayerContent::Tiling { .. }))
        });
        ids(&Vec::from_iter(
            places.iter().copied().chain(edges.filter_map(|&it| puzzle.board.edge_under(it))),
        ))
    };
    let (count, is_mistake) = (stages.len(), matches!(hint.advice, Advice::Mistakes(..)));
    let stage = |(index, words)| Stage {
        words,
        places: shown(&places),
        effects: if index + 1 == count { shown(&effects) } else { Vec::new() },
        is_mistake,
        pencil_marks: match narrowing {
            Some(step) if index + 1 == count => pencil_marks(&puzzle, step),
            _ => Vec::new(),
        },
    };
    Ok(json::of(&BTreeMap::from([(
        "stages",
        Vec::from_iter(stages.into_iter().enumerate().map(stage)),
    )])))
}

fn ids(places: &[Place]) -> Vec<PlaceId> {
    places.iter().copied().map(PlaceId).collect()
}
