//! Writes a link in solve mode.

use puz_base::source::Diagnostic;
use puz_language::grid::{Grid, Kind, Place, Point, Spot};
use puz_language::program::{Position, Squares};
use puz_language::puzzle::Puzzle;
use puz_render::{self as render, Glyph, Scene};
use serde_json::{Value as Json, json};

use super::check::Check;
use super::draw::Canvas;
use super::lattice::{LARGEST, Lattice};
use super::legend::Legend;
use super::text::{self, ALL_OF, CELLS, COLOURS, HAS_COLOURS, PROBLEM, STAMP, TAGS, VERSION};
use crate::carried;
use crate::export::Target;
use crate::playable::Play;
use crate::sudokupad::fog;

/// The pixels of a cell's width.
const SIZE: f32 = 38.0;
/// The largest size that Penpa+ takes for hexagons and triangles.
const LARGEST_STAGGERED: i32 = 20;

/// Where a scene lies on one of Penpa+'s grids.
pub struct Page {
    pub lattice: Lattice,
    /// The grid's name, its columns and its rows.
    grid: (&'static str, i32, i32),
    margins: [i32; 4],
    /// In cells.
    canvas: Spot,
    centre: i64,
    /// Whether squares are drawn as hexagons.
    pub is_sheared: bool,
}

pub fn admit(puzzle: &Puzzle, scene: &Scene) -> Result<(), Diagnostic> {
    if puzzle.program.declarations.library_files().any(|(_, name)| name == fog::FILE) {
        return Err(Target::Penpa.refusal("fog", None).hint("`--to sudokupad` keeps it"));
    }
    Page::of(scene).map(drop)
}

impl Page {
    fn of(scene: &Scene) -> Result<Page, Diagnostic> {
        let is_sheared = scene.lattice == render::Lattice::Hexagons;
        let page = match scene.grid.kind {
            Kind::Squares(added) if !is_sheared => Page::of_squares(scene, added),
            Kind::Tiling | Kind::Graph => {
                return Err(Target::Penpa.refusal(scene.grid.description(), None));
            }
            kind => Page::staggered(scene, kind == Kind::Triangles, is_sheared),
        };
        page.ok_or_else(|| Target::Penpa.refusal("a grid as large as this one", None))
    }

    fn of_squares(scene: &Scene, added: Squares) -> Option<Page> {
        let (height, width) =
            (i32::try_from(scene.grid.height).ok()?, i32::try_from(scene.grid.width).ok()?);
        let mut margins =
            [added.wraps_down, added.wraps_down, added.wraps_across, added.wraps_across]
                .map(i32::from);
        for item in &scene.items {
            let (points, depth) = match &item.glyph {
                Glyph::Text { at, position: Position::Centre, words } => {
                    (vec![*at], words.len() as i32)
                }
                Glyph::Text { at, .. } | Glyph::Symbol { at, .. } | Glyph::Fill(at) => {
                    (vec![*at], 1)
                }
                Glyph::Line { through, .. } => (through.clone(), 1),
                _ => continue,
            };
            for Point { y, x } in points {
                let beyond = [-y, y - 2 * height, -x, x - 2 * width];
                for (margin, halves) in
                    margins.iter_mut().zip(beyond).filter(|(_, halves)| *halves > 0)
                {
                    *margin = (*margin).max((halves - 1) / 2 + depth);
                }
            }
        }
        let (rows, columns) = (height + margins[0] + margins[1], width + margins[2] + margins[3]);
        let corner = Point { y: 2 * margins[0], x: 2 * margins[2] };
        let lattice = Some(Lattice::Squares { rows, columns, corner })
            .filter(|_| rows.max(columns) <= LARGEST)?;
        let (canvas, centre) = (
            Spot { y: rows as f32 + 1.0, x: columns as f32 + 1.0 },
            lattice.number(Point { y: rows, x: columns } - corner)?,
        );
        Some(Page {
            lattice,
            grid: ("square", columns, rows),
            margins,
            canvas,
            centre,
            is_sheared: false,
        })
    }

