//! Paints one scene: its ruling, grounds, walls and lines.

use puz_base::ordering::Order;
use puz_language::grid::{Kind, Place};
use puz_language::program::{Colour, PlaceKind, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::{self, Spot};
use super::painter::{Brush, Painter, Plane};
use super::palette;
use crate::scene::{Glyph, Ink, Item, Lattice, Medium, Pen, Point, Scene, WAYS};

const RULING_WIDTH: f32 = 0.025;
const WALL_WIDTH: f32 = 0.075;
const CAGE_INSET: f32 = 0.09;

pub fn paint(scene: &Scene) -> Painter {
    let items = || scene.items.iter().filter(|item| item.pen.medium != Medium::Text);
    let texts = |wanted| {
        items().filter_map(move |item| match item.glyph {
            Glyph::Text { at, position, .. } if position == wanted => Some(at),
            _ => None,
        })
    };
    let mut board = Board {
        scene,
        painter: Painter::default(),
        written: texts(Position::Centre).collect(),
        has_corners: texts(Position::Corner).any(|at| scene.has_cell(at)),
        surfaces: FxHashMap::default(),
        walls: FxHashSet::default(),
        lit_pieces: lit_pieces(scene),
    };
    board.rule();
    // Each sort needs to know what the sorts before it have left under it.
    let rank = |item: &Item| match item.glyph {
        Glyph::Fill(_) | Glyph::Highlight(_) => 0,
        Glyph::Text { .. } | Glyph::Candidates { .. } => 2,
        _ => 1,
    };
    for sort in 0..3 {
        items().filter(|item| rank(item) == sort).for_each(|item| board.add(item));
    }
    board.painter
}

/// The pieces that are highlighted all over in one colour, by the centres of their cells.
fn lit_pieces(scene: &Scene) -> FxHashMap<Point, &[Place]> {
    let colours = FxHashMap::from_iter(scene.items.iter().filter_map(|item| match item.glyph {
        Glyph::Highlight(place) => Some((place, item.pen.colour)),
        _ => None,
    }));
    let mut lit = FxHashMap::default();
    for piece in &scene.pieces {
        if piece
            .iter()
            .all(|cell| colours.contains_key(cell) && colours.get(cell) == colours.get(&piece[0]))
        {
            lit.extend(piece.iter().map(|&cell| (scene.grid.point(cell), &piece[..])));
        }
    }
    lit
}

pub struct Board<'a> {
    pub scene: &'a Scene,
    pub painter: Painter,
    /// The points that have a text in their middle.
    pub written: FxHashSet<Point>,
    /// Whether any cell has a text in its corner, for which all make room.
    pub has_corners: bool,
    surfaces: FxHashMap<Point, Surface>,
    walls: FxHashSet<Place>,
    lit_pieces: FxHashMap<Point, &'a [Place]>,
}

/// What there is to write on at a point.
#[derive(Clone, Copy)]
pub struct Surface {
    pub colour: &'static str,
    /// Whether the whole cell is, so that a black shape wouldn't show.
    pub is_black: bool,
    /// How wide a text may be, if a shape surrounds it.
    pub room: Option<f32>,
    /// Whether a line that was found runs through it.
    pub is_crossed: bool,
}

