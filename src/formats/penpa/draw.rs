//! Turns a scene into the problem layer of a link.

use std::collections::BTreeSet;

use puz_base::source::Diagnostic;
use puz_language::board::{Direction, Place};
use puz_language::grid::{Feature, Point};
use puz_language::program::{Colour, PlaceKind, Position};
use puz_render::{Glyph, Item, Lattice, Pen, Scene, Symbol, palette};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

use super::drawing::{SUFFIXES, SURFACES};
use super::look::{colour_name, way, way_index};
use super::write::Page;
use crate::grouping::distinct;
use crate::playable::character;

type Outcome = Result<(), Diagnostic>;

const MAPS: [&str; 9] =
    ["surface", "number", "numberS", "symbol", "line", "lineE", "wall", "cage", "deletelineE"];
const LISTS: [&str; 7] =
    ["thermo", "arrows", "direction", "squareframe", "polygon", "killercages", "nobulbthermo"];
/// The style of a wall, which the answer check passes over, and of one that it doesn't.
pub const WALL: i64 = 2;
const HEAVY_WALL: i64 = 21;

pub struct Canvas<'a> {
    scene: &'a Scene,
    page: &'a Page,
    pub layer: Json,
    /// The same keys, for what has a colour of its own.
    pub colours: Json,
    /// In order.
    pub cells: Vec<i64>,
    /// The styles of the grid's lines, its dots and its frame.
    pub ruling: [&'static str; 3],
    /// The keys of the frame's segments, where Penpa+ draws it.
    pub frame: BTreeSet<String>,
    /// Where writing must be white.
    dark: FxHashSet<Point>,
    wall: i64,
}

fn empty_layer() -> Json {
    let stacks =
        ["command_redo", "command_undo", "command_replay"].map(|key| (key, json!({ "__a": [] })));
    let tools =
        MAPS.map(|key| (key, json!({}))).into_iter().chain(LISTS.map(|key| (key, json!([]))));
    Json::from_iter(stacks.into_iter().chain(tools))
}

