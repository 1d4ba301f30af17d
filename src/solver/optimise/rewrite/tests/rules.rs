//! The rewrites that are made on the rules.

use super::{DIGITS, PACKING, ROOMS, SHADING, Setting, check, rewrites_that_agree};

#[test]
fn negation_normal_form() {
    let wordings = [
        "not (some c in cells: c.digit == $ and not (c.digit ~ $ or c has clue))",
        "(r1c1.digit ~ $) == false or not (min(cells.digit where it > 2) < 4 or r1c2.digit == $)",
        "not (true and every n in [6 / (r1c1.digit - 1)]: n ~ $)",
    ];
    check("negation-normal-form", &DIGITS, &wordings);
}

#[test]
fn count_to_quantifier() {
    let wordings = [
        "count(cells where digit ~ $) == 0 or 1 <= count(cells where digit == $)",
        "count(cells where digit ~ 2) == count(cells) or count(cells where digit == $) ~ 1",
        "count([6 / (r1c1.digit - 1)] where it ~ $) < 1",
    ];
    check("count-to-quantifier", &DIGITS, &wordings);
}

#[test]
fn count_of_distinct_values() {
    let wordings = [
        "count(unique(cells.digit)) == count(cells)",
        "let high = cells where digit > 1: count(high.digit) == count(unique(high.digit))",
    ];
    check("count-of-distinct-values", &DIGITS, &wordings);
}

#[test]
fn one_rule_for_each_part() {
    let wordings = [
        "every g in groups(dark): count(g) ~ $ and count(g with clue) ~ 1",
        "no g in (groups(dark) where count(it) ~ $): r1c1 in g",
        "every n in (min((g with clue).clue) for g in groups(dark)): n ~ $",
    ];
    check("one-rule-for-each-part", &SHADING, &wordings);
}

#[test]
fn covered_place() {
    let wordings = ["r1c1 in flatten(room) and no r in room: r1c2 + right in r"];
    check("covered-place", &PACKING, &wordings);
    check(
        "covered-place",
        &SHADING,
        &["every c in cells with clue: some g in groups(dark): c in g"],
    );
}

#[test]
fn one_group() {
    let wordings = [
        "every c in dark: c in group(first(dark), dark)",
        "count(dark) == count(group(last(dark), dark))",
        "every line in rows, a, b in pairs(line where shaded): a in group(b, line where shaded)",
        "every c in dark: group(c, dark, links where first(cells).row < 3) == dark",
    ];
    check("one-group", &SHADING, &wordings);
}

#[test]
fn equal_labels() {
    let wordings = [
        "every c in cells with clue: count(group(c, cells where shaded == c.shaded)) ~ c.clue",
        "every c in cells: count(group(c, cells where c.shaded == shaded and row < 3)) ~ $",
    ];
    check("equal-labels", &SHADING, &wordings);
    let each = "every n in 1..4: every g in groups(cells where digit == n): count(g) ~ n";
    check("equal-labels", &DIGITS, &[each]);
}

#[test]
fn union_of_groups() {
    let wordings = [
        "sum(count(g) for g in groups(dark) where (some d in r1c2.neighbours: d in it)) ~ $",
        "count(flatten(groups(dark) where (some d in it: d in r1c1.touching))) ~ $",
        "sum(count(g) for g in unique(group(d, dark) for d in columns[1])) ~ $",
        "count(unique(flatten(group(d, dark) for d in rows[2]))) ~ $",
    ];
    check("union-of-groups", &SHADING, &wordings);
}

#[test]
fn members_as_weights() {
    let wordings = [
        "every g in groups(dark): count(l in links where first(l.cells) in g) ~ $",
        "every g in groups(dark): some c in cells: c has clue and c + right in g",
    ];
    check("members-as-weights", &SHADING, &wordings);
}