    fn staggered(scene: &Scene, has_triangles: bool, is_sheared: bool) -> Option<Page> {
        let grid = &scene.grid;
        let first = grid.cells().next()?;
        let anchor = if has_triangles {
            grid.corners(first)[0]
        } else {
            shear(grid.point(first), is_sheared)
        };
        let centres = Vec::from_iter(grid.cells().map(|cell| shear(grid.point(cell), is_sheared)));
        let extent = |of: fn(&Point) -> i32| {
            Some((centres.iter().map(of).min()?, centres.iter().map(of).max()?))
        };
        let ((top, bottom), (left, right)) = (extent(|it| it.y)?, extent(|it| it.x)?);
        // Three rows and columns are kept clear on each side, for clues and for Penpa+'s own rim.
        let origin = anchor
            - Point { y: ((anchor.y - top) / 12 + 2) * 12, x: ((anchor.x - left) / 4 + 4) * 4 };
        let needed = ((bottom - origin.y) / 6).max((right - origin.x) / 4) + 4;
        let side_for = |size: i32| if has_triangles { size * 4 / 3 + 4 } else { size * 3 + 1 };
        let size = (1..=LARGEST_STAGGERED).find(|&size| side_for(size) >= needed)?;
        let lattice = Lattice::Staggered { side: side_for(size), origin };
        let middle = Point { y: top.midpoint(bottom), x: left.midpoint(right) };
        let centre = (0..16)
            .find_map(|at| lattice.number(middle + Point { y: at / 4 - 1, x: at % 4 - 1 }))?;
        let canvas = Spot {
            y: (bottom - top) as f32 / 48f32.sqrt() + 4.0,
            x: (right - left) as f32 / 4.0 + 4.0,
        };
        Some(Page {
            lattice,
            grid: (if has_triangles { "tri" } else { "hex" }, size, size),
            margins: [0; 4],
            canvas,
            centre,
            is_sheared,
        })
    }

    pub fn number(&self, point: Point) -> Result<i64, Diagnostic> {
        let refusal = || Target::Penpa.refusal("a figure where its grid has no point", None);
        self.lattice.number(shear(point, self.is_sheared)).ok_or_else(refusal)
    }

    /// The keys of the segments that draw an edge.
    pub fn keys_along(&self, grid: &Grid, edge: Place) -> Result<Vec<String>, Diagnostic> {
        grid.strokes(edge).iter().map(|stroke| self.key(stroke[0], stroke[1])).collect()
    }

    /// The key of a segment.
    pub fn key(&self, from: Point, to: Point) -> Result<String, Diagnostic> {
        let (from, to) = (self.number(from)?, self.number(to)?);
        Ok(format!("{},{}", from.min(to), from.max(to)))
    }
}

/// Where a point of squares lies when each row is drawn half a cell to the right of the last.
fn shear(point: Point, is_sheared: bool) -> Point {
    if is_sheared { Point { y: 3 * point.y, x: 2 * point.x + point.y } } else { point }
}

pub fn write(mut play: Play) -> Result<String, Diagnostic> {
    let page = Page::of(&play.scene)?;
    let legend = Legend::of(&play.puzzle.program, None)?;
    let check = Check::of(&mut play, &page, &legend)?;
    let mut canvas = Canvas::of(&play.scene, &page, check.has_edge_layer)?;
    let checks_walls = play.solved.is_some() && check.crosses_a_wall(&canvas);
    if checks_walls {
        canvas.make_walls_heavy();
    }
    let answer = play.solved.as_ref().and_then(|_| check.lists(&canvas));
    if answer.is_some() {
        play.prose.push(check.instructions());
        if checks_walls {
            play.prose.push("Draw an edge even where it runs along a printed wall.".into());
        }
    } else if play.solved.is_some() {
        play.remarks.push(
            "The link has no answer check, because Penpa+ has none for this kind of answer.".into(),
        );
    }
    let settings = &play.puzzle.program.settings;
    let about = |words: &Option<String>| text::escaped(words.as_deref().unwrap_or_default(), false);
    let Page { grid: (grid, columns, rows), canvas: size, centre, margins, .. } = &page;
    let (across, down) = ((size.x * SIZE) as i32, (size.y * SIZE) as i32);
    let mut lines = vec![String::new(); STAMP];
    lines[0] = format!(
        "{grid},{columns},{rows},{SIZE},0,1,1,{across},{down},{centre},{centre},0,0,0,0,Title: {},Author: {},,{},OFF,false",
        about(&settings.title),
        about(&settings.author),
        text::escaped(&play.prose.join("\n"), true),
    );
    lines[1] = json!(margins).to_string();
    lines[2] = format!("{}~{}", json!(canvas.ruling), check.tool());
    let steps =
        canvas.cells.iter().scan(0, |last, &cell| Some(cell - std::mem::replace(last, cell)));
    // Without a tag, Penpa+ guesses from the title which conflicts to show.
    let tags = json!(["noconflict", "non-alphanumeric"]);
    for (line, json) in [
        (PROBLEM, canvas.layer),
        (CELLS, Json::from_iter(steps)),
        (ALL_OF, check.options()),
        (HAS_COLOURS, 1.into()),
        (COLOURS, canvas.colours),
        (TAGS, tags),
    ] {
        lines[line] = json.to_string();
    }
    lines[VERSION] = "[3,2,3]".into();
    let mut text = lines.join("\n");
    if let Some(carried) = play.carried_text() {
        text = format!("{text}\n{}", carried::stamp(&carried, &text));
    }
    Ok(text::pack(&text, answer.as_deref()))
}
