//! Compares what each engine counts, lists and solves with the answers that brute force found.

use std::ops::ControlFlow;
use std::time::Duration;

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_engine::Shard;
use puz_language::board::Solution;
use puz_language::program::Role;
use puz_language::puzzle::Puzzle;
use puz_solver::lower::Engine;
use puz_tools::count::{self, count};
use puz_tools::lemmas::Lemmas;
use puz_tools::solve::{self, Status, solve};

use super::brute::answer_of;
use super::describe;

/// Only so that a hang fails its test.
const PATIENCE: Duration = Duration::from_secs(120);

/// The engines that ran, or how one of them differs from `answers`.
pub fn check(puzzle: &Puzzle, answers: &[Solution]) -> Result<Vec<Engine>, String> {
    let has_lemmas = puzzle.program.rules.iter().any(|rule| rule.role == Role::Lemma);
    let mut ran = Vec::new();
    for engine in [Engine::Search, Engine::Cover, Engine::Auto] {
        for &lemmas in &[Lemmas::Proved, Lemmas::Omitted][..1 + usize::from(has_lemmas)] {
            let name = format!("{} with lemmas {lemmas:?}", engine.name());
            let options = solve::Options { engine, lemmas, ..Default::default() };
            match difference(puzzle, options, answers) {
                Ok(None) => ran.push(engine),
                Ok(Some(difference)) => return Err(format!("{name}: {difference}")),
                // Exact cover refuses the rules that it can't hold.
                Err(Failure::Invalid(_)) if engine == Engine::Cover => {}
                Err(failure) => {
                    return Err(format!("{name} fails: {}", describe(&failure, &puzzle.sources)));
                }
            }
        }
    }
    Ok(ran)
}

fn difference(
    puzzle: &Puzzle,
    options: solve::Options,
    answers: &[Solution],
) -> Result<Option<String>, Failure> {
    let budget = Budget::default().within(PATIENCE);
    let counting = count::Options { solve: options, ..Default::default() };
    let counted = count(puzzle, &counting, &budget, None)?;
    if !counted.complete || counted.count != answers.len().into() {
        return Ok(Some(format!(
            "counts {}, but brute force finds {}",
            counted.count,
            answers.len()
        )));
    }

    if options.engine == Engine::Auto {
        let half = |index| {
            let options = count::Options { shard: Shard { index, total: 2 }, ..counting };
            count(puzzle, &options, &budget, None).map(|counted| counted.count)
        };
        if half(0)? + half(1)? != counted.count {
            return Ok(Some("counts shards that don't add up".into()));
        }
    }

    // A list's index is built lazily, but takes no part in its hash.
    #[allow(clippy::mutable_key_type)]
    let mut unlisted = rustc_hash::FxHashSet::from_iter(answers);
    let mut is_stray = false;
    let mut listener = |solution: &Solution| {
        is_stray |= !unlisted.remove(&answer_of(solution, puzzle));
        ControlFlow::Continue(())
    };
    count(puzzle, &counting, &budget, Some(&mut listener))?;
    if is_stray || !unlisted.is_empty() {
        return Ok(Some("lists other solutions than brute force finds".into()));
    }

    let solved = solve(puzzle, &options, &budget)?;
    let status = [Status::None, Status::Unique, Status::Multiple][answers.len().min(2)];
    let mut shown = Vec::from_iter(solved.solutions.iter().map(|it| answer_of(it, puzzle)));
    shown.dedup();
    let is_right = solved.status == status
        && shown.len() == answers.len().min(2)
        && shown.iter().all(|it| answers.contains(it));
    Ok((!is_right).then(|| {
        format!("solves it as {:?}, but brute force finds {}", solved.status, answers.len())
    }))
}
