//! Sees without a search that loose pieces can't fill a board.

use puz_language::program::{Copies, LayerContent, Shapes};
use puz_language::puzzle::Puzzle;

/// A sentence on why the pieces' area is wrong for the board, if it is.
pub fn shortfall(puzzle: &Puzzle) -> Option<String> {
    let (mut fixed, mut step) = (0u128, 0u128);
    for piece in &puzzle.board.pieces {
        let size = piece.cells.len() as u128;
        match piece.copies {
            Copies::Exactly(copies) => fixed = fixed.saturating_add(size * copies as u128),
            Copies::Between(least, _) => {
                fixed = fixed.saturating_add(size * least as u128);
                step = greatest_common_divisor(step, size);
            }
            Copies::Any => step = greatest_common_divisor(step, size),
        }
    }
    puzzle.program.layers.iter().zip(&puzzle.board.layers).find_map(|(layer, layout)| {
        let LayerContent::Tiling { exact, shapes: Shapes::Pieces { .. } } = layer.content else {
            return None;
        };
        let board = layout.places.len() as u128;
        let (pieces, whole) = (cells(fixed), cells(board));
        match board.checked_sub(fixed) {
            None if step > 0 => {
                Some(format!("The pieces cover at least {pieces}, and the board has only {board}."))
            }
            None => Some(format!("The pieces cover {pieces}, and the board has only {board}.")),
            Some(left) if !exact || left.is_multiple_of(step) => None,
            Some(_) if step == 0 => {
                Some(format!("The pieces cover only {pieces}, and the board has {board}."))
            }
            Some(_) if fixed == 0 => Some(format!(
                "The pieces always cover a multiple of {step} cells, and the board has {whole}."
            )),
            Some(_) => Some(format!(
                "The pieces cover {pieces} and a multiple of {step}, and the board has {whole}."
            )),
        }
    })
}

fn cells(count: u128) -> String {
    format!("{count} cell{}", if count == 1 { "" } else { "s" })
}

fn greatest_common_divisor(one: u128, other: u128) -> u128 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
