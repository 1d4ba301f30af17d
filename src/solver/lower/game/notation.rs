//! Moves and places as they are written: `r1c1+r1c2`, `r3c1-r2c2/r4c4`, `r2c2=O` and `r1c1.top`.

use puz_base::source::Diagnostic;
use puz_language::board::{Board, Place, Value};
use puz_language::program::{Game, MoveUse, Pick, PlaceKind, PlaceName, SymbolId};
use puz_language::puzzle::Puzzle;
use smallvec::SmallVec;

/// What a player has chosen. It means the same in any position of its game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// By index into the game's kinds of move. A pass has none.
    pub kind: Option<usize>,
    /// A value for each choice of that kind. A stone may be left out if there is only one.
    pub picks: SmallVec<[Value; 2]>,
}

/// One choice as it is written. Two moves are written alike just if their parts are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// The sign before them, and the places in reading order.
    Places(Option<char>, SmallVec<[Place; 2]>),
    Stone(SymbolId),
}

impl Part {
    /// The sign before the choice at an index.
    pub fn joiner(index: usize, pick: Pick) -> Option<char> {
        (index > 0).then_some(match pick {
            Pick::To => '-',
            Pick::Stone => '=',
            _ => '/',
        })
    }

    pub fn new(index: usize, pick: Pick, value: &Value) -> Part {
        let mut places = match value {
            Value::Symbol(stone) => return Part::Stone(*stone),
            Value::List(list) => SmallVec::from_iter(list.places()),
            _ => SmallVec::<[Place; 2]>::from_iter(value.as_place()),
        };
        places.sort_unstable();
        places.dedup();
        Part::Places(Part::joiner(index, pick), places)
    }

    pub fn places(&self) -> &[Place] {
        if let Part::Places(_, places) = self { places } else { &[] }
    }
}

/// How a written move fits the choices of a move, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Not,
    /// It goes on after them.
    SoFar,
    /// It has the same places, with other signs between them or none.
    Loosely,
    Exactly,
}

impl Move {
    pub fn pass() -> Move {
        Move { kind: None, picks: SmallVec::new() }
    }

    pub fn parts(&self, rules: &Game) -> SmallVec<[Part; 2]> {
        let picks = self.kind.into_iter().flat_map(|kind| rules.moves[kind].picks());
        let parts = picks.zip(&self.picks).enumerate();
        parts.map(|(index, (pick, value))| Part::new(index, pick, value)).collect()
    }

    /// The places of each choice that has some.
    pub fn places(&self, rules: &Game) -> Vec<Vec<Place>> {
        let parts = self.parts(rules).into_iter().map(|part| part.places().to_vec());
        parts.filter(|places| !places.is_empty()).collect()
    }

    pub fn first_pick(&self, rules: &Game) -> Option<Pick> {
        rules.moves[self.kind?].picks().next()
    }

    pub fn stone(&self) -> Option<SymbolId> {
        self.picks
            .iter()
            .find_map(|pick| if let Value::Symbol(it) = pick { Some(*it) } else { None })
    }

    pub fn name(&self, puzzle: &Puzzle, rules: &Game) -> String {
        let mut name = String::from(if self.kind.is_none() { "pass" } else { "" });
        for part in self.parts(rules) {
            match part {
                Part::Stone(stone) => name.extend(["=", &puzzle.program.symbols[stone.index()]]),
                Part::Places(joiner, places) => {
                    let names = places.iter().map(|&place| place_name(&puzzle.board, place));
                    name.extend(joiner);
                    name += &Vec::from_iter(names).join("+");
                }
            }
        }
        name
    }

