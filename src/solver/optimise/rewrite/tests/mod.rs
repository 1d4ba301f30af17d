//! Holds each rewrite against brute force through the evaluator, on random small boards.
//! `PUZ_CASES` sets how many boards each wording gets, and `PUZ_SEED` the first seed.

mod printed;
mod ranks;
mod rules;
mod values;

use puz_base::budget::Budget;
use puz_engine::search::Outcome;
use puz_testing::choices::Choices;
use puz_testing::{brute, load, setting};

use crate::ground::{self, ground_with};
use crate::lower::search::{self, Search};
use crate::optimise::{Optimiser, Preserves};

/// A board and the layers on it. Graphs of up to eight nodes are plain gates, so most have nine.
struct Setting {
    /// Pictures of the grid, with `/` between rows. The first has no holes.
    grids: &'static [&'static str],
    layers: &'static str,
}

const NINE_CELLS: &[&str] = &["###/###/###", "####/#.##/.##.", "#####/##.##", "###/#.#/###/..#"];
const SIX_CELLS: &[&str] = &["###/###", "###/#.#/#..", "##/##/##"];

const SHADING: Setting = Setting {
    grids: NINE_CELLS,
    layers: "find shaded on cells else false\nlet dark = cells where shaded",
};
const LINE: Setting = Setting { grids: &["#######", "###.####"], ..SHADING };
const ROOMS: Setting = Setting { grids: NINE_CELLS, layers: "find room tiling cells" };
const PACKING: Setting = Setting { grids: SIX_CELLS, layers: "find room packing cells" };
const DIGITS: Setting =
    Setting { grids: &["##/##", "###/#.."], layers: "find digit on cells: 1..4" };

/// Each `$` in a wording becomes a small number, and each `~` a comparison. Unless it starts with
/// `!`, it is also tried under `not` and `==`.
fn check(rewrite: &str, board: &Setting, wordings: &[&str]) {
    let (first, cases) = (setting("PUZ_SEED", 0), setting("PUZ_CASES", 1));
    for (wording, index) in wordings.iter().zip(0..) {
        for case in 0..cases {
            let choices = &mut Choices::seeded((first + case) * 100 + index);
            let text = file(board, wording, first + case == 0, choices);
            let made = rewrites_that_agree(&text);
            assert!(first + case > 0 || made.contains(&rewrite), "only {made:?} in\n{text}");
        }
    }
}

fn file(board: &Setting, wording: &str, is_first: bool, choices: &mut Choices) -> String {
    let grid = if is_first { board.grids[0] } else { choices.pick(board.grids) };
    let clue = |token| match token {
        '#' if wording.contains("clue") && choices.one_in(3) => choices.pick(&['1', '2', '3']),
        '#' => '.',
        other => other,
    };
    let clues: String = grid.chars().map(clue).collect();
    let mut condition = String::new();
    for letter in wording.trim_start_matches('!').chars() {
        match letter {
            '$' => condition += &choices.below(5).to_string(),
            '~' => condition += choices.pick(&["==", "!=", "<", "<=", ">", ">="]),
            _ => condition.push(letter),
        }
    }
    let contexts = ["{}", "not ({})", "({}) == (height > 2)"];
    let context = if is_first || wording.starts_with('!') { "{}" } else { choices.pick(&contexts) };
    let [grid, clues] = [grid, &clues].map(|picture| picture.replace('/', "\n  "));
    let (layers, condition) = (board.layers, context.replace("{}", &condition));
    format!(
        "clue on cells: number\ngrid {{\n  {grid}\n}}\nclues {{\n  {clues}\n}}\n{layers}\n\
         rule \"The rule\" {condition}\n"
    )
}

