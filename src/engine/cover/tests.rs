use std::collections::BTreeSet;

use fastrand::Rng;
use num_bigint::BigUint;

use super::scan::Scan;
use super::*;

/// A solution as a set of options.
type Chosen = u32;

fn random_problem(random: &mut Rng, options: usize, has_colours: bool) -> Problem {
    let mut problem = Problem::default();
    let is_plain = random.bool();
    for _ in 0..random.usize(0..7) {
        let low = random.u32(0..3);
        problem.add_item(match random.u8(0..6) {
            0 => Item::Secondary,
            1 | 2 if !is_plain => Item::Primary { low, high: (low + random.u32(0..3)).max(1) },
            _ => Item::ONCE,
        });
    }
    for _ in 0..random.usize(0..=options) {
        let mut entries = Vec::new();
        for (item, &kind) in (0..).zip(&problem.items) {
            let colour = if has_colours && kind == Item::Secondary { random.u32(0..3) } else { 0 };
            entries.extend((random.u8(0..3) == 0).then_some(Entry { item, colour }));
        }
        problem.add_option(entries);
    }
    problem
}

fn brute_force(problem: &Problem) -> BTreeSet<Chosen> {
    let usable = chosen(&problem.usable());
    let is_solution = |&set: &Chosen| {
        let options = || (0..).zip(problem.options()).filter(|(at, _)| set >> at & 1 == 1);
        (0..).zip(&problem.items).all(|(index, item)| {
            let entries = options().flat_map(|(_, entries)| entries);
            let colours: Vec<u32> =
                entries.filter(|entry| entry.item == index).map(|entry| entry.colour).collect();
            let agree = colours.iter().all(|&colour| colour != 0 && colour == colours[0]);
            (item.low()..=item.high()).contains(&(colours.len() as u32))
                || (*item == Item::Secondary && agree)
        })
    };
    (0..=usable).filter(|set| set & !usable == 0).filter(is_solution).collect()
}

fn chosen(options: &[u32]) -> Chosen {
    options.iter().map(|option| 1 << option).sum()
}

fn walked(problem: &Problem, is_dense: bool) -> Vec<Vec<u32>> {
    solutions_of(Walk::with_layout(problem, &problem.usable(), 4, is_dense))
}

fn scanned(problem: &Problem) -> Vec<Vec<u32>> {
    let options = problem.usable();
    solutions_of(Walk::new(problem, &options, 4).by(Scan::new(problem, &options).unwrap()))
}

fn solutions_of(mut walk: Walk) -> Vec<Vec<u32>> {
    let mut solutions = Vec::new();
    loop {
        match walk.advance(walk.work() + 50) {
            Step::Solution | Step::LoneSolution => solutions.push(walk.path().to_vec()),
            Step::Done => break,
            Step::Task | Step::Paused => {}
        }
    }
    solutions.iter_mut().for_each(|solution| solution.sort_unstable());
    solutions.sort_unstable();
    solutions
}

fn listed(problem: &Problem, census: Census) -> Vec<Vec<u32>> {
    let mut solutions = Vec::new();
    let ending = census.enumerate(problem, &Budget::default(), &mut |options| {
        solutions.push(options.to_vec());
        ControlFlow::Continue(())
    });
    assert_eq!(ending, Ok(()));
    solutions
}

#[track_caller]
fn assert_same(found: Vec<Vec<u32>>, expected: &BTreeSet<Chosen>, problem: &Problem) {
    let mut found: Vec<Chosen> = found.iter().map(|options| chosen(options)).collect();
    found.sort_unstable();
    assert!(found.iter().eq(expected), "{found:?} for {expected:?} in {problem:?}");
}

/// Tilings of a rectangle by straight pieces, and the permutation of them by a half turn.
fn strips(height: u32, width: u32, lengths: &[u32]) -> (Problem, Permutation) {
    let mut placements = Vec::new();
    for (cell, &length) in
        (0..height * width).flat_map(|cell| lengths.iter().map(move |l| (cell, l)))
    {
        for (step, room) in [(1, width - cell % width), (width, height - cell / width)] {
            if length <= room && (length > 1 || step == 1) {
                placements.push(Vec::from_iter((0..length).map(|along| cell + step * along)));
            }
        }
    }
    let mut problem = Problem::default();
    problem.items = vec![Item::ONCE; (height * width) as usize];
    let mut half_turn = Vec::new();
    for cells in &placements {
        problem.add_option(cells.iter().copied().map(Entry::plain));
        let image: Vec<u32> = cells.iter().rev().map(|cell| height * width - 1 - cell).collect();
        half_turn.extend(placements.iter().position(|other| *other == image).map(|at| at as u32));
    }
    (problem, half_turn)
}

#[test]
fn a_scan_agrees_with_the_other_walks_on_every_byte() {
    for (height, width, lengths) in [(16, 8, &[8][..]), (12, 6, &[6]), (6, 6, &[3, 4])] {
        let (problem, _) = strips(height, width, lengths);
        let solutions = scanned(&problem);
        assert!(solutions.len() > 5 && solutions == walked(&problem, false), "{height} x {width}");
    }
}

