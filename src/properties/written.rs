//! Clues on edges and regions, lists in a token, and layers that are stored as plainer ones.

use puz_base::budget::Budget;
use puz_render::{Sheet, TextStyle, text};
use puz_tools::minimize::minimize;
use puz_tools::solve::solve;

use super::load;
use super::outlines::answers;

const DOTS: &str = "clue on points: \"o\" as dot | \"*\" as star
find lit on cells
rule \"Dots\"
  every c in cells with clue: c.lit == c.star
  every e in edges with clue: same(e.cells.lit) == e.dot
  every v in vertices with clue: same(v.cells.lit) == v.dot
";

const COUNTS: &str = "clue on regions: \"{total}\"
clue on cells: \"x\"
find lit on cells
rule \"Counts\"  every r in regions with total: count(r where lit) == r.total
rule \"Crosses\" no c in cells with clue: c.lit
regions {\n  A A B\n  A . B\n}\n";

fn error(text: &str) -> String {
    load(text).err().unwrap_or_else(|| panic!("no error in\n{text}"))
}

fn solved(source: &str) -> String {
    let (puzzle, budget) = (load(source).unwrap(), Budget::default());
    let solved = solve(&puzzle, &Default::default(), &budget).unwrap();
    text(&Sheet::of_solved(&puzzle, &solved, &budget).unwrap(), TextStyle::default())
}

#[test]
fn a_picture_between_cells_may_have_its_frame_or_run_together() {
    let pictures = [
        "* o . * .\n. + . + .\n. . . o .",
        "*o.*.\n.+.+.\n...o.",
        "+ . + . + . +\n. * o . * . .\n+ . + . + . +\n. . . . o . .\n+ . + . + . +",
    ];
    for picture in pictures {
        assert_eq!(answers(&format!("{DOTS}clues between {{\n{picture}\n}}")), 4, "{picture}");
    }
    assert_eq!(answers(&format!("{DOTS}clues between {{\n. . .\n. o .\n. . .\n}}")), 2);
    let ragged = error(&format!("{DOTS}grid 2 x 2\nclues between {{\n. o .\n. +\n. . .\n}}"));
    assert!(ragged.contains("has 2 tokens, but needs 3"), "{ragged}");
    assert!(error(&format!("{DOTS}clues between {{ . | . }}")).contains("`|` is not a clue"));
}

#[test]
fn edges_of_other_grids_take_clues() {
    let rules = "clue on edges: \"o\"\nfind lit on cells\ngrid triangles 2
rule \"Dots\" every e in edges with clue: same(e.cells.lit) and e.link in links\n";
    assert_eq!(answers(&format!("{rules}clues between {{\n. .\no\n. o . .\n. .\n}}")), 4);
}

#[test]
fn walls_are_typed_or_marked() {
    let rules = "use walls\nfind lit on cells\nregions = enclosed
rule \"One each\" every r in regions: count(r where lit) == 1\n";
    assert_eq!(answers(&format!("{rules}clues between {{\n. | .\n- + .\n. . .\n}}")), 3);
    assert_eq!(answers(&format!("{rules}clues between {{\n. | .\n. + .\n. . .\n}}")), 4);
    assert_eq!(answers(&format!("{rules}grid 2 x 2\nwall: r1c2 r1c1\nwall: r1c1 r2c1")), 3);
}

#[test]
fn minimize_takes_clues_off_edges() {
    let puzzle = load(&format!("{DOTS}clues between {{\n* o .\no + o\n. o .\n}}")).unwrap();
    let minimized = minimize(&puzzle, &Default::default(), &Budget::default()).unwrap().unwrap();
    assert!(minimized.text.trim_end().ends_with("* . .\no + o\n. o .\n}"), "{}", minimized.text);
}

#[test]
fn a_clue_of_a_region_is_no_clue_of_its_cell() {
    assert_eq!(answers(&format!("{COUNTS}clues {{\n. 3 x\n. . 1\n}}")), 2);
    assert!(error(&format!("{COUNTS}clues {{\n1 1 .\n. . .\n}}")).contains("has two clues"));
    assert!(error(&format!("{COUNTS}clues {{\n. . .\n. 1 .\n}}")).contains("is in none"));
    assert!(error(&format!("{COUNTS}rule \"Cell\" r1c1.total == 1")).contains("total"));
}

