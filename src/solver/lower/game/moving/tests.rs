//! Holds the compiled rules and the engine against plain minimax through the evaluator.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use fastrand::Rng;
use puz_base::budget::Budget;
use puz_base::source::NoFiles;
use puz_engine::game::{Fate, Strength};
use puz_language::puzzle::Puzzle;

use super::Position;
use crate::lower::game::{Move, State};

fn load(text: &str) -> Puzzle {
    let loaded = Puzzle::load("game.puz", text.into(), &NoFiles, &[], &Budget::default());
    loaded.unwrap_or_else(|(_, failure)| panic!("{failure:?}\n{text}"))
}

fn position<'a>(puzzle: &'a Puzzle, budget: &Budget) -> Position<'a> {
    Position::new(puzzle, puzzle.program.game.as_ref().unwrap(), budget).unwrap()
}

/// Who wins, and in how many moves. Nothing in a draw.
type Value = Option<(usize, usize)>;

/// Every position that play can reach, by the evaluator alone.
#[derive(Default)]
struct Plain {
    numbers: HashMap<(Vec<u64>, Option<Option<usize>>), usize>,
    movers: Vec<usize>,
    moves: Vec<Vec<(Move, usize)>>,
    values: Vec<Value>,
    has_cycle: bool,
}

impl Plain {
    /// Nothing if there are more than `most` positions. On the way, it holds the compiled moves of
    /// each against the evaluator's.
    fn of(position: &mut Position, most: usize, text: &str) -> Option<Plain> {
        let mut plain = Plain::default();
        plain.explore(position, most, &mut Vec::new(), text)?;
        // After n rounds, the positions that are won within n moves have their values.
        loop {
            let round = |node: usize| {
                let values = plain.moves[node].iter().map(|&(_, child)| plain.after(child));
                let best = values.max_by_key(|&value| worth(value, plain.movers[node]));
                best.unwrap_or(plain.values[node])
            };
            let values = Vec::from_iter((0..plain.values.len()).map(round));
            if std::mem::replace(&mut plain.values, values) == plain.values {
                return Some(plain);
            }
        }
    }

    fn after(&self, child: usize) -> Value {
        self.values[child].map(|(winner, plies)| (winner, plies + 1))
    }

    fn key(position: &Position) -> (Vec<u64>, Option<Option<usize>>) {
        (position.referee.words(position.turn), position.ending.map(|ending| ending.winner))
    }

    fn explore(
        &mut self,
        position: &mut Position,
        most: usize,
        path: &mut Vec<usize>,
        text: &str,
    ) -> Option<usize> {
        if let Some(known) = self.numbers.get(&Plain::key(position)) {
            self.has_cycle |= path.contains(known);
            return Some(*known);
        }
        let node = Some(self.movers.len()).filter(|&node| node < most)?;
        self.numbers.insert(Plain::key(position), node);
        self.movers.push(position.turn);
        self.moves.push(Vec::new());
        self.values.push(position.ending.and_then(|ending| Some((ending.winner?, 0))));
        path.push(node);
        for play in check_moves(position, text) {
            position.play(&play).unwrap();
            let child = self.explore(position, most, path, text);
            position.undo();
            self.moves[node].push((play, child?));
        }
        path.pop()
    }
}

fn worth(value: Value, mover: usize) -> i64 {
    value.map_or(0, |(winner, plies)| (1000 - plies as i64) * if winner == mover { 1 } else { -1 })
}

/// The legal moves, after checking that the engine has the same, with the same results.
fn check_moves(position: &mut Position, text: &str) -> Vec<Move> {
    let legal = position.legal_moves().unwrap();
    if position.ending.is_some() {
        return legal;
    }
    let compiled = position.ask(|mut machine, start, naming| {
        let mut moves = Vec::new();
        machine.moves(&start, &mut moves)?;
        let result = |play| {
            let mut child = start.clone();
            machine.play(&mut child, play).map(|ending| (naming(play), child, ending))
        };
        moves.into_iter().map(result).collect::<Result<Vec<_>, _>>()
    });
    let (compiled, rules) = (compiled.unwrap(), position.referee.rules);
    let context = format!("{:?}\n{text}", position.stones());
    assert_eq!(compiled.len(), legal.len(), "{context}");
    assert_eq!(
        HashSet::<&Move>::from_iter(compiled.iter().map(|it| &it.0)),
        legal.iter().collect()
    );
    for (play, child, ending) in compiled {
        position.play(&play).unwrap();
        let is_by_outcome = |rule: usize| !rules.outcomes[rule].when_stuck;
        let expected = position.ending.filter(|it| it.rule.is_some_and(is_by_outcome));
        let expected = (position.referee.words(position.turn), expected.map(|it| it.winner));
        assert_eq!((child, ending), expected, "{play:?}\n{context}");
        position.undo();
    }
    legal
}

