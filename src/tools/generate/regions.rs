//! Divides cells into compact regions, and changes such a division a little.

use std::collections::BTreeSet;

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_language::board::{Board, Place};
use puz_language::grid::Feature;
use puz_language::program::PlaceKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::random::Random;

type Regions = Vec<Vec<Place>>;

/// How far some regions are from what is wanted of them.
#[derive(Default)]
pub struct Faults {
    /// Of the conventions.
    pub firm: u64,
    /// Of the preferences.
    pub soft: u64,
    pub places: Vec<Place>,
}

impl Faults {
    fn weight(&self) -> u64 {
        8 * self.firm + self.soft
    }
}

/// Gives the board the `kept` regions, and divides the other `cells` so as to please the `judge`.
/// Nothing says which sizes suit the rules, so those that are tried first change with the `turn`.
pub fn divide(
    board: &mut Board,
    (kept, cells): (&[Vec<Place>], &[Place]),
    turn: usize,
    judge: &dyn Fn(&Board) -> Faults,
    random: &mut Random,
    budget: &Budget,
) -> Result<Faults, Stop> {
    let mut sizes = [6, 5, 7, 4, board.height.max(board.width), 8, 10, 3, 2];
    sizes[..5].rotate_left(turn % 5);
    let mut tries = Vec::new();
    for (rank, size) in (0..).zip(sizes) {
        budget.check()?;
        let mut divisions = vec![(2 * rank, grown(board, cells, cells.len() / size, random))];
        if board.has(Feature::RightAngles) {
            divisions.extend((0..2).map(|_| (2 * rank + 6, rectangles(cells, size, random))));
        }
        for (handicap, regions) in divisions {
            board.set_regions([kept, &regions].concat());
            tries.push((judge(board).weight() + handicap, regions));
        }
    }
    let best = tries.into_iter().min_by_key(|(weight, _)| *weight).unwrap_or_default();
    board.set_regions([kept, &best.1].concat());
    let mut faults = judge(board);
    for step in 0..100 * cells.len() {
        if faults.weight() == 0 || faults.firm == 0 && step > 10 * cells.len() {
            break;
        }
        budget.check()?;
        let places =
            if faults.places.is_empty() || random.chance(20) { cells } else { &faults.places };
        let Some(&centre) = random.pick(places) else { break };
        let Some(changed) = change(board, kept.len(), centre, false, random) else { continue };
        let before = of(board);
        board.set_regions(changed);
        match judge(board) {
            judged if judged.weight() <= faults.weight() => faults = judged,
            _ => board.set_regions(before),
        }
    }
    Ok(faults)
}

/// How many regions of a single cell there are, beyond the few that setters allow themselves.
pub fn specks(board: &Board) -> u64 {
    let singles = board.regions.iter().filter(|region| region.len() == 1).count();
    singles.saturating_sub(board.regions.len() / 12) as u64
}

pub fn of(board: &Board) -> Regions {
    board.regions.iter().map(|region| region.places().collect()).collect()
}

/// About `count` regions, which grow from scattered seeds at different rates. Each prefers the
/// cells that it already surrounds.
fn grown(board: &Board, cells: &[Place], count: usize, random: &mut Random) -> Regions {
    let mut owners: FxHashMap<_, Option<usize>> = cells.iter().map(|&cell| (cell, None)).collect();
    let (mut seeds, mut crowded, mut shunned) = (Vec::new(), Vec::new(), FxHashSet::default());
    for cell in random.shuffled(cells.iter().copied()) {
        if seeds.len() < count && !shunned.contains(&cell) {
            shunned.extend(board.touching(cell));
            seeds.push(cell);
        } else {
            crowded.push(cell);
        }
    }
    let mut spare = seeds.into_iter().chain(crowded);
    let (mut regions, mut growing) = (Regions::new(), Vec::new());
    loop {
        // Cells that no region could reach start regions of their own.
        while regions.len() < count || growing.is_empty() {
            let Some(seed) = spare.find(|cell| owners[cell].is_none()) else { return regions };
            owners.insert(seed, Some(regions.len()));
            growing.push((
                regions.len(),
                40 + random.below(61),
                Vec::from_iter(board.neighbours(seed)),
            ));
            regions.push(vec![seed]);
        }
        growing = random.shuffled(growing);
        growing.retain_mut(|(region, rate, frontier)| {
            frontier.retain(|cell| owners.get(cell) == Some(&None));
            if regions[*region].len() > 1 && !random.chance(*rate) {
                return true;
            }
            let contacts = |cell: &Place| frontier.iter().filter(|&it| it == cell).count();
            let picks = [(); 2].map(|()| random.pick(frontier).copied());
            let Some(cell) = picks.into_iter().flatten().max_by_key(contacts) else { return false };
            owners.insert(cell, Some(*region));
            regions[*region].push(cell);
            frontier.extend(board.neighbours(cell));
            true
        });
    }
}

