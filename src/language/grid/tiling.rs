//! Periodic tilings, each a few faces that repeat. `tilings.json` holds them.
//!
//! Their names, proportions and rims are those of Loopy, in Simon Tatham's Portable Puzzle
//! Collection, and the faces of a row are in its order, so that its puzzles can be read.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{Grid, Point};

static ALL: LazyLock<Vec<Tiling>> =
    LazyLock::new(|| serde_json::from_str(include_str!("tilings.json")).expect("a test reads it"));

#[derive(Deserialize)]
pub struct Tiling {
    pub name: String,
    /// Its number in a link to Loopy.
    pub loopy: Option<u32>,
    /// How far it is from one tile to the next, across and down.
    period: [i32; 2],
    /// How far the second row of tiles, the fourth and so on, lie to the right.
    #[serde(default)]
    row_shift: i32,
    /// The like for columns, which lie lower.
    #[serde(default)]
    column_shift: i32,
    faces: Vec<Face>,
}

#[derive(Deserialize)]
struct Face {
    /// Across and down from the tile's origin.
    corners: Vec<[i32; 2]>,
    /// A tile lacks the face if all the facts of any one list hold of it.
    #[serde(default)]
    unless: Vec<Vec<Fact>>,
}

/// Something about where a tile lies. Rows and columns count from 0.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Fact {
    Top,
    Bottom,
    Left,
    Right,
    BelowTop,
    PastLeft,
    BeforeRight,
    OddRow,
    EvenRow,
    OddColumn,
    EvenColumn,
    OddSum,
    EvenSum,
}

impl Tiling {
    pub fn all() -> &'static [Tiling] {
        &ALL
    }

    /// No tile has more cells.
    pub fn most_faces(&self) -> usize {
        self.faces.len()
    }

    /// A row of the grid holds the faces of a row of tiles.
    pub fn grid(&self, rows: usize, columns: usize) -> Grid {
        let tile = |row: usize, column: usize| {
            let holds = move |fact: &Fact| match fact {
                Fact::Top => row == 0,
                Fact::Bottom => row + 1 == rows,
                Fact::Left => column == 0,
                Fact::Right => column + 1 == columns,
                Fact::BelowTop => row > 0,
                Fact::PastLeft => column > 0,
                Fact::BeforeRight => column + 1 < columns,
                Fact::OddRow => row % 2 == 1,
                Fact::EvenRow => row.is_multiple_of(2),
                Fact::OddColumn => column % 2 == 1,
                Fact::EvenColumn => column.is_multiple_of(2),
                Fact::OddSum => (row + column) % 2 == 1,
                Fact::EvenSum => (row + column).is_multiple_of(2),
            };
            let (row, column) = (row as i32, column as i32);
            let y = self.period[1] * row + self.column_shift * (column & 1);
            let x = self.period[0] * column + self.row_shift * (row & 1);
            let corner =
                move |[across, down]: &[i32; 2]| Point { y: 2 * (y + down), x: 2 * (x + across) };
            let is_there =
                move |face: &&Face| !face.unless.iter().any(|facts| facts.iter().all(holds));
            self.faces
                .iter()
                .filter(is_there)
                .map(move |face| face.corners.iter().map(corner).collect())
        };
        let row = |row| Vec::from_iter((0..columns).flat_map(|column| tile(row, column)));
        let rows = (0..rows).map(row).filter(|row| !row.is_empty()).collect();
        Grid::of_polygons(rows).unwrap_or_default()
    }
}
