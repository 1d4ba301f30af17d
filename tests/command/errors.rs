//! How errors reach the user.

use serde_json::json;

use crate::boards::*;
use crate::harness::{Folder, Run, command, piped, root};

const SIXTEEN_DOTS: &str = "  . . . .\n  . . . .\n  . . . .\n  . . . .\n";

#[test]
fn messages() {
    let long_line =
        format!("use sudoku\nlet many = [{}oops{}]\n", "1, ".repeat(400), ", 1".repeat(400));
    let cases = [
        ("misspelt_genre", MISSPELT.into()),
        ("misspelt_field", "use sudoku\nrule \"Odd corner\"\n  r1c1.digti % 2 == 1\n".into()),
        ("short_row", UNIQUE.replace(". . 3 .", ". . 3")),
        ("digit_out_of_range", UNIQUE.replace(". . 3 .", ". . 7 .")),
        (
            "region_of_the_wrong_size",
            "use sudoku\nregions {\n  aabb\n  abbb\n  ccdd\n  ccdd\n}\n".into(),
        ),
        ("total_without_a_run", "use kakuro\nclues {\n  #  3\\ 4\\\n  \\3 .  #\n}\n".into()),
        ("grid_past_the_limit", "use sudoku\ngrid 600 x 600\n".into()),
        ("forgotten_use", format!("clues {{\n{}}}\n", SIXTEEN_DOTS.replacen('.', "1", 1))),
        ("mark_off_the_board", format!("{UNIQUE}cage 3: r1c1 r1c5\n")),
        ("missing_file", "use \"nowhere.puz\"\n".into()),
        ("unclosed_picture", "use sudoku\nclues {\n  1 . . .\n".into()),
        ("long_line", long_line),
        (
            "control_characters",
            "use sudoku\ndrop rule \"\x1b[2J\x07\u{202e}\"\t// \x1b]0;x\n".into(),
        ),
    ];
    for (name, text) in cases {
        let run = Folder::with(&[("a.puz", &text)]).puz("solve a.puz");
        assert_eq!((run.status, &*run.stdout), (2, ""), "{name}: {run}");
        assert!(!run.stderr.contains(|it: char| it != '\n' && it.is_control()), "{name}");
        insta::with_settings!({omit_expression => true}, { insta::assert_snapshot!(name, run.stderr) });
    }
}

#[test]
fn json_points_into_the_users_own_files() {
    let folder = Folder::with(&[
        ("typo.puz", "use sudoku\ntitle \"é\"\nlet é = nothng\n"),
        ("outer.puz", "\n\nuse \"typo.puz\"\n"),
        (
            "library.puz",
            "// The fault shows in the library.\nuse sudoku\ngrid 4 x 4\nregions = [[r1c1]]\n",
        ),
    ]);
    let place = |file: &str| {
        let reply = folder.puz(&format!("solve {file} --format json")).json();
        assert_eq!(reply["status"], "error");
        json!([reply["file"], reply["line"], reply["column"]])
    };
    assert_eq!(place("typo.puz"), json!(["typo.puz", 3, 9]));
    assert_eq!(place("outer.puz"), json!(["typo.puz", 3, 9]));
    assert_eq!(place("library.puz")[0], "library.puz");
    assert_eq!(place("missing.puz"), json!([null, null, null]));
}

#[test]
fn colour_is_only_for_terminals_and_those_who_ask() {
    for text in [UNIQUE, MISSPELT] {
        let is_coloured = |run: Run| run.to_string().contains('\x1b');
        assert!(is_coloured(piped("solve - --color always", text)));
        let mut command = command(root());
        command.args(["solve", "-"]).env("FORCE_COLOR", "1").env("COLUMNS", "20");
        assert_eq!(
            Run::of(&mut command, text.as_bytes()).to_string(),
            piped("solve - --color never", text).to_string()
        );
        assert!(!is_coloured(piped("solve -", text)));
    }
}

#[test]
fn the_deepest_brackets_and_calls_fit_the_stack() {
    for (brackets, calls, status) in [(190, 3, 0), (1, 250, 0), (20, 250, 2)] {
        let mut text = String::from("grid 1 x 1\nfind n: 1..2\nlet f0(x) = x\n");
        for call in 1..=calls {
            let (open, close) = ("abs(".repeat(brackets), ")".repeat(brackets));
            text += &format!("let f{call}(x) = {open}f{}(x){close}\n", call - 1);
        }
        text += &format!("rule \"Deep\" f{calls}(n) == 1\n");
        piped("solve -", text).expect(status);
    }
}
