//! Turns a scene into SudokuPad's lines, shapes and cages.
//!
//! The site takes figures of certain exact sizes and colours for constraints, and then checks them.
//! None of those is used here.

use puz_language::board::{Direction, Place};
use puz_language::grid::{Point, Spot};
use puz_language::program::{Colour, PlaceKind, Position};
use puz_render::{Glyph, Item, Pen, Scene, Symbol, palette};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::write::positions;
use crate::grouping::{distinct, grouped};
use crate::playable::character;

pub struct Canvas<'a> {
    scene: &'a Scene,
    /// Each figure with the key of its list.
    figures: Vec<(&'static str, Json)>,
    walls: Vec<(Place, &'static str)>,
    /// Where writing must be white.
    dark: FxHashSet<Point>,
    /// How many texts stand in each position, so that the next can stand below them.
    written: FxHashMap<(Point, u8), u8>,
}

/// With its opacity, as the site makes a colour without one half clear.
fn solid(colour: &str) -> String {
    if colour == palette::PAPER { "#ffffffff".into() } else { format!("{colour}ff") }
}

fn pair(spot: Spot) -> Json {
    json!([spot.y, spot.x].map(|at| (f64::from(at) * 100.0).round() / 100.0))
}

fn offset(position: Position) -> Spot {
    puz_render::offset(position) * 0.29
}

impl<'a> Canvas<'a> {
    /// Starts with the frame, and with the holes darkened.
    pub fn new(scene: &'a Scene) -> Canvas<'a> {
        let (figures, walls, dark, written) = Default::default();
        let (grid, mut canvas) = (&scene.grid, Canvas { scene, figures, walls, dark, written });
        let cells = (0..grid.height * grid.width).map(|index| grid.cell_at_index(index));
        for hole in cells.filter(|&cell| !scene.shows(cell)) {
            let figure = json!({ "backgroundColor": solid(palette::QUIET) });
            canvas.rectangle("underlays", canvas.spot(grid.point(hole)), 1.0, figure);
        }
        canvas.walls.extend(scene.rim().into_iter().map(|edge| (edge, palette::INK)));
        canvas
    }

    fn spot(&self, point: Point) -> Spot {
        self.scene.grid.spot(point)
    }

    fn add(&mut self, list: &'static str, figure: Json) {
        self.figures.push((list, figure));
    }

    fn rectangle(&mut self, list: &'static str, centre: Spot, size: f64, mut figure: Json) {
        (figure["center"], figure["width"], figure["height"]) =
            (pair(centre), size.into(), size.into());
        self.add(list, figure);
    }

    fn line(&mut self, points: &[Spot], colour: &str, thickness: f64, more: Json) {
        let mut figure = more;
        figure["wayPoints"] = points.iter().map(|&point| pair(point)).collect();
        (figure["color"], figure["thickness"]) = (solid(colour).into(), thickness.into());
        self.add(if figure.get("headLength").is_some() { "arrows" } else { "lines" }, figure);
    }

    fn ink(&self, at: Point, pen: Pen) -> &'static str {
        if self.dark.contains(&at) { palette::PAPER } else { palette::strong(pen) }
    }

    pub fn draw(&mut self, Item { glyph, pen }: &Item) {
        let pen = *pen;
        match glyph {
            Glyph::Text { at, position, words } => self.text(*at, *position, words, pen),
            Glyph::Fill(at) => {
                let colour = palette::ground(pen);
                self.dark.extend(palette::is_dark(colour).then_some(*at));
                // A pale fill lets another show through.
                let colour = if palette::is_dark(colour) {
                    solid(colour)
                } else {
                    format!("{}b0", &solid(colour)[..7])
                };
                self.rectangle(
                    "underlays",
                    self.spot(*at),
                    1.0,
                    json!({ "backgroundColor": colour }),
                );
            }
            Glyph::Half { cell, corner } => {
                let (centre, way) = (
                    self.spot(*cell),
                    Spot { y: corner.down as f32, x: corner.right as f32 } * 0.5,
                );
                let corners =
                    [centre + way, centre + way.turned(), centre - way.turned(), centre + way];
                self.line(
                    &corners,
                    palette::ground(pen),
                    0.5,
                    json!({ "fill": solid(palette::ground(pen)) }),
                );
            }
            Glyph::Diagonal { cell, rising } => {
                let (centre, way) =
                    (self.spot(*cell), Spot { y: if *rising { -0.5 } else { 0.5 }, x: 0.5 });
                self.line(&[centre - way, centre + way], self.ink(*cell, pen), 1.6, json!({}));
            }
            Glyph::Symbol { symbol, at, position, toward } => {
                self.symbol(*symbol, *at, *position, *toward, pen)
            }
            Glyph::Line { through, headed } if through.len() > 1 => {
                self.stroke(through, *headed, pen)
            }
            Glyph::Wall(edge) => self.walls.push((*edge, palette::strong(pen))),
            Glyph::Outline(cells) => {
                let (cells, colour) =
                    (positions(cells.iter().copied()), solid(palette::strong(pen)));
                self.add("cages", json!({ "cells": cells, "unique": false, "outlineC": colour }));
            }
            _ => {}
        }
    }

    fn stroke(&mut self, through: &[Point], is_headed: bool, pen: Pen) {
        let points = Vec::from_iter(through.iter().map(|&point| self.spot(point)));
        let (colour, thickness) = match pen.style.thick && !is_headed {
            true if pen.colour.is_some() => (palette::ground(pen), 15.0),
            true => (palette::strong(pen), 7.0),
            false => (palette::strong(pen), 3.2),
        };
        let mut more = if is_headed { json!({ "headLength": 0.32 }) } else { json!({}) };
        if pen.style.dashed {
            more["stroke-dasharray"] = format!("{thickness} {}", 1.8 * thickness).into();
        }
        if pen.style.double && !is_headed {
            self.line(&points, colour, thickness + 6.0, more.clone());
            return self.line(&points, palette::PAPER, thickness, more);
        }
        self.line(&points, colour, thickness, more);
    }

    fn text(&mut self, at: Point, position: Position, words: &[String], pen: Pen) {
        let is_cell = self.scene.grid.cell_at(at).is_some();
        let outward =
            self.scene.grid.outward(at).filter(|_| position == Position::Centre && words.len() > 1);
        let joined = [words.join(" ")];
        let mut words = Vec::from_iter(if outward.is_some() { words } else { &joined });
        if outward.is_some_and(|way| way.down + way.right < 0) {
            words.reverse();
        }
        let earlier = self.written.entry((at, position as u8)).or_default();
        let below = Spot {
            y: 0.24 * f32::from(std::mem::replace(earlier, earlier.saturating_add(1))),
            x: 0.0,
        };
        for (step, word) in words.into_iter().enumerate() {
            let length = word.chars().count().max(1) as f32;
            let is_small = position != Position::Centre || pen.style.small || !is_cell;
            let size = if is_small {
                (70.0 / length).clamp(6.0, 13.0)
            } else {
                (80.0 / length).clamp(8.0, 28.0)
            };
            let away = outward
                .map_or(Spot::default(), |way| self.scene.grid.heading(way) * (0.7 * step as f32));
            // A long text in a corner starts there.
            let aside = offset(position)
                - Spot { y: 0.0, x: offset(position).x * 0.22 * (length - 1.0).min(4.0) };
            let mut figure = json!({ "text": word, "fontSize": size.round() as i64, "textColor": solid(self.ink(at, pen)) });
            if !is_cell && !self.dark.contains(&at)
                || position == Position::Corner && pen.mark.is_some()
            {
                (figure["backgroundColor"], figure["rounded"]) = ("#ffffffd0".into(), true.into());
            }
            self.rectangle("overlays", self.spot(at) + aside + away + below, 0.22, figure);
        }
    }

    fn symbol(
        &mut self,
        symbol: Symbol,
        at: Point,
        position: Position,
        toward: Option<Direction>,
        pen: Pen,
    ) {
        let way = toward.map_or(Spot::default(), |way| self.scene.grid.heading(way)).unit();
        let is_cell = self.scene.grid.cell_at(at).is_some();
        let is_small = pen.style.small || position != Position::Centre;
        let is_at_side = symbol == Symbol::Arrow && position == Position::Corner;
        let centre = self.spot(at) + if is_at_side { way * 0.45 } else { offset(position) };
        let ink = self.ink(at, pen);
        match symbol {
            Symbol::Arrow if is_cell => {
                let reach = way * if is_small { 0.15 } else { 0.3 };
                self.line(
                    &[centre - reach, centre + reach],
                    ink,
                    2.2,
                    json!({ "headLength": 0.17 }),
                );
            }
            Symbol::Arrow => {
                let (tip, wing) = (centre + way * 0.09, way.turned() * 0.15);
                let points = [tip - way * 0.18 + wing, tip, tip - way * 0.18 - wing];
                self.line(&points, ink, 3.2, json!({ "target": "overlay" }));
            }
            Symbol::Circle | Symbol::Square | Symbol::Diamond => {
                let size = if is_small {
                    0.32
                } else if is_cell {
                    0.78
                } else {
                    0.58
                };
                let mut figure = json!({ "rounded": symbol == Symbol::Circle });
                let is_hollow = pen.is_hollow();
                let fill = if is_hollow {
                    palette::PAPER
                } else if is_small {
                    palette::strong(pen)
                } else {
                    palette::ground(pen)
                };
                figure["backgroundColor"] = solid(fill).into();
                if is_hollow {
                    let rim = if pen.colour == Some(Colour::White) {
                        palette::QUIET
                    } else {
                        palette::strong(pen)
                    };
                    (figure["borderColor"], figure["thickness"]) =
                        (solid(rim).into(), if pen.style.thick { 5.0 } else { 1.8 }.into());
                }
                if pen.style.dashed {
                    figure["stroke-dasharray"] = "5 4".into();
                }
                if symbol == Symbol::Diamond {
                    figure["angle"] = 45.into();
                }
                if position == Position::Centre {
                    self.dark.remove(&at);
                    self.dark.extend(palette::is_dark(fill).then_some(at));
                }
                let size = if symbol == Symbol::Diamond { size * 0.8 } else { size };
                let list = if is_hollow || is_small || !is_cell { "overlays" } else { "underlays" };
                self.rectangle(list, centre, size, figure.clone());
                if pen.style.double {
                    self.rectangle(list, centre, size * 0.8, figure);
                }
            }
            _ => {
                let text = character(symbol, toward, true).to_string();
                let colour =
                    if is_small || pen.colour.is_none() { ink } else { palette::ground(pen) };
                let figure = json!({ "text": text, "fontSize": if is_small { 14 } else { 40 }, "textColor": solid(colour) });
                self.rectangle("underlays", centre, 0.22, figure);
            }
        }
    }

    pub fn finish(mut self, json: &mut Json) {
        for (edge, colour) in distinct(std::mem::take(&mut self.walls)) {
            for stroke in self.scene.grid.strokes(Place { kind: PlaceKind::Edge, ..edge }) {
                let points = Vec::from_iter(stroke.into_iter().map(|point| self.spot(point)));
                let thickness = if colour == palette::INK { 3.0 } else { 5.0 };
                self.line(&points, colour, thickness, json!({ "target": "cell-grids" }));
            }
        }
        for (key, list) in grouped(self.figures) {
            json[key] = list.into();
        }
    }
}
