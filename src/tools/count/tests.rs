use rustc_hash::FxHashSet;

use super::*;
use crate::solve::tests::{DOMINOES, load};

const CROSSES: &str = "find cross on cells\n";

fn listed(puzzle: &Puzzle, options: &Options) -> Vec<Solution> {
    let mut solutions = Vec::new();
    let mut keep = |solution: &Solution| {
        solutions.push(solution.clone());
        ControlFlow::Continue(())
    };
    let counted = count(puzzle, options, &Budget::default(), Some(&mut keep)).unwrap();
    assert_eq!(counted.count, solutions.len().into());
    solutions
}

/// Counts and lists, whole and in shards, with every engine of `engines`.
#[track_caller]
fn check(text: &str, engines: &[Engine], all: usize, up_to_symmetry: usize) {
    let puzzle = load(text);
    for &engine in engines {
        for (up_to_symmetry, expected) in [(false, all), (true, up_to_symmetry)] {
            let solve = solve::Options { engine, ..Default::default() };
            let whole = Options { solve, up_to_symmetry, ..Options::default() };
            let counted = count(&puzzle, &whole, &Budget::default(), None).unwrap();
            assert_eq!((counted.count, counted.complete), (expected.into(), true), "{whole:?}");
            let mut solutions = Vec::new();
            for index in 0..2 {
                let part = Options { shard: Shard { index, total: 2 }, ..whole };
                let counted = count(&puzzle, &part, &Budget::default(), None).unwrap();
                let list = listed(&puzzle, &part);
                assert_eq!(counted.count, list.len().into(), "{part:?}");
                solutions.extend(list);
            }
            let different = FxHashSet::from_iter(&solutions).len();
            assert_eq!((solutions.len(), different), (expected, expected), "{whole:?}");
        }
    }
}

const ALL: &[Engine] = &[Engine::Auto, Engine::Cover, Engine::Search];
const SEARCH: &[Engine] = &[Engine::Auto];

#[test]
fn packings() {
    check(&format!("{DOMINOES}grid 4 x 4"), ALL, 36, 9);
    check(&format!("{}grid 4 x 4", DOMINOES.replace("any", "8")), ALL, 36, 9);
    check(&format!("{DOMINOES}grid {{\n  . . . .\n  # # # .\n  # # # .\n}}"), ALL, 3, 2);
    check("use pentominoes\ngrid 3 x 20", &[Engine::Auto], 8, 2);
}

#[test]
fn queens() {
    check("use queens", ALL, 92, 12);
    check("use queens\ngrid 5 x 5", ALL, 10, 2);
}

#[test]
fn clues_and_regions_break_symmetries() {
    let crosses =
        format!("{CROSSES}clue on cells: number\nrule \"One\" count(cells where cross) == 1\n");
    let unused = "rule \"Read\" every c in cells with clue: c.clue > 0\n";
    check(&format!("{crosses}grid 3 x 3"), ALL, 9, 3);
    check(&format!("{crosses}{unused}clues {{\n  1 . .\n  . . .\n  . . .\n}}"), ALL, 9, 6);
    check(&format!("{crosses}{unused}clues {{\n  1 2 .\n  . . .\n  . . .\n}}"), ALL, 9, 9);
    let unused = "rule \"Read\" count(regions) > 0\n";
    check(&format!("{crosses}{unused}regions {{\n  a a a\n  b b b\n  c c c\n}}"), ALL, 9, 4);
}

#[test]
fn rules_break_symmetries() {
    let one_a_row = "rule \"One\" every line in rows: count(line where cross) == 1\n";
    check(&format!("{CROSSES}{one_a_row}grid 3 x 3"), ALL, 27, 10);
    check(&format!("{CROSSES}rule \"Corner\" r1c1.cross\ngrid 2 x 2"), ALL, 8, 6);
}

#[test]
fn a_rule_may_be_symmetric_without_looking_so() {
    let rule = "rule \"Not one\" (r1c1.cross or not r1c2.cross) and count(cells where cross) != 1";
    check(&format!("{CROSSES}{rule}\ngrid 1 x 2"), SEARCH, 2, 2);
    let rule = "rule \"Few\" count(cells where cross) <= 1 and not (r1c1.cross and r1c2.cross)";
    check(&format!("{CROSSES}{rule}\ngrid 3 x 3"), ALL, 10, 4);
}

