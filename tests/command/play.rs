//! Games: played through standard input, solved and valued.

use serde_json::json;

use crate::harness::{Folder, Run, command, piped, puz};

#[test]
fn a_piped_game_gives_only_the_board_and_the_winner() {
    let moves = "r2c2\n1 1\n\n// X takes a diagonal.\n1 3\nr3c3\nundo\n1 2\n3 1\n";
    let rows = piped("play k-in-a-row --format rows", moves).expect(0);
    assert_eq!(rows, "OOX\n.X.\nX..\nX wins: k in a row.\n");
    let reply = piped("play k-in-a-row --format json", moves).json();
    assert_eq!(
        (&reply["winner"], &reply["cells"]),
        (&json!("X"), &json!(["r1c3", "r2c2", "r3c1"]))
    );
    insta::assert_snapshot!(piped("play k-in-a-row", moves));
}

#[test]
fn a_bad_piped_move_stops_the_game_at_its_line() {
    let falling = "play k-in-a-row --size 2x4 --set gravity=true --format json";
    for (moves, line) in [("1\n1\n\n1\n", 4), ("1\nnonsense\n", 2), ("1\n1\n2\n2\n3\n4\n", 6)] {
        let run = piped(falling, moves);
        assert_eq!((run.status, &run.json()["line"]), (2, &json!(line)), "{run}");
    }
    insta::assert_snapshot!(piped("play k-in-a-row", "2 2\n2 2\n"));
}

#[test]
fn a_person_is_asked_again_and_can_undo() {
    let typed = "2 2\n2 2\nwhat\nundo\nundo\nhint\nquit\n";
    insta::assert_snapshot!(piped("play k-in-a-row --interactive --computer o --time 60", typed));
}

#[test]
fn the_engine_plays_itself_to_a_tie() {
    let reply = puz("play k-in-a-row --computer X --computer O --time 60 --format json").json();
    assert_eq!((&reply["status"], &reply["winner"]), (&json!("over"), &json!(null)));
}

#[test]
fn saving_writes_a_file_that_goes_on_and_spares_others() {
    let folder = Folder::with(&[("other.puz", "precious")]);
    let play = |arguments: &str, typed: &str| {
        Run::of(command(&folder.path("")).args(arguments.split(' ')), typed.as_bytes())
    };
    play("play k-in-a-row --size 4x5 --set k=4", "1 1\nsave a.puz\n2 2\nsave a.puz\n").expect(0);
    assert_eq!(folder.read("a.puz"), "use k-in-a-row\ngrid 4 x 5\nk = 4\nmoves: r1c1 r2c2\n");
    play("play a.puz", "4 5\nsave a.puz\nsave other.puz\n").expect(2);
    assert_eq!(folder.read("other.puz"), "precious");
    assert_eq!(folder.puz("show a.puz --format rows").expect(0), "X....\n.O...\n.....\n....X\n");
}

#[test]
fn a_long_game_replays_on_the_largest_board() {
    // Stripes two cells wide, shifted along each row, hold no five alike.
    let cells = |owner| (0..20_000).filter(move |at| (at % 1000 / 2 + at / 1000) % 2 == owner);
    let turns = cells(0).zip(cells(1)).flat_map(<[_; 2]>::from);
    let moves: String = turns.map(|at| format!("{} {}\n", at / 1000 + 1, at % 1000 + 1)).collect();
    let rows = piped("play k-in-a-row --size 1000x1000 --set k=5 --format rows", moves).expect(0);
    let lines: Vec<_> = rows.lines().collect();
    assert_eq!((lines[19], lines[20]), (&*"OOXX".repeat(250), &*".".repeat(1000)));
    assert_eq!(lines[1000..], ["X to move."]);
}

#[test]
fn solve_gives_the_value_the_plies_and_a_best_move() {
    let game = "use k-in-a-row\nmoves: r1c1 r1c2 r2c2 r3c3\n";
    let fields = |arguments, text: &str| {
        let reply = piped(arguments, text).json();
        json!(["status", "to_move", "value", "plies", "winner"].map(|key| reply[key].clone()))
    };
    assert_eq!(fields("solve - --format json", game), json!(["solved", "X", "win", 3, null]));
    assert_eq!(
        fields("solve - --weak --format json", game),
        json!(["solved", "X", "win", null, null])
    );
    let over = format!("{game}moves: r2c1 r2c3 r3c1\n");
    assert_eq!(fields("solve - --format json", &over), json!(["over", null, null, null, "X"]));
    let run = piped("solve - --timeout 0.2 --format json", "use k-in-a-row\ngrid 15 x 15\nk = 5\n");
    assert_eq!((run.status, &run.json()["status"]), (3, &json!("timeout")));
}

