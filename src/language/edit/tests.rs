use puz_base::source::{FileId, Span};

use super::{About, Document, Mark, MarkValue, Picture, quote, region_labels};
use crate::program::{ClueSite, GridExtent, GridSetting};
use crate::syntax::tree::{CellWord, Statement};
use crate::syntax::{format, outline, parse};

fn picture(rows: &str) -> Picture {
    Picture { rows: rows.lines().map(|row| row.split(' ').map(String::from).collect()).collect() }
}

fn mark(name: &str, values: &[MarkValue], groups: &[&[(usize, usize)]]) -> Mark {
    let groups = groups.iter().map(|group| group.to_vec()).collect();
    Mark { name: name.into(), values: values.to_vec(), groups }
}

fn edited(text: &str, edit: impl FnOnce(&mut Document)) -> String {
    let mut document = Document::new(text);
    edit(&mut document);
    document.to_string()
}

#[test]
fn a_new_file_is_formatted() {
    let text = edited("", |file| {
        file.set_notes("Two\n\nparagraphs");
        file.set_about(About::Title, "A \"B\"\nuse evil");
        file.add_use("sudoku").unwrap();
        file.add_use("sudoku").unwrap();
        file.set_grid_size(2, 2);
        file.set_parameter("alphabet", &quote("AB")).unwrap();
        let labels = region_labels([Some(7), Some(7), None, Some(2)]);
        file.set_regions(&Picture::rectangle(2, labels)).unwrap();
        file.set_clues(ClueSite::Cells, &picture("10 .\n. 2")).unwrap();
        file.set_clues(ClueSite::Top, &picture("1,2 .")).unwrap();
        file.add_unread("fog");
        file.add_mark(&mark("cage", &[MarkValue::Number(3)], &[&[(1, 1), (1, 2)]])).unwrap();
        file.add_mark(&mark("cage", &[MarkValue::Absent], &[&[(2, 1)]])).unwrap();
        file.add_mark(&mark("arrow", &[], &[&[(1, 1)], &[(2, 2)]])).unwrap();
        file.add_source("rule \"A\"\n    true").unwrap();
        file.set_solution(Some("digit"), &picture("1 2\n2 1")).unwrap();
    });
    let expected = r#"/// Two
///
/// paragraphs
use sudoku
title "A ""B"" use evil"
grid 2 x 2
alphabet = "AB"
regions {
  A A
  . B
}
clues {
  10  .
   .  2
}
clues top { 1,2 . }
unread "fog"

cage 3: r1c1 r1c2
cage ?: r2c1

arrow: r1c1; r2c2

rule "A"
  true

solution digit {
  1 2
  2 1
}
"#;
    assert_eq!(text, expected);
    assert_eq!(format(&text).unwrap(), text);
}

#[test]
fn comments_layout_and_line_ends_stay() {
    let before = "\u{feff}// top\r\nuse  a\r\ngrid{ // small\r\n##\r\n}  // wide\r\nk=1\r\n// end";
    let after = edited(before, |file| {
        file.set_grid_size(3, 4);
        file.add_use("b").unwrap();
        file.add_move("r1c2=X").unwrap();
        file.add_move("r2c2=O").unwrap();
    });
    let expected = "\u{feff}// top\r\nuse  a\r\nuse b\r\n// small\r\ngrid 3 x 4  // wide\r\n\
                    k=1\r\n// end\r\nmoves: r1c2=X r2c2=O\r\n";
    assert_eq!(after, expected);
}

#[test]
fn a_statement_that_is_removed_leaves_its_comments() {
    let text = "use a\n\nx: r1c1\n\n// why\ny: r1c1 // because\nz: r1c1\n\nx: r2c2\n";
    let starts = ["x: r1", "y:", "x: r2"].map(|code| text.find(code).unwrap());
    let spans = starts.map(|start| Span::new(FileId(0), start, start + 1));
    assert_eq!(
        edited(text, |file| file.remove_at(&spans)),
        "use a\n\n// why\n// because\nz: r1c1\n"
    );
}

#[test]
fn single_tokens_change_in_place() {
    let check = |text: &str, spaced: bool, changes: &[(usize, &str)], expected: &str| {
        let is_token = |it: char| it.is_ascii_digit() || it == '.';
        let mut spans = Vec::<Span>::new();
        for (at, _) in text.match_indices(is_token) {
            match spans.last_mut() {
                Some(last) if spaced && last.end as usize == at => last.end += 1,
                _ => spans.push(Span::new(FileId(0), at, at + 1)),
            }
        }
        assert_eq!(
            edited(text, |file| file.set_tokens(&spans, spaced, changes).unwrap()),
            expected
        );
    };
    check("clues{\n1.|.2 // a\n}", false, &[(0, "."), (2, "3")], "clues{\n..|32 // a\n}");
    check("clues {\n1.\n.2\n}", false, &[(1, "10")], "clues {\n   1 10\n   .  2\n}");
    check("clues {\n12 3\n 4 5\n}", true, &[(0, ".")], "clues {\n . 3\n 4 5\n}");
    check("clues {\n  12  3\n   4  5\n}", true, &[(0, ".")], "clues {\n  . 3\n  4 5\n}");
}

#[test]
fn pictures_are_staggered_as_the_grid_is() {
    let text = edited("grid hexagons 2\n", |file| {
        file.set_clues(ClueSite::Cells, &picture("1 .\n. 2 .\n. 3")).unwrap()
    });
    assert_eq!(text, "grid hexagons 2\nclues {\n   1 .\n  . 2 .\n   . 3\n}\n");
    let one = text.find('1').unwrap();
    let spans = [Span::new(FileId(0), one, one + 1)];
    let wider = edited(&text, |file| file.set_tokens(&spans, true, &[(0, "10")]).unwrap());
    assert_eq!(wider, format(&text.replace('1', "10")).unwrap());
}

