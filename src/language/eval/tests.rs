use puz_base::budget::Budget;
use puz_base::source::{Failure, NoFiles};

use super::{Breach, Evaluator, Pattern};
use crate::board::{Filling, Part, Place, Solution, Value};
use crate::puzzle::Puzzle;

/// Three rows and four columns, with a hole at r2c2.
const BOARD: &str = "
grid {
  # # # #
  # . # #
  # # # #
}
regions {
  A A B B
  A . B B
  . C C C
}
clue on cells: \"{runs: numbers}\" | \"x\" as cross
clues {
  1,? . . x
  .   . . .
  2,3 . . .
}
param unset
find shaded on first(rows)
rule \"All is read\" count(regions) + count(cells with clue) > 0
";

fn load(text: &str) -> Result<Puzzle, Failure> {
    Puzzle::load("", text.into(), &NoFiles, &[], &Budget::default()).map_err(|(_, failure)| failure)
}

/// What goes wrong when the board is required to meet a condition.
fn complaint(condition: &str) -> Option<String> {
    match load(&format!("{BOARD}require \"It holds\" {condition}")).err()? {
        Failure::Invalid(errors) => Some(errors[0].message.clone()),
        Failure::Stopped(stop) => panic!("{stop:?}"),
    }
}

fn all_hold(conditions: &[&str]) {
    for condition in conditions {
        assert_eq!(complaint(condition), None, "{condition}");
    }
}

#[test]
fn numbers() {
    all_hold(&[
        "[7 / 2, -7 / 2, 7 / -2, -7 / -2] == [3, -4, -4, 3]",
        "[7 % 3, -7 % 3, 7 % -3] == [1, 2, -2]",
        "[power(2, 10), power(-1, 1000000000001), power(0, 0), abs(-3)] == [1024, -1, 1, 3]",
        "[sum([]), product([]), min(4, 2), max([1, 5, 2])] == [0, 1, 2, 5]",
        "3..1 == [] and 5 in 1..1000000000000000000",
    ]);
}

#[test]
fn lists() {
    all_hold(&[
        "[1, 2, 1, 3] - [1] == [2, 3] and unique([2, 1, 2]) == [2, 1]",
        "first([1, 2], 5) == [1, 2] and first([1, 2], -1) == []",
        "after([1, 2, 1], 1) == [2, 1] and after([1], 2) == [] and position([5, 6, 6], 6) == 2",
        "between([1, 2, 3, 4], 4, 1) == [2, 3] and between([1, 2, 1, 3, 1], 1, 1) == [2]",
        "between([1, 2, 3], 1, 1) == [] and between([1, 1], 1, 1) == [] and between([], 1, 1) == []",
        "stretches([1, 2, 3], 2) == [[1, 2], [2, 3]] and stretches([1], 2) == []",
        "pairs([1, 2, 3]) == [[1, 2], [1, 3], [2, 3]] and zip([1, 2], [3]) == [[1, 3]]",
        "subsets([4, 5]) == [[4], [5], [4, 5]]",
        "split([1, 2, 3], [0, 0, 1]) == [[1, 2], [3]]",
        "blocks([true, true, false, true]) == [2, 1]",
        "([1, 5, 2] while it < 3) == [1] and ([1, 5, 2] where it < 3) == [1, 2]",
        "every a, b in [[1, 2]]: a == 1 and b == 2",
        "distinct(1..100) and not distinct((1..100) + [70])",
    ]);
}

