use puz_base::budget::Budget;
use puz_base::source::NoFiles;
use puz_language::puzzle::Puzzle;

use super::Routes;
use crate::ground;
use crate::lower::portfolio::at_most_one;
use crate::lower::{Engine, Route, plain_search, two_solutions};

/// Rules that look at some of the squares, or at all of them.
const VARIANTS: &[&str] = &[
    "",
    "",
    "",
    "rule \"Used\" r2c2.exits == 2",
    "rule \"Unused\" r2c3.exits == 0",
    "rule \"Given\" link(r2c2, right).line",
    "rule \"Straight\" link(r2c2, right).line == link(r2c2, left).line",
    "rule \"Apart\" link(r1c1, right).line != link(r3c3, up).line",
    "rule \"Long\" count(links where line) >= 9",
    "rule \"Passes\" r2c2 in group(r3c3, cells, links where line)",
    "rule \"Size\" count(group(r2c2, cells, links where line)) > 3",
];

/// Keeping to taut lines gives the verdict that counting gives, whatever else the rules say.
#[test]
fn taut_lines_keep_the_verdict() {
    let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::default());
    let (mut verdicts, mut recognised) = ([0; 3], 0);
    for round in 0..220 {
        let (rows, columns) = (random.usize(3..=4), random.usize(3..=4));
        let mut tokens = vec![".".to_string(); rows * columns];
        let ends = 2 * random.usize(1..=3);
        (0..ends).for_each(|end| tokens[end] = (end / 2).to_string());
        random.shuffle(&mut tokens);
        let picture: Vec<String> = tokens.chunks(columns).map(|row| row.join(" ")).collect();
        let variant = VARIANTS[round % VARIANTS.len()];
        let text = format!("use numberlink\n{variant}\nclues {{\n{}\n}}\n", picture.join("\n"));
        let puzzle = Puzzle::load("test", text.clone(), &NoFiles, &[], &budget).ok().unwrap();
        let mut model =
            ground::ground(&puzzle, &ground::Options { lemmas: true }, &budget).unwrap();
        recognised += Routes::find(&model).is_some() as usize;

        let route = Route::new(&puzzle, &model, Engine::Search, &budget).unwrap();
        let found = two_solutions(&puzzle, &model, &route, &budget).solutions;
        let mut labelled = Vec::new();
        let visit = &mut |holds: &dyn Fn(_) -> bool| {
            labelled.push(model.decode(holds));
            true
        };
        plain_search(&model, &budget).unwrap().enumerate(&[], &budget, visit).unwrap();
        assert_eq!(found.len(), labelled.len().min(2), "{text}");
        assert!(found.iter().all(|solution| labelled.contains(solution)), "{text}");
        assert!(found.len() < 2 || found[0] != found[1], "{text}");
        verdicts[found.len()] += 1;
        let from_another_side = at_most_one(&model, &budget);
        assert_eq!(from_another_side, (found.len() < 2).then_some(found), "{text}");

        // Without an answer there are no routes, so the same rules are lowered the general way.
        let answer = std::mem::take(&mut model.answer);
        let (mut general, mut count) = (plain_search(&model, &budget).unwrap(), 0);
        while general.solve(&[], &budget, None).unwrap() == crate::lower::search::Outcome::Satisfied
        {
            let changes: Vec<_> =
                answer.iter().map(|&bit| bit.negated_if(general.value(bit))).collect();
            general.add_clause(&changes).unwrap();
            count += 1;
        }
        assert_eq!(count, labelled.len(), "{text}");
    }
    assert!(
        recognised > 160 && verdicts.iter().all(|&count| count > 10),
        "{recognised} {verdicts:?}"
    );
}

/// Lines that must go round other ends make wide U-turns and nests of corners, with and without room to spare.
#[test]
fn wide_turns_keep_the_verdict() {
    let boards = [
        ". . . .\n1 2 2 1",
        ". . . . .\n1 2 . 2 1",
        ". . . . .\n. . 2 . .\n1 . 2 . 1",
        ". . . . .\n. 2 . 2 .\n1 3 . 3 1",
        "1 2 . . 2 1\n. 3 . . 3 .\n. . . . . .",
        "1 . .\n2 3 .\n. . .\n2 3 .\n1 . .",
        ". . . . .\n. . . . .\n1 2 . 2 1",
        ". . . . .\n1 . . . 1",
        "1 2 . 1 2\n. . . . .",
        "1 2 3 . .\n. . . . .\n. . . . 3\n. . . . 2\n. . . . 1",
        "1 2 3 4\n. . . 4\n. . . 3\n. . . 2\n. . . 1",
        "3 2 1\n3 . .\n2 . .\n1 . .",
    ];
    let (budget, mut verdicts) = (Budget::default(), [0; 3]);
    for board in boards.into_iter().flat_map(quarter_turns) {
        let text = format!("use numberlink\nclues {{\n{board}\n}}\n");
        let puzzle = Puzzle::load("test", text, &NoFiles, &[], &budget).ok().unwrap();
        let model = ground::ground(&puzzle, &ground::Options { lemmas: true }, &budget).unwrap();
        let route = Route::new(&puzzle, &model, Engine::Search, &budget).unwrap();
        let mut count = 0;
        let visit = &mut |_: &dyn Fn(_) -> bool| {
            count += 1;
            count < 2
        };
        plain_search(&model, &budget).unwrap().enumerate(&[], &budget, visit).unwrap();
        assert_eq!(
            two_solutions(&puzzle, &model, &route, &budget).solutions.len(),
            count,
            "{board}"
        );
        verdicts[count] += 1;
    }
    assert!(!verdicts.contains(&0), "{verdicts:?}");
}

fn quarter_turns(picture: &str) -> impl Iterator<Item = String> {
    let turn = |picture: &String| {
        let rows = Vec::from_iter(picture.lines().rev().map(|row| Vec::from_iter(row.split(' '))));
        let column = |at: usize| Vec::from_iter(rows.iter().map(|row| row[at])).join(" ");
        Some(Vec::from_iter((0..rows[0].len()).map(column)).join("\n"))
    };
    std::iter::successors(Some(picture.to_string()), turn).take(4)
}

#[test]
fn the_sweep_starts_from_the_side_that_the_ends_lean_to() {
    let budget = Budget::default();
    // The middle cells of the top, the right, the bottom and the left side.
    let sides = [2, 14, 22, 10];
    let picture = ". 1 2 1 .\n. . 2 . .\n. . . . .\n. . . . .\n. . . . .";
    for (board, side) in quarter_turns(picture).zip(sides) {
        let text = format!("use numberlink\nclues {{\n{board}\n}}\n");
        let puzzle = Puzzle::load("test", text, &NoFiles, &[], &budget).ok().unwrap();
        let model = ground::ground(&puzzle, &ground::Options { lemmas: true }, &budget).unwrap();
        let routes = Routes::find(&model).unwrap();
        assert!(sides.iter().all(|&other| !routes.is_before(other, side)), "{board}");
    }
}
