//! The problem layer of a link, as looks, walls and paths on the board's own points.

use std::collections::{BTreeMap, BTreeSet};

use puz_base::ordering::Order;
use puz_language::board::Direction;
use puz_language::grid::Point;
use puz_language::program::Position;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::lattice::{LARGEST, Lattice};
use super::look::{self, Atom, Look, diagonal, pointer, shape, way, written};
use super::text::{CELLS, COLOURS, HAS_COLOURS, PROBLEM, Text};
use crate::paint::Paint;
use crate::values::{integer, is_blank, items, shown};

/// The colours of a surface, from 1.
pub const SURFACES: [&str; 12] = [
    "black", "green", "grey", "black", "blue", "red", "yellow", "grey", "pink", "orange", "purple",
    "brown",
];
/// The look of an edge whose line is rubbed out.
pub const GAP: &str = "a gap in the ruling";
/// The direction that `_0`, `_1` and so on after a number stand for, counted clockwise from the left.
pub const SUFFIXES: [usize; 8] = [2, 0, 4, 6, 1, 3, 7, 5];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Course {
    Line,
    Arrow,
    /// The outline of some cells.
    Cage,
}

#[derive(Clone, Debug)]
pub struct Path {
    pub course: Course,
    pub points: Vec<Point>,
    pub colour: &'static str,
    pub is_thick: bool,
    /// False for a piece of a line that branches, and for an outline that isn't closed.
    pub is_whole: bool,
}

pub struct Drawing {
    pub lattice: Lattice,
    pub height: usize,
    pub width: usize,
    pub cells: BTreeSet<Point>,
    pub looks: BTreeMap<Point, Look>,
    /// The middles of the edges that have one.
    pub walls: BTreeSet<Point>,
    pub paths: Vec<Path>,
    /// What has no place, in words.
    pub others: Vec<String>,
}

