//! Brute force can't go through a layer of ranks, so these are held against the plain search. That
//! also has the evaluator check the ranks that are counted out.

use super::rewrites_that_agree_with_search;

const GRIDS: [&str; 4] = ["2 x 3", "1 x 5", "hexagons 2", "{\n  # # #\n  # . #\n  # . .\n}"];
const FALLS: &str = "some n in c.neighbours: n.shaded and n.rank < c.rank";
const BY_ONE: &str = "some n in (c.neighbours where shaded): c.rank == n.rank + 1";

fn is_rewritten(grid: &str, layers: &str, rule: &str) -> bool {
    let text = format!("grid {grid}\n{layers}\nrule \"It\"\n  {}\n", rule.replace(';', "\n "));
    rewrites_that_agree_with_search(&text).contains(&"ranks-as-reach")
}

fn shading(range: &str) -> String {
    format!("find shaded on cells\nhelper rank on cells: {range}\nlet dark = cells where shaded")
}

#[test]
fn falling_ranks_are_reach() {
    let one = "count(dark where rank == 1) == 1";
    let cases = [
        ("1..count(cells)", format!("every c in cells - [first(cells)]: if c.shaded: {FALLS}")),
        ("1..count(cells)", format!("no c in dark: c.row > 1 and not ({BY_ONE})")),
        ("1..count(cells)", format!("{one}; every c in dark where rank > 1: {BY_ONE}")),
        (
            "1..count(cells)",
            format!("count(dark where rank < 2) <= 2; every c in dark: c.rank == 1 or {FALLS}"),
        ),
        (
            "0..count(cells)",
            format!(
                "every c in cells: c.shaded == (c.rank != 0); every c in dark - [first(cells)]: {BY_ONE}"
            ),
        ),
        (
            "0..count(cells)",
            format!("last(cells).rank == 0; every c in dark - [first(cells)]: {FALLS}"),
        ),
    ];
    for (grid, (range, rule)) in
        GRIDS.iter().flat_map(|grid| cases.iter().map(move |it| (grid, it)))
    {
        assert!(is_rewritten(grid, &shading(range), rule), "{rule} on {grid}");
    }
}

#[test]
fn ranks_fall_along_lines() {
    let layers = "find line on links else false\nhelper rank on cells: 0..count(cells)";
    for step in [
        "some way in directions: link(c, way).line and (c + way).rank == c.rank - 1",
        "some n in c.neighbours: c.rank > n.rank and link(c, n - c).line",
    ] {
        assert!(
            is_rewritten("2 x 3", layers, &format!("every c in cells - [r1c1]: {step}")),
            "{step}"
        );
    }
}

#[test]
fn ranks_that_say_more_are_left_alone() {
    let falls = format!("every c in dark - [r1c1]: {BY_ONE}");
    let cases = [
        ("0..3", falls.clone()),
        ("0..4", format!("{falls}; r1c1.rank > 0")),
        ("0..9", format!("{falls}; r1c3.rank == 1")),
        ("0..9", format!("{falls}; r1c3.rank < r1c2.rank")),
        ("0..9", format!("{falls}; sum(cells.rank) < 3")),
        ("0..9", format!("every c in cells - [r1c1]: {FALLS}")),
        ("0..9", falls.replace("+ 1", "+ 3")),
        ("0..9", format!("{falls} and n.column > c.column")),
        ("0..9", format!("not ({falls})")),
    ];
    for (range, rule) in cases {
        assert!(!is_rewritten("1 x 5", &shading(range), &rule), "{rule}");
    }
}
