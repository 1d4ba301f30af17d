//! Judges what a person has entered on a board, by the rules and not by comparing with an answer.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Domain, Filling, LayerLayout, Part, Place, Solution, Value};
use puz_language::eval::{Broken, Evaluator};
use puz_language::program::{LayerId, Role};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{self, ground};
use puz_solver::lower::plain_search;
use puz_solver::lower::search::Outcome;
use puz_solver::model::{Bit, Cause, Demand};
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::{BrokenRule, describe, is_whole};
use super::optimum::optimise;
use super::unknown::{Question, Unknown, unknowns};

const AS_WRITTEN: ground::Options = ground::Options { lemmas: false };

/// What is entered for one layer.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    /// A single unknown has no place. In a tiling, a link is true where a wall crosses it, and a
    /// cell is false if it is left out.
    pub values: FxHashMap<Option<Place>, Value>,
    /// What a place that is left empty holds, once the person has finished.
    pub blank: Option<Value>,
}

pub enum Progress {
    Solved(Solution),
    /// The entries break a rule, whatever the other places hold.
    Broken(BrokenRule),
    /// With a rule that doesn't hold as the board stands, if every place has a value or a blank.
    Unfinished(Option<BrokenRule>),
    /// The rules hold, but another solution has more or fewer of what the puzzle asks for.
    NotBest,
}

/// `entries` has one item for each of the program's layers.
pub fn judge(puzzle: &Puzzle, entries: &[Entries], budget: &Budget) -> Result<Progress, Failure> {
    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget);
    let first = |broken: Vec<Broken>| Some(describe(puzzle, broken.first()?, &Default::default()));
    let breach = |it: &Solution| evaluator.with_solution(it).broken(Role::Rule, 1).map(first);
    let layers = || puzzle.board.layers.iter().zip(entries);

    let so_far = as_entered(puzzle, entries);
    if let Some(broken) = breach(&so_far)? {
        return Ok(Progress::Broken(broken));
    }
    let fill = |(layout, own): (&LayerLayout, &Entries)| match layout.domain {
        Domain::Parts => Filling::Parts(parts(puzzle, layout, own)),
        _ => values(layout, own, own.blank.as_ref()),
    };
    let (answer, mut known) = (Solution { layers: layers().map(fill).collect() }, so_far);
    let mut needs_search = false;
    for (index, (layer, filling)) in puzzle.program.layers.iter().zip(&answer.layers).enumerate() {
        if layer.in_answer && is_whole((layer, filling)) {
            known.layers[index] = filling.clone();
        } else if layer.in_answer && !layer.uses_pieces() {
            return Ok(Progress::Unfinished(None));
        } else {
            needs_search = true;
        }
    }
    let broken = match needs_search {
        true => breach(&known)?,
        false => first(evaluator.with_solution(&known).broken_rules()?),
    };
    if broken.is_some() {
        return Ok(Progress::Unfinished(broken));
    }
    let solution = if needs_search { completed(puzzle, &answer, budget)? } else { Some(known) };
    let Some(solution) = solution else { return Ok(Progress::Unfinished(None)) };
    if puzzle.program.has_open_objective() {
        let best = optimise(puzzle, &Default::default(), budget)?;
        best.stop.map_or(Ok(()), Err)?;
        if completed(&best.puzzle, &answer, budget)?.is_none() {
            return Ok(Progress::NotBest);
        }
    }
    Ok(Progress::Solved(solution))
}

/// The partial solution that leaves open whatever isn't entered.
pub(super) fn as_entered(puzzle: &Puzzle, entries: &[Entries]) -> Solution {
    let layers = puzzle.board.layers.iter().zip(entries);
    Solution { layers: layers.map(|(layout, own)| values(layout, own, None)).collect() }
}

fn values(layout: &LayerLayout, entries: &Entries, blank: Option<&Value>) -> Filling {
    let mut places = Vec::from_iter(layout.places.iter().copied().map(Some));
    if places.is_empty() {
        places.push(None);
    }
    let value = |place| {
        let entered = entries.values.get(&place).filter(|it| layout.domain.contains(it));
        entered.or(blank).cloned().unwrap_or(Value::Absent)
    };
    Filling::Values(places.into_iter().map(value).collect())
}

/// What the walls enclose.
fn parts(puzzle: &Puzzle, layout: &LayerLayout, entries: &Entries) -> Vec<Part> {
    let is = |place, truth| entries.values.get(&Some(place)) == Some(&Value::Truth(truth));
    let covered = layout.places.iter().copied().filter(|&cell| !is(cell, false));
    let is_walled =
        |one, other| puzzle.board.link_between(one, other).is_some_and(|it| is(it, true));
    let groups = puzzle.board.components(covered, |one, other| !is_walled(one, other));
    let part = |cells: Vec<Place>| Part {
        cells: cells.into_iter().collect(),
        piece: None,
        carried: Vec::new(),
    };
    groups.into_iter().map(part).collect()
}