/// The segments of lines, by their colour and whether they are thick.
type Segments = BTreeMap<(&'static str, bool), Vec<(Point, Point)>>;

pub fn is_centre(point: Point) -> bool {
    point.y & point.x & 1 == 1
}

pub fn is_vertex(point: Point) -> bool {
    (point.y | point.x) & 1 == 0
}

/// The cells that a point lies in or between, on the board or not.
pub fn around(point: Point) -> Vec<Point> {
    let beside = |at: i32| if at & 1 == 1 { vec![at] } else { vec![at - 1, at + 1] };
    beside(point.y)
        .into_iter()
        .flat_map(|y| beside(point.x).into_iter().map(move |x| Point { y, x }))
        .collect()
}

impl Drawing {
    /// `None` if the link is damaged.
    pub fn new(text: &Text) -> Option<Drawing> {
        let side = |field| text.header(field).parse().ok().filter(|it| (1..=LARGEST).contains(it));
        let (rows, columns) = (side(2)?, side(1)?);
        let whole = Lattice::Squares { rows, columns, corner: Point::default() };
        let (mut number, mut cells) = (0i64, Vec::new());
        for step in items(&text.line(CELLS)).iter().filter(|it| !it.is_null()) {
            number = number.checked_add(integer(step)?)?;
            cells.push(
                whole.point(number).filter(|&(it, at)| is_centre(it) && at == Position::Centre)?.0,
            );
        }
        let extent = |of: fn(&Point) -> i32| {
            Some((cells.iter().map(of).min()? - 1, cells.iter().map(of).max()? + 1))
        };
        let ((top, bottom), (left, right)) = (extent(|it| it.y)?, extent(|it| it.x)?);
        let corner = Point { y: top, x: left };
        let mut drawing = Drawing {
            lattice: Lattice::Squares { rows, columns, corner },
            height: (bottom - top) as usize / 2,
            width: (right - left) as usize / 2,
            cells: cells.into_iter().map(|cell| cell - corner).collect(),
            looks: BTreeMap::new(),
            walls: BTreeSet::new(),
            paths: Vec::new(),
            others: Vec::new(),
        };
        let has_colours = text.line(HAS_COLOURS) == 1 || text.line(HAS_COLOURS) == "true";
        drawing.read(
            &text.line(PROBLEM),
            &if has_colours { text.line(COLOURS) } else { Json::Null },
        )?;
        drawing.looks.values_mut().for_each(look::tidy);
        drawing.looks.retain(|_, look| !look.is_empty());
        Some(drawing)
    }

    pub fn point(&self, number: &str) -> Option<(Point, Position)> {
        self.lattice.point(number.trim_end_matches('E').parse().ok()?)
    }

    /// The ends of a segment, whose key is two numbers.
    pub fn ends(&self, key: &str) -> Option<(Point, Point)> {
        let (from, to) = key.split_once(',')?;
        Some((self.point(from)?.0, self.point(to)?.0))
    }

    fn add(&mut self, point: Point, atoms: impl IntoIterator<Item = Atom>) {
        self.looks.entry(point).or_default().extend(atoms);
    }

    fn read(&mut self, layer: &Json, colours: &Json) -> Option<()> {
        let mut segments = Segments::new();
        for (tool, content) in
            layer.as_object()?.iter().filter(|(tool, _)| !tool.starts_with("command_"))
        {
            let custom = |code: &Json| Some(Paint::new(code.as_str()?)?.name());
            for (index, list) in
                items(content).iter().enumerate().filter(|(_, list)| !is_blank(list))
            {
                self.read_list(tool, list, custom(&colours[tool][index]))?;
            }
            for (key, value) in
                content.as_object().into_iter().flatten().filter(|(_, it)| !it.is_null())
            {
                let colour = custom(&colours[tool][key]);
                match tool.as_str() {
                    "cage" => {}
                    "line" | "lineE" | "freeline" | "freelineE" | "wall" | "deletelineE"
                        if key.contains(',') =>
                    {
                        self.read_segment(
                            tool,
                            self.ends(key)?,
                            integer(value)?,
                            colour,
                            &mut segments,
                        )
                    }
                    "surface" | "number" | "numberS" | "symbol" | "line" | "lineE" => {
                        let (point, position) = self.point(key)?;
                        self.add(point, atoms(tool, value, position, colour));
                    }
                    _ => self.others.push(format!("something drawn with the tool {tool}")),
                }
            }
        }
        self.read_outlines(&layer["cage"])?;
        for ((colour, is_thick), segments) in segments {
            let path = |(points, is_whole)| Path {
                course: Course::Line,
                points,
                colour,
                is_thick,
                is_whole,
            };
            self.paths.extend(chains(&segments).into_iter().map(path));
        }
        Some(())
    }

    fn read_list(&mut self, tool: &str, list: &Json, colour: Option<&'static str>) -> Option<()> {
        let points = items(list).iter().map(|number| Some(self.lattice.point(integer(number)?)?.0));
        let mut points: Vec<Point> =
            points.collect::<Option<_>>().filter(|it: &Vec<_>| !it.is_empty())?;
        let (course, usual, is_thick) = match tool {
            "thermo" | "nobulbthermo" => (Course::Line, "grey", true),
            "arrows" | "direction" => (Course::Arrow, "grey", false),
            "killercages" => (Course::Cage, "black", false),
            _ => (Course::Line, "grey", false),
        };
        let colour = colour.unwrap_or(usual);
        match tool {
            "thermo" => self.add(points[0], [shape("circle", colour, false)]),
            "arrows" => self.add(points[0], [shape("circle", "white", false)]),
            "killercages" => points.order_by(Ord::cmp),
            _ => {}
        }
        let is_whole =
            matches!(tool, "thermo" | "nobulbthermo" | "arrows" | "direction" | "killercages");
        self.paths.push(Path { course, points, colour, is_thick, is_whole });
        Some(())
    }

    fn read_segment(
        &mut self,
        tool: &str,
        (from, to): (Point, Point),
        style: i64,
        colour: Option<&'static str>,
        segments: &mut Segments,
    ) {
        let by = to - from;
        let (halves, unit) =
            (by.y.abs().max(by.x.abs()), Direction { down: by.y, right: by.x }.unit());
        let is_straight = halves > 0 && (by.y == 0 || by.x == 0 || by.y.abs() == by.x.abs());
        let middles = (0..halves / 2).map(|step| from.toward(unit, 2 * step + 1));
        let usual = match style {
            3 | 30 => "green",
            5 | 6 | 40 => "grey",
            8 => "red",
            9 => "blue",
            _ => "black",
        };
        let look = (colour.unwrap_or(usual), matches!(style, 6 | 21));
        let is_on_the_ruling = is_vertex(from) && is_vertex(to) && is_straight && by.y * by.x == 0;
        match (tool, style) {
            ("deletelineE", _) => {
                let inner =
                    middles.filter(|&it| around(it).iter().any(|cell| self.cells.contains(cell)));
                Vec::from_iter(inner)
                    .into_iter()
                    .for_each(|it| self.add(it, [Atom::Other(GAP.into())]));
            }
            ("wall", _) if halves == 2 && is_centre(from.midway(to)) => {
                self.add(from.midway(to), [pointer("bar", unit.max(unit.opposite()))])
            }
            // This only repeats the ruling.
            (_, 1 | 80) if is_on_the_ruling => {}
            (_, 2 | 21) if is_on_the_ruling && look.0 == "black" => self.walls.extend(middles),
            _ if is_vertex(from) && is_vertex(to) && is_straight && !is_on_the_ruling => {
                middles.for_each(|cell| self.add(cell, [diagonal(by.y * by.x < 0)]))
            }
            _ if look::is_stub(from, to) => self.add(from, [pointer("line", unit)]),
            _ if look::is_stub(to, from) => self.add(to, [pointer("line", unit.opposite())]),
            _ if is_straight && halves % 2 == 0 => {
                let steps = middles.map(|middle| (middle.toward(unit, -1), middle.toward(unit, 1)));
                segments
                    .entry(look)
                    .or_default()
                    .extend(steps.map(|(one, other)| (one.min(other), one.max(other))));
            }
            _ => segments.entry(look).or_default().extend([(from.min(to), from.max(to))]),
        }
    }

    /// Old links have only the outlines of their cages, as segments between the corners of cells.
    fn read_outlines(&mut self, cage: &Json) -> Option<()> {
        let listed = self.paths.iter().filter(|path| path.course == Course::Cage);
        let listed = FxHashSet::from_iter(listed.flat_map(|path| path.points.iter().copied()));
        let (mut joins, mut sides) =
            (BTreeMap::<Point, BTreeSet<Point>>::new(), FxHashMap::<Point, usize>::default());
        for key in cage.as_object().into_iter().flat_map(|map| map.keys()) {
            let (one, other) = self.ends(key)?;
            if !listed.contains(&one) || !listed.contains(&other) {
                joins.entry(one).or_default().insert(other);
                joins.entry(other).or_default().insert(one);
                *sides.entry(one).or_default() += usize::from(one == other);
            }
        }
        while let Some((first, next)) = joins.pop_first() {
            let (mut area, mut open) = (BTreeSet::from([first]), Vec::from_iter(next));
            while let Some(cell) = open.pop() {
                area.insert(cell);
                open.extend(joins.remove(&cell).into_iter().flatten());
            }
            let is_closed = |cell: &Point| {
                let outer = (0..4).filter(|side| !area.contains(&cell.toward(way(2 * side), 2)));
                outer.count() == sides.get(cell).copied().unwrap_or(0)
            };
            let is_whole = area.iter().all(is_closed);
            self.paths.push(Path {
                course: Course::Cage,
                points: area.into_iter().collect(),
                colour: "black",
                is_thick: false,
                is_whole,
            });
        }
        Some(())
    }

    /// Makes the vertices the cells, for a genre that is often drawn on the lines of the grid.
    pub fn take_dual(&mut self) {
        let moved = |point: Point| point + Point { y: 1, x: 1 };
        let corners = self.cells.iter().flat_map(|&cell| around(moved(cell)));
        self.cells = corners.collect();
        let looks = std::mem::take(&mut self.looks);
        self.looks.extend(looks.into_iter().map(|(at, look)| (moved(at), look)));
        self.paths.iter_mut().flat_map(|path| &mut path.points).for_each(|at| *at = moved(*at));
        if let Lattice::Squares { corner, .. } = &mut self.lattice {
            *corner = *corner - moved(Point::default());
        }
        (self.height, self.width) = (self.height + 1, self.width + 1);
    }
}

/// Segments end to end, each line with whether it is all of a piece that never branches.
fn chains(segments: &[(Point, Point)]) -> Vec<(Vec<Point>, bool)> {
    let mut next: BTreeMap<Point, BTreeSet<Point>> = BTreeMap::new();
    for &(one, other) in segments {
        next.entry(one).or_default().insert(other);
        next.entry(other).or_default().insert(one);
    }
    let degrees = FxHashMap::from_iter(next.iter().map(|(&point, others)| (point, others.len())));
    let mut starts = Vec::from_iter(next.keys().copied());
    starts.order_by_key(|start| degrees[start] == 2);
    let mut chains = Vec::new();
    for start in starts {
        while !next[&start].is_empty() {
            let (mut points, mut at) = (vec![start], start);
            while let Some(step) = next
                .get_mut(&at)
                .filter(|_| points.len() == 1 || degrees[&at] == 2)
                .and_then(BTreeSet::pop_first)
            {
                next.entry(step).or_default().remove(&at);
                points.push(step);
                at = step;
            }
            chains.push((points, degrees[&start] <= 2 && degrees[&at] <= 2));
        }
    }
    chains
}

fn atoms(tool: &str, value: &Json, position: Position, colour: Option<&'static str>) -> Vec<Atom> {
    let fill = |number: &Json| {
        let usual =
            integer(number).and_then(|it| SURFACES.get(usize::try_from(it).ok()?.checked_sub(1)?));
        Atom::Fill(colour.or(usual.copied()).unwrap_or("grey"))
    };
    match tool {
        "surface" if value.is_array() => items(value).iter().map(fill).collect(),
        "surface" => vec![fill(value)],
        "number" => number(value),
        "numberS" => written(position, &shown(&value[0])),
        "symbol" => symbol(&value[0], value[1].as_str().unwrap_or_default(), colour),
        _ => vec![shape("cross", "", false)],
    }
}

/// A number is its text, its style and its mode.
fn number(value: &Json) -> Vec<Atom> {
    let (text, mode) = (shown(&value[0]), shown(&value[2]));
    let suffix = text
        .rsplit_once('_')
        .and_then(|(text, at)| Some((text, *SUFFIXES.get(at.parse::<usize>().ok()?)?)));
    let mut atoms = match (mode.as_str(), suffix) {
        ("2", Some((text, at))) => {
            [written(Position::Centre, text), vec![pointer("arrow", way(at))]].concat()
        }
        ("4", _) => {
            written(Position::Centre, &String::from_iter(text.chars().flat_map(|it| [it, ' '])))
        }
        ("7", _) => {
            let digits = (1..).zip(items(&value[0])).filter(|(_, is_set)| **is_set == 1);
            let digits = String::from_iter(digits.map(|(digit, _): (u32, _)| format!(" {digit}")));
            Vec::from_iter(
                (!digits.is_empty()).then(|| Atom::Other(format!("pencil marks{digits}"))),
            )
        }
        _ => written(Position::Centre, &text),
    };
    let is_small = matches!(mode.as_str(), "5" | "6");
    match integer(&value[1]) {
        Some(6) => atoms.push(shape("circle", "white", is_small)),
        Some(7) => atoms.push(shape("circle", "black", is_small)),
        Some(11) => atoms.push(shape("circle", "red", is_small)),
        _ => {}
    }
    atoms
}

fn symbol(variant: &Json, name: &str, custom: Option<&'static str>) -> Vec<Atom> {
    let (family, size) = name.split_once('_').unwrap_or((name, ""));
    let (number, is_small) = (integer(variant).unwrap_or(-1), matches!(size, "S" | "SS"));
    let colour = custom.unwrap_or(match number {
        2 => "black",
        3 | 5 | 9 => "grey",
        _ => "white",
    });
    let text = |text| written(Position::Centre, text);
    let at = (number.clamp(1, 9) - 1) as usize;
    let switched = |ways: [usize; 8]| {
        let on = items(variant).iter().zip(ways).filter(|(is_set, _)| **is_set == 1);
        Vec::from_iter(on.map(|(_, at)| pointer("arrow", way(at))))
    };
    let ground = Atom::Fill(if number <= 2 {
        "black"
    } else if number <= 4 {
        "grey"
    } else {
        "white"
    });
    vec![match (family, number) {
        ("square", 2 | 3) if size == "LL" => Atom::Fill(colour),
        ("circle", 1..) => shape("circle", colour, is_small),
        ("square", 1..) => shape("square", colour, is_small),
        ("diamond", 1..) => shape("diamond", colour, is_small),
        ("triup", _) | ("ox", 2) => pointer("triangle", Direction::UP),
        ("tridown", _) => pointer("triangle", Direction::DOWN),
        ("trileft", _) => pointer("triangle", Direction::LEFT),
        ("triright", _) => pointer("triangle", Direction::RIGHT),
        ("ox", 1) | ("sun", 1) => shape("circle", "white", false),
        ("ox", 3) => shape("square", "white", false),
        ("ox", 4) | ("cross", 1) => shape("cross", "", false),
        ("ox", 5 | 6) => diagonal(number == 6),
        ("line", 3 | 4) => diagonal(number == 4),
        ("ox", 7) | ("compass", 1..=3) => return vec![diagonal(true), diagonal(false)],
        ("line", 1 | 2 | 5) => return text(["-", "|", "", "", "+"][at]),
        ("math", 2..=7) => return text(["", "+", "-", "x", "x", "/", "="][at]),
        ("tri", 1..=4) => pointer("half", way([1, 7, 5, 3][at])),
        ("inequality", 1..=8) => pointer("arrow", way(2 * at)),
        ("arrow", _) if size == "cross" => return switched([0, 2, 4, 6, 1, 3, 5, 7]),
        ("arrow", _) if size == "eight" => return switched([0, 1, 2, 3, 4, 5, 6, 7]),
        ("arrow", 1..=8) if !size.starts_with("GP") => pointer("arrow", way(at)),
        ("kakuro", 1 | 3 | 5) => return vec![ground, diagonal(false)],
        ("kakuro", 2 | 4 | 6) => ground,
        ("star", 1..=3) => shape("star", "", false),
        ("tents", 1) => return text("♣"),
        ("sun", 2) => return text("☽"),
        ("battleship", 1 | 2) if !size.ends_with('+') => {
            shape(["circle", "square"][at], "black", false)
        }
        ("battleship", 3..=6) if !size.ends_with('+') => pointer("square", way(2 * (at - 2))),
        ("battleship", 7) | ("tents", 3) => return text("~"),
        ("firefly", 1..=4) => {
            return vec![shape("circle", "white", false), pointer("dot", way(2 * at + 4))];
        }
        ("dice", _) => {
            Atom::Other(format!("{} pips", items(variant).iter().filter(|it| **it == 1).count()))
        }
        _ => Atom::Other(format!("{name} {}", shown(variant))),
    }]
}
