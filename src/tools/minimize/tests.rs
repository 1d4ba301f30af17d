use puz_base::budget::Budget;
use puz_base::source::Files;
use puz_language::puzzle::Puzzle;

use super::batches::remove_greedily;
use super::{Minimized, minimize};
use crate::solve::{Status, solve};

struct Folder;

impl Files for Folder {
    fn read(&self, _from: &str, path: &str) -> Result<(String, String), String> {
        Ok((format!("folder/{path}"), "use sudoku\nrule \"Corner\" r1c1.digit == 1\n".into()))
    }
}

fn load(text: &str, sets: &[(&str, &str)]) -> Puzzle {
    let sets = Vec::from_iter(sets.iter().map(|&(name, value)| (name.into(), value.into())));
    let loaded = Puzzle::load("a.puz", text.into(), &Folder, &sets, &Budget::default());
    loaded.unwrap_or_else(|(_, failure)| panic!("{failure:?} in {text}"))
}

/// Minimizes, and checks that the text by itself has the same one solution.
fn minimized(text: &str, sets: &[(&str, &str)]) -> Minimized {
    let (puzzle, budget) = (load(text, sets), Budget::default());
    let minimized = minimize(&puzzle, &Default::default(), &budget).unwrap().unwrap();
    let [before, after] = [puzzle, load(&minimized.text, &[])]
        .map(|it| solve(&it, &Default::default(), &budget).unwrap());
    assert_eq!((after.status, after.solutions), (Status::Unique, before.solutions));
    minimized
}

const FULL: &str = "clues {\n1234\n3412\n2341\n4123\n}\n";

#[test]
fn parameters_from_the_command_line_are_written_down() {
    let rules = "use sudoku\nparam corner = 2\nrule \"Corner\" r1c1.digit == corner\n";
    for own_setting in ["", "corner = 3 // mine\n"] {
        let text = minimized(&format!("{rules}{own_setting}{FULL}"), &[("corner", "1")]).text;
        assert!(text.contains(&format!("corner = 1{}", own_setting.get(10..).unwrap_or("\n"))));
    }
}

#[test]
fn used_files_still_count() {
    assert!(minimized(&format!("use \"rules.puz\"\n{FULL}"), &[]).clues.len() >= 12);
}

#[test]
fn regions_that_follow_from_the_clues_stay_whole() {
    let text = "clue on cells: number\nfind shaded on cells\nregions = [cells with clue]\n\
                rule \"Regions are shaded\" every c in cells: c.shaded == (some r in regions: c in r)\n\
                rule \"No zero\" no c in cells with clue: c.clue == 0\nclues {\n1 1\n. 1\n}\n";
    assert_eq!(minimized(text, &[]).text, text);
}

#[test]
fn a_false_lemma_takes_no_clue_away() {
    let plain = minimized(&format!("use sudoku\n{FULL}"), &[]);
    let lemma = "lemma \"False\" r4c4.digit == 3 and r4c3.digit == 2 and r4c2.digit == 1\n";
    assert_eq!(minimized(&format!("use sudoku\n{lemma}{FULL}"), &[]).clues, plain.clues);
}

#[test]
fn a_full_board_takes_few_solves_and_loses_what_one_by_one_would() {
    let is_inside = |row: i32, column: i32| {
        (0..7).contains(&row) && (0..7).contains(&column) && (row == 0 || column % 2 == 0)
    };
    let clue = |row, column| {
        let beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        beside
            .iter()
            .filter(|it| is_inside(it.0, it.1) != is_inside(row, column))
            .count()
            .to_string()
    };
    let rows = (0..7).map(|row| String::from_iter((0..7).map(|column| clue(row, column))) + "\n");
    let text = format!("use slitherlink\nclues {{\n{}}}\n", String::from_iter(rows));
    let found = minimized(&text, &[]);
    assert!(found.solves < 35, "{}", found.solves);

    let mut puzzle = load(&text, &[]);
    let mut places = Vec::from_iter(puzzle.board.clues.keys().copied());
    places.sort_unstable();
    places.retain(|place| {
        let clue = puzzle.board.clues.remove(place).unwrap();
        let status = solve(&puzzle, &Default::default(), &Budget::default()).unwrap().status;
        puzzle.board.clues.extend((status != Status::Unique).then_some((*place, clue)));
        status == Status::Unique
    });
    assert_eq!(found.clues, places);
}

#[test]
fn batches_keep_just_the_needed_items() {
    let mut random = fastrand::Rng::with_seed(1);
    for needed_of_1000 in [0, 5, 500, 1000] {
        let items = Vec::from_iter((0..1000).map(|it| (it, random.usize(..1000) < needed_of_1000)));
        let (mut removed, mut trials) = (Vec::new(), 0);
        let Ok(()) = remove_greedily(&items, |batch| {
            let can_go = batch.iter().all(|&(_, is_needed)| !is_needed);
            removed.extend(batch.iter().copied().filter(|_| can_go));
            trials += 1;
            Ok::<_, std::convert::Infallible>(can_go)
        });
        assert_eq!(removed, Vec::from_iter(items.iter().copied().filter(|item| !item.1)));
        assert!(trials <= (20 + 30 * needed_of_1000).min(1100), "{trials}");
    }
}
