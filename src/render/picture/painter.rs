//! Gathers shapes and words into SVG elements, and keeps track of the room that they take.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthChar;

use super::CELL;
use super::geometry::{Area, Spot};
use crate::words::printable;

/// What lies over what, from the bottom up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plane {
    Ground,
    Highlight,
    Ruling,
    /// Wide, pale things that digits are written over.
    Underlay,
    Outlines,
    Walls,
    /// Hollow shapes with nothing written in them, through which a line may be seen to pass.
    Rings,
    Lines,
    /// Solid shapes that were found, over which the givens still show.
    Stones,
    Symbols,
    /// Patches of ground that keep strokes away from words.
    Patches,
    Words,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Brush {
    pub fill: Option<&'static str>,
    pub stroke: Option<&'static str>,
    pub width: f32,
    /// The lengths of a dash and of a gap.
    pub dashes: Option<[f32; 2]>,
    pub round: bool,
    pub translucent: bool,
}

impl Brush {
    pub fn fill(colour: &'static str) -> Brush {
        Brush {
            fill: Some(colour),
            stroke: None,
            width: 0.0,
            dashes: None,
            round: true,
            translucent: false,
        }
    }

    pub fn stroke(colour: &'static str, width: f32) -> Brush {
        Brush { fill: None, stroke: Some(colour), width, ..Brush::fill(colour) }
    }

    pub fn square(self) -> Brush {
        Brush { round: false, ..self }
    }

    pub fn dashed(self, dashed: bool) -> Brush {
        Brush { dashes: dashed.then_some([0.07 + self.width, 0.06 + self.width]), ..self }
    }
}

impl fmt::Display for Brush {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "fill=\"{}\"", self.fill.unwrap_or("none"))?;
        if let Some(stroke) = self.stroke {
            write!(out, " stroke=\"{stroke}\" stroke-width=\"{}\"", Pixels(self.width))?;
            match (self.dashes, self.round) {
                (Some([dash, gap]), _) => {
                    write!(out, " stroke-dasharray=\"{} {}\"", Pixels(dash), Pixels(gap))?
                }
                (None, true) => write!(out, " stroke-linecap=\"round\" stroke-linejoin=\"round\"")?,
                (None, false) => write!(out, " stroke-linecap=\"square\"")?,
            }
        }
        if self.translucent { write!(out, " opacity=\".8\"") } else { Ok(()) }
    }
}

/// Prints a length in cells as pixels, to one decimal at most.
struct Pixels(f32);

impl fmt::Display for Pixels {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Adding zero turns a negative zero positive.
        write!(out, "{}", (self.0 * CELL * 10.0).round() / 10.0 + 0.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
}

pub struct Label<'a> {
    pub text: &'a str,
    /// Halfway up a digit.
    pub at: Spot,
    pub size: f32,
    pub colour: &'static str,
    pub anchor: Anchor,
}

#[derive(Default)]
struct Elements {
    /// All that one brush draws is one path, which keeps the file small and leaves no seams.
    paths: Vec<(Brush, String)>,
    others: String,
}

#[derive(Default)]
pub struct Painter {
    planes: [Elements; Plane::Words as usize + 1],
    area: Option<Area>,
}

impl Painter {
    pub fn area(&self) -> Area {
        self.area.unwrap_or_default()
    }

    /// Makes room for a rectangle around a spot.
    pub fn reserve(&mut self, Spot { x, y }: Spot, half_width: f32, half_height: f32) {
        let area = self.area.get_or_insert(Area { left: x, top: y, right: x, bottom: y });
        (area.left, area.right) = (area.left.min(x - half_width), area.right.max(x + half_width));
        (area.top, area.bottom) = (area.top.min(y - half_height), area.bottom.max(y + half_height));
    }

    fn path(&mut self, plane: Plane, brush: Brush) -> &mut String {
        let paths = &mut self.planes[plane as usize].paths;
        let index = paths.iter().position(|(other, _)| *other == brush).unwrap_or_else(|| {
            paths.push((brush, String::new()));
            paths.len() - 1
        });
        &mut paths[index].1
    }

