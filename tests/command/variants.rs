//! Each sudoku variant has as many solutions on a small board as a direct reading of its rule.

use std::collections::BTreeSet;
use std::fs;

use crate::harness::{piped, root};

/// A square board whose rows, columns and (if it is 4 x 4) boxes hold no digit twice.
#[derive(Clone, Copy)]
struct Board {
    size: usize,
    digits: &'static [i64],
}

const THREE: Board = Board { size: 3, digits: &[1, 2, 3, 4] };
const FOUR: Board = Board { size: 4, digits: &[1, 2, 3, 4] };
const WIDE: Board = Board { size: 4, digits: &[1, 4, 6, 9] };

#[derive(Clone)]
struct Grid {
    size: usize,
    digits: Vec<i64>,
}

impl Board {
    fn grids(self) -> Vec<Grid> {
        let size = self.size;
        let share_a_house = |a: usize, b: usize| {
            let same_box = size == 4 && (a / 8, a % 4 / 2) == (b / 8, b % 4 / 2);
            a / size == b / size || a % size == b % size || same_box
        };
        let mut fillings = vec![Vec::new()];
        for at in 0..size * size {
            let extended = |so_far: &Vec<i64>| {
                let is_free = |digit: &&i64| {
                    (0..at).all(|other| so_far[other] != **digit || !share_a_house(at, other))
                };
                self.digits
                    .iter()
                    .filter(is_free)
                    .map(|&digit| [&so_far[..], &[digit]].concat())
                    .collect::<Vec<_>>()
            };
            fillings = fillings.iter().flat_map(extended).collect();
        }
        fillings.into_iter().map(|digits| Grid { size, digits }).collect()
    }

    fn count(self, statements: &str) -> usize {
        let boxes = if self.size == 4 { "" } else { "use sudoku/no-boxes" };
        let Board { size, digits } = self;
        count(&format!(
            "use sudoku\n{boxes}\ngrid {size} x {size}\ndigits = {digits:?}\n{statements}\n"
        ))
    }
}

fn count(text: &str) -> usize {
    let run = piped("count - --format json", text);
    run.json()["count"].as_u64().unwrap_or_else(|| panic!("{text}{run}")) as usize
}

impl Grid {
    /// Rows and columns count from 1.
    fn at(&self, row: i64, column: i64) -> Option<i64> {
        let inside = [row, column].iter().all(|at| (1..=self.size as i64).contains(at));
        inside.then(|| self.digits[(row as usize - 1) * self.size + column as usize - 1])
    }

    fn row(&self, row: i64) -> Vec<i64> {
        (1..).map_while(|column| self.at(row, column)).collect()
    }

    fn column(&self, column: i64) -> Vec<i64> {
        (1..).map_while(|row| self.at(row, column)).collect()
    }

    /// Every row and column, read both ways.
    fn readings(&self) -> Vec<Vec<i64>> {
        let lines = (1..=self.size as i64).flat_map(|at| [self.row(at), self.column(at)]);
        lines.flat_map(|line| [reversed(&line), line]).collect()
    }

    fn places(&self) -> impl Iterator<Item = (i64, i64)> + use<> {
        let size = self.size as i64;
        (0..size * size).map(move |at| (at / size + 1, at % size + 1))
    }

    /// The digits of the cells that a text names, in order.
    fn named(&self, text: &str) -> Vec<i64> {
        let cell = |word: &str| {
            let (row, column) = word.strip_prefix('r')?.split_once('c')?;
            self.at(row.parse().ok()?, column.parse().ok()?)
        };
        text.split([' ', ';', '\n']).filter_map(cell).collect()
    }

    /// Whether `holds` for the digits of every two cells so many rows and columns apart, either way.
    fn all_apart(&self, one: i64, other: i64, holds: impl Fn(i64, i64) -> bool) -> bool {
        self.places().all(|(row, column)| {
            let steps = [(one, other), (one, -other), (other, one), (other, -one)];
            let mut far =
                steps.into_iter().filter_map(|(down, right)| self.at(row + down, column + right));
            far.all(|far| holds(self.at(row, column).unwrap(), far))
        })
    }

