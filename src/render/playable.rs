//! A puzzle as a person solves it on a page: its words, its board, and what can be entered where.

use std::collections::BTreeMap;

use puz_assets::{PLAYER_PAGE, PLAYER_SCRIPTS, PLAYER_STYLE};
use puz_base::budget::Budget;
use puz_base::limits::PLAYABLE_CELLS;
use puz_base::source::{Diagnostic, Failure};
use puz_language::board::{Domain, Filling, LayerLayout, Place, Solution, Value};
use puz_language::program::{LayerContent, LayerId, PlaceKind, Position};
use puz_language::puzzle::Puzzle;
use puz_tools::entries::givens;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::picture::surface::{Drawing, Look, PlaceId, Target};
use super::scene::Glyph;
use super::{Heading, Scene, Sheet, heading, own_rules_first, value_words};

/// A layer with more values has no key for each, and its numbers are typed.
const MOST_KEYS: i64 = 36;

#[derive(Serialize)]
pub struct Playable {
    title: Option<String>,
    author: Option<String>,
    heading: Heading,
    rules: Vec<String>,
    drawing: Drawing,
    pieces: Vec<Drawing>,
    targets: Vec<Target>,
    layers: Vec<Layer>,
}

/// Values by the name that a page gives them, for each place. A single unknown's place is empty.
pub type Labels = BTreeMap<String, String>;

#[derive(Serialize)]
struct Layer {
    name: String,
    input: Input,
    places: Vec<PlaceId>,
    /// The cells that a packing may leave out.
    optional: Vec<PlaceId>,
    keys: Vec<Key>,
    /// The least and the greatest number, if there are too many for keys.
    range: Option<[i64; 2]>,
    /// What a place that is left empty holds.
    blank: Option<String>,
    givens: Labels,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<Labels>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Input {
    /// Chosen, and then typed.
    Value,
    /// Switched on and off.
    Toggle,
    /// Drawn along edges or links.
    Line,
    /// Drawn between any two places.
    Segment,
    Wall,
    /// A single unknown.
    Single,
}

#[derive(Serialize)]
struct Key {
    label: String,
    look: Look,
}

impl Playable {
    /// With an answer, a page can tell by itself whether the puzzle is solved.
    pub fn new(
        puzzle: &Puzzle,
        answer: Option<&Solution>,
        budget: &Budget,
    ) -> Result<Playable, Failure> {
        let board = &puzzle.board;
        if board.height * board.width > PLAYABLE_CELLS {
            let message = format!("a board of more than {PLAYABLE_CELLS} cells can't be played");
            return Err(Diagnostic::new(message).hint("print it instead").into());
        }
        let Sheet { title, author, mut scenes, pieces, .. } = Sheet::of_puzzle(puzzle, budget)?;
        let (scene, givens) = (scenes.remove(0), givens(puzzle, budget)?);
        let (mut layers, mut places) = (Vec::new(), Vec::new());
        for id in (0..).map(LayerId).take(board.layers.len()) {
            let declared = &puzzle.program.layers[id.index()];
            if !declared.in_answer
                || declared.places.is_some() && board.layers[id.index()].places.is_empty()
            {
                continue;
            }
            let mut layer = Layer::new(puzzle, id, &scene, budget)?;
            let own = givens.iter().filter(|(layer, ..)| *layer == id);
            layer.givens.extend(
                own.map(|(_, place, it)| (PlaceId(*place).into(), value_words(puzzle, it))),
            );
            layer.answer = answer.map(|solution| labels(puzzle, id, &solution.layers[id.index()]));
            for &PlaceId(place) in layer.places.iter().chain(&layer.optional) {
                places.extend(board.ends(place).into_iter().flatten().chain([place]));
            }
            layers.push(layer);
        }
        places.extend(scene.cells());
        places.sort_unstable();
        places.dedup();
        let corners =
            FxHashSet::from_iter(scene.items.iter().filter_map(|item| match item.glyph {
                Glyph::Text { at, position: Position::Corner, .. } => Some(at),
                _ => None,
            }));
        let target = |place| {
            let mut target = Target::of(&scene, board, place);
            target.has_corner = corners.contains(&board.point(place));
            target
        };
        let mut rules = own_rules_first(puzzle, budget);
        rules.extend(scene.footnotes.iter().cloned());
        Ok(Playable {
            title,
            author,
            heading: heading(puzzle),
            rules,
            drawing: Drawing::of(&scene),
            pieces: pieces.iter().map(Drawing::of).collect(),
            targets: places.into_iter().map(target).collect(),
            layers,
        })
    }

