//! Single facts about a solution, in words and on a board.

use puz_base::ordering::Order;
use puz_language::board::{Board, Domain, Filling, Part, Place, Solution, Value};
use puz_language::program::{LayerId, PlaceKind};
use puz_language::puzzle::Puzzle;
use puz_tools::explain::Fact;
use puz_tools::unknown::Question;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value as Json;

use super::scene::{Glyph, Pen};
use super::words::value_words;
use super::{Scene, json};

/// Places as a setter would name them: a straight run by its ends, and a few at most.
pub fn places_words(grid: &Board, places: &[Place]) -> String {
    let step = |pair: &[Place]| grid.displacement(pair[1], pair[0]);
    match *places {
        [first, _, .., last]
            if first.kind == PlaceKind::Cell
                && step(places).is_some()
                && places.windows(2).all(|pair| step(pair) == step(places)) =>
        {
            match grid.on_linked(first) {
                Some((_, own)) => format!("{own} to {}", grid.name(last)),
                None => format!("{first} to {last}"),
            }
        }
        _ if places.len() > 10 => format!("{} and {} more", grid.name(places[0]), places.len() - 1),
        _ => Vec::from_iter(places.iter().map(|&place| grid.name(place))).join(" "),
    }
}

pub fn question_words(puzzle: &Puzzle, layer: LayerId, question: &Question) -> String {
    let name = &puzzle.program.layers[layer.index()].name;
    let has_rivals = puzzle
        .program
        .layers
        .iter()
        .zip(&puzzle.board.layers)
        .filter(|(layer, layout)| layer.in_answer && !matches!(layout.domain, Domain::Parts))
        .count()
        > 1;
    match question {
        Question::Value(None) => name.clone(),
        Question::Value(Some(place)) if has_rivals => {
            format!("the {name} of {}", puzzle.board.name(*place))
        }
        Question::Digit { place, power } => format!(
            "binary digit {} of {}",
            power + 1,
            question_words(puzzle, layer, &Question::Value(*place))
        ),
        other => places_words(&puzzle.board, &other.places()),
    }
}

/// What a fact says of its subject.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Predicate {
    /// For one subject and for several. Without the second, it can't be shared.
    verbs: (&'static str, Option<&'static str>),
    is_denied: bool,
    /// Alternatives, if it is denied.
    objects: Vec<String>,
}

/// A place by its name, but an edge or a vertex of squares by a cell on the board: one of those
/// that are `near`, if it can be.
pub fn near_words(board: &Board, place: Place, near: &[Place]) -> String {
    let is_own = matches!(place.kind, PlaceKind::Edge | PlaceKind::Vertex) && board.is_plain();
    let cells = if is_own { board.around(place, PlaceKind::Cell).to_vec() } else { Vec::new() };
    let Some(&cell) = cells.iter().find(|cell| near.contains(cell)).or(cells.iter().max()) else {
        return board.name(place);
    };
    let down = ["top", "", "bottom"][(place.y - cell.y + 1) as usize];
    let across = ["left", "", "right"][(place.x - cell.x + 1) as usize];
    match place.kind {
        PlaceKind::Edge => format!("the {down}{across} edge of {}", board.name(cell)),
        _ => format!("the {down} {across} corner of {}", board.name(cell)),
    }
}

/// Says `the top and left edges of r1c1` for two names.
fn join_edges(names: Vec<String>) -> Vec<String> {
    let (mut joined, mut of_cells) = (Vec::<(Vec<String>, &str)>::new(), FxHashMap::default());
    for name in &names {
        match name.strip_prefix("the ").and_then(|name| name.split_once(" edge of ")) {
            Some((side @ ("top" | "left" | "right" | "bottom"), cell)) => {
                let at = *of_cells.entry(cell).or_insert(joined.len());
                joined.extend((at == joined.len()).then(|| (Vec::new(), cell)));
                joined[at].0.push(side.into());
            }
            _ => joined.push((Vec::new(), name)),
        }
    }
    let words = |(sides, name): (Vec<String>, &str)| match sides.len() {
        0 => name.into(),
        1 => format!("the {} edge of {name}", sides[0]),
        4 => format!("all four edges of {name}"),
        _ => format!("the {} edges of {name}", listed(sides, "and", 4)),
    };
    joined.into_iter().map(words).collect()
}

