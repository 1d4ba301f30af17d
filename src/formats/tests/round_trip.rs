//! Whatever is exported reads back as the same puzzle, with nothing unread.

use fastrand::Rng;
use puz_language::check::library;
use puz_language::program::ClueSite;

use super::*;

/// Whether the puzzle was written. Each `probe` is a rule that must leave both as many solutions.
fn comes_back(target: Target, text: &str, probes: &[&str]) -> bool {
    let Ok(puzzle) = try_load(text) else { return false };
    let Ok(written) = export(target, &puzzle, &NoFiles, &Budget::default()) else { return false };
    let back = text_of(&written);
    assert!(!back.contains("unread"), "{text}\n{back}");
    for probe in probes {
        let [before, after] = [text, &back].map(|text| count(&format!("{text}\n{probe}")));
        assert_eq!(before, after, "{text}\n{back}\n{probe}");
    }
    let again = write(target, &back).unwrap_or_else(|it| panic!("{text}\n{back}\n{it:?}"));
    assert_eq!(squeezed(&text_of(&again)), squeezed(&back), "{text}");
    true
}

fn picture(rows: usize, columns: usize, mut token: impl FnMut() -> String) -> String {
    let mut row = || Vec::from_iter((0..columns).map(|_| token())).join(" ");
    format!("{{\n{}\n}}\n", Vec::from_iter((0..rows).map(|_| row())).join("\n"))
}

/// A few cells of a 4 x 4, each beside the one before.
fn walk(random: &mut Rng, length: usize) -> String {
    let (mut row, mut column) = (random.usize(1..=4), random.usize(1..=4));
    let cells = (0..length).map(|_| {
        let along = if random.bool() { &mut row } else { &mut column };
        *along = if *along == 4 || *along > 1 && random.bool() { *along - 1 } else { *along + 1 };
        format!("r{row}c{column}")
    });
    Vec::from_iter(cells).join(" ")
}

#[test]
fn a_variant_sudoku_comes_back() {
    // `N` stands for a number, `L` for a line and `P` for a pair of cells.
    const MARKS: &str = "odd: P, even: P, maximum: P, minimum: P, cage: L, cage N: P, \
        extra_region: L, white_dot: P, white_dot N: P, black_dot: P, black_dot N: P, x: P, v: P, \
        pair_sum N: P, quadruple N: r2c2 r2c3 r3c2 r3c3, clone: P; P, clone: r1c1; r2c3; r4c2, \
        column_indexer: P, row_indexer: P, box_indexer: P, thermo: L, slow_thermo: L, \
        palindrome: L, between_line: L, arrow: L, arrow: r2c2; r2c3 r3c3; r1c1, lockout: L, \
        lockout N: L, renban: L, whisper: L, whisper N: P, region_sum: L, entropic: L, \
        modular: L, modular N: L, nabner: P, double_arrow: L, zipper: L, candidates 1 N: P, \
        little_killer N: r0c3 r1c2, sandwich N: r0c2, x_sum N: r3c5, skyscraper N: r5c1, \
        digital_root_cage N: P, sum_cage N: L, greater_than: P";
    let mut random = Rng::with_seed(3);
    let variants =
        Vec::from_iter(library::names().into_iter().filter(|it| it.starts_with("sudoku/")));
    let mut written = 0;
    for mark in MARKS.split(", ") {
        let variant =
            if random.u8(..3) == 0 { random.choice(&variants).unwrap() } else { "sudoku" };
        let notes = if random.bool() { "/// In my \"own\" words.\n" } else { "" };
        let mut text = format!("{notes}use {variant}\ngrid 4 x 4\n");
        if random.u8(..4) == 0 {
            text += "regions {\nA A A B\nC A B B\nC C D B\nC D D D\n}\n";
        }
        for letter in mark.chars() {
            text += &match letter {
                'N' => random.u8(2..6).to_string(),
                'L' => walk(&mut random, 3),
                'P' => walk(&mut random, 2),
                other => other.into(),
            };
        }
        let target = random.choice([Target::Fpuzzles, Target::Sudokupad]).unwrap();
        let probe = "rule \"Probe\" r1c2.digit > r3c4.digit or r2c1.digit == 1";
        written += usize::from(comes_back(target, &text, &[probe]));
    }
    assert!(written > 20, "{written}");
}