impl Board<'_> {
    pub fn spot(&self, point: Point) -> Spot {
        geometry::spot(self.scene, point)
    }

    pub fn surface(&mut self, point: Point) -> &mut Surface {
        let paper =
            Surface { colour: palette::PAPER, is_black: false, room: None, is_crossed: false };
        self.surfaces.entry(point).or_insert(paper)
    }

    /// The pen's colour, or white where that wouldn't show.
    pub fn colour_at(&mut self, point: Point, pen: Pen) -> &'static str {
        let is_plain = matches!(pen.colour, None | Some(Colour::Black));
        if is_plain && palette::is_dark(self.surface(point).colour) {
            palette::PAPER
        } else {
            palette::strong(pen)
        }
    }

    /// Where a wall runs: along an edge, or on a graph straight across a link.
    fn walls(&self, place: Place) -> Vec<Vec<Spot>> {
        let grid = &self.scene.grid;
        let strokes = |place| {
            grid.strokes(place)
                .into_iter()
                .map(|it| it.into_iter().map(|it| self.spot(it)).collect())
        };
        match grid.edge_under(place) {
            _ if self.scene.lattice == Lattice::Hexagons => vec![self.zigzag(grid.point(place))],
            Some(edge) => strokes(edge).collect(),
            None => {
                let across = |ends: Vec<Spot>| {
                    let (middle, aside) =
                        ((ends[0] + ends[1]) * 0.5, (ends[1] - ends[0]).unit().turned() * 0.2);
                    vec![middle - aside, middle + aside]
                };
                strokes(place).map(across).collect()
            }
        }
    }

    /// The two sides of a hexagon that face the way of an edge.
    fn zigzag(&self, edge: Point) -> Vec<Spot> {
        let facing =
            WAYS.iter().position(|&way| self.scene.has_cell(edge.toward(way, -1))).unwrap_or(0);
        let corners = geometry::cell_shape(self.scene, edge.toward(WAYS[facing], -1));
        corners.into_iter().cycle().skip([5, 0, 2, 3][facing]).take(3).collect()
    }

    fn rule(&mut self) {
        let (scene, grid, lattice) = (self.scene, &self.scene.grid, self.scene.lattice);
        let is_graph = grid.kind == Kind::Graph;
        let is_ruled = matches!(lattice, Lattice::Lines | Lattice::Dashes);
        let quiet = Brush::stroke(palette::QUIET, 1.5 * RULING_WIDTH);
        for cell in scene.cells() {
            let corners = geometry::cell_shape(scene, grid.point(cell));
            corners.iter().for_each(|&corner| self.painter.reserve(corner, 0.0, 0.0));
            if lattice == Lattice::Hexagons || is_graph && is_ruled {
                self.painter.polygon(Plane::Ruling, quiet, &corners);
            }
        }
        // Dots alone don't show which corners are joined, unless the cells are squares.
        let needs_guides = lattice == Lattice::Dots && !matches!(grid.kind, Kind::Squares(_));
        let guides = scene.frame().filter(|_| needs_guides);
        for limit in scene.rulings().chain(guides).filter(|_| is_ruled || needs_guides) {
            let is_dashed = lattice != Lattice::Lines || grid.is_seam(limit);
            let thin = Brush::stroke(palette::RULING, RULING_WIDTH).square().dashed(is_dashed);
            for stroke in grid.strokes(limit) {
                let [from, to] = [stroke[0], stroke[1]].map(|end| self.spot(end));
                let gap = (to - from).unit() * if is_graph { geometry::NODE_RADIUS } else { 0.0 };
                self.painter.line(
                    Plane::Ruling,
                    if is_graph { quiet } else { thin },
                    &[from + gap, to - gap],
                );
            }
        }
        if lattice == Lattice::Dots {
            let mut vertices = Vec::from_iter(scene.cells().flat_map(|cell| grid.corners(cell)));
            vertices.order_by(Ord::cmp);
            vertices.dedup();
            for vertex in vertices {
                self.painter.circle(
                    Plane::Symbols,
                    Brush::fill(palette::INK),
                    self.spot(vertex),
                    0.06,
                );
            }
        }
        if is_ruled && !is_graph {
            scene.frame().for_each(|edge| self.wall(edge, Pen::default()));
        }
    }

    fn wall(&mut self, place: Place, pen: Pen) {
        // The setter's walls and the frame keep their look when an answer's walls run along them.
        if self.walls.insert(Place { kind: PlaceKind::Edge, ..place }) || pen.colour.is_some() {
            let width = WALL_WIDTH * if pen.style.thick { 1.6 } else { 1.0 };
            let round = self.scene.lattice == Lattice::Hexagons
                || !matches!(self.scene.grid.kind, Kind::Squares(_));
            let brush = Brush { round, ..Brush::stroke(palette::strong(pen), width) }
                .dashed(pen.style.dashed);
            let plane = if pen.ink == Ink::Given { Plane::Walls } else { Plane::Outlines };
            self.walls(place).iter().for_each(|wall| self.painter.line(plane, brush, wall));
        }
    }

    fn add(&mut self, &Item { ref glyph, pen }: &Item) {
        match *glyph {
            Glyph::Text { at, position, ref words } => self.text(at, position, words, pen),
            Glyph::Candidates { cell, ref words } => self.candidates(cell, words, pen),
            Glyph::Symbol { symbol, at, position, toward } => {
                self.symbol(symbol, at, position, toward, pen)
            }
            Glyph::Line { ref through, headed } => self.line(through, headed, pen),
            Glyph::Wall(edge) => self.wall(edge, pen),
            Glyph::Highlight(place) => self.highlight(self.scene.grid.point(place), pen),
            Glyph::Fill(cell) => {
                let colour = palette::ground(pen);
                let surface = self.surface(cell);
                (surface.colour, surface.is_black) = (colour, colour == palette::INK);
                self.painter.polygon(
                    Plane::Ground,
                    Brush::fill(colour),
                    &geometry::cell_shape(self.scene, cell),
                );
            }
            Glyph::Half { cell, corner } => {
                let (centre, way) = (self.spot(cell), self.scene.grid.heading(corner) * 0.5);
                let corners = [centre - way.turned(), centre + way, centre + way.turned()];
                self.painter.polygon(Plane::Ground, Brush::fill(palette::ground(pen)), &corners);
            }
            Glyph::Diagonal { cell, rising } => {
                let (centre, way) =
                    (self.spot(cell), Spot { x: 0.5, y: if rising { -0.5 } else { 0.5 } });
                let is_bold = pen.ink == Ink::Found || pen.style.thick;
                let (plane, width) =
                    if is_bold { (Plane::Lines, 0.09) } else { (Plane::Ruling, 0.03) };
                let brush =
                    Brush::stroke(self.colour_at(cell, pen), width).dashed(pen.style.dashed);
                self.painter.line(plane, brush, &[centre - way, centre + way]);
            }
            Glyph::Outline(ref cells) => {
                let width = if pen.style.thick { 0.07 } else { 0.028 };
                let brush = Brush::stroke(palette::strong(pen), width).dashed(pen.style.dashed);
                for line in geometry::outlines(self.scene, cells, CAGE_INSET) {
                    self.painter.polygon(Plane::Outlines, brush, &line);
                }
            }
        }
    }

    /// Lies over the ground, whatever that is, and under all else.
    fn highlight(&mut self, point: Point, pen: Pen) {
        let (colour, centre) = (palette::ground(pen), self.spot(point));
        if self.scene.grid.is_vertex(point) {
            self.painter.circle(Plane::Highlight, Brush::fill(colour), centre, 0.3);
        } else if !self.scene.is_centre(point) {
            self.painter.circle(Plane::Highlight, Brush::fill(colour), centre, 0.27);
        } else if self.surface(point).colour == palette::PAPER {
            self.surface(point).colour = colour;
            self.painter.polygon(
                Plane::Highlight,
                Brush::fill(colour),
                &geometry::cell_shape(self.scene, point),
            );
        } else if let Some(&piece) = self.lit_pieces.get(&point) {
            // A ring in each cell would cut the piece up.
            if point == self.scene.grid.point(piece[0]) {
                for ring in geometry::outlines(self.scene, piece, 0.08) {
                    self.painter.polygon(Plane::Highlight, Brush::stroke(colour, 0.12), &ring);
                }
            }
        } else {
            let corners = geometry::cell_shape(self.scene, point).into_iter();
            let inside = Vec::from_iter(corners.map(|corner| centre + (corner - centre) * 0.84));
            self.painter.polygon(Plane::Highlight, Brush::stroke(colour, 0.12), &inside);
        }
    }

    fn line(&mut self, through: &[Point], headed: bool, pen: Pen) {
        let mut spots: Vec<_> = through.iter().map(|&point| self.spot(point)).collect();
        // A mark's line lies under the digits, so it is wide and pale, or else thin and grey.
        let pale = Pen { colour: pen.colour.or(Some(Colour::Grey)), ..pen };
        let (plane, mut brush) = match (pen.ink, pen.style.thick, pen.style.small || headed) {
            (Ink::Given, true, _) => (Plane::Underlay, Brush::stroke(palette::ground(pale), 0.3)),
            (Ink::Given, false, true) => {
                (Plane::Outlines, Brush::stroke(palette::strong(pale), 0.04))
            }
            (Ink::Given, ..) if pen.colour == Some(Colour::Black) => {
                (Plane::Lines, Brush::stroke(palette::INK, 0.1))
            }
            (Ink::Given, ..) => (Plane::Underlay, Brush::stroke(palette::ground(pale), 0.16)),
            (_, true, _) if pen.colour.is_some() => {
                (Plane::Outlines, Brush::stroke(palette::strong(pen), 0.2))
            }
            (_, true, _) => (Plane::Underlay, Brush::stroke(palette::ground(pen), 0.64)),
            (_, false, thin) => {
                (Plane::Lines, Brush::stroke(palette::strong(pen), if thin { 0.06 } else { 0.11 }))
            }
        };
        // Where two coloured lines overlap, both must show.
        brush.translucent =
            plane == Plane::Underlay && pen.mark.is_some() && pale.colour != Some(Colour::Grey);
        if plane == Plane::Lines {
            through.iter().for_each(|&point| self.surface(point).is_crossed = true);
        }
        if pen.style.double {
            brush.width = brush.width.min(0.06);
            for ends in spots.windows(2) {
                let aside = (ends[1] - ends[0]).unit().turned() * 0.1;
                self.painter.line(plane, brush, &[ends[0] + aside, ends[1] + aside]);
                self.painter.line(plane, brush, &[ends[0] - aside, ends[1] - aside]);
            }
            return;
        }
        if let (true, [.., before, tip]) = (headed, &mut spots[..]) {
            let way = (*tip - *before).unit();
            *tip = *tip + way * 0.12;
            self.arrow_head(plane, brush, *tip, way, 0.19);
        }
        self.painter.line(plane, brush.dashed(pen.style.dashed), &spots);
    }

    pub fn arrow_head(&mut self, plane: Plane, brush: Brush, tip: Spot, way: Spot, length: f32) {
        let (back, aside) = (tip - way * length, way.turned() * length * 0.8);
        self.painter.line(plane, brush, &[back + aside, tip, back - aside]);
    }
}
