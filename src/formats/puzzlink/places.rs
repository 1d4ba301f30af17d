//! The places that a block's values belong to, in the order of a link or of a file.

use std::ops::RangeInclusive;

use puz_language::program::ClueSite;
use rustc_hash::FxHashMap;

use crate::draft::{Cell, Draft};

/// How far down and across, in half cells. A cell's centre has two odd numbers.
pub type Spot = (i32, i32);

pub type Clues = FxHashMap<Spot, String>;

pub enum Places {
    /// Cells, and places outside the grid.
    Sites(Vec<ClueSite>, Depth),
    Vertices,
    InnerVertices,
    Borders,
    Edges,
    Points,
    Regions,
    OpenEnds,
    /// For each cell, its right side and then its lower one.
    RightAndBelow,
    Rooms,
}

/// How many numbers stand beside each line.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    One,
    Fixed(usize),
    /// As many as the line can have runs.
    Runs,
    /// As many, where a line without any has no clue.
    Lists,
}

pub fn table(ys: RangeInclusive<i32>, xs: RangeInclusive<i32>, step: usize) -> Vec<Vec<Spot>> {
    let row = |y| Vec::from_iter(xs.clone().step_by(step).map(|x| (y, x)));
    ys.step_by(step).map(row).filter(|row| !row.is_empty()).collect()
}

impl Places {
    pub fn depth(&self) -> Depth {
        if let Places::Sites(_, depth) = self { *depth } else { Depth::One }
    }

    /// The rows of a file's block. `Rooms` has those of `Borders`.
    pub fn rows(&self, draft: &Draft) -> Vec<Vec<Spot>> {
        let (bottom, right) = draft.far_corner();
        let sides = |margin: i32| {
            let upright = table(1..=bottom, margin..=right - margin, 2);
            [upright, table(margin..=bottom - margin, 1..=right, 2)].concat()
        };
        match self {
            Places::Sites(..) if draft.is_bricks => {
                let mut rows = table(1..=bottom, 1..=right, 2);
                let is_brick = |spot: &Spot| draft.has_cell(draft.around(*spot)[0]);
                rows.iter_mut().for_each(|row| row.retain(is_brick));
                rows.retain(|row| !row.is_empty());
                rows
            }
            Places::Sites(sites, depth) => {
                let reach =
                    |site| 2 * (depth.at(site, draft) * usize::from(sites.contains(&site))) as i32;
                let ys = 1 - reach(ClueSite::Top)..=bottom + reach(ClueSite::Bottom);
                table(ys, 1 - reach(ClueSite::Left)..=right + reach(ClueSite::Right), 2)
            }
            Places::Vertices => table(0..=bottom, 0..=right, 2),
            Places::InnerVertices => table(2..=bottom - 2, 2..=right - 2, 2),
            Places::Borders | Places::Rooms => sides(2),
            Places::Edges => sides(0),
            Places::Points => table(1..=bottom - 1, 1..=right - 1, 1),
            Places::Regions | Places::OpenEnds | Places::RightAndBelow => Vec::new(),
        }
    }

    /// The spots of a link's part, in one list.
    pub fn list(&self, draft: &Draft, has_clue: &dyn Fn(Spot) -> bool) -> Vec<Spot> {
        match self {
            Places::Sites(sites, depth) if !draft.is_bricks => {
                let spots = sites.iter().flat_map(|&site| draft.spots(site));
                spots.flat_map(|spot| depth.stack(spot, draft)).collect()
            }
            Places::Regions => {
                let regions = draft.regions.iter().flatten().enumerate();
                let mut count = 0;
                let firsts = regions.filter(|&(_, &region)| {
                    let is_new = region == Some(count);
                    count += usize::from(is_new);
                    is_new
                });
                firsts.map(|(index, _)| draft.centre(index)).collect()
            }
            Places::OpenEnds => {
                let ends = draft.spots(ClueSite::Top).chain(draft.spots(ClueSite::Left));
                ends.filter(|&(y, x)| !has_clue((y.max(1), x.max(1)))).collect()
            }
            Places::RightAndBelow => {
                draft.spots(ClueSite::Cells).flat_map(|(y, x)| [(y, x + 1), (y + 1, x)]).collect()
            }
            Places::Edges => {
                let (bottom, right) = draft.far_corner();
                let frame = [
                    (0..=0, 1..=right),
                    (bottom..=bottom, 1..=right),
                    (1..=bottom, 0..=0),
                    (1..=bottom, right..=right),
                ];
                let frame = frame.into_iter().flat_map(|(ys, xs)| table(ys, xs, 2));
                Places::Borders.rows(draft).into_iter().chain(frame).flatten().collect()
            }
            _ => self.rows(draft).concat(),
        }
    }
}

impl Depth {
    fn at(self, site: ClueSite, draft: &Draft) -> usize {
        match (self, site) {
            (Depth::Fixed(count), ClueSite::Top | ClueSite::Left) => count,
            (Depth::Runs | Depth::Lists, ClueSite::Top) => draft.height.div_ceil(2),
            (Depth::Runs | Depth::Lists, ClueSite::Left) => draft.width.div_ceil(2),
            _ => 1,
        }
    }

