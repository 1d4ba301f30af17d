//! The colours of a picture.

use puz_language::program::Colour;

use crate::scene::{Ink, Pen};

pub const PAPER: &str = "#fff";
pub const INK: &str = "#1a1a1a";
pub const QUIET: &str = "#5f6368";
pub(super) const RULING: &str = "#9aa0a6";
/// What the solver writes and draws.
pub(super) const FOUND: &str = "#1c5bb8";
/// What the solver shades.
const SHADING: &str = "#52729f";

const TINTS: [&str; 12] = [
    "#fbd5d0", "#cfe3f7", "#fdf0bd", "#d3ecd0", "#e3d6f2", "#fde0bf", "#c6ebe8", "#f9d7ea",
    "#e4eeb9", "#d5d9f6", "#e6d8c8", "#e0e3e6",
];

/// A colour at full strength for strokes and words, and a paler one for what lies under them.
fn shades(colour: Colour) -> [&'static str; 2] {
    match colour {
        Colour::Black => [INK, INK],
        Colour::White => [PAPER, PAPER],
        Colour::Grey => ["#80868b", "#cfd2d6"],
        Colour::Red => ["#d1342c", "#f4a9a3"],
        Colour::Orange => ["#e07b12", "#fac88f"],
        Colour::Yellow => ["#d4a800", "#fbe77f"],
        Colour::Green => ["#2b8a3e", "#9fdca6"],
        Colour::Teal => ["#0c8b8f", "#93dcda"],
        Colour::Blue => ["#1f6fd6", "#a6cbf5"],
        Colour::Purple => ["#8445bd", "#d2b4ee"],
        Colour::Pink => ["#d6488f", "#f8bcdb"],
        Colour::Brown => ["#8a5a2b", "#d6b896"],
    }
}

/// For strokes, words and small solid shapes.
pub fn strong(pen: Pen) -> &'static str {
    match (pen.colour, pen.ink) {
        (None | Some(Colour::Black), Ink::Found) => FOUND,
        (None, _) => INK,
        (Some(colour), _) => shades(colour)[0],
    }
}

/// For areas.
pub fn ground(pen: Pen) -> &'static str {
    match (pen.colour, pen.ink) {
        (None | Some(Colour::Black), Ink::Found) => SHADING,
        (None, Ink::Tint(index)) => TINTS[index % TINTS.len()],
        (None, Ink::Given) => INK,
        (Some(colour), _) => shades(colour)[1],
    }
}

/// Whether what is written on this ground must be white.
pub fn is_dark(ground: &str) -> bool {
    ground == INK || ground == SHADING
}
