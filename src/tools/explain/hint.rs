//! The next step from a position, or the mistakes in it.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Board, Filling, LayerLayout, List, Place, Solution, Value};
use puz_language::eval::{Breach, Broken, Evaluator};
use puz_language::program::{LayerId, Role};
use puz_language::puzzle::{Note, Puzzle};
use puz_solver::model::{Bit, Cause, Origin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Fact;
use super::model::Grounding;
use super::path::Step;
use super::teller::Teller;
use super::vocabulary::Vocabulary;
use crate::deduce::Target;
use crate::entries::{Entries, as_entered};
use crate::unknown::{Question, Unknown};

#[derive(Clone, Debug)]
pub struct Hint {
    pub work: Vec<Note>,
    /// What the clues simply state, and the parts that the work shows whole.
    pub known: Vec<Fact>,
    pub advice: Advice,
}

#[derive(Clone, Debug)]
pub enum Advice {
    /// The notes that the solution denies, and the instances that the work breaks as it stands.
    Mistakes(Vec<Note>, Vec<Origin>),
    /// The easiest next step. Before it stand any that it needs and that no note could record.
    Steps(Vec<Step>),
    Solved,
}

/// How much of a hint is given away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Where,
    Rule,
    #[default]
    Result,
}

impl Stage {
    pub const NAMES: [(&str, Stage); 3] =
        [("where", Stage::Where), ("rule", Stage::Rule), ("result", Stage::Result)];
}

/// Advises a solver who has done some `work` toward the only `solution`.
pub fn hint(
    puzzle: &Puzzle,
    solution: &Solution,
    work: Vec<Note>,
    budget: &Budget,
) -> Result<Hint, Failure> {
    let grounding = Grounding::for_steps(puzzle, budget)?;
    let network = grounding.network(puzzle, solution, &mut Default::default(), budget)?;
    let mut teller = Teller::new(puzzle, &grounding, &network, budget)?;
    let (facts, parts) = facts_of(&puzzle.board, &teller.vocabulary, &network.target, &work);
    let (mistakes, mut known) = (mistakes(puzzle, solution, &work), teller.stated());
    if !mistakes.is_empty() {
        let broken = match plain_breach(puzzle, &work, budget)? {
            Some(origin) => Some(vec![origin]),
            None => teller.ladder.breach(&facts)?.map(|it| teller.rules_of(&it)).transpose()?,
        };
        return Ok(Hint {
            work,
            known,
            advice: Advice::Mistakes(mistakes, broken.unwrap_or_default()),
        });
    }
    teller.ladder.give(&[facts, parts.clone()].concat())?;
    known.extend(
        parts.iter().filter_map(|&it| teller.vocabulary.fact(it, &teller.ladder.state.known)),
    );
    let can_be_noted = |step: &Step| {
        step.facts.iter().any(|fact| fact.settles() || matches!(fact.question, Question::Value(_)))
    };
    teller.tell(|steps| steps.iter().any(can_be_noted))?;
    let advice = match teller.steps.iter().position(can_be_noted) {
        Some(last) => Advice::Steps(teller.steps[..=last].to_vec()),
        None => Advice::Solved,
    };
    Ok(Hint { work, known, advice })
}

/// The rule that the player's Check would name. The ladder can miss it, since it has no factor for
/// what the board settles from the start.
fn plain_breach(
    puzzle: &Puzzle,
    work: &[Note],
    budget: &Budget,
) -> Result<Option<Origin>, Failure> {
    let mut entries = vec![Entries::default(); puzzle.board.layers.len()];
    for note in work {
        entries[note.layer.index()].values.extend(note.value().map(|value| (note.place, value)));
    }
    let so_far = as_entered(puzzle, &entries);
    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget);
    let broken = evaluator.with_solution(&so_far).broken(Role::Rule, 1)?.pop();
    Ok(broken.and_then(|Broken { breach, places }| {
        let Breach::Rule { rule, mark } = breach else { return None };
        Some(Origin { cause: Cause::Rule { rule, mark }, places: places.into() })
    }))
}

