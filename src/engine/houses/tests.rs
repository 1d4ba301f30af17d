use fastrand::Rng;

use super::lanes::Plain;
use super::*;

/// Counts as far as two by trying each value in the cell that has the fewest.
fn brute_force(houses: &Houses, cells: &mut [u8]) -> u32 {
    let allowed = |cell: usize| {
        let around = houses.houses.iter().filter(|house| house.contains(&(cell as u32)));
        let others = around.flatten().filter(|&&other| other as usize != cell);
        others.fold(houses.domains[cell], |left, &other| left & !(1 << cells[other as usize] >> 1))
    };
    let Some(cell) =
        (0..cells.len()).filter(|&at| cells[at] == 0).min_by_key(|&at| allowed(at).count_ones())
    else {
        return (0..cells.len()).all(|cell| allowed(cell) >> (cells[cell] - 1) & 1 == 1) as u32;
    };
    let (allowed, mut found) = (allowed(cell), 0);
    for value in (1..=9).filter(|value| allowed >> (value - 1) & 1 == 1) {
        if found < 2 {
            cells[cell] = value;
            found += brute_force(houses, cells);
        }
    }
    cells[cell] = 0;
    found.min(2)
}

/// A random part of a full 9 x 9 grid, now and then with a wrong value.
fn random_line(random: &mut Rng, givens: usize) -> Vec<u8> {
    let mut line = vec![0; 81];
    for corner in [0, 30, 60] {
        let mut values = Vec::from_iter(1..=9);
        random.shuffle(&mut values);
        (0..9).for_each(|at| line[corner + at / 3 * 9 + at % 3] = values[at]);
    }
    assert_eq!(Bands::default().solve(&line.clone(), &mut line), Verdict::Multiple);
    let mut cells = Vec::from_iter(0..81);
    random.shuffle(&mut cells);
    cells[givens..].iter().for_each(|&cell| line[cell] = 0);
    if random.u8(0..4) == 0 {
        line[cells[random.usize(..81)]] = random.u8(1..=10);
    }
    line
}

#[test]
fn the_kernels_agree_on_nine_by_nine() {
    let classic = Houses::new(vec![0x1ff; 81], bands::houses());
    let padded = Houses::new(vec![0x1ff; 81], [bands::houses(), vec![vec![0, 1]]].concat());
    assert!(classic.tables.is_none() && padded.tables.is_some());
    let (mut vector, mut portable, mut general) =
        (classic.solver(), Bands::default(), padded.solver());
    let (mut random, mut seen) = (Rng::with_seed(1), [0; 4]);
    for round in 0..2000 {
        let mut line = random_line(&mut random, 26 + round % 20);
        let mut solutions = [[0; 81]; 3];
        let verdict = vector.solve(&line, &mut solutions[0]);
        assert_eq!(portable.solve_with::<Plain>(&line, &mut solutions[1]), verdict, "{line:?}");
        assert_eq!(general.solve(&line, &mut solutions[2]), verdict, "{line:?}");
        assert_eq!(solutions[0], solutions[1], "{line:?}");
        let is_solved = verdict != Verdict::None;
        assert!(solutions.iter().all(|solution| classic.accepts(&line, solution) == is_solved));
        if round % 100 > 94 {
            assert_eq!(Verdict::of(brute_force(&classic, &mut line)), verdict, "{line:?}");
        }
        seen[verdict as usize] += 1;
    }
    assert!(seen[..3].iter().all(|&times| times > 200), "{seen:?}");
}

#[test]
fn any_houses_agree_with_brute_force() {
    let (mut random, mut seen) = (Rng::with_seed(2), [0; 4]);
    for _ in 0..4000 {
        let (cells, values) = (random.u32(2..9), random.u32(2..5));
        let all = (1 << values) - 1;
        let domain = |_| if random.u8(0..3) == 0 { random.u32(1..=all) } else { all };
        let domains = (0..cells).map(domain).collect();
        let house = |_| {
            let size = if random.bool() { values } else { random.u32(2..=values) };
            random.choose_multiple(0..cells, size as usize)
        };
        let houses = Houses::new(domains, (0..cells.div_ceil(2) + 1).map(house).collect());
        let given = |_| if random.u8(0..4) == 0 { random.u8(1..=values as u8) } else { 0 };
        let mut line: Vec<u8> = (0..cells).map(given).collect();
        let mut solution = line.clone();
        let verdict = houses.solver().solve(&line, &mut solution);
        assert_eq!(verdict, Verdict::of(brute_force(&houses, &mut line)));
        assert_eq!(houses.accepts(&line, &solution), verdict != Verdict::None);
        seen[verdict as usize] += 1;
    }
    assert!(seen[..3].iter().all(|&times| times > 100), "{seen:?}");
}

#[test]
fn the_check_refuses_each_kind_of_fault() {
    let houses = Houses::new(vec![0b111, 0b111, 0b101], vec![vec![0, 1]]);
    assert!(houses.accepts(&[1, 0, 0], &[1, 2, 1]));
    for wrong in [[2, 1, 1], [1, 1, 1], [1, 2, 2], [1, 0, 1], [1, 4, 1]] {
        assert!(!houses.accepts(&[1, 0, 0], &wrong), "{wrong:?}");
    }
}
