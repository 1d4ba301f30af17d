//! Holds candidates, explanations, minimized and generated puzzles against their definitions.

use puz_base::budget::Budget;
use puz_base::source::NoFiles;
use puz_language::board::Value;
use puz_language::puzzle::Puzzle;
use puz_solver::ground::ground_rules_apart;
use puz_solver::model::{Bit, Cause, Model, Node, Origin};
use rustc_hash::FxHashSet;

use super::candidates::candidates;
use super::explain::tests::covers;
use super::explain::{Explanation, Fact, Grade, explain, why_not};
use super::generate::{Generator, Request, Symmetry};
use super::minimize::minimize;
use super::solve::{Status, solve};
use super::unknown::{Question, Unknown, unknowns};

/// Each with its rows, columns and the tokens to scatter. They have few enough inputs to try all.
const GENRES: [(&str, usize, usize, &[&str]); 7] = [
    ("nurikabe", 3, 3, &["1", "2", "3"]),
    ("slitherlink", 1, 3, &["1", "2", "3"]),
    ("akari", 3, 3, &["#", "0", "1", "2"]),
    ("shikaku", 2, 2, &["1", "2", "3"]),
    ("fillomino", 2, 3, &["1", "2", "3"]),
    ("futoshiki", 2, 2, &["1", "2"]),
    ("minesweeper", 3, 3, &["0", "1", "2"]),
];

fn load(text: &str) -> Puzzle {
    Puzzle::load("test.puz", text.into(), &NoFiles, &[], &Budget::default())
        .map_err(|(_, failure)| failure)
        .unwrap()
}

fn status(puzzle: &Puzzle) -> Status {
    solve(puzzle, &Default::default(), &Budget::default()).unwrap().status
}

fn random_puzzles() -> impl Iterator<Item = Puzzle> {
    (0..140).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (genre, rows, columns, tokens) = GENRES[seed as usize % GENRES.len()];
        let mut token =
            || if random.u8(..3) == 0 { tokens[random.usize(..tokens.len())] } else { "." };
        let picture = Vec::from_iter(
            (0..rows).map(|_| Vec::from_iter((0..columns).map(|_| token())).join(" ")),
        );
        load(&format!("use {genre}\nclues {{\n{}\n}}\n", picture.join("\n")))
    })
}

/// Every way to set a model's inputs that its layers allow, with the rule instances that it breaks.
struct Worlds {
    model: Model,
    unknowns: Vec<Unknown>,
    all: Vec<(FxHashSet<Bit>, Vec<Origin>)>,
}

impl Worlds {
    /// Nothing if there are too many.
    fn of(puzzle: &Puzzle) -> Option<Worlds> {
        let model = ground_rules_apart(puzzle, &Budget::default()).unwrap();
        let inputs = (0..model.nodes.len()).filter(|&node| model.nodes[node] == Node::Input);
        let inputs: Vec<_> = inputs.map(Bit::of_node).collect();
        let mut all = Vec::new();
        for choice in 0..(inputs.len() <= 12).then(|| 1 << inputs.len())? {
            let chosen =
                inputs.iter().enumerate().map(|(at, bit)| bit.negated_if(choice >> at & 1 == 0));
            let holding = FxHashSet::from_iter(chosen);
            let valuation = model.evaluate(|bit| holding.contains(&bit));
            let broken =
                model.constraints.iter().filter(|constraint| !valuation.meets(&constraint.demand));
            let broken: Vec<_> =
                broken.map(|constraint| model.origins[constraint.origin.index()].clone()).collect();
            if valuation.has_whole_integers()
                && broken.iter().all(|origin| matches!(origin.cause, Cause::Rule { .. }))
            {
                all.push((holding, broken));
            }
        }
        let unknowns = unknowns(&puzzle.program, &puzzle.board.layers, &model);
        Some(Worlds { model, unknowns, all })
    }

