//! Finds the symmetries of a puzzle: the motions that map every solution onto a solution.
//!
//! Most often the constraints plainly map onto each other. But a rule may read the board in one
//! direction and still mean the same in the other, so in doubt the solutions decide. A motion
//! renames the values that stand for directions. If it is a symmetry only under a renaming that
//! nothing in the file accounts for, the count is refused rather than guessed.

use puz_base::budget::{Budget, Stop};
use puz_base::source::{Diagnostic, Failure};
use puz_language::board::Value;
use puz_language::program::{Builtin, ExpressionKind, Role};
use puz_language::puzzle::Puzzle;
use puz_solver::lower::plain_search;
use puz_solver::lower::search::Outcome;
use puz_solver::model::{Bit, Model};
use rustc_hash::FxHashSet;

use super::Symmetry;
use super::motion::Motion;
use super::renaming::{self, Renaming};
use super::signature::Signatures;

/// Every renaming of this many symbols is tried.
const MOST_PERMUTED: usize = 6;

/// The symmetries of the puzzle, without the identity.
pub fn group<'a>(
    puzzle: &'a Puzzle,
    model: &Model,
    budget: &Budget,
) -> Result<Vec<Symmetry<'a>>, Failure> {
    let motions = Motion::of_board(&puzzle.board).ok_or_else(|| {
        let message =
            format!("{} has no turns or reflections of its own", puzzle.board.description());
        Diagnostic::new(message).hint("count without `--up-to-symmetry`")
    })?;
    let layers = &puzzle.program.layers;
    // By layer, and then by motion.
    let mut proposals = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        proposals.push(match layer.in_answer {
            true => renaming::proposals(puzzle, index, &motions, budget)?,
            false => vec![Vec::new(); motions.len()],
        });
    }
    let make = |motion: Motion<'a>, renamings: Vec<Renaming>| {
        let keeps_clues = motion.keeps_clues(&puzzle.board, &renamings);
        keeps_clues.then(|| Symmetry::new(puzzle, model, motion, renamings)).flatten()
    };
    let proposed = |at: usize| combinations(proposals.iter().map(|layer| &layer[at][..]));

    let mut signatures = Signatures::new(puzzle, model);
    let original = signatures.of(None, budget)?;
    let (mut group, mut doubtful) = (Vec::new(), Vec::new());
    for (at, &motion) in motions.iter().enumerate() {
        for symmetry in proposed(at).into_iter().filter_map(|renamings| make(motion, renamings)) {
            let is_plain = signatures.of(Some(&symmetry), budget)? == original;
            if is_plain { &mut group } else { &mut doubtful }.push(symmetry);
        }
    }
    let mut failed: Vec<Motion> = doubtful.iter().map(|symmetry| symmetry.motion).collect();
    group.append(&mut confirm(doubtful, model, budget)?);
    failed.retain(|&motion| group.iter().all(|symmetry| symmetry.motion != motion));

    // Rules may treat values as directions and never name one, as in "no east before a west".
    for layer in (0..layers.len()).filter(|&layer| may_hide_directions(puzzle, layer)) {
        let values = renaming::values_of(puzzle, layer);
        let mut guesses = Vec::new();
        for (at, &motion) in motions.iter().enumerate() {
            if !failed.contains(&motion) || !proposals[layer][at].is_empty() {
                continue;
            } else if values.len() > MOST_PERMUTED {
                return Err(renaming::refusal(puzzle, layer).into());
            }
            for images in permutations(values.len()).into_iter().skip(1) {
                budget.check()?;
                let mut renamings = proposed(at).swap_remove(0);
                renamings[layer] = renaming::by_positions(&values, &images);
                guesses.extend(make(motion, renamings));
            }
        }
        let mut found = confirm(guesses, model, budget)?;
        // One swap may as well be of two colours. Only directions change in several ways.
        if let Some(first) = found.first()
            && found.iter().all(|other| other.renamings[layer] == first.renamings[layer])
        {
            return Err(renaming::refusal(puzzle, layer).into());
        }
        group.append(&mut found);
    }
    match group.iter().find_map(Symmetry::renamed_layer) {
        Some(layer) if !is_group(&group, model, budget)? => {
            Err(renaming::refusal(puzzle, layer).into())
        }
        _ => Ok(group),
    }
}

