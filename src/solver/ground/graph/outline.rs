//! Whether cells that are not yet known are a rectangle, a square, thin or symmetric.
//!
//! A group is thin unless it holds a whole block. On plain squares it is a rectangle unless it turns
//! a corner, which it does where it holds just three cells of a block. Both flaws are local, so each
//! test asks only whether the group holds a flawed node, and all the groups share those.

use std::rc::Rc;

use puz_language::board::{Direction, Place};
use puz_language::grid::Likeness;
use puz_language::program::Builtin::{self, IsRectangle, IsSquareBlock, IsSymmetric, IsThin};

use super::group::{self, Group, Members};
use super::{oracle, possible_places, shape, together, weight};
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::list::aggregate;
use crate::ground::number::{arithmetic, comparison};
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, GraphId};

pub fn test(circuit: &mut Circuit, test: Builtin, cells: &Symbolic) -> Grounded<Bit> {
    match (test, cells) {
        (IsSymmetric, _) => oracle::are_alike(circuit, cells, cells, Likeness::HalfTurned),
        (_, Symbolic::Group(group)) if is_local(circuit, test, group) => {
            let flaws = flaws(
                circuit,
                group.members.graph,
                if test == IsThin { test } else { IsRectangle },
            )?;
            let is_flawed = weight::weighs(circuit, &group.with(&flaws), 1)?;
            let has_sides =
                if test == IsSquareBlock { has_equal_sides(circuit, group)? } else { Bit::TRUE };
            Ok(circuit.model.and(!is_flawed, has_sides))
        }
        (IsThin, _) => is_thin(circuit, cells),
        _ => fills_box(circuit, cells, test == IsSquareBlock),
    }
}

/// Whether it is one whole group, and for a rectangle one whose cells are joined only by sides.
fn is_local(circuit: &Circuit, test: Builtin, group: &Group) -> bool {
    let graph = &circuit.model.graphs[group.members.graph.index()];
    let is_side = |&(first, second, _): &(u32, u32, Bit)| {
        let [one, other] = [first, second].map(|node| graph.places[node as usize]);
        one.y.abs_diff(other.y) + one.x.abs_diff(other.x) == 2
    };
    let is_tested = circuit.graphs.flaws.contains_key(&(group.members.graph, IsRectangle));
    group.starts.len() == 1
        && group::is_whole(circuit, group)
        && (test == IsThin
            || is_tested
            || circuit.board.is_plain() && graph.edges.iter().all(is_side))
}

/// That two cells are in one group.
fn joined(circuit: &mut Circuit, graph: GraphId, ends: [Option<Place>; 2]) -> Bit {
    let places = &circuit.model.graphs[graph.index()].places;
    match ends.map(|end| places.binary_search(&end?).ok()) {
        [Some(one), Some(other)] => together(circuit, graph, one as u32, other as u32),
        _ => Bit::FALSE,
    }
}

fn flaws(circuit: &mut Circuit, graph: GraphId, test: Builtin) -> Grounded<Rc<Members>> {
    if let Some(flaws) = circuit.graphs.flaws.get(&(graph, test)) {
        return Ok(flaws.clone());
    }
    let cells = circuit.model.graphs[graph.index()].places.clone();
    circuit.spend(12 * cells.len())?;
    let flaw = if test == IsThin { starts_a_block } else { turns_a_corner };
    let flaws = Members::counting(graph, cells.into_iter().map(|cell| flaw(circuit, graph, cell)));
    circuit.graphs.flaws.insert((graph, test), flaws.clone());
    Ok(flaws)
}

fn starts_a_block(circuit: &mut Circuit, graph: GraphId, cell: Place) -> Bit {
    let (board, mut blocks) = (circuit.board, Vec::new());
    for block in board.blocks_at(cell).filter(|block| block[0] == cell) {
        let mut joins = Vec::new();
        for &one in &block {
            for other in board.neighbours(one).filter(|it| *it > one && block.contains(it)) {
                joins.push(joined(circuit, graph, [Some(one), Some(other)]));
            }
        }
        blocks.push(circuit.model.all(joins));
    }
    circuit.model.any(blocks)
}

fn turns_a_corner(circuit: &mut Circuit, graph: GraphId, cell: Place) -> Bit {
    let (board, mut corners) = (circuit.board, Vec::new());
    for across in [Direction::LEFT, Direction::RIGHT] {
        for along in [Direction::UP, Direction::DOWN] {
            let [beside, beyond] = [across, along].map(|way| board.step(cell, way));
            let fourth = beside.and_then(|beside| board.step(beside, along));
            let pairs = [[Some(cell), beside], [Some(cell), beyond], [beside, fourth]];
            let [first, second, closing] = pairs.map(|ends| joined(circuit, graph, ends));
            corners.push(circuit.model.all([first, second, !closing]));
        }
    }
    circuit.model.any(corners)
}

/// Of a group that is a rectangle: it reaches as far across from its start as up and down.
fn has_equal_sides(circuit: &mut Circuit, group: &Group) -> Grounded<Bit> {
    let (board, graph, mut sides) = (circuit.board, group.members.graph, Vec::new());
    let Some(start) = group::first_start(circuit, group) else { return Ok(Bit::TRUE) };
    for axis in [Direction::RIGHT, Direction::DOWN] {
        let mut reached = Vec::new();
        for way in [axis, axis.opposite()] {
            let (mut last, mut guard) = (start, Bit::TRUE);
            for cell in board.ray(start, way) {
                let step = joined(circuit, graph, [Some(last), Some(cell)]);
                (last, guard) = (cell, circuit.model.and(guard, step));
                reached.push(Item { guard, value: Symbolic::place(cell) });
            }
        }
        sides.push(aggregate::count_guards(circuit, reached.into_iter())?);
    }
    comparison::equal(circuit, &sides[0], &sides[1])
}

fn is_thin(circuit: &mut Circuit, cells: &Symbolic) -> Grounded<Bit> {
    let (board, cells) = (circuit.board, possible_places(circuit, cells)?);
    circuit.spend(4 * cells.len())?;
    let guard = |cell: &Place| {
        cells.binary_search_by_key(cell, |it| it.0).map_or(Bit::FALSE, |at| cells[at].1)
    };
    let blocks =
        cells.iter().flat_map(|&(cell, _)| board.blocks_at(cell).filter(move |it| it[0] == cell));
    let whole = Vec::from_iter(blocks.map(|block| circuit.model.all(block.iter().map(guard))));
    Ok(!circuit.model.any(whole))
}

fn fills_box(circuit: &mut Circuit, cells: &Symbolic, is_square: bool) -> Grounded<Bit> {
    let item = |(cell, guard)| Item { guard, value: Symbolic::place(cell) };
    let once = possible_places(circuit, cells)?.into_iter().map(item);
    let count = aggregate::count_guards(circuit, once)?;
    let height = shape::extent(circuit, cells, true)?;
    let width = shape::extent(circuit, cells, false)?;
    let area = arithmetic::multiply(circuit, &height, &width)?;
    let is_full = comparison::equal(circuit, &count, &area)?;
    let has_sides =
        if is_square { comparison::equal(circuit, &height, &width)? } else { Bit::TRUE };
    Ok(circuit.model.and(is_full, has_sides))
}
