//! Chooses between the two encodings of a tiling: an input for each placement, or for each wall.
//!
//! Placements are far quicker where they are few. So a free tiling whose rules leave only small
//! parts, or only rectangles that each hold a clue, lists them. Sound because the list has every part
//! that those rules allow, and the rules stay. In turn, rectangles that the rules never measure are
//! too many to list, and become walls that turn no corner.
//!
//! Candidates and symmetries are put in terms of the encoding, so an answer's layer keeps its own
//! unless only the verdict is wanted, or the caller takes either.

use puz_language::grid::Feature;
use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Field, LayerContent, LayerId, Shapes,
};

use super::bounds::Bounds;
use super::reader::Reader;
use super::term;
use crate::model::Cause;
use crate::optimise::{Optimiser, Preserves, Rewrite};

pub static BY_PLACEMENTS: Rewrite = Rewrite {
    name: "tiling-by-placements",
    summary: "lists the parts that the rules allow a free tiling",
    preserves: Preserves::SOLUTIONS,
};

pub static BY_WALLS: Rewrite = Rewrite {
    name: "tiling-by-walls",
    summary: "finds the walls between rectangles in place of listing them",
    preserves: Preserves::ANY_CLUES,
};

/// How many placements of each size from 1 there are for each cell of a square grid.
const POLYOMINOES: [usize; 6] = [1, 2, 6, 19, 63, 216];
/// The most cells that the listed placements may cover in all.
const MOST_CELLS: u64 = 500_000;
/// Rectangles are listed, whatever the rules say, while they cover no more cells than this in all.
const FEW_CELLS: u64 = 400;

/// The shapes that `layer` is to be grounded with in place of its own. `bounds` gains what walls need.
pub fn shapes(
    reader: &Reader,
    layer: LayerId,
    bounds: &mut Vec<Bounds>,
    optimiser: &mut Optimiser,
) -> Option<Shapes> {
    let declared = &reader.program.layers[layer.index()];
    let LayerContent::Tiling { shapes, .. } = &declared.content else { return None };
    let may_change = optimiser.lists_parts && matches!(shapes, Shapes::Free);
    match shapes {
        _ if declared.in_answer && optimiser.needs().solutions && !may_change => None,
        Shapes::Free if optimiser.allows(&BY_PLACEMENTS) => {
            let own: Vec<_> = bounds.iter().filter(|it| it.are_of_tiling(layer)).collect();
            let decisive = own.iter().find(|it| it.rectangles.is_some() || it.sizes.is_some())?;
            let shapes = placements(reader, layer, &own)?;
            optimiser.record(&BY_PLACEMENTS, decisive.rule());
            Some(shapes)
        }
        Shapes::Rectangles if reader.board.is_plain() => {
            let [rows, columns] = reader.sides();
            let all = (1..=rows).flat_map(|high| (1..=columns).map(move |wide| [high, wide]));
            let suits = area(reader, all.clone()) > FEW_CELLS && is_only_compared(reader, layer);
            (suits && optimiser.take(&BY_WALLS, None)).then(|| {
                let parts = term::list_of(term::list_of(term::CELL));
                let walls = Bounds::new(
                    Cause::Layer(layer),
                    term::make(Kind::Layer(layer), parts, declared.span),
                );
                bounds.push(Bounds { rectangles: Some(all.collect()), ..walls });
                Shapes::Free
            })
        }
        _ => None,
    }
}

/// How many cells all the rectangles of these heights and widths cover.
fn area(reader: &Reader, sides: impl Iterator<Item = [usize; 2]>) -> u64 {
    let [rows, columns] = reader.sides();
    let along = |side: usize, all: usize| (side * (all + 1 - side)) as u64;
    sides.map(|[height, width]| along(height, rows) * along(width, columns)).sum()
}

fn placements(reader: &Reader, layer: LayerId, bounds: &[&Bounds]) -> Option<Shapes> {
    let places = reader.program.layers[layer.index()].places.as_ref()?;
    let fits =
        |size: usize| bounds.iter().flat_map(|it| &it.sizes).all(|sizes| sizes.contains(&size));
    let (number, lists) =
        (|n: usize| term::number(n as i64, places.span), term::list_of(places.value_type.clone()));
    let mut kinds = Vec::new();
    if let Some(sides) = bounds.iter().flat_map(|it| &it.rectangles).min_by_key(|it| it.len()) {
        if bounds.iter().flat_map(|it| &it.tallies).any(|tally| tally.most.is_some()) {
            return Some(Shapes::Rectangles);
        }
        let sides = sides.iter().copied().filter(|[height, width]| fits(height * width));
        if area(reader, sides.clone()) > MOST_CELLS {
            return None;
        }
        kinds.extend(
            sides.map(|sides| term::apply(Builtin::Windows, sides.map(number), lists.clone())),
        );
    } else {
        let sizes =
            bounds.iter().find_map(|it| it.sizes.as_ref())?.iter().filter(|&&size| fits(size));
        // Hexagons have more placements than squares, by less than this.
        let growth = |size: usize| if reader.board.is_plain() { 1 } else { 1 << size };
        let each: usize =
            sizes.clone().map(|&size| size * POLYOMINOES[size - 1] * growth(size)).sum();
        let cells = reader.board.layers[layer.index()].places.len();
        let is_regular = reader.board.is_flat() && reader.board.has(Feature::Directions);
        if !is_regular || each as u64 * cells as u64 > MOST_CELLS {
            return None;
        }
        let of_size = |&size: &usize| {
            term::apply(Builtin::Polyominoes, [number(size), places.clone()], lists.clone())
        };
        kinds.extend(sizes.map(of_size));
    }
    let kinds = term::make(Kind::List(kinds), term::list_of(lists.clone()), places.span);
    Some(Shapes::Listed(term::apply(Builtin::Flatten, [kinds], lists)))
}

/// Whether the rules ask only which cells are covered, and which share a part.
fn is_only_compared(reader: &Reader, layer: LayerId) -> bool {
    let is_part = |part: &Expression| matches!(part.kind, Kind::Field(Field::Layer(read), _) if read == layer);
    let mut called = vec![false; reader.program.definitions.len()];
    let mut pending: Vec<_> = reader.program.rules.iter().map(|rule| &rule.condition).collect();
    while let Some(next) = pending.pop() {
        let mut children = term::children(next);
        let compared = match next.kind {
            Kind::Layer(read) if read == layer => return false,
            _ if is_part(next) => return false,
            Kind::Builtin(Builtin::Equal | Builtin::NotEqual, _) => 2,
            Kind::Builtin(Builtin::Contains, _) => 1,
            Kind::Call(definition, _)
                if !std::mem::replace(&mut called[definition.index()], true) =>
            {
                children.push(&reader.program.definitions[definition.index()].body);
                0
            }
            _ => 0,
        };
        if children[..compared].iter().all(|child| is_part(child)) {
            children[..compared].iter_mut().for_each(|part| *part = term::children(part)[0]);
        }
        pending.extend(children);
    }
    true
}
