//! Holds the compiled rules and every solver against plain minimax through the evaluator.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use fastrand::Rng;
use puz_base::budget::{Budget, Stop};
use puz_base::source::NoFiles;
use puz_engine::game::{Analysis, Fate, Move, Solver, Strength};
use puz_language::board::{Place, Value};
use puz_language::eval::Evaluator;
use puz_language::program::{Game, SymbolId, Verdict};
use puz_language::puzzle::Puzzle;

use super::Position;

fn load(text: &str) -> Puzzle {
    let loaded = Puzzle::load("game.puz", text.into(), &NoFiles, &[], &Budget::default());
    loaded.unwrap_or_else(|(_, failure)| panic!("{failure:?}\n{text}"))
}

fn position(puzzle: &Puzzle) -> Position<'_> {
    let rules = puzzle.program.game.as_ref().unwrap();
    let rule = rules.placing(&puzzle.program).unwrap();
    Position::pictured(puzzle, rules, rule, &Budget::default()).unwrap()
}

/// A fate, and the plies until it.
type Result = (Fate, usize);

/// Greater is better. Draws are all alike.
fn worth((fate, plies): Result) -> i64 {
    (fate as i64 - Fate::Draw as i64) * (1000 - plies as i64)
}

/// The rules as the evaluator alone reads them.
struct Minimax<'a> {
    puzzle: &'a Puzzle,
    rules: &'a Game,
    evaluator: Evaluator<'a>,
    owners: Vec<SymbolId>,
    turn: usize,
    known: HashMap<Vec<SymbolId>, Result>,
}

