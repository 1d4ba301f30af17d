//! The solution that a link stores: its answer check, or else its answer layer if that is whole.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Domain, Filling, LayerLayout, Part, Place, Solution, Value};
use puz_language::edit::region_labels;
use puz_language::eval::Evaluator;
use puz_language::grid::Point;
use puz_language::program::{ClueFieldId, Layer, LayerContent, PlaceKind, Role};
use puz_language::puzzle::Puzzle;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::drawing::Drawing;
use super::look::Atom;
use super::text::{ANSWER, ANY_OF, Text};
use crate::draft::{Draft, Picture, joined};
use crate::grouping::grouped;
use crate::rules::Rules;
use crate::unless_faulty;
use crate::values::{integer, items, shown};

/// The lists of a check in which all must match.
const LISTS: [&str; 6] = ["surface", "loopline", "loopedge", "wall", "number", "symbol"];

/// What a player has entered. A segment is at its middle.
#[derive(Default)]
struct Entered {
    shaded: FxHashSet<Point>,
    symbols: FxHashSet<Point>,
    lines: FxHashMap<Point, i64>,
    edges: FxHashMap<Point, i64>,
    numbers: FxHashMap<Point, String>,
}

impl Entered {
    /// Adds one entry as a check spells it: the numbers of one or two points, and then a value.
    fn add(&mut self, list: &str, entry: &str, drawing: &Drawing) -> Option<()> {
        let (key, value) = entry.rsplit_once(',').unwrap_or((entry, ""));
        match list {
            "loopline" | "loopedge" => {
                let (from, to) = drawing.ends(key)?;
                let segments = if list == "loopline" { &mut self.lines } else { &mut self.edges };
                segments.insert(from.midway(to), value.parse().ok()?);
            }
            "surface" | "square" => _ = self.shaded.insert(drawing.point(key)?.0),
            "number" => _ = self.numbers.insert(drawing.point(key)?.0, value.into()),
            "symbol" | "star" | "akari" | "tent" | "mine" | "battleship" => {
                _ = self.symbols.insert(drawing.point(key)?.0)
            }
            _ => {}
        }
        Some(())
    }

    fn of_check(text: &Text, drawing: &Drawing) -> Entered {
        let (options, mut entered) = (text.line(ANY_OF), Entered::default());
        let chosen = options.as_object().into_iter().flatten().filter(|(_, is_on)| **is_on == true);
        let lists = match text.header(20) {
            "true" => {
                Vec::from_iter(chosen.map(|(option, _)| option.trim_start_matches("sol_or_")))
            }
            _ => LISTS.into(),
        };
        for (list, entries) in lists.into_iter().zip(items(&text.check)) {
            items(entries).iter().for_each(|entry| _ = entered.add(list, &shown(entry), drawing));
        }
        entered
    }

    fn of_layer(layer: &Json, drawing: &Drawing) -> Entered {
        let mut entered = Entered::default();
        for tool in ["surface", "line", "lineE", "number", "symbol"] {
            for (key, value) in layer[tool].as_object().into_iter().flatten() {
                let (list, value) = match (tool, integer(value)) {
                    ("surface", Some(1 | 3 | 4 | 8)) => (tool, String::new()),
                    ("line", Some(style @ (3 | 30))) => ("loopline", (1 + style / 30).to_string()),
                    ("lineE", Some(style @ (3 | 30))) => ("loopedge", (1 + style / 30).to_string()),
                    ("number", _) => (tool, shown(&value[0])),
                    // Dots and crosses are a player's notes.
                    ("symbol", _)
                        if !shown(&value[1]).starts_with("ox_")
                            && value[0] != 0
                            && value[0] != 8 =>
                    {
                        (tool, String::new())
                    }
                    _ => continue,
                };
                entered.add(list, &format!("{key},{value}"), drawing);
            }
        }
        entered
    }
}

