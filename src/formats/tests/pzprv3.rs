use puz_base::source::Files;
use puz_tools::check::is_valid;
use puz_tools::solve::solve;

use super::*;
use crate::{Format, Rules, import_under};

fn validity(file: &str) -> Option<bool> {
    is_valid(&load(&text_of(file)), &Budget::default()).unwrap()
}

#[test]
fn a_file_comes_back_with_its_answer() {
    let cases = [
        ("nurikabe/1/2/1 # ", "clues { 1 . } solution shaded { . # }"),
        ("masyu/2/2/f/. . /. . /1 /1 /1 1 ", "solution line { + - + | . | + - + }"),
        ("shikaku/2/2/2 . /- . /0 /0 /1 1 ", "clues { 2 . ? . } solution room { A A B B }"),
        ("hashi/1/3/2 . 2 /2 2 ", "solution bridge { + 2 + 2 + }"),
        ("gokigen/1/2/. 2 . /. . . /2 1 ", "solution slash { # . }"),
        ("nonogram/1/3/. . 1 . 1 /1 1 # . # ", "clues left { 1,1 } solution shaded { # . # }"),
        ("kakuro/1/2/. 1 2 /3 . . /1 2 ", r"{ # 1\ 2\ \3 . . } solution digit { . . . . 1 2 }"),
        ("yinyang/1/2/1 . /. 2 ", "clues { w . } solution shaded { . # }"),
        ("tentaisho/1/2/.1./0 ", "center: r1c1 r1c2 solution room { A A }"),
        ("starbattle/1/1/1/1/0 /# ", "stars = 1 regions { A } solution star { # }"),
        ("battleship/1/2/1/21o/. . . /. 3 . /. # ", "clues { < . } solution ship { # # }"),
        ("easyasabc/2/2/1/. 1 . . /. 1 . . /. . q1 . /. . . . ", "{ A blank blank A }"),
    ];
    for (body, ending) in cases {
        let file = format!("pzprv3/{body}").replace('/', "\n");
        let text = text_of(&file);
        assert!(squeezed(&text).ends_with(ending), "{text}");
        assert_eq!(validity(&file), text.contains("solution").then_some(true), "{text}");
        assert_eq!(write(Target::Pzprv3, &text).unwrap(), file);
    }
}

#[test]
fn an_answer_is_valid_only_if_it_is_whole_and_right() {
    let cases = [
        // One of several solutions.
        ("heyawake/1/2/1/0 0/. ./# .", Some(true)),
        ("nurikabe/1/3/2 # #", Some(false)),
        ("sudoku/4/1 . . ./. . . ./. . . ./. . . ./. 2 . ./. . . ./. . . ./. . . .", None),
        // A wall that parts nothing.
        ("shikaku/2/2/4 ./. ./1/0/0 0", None),
        // Numbers alone, and numbers that contradict their room.
        ("fillomino/1/3/. . ./2 2 1/0 0", Some(true)),
        ("fillomino/1/3/. . ./3 3 1/0 0", Some(false)),
        // Only the helper's layer shows that the two tetrominoes are alike.
        ("lits/1/8/2/0 0 0 0 1 1 1 1/# # # # # # # #", Some(false)),
        ("tents/1/2/. . ./. 1 A", Some(true)),
        // Nothing is entered, and the second needs nothing.
        ("yinyang/1/2/1 ./. .", None),
        ("yinyang/1/2/1 2/. .", Some(true)),
    ];
    for (body, expected) in cases {
        assert_eq!(validity(&format!("pzprv3/{body}")), expected, "{body}");
    }
    assert_eq!(validity("v:\npzprv3\nnurikabe\n1\n2\n1 #\n"), None);
}

#[test]
fn notes_and_appendices_change_nothing() {
    let plain = text_of("pzprv3/skyscrapers/1/1/. 1 ./. . ./. . .");
    for file in [
        "pzprv3\r\nskyscrapers\r\n1\r\n1\r\n. c1 . \r\n. [1,,,] . \r\n. . . \r\n\r\n",
        "pzprv3/skyscrapers/1/1/. 1 ./. . ./. . ./0 -1/TrialData(1)/. 1 ./. 1 ./. . .",
        "https://puzz.link/p?type=player&pzprv3/skyscrapers/1/1/.%201%20./.%20.%20./.%20.%20./",
    ] {
        assert_eq!(text_of(file), plain, "{file}");
    }
    assert_eq!(detect("input", "// pzprv3 has no such rule\nuse sudoku"), Format::Puz);
    let signed = "pzprv3\nnurikabe\n1\n2\n1 . \ninfo:{\"metadata\":{\"author\":\"A\\u002fB\"}}";
    assert!(text_of(signed).contains("author \"A/B\""));
    assert_eq!(write(Target::Pzprv3, &text_of(signed)).unwrap(), signed);
    assert!(unread("pzprv3/nurikabe/1/2/1 ./x 7")[0].contains("the end of the file"));
}