/// Symbols may, and so may yes and no unless the rules single out some cell or line, which is then
/// the likelier reason why a motion fails. Numbers are taken for numbers.
fn may_hide_directions(puzzle: &Puzzle, layer: usize) -> bool {
    let program = &puzzle.program;
    let mut rules = program.rules.iter().filter(|rule| rule.role == Role::Rule);
    program.layers[layer].in_answer
        && match renaming::values_of(puzzle, layer).first() {
            Some(Value::Symbol(_)) => true,
            Some(Value::Truth(_)) => {
                rules.all(|rule| program.find_inside(&rule.condition, singles_out).is_none())
            }
            _ => false,
        }
}

/// Whether it names the same cell or item wherever it stands, as `r1c1` and `rows[1]` do.
fn singles_out(kind: &ExpressionKind) -> bool {
    let ExpressionKind::Builtin(Builtin::Cell | Builtin::Index, arguments) = kind else {
        return false;
    };
    let mut pending = Vec::from_iter(arguments);
    while let Some(part) = pending.pop() {
        if matches!(part.kind, ExpressionKind::Local(_)) {
            return false;
        }
        part.for_each_child(|child| pending.push(child));
    }
    true
}

/// Each way to take one renaming for each layer. A layer that is offered none keeps its values.
fn combinations<'a>(offers: impl Iterator<Item = &'a [Renaming]>) -> Vec<Vec<Renaming>> {
    offers.fold(vec![Vec::new()], |so_far, offered| {
        let offered = if offered.is_empty() { &[Renaming::new()] } else { offered };
        let longer = |start: &Vec<Renaming>| {
            Vec::from_iter(offered.iter().map(|it| start.iter().chain([it]).cloned().collect()))
        };
        so_far.iter().flat_map(longer).collect()
    })
}

/// Every order of the positions, the plain one first.
fn permutations(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |shorter, last| {
        let insertions = |order: &Vec<usize>| {
            Vec::from_iter(
                (0..=last).rev().map(|at| [&order[..at], &[last], &order[at..]].concat()),
            )
        };
        shorter.iter().flat_map(insertions).collect()
    })
}

/// Keeps those that map each solution onto a solution.
fn confirm<'a>(
    mut doubtful: Vec<Symmetry<'a>>,
    model: &Model,
    budget: &Budget,
) -> Result<Vec<Symmetry<'a>>, Stop> {
    if doubtful.is_empty() {
        return Ok(doubtful);
    }
    let mut judge = plain_search(model, budget)?;
    let mut stop = None;
    plain_search(model, budget)?.enumerate(&[], budget, &mut |holds| {
        doubtful.retain(|symmetry| {
            let moved = |&bit: &Bit| symmetry.image(bit).negated_if(!holds(bit));
            let image: Vec<Bit> = model.answer.iter().map(moved).collect();
            let outcome = judge.solve(&image, budget, None);
            stop = stop.or(outcome.err());
            outcome == Ok(Outcome::Satisfied)
        });
        stop.is_none() && !doubtful.is_empty()
    })?;
    stop.map_or(Ok(doubtful), Err)
}

/// Whether no motion has two renamings, and any two symmetries in a row make a third, or none.
fn is_group(symmetries: &[Symmetry], model: &Model, budget: &Budget) -> Result<bool, Stop> {
    let moved = |symmetry: &Symmetry, bits: &[Bit]| {
        Vec::from_iter(bits.iter().map(|&bit| symmetry.image(bit)))
    };
    let mut members = FxHashSet::from_iter(symmetries.iter().map(|it| moved(it, &model.answer)));
    members.insert(model.answer.clone());
    for (at, one) in symmetries.iter().enumerate() {
        budget.check()?;
        if symmetries[..at].iter().any(|other| other.motion == one.motion)
            || members.iter().any(|other| !members.contains(&moved(one, other)))
        {
            return Ok(false);
        }
    }
    Ok(true)
}
