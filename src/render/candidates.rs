//! A puzzle's candidates, as a page and as JSON.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Place, Value};
use puz_language::program::{Colour, LayerContent, PlaceKind};
use puz_language::puzzle::Puzzle;
use puz_tools::candidates::{Candidate, Candidates};
use puz_tools::explain::Fact;
use puz_tools::unknown::Question;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::fact::{partial_solution, question_words};
use super::words::{stop_words, value_words};
use super::{Scene, Sheet, answer, json};

/// Past this many, a place's candidates are listed under the board.
const MOST_IN_A_CELL: usize = 16;

pub fn is_settled(entry: &Candidate) -> bool {
    entry.possible.len() == 1 && entry.undecided.is_empty()
}

impl Sheet {
    /// What every solution shares is drawn as found. Elsewhere a cell has its candidates pencilled
    /// in, and a yes/no place is highlighted.
    pub fn of_candidates(
        puzzle: &Puzzle,
        found: &Candidates,
        budget: &Budget,
    ) -> Result<Sheet, Failure> {
        if found.are_none() {
            return Ok(Sheet {
                notes: vec!["No solution.".into()],
                ..Sheet::of_puzzle(puzzle, budget)?
            });
        }
        let (settled, open): (Vec<_>, Vec<_>) =
            found.entries.iter().partition(|entry| is_settled(entry));
        let fact = |entry: &&Candidate| Fact {
            layer: entry.layer,
            question: entry.question.clone(),
            value: entry.possible[0].clone(),
            holds: true,
        };
        let facts: Vec<_> = settled.iter().map(fact).collect();
        let mut scene = Scene::of_solution(puzzle, &partial_solution(puzzle, &facts), budget)?;
        super::fact::draw_walls(&mut scene, &facts);
        let (mut notes, mut marked) = (Vec::new(), Vec::new());
        for entry in &open {
            let proved = entry.possible.iter().map(|value| value_words(puzzle, value));
            let words: Vec<_> = proved
                .chain(entry.undecided.iter().map(|value| doubtful_words(puzzle, value)))
                .collect();
            let is_yes_or_no = matches!(
                entry.possible.iter().chain(&entry.undecided).next(),
                Some(Value::Truth(_))
            );
            match entry.question {
                Question::Value(Some(cell))
                    if cell.kind == PlaceKind::Cell
                        && !is_yes_or_no
                        && words.len() <= MOST_IN_A_CELL =>
                {
                    scene.candidates(cell, words)
                }
                Question::Value(place)
                    if place.is_none() || !is_yes_or_no || !entry.undecided.is_empty() =>
                {
                    notes.push(format!(
                        "{}: {}",
                        question_words(puzzle, entry.layer, &entry.question),
                        words.join(" ")
                    ));
                }
                _ => marked.extend(entry.question.places()),
            }
        }
        marked.sort_unstable();
        marked.dedup();
        marked.iter().for_each(|&place| scene.highlight(place, Colour::Yellow));
        notes.push(match (found.stop, open.is_empty()) {
            (Some(stop), _) => format!(
                "{}: a value with `?` is neither proved possible nor ruled out.",
                stop_words(stop)
            ),
            (None, true) => "One solution.".into(),
            (None, false) if marked.is_empty() => "Each candidate occurs in some solution.".into(),
            (None, false) => "The marked places go more than one way.".into(),
        });
        Ok(Sheet { notes, ..Sheet::of_scene(puzzle, scene) })
    }
}

fn doubtful_words(puzzle: &Puzzle, value: &Value) -> String {
    if *value == Value::Absent { "...?".into() } else { value_words(puzzle, value) + "?" }
}

#[derive(Serialize)]
struct CandidatesJson {
    candidates: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided: Option<Json>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum TilingJson {
    Placed { parts: Vec<Json> },
    Exact { joined: Json },
    Partial { joined: Json, covered: Json },
}

pub fn to_json(puzzle: &Puzzle, found: &Candidates) -> Json {
    json::of(&CandidatesJson {
        candidates: layers(puzzle, found, |entry| &entry.possible),
        undecided: found.stop.map(|_| layers(puzzle, found, |entry| &entry.undecided)),
    })
}

/// Laid out as a solution is, with a list for each value. A tiling lists its parts instead or, if
/// they may have any shape, says of each link whether its cells are `joined`.
fn layers(puzzle: &Puzzle, found: &Candidates, values: fn(&Candidate) -> &Vec<Value>) -> Json {
    let mut layers = Map::new();
    for (index, layer) in
        puzzle.program.layers.iter().enumerate().filter(|(_, layer)| layer.in_answer)
    {
        let entries = found.entries.iter().filter(|entry| entry.layer.index() == index);
        let list = |entry: &Candidate| {
            Json::from_iter(values(entry).iter().map(|value| json::value(puzzle, value)))
        };
        let mut by_place = FxHashMap::<Place, Json>::default();
        let (mut parts, mut single) = (Vec::new(), Json::Null);
        for entry in entries {
            match entry.question {
                Question::Part { ref cells, .. } if values(entry).contains(&Value::Truth(true)) => {
                    parts.push(json::value(puzzle, &Value::List(cells.clone())))
                }
                Question::Value(None) => single = list(entry),
                Question::Value(Some(place))
                | Question::Joined(place)
                | Question::Covered(place) => drop(by_place.insert(place, list(entry))),
                _ => {}
            }
        }
        let table = |kind| json::by_place(puzzle, kind, |place| by_place.get(&place).cloned());
        layers.insert(
            layer.name.clone(),
            match (&layer.content, &layer.places) {
                (LayerContent::Tiling { .. }, _) if by_place.is_empty() => {
                    json::of(&TilingJson::Placed { parts })
                }
                (LayerContent::Tiling { exact: true, .. }, _) => {
                    json::of(&TilingJson::Exact { joined: table(PlaceKind::Link) })
                }
                (LayerContent::Tiling { .. }, _) => json::of(&TilingJson::Partial {
                    joined: table(PlaceKind::Link),
                    covered: table(PlaceKind::Cell),
                }),
                _ if by_place.keys().any(|place| place.is_segment()) => {
                    let places = puzzle.board.layers[index].places.iter();
                    let entry = |it: &Place| {
                        Some((answer::join_name(puzzle, *it), by_place.get(it)?.clone()))
                    };
                    places.filter_map(entry).collect()
                }
                (_, Some(places)) => table(answer::place_kind(&places.value_type)),
                (_, None) => single,
            },
        );
    }
    Json::Object(layers)
}
