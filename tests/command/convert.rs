//! Links and other programs' files, as the command takes and writes them.

use crate::harness::{piped, puz};

fn count(link: &str) -> serde_json::Value {
    puz(&format!("count https://puzz.link/p?{link} --format json")).json()["count"].clone()
}

#[test]
fn an_example_comes_back_from_each_target_with_its_solution() {
    let cases = [
        ("sudoku", "line"),
        ("sudoku", "puzzlink"),
        ("sudoku-16", "line"),
        ("jigsaw", "fpuzzles"),
        ("variant-sudoku", "sudokupad"),
    ];
    for (example, target) in cases {
        let written = puz(&format!("convert examples/{example}.puz --to {target}")).expect(0);
        let text = piped("convert - --to puz", written).expect(0);
        let solved = puz(&format!("solve examples/{example}.puz --format line")).expect(0);
        assert_eq!(piped("solve - --format line", text).expect(0), solved, "{example}");
    }
}

#[test]
fn a_rule_of_the_files_own_is_refused_at_its_place() {
    let run = puz("convert examples/parity.puz --to fpuzzles");
    assert!(run.stderr.contains("Digits along a red line alternate odd and even"), "{run}");
    assert!(run.stderr.contains("examples/parity.puz:5"), "{run}");
    assert_eq!(run.expect(2), "");
}

#[test]
fn a_flag_in_a_link_adds_its_rule() {
    assert_eq!([count("masyu/3/2/00"), count("masyu/f/3/2/00")], [3, 1]);
    assert_eq!([count("slither/2/1/h"), count("slither/f/2/1/h")], [3, 1]);
}

#[test]
fn a_wall_inside_a_region_counts_where_the_rules_speak_of_walls() {
    // Two rows of three in one room. Both walls of the first row ask for a shaded cell in it.
    assert_eq!([count("heyawake/3/2/00g"), count("heyawake/3/2/o0g")], [11, 6]);
    // The first column is a country, and the wall in the last asks for the longer loop.
    assert_eq!([count("country/3/2/k0h"), count("country/3/2/k4h")], [2, 1]);
    // Two rows of four hold 18 tetrominoes, of which 5 cover both r1c1 and r1c2.
    assert_eq!([count("lits/4/2/000"), count("lits/4/2/g00")], [18, 13]);
}
