//! Random rule files. `PUZ_CASES` and `PUZ_SEED` set how many are tried, and the first seed.
//! `PUZ_FILLINGS` sets about how many ways to fill its layers a file may have.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use puz_base::budget::Budget;
use puz_language::program::{Expression, ExpressionKind};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{self, ground};
use puz_solver::lower::Engine;

use super::choices::Choices;
use super::{agreement, brute, describe, file, load, load_unless_refused, setting};

const MOST_REPORTS: usize = 8;

type Write = fn(&mut Choices) -> String;

enum Verdict {
    /// It reads a value that is known to be undefined, or a number overflows.
    Refused,
    Agreed {
        answers: usize,
        engines: Vec<Engine>,
    },
}

fn judge(text: &str) -> Result<Verdict, String> {
    let attempt = || {
        let puzzle = match load(text) {
            Err(error) if file::is_refused(&error) => return Ok(Verdict::Refused),
            loaded => loaded.map_err(|error| format!("not loaded: {error}"))?,
        };
        if ground(&puzzle, &ground::Options { lemmas: true }, &Budget::default()).is_err() {
            return Ok(Verdict::Refused);
        }
        let answers = brute::answers(&puzzle, false).map_err(|failure| {
            format!("brute force fails: {}", describe(&failure, &puzzle.sources))
        })?;
        let engines = agreement::check(&puzzle, &answers)?;
        Ok(Verdict::Agreed { answers: answers.len(), engines })
    };
    catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| Err("panics: see above".into()))
}

/// The smallest file found that fails in the same way, and how it fails.
fn shrunk(write: Write, choices: Choices, complaint: &str) -> String {
    let kind = |complaint: &str| complaint.split(':').next().map(str::to_owned);
    let fails = |choices: &mut Choices| {
        judge(&write(choices)).is_err_and(|it| kind(&it) == kind(complaint))
    };
    let text = write(&mut choices.shrink(&fails));
    format!("{}\n{text}", judge(&text).err().unwrap_or_default())
}

#[test]
fn engines_agree_with_brute_force() {
    hold_against_brute_force(file::write, 3);
}

#[test]
fn engines_agree_with_brute_force_on_other_grids() {
    hold_against_brute_force(file::write_on_another_grid, 5);
}

/// At least one file in `rarest` must have a solution.
fn hold_against_brute_force(write: Write, rarest: u64) {
    let (first, cases) = (setting("PUZ_SEED", 0), setting("PUZ_CASES", 150));
    let (mut tried, mut agreed, mut solvable, mut covered, mut failed) = (0, 0, 0, 0, 0);
    for seed in first..first + cases {
        if tried > 0 && tried % 5000 == 0 {
            println!("{tried} files: {agreed} agreed, {failed} failed");
        }
        let mut choices = Choices::seeded(seed);
        tried += 1;
        match judge(&write(&mut choices)) {
            Ok(Verdict::Refused) => {}
            Ok(Verdict::Agreed { answers, engines }) => {
                agreed += 1;
                solvable += (answers > 0) as u64;
                covered += engines.contains(&Engine::Cover) as u64;
            }
            Err(complaint) => {
                println!("--- PUZ_SEED={seed} {}", shrunk(write, choices, &complaint));
                failed += 1;
                if failed == MOST_REPORTS {
                    break;
                }
            }
        }
    }
    println!("{tried} files: {agreed} agreed ({solvable} solvable, {covered} by exact cover too)");
    assert_eq!(failed, 0);
    assert!(
        cases < 100 || (rarest * solvable > cases && covered > 0),
        "too few files test anything"
    );
}

#[test]
fn pruning_loses_no_answer() {
    for seed in 0..80 {
        let text = file::write(&mut Choices::seeded(seed));
        let Some(puzzle) = load_unless_refused(&text) else { continue };
        if let Ok(answers) = brute::answers(&puzzle, false) {
            assert_eq!(brute::answers(&puzzle, true), Ok(answers), "{text}");
        }
    }
}

#[test]
fn random_files_use_every_construct() {
    fn note(expression: &Expression, used: &mut BTreeSet<String>) {
        let detail = match &expression.kind {
            ExpressionKind::Builtin(builtin, _) => format!("{builtin:?}"),
            ExpressionKind::Field(field, _) => format!("{field:?}"),
            ExpressionKind::Iterate { how, .. } => format!("{how:?}"),
            _ => String::new(),
        };
        used.extend(first_word(&detail).map(String::from));
        expression.for_each_child(|child| note(child, used));
    }
    fn first_word(text: &str) -> Option<&str> {
        text.split(|it: char| !it.is_alphabetic()).next()
    }

    let mut used = BTreeSet::new();
    for seed in 0..2000 {
        let text = file::write(&mut Choices::seeded(seed));
        let Some(Puzzle { program, .. }) = load_unless_refused(&text) else { continue };
        program.rules.iter().for_each(|rule| note(&rule.condition, &mut used));
        program.definitions.iter().for_each(|definition| note(&definition.body, &mut used));
    }
    let variants = include_str!("../language/program/builtin.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("    "));
    let builtins =
        variants.filter_map(first_word).filter(|word| word.starts_with(char::is_uppercase));
    let others =
        ["Clue", "Layer", "Carried", "Parameter", "Every", "Some", "Map", "Where", "While"];
    let unused = Vec::from_iter(builtins.chain(others).filter(|&name| !used.contains(name)));
    // These need declarations of their own, and are tested in `outlines`, `written` and the games.
    assert_eq!(unused, ["NamedCells", "Seats", "ArrowOf", "WayOfArrow", "Mover", "Opponent"]);
}
