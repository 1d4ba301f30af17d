use std::time::Duration;

use puz_base::source::NoFiles;

use super::*;

fn load(text: &str) -> Puzzle {
    Puzzle::load("game.puz", text.into(), &NoFiles, &[], &Budget::default()).unwrap()
}

fn start(puzzle: &Puzzle) -> Match<'_> {
    Match::new(puzzle, &Budget::default()).unwrap()
}

#[test]
fn published_values() {
    let k_in_a_row = |settings| format!("use k-in-a-row\n{settings}\n");
    let games = [
        (include_str!("../../examples/tic-tac-toe.puz").into(), Fate::Draw),
        (include_str!("../../examples/wild-tic-tac-toe.puz").into(), Fate::Win),
        (include_str!("../../examples/notakto.puz").into(), Fate::Win),
        (k_in_a_row("grid 5 x 5\nk = 4"), Fate::Draw),
        (k_in_a_row("grid 5 x 6\nk = 4"), Fate::Win),
        (k_in_a_row("grid 6 x 6\nk = 5"), Fate::Draw),
        (k_in_a_row("grid 4 x 6\nk = 4\ngravity = true"), Fate::Loss),
        (k_in_a_row("grid 5 x 5\nk = 4\ngravity = true"), Fate::Draw),
        ("use hex\ngrid 5 x 5\n".into(), Fate::Win),
        ("use hex\ngrid 5 x 4\n".into(), Fate::Loss),
    ];
    for (text, fate) in games {
        assert_eq!(
            start(&load(&text)).solve(Strength::Weak).unwrap().unwrap().fate,
            fate,
            "{text}"
        );
    }
}

#[test]
fn impossible_positions_are_errors_at_their_place() {
    let line = "use k-in-a-row\n";
    let falling = "use k-in-a-row\ngravity = true\n";
    let own_gravity = "players X, O\nmove c in cells: c.row == height or not (c + down).empty\n";
    let wild = include_str!("../../examples/wild-tic-tac-toe.puz");
    let groups = "players X, O\nmove c in cells\n\
        win \"three\" some g in groups(cells where owner == mover): count(g) > 2\ngrid 3 x 5\n";
    // Each has `@` before the place of its error.
    let cases = [
        (line, "moves: r1c1 @r1c1", "r1c1 is already taken by X"),
        (line, "moves: @r4c1", "r4c1 is off the board"),
        (line, "moves: @r1c1=O", "X can't place O on r1c1"),
        (line, "moves: r1c1 r2c1 r1c2 r2c2 r1c3 @r2c3", "r2c3 comes after the end of the game"),
        (line, "grid {\n##\n#.\n}\nmoves: @r2c2", "r2c2 is a hole in the board"),
        (line, "clues {\nX@X.\n...\n...\n}", "too many X: the picture has 2 X and 0 O"),
        (line, "clues {\n...\n.@O.\n...\n}", "too many O: the picture has 0 X and 1 O"),
        (line, "clues {\n@XXX\nOO.\n..O\n}", "play has gone on after the end of the game"),
        (line, "clues {\nXXX\n@OOO\nX..\n}", "play has gone on after the end of the game"),
        (line, "clues {\nXXX.O\nOO.OO\n@XXX..\n}", "play has gone on after the end of the game"),
        ("use hex\n", "clues {\nXO\nX@O\n}", "play has gone on after the end of the game"),
        (groups, "clues {\nXXX..\n.....\nO.O.@O\n}", "play has gone on after the end of the game"),
        (falling, "moves: @r1c1", "a stone on r1c1 would be in the air"),
        (falling, "clues {\n...\n@X..\n.O.\n}", "the X on r2c1 is in the air"),
        (own_gravity, "clues {\n@X.\n.O\n}", "no move can have put X on r1c1"),
        (own_gravity, "grid 2 x 2\nmoves: @r1c1", "the rules don't let X play on r1c1"),
        (wild, "moves: @r1c1", "the move on r1c1 has a choice of stone"),
    ];
    for (rules, board, message) in cases {
        let text = format!("{rules}{board}\n");
        let puzzle = load(&text.replace('@', ""));
        let Err(Failure::Invalid(errors)) = Match::new(&puzzle, &Budget::default()) else {
            panic!("accepted: {text}");
        };
        let found = (errors[0].message.as_str(), errors[0].span.map(|span| span.start as usize));
        assert_eq!(found, (message, text.find('@')), "{text}");
    }
}

