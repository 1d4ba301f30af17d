use puz_base::budget::Budget;
use puz_base::source::{Failure, NoFiles};
use puz_language::puzzle::Puzzle;
use puz_solver::lower::Engine;

use super::{Generated, Generator, Keep, Request, fingerprint};
use crate::explain::Grade;
use crate::solve::{Options, solve};

fn make(rules: &str, sets: &[(&str, &str)], engine: Engine) -> Result<Generated, Failure> {
    let sets = sets.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let (request, budget) =
        (Request { size: Some((4, 4)), sets, ..Request::default() }, Budget::default());
    let generator = Generator::new("a.puz", rules, &NoFiles, &request, &budget);
    let generator = generator.map_err(|(_, failure)| failure)?;
    Ok(generator.make(1, &Options { engine, ..Options::default() }, &budget)?.unwrap())
}

fn text(rules: &str, sets: &[(&str, &str)]) -> String {
    make(rules, sets, Engine::Auto).unwrap().puzzle.sources.files[0].text.to_string()
}

#[test]
fn the_engine_proves_the_puzzle_and_does_not_change_it() {
    for engine in [Engine::Cover, Engine::Search] {
        let made = make("use sudoku\n", &[], engine).unwrap();
        assert_eq!(made.stats.engine, engine);
        assert_eq!(made.puzzle.sources.files[0].text, text("use sudoku\n", &[]));
    }
    assert!(matches!(make("use slitherlink\n", &[], Engine::Cover), Err(Failure::Invalid(_))));
}

#[test]
fn a_false_lemma_changes_no_puzzle() {
    let lemma = "lemma \"False\" r1c1.digit == 1 and r1c2.digit == 2\n";
    assert_eq!(
        text(&format!("use sudoku\n{lemma}"), &[]).replace(lemma, ""),
        text("use sudoku\n", &[])
    );
}

#[test]
fn a_setting_replaces_the_one_in_the_file() {
    let rules =
        "use sudoku\nparam corner = 1\nrule \"Corner\" r1c1.digit == corner\ncorner =\n  2\n";
    assert!(text(rules, &[("corner", "3")]).contains("corner\ncorner = 3\ngrid 4 x 4\n"));
}

#[test]
fn a_mark_is_found_however_it_is_laid_out() {
    let mark = |gap| {
        format!("use sudoku\nmark{gap}pair(a: cell, b: cell)\n  rule \"Rises\" a.digit < b.digit\n")
    };
    assert!(text(&mark("\t"), &[]).contains("\npair: r"));
    assert_eq!(text(&mark("\t"), &[]), text(&mark(" "), &[]));
}

#[test]
fn any_bare_token_may_stand_for_a_wall() {
    let akari = puz_language::check::library::source("akari").unwrap();
    let board = |rules: &str| text(rules, &[]).rsplit_once("clues {").unwrap().1.to_string();
    let walls = board(akari);
    assert!(walls.contains('#'));
    assert_eq!(board(&akari.replace("\"#\"", "\"X\"")), walls.replace('#', "X"));
}

/// The puzzle that the first seed gives, or what stood in its way.
fn attempt(rules: &str, request: &Request) -> Result<Puzzle, String> {
    let budget = Budget::default();
    let generator = Generator::new("a.puz", rules, &NoFiles, request, &budget)
        .map_err(|it| format!("{:?}", it.1))?;
    let made = generator.make(1, &Options::default(), &budget).unwrap();
    made.map(|it| it.puzzle).map_err(|unmade| unmade.setback.message)
}

fn sized(side: u64) -> Request {
    Request { size: Some((side, side)), ..Request::default() }
}

fn keeping(keep: &[Keep]) -> Request {
    Request { keep: keep.to_vec(), ..Request::default() }
}

fn source(puzzle: &Puzzle) -> &str {
    &puzzle.sources.files[0].text
}

#[test]
fn a_preference_is_met_if_it_can_be_and_given_up_if_not() {
    let givens = |count| {
        let rules = format!("use sudoku\nprefer \"So many\" count(cells with clue) == {count}\n");
        attempt(&rules, &sized(4)).unwrap().board.clues.len()
    };
    assert_eq!(givens(11), 11);
    assert!((4..=6).contains(&givens(1)));
}

#[test]
fn a_preference_can_give_the_size_and_prefer_stays_a_name() {
    let rules = "use slant\nparam prefer = 3\nprefer \"Wide\"\n  height == prefer\n  width == 4\n";
    let board = attempt(rules, &Request::default()).unwrap().board;
    assert_eq!((board.height, board.width), (3, 4));
}

#[test]
fn a_convention_that_stands_in_the_way_is_named() {
    let rules = "use sudoku\nconvention \"Twins\" r1c1.digit == r1c2.digit\n";
    assert!(attempt(rules, &sized(4)).unwrap_err().contains("\"Twins\""));
}

#[test]
fn a_grade_that_is_out_of_reach_is_refused_with_the_nearest() {
    let request = Request { difficulty: Some(Grade::Fiendish), ..sized(2) };
    assert!(attempt("use binairo\n", &request).unwrap_err().ends_with("the nearest was easy"));
}