#[test]
fn candidates_draws_the_value_of_each_move() {
    let game = "use k-in-a-row\nmoves: r1c1 r1c2\n";
    insta::assert_snapshot!(piped("candidates -", game));
    let reply = piped("candidates - --format json", game).json();
    assert_eq!(reply["moves"][0], json!({"move": "r1c3", "value": "draw", "plies": 7}));
}

#[test]
fn counts_of_sequences_are_the_known_ones() {
    let games = [
        ("domineering\ngrid 8 x 8", 3, 146_580),
        ("cram\ngrid 5 x 5", 4, 959_496),
        ("hexapawn", 5, 70),
        ("breakthrough", 3, 11_132),
        ("clobber", 3, 80_063),
        ("nogo\ngrid 3 x 3", 4, 2_832),
        ("reversi", 6, 8_200),
        ("reversi\ngrid 4 x 4", 12, 55_112),
        ("dots-and-boxes\ngrid 2 x 2", 5, 95_040),
        ("three-mens-morris", 6, 54_720),
        ("k-in-a-row", 6, 54_720),
        ("hex", 0, 1),
    ];
    for (game, depth, count) in games {
        let run = piped(&format!("count - --depth {depth} --format json"), format!("use {game}\n"));
        assert_eq!(run.json()["count"], count, "{game}");
    }
    assert_eq!(piped("count - --depth 2", "use sudoku\n").status, 2);
}

#[test]
fn games_that_move_and_score_have_their_known_values() {
    let games = [
        ("domineering\ngrid 4 x 4", "win"),
        ("cram\ngrid 4 x 4", "loss"),
        ("hexapawn", "loss"),
        ("breakthrough\ngrid 6 x 2", "win"),
        ("clobber\ngrid 3 x 4", "loss"),
        ("nogo\ngrid 3 x 3", "win"),
        ("reversi\ngrid 4 x 4", "loss"),
        ("dots-and-boxes\ngrid 2 x 2", "win"),
        ("dots-and-boxes\ngrid 1 x 4", "draw"),
        ("three-mens-morris", "win"),
    ];
    for (game, value) in games {
        let reply = piped("solve - --weak --format json", format!("use {game}\n")).json();
        assert_eq!(reply["value"], value, "{game}");
    }
}

#[test]
fn endless_play_is_a_draw_and_two_engines_stop() {
    let rules = "grid 1 x 5\nplayers X, O\nstart X on r1c1\nstart O on r1c5\n\
                 move from a in cells where owner == mover to b in a.neighbours: b.empty\n";
    let folder = Folder::with(&[("walk.puz", rules)]);
    assert_eq!(folder.puz("solve walk.puz --format json").json()["value"], "draw");
    let rules = rules.replace("b.empty", "b.column != 3");
    folder.write("walk.puz", rules);
    let run = folder.puz("play walk.puz --computer X --computer O");
    assert!(run.status == 0 && run.stderr.contains("round in circles"), "{run}");
}

#[test]
fn a_turn_of_several_moves_is_shown_saved_and_undone_whole() {
    let folder = Folder::with(&[]);
    let typed = "1 1 top\nr1c1.left\nr1c2.left\nR1C1.bottom\n1 2 top\nsave a.puz\nundo\n";
    let arguments = "play dots-and-boxes --size 1x2 --format json".split(' ');
    let reply = Run::of(command(&folder.path("")).args(arguments), typed.as_bytes()).json();
    assert_eq!(reply["moves"], json!(["r1c1.top", "r1c1.left", "r1c2.left"]));
    let saved = folder.puz("show a.puz --format json").json();
    assert_eq!((&saved["scores"], &saved["to_move"]), (&json!({"X": 0, "O": 1}), &json!("X")));
    assert_eq!(folder.puz("fmt --check a.puz").status, 0);
}

#[test]
fn a_move_shows_what_it_changed() {
    let show = |game: &str| piped("show -", format!("use {game}\n")).expect(0);
    let turned = show("reversi\ngrid 4 x 4\nmoves: r1c2");
    assert!(turned.ends_with("X played r1c2, which turned r2c2.\n"), "{turned}");
    let domino = "+-------+---+\n|[X] [X]| . |\n+-------+   |\n| .   .   . |\n+-----------+\n";
    assert!(show("cram\ngrid 2 x 3\nmoves: r1c2+r1c1").starts_with(domino));
}