#[test]
fn moves_are_read_in_each_notation() {
    let falling = "use k-in-a-row\ngravity = true\nmoves: r3c1 r2c1 r1c1 r3c2\n";
    let wild = include_str!("../../examples/wild-tic-tac-toe.puz");
    let cases = [
        ("use k-in-a-row\n", &["r2c3", "R2C3", "2 3", " 2,3 ", "r2c3=x"][..], "r2c3"),
        (
            "use k-in-a-row\n",
            &["2", "r2", "b3", "1 2 3", "-1 2", "é"],
            "this can't be read as a move",
        ),
        ("use k-in-a-row\n", &["0 1"], "r0c1 is off the board"),
        (falling, &["2", "2 2", "r2c2"], "r2c2"),
        (falling, &["1"], "column 1 is full"),
        (falling, &["4"], "there is no column 4"),
        (wild, &["r2c3=O", "2 3 o", "r2c3 O"], "r2c3=O"),
        (include_str!("../../examples/notakto.puz"), &["2 3", "r2c3=X"], "r2c3"),
    ];
    for (text, typed, expected) in cases {
        let puzzle = load(text);
        let mut game = start(&puzzle);
        for typed in typed {
            let read = game.read(typed).unwrap();
            assert_eq!(read.map_or_else(|why| why.message, |it| game.move_name(&it)), expected);
        }
    }
}

#[test]
fn with_no_time_the_engine_still_wins_and_blocks() {
    for size in [8, 15, 30, 100] {
        let four = "moves: r1c1 r8c8 r2c2 r8c7 r3c3 r8c6 r4c4";
        for (more, best) in [("", "r5c5"), (" r8c5", "r5c5"), (" r8c5 r1c8", "r8c4")] {
            let right = if size > 8 && best == "r8c4" { vec![best, "r8c9"] } else { vec![best] };
            let puzzle =
                load(&format!("use k-in-a-row\ngrid {size} x {size}\nk = 5\n{four}{more}\n"));
            let mut game = start(&puzzle);
            let play = game.choose(Skill::full(Duration::ZERO)).unwrap().unwrap();
            assert!(right.contains(&game.move_name(&play).as_str()), "{size}{more}");
        }
    }
}

#[test]
fn a_saved_match_keeps_its_text_and_goes_on() {
    let text = "// Mine.\nuse k-in-a-row\ngrid {\n  ##\n}\nk =\n  2\nmoves: r1c1";
    let puzzle = load(&with_size(text, None, 4, 5));
    let mut game = start(&puzzle);
    assert_eq!(game.undo_turn(), []);
    let play = game.read("4 5").unwrap().unwrap();
    game.play(&play).unwrap();
    let saved = game.to_puz(&[("k".into(), "4".into()), ("misere".into(), "true".into())]);
    let lines =
        "// Mine.\nuse k-in-a-row\ngrid 4 x 5\nk = 4\nmoves: r1c1\nmisere = true\nmoves: r4c5\n";
    assert_eq!(saved, lines);
    assert_eq!(start(&load(&saved)).rows(), ["X....", ".....", ".....", "....O"]);
}

/// Every picture of a small board is held against the positions that play really reaches.
#[test]
fn a_picture_is_reachable_exactly_if_some_game_gives_it() {
    fn explore(game: &mut Match, board: &mut [&'static str], seen: &mut Vec<Vec<&'static str>>) {
        if seen.iter().any(|known| known == board) {
            return;
        }
        seen.push(board.to_vec());
        for play in game.legal_moves().unwrap() {
            let cell = game.puzzle.board.cell_index(play.picks[0].as_place().unwrap()).unwrap();
            board[cell] = ["X", "O"][game.mover().unwrap()];
            game.play(&play).unwrap();
            explore(game, board, seen);
            game.undo_turn();
            board[cell] = ".";
        }
    }

    let budget = Budget::default();
    for rules in ["k = 3\ngravity = true", "k = 2"] {
        let (empty, mut seen) = (load(&format!("use k-in-a-row\n{rules}\ngrid 3 x 2")), Vec::new());
        explore(&mut Match::new(&empty, &budget).unwrap(), &mut ["."; 6], &mut seen);
        for code in 0..3usize.pow(6) {
            let board = Vec::from_iter((0..6).map(|at| [".", "X", "O"][code / 3usize.pow(at) % 3]));
            let count = |stone| board.iter().filter(|it| **it == stone).count();
            if count("X").wrapping_sub(count("O")) > 1 {
                continue;
            }
            let rows = Vec::from_iter(board.chunks(2).map(|row| row.join(" "))).join("\n  ");
            let puzzle = load(&format!("use k-in-a-row\n{rules}\nclues {{\n  {rows}\n}}"));
            let verdict = Match::new(&puzzle, &budget).and_then(|mut game| game.is_reachable());
            assert_eq!(verdict.ok(), seen.contains(&board).then_some(true), "{rules}\n  {rows}");
        }
    }
}