#[test]
fn kept_clues_and_marks_stay() {
    let rules = "use sudoku\nclues {\n1 2 3 4\n. . . .\n. . . .\n. . . .\n}\nthermo: r2c1 r2c2\n";
    let made = attempt(rules, &keeping(&[Keep::Clues, Keep::Marks])).unwrap();
    assert!(source(&made).contains("1 2 3 4\n") && source(&made).contains("thermo: r2c1 r2c2\n"));
    assert_eq!(made.board.marks.len(), 1);
}

#[test]
fn a_kept_solution_is_the_solution() {
    for (genre, picture) in [
        ("nonogram", "# # .\n. # .\n# # #"),
        ("fillomino", "3 3 3\n1 2 2\n3 3 3"),
        ("shikaku", "A A B\nA A B\nC C B"),
        ("star-battle", ". # . .\n. . . #\n# . . .\n. . # ."),
    ] {
        let side = picture.lines().count();
        let rules = format!("use {genre}\ngrid {side} x {side}\nsolution {{\n{picture}\n}}\n");
        let made = attempt(&rules, &keeping(&[Keep::Solution])).unwrap();
        let solved = solve(&made, &Options::default(), &Budget::default()).unwrap();
        assert!(made.disagreement(&solved.solutions[0], &Budget::default()).unwrap().is_none());
        assert!(source(&made).contains("solution {"), "{genre}");
    }
}

#[test]
fn clues_fill_a_pattern_and_stand_nowhere_else() {
    for picture in ["x . . x\n. x x .\n. x . .\nx . . x", "#.|.#\n.#|#.\n--+--\n.#|..\n#.|.#"] {
        let made =
            attempt(&format!("use sudoku\nclues {{\n{picture}\n}}\n"), &keeping(&[Keep::Pattern]))
                .unwrap();
        let filled = made.board.cells().filter(|cell| made.board.clues.contains_key(cell));
        let names = Vec::from_iter(filled.map(|cell| cell.to_string()));
        assert_eq!(names, ["r1c1", "r1c4", "r2c2", "r2c3", "r3c2", "r4c1", "r4c4"]);
    }
}

#[test]
fn regions_are_drawn_afresh_if_nothing_else_can_vary_and_added_to_if_kept() {
    let file = |picture| format!("use star-battle\nregions {{\n{picture}\n}}\n");
    let stripes = file("AAAAA\nBBBBB\nCCCCC\nDDDDD\nEEEEE");
    assert_eq!(attempt(&stripes, &Request::default()).unwrap().board.regions.len(), 5);
    assert!(attempt(&stripes, &keeping(&[Keep::Regions])).unwrap_err().contains("to vary"));
    let board = attempt(&file("AA...\nA....\n.....\n.....\n....."), &keeping(&[Keep::Regions]))
        .unwrap()
        .board;
    assert_eq!((board.regions.len(), board.regions[0].len()), (5, 3));
}

#[test]
fn what_the_file_lacks_cannot_be_kept() {
    assert!(
        attempt("use sudoku\n", &keeping(&[Keep::Solution]))
            .unwrap_err()
            .contains("no solution to keep")
    );
}

#[test]
fn loose_pieces_are_cut_and_carry_the_clues() {
    let board = attempt("use nonomino\n", &sized(5)).unwrap().board;
    assert!(board.clues.is_empty() && board.pieces.iter().any(|piece| !piece.carried.is_empty()));
    assert_eq!(Vec::from_iter(board.pieces.iter().map(|piece| piece.cells.len())), [5; 5]);
}

#[test]
fn a_turned_puzzle_is_the_same_puzzle() {
    let print = |picture| {
        let text = format!("use slitherlink\nclues {{\n{picture}\n}}\n");
        fingerprint(&Puzzle::load("a.puz", text, &NoFiles, &[], &Budget::default()).ok().unwrap())
    };
    assert_eq!(print("3 2\n. ."), print(". 3\n. 2"));
    assert_ne!(print("3 2\n. ."), print("3 .\n. 2"));
}

#[test]
fn a_size_keeps_the_kind_of_grid_that_the_genre_has() {
    assert!(text("use tawamurenga\n", &[]).contains("grid bricks 4 x 4\n"));
}

#[test]
fn an_error_in_a_preference_is_reported() {
    let prefer = "prefer \"Open\" no v in vertices: count(v.edges where it.link.line) == 3";
    let Err(Failure::Invalid(errors)) =
        make(&format!("use numberlink\n{prefer}\n"), &[], Engine::Auto)
    else {
        panic!("the link beyond the border has no line")
    };
    assert!(errors[0].message.contains("there is no `line`"), "{errors:?}");
}

#[test]
fn lines_that_join_numbers_can_be_easy() {
    let request =
        Request { size: Some((5, 5)), difficulty: Some(Grade::Easy), ..Request::default() };
    let budget = Budget::default();
    let generator = Generator::new("a.puz", "use numberlink\n", &NoFiles, &request, &budget);
    let made = generator.ok().unwrap().make(1, &Options::default(), &budget).unwrap().unwrap();
    let clues = made.puzzle.board.clues.values().filter_map(|clue| clue.fields[0].1.as_number());
    assert_eq!(clues.max(), Some(made.puzzle.board.clues.len() as i64 / 2));
}