#[test]
fn every_method_agrees_with_brute_force() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::default());
    let mut solvable = 0;
    for round in 0..1500 {
        let problem = random_problem(&mut random, 10, round % 3 == 0);
        let expected = brute_force(&problem);
        solvable += !expected.is_empty() as u32;
        assert_same(walked(&problem, false), &expected, &problem);
        if !problem.has_colours() {
            assert_same(walked(&problem, true), &expected, &problem);
            assert_eq!(
                Sweep::new(&problem).turn(u64::MAX, &budget),
                Ok(Some(expected.len().into()))
            );
        }
        if Scan::may_hold(&problem) {
            assert_same(scanned(&problem), &expected, &problem);
        }
        let mut all = Vec::new();
        for shard in (0..3).map(|index| Shard { index, total: 3 }) {
            let solutions = listed(&problem, Census { shard, ..Census::default() });
            assert_eq!(count(&problem, shard, &budget).count, solutions.len().into());
            all.extend(solutions);
        }
        assert_same(all, &expected, &problem);
    }
    assert!(solvable > 500, "only {solvable} problems had a solution");
}

#[test]
fn symmetry_changes_no_count_and_no_list() {
    let (mut random, budget) = (Rng::with_seed(2), Budget::default());
    let mut shortened = 0;
    for round in 0..1000 {
        // Each option is followed by its mirror image, which a lopsided item may spoil.
        let half = random_problem(&mut random, 6, false);
        let (mut problem, last) = (Problem::default(), half.items.len().saturating_sub(1));
        let mirrored = |item: usize| if round % 4 == 0 { item } else { item.min(last - item) };
        problem.items = (0..half.items.len()).map(|item| half.items[mirrored(item)]).collect();
        for option in half.options() {
            problem.add_option(option.iter().copied());
            problem.add_option(option.iter().map(|entry| Entry::plain(last as u32 - entry.item)));
        }
        let swap = [Vec::from_iter((0..problem.options().len() as u32).map(|option| option ^ 1))];
        let (census, expected) =
            (Census { symmetries: &swap, ..Census::default() }, brute_force(&problem));
        shortened += (Orbits::new(&problem, &swap).kept.len() < problem.usable().len()) as u32;
        assert_same(listed(&problem, census), &expected, &problem);
        assert_eq!(census.count(&problem, &budget).count, expected.len().into());
        if round % 4 != 0 {
            let is_fixed = |&&set: &&Chosen| (set ^ set >> 1) & 0x5555 == 0;
            let fixed = expected.iter().filter(is_fixed).count();
            assert_eq!(count_fixed(&problem, &swap[0], &budget).count, fixed.into());
        }
    }
    assert!(shortened > 100, "only {shortened} searches were shortened");
}

#[test]
fn long_bitsets_are_compacted_without_loss() {
    let (mut random, mut counted) = (Rng::with_seed(3), Problem::default());
    counted.items = vec![Item::ONCE; 30];
    let limited = counted.add_item(Item::Primary { low: 1, high: 3 });
    let shared = counted.add_item(Item::Secondary);
    for option in 0..900 {
        let mut items = random.choose_multiple(0..30, 6);
        items.extend((option % 3 == 0).then_some(limited));
        items.extend((option % 7 == 0).then_some(shared));
        counted.add_option(items.into_iter().map(Entry::plain));
    }
    let solutions = walked(&counted, true);
    assert!(!solutions.is_empty() && solutions == walked(&counted, false));
    #[cfg(target_arch = "x86_64")]
    assert!(
        solutions
            == solutions_of(Walk::with_layout(&counted, &counted.usable(), 4, true).portable())
    );
    let swept = Sweep::new(&counted).turn(u64::MAX, &Budget::default());
    assert_eq!(swept, Ok(Some(solutions.len().into())));
}

#[test]
fn a_sweep_counts_past_64_bits() {
    // Dominoes on two rows are counted by the Fibonacci numbers.
    let tally = count(&strips(200, 2, &[2]).0, Shard::WHOLE, &Budget::default());
    assert_eq!(tally.count.to_string(), "453973694165307953197296969697410619233826");
    assert!(tally.swept);
}

#[test]
fn swept_shards_add_up() {
    let (problem, half_turn) = strips(9, 7, &[1, 3]);
    let (symmetries, budget) = ([half_turn], Budget::default());
    let shards = (0..2).map(|index| {
        let shard = Shard { index, total: 2 };
        let tally = Census { shard, limit: None, symmetries: &symmetries }.count(&problem, &budget);
        assert!(tally.swept);
        tally.count
    });
    assert_eq!(shards.sum::<BigUint>(), count(&problem, Shard::WHOLE, &budget).count);
}

#[test]
fn threads_share_a_walk() {
    // With no memory to sweep in, the walk has to do it.
    let (problem, _) = strips(7, 6, &[2]);
    let mut budget = Budget::default();
    (budget.threads, budget.memory) = (3, 0);
    let tally = count(&problem, Shard::WHOLE, &budget);
    assert_eq!(tally, Tally { count: 31_529u32.into(), stop: None, swept: false });
    assert_eq!(budget.progress(), 31_529);
}

#[test]
fn a_count_stops_when_told_to() {
    let (problem, _) = strips(40, 40, &[2, 3]);
    let budget = Budget::default().within(std::time::Duration::ZERO);
    assert_eq!(count(&problem, Shard::WHOLE, &budget).stop, Some(Stop::Time));
    let census = Census { limit: Some(10), ..Census::default() };
    assert!(census.count(&problem, &Budget::default()).count >= 10u32.into());
}
