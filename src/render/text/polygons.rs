//! Lays a scene of hexagons, triangles or any other cells out on a canvas, stroke by stroke.

use std::collections::BTreeMap;

use puz_base::ordering::Order;
use puz_language::grid::{self, Kind, Place};
use puz_language::program::{Colour, PlaceKind};
use rustc_hash::FxHashSet;

use super::TextStyle;
use super::canvas::{Canvas, width};
use super::spot::{Spot, colour_of, point_of};
use crate::scene::{Glyph, Ink, Item, Lattice, Point, Scene, border};

/// The widest text that a cell has room for before the board is stretched.
const ROOM: usize = 3;

/// Where two meet, the later hides the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Dotted,
    Solid,
    /// A line through cells, where a solid one would look like a wall.
    Starred,
    Double,
}

struct Board<'a> {
    scene: &'a Scene,
    unicode: bool,
    strokes: Vec<(Weight, [Point; 2], Option<Colour>)>,
    spots: BTreeMap<Point, Spot>,
}

/// Where the points of a board fall on the canvas.
struct Layout<'a> {
    scene: &'a Scene,
    origin: grid::Spot,
    stretch: f32,
}

pub fn draw(scene: &Scene, style: TextStyle) -> (Canvas, Vec<u32>) {
    let mut board =
        Board { scene, unicode: style.unicode, strokes: Vec::new(), spots: BTreeMap::new() };
    let is_ruled = matches!(scene.lattice, Lattice::Lines | Lattice::Dashes);
    let (grey, kind) = (Some(Colour::Grey), scene.grid.kind);
    // Hexagons are plain to see from their centres, and dots would hide a line that was found.
    let has_lines = scene
        .items
        .iter()
        .any(|item| matches!(item.glyph, Glyph::Line { .. }) && item.pen.ink == Ink::Found);
    if kind != Kind::Hexagons
        && scene.lattice != Lattice::Blank
        && (!has_lines || kind == Kind::Graph)
    {
        let weight = if kind == Kind::Bricks && is_ruled { Weight::Solid } else { Weight::Dotted };
        scene.rulings().chain(scene.frame()).for_each(|limit| board.along(limit, weight, grey));
    }
    if is_ruled && kind != Kind::Graph {
        scene.frame().for_each(|edge| board.along(edge, Weight::Solid, None));
    }
    let undrawn = super::add_items(scene, &mut |item| board.add(item));
    (board.paint(), undrawn)
}

impl Board<'_> {
    fn along(&mut self, place: Place, weight: Weight, colour: Option<Colour>) {
        let strokes = self.scene.grid.strokes(place).into_iter();
        self.strokes.extend(strokes.map(|ends| (weight, [ends[0], ends[1]], colour)));
    }

    fn wall(&mut self, place: Place, weight: Weight, colour: Option<Colour>) {
        match self.scene.grid.edge_under(place) {
            Some(edge) => self.along(edge, weight, colour),
            None => self.spots.entry(self.scene.grid.point(place)).or_default().shape = Some("x"),
        }
    }

    /// Says whether the item can be read off the result.
    fn add(&mut self, item: &Item) -> bool {
        let (scene, colour) = (self.scene, colour_of(item.pen));
        match &item.glyph {
            &Glyph::Wall(place) => {
                let is_ruled = scene.grid.kind == Kind::Bricks;
                self.wall(place, if is_ruled { Weight::Double } else { Weight::Solid }, colour);
                return item.pen.colour.is_none();
            }
            // A mark's outline would be lost among the other strokes, so the mark is listed instead.
            Glyph::Outline(cells) if item.pen.mark.is_none() => {
                let edges = border(&scene.grid, cells).into_iter();
                edges.for_each(|edge| self.wall(edge, Weight::Solid, colour));
            }
            Glyph::Line { through, .. } => {
                let is_plain = !scene.is_centre(through[0]) || scene.grid.kind == Kind::Hexagons;
                let weight = match item.pen.style.double {
                    true => Weight::Double,
                    false if is_plain => Weight::Solid,
                    false => Weight::Starred,
                };
                self.strokes.extend(through.windows(2).map(|it| (weight, [it[0], it[1]], colour)));
            }
            &Glyph::Highlight(place) => {
                for point in super::highlighted(scene, place) {
                    self.spots.entry(point).or_default().highlight = item.pen.colour;
                }
            }
            glyph => {
                let Some(point) = point_of(glyph) else { return false };
                return self.spots.entry(point).or_default().add(
                    item,
                    scene.is_centre(point),
                    self.unicode,
                );
            }
        }
        false
    }

    fn paint(mut self) -> Canvas {
        let (scene, grid) = (self.scene, &self.scene.grid);
        let texts =
            Vec::from_iter(self.spots.iter().map(|(&point, spot)| (point, text(spot), spot)));
        let widest = texts.iter().map(|(_, text, _)| width(text)).max().unwrap_or(0);
        // Two clues may stand in one notch of the rim.
        let has_sides = grid
            .all(PlaceKind::Side)
            .into_iter()
            .any(|it| self.spots.contains_key(&grid.point(it)));
        let stretch = (widest + 1).div_ceil(ROOM + 1).max(1 + usize::from(has_sides)) as f32;
        let corners =
            scene.cells().flat_map(|cell| grid.corners(cell).into_iter().chain([grid.point(cell)]));
        let ends = self.strokes.iter().flat_map(|stroke| stroke.1);
        let spots =
            corners.chain(ends).chain(self.spots.keys().copied()).map(|it| grid.text_spot(it));
        let least = spots
            .reduce(|a, b| grid::Spot { x: a.x.min(b.x), y: a.y.min(b.y) })
            .unwrap_or_default();
        let origin = grid::Spot { x: least.x.round() - 1.0, y: least.y.round() };
        let layout = Layout { scene, origin, stretch };

        let mut canvas = Canvas::default();
        let vertices = scene.cells().flat_map(|cell| grid.corners(cell));
        for (row, column) in
            vertices.filter(|_| grid.kind != Kind::Hexagons).map(|it| layout.position(it))
        {
            canvas.set(row, column, if self.unicode { '·' } else { '.' }, Some(Colour::Grey));
        }
        self.strokes.order_by_key(|stroke| stroke.0);
        for &(weight, ends, colour) in &self.strokes {
            layout.stroke(&mut canvas, ends, weight, colour, self.unicode);
        }
        let dot = match (grid.kind, self.unicode) {
            (Kind::Graph, _) => Some('o'),
            (Kind::Hexagons, unicode) => Some(if unicode { '·' } else { '.' }),
            _ => None,
        };
        let is_crossed = FxHashSet::from_iter(
            self.strokes.iter().filter(|it| it.0 != Weight::Dotted).flat_map(|it| it.1),
        );
        for (centre, dot) in scene.cells().filter_map(|cell| Some((grid.point(cell), dot?))) {
            let (row, column) = layout.position(centre);
            if !is_crossed.contains(&centre) {
                canvas.set(row, column, dot, Some(Colour::Grey));
            }
        }
        for (point, text, spot) in texts {
            let (row, column) = layout.position(point);
            canvas.put(
                row,
                column.saturating_sub(width(&text).saturating_sub(1) / 2),
                &text,
                spot.highlight.or(spot.colour),
            );
        }
        canvas
    }
}