impl<'a> Minimax<'a> {
    fn new(puzzle: &'a Puzzle) -> Minimax<'a> {
        let rules = puzzle.program.game.as_ref().unwrap();
        Minimax {
            puzzle,
            rules,
            evaluator: Evaluator::new(&puzzle.program, &puzzle.board, &Budget::default()),
            owners: vec![rules.nobody; puzzle.board.height * puzzle.board.width],
            turn: 0,
            known: HashMap::new(),
        }
    }

    fn moves(&self) -> BTreeSet<(Place, SymbolId)> {
        let (rule, mover) =
            (self.rules.placing(&self.puzzle.program).unwrap(), self.rules.players[self.turn]);
        let evaluator = self.evaluator.with_position(self.owners.clone(), mover);
        let list = |list, locals: &[Value]| {
            evaluator.evaluate(list, locals).unwrap().as_list().unwrap().to_vec()
        };
        let mut moves = BTreeSet::new();
        for cell in list(rule.cells, &[]) {
            let own = vec![Value::Symbol(mover)];
            for stone in rule.choices.map_or(own, |it| list(it, std::slice::from_ref(&cell))) {
                let locals =
                    &[cell.clone(), stone.clone()][..1 + usize::from(rule.choices.is_some())];
                if let (Value::Place(cell), Value::Symbol(stone)) = (&cell, stone)
                    && self.owners[self.index(*cell)] == self.rules.nobody
                    && rule.condition.iter().all(|it| evaluator.holds(it, locals).unwrap())
                {
                    moves.insert((*cell, stone));
                }
            }
        }
        moves
    }

    fn index(&self, cell: Place) -> usize {
        self.puzzle.board.cell_index(cell).unwrap()
    }

    fn set(&mut self, cell: Place, owner: SymbolId) {
        let index = self.index(cell);
        (self.owners[index], self.turn) = (owner, 1 - self.turn);
    }

    /// The fate of the player who has just moved, if that ended the game.
    fn ending(&self) -> Option<Fate> {
        let mover = self.rules.players[1 - self.turn];
        let evaluator = self.evaluator.with_position(self.owners.clone(), mover);
        let mut outcomes = self.rules.outcomes.iter();
        let Some(rule) = outcomes.find(|it| evaluator.holds(&it.condition, &[]).unwrap()) else {
            return self.moves().is_empty().then_some(Fate::Draw);
        };
        Some(match (rule.verdict, rule.player.is_none_or(|player| player == mover)) {
            (Verdict::Tie, _) => Fate::Draw,
            (Verdict::Win, true) | (Verdict::Lose, false) => Fate::Win,
            _ => Fate::Loss,
        })
    }

    fn after(&mut self, (cell, stone): (Place, SymbolId)) -> Result {
        self.set(cell, stone);
        let result = self.known.get(&self.owners).copied().unwrap_or_else(|| {
            let (fate, plies) = self.ending().map_or_else(|| self.best(), |it| (it.opposite(), 0));
            self.known.insert(self.owners.clone(), (fate.opposite(), plies + 1));
            (fate.opposite(), plies + 1)
        });
        self.set(cell, self.rules.nobody);
        result
    }

    fn best(&mut self) -> Result {
        self.moves().into_iter().map(|play| self.after(play)).max_by_key(|&it| worth(it)).unwrap()
    }
}

/// Plays at random until few cells are empty, checking each step, and then checks each solver.
/// Gives the solver's name and the fate, unless the game ended on the way.
fn check(text: &str, most_empty: usize, rng: &mut Rng) -> Option<(String, Fate)> {
    let (puzzle, budget) = (load(text), Budget::default());
    let (mut position, mut plain) = (position(&puzzle), Minimax::new(&puzzle));
    let named = |position: &Position, play| (position.place(play), position.stone(play));
    let mut retries = 0..30;
    loop {
        let moves = position.legal_moves().unwrap();
        let names: BTreeSet<_> = moves.iter().map(|&play| named(&position, play)).collect();
        assert_eq!(names, plain.moves(), "{text}");
        if position.stones.empty_count() <= most_empty && !moves.is_empty() {
            break;
        }
        let play = rng.choice(moves)?;
        position.play(play).unwrap();
        plain.set(position.place(play), position.stone(play));
        let fate = |winner: Option<usize>| match winner {
            Some(winner) if winner == plain.turn => Fate::Loss,
            Some(_) => Fate::Win,
            None => Fate::Draw,
        };
        assert_eq!(position.ending.map(|it| fate(it.winner)), plain.ending(), "{text}");
        if position.ending.is_some() {
            retries.next()?;
            position.undo();
            plain.set(position.place(play), plain.rules.nobody);
        }
    }
    check_picture(text, &position);

    let (moves, best) = (position.legal_moves().unwrap(), plain.best());
    let context = format!("{text}{:?}", position.stones());
    let first = rng.choice(moves).unwrap();
    let questions = |solver: &mut dyn Solver| -> std::result::Result<_, Stop> {
        let hurried = solver.choose(Duration::ZERO, &budget)?;
        let weak = solver.solve(Strength::Weak, &budget)?;
        let strong = solver.solve(Strength::Strong, &budget)?;
        let forced = solver.solve_move(first, Strength::Strong, &budget)?;
        Ok((hurried, solver.choose(Duration::MAX, &budget)?, weak, strong, forced))
    };
    for answers in [position.ask(questions), position.ask_move_by_move(questions)] {
        let (hurried, unhurried, weak, strong, forced) = answers.unwrap();
        let mut after = |play: Move| plain.after(named(&position, play));
        let result = |analysis: &Analysis| worth((analysis.fate, analysis.plies.unwrap()));
        assert_eq!((weak.fate, after(weak.line[0]).0), (best.0, best.0), "{context}");
        assert_eq!(result(&strong), worth(best), "{context}");
        assert_eq!(result(&forced), worth(after(first)), "{context}");
        assert_eq!(worth(after(unhurried)), worth(best), "{context}");
        let at_sight = |result: Result| {
            if result.1 <= 2 && result != (Fate::Win, 2) { worth(result) } else { 0 }
        };
        assert_eq!(at_sight(after(hurried)), at_sight(best), "{context}");
        for &play in &strong.line {
            assert_eq!(
                worth(plain.after(named(&position, play))),
                worth(plain.best()),
                "{context}"
            );
            plain.set(position.place(play), position.stone(play));
        }
        assert!(plain.ending().is_some(), "{context}");
        strong.line.iter().for_each(|&play| plain.set(position.place(play), plain.rules.nobody));
    }
    Some((position.method().swap_remove(0), best.0))
}

/// A position that has arisen in play must be accepted as a picture.
fn check_picture(text: &str, played: &Position) {
    let board = &played.puzzle.board;
    let token =
        |row, column| played.stone_at(Place::cell(row, column)).map_or(".", |it| played.name(it));
    let row = |row| (0..board.width).map(|column| token(row, column)).collect::<Vec<_>>().join(" ");
    let rows: Vec<_> = (0..board.height).map(row).collect();
    let puzzle = load(&format!("{text}clues {{\n{}\n}}\n", rows.join("\n")));
    let pictured = position(&puzzle);
    assert_eq!((pictured.mover(), pictured.ending), (played.mover(), played.ending), "{text}");
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Now and then the board has a hole, or lies in the corner of a grid that needs wider bitboards.
fn random_grid(rng: &mut Rng) -> String {
    let (height, width) = (rng.usize(3..5), rng.usize(3..5));
    let (margin, hole) = ([0, 0, 0, 0, 6, 14][rng.usize(..6)], rng.usize(..3 * height * width));
    let is_cell = |row, column| {
        row >= margin && column >= margin && (row - margin) * width + column - margin != hole
    };
    let row = |row| {
        (0..margin + width).map(|column| if is_cell(row, column) { '#' } else { '.' }).collect()
    };
    format!("grid {{\n{}\n}}\n", (0..margin + height).map(row).collect::<Vec<String>>().join("\n"))
}

fn random_condition(rng: &mut Rng) -> String {
    let who = pick(rng, &["mover", "mover", "mover", "opponent", "X", "O"]);
    let shapes = [
        "lines(3)",
        "lines(3)",
        "lines(4)",
        "windows(2, 2)",
        "rows + columns",
        "windows(1, 3) + windows(3, 1)",
        "placements([r1c1, r1c2, r2c1], true, false)",
    ];
    let tests = [
        "every c in s: c.owner == WHO",
        "every c in s: c.owner == WHO",
        "no c in s: c.empty",
        "count(s where owner == WHO) >= 3",
        "same(s.owner) and not first(s).empty",
        "count(s while owner == WHO) == 2 and last(s).empty",
        "s[1].owner == WHO and s[2].owner == opponent and s[3].owner == WHO",
        "every c in s: c.owner == WHO or (c + right).owner == WHO",
        "count(s where owner == WHO) > count(s where empty) + first(s).row % 3",
    ];
    let others = [
        "no c in cells: c.empty",
        "count(cells where owner == WHO) > 3 and connected(cells where owner == WHO)",
        "some g in groups(cells where owner == WHO): count(g) >= 4",
        "some c in group(rows[height], cells where owner == WHO): c.row == height - 2",
        "some g in groups(cells where not empty): (some c in g: c.column == width) and (some c in g: c.column == width - 2 and c.row == height)",
        "some c in cells where owner == WHO: every n in c.neighbours: n.owner == opponent",
    ];
    let condition = match rng.usize(..5) {
        0 => pick(rng, &others).into(),
        _ => format!("some s in {}: {}", pick(rng, &shapes), pick(rng, &tests)),
    };
    condition.replace("WHO", who)
}

fn random_rules(rng: &mut Rng) -> String {
    let moves = [
        "cells where empty",
        "cells",
        "cells where empty: no under in ray(c, down): under.empty",
        "cells where empty: no beside in ray(c, left): beside.empty",
        "cells where empty: c + down not in cells or not (c + down).empty",
        "cells where empty: count(c.neighbours where owner == opponent) < 2",
        "cells where empty choosing stone in [X, O]",
        "cells where empty choosing stone in [X, O, S]: stone != S or c.row == height",
        "cells where empty choosing stone in [mover, X]: no n in c.neighbours: n.owner == O and stone == O",
    ];
    let mut text =
        format!("{}players X, O\nsymbols S\nmove c in {}\n", random_grid(rng), pick(rng, &moves));
    for rule in 0..rng.usize(1..3) {
        let (verdict, player) = match rng.usize(..8) {
            0 => ("tie", ""),
            1 | 2 => ("lose", ""),
            3 => (pick(rng, &["win", "lose"]), pick(rng, &[" for X", " for O"])),
            _ => ("win", ""),
        };
        let (first, second) = (random_condition(rng), random_condition(rng));
        let condition = match rng.usize(..8) {
            0 => format!("({first}) or ({second})"),
            1 => format!("({first}) and not ({second})"),
            2 => format!("if mover == X then ({first}) else ({second})"),
            _ => first,
        };
        text += &format!("{verdict} \"rule {rule}\"{player}\n  {condition}\n");
    }
    text
}

#[test]
fn random_rules_agree_with_minimax() {
    let mut rng = Rng::with_seed(1);
    let mut seen = BTreeSet::new();
    for _ in 0..120 {
        let text = random_rules(&mut rng);
        seen.extend(check(&text, if text.contains("choosing") { 5 } else { 6 }, &mut rng));
    }
    let solvers: BTreeSet<_> = seen.iter().map(|(solver, _)| solver).collect();
    assert!(solvers.len() >= 4 && seen.len() >= 9, "{seen:?}");
}

#[test]
fn the_library_agrees_with_minimax() {
    let mut rng = Rng::with_seed(2);
    let games = [
        ("use hex\ngrid 3 x 3\n", 8, "connections"),
        ("use hex\ngrid 4 x 4\n", 8, "connections"),
        ("use hex\ngrid 5 x 4\n", 8, "connections"),
        ("use hex\ngrid {\n####\n#.##\n##.#\n####\n}\n", 7, "connections"),
        ("use k-in-a-row\ngrid 3 x 4\n", 7, "lines"),
        ("use k-in-a-row\ngrid 4 x 4\nk = 4\n", 7, "lines"),
        ("use k-in-a-row\ngrid 4 x 5\nk = 4\ngravity = true\n", 9, "stacks"),
        ("use k-in-a-row\ngrid 3 x 3\nmisere = true\n", 8, "patterns"),
    ];
    for (text, most_empty, solver) in games {
        let solved: Vec<_> = (0..6).filter_map(|_| check(text, most_empty, &mut rng)).collect();
        assert!(!solved.is_empty() && solved.iter().all(|it| it.0.ends_with(solver)), "{solved:?}");
    }
}

#[test]
fn virtual_connections_keep_the_score() {
    let (puzzle, budget) = (load("use hex\ngrid 5 x 5\n"), Budget::default());
    let mut rng = Rng::with_seed(3);
    for _ in 0..25 {
        let mut position = position(&puzzle);
        while position.stones.empty_count() > 12 {
            let play = rng.choice(position.legal_moves().unwrap()).unwrap();
            position.play(play).unwrap();
            if position.ending.is_some() {
                position.undo();
            }
        }
        let solve = |solver: &mut dyn Solver| {
            solver.solve(Strength::Strong, &budget).map(|it| (it.fate, it.plies))
        };
        assert_eq!(
            position.ask(solve),
            position.ask_move_by_move(solve),
            "{:?}",
            position.stones()
        );
    }
}

#[test]
fn a_huge_board_is_never_listed() {
    let puzzle = load("use k-in-a-row\ngrid 1000 x 1000\nk = 5\ngravity = true\n");
    let mut position = position(&puzzle);
    for turn in 0..9 {
        let cell = position.playable_in(998 + turn % 2).unwrap()[0];
        let play = position.move_at([cell.row() as u64, cell.column() as u64], None);
        position.play(play.unwrap().unwrap()).unwrap();
    }
    assert_eq!(position.ending.unwrap().winner, Some(0));
    assert_eq!(
        position.deciding_cells(),
        Vec::from_iter((995..1000).map(|row| Place::cell(row, 998)))
    );
    assert_eq!(
        format!("{:?}", puzzle.board.lists),
        format!("{:?}", puz_language::board::WholeBoard::default())
    );
}
