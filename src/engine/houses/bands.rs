//! The kernel for nine rows, nine columns and nine boxes, which works on all the boxes at once.
//!
//! A lane is a box, and holds a set of values. The board is nine vectors, one for each position
//! within a box, so reasoning inside boxes needs no shuffles. A *triad* is the three cells that a
//! box shares with a row or a column. In a band of three boxes, each value takes one triad of each
//! box and of each row; that is all that ties boxes together, and it takes two shuffles a vector.

use puz_base::ordering::Order;

use super::Verdict;
use super::lanes::{Lanes, Plain};

pub const ALL: u16 = 0x1ff;

/// After this many dead ends a line is left to the search, which learns from them.
const MOST_CONFLICTS: u32 = 20_000;

/// All the values in the nine lanes that are boxes. The other lanes stay empty.
const BOXES: Plain = Plain([ALL, ALL, ALL, 0, ALL, ALL, ALL, 0, ALL, ALL, ALL, 0, 0, 0, 0, 0]);
const LANE_NUMBERS: Plain = Plain([0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 0, 0, 0, 0]);

/// By row and column within the box.
type Board<V> = [[V; 3]; 3];

/// Like `array::from_fn`, whose closure would be compiled without the vector instructions.
macro_rules! three {
    (|$row:ident, $column:ident| $value:expr) => {
        three!(|$row| three!(|$column| $value))
    };
    (|$index:ident| $value:expr) => {
        [
            {
                let $index = 0usize;
                $value
            },
            {
                let $index = 1usize;
                $value
            },
            {
                let $index = 2usize;
                $value
            },
        ]
    };
}

/// The 27 houses, sorted.
pub fn houses() -> Vec<Vec<u32>> {
    let kinds: [fn(u32) -> u32; 3] = [|at| at / 9, |at| at % 9, |at| at / 27 * 3 + at % 9 / 3];
    let house = |at: u32| (0..81).filter(|&cell| kinds[at as usize / 9](cell) == at % 9).collect();
    let mut houses: Vec<Vec<u32>> = (0..27).map(house).collect();
    houses.order_by(Ord::cmp);
    houses
}

#[derive(Default)]
pub struct Bands {
    /// The other branch of each guess.
    pending: Vec<Board<Plain>>,
}