#[test]
fn hash_join() {
    let setting = Setting {
        grids: &["####/####/####/####", "#####/##.##/#####"],
        layers: "find shaded on cells where row + column < 5 else false",
    };
    let wordings = [
        "no a, b in pairs(cells): (a.row == b.row or a.column == b.column) and a.shaded and b.shaded",
        "every a in cells with clue: some b in cells: b.shaded and a in b.touching + [b]",
        "every a, b in pairs(cells): abs(a.row - b.row) + abs(b.column - a.column) > $ \
         or not (a.shaded and b.shaded)",
        "every a in rows[1]: count(b in cells where b has clue and b.clue == a.column and b.shaded) < 2",
        "every a, b in pairs(cells): a.row * 2 != b.column or a.shaded != b.shaded",
        "every line in rows: count(l in links where l.cells[1].shaded and some c in l.cells: c in line) < $ + 2",
        "no a, b in pairs(cells): a.shaded and b.shaded and some c in a.neighbours, d in c.neighbours: d == b",
        "every a in cells with clue: some b in cells: b.shaded and some way in directions: b + way == a",
        "every line in rows: count(l in links where count(l.cells where in line) ~ 1 and l.cells[1].shaded) < $ + 2 \
         or count(l in links where count(l.cells where in line) == 1 and l.cells[2].shaded) == 1",
        "every a in cells: count(b in cells where (if b.shaded then b + right else b + down) == a) ~ 1",
    ];
    check("hash-join", &setting, &wordings);
}

#[test]
fn bounds_on_parts() {
    let wordings = [
        "!every g in groups(dark): count(g) ~ $ and count(g) * 2 < 9",
        "!every g in groups(dark): g.height <= 2 and g.width < 3",
        "!every g in groups(dark): g.shape in [[r1c1].shape, window(r1c1, 1, 3).shape]",
        "!every g in groups(dark): g in windows(1, 2) + windows(2, 2) or count(g) == $",
        "!every g in groups(dark): count(g) == count(unique(g.row)) * (1 + max(g.column) - min(g.column))",
        "!every c in cells: if c.shaded: count(group(c, dark)) in [1, $]",
        "!every c in cells where row < 3: count(group(c, dark)) < 3",
    ];
    check("bounds-on-parts", &SHADING, &wordings);
}

#[test]
fn tiling_by_placements() {
    let wordings = [
        "!every r in room: count(r) in 2..3",
        "!every c in cells: count(c.room) == c.room.height * c.room.width",
        "!every r in room: count(r) == r.height * r.width and count(r with clue) <= 1",
    ];
    check("tiling-by-placements", &ROOMS, &wordings);
    let wordings = [
        "!every r in room: r.height == 1 or r.width == 1",
        "!every c in cells: count(c.room) == 2",
    ];
    check("tiling-by-placements", &PACKING, &wordings);
}

#[test]
fn own_part() {
    let wordings = ["every c in cells: if c.shaded: count(group(c, dark) where row == 1) ~ 1"];
    check("own-part", &SHADING, &wordings);
    let wordings = [
        "every r in room, c in r with clue: count(r) ~ c.clue",
        "every c in cells with room: c.room.height ~ 1",
    ];
    check("own-part", &PACKING, &wordings);
}

#[test]
fn marks_in_each_group() {
    let wordings = [
        "no a, b in pairs(cells with clue): b in group(a, dark)",
        "distinct(group(c, dark) for c in cells where row == column) and count(groups(dark)) == 3",
        "group(cells where row == 1, dark) == dark and count(groups(dark)) == $",
    ];
    check("marks-in-each-group", &SHADING, &wordings);
    let rectangles = Setting { layers: "find room tiling cells using rectangles", ..ROOMS };
    let wording =
        "(every a, b in pairs(cells where row == column): a.room != b.room) and count(room) == 3";
    check("marks-in-each-group", &rectangles, &[wording]);
}

#[test]
fn touching_parts() {
    let wording = "every r, s in pairs(room): if (some c in r, d in c.neighbours: d in s): count(r) != count(s)";
    check("touching-parts", &PACKING, &[wording]);
    let wordings = [
        "no g, h in pairs(groups(dark)): some c in h, d in g: c in d.touching",
        "every g in groups(dark), h in groups(dark): g == h or count(g) < count(h) + $ or no c in g, d in c.touching: d in h",
    ];
    check("touching-parts", &SHADING, &wordings);
}

