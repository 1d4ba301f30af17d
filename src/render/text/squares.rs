//! Lays a scene of squares out on a canvas: strokes first, and what is written over them.

use std::collections::BTreeMap;

use puz_language::board::{Direction, Place};
use puz_language::program::Colour;
use rustc_hash::FxHashSet;

use super::TextStyle;
use super::canvas::{Canvas, width};
use super::spot::{Spot, colour_of, point_of};
use crate::scene::{Glyph, Ink, Item, Lattice, Point, Scene, WAYS, border};

/// Where two meet, the later hides the earlier.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stroke {
    #[default]
    None,
    Dotted,
    Wall,
    Line,
    Double,
}

/// The strokes that leave one point.
#[derive(Clone, Copy, Default)]
struct Joint {
    stroke: Stroke,
    /// A bit for each of `WAYS`.
    ways: usize,
    colour: Option<Colour>,
}

const UPWARD: usize = 1;
const RIGHTWARD: usize = 2;
const DOWNWARD: usize = 4;
const LEFTWARD: usize = 8;
const ACROSS: usize = LEFTWARD | RIGHTWARD;

pub fn draw(scene: &Scene, style: TextStyle) -> (Canvas, Vec<u32>) {
    let mut board = Board {
        scene,
        unicode: style.unicode,
        joints: vec![Joint::default(); (2 * scene.grid.height + 1) * (2 * scene.grid.width + 1)],
        frame: FxHashSet::default(),
        spots: BTreeMap::new(),
        slashes: Vec::new(),
    };
    if matches!(scene.lattice, Lattice::Lines | Lattice::Dashes) {
        for edge in scene.frame() {
            board.along_edge(edge, Stroke::Wall, None);
            board.frame.insert(scene.grid.point(edge));
        }
        let seams = scene.rulings().filter(|&edge| scene.grid.is_seam(edge));
        seams.for_each(|edge| board.along_edge(edge, Stroke::Dotted, Some(Colour::Grey)));
    }
    let undrawn = super::add_items(scene, &mut |item| board.add(item));
    (board.paint(), undrawn)
}

struct Board<'a> {
    scene: &'a Scene,
    unicode: bool,
    joints: Vec<Joint>,
    /// The middles of the edges that the frame runs along.
    frame: FxHashSet<Point>,
    spots: BTreeMap<Point, Spot>,
    /// Where a slanting line passes, and whether it rises.
    slashes: Vec<(Point, bool, Option<Colour>)>,
}

/// Where the points of a board fall on the canvas.
struct Layout {
    /// Of a cell, with its two spaces.
    cell: usize,
    flanks: [usize; 2],
    top: usize,
    left: usize,
}

impl Layout {
    fn row(&self, point: Point) -> usize {
        self.top.saturating_add_signed(point.y as isize)
    }

    /// The first column of a point, and how many it has.
    fn columns(&self, point: Point) -> (usize, usize) {
        let start = self.left + point.x.max(0) as usize / 2 * (self.cell + 1);
        if point.x & 1 == 1 { (start + 1, self.cell) } else { (start, 1) }
    }

    fn centre(&self, point: Point) -> usize {
        let (start, length) = self.columns(point);
        start + length / 2
    }

    /// The first column of a text that is centred on a point, a half column to the right if need be.
    fn start(&self, point: Point, text: &str) -> usize {
        let (start, length) = self.columns(point);
        (2 * start + length + 1).saturating_sub(width(text)) / 2
    }
}

