use super::load_with;

/// What each case is checked with, beside its own text.
const FOLDER: [(&str, &str); 5] = [
    (
        "genre",
        "param stars = 1\nparam value(c) = c.digit\nlet white = cells without clue\n\
         clue on cells: 0..9 | \"{size}x\"\nfind digit on cells: 1..9\nfind shaded on cells\n\
         find line on links\nhelper spare on cells\nmark cage(total, area)\n\
         rule \"No digit repeats in a row\" every row in rows: distinct(row.digit)",
    ),
    ("one", "use \"genre.puz\"\nstars = 2"),
    ("other", "use \"genre.puz\"\nstars = 3"),
    ("loop", "use \"main.puz\""),
    ("main", ""),
];

/// Each case, and under it what is said of it. `header` is a first line that isn't shown.
fn report(header: &str, cases: &[&str]) -> String {
    let one = |case: &&str| {
        let errors = load_with(&format!("{header}{case}"), &FOLDER, &[]).err();
        let shown: String =
            case.lines().map(|line| format!("| {}\n", line.replace('\0', "\\0"))).collect();
        shown + &errors.unwrap_or_else(|| panic!("accepted: {case}"))
    };
    cases.iter().map(one).collect::<Vec<_>>().join("\n")
}

#[test]
fn boards() {
    let cases = [
        "use sudokku",
        "use rules.puz",
        "use \"sudoku\"",
        "use \"loop.puz\"",
        "use",
        "  grid 4 x 4\nuse sudoku",
        "use sudoku\n  grid 4 x 4",
        "grid 4",
        "grid 4 by 4",
        "grid = 4",
        "gird 4 x 4",
        "grid 4 x 4\ngrid 5 x 5",
        "clues { 1 }\nclues {\n  2\n}",
        "clues {\n  1 .\nregions {\n  A A\n}\ntitle Untitled",
        "cleus {\n1 .\n}",
        "clue {\n  1\n}",
        "clues above { 1 }",
        "clues sides { 1 }",
        "1 . 3\n}",
        "# A comment",
        "title \"Open",
        "piece { # }",
        "piece A x { # }",
        "regions 3 x 3",
        "alphabet = ABC",
        "cage 3: r1c1\ncage 4: r1c2",
        "use sudoku\ncgae 3: r1c1",
        "use sudoku\ncage 3 r1c1 r1c2",
        "use sudoku\ncage 3: r1c1 r12",
        "use sudoku\ncage three: r1c1",
        "use sudoku\ncage 99999999999999999999: r1c1",
        "use sudoku\ndigit = 3",
        "use sudoku\nlet digits = 1..4",
        "moves: r1c1",
        "\0ACROSS&DOWN",
    ];
    insta::assert_snapshot!(report("", &cases));
}

#[test]
fn syntax() {
    let cases = [
        "rule \"A\" 1 = 1",
        "rule \"A\" true && false",
        "rule \"A\" !true",
        "rule \"A\" 1 ≠ 2",
        "rule \"A\" 1.5 > 1",
        "rule \"A\" 1 != 2 != 3",
        "rule \"A\" 1 is 1",
        "rule \"A\" every c in cells c.shaded",
        "rule \"A\"\n  every c in cells\n    c.shaded",
        "rule \"A\" every c of cells: true",
        "rule \"A\" all c in cells: true",
        "rule \"A\" if true then 1",
        "rule \"A\" if true: 1 else 2",
        "rule \"A\" count(cells > 1",
        "rule \"A\" count(cells]",
        "rule \"A\" count(cells))",
        "rule \"A\" count (cells) > 1",
        "rule \"A\" cells.count() > 1",
        "rule \"A\" count([c for c in cells]) > 1",
        "rule \"A\" count(c for c in cells if true) > 1",
        "rule \"A\" distinct(cells with a + cells with b)",
        "rule \"A\"\n  1 +",
        "rule \"A\"\nevery c in cells: true",
        "rule every c in cells: true",
        "rule 'A' true",
        "rule \"A\" true\n  false",
        "rule \"A\"\n  if true:\n  false",
        "rule \"A\"\n  if true:\n      true\n    false",
        "rule \"A\"\n  some c in cells: true\n  or false",
        "rule \"A\"\n  true\n  true\n  or false",
        "rule \"A\"\n  if true: true and\n  false",
        "rule \"A\"\n  1 == 1\n    -1 == 0",
        "rule \"A\" 2n == 4",
        "let some = 1",
        "let r1c1 = 1",
        "let x == 1",
        "find digit: 1..9 on cells",
        "find digit in cells",
        "clue on faces: 0..4",
        "clue on cells: \"{size\"",
        "clue on cells: \"{}\" | \"a\"",
        "clue on cells: \"a b\"",
        "clue on cells: \"{a: 1..}\"",
        "mark white-dot(pair)",
        "mark dot(pair: cels)",
        "mark dot(pair)\n  distinct(pair)",
        "mark move(pair)",
        "draw red",
        "draw circle red blue",
        "show digit circle",
    ];
    insta::assert_snapshot!(report("", &cases));
}

