//! Holds each step against the search, which shares nothing with the factors that found it.

use puz_base::source::NoFiles;
use puz_solver::lower::search::Outcome;
use puz_solver::model::{Bit, Cause};

use super::model::Grounding;
use super::reasoner::Reasoner;
use super::vocabulary::Vocabulary;
use super::*;

fn load(text: &str) -> Puzzle {
    let loaded = Puzzle::load("test.puz", text.into(), &NoFiles, &[], &Budget::default());
    loaded.map_err(|(_, failure)| failure).unwrap()
}

fn example(name: &str) -> Puzzle {
    load(
        &std::fs::read_to_string(format!(
            "{}/../../examples/{name}.puz",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap(),
    )
}

fn solution(puzzle: &Puzzle) -> Solution {
    let mut solved = solve::solve(puzzle, &Default::default(), &Budget::default()).unwrap();
    assert_eq!(solved.status, Status::Unique);
    solved.solutions.remove(0)
}

fn whole_path(puzzle: &Puzzle) -> Path {
    path::path(puzzle, &solution(puzzle), usize::MAX, &Budget::default()).unwrap()
}

/// Whether an instance that a step names holds some constraints of the model.
pub fn covers(named: &Origin, origin: &Origin) -> bool {
    let is_whole_rule = |rule| named.cause == Cause::Rule { rule, mark: None };
    let is_its = matches!(origin.cause, Cause::Rule { rule, .. } if is_whole_rule(rule));
    (is_its || named.cause == origin.cause) && origin.places.starts_with(&named.places)
}

/// Gives the techniques that the steps use.
fn assert_steps_follow(name: &str, puzzle: &Puzzle) -> Vec<Technique> {
    let (budget, path) = (Budget::default(), whole_path(puzzle));
    let grounding = Grounding::for_steps(puzzle, &budget).unwrap();
    let network =
        grounding.network(puzzle, &solution(puzzle), &mut Default::default(), &budget).unwrap();
    let vocabulary = Vocabulary::new(puzzle, &network);
    let mut reasoner = Reasoner::new(puzzle, &grounding, &budget).unwrap();
    let bits = |fact: &Fact| -> Vec<Bit> {
        if let (Question::Value(place), Value::Number(number)) = (&fact.question, &fact.value)
            && let Some((low, digits)) = vocabulary.digits(fact.layer, *place)
        {
            return digits
                .iter()
                .zip(0..)
                .map(|(it, at)| it.negated_if((number - low) >> at & 1 == 0))
                .collect();
        }
        let own = vocabulary
            .unknowns
            .iter()
            .filter(|it| it.layer == fact.layer && it.question == fact.question);
        let (bit, _) = own.flat_map(|it| &it.options).find(|it| it.1 == fact.value).unwrap();
        vec![bit.negated_if(!fact.holds)]
    };
    let mut known = path.stated.clone();
    for step in &path.steps {
        assert!(step.givens.iter().all(|given| known.contains(given)), "{name}: {step:?}");
        assert!(
            !step.facts.is_empty() && !step.facts.iter().any(|it| known.contains(it)),
            "{name}: {step:?}"
        );
        let mut assumed = Vec::from_iter(step.givens.iter().flat_map(bits));
        for &selector in &reasoner.selectors {
            let origin =
                &grounding.model.origins[reasoner.search.origin_of(selector).unwrap().index()];
            assumed
                .push(selector.negated_if(!step.rules.iter().any(|named| covers(named, origin))));
        }
        for bit in step.facts.iter().flat_map(bits) {
            let outcome = reasoner.search.solve(&[&[!bit], &assumed[..]].concat(), &budget, None);
            assert_eq!(outcome, Ok(Outcome::Unsatisfiable), "{name}: {step:?}");
        }
        known.extend(step.facts.iter().cloned());
    }
    let told = Vec::from_iter(known.iter().flat_map(bits));
    assert!(network.target.goals.iter().all(|goal| told.contains(goal)), "{name}");
    path.steps.iter().map(|step| step.technique).collect()
}

#[test]
fn every_step_follows_from_its_reasons_alone() {
    let names = "akari dominosa hashi hitori kakuro kenken magnets masyu nonogram shikaku \
        skyscrapers slant slitherlink tents yajilin";
    let names = names.split_whitespace();
    let mut used = Vec::from_iter(names.flat_map(|name| assert_steps_follow(name, &example(name))));
    let wide = "find a: 1..100000\nfind b: 1..100000\nrule \"Sum\" a + b == 70007\nrule \"Gap\" a - b == 69993\n";
    used.extend(assert_steps_follow("wide", &load(wide)));
    for technique in [Technique::Direct, Technique::Overlap, Technique::Supposition] {
        assert!(used.contains(&technique), "{technique:?}");
    }
}

/// Rules about groups are slow to check with instances left out, so their boards are small.
#[test]
fn every_step_on_a_random_board_follows_from_its_reasons_alone() {
    let genres: [(&str, &[&str]); 5] = [
        ("nurikabe", &["1", "2", "3", "4"]),
        ("fillomino", &["1", "2", "3", "3", "4"]),
        ("kurotto", &["1", "2", "3", "4"]),
        ("cave", &["2", "3", "4", "5"]),
        ("slitherlink", &["1", "2", "3", "3"]),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (genre, tokens) in genres {
        let boards = (0..150).map(|_| {
            let rarity = random.u8(2..5);
            let mut token = || {
                if random.u8(..rarity) == 0 { tokens[random.usize(..tokens.len())] } else { "." }
            };
            let rows =
                Vec::from_iter((0..3).map(|_| Vec::from_iter((0..4).map(|_| token())).join(" ")));
            format!("use {genre}\nclues {{\n{}\n}}\n", rows.join("\n"))
        });
        let is_unique = |text: &String| {
            solve::solve(&load(text), &Default::default(), &Budget::default()).unwrap().status
                == Status::Unique
        };
        let checked =
            boards.filter(is_unique).take(4).map(|text| assert_steps_follow(&text, &load(&text)));
        assert!(checked.count() > 0, "{genre}");
    }
    let galaxies = "use galaxies\ngrid 4 x 4\ncenter: r2c1\ncenter: r1c3\ncenter: r2c3 r3c3\ncenter: r4c2\ncenter: r4c4\n";
    assert_steps_follow("galaxies", &load(galaxies));
}

#[test]
fn the_first_steps_are_those_of_the_whole_path() {
    let puzzle = example("kenken");
    let facts = |path: Path| Vec::from_iter(path.steps.into_iter().map(|step| step.facts));
    let first = path::path(&puzzle, &solution(&puzzle), 3, &Budget::default()).unwrap();
    assert!(first.difficulty.is_none());
    assert_eq!(facts(first), facts(whole_path(&puzzle))[..3]);
}

#[test]
fn a_rating_agrees_with_the_path_or_stops_at_its_ceiling() {
    let mut stopped = 0;
    for puzzle in ["sudoku", "masyu", "slitherlink"].map(example) {
        let whole = whole_path(&puzzle).difficulty.unwrap().rating;
        for (_, most) in Grade::NAMES {
            match rate(
                &puzzle,
                &solution(&puzzle),
                most,
                Care::Full,
                &mut Default::default(),
                &Budget::default(),
            )
            .unwrap()
            {
                Rated::Within(it) => {
                    assert_eq!((it.score(), it.grade()), (whole.score(), whole.grade()))
                }
                Rated::Beyond { open, options } => {
                    assert!(whole.grade() > most && !open.is_empty() && options > 0);
                    stopped += 1;
                }
            }
        }
    }
    assert!(stopped > 0);
}

#[test]
fn a_stop_keeps_the_steps_that_were_found() {
    let (puzzle, switch) =
        (example("sudoku"), std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)));
    let budget = Budget::default().until(switch.clone());
    let grounding = Grounding::for_steps(&puzzle, &budget).unwrap();
    let network =
        grounding.network(&puzzle, &solution(&puzzle), &mut Default::default(), &budget).unwrap();
    let mut teller = teller::Teller::new(&puzzle, &grounding, &network, &budget).unwrap();
    let ending = teller.tell(|steps| {
        switch.store(steps.len() >= 5, std::sync::atomic::Ordering::Relaxed);
        false
    });
    assert!(matches!(ending, Err(Failure::Stopped(_))));
    assert_eq!(teller.steps.len(), 5);
}

#[test]
fn a_house_is_one_instance_in_any_words() {
    let board = "grid 4 x 4\nclue on cells: 1..4\nfind digit on cells: 1..4\nclues {\n1 . . 4\n. . 1 .\n2 . . .\n. 3 . .\n}\n\
        regions boxes 2 x 2\nrule \"Clues stay\" every c in cells with clue: c.digit == c.clue\n\
        rule \"Differ\" every house in rows + columns + regions:";
    let scores = [
        "distinct(house.digit)",
        "every a, b in pairs(house): a.digit != b.digit",
        "every n in 1..4: count(house where digit == n) == 1",
    ]
    .map(|wording| {
        whole_path(&load(&format!("{board} {wording}\n"))).difficulty.unwrap().rating.score()
    });
    assert_eq!(scores, [scores[0]; 3]);
}

#[test]
fn a_roundabout_wording_is_graded_by_what_it_means() {
    let clues = "clues {\n3 . . 3\n4 . . .\n. . 2 .\n}\n";
    let free = format!(
        "clue on cells: number\nfind room tiling cells\n{clues}\
        rule \"A room is a rectangle\" every r in room: count(r) == r.height * r.width\n\
        rule \"A room holds one clue\" every r in room: count(r with clue) == 1\n\
        rule \"A clue is an area\" every c in cells with clue: count(c.room) == c.clue\n"
    );
    let [free, listed] =
        [free, format!("use shikaku\n{clues}")].map(|text| whole_path(&load(&text)));
    assert_eq!(free.difficulty.unwrap().rating.score(), listed.difficulty.unwrap().rating.score());
    let rules =
        |step: &Step| step.rules.iter().filter(|it| matches!(it.cause, Cause::Rule { .. })).count();
    assert!(free.steps.iter().all(|step| rules(step) >= 3));
}