impl Board<'_> {
    /// Says whether the item can be read off the result.
    fn add(&mut self, item: &Item) -> bool {
        let colour = colour_of(item.pen);
        match &item.glyph {
            Glyph::Wall(edge) => {
                self.along_edge(*edge, Stroke::Wall, colour);
                return item.pen.colour.is_none();
            }
            Glyph::Outline(cells) => {
                let stroke = if item.pen.ink == Ink::Given { Stroke::Dotted } else { Stroke::Wall };
                border(&self.scene.grid, cells)
                    .into_iter()
                    .for_each(|edge| self.along_edge(edge, stroke, colour.or(Some(Colour::Grey))));
            }
            Glyph::Line { through, .. } if self.scene.lattice != Lattice::Hexagons => {
                let stroke = if item.pen.style.double { Stroke::Double } else { Stroke::Line };
                through.windows(2).for_each(|ends| self.segment(ends[0], ends[1], stroke, colour));
            }
            &Glyph::Highlight(place) => {
                for point in super::highlighted(self.scene, place) {
                    self.spots.entry(point).or_default().highlight = item.pen.colour;
                }
            }
            glyph => {
                let (bottom, right) =
                    (2 * self.scene.grid.height as i32, 2 * self.scene.grid.width as i32);
                let fits = |at: &Point| {
                    (-1..=bottom + 1).contains(&at.y) && (-1..=right + 1).contains(&at.x)
                };
                let Some(point) = point_of(glyph).filter(fits) else { return false };
                let inside = self.index(point).is_some();
                let legible =
                    self.spots.entry(point).or_default().add(item, is_centre(point), self.unicode);
                return legible && (inside || matches!(glyph, Glyph::Text { .. }));
            }
        }
        false
    }

    fn index(&self, point: Point) -> Option<usize> {
        let (y, x, across) = (point.y as usize, point.x as usize, 2 * self.scene.grid.width + 1);
        (y <= 2 * self.scene.grid.height && x < across).then(|| y * across + x)
    }

    fn along_edge(&mut self, edge: Place, stroke: Stroke, colour: Option<Colour>) {
        let edge =
            self.scene.grid.edge_under(edge).filter(|_| self.scene.lattice != Lattice::Hexagons);
        for ends in edge.into_iter().flat_map(|edge| self.scene.grid.strokes(edge)) {
            self.segment(ends[0], ends[1], stroke, colour);
        }
    }

    fn segment(&mut self, from: Point, to: Point, stroke: Stroke, colour: Option<Colour>) {
        let (down, right) = (to.y - from.y, to.x - from.x);
        let way = Direction { down: down.signum(), right: right.signum() };
        let steps = down.abs().max(right.abs());
        let Some(forward) = WAYS.iter().position(|&other| other == way) else {
            if down.abs() == right.abs() {
                // A stroke that stops at a seam has no point between its ends.
                let passed = (1..steps.max(2))
                    .map(|step| from.toward(way, step))
                    .map(|point| if steps == 1 && is_centre(point) { from } else { point })
                    .filter(|&point| self.index(point).is_some());
                let slashes: Vec<_> = passed.map(|point| (point, down != right, colour)).collect();
                self.slashes.extend(slashes);
            }
            return;
        };
        for step in 0..steps {
            for (end, leaving) in [(step, forward), (step + 1, (forward + 2) % 4)] {
                let Some(index) = self.index(from.toward(way, end)) else { continue };
                let joint = &mut self.joints[index];
                if stroke > joint.stroke {
                    *joint = Joint { stroke, ways: 0, colour };
                }
                if stroke == joint.stroke
                    || joint.stroke == Stroke::Double && stroke == Stroke::Line
                {
                    joint.ways |= 1 << leaving;
                }
            }
        }
    }

    fn layout(&self) -> Layout {
        let flank = |side: usize| {
            self.spots.values().map(|spot| width(&spot.flanks[side])).max().unwrap_or(0)
        };
        let mut layout = Layout { cell: 3, flanks: [flank(0), flank(1)], top: 0, left: 0 };
        for (point, spot) in &self.spots {
            let beside = point.x < 0 || point.x > 2 * self.scene.grid.width as i32;
            let needs = match (beside, self.index(*point)) {
                (true, _) => 0,
                (false, None) => spot.words.iter().map(|word| width(word)).max().unwrap_or(0),
                (false, Some(_)) if point.x & 1 == 1 => spot.width(layout.flanks),
                (false, Some(_)) => spot.width(layout.flanks).saturating_sub(2),
            };
            layout.cell = layout.cell.max(needs + 2);
            if point.y < 0 {
                layout.top = layout.top.max(if beside { 1 } else { spot.words.len().max(1) });
            }
            match point.x {
                -1 => layout.left = layout.left.max(width(&margin_text(spot)) + 1),
                0 => layout.left = layout.left.max(spot.width(layout.flanks) / 2),
                _ => {}
            }
        }
        layout
    }

    fn paint(&self) -> Canvas {
        let (layout, scene) = (self.layout(), self.scene);
        let mut canvas = Canvas::default();
        let dot = if self.unicode { '·' } else { '.' };
        for cell in scene.cells() {
            let centre = [scene.grid.point(cell)];
            let corners = scene.grid.corners(cell);
            for &point in if scene.lattice == Lattice::Dots { &corners[..] } else { &centre } {
                canvas.set(layout.row(point), layout.centre(point), dot, Some(Colour::Grey));
            }
        }
        self.paint_strokes(&mut canvas, &layout);
        for (&point, spot) in &self.spots {
            match self.index(point) {
                Some(_) => paint_spot(&mut canvas, &layout, point, spot),
                None => self.paint_outside(&mut canvas, &layout, point, spot),
            }
        }
        if scene.lattice == Lattice::Hexagons {
            canvas.shear(layout.cell.div_ceil(2));
        }
        canvas
    }

    fn paint_strokes(&self, canvas: &mut Canvas, layout: &Layout) {
        let across = 2 * self.scene.grid.width + 1;
        let points =
            (0..).map(|index| Point { y: (index / across) as i32, x: (index % across) as i32 });
        let strokes =
            || points.clone().zip(&self.joints).filter(|(_, joint)| joint.stroke != Stroke::None);
        let is_inner = |edge: Point| {
            WAYS.iter().filter(|&&way| self.scene.has_cell(edge.toward(way, 1))).count() == 2
        };
        // Among walls, a line that was found must not look like one more of them.
        let starred =
            !self.unicode
                && strokes().any(|(point, joint)| joint.stroke == Stroke::Wall && is_inner(point))
                && self.scene.items.iter().any(|item| {
                    matches!(item.glyph, Glyph::Line { .. }) && item.pen.ink == Ink::Found
                });
        for (point, joint) in strokes() {
            let set = match (joint.stroke, self.unicode) {
                (Stroke::Dotted, false) => " :..::.:...:.:.:",
                (Stroke::Dotted, true) => " ┆╌·┆┆··╌·╌·····",
                (Stroke::Line, _) if starred => " ***************",
                (Stroke::Double, false) => " H=+HH++=+=+++++",
                (Stroke::Double, true) => " ║═╚║║╔╠═╝═╩╗╣╦╬",
                (Stroke::Line, true) => " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋",
                (_, true) => " ╵╶└╷│┌├╴┘─┴┐┤┬┼",
                (_, false) => " +++++++++++++++",
            };
            let character = |ways: usize| match (set.chars().nth(ways), ways) {
                (Some('+'), 5) => '|',
                (Some('+'), ACROSS) => '-',
                (character, _) => character.unwrap_or(' '),
            };
            let (row, (start, length), centre) =
                (layout.row(point), layout.columns(point), layout.centre(point));
            for column in start..start + length {
                let ways = match column.cmp(&centre) {
                    std::cmp::Ordering::Equal => joint.ways,
                    std::cmp::Ordering::Less if joint.ways & LEFTWARD != 0 => ACROSS,
                    std::cmp::Ordering::Greater if joint.ways & RIGHTWARD != 0 => ACROSS,
                    _ => continue,
                };
                canvas.set(row, column, character(ways), joint.colour);
            }
            if joint.stroke > Stroke::Wall && self.frame.contains(&point) {
                self.mend_frame(canvas, layout, point, joint);
            }
        }
        let crossings = FxHashSet::from_iter(self.slashes.iter().map(|slash| (slash.0, slash.1)));
        for &(point, rising, colour) in &self.slashes {
            let is_crossed = crossings.contains(&(point, !rising));
            let slashes = if self.unicode { ['╲', '╱', '╳'] } else { ['\\', '/', 'X'] };
            let slash = slashes[if is_crossed { 2 } else { usize::from(rising) }];
            canvas.set(layout.row(point), layout.centre(point), slash, colour);
        }
    }

    /// A line that leaves the board takes the joint from the frame, which still runs up to it.
    fn mend_frame(&self, canvas: &mut Canvas, layout: &Layout, point: Point, joint: &Joint) {
        let is_level = point.x & 1 == 1;
        let along = if is_level { ACROSS } else { UPWARD | DOWNWARD };
        if joint.ways & along != 0 {
            return;
        }
        let (row, (start, length), centre) =
            (layout.row(point), layout.columns(point), layout.centre(point));
        for column in (start..start + length).filter(|&column| column != centre) {
            canvas.set(row, column, if self.unicode { '─' } else { '-' }, None);
        }
        let crossing = match joint.ways {
            UPWARD => '┸',
            DOWNWARD => '┰',
            LEFTWARD => '┥',
            RIGHTWARD => '┝',
            ACROSS => '┿',
            _ => '╂',
        };
        if self.unicode && joint.stroke == Stroke::Line {
            canvas.set(row, centre, crossing, joint.colour);
        }
    }

    /// Words stack above and below the board, and run along a row beside it.
    fn paint_outside(&self, canvas: &mut Canvas, layout: &Layout, point: Point, spot: &Spot) {
        let (row, colour) = (layout.row(point), spot.highlight.or(spot.colour));
        let text = margin_text(spot);
        if point.x < 0 {
            canvas.put(row, layout.left - 1 - width(&text), &text, colour);
        } else if point.x > 2 * self.scene.grid.width as i32 {
            canvas.put(row, layout.columns(point).0 + 1, &text, colour);
        } else if spot.words.len() < 2 {
            canvas.put(row, layout.start(point, &text), &text, colour);
        } else {
            let top = if point.y < 0 { row + 1 - spot.words.len() } else { row };
            for (word, row) in spot.words.iter().zip(top..) {
                canvas.put(row, layout.start(point, word), word, colour);
            }
        }
    }
}