/// Holds each answer of the engine about the position against minimax.
fn check_answers(position: &mut Position, plain: &Plain, text: &str) {
    let (node, mover) = (plain.numbers[&Plain::key(position)], position.turn);
    let context = format!("{:?}, {mover} to move\n{text}", position.stones());
    let fate = |value: Value| {
        [Fate::Loss, Fate::Draw, Fate::Win][(worth(value, mover).signum() + 1) as usize]
    };
    let after =
        |node: usize, play: &Move| plain.moves[node].iter().find(|it| it.0 == *play).unwrap().1;
    let value = plain.values[node];

    let weak = position.solve(Strength::Weak).unwrap();
    assert_eq!(
        [weak.fate, fate(plain.after(after(node, &weak.line[0])))],
        [fate(value); 2],
        "{context}"
    );
    let strong = position.solve(Strength::Strong).unwrap();
    assert_eq!(strong.fate, fate(value), "{context}");
    assert!(value.is_none_or(|(_, plies)| strong.plies == Some(plies)), "{context}");
    strong.line.iter().fold(node, |node, play| {
        assert_eq!(plain.after(after(node, play)), plain.values[node], "{context}");
        after(node, play)
    });
    let mut moves = Vec::from_iter(plain.moves[node].iter().map(|it| (it.0.clone(), None)));
    position.solve_moves(&mut moves, Strength::Strong).unwrap();
    for (play, analysis) in moves {
        let (analysis, value) = (analysis.unwrap(), plain.after(after(node, &play)));
        assert_eq!(analysis.fate, fate(value), "{play:?}\n{context}");
        assert!(value.is_none_or(|(_, plies)| analysis.plies == Some(plies)), "{context}");
    }
    let chosen = position.choose(Duration::from_secs(600)).unwrap();
    assert_eq!(plain.after(after(node, &chosen)), value, "{context}");
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Each speaks of a cell `b`. Those with `1500 *` have too many cases to compile.
const CONDITIONS: &[&str] = &[
    "some n in b.neighbours: n.owner == opponent",
    "no n in b.neighbours: n.owner == mover",
    "count(mine) < 2",
    "count(mine) - count(theirs) <= 0 or b.row == 1",
    "odd(count(cells where empty))",
    "(b + right).owner != mover",
    "not (b + right).empty",
    "count(ray(b, right) while not empty) != 1",
    "first(ray(b, -right) where not empty).owner != opponent",
    "not same(b.neighbours.owner)",
    "connected(mine + [b])",
    "count(group(b.neighbours, theirs)) < 2",
    "every g in groups(theirs): some c in g, n in c.neighbours: n.empty",
    "sum(if c.owner == mover then c.column else 0 - 1 for c in cells) != 2",
    "(if b.empty then count(mine) else count(theirs) * 2) >= 1",
    "max(mine.column) is not given or max(mine.column) >= b.column",
    "b not in flatten(c.neighbours for c in theirs) - mine",
    "count(unique(flatten(c.neighbours for c in mine))) != 2",
    "first(rows).owner != reverse(last(rows)).owner",
    "1500 * count(mine) % 7 != 2",
];

/// Lists of cells, likewise.
const LISTS: &[&str] = &[
    "b.neighbours",
    "b.neighbours where owner == opponent",
    "[b + right]",
    "ray(b, right) while owner == opponent",
    "[first(theirs)]",
    "first(cells where empty, 1)",
    "group(b.neighbours, theirs)",
    "flatten(groups(theirs) where count(it) == 1)",
    "(if count(mine) > 1 then [last(cells)] else b.neighbours)",
    "first(cells, 1500 * count(theirs) % 7)",
];

fn random_move(rng: &mut Rng) -> String {
    let mut text = String::from(pick(
        rng,
        &[
            "move b in cells:",
            "move b in cells where empty choosing stone in [mover, K]:",
            "move b, other in neighbours:",
            "move from a in mine to b in a.neighbours:",
            "move from a in mine to b in a.neighbours where empty:",
            "move from a in mine to b in a.neighbours where empty:",
            "move from a in cells to b in (ray(a, right) while empty) + a.neighbours:",
            "move choosing b in theirs:",
        ],
    ));
    text += &format!("\n  {}", if rng.bool() { pick(rng, CONDITIONS) } else { "true" });
    for number in 0..rng.usize(..3) {
        let (list, condition) = (pick(rng, LISTS), pick(rng, CONDITIONS));
        text += &match rng.usize(..8) {
            0 => format!("\n  removing {list}"),
            1 => format!("\n  turning {list}"),
            2 => format!("\n  claiming {list}"),
            3 => format!("\n  placing (if {condition} then K else opponent) on {list}"),
            4 => format!("\n  so that {condition}"),
            5 => format!("\n  choosing c{number} in {list}\n  removing c{number}"),
            6 => "\n  claiming first(b.edges)\n  so that count(edges where not empty) < 3".into(),
            _ => format!("\n  moving again if {condition}"),
        };
    }
    text
}

fn random_game(rng: &mut Rng) -> String {
    let grid = pick(
        rng,
        &["2 x 2", "2 x 2", "1 x 4", "1 x 5", "2 x 3", "1 x 4 wrapped across", "hexagons 2 x 2"],
    );
    let mut lines = vec![
        format!("grid {grid}\nplayers X, O\nsymbols K"),
        "let mine = cells where owner == mover\nlet theirs = cells where owner == opponent".into(),
        pick(
            rng,
            &[
                "start X on first(cells)\nstart O on last(cells)",
                "start X on first(cells, 2)\nstart O on last(cells)",
            ],
        )
        .into(),
    ];
    lines.extend((0..rng.usize(1..3)).map(|_| random_move(rng)));
    for _ in 0..rng.usize(..3) {
        let verdict =
            pick(rng, &["win \"A\"", "win \"A\"", "lose \"B\"", "tie \"C\"", "win \"D\" for O"]);
        let subject =
            pick(rng, &["mine where column == 2", "mine where row == 2", "cells where owner == K"]);
        let when = pick(rng, &["", "", "when stuck:"]);
        lines.push(format!("{verdict} {when} some b in ({subject}): {}", pick(rng, CONDITIONS)));
    }
    let extras = [
        &["", "", "pass when stuck"][..],
        &["", "lose \"E\" when stuck", "lose \"E\" when stuck", "win \"F\" when stuck"],
        &["", "score \"G\" count(mine)", "score \"H\" 1500 * count(mine) % 7"],
        &["", "O to move"],
    ];
    lines.extend(extras.map(|choices| pick(rng, choices).to_string()));
    lines.join("\n")
}

/// `PUZ_CASES` sets the number of games.
#[test]
fn random_games_agree_with_minimax() {
    let cases = std::env::var("PUZ_CASES").map_or(50, |cases| cases.parse().unwrap());
    let mut seen = BTreeMap::<&str, u64>::new();
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let text = random_game(rng);
        let puzzle = load(&text);
        let mut position = position(&puzzle, &Budget::default());
        let Some(plain) = Plain::of(&mut position, 120, &text) else { continue };
        let is_asked = position.method().len() > 1;
        let is_decided = plain.values.iter().flatten().any(|value| value.1 > 1);
        let kinds = [
            ("cyclic", plain.has_cycle),
            ("cyclic with long wins", plain.has_cycle && is_decided),
            ("finite with long wins", !plain.has_cycle && is_decided),
            ("asked", is_asked),
        ];
        kinds.into_iter().for_each(|(kind, is)| *seen.entry(kind).or_default() += u64::from(is));
        for _ in 0..2 {
            let Some(play) = rng.choice(position.legal_moves().unwrap()) else { break };
            check_answers(&mut position, &plain, &text);
            position.play(&play).unwrap();
        }
    }
    assert!(seen.values().all(|&count| 25 * count >= cases), "{seen:?}");
}

