//! Each case is a file with ` / ` for its line breaks. The snapshots show what is made of it.

use puz_base::budget::Budget;
use puz_base::source::{Failure, Files, Sources};

use super::Puzzle;
use crate::board::{Filling, Part, Place, Solution, Value};
use crate::program::PlaceKind;

/// The rule files that the cases use.
struct Rules;

impl Files for Rules {
    fn read(&self, _from: &str, path: &str) -> Result<(String, String), String> {
        let reading = "regions = []\nfind shaded on cells\nrule \"All is read\"\n  \
            count(cells with clue) + count(sides with clue) + count(vertices with clue) + count(regions) >= 0\n";
        let text = match path.trim_end_matches(".puz") {
            "numbers" => "clue on cells, sides, vertices: \"{size}\"",
            "signs" => "clue on cells: \"+\" | \"-\" | \"|\" | \"/\" | \"{total}+\" | -3..3",
            "fields" => {
                "symbols A, AB\nclue on cells: \"{below?}\\{across?}\" | \"{n}{aim: arrow}\" | [A, AB]\nclue on sides: \"{runs: numbers}\""
            }
            "shape" => "clue on cells: 1..9\ngrid {\n  # .\n  # #\n}",
            "marks" => {
                "symbols odd\ngrid 3 x 3\nmark note(size?, kind: word, at: cell)\n  draw circle\n\
                mark runs(all: numbers, from: side)\n  draw circle\nmark slope(total = 7, from: outside)\n  draw circle\n\
                mark fork(bulb: cells, shafts: groups)\n  draw circle\nmark idle(area)"
            }
            _ => return Err("no such file".into()),
        };
        Ok((path.into(), format!("{reading}{text}")))
    }
}

fn load(case: &str) -> Result<Puzzle, (Sources, Failure)> {
    Puzzle::load("case", case.replace(" / ", "\n"), &Rules, &[], &Budget::default())
}

fn errors(sources: &Sources, failure: &Failure) -> String {
    let Failure::Invalid(errors) = failure else { panic!("{failure:?}") };
    let mut text = String::new();
    for error in errors {
        let span = error.span.expect("every error has a place");
        let (name, (line, column)) = (&sources.file(span.file).name, sources.line_and_column(span));
        text += &format!("  {name}:{line}:{column}: {}\n", error.message);
        text.extend(error.hint.iter().map(|hint| format!("  hint: {hint}\n")));
    }
    text
}

fn value(puzzle: &Puzzle, value: &Value) -> String {
    match value {
        Value::Place(place) => place.to_string(),
        Value::List(items) => format!(
            "[{}]",
            Vec::from_iter(items.iter().map(|it| self::value(puzzle, it))).join(" ")
        ),
        Value::Number(number) => number.to_string(),
        _ => puzzle.value_text(value),
    }
}

fn summary(puzzle: &Puzzle) -> String {
    let board = &puzzle.board;
    let list = |values: &[Value]| value(puzzle, &Value::List(values.to_vec().into()));
    let cells = board.places(PlaceKind::Cell).len();
    let mut lines = vec![format!("{} x {}, {cells} cells", board.height, board.width)];
    if !board.regions.is_empty() {
        lines.push(format!("{} regions, first {}", board.regions.len(), list(&board.regions[0])));
    }
    let mut clues = Vec::from_iter(&board.clues);
    clues.sort_by_key(|(place, _)| **place);
    for (place, clue) in clues {
        assert_eq!(board.clue_token(*place), Some(clue.span));
        let again = puzzle.read_clue(*place, &puzzle.clue_text(clue), &Budget::default()).unwrap();
        assert_eq!((again.pattern, &again.fields), (clue.pattern, &clue.fields));
        let fields = Vec::from_iter(clue.fields.iter().map(|(_, value)| value.clone()));
        lines.push(format!("{}: {} {}", board.name(*place), puzzle.clue_text(clue), list(&fields)));
    }
    lines.extend(board.marks.iter().map(|mark| list(&mark.arguments)));
    lines.extend(
        board.stones.iter().map(|it| format!("{}: {}", it.cell, board.symbols[it.owner.index()])),
    );
    for piece in &board.pieces {
        let carried = piece.carried.iter().map(|(cell, clue)| {
            format!(", {} on {}", value(puzzle, clue), board.cell_at(*cell).unwrap())
        });
        let cells = list(&Vec::from_iter(
            piece.cells.iter().map(|&it| Value::Place(board.cell_at(it).unwrap())),
        ));
        let images = piece.orientations(true, true, board).len();
        lines.push(format!("{cells}{}, {images} images", String::from_iter(carried)));
    }
    lines.iter().map(|line| format!("  {line}\n")).collect()
}

