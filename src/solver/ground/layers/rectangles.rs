//! Lists the rectangles that a tiling could place.
//!
//! A 100 x 100 board has 25 million, so they are sieved while they are made. Bounds on how many clues
//! a part holds are checked by summed-area tables, and stop a rectangle from growing.

use puz_language::board::{Board, Part, Place};
use puz_language::program::{LayerContent, LayerId};

use super::placement;
use super::sieve::Sieve;
use crate::ground::circuit::Grounded;
use crate::ground::rewrites::tallies;
use crate::ground::rules::Grounder;

/// Bounds on what the cells of a rectangle weigh together.
struct SummedArea {
    /// What lies above and to the left of each vertex.
    sums: Vec<Vec<i64>>,
    least: i64,
    most: i64,
}

impl SummedArea {
    fn new(
        board: &Board,
        weights: impl Iterator<Item = (Place, i64)>,
        least: i64,
        most: i64,
    ) -> Self {
        let mut sums = vec![vec![0; board.width + 1]; board.height + 1];
        weights
            .for_each(|(cell, weight)| sums[cell.row() as usize][cell.column() as usize] = weight);
        for row in 1..=board.height {
            for column in 1..=board.width {
                sums[row][column] +=
                    sums[row - 1][column] + sums[row][column - 1] - sums[row - 1][column - 1];
            }
        }
        SummedArea { sums, least, most }
    }

    fn inside(&self, [top, left, bottom, right]: [usize; 4]) -> i64 {
        self.sums[bottom][right] + self.sums[top][left]
            - self.sums[top][right]
            - self.sums[bottom][left]
    }
}

/// The board is squares, and doesn't wrap.
pub fn list<'a>(
    grounder: &mut Grounder<'a>,
    layer: LayerId,
    sieve: &mut Sieve<'a>,
    parts: &mut Vec<Part>,
) -> Grounded<()> {
    let (board, layout) = (grounder.board, &grounder.board.layers[layer.index()]);
    let tables = tables(grounder, layer)?;
    let mut measured = vec![Vec::new(); board.height];
    for cell in sieve.measured_cells().filter(|&cell| layout.position(cell).is_some()) {
        measured[cell.row() as usize - 1].push(cell);
    }
    measured.iter_mut().for_each(|row| row.sort_unstable());
    for corner in &layout.places {
        let (top, left) = (corner.row() as usize - 1, corner.column() as usize - 1);
        let mut rightmost = board.width;
        for bottom in top + 1..=board.height {
            'widths: for right in left + 1..=rightmost {
                grounder.circuit.spend(1 + (bottom - top) / 8)?;
                let sides = [top, left, bottom, right];
                if tables.iter().any(|table| table.inside(sides) > table.most) {
                    rightmost = right - 1;
                    break;
                }
                if tables.iter().any(|table| table.inside(sides) < table.least) {
                    continue;
                }
                let cells = || cells_of(sides).collect();
                for row in &measured[top..bottom] {
                    let from = row.partition_point(|cell| cell.column() as usize <= left);
                    for &cell in row[from..].iter().take_while(|it| it.column() as usize <= right) {
                        if !sieve.fits(grounder, cell, [bottom - top, right - left], cells)? {
                            continue 'widths;
                        }
                    }
                }
                grounder.circuit.spend((bottom - top) * (right - left))?;
                let cells = cells();
                if sieve.allows(grounder, &cells, true)? {
                    placement::add(grounder, placement::plain(cells), parts)?;
                }
            }
            if rightmost == left {
                break;
            }
        }
    }
    Ok(())
}

fn tables(grounder: &mut Grounder, layer: LayerId) -> Grounded<Vec<SummedArea>> {
    let (board, layout) = (grounder.board, &grounder.board.layers[layer.index()]);
    let outside =
        cells_of([0, 0, board.height, board.width]).filter(|&it| layout.position(it).is_none());
    let mut tables = vec![SummedArea::new(board, outside.map(|cell| (cell, 1)), 0, 0)];
    let bounds: Vec<_> = grounder.plan.bounds.iter().filter(|it| it.are_of_tiling(layer)).collect();
    let content = &grounder.program.layers[layer.index()].content;
    let is_covered =
        vec![matches!(content, LayerContent::Tiling { exact: true, .. }); layout.places.len()];
    for tally in tallies::weigh(grounder, &bounds, &layout.places, &is_covered)? {
        let weights = layout.places.iter().copied().zip(tally.weights);
        tables.push(SummedArea::new(board, weights, tally.least, tally.most));
    }
    Ok(tables)
}

fn cells_of([top, left, bottom, right]: [usize; 4]) -> impl Iterator<Item = Place> {
    (top..bottom).flat_map(move |row| (left..right).map(move |column| Place::cell(row, column)))
}