    /// A page that needs no other file, and no network.
    pub fn page(&self) -> String {
        let lines = PLAYER_SCRIPTS.iter().flat_map(|script| script.lines());
        let script = Vec::from_iter(lines.filter(|line| !line.starts_with("import "))).join("\n");
        // In JSON, `<` can stand only in a text, where this escape keeps it from closing the script.
        let data = super::json::of(self).to_string().replace('<', "\\u003c");
        let page = PLAYER_PAGE.replacen("/* style */", PLAYER_STYLE, 1).replacen(
            "/* script */",
            &script,
            1,
        );
        page.replacen("/* puzzle */", &data, 1)
    }
}

impl Layer {
    fn new(puzzle: &Puzzle, id: LayerId, scene: &Scene, budget: &Budget) -> Result<Layer, Failure> {
        let (declared, layout) =
            (&puzzle.program.layers[id.index()], &puzzle.board.layers[id.index()]);
        let input = match (&layout.domain, layout.places.first().map(|place| place.kind)) {
            (_, None) => Input::Single,
            (Domain::Parts, _) => Input::Wall,
            _ if layout.places.iter().any(|place| place.is_segment()) => Input::Segment,
            (_, Some(PlaceKind::Edge | PlaceKind::Link)) => Input::Line,
            (Domain::Truth, _) => Input::Toggle,
            _ => Input::Value,
        };
        let (values, range) = match layout.domain {
            Domain::Truth | Domain::Parts => ([true, false].map(Value::Truth).into(), None),
            Domain::Listed(ref values) => (values.to_vec(), None),
            Domain::Range(low, high) if high - low < MOST_KEYS => {
                ((low..=high).map(Value::Number).collect(), None)
            }
            Domain::Range(low, high) => (Vec::new(), Some([low, high])),
        };
        let key = |value: &Value| {
            let look = match (input, value) {
                (Input::Single, _) => Look::Text,
                (_, Value::Truth(false)) | (Input::Line | Input::Segment, Value::Number(0)) => {
                    Look::Blank
                }
                (Input::Toggle, _) => match look(puzzle, id, value, scene, budget)? {
                    Look::Blank => Look::Fill(None),
                    look => look,
                },
                (Input::Value, _) => look(puzzle, id, value, scene, budget)?,
                _ => Look::Text,
            };
            Ok(Key { label: value_words(puzzle, value), look })
        };
        let mut keys = values.iter().map(key).collect::<Result<Vec<_>, Failure>>()?;
        let mut unseen =
            Vec::from_iter(keys.iter_mut().filter(|key| matches!(key.look, Look::Blank)));
        // Values that look alike must still be told apart.
        if unseen.len() > 1 {
            unseen.drain(..).for_each(|key| key.look = Look::Text);
        }
        let places = match input {
            Input::Wall => walls(puzzle, layout).map(|(wall, _)| wall).collect(),
            _ => layout.places.clone(),
        };
        let is_packing = matches!(declared.content, LayerContent::Tiling { exact: false, .. });
        Ok(Layer {
            name: declared.name.clone(),
            input,
            places: places.into_iter().map(PlaceId).collect(),
            optional: layout.places.iter().copied().filter(|_| is_packing).map(PlaceId).collect(),
            blank: unseen.first().map(|key| key.label.clone()),
            keys,
            range,
            givens: Labels::new(),
            answer: None,
        })
    }
}

/// Draws a value by itself, on a place that has no clue to hide it if there is one.
fn look(
    puzzle: &Puzzle,
    id: LayerId,
    value: &Value,
    scene: &Scene,
    budget: &Budget,
) -> Result<Look, Failure> {
    let places = &puzzle.board.layers[id.index()].places;
    let at = places.iter().position(|place| !puzzle.board.clues.contains_key(place)).unwrap_or(0);
    let fill = |(index, layout): (usize, &LayerLayout)| {
        let mut values = vec![Value::Absent; layout.places.len().max(1)];
        if index == id.index() {
            values[at] = value.clone();
        }
        Filling::Values(values)
    };
    let alone = Solution { layers: puzzle.board.layers.iter().enumerate().map(fill).collect() };
    Ok(Look::of(
        scene,
        &Scene::of_solution(puzzle, &alone, budget)?,
        places[at],
        &value_words(puzzle, value),
    ))
}

/// Where a tiling's walls may stand, each with the link that it cuts.
pub fn walls<'a>(
    puzzle: &'a Puzzle,
    layout: &'a LayerLayout,
) -> impl Iterator<Item = (Place, Place)> + 'a {
    let board = &puzzle.board;
    let is_inside = |link: &Place| {
        board.ends(*link).is_some_and(|ends| ends.iter().all(|&it| layout.position(it).is_some()))
    };
    let links = board.all(PlaceKind::Link).into_iter().filter(is_inside);
    links.map(|link| (board.edge_under(link).unwrap_or(link), link))
}

/// What a person would enter. Between two cells that a packing leaves out, anything will do.
fn labels(puzzle: &Puzzle, id: LayerId, filling: &Filling) -> Labels {
    let layout = &puzzle.board.layers[id.index()];
    let label = |place: Option<Place>, value: &Value| {
        (place.map(|it| PlaceId(it).into()).unwrap_or_default(), value_words(puzzle, value))
    };
    let mut labels = Labels::new();
    let parts = match filling {
        Filling::Parts(parts) => parts,
        Filling::Values(values) => {
            let places = layout.places.iter().copied().map(Some).chain([None]);
            labels.extend(places.zip(values).map(|(place, value)| label(place, value)));
            return labels;
        }
    };
    let cells = parts
        .iter()
        .enumerate()
        .flat_map(|(index, it)| it.cells.places().map(move |cell| (cell, index)));
    let part_of = FxHashMap::from_iter(cells);
    let walls = walls(puzzle, layout).filter_map(|(wall, link)| {
        let [one, other] = puzzle.board.ends(link)?.map(|cell| part_of.get(&cell));
        Some(label(Some(wall), &Value::Truth(one? != other?)))
    });
    let left_out = layout.places.iter().filter(|cell| !part_of.contains_key(cell));
    labels.extend(walls.chain(left_out.map(|&cell| label(Some(cell), &Value::Truth(false)))));
    labels
}
