//! A wall of bricks, whose rows end in one of four ways.
//!
//! puzz.link gives the length of the top row, and a number for how the second row lies: within it at
//! both ends (0), or past it on the right (1), on the left (2) or at both ends (3). A draft keeps the
//! wall as a rectangle with holes, in which the second row lies to the right.

use crate::draft::Draft;

pub const ENDINGS: usize = 4;

fn holes(ending: usize, height: usize, width: usize) -> Vec<bool> {
    let is_hole = |cell: usize| match cell / width % 2 {
        0 => ending >= 2 && cell.is_multiple_of(width),
        _ => ending.is_multiple_of(2) && cell % width == width - 1,
    };
    (0..height * width).map(is_hole).collect()
}

impl Draft {
    /// Makes a wall of a draft that is as wide as the top row.
    pub(super) fn lay_courses(&mut self, ending: usize) {
        self.width += usize::from(ending >= 2);
        (self.is_bricks, self.holes) = (true, holes(ending, self.height, self.width));
    }

    /// Nothing, unless it is such a wall.
    pub(super) fn ending(&self) -> Option<usize> {
        let fits = |&ending: &usize| {
            let mut holes = holes(ending, self.height, self.width).into_iter().enumerate();
            holes.all(|(cell, is_hole)| self.is_hole(cell) == is_hole)
        };
        (0..ENDINGS).find(fits).filter(|_| self.is_bricks)
    }

    /// The width that puzz.link gives.
    pub(super) fn top_row(&self) -> usize {
        self.width - usize::from(self.is_bricks && self.is_hole(0))
    }
}
