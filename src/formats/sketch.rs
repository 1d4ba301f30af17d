//! What another program only draws. It is listed as unread, and kept as near as the language can.

use std::collections::BTreeSet;

use puz_language::edit;
use puz_language::grid::Spot;

use super::draft::{Cell, Draft, Mark};
use super::paint::Paint;

/// Farther from the board than this, a position says nothing more.
const FAR: f32 = 10_000.0;

/// Lengths are in cells, and the centre of the first is at a half and a half.
#[derive(Clone, Debug, Default)]
pub struct Stroke {
    pub points: Vec<Spot>,
    pub paint: Paint,
    pub thickness: f32,
    pub is_headed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub centre: Spot,
    pub width: f32,
    pub height: f32,
    pub is_round: bool,
    /// Whether it stands on a corner.
    pub is_turned: bool,
    pub fill: Option<Paint>,
    pub rim: Option<Paint>,
    pub text: String,
}

/// A position from two numbers of a link, which may be any.
pub fn spot(y: f64, x: f64) -> Spot {
    Spot { y: (y as f32).clamp(-FAR, FAR), x: (x as f32).clamp(-FAR, FAR) }
}

/// The row and the column that a position lies in, on the board or not.
pub fn under(spot: Spot) -> (i64, i64) {
    (spot.y.floor() as i64 + 1, spot.x.floor() as i64 + 1)
}

/// The one, two or four cells that a position touches.
pub fn touched(spot: Spot) -> Vec<(i64, i64)> {
    let (first, last) =
        (under(spot - Spot { x: 0.1, y: 0.1 }), under(spot + Spot { x: 0.1, y: 0.1 }));
    (first.0..=last.0).flat_map(|row| (first.1..=last.1).map(move |it| (row, it))).collect()
}

pub fn is_centred(spot: Spot) -> bool {
    [spot.y, spot.x].iter().all(|at| (at - at.floor() - 0.5).abs() < 0.15)
}

/// The cells, if all are on the board.
pub fn on_board(cells: &[(i64, i64)], draft: &Draft) -> Option<Vec<Cell>> {
    let cell = |&(row, column): &(i64, i64)| {
        Some((usize::try_from(row).ok()?, usize::try_from(column).ok()?))
            .filter(|&it| draft.has_cell(it))
    };
    cells.iter().map(cell).collect()
}

/// ` at r1c1 r1c2`
pub fn place(preposition: &str, cells: &[(i64, i64)]) -> String {
    let names = Vec::from_iter(cells.iter().map(|(row, column)| format!("r{row}c{column}")));
    if names.is_empty() { String::new() } else { format!(" {preposition} {}", names.join(" ")) }
}

impl Stroke {
    /// The cells of its points, and those that lie straight between two of them.
    pub fn cells(&self) -> Vec<(i64, i64)> {
        let mut cells: Vec<(i64, i64)> = Vec::new();
        for (row, column) in self.points.iter().map(|&point| under(point)) {
            let (top, left) = cells.last().copied().unwrap_or((row, column));
            let (down, right) = (row - top, column - left);
            let steps = down.abs().max(right.abs());
            if steps <= 40 && (down == 0 || right == 0 || down.abs() == right.abs()) {
                cells.extend(
                    (1..steps).map(|it| (top + it * down.signum(), left + it * right.signum())),
                );
            }
            cells.push((row, column));
        }
        cells.dedup();
        cells
    }
}

/// Collects the drawings of one draft.
#[derive(Default)]
pub struct Sketch {
    declarations: BTreeSet<String>,
    drawings: Vec<String>,
}

impl Sketch {
    pub fn add_stroke(&mut self, stroke: &Stroke, draft: &mut Draft) {
        let (what, form) =
            if stroke.is_headed { ("an arrow", "arrow") } else { ("a line", "line") };
        let mut turns = Vec::from_iter(stroke.points.iter().map(|&point| under(point)));
        turns.dedup();
        let colour = Paint::in_words(Some(&stroke.paint));
        draft.unread.push(format!("{what}{colour}{}", place("by way of", &turns)));
        let style = if stroke.thickness > 0.11 && !stroke.is_headed { "thick " } else { "" };
        let figure = format!("{style}{form} {}", stroke.paint.name());
        let corners: Option<Vec<_>> = stroke.points.iter().map(|&it| corner(it, draft)).collect();
        match corners {
            Some(corners) if corners.len() > 1 => {
                self.drawings.push(format!("draw {figure} at [{}]", corners.join(", ")))
            }
            _ if turns.len() > 1 => self.add_figure(&figure, &stroke.cells(), draft),
            _ => {}
        }
    }