#[test]
fn what_would_be_misread_is_refused() {
    let text = edited("use a\n", |file| {
        for name in ["", "a b", "a\ngrid 2 x 2", "a // b", "\"a\"", "= 1"] {
            assert!(file.add_use(name).is_err(), "{name}");
            assert!(file.add_mark(&mark(name, &[], &[])).is_err(), "{name}");
            assert!(file.set_parameter(name, "1").is_err(), "{name}");
            assert!(file.add_move(&format!("r1c1={name}")).is_err(), "{name}");
        }
        assert!(file.add_mark(&mark("moves", &[], &[&[(1, 1)]])).is_err());
        assert!(file.add_mark(&mark("a", &[MarkValue::Word("7".into())], &[])).is_err());
        assert!(file.set_parameter("k", "1\nuse b").is_err());
        assert!(file.add_source("rule \"A\" (").is_err());
        for token in ["", "}", "1 2", "a//b", "\u{1b}"] {
            assert!(file.set_grid(&Picture { rows: vec![vec![token.into()]] }).is_err(), "{token}");
        }
    });
    assert_eq!(text, "use a\n");
}

/// What a file says, one line for each statement, in no particular order.
fn read_back(text: &str) -> Vec<String> {
    let rows = |picture: crate::program::Picture| {
        let rows =
            text[picture.0.range()].lines().map(|row| Vec::from_iter(row.split_whitespace()));
        Vec::from_iter(rows.filter(|row| !row.is_empty()))
    };
    let said = |span| match parse(text, span).unwrap_or_else(|error| panic!("{error:?} in {text}"))
    {
        Statement::About(word, about) => format!("{} {}", word.text, about.text),
        Statement::Unread(what) => format!("unread {}", what.text),
        Statement::Grid(GridSetting { extent: GridExtent::Size { rows, columns }, .. }) => {
            format!("grid {rows} {columns}")
        }
        Statement::Clues(site, picture, _) => format!("{site:?} {:?}", rows(picture)),
        Statement::MarkUse(read) => {
            let cell = |word: &CellWord| match word {
                CellWord::Numbered(cell) => (cell.row as usize, cell.column as usize),
                CellWord::Label(label) => panic!("{label:?}"),
            };
            let groups = read.groups.iter().map(|group| group.iter().map(cell).collect()).collect();
            let values = read.values.into_iter().map(|(value, _)| value).collect();
            format!("{:?}", Mark { name: read.name.text, values, groups })
        }
        _ => "other".into(),
    };
    let mut lines = Vec::from_iter(outline(FileId(0), text).into_iter().map(said));
    lines.sort();
    lines
}

#[test]
fn random_edits_read_back_and_keep_every_comment() {
    const PARTS: [&str; 6] = [
        "// keep\n",
        "\n",
        "title \"old\" // keep\n",
        "grid  1x1\n",
        "clues { // keep\n1\n}\n",
        "rule \"A\"\n\t// keep\n\ta == b\n",
    ];
    let signs: Vec<char> = "a1 \"“”„{}/\\é一:;#".chars().collect();
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut parts = PARTS.to_vec();
        random.shuffle(&mut parts);
        let margin = random.choice(["", "  ", "\t"]).unwrap();
        let line_end = random.choice(["\n", "\r\n"]).unwrap();
        let text = parts[..random.usize(2..=6)].concat();
        let mut text = String::from_iter(text.lines().flat_map(|line| [margin, line, line_end]));
        if random.bool() && text.lines().count() > 2 {
            text.truncate(text.trim_end().len());
        }
        let mut file = Document::new(&text);
        assert_eq!(file.to_string(), text);

        let mut said = read_back(&text.replace("// keep", ""));
        for _ in 0..6 {
            let mut words = String::from("x");
            words.extend((0..random.usize(..6)).map(|_| signs[random.usize(..signs.len())]));
            let words = words.trim();
            let (replaced, new) = match random.usize(..5) {
                0 => {
                    file.set_about(About::Title, words);
                    ("title", format!("title {words}"))
                }
                1 => {
                    file.add_unread(words);
                    ("nothing", format!("unread {words}"))
                }
                2 => {
                    let (rows, columns) = (random.u64(1..30), random.u64(1..30));
                    file.set_grid_size(rows, columns);
                    ("grid", format!("grid {rows} {columns}"))
                }
                3 => {
                    let lengths =
                        Vec::from_iter((0..random.usize(1..4)).map(|_| random.usize(1..4)));
                    let token =
                        || random.choice([".", "7", "14\\7", "一", "/", "\""]).unwrap().into();
                    let clues = Picture::with_rows(lengths, std::iter::repeat_with(token));
                    file.set_clues(ClueSite::Cells, &clues).unwrap();
                    ("Cells", format!("Cells {:?}", clues.rows))
                }
                _ => {
                    let values = [MarkValue::Number(random.i64(-9..9)), MarkValue::Absent];
                    let groups: [&[_]; 2] = [&[(0, random.usize(..9)), (1, 1)], &[(2, 3)]];
                    let new =
                        mark("unread", &values[..random.usize(..3)], &groups[..random.usize(..3)]);
                    file.add_mark(&new).unwrap();
                    ("nothing", format!("{new:?}"))
                }
            };
            said.retain(|line| !line.starts_with(replaced));
            said.push(new);
        }
        said.sort();
        let after = file.to_string();
        assert_eq!(read_back(&after.replace("// keep", "")), said, "{after}");
        assert_eq!(after.matches("// keep").count(), text.matches("// keep").count(), "{after}");
        assert_eq!(after.matches(line_end).count(), after.matches('\n').count(), "{after:?}");
    }
}
