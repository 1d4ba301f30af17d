//! Propagates that two unsettled sets of cells have one shape.
//!
//! Some motion must lay the first on the second. It takes each member of one to a cell that may
//! still be a member of the other, so one member, the *pivot*, leaves a motion for each turn and
//! each such cell. With no motion left the two differ. With few left, a cell is out if each motion
//! pairs it with one that is out, and likewise in. A reason names one clash for each motion.

use std::sync::Arc;

use super::figure::{Figure, Survey};
use super::network::NONE;
use crate::search::{Conflict, Lit, Priority, Propagator, Solver, Trail};

/// More motions than this seldom agree about any cell.
const FEW_MOTIONS: usize = 24;

/// A row, and a number along it. A shift moves by any rows and by an even number.
type Spot = [i32; 2];

/// Where the cells of a figure lie after one turn or reflection.
pub struct Image {
    spots: Vec<Spot>,
    size: Spot,
    /// The cell at each spot, row by row.
    cells: Vec<u32>,
}

impl Image {
    /// The spots must all differ.
    pub fn new(mut spots: Vec<Spot>) -> Image {
        let least = [0, 1].map(|axis| spots.iter().map(|spot| spot[axis]).min().unwrap_or(0));
        spots.iter_mut().for_each(|spot| *spot = [spot[0] - least[0], spot[1] - (least[1] & !1)]);
        let size = [0, 1].map(|axis| spots.iter().map(|spot| spot[axis] + 1).max().unwrap_or(0));
        let mut cells = vec![NONE; size[0] as usize * size[1] as usize];
        for (cell, spot) in (0..).zip(&spots) {
            cells[(spot[0] * size[1] + spot[1]) as usize] = cell;
        }
        Image { spots, size, cells }
    }

    #[inline]
    fn cell_at(&self, [row, along]: Spot) -> Option<u32> {
        let is_inside = (0..self.size[0]).contains(&row) && (0..self.size[1]).contains(&along);
        is_inside
            .then(|| self.cells[(row * self.size[1] + along) as usize])
            .filter(|&it| it != NONE)
    }
}

/// An image of each figure, and the shift from the first to the second.
#[derive(Clone, Copy)]
struct Motion<'i> {
    images: [&'i Image; 2],
    shift: Spot,
}

impl Motion<'_> {
    /// The cell of the other figure that a cell of this `side` is paired with.
    #[inline]
    fn partner(&self, side: usize, cell: u32) -> Option<u32> {
        let (spot, sign) = (self.images[side].spots[cell as usize], 1 - 2 * side as i32);
        self.images[1 - side].cell_at([0, 1].map(|axis| spot[axis] + sign * self.shift[axis]))
    }

    #[inline]
    fn partner_state(&self, surveys: &[Survey; 2], side: usize, cell: u32) -> Option<bool> {
        self.partner(side, cell).map_or(Some(false), |it| surveys[1 - side].states[it as usize])
    }

    /// The members, each with its side, whose partners are out.
    fn clashes(&self, surveys: &[Survey; 2]) -> impl Iterator<Item = (usize, u32)> {
        let members =
            (0..2).flat_map(|side| surveys[side].members.iter().map(move |&it| (side, it)));
        members.filter(|&(side, cell)| self.partner_state(surveys, side, cell) == Some(false))
    }
}

pub struct Congruent {
    guard: Lit,
    figures: [Figure; 2],
    /// For each figure, the images that it may be taken in.
    images: [Arc<[Image]>; 2],
}

impl Congruent {
    /// While `guard` holds, an image of the first figure is a shifted image of the second.
    pub fn install(
        solver: &mut Solver,
        guard: Lit,
        figures: [Figure; 2],
        images: [Arc<[Image]>; 2],
    ) {
        let mut lits = Vec::from_iter(figures.iter().flat_map(Figure::lits));
        lits.sort_unstable_by_key(|lit| lit.var());
        lits.dedup_by_key(|lit| lit.var());
        lits.retain(|&lit| solver.fixed(lit).is_none());
        let id = solver.add_propagator(Box::new(Congruent { guard, figures, images }));
        solver.wake_on(id, guard);
        for lit in lits {
            solver.wake_on(id, lit);
            solver.wake_on(id, !lit);
        }
    }

