//! What SudokuPad only draws, as strokes and shapes.

use puz_base::limits::LINK_FIGURES;
use puz_base::source::Diagnostic;
use serde_json::Value as Json;

use super::frame::Frame;
use crate::origin::Origin;
use crate::paint::Paint;
use crate::sketch::{Shape, Stroke};
use crate::values::{is_blank, items, shown};

pub const KEYS: [&str; 4] = ["lines", "arrows", "underlays", "overlays"];

/// The unit of a line's thickness.
const CELL: f64 = 64.0;

pub struct Figures {
    pub strokes: Vec<Stroke>,
    pub shapes: Vec<Shape>,
}

pub fn read(json: &Json, frame: &Frame, origin: &Origin) -> Result<Figures, Diagnostic> {
    KEYS.iter().try_for_each(|key| origin.refuse_too_many(&json[key]))?;
    let figures = |key| items(&json[key]).iter().filter(|figure| !is_blank(figure));
    let lines = figures("lines").map(|figure| stroke(figure, false, frame));
    let strokes = Vec::from_iter(lines.chain(figures("arrows").map(|it| stroke(it, true, frame))));
    let shapes = figures("underlays").chain(figures("overlays")).filter_map(|it| shape(it, frame));
    let shapes = Vec::from_iter(shapes.chain(in_the_margin(json, frame)));
    if strokes.len() + shapes.len() > LINK_FIGURES {
        return Err(origin.too_many());
    }
    Ok(Figures { strokes, shapes })
}

fn paint(code: &Json) -> Option<Paint> {
    Some(code).filter(|code| !is_blank(code)).and_then(|code| Paint::new(&shown(code)))
}

fn stroke(figure: &Json, is_headed: bool, frame: &Frame) -> Stroke {
    Stroke {
        points: items(&figure["wayPoints"]).iter().filter_map(|it| frame.spot(it)).collect(),
        paint: paint(&figure["color"]).unwrap_or_default(),
        thickness: (figure["thickness"].as_f64().unwrap_or_default() / CELL) as f32,
        is_headed,
    }
}

/// `None` if it only makes room on the page.
fn shape(figure: &Json, frame: &Frame) -> Option<Shape> {
    let length = |key: &str| figure[key].as_f64().unwrap_or_default().clamp(0.0, 1e3) as f32;
    let angle = figure["angle"].as_f64().unwrap_or_default();
    let shape = Shape {
        centre: frame.spot(&figure["center"]).unwrap_or_default(),
        width: length("width"),
        height: length("height"),
        is_round: figure["rounded"] == true || figure["rounded"] == 1,
        is_turned: (angle.rem_euclid(90.0) - 45.0).abs() < 10.0,
        fill: paint(&figure["backgroundColor"]),
        rim: paint(&figure["borderColor"]),
        text: Some(&figure["text"]).filter(|it| !is_blank(it)).map(shown).unwrap_or_default(),
    };
    let is_seen = shape.fill.is_some() || shape.rim.is_some() || !shape.text.is_empty();
    (is_seen || figure["class"] != "board-position").then_some(shape)
}

/// The values of the cells around the sudoku.
fn in_the_margin(json: &Json, frame: &Frame) -> Vec<Shape> {
    let text = |(index, entry): (usize, &Json)| {
        let (row, column) = Some(frame.position(index)).filter(|&it| frame.cell(it).is_none())?;
        let centre = frame.spot(&vec![row as f64 + 0.5, column as f64 + 0.5].into())?;
        (!is_blank(&entry["value"])).then(|| Shape {
            centre,
            text: shown(&entry["value"]),
            ..Shape::default()
        })
    };
    items(&json["cells"]).iter().flat_map(items).enumerate().filter_map(text).collect()
}
