//! On a square grid, groups are rectangles just when none turns a corner.
//!
//! Where a cell is joined to one neighbour across and one up or down, both are joined to the fourth
//! cell of their block. Every rectangle is so. A connected set that is so has rows that all begin and
//! end in the same columns, so it is a rectangle.

use puz_language::board::{Direction, Place};

use crate::ground::circuit::{Circuit, Grounded};
use crate::model::{Bit, Graph, GraphId};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "rectangles-by-corners",
    summary: "keeps groups rectangular by a rule for each 2x2 block",
    preserves: Preserves::ANY_CLUES,
};

/// The graph's nodes are cells of a plain grid, and two that touch are in one group only if joined.
pub fn forbid(circuit: &mut Circuit, id: GraphId) -> Grounded<()> {
    circuit.rewrites(&REWRITE);
    let board = circuit.board;
    let Graph { places, nodes, edges } = circuit.model.graphs[id.index()].clone();
    // The bits that all hold when two neighbours are joined.
    let joined = |ends: [Place; 2]| {
        let [first, second] = ends.map(|end| places.binary_search(&end).ok());
        let key = (first?.min(second?) as u32, first?.max(second?) as u32);
        let edge = edges.binary_search_by_key(&key, |edge| (edge.0, edge.1)).ok()?;
        Some([nodes[first?], nodes[second?], edges[edge].2])
    };
    for &cell in &places {
        circuit.spend(4)?;
        for across in [Direction::LEFT, Direction::RIGHT] {
            for along in [Direction::UP, Direction::DOWN] {
                let [Some(beside), Some(beyond)] = [across, along].map(|way| board.step(cell, way))
                else {
                    continue;
                };
                let (sides, fourth) = ([beside, beyond], board.step(beside, along));
                let [Some(first), Some(second)] = sides.map(|side| joined([cell, side])) else {
                    continue;
                };
                let unless: Vec<_> = first.iter().chain(&second).map(|&bit| !bit).collect();
                let closing = sides.map(|side| {
                    fourth.and_then(|fourth| joined([side, fourth])).unwrap_or([Bit::FALSE; 3])
                });
                let closed = circuit.model.all(closing.concat());
                circuit.assert_at(cell, closed, &unless);
            }
        }
    }
    Ok(())
}
