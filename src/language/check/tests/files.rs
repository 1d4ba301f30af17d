use super::{conditions, load, load_with};
use crate::check::library;
use crate::program::{Copies, GridExtent, MarkValue, RegionSetting, Role};

const BASE: (&str, &str) = (
    "base",
    "grid 9 x 9\nregions boxes\nparam k = 1\nparam limit\nfind n: 1..9\n\
     rule \"First\" n == k\nlemma \"Follows\" n > 0\nmark dot(area)\n  rule \"Inside\" true",
);

#[test]
fn every_statement_of_the_library_is_right() {
    for name in library::names().into_iter().chain([library::PRELUDE]) {
        // As a file of the user's, nothing in it waits to be named. A variant needs its genre.
        let text = library::source(name).unwrap();
        let family = name.split_once('/').map(|(family, _)| format!("use {family}\n"));
        let genre =
            family.as_ref().and_then(|family| library::source(&family[4..family.len() - 1]));
        let is_part_of_genre =
            genre.is_some_and(|genre| genre.lines().any(|line| line == format!("use {name}")));
        let text = format!("{}{text}", family.filter(|_| is_part_of_genre).unwrap_or_default());
        load(&text).unwrap_or_else(|errors| panic!("library/{name}.puz\n{errors}"));
    }
}

#[test]
fn the_library_gives_only_the_marks_that_are_named() {
    let names =
        |text| load(text).unwrap().mark_kinds.into_iter().map(|kind| kind.name).collect::<Vec<_>>();
    assert_eq!(names("use sudoku"), [""; 0]);
    assert_eq!(names("use sudoku\ncage 3: r1c1 r1c2\nmark mine(area)"), ["cage", "mine"]);
}

#[test]
fn a_users_mark_hides_the_librarys() {
    let program = load("use sudoku\nmark cage(area)\n  rule \"Mine\" true\ncage: r1c1").unwrap();
    let in_marks: Vec<_> = program
        .rules
        .iter()
        .filter(|rule| rule.mark.is_some())
        .map(|rule| &rule.sentence)
        .collect();
    assert_eq!(in_marks, ["Mine"]);
}

#[test]
fn the_outermost_value_wins() {
    let folder = [BASE, ("two", "use \"base.puz\"\nk = 2"), ("three", "use \"base.puz\"\nk = 3")];
    let k = |text, sets| conditions(&load_with(text, &folder, sets).unwrap()).remove(0);
    assert_eq!(k("use \"base.puz\"", &[]), "(Equal n {1})");
    assert_eq!(k("use \"two.puz\"\nuse \"base.puz\"", &[]), "(Equal n {2})");
    assert_eq!(k("k = 4\nuse \"two.puz\"\nuse \"three.puz\"", &[]), "(Equal n {4})");
    assert_eq!(
        k("use \"two.puz\"\nk = 4", &[("k", "5"), ("k", "2 * 3")]),
        "(Equal n {(Multiply 2 3)})"
    );
}

#[test]
fn a_file_lies_below_every_file_that_uses_it() {
    let folder = [BASE, ("plain", "use \"base.puz\"\nregions = []")];
    let settings = load_with("use \"base.puz\"\nuse \"plain.puz\"", &folder, &[]).unwrap().settings;
    let regions = settings.regions.unwrap();
    assert!(matches!(regions.value, RegionSetting::Computed(_)));
    assert_eq!((regions.depth, settings.grid.unwrap().depth), (1, 2));
}

#[test]
fn a_dropped_rule_takes_the_lemmas_with_it() {
    let sentences = |text: &str| {
        let program = load_with(&format!("use \"base.puz\"\n{text}"), &[BASE], &[]).unwrap();
        program.rules.into_iter().map(|rule| rule.sentence).collect::<Vec<_>>()
    };
    assert_eq!(sentences(""), ["First", "Follows", "Inside"]);
    assert_eq!(sentences("drop rule \"Inside\""), ["First"]);
    assert_eq!(sentences("drop rule \"First\"\nrule \"First\" n == 2"), ["Inside", "First"]);
}

#[test]
fn a_dropped_convention_leaves_the_lemmas() {
    let text = "find p\nconvention \"A\" p\nconvention \"B\" p\nlemma \"C\" true\ndrop rule \"A\"";
    let roles: Vec<_> = load(text).unwrap().rules.iter().map(|rule| rule.role).collect();
    assert_eq!(roles, [Role::Convention, Role::Lemma]);
}

#[test]
fn regions_may_be_a_tiling() {
    let text = "regions = area\nfind area tiling cells\nrequire \"Drawn\" count(regions) == 2\n\
                rule \"Sought\" r1c1.region in regions";
    assert_eq!(conditions(&load(text).unwrap()), ["(Contains area (.area (Cell 1 1)))"]);
}

#[test]
fn a_board_may_be_typed_in_a_word_processor() {
    let text = "\u{feff}// Käse\r\ntitle “A 数独”\r\n\
                author \"The \"\"best\"\" “one”\"\r\ngrid\u{a0}4×6\r\n\
                symbols red\r\nmark m(a, b, c: word, all: groups)\r\n\
                m -1 ? red: R1C2, r3c4;\r\n\tr0c1\r\n\
                piece Y x45\r\n{\r\n# # // }\r\n}\r\npiece x x any { # }";
    let settings = load(text).unwrap().settings;
    assert_eq!(settings.title.unwrap(), "A 数独");
    assert_eq!(settings.author.unwrap(), "The \"best\" “one”");
    assert!(matches!(
        settings.grid.unwrap().value.extent,
        GridExtent::Size { rows: 4, columns: 6 }
    ));
    let mark = &settings.marks[0];
    let values: Vec<_> = mark.values.iter().map(|value| value.0).collect();
    assert!(matches!(values[..], [MarkValue::Number(-1), MarkValue::Absent, MarkValue::Symbol(_)]));
    let cells = |group: &Vec<crate::program::CellName>| {
        group.iter().map(|cell| (cell.row, cell.column)).collect()
    };
    assert_eq!(
        mark.groups.iter().map(cells).collect::<Vec<Vec<_>>>(),
        [vec![(1, 2), (3, 4)], vec![(0, 1)]]
    );
    let pieces = settings
        .pieces
        .iter()
        .map(|piece| (piece.value.copies, &text[piece.value.picture.0.range()]));
    assert_eq!(
        pieces.collect::<Vec<_>>(),
        [(Copies::Exactly(45), "\r\n# # // }\r\n"), (Copies::Any, " # ")]
    );
}

#[test]
fn a_game_has_moves_and_outcomes() {
    let text = "players X, O\n\
                move c in cells where empty choosing stone in [X, O]: stone != c.owner\n\
                win \"Full\" for O\n  no c in cells: c.empty\ntie \"Never\" mover == opponent\n\
                moves: r1c1=O\nmoves: r2c2";
    let program = load(text).unwrap();
    let game = program.game.as_ref().unwrap();
    assert_eq!(
        game.outcomes.iter().map(|outcome| outcome.player).collect::<Vec<_>>(),
        [Some(game.players[1]), None]
    );
    let placing = game.placing(&program).unwrap();
    assert!(placing.choices.is_some() && placing.condition.is_some());
    let choices: Vec<_> = program.settings.moves.iter().map(|made| made.stones.first()).collect();
    assert_eq!(choices, [Some(&game.players[1]), None]);
}