    pub fn line(&mut self, plane: Plane, brush: Brush, through: &[Spot]) {
        through.iter().for_each(|&spot| self.reserve(spot, 0.0, 0.0));
        let path = self.path(plane, brush);
        for (index, spot) in through.iter().enumerate() {
            let _ = write!(
                path,
                "{}{} {}",
                if index == 0 { 'M' } else { 'L' },
                Pixels(spot.x),
                Pixels(spot.y)
            );
        }
    }

    pub fn polygon(&mut self, plane: Plane, brush: Brush, corners: &[Spot]) {
        self.line(plane, brush, corners);
        self.path(plane, brush).push('Z');
    }

    pub fn circle(&mut self, plane: Plane, brush: Brush, centre: Spot, radius: f32) {
        self.reserve(centre, radius, radius);
        let (x, y, across, radius) =
            (Pixels(centre.x - radius), Pixels(centre.y), Pixels(2.0 * radius), Pixels(radius));
        let arc = format!("a{radius} {radius} 0 0 1 ");
        let _ = write!(self.path(plane, brush), "M{x} {y}{arc}{across} 0{arc}-{across} 0Z");
    }

    pub fn label(&mut self, plane: Plane, Label { text, at, size, colour, anchor }: Label) {
        let half_width = text_width(text) * size / 2.0;
        let (shift, anchor) = match anchor {
            Anchor::Start => (half_width, " text-anchor=\"start\""),
            Anchor::Middle => (0.0, ""),
        };
        self.reserve(Spot { x: at.x + shift, ..at }, half_width, size / 2.0);
        let (x, y, size, text) =
            (Pixels(at.x), Pixels(at.y + 0.365 * size), Pixels(size), escape(text));
        let _ = writeln!(
            self.planes[plane as usize].others,
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{colour}\"{anchor}>{text}</text>"
        );
    }

    /// Adds another drawing, with the top left corner of its area at a spot.
    pub fn embed(&mut self, other: &Painter, at: Spot, scale: f32) {
        let area = other.area();
        self.reserve(at, 0.0, 0.0);
        self.reserve(at + Spot { x: area.width(), y: area.height() } * scale, 0.0, 0.0);
        // Whole pixels keep thin lines sharp.
        let shift = (at - Spot { x: area.left, y: area.top } * scale) * CELL;
        let (x, y) = (shift.x.round() + 0.0, shift.y.round() + 0.0);
        let _ = write!(
            self.planes[Plane::Ground as usize].others,
            "<g transform=\"translate({x} {y}) scale({scale})\">\n{}</g>\n",
            other.elements()
        );
    }

    pub fn elements(&self) -> String {
        let mut svg = String::new();
        for elements in &self.planes {
            let opaque_first = [false, true].into_iter().flat_map(|translucent| {
                elements.paths.iter().filter(move |(brush, _)| brush.translucent == translucent)
            });
            for (brush, path) in opaque_first {
                let _ = writeln!(svg, "<path {brush} d=\"{path}\"/>");
            }
            svg += &elements.others;
        }
        svg
    }
}

/// About how wide a text is in DejaVu Sans of size 1, erring on the wide side.
pub fn text_width(text: &str) -> f32 {
    let width = |character: char| match character {
        ' ' | '.' | ',' | ':' | ';' | '\'' | '|' | 'i' | 'j' | 'l' | 'I' | 'J' => 0.33,
        '-' | '/' | '\\' | '(' | ')' | '!' | 'f' | 'r' | 't' => 0.42,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.97,
        '0'..='9' | 'a'..='z' | '?' => 0.64,
        'A'..='Z' => 0.76,
        _ => [0.0, 0.84, 1.0][character.width().unwrap_or(1).min(2)],
    };
    text.chars().map(width).sum()
}

pub fn escape(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