#[test]
fn a_token_may_hold_wild_cards_arrows_or_a_word() {
    let runs = "clue on left: pattern\nfind lit on cells\ngrid 1 x 5
rule \"Runs\" every side in sides with clue: fits(blocks(side.cells.lit), side.clue)\n";
    for (clue, count) in [("*", 32), ("?", 15), ("2,*", 8), ("*,1,?", 11), ("?,?,?", 1), ("9", 0)] {
        assert_eq!(answers(&format!("{runs}clues left {{ {clue} }}")), count, "{clue}");
    }
    let arrows = "clue on cells: arrows\nfind lit on cells
rule \"Lit\" every c in cells with clue, way in c.clue: (c + way).lit\nclues {\n>v .\n. .\n}";
    assert_eq!(answers(arrows), 4);
    let word = "clue on left: text\nfind letter on cells: 1..3\ngrid 1 x 3\nclues left { CAB }
rule \"Word\" every side in sides with clue: side.cells.letter == side.clue
rule \"Spelt\" cells.letter == spelling(\"CAB\")";
    assert_eq!(answers(word), 1);
}

#[test]
fn a_layer_may_hold_directions_or_nothing() {
    let ways = "grid 2 x 2\nfind way on cells: directions\nrule \"Stay\" every c in cells: c + c.way in cells\n";
    assert_eq!(answers(ways), 16);
    assert_eq!(
        answers(
            "grid hexagons 2\nfind way on [r1c1]: directions\nrule \"Stay\" r1c1 + r1c1.way in cells"
        ),
        3
    );
    let digits = "grid 1 x 2\nfind digit on cells: 1..3 or nothing\n";
    assert_eq!(answers(&format!("{digits}rule \"One\" count(cells with digit) == 1")), 6);
    // Nothing is neither equal to nor less than anything.
    assert_eq!(answers(&format!("{digits}rule \"Less\" r1c1.digit <= r1c2.digit")), 6);
    let both = "grid 1 x 3\nfind way on cells: [left, right] or nothing
rule \"Facing\" r1c1.way == right and r1c3.way == -r1c1.way and not r1c2 has way\n";
    assert!(solved(both).contains("| >   .   < |"), "{}", solved(both));
    let puzzle = load(&format!("{both}solution {{ > . < }}")).unwrap();
    assert_eq!(puzzle.intended(&Budget::default()).unwrap()[0].entries.len(), 3);
    assert!(error("grid 1 x 1\nfind n on cells: 0..3 or nothing").contains("has no 0"));
}

#[test]
fn a_layer_may_lie_on_lists_or_marks() {
    let lines = "grid 2 x 3\nfind size on rows + columns: 1..2
rule \"Crossing\" every row in rows, column in columns: row.size != column.size";
    assert_eq!(answers(lines), 2);
    let gates =
        "grid 1 x 3\nmark gate(area)\nfind open on marks(gate)\ngate: r1c1 r1c2\ngate: r1c1 r1c3
rule \"One\" count(marks(gate) where open) == 1";
    assert_eq!(answers(gates), 2);
    assert!(error("grid 1 x 2\nfind lit on subsets(cells)").contains("more values than"));
}

#[test]
fn a_figure_goes_over_several_lists() {
    let stars = "grid 2 x 3\nfind lit on cells\nrule \"Dark\" no c in cells: c.lit
draw star at c + way for c in first(rows), way in [down] where c.column > 1, \"a\" in corner at r1c1";
    assert_eq!(solved(stars).matches('*').count(), 2, "{}", solved(stars));
}

#[test]
fn the_names_of_a_file_come_first() {
    let own = "grid 1 x 2\nlet square = 2\nlet text = [1]\nclue on cells: text\nfind thin on cells
mark shape(area)\n  rule \"Thin\" area.thin == [true]\nshape: r1c1
rule \"Own\" count(rows where count(it) == square) == 1 and every c in cells with clue: c.clue == 1";
    assert_eq!(answers(own), 2);
}