    fn bit(&self, fact: &Fact) -> Bit {
        let unknown = self
            .unknowns
            .iter()
            .find(|unknown| (unknown.layer, &unknown.question) == (fact.layer, &fact.question));
        unknown
            .unwrap()
            .options
            .iter()
            .find(|(_, value)| *value == fact.value)
            .unwrap()
            .0
            .negated_if(!fact.holds)
    }

    fn allow(&self, rules: &[Origin], bits: &[Bit]) -> bool {
        let fits = |(holding, broken): &(FxHashSet<Bit>, Vec<Origin>)| {
            bits.iter().all(|bit| holding.contains(bit))
                && !broken.iter().any(|origin| rules.iter().any(|named| covers(named, origin)))
        };
        self.all.iter().any(fits)
    }

    fn assert_minimal_clash(&self, rules: &[Origin], bits: &[Bit]) {
        assert!(!self.allow(rules, bits));
        for spared in 0..rules.len() {
            assert!(self.allow(&[&rules[..spared], &rules[spared + 1..]].concat(), bits));
        }
    }
}

#[test]
fn candidates_and_explanations_are_what_they_claim() {
    let (budget, mut seen) = (Budget::default(), [0; 3]);
    for (puzzle, worlds) in
        random_puzzles().filter_map(|puzzle| Worlds::of(&puzzle).map(|worlds| (puzzle, worlds)))
    {
        let source = &puzzle.sources.files[0].text;
        for entry in candidates(&puzzle, &Default::default(), &budget).unwrap().entries {
            assert!(entry.undecided.is_empty());
            let unknown =
                worlds.unknowns.iter().find(|unknown| unknown.question == entry.question).unwrap();
            let occurring = unknown
                .options
                .iter()
                .filter(|(bit, _)| worlds.allow(&worlds.model.origins, &[*bit]));
            assert_eq!(
                entry.possible,
                Vec::from_iter(occurring.map(|(_, value)| value.clone())),
                "{source}"
            );
        }
        match explain(&puzzle, usize::MAX, &Default::default(), &budget).unwrap().0 {
            Explanation::Clash(rules) => {
                seen[0] += 1;
                worlds.assert_minimal_clash(&rules, &[]);
            }
            Explanation::Path(path) => {
                seen[1] += 1;
                let mut known = path.stated;
                for step in path.steps {
                    assert!(step.givens.iter().all(|given| known.contains(given)), "{source}");
                    for fact in &step.facts {
                        let givens = step.givens.iter().map(|fact| worlds.bit(fact));
                        let bits = Vec::from_iter(givens.chain([!worlds.bit(fact)]));
                        assert!(!worlds.allow(&step.rules, &bits), "{source}{step:?}");
                    }
                    known.extend(step.facts);
                }
                let is_settled = |unknown: &Unknown| {
                    known.iter().any(|fact| fact.holds && fact.question == unknown.question)
                };
                assert!(
                    worlds
                        .unknowns
                        .iter()
                        .all(|unknown| matches!(unknown.question, Question::Part { .. })
                            || is_settled(unknown))
                );
            }
            Explanation::Several { solutions, .. } => {
                seen[2] += 1;
                assert_ne!(solutions[0], solutions[1]);
            }
            other => panic!("{other:?}"),
        }
    }
    assert!(seen.iter().all(|&count| count >= 8), "{seen:?}");
}

#[test]
fn why_not_gives_a_minimal_clash_or_a_solution() {
    let puzzle = load("use minesweeper\nclues {\n1 . .\n. . .\n. 0 .\n}\n");
    let Ok(Explanation::Impossible { fact, rules }) =
        why_not(&puzzle, "r1c2=no", &Default::default(), &Budget::default()).map(|it| it.0)
    else {
        panic!()
    };
    let worlds = Worlds::of(&puzzle).unwrap();
    assert_eq!((fact.value.clone(), rules.len()), (Value::Truth(false), 2));
    worlds.assert_minimal_clash(&rules, &[worlds.bit(&fact)]);
    assert!(matches!(
        why_not(&puzzle, "mine:R1C3=yes", &Default::default(), &Budget::default()).map(|it| it.0),
        Ok(Explanation::Possible { .. })
    ));
    for nonsense in ["r1c2", "r9c9=yes", "r1c2=7", "r1c1-r3c3=no", "digit:r1c2=no"] {
        assert!(
            why_not(&puzzle, nonsense, &Default::default(), &Budget::default()).is_err(),
            "{nonsense}"
        );
    }
}

