//! Scenes that are put together by hand. `tests/command` draws whole puzzles.

use puz_base::budget::Budget;
use puz_base::source::NoFiles;
use puz_language::grid::Point;
use puz_language::puzzle::Puzzle;

use crate::{Glyph, Pen, Scene, Sheet, TextStyle, text};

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