    /// Whether `holds` for all neighbours but r1c1 and r1c2.
    fn all_unmarked(&self, holds: impl Fn(i64, i64) -> bool) -> bool {
        let lines = (1..=self.size as i64)
            .flat_map(|at| [self.row(at).split_off(usize::from(at == 1)), self.column(at)]);
        lines.into_iter().all(|line| steps(&line, &holds))
    }

    fn all_blocks(&self, holds: impl Fn(&[i64]) -> bool) -> bool {
        let block = |(row, column)| {
            (0..4).map(|at| self.at(row + at / 2, column + at % 2)).collect::<Option<Vec<_>>>()
        };
        self.places().filter_map(block).all(|block| holds(&block))
    }
}

fn sum(digits: &[i64]) -> i64 {
    digits.iter().sum()
}

fn kinds(digits: &[i64], kind: impl Fn(i64) -> i64) -> usize {
    digits.iter().map(|&digit| kind(digit)).collect::<BTreeSet<_>>().len()
}

fn distinct(digits: &[i64]) -> bool {
    kinds(digits, |digit| digit) == digits.len()
}

fn times(digits: &[i64], digit: i64) -> i64 {
    digits.iter().filter(|&&other| other == digit).count() as i64
}

fn steps(digits: &[i64], holds: impl Fn(i64, i64) -> bool) -> bool {
    digits.windows(2).all(|pair| holds(pair[0], pair[1]))
}

fn sorted(digits: &[i64]) -> Vec<i64> {
    let mut digits = digits.to_vec();
    digits.sort_unstable();
    digits
}

fn reversed(digits: &[i64]) -> Vec<i64> {
    digits.iter().rev().copied().collect()
}

/// The sum of the digits between the least and the greatest.
fn filling(digits: &[i64]) -> i64 {
    let order = sorted(digits);
    let ends = [order[0], order[order.len() - 1]]
        .map(|end| digits.iter().position(|&digit| digit == end).unwrap());
    sum(&digits[ends[0].min(ends[1]) + 1..ends[0].max(ends[1])])
}

fn is_hidden(line: &[i64], at: usize) -> bool {
    line[..at].iter().any(|&front| front > line[at])
}

/// Low, middle or high among 1 to 4.
fn tier(digit: i64) -> i64 {
    digit / 2
}

fn is_one_piece(cells: &[(i64, i64)]) -> bool {
    let mut reached = cells[..1].to_vec();
    for _ in cells {
        let is_near = |cell: &&(i64, i64)| {
            reached.iter().any(|near| (near.0 - cell.0).abs() + (near.1 - cell.1).abs() <= 1)
        };
        reached = cells.iter().filter(is_near).copied().collect();
    }
    reached.len() == cells.len()
}

