use super::{conditions, load};
use crate::program::{Colour, Form, Position, Subject};

const LAYERS: &str = "
clue on cells: 0..9 | \"{size}{way: arrow}\" | \"#\" as wall
find digit on cells: 1..9
find shaded on cells
find line on links
find room tiling cells
find p
find q
find r
find n: 1..9
let c.exits = count(c.links where line)
";

fn meaning(condition: &str) -> String {
    let program = load(&format!("{LAYERS}rule \"A rule\" {condition}"));
    conditions(&program.unwrap_or_else(|errors| panic!("{condition}\n{errors}"))).remove(0)
}

fn assert_alike(pairs: &[(&str, &str)]) {
    for (one, other) in pairs {
        assert_eq!(meaning(one), meaning(other), "{one}");
    }
}

#[test]
fn sugar_is_gone() {
    for (written, meant) in [
        ("n > 2", "(Less 2 n)"),
        ("1 < n <= 3", "(And (Less 1 n) (AtMost n 3))"),
        ("n not in [1]", "(Not (Contains (List 1) n))"),
        ("if p: q", "(Or (Not p) q)"),
        ("-n == -2", "(Equal (Subtract 0 n) -2)"),
        ("no c in cells: c.shaded", "(Every Cells (Not (.shaded $0)))"),
        ("first(cells) has wall", "(has.wall (Index Cells 1))"),
        ("max(n, 2) == 2", "(Equal (Max (List n 2)) 2)"),
        ("distinct(rows.digit)", "(Distinct (Map Rows (Map $0 (.digit $1))))"),
        ("distinct(room.height)", "(Distinct (Map room (HeightOf $0)))"),
        ("distinct(cells without clue)", "(Distinct (Where Cells (Not (has.clue $0))))"),
        ("distinct(group(r1c2, cells))", "(Distinct (Group (List (Cell 1 2)) Cells))"),
        ("flatten([]) + [1] == [1]", "(Equal (Join (Flatten List) (List 1)) (List 1))"),
        ("[].height + 1 == 1", "(Equal (Add (HeightOf List) 1) 1)"),
        ("let k = n: k == 1", "(Let n (Equal $0 1))"),
        (
            "every a, b in steps(1..n): a < b",
            "(Every (Stretches (Range 1 n) 2) (Less (Unpack { position: 1, length: 2 } $0) \
             (Unpack { position: 2, length: 2 } $0)))",
        ),
        ("distinct(b for a in rows, b in a)", "(Distinct (Flatten (Map Rows (Map $0 $1))))"),
        (
            "r1c1 - up == r2c1",
            "(Equal (Shift (Cell 1 1) (ScaleDirection Direction(-1, 0) -1)) (Cell 2 1))",
        ),
    ] {
        assert_eq!(meaning(written), meant);
    }
}

#[test]
fn operators_bind_as_they_read() {
    assert_alike(&[
        ("p or q and not r", "p or (q and (not r))"),
        ("not n == 1 + 2 * -n", "not (n == (1 + (2 * (-n))))"),
        ("n - 1 - 2 in 1..n + 1", "((n - 1) - 2) in (1..(n + 1))"),
        ("r1c1 in cells where shaded and p", "r1c1 in (cells where (shaded and p))"),
        (
            "distinct(cells where p while q with clue)",
            "distinct(((cells where p) while q) with clue)",
        ),
        ("r1c1 has size == r1c1 + up has size", "(r1c1 has size) == ((r1c1 + up) has size)"),
        ("p and some c in cells: q or r", "p and (some c in cells: (q or r))"),
        ("if p then q else r or p", "if p then q else (r or p)"),
        ("n is not given", "not (n is given)"),
        ("n×2 == 4", "n * 2 == 4"),
    ]);
}

#[test]
fn bare_names_read_the_item() {
    assert_alike(&[
        ("distinct(cells where exits == row)", "distinct(cells where it.exits == it.row)"),
        ("distinct(c in cells where c.shaded)", "distinct(cells where shaded)"),
        ("distinct(cells while not in rows[1])", "distinct(cells while not (it in rows[1]))"),
        ("some c in cells where c.shaded: p", "some c in (cells where shaded): p"),
        ("distinct(rows where width == 1)", "distinct(rows where it.width == 1)"),
        (
            "distinct(cells where count(links where shaded) == 0)",
            "distinct(c in cells where count(c.links where c.shaded) == 0)",
        ),
        ("let row = 1: distinct(cells where row == 1)", "let k = 1: distinct(cells where k == 1)"),
    ]);
    assert_eq!(
        meaning("distinct(cells where width == 1)"),
        "(Distinct (Where Cells (Equal Width 1)))"
    );
}

