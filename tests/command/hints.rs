//! Steps, hints and reports.

use serde_json::{Value, json};

use crate::harness::{piped, puz};

const SMALL: &str = "use sudoku\nclues {\n1 . . 4\n. . 1 .\n2 . . .\n. 3 . .\n}\n";
const WITH_AN_X_WING: &str =
    "....574.6...68.3.95........1..8...9......35....2.9..3..5...2.172.19.....4.....2..";

fn named<'a>(reply: &'a Value, name: &str) -> &'a Value {
    let mut steps = reply["steps"].as_array().unwrap().iter();
    steps.find(|step| step["name"] == name).unwrap_or_else(|| panic!("no {name} in {reply}"))
}

fn texts(facts: &Value) -> Vec<&str> {
    facts.as_array().unwrap().iter().map(|fact| fact["text"].as_str().unwrap()).collect()
}

fn hint(arguments: &str, text: &str) -> Value {
    piped(&format!("hint - --format json {arguments}"), text).json()
}

#[test]
fn a_naked_pair_and_an_x_wing_are_one_step_each() {
    let reply = piped("explain - --format json", WITH_AN_X_WING).json();
    let (pair, wing) = (named(&reply, "Naked pair"), named(&reply, "X-wing"));
    assert_eq!((&pair["instances"], &wing["instances"]), (&json!(1), &json!(4)));
    assert_eq!(texts(&wing["facts"]), ["r5c2 is not 7", "r5c8 is not 7", "r9c2 is not 7"]);
    assert_eq!(reply["difficulty"]["grade"], "hard");
}

#[test]
fn a_zero_and_two_adjacent_threes_are_one_step_each() {
    let reply = puz("explain examples/slitherlink.puz --format json").json();
    assert_eq!(texts(&reply["steps"][0]["facts"]).len(), 4);
    let threes = texts(&named(&reply, "Adjacent 3s")["facts"]);
    assert_eq!(threes.iter().filter(|text| text.ends_with("has a line")).count(), 3);
}

#[test]
fn a_cell_between_two_clues_is_one_step_and_no_step_says_that_a_clue_is_land() {
    let reply = puz("explain examples/nurikabe.puz --format json").json();
    assert_eq!(texts(&named(&reply, "Between two islands")["facts"]), ["r2c3 is shaded"]);
    let mut steps = reply["steps"].as_array().unwrap().iter();
    assert!(steps.all(|step| !texts(&step["facts"]).contains(&"r1c3 is not shaded")));
}

#[test]
fn no_step_names_a_helper() {
    assert!(!puz("explain examples/tents.puz").expect(0).contains("tie"));
}

#[test]
fn a_hint_gives_away_no_more_than_its_stage() {
    let work = format!("{SMALL}work {{\n. 2 . .\n3,4 . . .\n. . . .\n. . . .\n}}\n");
    let whole = hint("", &work);
    assert_eq!(whole, hint("--work r1c2=2 --work r2c1=34", SMALL));
    assert_eq!(texts(&whole["steps"][0]["facts"]), ["r2c1 is 3"]);
    let first = hint("--stage where", &work);
    assert_eq!(first["stages"], json!(["Look at the region of r1c1."]));
    assert!(first.get("steps").is_none());
}

#[test]
fn following_the_hints_solves_the_puzzle() {
    let mut work = String::new();
    for _ in 0..11 {
        let fact = &hint(&work, SMALL)["steps"][0]["fact"];
        work += &format!(" --work {}={}", fact["places"][0].as_str().unwrap(), fact["value"]);
    }
    assert_eq!(hint(&work, SMALL)["hint"], "solved");
}

#[test]
fn a_mistake_comes_before_any_step() {
    let repeated = hint("--work r1c2=3", SMALL);
    assert_eq!((&repeated["hint"], &repeated["look_at"]), (&json!("mistake"), &json!(["r1c2"])));
    assert_eq!(repeated["broken"][0]["places"], json!(["r1c2", "r2c2", "r3c2", "r4c2"]));
    for marks in ["r2c1=2,4", "r2c1!=3"] {
        let reply = hint(&format!("--work {marks}"), SMALL);
        assert_eq!(reply["mistakes"][0]["text"], "The pencil marks of r2c1 leave out its value.");
    }
}

#[test]
fn a_part_that_is_drawn_is_not_hinted_again() {
    let board = "use shikaku\nclues {\n3 . .\n. . 3\n2 . 1\n}\n";
    assert_eq!(texts(&hint("", board)["steps"][0]["facts"]), ["r1c1 to r1c3 is a room"]);
    let drawn = hint("", &format!("{board}work {{\nA A A\n. . .\n. . .\n}}\n"));
    assert_eq!(texts(&drawn["steps"][0]["facts"]), ["r2c1 to r2c3 is a room"]);
    assert_eq!(hint("--work r1c1-r2c1=yes", board)["hint"], "mistake");
}

#[test]
fn a_part_that_ends_left_of_its_start_is_named_by_its_cells() {
    let board = "use fourcells
grid {
. # . #
# # . #
# . # #
}
";
    let told = piped("explain -", board).expect(0);
    assert!(told.contains("r1c2 r2c1 r2c2 r3c1 is a room"), "{told}");
}

#[test]
fn bad_work_and_bad_patterns_are_errors() {
    for note in ["r1c2", "r9c9=1", "r1c2=7", "r1c2=", "r1c2=1,", "other:r1c2=1", "r1c1-r1c2=yes"] {
        assert_eq!(hint(&format!("--work {note}"), SMALL)["status"], "error", "{note}");
    }
    for line in [
        "work {\n. 9 . .\n. . . .\n. . . .\n. . . .\n}",
        "work { 1 2 }",
        "work other { 1 }",
        "pattern \"Odd\": 2 sheep",
        "pattern \"Odd\": rule \"No such rule\"",
    ] {
        let reply = hint("", &format!("{SMALL}{line}\n"));
        assert!(reply["status"] == "error" && reply["line"].as_u64() >= Some(8), "{reply}");
    }
}

#[test]
fn the_report_finds_a_mark_that_no_step_uses() {
    let text = format!("{SMALL}cage 5: r1c1 r1c4\n");
    let report = &piped("explain - --report --format json", text).json()["report"];
    assert_eq!(report["unused_marks"], json!(["cage 5: r1c1 r1c4"]));
    assert_eq!((&report["break_in"], &report["order"][0][0]), (&json!(1), &Value::Null));
}

#[test]
fn a_rule_is_named_even_if_the_board_alone_rules_the_work_out() {
    let board = "use masyu\nclues {\n. . . .\n. . . b\n. . . .\n. . . .\n}\n\
        rule \"Small\" count(links where line) == 8 and r4c2.turns\n";
    let reply = hint("--work r1c4-r2c4=yes --work r2c3-r2c4=yes --work r2c4-r3c4=yes", board);
    assert_eq!(reply["broken"][0]["rule"], "The loop turns at a black pearl", "{reply}");
}
