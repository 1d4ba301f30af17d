//! `puz check` and `puz genres`.

use serde_json::json;

use crate::boards::*;
use crate::harness::{Folder, piped, puz};

fn with_solution(rows: &str) -> String {
    format!("{UNIQUE}solution {{\n  {}\n}}\n", rows.replace('/', "\n  "))
}

#[test]
fn a_folder_gets_a_line_for_each_file() {
    let folder = Folder::with(&[
        ("set/b.puz", &with_solution("1 3 . ./. . . ./. . . ./. . . 2")),
        ("set/a.puz", IMPOSSIBLE),
        (
            "set/more/rules.puz",
            "find shaded on cells\nrule \"One piece\" connected(cells where shaded)\n",
        ),
        ("set/notes.txt", "Not a puzzle."),
    ]);
    insta::assert_snapshot!(folder.puz("check set").to_string().replace('\\', "/"));
}

#[test]
fn each_broken_rule_is_named_and_shown() {
    let text = with_solution("1 2 . ./. . 3 ./. 4 . 4/. . . 2") + "cage 4: r1c1 r1c2\n";
    insta::assert_snapshot!(piped("check -", &text));
    let broken = piped("check - --format json", &text).json()["broken"].take();
    let rules: Vec<_> = broken.as_array().unwrap().iter().map(|entry| &entry["rule"]).collect();
    assert!(rules.contains(&&json!("A cage adds up to its total")) && rules.len() == 2, "{broken}");
}

#[test]
fn a_block_that_breaks_no_rule_may_still_differ() {
    insta::assert_snapshot!(piped("check -", with_solution(". 2 . ./. . . ./. . . ./. . . .")));
}

#[test]
fn the_library_is_well_formed() {
    let report = puz("check library").expect(0);
    assert!(report.contains("sudoku.puz: The rules are well formed."), "{report}");
}

#[test]
fn a_genre_is_described_with_what_it_uses() {
    let reply = puz("genres sudoku --format json").json();
    assert!(reply["marks"][0].as_str().unwrap().starts_with("cage("), "{reply}");
    assert!(reply["rules"].as_array().unwrap().contains(&json!("A clue stays as it is")));
    assert_eq!(reply["source"], include_str!("../../library/sudoku.puz"));
    assert!(puz("genres").expect(0).lines().all(|line| line.len() <= 100 && line.contains("  ")));
}