/// Rectangles of about `size` cells, from the top left.
fn rectangles(cells: &[Place], size: usize, random: &mut Random) -> Regions {
    let mut free = BTreeSet::from_iter(cells.iter().copied());
    let mut regions = Vec::new();
    while let Some(&corner) = free.first() {
        let (top, left) = (corner.y as usize / 2, corner.x as usize / 2);
        let short = [1, 2, 2, 2, 3, 3][random.below(6)].min(size / 2).max(1);
        let long = ((size + random.below(size)) / short)
            .clamp(short.max(2).min(size), 3 + random.below(3));
        let (high, wide) = if random.chance(50) { (short, long) } else { (long, short) };
        let room = (0..wide + 2)
            .take_while(|across| free.contains(&Place::cell(top, left + across)))
            .count();
        // A gap of one cell would only hold a sliver.
        let wide = if room <= wide + 1 { room } else { wide };
        let row = |down: usize| (0..wide).map(move |across| Place::cell(top + down, left + across));
        let room =
            (0..high + 2).take_while(|&down| row(down).all(|cell| free.contains(&cell))).count();
        let high = if room <= high + 1 { room } else { high };
        regions.push((0..high).flat_map(row).filter_map(|cell| free.take(&cell)).collect());
    }
    regions
}

/// The regions after one change at a border near `centre`: a cell changes sides, or two regions are
/// cut anew or become one, or one becomes two. The first `kept` stay as they are. If the change
/// `is_aimed`, the cell at `centre` itself changes sides.
pub fn change(
    board: &Board,
    kept: usize,
    centre: Place,
    is_aimed: bool,
    random: &mut Random,
) -> Option<Regions> {
    let region = |cell| {
        Some((*board.region_of.get(board.cell_index(cell)?)?)? as usize).filter(|&it| it >= kept)
    };
    let mut cell = match centre.kind {
        PlaceKind::Cell if board.contains(centre) => centre,
        _ => random
            .shuffled(board.cells())
            .into_iter()
            .min_by_key(|&it| board.distance(it, centre))?,
    };
    for _ in 0..if is_aimed { 0 } else { [0, 0, 0, 1, 1, 2][random.below(6)] } {
        cell = *random.pick(&Vec::from_iter(board.neighbours(cell)))?;
    }
    let own = region(cell)?;
    let across =
        Vec::from_iter(board.neighbours(cell).filter(|&it| region(it).is_some_and(|it| it != own)));
    let next = *random.pick(&across)?;
    let (other, mut regions) = (region(next)?, of(board));
    match if is_aimed { 0 } else { random.below(20) } {
        ..13 => {
            let (cell, from, to) =
                if is_aimed || random.chance(65) { (cell, own, other) } else { (next, other, own) };
            let contacts =
                |it| board.neighbours(cell).filter(|&next| region(next) == Some(it)).count();
            // Without this, borders would grow ever more ragged.
            if contacts(to) < contacts(from)
                && !random.chance(60 / (contacts(from) - contacts(to)).pow(2))
            {
                return None;
            }
            regions[from].retain(|&it| it != cell);
            let mut pieces = components(board, &regions[from]);
            pieces.order_by_key(Vec::len);
            regions[from] = pieces.pop().unwrap_or_default();
            regions[to].extend(pieces.into_iter().flatten().chain([cell]));
        }
        13..17 => {
            let both = [&regions[own][..], &regions[other]].concat();
            [regions[own], regions[other]] = halves(board, &both, random)?;
        }
        17..19 => {
            let moved = std::mem::take(&mut regions[other]);
            regions[own].extend(moved);
        }
        _ => {
            let [one, other] = halves(board, &regions[own], random)?;
            regions[own] = one;
            regions.push(other);
        }
    }
    Some(regions)
}

/// Two regions made of these cells, by growth or by a straight cut.
fn halves(board: &Board, cells: &[Place], random: &mut Random) -> Option<[Vec<Place>; 2]> {
    if random.chance(60) {
        return grown(board, cells, 2, random).try_into().ok();
    }
    let (&pivot, is_level) = (random.pick(cells)?, random.chance(50));
    let (one, other): (Vec<_>, Vec<_>) =
        cells.iter().partition(|it| if is_level { it.y < pivot.y } else { it.x < pivot.x });
    [components(board, &one), components(board, &other)].concat().try_into().ok()
}

fn components(board: &Board, cells: &[Place]) -> Regions {
    let mut left = BTreeSet::from_iter(cells.iter().copied());
    let mut components = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut reached, mut done) = (vec![first], 0);
        while let Some(&cell) = reached.get(done) {
            reached.extend(board.neighbours(cell).filter(|next| left.remove(next)));
            done += 1;
        }
        components.push(reached);
    }
    components
}

#[test]
fn a_change_near_any_place_still_divides_the_cells() {
    let text = "use norinori\nregions {\n A A B B\n A C C B\n}\n";
    let budget = Budget::default();
    let loaded = puz_language::puzzle::Puzzle::load(
        "a.puz",
        text.to_string(),
        &puz_base::source::NoFiles,
        &[],
        &budget,
    );
    let board = loaded.map_err(|(_, failure)| failure).unwrap().board;
    let (mut random, mut changes) = (Random::new(1), 0);
    for kind in [PlaceKind::Cell, PlaceKind::Link, PlaceKind::Edge, PlaceKind::Vertex] {
        for centre in board.places(kind).places() {
            let Some(regions) = change(&board, 0, centre, changes % 2 == 0, &mut random) else {
                continue;
            };
            let mut places = regions.concat();
            places.sort_unstable();
            assert_eq!(places, Vec::from_iter(board.cells()));
            changes += 1;
        }
    }
    assert!(changes > 10);
}