/// A solution with this answer, for which a search finds the helpers and names the pieces.
fn completed(
    puzzle: &Puzzle,
    answer: &Solution,
    budget: &Budget,
) -> Result<Option<Solution>, Failure> {
    let model = ground(puzzle, &AS_WRITTEN, budget)?;
    let part_of = |filling: &Filling| match filling {
        Filling::Parts(parts) => {
            let cells = parts.iter().map(|part| &part.cells);
            cells.flat_map(|cells| cells.places().map(move |it| (it, cells.clone()))).collect()
        }
        Filling::Values(_) => FxHashMap::default(),
    };
    let parts: Vec<FxHashMap<_, _>> = answer.layers.iter().map(part_of).collect();
    let assumption = |Unknown { layer, question, options }: &Unknown| {
        let (layout, parts) = (&puzzle.board.layers[layer.index()], &parts[layer.index()]);
        let value = |place: &Option<Place>| match &answer.layers[layer.index()] {
            Filling::Values(values) => values.get(place.map_or(Some(0), |it| layout.position(it))?),
            Filling::Parts(_) => None,
        };
        let wanted = match (question, &layout.domain) {
            (Question::Value(place), _) => value(place)?.clone(),
            (Question::Digit { place, power }, Domain::Range(low, _)) => {
                Value::Truth((value(place)?.as_number()? - low) >> power & 1 == 1)
            }
            (Question::Digit { .. } | Question::Grouped(_), _) => return None,
            // Several pieces may fit the same cells, so only the other placements are ruled out.
            (Question::Part { cells, .. }, _) => (parts.get(&cells.places().next()?)
                != Some(cells))
            .then_some(Value::Truth(false))?,
            (Question::Covered(cell), _) => Value::Truth(parts.contains_key(cell)),
            (Question::Joined(link), _) => {
                let [one, other] = puzzle.board.ends(*link)?.map(|cell| parts.get(&cell));
                Value::Truth(one.is_some() && one == other)
            }
        };
        Some(options.iter().find(|(_, value)| *value == wanted).map_or(!Bit::TRUE, |it| it.0))
    };
    let unknowns = unknowns(&puzzle.program, &puzzle.board.layers, &model);
    let mut search = plain_search(&model, budget)?;
    for (index, parts) in parts.iter().enumerate() {
        let mut ways = FxHashMap::<_, Vec<_>>::from_iter(parts.values().map(|it| (it, Vec::new())));
        let mut has_placements = false;
        for unknown in unknowns.iter().filter(|it| it.layer.index() == index) {
            if let Question::Part { cells, .. } = &unknown.question {
                ways.get_mut(cells).into_iter().for_each(|bits| bits.push(unknown.options[0].0));
                has_placements = true;
            }
        }
        for bits in ways.values().filter(|_| has_placements) {
            search.add_clause(bits)?;
        }
    }
    let assumptions = Vec::from_iter(unknowns.iter().filter_map(assumption));
    if search.solve(&assumptions, budget, None)? != Outcome::Satisfied {
        return Ok(None);
    }
    Ok(Some(model.decode(&|bit| search.value(bit))))
}

/// The values that a clue or a mark states outright for its own place, such as a given digit.
pub fn givens(puzzle: &Puzzle, budget: &Budget) -> Result<Vec<(LayerId, Place, Value)>, Failure> {
    let model = ground(puzzle, &AS_WRITTEN, budget)?;
    let mut stated = FxHashSet::default();
    for constraint in &model.constraints {
        let origin = &model.origins[constraint.origin.index()];
        let (Demand::Clause(bits), Cause::Rule { mark, .. }) = (&constraint.demand, origin.cause)
        else {
            continue;
        };
        let mut places = origin.flat_places();
        let marked = mark.iter().flat_map(|&it| &puzzle.board.marks[it as usize].arguments);
        places.extend(marked.flat_map(Value::flat_places));
        places.dedup();
        if let ([bit], [place]) = (&bits[..], &places[..])
            && (mark.is_some() || puzzle.board.clues.contains_key(place))
        {
            stated.insert((*place, *bit));
        }
    }
    let given = |unknown: Unknown| {
        let Question::Value(Some(place)) = unknown.question else { return None };
        let (_, value) = unknown.options.into_iter().find(|it| stated.contains(&(place, it.0)))?;
        Some((unknown.layer, place, value))
    };
    Ok(unknowns(&puzzle.program, &puzzle.board.layers, &model)
        .into_iter()
        .filter_map(given)
        .collect())
}