fn outcomes(is_valid: bool, cases: &[&str]) -> String {
    let outcome = |case: &&str| {
        let loaded = load(case);
        let text =
            loaded.as_ref().map_or_else(|(sources, failure)| errors(sources, failure), summary);
        assert_eq!(loaded.is_ok(), is_valid, "{case}\n{text}");
        format!("{}\n{text}\n", case.chars().take(130).collect::<String>())
    };
    cases.iter().map(outcome).collect()
}

const GAME: &str = "players X, O / move c in cells where empty";
const CARRYING: &str =
    "grid 2 x 2 / clue on cells: 1..20 / find part tiling cells using pieces(true, true)";

#[test]
fn boards_that_are_read() {
    let letters = format!(
        "use sudoku / clues {{ / A..............P{} / }}",
        " / ................".repeat(15)
    );
    let text = outcomes(
        true,
        &[
            "use sudoku / clues { / 1... / .. .2 / .... // a comment /  / ...\t. / }",
            "use sudoku / clues { / ┌───┬───┐ / │1 .│. .│ / │. .│. .│ / ----+---- / . . | 3 . / . .|. . / '---'---' / }",
            "use sudoku / grid 6 x 6",
            "use sudoku / regions { / AAaa / AAaa / BBCC / BBCC / }",
            "use sudoku / alphabet = \"0123\" / clues { / 0... / ...3 / .... / .... / }",
            &letters,
            "use \"numbers.puz\" / grid 2 x 1 / clues { / 12 / 34 / }",
            "use \"numbers.puz\" / clues { / 12 / 34 / } / regions { / A B / A B / }",
            "use \"numbers.puz\" / clues top { 1 . 2 } / clues right { / 3 / . / }",
            "use \"numbers.puz\" / clues vertices { / 1 . . / . . 2 / }",
            "use \"signs.puz\" / clues { / + - | / ─────── / -3 15+ . / }",
            "use \"signs.puz\" / clues { / +-| / //. / }",
            "use \"fields.puz\" / clues { / 14\\7 \\3 ?\\ / 2> AB A / } / clues left { 1,? 0 }",
            "use \"shape.puz\" / clues { / 1 . / . . / }",
            "use \"shape.puz\" / clues { . . . }",
            "use \"marks.puz\" / note odd: r1c1 / note ? odd: r1c2 / note 2 odd: R3C3 / runs 1 ? 2: r0c2",
            "use \"marks.puz\" / slope: r4c4 / slope 1: r2c0 / fork: r1c1 r1c2; r2c2; r3c3 r3c2",
            &format!(
                "{CARRYING} / piece A {{ / . . . / . # 12 / }} / piece B {{ /   ## /   #. / }}"
            ),
            &format!("{GAME} / clues {{ / X. / .O / }}"),
        ],
    );
    insta::assert_snapshot!(text);
}

#[test]
fn faulty_pictures() {
    let text = outcomes(
        false,
        &[
            "use sudoku / clues { / 1 . . . / . . . / . . . . / . . . . / }",
            "use sudoku / clues { / 1... / ..... / .... / .... / }",
            "use sudoku / grid 4 x 4 / clues { / . . . . / . . . . / }",
            "use sudoku / clues { / 1... / .... / .7.. / .... / }",
            "use sudoku / clues { / 1 - - - / . . . . / . . . . / . . . . / }",
            "use sudoku / clues { }",
            "use \"numbers.puz\" / clues { / 12 / 34 / }",
            "use \"numbers.puz\" / clues { 1 G }",
            "use \"numbers.puz\" / grid 1 x 1 / clues { 99999999999999999999999999999999 }",
            "use \"numbers.puz\" / grid 2 x 2 / clues top { 1 2 3 }",
            "use \"numbers.puz\" / clues top { 1 2 } / clues left { / 1 1 / 2 / }",
            "use \"numbers.puz\" / grid 1 x 1 / clues vertices { 1 }",
            "use \"fields.puz\" / clues { 3/4 . }",
            "use \"shape.puz\" / clues { / 1 2 / . . / }",
            "use \"numbers.puz\" / grid { / ## /  ## / }",
            "use \"numbers.puz\" / grid { # x }",
            "use \"numbers.puz\" / grid { . . }",
            &format!("{CARRYING} / piece A {{ / ## /  ## / }}"),
            &format!("{CARRYING} / piece A {{ # 21 . / # # # }}"),
            &format!("{CARRYING} / piece A {{ 12 }}"),
            &format!("{CARRYING} / piece A {{ . }}"),
            &format!("{GAME} / clues {{ X o }}"),
        ],
    );
    insta::assert_snapshot!(text);
}

