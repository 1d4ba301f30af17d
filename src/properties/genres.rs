//! Runs the cases in `tests/genres`, which `tests/genres/README.md` describes.

use puz_language::check::library;
use puz_language::puzzle::Puzzle;

use super::{agreement, brute, describe, in_repository, load, wrong_answers};

/// The library's genres are dealt out to this many tests, which can run at once.
const HANDS: usize = 4;

struct Case<'a> {
    heading: &'a str,
    board: &'a str,
}

fn cases(text: &str) -> Vec<Case<'_>> {
    let cases = text.split("=== ").skip(1).map(|case| case.split_once('\n').unwrap_or((case, "")));
    cases.map(|(heading, board)| Case { heading: heading.trim(), board }).collect()
}

fn check_count(puzzle: &Puzzle, expected: &str) -> Result<(), String> {
    let answers =
        brute::answers(puzzle, true).map_err(|failure| describe(&failure, &puzzle.sources))?;
    if answers.len().to_string() != expected {
        return Err(format!("brute force finds {}", answers.len()));
    }
    agreement::check(puzzle, &answers).map(|_| ())
}

fn check_implied(puzzle: &Puzzle, sentence: &str) -> Result<(), String> {
    let mut without = puzzle.clone();
    without.program.rules.retain(|rule| rule.sentence != sentence);
    let [all, rest] =
        [puzzle, &without].map(|puzzle| brute::answers(puzzle, true).unwrap_or_default());
    let is_implied =
        without.program.rules.len() < puzzle.program.rules.len() && !all.is_empty() && all == rest;
    if is_implied { Ok(()) } else { Err("the other rules don't imply it on this board".into()) }
}

fn check_case(genre: &str, case: &Case) -> Result<(), String> {
    let puzzle = load(&format!("use {genre}\n{}", case.board))?;
    match case.heading.split_once(' ') {
        Some(("count", expected)) => check_count(&puzzle, expected),
        Some(("breaks", expected)) => {
            let broken = wrong_answers::broken_sentences(&puzzle)?;
            let broken = Vec::from_iter(broken.iter().map(|sentence| format!("\"{sentence}\"")));
            if broken == [expected] { Ok(()) } else { Err(format!("it breaks {broken:?}")) }
        }
        Some(("implied", sentence)) => check_implied(&puzzle, sentence.trim_matches('"')),
        _ => Err("a case is `count`, `breaks` or `implied`".into()),
    }
}

/// The sentences of the rules that the genre's own file states.
fn own_rules(genre: &str) -> Vec<&'static str> {
    let lines = library::source(genre).unwrap_or_default().lines();
    let rules = lines.filter_map(|line| line.trim_start().strip_prefix("rule \""));
    rules.filter_map(|rule| rule.split('"').next()).collect()
}

fn problems(genre: &str) -> Vec<String> {
    let sentences = own_rules(genre);
    let path = in_repository(&format!("tests/genres/{genre}.cases"));
    let text = std::fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    let cases = cases(&text);
    let failed =
        |case: &Case| Some(format!("{}: {}", case.heading, check_case(genre, case).err()?));
    let mut problems = Vec::from_iter(cases.iter().filter_map(failed));
    let counts = Vec::from_iter(cases.iter().filter(|case| case.heading.starts_with("count")));
    if !sentences.is_empty() && counts.iter().all(|case| case.heading == "count 0") {
        problems.push("no `=== count` case has a solution".into());
    }
    let mut additions = String::new();
    for sentence in sentences {
        let heading = format!("breaks \"{sentence}\"");
        let implied = format!("implied \"{sentence}\"");
        if cases.iter().any(|case| case.heading == heading || case.heading == implied) {
            continue;
        }
        let example = std::fs::read_to_string(in_repository(&format!("examples/{genre}.puz")));
        let example = example.iter().map(|text| wrong_answers::board_of(text, genre));
        let mut boards =
            cases.iter().map(|case| wrong_answers::board_of(case.board, genre)).chain(example);
        let found = std::env::var_os("PUZ_BLESS")
            .and_then(|_| boards.find_map(|board| wrong_answers::find(genre, &board, sentence)));
        match found {
            Some(case) => additions += &format!("\n=== {heading}\n{case}"),
            None => problems.push(format!("no case {heading}")),
        }
    }
    if !additions.is_empty() {
        std::fs::write(&path, format!("{}\n{additions}", text.trim_end())).unwrap();
    }
    problems
}

/// `PUZ_GENRE` keeps to the genres whose names begin with it.
fn check_hand(hand: usize) {
    let wanted = std::env::var("PUZ_GENRE").unwrap_or_default();
    let mut report = String::new();
    for genre in
        library::names().into_iter().skip(hand).step_by(HANDS).filter(|it| it.starts_with(&wanted))
    {
        report.extend(problems(genre).iter().map(|problem| format!("\n{genre}: {problem}")));
    }
    assert!(report.is_empty(), "{report}\n");
}

#[test]
fn first_quarter() {
    check_hand(0);
}

#[test]
fn second_quarter() {
    check_hand(1);
}

#[test]
fn third_quarter() {
    check_hand(2);
}

#[test]
fn fourth_quarter() {
    check_hand(3);
}
