//! Metamorphic tests, for boards too large for brute force: a change that can't alter the
//! solutions is made to the file or to the options, and the count must stay the same.
//!
//! The boards are examples with some clues loosened. `PUZ_SEED` picks other clues and changes.

use std::ops::ControlFlow;

use fastrand::Rng;
use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_engine::Shard;
use puz_language::board::Solution;
use puz_solver::lower::Engine;
use puz_tools::count::{Options, count};
use puz_tools::lemmas::Lemmas;
use puz_tools::solve;

use super::{in_repository, load, setting};

/// Clues are loosened until there are this many solutions, and never past the second figure.
const ENOUGH: usize = 6;
const TOO_MANY: u64 = 80;

/// Names that the library's files use for their own ends, and others.
const NAMES: [&str; 6] = ["rim", "worth", "tier", "berths", "zz9", "my_own"];

type Picture = Vec<Vec<String>>;

#[derive(Clone)]
struct File {
    genre: &'static str,
    /// `clues` or `regions`, with its tokens. The clues come last.
    pictures: Vec<(String, Picture)>,
    /// A condition on the cell `c`, for a rule of the user's.
    condition: &'static str,
    names: [&'static str; 2],
}

impl File {
    fn of_example(genre: &'static str, condition: &'static str) -> File {
        let text =
            std::fs::read_to_string(in_repository(&format!("examples/{genre}.puz"))).unwrap();
        let picture = |word: &str| {
            let body = text.split_once(&format!("\n{word} {{"))?.1.split_once('}')?.0;
            let rows =
                body.trim().lines().map(|row| row.split_whitespace().map(String::from).collect());
            Some((word.to_string(), rows.collect()))
        };
        let pictures = ["regions", "clues"].into_iter().filter_map(picture).collect();
        File { genre, pictures, condition, names: [NAMES[4], NAMES[5]] }
    }

    fn statements(&self) -> Vec<String> {
        let [cells, test] = self.names;
        let mut statements = vec![
            format!("use {}", self.genre),
            format!("let {cells} = border"),
            format!("let {test}(c) = {}", self.condition),
            format!("rule \"Own\" count({cells} where {test}(it)) != 1"),
        ];
        statements.extend(self.pictures.iter().map(|(word, picture)| {
            let rows = Vec::from_iter(picture.iter().map(|row| row.join(" ")));
            format!("{word} {{\n  {}\n}}", rows.join("\n  "))
        }));
        statements
    }

    fn text(&self) -> String {
        self.statements().join("\n")
    }

    fn clues(&mut self) -> &mut Picture {
        &mut self.pictures.last_mut().unwrap().1
    }

    fn mirror(&mut self) {
        self.pictures.iter_mut().flat_map(|picture| &mut picture.1).for_each(|row| row.reverse());
    }

