//! Positions in a picture, in cells, and the outlines that are built from them.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use rustc_hash::FxHashSet;

use crate::board::Direction;
use crate::render::scene::{Lattice, Point};

/// From the centre of a hexagon of width 1 to a corner.
const HEXAGON_RADIUS: f32 = 0.577_350_3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Area {
    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }
}

impl Spot {
    pub fn of(point: Point, lattice: Lattice) -> Spot {
        let (x, y) = (point.x as f32 / 2.0, point.y as f32 / 2.0);
        match lattice {
            Lattice::Hexagons => Spot { x: x + y / 2.0, y: y * 1.5 * HEXAGON_RADIUS },
            _ => Spot { x, y },
        }
    }

    /// Of length 1, or straight up if it has none.
    pub fn unit(self) -> Spot {
        let length = self.x.hypot(self.y);
        if length > 0.0 { self * length.recip() } else { Spot { x: 0.0, y: -1.0 } }
    }

    /// A quarter turn clockwise.
    pub fn turned(self) -> Spot {
        Spot { x: -self.y, y: self.x }
    }
}

impl From<Direction> for Spot {
    fn from(way: Direction) -> Spot {
        Spot { x: way.right as f32, y: way.down as f32 }
    }
}

impl Add for Spot {
    type Output = Spot;

    fn add(self, other: Spot) -> Spot {
        Spot { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Spot {
    type Output = Spot;

    fn sub(self, other: Spot) -> Spot {
        self + other * -1.0
    }
}

impl Mul<f32> for Spot {
    type Output = Spot;

    fn mul(self, factor: f32) -> Spot {
        Spot { x: self.x * factor, y: self.y * factor }
    }
}

/// Corners clockwise around a centre, the first toward `first`, at each of `radii` in turn.
pub fn polygon(centre: Spot, first: Spot, corners: usize, radii: &[f32]) -> Vec<Spot> {
    let corner = |index: usize| {
        let (sine, cosine) = (TAU * index as f32 / corners as f32).sin_cos();
        centre + (first * cosine + first.turned() * sine) * radii[index % radii.len()]
    };
    (0..corners).map(corner).collect()
}

/// Clockwise from the top left.
pub fn rectangle(centre: Spot, half_width: f32, half_height: f32) -> Vec<Spot> {
    let corner = |(x, y): (f32, f32)| centre + Spot { x: x * half_width, y: y * half_height };
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).to_vec()
}

pub fn cell_shape(cell: Point, lattice: Lattice) -> Vec<Spot> {
    let centre = Spot::of(cell, lattice);
    match lattice {
        Lattice::Hexagons => polygon(centre, Direction::UP.into(), 6, &[HEXAGON_RADIUS]),
        _ => rectangle(centre, 0.5, 0.5),
    }
}

/// The closed lines that run `inset` inside the border of some cells, which are in reading order.
pub fn outlines(cells: &[Point], inset: f32, lattice: Lattice) -> Vec<Vec<Spot>> {
    let has = |cell: Point| cells.binary_search(&cell).is_ok();
    let mut walked = FxHashSet::default();
    let mut lines = Vec::new();
    // Every closed line has a stretch with the outside above it.
    for &start in cells.iter().filter(|cell| !has(cell.toward(Direction::UP, 2))) {
        let (mut cell, mut out, mut line) = (start, Direction::UP, Vec::new());
        while walked.insert((cell, out)) {
            let ahead = Direction { down: out.right, right: -out.down };
            let (next, side) =
                (cell.toward(ahead, 2), Spot::of(cell, lattice) + Spot::from(out) * (0.5 - inset));
            if !has(next) {
                line.push(side + Spot::from(ahead) * (0.5 - inset));
                out = ahead;
            } else if has(next.toward(out, 2)) {
                line.push(side + Spot::from(ahead) * (0.5 + inset));
                (cell, out) =
                    (next.toward(out, 2), Direction { down: -ahead.down, right: -ahead.right });
            } else {
                cell = next;
            }
        }
        lines.extend((!line.is_empty()).then_some(line));
    }
    lines
}