/// All that stands at a point, on one line.
fn text(spot: &Spot) -> String {
    let core = spot.core([0, 1].map(|side| width(&spot.flanks[side])));
    let core = if spot.corner.is_empty() { core } else { format!("{}:{core}", spot.corner) };
    let ground = spot.ground.map(String::from).unwrap_or_default();
    match (spot.highlight, spot.brackets.filter(|_| !spot.words.is_empty())) {
        (Some(_), _) if core.is_empty() => format!("[{ground:1}]"),
        (Some(_), _) => format!("[{ground}{core}]"),
        (_, Some([open, close])) => format!("{open}{core}{close}"),
        _ if core.is_empty() => ground.repeat(ROOM),
        _ => format!("{ground}{core}{ground}"),
    }
}

impl Layout<'_> {
    fn spot(&self, point: Point) -> grid::Spot {
        let spot = self.scene.grid.text_spot(point) - self.origin;
        grid::Spot { x: spot.x * self.stretch, ..spot }
    }

    fn position(&self, point: Point) -> (usize, usize) {
        (self.spot(point).y.round() as usize, self.spot(point).x.round() as usize)
    }

    /// A character in each line between the ends, or in each column if the stroke is nearly level.
    fn stroke(
        &self,
        canvas: &mut Canvas,
        ends: [Point; 2],
        weight: Weight,
        colour: Option<Colour>,
        unicode: bool,
    ) {
        let [from, to] = ends.map(|end| self.spot(end));
        let by = to - from;
        let is_level = by.x.abs() > 5.0 * self.stretch * by.y.abs();
        let slope = match by.x * by.y {
            _ if is_level => 0,
            _ if by.x.abs() < 0.5 * by.y.abs() => 1,
            product => 2 + usize::from(product > 0.0),
        };
        let characters = match (weight, unicode) {
            (Weight::Dotted, _) => [if unicode { '·' } else { '.' }; 4],
            (Weight::Starred, _) => ['*'; 4],
            (Weight::Double, _) => ['=', 'H', '%', '%'],
            (Weight::Solid, false) => ['-', '|', '/', '\\'],
            (Weight::Solid, true) => ['─', '│', '╱', '╲'],
        };
        // Stars may lie side by side, which slashes can't.
        let is_level = is_level || weight == Weight::Starred && by.x.abs() > 2.0 * by.y.abs();
        let (start, length) = if is_level { (from.x, by.x) } else { (from.y, by.y) };
        let (low, high) = (start.min(start + length), start.max(start + length));
        for step in (low + 1.01).floor() as usize..(high + 0.99) as usize {
            let at = from + by * ((step as f32 - start) / length);
            if weight != Weight::Dotted || !is_level || step % 2 == 1 {
                canvas.set(at.y.round() as usize, at.x.round() as usize, characters[slope], colour);
            }
        }
        // A hexagon's vertices fall between two lines of text.
        let (grid, joint) = (&self.scene.grid, if weight == Weight::Starred { '*' } else { '+' });
        for end in
            ends.into_iter().filter(|&end| grid.kind != Kind::Hexagons || !grid.is_vertex(end))
        {
            let (row, column) = self.position(end);
            match weight {
                Weight::Dotted if grid.kind == Kind::Graph => {}
                Weight::Dotted => canvas.set(row, column, characters[0], colour),
                _ => canvas.set(row, column, joint, colour),
            }
        }
    }
}