impl Bands {
    pub fn solve(&mut self, givens: &[u8], solution: &mut [u8]) -> Verdict {
        #[cfg(target_arch = "x86_64")]
        if crate::has_avx2() {
            // SAFETY: the processor has the instructions that the function is compiled for.
            return unsafe { self.solve_with_avx2(givens, solution) };
        }
        self.solve_with::<Plain>(givens, solution)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn solve_with_avx2(&mut self, givens: &[u8], solution: &mut [u8]) -> Verdict {
        self.solve_with::<super::lanes::Avx2>(givens, solution)
    }

    #[inline(always)]
    pub fn solve_with<V: Lanes>(&mut self, givens: &[u8], solution: &mut [u8]) -> Verdict {
        let (givens, solution) = (&givens[..81], &mut solution[..81]);
        let mut plain = Board::<Plain>::default();
        for (cell, &(row, column, lane)) in POSITIONS.iter().enumerate() {
            plain[row][column].0[lane] = CANDIDATES[givens[cell] as usize];
        }
        self.pending.clear();
        let mut found = 0;
        for _ in 0..MOST_CONFLICTS {
            let mut board = three!(|row, column| V::load(&plain[row][column]));
            while settle(&mut board) {
                if let Some(other) = guess(&mut board) {
                    self.pending.push(other);
                    continue;
                }
                found += 1;
                if found == 2 {
                    return Verdict::Multiple;
                }
                plain = three!(|row, column| board[row][column].store());
                for (cell, &(row, column, lane)) in POSITIONS.iter().enumerate() {
                    solution[cell] = plain[row][column].0[lane].trailing_zeros() as u8 + 1;
                }
                break;
            }
            let Some(next) = self.pending.pop() else { return Verdict::of(found) };
            plain = next;
        }
        Verdict::Undecided
    }
}

/// For each cell in reading order: its row and column within its box, and the box's lane.
const POSITIONS: [(usize, usize, usize); 81] = {
    let mut positions = [(0, 0, 0); 81];
    let mut cell = 0;
    while cell < 81 {
        positions[cell] = (cell / 9 % 3, cell % 3, cell / 27 * 4 + cell % 9 / 3);
        cell += 1;
    }
    positions
};

/// For each given, the values that it allows.
const CANDIDATES: [u16; 256] = {
    let mut candidates = [0; 256];
    candidates[0] = ALL;
    let mut value = 1;
    while value <= 9 {
        candidates[value] = 1 << (value - 1);
        value += 1;
    }
    candidates
};

#[inline(always)]
fn union<V: Lanes>([first, second, third]: [V; 3]) -> V {
    first | second | third
}

#[inline(always)]
fn total<V: Lanes>([first, second, third]: [V; 3]) -> V {
    first.plus(second).plus(third)
}

#[inline(always)]
fn others<V: Lanes>(three: [V; 3], index: usize) -> V {
    three[(index + 1) % 3] | three[(index + 2) % 3]
}

#[inline(always)]
fn transposed<V: Lanes>(board: Board<V>) -> Board<V> {
    three!(|column, row| board[row][column])
}

/// What each triad of one direction can hold, given what its own box says.
#[inline(always)]
fn triads<V: Lanes>(cells: Board<V>, singles: Board<V>) -> [V; 3] {
    let certain = three!(|line| union(singles[line]));
    three!(|line| union(cells[line]).without(others(certain, line)))
}

/// Keeps the values for which the other two boxes of the band can take the other two lines.
#[inline(always)]
fn across_band<V: Lanes>(triads: [V; 3], beside: [[V; 2]; 3]) -> [V; 3] {
    three!(|line| {
        let (one, other) = (beside[(line + 1) % 3], beside[(line + 2) % 3]);
        triads[line] & (one[0] & other[1] | one[1] & other[0])
    })
}

/// Draws conclusions until there are no more. False if the board has no solution.
#[inline(always)]
fn settle<V: Lanes>(board: &mut Board<V>) -> bool {
    let boxes = V::load(&BOXES);
    let mut size = total(three!(|row| total(board[row])));
    loop {
        let cells = *board;
        let singles = three!(|row, column| {
            cells[row][column] & cells[row][column].without_lowest().zeros()
        });
        let rows = triads(cells, singles);
        let columns = triads(transposed(cells), transposed(singles));
        let rows = across_band(rows, three!(|row| rows[row].along_rows()));
        let columns = across_band(columns, three!(|column| columns[column].along_columns()));
        let row_only = three!(|row| rows[row].without(others(rows, row)));
        let column_only = three!(|column| columns[column].without(others(columns, column)));
        *board = three!(|row, column| {
            let hidden = row_only[row] & column_only[column];
            cells[row][column] & rows[row] & columns[column] & (hidden | hidden.zeros())
        });

        let least = three!(|row| board[row][0].min(board[row][1]).min(board[row][2]));
        let emptied = least[0].min(least[1]).min(least[2]).zeros();
        if !boxes.without((union(rows) & union(columns)).without(emptied)).is_empty() {
            return false;
        }
        // Sets only shrink, so their sum stays the same only if all of them do.
        let before = std::mem::replace(&mut size, total(three!(|row| total(board[row]))));
        if boxes.without(before.equals(size)).is_empty() {
            return true;
        }
    }
}

/// Gives a cell its lowest value, and returns the board on which it has another. Nothing if every
/// cell has one value.
///
/// The best cell has two values, and many peers with few, since those soon follow from it.
#[inline(always)]
fn guess<V: Lanes>(board: &mut Board<V>) -> Option<Board<Plain>> {
    let cells = *board;
    let rest = three!(|row, column| cells[row][column].without_lowest());
    if union(three!(|row| union(rest[row]))).is_empty() {
        return None;
    }
    let is_settled = three!(|row, column| rest[row][column].zeros());
    let is_pair = three!(|row, column| rest[row][column].without_lowest().zeros());
    // 5 for two values, 3 for three, and 2 for more.
    let weights = three!(|row, column| {
        let is_triple = rest[row][column].without_lowest().without_lowest().zeros();
        let weight = V::splat(2).plus(is_pair[row][column] & V::splat(2)) | is_triple & V::splat(1);
        weight.without(is_settled[row][column])
    });
    let in_box = total(three!(|row| total(weights[row])));
    let in_rows = three!(|row| {
        let [next, last] = total(weights[row]).along_rows();
        total([in_box, next, last])
    });
    let in_columns = three!(|column| {
        let [next, last] = total(transposed(weights)[column]).along_columns();
        next.plus(last)
    });
    // A key is a score above the cell's number, so that no two are equal.
    let keys = three!(|row, column| {
        let score = total([in_rows[row], in_columns[column], is_pair[row][column] & V::splat(256)]);
        let number = V::load(&LANE_NUMBERS).plus(V::splat(9 * (3 * row + column) as u16));
        (score.times_128() | number).without(is_settled[row][column])
    });
    let best = three!(|row| keys[row][0].max(keys[row][1]).max(keys[row][2]));
    let best = V::splat(best[0].max(best[1]).max(best[2]).greatest());
    let chosen = three!(|row, column| keys[row][column].equals(best));
    *board =
        three!(|row, column| cells[row][column].without(chosen[row][column] & rest[row][column]));
    Some(three!(|row, column| {
        (cells[row][column].without(chosen[row][column]) | rest[row][column]).store()
    }))
}
