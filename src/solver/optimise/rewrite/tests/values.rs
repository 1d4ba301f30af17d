//! The rewrites that are made on values, while grounding.

use super::{DIGITS, LINE, ROOMS, SHADING, SIX_CELLS, Setting, check};

#[test]
fn count_of_groups() {
    let wordings = [
        "count(groups(dark)) == 1 or count(groups(dark)) ~ $",
        "2 > count(groups(dark)) + count(cells with clue where false)",
        "count(groups(dark)) - 1 in [0, $]",
        "count(groups(dark) where count(it) > 1) in 1..100 or count(groups(dark)) <= 1",
        "count(groups(dark)) ~ $",
        "r1c2.shaded and count(groups(dark)) ~ $",
        "count(groups(cells, links where same(cells.shaded))) ~ $",
        "!r1c1.shaded and not r1c3.shaded and count(groups(cells, links where same(cells.shaded))) ~ $",
        "!r1c1.shaded and not r1c3.shaded and count(groups(dark)) + count(groups(cells - dark)) ~ $",
        "count(groups(dark) where count(it) > 1) ~ $",
        "count(groups(dark) where count(it) == $ or (some c in it: c has clue)) ~ 2",
        "count(groups(cells, links where same(cells.shaded)) where (some c in it: c.shaded)) ~ $",
    ];
    check("count-of-groups", &SHADING, &wordings);
}

#[test]
fn ends_of_lines() {
    let grids = &["####/####", "####/###.", "###/###/##."];
    let setting = Setting { grids, layers: "find line on links" };
    let wordings = ["connected(links where line)", "count(groups(links where not line)) ~ 2"];
    check("ends-of-lines", &setting, &wordings);
}

#[test]
fn product_by_cases() {
    let wordings = [
        "sum(cells.digit) * (r1c1.digit - 2) ~ $ * r1c2.digit",
        "r1c1.digit * sum(cells.digit) ~ sum(first(cells, 3).digit) * r1c2.digit",
        "(r1c1.digit * sum(cells.digit) + 1) % 5 == $ or sum(cells.digit) * r1c2.digit in 12..20",
    ];
    check("product-by-cases", &DIGITS, &wordings);
}

/// Brute force would take too long over lines and labels together, so the plain search is the judge.
#[test]
fn labelled_lines() {
    let others = [
        "c.degree == 2 or c.degree == 0 and c.label == 0",
        "c.degree == (if c.label == 0 then 0 else 2)",
        "c.degree in [0, 2]",
        "c.degree == 2 and c.label != 1",
        "c.degree <= 2",
    ];
    let wholes = [
        "acyclic(links where line)",
        "every n in 1..2: connected(cells where label == n, links where line)",
        "connected(cells where label == 1, links where line)",
        "acyclic(links where line) and r2c2.label != r1c2.label",
    ];
    let (mut random, mut made) = (fastrand::Rng::with_seed(1), 0);
    for (other, whole) in others.into_iter().flat_map(|other| wholes.map(|it| (other, it))) {
        for kind in ["find", "helper"] {
            let mut clues = ["1", "1", "2", "2", ".", ".", ".", ".", ".", ".", ".", "."];
            random.shuffle(&mut clues);
            let clues = Vec::from_iter(clues.chunks(4).map(|row| row.join(" "))).join("\n");
            let text = format!(
                "clue on cells: number\nclues {{\n{clues}\n}}\n\
                 find line on links\n{kind} label on cells: 0..2\n\
                 let c.degree = count(c.links where line)\n\
                 rule \"Ends\" every c in cells with clue: c.degree == 1 and c.label == c.clue\n\
                 rule \"Along\" every l in links where line: same(l.cells.label)\n\
                 rule \"Others\" every c in cells without clue: {other}\nrule \"Whole\" {whole}\n"
            );
            let rewrites = super::rewrites_that_agree_with_search(&text);
            made += usize::from(rewrites.contains(&"labelled-lines"));
        }
    }
    assert!(made >= 6, "only {made}");
}

#[test]
fn length_of_a_run() {
    let wordings = [
        "count(cells while shaded) ~ $",
        "count((cells while not shaded) with clue) < 2 or count(cells while shaded) == $",
        "count(cells while shaded) ~ (if r1c2.shaded then $ else 5)",
    ];
    check("length-of-a-run", &LINE, &wordings);
}

