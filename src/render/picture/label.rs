//! Writes on a board, as large as fits.

use puz_language::grid::{Direction, Feature};
use puz_language::program::Position;

use super::board::Board;
use super::geometry::{Spot, rectangle};
use super::painter::{Anchor, Brush, Label, Plane, text_width};
use super::palette;
use crate::scene::{Lattice, Pen, Point, offset};

const FULL_SIZE: f32 = 0.6;
const SIDE_SIZE: f32 = 0.5;
const INSET_SIZE: f32 = 0.35;
const CORNER_SIZE: f32 = 0.27;

fn fitted(text: &str, size: f32, room: f32) -> f32 {
    size.min(room / text_width(text))
}

impl Board<'_> {
    pub fn text(&mut self, at: Point, position: Position, words: &[String], pen: Pen) {
        let (centre, colour, surface) = (self.spot(at), self.colour_at(at, pen), *self.surface(at));
        let text = &words.join(" ");
        match (position, self.scene.grid.outward(at)) {
            (Position::Corner, _) => self.corner(at, text, pen),
            (Position::Centre, Some(way)) if surface.room.is_none() => self.stack(
                centre,
                way,
                words,
                if pen.style.small { INSET_SIZE } else { SIDE_SIZE },
                colour,
            ),
            (Position::Centre, _) if !self.scene.is_centre(at) && words.len() > 2 => {
                self.table(centre, words, 2, 0.4, colour)
            }
            (Position::Centre, _) if !self.scene.is_centre(at) => {
                let size = fitted(
                    text,
                    if self.scene.grid.is_vertex(at) { 0.38 } else { 0.34 },
                    surface.room.map_or(0.7, |room| room * 1.05),
                );
                if surface.room.is_none() {
                    self.patch(centre, text, size, palette::PAPER);
                }
                self.write(text, centre, size, colour);
            }
            (Position::Centre, _) if words.len() > 1 && pen.style.small => {
                self.pencil(centre, words, colour)
            }
            (Position::Centre, _) if words.len() > 1 => self.cluster(centre, words, colour),
            (Position::Centre, _) => {
                let size = match (pen.style.small, surface.room, self.has_corners) {
                    (true, ..) => INSET_SIZE,
                    (false, Some(room), _) => room * 0.85,
                    (false, None, true) => FULL_SIZE * 0.9,
                    (false, None, false) => FULL_SIZE,
                };
                let room =
                    surface.room.unwrap_or(if text.chars().count() > 2 { 0.86 } else { 0.7 });
                if surface.is_crossed && surface.room.is_none() {
                    self.painter.circle(Plane::Patches, Brush::fill(surface.colour), centre, 0.34);
                }
                // A hyphen on its own is too short to be seen as a sign.
                let text = if text == "-" { "−" } else { text };
                let drop = if self.has_corners && surface.room.is_none() { 0.04 } else { 0.0 };
                self.write(
                    text,
                    centre + Spot { x: 0.0, y: drop },
                    fitted(text, size, room),
                    colour,
                );
            }
            _ => {
                let way = offset(position);
                let (room, reach) = match (way.x == 0.0, way.y == 0.0) {
                    (true, _) => (0.8, 0.29),
                    (_, true) => (0.34, 0.3),
                    _ => (0.44, 0.225),
                };
                self.write(text, centre + way * reach, fitted(text, INSET_SIZE, room), colour);
            }
        }
    }

    fn write(&mut self, text: &str, at: Spot, size: f32, colour: &'static str) {
        self.painter.label(Plane::Words, Label { text, at, size, colour, anchor: Anchor::Middle });
    }

    fn patch(&mut self, centre: Spot, text: &str, size: f32, colour: &'static str) {
        let corners = rectangle(centre, text_width(text) * size / 2.0 + 0.015, size * 0.45);
        self.painter.polygon(Plane::Patches, Brush::fill(colour), &corners);
    }

    fn corner(&mut self, at: Point, text: &str, pen: Pen) {
        let size = fitted(text, CORNER_SIZE, 0.86);
        let corner = if self.scene.lattice != Lattice::Hexagons
            && self.scene.grid.has(Feature::RightAngles)
        {
            0.43
        } else {
            0.3
        };
        let centre =
            self.spot(at) + Spot { x: text_width(text) * size / 2.0 - corner, y: 0.11 - corner };
        // A shape in the middle of the cell doesn't reach the corner.
        let ground = *self.surface(at);
        let ground = if ground.room.is_some() { palette::PAPER } else { ground.colour };
        self.patch(centre, text, size, ground);
        self.write(
            text,
            centre,
            size,
            if palette::is_dark(ground) { palette::PAPER } else { palette::strong(pen) },
        );
    }

    /// Words beside the board, which read from the top or the left whichever side they are on.
    fn stack(
        &mut self,
        first: Spot,
        way: Direction,
        words: &[String],
        size: f32,
        colour: &'static str,
    ) {
        let mut outwards: Vec<_> = words.iter().collect();
        if way.down + way.right < 0 {
            outwards.reverse();
        }
        let mut reached = -0.42;
        for word in outwards {
            let (size, extent) = match way.right {
                0 => (fitted(word, size, 0.86), 0.66),
                _ => (size, (text_width(word) * size + 0.24).max(0.66)),
            };
            self.write(
                word,
                first + self.scene.grid.heading(way) * (reached + extent / 2.0),
                size,
                colour,
            );
            reached += extent;
        }
    }

    /// A few words in one cell, set as a Tapa's clues are.
    fn cluster(&mut self, centre: Spot, words: &[String], colour: &'static str) {
        let spots: &[(f32, f32)] = match words.len() {
            2 => &[(-0.19, -0.17), (0.19, 0.17)],
            3 => &[(-0.23, -0.19), (0.23, -0.19), (0.0, 0.21)],
            4 => &[(0.0, -0.26), (-0.27, 0.0), (0.27, 0.0), (0.0, 0.26)],
            _ => return self.pencil(centre, words, colour),
        };
        for (word, &(x, y)) in words.iter().zip(spots) {
            let size = fitted(word, 0.54 - 0.05 * words.len() as f32, 0.42);
            self.write(word, centre + Spot { x, y }, size, colour);
        }
    }

    pub fn candidates(&mut self, cell: Point, words: &[String], pen: Pen) {
        let colour = self.colour_at(cell, pen);
        self.pencil(self.spot(cell), words, colour);
    }

    fn pencil(&mut self, centre: Spot, words: &[String], colour: &'static str) {
        self.table(
            centre,
            words,
            ((words.len() as f32).sqrt().ceil() as usize).max(3),
            0.8,
            colour,
        );
    }

    /// Small words in centred rows, within a square whose side is `room`.
    fn table(
        &mut self,
        centre: Spot,
        words: &[String],
        across: usize,
        room: f32,
        colour: &'static str,
    ) {
        let step = room / across.max(words.len().div_ceil(across)) as f32;
        let rows = words.chunks(across);
        let middle = |count: usize| (count as f32 - 1.0) / 2.0;
        let top = middle(rows.len());
        for (row, words) in rows.enumerate() {
            let text = words.join(" ");
            let at = centre + Spot { x: 0.0, y: (row as f32 - top) * step };
            self.write(&text, at, fitted(&text, step * 1.05, room), colour);
        }
    }
}