#[test]
fn geometry() {
    all_hold(&[
        "[count(cells), count(links), count(edges), count(vertices), count(sides)] == [11, 13, 31, 20, 14]",
        "rows[2] == [r2c1, r2c3, r2c4] and ray(r2c4, left) == [r2c3]",
        "r1c2.neighbours == [r1c1, r1c3] and r1c1.touching == [r1c2, r2c1]",
        "sides[6].cells == [r3c2, r1c2] and sides[6].way == up and sides[6].row == 4",
        "edge(r1c1, right).cells == [r1c1, r1c2] and edge(r1c1, right).way == down",
        "link(r1c1, right).way == right and link(r1c2, down) not in links",
        "link(r1c3, right).neighbours == [link(r1c2, right), link(r1c3, down), link(r1c4, down)]",
        "count(edge(r1c3, down).neighbours) == 6 and count(first(vertices).edges) == 2",
        "r2c3.region == [r1c3, r1c4, r2c3, r2c4] and r3c1.region == []",
        "turn(up) == right and r3c1 - r1c2 == offset(2, -1) and mirror(r1c1, cells) == r3c4",
        "windows(2, 2) == [regions[2], [r2c3, r2c4, r3c3, r3c4]] and windows(0, 1) == []",
        "count(lines(3)) == 9 and count(lines(1)) == 11 and count(polyominoes(2)) == 13",
        "count(polyominoes(10)) == 11 and polyominoes(12) == []",
        "polyominoes(2, regions[1] + [r2c2]) == [[r1c1, r1c2], [r1c1, r2c1]]",
        "runs([r1c1, r1c2, r2c1]) == [[r1c1, r1c2], [r2c1], [r1c1, r2c1], [r1c2]]",
        "count(placements(regions[1], false, false)) == 3",
        "regions[1].shape == [r3c4, r3c3, r2c4].shape and regions[3].width == 3",
    ]);
}

#[test]
fn graphs() {
    all_hold(&[
        "connected(cells) and connected([]) and not connected(columns[2])",
        "connected(columns[2], [[r1c2, r3c2]]) and not connected([r1c1, r1c3], links)",
        "groups(cells - columns[3]) == [[r1c1, r1c2, r2c1, r3c1, r3c2], columns[4]]",
        "group(r1c1, columns[2]) == [] and group([r3c2, r1c2], columns[2]) == columns[2]",
        "loop(r1c1.edges) and not loop(r1c1.edges + r1c4.edges) and not loop([])",
        "not loop(r1c2.edges + r2c3.edges) and not loop([[r1c1, r1c2], [r1c2, r1c1]])",
        "path(steps(rows[1])) and not path(r1c1.edges) and not path(r1c3.links)",
        "acyclic(r1c3.links) and not acyclic(links)",
    ]);
}

#[test]
fn undefined_values() {
    all_hold(&[
        "unset is not given and (1 / 0) is not given and min([]) is not given",
        "count(r1c1.runs) == 2 and r1c1.runs[2] is not given and sum(r1c1.runs) is not given",
        "r1c4.cross and not r1c1.cross and r1c4 has clue and not r1c4 has runs",
        "true or 1 / 0 == 1",
    ]);
    for (condition, message) in [
        ("count(r1c2.runs) == 1", "there is no `runs` at r1c2"),
        ("not 1 / 0 == 1", "this divides by zero"),
        ("power(2, 63) > 0", "this number is too large"),
        ("cell(1000000000000, 1) in cells", "this is too far from the board"),
        ("count(subsets(edges)) > 0", "this list would be past the limit of 10 million items"),
        ("count(pairs(1..5000)) > 0", "this list would be past the limit of 10 million items"),
    ] {
        assert_eq!(complaint(condition).as_deref(), Some(message));
    }
}