#[test]
fn a_line_keeps_every_given_at_every_size() {
    let mut random = Rng::with_seed(4);
    for (size, alphabet) in [
        (4, ""),
        (6, "UVWXYZ"),
        (9, ""),
        (12, ""),
        (16, "0123456789ABCDEF"),
        (16, "ABCDEFGHIJKLMNOP"),
    ] {
        let symbol = |at: usize| alphabet.get(at..=at).map_or((at + 1).to_string(), String::from);
        let token = || if random.u8(..4) == 0 { symbol(random.usize(..size)) } else { ".".into() };
        let setting =
            if alphabet.is_empty() { String::new() } else { format!("alphabet = \"{alphabet}\"") };
        let text = format!("use sudoku\n{setting}\nclues {}", picture(size, size, token));
        let back = text_of(&write(Target::Line, &text).unwrap());
        let [before, after] = [&text, &back].map(|text| {
            let clues = load(text).board.clues.into_iter();
            std::collections::BTreeMap::from_iter(clues.map(|(place, clue)| (place, clue.fields)))
        });
        assert_eq!(before, after, "{text}\n{back}");
    }
}

/// A board of 2 x 3 with clues like those of the genre's example.
fn small_board(genre: &str, example: &Puzzle, random: &mut Rng) -> String {
    let mut text = format!("use {genre}\ngrid 2 x 3\n");
    if !example.board.regions.is_empty() {
        let regions = ["A A B\nC C B", "A B C\nA B C", "A B B\nA B B", "A A A\nB B B"];
        text += &format!("regions {{\n{}\n}}\n", random.choice(regions).unwrap());
    }
    let sites = [
        (ClueSite::Cells, "", 2, 3),
        (ClueSite::Vertices, "vertices", 3, 4),
        (ClueSite::Top, "top", 1, 3),
        (ClueSite::Bottom, "bottom", 1, 3),
        (ClueSite::Left, "left", 1, 2),
        (ClueSite::Right, "right", 1, 2),
    ];
    for (site, name, rows, columns) in sites {
        let clues = example.board.clues.iter();
        let clues = clues.filter(|(place, _)| example.board.site_of(**place) == Some(site));
        let mut tokens = Vec::from_iter(clues.map(|(_, clue)| example.sources.text(clue.span)));
        tokens.sort_unstable();
        let blanks = if rows == 1 { random.u8(..2) } else { 3 };
        let token = || match random.choice(&tokens).filter(|_| random.u8(..=blanks) == 0) {
            Some(token) => {
                token.replace(|it: char| it.is_ascii_digit(), &random.u8(1..3).to_string())
            }
            None => ".".into(),
        };
        if !tokens.is_empty() {
            text += &format!("clues {name} {}", picture(rows, columns, token));
        }
    }
    text
}

#[test]
fn every_puzzlink_genre_comes_back() {
    let mut random = Rng::with_seed(5);
    let mut written = 0;
    for genre in library::names().into_iter().filter(|genre| library::layout(genre).is_some()) {
        let path = format!("{}/../../examples/{genre}.puz", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        // A minesweeper link has no place for the number of mines.
        assert!(comes_back(Target::Puzzlink, &text, &[]) || genre == "minesweeper", "{genre}");
        assert!(comes_back(Target::Pzprv3, &text, &[]) || genre == "minesweeper", "{genre}");
        let example = load(&text);
        let text = small_board(genre, &example, &mut random);
        let target = random.choice([Target::Puzzlink, Target::Pzprv3]).unwrap();
        written += usize::from(comes_back(target, &text, &[""]));
    }
    assert!(written > 100, "{written}");
}
