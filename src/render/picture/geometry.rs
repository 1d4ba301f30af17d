//! Positions in a picture, in cells, and the outlines that are built from them.

use std::f32::consts::TAU;

pub use puz_language::grid::Spot;
use puz_language::grid::{Kind, Place};
use rustc_hash::FxHashSet;

use crate::scene::{Lattice, Point, Scene};

/// Of the circle that stands for a cell of a graph.
pub const NODE_RADIUS: f32 = 0.42;
/// From the centre of a hexagon of width 1 to a corner.
const HEXAGON_RADIUS: f32 = 0.577_350_3;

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

pub fn spot(scene: &Scene, point: Point) -> Spot {
    let Spot { x, y } = scene.grid.spot(point);
    match scene.lattice {
        Lattice::Hexagons => Spot { x: x + y / 2.0, y: y * 1.5 * HEXAGON_RADIUS },
        _ => Spot { x, y },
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

/// The corners of the cell whose centre a point is.
pub fn cell_shape(scene: &Scene, centre: Point) -> Vec<Spot> {
    let round =
        |corners, radius| polygon(spot(scene, centre), Spot::default().unit(), corners, &[radius]);
    let corners =
        scene.grid.cell_at(centre).map(|cell| scene.grid.corners(cell)).unwrap_or_default();
    match scene.lattice {
        Lattice::Hexagons => round(6, HEXAGON_RADIUS),
        _ if corners.is_empty() => round(32, NODE_RADIUS),
        _ => corners.into_iter().map(|corner| spot(scene, corner)).collect(),
    }
}

/// The closed lines that run `inset` inside the border of some cells, which are in reading order.
pub fn outlines(scene: &Scene, cells: &[Place], inset: f32) -> Vec<Vec<Spot>> {
    let grid = &scene.grid;
    if grid.kind == Kind::Graph {
        let ring = |&cell: &Place| {
            polygon(
                spot(scene, grid.point(cell)),
                Spot::default().unit(),
                32,
                &[NODE_RADIUS - inset],
            )
        };
        return cells.iter().map(ring).collect();
    }
    // An edge of a cell, and the cell beyond it if that is inside too.
    let limit = |cell, index| {
        let (edge, beyond) = grid.boundary(cell).nth(index)?;
        Some((edge, beyond.filter(|beyond| cells.binary_search(beyond).is_ok())))
    };
    let mut walked = FxHashSet::default();
    let mut lines = Vec::new();
    for (mut cell, mut index) in
        cells.iter().flat_map(|&it| (0..grid.corners(it).len()).map(move |at| (it, at)))
    {
        let mut sides = Vec::new();
        while let Some((edge, beyond)) = limit(cell, index).filter(|_| walked.insert((cell, index)))
        {
            let corners = grid.corners(cell);
            match beyond.filter(|_| !grid.is_seam(edge)) {
                Some(_) if sides.is_empty() => {
                    walked.remove(&(cell, index));
                    break;
                }
                Some(beyond) => {
                    walked.remove(&(cell, index));
                    (cell, index) =
                        (beyond, grid.boundary(beyond).position(|it| it.0 == edge).unwrap_or(0));
                }
                None => {
                    let ends =
                        [index, (index + 1) % corners.len()].map(|it| spot(scene, corners[it]));
                    // Where the cells go on beyond a seam, the line shows it by running over.
                    sides.push((ends, if beyond.is_some() { -2.0 * inset } else { inset }));
                }
            }
            index = (index + 1) % grid.corners(cell).len();
        }
        lines.extend((!sides.is_empty()).then(|| mitred(&sides)));
    }
    lines
}

/// The ends of a side, and how far inwards it is moved.
type InsetSide = ([Spot; 2], f32);

/// The corners of a clockwise ring of sides, once each side is moved inwards by its own amount.
fn mitred(sides: &[InsetSide]) -> Vec<Spot> {
    let corner = |(&([from, at], inset), &([_, to], next_inset)): (&InsetSide, &InsetSide)| {
        let (way, next) = ((at - from).unit(), (to - at).unit());
        let slope = way.dot(next.turned());
        let along = (next_inset - inset * way.dot(next)) / slope;
        (slope.abs() > 0.01).then(|| at + way.turned() * inset + way * along)
    };
    sides.iter().zip(sides.iter().cycle().skip(1)).filter_map(corner).collect()
}
