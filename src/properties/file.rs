//! Writes a random rule file, on a board small enough for brute force.

use std::sync::Arc;

use puz_language::grid::{Feature, Grid};
use puz_language::program::{ClueSite, PlaceKind};

use super::choices::Choices;
use super::grammar::Writer;
use super::{load, setting};

/// What every file declares. The requirement reads what the random rules may not.
const PREAMBLE: &str = r##"symbols plus, minus, neutral
param unset
clue on cells: 0..3 | "#" as wall | "{reach}{aim: arrow}"
clue on sides: "{tally: numbers}"
clue on vertices: "w{weight}"
require "All is read" count(cells with clue) + count(regions) + count(marks(cage)) >= 0
require "Each kind of clue is read"
  count(cells with wall) + count(cells with reach) + count(sides with tally) >= 0
  count(vertices with weight) >= 0
"##;

const SIZES: [(usize, usize); 12] = [
    (1, 2),
    (1, 3),
    (2, 2),
    (3, 1),
    (1, 4),
    (2, 3),
    (2, 2),
    (3, 2),
    (2, 3),
    (1, 5),
    (2, 4),
    (3, 3),
];

/// Large enough for an enclosed cell, two loops, and the paths that the grounder takes for more
/// than a few places.
const LARGE_SIZES: [(usize, usize); 5] = [(3, 3), (3, 4), (2, 4), (2, 5), (4, 3)];

/// Small boards of every other kind, some with holes.
const OTHER_GRIDS: [&str; 16] = [
    "hexagons 2",
    "hexagons 2 x 2",
    "hexagons {\n # # .\n # . #\n . # #\n}",
    "bricks 2",
    "triangles 2",
    "triangles 2 x 3",
    "triangles {\n V A V\n A . A\n}",
    "3 x 3 wrapped",
    "2 x 3 wrapped across",
    "1 x 4 wrapped across",
    "wrapped {\n # # .\n . # #\n # . .\n}",
    "2 x 2 with diagonals",
    "with diagonals {\n # # .\n # # #\n}",
    "cairo 2 x 2",
    "points {\n p q\n r s\n t .\n}\nrow: p q\njoin: p r s q t p s; q r",
    "points {\n p q r\n s t u\n}\nface: p q s; q t s; q r u t",
];

struct File<'a> {
    writer: Writer<'a>,
    text: String,
    grid: Arc<Grid>,
    /// By about what factor further layers may still multiply the fillings.
    room: f64,
}

/// Whether a file failed to load for a reason that it may: a `?` where its rules need a number, or
/// a word that its grid lacks.
pub fn is_refused(error: &str) -> bool {
    error.starts_with("the rules need the number that is written `?`")
        || error.contains(", which a grid of ")
}

pub fn write(choices: &mut Choices) -> String {
    let usual = setting("PUZ_FILLINGS", 1500) as f64;
    let (sizes, room) =
        if choices.one_in(25) { (&LARGE_SIZES[..], 14.0 * usual) } else { (&SIZES[..], usual) };
    let (height, width) = choices.pick(sizes);
    let has_holes = choices.one_in(6);
    // The first cell and a neighbour of it are always there, so that rules can name them.
    let token =
        |index: usize| if has_holes && index > 1 && choices.one_in(3) { " ." } else { " #" };
    let tokens = Vec::from_iter((0..height * width).map(token));
    let grid = match tokens.contains(&" .") {
        true => format!(
            "{{\n{}\n}}",
            Vec::from_iter(tokens.chunks(width).map(|row| row.concat())).join("\n")
        ),
        false => format!("{height} x {width}"),
    };
    write_on(&grid, room, choices)
}

/// The same on a grid that is not plain squares.
pub fn write_on_another_grid(choices: &mut Choices) -> String {
    let grid = choices.pick(&OTHER_GRIDS);
    let text = write_on(grid, setting("PUZ_FILLINGS", 1500) as f64, choices);
    if !grid.starts_with(['h', 'b', 't']) {
        return text;
    }
    let words = text.split_inclusive(|it: char| !it.is_alphanumeric());
    let slanted = |word: &str| match word.trim_end_matches(|it: char| !it.is_alphanumeric()) {
        "up" => word.replace("up", "(up + left)"),
        "down" => word.replace("down", "(down + right)"),
        _ => word.into(),
    };
    words.map(slanted).collect()
}