impl<'a> Canvas<'a> {
    /// With `has_edge_layer`, the answer may run along a wall or the frame, and is checked there too.
    pub fn of(
        scene: &'a Scene,
        page: &'a Page,
        has_edge_layer: bool,
    ) -> Result<Canvas<'a>, Diagnostic> {
        let grid = &scene.grid;
        let (lines, dots) = match scene.lattice {
            Lattice::Dashes => ("2", "2"),
            Lattice::Dots => ("3", "1"),
            Lattice::Blank => ("3", "2"),
            _ => ("1", "2"),
        };
        let has_frame = lines != "3";
        let cells = scene.cells().map(|it| page.number(grid.point(it)));
        let mut canvas = Canvas {
            scene,
            page,
            layer: empty_layer(),
            colours: empty_layer(),
            cells: distinct(cells.collect::<Result<_, _>>()?),
            ruling: [lines, dots, if has_frame && !has_edge_layer { "1" } else { "2" }],
            frame: BTreeSet::new(),
            dark: FxHashSet::default(),
            wall: if has_edge_layer { HEAVY_WALL } else { WALL },
        };
        for edge in scene.rim().into_iter().filter(|_| has_frame && !page.is_sheared) {
            canvas.frame.extend(page.keys_along(grid, edge)?);
        }
        if has_edge_layer {
            std::mem::take(&mut canvas.frame)
                .iter()
                .for_each(|key| canvas.put("lineE", key, HEAVY_WALL.into(), None));
        }
        scene.items.iter().try_for_each(|item| canvas.draw(item))?;
        Ok(canvas)
    }

    /// Gives the walls the style that the answer check doesn't pass over.
    pub fn make_walls_heavy(&mut self) {
        let Some(styles) = self.layer["lineE"].as_object_mut() else { return };
        for style in styles.values_mut().filter(|style| **style == WALL) {
            *style = HEAVY_WALL.into();
        }
    }

    fn put(&mut self, tool: &str, key: &str, value: Json, colour: Option<&str>) {
        self.layer[tool][key] = value;
        if let Some(colour) = colour {
            self.colours[tool][key] = colour.into();
        }
    }

    fn push(&mut self, tool: &str, points: &[Point], colour: &str) -> Outcome {
        let numbers =
            points.iter().map(|&point| self.page.number(point)).collect::<Result<Json, _>>()?;
        for (list, entry) in
            [(&mut self.layer[tool], numbers), (&mut self.colours[tool], colour.into())]
        {
            list.as_array_mut().into_iter().for_each(|list| list.push(entry.clone()));
        }
        Ok(())
    }

    fn draw(&mut self, Item { glyph, pen }: &Item) -> Outcome {
        let (grid, pen) = (&self.scene.grid, *pen);
        let own_colour = pen.colour.map(|_| palette::strong(pen));
        match glyph {
            Glyph::Text { at, position, words } => return self.text(*at, *position, words, pen),
            Glyph::Fill(at) => return self.fill(*at, pen),
            Glyph::Symbol { symbol, at, position, toward } => {
                return self.symbol(*symbol, *at, *position, *toward, pen);
            }
            Glyph::Line { through, headed } if through.len() > 1 => {
                return self.line(through, *headed, pen);
            }
            Glyph::Outline(cells) => return self.outline(cells, pen),
            Glyph::Half { cell, corner } => {
                let variant = half(*corner);
                self.put(
                    "symbol",
                    &self.page.number(*cell)?.to_string(),
                    json!([variant, "tri", 1]),
                    pen.colour.map(|_| palette::ground(pen)),
                );
            }
            Glyph::Diagonal { cell, rising } => {
                let style = if self.dark.contains(cell) { 20 } else { 80 };
                self.put("lineE", &diagonal(self.page, *cell, *rising)?, style.into(), own_colour);
            }
            Glyph::Wall(edge) => {
                for key in self.page.keys_along(grid, Place { kind: PlaceKind::Edge, ..*edge })? {
                    self.put("lineE", &key, self.wall.into(), own_colour);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A second fill shares the cell with the first.
    fn fill(&mut self, at: Point, pen: Pen) -> Outcome {
        let is_dark = palette::is_dark(palette::ground(pen));
        self.dark.extend(is_dark.then_some(at));
        let name = pen.colour.map_or("grey", colour_name);
        let known = SURFACES.iter().position(|it| *it == name).map(|at| at + 1);
        let (surface, colour) = if is_dark {
            (4, None)
        } else {
            known.map_or((5, Some(palette::ground(pen))), |it| (it, None))
        };
        let key = self.page.number(at)?.to_string();
        let surfaces = match &self.layer["surface"][&key] {
            Json::Array(earlier) => {
                Json::from_iter(earlier.iter().cloned().chain([surface.into()]))
            }
            earlier if !earlier.is_null() && *earlier != surface && !is_dark => {
                json!([earlier, surface])
            }
            _ => surface.into(),
        };
        self.put("surface", &key, surfaces, colour);
        Ok(())
    }

    fn line(&mut self, through: &[Point], is_headed: bool, pen: Pen) -> Outcome {
        let grid = &self.scene.grid;
        let joins_cells = through.iter().all(|&point| grid.cell_at(point).is_some());
        if is_headed {
            return self.push("direction", through, palette::strong(pen));
        } else if pen.style.thick && !pen.style.dashed && joins_cells && pen.colour.is_some() {
            return self.push("nobulbthermo", through, palette::ground(pen));
        }
        let tool = if grid.is_vertex(through[0]) { "lineE" } else { "line" };
        let style = match (pen.style.dashed, pen.style.double, pen.style.thick) {
            (true, ..) => 13,
            (_, true, _) => 30,
            (.., true) => 6,
            _ => 5,
        };
        for step in through.windows(2) {
            self.put(
                tool,
                &self.page.key(step[0], step[1])?,
                style.into(),
                Some(palette::strong(pen)),
            );
        }
        Ok(())
    }

    /// On squares a cage joins the corner points of its cells. Elsewhere it runs along the edges.
    fn outline(&mut self, cells: &[Place], pen: Pen) -> Outcome {
        const CORNERS: [Position; 4] =
            [Position::BottomLeft, Position::TopLeft, Position::TopRight, Position::BottomRight];
        let (grid, colour) = (&self.scene.grid, pen.colour.map(|_| palette::strong(pen)));
        let inside = distinct(cells.iter().map(|&cell| grid.point(cell)).collect());
        let is_inside = |cell: Point| inside.binary_search(&cell).is_ok();
        let corner = |cell: Point, at: usize| self.page.lattice.number_in(cell, CORNERS[at % 4]);
        let mut segments = Vec::new();
        for &cell in &inside {
            let has = |at: usize| is_inside(cell.toward(way(at), 2));
            for side in 0..4 {
                // Going round clockwise, a side is drawn, or else its end reaches into the next cell.
                if !has(2 * side) {
                    segments.push(corner(cell, side).zip(corner(cell, side + 1)));
                } else if !has(2 * side + 1) || !has(2 * side + 2) {
                    segments.push(
                        corner(cell, side + 1).zip(corner(cell.toward(way(2 * side), 2), side + 2)),
                    );
                }
            }
        }
        if let Some(segments) = segments.into_iter().collect::<Option<Vec<_>>>() {
            let style = if pen.style.dashed { 10 } else { 16 };
            for (one, other) in segments {
                self.put(
                    "cage",
                    &format!("{},{}", one.min(other), one.max(other)),
                    style.into(),
                    colour,
                );
            }
            return self.push("killercages", &inside, palette::strong(pen));
        }
        let limits = cells.iter().flat_map(|&cell| grid.boundary(cell));
        for (edge, _) in
            limits.filter(|(_, beyond)| !beyond.is_some_and(|it| is_inside(grid.point(it))))
        {
            for key in self.page.keys_along(grid, edge)? {
                self.put("lineE", &key, 13.into(), colour);
            }
        }
        Ok(())
    }

    fn text(&mut self, at: Point, position: Position, words: &[String], pen: Pen) -> Outcome {
        let grid = &self.scene.grid;
        if let Some(outward) =
            grid.outward(at).filter(|_| position == Position::Centre && words.len() > 1)
        {
            let steps = |at: usize| {
                if outward.down + outward.right < 0 { words.len() - 1 - at } else { at }
            };
            let mut words = words.iter().enumerate().filter(|(_, word)| !word.is_empty());
            return words.try_for_each(|(index, word)| {
                self.text(
                    at.toward(outward, 2 * steps(index) as i32),
                    position,
                    std::slice::from_ref(word),
                    pen,
                )
            });
        }
        let style = match pen.colour {
            _ if self.dark.contains(&at) => 4,
            Some(Colour::Grey) => 3,
            Some(Colour::Red | Colour::Orange | Colour::Pink) => 10,
            Some(Colour::Blue | Colour::Teal | Colour::Purple) => 9,
            Some(Colour::Green) => 2,
            // This one has a white ground, which hides the lines under it.
            _ if grid.cell_at(at).is_none()
                && self.layer["symbol"][self.page.number(at)?.to_string()].is_null() =>
            {
                5
            }
            _ => 1,
        };
        let aside = self.page.lattice.number_in(at, position).filter(|_| !self.page.is_sheared);
        let (tool, key) = (
            if aside.is_some() { "numberS" } else { "number" },
            aside.map_or_else(|| self.page.number(at), Ok)?.to_string(),
        );
        let earlier = self.layer[tool][&key][0].as_str().map(String::from);
        let words = Vec::from_iter(earlier.iter().chain(words).map(String::as_str));
        let text = words.join(" ");
        if aside.is_some() {
            self.put(tool, &key, json!([text, style]), None);
            return Ok(());
        }
        let arrow = (0..8).find_map(|at| {
            Some((text.strip_suffix(character(Symbol::Arrow, Some(way(SUFFIXES[at])), true))?, at))
        });
        let is_cluster =
            (2..=4).contains(&words.len()) && words.iter().all(|word| word.chars().count() == 1);
        let is_small = pen.style.small
            || position != Position::Centre
            || grid.cell_at(at).is_none() && !grid.is_vertex(at) && grid.outward(at).is_none();
        let (text, mode) = match arrow {
            Some((number, at)) if words.len() == 1 && grid.has(Feature::RightAngles) => {
                (format!("{number}_{at}"), "2")
            }
            _ if is_cluster && !is_small => (words.concat(), "4"),
            _ if text.chars().count() > 3 && (is_small || words.len() > 1) => (text, "5"),
            _ if is_small || words.len() > 1 || grid.is_vertex(at) => (text, "6"),
            _ => (text, "1"),
        };
        self.put(tool, &key, json!([text, style, mode]), None);
        Ok(())
    }

    fn symbol(
        &mut self,
        symbol: Symbol,
        at: Point,
        position: Position,
        toward: Option<Direction>,
        pen: Pen,
    ) -> Outcome {
        let grid = &self.scene.grid;
        let key = self.page.number(at)?.to_string();
        let is_hollow = pen.is_hollow();
        let is_little_killer = symbol == Symbol::Arrow && position == Position::Corner;
        // A point has room for one symbol, so any other is written beside it.
        let is_askew = toward.is_some() && !grid.has(Feature::RightAngles);
        if position != Position::Centre && !is_little_killer
            || !self.layer["symbol"][&key].is_null()
            || is_askew
        {
            let position = if position == Position::Centre && !is_askew {
                Position::TopRight
            } else {
                position
            };
            return self.text(at, position, &[character(symbol, toward, !is_hollow).into()], pen);
        }
        let is_cell = grid.cell_at(at).is_some();
        let size = if pen.style.small {
            "SS"
        } else if is_cell {
            "L"
        } else {
            "M"
        };
        let pointing = way_index(toward.unwrap_or(Direction::UP));
        let (variant, colour) = match pen.colour {
            _ if pen.style.double => (0, None),
            _ if pen.style.dashed => (4, None),
            _ if is_hollow => (if pen.style.thick { 8 } else { 1 }, None),
            Some(Colour::Black) => (2, None),
            Some(Colour::Grey) => (if pen.style.small { 5 } else { 3 }, None),
            _ => {
                (3, Some(if pen.style.small { palette::strong(pen) } else { palette::ground(pen) }))
            }
        };
        let (variant, name) = match symbol {
            Symbol::Circle => (json!(variant), format!("circle_{size}")),
            Symbol::Square if toward.is_some() => (json!(3 + pointing / 2), "battleship_B".into()),
            Symbol::Square => (json!(variant.max(1)), format!("square_{size}")),
            Symbol::Diamond => (json!(variant.max(1)), format!("diamond_{size}")),
            Symbol::Triangle => {
                let way = ["left", "up", "right", "down"][pointing / 2];
                (
                    json!(if pen.colour.is_none() { 2 } else { variant.max(1) }),
                    format!("tri{way}_{}", size.replace('L', "M")),
                )
            }
            Symbol::Star => {
                (json!(if pen.colour == Some(Colour::White) { 1 } else { 2 }), "star".into())
            }
            Symbol::Cross => (json!(4), "ox_B".into()),
            Symbol::Arrow if is_little_killer => (
                Json::from_iter((0..8).map(|it| usize::from(it == pointing))),
                "arrow_eight".into(),
            ),
            Symbol::Arrow if !is_cell && pointing.is_multiple_of(2) => {
                (json!(5 + pointing / 2), "inequality".into())
            }
            Symbol::Arrow if self.dark.contains(&at) => (json!(pointing + 1), "arrow_B_W".into()),
            Symbol::Arrow => (
                json!(pointing + 1),
                if pen.style.small || !is_cell { "arrow_S" } else { "arrow_N_B" }.into(),
            ),
        };
        if matches!(symbol, Symbol::Circle | Symbol::Square | Symbol::Diamond) {
            self.dark.remove(&at);
            self.dark.extend((pen.colour == Some(Colour::Black)).then_some(at));
        }
        // Pale shapes lie under the lines, and the others over them.
        let is_over = is_hollow || !is_cell || pen.colour == Some(Colour::Black);
        self.put("symbol", &key, json!([variant, name, 1 + usize::from(is_over)]), colour);
        Ok(())
    }
}

/// The variant of the triangle that fills a corner.
pub fn half(corner: Direction) -> usize {
    [1, 7, 5, 3].iter().position(|&at| at == way_index(corner)).unwrap_or(0) + 1
}

pub fn diagonal(page: &Page, cell: Point, is_rising: bool) -> Result<String, Diagnostic> {
    let way = way(if is_rising { 3 } else { 5 });
    page.key(cell.toward(way, -1), cell.toward(way, 1))
}
