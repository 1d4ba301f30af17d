//! The answer check: what Penpa+ makes of a player's entries when they are the solution.

use std::collections::BTreeSet;

use puz_base::source::Diagnostic;
use puz_language::board::{Place, Value};
use puz_language::grid::Point;
use puz_language::program::{PlaceKind, Subject};
use puz_render::{AnswerLayer, Glyph, Ink, Symbol, place_kind};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

use super::draw::{Canvas, WALL, diagonal, half};
use super::legend::Legend;
use super::write::Page;
use crate::playable::Play;

/// One of the player's tools.
#[derive(Clone, Copy, PartialEq)]
struct Tool {
    /// Its switch among the check's options, after `sol_`.
    option: &'static str,
    /// Which of the six lists has its entries.
    list: usize,
    /// The tool and its settings, as the link selects it.
    mode: &'static str,
    words: &'static str,
}

const fn tool(option: &'static str, list: usize, mode: &'static str, words: &'static str) -> Tool {
    Tool { option, list, mode, words }
}

const SHADING: Tool = tool("surface", 0, r#""surface"~["",1]"#, "shading");
const LINES: Tool = tool("loopline", 1, r#""line"~["1",3]"#, "green lines");
const EDGES: Tool = tool("loopedge", 2, r#""lineE"~["1",3]"#, "green edges");
const DIAGONALS: Tool = tool("loopedge", 2, r#""lineE"~["2",3]"#, "green diagonal edges");
const NUMBERS: Tool = tool("number", 4, r#""number"~["1",2]"#, "green numbers");
const TRIANGLES: Tool = tool("tri", 5, r#""combi"~["shaka",3]"#, "black triangles");
/// Each with the code of its entries.
const SYMBOLS: [(Tool, &str); 3] = [
    (tool("star", 5, r#""combi"~["star",3]"#, "stars"), "1E"),
    (tool("tent", 5, r#""combi"~["tents",3]"#, "tents"), "2F"),
    (tool("akari", 5, r#""combi"~["akari",3]"#, "light bulbs"), "3H"),
];

#[derive(Default)]
pub struct Check {
    /// Each layer that is checked, with its tool and the points that it speaks of.
    layers: Vec<(String, Tool, FxHashSet<Point>)>,
    lists: [BTreeSet<String>; 6],
    /// The keys of the edges that lie inside a part of a tiling.
    inner_edges: BTreeSet<String>,
    pub has_edge_layer: bool,
}

impl Check {
    pub fn of(play: &mut Play, page: &Page, legend: &Legend) -> Result<Check, Diagnostic> {
        let layers = play.puzzle.program.layers.iter().filter(|layer| layer.in_answer);
        let mut kinds =
            layers.filter_map(|layer| Some(place_kind(&layer.places.as_ref()?.value_type)));
        let mut check =
            Check { has_edge_layer: kinds.any(|kind| kind == PlaceKind::Edge), ..Check::default() };
        // A report follows from the layers.
        for layer in play.layers.iter().filter(|layer| matches!(layer.subject, Subject::Layer(_))) {
            let board = &play.puzzle.board;
            let points = FxHashSet::from_iter(layer.places.iter().map(|&place| board.point(place)));
            let is_free = |tool: &Tool| {
                !check.layers.iter().any(|(_, other, taken)| {
                    other.list == tool.list
                        && (tool.list == EDGES.list && other != tool || !taken.is_disjoint(&points))
                })
            };
            match tool_for(play, layer, legend).filter(is_free) {
                Some(tool) => {
                    let entries = Check::entries(play, layer, tool, page)?;
                    check.lists[tool.list].extend(entries);
                    check.inner_edges.extend(inner_edges(play, layer, page)?);
                    check.layers.push((layer.name.into(), tool, points));
                }
                None if play.solved.is_some() => play.leave_unchecked(layer.name),
                None => {}
            }
        }
        Ok(check)
    }

    fn entries(
        play: &mut Play,
        layer: &AnswerLayer,
        tool: Tool,
        page: &Page,
    ) -> Result<Vec<String>, Diagnostic> {
        let board = &play.puzzle.board;
        let number = |place: Place| page.number(board.point(place));
        let mut entries = Vec::new();
        if tool == NUMBERS {
            let written = play.entries(layer);
            for (at, text) in written.texts.iter().filter(|(at, _)| !written.givens.contains(at)) {
                entries.push(format!("{},{text}", page.number(*at)?));
            }
        } else if tool == TRIANGLES || tool == DIAGONALS {
            for glyph in found(play) {
                match *glyph {
                    Glyph::Half { cell, corner } => {
                        entries.push(format!("{},{}B", page.number(cell)?, half(corner)))
                    }
                    Glyph::Diagonal { cell, rising } => {
                        entries.push(format!("{},1", diagonal(page, cell, rising)?))
                    }
                    _ => {}
                }
            }
        } else if layer.parts.is_some() {
            for (cell, part) in layer.entries() {
                let is_parted = |beyond: Option<Place>| {
                    beyond.is_some_and(|it| {
                        layer.places.binary_search(&it).is_ok() && layer.get(it) != Some(part)
                    })
                };
                for (edge, _) in board.boundary(cell).filter(|(_, beyond)| is_parted(*beyond)) {
                    entries.extend(page.keys_along(board, edge)?.into_iter().map(|key| key + ",1"));
                }
            }
        } else {
            for (place, value) in layer
                .entries()
                .filter(|(_, it)| !matches!(it, Value::Truth(false) | Value::Number(0)))
            {
                if let Some((_, code)) = SYMBOLS.iter().find(|(other, _)| *other == tool) {
                    entries.push(format!("{},{code}", number(place)?));
                } else if tool == SHADING {
                    entries.push(number(place)?.to_string());
                }
                for stroke in board.strokes(place) {
                    // Over a seam, a line runs on to the centre of the cell in the margin.
                    let whole = |end: Point, other: Point| {
                        if tool == LINES && board.cell_at(end).is_none() {
                            end + end - other
                        } else {
                            end
                        }
                    };
                    let key = page.key(whole(stroke[0], stroke[1]), whole(stroke[1], stroke[0]))?;
                    entries.push(format!("{key},{}", value.as_number().unwrap_or(1)));
                }
            }
        }
        Ok(entries)
    }

    /// Whether a part reaches across a printed wall. Which walls are borders is then for the player
    /// to find, so the check must not pass over them.
    pub fn crosses_a_wall(&self, canvas: &Canvas) -> bool {
        self.inner_edges.iter().any(|key| canvas.layer["lineE"][key] == WALL)
    }

    /// The text that Penpa+ compares. It leaves out what the setter has drawn already.
    pub fn lists(&self, canvas: &Canvas) -> Option<String> {
        let mut lists = self.lists.clone();
        let key = |entry: &str| entry.rsplit_once(',').map_or(entry, |(key, _)| key).to_string();
        lists[SHADING.list]
            .retain(|cell| ![1, 3, 4, 8].iter().any(|dark| canvas.layer["surface"][cell] == *dark));
        lists[EDGES.list].retain(|edge| {
            !canvas.frame.contains(&key(edge)) && canvas.layer["lineE"][key(edge)] != WALL
        });
        let is_printed = |number: &Json| number[1] == 1 && number[2] == "1";
        lists[NUMBERS.list].retain(|entry| !is_printed(&canvas.layer["number"][key(entry)]));
        (!self.layers.is_empty()).then(|| json!(lists).to_string())
    }

    pub fn options(&self) -> Json {
        Json::from_iter(
            self.layers.iter().map(|(_, tool, _)| (format!("sol_{}", tool.option), true)),
        )
    }

    /// The tool that the player starts with.
    pub fn tool(&self) -> &'static str {
        self.layers.first().map_or(SHADING, |(_, tool, _)| *tool).mode
    }

    pub fn instructions(&self) -> String {
        let layers = Vec::from_iter(
            self.layers.iter().map(|(name, tool, _)| format!("{} ({name})", tool.words)),
        );
        format!("The answer check looks at: {}.", layers.join("; "))
    }
}

fn inner_edges(play: &Play, layer: &AnswerLayer, page: &Page) -> Result<Vec<String>, Diagnostic> {
    let (board, mut keys) = (&play.puzzle.board, Vec::new());
    for (cell, part) in layer.entries().filter(|_| layer.parts.is_some()) {
        let is_joined = |beyond: Option<Place>| beyond.and_then(|it| layer.get(it)) == Some(part);
        for (edge, _) in board.boundary(cell).filter(|(_, beyond)| is_joined(*beyond)) {
            keys.extend(page.keys_along(board, edge)?);
        }
    }
    Ok(keys)
}

/// What the solver draws in the solved scene.
fn found<'a>(play: &'a Play) -> impl Iterator<Item = &'a Glyph> {
    let items = play.solved.iter().flat_map(|scene| &scene.items);
    items.filter(|item| item.pen.ink == Ink::Found).map(|item| &item.glyph)
}

fn tool_for(play: &Play, layer: &AnswerLayer, legend: &Legend) -> Option<Tool> {
    let is_truth = layer.entries().all(|(_, value)| matches!(value, Value::Truth(_)));
    let is_lines =
        is_truth || layer.entries().all(|(_, value)| matches!(value, Value::Number(0..=2)));
    let is_alone =
        play.layers.iter().filter(|other| other.kind == Some(PlaceKind::Cell)).count() == 1;
    let draws = |is_sought: fn(&Glyph) -> bool| {
        is_alone && play.puzzle.board.is_plain() && found(play).any(is_sought)
    };
    let named = legend.symbols.iter().find(|(name, _)| name == layer.name);
    let symbol = SYMBOLS
        .iter()
        .map(|(tool, _)| *tool)
        .find(|tool| named.is_some_and(|(_, option)| option == tool.option));
    Some(match layer.kind? {
        _ if layer.parts.is_some() => EDGES,
        PlaceKind::Link if is_lines => LINES,
        PlaceKind::Edge if is_lines => EDGES,
        PlaceKind::Cell if draws(|it| matches!(it, Glyph::Half { .. })) => TRIANGLES,
        PlaceKind::Cell if is_truth && draws(|it| matches!(it, Glyph::Diagonal { .. })) => {
            DIAGONALS
        }
        PlaceKind::Cell
            if is_truth && draws(|it| matches!(it, Glyph::Symbol { symbol: Symbol::Star, .. })) =>
        {
            SYMBOLS[0].0
        }
        PlaceKind::Cell if is_truth => symbol.unwrap_or(SHADING),
        _ if is_truth
            || layer
                .entries()
                .any(|(_, it)| !matches!(it, Value::Number(_) | Value::Symbol(_))) =>
        {
            return None;
        }
        _ => NUMBERS,
    })
}