    /// The motions that take a pivot to a cell that isn't out.
    fn motions<'s>(
        &'s self,
        (side, pivot): (usize, u32),
        targets: &'s [u32],
    ) -> impl Iterator<Item = Motion<'s>> {
        let [firsts, seconds] = &self.images;
        let pairs = firsts.iter().flat_map(|first| seconds.iter().map(move |it| [first, it]));
        pairs.flat_map(move |images| {
            let (from, sign) = (images[side].spots[pivot as usize], 1 - 2 * side as i32);
            targets.iter().filter_map(move |&target| {
                let to = images[1 - side].spots[target as usize];
                let shift = [0, 1].map(|axis| sign * (to[axis] - from[axis]));
                (shift[1] % 2 == 0).then_some(Motion { images, shift })
            })
        })
    }
}

/// The side and the member that leave the fewest motions to try.
fn pivot(surveys: &[Survey; 2]) -> Option<(usize, u32)> {
    let firsts = (0..2).filter_map(|side| Some((side, *surveys[side].members.first()?)));
    firsts.min_by_key(|&(side, _)| surveys[1 - side].possible.len())
}

impl Propagator for Congruent {
    fn priority(&self) -> Priority {
        Priority::Slowest
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if !trail.is_true(self.guard) {
            return Ok(());
        }
        let surveys = self.figures.each_ref().map(|it| it.survey(&|lit| trail.is_true(lit)));
        trail.spend(4 * surveys.iter().map(|survey| survey.states.len()).sum::<usize>());
        let Some(pivot) = pivot(&surveys) else { return Ok(()) };
        // Only a listed figure has literals that say whether its cells are members.
        let listed = (0..2).filter(|&side| self.figures[side].group.is_none());
        let open = listed.flat_map(|side| surveys[side].possible.iter().map(move |&it| (side, it)));
        let mut open =
            open.filter(|&(side, it)| surveys[side].states[it as usize].is_none()).peekable();
        let enough = if open.peek().is_some() { FEW_MOTIONS + 1 } else { 1 };
        let motions = self.motions(pivot, &surveys[1 - pivot.0].possible);
        let motions = motions.filter(|motion| motion.clashes(&surveys).next().is_none());
        let motions = Vec::from_iter(motions.take(enough));
        let Some((first, others)) = motions.split_first() else {
            return trail.imply_lazily(!self.guard, 0);
        };
        for (side, cell) in open.take_while(|_| motions.len() < enough) {
            if let Some(is_in) = first.partner_state(&surveys, side, cell)
                && others.iter().all(|it| it.partner_state(&surveys, side, cell) == Some(is_in))
            {
                let member = self.figures[side].conditions[cell as usize];
                trail.imply_lazily(member.negated_if(!is_in), 0)?;
            }
        }
        Ok(())
    }

    /// Supposes the opposite of `lit`, and tells why no motion is then left.
    fn explain(&mut self, lit: Lit, _: u32, trail: &Trail, reason: &mut Vec<Lit>) {
        let (time, mut blamed) = (trail.position(lit), vec![self.guard]);
        let holds = |other: Lit| other == !lit || trail.was_true(other, time);
        let mut surveys = self.figures.each_ref().map(|figure| figure.survey(&holds));
        let (side, pivot) = pivot(&surveys).expect("it had a member to start from");
        let mut is_named = surveys.each_ref().map(|survey| vec![false; survey.states.len()]);
        is_named[side][pivot as usize] = true;
        for (is_named, &state) in is_named[1 - side].iter_mut().zip(&surveys[1 - side].states) {
            *is_named = state == Some(false);
        }
        for motion in self.motions((side, pivot), &surveys[1 - side].possible) {
            let fresh = |&(side, cell): &(usize, u32)| {
                let partner = motion.partner(side, cell);
                u8::from(!is_named[side][cell as usize])
                    + u8::from(partner.is_some_and(|it| !is_named[1 - side][it as usize]))
            };
            let (side, cell) = motion.clashes(&surveys).min_by_key(fresh).expect("none was left");
            is_named[side][cell as usize] = true;
            motion
                .partner(side, cell)
                .into_iter()
                .for_each(|it| is_named[1 - side][it as usize] = true);
        }
        for (survey, is_named) in surveys.iter_mut().zip(is_named) {
            for (cell, _) in (0..).zip(is_named).filter(|it| it.1) {
                survey.blame(cell, &holds, &mut blamed);
            }
        }
        reason.extend(blamed.into_iter().filter(|&cause| cause != !lit));
    }
}

