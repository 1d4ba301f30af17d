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