    /// `places` are those that the written move names. It may leave out its stones.
    pub fn fit(&self, rules: &Game, written: &MoveUse, places: &[Place]) -> Fit {
        let (mut done, mut stones, mut is_exact) = (0, written.stones.iter(), true);
        for part in self.parts(rules) {
            match part {
                Part::Stone(stone) if stones.next().is_some_and(|it| *it != stone) => {
                    return Fit::Not;
                }
                Part::Stone(_) => {}
                Part::Places(joiner, own) => {
                    let range = done..done + own.len();
                    let named = places.get(range.clone()).unwrap_or_default();
                    if !own.iter().all(|place| named.contains(place)) {
                        return Fit::Not;
                    }
                    let sign = |at| if at == done { joiner } else { Some('+') };
                    is_exact &= range.clone().all(|at| written.places[at].joiner == sign(at));
                    done = range.end;
                }
            }
        }
        match done == places.len() && stones.next().is_none() {
            false => Fit::SoFar,
            true if is_exact => Fit::Exactly,
            true => Fit::Loosely,
        }
    }
}

/// A cell by its row and column, and any other place as a part of a cell.
pub fn place_name(board: &Board, place: Place) -> String {
    if place.kind == PlaceKind::Cell {
        return place.to_string();
    }
    let cells = board.around(place, PlaceKind::Cell);
    let cell = if place.kind == PlaceKind::Link { cells.first() } else { cells.last() };
    cell.map_or_else(String::new, |&cell| format!("{cell}.{}", part_name(board, cell, place)))
}

/// `top` or `top_left` on squares, and else `edge2` for the second of the cell's edges.
fn part_name(board: &Board, cell: Place, place: Place) -> String {
    if board.is_plain() {
        let down = ["top", "", "bottom"][((place.y - cell.y).signum() + 1) as usize];
        let across = ["left", "", "right"][((place.x - cell.x).signum() + 1) as usize];
        let gap = if down.is_empty() || across.is_empty() { "" } else { "_" };
        let link = if place.kind == PlaceKind::Link { "_link" } else { "" };
        return format!("{down}{gap}{across}{link}");
    }
    let word = match place.kind {
        PlaceKind::Edge => "edge",
        PlaceKind::Link => "link",
        _ => "vertex",
    };
    let number = board.around(cell, place.kind).iter().position(|&it| it == place).unwrap_or(0) + 1;
    format!("{word}{number}")
}

/// The cell at a row and a column counted from 1, or else why there is none, without a span.
pub fn named_cell(board: &Board, row: u64, column: u64) -> Result<Place, Diagnostic> {
    if !(1..=board.height as u64).contains(&row) || !(1..=board.width as u64).contains(&column) {
        let hint = format!("the cells run from r1c1 to r{}c{}", board.height, board.width);
        return Err(Diagnostic::new(format!("r{row}c{column} is off the board")).hint(hint));
    }
    let cell = Place::cell(row as usize - 1, column as usize - 1);
    if !board.contains(cell) {
        return Err(
            Diagnostic::new(format!("{cell} is a hole in the board")).hint("play on a cell")
        );
    }
    Ok(cell)
}

/// The same for a place of one of some kinds.
pub fn named_place(
    board: &Board,
    kinds: &[PlaceKind],
    PlaceName { row, column, part, .. }: &PlaceName,
) -> Result<Place, Diagnostic> {
    let cell = named_cell(board, *row, *column)?;
    let Some(part) = part else { return Ok(cell) };
    let kinds = kinds.iter().filter(|&&kind| kind != PlaceKind::Cell);
    let places = kinds.flat_map(|&kind| board.around(cell, kind));
    let parts = Vec::from_iter(places.map(|place| (part_name(board, cell, place), place)));
    let found = parts.iter().find(|(name, _)| name.eq_ignore_ascii_case(part));
    found.map(|it| it.1).ok_or_else(|| {
        let names = Vec::from_iter(parts.iter().map(|(name, _)| format!("`{cell}.{name}`")));
        let hint = match names.is_empty() {
            true => format!("this game is played on cells, so write `{cell}`"),
            false => format!("write one of {}", names.join(", ")),
        };
        Diagnostic::new(format!("{cell} has no part `{part}` to play on")).hint(hint)
    })
}