    fn turn(&mut self) {
        for (_, rows) in &mut self.pictures {
            let column = |at: usize| rows.iter().rev().map(|row| row[at].clone()).collect();
            *rows = (0..rows[0].len()).map(column).collect();
        }
    }
}

fn solutions(text: &str) -> Vec<Solution> {
    let mut found = Vec::new();
    let mut keep = |solution: &Solution| {
        found.push(solution.clone());
        ControlFlow::Continue(())
    };
    let options = Options { limit: Some(TOO_MANY), ..Options::default() };
    count(&load(text).unwrap(), &options, &Budget::default(), Some(&mut keep)).unwrap();
    found
}

fn counted(text: &str, options: Options, threads: usize) -> Result<usize, Failure> {
    let mut budget = Budget::default();
    budget.threads = threads;
    let counted = count(&load(text).unwrap(), &options, &budget, None)?;
    assert!(counted.complete);
    Ok(counted.count.try_into().unwrap())
}

/// Replaces clues by `loose`, which says less, and gives the solutions that there are then.
fn loosen(file: &mut File, loose: &str, random: &mut Rng) -> Vec<Solution> {
    let (height, width) = (file.clues().len(), file.clues()[0].len());
    let mut spots = Vec::from_iter((0..height * width).map(|at| (at / width, at % width)));
    spots.retain(|&(row, column)| ![".", loose].contains(&&*file.clues()[row][column]));
    random.shuffle(&mut spots);
    let mut known = solutions(&file.text());
    for (row, column) in spots {
        let mut looser = file.clone();
        looser.clues()[row][column] = loose.into();
        let more = solutions(&looser.text());
        if (more.len() as u64) < TOO_MANY {
            let is_kept = known.iter().all(|solution| more.contains(solution));
            assert!(is_kept, "a clue adds a solution:\n{}", file.text());
            (*file, known) = (looser, more);
        }
        if known.len() >= ENOUGH {
            break;
        }
    }
    known
}

fn check(genre: &'static str, loose: &str, condition: &'static str) {
    let mut random = Rng::with_seed(setting("PUZ_SEED", 0));
    let mut file = File::of_example(genre, condition);
    let own = file.clone();
    let all = loosen(&mut file, loose, &mut random);
    let (text, plain) = (file.text(), Options::default());
    assert!(all.len() > 1, "too few solutions to test anything:\n{text}");
    let same = |change: &str, text: &str, options, threads| {
        assert_eq!(counted(text, options, threads), Ok(all.len()), "{change}:\n{text}");
    };

    let mut moved = file.clone();
    (0..random.u8(1..4)).for_each(|_| moved.turn());
    same("turned", &moved.text(), plain, 1);
    moved.mirror();
    same("mirrored", &moved.text(), plain, 1);
    let mut statements = file.statements();
    random.shuffle(&mut statements);
    same("shuffled", &statements.join("\n"), plain, 1);
    let first = random.usize(..3);
    same(
        "renamed",
        &File { names: [NAMES[first], NAMES[first + 1]], ..file.clone() }.text(),
        plain,
        1,
    );

    let with = |solve| Options { solve, ..plain };
    same("on threads", &text, plain, 3);
    same("by search", &text, with(solve::Options { engine: Engine::Search, ..plain.solve }), 1);
    same("no lemmas", &text, with(solve::Options { lemmas: Lemmas::Omitted, ..plain.solve }), 1);
    same("as written", &text, with(solve::Options { optimise: false, ..plain.solve }), 1);
    // Exact cover refuses the rules that it can't hold, and the user's rule is among them.
    let bare = file
        .statements()
        .into_iter()
        .filter(|it| !it.starts_with("rule") && !it.starts_with("let"));
    let bare = Vec::from_iter(bare).join("\n");
    if let Ok(by_cover) =
        counted(&bare, with(solve::Options { engine: Engine::Cover, ..plain.solve }), 1)
    {
        assert_eq!(
            counted(&bare, with(solve::Options { engine: Engine::Search, ..plain.solve }), 1),
            Ok(by_cover)
        );
    }

    let shard = |index| counted(&text, Options { shard: Shard { index, total: 3 }, ..plain }, 1);
    assert_eq!((0..3).map(shard).sum::<Result<usize, _>>(), Ok(all.len()), "shards:\n{text}");

    // Each clue that was loosened agrees with the example's own solution.
    let (intended, mut stricter) = (solutions(&own.text()), file.clone());
    let tokens = stricter.clues().iter_mut().flatten().zip(own.pictures.last().unwrap().1.concat());
    let (token, clue) = tokens.into_iter().find(|(token, clue)| **token != *clue).unwrap();
    *token = clue;
    let kept = solutions(&stricter.text());
    assert!(intended.len() == 1 && kept.contains(&intended[0]), "a true clue loses it:\n{text}");
}

#[test]
fn numbers_in_houses() {
    check("sudoku", ".", "c.digit > 6");
}

#[test]
fn loops() {
    check("masyu", ".", "some l in c.links: l.line");
    check("slitherlink", ".", "some e in c.edges: e.line");
}

#[test]
fn shading() {
    check("cave", ".", "not c.shaded");
    check("yin-yang", ".", "c.shaded");
    check("heyawake", ".", "not c.shaded");
}

#[test]
fn groups() {
    check("nurikabe", "?", "c.shaded");
}

#[test]
fn tilings() {
    check("shikaku", "?", "count(c.room) > 2");
}