#[test]
fn a_damaged_file_gets_an_error_at_its_place() {
    let cases = [
        ("pzprv3/nurikabe/2/2/1 .", "1 .", "cut short"),
        ("pzprv3/nurikabe/2/2/1 ./. . .", ". . .", "should have 2 values, and has 3"),
        ("pzprv3/nurikabe/1/2/1 x", "x", "can't stand here"),
        ("pzprv3/nurikab/1/2/1 .", "nurikab", "no genre"),
        ("pzprv3/nurikabe/1/0/1 .", "0", "width and height"),
        ("pzprv3/nurikabe/9999/9999/1", "9999", "past the limit"),
        ("pzprv3x/nurikabe/1/1/1", "pzprv3x", "should be `pzprv3`"),
        ("pzprv3/starbattle/1/1/1/1/A/.", "A", "a region's number"),
        ("pzprv3/nurikabe/1/1/1\npzprv3/nurikabe/1/1/1", "pzprv3", "a second puzzle"),
        ("https://puzz.link/p?pzprv3/nurikabe/1/2/1%20x", "x", "can't stand here"),
    ];
    for (file, place, message) in cases {
        let error = first_error(read(file));
        let span = error.span.unwrap();
        assert_eq!(&file[span.start as usize..span.end as usize], place, "{file}");
        assert!(error.message.contains(message), "{file}: {}", error.message);
    }
}

#[test]
fn a_flag_is_a_rule_and_comes_back() {
    let cases = [
        ("masyu/f/3/2/00", 1),
        ("fillomino/t/4/1/j", 3),
        ("aqre/b/2/2/g0g", 6),
        ("magnets/a/2/2/no0", 7),
        ("country/e/3/2/a0h", 3),
        ("yajilin/o/3/3/i", 4),
    ];
    for (path, solutions) in cases {
        let link = format!("https://puzz.link/p?{path}");
        let text = text_of(&link);
        assert_eq!(count(&text), solutions, "{path}");
        assert_eq!(write(Target::Puzzlink, &text).unwrap(), link);
        assert!(text_of(&write(Target::Pzprv3, &text).unwrap()).starts_with(&text), "{path}");
    }
}

/// A user's rules, and this layout beside them.
struct Mine(String);

impl Files for Mine {
    fn read(&self, _from: &str, path: &str) -> Result<(String, String), String> {
        let rules = "clue on cells: number | \"#\" | \"{a?}\\{b?}\"\nfind lit on cells
rule \"Clues are lit\" every c in cells: c.lit == (c has clue)
mark less(a: cell, b: cell)\n  rule \"Less\" b.lit and not a.lit";
        Ok((path.into(), if path == "mine.puz" { rules } else { &self.0 }.into()))
    }
}

fn read_mine(files: &Mine, link: &str) -> Result<Imported, Failure> {
    let rules = Rules { name: "mine.puz", from: "input", files, sets: &[] };
    import_under(&rules, Format::Puzzlink, link, &Budget::default()).unwrap()
}

#[test]
fn a_users_genre_reads_and_writes_in_each_code() {
    let cases = [
        ("skips cells clues 1=#", "12", ". # . ."),
        ("clear-bits cells clues 1=#", "m", ". # . ."),
        ("digits-or-numbers cells clues", "a3b", ". 3 . ."),
        ("digits-or-numbers cells clues", "-gch", ". 12 . ."),
        ("hex-sums cells clues", "-.1001h", r"\16 0\1 . ."),
        ("bytes cells runs none spell n=. i2=.. x=# clues", "nxi2", ". # . ."),
        ("totals cells runs j spell j=19 .=. clues", ".jk", ". 19 . ."),
    ];
    let budget = Budget::default();
    for (part, body, clues) in cases {
        let files = Mine(format!("// Mine.\nids mine\nlink {part}"));
        let link = format!("https://puzz.link/p?mine/4/1/{body}");
        let text = read_mine(&files, &link).unwrap().text;
        assert_eq!(squeezed(&text), format!("use \"mine.puz\" grid 1 x 4 clues {{ {clues} }}"));
        let puzzle = Puzzle::load("input", text, &files, &[], &budget).ok().unwrap();
        assert_eq!(solve(&puzzle, &Default::default(), &budget).unwrap().solutions.len(), 1);
        assert_eq!(export(Target::Puzzlink, &puzzle, &files, &budget).unwrap(), link);
    }
}

#[test]
fn a_link_ends_early_only_where_its_layout_says() {
    let link = "https://puzz.link/p?mine/4/1/1";
    let read =
        |word| read_mine(&Mine(format!("ids mine\nlink skips cells {word} clues 1=#")), link);
    assert!(squeezed(&read("may-end").unwrap().text).ends_with("{ . # . . }"));
    assert!(first_error(read("")).message.contains("cut short"));
}

#[test]
fn a_mark_whose_order_may_matter_is_written_only_in_reading_order() {
    let write = |word: &str, cells: &str| {
        let files = Mine(format!("ids mine\nlink bits borders marks 1=less {word}"));
        let (text, budget) =
            (format!("use \"mine.puz\"\ngrid 1 x 2\nless: {cells}"), Budget::default());
        let puzzle = Puzzle::load("input", text, &files, &[], &budget).ok().unwrap();
        export(Target::Puzzlink, &puzzle, &files, &budget)
    };
    assert!(write("", "r1c1 r1c2").unwrap().ends_with("/g"));
    assert!(write("any-order", "r1c2 r1c1").unwrap().ends_with("/g"));
    assert!(first_error(write("", "r1c2 r1c1")).message.contains("the mark `less`"));
}

#[test]
fn a_faulty_layout_names_its_line() {
    let cases = [
        ("link numbrs cells clues", "mine.pzpr:2: `numbrs` is not a code; did you mean `numbers`?"),
        ("link numbers rooms clues", "`rooms` is not a kind of place in a link"),
        ("file cells clues {n}={m}", "each field also on the left"),
        ("file cells regions", "needs the walls"),
        ("flag f every", "a `rule` or a `use`"),
    ];
    for (line, message) in cases {
        let files = Mine(format!("ids mine\n{line}"));
        let error = first_error(read_mine(&files, "https://puzz.link/p?mine/1/1/g"));
        assert!(error.message.contains(message), "{}", error.message);
    }
}
