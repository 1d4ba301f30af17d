//! Links that draw a puzzle, and check its answer.

use puz_render::Scene;
use serde_json::{Value as Json, json};

use super::*;
use crate::penpa::{Text, pack};
use crate::{Order, playable};

const OWN_RULE: &str = "/// Four <b>by</b> four, 100%2C.\nuse sudoku\ntitle \"<i>a, z\"\n\
    clues {\n1 . . .\n. . 1 .\n. 3 . .\n. . . 3\n} // a secret\n\
    rule \"The corners add up to 12\"  r1c1.digit + r1c4.digit + r4c1.digit + r4c4.digit == 12";

/// The link, and the remarks on it.
fn link(target: Target, text: &str) -> Result<(String, Vec<String>), Failure> {
    let (puzzle, budget, mut remarks) = (load(text), Budget::default(), Vec::new());
    let scene = Scene::of_puzzle(&puzzle, &budget)?;
    let order = Order {
        target,
        scene,
        files: &NoFiles,
        sets: &[],
        solving: Default::default(),
        is_one_genre: true,
    };
    Ok((playable(&puzzle, order, &mut remarks, &budget)?, remarks))
}

fn penpa(text: &str) -> Text {
    Text::new(&link(Target::Penpa, text).unwrap().0).unwrap()
}

fn sudokupad(text: &str) -> Json {
    let link = link(Target::Sudokupad, text).unwrap().0;
    serde_json::from_str(&payload::decompress(&link[link.find("N4").unwrap()..], 1 << 20).unwrap())
        .unwrap()
}

#[test]
fn penpa_checks_shading_lines_walls_and_numbers() {
    for (text, list, entries) in [
        ("use mosaic\nclues { 1 . 0 }", 0, json!(["16"])),
        ("use loop\ngrid 2 x 2", 1, json!(["14,15,1", "14,20,1", "15,21,1", "20,21,1"])),
        ("use shikaku\nclues { 1 2 . }", 2, json!(["44,51,1"])),
        ("use futoshiki\nclues {\n1 .\n. .\n}", 4, json!(["15,2", "20,2", "21,1"])),
        ("use akari\nclues { . 1 # }", 5, json!(["16,3H"])),
    ] {
        let mut lists = vec![json!([]); 6];
        lists[list] = entries;
        assert_eq!(penpa(text).check, json!(lists), "{text}");
    }
}

#[test]
fn penpa_checks_the_printed_walls_if_a_part_reaches_across_one() {
    let rules = "use shikaku\nclues { 1 2 . }\nrule \"Small\" every r in regions: count(r) < 3";
    for (regions, style, entries) in [("A B C", 21, json!(["44,51,1"])), ("A B B", 2, json!([]))] {
        let text = penpa(&format!("{rules}\nregions {{ {regions} }}"));
        assert_eq!(text.line(3)["lineE"]["44,51"], style, "{regions}");
        assert_eq!(text.check[2], entries, "{regions}");
        assert_eq!(text.words(18, "").contains("along a printed wall"), style == 21, "{regions}");
    }
}

#[test]
fn sudokupad_stores_the_solution_and_flags_no_right_digit() {
    let json = sudokupad(OWN_RULE);
    assert_eq!(json["metadata"]["solution"], "1234341223414123");
    assert_eq!(
        (&json["metadata"]["norowcol"], &json["cells"][0][0]["value"]),
        (&json!(false), &json!("1"))
    );
    assert!(json["metadata"]["rules"].as_str().unwrap().contains("The corners add up to 12."));
    let repeats = sudokupad(
        "regions { A A }\nfind digit on cells: 1..2\nrule \"Ones\" every r in regions: sum(r.digit) == 2",
    );
    assert_eq!((&repeats["metadata"]["norowcol"], &repeats["regions"]), (&json!(true), &json!([])));
    let stated = sudokupad("use sudoku\nclues {\n1 2 3 .\n3 4 . .\n2 1 . .\n. . 2 1\n}");
    assert_eq!(stated["solution"], json!([1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]));
    assert!(
        first_error(link(Target::Sudokupad, "use loop\ngrid 2 x 2"))
            .message
            .contains("not a digit")
    );
}

#[test]
fn without_exactly_one_solution_there_is_no_check() {
    let several = "use futoshiki\ngrid 2 x 2";
    assert!(penpa(several).check.is_null() && sudokupad(several)["metadata"]["solution"].is_null());
    assert!(link(Target::Penpa, several).unwrap().1[0].contains("more than one solution"));
    assert!(link(Target::Penpa, "use loop\ngrid 1 x 2").unwrap().1[0].contains("no solution"));
}

#[test]
fn a_users_words_stay_words() {
    let text = penpa(OWN_RULE);
    assert!(!text.header(15).contains('<') && !text.header(18).contains('<'));
    assert_eq!(text.words(15, "Title:"), "<i>a, z");
    assert!(text.words(18, "").starts_with("Four <b>by</b> four, 100%2C.\n"));
}

#[test]
fn a_link_reads_back_until_it_is_edited() {
    for target in [Target::Penpa, Target::Sudokupad] {
        let text = text_of(&link(target, OWN_RULE).unwrap().0);
        assert_eq!(squeezed(&text), squeezed(&OWN_RULE.replace("// a secret", "")));
    }
    let mut json = sudokupad(OWN_RULE);
    json["cells"][0][1] = json!({ "value": 2 });
    assert!(unread(&json.to_string())[0].starts_with("the rules in prose"));
}

/// Penpa+ drops the carried text when it saves a link again, so the drawing has to be enough.
#[test]
fn the_drawing_alone_reads_back_to_the_same_board() {
    let genres = "akari battleships castle-wall compass futoshiki galaxies hashi heyawake kakurasu kakuro kenken \
        magnets masyu nonogram skyscrapers slant slitherlink tapa tents tracks undead yajilin";
    for genre in genres.split_whitespace() {
        let path = format!("{}/../../examples/{genre}.puz", env!("CARGO_MANIFEST_DIR"));
        let example = &std::fs::read_to_string(path).unwrap();
        let written = penpa(example);
        let lines = (1..18).map(|line| written.line(line).to_string());
        let header = Vec::from_iter((0..15).map(|field| written.header(field))).join(",");
        let edited = pack(&Vec::from_iter([header].into_iter().chain(lines)).join("\n"), None);
        let board = |text: &str| {
            let puzzle = load(text);
            let mut clues = Vec::from_iter(
                puzzle.board.clues.iter().map(|(place, it)| (*place, puzzle.clue_text(it))),
            );
            clues.sort_unstable();
            let mut marks = Vec::from_iter(
                puzzle
                    .board
                    .marks
                    .iter()
                    .map(|mark| format!("{:?}", mark.arguments[0].flat_places())),
            );
            marks.sort_unstable();
            (
                clues,
                marks,
                crate::draft::renumbered(&Vec::from_iter(
                    puzzle.board.region_of.iter().map(|it| it.map(|it| it as usize)),
                )),
            )
        };
        assert_eq!(board(&read_under(genre, &edited).unwrap().text), board(example), "{genre}");
    }
}