#[test]
fn a_player_with_no_move_must_pass_and_no_other_may() {
    let stuck = "use reversi\nclues {\n  X O . .\n  . . . .\n}\nO to move\n";
    assert_eq!(piped("candidates - --weak --format line", stuck).expect(0), "pass:L\n");
    let over = piped("show -", format!("{stuck}moves: pass r1c3\n")).expect(0);
    assert!(over.contains("X wins on stones, 3 to 0."), "{over}");
    for (moves, message) in [("r1c3", "don't let O play r1c3"), ("pass pass", "don't let X pass")] {
        let run = piped("show -", format!("{stuck}moves: {moves}\n"));
        assert!(run.status == 2 && run.stderr.contains(message), "{run}");
    }
}

#[test]
fn the_words_of_games_are_still_free_as_names() {
    let game = "grid 1 x 2\nplayers X, O\nlet turning = 1\nlet removing(c) = c.empty\n\
                let when = true\nlet again = true\nparam score = 1\nscore = 2\n\
                move from in cells:\n  turning - 1 == 0\n  removing(from)\n  again\n\
                win \"Now\" when and score == 2\n";
    assert_eq!(piped("solve - --format line", game).expect(0), "win 1 r1c1\n");
}

#[test]
fn faulty_rules_of_play_say_how_to_mend_them() {
    let cases = [
        ("move c in cells:\n  removing c\n  c.empty", "start this with `so that`"),
        ("move c in cells\n  removing 3", "expected a list of cells"),
        ("move c in cells\n  choosing way in directions", "choose the place"),
        ("move from a in cells b in cells", "`to`"),
        ("move c in cells\nstart X on cells\nstart O on r1c1", "both X and O on r1c1"),
        ("move c in cells\nstart X on r3c3", "off the board"),
        ("move c in cells\nstart X on cells where empty", "can't depend on the position"),
        ("move c in cells\nscore \"all\" count(cells)", "same for both players"),
        ("move c in cells\n  placing Fire on c", "`symbols Fire`"),
        ("move c in cells where owner == mover\n  removing c", "`move choosing c in"),
        ("move from a in cells where empty to b in cells", "needs a stone to move"),
        ("move c in cells\nlose \"No move\" stuck", "`when stuck`"),
        (
            "start X on r1c1, r2c2\nmove from a in cells to b in cells\nmoves: r1c1",
            "only the start",
        ),
        (
            "start X on r1c1 r2c2\nmove from a in cells to b in cells:\n  true\n  b.empty\nmoves: r1c1-r2c2",
            "that needs `b.empty`",
        ),
        ("move c in cells\nK to move", "`K` is no player"),
        ("move c in cells\nmoves: r1c1-r1c2", "is one cell"),
    ];
    for (rules, message) in cases {
        let run = piped("show -", format!("grid 2 x 2\nplayers X, O\n{rules}\n"));
        assert!(run.status == 2 && run.stderr.contains(message), "{rules}\n{run}");
    }
}

#[test]
fn a_program_can_undo_a_turn_and_list_the_moves() {
    let text = "use dots-and-boxes\ngrid 1 x 2\n\
                moves: r1c1.top r1c1.left r1c2.left r1c1.bottom // Mine.\nmoves: r1c2.top\n";
    let (options, mut request) = (puz::Options::default(), puz::request::Play::default());
    (request.undo, request.legal_moves) = (1, true);
    request.moves.push("1 2 right".into());
    let puzzle = puz::Puzzle::load(text, &options).unwrap();
    let answer = puzzle.ask(request.clone(), &options).unwrap();
    assert!(answer.text().unwrap().ends_with("r1c2.left // Mine.\nmoves: r1c2.right\n"));
    let reply: serde_json::Value = answer.render(puz::Format::Json).unwrap().parse().unwrap();
    let first = &reply["legal_moves"][0];
    assert_eq!((&first["move"], &first["kind"]), (&json!("r1c2.top"), &json!("put")));
    assert_eq!(first["places"], json!([[{"place": "r1c2.top", "x": 1.5, "y": 0.0}]]));
    assert_eq!(reply["changes"][0]["after"], "O");
    request.undo = 5;
    assert!(puzzle.ask(request, &options).is_err());
}

#[test]
fn a_size_keeps_the_kind_of_grid_that_the_rules_have() {
    let rules = "use k-in-a-row\ngrid hexagons 3 x 3\n";
    let folder = Folder::with(&[("rules.puz", rules), ("game.puz", "use \"rules.puz\"\n")]);
    let arguments = "play game.puz --size 2x4".split(' ');
    Run::of(command(&folder.path("")).args(arguments), b"1 1\nsave a.puz\n").expect(0);
    assert!(folder.read("a.puz").contains("grid hexagons 2 x 4\n"));
}