#[test]
fn rectangle() {
    let wordings = [
        "every g in groups(dark): no w in windows(2, 2): count(w where in g) == 3",
        "every g in groups(dark), a in g, b in g: cell(b.row, a.column) in g",
        "every g in groups(dark): g in windows(g.height, g.width)",
        "every g in groups(dark): g == window(first(g), g.height, g.width)",
        "every g in groups(dark): g == (cells where row in first(g).row..last(g).row and first(g).column <= column <= last(g).column)",
        "every g in groups(dark), r in min(g.row)..max(g.row), k in min(g.column)..max(g.column): cell(r, k).shaded",
        "every g in groups(dark), c in window(cell(min(g.row), min(g.column)), g.height, g.width): c in g",
        "every g in groups(dark), c in cells: if c.row >= min(g.row) and not c.row > max(g.row) and c.column - min(g.column) in 0..g.width - 1: c in dark",
    ];
    check("rectangle", &SHADING, &wordings);
}

#[test]
fn near_misses_are_no_rectangles() {
    for claim in [
        "every c in window(first(g), g.height, g.width): c in g",
        "g == window(first(g), g.width, g.height)",
        "every r in min(g.row)..max(g.row), k in min(g.column)..max(g.column) - 1: cell(r, k) in g",
        "every r in min(g.row)..max(g.row), k in min(g.column)..max(g.column): not cell(r, k).shaded",
        "g == (cell(r, k) for k in min(g.column)..max(g.column), r in min(g.row)..max(g.row))",
    ] {
        let rule = format!("rule \"It\" every g in groups(dark): {claim}");
        let made = rewrites_that_agree(&format!("grid 2 x 3\n{}\n{rule}\n", SHADING.layers));
        assert!(!made.contains(&"rectangle"), "{claim}");
    }
}

#[test]
fn within_a_part() {
    let wordings = [
        "every c in dark: count(d in cells where d in group(c, dark)) ~ $",
        "every c in dark: some d in border: c in group(d, dark) and d.row ~ 2",
        "no d in cells with clue: d in group(r1c1, dark) and d.clue ~ 2",
        "every c in cells: count(d in dark where group(d, dark) == group(c, dark)) ~ $",
        "some c in cells: count(d in cells where (some n in c.neighbours: d in group(n, dark))) == $",
        "first(cells where in group(r1c3, dark)) == r1c2",
    ];
    check("within-a-part", &SHADING, &wordings);
    let wordings = ["every c in cells: count(d in cells where d.room == c.room and d.row < 3) ~ $"];
    check("within-a-part", &Setting { grids: PACKING.grids, ..ROOMS }, &wordings);
    let wordings = [
        "every c in cells: count(d in cells where c in d.room) ~ count(cells where room == c.room)",
    ];
    check("within-a-part", &PACKING, &wordings);
}

#[test]
fn part_of_a_place() {
    let wordings = [
        "every c in cells with clue: some g in groups(dark): c in g and count(g) ~ c.clue",
        "every g in groups(dark): if r1c2 + down in g: count(g) ~ $",
        "count(first(groups(dark) where r1c2 in it)) ~ $",
        "every c in cells with clue: sum(count(r) for r in runs(dark) where c in it) ~ c.clue",
        "count(last(runs(dark) where r1c2 in it)) ~ $ or no r in runs(dark): r2c3 in r and count(r) ~ 2",
    ];
    check("part-of-a-place", &SHADING, &wordings);
    check("part-of-a-place", &PACKING, &["every c in cells, r in room: if c in r: count(r) ~ $"]);
}