/// The names of the rewrites that were made, once the answers have been found to be the right ones.
#[allow(clippy::mutable_key_type, reason = "a list's lazy index takes no part in its hash")]
fn rewrites_that_agree(text: &str) -> Vec<&'static str> {
    let puzzle = load(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let (budget, options) = (Budget::default(), ground::Options { lemmas: false });
    let answers = rustc_hash::FxHashSet::from_iter(brute::answers(&puzzle, false).unwrap());
    let mut made = Vec::new();
    for needs in [Preserves::VERDICT, Preserves::SOLUTIONS, Preserves::EVERYTHING] {
        let mut optimiser = Optimiser::preserving(needs);
        let model = ground_with(&puzzle, &options, &mut optimiser, &budget)
            .unwrap_or_else(|failure| panic!("{failure:?} in\n{text}"));
        let names = Vec::from_iter(optimiser.applied().iter().map(|it| it.rewrite.name));
        if made.contains(&names) {
            continue;
        }
        let mut search = Search::new(&model, &search::Options::default(), &budget).unwrap();
        let mut unseen = answers.clone();
        while search.solve(&[], &budget, None).unwrap() == Outcome::Satisfied {
            let answer = brute::answer_of(&model.decode(&|bit| search.value(bit)), &puzzle);
            assert!(unseen.remove(&answer), "{names:?} let {answer:?} through in\n{text}");
            search.exclude_answer();
        }
        assert!(unseen.is_empty(), "{names:?} lose {} answers in\n{text}", unseen.len());
        made.push(names);
    }
    made.concat()
}

/// The like, against the search on the rules as they were written.
#[allow(clippy::mutable_key_type, reason = "a list's lazy index takes no part in its hash")]
fn rewrites_that_agree_with_search(text: &str) -> Vec<&'static str> {
    let puzzle = load(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let (budget, options) = (Budget::default(), ground::Options { lemmas: false });
    let evaluator = puz_language::eval::Evaluator::new(&puzzle.program, &puzzle.board, &budget);
    let mut optimisers = [Optimiser::preserving(Preserves::VERDICT), Optimiser::off()];
    let [with, without] = optimisers.each_mut().map(|optimiser| {
        let model = ground_with(&puzzle, &options, optimiser, &budget).unwrap();
        let mut search = Search::new(&model, &search::Options::default(), &budget).unwrap();
        let mut answers = rustc_hash::FxHashSet::default();
        while answers.len() < 200 && search.solve(&[], &budget, None).unwrap() == Outcome::Satisfied
        {
            let solution = model.decode(&|bit| search.value(bit));
            assert_eq!(evaluator.with_solution(&solution).broken_rules().unwrap(), [], "{text}");
            assert!(answers.insert(brute::answer_of(&solution, &puzzle)), "twice in\n{text}");
            search.exclude_answer();
        }
        answers.len()
    });
    assert_eq!(with, without, "{text}");
    optimisers[0].applied().iter().map(|it| it.rewrite.name).collect()
}

#[test]
fn rewrites_hold_on_other_grids() {
    let shading = [
        "count(groups(dark)) == 1",
        "every g in groups(dark): count(g) == 2",
        "every c in cells: count(group(c, cells where shaded == c.shaded)) > 2",
        "every g in groups(dark): count(g where in first(cells).neighbours) == 1 and count(g) < 7",
    ];
    let grids = ["triangles 3", "3 x 3 wrapped", "3 x 3 with diagonals", "hexagons 2"];
    for (grid, condition) in grids.into_iter().flat_map(|grid| shading.map(|it| (grid, it))) {
        rewrites_that_agree(&format!("grid {grid}\n{}\nrule \"It\" {condition}\n", SHADING.layers));
    }
    for (grid, condition) in [
        ("hexagons 2", "count(r) in 2..3"),
        ("2 x 3 wrapped across", "count(r) == r.height * r.width"),
        ("2 x 2 with diagonals", "count(r) == r.height * r.width"),
    ] {
        let rule = format!("rule \"It\" every r in room: {condition}");
        rewrites_that_agree(&format!("grid {grid}\n{}\n{rule}\n", ROOMS.layers));
    }
}