/// Keeps the stored solution, if the rules that were read allow it.
pub fn read(text: &Text, rules: &Rules, draft: &mut Draft, budget: &Budget) -> Result<(), Failure> {
    let Some(mut drawing) = Drawing::new(text) else { return Ok(()) };
    let is_dual = drawing.height != draft.height;
    if is_dual {
        drawing.take_dual();
    }
    let is_check = text.check.is_array();
    let mut entered = if is_check {
        Entered::of_check(text, &drawing)
    } else {
        Entered::of_layer(&text.line(ANSWER), &drawing)
    };
    if is_dual {
        entered.lines.extend(entered.edges.drain());
    }
    let is_empty = entered.shaded.len()
        + entered.symbols.len()
        + entered.lines.len()
        + entered.edges.len()
        + entered.numbers.len()
        == 0;
    let Some(puzzle) = (if is_empty { None } else { rules.load(draft.to_puz()?, budget)? }) else {
        return Ok(());
    };
    // Some genres are shaded where their layer is false.
    for is_inverted in [false, true] {
        let layers = puzzle.program.layers.iter().zip(&puzzle.board.layers);
        let fillings = Vec::from_iter(layers.clone().map(|(layer, layout)| {
            filling(&puzzle, layer, layout, &entered, &drawing, is_inverted)
        }));
        let is_whole = layers.clone().zip(&fillings).all(|((layer, _), filling)| {
            !layer.in_answer
                || filling.as_ref().is_some_and(
                    |it| !matches!(it, Filling::Values(values) if values.contains(&Value::Absent)),
                )
        });
        if !is_check && !is_whole || fillings.iter().all(Option::is_none) {
            return Ok(());
        }
        let open =
            |layout: &LayerLayout| Filling::Values(vec![Value::Absent; layout.places.len().max(1)]);
        let solution = Solution {
            layers: layers
                .clone()
                .zip(&fillings)
                .map(|((_, layout), it)| it.clone().unwrap_or_else(|| open(layout)))
                .collect(),
        };
        let evaluator =
            Evaluator::new(&puzzle.program, &puzzle.board, budget).with_solution(&solution);
        if unless_faulty(evaluator.broken(Role::Rule, 1))?.is_some_and(|broken| broken.is_empty()) {
            let pictures = layers.zip(&fillings).filter_map(|((layer, layout), it)| {
                Some((layer.name.clone(), picture(&puzzle, layer, layout, it.as_ref()?)))
            });
            draft.answers.extend(pictures);
            return Ok(());
        }
    }
    // Then the link has a rule or a clue that was not read as it was meant.
    draft.unread.extend(
        is_check.then(|| "the link's answer check, which breaks the rules that were read".into()),
    );
    Ok(())
}

