use puz_base::source::FileId;

use super::format;
use crate::syntax::token::{TokenKind, tokens};
use crate::syntax::{outline, parse};

fn check(cases: &[(&str, &str)]) {
    for &(before, after) in cases {
        assert_eq!(format(before).unwrap(), after, "{before}");
        assert_eq!(format(after).unwrap(), after);
    }
}

#[test]
fn tokens_are_spaced() {
    check(&[
        ("use  star-", "use star-\n"),
        ("\u{feff}\n\nuse  star-battle \r\n\n\n\nstars=2\n\n", "use star-battle\n\nstars = 2\n"),
        (
            "grid 4x6\nregions boxes 2×3\npiece x X2{#}",
            "grid 4 x 6\nregions boxes 2 x 3\npiece x x 2 { # }\n",
        ),
        (
            "title“A”\ncage  -7 -1 :r1c1;r2c2\nmoves:r1c1=O",
            "title \"A\"\ncage -7 -1: r1c1; r2c2\nmoves: r1c1=O\n",
        ),
        ("let f( a,b )=[ a-1,-b*2 ] + 1 .. c . row", "let f(a, b) = [a - 1, -b * 2] + 1..c.row\n"),
        (
            "rule \"A\"    a<b   and not -a>b   // why",
            "rule \"A\"    a < b and not -a > b   // why\n",
        ),
        (
            "mark m(a?,b:cell)\n draw arrow toward -way",
            "mark m(a?, b: cell)\n  draw arrow toward -way\n",
        ),
    ]);
}

#[test]
fn bodies_are_indented_and_comments_stay() {
    check(&[
        (
            "mark m(a)\n\trule \"A\" // one\n\n\n// two\n\
             \t\tif a:\n\t\t\tb\n\t\t\t  or c\n\t\td\n   // three\n",
            "mark m(a)\n  rule \"A\" // one\n\n    // two\n\
             \x20   if a:\n      b\n        or c\n    d\n  // three\n",
        ),
        ("rule \"A\"\n    let a = 1:\n    a == 1", "rule \"A\"\n  let a = 1:\n  a == 1\n"),
        ("fleet = [\n  4,\n  3,\n]", "fleet = [\n  4,\n  3,\n]\n"),
    ]);
}

#[test]
fn pictures_are_lined_up() {
    check(&[
        ("clues\n{ 1\t. // a\n\n\n  12   3 }", "clues {\n   1  . // a\n\n  12  3\n}\n"),
        (
            "clues { // a\n 53. .7.\n  // b\n   6.. 195\n}",
            "clues { // a\n  53. .7.\n  // b\n  6.. 195\n}\n",
        ),
        ("clues top {2   .\t1,3}", "clues top { 2 . 1,3 }\n"),
        ("clues {\n1 | 2\n--+--\n3 | 4\n}", "clues {\n  1 | 2\n  --+--\n  3 | 4\n}\n"),
        ("clues {\n. .\n . .\n  . .\n}", "clues {\n  . .\n   . .\n    . .\n}\n"),
        ("piece A {\n# 10\n11 #\n}", "piece A {\n  #  10\n  11 #\n}\n"),
        ("piece A {\n     ##\n    ##\n}", "piece A {\n   ##\n  ##\n}\n"),
    ]);
}

#[test]
fn what_can_not_be_parsed_is_refused() {
    assert_eq!(format("grid 4\nuse sudoku\nclues {").unwrap_err().len(), 2);
}

/// Each statement's tree without its spans, then the words of its pictures, row by row.
fn meaning(text: &str) -> String {
    let mut meaning = String::new();
    for span in outline(FileId(0), text) {
        let tree = format!("{:?}", parse(text, span).unwrap());
        meaning.extend(
            tree.split("Span {").map(|part| part.split_once('}').map_or(part, |parts| parts.1)),
        );
        meaning.extend(tree.split("Span {").take(1));
        for picture in
            tokens(text, span).unwrap().iter().filter(|token| token.kind == TokenKind::Picture)
        {
            let rows = picture.inside().0.lines().map(|row| Vec::from_iter(row.split_whitespace()));
            meaning += &format!("{:?}", Vec::from_iter(rows.filter(|row| !row.is_empty())));
        }
    }
    meaning
}

/// Every gap that may vary has a space in it.
const FILE: &str = r#"use sudoku/thermo // c1
grid 4 x 4
clues {
 1 . 12
 . 3 4 // c2
 5 6 7
}
piece A x 2 {
 #. #
 # ##
}
cage -1 ? : r1c1 , r1c2 ; r2c2
/// c3
let f( a , b ) =
  a - b
    * - 2
mark m( a ? , b : cell = r1c1 )
  rule "A"
    every c , d in f( a , [ 1 .. 2 ] ) :
      c . row > 1
      // c4
      ( if c :
        d
        a ) or b
    or b
  draw a in top left ,
    line at b
rule "B"
  let k = 1 :
  if k : a
    or b
  - k == 1
"#;

#[test]
fn any_spacing_keeps_its_meaning_and_settles_at_once() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut formatted = 0;
    for _ in 0..300 {
        let mut text = String::new();
        let unit = random.choice([" ", "  ", "\t"]).unwrap();
        let mut at_margin = true;
        for sign in FILE.chars() {
            at_margin = sign == '\n' || at_margin && sign == ' ';
            match (sign, random.usize(..200)) {
                (' ', draw) if at_margin && draw > 0 => text += unit,
                (' ', 0..2) => {}
                (' ', 2) => text += "\n      ",
                (' ', 3..40) => text += random.choice(["  ", "\t", "\u{a0}"]).unwrap(),
                ('\n', 0..40) => text += random.choice(["\r\n", " \n\n", "\n // c5\n"]).unwrap(),
                _ => text.push(sign),
            }
        }
        let Ok(once) = format(&text) else { continue };
        assert_eq!(meaning(&once), meaning(&text), "{text}");
        assert_eq!(once.matches("//").count(), text.matches("//").count(), "{text}");
        assert_eq!(format(&once).unwrap(), once, "{text}");
        formatted += 1;
    }
    assert!(formatted > 75, "{formatted}");
}
