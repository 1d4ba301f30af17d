//! Formulas for whole puzzles, solved by batsat and held against brute force through the evaluator.

use puz_base::budget::Budget;
use puz_tools::export::{Format, export};

use super::choices::Choices;
use super::dimacs::Dimacs;
use super::{brute, file, load_unless_refused, setting};

/// Each answer takes a solve.
const MOST_ANSWERS: usize = 300;

/// Whether the file was fit to try. Its first formula has all its answers, and the second all
/// but one.
pub(super) fn check(text: &str) -> bool {
    let Some(puzzle) = load_unless_refused(text) else { return false };
    let write = |format| export(&puzzle, format, &Default::default(), &Budget::default());
    let Ok(first) = write(Format::Cnf) else { return false };
    let answers = brute::answers(&puzzle, true).unwrap().len();
    if answers > MOST_ANSWERS {
        return false;
    }
    let layers = puzzle.program.layers.iter().filter(|layer| layer.in_answer);
    let prefixes = Vec::from_iter(layers.map(|layer| format!("{}_", layer.name)));
    let count = |formula: &str| {
        let is_answer = |name: &str| prefixes.iter().any(|prefix| name.starts_with(prefix));
        Dimacs::read(formula).answers(is_answer).len()
    };
    assert_eq!(count(&first), answers, "{text}");
    // A lemma may read what is undefined, which only a solve sees.
    if let Ok(second) = write(Format::SecondCnf) {
        assert_eq!(count(&second), answers.saturating_sub(1), "{text}");
    }
    true
}

#[test]
fn random_files_keep_their_answers() {
    let (first, cases) = (setting("PUZ_SEED", 0), setting("PUZ_CASES", 60));
    let seeds = first..first + cases;
    let tried = seeds.filter(|&seed| check(&file::write(&mut Choices::seeded(seed)))).count();
    assert!(3 * tried as u64 > cases, "only {tried} files test anything");
}

#[test]
fn shapes_are_compared_up_to_turns_and_reflections() {
    let rules = [
        "(cells where lit).shape == [r1c1, r2c1, r2c2, r2c3].shape",
        "count(cells where lit) == 3 and (cells where lit).shape != [r1c1, r1c2, r2c1].shape",
        "(cells where lit).shape == (cells - [r2c2] where not lit).shape",
        "r1c1.lit and r3c3.lit and count(cells where lit) < 7
  every a, b in pairs(groups(cells where lit)): a.shape == b.shape",
    ];
    for rule in rules {
        assert!(
            check(&format!("grid 3 x 3\nfind lit on cells\nrule \"Shape\"\n  {rule}")),
            "{rule}"
        );
    }
    assert!(check("use double-choco\nclues {\n  # . . #\n  # . # .\n}"));
}

#[test]
fn the_second_formula_forbids_an_answer_whatever_the_helpers_are() {
    let layers = "grid 1 x 2\nfind lit on cells\nhelper spare on cells\n";
    assert!(check(&format!(
        "{layers}rule \"Both\" every c in cells: c.lit and (c.spare or r1c1.spare)"
    )));
    assert!(check("grid 1 x 1\nfind n: -5..5000\nrule \"Few\" n % 2500 == 3"));
}

#[test]
fn graphs_need_not_be_flat() {
    for grid in ["3 x 3 wrapped", "2 x 4 with diagonals", "hexagons 2", "triangles 3"] {
        let rules = "count(cells where lit) == 4 and connected(cells where lit)";
        assert!(
            check(&format!("grid {grid}\nfind lit on cells\nrule \"Joined\" {rules}")),
            "{grid}"
        );
    }
}