#[test]
fn names_and_types() {
    let cases = [
        "rule \"A\" every c in cels: c.shaded\nrule \"B\" every c in cells: c.shadde",
        "rule \"A\" len(cells) > 1",
        "rule \"A\" count(digit) > 1",
        "rule \"A\" count > 1",
        "rule \"A\" rows(1) == rows(2)",
        "rule \"A\" distinct(rows where shaded)",
        "rule \"A\" distinct(rows with clue)",
        "rule \"A\" distinct(cells where line)",
        "rule \"A\" distinct(cells where size)",
        "rule \"A\" distinct(edges where it.clue == 1)",
        "rule \"A\" cells.shaded",
        "rule \"A\" count(cells.shaded) == 2",
        "rule \"A\" sum(cells.shaded) == 2",
        "rule \"A\" sum(cells) == 2",
        "rule \"A\" cells.digit == 2",
        "rule \"A\" r1c1 == 2",
        "rule \"A\" r1c1 + r1c2 == 2",
        "rule \"A\" distinct(cells + r1c1)",
        "rule \"A\" distinct([1, true])",
        "rule \"A\" distinct(1, 2)",
        "rule \"A\" connected(cells.shaded)",
        "rule \"A\" connected(cells, edges)",
        "rule \"A\" loop(cells)",
        "rule \"A\" every n in 9: true",
        "rule \"A\" every a, b in cells: true",
        "rule \"A\" every c in cells: some c in cells: true",
        "rule \"A\" (if true then 1 else up) == 1",
        "rule \"A\" value(r1c1, 2) == 1",
        "rule \"A\" value(3) == 1",
        "rule \"A\" last(3) == 1",
        "rule \"A\" distinct(marks(cage).totl)",
        "rule \"A\" mover == mover",
        "rule \"A\" r1c1.carried == 1",
        "let unused(c) = c.digt",
        "let c.odd = c.digit + true\nrule \"A\" distinct(cells where odd)",
        "let a = b\nlet b = a",
        "let white = cells",
        "find size on cells",
        "star = 2",
        "stars = true",
        "stars: r1c1",
        "white = cells",
        "value = 2",
        "use \"one.puz\"\nuse \"other.puz\"",
        "require \"A\" r1c1.shaded",
        "find more on cells where shaded",
        "find more on cells: 9",
        "find more on 1..3",
        "find more on cells else 0",
        "find room tiling cells using pieces",
        "regions = regions + rows",
        "clue on cells: arrow",
        "clue on cells: \"#\" as size",
        "let c.seen = c.spare\nreport seen on cells",
        "drop rule \"No digit repeats in rows\"",
        "show digits as circle",
        "show clue \"x\" as circle",
        "draw circle at 3",
        "players X\nmove c in cells",
        "players X, O",
        "players X, O\nmove c in cells\nwin \"A\" for Y true",
    ];
    insta::assert_snapshot!(report("use \"genre.puz\"\n", &cases));
}

#[test]
fn statements_that_are_indented_too_far() {
    let cases = [
        "mark hop(line)\n  rule \"A\"\n    true\n    draw line orange",
        "mark hop(line)\n  rule \"A\"\n    every c in line:\n      true\n      rule \"B\" true",
        "mark hop(line)\n  rule \"A\" true\n    draw line orange",
        "mark hop(line)\n  draw line orange\n  hop: r1c1 r1c2",
        "mark hop(line)\n  rule \"A\"\n    true\n    hop 7: r1c1 r1c2",
        "mark hop(line)\n  rule \"A\" true\n  clues { 1 }",
        "rule \"A\"\n  true\n  draw circle at r1c1",
        "rule \"A\"\n  true\n  rule \"B\"\n    true",
        // These stand where they should, and have other faults.
        "mark hop(line)\n  rule every c in line: true",
        "rule \"A\"\n  regions = rows",
    ];
    insta::assert_snapshot!(report("", &cases));
}

#[test]
fn guesses_of_a_beginner() {
    let with_numbers = [
        "rule \"A\" difference(r1c1, r1c2) == 2",
        "rule \"A\" average(cells.floors) == 2",
        "rule \"A\" largest(cells.floors) == 2",
        "rule \"A\" is_even(r1c1.floors)",
        "mark hop(line)\n  rule \"A\" every a, b in steps(line): abs(a - b) == 2",
        "rule \"A\" r1c1 - r1c2 == 2",
        "rule \"A\" r1c1 + r1c2 == 2",
        "rule \"A\" odd(r1c1)",
        "rule \"A\" abs(r1c1.floors - r1c2.floors) == 2 or 3",
        "rule \"A\" (r1c1.floors + 1) * 2 == 2 or 4 or 6 or r1c1.lit",
        "rule \"A\" r1c1.lit and r1c1.floors == 2 or 3",
        "rule \"A\" r1c1.floors != 2 and 3",
        "rule \"A\" r1c1.floors > 2 or 3",
        "rule \"A\" if r1c1.floors == 2: 3",
    ];
    let without =
        ["rule \"A\" difference(1, 2) == 1", "rule \"A\" abs(r1c1 - r1c2) == 2", "rule \"A\" r1c1"];
    insta::assert_snapshot!(
        report("find lit on cells\nfind floors on cells: 1..4\n", &with_numbers)
            + "\n"
            + &report("find lit on cells\n", &without)
    );
}

#[test]
fn a_value_from_the_command_line_is_a_file_of_its_own() {
    let errors =
        |name, value| load_with("use \"genre.puz\"", &FOLDER, &[(name, value)]).unwrap_err();
    let all = [errors("star", "2"), errors("stars", "two"), errors("stars", "2\ngrid 1 x 1")];
    insta::assert_snapshot!(all.concat());
}
