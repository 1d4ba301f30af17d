use std::collections::HashMap;

use fastrand::Rng;

use super::bits::Bits;
use super::maker_breaker::MakerBreaker;
use super::search::Meter;
use super::symmetry::Symmetry;
use super::table::Table;
use super::*;

/// A position with `empty` empty cells in which nobody has a line, under random lines.
fn random_game(rng: &mut Rng, falling: bool, empty: usize) -> Description {
    let (height, width) = (rng.u32(4..7), rng.u32(4..7));
    let size = height * width;
    let mut stones = [Vec::new(), Vec::new()];
    let mut open: Vec<u32> = (0..size).collect();
    while open.len() > empty {
        let index = rng.usize(..open.len());
        if !falling || !open.contains(&(open[index] + width)) {
            stones[open.len() % 2].push(open.remove(index));
        }
    }
    let lines = [0, 1].map(|player| {
        let mut line = || {
            let (first, step) = (rng.u32(..size), [1, width - 1, width, width + 1][rng.usize(..4)]);
            (0..rng.u32(3..5)).map(|index| first + index * step).collect::<Vec<_>>()
        };
        let fits = |line: &Vec<u32>| {
            line.iter().all(|&cell| cell < size)
                && line.iter().filter(|cell| !stones[player].contains(cell)).count() > 1
        };
        (0..70).map(|_| line()).filter(fits).collect()
    });
    let drop = falling.then(|| (width, (size - width..size).collect()));
    let goal = Goal::Lines { lines, drop };
    Description { size: size as usize, empty: open, stones, own_stone: 0, symmetries: vec![], goal }
}

/// The same game for the rules that take no short cuts.
fn as_patterns(game: &Description) -> Description {
    let Goal::Lines { lines, drop } = &game.goal else { unreachable!() };
    let needs = |cell| match drop {
        Some((drop, floor)) if !floor.contains(&cell) => vec![(cell + drop, 0b110)],
        _ => Vec::new(),
    };
    let rules = [0, 1].map(|stone| PatternRules {
        moves: game.empty.iter().map(|&cell| (Move { cell, stone }, vec![needs(cell)])).collect(),
        endings: (lines[stone as usize].iter())
            .map(|line| (line.iter().map(|&cell| (cell, 2 << stone)).collect(), Fate::Win))
            .collect(),
    });
    Description { goal: Goal::Patterns(rules), ..game.clone() }
}

#[test]
fn short_cuts_for_lines_keep_the_score() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::default());
    let mut fates = HashMap::<Fate, usize>::new();
    for round in 0..300 {
        let falling = round % 3 > 0;
        let empty = if falling { rng.usize(10..18) } else { rng.usize(6..12) };
        let game = random_game(&mut rng, falling, empty);
        // Every other table is so small that it evicts.
        let memory = if round % 2 == 0 { 0 } else { budget.memory };
        let quick = solver(&game, memory).solve(Strength::Strong, &budget).unwrap();
        let mut plain = solver(&as_patterns(&game), budget.memory);
        let expected = plain.solve(Strength::Strong, &budget).unwrap();
        let after_best = plain.solve_move(quick.line[0], Strength::Strong, &budget).unwrap();
        for found in [&quick, &after_best] {
            assert_eq!((found.fate, found.plies), (expected.fate, expected.plies), "{game:?}");
        }
        *fates.entry(quick.fate).or_default() += 1;
    }
    assert!(fates.len() == 3 && fates.values().all(|&count| count >= 15), "{fates:?}");
}

#[test]
fn breaker_holds_just_when_brute_force_says_so() {
    fn maker_wins(lines: &[u32], maker: u32, empty: u32, moves: bool) -> bool {
        let cells = (0..32).map(|cell| 1 << cell).filter(|cell| empty & cell != 0);
        let mut next = cells.map(|cell| {
            maker_wins(lines, maker | if moves { cell } else { 0 }, empty ^ cell, !moves)
        });
        lines.iter().any(|line| line & !maker == 0)
            || (lines.iter().any(|line| line & !(maker | empty) == 0)
                && if moves { next.any(|wins| wins) } else { next.all(|wins| wins) })
    }
    let mut rng = Rng::with_seed(2);
    let symmetry = Symmetry::new(&random_game(&mut rng, false, 9));
    let mut held = 0;
    for round in 0..400 {
        let count = rng.usize(3..14);
        let mut line = || (0..rng.usize(3..6)).map(|_| rng.u32(..11)).collect::<Vec<_>>();
        let lines: Vec<_> = (0..count).map(|_| line()).filter(|line| line[0] > 1).collect();
        let masks: Vec<_> =
            lines.iter().map(|line| line.iter().fold(0, |all, cell| all | 1 << cell)).collect();
        let mut meter = Meter::default();
        meter.allow(u64::MAX);
        let (position, moves) = ([Bits::<1>::of(&[0, 1]), (2..11).collect()], round % 2 == 0);
        let holds =
            MakerBreaker::new(&lines, 11, 1 << 20).holds(position, moves, &symmetry, &mut meter);
        assert_eq!(holds.unwrap(), !maker_wins(&masks, 0b11, 0x7fc, moves), "{lines:?}");
        held += usize::from(holds.unwrap());
    }
    assert!((80..320).contains(&held), "{held}");
}

#[test]
fn shifts_carry_between_words() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let (cells, distance) = ([(); 20].map(|()| rng.u32(..256)), rng.u32(..256));
        let up = cells.iter().map(|cell| cell + distance).filter(|&cell| cell < 256);
        let down = cells.iter().filter_map(|cell| cell.checked_sub(distance));
        assert_eq!(Bits::<4>::of(&cells) << distance, up.collect());
        assert_eq!(Bits::<4>::of(&cells) >> distance, down.collect());
    }
}

#[test]
fn a_full_table_forgets_but_never_errs() {
    let mut table = Table::<u32>::new(1 << 14);
    let score = |key: u32| (key % 2001) as i32 * 1000 - 1_000_000;
    for key in 0..20_000 {
        table.store(key, score(key), true, u64::from(key % 7));
        table.store(key, score(key) + 1, false, 1);
    }
    let kept: Vec<_> = (0..20_000).filter(|&key| table.reaches(&key, 0).is_some()).collect();
    assert!((500..=1024).contains(&kept.len()), "{}", kept.len());
    for key in kept {
        assert_eq!(table.reaches(&key, score(key)), Some(true));
        assert_eq!(table.reaches(&key, score(key) + 1), Some(false));
    }
}
