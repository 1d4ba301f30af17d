//! Links as Penpa+ writes them. On a 3 x 3 board the cells are 16-18, 23-25 and 30-32; a cell's
//! bottom right vertex is 49 more, its bottom edge 98 and its right edge 147.

use super::*;
use crate::penpa::pack;

/// Walls that make each row a region, since a 3 x 3 sudoku has no usual boxes.
const ROWS: &str = r#""lineE":{"64,65":2,"65,66":2,"66,67":2,"71,72":2,"72,73":2,"73,74":2}"#;

fn link_with(header: &str, problem: &str, tags: &str, check: Option<&str>) -> String {
    let mut lines = vec![String::new(); 18];
    lines[0] = format!("square,3,3,38,0,1,1,152,152,24,24,0,0,0,0,{header}");
    (lines[3], lines[5]) = (format!("{{{problem}}}"), "[16,1,1,5,1,1,5,1,1]".into());
    lines[17] = format!("[{tags}]");
    pack(&lines.join("\n"), check)
}

fn link(problem: &str) -> String {
    link_with("", problem, "", None)
}

fn under(genre: &str, link: &str) -> String {
    squeezed(&read_under(genre, link).unwrap_or_else(|it| panic!("{genre}: {it:?}")).text)
}

#[test]
fn a_look_is_the_clue_or_the_mark_that_the_genre_draws_most_like_it() {
    for (genre, problem, part) in [
        ("masyu", r#""symbol":{"16":[1,"circle_L",1],"18":[2,"circle_M",1]}"#, "clues { w . b ."),
        ("akari", r#""surface":{"16":4,"17":5},"number":{"16":["2",7,"1"]}"#, "clues { 2 . ."),
        ("kurodoko", r#""number":{"16":[3,6,"1"],"18":[" ",6,"1"]}"#, "clues { 3 . ? ."),
        ("yajilin", r#""number":{"16":["1_2",1,"2"]}"#, "clues { 1> ."),
        (
            "yajilin",
            r#""number":{"16":["1",1,"1"]},"symbol":{"16":[7,"arrow_N_B",1]}"#,
            "clues { 1v .",
        ),
        ("tapa", r#""number":{"24":["1?",1,"4"]}"#, ". 1,? ."),
        ("kakuro", r#""symbol":{"16":[1,"kakuro",2]},"numberS":{"261":["4",4]}"#, "clues { \\4 ."),
        ("nonogram", r#""number":{"2":["1",1,"1"],"9":["1",1,"1"]}"#, "clues top { 1,1 . . }"),
        ("slant", r#""number":{"65":["2",6,"1"]}"#, "clues vertices { . . . . . 2"),
        ("lits", r#""lineE":{"58,79":2}"#, "regions { A B B A B B A B B }"),
        ("binairo", r#""symbol":{"16":[2,"circle_M",1]}"#, "clues { 1 ."),
        ("numberlink", r#""number":{"16":["A",1,"1"],"18":["A",1,"1"]}"#, "clues { A . A"),
        ("galaxies", r#""symbol":{"163":[1,"circle_SS",2]}"#, "center: r1c1 r1c2"),
        ("futoshiki", r#""symbol":{"163":[7,"inequality",2]}"#, "less: r1c2 r1c1"),
        ("sudoku", &format!(r#"{ROWS},"thermo":[[18,17,23]]"#), "thermo: r1c3 r1c2 r2c1"),
        (
            "sudoku",
            &format!(r#"{ROWS},"killercages":[[17,16]],"numberS":{{"260":[" 3",1]}}"#),
            "cage 3: r1c1 r1c2",
        ),
        ("star-battle", r#""number":{"11":["1★",1,"1"]}"#, "stars = 1"),
    ] {
        let text = under(genre, &link(problem));
        assert!(text.contains(part), "{text}");
        assert_eq!(text.contains("unread"), genre == "akari", "{text}");
    }
}

#[test]
fn what_the_genre_has_no_look_for_is_unread() {
    for (genre, problem, part) in [
        ("masyu", r#""symbol":{"16":[3,"circle_L",1]}"#, "grey circle at r1c1"),
        ("nurikabe", r#""number":{"16":["2",1,"1"],"18":["2",6,"1"]}"#, "white circle, 2 at r1c3"),
        ("nanro", r#""numberS":{"260":["2",1]}"#, "2 in top left at r1c1"),
        ("nurikabe", r#""line":{"16,17":8}"#, "a red line through r1c1 r1c2"),
        (
            "nurikabe",
            r#""surface":{"16":4}"#,
            "a guess that nothing confirms: the dark cells are given",
        ),
        ("nurikabe", r#""polygon":[[65,66,72]]"#, "line along the sides or corners"),
        ("star-battle", "", "`stars` has its usual value"),
    ] {
        let text = under(genre, &link(problem));
        assert!(text.split("unread \"").skip(1).any(|it| it.contains(part)), "{text}");
    }
}

#[test]
fn the_tags_give_the_genre_and_the_header_the_words() {
    let header = "Title: A%2C b,Author: C,,No 1s%2C%2Dplease.";
    let text = squeezed(&text_of(&link_with(header, "", r#""slant (gokigen)","deficit""#, None)));
    assert!(
        text.starts_with(r#"/// No 1s, /// please. use slant title "A, b" author "C""#),
        "{text}"
    );
    assert!(
        text.ends_with(r#"unread "the rules in prose: No 1s, please." unread "the tag deficit""#)
    );
    assert!(first_error(read(&link(""))).hint.unwrap().contains("--rules"));
}

#[test]
fn the_answer_check_is_the_solution_unless_the_rules_reject_it() {
    let with_check = |shaded| {
        let check = format!("[[{shaded}],[],[],[],[],[]]");
        under("mosaic", &link_with("", r#""number":{"16":["1",1,"1"]}"#, "", Some(&check)))
    };
    assert!(with_check(r#""17""#).ends_with("solution shaded { . # . . . . . . . }"));
    assert!(with_check(r#""16","17""#).contains("unread \"the link's answer check"));
}

#[test]
fn a_damaged_or_vast_link_gets_one_error() {
    let whole = link(r#""number":{"16":["1",1,"1"]}"#);
    for (link, message) in [
        (whole[..whole.len() - 30].to_string(), "this link is"),
        (link(r#""number":{"9999":["1",1,"1"]}"#), "damaged"),
        (pack(&"\n".repeat(17 << 20), None), "past the limit"),
        (pack("hex,3,3\n\n\n{}\n\n[]", None), "the grid `hex`"),
    ] {
        assert!(first_error(read_under("nurikabe", &link)).message.contains(message), "{message}");
    }
}
