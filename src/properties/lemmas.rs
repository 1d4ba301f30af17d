//! Audits the library's lemmas, which are used without a proof: on small boards with holes, one cell
//! wide, and with other parameters, there are as many solutions with them as without.
//!
//! `PUZ_CASES` and `PUZ_SEED` set how many random boards each genre gets, and the first seed.

use fastrand::Rng;
use puz_base::budget::Budget;
use puz_language::check::library;
use puz_solver::lower::Engine;
use puz_tools::count::{Options, count};
use puz_tools::lemmas::Lemmas;
use puz_tools::solve;

use super::{load, setting};

/// Each genre that has a lemma, the tokens to scatter on its boards, and values for its parameters.
const GENRES: [(&str, &[&str], &[&str]); 4] = [
    (
        "battleships",
        &["."],
        &["fleet = [1, 1]", "fleet = [2, 1]", "fleet = [3]", "fleet = [2, 2]", "fleet = [1, 1, 1]"],
    ),
    ("cave", &["."], &[""]),
    ("double-choco", &[".", "#"], &[""]),
    ("yin-yang", &["."], &[""]),
];

/// Rows, with `.` for a hole.
const OUTLINES: [&str; 7] = [
    "#####",
    "#/#/#/#",
    "####/####",
    "###/#.#/###",
    "####/####/##.#/####",
    "###./####/####/.###",
    "##.##/##.##",
];

fn random_outline(random: &mut Rng) -> String {
    let (height, width) = (random.usize(1..5), random.usize(2..5));
    let mut cell = |at: usize| if at > 0 && random.u8(..6) == 0 { '.' } else { '#' };
    let rows = (0..height).map(|_| String::from_iter((0..width).map(&mut cell)));
    Vec::from_iter(rows).join("/")
}

fn picture(word: &str, outline: &str, mut token: impl FnMut(char) -> &'static str) -> String {
    let rows = outline.split('/').map(|row| Vec::from_iter(row.chars().map(&mut token)).join(" "));
    format!("{word} {{\n  {}\n}}\n", Vec::from_iter(rows).join("\n  "))
}

#[test]
fn the_audit_covers_every_lemma_and_parameter() {
    for name in library::names() {
        let lines = || library::source(name).unwrap().lines().map(str::trim_start);
        let audit = GENRES.iter().find(|genre| genre.0 == name);
        assert_eq!(lines().any(|line| line.starts_with("lemma ")), audit.is_some(), "{name}");
        for parameter in lines().filter_map(|line| line.strip_prefix("param ")?.split(' ').next()) {
            let is_changed =
                |settings: &[&str]| settings.iter().any(|it| it.starts_with(parameter));
            assert!(audit.is_none_or(|audit| is_changed(audit.2)), "{name}: {parameter}");
        }
    }
}

#[test]
fn the_librarys_lemmas_lose_no_solution() {
    for (genre, tokens, settings) in GENRES {
        let (mut random, mut solvable) = (Rng::with_seed(setting("PUZ_SEED", 0)), 0);
        let mut outlines = Vec::from(OUTLINES.map(String::from));
        outlines.extend((0..setting("PUZ_CASES", 12)).map(|_| random_outline(&mut random)));
        for (outline, setting) in outlines.iter().zip(settings.iter().cycle()) {
            // Half of the cells get each of two tokens.
            let cells = outline.matches('#').count();
            let mut deck = Vec::from_iter(tokens.iter().copied().cycle().take(cells));
            random.shuffle(&mut deck);
            let grid = picture("grid", outline, |cell| if cell == '#' { "#" } else { "." });
            let clues =
                picture("clues", outline, |cell| deck.pop_if(|_| cell == '#').unwrap_or("."));
            let text = format!("use {genre}\n{setting}\n{grid}{clues}");
            // A genre may refuse a board.
            let Ok(puzzle) = load(&text) else { continue };
            let [with, without] = [Lemmas::Trusted, Lemmas::Omitted].map(|lemmas| {
                // Exact cover would pass the lemmas over.
                let solve = solve::Options { engine: Engine::Search, lemmas, optimise: false };
                let options = Options { solve, ..Options::default() };
                count(&puzzle, &options, &Budget::default(), None).unwrap().count
            });
            assert_eq!(with, without, "{text}");
            solvable += usize::from(with > 0u8.into());
        }
        assert!(solvable >= 4, "{genre} has solutions on only {solvable} boards");
    }
}