fn sentence_parts(puzzle: &Puzzle, fact: &Fact, near: &[Place]) -> (String, Predicate) {
    let name = &puzzle.program.layers[fact.layer.index()].name;
    let grid = &puzzle.board;
    let yes = (fact.value != Value::Truth(false)) == fact.holds;
    let (article, is) = (if yes { "a" } else { "no" }, ("is", Some("are")));
    let pair =
        |[first, second]: [Place; 2]| format!("{} and {}", grid.name(first), grid.name(second));
    let (subject, verbs, is_denied, object) = match (&fact.question, &fact.value) {
        (Question::Part { cells, piece }, _) => {
            let what = piece.map_or(format!("a {name}"), |piece| {
                format!("piece {}", puzzle.board.pieces[piece].name)
            });
            (part_words(grid, &Vec::from_iter(cells.places())), ("is", None), !yes, what)
        }
        (&Question::Joined(link), _) => (
            pair(grid.ends(link).unwrap_or([link; 2])),
            ("are", None),
            !yes,
            format!("in one {name}"),
        ),
        (&Question::Grouped([cell, home]), _) => {
            (grid.name(cell), is, !yes, format!("in the {name} of {}", grid.name(home)))
        }
        (Question::Covered(cell), _) => {
            (grid.name(*cell), is, false, format!("in {article} {name}"))
        }
        (Question::Value(Some(place)), Value::Truth(_))
            if puzzle.program.is_shading(fact.layer) =>
        {
            (grid.name(*place), is, !yes, name.clone())
        }
        (Question::Value(Some(place)), Value::Truth(_)) => (
            near_words(grid, *place, near),
            ("has", Some("have")),
            false,
            format!("{article} {name}"),
        ),
        (question, Value::Truth(_)) => (
            question_words(puzzle, fact.layer, question),
            is,
            false,
            if yes { "yes" } else { "no" }.into(),
        ),
        (question, value) => {
            (question_words(puzzle, fact.layer, question), is, !yes, value_words(puzzle, value))
        }
    };
    (subject, Predicate { verbs, is_denied, objects: vec![object] })
}

/// A block by its corners, and any other part by its cells.
fn part_words(grid: &Board, cells: &[Place]) -> String {
    if let [first, .., last] = *cells
        && let Ok(columns @ 1..) = usize::try_from(last.column() - first.column() + 1)
        && grid.is_plain()
        && grid
            .rectangle(first, (last.row() - first.row() + 1) as usize, columns)
            .is_some_and(|it| it == cells)
    {
        return format!("{} to {}", grid.name(first), grid.name(last));
    }
    places_words(grid, cells)
}

pub fn fact_words(puzzle: &Puzzle, fact: &Fact) -> String {
    let (subject, Predicate { verbs, is_denied, objects }) = sentence_parts(puzzle, fact, &[]);
    format!("{subject} {}{} {}", verbs.0, if is_denied { " not" } else { "" }, objects.concat())
}

/// `a, b and c`, with no more than `most` of them spelt out.
pub fn listed(mut items: Vec<String>, conjunction: &str, most: usize) -> String {
    if items.len() > most.saturating_add(1) {
        let more = items.drain(most..).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        _ => items.concat(),
    }
}

