use std::io::{self, Read};

use puz_base::source::Failure;

use super::*;
use crate::{dlx, import};

const LINE: &str =
    "1.3.5...9.5.7...2.7......5..3..6.8..5.7.....4.9.2...6....6.8.1.6.8......9...4.6..";
const ROWS: &str = "1...\n..1.\n.3..\n....\n";

/// The format and the text to read, or the refusal's message.
fn opened(text: &str) -> Result<(Format, String), String> {
    let mut stream = Decoder::new(text.as_bytes());
    let format = recognise("input.txt", None, &mut stream).unwrap().map_err(|e| e.message)?;
    Ok((format, io::read_to_string(stream).unwrap()))
}

#[test]
fn formats_are_told_from_their_content() {
    let dominoes = "00 01 02 03 10 11 12 13 20 21 22 23 30 31 32 33\n00 01\n02 03\n10 11\n12 13\n";
    let cases = [
        ("// Mine\nuse sudoku\nclues {\n1...\n..1.\n.3..\n....\n}", Format::Puz),
        ("clues{\n1...\n..1.\n.3..\n....\n}", Format::Puz),
        ("usee sudoku", Format::Puz),
        ("", Format::Puz),
        ("grid 01\n1...\n..1.\n.3..\n....\n", Format::Sudoku),
        ("10:30:15\n1...\n..1.\n.3..\n....\n", Format::Sudoku),
        ("https://example.org/daily\n1...\n..1.\n.3..\n....\n", Format::Sudoku),
        ("1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n", Format::Sudoku),
        ("1000\n0010\n0100\n0001\n", Format::Sudoku),
        ("1100\n0000\n0000\n0000\n", Format::Sudoku),
        ("1.....1..3.....\n", Format::Sudoku),
        ("title \"Tall\"\nwidth 1\nheight 2\nrows\n1\n1\ncolumns\n2\n", Format::Non),
        ("rows 1\n1\ncolumns 1\n1\n", Format::Non),
        ("| comment\na b | x\na x:1\nb\n", Format::Dlx),
        ("1 2 3 4\n1 2\n3 4\n2 3\n", Format::Dlx),
        ("a b use\nuse a\nb\n", Format::Dlx),
        (dominoes, Format::Dlx),
        (&dominoes.replace("12 13\n", "12 14\n"), Format::Dlx),
        (" https://puzz.link/p?lits/2/2/00\n", Format::Puzzlink),
        ("<https://puzz.link/p?lits/2/2/00>", Format::Puzzlink),
        ("https://www.f-puzzles.com/?load=N4Ig", Format::Fpuzzles),
        ("{ \"size\": 4 }", Format::Fpuzzles),
        ("https://sudokupad.app/abc", Format::Sudokupad),
    ];
    for (text, format) in cases {
        assert_eq!(opened(text), Ok((format, text.into())));
    }
}

#[test]
fn a_string_may_end_its_lines_in_a_lone_return() {
    let text = ROWS.replace('\n', "\r");
    assert_eq!(recognise_text("", None, &text), Ok((Format::Sudoku, ROWS.into())));
}

#[test]
fn a_long_head_hides_no_format() {
    let names: Vec<_> = (100..9000).map(|number| number.to_string()).collect();
    let cases = [
        ("| 1234567890 1234\n".repeat(9000) + "a b\na\nb\n", Format::Dlx),
        (names.join(" ") + "\n100 101\n102 103\n", Format::Dlx),
        ("// 1234567890\n".repeat(9000) + "use sudoku\n", Format::Puz),
        ("cage 10: r1c1 r1c2\n".repeat(2000) + "use sudoku\n", Format::Puz),
        ("note 12345678\n".repeat(2000) + "width 1\nheight 1\n", Format::Non),
        ("# a comment\n".repeat(9000) + ROWS, Format::Sudoku),
    ];
    for (text, format) in cases {
        assert_eq!(opened(&text).map(|(format, _)| format), Ok(format), "{}", &text[..40]);
    }
}

#[test]
fn other_programs_files_are_refused_by_name() {
    let zeros = LINE.replace('.', "0");
    let cases = [
        ("<?xml version=\"1.0\"?>\n<puzzleset>\n".into(), "webpbn"),
        (format!("<opensudoku>\n<game data=\"{zeros}\" />\n</opensudoku>\n"), "OpenSudoku"),
        (format!("<!DOCTYPE html>\n<p>\n{LINE}\n"), "HTML"),
        ("{\"version\": \"http://ipuz.org/v2\"}".into(), "ipuz"),
        ("c two\np cnf 2 1\n1 -2 0\n".into(), "DIMACS"),
        ("1 0 0 1\n0 1 1 0\n1 1 0 0\n0 0 1 1\n".into(), "zeros and ones"),
        ("3 4\n1001\n0110\n1100\n".into(), "zeros and ones"),
        (format!("{0:0<81}\n{0:0>81}\n", "11"), "zeros and ones"),
        ("x\u{1}ACROSS&DOWN\0\u{12}".into(), "Across Lite"),
        ("\u{1f}\u{8b}\u{8}\0".into(), "gzip"),
    ];
    for (text, name) in cases {
        let text: String = text;
        assert!(opened(&text).is_err_and(|message| message.contains(name)), "{text}");
    }
    assert!(recognise_text("", Some(Format::Sudoku), "1100\n0011\n1100\n0011\n").is_ok());
}