#[cfg(test)]
mod tests {
    use puz_base::budget::Budget;

    use super::super::Network;
    use super::*;
    use crate::search::testing::check_propagator;

    /// The spots of a board of 2 x 3, as it is and in a mirror.
    fn spots(is_mirrored: bool) -> Vec<Spot> {
        let sign = if is_mirrored { -2 } else { 2 };
        Vec::from_iter((0..6).map(|cell| [cell / 3, sign * (cell % 3)]))
    }

    fn images() -> [Arc<[Image]>; 2] {
        [&[false, true][..], &[false]]
            .map(|all| all.iter().map(|&it| Image::new(spots(it))).collect())
    }

    fn are_alike(first: &[bool], second: &[bool]) -> bool {
        let form = |cells: &[bool], is_mirrored| {
            let chosen = spots(is_mirrored).into_iter().zip(cells).filter(|it| *it.1);
            let mut chosen = Vec::from_iter(chosen.map(|it| it.0));
            chosen.sort_unstable();
            Vec::from_iter(chosen.iter().map(|it| [it[0] - chosen[0][0], it[1] - chosen[0][1]]))
        };
        [false, true].into_iter().any(|it| form(first, it) == form(second, false))
    }

    #[test]
    fn explains_listed_cells() {
        for seed in 0..40 {
            // Cells share literals, with either sign. The last variable is the guard.
            let mut random = fastrand::Rng::with_seed(seed);
            let picks = Vec::from_iter((0..12).map(|_| (random.usize(..9), random.u8(..4) == 0)));
            let install = |solver: &mut Solver, lits: &[Lit]| {
                let cells = Vec::from_iter(picks.iter().map(|&(at, not)| lits[at].negated_if(not)));
                let figures = [&cells[..6], &cells[6..]].map(|it| Figure::listed(it.into()));
                Congruent::install(solver, lits[9], figures, images());
            };
            let holds = |values: &[bool]| {
                let cells = Vec::from_iter(picks.iter().map(|&(at, not)| values[at] != not));
                !values[9] || are_alike(&cells[..6], &cells[6..])
            };
            check_propagator(10, seed, &install, &holds);
        }
    }

    #[test]
    fn explains_groups() {
        const EDGES: [(u32, u32); 6] = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (2, 5)];
        for seed in 0..18 {
            let start = seed as u32 % 6;
            let install = |solver: &mut Solver, lits: &[Lit]| {
                let edges = EDGES.iter().zip(lits).map(|(&(one, other), &lit)| (one, other, lit));
                let network = Arc::new(Network::new(6, edges.collect()));
                let conditions = [Lit::TRUE, lits[6], Lit::TRUE, Lit::TRUE, Lit::TRUE, Lit::TRUE];
                let group =
                    Figure::in_group(conditions.into(), network, (0..6).collect(), vec![start]);
                Congruent::install(
                    solver,
                    Lit::TRUE,
                    [group, Figure::listed(lits[6..].into())],
                    images(),
                );
            };
            let holds = |values: &[bool]| {
                let mut group = [false; 6];
                group[start as usize] = true;
                for (&(one, other), _) in [EDGES; 6]
                    .as_flattened()
                    .iter()
                    .zip(values[..6].iter().cycle())
                    .filter(|it| *it.1)
                {
                    let is_in = group[one as usize] || group[other as usize];
                    (group[one as usize], group[other as usize]) = (is_in, is_in);
                }
                group[1] &= values[6];
                are_alike(&group, &values[6..])
            };
            check_propagator(12, seed, &install, &holds);
        }
    }

    #[test]
    fn fills_in_a_copy_before_either_is_settled() {
        let mut solver = Solver::new();
        let lits = Vec::from_iter((0..12).map(|_| solver.fresh()));
        let figures = [&lits[..6], &lits[6..]].map(|it| Figure::listed(it.into()));
        Congruent::install(&mut solver, Lit::TRUE, figures, images());
        // A whole row fits only in the row of the copy that has no gap.
        let assumptions = [lits[0], lits[1], lits[2], !lits[7]];
        let trail = solver.assume(&assumptions, &Budget::default()).unwrap().unwrap();
        assert!(lits[9..].iter().all(|&lit| trail.is_true(lit)));
        assert!(lits[3..6].iter().all(|&lit| trail.is_false(lit)));
    }
}
