//! Scenes that are put together by hand. `tests/command` draws whole puzzles.

use puz_base::budget::Budget;
use puz_base::source::NoFiles;
use puz_language::grid::Point;
use puz_language::program::Colour;
use puz_language::puzzle::Puzzle;

use crate::{Glyph, Pen, Scene, Sheet, TextStyle, svg, text};

fn load(source: &str) -> Puzzle {
    let loaded = Puzzle::load("test", source.into(), &NoFiles, &[], &Budget::default());
    loaded.unwrap_or_else(|(_, failure)| panic!("{failure:?}"))
}

#[test]
fn the_frame_runs_up_to_a_line_that_leaves_the_board() {
    let puzzle = load("grid 1 x 2\nfind shaded on cells\n");
    let mut scene = Scene::empty(&puzzle.board);
    let through = [(0, 1), (1, 1), (1, 4)].map(|(y, x)| Point { y, x }).into();
    scene.add(Glyph::Line { through, headed: false }, Pen::found());
    let sheet = Sheet::of_scene(&puzzle, scene);
    let drawn = |unicode| text(&sheet, TextStyle { unicode, colour: false });
    assert_eq!(drawn(false), "+-+-----+\n| +-----+\n+-------+\n");
    assert_eq!(drawn(true), "┌─┰─────┐\n│ ┗━━━━━┥\n└───────┘\n");
}

#[test]
fn a_highlighted_piece_has_one_ring() {
    let puzzle = load("use cram\ngrid 1 x 2\n");
    let (cells, player) =
        (Vec::from_iter(puzzle.board.cells()), puzzle.program.game.as_ref().unwrap().players[0]);
    let stones = [(cells[0], player), (cells[1], player)];
    let pieces = std::slice::from_ref(&cells);
    let mut scene =
        Scene::of_position(&puzzle, &stones, pieces, player, &Budget::default()).unwrap();
    let mut rings_after = |cell| {
        scene.highlight(cell, Colour::Yellow);
        svg(&Sheet::of_scene(&puzzle, scene.clone()))
    };
    assert!(rings_after(cells[0]).contains(r#"d="M3.2 3.2L36.8 3.2L36.8 36.8L3.2 36.8Z""#));
    assert!(rings_after(cells[1]).contains(r#"d="M76.8 3.2L76.8 36.8L3.2 36.8L3.2 3.2Z""#));
}
