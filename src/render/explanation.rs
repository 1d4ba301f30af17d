//! An explanation, as a page and as JSON.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::program::Colour;
use puz_language::puzzle::Puzzle;
use puz_solver::model::Origin;
use puz_tools::explain::{Explanation, Fact, Stage};
use puz_tools::solve::{Solved, Status};
use serde::Serialize;
use serde_json::Value as Json;

use super::fact::{FactJson, fact_words};
use super::instance::{InstanceJson, instances, rule_lines};
use super::{Scene, Sheet, hint, json, path};

fn highlight(scene: &mut Scene, puzzle: &Puzzle, origins: &[Origin], colour: Colour) {
    let mut places: Vec<_> =
        instances(puzzle, origins).into_iter().flat_map(|instance| instance.places).collect();
    places.sort_unstable();
    places.dedup();
    places.into_iter().for_each(|place| scene.highlight(place, colour));
}

impl Sheet {
    pub fn of_explanation(
        puzzle: &Puzzle,
        explanation: &Explanation,
        budget: &Budget,
    ) -> Result<Sheet, Failure> {
        let clash = |heading: String, rules: &[Origin]| {
            let mut sheet = Sheet::of_puzzle(puzzle, budget)?;
            sheet.scenes.iter_mut().for_each(|scene| highlight(scene, puzzle, rules, Colour::Red));
            sheet.notes.push(heading);
            sheet.notes.extend(rule_lines(puzzle, rules));
            Ok::<_, Failure>(sheet)
        };
        match explanation {
            Explanation::Clash(rules) if rules.is_empty() => clash(
                "No solution: the parts can't cover the board, whatever the rules.".into(),
                rules,
            ),
            Explanation::Clash(rules) => {
                let heading = match rule_lines(puzzle, rules).len() {
                    1 => "No solution. This rule can't hold:",
                    _ => "No solution. These rules clash:",
                };
                let mut sheet = clash(heading.into(), rules)?;
                sheet.notes.push("Change a clue, a mark or a rule of this list.".into());
                Ok(sheet)
            }
            Explanation::Impossible { fact, rules } => clash(
                format!("There is no solution in which {}, because:", fact_words(puzzle, fact)),
                rules,
            ),
            Explanation::Possible { fact, solution } => {
                let mut scene = Scene::of_solution(puzzle, solution, budget)?;
                fact.question
                    .places()
                    .into_iter()
                    .for_each(|place| scene.highlight(place, Colour::Green));
                let notes = vec![format!(
                    "Nothing rules that out: here is a solution in which {}.",
                    fact_words(puzzle, fact)
                )];
                Ok(Sheet { notes, ..Sheet::of_scene(puzzle, scene) })
            }
            Explanation::Several { solutions, telling } => {
                let solved = Solved {
                    status: Status::Multiple,
                    solutions: solutions.clone(),
                    reason: None,
                    stats: Default::default(),
                };
                let mut sheet = Sheet::of_solved(puzzle, &solved, budget)?;
                sheet.notes.push(match telling {
                    Some((place, clue)) => format!(
                        "The clue `{}` at {place} would keep the first and rule out the second.",
                        puzzle.clue_text(clue)
                    ),
                    None => "No single new clue was found that tells them apart.".into(),
                });
                Ok(sheet)
            }
            Explanation::Path(path) => Sheet::of_path(puzzle, path, budget),
            Explanation::Hint(hint) => Sheet::of_hint(puzzle, hint, Stage::Result, budget),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum ExplanationJson<'a> {
    Clash { clash: Vec<InstanceJson<'a>> },
    Impossible { fact: FactJson<'a>, clash: Vec<InstanceJson<'a>> },
    Possible { fact: FactJson<'a>, solutions: [Json; 1] },
    Several { solutions: Vec<Json>, telling_clue: Option<ClueJson> },
}

#[derive(Serialize)]
struct ClueJson {
    place: String,
    clue: String,
}

pub fn to_json(
    puzzle: &Puzzle,
    explanation: &Explanation,
    budget: &Budget,
) -> Result<Json, Failure> {
    let cite = |origins: &[Origin]| InstanceJson::list(puzzle, origins);
    let state = |fact: &Fact| FactJson::of(puzzle, fact);
    Ok(json::of(&match explanation {
        Explanation::Clash(rules) => ExplanationJson::Clash { clash: cite(rules) },
        Explanation::Impossible { fact, rules } => {
            ExplanationJson::Impossible { fact: state(fact), clash: cite(rules) }
        }
        Explanation::Possible { fact, solution } => ExplanationJson::Possible {
            fact: state(fact),
            solutions: [json::solution(puzzle, solution, budget)?],
        },
        Explanation::Several { solutions, telling } => ExplanationJson::Several {
            solutions: json::solutions(puzzle, solutions, budget)?,
            telling_clue: telling.as_ref().map(|(place, clue)| ClueJson {
                place: puzzle.board.name(*place),
                clue: puzzle.clue_text(clue),
            }),
        },
        Explanation::Path(path) => return Ok(path::to_json(puzzle, path)),
        Explanation::Hint(found) => return Ok(hint::to_json(puzzle, found, Stage::Result)),
    }))
}