#[test]
fn pairs_in_one_group() {
    let wordings = [
        "every a, b in pairs(dark): a in group(b, dark)",
        "every a in dark, b in dark: group(a, dark) == group(b, dark)",
        "every a, b in pairs(cells with clue): b in group(a, dark)",
        "every a, b in pairs(cells with clue): group(a, dark) == group(b, dark)",
        "every p in cells, q in cells: if p != q and p.row == 1 and q.row == 1: p in group(q, dark)",
        "every a, b in pairs(cells): if a.shaded == b.shaded: b in group(a, cells where shaded == a.shaded)",
        "every a, b in pairs(dark where row != 2): b in group(a, dark)",
        "every a, b in pairs(dark): b + right in group(a + right, dark)",
    ];
    check("pairs-in-one-group", &SHADING, &wordings);
    let wordings = ["every a, b in pairs(cells where row == 1): a.room == b.room"];
    check("pairs-in-one-group", &PACKING, &wordings);
}

#[test]
fn own_colour() {
    let wordings = [
        "every c in cells: count(group(c, cells where shaded == c.shaded)) == count(cells where shaded == c.shaded)",
        "every c in cells: let own = cells where c.shaded == shaded: every d in own: d in group(c, own)",
    ];
    check("own-colour", &SHADING, &wordings);
}

#[test]
fn a_value_that_may_be_undefined_is_read_through_its_name() {
    let board = "clue on cells: number\nclues {\n1 . 2\n. 2 .\n3 . 1\n}";
    for (claim, is_bounded) in [
        ("let found = (g with clue).clue: count(found) == 2 and min(found) < count(g)", true),
        ("let found = (g where row > 1).clue: count(found) <= 1 and count(g) > 0", true),
        ("let least = min((g with clue).clue): not least > 1", false),
    ] {
        let rule = format!("rule \"It\" every g in groups(dark): {claim}");
        let made = rewrites_that_agree(&format!("{board}\n{}\n{rule}\n", SHADING.layers));
        assert_eq!(made.contains(&"bounds-on-parts"), is_bounded, "{claim}");
    }
}

#[test]
fn marks_that_are_worked_out() {
    let wordings = [
        "distinct(group(first(line), dark) for line in rows)",
        "every a in cells with clue, b in cells with clue: if a != b: b not in group(a, dark)",
    ];
    check("marks-in-each-group", &SHADING, &wordings);
}

#[test]
fn tiling_by_walls() {
    let setting = Setting {
        grids: &["####./###../.#.../.#..."],
        layers: "find room tiling cells using rectangles",
    };
    check("tiling-by-walls", &setting, &["r1c1.room != r1c3.room and r1c2 in r2c2.room"]);
}

#[test]
fn others_in_a_part() {
    let wordings = [
        "every c in cells: count(d in cells where d != c and d.room == c.room) ~ $",
        "every c in cells: count(c.room - [c]) ~ $",
        "every c in cells, d in c.neighbours: count(c.room where it != d and it.row < 3) ~ $",
    ];
    check("others-in-a-part", &Setting { grids: PACKING.grids, ..ROOMS }, &wordings);
    check("others-in-a-part", &PACKING, &wordings);
    check("others-in-a-part", &SHADING, &["every c in dark: count(group(c, dark) - [c]) ~ $"]);
}

#[test]
fn rectangles_by_each_two_cells() {
    let corners = "cell(a.row, b.column) in a.room and cell(b.row, a.column).room == b.room";
    let wordings = [
        &format!("every a, b in pairs(cells): if a.room == b.room: {corners}"),
        &format!("every r in room, a, b in pairs(r): {corners}"),
        "every a in cells, b in cells: if b in a.room: cell(b.row, a.column) in a.room",
    ];
    check("rectangle", &ROOMS, &wordings);
    // Of two cells in reading order, one corner alone allows an L.
    let rule = "every a, b in pairs(cells): if a.room == b.room: cell(a.row, b.column) in a.room";
    let made = rewrites_that_agree(&format!("grid 2 x 3\n{}\nrule \"It\" {rule}\n", ROOMS.layers));
    assert!(!made.contains(&"rectangle"));
}