/// These leave kinds of stone out of their keys, or replace them by the lead.
#[test]
fn the_library_agrees_with_minimax() {
    let games = [
        "domineering\ngrid 3 x 3",
        "cram\ngrid 2 x 4",
        "cram\ngrid triangles 2",
        "hexapawn",
        "clobber\ngrid 2 x 3",
        "nogo\ngrid 1 x 5",
        "reversi\ngrid 3 x 4",
        "dots-and-boxes\ngrid 1 x 1",
    ];
    // The table stays at its smallest.
    let mut small = Budget::default();
    small.memory = 0;
    for text in games.map(|game| format!("use {game}\n")) {
        let puzzle = load(&text);
        let mut position = position(&puzzle, &small);
        let plain = Plain::of(&mut position, 1000, &text).expect(&text);
        check_answers(&mut position, &plain, &text);
        assert_eq!(position.method().len(), 1, "{text}");
    }
}

#[test]
fn large_boards_compile_to_the_same_moves() {
    let games = [
        "reversi",
        "breakthrough",
        "nogo\ngrid 5 x 5",
        "dots-and-boxes\ngrid hexagons 2",
        "reversi\ngrid 6 x 6 wrapped",
    ];
    for text in games.map(|game| format!("use {game}\n")) {
        let (puzzle, mut rng) = (load(&text), Rng::with_seed(1));
        let mut position = position(&puzzle, &Budget::default());
        for ply in 0..40 {
            let moves = if ply % 10 == 9 {
                check_moves(&mut position, &text)
            } else {
                position.legal_moves().unwrap()
            };
            let Some(play) = rng.choice(moves) else { break };
            position.play(&play).unwrap();
        }
        assert_eq!(position.method().len(), 1, "{text}");
    }
}