#[test]
fn graphs_and_free_shapes() {
    check("find line on edges\nrule \"Loop\" loop(edges where line)\ngrid 2 x 2", SEARCH, 13, 4);
    check("find room tiling cells\ngrid 2 x 2", SEARCH, 12, 5);
}

#[test]
fn helpers_tell_no_solutions_apart() {
    let text = "helper spare on cells\nrule \"Under\" every c in cells: if c.cross: c.spare\n";
    check(&format!("{CROSSES}{text}grid 2 x 2"), SEARCH, 16, 6);
}

#[test]
fn threads_and_limits() {
    let puzzle = load(&format!("{CROSSES}rule \"Few\" count(cells where cross) <= 4\ngrid 4 x 5"));
    let mut budget = Budget::default();
    budget.threads = 3;
    for &engine in ALL {
        for (limit, expected, complete) in [
            (None, 6196u32, true),
            (Some(7000), 6196, true),
            (Some(5000), 5000, false),
            (Some(1), 1, false),
            (Some(0), 0, false),
        ] {
            let solve = solve::Options { engine, ..Default::default() };
            let options = Options { solve, limit, ..Options::default() };
            let counted = count(&puzzle, &options, &budget, None).unwrap();
            assert_eq!((counted.count, counted.complete), (expected.into(), complete));
        }
    }
}

/// A rule of the kinds that become items, over three cells that each have a cross and a digit.
fn random_rule(random: &mut fastrand::Rng) -> String {
    let number = |random: &mut fastrand::Rng| format!("r1c{}.digit", random.u8(1..=3));
    let comparison = |random: &mut fastrand::Rng| ["==", "!=", "<=", ">"][random.usize(..4)];
    let atoms: Vec<String> = (0..random.u8(1..5))
        .map(|_| match random.u8(..3) {
            0 => format!("{} {} {}", number(random), comparison(random), random.u8(1..=3)),
            1 => format!("not r1c{}.cross", random.u8(1..=3)),
            _ => format!("r1c{}.cross", random.u8(1..=3)),
        })
        .collect();
    match random.u8(..6) {
        0 => atoms.join(" or "),
        1 => format!("not ({})", atoms.join(" and ")),
        2 => format!("{} {} {}", number(random), comparison(random), number(random)),
        3 => format!(
            "distinct([r1c1.digit, r1c2.digit, {}])",
            ["2", "r1c3.digit"][random.usize(..2)]
        ),
        _ => {
            let (list, bound) = (atoms.join(", "), random.u8(..3));
            format!("count([{list}] where it) {} {bound}", comparison(random))
        }
    }
}

#[test]
fn exact_cover_and_the_search_agree_on_random_bounds() {
    let (mut random, mut held) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let mut text = format!("{CROSSES}find digit on cells: 1..3\ngrid 1 x 3\n");
        for rule in 0..random.u8(1..4) {
            text += &format!("rule \"{rule}\" {}\n", random_rule(&mut random));
        }
        let puzzle = load(&text);
        let by = |engine| {
            let solve = solve::Options { engine, ..Default::default() };
            let options = Options { solve, ..Options::default() };
            count(&puzzle, &options, &Budget::default(), None).map(|counted| counted.count)
        };
        if let Ok(count) = by(Engine::Cover) {
            assert_eq!(by(Engine::Search), Ok(count), "{text}");
            held += 1;
        }
    }
    assert!(held > 250, "exact cover held only {held} of the puzzles");
}

#[test]
fn the_remainder_of_a_wide_number_has_few_cases() {
    let puzzle =
        load("grid 1 x 1\nfind n: -200..4000\nrule \"A\" power(2, n % 4) == 4 and n < 0\n");
    let counted = count(&puzzle, &Options::default(), &Budget::default(), None).unwrap();
    assert_eq!(counted.count, 50u8.into());
}