#[test]
fn any_format_may_stand_in_a_fence() {
    let cases = [
        ("use sudoku\ngrid 4 x 4\n", Format::Puz),
        (ROWS, Format::Sudoku),
        ("width 1\nheight 1\n", Format::Non),
        ("a b\na\nb\n", Format::Dlx),
        ("https://puzz.link/p?lits/2/2/00\n", Format::Puzzlink),
        ("{ \"size\": 4 }\n", Format::Fpuzzles),
    ];
    for (code, format) in cases {
        for (open, close) in [("```", "```"), ("```text", "````"), ("~~~ puz", "~~~")] {
            let text = format!("Can you solve no. 1234?\n{open}\n{code}{close}\nThanks!\n");
            assert_eq!(opened(&text), Ok((format, format!("\n\n{code}\n\n"))));
        }
    }
    assert_eq!(opened(&format!("`{LINE}`")), Ok((Format::Sudoku, format!("{LINE}\n"))));
    assert_eq!(opened(&format!("```{}```", ROWS.trim())), Ok((Format::Sudoku, ROWS.into())));
}

#[test]
fn no_puzzle_is_lost_outside_a_fence() {
    let documented = "use sudoku\n```\ngrid 4 x 4\n```\n";
    assert_eq!(opened(documented), Ok((Format::Puz, documented.into())));
    let two = opened("```\nuse akari\n```\nor\n```\nuse masyu\n```\n");
    assert_eq!(two, Err("a second block of code starts on line 5".into()));
}

#[test]
fn a_line_is_read_without_waiting_for_the_next() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the reader waited"))
        }
    }
    let lines = [
        format!("{LINE}\n"),
        format!("{LINE}\r\n# more to come\r\n"),
        format!("{}\n", &LINE[1..]),
        format!("id,puzzle\n1,{LINE}\n"),
        format!("{}\n", "0".repeat(81)),
        "1.....1..3......\n".into(),
    ];
    for line in lines {
        let mut stream = Decoder::new(line.as_bytes().chain(Silent));
        assert_eq!(recognise("-", None, &mut stream).unwrap(), Ok(Format::Sudoku), "{line}");
        let mut reader = sudoku::Reader::new(stream);
        assert!(reader.is_ready() && reader.read().unwrap().is_some(), "{line}");
        assert!(!reader.is_ready(), "{line}");
    }
}

#[test]
fn packs_and_lists_of_links_come_apart() {
    let cut = |format, text| -> Vec<_> {
        parts(format, text).iter().map(|part| (part.lines_before, part.text)).collect()
    };
    assert_eq!(cut(Format::Non, "a\nb\n====\nc\n====\n\n"), [(0, "a\nb\n"), (3, "c\n")]);
    let links = "\npuzz.link/p?a\nwrapped\npuzz.link/p?b";
    assert_eq!(
        cut(Format::Puzzlink, links),
        [(1, "puzz.link/p?a\nwrapped\n"), (3, "puzz.link/p?b")]
    );
    assert_eq!(cut(Format::Puz, "a\n====\nb"), [(0, "a\n====\nb")]);
}

#[test]
fn no_damage_to_a_text_makes_a_reader_panic() {
    let inputs = [
        "title \"a\"\nwidth 2\nheight 1\nrows\n2\ncolumns\n1\n1\ngoal \"11\"\n====\n",
        "id,puzzle\n1,\"1.....1..3......\"\n[[1,,,],\n--|1-\n.3..\n\n....\n",
        ",,,,\n1;;\"2,0\";\n;;;\n;3;;\n;;;4\n;;;\n",
        ",0,1,2,3\n0,1,,,\n1,,,1,\n2,,3,,\n3,,,,\n,,,,\n",
        "[\"1.....1..3......\", [[1,0,0,0],[0,0,1,0]]]\n",
        "[\n [\n  1,\n  0,\n  7,\n  0\n ],\n [0,0,0,0],\n [0,0,0,0],\n [0,0,0,0]\n]\n",
        "Hello\n```\na 2|b | x\na x:1\nb\n```\n",
    ];
    let spare: Vec<_> = "0129agz./-,;|[]{}\"`:%\n\t ä数".chars().collect();
    let mut random = fastrand::Rng::with_seed(2);
    for input in inputs.iter().flat_map(|input| [input; 300]) {
        let mut characters: Vec<_> = input.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..characters.len());
            let new = random.bool().then(|| spare[random.usize(..spare.len())]);
            characters.splice(at..at + random.usize(..2), new);
        }
        let Ok((format, text)) = opened(&String::from_iter(characters)) else { continue };
        let outcome = match format {
            Format::Dlx => dlx::read(&text, &Default::default()).err(),
            _ => import(format, &text, &Default::default()).err(),
        };
        if let Some(Failure::Invalid(errors)) = outcome {
            assert!(errors[0].span.is_none_or(|span| text.get(span.range()).is_some()), "{text}");
        }
    }
}
