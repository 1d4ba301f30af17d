use puz_base::source::NoFiles;
use puz_solver::lower::cover::dlx_text;

use super::*;

pub const DOMINOES: &str = "use packing\npiece D x any {\n  # #\n}\n";

pub fn load(text: &str) -> Puzzle {
    let loaded = Puzzle::load("test.puz", text.into(), &NoFiles, &[], &Budget::default());
    loaded.unwrap_or_else(|(_, failure)| panic!("{failure:?} in\n{text}"))
}

fn solved(text: &str, engine: Engine) -> Result<Solved, Failure> {
    solve(&load(text), &Options { engine, ..Default::default() }, &Budget::default())
}

#[test]
fn each_engine_tells_none_from_one_from_several() {
    let cases = [("2 x 2", Status::Multiple, 2), ("1 x 2", Status::Unique, 1)];
    let notched = [("{\n  # # #\n  . # .\n}", Status::None, 0)];
    for engine in [Engine::Cover, Engine::Search] {
        for (grid, status, solutions) in cases.into_iter().chain(notched) {
            let solved = solved(&format!("{DOMINOES}grid {grid}"), engine).unwrap();
            assert_eq!((solved.status, solved.solutions.len()), (status, solutions));
            assert_eq!((solved.stats.engine, solved.reason), (engine, None));
        }
    }
}

#[test]
fn the_engine_is_chosen_by_structure() {
    let cases = [
        ("use sudoku", Engine::Cover, "the rules form an exact cover"),
        ("use queens", Engine::Cover, "the rules form an exact cover"),
        ("use sudoku\nrule \"Less\" r1c1.digit < r1c2.digit", Engine::Search, "the rules tie"),
        (
            "use queens\nrule \"Near\" connected(cells where not queen)",
            Engine::Search,
            "the rule \"Near\"",
        ),
        ("use queens\nhelper spare on cells", Engine::Search, "the helper `spare`"),
    ];
    for (text, engine, reason) in cases {
        let stats = solved(text, Engine::Auto).unwrap().stats;
        assert!(stats.engine == engine && stats.reason.starts_with(reason), "{stats:?}");
    }
}

#[test]
fn exact_cover_names_the_rule_that_it_cannot_hold() {
    let text = "use queens\nrule \"Close ranks\" connected(cells where not queen)";
    let Err(Failure::Invalid(errors)) = solved(text, Engine::Cover) else { panic!("no error") };
    assert_eq!(errors[0].message, "exact cover can't hold the rule \"Close ranks\"");
}

#[test]
fn a_sweep_settles_what_no_search_could() {
    let row = |cells: &str| format!("  {cells}\n");
    let rows = row(".###########") + &row("############").repeat(10) + &row("###########.");
    let solved = solved(&format!("{DOMINOES}grid {{\n{rows}}}"), Engine::Auto).unwrap();
    assert_eq!((solved.status, solved.stats.engine), (Status::None, Engine::Cover));
}

#[test]
fn a_wrong_area_is_given_as_the_reason() {
    let single = "piece S x 2 {\n  #\n}\n";
    let cases = [
        ("use pentominoes\ngrid 8 x 8", "cover only 60 cells, and the board has 64"),
        ("use pentominoes\ngrid 7 x 8", "cover 60 cells, and the board has only 56"),
        (
            &format!("{DOMINOES}grid 3 x 3"),
            "always cover a multiple of 2 cells, and the board has 9",
        ),
        (&format!("{DOMINOES}{single}grid 3 x 3"), "cover 2 cells and a multiple of 2, and"),
        (
            &format!("{DOMINOES}{single}grid 1 x 1"),
            "cover at least 2 cells, and the board has only 1",
        ),
    ];
    for (text, reason) in cases {
        let solved = solved(text, Engine::Auto).unwrap();
        assert_eq!(solved.status, Status::None);
        assert!(solved.reason.as_ref().unwrap().contains(reason), "{:?}", solved.reason);
    }
}

#[test]
fn a_wrong_solution_is_an_internal_error() {
    let solution = &solved("use queens\ngrid 4 x 4", Engine::Auto).unwrap().solutions[0];
    let other = load("use queens\ngrid 4 x 4\nrule \"Corner\" r1c1.queen");
    let evaluator = Evaluator::new(&other.program, &other.board, &Budget::default());
    let Err(Failure::Invalid(errors)) = verify(&other, &evaluator, solution) else { panic!() };
    assert_eq!(errors[0].message, "internal error: the solution found breaks the rule \"Corner\"");
}

#[test]
fn the_matrix_is_written_with_the_names_of_cells() {
    let puzzle = load(&format!("{}grid 2 x 2", DOMINOES.replace("any", "2")));
    let (model, _) =
        model(&puzzle, &Options::default(), Preserves::VERDICT, &Budget::default()).unwrap();
    insta::assert_snapshot!(dlx_text(&puzzle, &model, &Budget::default()).unwrap(), @r"
    | r1c1: piece r1c1
    | r1c2: piece r1c2
    | r2c1: piece r2c1
    | r2c2: piece r2c2
    | i5: piece
    r1c1 r1c2 r2c1 r2c2 2|i5
    | piece D r1c1 r1c2
    r1c1 r1c2 i5
    | piece D r1c1 r2c1
    r1c1 r2c1 i5
    | piece D r1c2 r2c2
    r1c2 r2c2 i5
    | piece D r2c1 r2c2
    r2c1 r2c2 i5
    ");
}
