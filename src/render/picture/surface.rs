//! A board as a web page needs it: its drawing, and where each place can be pointed at.
//!
//! Lengths are in pixels, in the board's own coordinates, so they don't shift with a title or notes.

use puz_language::board::{Board, Place};
use puz_language::program::PlaceKind;
use serde::{Deserialize, Serialize};

use super::geometry::{self, Area, Spot};
use super::{CELL, board, palette};
use crate::scene::{Glyph, Item, Lattice, Scene};

const KINDS: [(char, PlaceKind); 5] = [
    ('c', PlaceKind::Cell),
    ('e', PlaceKind::Edge),
    ('l', PlaceKind::Link),
    ('v', PlaceKind::Vertex),
    ('s', PlaceKind::Side),
];

/// A place as a page names it. The page makes nothing of the text, and only hands it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PlaceId(pub Place);

impl From<PlaceId> for String {
    fn from(PlaceId(Place { y, x, kind }): PlaceId) -> String {
        let letter = KINDS.iter().find(|it| it.1 == kind).map_or('?', |it| it.0);
        format!("{letter}{y},{x}")
    }
}

impl TryFrom<String> for PlaceId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<PlaceId, Self::Error> {
        let read = |&(letter, kind): &(char, PlaceKind)| {
            let (y, x) = text.strip_prefix(letter)?.split_once(',')?;
            Some(PlaceId(Place { y: y.parse().ok()?, x: x.parse().ok()?, kind }))
        };
        KINDS.iter().find_map(read).ok_or("there is no such place")
    }
}

#[derive(Serialize)]
pub struct Drawing {
    /// SVG elements.
    pub elements: String,
    /// Left, top, right and bottom.
    pub area: [f32; 4],
    pub caption: Option<String>,
}

/// A place that can be pointed at.
#[derive(Serialize)]
pub struct Target {
    id: PlaceId,
    kind: &'static str,
    name: String,
    at: [f32; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outline: Vec<[f32; 2]>,
    /// Whether the setter has written in its top left corner.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_corner: bool,
    /// Of an edge or a link, with the lines that draw it.
    #[serde(skip_serializing_if = "Option::is_none")]
    ends: Option<[PlaceId; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    strokes: Vec<Vec<[f32; 2]>>,
}

/// How a value is drawn, wherever it stands.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Look {
    /// Not at all.
    Blank,
    /// As its name.
    Text,
    /// By filling the cell, with a colour if it has its own.
    Fill(Option<&'static str>),
    /// By SVG elements around the origin.
    Sprite(String),
}

fn pixels(Spot { x, y }: Spot) -> [f32; 2] {
    [x, y].map(|length| (length * CELL * 10.0).round() / 10.0 + 0.0)
}

impl Drawing {
    pub fn of(scene: &Scene) -> Drawing {
        let painter = board::paint(scene);
        let Area { left, top, right, bottom } = painter.area();
        let area = [left, top, right, bottom].map(|length| (length * CELL).round());
        Drawing { elements: painter.elements(), area, caption: scene.caption.clone() }
    }
}

impl Target {
    pub fn of_kind(self, kind: &'static str) -> Target {
        Target { kind, ..self }
    }

    pub fn of(scene: &Scene, board: &Board, place: Place) -> Target {
        let spot = |point| pixels(geometry::spot(scene, point));
        let (point, ends) = (board.point(place), board.ends(place));
        let outline = (place.kind == PlaceKind::Cell).then(|| geometry::cell_shape(scene, point));
        let strokes = ends.map(|_| board.strokes(place)).unwrap_or_default();
        Target {
            id: PlaceId(place),
            kind: match place.kind {
                PlaceKind::Cell => "cell",
                PlaceKind::Edge => "edge",
                PlaceKind::Link => "link",
                PlaceKind::Vertex => "vertex",
                PlaceKind::Side => "side",
            },
            name: board.name(place),
            at: spot(point),
            outline: outline.into_iter().flatten().map(pixels).collect(),
            has_corner: false,
            ends: ends.map(|ends| ends.map(PlaceId)),
            strokes: strokes.into_iter().map(|it| it.into_iter().map(spot).collect()).collect(),
        }
    }
}

impl Look {
    /// From a scene without the value, and one that has it at a place.
    pub fn of(without: &Scene, with: &Scene, place: Place, name: &str) -> Look {
        let items = with.items_beyond(without);
        match &items[..] {
            [] => Look::Blank,
            [Item { glyph: Glyph::Text { words, .. }, .. }] if *words == [name] => Look::Text,
            [Item { glyph: Glyph::Fill(_), pen }] => {
                let colour = palette::ground(*pen);
                Look::Fill((!palette::is_dark(colour)).then_some(colour))
            }
            _ => {
                let [x, y] = pixels(geometry::spot(with, with.grid.point(place)) * -1.0);
                let (grid, lattice) = (with.grid.clone(), Lattice::Blank);
                let drawing = Drawing::of(&Scene { grid, lattice, items, ..Scene::default() });
                Look::Sprite(format!(
                    "<g transform=\"translate({x} {y})\">{}</g>",
                    drawing.elements
                ))
            }
        }
    }
}
