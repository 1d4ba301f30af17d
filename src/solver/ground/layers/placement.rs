//! Lists the parts that a tiling could place, leaving out those that a rule forbids on sight.

use puz_base::limits;
use puz_base::ordering::Order;
use puz_language::board::{List, Part, Value};
use puz_language::program::{LayerId, Shapes};
use rustc_hash::FxHashSet;

use super::rectangles;
use super::sieve::Sieve;
use crate::ground::circuit::{Grounded, Halt};
use crate::ground::list;
use crate::ground::rules::Grounder;
use crate::ground::symbolic::Symbolic;
use crate::model::Bit;

/// In the reading order of their first cells.
pub fn candidates<'a>(
    grounder: &mut Grounder<'a>,
    layer: LayerId,
    shapes: &'a Shapes,
) -> Grounded<Vec<Part>> {
    let (board, layout) = (grounder.board, &grounder.board.layers[layer.index()]);
    let (mut sieve, mut parts) = (Sieve::new(grounder, layer)?, Vec::new());
    let is_inside = |cell| layout.position(cell).is_some();
    // A list may repeat a part, and on a wrapped board two images or two anchors may give the same.
    let may_repeat = board.wraps() || matches!(shapes, Shapes::Listed(_));
    #[allow(clippy::mutable_key_type, reason = "a list's lazy index takes no part in its hash")]
    let mut seen = FxHashSet::default();
    let mut offer = |grounder: &mut Grounder<'a>, part: Part| {
        grounder.circuit.spend(part.cells.len())?;
        let fits = !part.cells.is_empty() && part.cells.places().all(is_inside);
        if fits
            && sieve.allows(grounder, &part.cells, false)?
            && (!may_repeat || seen.insert(part.clone()))
        {
            add(grounder, part, &mut parts)?;
        }
        Ok::<_, Halt>(())
    };
    match shapes {
        Shapes::Free => {}
        Shapes::Rectangles if board.wraps() => {
            let sizes =
                (1..=board.height).flat_map(|rows| (1..=board.width).map(move |it| (rows, it)));
            for cells in sizes.filter_map(|(rows, columns)| board.blocks(rows, columns)).flatten() {
                offer(grounder, plain(in_reading_order(cells.into_iter().collect())))?;
            }
        }
        Shapes::Rectangles => rectangles::list(grounder, layer, &mut sieve, &mut parts)?,
        Shapes::Pieces { rotate, reflect } => {
            let [rotate, reflect] = [grounder.condition(rotate)?, grounder.condition(reflect)?]
                .map(|bit| bit == Bit::TRUE);
            for (index, piece) in board.pieces.iter().enumerate() {
                for turned in piece.orientations(rotate, reflect, board) {
                    for &anchor in &layout.places {
                        grounder.circuit.spend(turned.cells.len())?;
                        if let Some(part) = turned.laid(anchor, board, is_inside) {
                            offer(grounder, Part { piece: Some(index), ..part })?;
                        }
                    }
                }
            }
        }
        Shapes::Listed(lists) => {
            let lists = grounder.value(lists)?;
            for item in list::items(&mut grounder.circuit, &lists)?.iter() {
                if let Symbolic::Known(Value::List(cells)) = item.value {
                    offer(grounder, plain(in_reading_order(cells)))?;
                }
            }
        }
    }
    parts.order_by_key(|part| part.cells[0].as_place());
    Ok(parts)
}

/// A part that is no piece.
pub fn plain(cells: List) -> Part {
    Part { cells, piece: None, carried: Vec::new() }
}

pub fn add(grounder: &mut Grounder, part: Part, parts: &mut Vec<Part>) -> Grounded<()> {
    if parts.len() >= limits::PLACEMENTS {
        return Err(grounder.circuit.past_limit(limits::PLACEMENTS, "placements"));
    }
    grounder.circuit.meter.long_literals += part.cells.len() + 4;
    parts.push(part);
    Ok(())
}

fn in_reading_order(list: List) -> List {
    if list.places().is_sorted_by(|first, second| first < second) {
        return list;
    }
    let mut cells: Vec<_> = list.places().collect();
    cells.sort_unstable();
    cells.dedup();
    cells.into_iter().collect()
}
