//! What a turn, a reflection or a shift of the board does to places, values and clues.

use puz_language::board::{Board, Clue, Direction, List, Place, Value};
use puz_language::grid::{self, Feature, Grid};
use puz_language::program::PlaceKind;
use rustc_hash::FxHashMap;

use super::renaming::Renaming;

#[derive(Clone, Copy)]
pub struct Motion<'a> {
    grid: &'a Grid,
    motion: grid::Motion,
}

impl PartialEq for Motion<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.motion == other.motion
    }
}

impl<'a> Motion<'a> {
    /// The motions that keep the board's outline, without the identity. `None` if its grid has no
    /// turns of its own.
    pub fn of_board(grid: &'a Grid) -> Option<Vec<Motion<'a>>> {
        Some(grid.symmetries()?.into_iter().map(|motion| Motion { grid, motion }).collect())
    }

    /// A place off the board may have no image, and then gets one that matches nothing.
    pub fn place(self, place: Place) -> Place {
        self.grid.moved(place, self.motion).unwrap_or(Place::numbered(-1 << 24, -1 << 24))
    }

    /// Places and arrows move, and all else stays.
    pub fn value(self, value: &Value) -> Value {
        match value {
            Value::Place(place) => Value::Place(self.place(*place)),
            Value::Direction(way) => self
                .grid
                .turned(*way, self.motion.orientation)
                .map_or(Value::Absent, Value::Direction),
            Value::List(list) => Value::List(list.iter().map(|item| self.value(item)).collect()),
            _ => value.clone(),
        }
    }

    /// Whether the regions, clues and marks look the same afterwards.
    ///
    /// Where the order of a mark's cells or of a clue's numbers matters, and from which end a line's
    /// clue reads it, is for the rules to say. So is whether a clue gives a value that is renamed.
    pub fn keeps_clues(self, board: &Board, renamings: &[Renaming]) -> bool {
        let renamed = || renamings.iter().flatten().map(|change| &change.0);
        let may_change = |value: &Value| match value {
            Value::Truth(_) | Value::Symbol(_) => renamed().next().is_some(),
            _ => renamed().any(|changed| changed == value),
        };
        let region = |place| board.cell_index(place).and_then(|cell| board.region_of[cell]);
        let keeps_region = |cells: &List| {
            let mut images = cells.places().map(|cell| region(self.place(cell)));
            let first = images.next().flatten();
            first.is_some_and(|image| board.regions[image as usize].len() == cells.len())
                && images.all(|image| image == first)
        };
        let keeps_clue = |(&place, clue): (&Place, &Clue)| {
            let image = self.place(place);
            let places = [Some(image), board.opposite_side(image)];
            places.iter().flatten().filter_map(|place| board.clues.get(place)).any(|other| {
                other.fields.len() == clue.fields.len()
                    && (place.kind == PlaceKind::Side
                        || other.pattern == clue.pattern
                        || clue.fields.iter().any(|field| may_change(&field.1)))
                    && (clue.fields.iter().zip(&other.fields)).all(|(one, other)| {
                        may_change(&one.1) || is_alike(&self.value(&one.1), &other.1)
                    })
            })
        };
        let marks = |motion: &dyn Fn(Place) -> Place| {
            let mut counts = FxHashMap::default();
            for mark in &board.marks {
                let mut places: Vec<Place> =
                    mark.arguments.iter().flat_map(Value::flat_places).map(motion).collect();
                places.sort_unstable();
                let has_no_place =
                    |value: &&Value| value.flat_places().is_empty() && !may_change(value);
                let values: Vec<&Value> = mark.arguments.iter().filter(has_no_place).collect();
                *counts.entry((mark.kind, values, places)).or_insert(0) += 1;
            }
            counts
        };
        board.regions.iter().all(keeps_region)
            && board.clues.iter().all(keeps_clue)
            && marks(&|place| place) == marks(&|place| self.place(place))
    }
}

/// The steps to the cells around a cell. Every motion permutes them.
pub fn directions(grid: &Grid) -> Vec<Direction> {
    let mut ways = grid.directions().to_vec();
    if grid.has(Feature::RightAngles) && ways.len() == 4 {
        ways.extend(
            [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(down, right)| Direction { down, right }),
        );
    }
    ways
}

/// A direction reversed, or the place as far beyond `centre` on its other side, if there is one.
pub fn opposite(grid: &Grid, value: &Value, centre: Place) -> Value {
    match value {
        Value::Direction(way) => Value::Direction(way.opposite()),
        Value::Place(place) if place.kind == centre.kind => {
            let beyond = grid.displacement(centre, *place).and_then(|way| grid.step(centre, way));
            Value::Place(beyond.unwrap_or(*place))
        }
        Value::List(list) => {
            Value::List(list.iter().map(|it| opposite(grid, it, centre)).collect())
        }
        _ => value.clone(),
    }
}

fn is_alike(one: &Value, other: &Value) -> bool {
    let is_reversed = |(one, other): (&List, &List)| one.iter().rev().eq(other.iter());
    one == other || one.as_list().zip(other.as_list()).is_some_and(is_reversed)
}