#[test]
fn faulty_boards() {
    let text = outcomes(
        false,
        &[
            "",
            "grid 2 x 2",
            "use \"numbers.puz\"",
            "use sudoku / grid 0 x 4",
            "use sudoku / grid 100000 x 100000",
            &format!("{GAME} / grid 1001 x 2"),
            "use sudoku / grid 7 x 7",
            "use sudoku / grid 4 x 4 / regions boxes 3 x 2",
            "use sudoku / regions { / A A B B / A A B B / C C C D / C C D D / }",
            "use sudoku / alphabet = \"ABCA\"",
            "use \"numbers.puz\" / grid 2 x 2 / regions = rows + columns",
            "use \"numbers.puz\" / clues { . 3 } / require \"Clues are small\" every c in cells with size: c.size < 3",
            "grid 1 x 1 / find x: 2..1",
            "grid 1 x 1 / find x: 0..1000000000000000000",
            "grid 1 x 1 / clues { 1 }",
            "find x / clue on cells: 1..2 / clues { 1 }",
            "find x / regions { A }",
            "use norinori / grid 2 x 2",
            "use sudoku / piece A { # }",
        ],
    );
    insta::assert_snapshot!(text);
}

#[test]
fn faulty_marks() {
    let text = outcomes(
        false,
        &[
            "use sudoku / grid 4 x 4 / cage 3: r1c1 r1c5",
            "use sudoku / grid 4 x 4 / cage 3 4: r1c1",
            "use sudoku / grid 4 x 4 / cage 3:",
            "use sudoku / grid 4 x 4 / cage 3: r1c1; r1c2",
            "use \"shape.puz\" / mark dot(at: cell) /   draw circle / dot: r1c2",
            "use \"marks.puz\" / note 1 2: r1c1",
            "use \"marks.puz\" / note ?: r1c1",
            "use \"marks.puz\" / runs 1: r0c0",
            "use \"marks.puz\" / slope: r1c1",
            "use \"marks.puz\" / idle: r1c1",
        ],
    );
    insta::assert_snapshot!(text);
}

#[test]
fn solution_pictures() {
    let part = |columns: &[usize]| {
        let cells = columns.iter().map(|&column| Place::cell(0, column)).collect();
        Part { cells, piece: None, carried: Vec::new() }
    };
    let layers = vec![
        Filling::Parts(vec![part(&[0, 1]), part(&[2])]),
        Filling::Values([1, 2, 3].map(Value::Number).into()),
        Filling::Values([true, false].map(Value::Truth).into()),
    ];
    let solution = Solution { layers };
    let rules =
        "grid 1 x 3 / find room tiling cells / find digit on cells: 1..3 / find line on links";
    let outcome = |picture: &str| {
        let puzzle = load(&format!("{rules} / {picture}")).unwrap();
        let text = match puzzle.disagreement(&solution, &Budget::default()) {
            Ok(None) => "  agrees\n".into(),
            Ok(Some(difference)) => errors(&puzzle.sources, &difference.into()),
            Err(failure) => errors(&puzzle.sources, &failure),
        };
        format!("{picture}\n{text}\n")
    };
    let text = String::from_iter(
        [
            "solution { 1.3 }",
            "solution { 1 ? 2 }",
            "solution { 1 2 4 }",
            "solution { 1 2 }",
            "solution digits { 1 2 3 }",
            "solution room { x . y }",
            "solution room { x y . }",
            "solution room { . x x }",
            "solution line { +-+.+ }",
            "solution line { + . + ? + }",
        ]
        .map(outcome),
    );
    insta::assert_snapshot!(text);
}

#[test]
fn a_file_of_rules_is_told_from_a_puzzle() {
    for (case, is_rules_only) in [
        ("use sudoku", false),
        ("use nurikabe", true),
        ("use sudoku / rule \"Given\" r1c1.digit == 1", false),
        ("use sudoku / mark dot(c: cell) /   rule \"One\" c.digit == 1", true),
        ("find x", true),
        ("use sudoku / grid 4 x 4", false),
        ("use sudoku / cage: r1c1", false),
        ("", false),
    ] {
        let (text, sources) = (case.replace(" / ", "\n"), &mut Sources::default());
        let program = crate::check::load("case", text, &Rules, &[], sources, &Budget::default());
        assert_eq!(program.is_ok_and(|it| Puzzle::is_rules_only(&it)), is_rules_only, "{case}");
    }
}

#[test]
fn a_very_wide_picture_is_read() {
    let puzzle =
        load(&format!("use \"numbers.puz\" / clues {{ {} }}", ".".repeat(250_000))).unwrap();
    assert_eq!((puzzle.board.height, puzzle.board.width), (1, 250_000));
}

#[test]
fn an_edited_board_is_laid_out_again() {
    let budget = Budget::default();
    let mut puzzle =
        load("grid 2 x 2 / clue on cells: \"#\" / find bulb on cells without clue").unwrap();
    let wall = puzzle.read_clue(Place::cell(0, 0), "#", &budget).unwrap();
    puzzle.board.clues.insert(Place::cell(0, 0), wall);
    puzzle.refresh(&budget).unwrap();
    assert_eq!(puzzle.board.layers[0].places.len(), 3);
}