#[test]
fn sum_of_weights() {
    let wordings = [
        "count(group(r1c1, dark)) + count(group(r1c3, dark)) ~ $ + 2",
        "1 + count(group(r1c1, dark)) - 2 ~ (if r2c1.shaded then $ else 1)",
        "sum(count(group(c, dark)) for c in rows[1] where not (it + down).shaded) ~ $",
    ];
    check("sum-of-weights", &SHADING, &wordings);
}

#[test]
fn distance() {
    let setting = Setting { grids: &["##"], layers: "find digit on cells: 1..37" };
    check("distance", &setting, &["abs(r1c1.digit - r1c2.digit) ~ $ and r1c1.digit < 4"]);
    check("distance", &DIGITS, &["abs(sum(cells.digit) - 9) ~ $"]);
}

#[test]
fn flood() {
    let wordings = [
        "group(cells - rows[1] + [r1c1], dark) == dark",
        "count(dark) == count(group(r1c2, dark))",
        "r1c2 in group(cells where not (it + up).shaded and it != r1c2, dark)",
    ];
    check("flood", &SHADING, &wordings);
}

#[test]
fn equal_sets() {
    let wordings =
        ["some three in polyominoes(3): dark == three", "dark != (cells where (it + up).shaded)"];
    check("equal-sets", &LINE, &wordings);
}

#[test]
fn one_rule_for_each_member() {
    let wordings = [
        "!every g in groups(dark): every c in g with clue: c.clue ~ count(g)",
        "!every g in groups(dark): every c in g, d in g: c.row - d.row < 2 or r1c1 in g",
        "!every g in groups(dark): count(g) == $ or every n in g.column: n ~ 2",
    ];
    check("one-rule-for-each-member", &SHADING, &wordings);
    let wording =
        "!every r in room: every c in r, d in c.neighbours: d in r or count(d.room) != count(r)";
    check("one-rule-for-each-member", &ROOMS, &[wording]);
}

#[test]
fn anchored_groups() {
    let wordings = [
        "!(every g in groups(dark): count(g where row == 1) == 1 and first(g where row == 1).column ~ count(g)) \
         and count(groups(dark)) ~ 2",
        "!every g in groups(dark): (some c in g: c.column < 3) and count(g) ~ $",
        "!(every g in groups(dark): sum(c.row - 1 for c in g) == 1) and sum(count(g) for g in groups(dark)) ~ $",
    ];
    check("anchored-groups", &SHADING, &wordings);
    let tied = "!(every r in room: count(r where in [r1c1, r1c3]) == 1) and r2c2 in r1c1.room and r2c1.room == r1c1.room and every c in r1c3.room: c + left not in r1c1.room or c.row ~ 2";
    check("anchored-groups", &ROOMS, &[tied]);
}

#[test]
fn rectangles_by_corners() {
    let wording = "!every g in groups(dark): count(g) == g.height * g.width";
    check("rectangles-by-corners", &SHADING, &[wording]);
    check("rectangles-by-corners", &ROOMS, &["!every r in room: r.width * r.height <= count(r)"]);
    check("rectangles-by-corners", &ROOMS, &["!every c in cells: c.room.rectangular"]);
    check("rectangles-by-corners", &SHADING, &["!every g in groups(dark): g.square"]);
}

#[test]
fn groups_by_placements() {
    let wording = "!(every g in groups(dark): count(g) < 4) and count(groups(dark)) ~ $ \
                   and count(group(r1c1, dark)) ~ 2";
    check("groups-by-placements", &SHADING, &[wording]);
    let walls = Setting { grids: SIX_CELLS, layers: "find open on links" };
    let wording = "!every g in groups(cells, links where open): count(g) in [$, 4, 2]";
    check("groups-by-placements", &walls, &[wording]);
}

#[test]
fn groups_along_a_line() {
    let wordings =
        ["count(group(r1c3, dark)) ~ $", "count(groups(dark)) ~ $", "r1c6 in last(groups(dark))"];
    check("groups-along-a-line", &LINE, &wordings);
    let links = Setting { layers: "find open on links", ..LINE };
    check("groups-along-a-line", &links, &["count(first(groups(cells, links where open))) ~ $"]);
}