/// Facts in as few clauses as may be, such as `r1c1 and r1c2 are not 3 or 4`. Past `most`, clauses
/// and subjects are only counted.
pub fn facts_words(puzzle: &Puzzle, facts: &[Fact], near: &[Place], most: usize) -> String {
    let (mut singles, mut denials) = (Vec::<(String, Predicate)>::new(), FxHashMap::default());
    for fact in facts {
        let (subject, predicate) = sentence_parts(puzzle, fact, near);
        let mut at = singles.len();
        if !fact.holds && !matches!(fact.value, Value::Truth(_)) {
            at = *denials.entry(subject.clone()).or_insert(at);
        }
        match singles.get_mut(at) {
            Some((_, earlier)) => earlier.objects.extend(predicate.objects),
            None => singles.push((subject, predicate)),
        }
    }
    let (mut clauses, mut shared) = (Vec::<(Vec<String>, Predicate)>::new(), FxHashMap::default());
    for (subject, mut predicate) in singles {
        predicate.objects.order_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
        let mut at = clauses.len();
        if predicate.verbs.1.is_some() {
            at = *shared.entry(predicate.clone()).or_insert(at);
        }
        match clauses.get_mut(at) {
            Some((subjects, _)) => subjects.push(subject),
            None => clauses.push((vec![subject], predicate)),
        }
    }
    let clause = |(subjects, Predicate { verbs, is_denied, objects }): (Vec<String>, Predicate)| {
        let verb = verbs.1.filter(|_| subjects.len() > 1).unwrap_or(verbs.0);
        let not = if is_denied { " not" } else { "" };
        format!(
            "{} {verb}{not} {}",
            listed(join_edges(subjects), "and", most),
            listed(objects, "or", most)
        )
    };
    let mut clauses = Vec::from_iter(clauses.into_iter().map(clause));
    if clauses.len() > most.saturating_add(1) {
        let more = clauses.drain(most..).len();
        clauses.push(format!("and {more} more"));
    }
    clauses.join("; ")
}

#[derive(Serialize)]
pub struct FactJson<'a> {
    text: String,
    layer: &'a str,
    places: Vec<String>,
    value: Json,
    holds: bool,
}

impl<'a> FactJson<'a> {
    pub fn of(puzzle: &'a Puzzle, fact: &Fact) -> FactJson<'a> {
        FactJson {
            text: fact_words(puzzle, fact),
            layer: &puzzle.program.layers[fact.layer.index()].name,
            places: fact.question.places().into_iter().map(|it| puzzle.board.name(it)).collect(),
            value: json::value(puzzle, &fact.value),
            holds: fact.holds,
        }
    }
}

/// A solution that holds the facts' values and parts, and leaves the rest open.
pub fn partial_solution(puzzle: &Puzzle, facts: &[Fact]) -> Solution {
    let open = |layout: &puz_language::board::LayerLayout| {
        Filling::Values(vec![Value::Absent; layout.places.len().max(1)])
    };
    let mut solution = Solution { layers: puzzle.board.layers.iter().map(open).collect() };
    for fact in facts.iter().filter(|fact| fact.holds) {
        let layout = &puzzle.board.layers[fact.layer.index()];
        match (&fact.question, &mut solution.layers[fact.layer.index()]) {
            (Question::Value(place), Filling::Values(values)) => {
                values[place.and_then(|place| layout.position(place)).unwrap_or(0)] =
                    fact.value.clone();
            }
            (Question::Part { cells, piece }, filling) if fact.value == Value::Truth(true) => {
                let part = Part { cells: cells.clone(), piece: *piece, carried: Vec::new() };
                match filling {
                    Filling::Parts(parts) => parts.push(part),
                    Filling::Values(_) => *filling = Filling::Parts(vec![part]),
                }
            }
            _ => {}
        }
    }
    solution
}

/// The walls that are known between parts whose shapes are not.
pub fn draw_walls(scene: &mut Scene, facts: &[Fact]) {
    for fact in facts.iter().filter(|fact| fact.value == Value::Truth(!fact.holds)) {
        if let Question::Joined(link) = fact.question {
            scene.add(Glyph::Wall(link), Pen::found());
        }
    }
}