    pub fn add_shape(&mut self, shape: &Shape, draft: &mut Draft) {
        let cells = touched(shape.centre);
        let colour = Paint::in_words(shape.fill.as_ref());
        let what = match (shape.text.trim(), shape.is_round) {
            ("", true) => format!("a circle{colour}"),
            ("", false) => format!("a rectangle{colour}"),
            (text, _) => format!("the text {text}"),
        };
        draft.unread.push(what + &place("at", &cells));
        let paint = shape.fill.as_ref().map_or("white", Paint::name);
        let is_seen =
            paint != "white" || shape.rim.as_ref().is_some_and(|rim| rim.name() != "white");
        let small = if shape.width.max(shape.height) < 0.5 { "small " } else { "" };
        if !shape.is_round && !shape.is_turned && shape.width.min(shape.height) > 0.95 {
            let half =
                Spot { x: shape.width.min(40.0) - 1.0, y: shape.height.min(40.0) - 1.0 } * 0.5;
            let (first, last) = (under(shape.centre - half), under(shape.centre + half));
            let covered =
                (first.0..=last.0).flat_map(|row| (first.1..=last.1).map(move |it| (row, it)));
            let figure = if paint == "white" { "outline".into() } else { format!("fill {paint}") };
            if is_seen && shape.width * shape.height < 100.0 {
                self.add_figure(&figure, &Vec::from_iter(covered), draft);
            }
        } else if is_seen {
            let form = match (shape.is_round, shape.is_turned) {
                (true, _) => "circle",
                (false, true) => "diamond",
                (false, false) => "square",
            };
            self.add_figure(&format!("{small}{form} {paint}"), &cells, draft);
        }
        let small = if is_centred(shape.centre) { "" } else { "small " };
        self.add_text(&format!("{small}{{}}"), &shape.text, &cells);
    }

    /// `figure` has `{}` where the text stands.
    pub fn add_text(&mut self, figure: &str, text: &str, cells: &[(i64, i64)]) {
        if !text.trim().is_empty() {
            self.add_drawing(&figure.replace("{}", &edit::quote(text.trim())), cells);
        }
    }

    pub fn add_drawing(&mut self, figure: &str, cells: &[(i64, i64)]) {
        self.drawings.extend(cells.first().map(|_| format!("draw {figure} at {}", listed(cells))));
    }

    /// On the board a figure becomes a mark, to which the setter has only to add a rule.
    pub fn add_figure(&mut self, figure: &str, cells: &[(i64, i64)], draft: &mut Draft) {
        let Some(area) = on_board(cells, draft).filter(|area| !area.is_empty()) else {
            return self.add_drawing(figure, cells);
        };
        let name = format!("drawn_{}", figure.replace(' ', "_"));
        let is_line = figure.split(' ').any(|word| matches!(word, "line" | "arrow"));
        let parameter = if is_line { "line" } else { "area" };
        self.declarations.insert(format!("mark {name}({parameter})\n  draw {figure}"));
        draft.marks.push(Mark::new(&name, [], vec![area]));
    }

    pub fn finish(self, draft: &mut Draft) {
        draft.rules.extend(self.declarations);
        draft.rules.extend(Some(self.drawings.join("\n")).filter(|it| !it.is_empty()));
    }
}

fn listed(cells: &[(i64, i64)]) -> String {
    let name = |&(row, column): &(i64, i64)| format!("cell({row}, {column})");
    format!("[{}]", Vec::from_iter(cells.iter().map(name)).join(", "))
}

/// The name of the vertex at a position, if one of the board's is there.
fn corner(spot: Spot, draft: &Draft) -> Option<String> {
    let cells = Some(touched(spot)).filter(|cells| cells.len() == 4)?;
    cells.iter().zip([4, 3, 2, 1]).find_map(|(&cell, position)| {
        let (row, column) = on_board(&[cell], draft)?[0];
        Some(format!("r{row}c{column}.vertices[{position}]"))
    })
}