/// Statements, and their rule in terms of the grid and of the digits of the cells that they name.
type Case = (&'static str, fn(&Grid, &[i64]) -> bool);

fn check(board: Board, cases: &[Case]) {
    let grids = board.grids();
    let faults = cases.iter().filter_map(|(statements, holds)| {
        let expected = grids.iter().filter(|grid| holds(grid, &grid.named(statements))).count();
        let (counted, is_telling) =
            (board.count(statements), 0 < expected && expected < grids.len());
        (counted != expected || !is_telling)
            .then(|| format!("{statements}: {counted}, not {expected}"))
    });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[rustfmt::skip]
fn cages() {
    check(FOUR, &[
        ("cage 7: r1c2 r1c3 r2c3", |_, d| distinct(d) && sum(d) == 7),
        ("cage: r1c1 r2c3 r3c2", |_, d| distinct(d)),
        ("multi_cage 6 9: r1c2 r2c3 r3c4", |_, d| distinct(d) && [6, 9].contains(&sum(d))),
        ("digital_root_cage 9: r1c2 r2c3 r3c4", |_, d| distinct(d) && sum(d) % 9 == 0),
        ("sum_cage 4: r1c2 r1c3 r2c3", |_, d| sum(d) == 4),
        ("weighted_sum 7 3 1: r1c1 r2c3", |_, d| 3 * d[0] + d[1] == 7),
        ("extra_region: r2c2 r2c3 r3c2 r3c3", |_, d| distinct(d)),
        ("equal_sums: r1c1 r1c2; r3c1; r3c3 r3c4", |_, d| d[0] + d[1] == d[2] && d[2] == d[3] + d[4]),
        ("clone: r1c1 r2c1; r2c3 r3c3", |_, d| d[..2] == d[2..]),
        ("same_digits: r1c1 r1c2 r2c3; r3c4 r4c1 r4c2", |_, d| sorted(&d[..3]) == sorted(&d[3..])),
        ("counting_circles: r1c1 r2c3 r3c2 r4c1", |_, d| d.iter().all(|&n| times(d, n) == n)),
        ("count_distinct: r1c1 r1c2 r2c3 r3c4", |_, d| d[0] as usize == kinds(&d[1..], |n| n)),
        ("contains 2 2: r1c1 r2c3 r3c2", |_, d| times(d, 2) >= 2),
        ("contains_exactly 2 3: r1c1 r2c3 r3c2", |_, d| times(d, 2) == 1 && times(d, 3) == 1),
        ("look_and_say 2 1 0 4: r1c1 r2c3 r3c2", |_, d| times(d, 1) == 2 && times(d, 4) == 0),
        ("rellik_cage 4: r1c1 r2c3", |_, d| ![d[0], d[1], sum(d)].contains(&4)),
        ("equality_cage: r1c1 r2c3", |_, d| d[0] % 2 != d[1] % 2 && (d[0] < 3) != (d[1] < 3)),
        ("lunchbox 3: r1c1 r2c3 r3c2", |_, d| distinct(d) && filling(d) == 3),
    ]);
}

#[test]
#[rustfmt::skip]
fn cells_and_pairs() {
    check(FOUR, &[
        ("candidates 1 3 4: r1c1 r2c3", |_, d| !d.contains(&2)),
        ("odd: r1c1 r2c3\neven: r3c2", |_, d| d[0] % 2 == 1 && d[1] % 2 == 1 && d[2] % 2 == 0),
        ("maximum: r1c1\nmaximum: r1c2", |g, d| d[0] > g.row(2)[0] && d[1] > g.row(2)[1].max(g.row(1)[2])),
        ("minimum: r1c1 r1c2", |g, d| d[0] < g.row(2)[0] && d[1] < g.row(2)[1].min(g.row(1)[2])),
        ("white_dot: r1c2 r1c3\nwhite_dot 3: r2c1 r3c1", |_, d| (d[0] - d[1]).abs() == 1 && (d[2] - d[3]).abs() == 3),
        ("black_dot: r1c2 r1c3", |_, d| matches!(sorted(d)[..], [1, 2] | [2, 4])),
        ("black_dot 3: r1c2 r1c3", |_, d| sorted(d) == [1, 3]),
        ("v: r1c2 r1c3\npair_sum 4: r2c1 r3c1", |_, d| sum(&d[..2]) == 5 && sum(&d[2..]) == 4),
        ("greater_than: r2c2 r2c3 r3c2", |_, d| d[0] > d[1] && d[0] > d[2]),
        ("quadruple 1 1 3: r2c2 r2c3 r3c2 r3c3", |_, d| times(d, 1) >= 2 && d.contains(&3)),
        ("column_indexer: r1c2 r3c1", |g, d| g.at(1, d[0]) == Some(2) && g.at(3, d[1]) == Some(1)),
        ("row_indexer: r1c2 r3c2", |g, d| g.at(d[0], 2) == Some(1) && g.at(d[1], 2) == Some(3)),
        ("box_indexer: r2c3", |g, d| g.named("r1c3 r1c4 r2c3 r2c4")[d[0] as usize - 1] == 3),
    ]);
    check(WIDE, &[("x: r1c2 r1c3\nx: r2c1 r3c1", |_, d| sum(&d[..2]) == 10 && sum(&d[2..]) == 10)]);
}

#[test]
#[rustfmt::skip]
fn lines() {
    check(FOUR, &[
        ("thermo: r1c2 r2c3 r3c2", |_, d| steps(d, |a, b| a < b)),
        ("slow_thermo: r1c2 r2c3 r3c2", |_, d| steps(d, |a, b| a <= b)),
        ("arrow: r1c1 r1c2 r2c3", |_, d| d[0] == d[1] + d[2]),
        ("arrow: r2c2; r1c3 r2c4; r3c3", |_, d| d[0] == d[1] + d[2] && d[0] == d[3]),
        ("arrow: r1c1 r1c2; r2c3 r3c4 r4c3 r3c2", |_, d| 10 * d[0] + d[1] == sum(&d[2..])),
        ("double_arrow: r1c1 r1c2 r2c3 r3c4", |_, d| d[0] + d[3] == d[1] + d[2]),
        ("whisper: r1c2 r2c3 r3c4", |_, d| steps(d, |a, b| (a - b).abs() >= 2)),
        ("whisper 3: r1c2 r2c3", |_, d| (d[0] - d[1]).abs() == 3),
        ("renban: r1c2 r2c3 r3c2 r1c2", |_, d| steps(&sorted(&d[..3]), |a, b| b == a + 1)),
        ("nabner: r1c2 r2c3", |_, d| (d[0] - d[1]).abs() >= 2),
        ("region_sum: r1c1 r2c2 r3c2 r3c3 r3c4", |_, d| d[0] + d[1] == d[2] && d[2] == d[3] + d[4]),
        ("region_sum: r1c2 r2c3 r2c2 r2c1", |_, d| d[0] == d[1] && d[1] == d[2] + d[3]),
        ("palindrome: r2c1 r1c2 r1c3 r2c4 r3c3", |_, d| d == reversed(d)),
        ("between_line: r1c1 r1c2 r2c3 r3c4", |_, d| d[1..3].iter().all(|n| (d[0] - n) * (d[3] - n) < 0)),
        ("lockout: r1c1 r2c2 r3c3", |_, d| (d[0] - d[2]).abs() >= 2 && (d[0] - d[1]) * (d[2] - d[1]) > 0),
        ("entropic: r1c1 r1c2 r2c2 r3c3", |_, d| d.windows(3).all(|three| kinds(three, tier) == 3)),
        ("entropic: r1c2 r2c3", |_, d| kinds(d, tier) == 2),
        ("modular: r1c1 r1c2 r2c2 r3c3", |_, d| d.windows(3).all(|three| kinds(three, |n| n % 3) == 3)),
        ("modular 2: r1c1 r1c2 r2c3", |_, d| steps(d, |a, b| (a + b) % 2 == 1)),
        ("zipper: r1c1 r1c2 r2c3 r3c4", |_, d| d[0] + d[3] == d[1] + d[2]),
        ("zipper: r1c2 r2c3 r3c2", |_, d| d[0] + d[2] == d[1]),
        ("sum_line 4: r1c1 r1c2 r2c3 r3c4", |_, d| sum(d) % 4 == 0 && (1..sum(d) / 4).all(|k| (1..4).any(|n| sum(&d[..n]) == 4 * k))),
        ("value_indexer: r1c1 r1c2 r2c3 r3c2 r4c3", |_, d| d.get(1 + d[1] as usize) == Some(&d[0])),
    ]);
}

#[test]
#[rustfmt::skip]
fn outside_clues() {
    check(FOUR, &[
        ("little_killer 6: r0c1 r1c2", |g, _| sum(&g.named("r1c2 r2c3 r3c4")) == 6),
        ("sandwich 0: r0c2\nsandwich 3: r3c5", |g, _| filling(&g.column(2)) == 0 && filling(&g.row(3)) == 3),
        ("x_sum 8: r2c5", |g, _| sum(&reversed(&g.row(2))[..g.row(2)[3] as usize]) == 8),
        ("skyscraper 3: r5c1", |g, _| (0..4).filter(|&at| !is_hidden(&reversed(&g.column(1)), at)).count() == 3),
        ("hidden_skyscraper 2: r1c0", |g, _| (0..4).find(|&at| is_hidden(&g.row(1), at)).map(|at| g.row(1)[at]) == Some(2)),
        ("numbered_room 3: r0c2", |g, _| g.column(2)[g.column(2)[0] as usize - 1] == 3),
        ("full_rank 6: r2c0", |g, _| {
            let count = |order| g.readings().iter().filter(|line| (*line).cmp(&g.row(2)) == order).count();
            count(std::cmp::Ordering::Less) == 5 && count(std::cmp::Ordering::Equal) == 1
        }),
    ]);
}

#[test]
#[rustfmt::skip]
fn whole_boards() {
    check(FOUR, &[
        ("use sudoku/antiknight", |g, _| g.all_apart(1, 2, |a, b| a != b)),
        ("use sudoku/chess\nleap = [2, 2]\nleaping_digits = [1]", |g, _| g.all_apart(2, 2, |a, b| (a, b) != (1, 1))),
        ("use sudoku/taxicab\ntaxicab_distance = 5", |g, _| g.all_apart(2, 3, |a, b| a != b)),
        ("use sudoku/knightmare\nforbidden_sums = [2, 15]", |g, _| g.all_apart(1, 2, |a, b| a + b != 2)),
        ("use sudoku/negative-diagonal\ncage 1: r1c1\ncage 2: r4c4", |g, d| d == [1, 2] && distinct(&g.named("r1c1 r2c2 r3c3 r4c4"))),
        ("use sudoku/positive-diagonal\ncage 1: r1c4\ncage 2: r4c1", |g, d| d == [1, 2] && distinct(&g.named("r4c1 r3c2 r2c3 r1c4"))),
        ("use sudoku/diagonals", |g, _| distinct(&g.named("r1c1 r2c2 r3c3 r4c4")) && distinct(&g.named("r4c1 r3c2 r2c3 r1c4"))),
        ("use sudoku/windoku", |g, _| distinct(&g.named("r2c2 r2c3 r3c2 r3c3"))),
        ("use sudoku/disjoint-groups", |g, _| g.all_apart(2, 2, |a, b| a != b)),
        ("use sudoku/disjoint-groups\ndisjoint_positions = [2]", |g, _| distinct(&g.named("r1c2 r1c4 r3c2 r3c4"))),
        ("use sudoku/no-rank-ties", |g, _| g.readings().into_iter().collect::<BTreeSet<_>>().len() == 16),
        ("use sudoku/connected-digits\nconnected_digits = [1, 2, 4]\nconnected_size = 12", |g, _| {
            is_one_piece(&g.places().filter(|&(row, column)| g.at(row, column) != Some(3)).collect::<Vec<_>>())
        }),
        ("use sudoku/dutch-flatmates", |g, _| {
            g.places().all(|(r, c)| g.at(r, c) != Some(2) || g.at(r - 1, c) == Some(1) || g.at(r + 1, c) == Some(4))
        }),
    ]);
    check(Board { size: 3, digits: &[1, 2, 3, 4, 6] }, &[
        ("use sudoku/antiking", |g, _| g.all_apart(1, 1, |a, b| a != b)),
        ("use sudoku/nonconsecutive", |g, _| g.all_apart(0, 1, |a, b| (a - b).abs() != 1)),
        ("use sudoku/diagonal-nonconsecutive", |g, _| g.all_apart(1, 1, |a, b| (a - b).abs() != 1)),
        ("use sudoku/all-xv\nv: r1c1 r1c2", |g, d| sum(d) == 5 && g.all_unmarked(|a, b| a + b != 5 && a + b != 10)),
        ("use sudoku/all-white-dots\nblack_dot: r1c2 r1c1", |g, d| is_double(d[0], d[1]) && g.all_unmarked(|a, b| (a - b).abs() != 1)),
        ("use sudoku/all-dots\nwhite_dot: r1c1 r1c2", |g, d| {
            (d[0] - d[1]).abs() == 1 && g.all_unmarked(|a, b| (a - b).abs() != 1 && !is_double(a, b))
        }),
    ]);
    check(THREE, &[
        ("use sudoku/antitaxicab", |g, _| (0..3).all(|x| (0..3).all(|y| x + y == 0 || g.all_apart(x, y, |a, b| a != b || a != x + y)))),
        ("use sudoku/all-black-dots\nblack_dot 3: r1c1 r1c2", |g, d| sorted(d) == [1, 3] && g.all_unmarked(|a, b| a * b != 3)),
        ("use sudoku/all-differences\nwhite_dot 3: r1c1 r1c2", |g, d| sorted(d) == [1, 4] && g.all_unmarked(|a, b| (a - b).abs() != 3)),
        ("use sudoku/all-sums\npair_sum 3: r1c1 r1c2", |g, d| sum(d) == 3 && g.all_unmarked(|a, b| a + b != 3)),
        ("use sudoku/global-entropy", |g, _| g.all_blocks(|block| kinds(block, tier) == 3)),
        ("use sudoku/global-mod", |g, _| g.all_blocks(|block| kinds(block, |n| n % 3) == 3)),
        ("use sudoku/same-digits", |g, _| kinds(&g.digits, |n| n) == 3),
    ]);
}

fn is_double(a: i64, b: i64) -> bool {
    a == 2 * b || b == 2 * a
}

#[test]
fn a_doppelganger_lacks_different_digits() {
    let lacks = |house: &[i64]| if house.contains(&0) { 10 - sum(house) } else { 0 };
    let holds = |grid: &&Grid| {
        let a_box = |row: i64, column: i64| {
            (0..4).map(|at| grid.at(row + at / 2, column + at % 2).unwrap()).collect::<Vec<_>>()
        };
        let rows = [1, 2, 3, 4].map(|row| lacks(&grid.row(row)));
        let columns = [1, 2, 3, 4].map(|column| lacks(&grid.column(column)));
        let boxes = [0, 1, 2, 3].map(|at| lacks(&a_box(at / 2 * 2 + 1, at % 2 * 2 + 1)));
        let through = |at: usize| [rows[at / 4], columns[at % 4], boxes[at / 8 * 2 + at % 4 / 2]];
        [rows, columns, boxes].iter().all(|kind| sorted(kind) == [1, 2, 3, 4])
            && (0..16).all(|at| grid.digits[at] != 0 || distinct(&through(at)))
    };
    let expected = Board { size: 4, digits: &[0, 1, 2, 3, 4] }.grids().iter().filter(holds).count();
    assert!(expected > 0);
    assert_eq!(count("use sudoku/doppelganger\ngrid 4 x 4\n"), expected);
}

/// The ways to choose a cell in each row, column and box of a 4 x 4: where a grid has its 1s.
fn transversals() -> BTreeSet<Vec<usize>> {
    FOUR.grids().iter().map(|grid| (0..16).filter(|&at| grid.digits[at] == 1).collect()).collect()
}

/// Counts grids with a transversal for which `holds`, given the grid and the transversal's cells.
fn count_with_transversal(holds: impl Fn(&[i64], &[usize]) -> bool) -> usize {
    let chosen = transversals();
    FOUR.grids()
        .iter()
        .map(|grid| chosen.iter().filter(|cells| holds(&grid.digits, cells)).count())
        .sum()
}

#[test]
fn doublers_count_double_in_every_sum() {
    let expected = count_with_transversal(|digits, doublers| {
        let value = |at: usize| digits[at] * if doublers.contains(&at) { 2 } else { 1 };
        distinct(&doublers.iter().map(|&at| digits[at]).collect::<Vec<_>>())
            && value(0) + value(1) == 7
            && value(15) == value(10) + value(6)
    });
    assert!(expected > 0);
    assert_eq!(
        FOUR.count("use sudoku/doublers\ncage 7: r1c1 r1c2\narrow: r4c4 r3c3 r2c3"),
        expected
    );
}

#[test]
fn chaos_construction_finds_the_regions_too() {
    let board = Board { size: 3, digits: &[1, 2, 3] };
    let region =
        |labels: &[usize], label| (0..9).filter(|&at| labels[at] == label).collect::<Vec<_>>();
    let labellings = (0..3_usize.pow(9))
        .map(|code| (0..9).map(|at| code / 3_usize.pow(at) % 3).collect::<Vec<_>>());
    let tilings: Vec<_> = labellings
        .filter(|labels| {
            let regions = [0, 1, 2].map(|label| region(labels, label));
            let places = |cells: &[usize]| {
                cells.iter().map(|&at| (at as i64 / 3, at as i64 % 3)).collect::<Vec<_>>()
            };
            regions.is_sorted()
                && regions.iter().all(|cells| cells.len() == 3 && is_one_piece(&places(cells)))
        })
        .collect();
    type Reading = fn(&[i64], &[usize]) -> bool;
    let cases: [(&str, Reading); 4] = [
        ("", |_, _| true),
        ("chaos_arrow: r1c1 r1c2 r1c3; r2c1", |d, of| {
            let seen = |arm: &[usize]| arm.iter().take_while(|&&at| of[at] == of[0]).count();
            d[0] as usize == 1 + seen(&[1, 2]) + seen(&[3])
        }),
        ("chaos_count: r2c2 r1c2 r2c1 r2c3", |d, of| {
            d[4] as usize == [1, 3, 5].iter().filter(|&&at| of[at] == of[4]).count()
        }),
        ("region_sum: r1c1 r1c2 r1c3", |d, of| {
            let parts = [0, 1, 2]
                .chunk_by(|&a, &b| of[a] == of[b])
                .map(|part| part.iter().map(|&at| d[at]).sum());
            kinds(&parts.collect::<Vec<_>>(), |total| total) == 1
        }),
    ];
    for (statements, holds) in cases {
        let fits = |grid: &Grid, labels: &[usize]| {
            let digits =
                |label| region(labels, label).iter().map(|&at| grid.digits[at]).collect::<Vec<_>>();
            (0..3).all(|label| distinct(&digits(label))) && holds(&grid.digits, labels)
        };
        let expected: usize = board
            .grids()
            .iter()
            .map(|grid| tilings.iter().filter(|labels| fits(grid, labels)).count())
            .sum();
        assert!(expected > 0, "{statements}");
        assert_eq!(
            count(&format!("use sudoku/chaos\ngrid 3 x 3\n{statements}\n")),
            expected,
            "{statements}"
        );
    }
}

/// An example's own rules, on an empty 4 x 4 with other marks.
fn count_with_rules_of(example: &str, marks: &str) -> usize {
    let text = fs::read_to_string(root().join("examples").join(example)).unwrap();
    let (rules, _) = text.split_once("\ngrid ").unwrap();
    count(&format!("{rules}\ngrid 4 x 4\n{marks}\n"))
}

#[test]
fn a_mark_of_ones_own_counts_as_a_direct_loop_does() {
    let line = "parity: r1c1 r1c2 r2c3";
    let expected =
        FOUR.grids().iter().filter(|grid| steps(&grid.named(line), |a, b| a % 2 != b % 2)).count();
    assert_eq!(count_with_rules_of("parity.puz", line), expected);
}

#[test]
fn a_layer_of_ones_own_counts_as_a_direct_loop_does() {
    let expected = count_with_transversal(|digits, ghosts| {
        let total: i64 =
            [0, 1, 5].iter().filter(|at| !ghosts.contains(at)).map(|&at| digits[at]).sum();
        total == 6 && distinct(&ghosts.iter().map(|&at| digits[at]).collect::<Vec<_>>())
    });
    assert!(expected > 0);
    assert_eq!(count_with_rules_of("ghosts.puz", "cage 6: r1c1 r1c2 r2c2"), expected);
}