/// `None` if nothing that was entered speaks of the layer.
fn filling(
    puzzle: &Puzzle,
    layer: &Layer,
    layout: &LayerLayout,
    entered: &Entered,
    drawing: &Drawing,
    is_inverted: bool,
) -> Option<Filling> {
    let board = &puzzle.board;
    let kind = layout.places.first().filter(|_| layer.in_answer)?.kind;
    let is_alike = |other: &&LayerLayout| {
        other.places.first().is_some_and(|it| it.kind == kind)
            && std::mem::discriminant(&other.domain) == std::mem::discriminant(&layout.domain)
    };
    let rivals = puzzle
        .program
        .layers
        .iter()
        .zip(&board.layers)
        .filter(|(other, layout)| other.in_answer && is_alike(layout));
    let each = |value: &dyn Fn(Place, Point) -> Value| {
        let valid = |&place: &Place| {
            Some(value(place, board.point(place)))
                .filter(|it| layout.domain.contains(it))
                .unwrap_or(Value::Absent)
        };
        Some(Filling::Values(layout.places.iter().map(valid).collect()))
    };
    match (&layer.content, kind) {
        _ if rivals.count() > 1 => None,
        (LayerContent::Tiling { exact: true, .. }, _) if !layer.uses_pieces() => {
            parts(puzzle, layout, entered, drawing)
        }
        (LayerContent::Truth | LayerContent::OneOf(_), PlaceKind::Link | PlaceKind::Edge) => {
            let segments =
                Some(if kind == PlaceKind::Link { &entered.lines } else { &entered.edges })
                    .filter(|it| !it.is_empty())?;
            each(&|_, point| match (&layout.domain, segments.get(&point).copied().unwrap_or(0)) {
                // A check leaves out an edge that is drawn already.
                (_, 0) if kind == PlaceKind::Edge && drawing.walls.contains(&point) => {
                    Value::Absent
                }
                (Domain::Truth, count) => Value::Truth(count > 0),
                (_, count) => Value::Number(count),
            })
        }
        (LayerContent::Truth, PlaceKind::Cell) => {
            let marked =
                [&entered.shaded, &entered.symbols].into_iter().find(|it| !it.is_empty())?;
            each(&|_, point| match drawing.looks.get(&point) {
                // Nor does it hold what the setter has drawn, so that is worked out from the rules.
                Some(look)
                    if !marked.contains(&point)
                        && look.iter().any(|it| !matches!(it, Atom::Text(..))) =>
                {
                    Value::Absent
                }
                _ => Value::Truth(marked.contains(&point) != is_inverted),
            })
        }
        (LayerContent::OneOf(_), _) if !entered.numbers.is_empty() => each(&|place, point| {
            let given =
                board.clues.get(&place).and_then(|clue| clue.field(ClueFieldId::CLUE).cloned());
            let spelt = |text: &String| {
                let letter =
                    board.alphabet.iter().position(|it| it.to_string().eq_ignore_ascii_case(text));
                letter
                    .map(|at| at as i64 + 1)
                    .or(text.parse().ok())
                    .map_or(Value::Absent, Value::Number)
            };
            entered.numbers.get(&point).map(spelt).or(given).unwrap_or(Value::Absent)
        }),
        _ => None,
    }
}

fn parts(
    puzzle: &Puzzle,
    layout: &LayerLayout,
    entered: &Entered,
    drawing: &Drawing,
) -> Option<Filling> {
    let board = Some(&puzzle.board).filter(|_| !entered.edges.is_empty())?;
    let links = board.all(PlaceKind::Link).into_iter();
    let open = links.filter(|&it| {
        !entered.edges.contains_key(&board.point(it)) && !drawing.walls.contains(&board.point(it))
    });
    let pairs = open.filter_map(|link| {
        board.ends(link).and_then(|[one, other]| layout.position(one).zip(layout.position(other)))
    });
    let part_of = joined(layout.places.len(), &Vec::from_iter(pairs));
    let parts = grouped(part_of.into_iter().zip(layout.places.iter().copied()).collect());
    let part = |(_, cells): (_, Vec<Place>)| Part {
        cells: cells.into_iter().collect(),
        piece: None,
        carried: Vec::new(),
    };
    Some(Filling::Parts(parts.into_iter().map(part).collect()))
}

fn picture(puzzle: &Puzzle, layer: &Layer, layout: &LayerLayout, filling: &Filling) -> Picture {
    let rows = puzzle.solution_places(layer.places.as_ref());
    let places = rows.iter().flatten();
    let tokens = match filling {
        Filling::Parts(parts) => {
            let labels = FxHashMap::from_iter(
                parts
                    .iter()
                    .enumerate()
                    .flat_map(|(at, part)| part.cells.places().map(move |it| (it, at))),
            );
            region_labels(places.map(|place| labels.get(place.as_ref()?).copied()))
        }
        Filling::Values(values) => {
            let token = |place: &Option<Place>| match place
                .and_then(|it| Some((it, &values[layout.position(it)?])))
            {
                None => ".".into(),
                Some((_, Value::Absent)) => "?".into(),
                Some((place, Value::Truth(true)))
                    if let Some([from, to]) = puzzle.board.ends(place) =>
                {
                    if from.y == to.y { "-" } else { "|" }.into()
                }
                Some((_, value)) => puzzle.value_text(value),
            };
            places.map(token).collect()
        }
    };
    Picture::new(rows[0].len(), tokens)
}