    /// The spots of the numbers that make up the clue at a spot, nearest the grid first.
    pub fn stack(self, (y, x): Spot, draft: &Draft) -> impl Iterator<Item = Spot> + use<> {
        let count = draft.site((y, x)).map_or(1, |(site, _)| self.at(site, draft)) as i32;
        (0..count).map(move |step| if y < 0 { (y - 2 * step, x) } else { (y, x - 2 * step) })
    }
}

impl Draft {
    pub(super) fn far_corner(&self) -> Spot {
        (2 * self.height as i32, 2 * self.width as i32)
    }

    /// The spot of a cell, by its index in reading order.
    pub(super) fn centre(&self, index: usize) -> Spot {
        (2 * (index / self.width) as i32 + 1, 2 * (index % self.width) as i32 + 1)
    }

    /// The spot between two cells that share a side.
    pub(super) fn between(&self, one: usize, other: usize) -> Spot {
        let (one, other) = (self.centre(one), self.centre(other));
        ((one.0 + other.0) / 2, (one.1 + other.1) / 2)
    }

    /// The cells that touch a spot, in reading order.
    pub(super) fn around(&self, (y, x): Spot) -> Vec<Cell> {
        let touching = |half: i32, most: usize| {
            ((half + 1) / 2).max(1) as usize..=((half / 2 + 1).max(0) as usize).min(most)
        };
        let row = |row| touching(x, self.width).map(move |column| (row, column));
        touching(y, self.height).flat_map(row).collect()
    }

    /// The indices of the two cells on the sides of a border.
    pub(super) fn beside(&self, spot: Spot) -> Option<(usize, usize)> {
        let [one, other] = self.around(spot)[..] else { return None };
        Some((self.index(one), self.index(other)))
    }

    /// The spots of a site's picture, in its order.
    pub(super) fn spots(&self, site: ClueSite) -> impl Iterator<Item = Spot> + use<> {
        let step = if site == ClueSite::Edges { 1 } else { 2 };
        let (bottom, right) = self.far_corner();
        let (ys, xs) = match site {
            ClueSite::Cells | ClueSite::Regions => (1..=bottom, 1..=right),
            ClueSite::Vertices | ClueSite::Edges => (0..=bottom, 0..=right),
            ClueSite::Top => (-1..=-1, 1..=right),
            ClueSite::Bottom => (bottom + 1..=bottom + 1, 1..=right),
            ClueSite::Left => (1..=bottom, -1..=-1),
            ClueSite::Right => (1..=bottom, right + 1..=right + 1),
        };
        table(ys, xs, step).into_iter().flatten()
    }

    /// The picture that has the clue of a spot, and its index there.
    pub(super) fn site(&self, (y, x): Spot) -> Option<(ClueSite, usize)> {
        let (bottom, right) = self.far_corner();
        let (row, column) = (y.max(0) as usize / 2, x.max(0) as usize / 2);
        Some(match ((0..=bottom).contains(&y), (0..=right).contains(&x)) {
            (false, false) => return None,
            (false, true) => (if y < 0 { ClueSite::Top } else { ClueSite::Bottom }, column),
            (true, false) => (if x < 0 { ClueSite::Left } else { ClueSite::Right }, row),
            _ if y % 2 != x % 2 => (ClueSite::Edges, (y * (right + 1) + x) as usize),
            _ if y % 2 == 1 => (ClueSite::Cells, row * self.width + column),
            _ => (ClueSite::Vertices, row * (self.width + 1) + column),
        })
    }

    pub(super) fn is_inside(&self, (y, x): Spot) -> bool {
        let (bottom, right) = self.far_corner();
        (0..=bottom).contains(&y) && (0..=right).contains(&x)
    }

    /// The regions that open sides join, in reading order. Holes are in none.
    pub(super) fn flood(&self, is_open: &dyn Fn(usize, usize) -> bool) -> Vec<Option<usize>> {
        let (width, cells) = (self.width, self.height * self.width);
        let mut regions = vec![None; cells];
        let mut count = 0;
        for start in (0..cells).filter(|&start| !self.is_hole(start)) {
            if regions[start].is_some() {
                continue;
            }
            regions[start] = Some(count);
            let mut pending = vec![start];
            while let Some(at) = pending.pop() {
                let left = at.checked_sub(1).filter(|_| at % width > 0);
                let right = Some(at + 1).filter(|next| next % width > 0);
                let below = Some(at + width).filter(|&next| next < cells);
                for next in [left, right, at.checked_sub(width), below].into_iter().flatten() {
                    if regions[next].is_none() && !self.is_hole(next) && is_open(at, next) {
                        regions[next] = Some(count);
                        pending.push(next);
                    }
                }
            }
            count += 1;
        }
        regions
    }
}