#[test]
fn runs_as_blocks() {
    let wordings = [
        "(count(g) for g in groups(dark)) == [$, 1]",
        "[2, $] != (count(p) for p in split(cells, cells.shaded) where first(it).shaded)",
        "(count(p) for p in split(cells, cells.shaded) where (no c in it: c.shaded)) == [1, 2]",
        "r1c1.shaded or blocks(cells.shaded) == [$]",
    ];
    check("runs-as-blocks", &LINE, &wordings);
}

#[test]
fn same_values() {
    let wordings = [
        "every g in groups(dark): same(g.row)",
        "same(group(c, dark) for c in cells where row < 3 and column < 3)",
        "every g in groups(dark): count(g) == $ or same((g where row > 1).column)",
        "same(group(r1c1, dark).column) or same(dark.row)",
    ];
    check("same-values", &SHADING, &wordings);
    check(
        "same-values",
        &DIGITS,
        &["same((cells where digit < 3).digit) or same(cells.digit where it > 2)"],
    );
}

#[test]
fn supports_and_inverses() {
    let place = |number| format!("cells[position(cells.digit, {number})]");
    let wording = format!("{} in {}.neighbours", place("1"), place("2"));
    check("supports", &DIGITS, &[&wording]);
    check("inverse-of-a-permutation", &DIGITS, &[&format!("!distinct(cells.digit) and {wording}")]);
}

#[test]
fn shared_prefixes() {
    let wording = "count(d in cells where no e in between(cells, r1c1, d) + [d]: e.shaded) ~ $";
    check("shared-prefixes", &LINE, &[wording]);
}

#[test]
fn small_shapes() {
    let wording =
        "!count(dark) == 4 and connected(dark) and dark.shape != [r1c1, r1c2, r1c3, r2c2].shape";
    check("small-shapes", &SHADING, &[wording]);
}

#[test]
fn groups_as_parts() {
    let setting = Setting {
        grids: &["##/##", "###/#.."],
        layers: "find room tiling cells\nfind wall on links\n\
rule \"Walls\" every l in links: l.wall == (l.cells[1] not in l.cells[2].room)",
    };
    let wording = "(every g in groups(cells, links where not wall): count(g) ~ 2) or r1c2 in group(r1c1, cells, links where not wall)";
    check("groups-as-parts", &setting, &[wording]);
}

#[test]
fn layer_of_sizes() {
    let tied = Setting {
        grids: &["##../##.."],
        layers: "find size on cells: 1..4\nhelper room tiling cells",
    };
    let sizes = "every c in cells: c.size == count(c.room)";
    let differ = "every a, b in neighbours: (a.size == b.size) == (a in b.room)";
    check("layer-of-sizes", &tied, &[&format!("!({sizes}) and {differ}")]);
    check(
        "tiling-by-placements",
        &tied,
        &[&format!("!({sizes}) and every r in room: count(r) < 3")],
    );
    let numbers = Setting { grids: &["###/##.", "##/##"], layers: "find size on cells: 1..4" };
    let wordings = [
        "!every g in groups(cells, links where same(cells.size)): every c in g: c.size == count(g)",
        "!(every c in cells: count(group(c, cells where size == c.size)) == c.size) and r1c1.size ~ $",
        "!every n in 1..4: every g in groups(cells where size == n): count(g) == n",
    ];
    check("layer-of-sizes", &numbers, &wordings);
    let layers = "find shaded on cells\nfind size on cells: 0..2";
    let wording = "!every c in cells: c.size == count(group(c, cells where shaded))";
    check("layer-of-sizes", &Setting { grids: &["##/##"], layers }, &[wording]);
}

#[test]
fn known_shape() {
    let wordings = [
        "dark.shape == [r1c1, r1c2, r2c2].shape",
        "[r1c1, r1c2, r1c3, r2c2].shape != (dark where row < 3).shape",
        "dark.shape == [r1c1, r1c2].shape or dark.shape == [r1c1, r1c3].shape",
    ];
    check("known-shape", &SHADING, &wordings);
}
