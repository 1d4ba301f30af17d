//! Writes a cover in the format of Knuth's DLX programs.

use std::fmt::Write;

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_engine::cover::Item;
use puz_language::board::Place;
use puz_language::grid::Grid;
use puz_language::program::PlaceKind;
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashSet;

use super::{Cover, Reach, Source, integer_places};
use crate::model::{Bit, Cause, IntegerId, LayerEncoding, Model, ValueEncoding};

/// A comment says what each item demands, and another what each option chooses.
/// Names have at most eight characters, which is all that Knuth's programs read.
pub fn dlx_text(puzzle: &Puzzle, model: &Model, budget: &Budget) -> Result<String, Failure> {
    let cover = Cover::new(puzzle, model, Reach::Widest, budget)?.map_err(|refusal| {
        refusal.diagnostic(puzzle).hint("`--to cnf` holds more kinds of rule")
    })?;
    let Cover { problem, options, sources, .. } = &cover;
    let mut text = String::new();
    let mut comment = |line: String| {
        let line = line.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
        text.extend("| ".chars().chain(line).chain(['\n']));
    };
    let places = integer_places(puzzle, model);
    let mut taken = FxHashSet::default();
    let mut names = Vec::new();
    for (item, &source) in sources.iter().enumerate() {
        let (meaning, places) = describe(puzzle, model, source, &places);
        let places: Vec<String> =
            places.into_iter().map(|it| place_name(it, &puzzle.board)).collect();
        let name = match &places[..] {
            [only] if only.len() <= 8 && taken.insert(only.clone()) => only.clone(),
            _ => format!("i{}", item + 1),
        };
        comment(format!("{name}: {meaning} {}", places.join(" ")).trim_end().into());
        names.push(name);
    }

    let (mut primary, mut secondary) = (Vec::new(), Vec::new());
    for (name, &item) in names.iter().zip(&problem.items) {
        match item {
            Item::Secondary => secondary.push(name.clone()),
            Item::ONCE => primary.push(name.clone()),
            Item::Primary { low, high } if low == high => primary.push(format!("{low}|{name}")),
            Item::Primary { low, high } => primary.push(format!("{low}:{high}|{name}")),
        }
    }
    // The header can't be empty, even if nothing is left to choose.
    let is_settled = primary.is_empty();
    primary.extend(is_settled.then(|| "done".into()));
    primary.extend((!secondary.is_empty()).then(|| "|".into()));
    text += &[primary, secondary].concat().join(" ");
    text += if is_settled { "\ndone\n" } else { "\n" };

    let choices = choice_names(puzzle, model);
    for (entries, bit) in problem.options().zip(options) {
        budget.check()?;
        let not = if bit.is_negated() { "not " } else { "" };
        let items: Vec<&str> = entries.iter().map(|entry| &*names[entry.item as usize]).collect();
        let _ = writeln!(text, "| {not}{}\n{}", choices[bit.node()], items.join(" "));
    }
    Ok(text)
}

fn describe(
    puzzle: &Puzzle,
    model: &Model,
    source: Source,
    places: &[Option<Place>],
) -> (String, Vec<Place>) {
    match source {
        Source::Integer(integer) => ("one value".into(), Vec::from_iter(places[integer.index()])),
        Source::Input => ("yes or no".into(), Vec::new()),
        Source::Constraint(origin) => {
            let origin = &model.origins[origin.index()];
            let meaning = match origin.cause {
                Cause::Rule { rule, .. } => {
                    format!("\"{}\"", puzzle.program.rules[rule.index()].sentence)
                }
                Cause::Layer(layer) => puzzle.program.layers[layer.index()].name.clone(),
                Cause::Definition => "a definition".into(),
            };
            (meaning, origin.flat_places())
        }
    }
}

/// A place between cells is named by the first and last cells that it touches.
fn place_name(place: Place, grid: &Grid) -> String {
    let cell = |y: i32, x: i32| format!("r{}c{}", y.div_euclid(2) + 1, x.div_euclid(2) + 1);
    match place.kind {
        PlaceKind::Cell => place.to_string(),
        PlaceKind::Side if grid.is_plain() => cell(place.y, place.x),
        _ if !grid.is_plain() => grid.identifier(place),
        _ => format!("{}-{}", cell(place.y - 1, place.x - 1), cell(place.y, place.x)),
    }
}

/// For each input, what it says.
fn choice_names(puzzle: &Puzzle, model: &Model) -> Vec<String> {
    let mut names = vec![String::new(); model.nodes.len()];
    let mut name = |bit: Bit, name: String| names[bit.node()] = name;
    let layers = puzzle.program.layers.iter().zip(&puzzle.board.layers);
    for ((layer, layout), encoding) in layers.zip(&model.layers) {
        match encoding {
            LayerEncoding::Values(values) => {
                for (index, value) in values.iter().enumerate() {
                    let place = layout
                        .places
                        .get(index)
                        .map(|&place| place_name(place, &puzzle.board) + ".");
                    let subject = place.unwrap_or_default() + &layer.name;
                    let says = value_names(puzzle, model, value);
                    says.into_iter().for_each(|(bit, says)| name(bit, format!("{subject}{says}")));
                }
            }
            LayerEncoding::Placements(parts) => {
                for (bit, part) in parts {
                    let piece = part.piece.map(|piece| puzzle.board.pieces[piece].name.clone());
                    let words = piece
                        .into_iter()
                        .chain(part.cells.places().map(|it| place_name(it, &puzzle.board)));
                    name(*bit, format!("{} {}", layer.name, words.collect::<Vec<_>>().join(" ")));
                }
            }
            LayerEncoding::Groups(_) => {}
        }
    }
    names
}

fn value_names(puzzle: &Puzzle, model: &Model, value: &ValueEncoding) -> Vec<(Bit, String)> {
    let each = |integer: &IntegerId, write: &dyn Fn(i64) -> String| {
        let integer = &model.integers[integer.index()];
        let values = integer.values.iter().map(|&value| format!(" = {}", write(value)));
        integer.equals.iter().copied().zip(values).collect()
    };
    match value {
        ValueEncoding::Truth(bit) => vec![(*bit, String::new())],
        ValueEncoding::Number(integer) => each(integer, &|number| number.to_string()),
        ValueEncoding::Symbol(integer) => {
            each(integer, &|symbol| puzzle.program.symbols[symbol as usize].clone())
        }
        ValueEncoding::Binary { digits, .. } => {
            digits.iter().zip(0..).map(|(&bit, digit)| (bit, format!(" bit {digit}"))).collect()
        }
    }
}