#[test]
fn a_line_belongs_to_the_body_whose_indentation_it_shares() {
    assert_alike(&[
        ("\n  p\n  q\n\n  // why\n  r", "p and q and r"),
        ("\n  if p: q\n  r", "(if p: q) and r"),
        ("\n  if p:\n    q\n    r\n  p", "(if p: q and r) and p"),
        ("if p:\n  if q:\n    r\n  q", "if p: (if q: r) and q"),
        ("\n  if p: q\n    or r\n  q", "(if p: q or r) and q"),
        ("\n  p\n  or q", "p or q"),
        ("\n  p and\n  q\n  r", "(p and q) and r"),
        ("\n  if p:\n    q\n  or r", "(if p: q) or r"),
        ("\n  if p then q\n  else r\n  p", "(if p then q else r) and p"),
        ("\n  n == 1\n  -n == 1", "n == 1 and -n == 1"),
        ("\n  let k = n:\n  k == 1\n  k == 2", "let k = n: k == 1 and k == 2"),
        ("\n  (if p:\n    q\n    r) or p\n  q", "((if p: q and r) or p) and q"),
        ("distinct([\n  1,\n  n,\n])", "distinct([1, n])"),
        ("\r\n\tif p:\r\n\t\tq\r\n\tr\r\n", "(if p: q) and r"),
        ("\n\u{a0}\u{a0}p\n  q\u{a0}or r", "p and (q or r)"),
    ]);
}

#[test]
fn a_files_own_names_hide_the_built_in_ones() {
    let program = load(
        "find height on cells: 1..4\nlet after(a, b) = a + b\nlet count = 3\nsymbols left\n\
         rule \"A\" count(rows[1].height) == after(count, height)\nrule \"B\" left == left",
    );
    assert_eq!(
        conditions(&program.unwrap()),
        [
            "(Equal (Count (Map (Index Rows 1) (.height $0))) ({(Add $0 $1)} {3} Height))",
            "(Equal left left)"
        ]
    );
}

#[test]
fn a_function_is_checked_once_for_each_list_of_types() {
    let text = "find p\nlet twice(x) = x + x\nlet unused(x) = x\n\
                rule \"A\" twice(1) == twice(2) and twice(up) == up";
    assert_eq!(load(text).unwrap().definitions.len(), 2);
}

#[test]
fn a_function_that_nothing_calls_may_take_anything() {
    let text = "let f(a) = ray(a, down).height + 1\nlet g(a) = sum([a].width)\n\
                let a.alike = cells.shape == ray(a, right).shape";
    assert!(!load(text).unwrap().definitions.is_empty());
}

#[test]
fn unknowns_are_seen_through_calls() {
    let text = format!("{LAYERS}rule \"A\" r1c1.exits == 2\nrule \"B\" r1c1.size == 2");
    let rules = load(&text).unwrap().rules;
    assert_eq!(
        [rules[0].condition.reads_unknowns, rules[1].condition.reads_unknowns],
        [true, false]
    );
}

#[test]
fn figures_take_their_clauses_in_any_order() {
    let text = format!(
        "{LAYERS}show clue \"{{size}}{{way: arrow}}\" as size in bottom left, \
         small arrow red toward way\n\
         mark dots(line)\n  draw circle if c in line at c for c in line,\n\
         \x20    if p then \"a\" else \"b\" in text"
    );
    let drawings = load(&text).unwrap().drawings;
    let [size, arrow] = &drawings[0].figures[..] else { panic!() };
    assert_eq!((drawings[0].subject, size.position), (Subject::Clue(1), Position::BottomLeft));
    assert!(matches!(arrow.form, Form::Arrow) && arrow.style.small && arrow.toward.is_some());
    assert_eq!(arrow.colour, Some(Colour::Red));
    let [circle, text] = &drawings[1].figures[..] else { panic!() };
    assert!(circle.each.is_some() && circle.at.is_some() && circle.condition.is_some());
    assert_eq!(text.position, Position::Text);
}