#[test]
fn patterns() {
    let symbols = ["tree".to_owned()];
    for (pattern, fitting, misfitting) in [
        ("", &[][..], &[1][..]),
        ("0* 1{2} 0+ [2-4 7]?", &[1, 1, 0, 3], &[1, 1, 3]),
        ("(1 | 2 2)*", &[2, 2, 1], &[2, 1]),
        ("[^0]{2,3} .", &[5, -1, 0], &[1, 1, 1, 1, 1]),
        ("(1 2?){2,}", &[1, 1, 2, 1], &[1, 2]),
        ("1{0} -2 | tree", &[-2], &[1, -2]),
    ] {
        let matches = |items: &[i64]| {
            let items = Vec::from_iter(items.iter().copied().map(Value::Number));
            Pattern::parse(pattern, &symbols).unwrap().matches(&items)
        };
        assert!(matches(fitting) && !matches(misfitting), "{pattern}");
    }
    let deep = "(".repeat(100_000);
    for faulty in [
        "(1",
        "1)",
        "[1",
        "*",
        "1**",
        "3-1",
        "1{2,1}",
        "tre",
        "(){99999999999}",
        "(.{99}){99}",
        &deep,
    ] {
        assert!(Pattern::parse(faulty, &symbols).is_err(), "{faulty}");
    }
}

/// The sentence or problem of each breach, and the places reached.
fn breaches(text: &str, filling: Filling) -> Vec<String> {
    let puzzle = load(text).unwrap();
    let solution = Solution { layers: vec![filling] };
    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, &Budget::default());
    let broken = evaluator.with_solution(&solution).broken_rules().unwrap();
    let describe = |broken: &super::Broken| {
        let what = match broken.breach {
            Breach::Rule { rule, .. } => &puzzle.program.rules[rule.index()].sentence,
            Breach::Layer { problem, .. } => problem,
        };
        broken.flat_places().iter().fold(what.to_owned(), |text, place| format!("{text} {place}"))
    };
    broken.iter().map(describe).collect()
}

#[test]
fn broken_rules_name_their_places() {
    let text = "grid 1 x 3\nfind digit on cells: 0..2
rule \"Rising\" every a, b in steps(cells): a.digit < b.digit
rule \"Divides\" every c in cells: 2 / c.digit > 0
rule \"Undefined is false\" not 2 / r1c3.digit == 0
lemma \"Never asked\" false";
    let digits = |digits: [i64; 3]| Filling::Values(digits.map(Value::Number).into());
    assert_eq!(breaches(text, digits([1, 2, 0])), ["Rising r1c2 r1c3", "Divides r1c3"]);
    assert_eq!(breaches(text, digits([1, 3, 0])), ["a value is not one that the layer takes r1c2"]);
}

#[test]
fn tilings_must_be_valid() {
    let part = |columns: &&[usize]| {
        let cells = columns.iter().map(|&column| Place::cell(0, column)).collect();
        Part { cells, piece: Some(0), carried: Vec::new() }
    };
    let pieces = "using pieces(true, true)\npiece A x 2 { # }";
    for (declaration, parts, problem) in [
        ("tiling cells", &[&[0, 1][..]][..], "a cell is in no part r1c3"),
        ("tiling cells", &[&[0, 1], &[1, 2]], "two parts overlap r1c2"),
        ("packing cells", &[&[0, 2]], "a part is not connected r1c1 r1c3"),
        ("packing cells using rectangles", &[&[0, 2]], "a part is not a rectangle r1c1 r1c3"),
        ("packing cells using lines(2)", &[&[1]], "a part has none of the allowed shapes r1c2"),
        (
            &format!("packing cells {pieces}"),
            &[&[0, 1]],
            "a part is not one of the pieces r1c1 r1c2",
        ),
        (&format!("packing cells {pieces}"), &[&[0]], "a piece is not used as often as it says"),
    ] {
        let filling = Filling::Parts(parts.iter().map(part).collect());
        assert_eq!(breaches(&format!("grid 1 x 3\nfind room {declaration}"), filling), [problem]);
    }
}