fn is_centre(point: Point) -> bool {
    point.y & point.x & 1 == 1
}

fn margin_text(spot: &Spot) -> String {
    let text = if spot.words.is_empty() {
        spot.shape.unwrap_or_default().into()
    } else {
        spot.words.join(" ")
    };
    if spot.highlight.is_some() { format!("[{text}]") } else { text }
}

fn paint_spot(canvas: &mut Canvas, layout: &Layout, point: Point, spot: &Spot) {
    let (row, (start, length)) = (layout.row(point), layout.columns(point));
    let core = spot.core(layout.flanks);
    // The ground would hide which side of a split cell a total is on.
    if let Some(ground) = spot.ground.filter(|_| !spot.has_flanks()) {
        (start..start + length).for_each(|column| canvas.set(row, column, ground, spot.colour));
    }
    let first = layout.start(point, &core);
    canvas.put(row, first, &core, spot.highlight.or(spot.colour));
    if let Some([open, close]) =
        spot.brackets.filter(|_| !spot.words.is_empty() && is_centre(point))
    {
        canvas.set(row, first - 1, open, None);
        canvas.set(row, first + width(&core), close, None);
    }
    canvas.put(row.saturating_sub(1), start, &spot.corner, None);
    if spot.highlight.is_some() && is_centre(point) {
        canvas.set(row, start, '[', spot.highlight);
        canvas.set(row, start + length - 1, ']', spot.highlight);
    } else if spot.highlight.is_some() {
        canvas.put(
            row,
            first + width(&core) - usize::from(core.is_empty() && first > start),
            "!",
            spot.highlight,
        );
    }
}
