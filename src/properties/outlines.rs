//! Holds the words for shapes and distances against brute force, in the engines and in formulas.

use super::{agreement, brute, exports, load};

/// The number of answers, on which brute force, each engine and the exported formula agree.
pub(super) fn answers(text: &str) -> usize {
    let puzzle = load(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let answers = brute::answers(&puzzle, true).unwrap();
    agreement::check(&puzzle, &answers).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert!(exports::check(text), "too many answers for a formula in\n{text}");
    answers.len()
}

fn shadings(grid: &str, rule: &str) -> usize {
    let names = "let dark = cells where shaded\nshape Ell {\n  # .\n  # #\n}";
    answers(&format!("grid {grid}\nfind shaded on cells\n{names}\nrule \"It holds\" {rule}"))
}

#[test]
fn a_group_is_tested_where_it_turns_a_corner() {
    let one = "count(groups(dark)) == 1 and";
    // A 3 x 3 has 36 rectangles, of which 14 are squares.
    assert_eq!(shadings("3 x 3", &format!("{one} every g in groups(dark): g.rectangular")), 36);
    assert_eq!(shadings("3 x 3", &format!("{one} every g in groups(dark): g.square")), 14);
    // It has 218 polyominoes, of which 36 have four cells, and four of those are blocks.
    assert_eq!(shadings("3 x 3", &format!("{one} no g in groups(dark): g.rectangular")), 218 - 36);
    assert_eq!(
        shadings("3 x 3", &format!("{one} count(dark) == 4 and group(first(dark), dark).thin")),
        32
    );
    assert_eq!(shadings("3 x 3", "count(dark) == 5 and some g in groups(dark): not g.thin"), 20);
}

#[test]
fn any_cells_can_be_tested() {
    assert_eq!(shadings("2 x 3", "dark.rectangular"), 18 + 1);
    assert_eq!(shadings("2 x 3", "dark.square"), 8 + 1);
    assert_eq!(shadings("2 x 3", "not dark.thin"), 7);
    assert_eq!(shadings("1 x 4", "not dark.symmetric"), 2);
    assert_eq!(shadings("hexagons 2", "count(dark) == 3 and not dark.thin"), 6);
    assert_eq!(shadings("hexagons 2", "count(dark) == 3 and dark.symmetric"), 3);
    // A chain by corners is no rectangle, although it turns no corner.
    assert_eq!(
        shadings("3 x 3", "count(dark) == 2 and no g in groups(dark, touching): g.rectangular"),
        8
    );
    assert_eq!(shadings("3 x 3 wrapped", "count(dark) == 4 and dark.square"), 9);
}

#[test]
fn a_form_does_not_turn() {
    assert_eq!(shadings("3 x 3", "dark.shape == Ell"), 16);
    assert_eq!(shadings("3 x 3", "dark.form == Ell"), 4);
    assert_eq!(
        shadings("3 x 3", "r1c1.shaded and group(r1c1, dark).form == Ell and count(dark) == 3"),
        1
    );
    assert_eq!(shadings("hexagons 2", "dark.shape == Ell"), 12);
    assert_eq!(shadings("hexagons 2", "dark.form == Ell"), 2);
    assert_eq!(shadings("2 x 3", "dark.form == (cells - dark).form"), 2);
    assert_eq!(shadings("2 x 3", "count(dark) == 2 and fits_in(dark, cells_of(Ell))"), 9);
    let copies = "seen_from(r1c1, rows[1] where shaded) == seen_from(r2c2, rows[2] where shaded)";
    assert_eq!(shadings("2 x 3", copies), 4);
}

#[test]
fn a_distance_is_that_of_a_shortest_way() {
    assert_eq!(shadings("2 x 3", "distance(r1c1, r1c3, dark) == 2"), 8);
    assert_eq!(shadings("2 x 3", "distance(r1c1, r1c3, dark) > 2"), 1);
    assert_eq!(shadings("2 x 3", "distance(r1c1, r1c3, dark) is not given"), 64 - 9);
    assert_eq!(shadings("2 x 3", "distance(r1c1, r1c3, dark) * 2 == count(dark) + 3"), 1);
    assert_eq!(shadings("3 x 3", "distance(r1c1, r1c3, dark) == 6"), 1);
    assert_eq!(shadings("2 x 3", "distance(r1c1, r2c3, dark, touching) == 2"), 12);
    assert_eq!(shadings("2 x 3", "first_step(r1c1, r2c2, dark) == [down]"), 4);
    assert_eq!(
        shadings("hexagons 2", "count(dark) == 2 and distance(dark[1], dark[2], cells) == 2"),
        9
    );
}

#[test]
fn a_piece_may_have_a_range_of_copies() {
    let pieces = "use packing\ngrid 1 x 6\npiece One x any { # }\npiece Two x 1..2 { # # }";
    assert_eq!(answers(pieces), 5 + 6);
}

/// Shapes are held against each other while both still grow, on each grid and under each motion.
#[test]
fn unknown_cells_share_a_shape() {
    let rules = [
        "dark.shape == (cells - dark - [first(cells)]).shape",
        "(dark where row == 1).form == (dark where row == 2).form",
        "first(cells).shaded and group(first(cells), dark).shape == group(last(cells), dark).shape",
        "count(dark) > 2 and (dark.symmetric or group(cells[2], dark).form == (cells - dark).form)",
    ];
    for grid in ["3 x 3", "hexagons 2", "triangles 3", "3 x 3 wrapped"] {
        let solvable = rules.iter().filter(|rule| shadings(grid, rule) > 0).count();
        assert!(solvable >= 3, "{grid}");
    }
}

#[test]
fn the_halves_of_a_room_share_a_shape() {
    let halves = "[r where column < 3, r where column > 2]";
    let rooms = |rule: &str| {
        let head = format!("grid 2 x 4\nfind room tiling cells\nlet halves(r) = {halves}");
        let puzzle = load(&format!("{head}\nrule \"Alike\" every r in room: {rule}")).unwrap();
        let answers = brute::answers(&puzzle, true).unwrap();
        agreement::check(&puzzle, &answers).unwrap();
        answers.len()
    };
    let alike = "(r where column < 3).shape == (r where column > 2).shape";
    assert_eq!(rooms(alike), 4);
    assert_eq!(rooms(&format!("{alike} and every half in halves(r): connected(half)")), 4);
}

#[test]
fn large_groups_add_up() {
    let islands = |sizes: [usize; 2]| {
        let [one, other] = sizes;
        let text = format!(
            "use nurikabe\nclues {{\n{one} . . . . . .\n. . . . . . .\n. . . . . . {other}\n}}"
        );
        let (puzzle, budget) = (load(&text).unwrap(), Default::default());
        let counted = puz_tools::count::count(&puzzle, &Default::default(), &budget, None);
        counted.unwrap().count
    };
    // Only the middle column parts nine cells from nine, and it leaves no cell to spare.
    assert_eq!(islands([9, 9]), 1u32.into());
    assert_eq!(islands([9, 10]), 0u32.into());
}
