//! Grids that a file draws itself: labelled points, and the joins or the faces between them.

use rustc_hash::FxHashMap;

use super::mesh::{Face, Mesh};
use super::{Grid, Kind, Place, Point, Spot};
use crate::program::PlaceKind;

/// How far apart the tokens of the picture are, in points. The middle of a face needs room.
const TOKEN: i32 = 24;

/// Each point is named as a cell is, by where its label stands in the picture.
#[derive(Default)]
pub struct Graph {
    /// How many tokens each row of the picture has.
    pub lengths: Vec<usize>,
    pub labels: Vec<(Place, String)>,
    pub joins: Vec<[Place; 2]>,
    pub rows: Vec<Vec<Place>>,
}

/// Which face is at fault, by its row and its position there, and what is wrong with it.
pub struct BadFace(pub usize, pub usize, pub &'static str);

fn position(token: Place) -> Point {
    Point { y: TOKEN * token.row(), x: TOKEN * token.column() }
}

impl Graph {
    /// The points are the cells.
    pub fn of_joins(self) -> Grid {
        let mut mesh = Mesh { lengths: self.lengths, rows: self.rows, ..Mesh::default() };
        for &(cell, _) in &self.labels {
            mesh.add_cell(cell, Face { centre: position(cell), corners: Vec::new() });
        }
        // Two joins may have one middle, so a link is named by the numbers of its cells.
        let numbers: FxHashMap<Place, i32> = self.labels.iter().map(|it| it.0).zip(0..).collect();
        for &[one, other] in &self.joins {
            let [y, x] = [one.min(other), one.max(other)].map(|cell| numbers[&cell]);
            mesh.add_link(Place { y, x, kind: PlaceKind::Link }, [one, other]);
        }
        let length =
            |&[one, other]: &[Place; 2]| Spot::from(position(one) - position(other)).length();
        let shortest = self.joins.iter().map(length).fold(f32::INFINITY, f32::min);
        mesh.scale = (1.6 / shortest).max(1.0 / TOKEN as f32);
        mesh.labels = self.labels.into_iter().collect();
        mesh.into_grid(Kind::Graph)
    }

    /// The points are the vertices, and each list of them is the ring round a cell.
    pub fn of_faces(self, rows: &[Vec<Vec<Place>>]) -> Result<Grid, BadFace> {
        let ring = |points: &Vec<Place>| points.iter().map(|&point| position(point)).collect();
        let rows = Vec::from_iter(rows.iter().map(|row| row.iter().map(ring).collect()));
        let mut grid = Grid::of_polygons(rows)?;
        if let Some(mesh) = &mut grid.mesh {
            let vertex = |(point, label)| (position(point).place(PlaceKind::Vertex), label);
            mesh.labels = self.labels.into_iter().map(vertex).collect();
        }
        Ok(grid)
    }
}

impl Grid {
    /// Rows of cells, each given by its corners, whose coordinates are even.
    pub(super) fn of_polygons(rows: Vec<Vec<Vec<Point>>>) -> Result<Grid, BadFace> {
        let mut mesh = Mesh { lengths: rows.iter().map(Vec::len).collect(), ..Mesh::default() };
        // For the middle of each edge, how it has been walked so far, and whether in both ways.
        let mut walked: FxHashMap<Point, ([Point; 2], bool)> = FxHashMap::default();
        let mut room = f32::INFINITY;
        for (row, rings) in rows.into_iter().enumerate() {
            for (column, corners) in rings.into_iter().enumerate() {
                let bad = |problem| BadFace(row, column, problem);
                let face = face(corners).ok_or(bad("has no inside"))?;
                for [from, to] in face.edges() {
                    let earlier = walked.get(&from.midway(to)).copied();
                    if earlier.is_some_and(|earlier| earlier != ([to, from], false)) {
                        return Err(bad("overlaps another, or itself"));
                    }
                    walked.insert(from.midway(to), ([from, to], earlier.is_some()));
                    let outwards = Spot::from(to - from).unit().turned();
                    room = room.min(Spot::from(face.centre - from).dot(outwards).abs());
                }
                mesh.add_cell(Place::cell(row, column), face);
            }
        }
        mesh.scale = 0.42 / room.max(TOKEN as f32 / 8.0);
        Ok(mesh.into_grid(Kind::Tiling))
    }
}

/// A ring made clockwise, with its centre of gravity.
fn face(corners: Vec<Point>) -> Option<Face> {
    let mut face = Face { centre: Point::default(), corners };
    let (mut area, mut y, mut x) = (0, 0, 0);
    for [from, to] in face.edges() {
        let cross = i128::from(from.x) * i128::from(to.y) - i128::from(to.x) * i128::from(from.y);
        area += cross;
        y += i128::from(from.y + to.y) * cross;
        x += i128::from(from.x + to.x) * cross;
    }
    face.centre = Point { y: y.checked_div(3 * area)? as i32, x: (x / (3 * area)) as i32 };
    if area < 0 {
        face.corners.reverse();
    }
    Some(face)
}
