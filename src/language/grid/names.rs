//! Places, directions and grids in words.

use std::f32::consts::TAU;

use super::{Direction, Grid, Kind, Place};
use crate::program::{ClueSite, PlaceKind, Squares};

impl Grid {
    /// Words that can follow "on" or stand before "has": `a grid of hexagons`.
    pub fn description(&self) -> &'static str {
        match self.kind {
            Kind::Squares(Squares { diagonals: true, .. }) => "a grid with diagonals",
            Kind::Squares(_) if self.wraps() => "a wrapped grid",
            Kind::Squares(_) => "a grid of squares",
            Kind::Hexagons => "a grid of hexagons",
            Kind::Bricks => "a grid of bricks",
            Kind::Triangles => "a grid of triangles",
            Kind::Tiling => "a grid of faces",
            Kind::Graph => "a grid of points",
        }
    }

    /// What the file's picture calls a cell of a graph, or a vertex between faces.
    pub fn label(&self, place: Place) -> Option<&str> {
        self.mesh.as_ref()?.labels.get(&place).map(String::as_str)
    }

    /// Words that can follow "at", such as `r1c2` or `the top of column 3`.
    pub fn name(&self, place: Place) -> String {
        let is_vertex = place.kind == PlaceKind::Vertex;
        match (place.kind, self.ends(place), &self.mesh) {
            _ if let Some(label) = self.label(place) => label.into(),
            _ if place.is_segment() => format!("the segment {}", self.segment_name(place)),
            (PlaceKind::Cell, ..) => place.to_string(),
            (PlaceKind::Link, Some([from, to]), _) => {
                format!("the link from {} to {}", self.name(from), self.name(to))
            }
            (PlaceKind::Vertex, _, None) => format!("the top left vertex of {place}"),
            (PlaceKind::Edge, _, None) if place.x & 1 == 1 => format!("the top edge of {place}"),
            (PlaceKind::Edge, _, None) => format!("the left edge of {place}"),
            (_, _, None) if place.y < 0 => format!("the top of column {}", place.column()),
            (_, _, None) if place.x < 0 => format!("the left of row {}", place.row()),
            (_, _, None) => format!("the side at {place}"),
            (_, _, Some(mesh)) if let Some(side) = mesh.sides.get(&place) => {
                let end = match side.site {
                    ClueSite::Top => "top of column",
                    ClueSite::Bottom => "bottom of column",
                    ClueSite::Left => "left of row",
                    _ => "right of row",
                };
                format!("the {end} {}", side.line + 1)
            }
            _ if let Some(&cell) = self.around(place, PlaceKind::Cell).first() => {
                let way = self.spot(self.point(place)) - self.spot(self.point(cell));
                let hour = (way.x.atan2(-way.y) / TAU * 12.0 + 11.6) as i32 % 12 + 1;
                let what = if is_vertex { "vertex" } else { "edge" };
                format!("the {what} of {cell} at {hour} o'clock")
            }
            _ => "a place off the board".into(),
        }
    }

    /// A name of letters, digits and `_` that no other place of its kind has. A link goes by its
    /// cells. On squares, any other place goes by the cell below and to the right of it.
    pub fn identifier(&self, place: Place) -> String {
        match (place.kind, self.ends(place), &self.mesh) {
            _ if place.is_segment() => self.segment_name(place).replace('-', "_to_"),
            (PlaceKind::Link, Some([from, to]), None) => format!("{from}_{to}"),
            (PlaceKind::Link, Some([from, to]), _) if self.kind != Kind::Tiling => {
                format!("{from}_{to}")
            }
            (PlaceKind::Edge, _, None) => {
                format!("{place}_{}", if place.x & 1 == 1 { "top" } else { "left" })
            }
            (PlaceKind::Cell, ..) | (_, _, None) => place.to_string(),
            _ => format!("y{}x{}", place.y, place.x).replace('-', "minus"),
        }
    }

    /// A direction as a rule would write it.
    pub fn direction_name(&self, way: Direction) -> String {
        let down = ["up", "", "down"].get((way.down + 1) as usize);
        let right = ["left", "", "right"].get((way.right + 1) as usize);
        match (down, right) {
            (Some(down), Some(right)) if down.is_empty() != right.is_empty() => {
                format!("{down}{right}")
            }
            (Some(down), Some(right)) if !down.is_empty() => format!("{down} + {right}"),
            _ => format!("offset({}, {})", way.down, way.right),
        }
    }
}
