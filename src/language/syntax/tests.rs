use puz_base::source::{Diagnostic, FileId};

use super::grammar::{self, Rule};
use super::tree::Statement;
use super::{Heading, STATEMENT_WORDS, format, heading, outline, parse};
use crate::program::Position;

fn statements(text: &str) -> Vec<Result<Statement, Diagnostic>> {
    outline(FileId(0), text).into_iter().map(|span| parse(text, span)).collect()
}

fn one(text: &str) -> Statement {
    let [statement] = statements(text).try_into().unwrap();
    statement.unwrap_or_else(|error| panic!("{error:?} in {text}"))
}

/// The trees of a file without their spans.
fn trees(text: &str) -> String {
    let trees = Vec::from_iter(statements(text).into_iter().map(Result::unwrap));
    let trees = format!("{trees:?}");
    let mut parts = trees.split("Span {");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('}').unwrap().1)).collect()
}

#[test]
fn the_grammar_reads_a_whole_file() {
    let marked = "// top\n\x04use sudoku// why\n\x04title “a // b”\n\x04clues { // }\n1 .\n}\n\
                  \x04rule \"A\"\x02 // one\n  a\x01\n  b\x03\n";
    let kinds = grammar::run(Rule::file, marked).unwrap().into_inner().map(|pair| pair.as_rule());
    let expected = [Rule::use_file, Rule::about, Rule::clues, Rule::rule_alone, Rule::EOI];
    assert_eq!(Vec::from_iter(kinds), expected);
}

#[test]
fn a_later_statement_reserves_no_word() {
    assert!(matches!(one("unread \"fog\""), Statement::Unread(_)));
    assert!(matches!(one("unread 3, a: r1c1"), Statement::MarkUse(_)));
    assert!(matches!(one("unread = \"fog\""), Statement::Setting(_)));
    assert!(matches!(one("unread(c) = 1"), Statement::Setting(_)));
    assert!(matches!(one("let unread = 1"), Statement::Let(_)));
    assert!(matches!(one("param unread = 1"), Statement::Param(_)));
    assert!(matches!(one("mark unread(area)"), Statement::Mark(_)));
    for word in STATEMENT_WORDS {
        assert!(grammar::run(Rule::statement_word, word).is_ok(), "{word}");
        assert!(matches!(one(&format!("{word}_2: r1c1")), Statement::MarkUse(_)), "{word}");
    }
}

#[test]
fn a_comment_may_stand_in_any_gap() {
    let plain = "let a = b is given and c not in d\ndraw x in top left\ncage 1: r1c1 r1c2";
    let commented = "let a = b is // not\n  given and c not // x\n  in d // y\n\
                     draw x in top // right\n  left\ncage 1: r1c1// z\n  r1c2";
    assert_eq!(trees(commented), trees(plain));
    let text = "rule \"A\" every c in cells: c.a // b";
    let Statement::Rule(rule) = one(text) else { panic!() };
    assert_eq!(&text[rule.condition.span.range()], "every c in cells: c.a");
}

#[test]
fn a_position_ends_the_expression_of_a_figure() {
    let position = |figure: &str| match one(&format!("draw {figure}")) {
        Statement::Draw(figures) => figures[0].position,
        other => panic!("{other:?}"),
    };
    for value in
        ["a", "if a then b else c", "let a = 1: a", "a where b", "a for c in top", "a at b"]
    {
        assert_eq!(position(&format!("{value} in top")), Some(Position::Top), "{value}");
    }
    for value in ["(a in top)", "a in tops", "a for c in top"] {
        assert_eq!(position(value), None, "{value}");
    }
    assert!(statements("draw in top")[0].is_err());
}

#[test]
fn a_faulty_statement_spoils_only_itself() {
    let text = "title \"a\ngrid (\nclues {\n1\nregions {\nA\n}\nlet a = \x02 1\x03\nuse b";
    let parsed = Vec::from_iter(statements(text).iter().map(Result::is_ok));
    assert_eq!(parsed, [false, false, false, true, false, true]);
}

#[test]
fn a_file_may_be_indented_as_a_whole() {
    let clean = "/// Notes\nuse sudoku\n\n// why\nclues {\n  1 .\n  . 2\n}\nfleet = [\n  4,\n]\n\
                 mark m(a)\n  rule \"A\"\n    let k = 1:\n    if k: a\n      or b\n  // last\n";
    assert_eq!(format(clean).unwrap(), clean);
    for (start, margin) in [("", " "), ("\n", "    "), ("\u{feff}", "\t"), ("", "\u{a0}\u{a0}")] {
        let lines = clean.lines().flat_map(|line| [margin, line, "\r\n"]);
        let indented = String::from_iter([start].into_iter().chain(lines));
        assert_eq!(trees(&indented), trees(clean), "{indented:?}");
        assert_eq!(format(&indented).unwrap(), clean, "{indented:?}");
    }
    assert_eq!(format("\tuse a\n    use b\n").unwrap(), "use a\nuse b\n");
    let errors = format("  use a\nuse b\n").unwrap_err();
    assert_eq!(errors[0].message, "a statement starts at the left margin");
}

#[test]
fn a_heading_is_read_without_parsing() {
    assert_eq!(heading("let größe(c) = ("), Some((Heading::Let, "größe")));
    assert_eq!(heading("let\u{a0}c . lit = 1"), Some((Heading::Property, "lit")));
    assert_eq!(heading("mark\tcage"), Some((Heading::Mark, "cage")));
    for other in ["letter: r1c1", "marks = 1", "let = 1", "rule \"let a\""] {
        assert_eq!(heading(other), None, "{other}");
    }
}
