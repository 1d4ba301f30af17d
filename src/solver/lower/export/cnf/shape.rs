//! Compares the shapes of sets of cells that aren't known.
//!
//! A barrel shifter slides a set into the corner: by 8 rows if the first 8 are empty, then by 4, and
//! so on, and then the same for columns. Two sets have one shape if one of them, turned or reflected
//! in some way, ends on the same points as the other.

use std::collections::BTreeMap;

use puz_base::ordering::Order;
use puz_language::grid::{Grid, Likeness, Point};

use super::formula::{Formula, Lit};

/// A set as it was listed, in which a point may stand twice.
pub type Cells = Vec<((i32, i32), Lit)>;

/// Points on a lattice, each with whether it is in the set.
pub type Image = BTreeMap<(i32, i32), Lit>;

/// The cells under each move of a likeness, in the terms of `Grid::in_steps`.
pub fn images(grid: &Grid, cells: &[(Point, Lit)], likeness: Likeness) -> Vec<Cells> {
    let centres = Vec::from_iter(cells.iter().map(|cell| cell.0));
    let image = |orientation| {
        let points = grid.image(&centres, orientation).into_iter().map(|it| grid.in_steps(it));
        points.zip(cells.iter().map(|cell| cell.1)).collect()
    };
    grid.moves_of(likeness).map(image).collect()
}

/// The set, shifted until the least of each coordinate is 0.
pub fn in_corner(formula: &mut Formula, cells: &[((i32, i32), Lit)]) -> Image {
    let mut image = Image::new();
    for &(point, lit) in cells.iter().filter(|cell| cell.1 != Lit::FALSE) {
        let earlier = at(&image, point);
        image.insert(point, formula.any([earlier, lit]));
    }
    for step in [1, 2] {
        let shifted = to_top(formula, image, step).into_iter();
        image = image_of(&mut shifted.map(|((y, x), lit)| ((x, y), lit)));
    }
    image
}

fn to_top(formula: &mut Formula, image: Image, step: i32) -> Image {
    let Some(&(top, _)) = image.keys().next() else { return image };
    let top = top - top.rem_euclid(step);
    let mut image = image_of(&mut image.into_iter().map(|((y, x), lit)| ((y - top, x), lit)));
    let bottom = image.keys().next_back().map_or(0, |point| point.0);
    for rows in (0..31).rev().map(|power| 1 << power).filter(|rows| (step..=bottom).contains(rows))
    {
        let stays = formula.any(image.range(..(rows, i32::MIN)).map(|(_, &lit)| lit));
        let raised = image.range((rows, i32::MIN)..).map(|(&(y, x), _)| (y - rows, x));
        let points = in_order(&mut image.keys().copied().chain(raised));
        let lits = points.into_iter().map(|(y, x)| {
            ((y, x), formula.choose(stays, at(&image, (y, x)), at(&image, (y + rows, x))))
        });
        image = image_of(&mut lits.filter(|point| point.1 != Lit::FALSE));
    }
    image
}

pub fn are_equal(formula: &mut Formula, one: &Image, other: &Image) -> Lit {
    let points = in_order(&mut one.keys().chain(other.keys()).copied());
    let differences = points.into_iter().map(|point| formula.xor(at(one, point), at(other, point)));
    let differences: Vec<Lit> = differences.collect();
    !formula.any(differences)
}

/// `collect` would compile a sort for each iterator.
fn image_of(points: &mut dyn Iterator<Item = ((i32, i32), Lit)>) -> Image {
    let mut image = Image::new();
    image.extend(points);
    image
}

/// Each of the points once.
fn in_order(points: &mut dyn Iterator<Item = (i32, i32)>) -> Vec<(i32, i32)> {
    let mut points = Vec::from_iter(points);
    points.order_by(Ord::cmp);
    points.dedup();
    points
}

fn at(image: &Image, point: (i32, i32)) -> Lit {
    image.get(&point).copied().unwrap_or(Lit::FALSE)
}