#[test]
fn a_move_is_judged_without_listing_the_cells() {
    let puzzle = load("grid 1000 x 1000\nplayers X, O\nmove c in cells where empty\nwin \"Corner\" r1c1.owner == mover").unwrap();
    let game = puzzle.program.game.as_ref().unwrap();
    let mut position = Evaluator::new(&puzzle.program, &puzzle.board, &Budget::default())
        .with_position(vec![game.nobody; 1_000_000], game.players[0]);
    for index in 0..20_000 {
        let cell = Value::Place(Place::cell(index / 1000, index % 1000));
        assert!(position.contains(game.placing(&puzzle.program).unwrap().cells, &cell).unwrap());
        position.set_owner(index, game.players[0]);
        assert!(!position.contains(game.placing(&puzzle.program).unwrap().cells, &cell).unwrap());
    }
    assert_eq!(position.holds(&game.outcomes[0].condition, &[]), Ok(true));
    position.set_mover(game.players[1]);
    assert_eq!(position.holds(&game.outcomes[0].condition, &[]), Ok(false));
}

/// Lists of any length take the columns here, and none does in the walk that they are held against.
#[test]
fn columns_change_no_value_and_no_error() {
    let tests = [
        "a.row == b.row and a != b or abs(a.column - b.column) + abs(a.row - b.row) <= 1",
        "max(abs(a.row - b.row), a.column - b.column) < 2 and not min(a.row, b.row) > 1",
        "b in a.touching or a in b.neighbours or b.row in a.row..a.column",
        "a.runs == b.runs or a.region != b.region",
        "a has runs and b has runs and a.runs != b.runs and a.row in b.runs",
        "b.row in a.runs or (a.runs == b.runs) is given",
        "a.shaded == b.shaded or a.column < b.column and b.shaded",
        "6 / (a.row - 1) > b.row or a.column + 9223372036854775800 > b.column + 3 * a.row",
        "a.row + power(2, 29) + power(2, 29) > b.row + power(2, 29) - a.column",
        "near(a, b) and not near(b + right, a) or gap(b, a) == gap(a, r1c1)",
        "let d = b + down: d in flatten(rows + columns) - [a] and a.row < d.row",
        "b in flatten(rows + columns - [rows[a.row]]) and (some c in cells: near(c, b) and c != a)",
        "(some c in b.neighbours: c in a.region) or every c in b.touching: c.row > a.column",
        "some c in a.region, d in c.neighbours: d in b.region and d.shaded",
        "(some n in 1..b.row: n == a.column) or every n in 1..a.row: 6 / (2 - n) > b.column",
        "some c in [b + right, b + down]: c.shaded != a.shaded and c in ray(a, right)",
    ];
    let loops = [
        "((cells where (let b = it: TEST)) for a in cells)",
        "((some b in cells: TEST) for a in cells)",
        "((every b in cells: TEST) for a in cells)",
        "(pairs(cells) where (let a = it[1]: let b = it[2]: TEST))",
        "[every a, b in pairs(cells): TEST]",
        "[some a, b in pairs(cells with clue): TEST]",
    ];
    let words = "let gap(p, q) = abs(p.row - q.row)\nlet near(p, q) = gap(p, q) < 2 and p.column <= q.column";
    let shaded = Filling::Values([true, false, false, true].map(Value::Truth).to_vec());
    let solution = Solution { layers: vec![shaded] };
    for (test, whole) in tests.iter().flat_map(|test| loops.map(|whole| (test, whole))) {
        let list = whole.replace("TEST", test);
        let puzzle = load(&format!("{BOARD}{words}\nrule \"It\" {list} is given")).unwrap();
        let rule = &puzzle.program.rules.last().unwrap().condition;
        let crate::program::ExpressionKind::IsGiven(list) = &rule.kind else { panic!("{rule:?}") };
        let bare = Evaluator::new(&puzzle.program, &puzzle.board, &Budget::default());
        for evaluator in [&bare, &bare.with_solution(&solution)] {
            let [by_columns, plainly] = [1, usize::MAX].map(|long_list| {
                let mut walk = super::walk::Walk::new(evaluator, &[]);
                walk.long_list = long_list;
                walk.value(list).map_err(|fault| format!("{fault:?}"))
            });
            assert_eq!(by_columns, plainly, "{whole} with {test}");
        }
    }
}
