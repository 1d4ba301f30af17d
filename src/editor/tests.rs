use puz_base::budget::Budget;
use puz_base::source::Files;
use puz_language::check::{built_in_names, library};

use super::words::{Role, WORDS};
use super::{Document, position};

struct Beside;

impl Files for Beside {
    fn read(&self, _from: &str, path: &str) -> Result<(String, String), String> {
        let text = match path {
            "rules.puz" => "/// My rules.\n\n/// How many.\nparam stars = 1\nfind star on cells",
            "outer.puz" => "use \"faulty.puz\"",
            _ => "find star on cels",
        };
        Ok((path.into(), text.into()))
    }
}

/// Asks about the place of `$` in the text.
fn at<T>(marked: &str, ask: impl FnOnce(Document, usize) -> T) -> T {
    let (text, budget) = (marked.replace('$', ""), Budget::default());
    ask(
        Document { name: "main", text: &text, files: &Beside, budget: &budget },
        marked.find('$').unwrap_or(0),
    )
}

#[test]
fn completions_suit_the_place() {
    for (text, offered, withheld) in [
        ("use sud$", "sudoku", "grid"),
        ("use sudoku\nca$", "cage clues digits unread", "count digit"),
        ("use sudoku\nrule \"A\" every c in cells: c.$", "digit row knight_moves", "cage count c"),
        ("use sudoku\nrule \"A\" count(cells with $", "clue digit", "rows"),
        (
            "use sudoku\nrule \"A\"\n  every a, b in steps(cells): $",
            "a b value last sum and",
            "cage circle grid",
        ),
        ("use sudoku\nlet all = marks($", "cage", "digits"),
        ("mark dot(size, pair)\n  rule \"A\" true\n  draw $", "circle red pair", "grid"),
        ("mark dot(pair)\n  $", "rule draw", "grid"),
        ("// c$", "", "clues"),
        ("title \"c$\"", "", "cells"),
        ("clues {\n$\n}", "", "clues"),
    ] {
        let (_, completions) = at(text, |document, offset| document.completions(offset));
        let has = |word| completions.iter().any(|completion| completion.word == word);
        assert!(
            offered.split_whitespace().all(has) && !withheld.split_whitespace().any(has),
            "{text}"
        );
    }
}

#[test]
fn hovering_shows_what_a_word_means_there() {
    for (text, said) in [
        ("use \"rules.puz\"\nsta$rs = 2", "param stars = 1\n```\n\nHow many."),
        ("use \"rul$es.puz\"", "My rules."),
        ("use sudo$ku", "Sudoku"),
        ("gr$id 4 x", "rows"),
        ("let a = cou$nt(cells)", "`count(list)`"),
        ("let a = r1c1.ed$ges", "`.edges`"),
        ("let a = ed$ges", "`edges`"),
        ("find line on links\nlet a = links where li$ne", "find line on links"),
        ("find line on links\nshow line as li$ne", "`line`"),
        ("let a = la$st(cells)", "let last(list)"),
    ] {
        let (_, documentation) = at(text, |document, offset| document.hover(offset)).expect(text);
        assert!(documentation.contains(said), "{text}\n{documentation}");
    }
}

#[test]
fn only_a_puzzle_is_looked_into() {
    assert!(at("use \"not$es.txt\"", |document, offset| document.definition(offset)).is_none());
}

#[test]
fn a_name_leads_to_its_declaration() {
    for (text, file, declaration) in [
        ("use sudoku\nrule \"A\" r1c1.dig$it == 1", "library/sudoku.puz", "digit on cells"),
        ("use \"rules.puz\"\nlet a = cells where st$ar", "rules.puz", "star on cells"),
        ("let f(a, b) = $b + (", "main", "b) ="),
        ("let f = c$.row for c in cells", "main", "c in cells"),
        (
            "rule \"A\"\n  some c in rows: true\n  some b, c in steps(cells): c$ in cells",
            "main",
            "c in steps",
        ),
        ("mark dot(pair)\nd$ot: r1c1", "main", "dot(pair)"),
    ] {
        let location = at(text, |document, offset| document.definition(offset)).expect(text);
        assert_eq!(location.file.name, file);
        assert!(location.file.text[location.range.start..].starts_with(declaration), "{text}");
    }
}

#[test]
fn every_problem_is_placed_in_the_file() {
    for (text, underlined, said) in [
        ("use sudoku\ngrid 4 x 4\ncage 3: r1c1 r1c5", "r1c5", ""),
        ("use sudoku\ngrid 4 x 4\nrule \"A\" r9c9.digit == 1", "r9c9.digit", ""),
        ("use sudoku\nuse \"faulty.puz\"", "use \"faulty.puz\"", "in faulty.puz, line 1: `cels`"),
        ("use sudoku\nuse \"outer.puz\"", "use \"outer.puz\"", "in faulty.puz, line 1: `cels`"),
    ] {
        let problems = at(text, |document, _| document.problems());
        assert_eq!(&text[problems[0].range.clone()], underlined);
        assert!(problems[0].message.starts_with(said));
    }
    assert!(at("use \"rules.puz\"", |document, _| document.problems()).is_empty());
}

#[test]
fn any_place_of_a_half_written_file_can_be_asked_about() {
    let whole =
        "\u{feff}// é\nuse \"é\"\nmark é(a, b) // 数\n  rule “é” a.é\n\nclues {\n 数\n}\nlet c.";
    for (end, _) in whole.char_indices() {
        for offset in (0..=end + 1).step_by(3) {
            at(&whole[..end], |document, _| {
                let (word, _) = document.completions(offset);
                assert!(
                    word.start <= offset
                        && document.hover(offset).is_none_or(|(range, _)| range == word)
                );
            });
        }
    }
}

#[test]
fn columns_count_utf16_units() {
    let text = "a\r\n🧩é b";
    assert_eq!(position::line_and_column(text, text.find('b').unwrap()), (1, 4));
    let offsets =
        [(1, 4), (1, 1), (0, 9), (7, 0)].map(|(line, column)| position::offset(text, line, column));
    assert_eq!(offsets, [10, 3, 1, 11]);
}

#[test]
fn every_word_is_documented() {
    let has = |word: &str, roles: &[Role]| {
        WORDS.iter().any(|known| known.text == word && roles.contains(&known.role))
    };
    let grammar =
        include_str!("../../grammar/puz.pest").lines().filter(|line| !line.starts_with("//"));
    let quoted = grammar
        .filter(|line| !line.contains('\\'))
        .flat_map(|line| line.split('"').skip(1).step_by(2));
    let keywords = quoted
        .map(str::trim)
        .filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
    for word in keywords.chain(puz_language::syntax::STATEMENT_WORDS) {
        assert!(has(word, &[Role::Statement, Role::Figure, Role::Other]), "{word}");
    }
    let (values, functions, properties) = built_in_names();
    for (words, role) in
        [(values, Role::Other), (functions, Role::Function), (properties, Role::Property)]
    {
        words.into_iter().for_each(|word| assert!(has(word, &[role]), "{word}"));
    }
    let prelude = library::source(library::PRELUDE).unwrap();
    let statements = prelude.lines().filter(|line| !line.starts_with(' '));
    for (_, name) in statements.filter_map(puz_language::syntax::heading) {
        assert!(
            has(name, &[Role::Other, Role::Function, Role::Property]),
            "add `{name}` to docs/words.md"
        );
    }
}