#[test]
fn a_wide_range_lists_just_its_candidates() {
    let puzzle =
        load("grid 1 x 1\nfind n on cells: 1..1000000\nrule \"Few\" r1c1.n in [7, 999999]\n");
    let found = candidates(&puzzle, &Default::default(), &Budget::default()).unwrap();
    assert_eq!(found.entries[0].possible, [Value::Number(7), Value::Number(999_999)]);
}

#[test]
fn a_minimized_puzzle_is_unique_and_can_lose_nothing_more() {
    let full = "use sudoku\ngrid 4 x 4\nclues {\n1234\n3412\n2341\n4123\n}\ncage 3: r1c1 r1c2 // small\nthermo: r3c1 r3c2\n";
    let mut lost = 0;
    for puzzle in random_puzzles().chain([load(full)]) {
        let Ok(minimized) = minimize(&puzzle, &Default::default(), &Budget::default()).unwrap()
        else {
            continue;
        };
        lost += minimized.clues.len() + minimized.marks.len();
        let spare = load(&minimized.text);
        let solution =
            |puzzle| solve(puzzle, &Default::default(), &Budget::default()).unwrap().solutions;
        assert_eq!((status(&spare), solution(&spare)), (Status::Unique, solution(&puzzle)));
        for place in spare.board.clues.keys() {
            let mut sparer = spare.clone();
            sparer.board.clues.remove(place);
            let same = sparer.refresh(&Budget::default()).is_ok()
                && solve(&sparer, &Default::default(), &Budget::default()).unwrap().solutions
                    == solution(&spare);
            assert!(!same, "{}", minimized.text);
        }
    }
    assert!(lost >= 12);
}

fn generate(rules: &str, request: &Request, seed: u64) -> Puzzle {
    let budget = Budget::default();
    let generator = Generator::new("rules.puz", rules, &NoFiles, request, &budget)
        .map_err(|(_, failure)| failure)
        .unwrap();
    generator.make(seed, &Default::default(), &budget).unwrap().unwrap().puzzle
}

#[test]
fn a_seed_gives_one_puzzle_with_one_solution() {
    let own = "use sudoku\nmark rising(line)\n  rule \"Digits rise\" every a, b in steps(line): a.digit < b.digit\n";
    for rules in [
        "use sudoku\n",
        "use nurikabe\n",
        "use akari\n",
        "use nonogram\n",
        "use norinori\n",
        "use shikaku\n",
        own,
    ] {
        let request = Request { size: Some((4, 4)), ..Request::default() };
        let [first, again] =
            [1, 1].map(|seed| generate(rules, &request, seed).sources.files[0].text.to_string());
        assert_eq!(first, again);
        assert_eq!(status(&load(&first)), Status::Unique, "{first}");
    }
}

#[test]
fn a_generated_puzzle_has_the_symmetry_and_the_grade_asked_for() {
    let request = Request {
        size: Some((6, 6)),
        symmetry: Symmetry::HalfTurn,
        difficulty: Some(Grade::Easy),
        ..Request::default()
    };
    let puzzle = generate("use sudoku\n", &request, 3);
    let clues = &puzzle.board.clues;
    assert!(
        clues.len() < 20
            && clues.keys().all(|place| clues
                .keys()
                .any(|other| (other.y, other.x) == (12 - place.y, 12 - place.x)))
    );
    let Ok((Explanation::Path(path), _)) =
        explain(&puzzle, 0, &Default::default(), &Budget::default())
    else {
        panic!()
    };
    assert_eq!(path.difficulty.unwrap().rating.grade(), Grade::Easy);
}