fn write_on(statement: &str, room: f64, choices: &mut Choices) -> String {
    let grid = load(&format!("find any\ngrid {statement}")).unwrap().board.grid;
    let mut text = format!("{PREAMBLE}grid {statement}\n");
    for (places, feature) in
        [("sides with tally", Feature::Directions), ("vertices with weight", Feature::Corners)]
    {
        if !grid.has(feature) {
            text = text.replace(&format!("count({places})"), "0");
        }
    }
    let writer = Writer { choices, declared: Vec::new(), locals: Vec::new() };
    let mut file = File { writer, text, grid, room };
    file.board();
    let wanted = file.writer.choices.pick(&[1, 1, 2, 2, 3]);
    for _ in 0..8 {
        if file.writer.declared.iter().filter(|name| !["parts", "carried"].contains(name)).count()
            < wanted
        {
            file.layer();
        }
    }
    if file.writer.declared.is_empty() {
        file.declare("flag", "", 2.0);
    }
    file.definitions();
    file.rules();
    file.text
}

impl File<'_> {
    fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    fn picture(&mut self, head: &str, site: ClueSite, tokens: &[&str]) {
        let layout = self.grid.layout(site);
        if layout.concat().is_empty() {
            return;
        }
        self.line(&format!("{head} {{"));
        for row in layout {
            let token = |place| match self.grid.contains(place) {
                true => self.writer.choices.pick(tokens),
                false => ".",
            };
            let row = Vec::from_iter(row.into_iter().map(token)).join(" ");
            self.line(&format!("  {row}"));
        }
        self.line("}");
    }

    fn board(&mut self) {
        if !self.writer.choices.one_in(3) && self.writer.choices.below(8) > 0 {
            let arrow = if self.grid.has(Feature::Directions) { "1>" } else { "1" };
            self.picture(
                "clues",
                ClueSite::Cells,
                &[".", ".", ".", ".", "1", "2", "0", "3", "#", arrow],
            );
        }
        if self.writer.choices.one_in(2) {
            self.picture("regions", ClueSite::Cells, &["A", "B", "A", "B", "C", "."]);
        } else {
            self.line("regions = []");
        }
        if self.writer.choices.one_in(4) {
            self.picture("clues left", ClueSite::Left, &[".", "1", "2", "1,1", "0"]);
            self.picture("clues top", ClueSite::Top, &[".", "1", ".", "2", "1,?"]);
        }
        if self.writer.choices.one_in(8) {
            self.picture("clues vertices", ClueSite::Vertices, &[".", ".", "w1", "w2"]);
        }
    }

    fn layer(&mut self) {
        use PlaceKind::{Cell, Edge, Link, Vertex};
        let [cells, edges, links, vertices] =
            [Cell, Edge, Link, Vertex].map(|it| self.grid.all(it).len() as i32);
        let choices = &mut *self.writer.choices;
        let places = choices.pick(&[
            "cells",
            "cells",
            "cells",
            "cells",
            "cells without wall",
            "cells - [r1c1]",
        ]);
        let mut otherwise = |value: &str| match places != "cells" || choices.one_in(2) {
            true => format!(" else {value}"),
            false => String::new(),
        };
        let [no, yes, zero, neutral] = ["false", "true", "0", "neutral"].map(&mut otherwise);
        let range = choices.pick(&[": -200..4000", ": 0..400"]);
        let truths = |places: i32| 2f64.powi(places);
        match choices.below(20) {
            0..4 => {
                let otherwise = choices.pick(&[&no, &no, &yes]);
                self.declare("shaded", &format!(" on {places}{otherwise}"), truths(cells))
            }
            4..8 => {
                let domains = [
                    ("1..2", 2.0),
                    ("1..3", 3.0),
                    ("0..2", 3.0),
                    ("1..4", 4.0),
                    ("-1..1", 3.0),
                    ("[3, 0, 2]", 3.0),
                    ("1..1", 1.0),
                    ("1..6", 6.0),
                ];
                let (domain, size): (_, f64) = choices.pick(&domains);
                self.declare("digit", &format!(" on {places}: {domain}{zero}"), size.powi(cells))
            }
            8 => self.declare(
                "pole",
                &format!(" on {places}: plus | minus | neutral{neutral}"),
                3f64.powi(cells),
            ),
            9 => self.declare("fence", " on edges else false", truths(edges)),
            10 | 11 => self.declare("bridge", " on links else false", truths(links)),
            12 => self.declare("dot", " on vertices", truths(vertices)),
            13 => self.declare("flag", "", 2.0),
            14 => self.declare("total", ": 0..4", 5.0),
            15 => match choices.one_in(4) {
                true => self.declare("wide", range, 700.0),
                false => self.declare("spare", " on cells", truths(cells)),
            },
            _ => self.tiling(places),
        }
    }

    fn tiling(&mut self, places: &str) {
        let choices = &mut *self.writer.choices;
        let (cover, slack) = choices.pick(&[("tiling", 1.0), ("tiling", 1.0), ("packing", 1.5)]);
        let (shapes, growth): (_, f64) = choices.pick(&[
            (" using rectangles", 1.85),
            ("", 2.2),
            ("", 2.2),
            (" using polyominoes(2)", 1.3),
            (" using polyominoes(1) + polyominoes(3)", 1.7),
            (" using lines(2) + lines(1) + regions + rows", 1.9),
            (" using pieces(true, true)", 1.9),
            (" using pieces(true, false)", 1.9),
            (" using pieces(false, true)", 1.6),
            (" using pieces(false, false)", 1.6),
        ]);
        let before = self.writer.declared.len();
        let fillings = (growth * slack).powi(self.grid.cells().count() as i32);
        self.declare("room", &format!(" {cover} {places}{shapes}"), fillings);
        if self.writer.declared.len() == before {
            return;
        }
        // In a filter, the bare name of the tiling would be the item's own part.
        self.line("let parts = room");
        self.writer.declared.push("parts");
        if shapes.contains("pieces") {
            self.writer.declared.push("carried");
            let pictures =
                ["# #", "1 #", "#\n  #", "# 2\n  # .", "# # #", "1 2", "# .\n  . #", "2"];
            for name in ["A", "B"] {
                let copies = self.writer.choices.pick(&["", " x any", " x 2", " x any"]);
                let picture = self.writer.choices.pick(&pictures);
                self.line(&format!("piece {name}{copies} {{\n  {picture}\n}}"));
            }
            if self.writer.choices.one_in(2) {
                self.line("piece C x any {\n  #\n}");
            }
        }
    }

    /// Declares a layer, unless it is there already or would leave too many fillings.
    fn declare(&mut self, name: &'static str, rest: &str, fillings: f64) {
        if self.writer.declared.contains(&name) || fillings > self.room {
            return;
        }
        let is_helper =
            !self.writer.declared.is_empty() && (name == "spare" || self.writer.choices.one_in(4));
        self.line(&format!("{} {name}{rest}", if is_helper { "helper" } else { "find" }));
        self.writer.declared.push(name);
        self.room /= fillings;
    }

    fn definitions(&mut self) {
        for (name, head, sort) in [
            ("chosen", "let chosen", 'C'),
            ("worth", "param worth(a)", 'N'),
            ("busy", "let a.busy", 'T'),
        ] {
            if self.writer.choices.one_in(5) {
                self.writer.locals = Vec::from_iter((sort != 'C').then(|| ('c', "a".into())));
                let body = self.writer.expression(sort, 2);
                self.line(&format!("{head} = {body}"));
                self.writer.declared.push(name);
            }
        }
        self.writer.locals.clear();
    }

    fn rules(&mut self) {
        for number in 0..self.writer.choices.pick(&[1, 1, 1, 2, 2, 3]) {
            let (sort, depth) = self.writer.choices.pick(&[
                ('T', 2),
                ('T', 3),
                ('T', 3),
                ('T', 4),
                ('R', 1),
                ('R', 2),
                ('R', 3),
            ]);
            let condition = self.writer.expression(sort, depth);
            let sign = if self.writer.choices.one_in(4) { "not " } else { "" };
            self.line(&format!("rule \"Rule {number}\" {sign}({condition})"));
            if self.writer.choices.one_in(10) {
                let other = self.writer.expression('T', 1);
                self.line(&format!("lemma \"Lemma {number}\" {other} or {sign}({condition})"));
            }
        }
        self.line("mark cage(goal?, area)");
        if !self.writer.choices.one_in(5) {
            return;
        }
        self.writer.locals = vec![('C', "area".into()), ('N', "goal".into())];
        let condition = self.writer.expression('T', 2);
        self.line(&format!("  rule \"Cage\" if goal is given: {condition}"));
        for _ in 0..=self.writer.choices.below(2) {
            let goal = self.writer.choices.pick(&["2", "1", "3", "?"]);
            let cells = Vec::from_iter(self.grid.cells()).into_iter().enumerate().rev();
            let cells = cells.filter(|&(index, _)| index == 0 || self.writer.choices.one_in(2));
            let names = cells.map(|(_, cell)| format!(" {cell}"));
            let names = String::from_iter(names);
            self.line(&format!("cage {goal}:{names}"));
        }
    }
}
