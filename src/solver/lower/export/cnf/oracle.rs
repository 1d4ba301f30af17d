//! Conditions that the search only checks, written out as circuits.

use puz_base::budget::Stop;
use puz_base::ordering::Order;
use puz_language::board::Place;
use puz_language::grid::{Likeness, Point};

use super::Encoder;
use super::formula::Lit;
use super::shape::{self, Cells, Image};
use crate::model::{Bit, Oracle, Outline};

impl Encoder<'_> {
    pub(super) fn oracle(&mut self, oracle: &dyn Oracle) -> Result<Lit, Stop> {
        // Where a set goes over a seam, no shift brings it into a corner.
        let grid = &self.model.grid;
        let Some(mut outlines) = oracle.outlines().filter(|_| !grid.wraps()) else {
            return self.decision_tree(oracle, &mut Vec::new());
        };
        // Only the first is turned, which costs nothing if it is known.
        outlines.order_by_key(|outline| !matches!(outline, Outline::Known(_)));
        let [turned, fixed] = [self.cells(&outlines[0])?, self.cells(&outlines[1])?];
        let fixed = self.in_corner(shape::images(grid, &fixed, Likeness::Shifted).swap_remove(0));
        let mut matches = Vec::new();
        for image in shape::images(grid, &turned, oracle.likeness()) {
            self.formula.check()?;
            let image = self.in_corner(image);
            matches.push(shape::are_equal(&mut self.formula, &image, &fixed));
        }
        Ok(self.formula.any(matches))
    }

    fn cells(&mut self, outline: &Outline) -> Result<Vec<(Point, Lit)>, Stop> {
        Ok(match outline {
            Outline::Known(shape) => shape.points().iter().map(|&at| (at, Lit::TRUE)).collect(),
            Outline::Listed(cells) => cells
                .iter()
                .map(|&(cell, bit)| (self.model.grid.point(cell), self.lit(bit)))
                .collect(),
            Outline::Group { graph, starts, cells } => {
                let reached = self.reached(*graph, starts)?;
                let member = |&(node, cell, bit): &(u32, Place, Bit)| {
                    (
                        self.model.grid.point(cell),
                        self.formula.all([reached[node as usize], self.lit(bit)]),
                    )
                };
                cells.iter().map(member).collect()
            }
        })
    }

    fn in_corner(&mut self, image: Cells) -> Image {
        let made = self.images.entry(image);
        made.or_insert_with_key(|cells| shape::in_corner(&mut self.formula, cells)).clone()
    }

    /// Splits on each bit that the oracle reads, after those that are `taken` to hold.
    fn decision_tree(&mut self, oracle: &dyn Oracle, taken: &mut Vec<Bit>) -> Result<Lit, Stop> {
        self.budget.check()?;
        let mut open = Bit::TRUE;
        let answer = oracle.decide(&mut |bit| {
            open = bit;
            let same = taken.iter().find(|other| other.node() == bit.node());
            bit.as_constant().or(same.map(|&other| other == bit))
        });
        if let Some(answer) = answer {
            return Ok(Lit::FALSE.negated_if(answer));
        }
        let mut branches = [Lit::FALSE; 2];
        for (branch, bit) in branches.iter_mut().zip([open, !open]) {
            taken.push(bit);
            *branch = self.decision_tree(oracle, taken)?;
            taken.pop();
        }
        let lit = self.formula.choose(self.lit(open), branches[0], branches[1]);
        self.formula.check().map(|()| lit)
    }
}