fn mistakes(puzzle: &Puzzle, solution: &Solution, work: &[Note]) -> Vec<Note> {
    let mut part_of = FxHashMap::default();
    for (layer, filling) in solution.layers.iter().enumerate() {
        let Filling::Parts(parts) = filling else { continue };
        for (at, part) in parts.iter().enumerate() {
            part_of.extend(part.cells.places().map(|cell| ((layer, cell), at)));
        }
    }
    let is_wrong = |note: &&Note| {
        let layer = note.layer.index();
        let part = |cell: Place| part_of.get(&(layer, cell));
        let value = match (&solution.layers[layer], note.place) {
            (Filling::Values(values), place) => values
                [place.and_then(|it| puzzle.board.layers[layer].position(it)).unwrap_or(0)]
            .clone(),
            (Filling::Parts(_), place) => Value::Truth(place.is_some_and(|place| {
                let [one, other] = puzzle.board.ends(place).unwrap_or([place; 2]);
                part(one).is_some() && part(one) == part(other)
            })),
        };
        !note.allows(&value)
    };
    work.iter().filter(is_wrong).cloned().collect()
}

/// What some notes say, as bits; and the placed parts that they show whole.
fn facts_of(
    board: &Board,
    vocabulary: &Vocabulary,
    target: &Target,
    work: &[Note],
) -> (Vec<Bit>, Vec<Bit>) {
    let mut notes: FxHashMap<(LayerId, Option<Place>), Vec<&Note>> = FxHashMap::default();
    work.iter().for_each(|note| notes.entry((note.layer, note.place)).or_default().push(note));
    let allows = |layer, place, value: &Value| {
        notes.get(&(layer, place)).into_iter().flatten().all(|note| note.allows(value))
    };
    let (mut facts, mut parts) = (Vec::new(), Vec::new());
    for Unknown { layer, question, options } in
        vocabulary.unknowns.iter().filter(|_| !work.is_empty())
    {
        let place = match *question {
            Question::Value(place) => place,
            Question::Joined(place) | Question::Covered(place) => Some(place),
            Question::Grouped(_) => continue,
            Question::Digit { place, power } => {
                let mut own = notes.get(&(*layer, place)).into_iter().flatten();
                let number = own.find_map(|note| note.value()?.as_number());
                let above =
                    number.zip(vocabulary.digits(*layer, place)).map(|(it, (low, _))| it - low);
                facts.extend(above.map(|above| options[0].0.negated_if(above >> power & 1 == 0)));
                continue;
            }
            Question::Part { ref cells, .. } => {
                let says = |place, truth: bool| !allows(*layer, Some(place), &Value::Truth(!truth));
                let (inner, outer) = links(board, cells, &board.layers[layer.index()]);
                if inner.iter().copied().chain(cells.places()).any(|it| says(it, false))
                    || outer.iter().any(|&link| says(link, true))
                {
                    facts.push(!options[0].0);
                } else {
                    let is_joined = !inner.is_empty() && inner.iter().all(|&link| says(link, true));
                    let is_walled =
                        !outer.is_empty() && outer.iter().all(|&link| says(link, false));
                    // Walls may also stand round cells that no part covers.
                    let is_drawn = (is_joined || is_walled) && !target.is_error(options[0].0);
                    parts.push((*layer, cells, options[0].0, is_drawn));
                }
                continue;
            }
        };
        let mut left = options.iter().filter(|it| allows(*layer, place, &it.1));
        match (left.next(), left.next()) {
            (Some(only), None) if notes.contains_key(&(*layer, place)) => facts.push(only.0),
            _ => facts
                .extend(options.iter().filter(|it| !allows(*layer, place, &it.1)).map(|it| !it.0)),
        }
    }
    // A part is shown whole if it is drawn, and nothing else is left to cover one of its cells.
    let (mut covered, mut contested) = (FxHashSet::default(), FxHashSet::default());
    for &(layer, cells, ..) in &parts {
        contested.extend(cells.places().map(|it| (layer, it)).filter(|&it| !covered.insert(it)));
    }
    parts.retain(|&(layer, cells, _, is_drawn)| {
        is_drawn && cells.places().any(|cell| !contested.contains(&(layer, cell)))
    });
    (facts, parts.into_iter().map(|part| part.2).collect())
}

/// The links within a part, and those from it to the other cells of its layer.
fn links(board: &Board, cells: &List, layout: &LayerLayout) -> (Vec<Place>, Vec<Place>) {
    let (mut inner, mut outer) = (Vec::new(), Vec::new());
    for cell in cells.places() {
        for next in board.neighbours(cell).filter(|&next| layout.position(next).is_some()) {
            let is_inner = cells.position(&Value::Place(next)).is_some();
            if is_inner { &mut inner } else { &mut outer }.extend(board.link_between(cell, next));
        }
    }
    (inner, outer)
}
